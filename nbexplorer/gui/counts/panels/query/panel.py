"""The Query panel."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.settings import ALPHA, BETA
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study import clicks, measurement_edits
from nbexplorer.core.study.state import Study, Task
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.query.cards import Cards
from nbexplorer.gui.counts.panels.query.kept import KeptHeadings, KeptList
from nbexplorer.gui.counts.panels.query.line import QueryLine
from nbexplorer.gui.counts.panels.query.listing import AnswerListing
from nbexplorer.gui.counts.panels.query.tiles import Tiles
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import keys
from nbexplorer.present.answers import QueryReport, answered, level_text
from nbexplorer.present.cards import FEW_VARIABLES, MOST_VALUES
from nbexplorer.present.summary import Summary

_HINTS = {
    Task.EVALUATE: "Click a value to put it in the event",
    Task.CONDITION: "Click to add evidence, Shift-click to rule out",
    Task.COMPLETE: "Click to add evidence",
}
_TASK_TIPS = {
    Task.EVALUATE: "Evaluation and marginalization: the probability of all or of some of the values",
    Task.CONDITION: "Conditioning: a probability given the evidence",
    Task.COMPLETE: "Completion: the most probable values given the evidence",
}
_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)
_MOST_WANTED, _MOST_IF_SHORT = 420, 310  # of height, where the panel shares its column


class QueryPanel(widgets.Panel):
    """The question and its answer stay in sight at the top, and any reasons at the foot. What is between scrolls."""

    def __init__(self, document: Document) -> None:
        super().__init__("Query")
        self._document, self._has_cards = document, True
        self._answered: QueryReport | str = WORKING  # or why there is none
        self._shown: tuple[object, object] = (None, None)  # the study and the result on screen
        self._add_actions()
        self.tasks = widgets.Segments("Task", Task)
        for task, tip in _TASK_TIPS.items():
            self.tasks.buttons[task].setToolTip(tip)
        self.line = QueryLine(document)
        self.tiles = Tiles()
        self.tiles.addActions(self.menu.actions())
        self.tiles.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.message = widgets.label(role="refusal", wrap=True)
        self.listing = AnswerListing()
        self._hint = widgets.Line("muted")
        self.explanation = widgets.button("Most probable explanation", self._explain, "link flush")
        self.explanation.setToolTip("argmax P(* | evidence): the most probable values of all the other variables")
        self.top = widgets.Spin("Number of completions", 1, limits.TOP, prefix="top ")
        self.top.setFixedWidth(84)
        self.others = widgets.button("", self._switch_models, "link flush")
        self.class_note = widgets.label(role="muted", wrap=True)
        self.class_note.setToolTip("To change it, select a variable and choose Data › Use as Class")
        self.search = widgets.Field("Search the cards", "Find a variable or value")
        self.cards = Cards(document, self.search)
        self.kept, self.kept_headings = KeptList(document), KeptHeadings(document)
        self.reasons = widgets.Paragraph("note", most_lines=8, most_lines_if_short=4)
        self.remedies = {
            smoothing: widgets.button(f"Set {smoothing.symbol} to 1", partial(document.smooth, smoothing), "link flush")
            for smoothing in (BETA, ALPHA)
        }
        self.cut = widgets.button("Cut the bins there", self._cut_bins, "link flush")
        self.kept_count = widgets.button("", self._show_kept, "link flush")
        self.keep = widgets.button("Keep this one", self.kept.keep, "link", keys.name("Ctrl+K"))
        self._lay_out()

        self.tasks.chosen.connect(lambda task: self._set_task(Task(task)))
        self.top.valueChanged.connect(self._set_top)
        self.line.problem_changed.connect(self._show_answers)
        self.tiles.chosen.connect(document.choose_model)
        # Queued, so that the new row is laid out first.
        self.kept.lengthened.connect(self._show_kept, Qt.ConnectionType.QueuedConnection)
        Live(self, document, lambda study: partial(_answer, study), self._receive, self._receive)
        self.cards.clicked.connect(self._click)
        document.opened.connect(self.search.clear)
        document.opened.connect(lambda: self.area.verticalScrollBar().setValue(0))
        document.changed.connect(self._refresh)

    def _add_actions(self) -> None:
        widgets.action(self, "Type a Query", self._start_typing, "Ctrl+L")
        widgets.action(self, "Keep This Query", lambda: self.keep.click(), "Ctrl+K")
        self._clear_action = widgets.action(self, "Clear the Query", self._clear, "Ctrl+Shift+L")
        self.menu = QMenu(self)  # what has no control in the panel
        self._intervals = widgets.action(self.menu, "Show &Intervals", self._switch_intervals, "Ctrl+I")
        levels = self.menu.addMenu("Le&vel of Intervals")
        self._level_actions = {
            level: widgets.action(levels, level_text(level), partial(self._set_level, level)) for level in _LEVELS
        }
        for action in (self._intervals, *self._level_actions.values()):
            action.setCheckable(True)

    def _lay_out(self) -> None:
        clear = widgets.button("Clear", self._clear_action.trigger, "link", keys.name("Ctrl+Shift+L"))
        hint = widgets.holding(widgets.row(self.explanation, self._hint, self.top, clear))
        hint.setFixedHeight(25)
        kept = widgets.column(self.kept_headings, self.kept, spacing=0)
        others = widgets.row(self.others, None)
        middle = [self.class_note, self.listing, hint, others, self.search, self.cards, None, kept]
        self.area = widgets.ScrollsDown(widgets.column(*middle, spacing=3), least_height=25)
        self.area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head = widgets.row(widgets.label("Query", "title"), None, self.tasks)
        foot = widgets.column(
            self.reasons,
            widgets.row(*self.remedies.values(), self.cut, None),
            widgets.row(self.kept_count, None, self.keep),
            spacing=0,
        )
        layout = widgets.column(head, self.line, self.tiles, self.message, self.area, foot, margins=(11, 7, 11, 6))
        layout.setStretchFactor(self.area, 1)
        self.setLayout(layout)
        self.first_stop = self.line

    def show_cards(self, wanted: bool) -> None:
        """A network's nodes are its cards, so there are none here while those are in sight."""
        if wanted != self._has_cards:
            self._has_cards, self._shown = wanted, (None, None)
            self.cards.setVisible(wanted)
            self._refresh()

    def sizeHint(self) -> QSize:
        most = _MOST_IF_SHORT if widgets.is_short(self) else _MOST_WANTED
        return super().sizeHint().boundedTo(QSize(self.maximumWidth(), most))

    def fit_height(self) -> None:
        self.updateGeometry()

    def _click(self, action: str, study: Study) -> None:
        """Apply a click on a card. If what is above the cards grows or shrinks, scroll to keep them where they were."""
        before = self.cards.mapTo(self, self.cards.rect().topLeft()).y()
        heights = self._heights_above_cards()
        self._document.apply(action, study)
        if self._heights_above_cards() != heights:
            _lay_out_now()
            bar = self.area.verticalScrollBar()
            bar.setValue(bar.value() + self.cards.mapTo(self, self.cards.rect().topLeft()).y() - before)

    def _heights_above_cards(self) -> tuple[int, int, int]:
        listed = self.listing.table.minimumHeight() if self.listing.isVisible() else 0
        return self.line.maximumHeight(), self.tiles.maximumHeight(), listed

    def _show_kept(self) -> None:
        _lay_out_now()
        self.area.verticalScrollBar().setValue(self.area.verticalScrollBar().maximum())

    def _set_task(self, task: Task) -> None:
        self._document.apply("change task", clicks.set_task(self._document.study, task))

    def _set_top(self, top: int) -> None:
        study = self._document.study
        self._document.apply("change top", replace(study, query=replace(study.query, top=top)), merge=True)

    def _explain(self) -> None:
        self._document.apply("ask for the explanation", clicks.most_probable_explanation(self._document.study))

    def _switch_models(self) -> None:
        study = self._document.study
        self._document.apply("show models", study.showing(study.available if study.unshown else [Network.key]))

    def _switch_intervals(self) -> None:
        self._set_level(USUAL_LEVEL if self._document.study.interval is None else None)

    def _set_level(self, level: float | None) -> None:
        self._document.apply("change intervals", replace(self._document.study, interval=level))
        self._refresh()  # choosing the level that is set has unticked it

    def _cut_bins(self) -> None:
        document = self._document
        document.attempt(lambda: document.apply("cut the bins", measurement_edits.cut_for_query(document.study)))

    def _clear(self) -> None:
        self._document.apply("clear query", clicks.clear(self._document.study))

    def _start_typing(self) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def _receive(self, result: QueryReport | str) -> None:
        self._answered = result
        self._show_answers()

    def _refresh(self) -> None:
        study, has_cards = self._document.study, self._has_cards
        self.tasks.choose(study.task)
        self._intervals.setChecked(study.interval is not None)
        for level, action in self._level_actions.items():
            action.setChecked(level == study.interval)
        can_explain = (study.task is Task.COMPLETE or not has_cards) and _has_explanation(study)
        self.explanation.setVisible(can_explain)
        self._hint.setText(_HINTS[study.task] if has_cards and not can_explain else "")
        self.top.setVisible(study.task is Task.COMPLETE)
        with QSignalBlocker(self.top):
            self.top.setValue(study.query.top or 1)
        self.others.setText("Compare with the other models" if study.unshown else "Show the network alone")
        self.others.setVisible(study.data.is_network or (study.has_network and not has_cards))
        # Beside a network, the Model panel and its class are folded away.
        lacks_class = study.data.is_network and NaiveBayes.key in study.models
        widgets.show_text(self.class_note, f"Naive Bayes takes {study.class_name} as the class." if lacks_class else "")
        crowded = len(study.schema.variables) > 2 * FEW_VARIABLES or max(study.schema.sizes) > MOST_VALUES
        self.search.setVisible(has_cards and (crowded or bool(self.search.text())))
        kept = len(study.kept)
        self.kept_count.setText({0: "No kept queries", 1: "1 kept query"}.get(kept, f"{kept:,} kept queries"))
        self.kept_count.setEnabled(bool(kept))
        self._show_answers()

    def _show_answers(self) -> None:
        study, result = self._document.study, self.line.problem or self._answered
        if study is self._shown[0] and result is self._shown[1] and not self.line.problem:
            return
        self._shown = (study, result)
        found = result if isinstance(result, QueryReport) else None
        problem = result if isinstance(result, str) and result != WORKING else ""
        widgets.show_text(self.message, problem)
        self.message.setMinimumHeight(self.tiles.maximumHeight())
        widgets.set_flag(self.message, "calm", self.line.is_unfinished or study.query.is_blank)
        self.tiles.setVisible(not problem)
        self.keep.setEnabled(not problem and study.query not in study.kept)
        if found and found.summaries.keys() == study.models.keys():
            self.tiles.show_summaries(found.summaries, study.model, found.has_intervals)
        else:
            self.tiles.show_waiting(Summary("…", "", WORKING), list(study.models), study.model)
        for smoothing, button in self.remedies.items():
            button.setVisible(found is not None and smoothing in found.remedies)
        self.cut.setVisible(found is not None and found.cuts_bins)
        widgets.show_text(self.reasons, found.notes if found else "")
        if result == WORKING:
            self.listing.show_waiting()
            return
        rest = found.listed if found else None
        self.listing.setVisible(rest is not None)
        if rest is not None:
            self.listing.show_sheet(rest, study.model)


def _lay_out_now() -> None:
    """Qt lays out later, and one level of widgets at a time: a list, what holds it, its scroll area, the panel."""
    for _ in range(4):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _answer(study: Study) -> QueryReport:
    return answered(study.models, study.query, study.model, study.interval)


def _has_explanation(study: Study) -> bool:
    """Return whether the most probable explanation is another question, about several variables."""
    explanation = Query(given=study.query.given, is_star=True).with_star_among(study.schema.names)
    return not study.query.is_star and len(explanation.asked) > 1
