"""The Query panel."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.models.settings import ALPHA, BETA, Smoothing
from nbexplorer.core.study import clicks
from nbexplorer.core.study.state import Study, Task
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.query.cards import Cards
from nbexplorer.gui.counts.panels.query.kept import KEPT_IN_SIGHT, KeptHeadings, KeptList
from nbexplorer.gui.counts.panels.query.line import QueryLine
from nbexplorer.gui.counts.panels.query.tiles import Tiles
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present.answers import AnswerWithIntervals, Summary, answered, level_text, most_probable_first
from nbexplorer.present.cards import MOST_VALUES
from nbexplorer.present.sheet import Sheet

_HINTS = {
    Task.EVALUATE: "Click a value to put it in the event",
    Task.CONDITION: "Click to add evidence, Shift-click to rule out",
    Task.COMPLETE: "To classify, click to add evidence",
}
_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)
_LISTED_ROWS, _LISTED_GROUPS = 6, 10  # in sight at once, counting the heading
_FEWEST_LISTED = 3
_FEW_VARIABLES = 6
_CARD_HEIGHT = 108  # of a card with two values


class QueryPanel(widgets.Panel):
    def __init__(self, document: Document) -> None:
        super().__init__("Query")
        self._document = document
        self._answered: AnswerWithIntervals | str = WORKING  # or why there is none
        self._shown: tuple[object, object] = (None, None)  # the study and the result on screen
        self.tasks = widgets.Segments("Task", Task)
        self.line = QueryLine(document)
        self.tiles = Tiles()
        self.message = widgets.label(role="refusal", wrap=True)
        self._top_slot = QStackedWidget()
        self._top_slot.addWidget(self.tiles)
        self._top_slot.addWidget(self.message)
        self._hint = widgets.Line("muted")
        self.top = widgets.Spin("Number of completions", 1, limits.TOP, prefix="top ")
        self.search = widgets.Field("Search the cards", "Find a variable or value")
        self.cards = Cards(document, self.search)
        self.reasons = widgets.Paragraph("note", most_lines=8, most_lines_if_short=4)
        self.remedies = {
            smoothing: widgets.button(f"Set {smoothing.symbol} to 1", partial(self._smooth, smoothing), "link flush")
            for smoothing in (BETA, ALPHA)
        }
        self.listing = SheetView("The whole answer", compact=True)
        self.listing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.listing.setMinimumHeight(_FEWEST_LISTED * self.listing.row_height)
        self.kept = KeptList(document)
        self.kept_headings = KeptHeadings(document)
        self.keep = widgets.button("Keep this one", self.kept.keep, "link")

        self.menu = menu = QMenu("&Query", self)
        self._task_actions, group = {}, QActionGroup(menu)
        for task in Task:
            self._task_actions[task] = group.addAction(widgets.action(menu, task.value, partial(self._set_task, task)))
            self._task_actions[task].setCheckable(True)
        menu.addSeparator()
        widgets.action(menu, "&Type a Query", self._start_typing, "Ctrl+L")
        widgets.action(menu, "&Keep This Query", self.keep.click, "Ctrl+K")
        clear = widgets.action(menu, "C&lear", self._clear, "Ctrl+Shift+L")
        menu.addSeparator()
        self._intervals = widgets.action(menu, "Show &Intervals", self._switch_intervals, "Ctrl+I")
        self._intervals.setCheckable(True)
        levels = menu.addMenu("Le&vel of Intervals")
        self._level_actions = {
            level: widgets.action(levels, level_text(level), partial(self._set_level, level)) for level in _LEVELS
        }
        for action in self._level_actions.values():
            action.setCheckable(True)
        self.tiles.addActions([self._intervals, levels.menuAction()])
        self.tiles.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        area = widgets.scrolling(self.cards)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setMinimumHeight(_CARD_HEIGHT)
        area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        hint = widgets.holding(widgets.row(self._hint, self.top, widgets.button("Clear", clear.trigger, "link")))
        hint.setFixedHeight(25)
        kept_head = widgets.row(widgets.label("Kept queries", "section"), None, self.keep, margins=(4, 0, 0, 0))
        # The list scrolls by itself, so it gives up rows before the foot has to scroll as well.
        self._foot = foot = widgets.ScrollsDown(
            widgets.column(
                widgets.column(self.reasons, widgets.row(*self.remedies.values(), None), spacing=0),
                self.listing,
                widgets.column(kept_head, self.kept_headings, self.kept, spacing=0),
            ),
            least_height=40,
        )
        foot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        head = widgets.row(widgets.label("Query", "title"), None, self.tasks)
        cards = widgets.column(hint, self.search, area, spacing=3)
        layout = widgets.column(head, self.line, self._top_slot, cards, foot, margins=(11, 7, 11, 7))
        layout.setStretchFactor(cards, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.line)

        self.tasks.chosen.connect(lambda task: self._set_task(Task(task)))
        self.top.valueChanged.connect(self._set_top)
        self.line.problem_changed.connect(self._show_answers)
        self.tiles.chosen.connect(document.choose_model)
        # Queued, so that the foot is laid out with the new row first.
        self.kept.lengthened.connect(self._show_kept, Qt.ConnectionType.QueuedConnection)
        Live(self, document, lambda study: partial(_answer, study), self._receive, self._receive)
        document.opened.connect(self.search.clear)
        document.opened.connect(lambda: area.verticalScrollBar().setValue(0))
        document.changed.connect(self._refresh)

    def fit_height(self) -> None:
        """In a short window the cards need the room of all but one kept query."""
        self.kept.show_at_most(1 if widgets.is_short(self) else KEPT_IN_SIGHT)

    def _show_kept(self) -> None:
        self._foot.ensureWidgetVisible(self.kept, 0, 0)

    def _set_task(self, task: Task) -> None:
        self._document.apply("change task", clicks.set_task(self._document.study, task))

    def _set_top(self, top: int) -> None:
        study = self._document.study
        self._document.apply("change top", replace(study, query=replace(study.query, top=top)), merge=True)

    def _switch_intervals(self) -> None:
        self._set_level(USUAL_LEVEL if self._document.study.interval is None else None)

    def _set_level(self, level: float | None) -> None:
        self._document.apply("change intervals", replace(self._document.study, interval=level))
        self._refresh()  # choosing the level that is set has unticked it

    def _smooth(self, smoothing: Smoothing) -> None:
        study = self._document.study
        settings = smoothing.set_to(study.settings, Fraction(1))
        self._document.apply(f"change {smoothing.symbol}", replace(study, settings=settings))

    def _clear(self) -> None:
        self._document.apply("clear query", clicks.clear(self._document.study))

    def _start_typing(self) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def _receive(self, result: AnswerWithIntervals | str) -> None:
        self._answered = result
        self._show_answers()

    def _refresh(self) -> None:
        study = self._document.study
        self.tasks.choose(study.task)
        self._task_actions[study.task].setChecked(True)
        self._intervals.setChecked(study.interval is not None)
        for level, action in self._level_actions.items():
            action.setChecked(level == study.interval)
        self._hint.setText(_HINTS[study.task])
        self.top.setVisible(study.task is Task.COMPLETE)
        with QSignalBlocker(self.top):
            self.top.setValue(study.query.top or 1)
        crowded = len(study.table.variables) > _FEW_VARIABLES or max(study.table.sizes) > MOST_VALUES
        self.search.setVisible(crowded or bool(self.search.text()))
        self._show_answers()

    def _show_answers(self) -> None:
        study, result = self._document.study, self.line.problem or self._answered
        if study is self._shown[0] and result is self._shown[1] and not self.line.problem:
            return
        self._shown = (study, result)
        found = result.report if isinstance(result, AnswerWithIntervals) else None
        problem = result if isinstance(result, str) and result != WORKING else ""
        self.message.setText(problem)
        self.message.setToolTip(widgets.tooltip(problem))
        widgets.set_flag(self.message, "calm", self.line.is_unfinished or study.query.is_blank)
        self._top_slot.setCurrentWidget(self.message if problem else self.tiles)
        self.keep.setEnabled(not problem and study.query not in study.kept)
        waiting = dict.fromkeys(study.models, Summary("…", "", WORKING))
        is_current = found is not None and found.summaries.keys() == waiting.keys()
        self.tiles.show_summaries(found.summaries if found and is_current else waiting, study.model)
        intervals = result.intervals if isinstance(result, AnswerWithIntervals) else {}
        self.tiles.show_intervals(intervals, has_room=study.interval is not None and not study.query.by)
        self._top_slot.setFixedHeight(self.tiles.maximumHeight())
        for smoothing, button in self.remedies.items():
            button.setVisible(found is not None and smoothing in found.remedies)
        widgets.show_text(self.reasons, found.notes if found else "")

        # A tile has room for one row, and a card for one variable's distribution. The rest is listed.
        query, rows = study.query, len(found.sheet) if found else 0
        on_a_card = query.top in (None, 1) and len(query.asked) == 1 and not query.event and rows <= MOST_VALUES
        self.listing.setVisible(found is not None and (bool(query.by) or (rows > 1 and not on_a_card)))
        if found and self.listing.isVisible():
            most_rows = _LISTED_GROUPS if query.by and not widgets.is_short(self) else _LISTED_ROWS
            self.listing.setMaximumHeight(most_rows * self.listing.row_height)
            self.listing.show_sheet(_narrowed(found.sheet, study.model))


def _answer(study: Study) -> AnswerWithIntervals:
    """Return the answer to the query. A long distribution is listed from its most probable row down."""
    query = study.query
    found = answered(study.models, query, study.model, study.interval)
    if query.by or query.top or len(found.report.sheet) <= MOST_VALUES:
        return found
    return replace(found, report=replace(found.report, sheet=most_probable_first(found.report.sheet, study.model)))


def _narrowed(sheet: Sheet, chosen: str) -> Sheet:
    """Return the sheet with short headings. With intervals, there is room only for the chosen model."""
    has_intervals = any(column.key == f"{chosen}_low" for column in sheet.columns)
    columns = []
    for column in sheet.columns:
        model, _, side = (column.key or "").rpartition("_")
        if column.key in REGISTRY:
            if column.key == chosen or not has_intervals:
                columns.append(replace(column, heading=REGISTRY[column.key].short_title))
        elif model == chosen:
            columns.append(replace(column, heading=side))
        elif model not in REGISTRY:
            columns.append(column)
    return replace(sheet, columns=columns)
