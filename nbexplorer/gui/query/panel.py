"""The Query panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QSpinBox, QStackedWidget

from nbexplorer.core import limits
from nbexplorer.core.models import KINDS, Models
from nbexplorer.core.query import clicks, reports
from nbexplorer.core.query.answers import Answer, Distribution, Undefined, answers
from nbexplorer.core.query.cards import MOST_VALUES
from nbexplorer.core.study import Task
from nbexplorer.gui import widgets
from nbexplorer.gui.document import Document
from nbexplorer.gui.live import WORKING, Live
from nbexplorer.gui.query import tiles
from nbexplorer.gui.query.cards import Cards
from nbexplorer.gui.query.kept import KeptList
from nbexplorer.gui.query.line import QueryLine
from nbexplorer.gui.tables import ROW_HEIGHT, SheetView

_HINTS = {
    Task.EVALUATE: "Click a value to put it in the event",
    Task.CONDITION: "Click to observe, Shift-click to rule out",
    Task.COMPLETE: "Click a value to observe it",
}
_FEW_VARIABLES = 6


class QueryPanel(widgets.Panel):
    def __init__(self, document: Document) -> None:
        super().__init__("Query")
        self._document = document
        self._answers: Sequence[Answer] | str = WORKING  # or why there are none
        self.tasks = widgets.Segments("Task", Task)
        self.line = QueryLine(document)
        self.tiles = [tiles.Tile(kind) for kind in KINDS]
        self.message = widgets.label(role="refusal", wrap=True)
        self._top_slot = QStackedWidget()
        self._top_slot.setFixedHeight(tiles.HEIGHT)
        self._top_slot.addWidget(widgets.holding(widgets.row(*self.tiles)))
        self._top_slot.addWidget(self.message)
        self._hint = widgets.Line("muted")
        self.top = QSpinBox(minimum=1, maximum=limits.TOP, prefix="top ")
        self.top.setKeyboardTracking(False)
        self.top.setAccessibleName("Number of completions")
        self.search = widgets.Field("Search the cards", "Find a variable or value")
        self.cards = Cards(document, self.search)
        self.reasons = widgets.label(role="error", wrap=True)
        self.listing = SheetView("The whole answer")
        self.listing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.listing.setMaximumHeight(6 * ROW_HEIGHT)
        self.kept = KeptList(document)
        self.keep = widgets.button("Keep this one", self.kept.keep, "link")

        self.menu = menu = QMenu("&Query", self)
        for task in Task:
            widgets.action(menu, task.value, partial(self._set_task, task))
        menu.addSeparator()
        widgets.action(menu, "&Type a Query", self._start_typing, "Ctrl+L")
        widgets.action(menu, "&Keep This Query", self.keep.click, "Ctrl+K")
        clear = widgets.action(menu, "C&lear", self._clear, "Ctrl+Shift+L")

        area = widgets.scrolling(self.cards)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hint = widgets.holding(widgets.row(self._hint, self.top, widgets.button("Clear", clear.trigger, "link")))
        hint.setFixedHeight(25)
        kept_head = widgets.row(widgets.label("Kept queries", "section"), None, self.keep, margins=(4, 0, 0, 0))
        self.setLayout(
            widgets.column(
                widgets.row(widgets.label("Query", "title"), None, self.tasks),
                self.line,
                self._top_slot,
                widgets.column(hint, self.search, area, spacing=3),
                self.reasons,
                self.listing,
                widgets.column(kept_head, self.kept, spacing=0),
                margins=(11, 7, 11, 7),
            )
        )
        self.setFocusProxy(self.line)

        self.tasks.chosen.connect(lambda task: self._set_task(Task(task)))
        self.top.valueChanged.connect(self._set_top)
        self.line.problem_changed.connect(self._show_answers)
        for kind, tile in zip(KINDS, self.tiles, strict=True):
            tile.clicked.connect(partial(self._choose_model, kind.key))
        Live(self, document, lambda study: partial(answers, study.models, study.query), self._receive, self._receive)
        document.opened.connect(self.search.clear)
        document.changed.connect(self._refresh)

    def _set_task(self, task: Task) -> None:
        self._document.apply("change task", clicks.set_task(self._document.study, task))

    def _set_top(self, top: int) -> None:
        study = self._document.study
        self._document.apply("change top", replace(study, query=replace(study.query, top=top)), merge=True)

    def _choose_model(self, key: str) -> None:
        self._document.apply("choose model", replace(self._document.study, model=key))

    def _clear(self) -> None:
        self._document.apply("clear query", clicks.clear(self._document.study))

    def _start_typing(self) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def _receive(self, result: Sequence[Answer] | str) -> None:
        self._answers = result
        self._show_answers()

    def _refresh(self) -> None:
        study = self._document.study
        self.tasks.choose(study.task)
        self._hint.setText(_HINTS[study.task])
        self.top.setVisible(study.task is Task.COMPLETE)
        with QSignalBlocker(self.top):
            self.top.setValue(study.query.top or 1)
        crowded = len(study.table.variables) > _FEW_VARIABLES or max(study.table.sizes) > MOST_VALUES
        self.search.setVisible(crowded or bool(self.search.text()))
        self._show_answers()

    def _show_answers(self) -> None:
        study, result = self._document.study, self.line.problem or self._answers
        query, found = study.query, () if isinstance(result, str) else result
        problem = result if isinstance(result, str) and result != WORKING else ""
        self.message.setText(problem)
        self.message.setToolTip(widgets.tooltip(problem))
        self._top_slot.setCurrentIndex(bool(problem))
        self.keep.setEnabled(not problem and query not in study.kept)
        for index, (kind, tile) in enumerate(zip(KINDS, self.tiles, strict=True)):
            tile.show_summary(reports.summary(query, found[index]) if found else reports.Summary("…", "", WORKING))
            tile.show_chosen(kind.key == study.model)

        notes: dict[str, list[str]] = {}
        for kind, answer in zip(KINDS, found, strict=False):
            if isinstance(answer, Undefined):
                notes.setdefault(answer.reason, []).append(kind.title)
            elif isinstance(answer, Distribution) and answer.more_ties:
                notes.setdefault(reports.MORE_TIES, []).append(kind.title)
        widgets.show_text(self.reasons, "\n".join(f"{', '.join(titles)}: {note}" for note, titles in notes.items()))

        # A tile has room for the best row, and a card for one variable's distribution. The rest is listed.
        rows = max((len(answer) for answer in found if isinstance(answer, Distribution)), default=0)
        on_a_card = query.top is None and len(query.asked) == 1 and not query.event and rows <= MOST_VALUES
        self.listing.setVisible(rows > 1 and not on_a_card)
        if rows > 1 and not on_a_card:
            self.listing.show_sheet(reports.side_by_side(query, found, Models._fields.index(study.model)))
