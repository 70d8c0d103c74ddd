"""The study of counts or of given probabilities that the window shows."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.exact_method import ExactMethod
from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.explain.solve import Method
from nbexplorer.core.models.settings import Settings, Smoothing
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.study import automatic_edits
from nbexplorer.core.study.assignment_plan import ExportedSheets
from nbexplorer.core.study.automatic import Grounds
from nbexplorer.core.study.state import Study, remarks, way_of_learning
from nbexplorer.gui.state.store import CHOOSING, Store
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import dialogs, keyboard
from nbexplorer.present.fit_notices import chosen_again_in_brief


class EmStep(NamedTuple):
    hidden: str | None  # the variable
    number: int  # 0 is the start


class Document(Store[Study]):
    pointed = Signal(object)  # which rows of the table to light up, or None
    pointed_at_entry = Signal(object)  # the box of a given probability to light up, its own variable first
    method_changed = Signal()
    node_selected = Signal(bool)  # whether its table is to take the cursor

    _node = 0
    _sampling: Sampling | None = None
    em_step: EmStep | None = None
    is_catching_up = False  # the change under way is only of automatic choices, which have taken a while

    def __init__(self, parent: QObject, worker: Worker, study: Study) -> None:
        super().__init__(parent, worker, automatic_edits.taken_as_chosen(study))
        self._seen_runs: set[Settings] = set()  # as ways of learning
        self._choosing_on: Grounds | None = None  # of the choices that are taking a while, or were given up
        self._made: dict[Grounds | None, Study] = {}  # the latest choices, to which Undo or Redo may lead again
        self._remark = ""  # on the latest change
        self.changed.connect(self._choose_again)  # before any view, so that a quick choice is all that they draw

    def apply(self, action: str, study: Study, merge: bool = False) -> None:
        """A run that has been seen is kept when the models are learned another way, once for each step of Undo."""
        before = self.study
        if study.settings != before.settings and (old := way_of_learning(before.run)) in self._seen_runs:
            new = way_of_learning(study.run)
            if new != old and not (merge and self._goes_on_with(action)):
                study = study.keeping_run_of(before)
            if study.schema.names != before.schema.names:  # it is the same run, in other words
                self._seen_runs.add(new)
        super().apply(action, study, merge)

    def record_export(self, sheets: ExportedSheets) -> None:
        """It is no step, since Undo can't call sheets back from the students."""
        self.study = self.study.with_exported(sheets)
        self.changed.emit()

    def note_run_as_seen(self) -> None:
        self._seen_runs.add(way_of_learning(self.study.run))

    @property
    def is_choosing(self) -> bool:
        return self.worker.job_of(self._choose_again) is not None

    def finish_choosing(self, parent: QWidget) -> None:
        if self.worker.drop(self._choose_again):
            try:
                work = partial(automatic_edits.up_to_date, self.study)
                self._take_choices(dialogs.wait_for(parent, self.worker, CHOOSING, work))
            except InputError as error:
                self._leave_choices(error)

    def choose_afresh(self) -> None:
        self.study = replace(self.study, chosen_on=None)
        self._choose_again()

    @property
    def method(self) -> Method:
        """How queries are worked out, on screen and on paper."""
        return self._sampling or self.study.method

    def smooth(self, smoothing: Smoothing) -> None:
        """Set α or β to 1, the remedy for a zero count."""
        settings = smoothing.set_to(self.study.settings, Fraction(1))
        self.apply(f"change {smoothing.symbol}", replace(self.study, settings=settings))

    def work_exactly_by(self, method: ExactMethod) -> None:
        self.apply("choose method", replace(self.study, method=method))

    def work_by_sampling(self, sampling: Sampling | None) -> None:
        """While there are samples in sight, their working takes the place of the exact one."""
        if sampling != self._sampling:
            self._sampling = sampling
            self.method_changed.emit()

    def work_by_em(self, step: EmStep | None) -> None:
        """While EM by hand is in sight, the working is that of one of its steps, and not of the query."""
        if step != self.em_step:
            self.em_step = step
            self.method_changed.emit()

    @property
    def node(self) -> int:
        """The column of the network's variable whose table is shown. Selecting another is no step to undo."""
        return min(self._node, len(self.study.schema.variables) - 1)

    def select_node(self, column: int, to_type: bool = False) -> None:
        self._node = column
        self.node_selected.emit(to_type)

    def open(self, study: Study, title: str, note: str = "") -> None:
        self._node = study.schema.index[study.class_name]
        self._sampling = self.em_step = None
        self._seen_runs.clear()
        self._made.clear()
        super().open(automatic_edits.taken_as_chosen(study), title, note)

    @property
    def probabilities(self) -> GivenNetwork:
        """The study's data, for the commands that are offered only while that is given probabilities."""
        assert isinstance(self.study.data, GivenNetwork)
        return self.study.data

    def point_at(self, rows: Array | None, about: str) -> None:
        """Highlight rows of the table, and say why in the status bar."""
        self.pointed.emit(rows)
        self.said.emit(about)

    def point_at_source(self, counted: WorkedFraction, about: str) -> None:
        """Highlight where a number of the worked solution comes from: the rows counted, or the entry given."""
        self.point_at(counted.rows(self.study.table), about)
        self.pointed_at_entry.emit(counted.box)

    def choose_model(self, key: str) -> None:
        self.apply("choose model", self.study.with_model(key))

    def choose_class(self, name: str) -> None:
        self.apply("choose class", self.study.with_class(name))

    def edit(self, action: str, change: Callable[[CountTable], CountTable], merge: bool = False) -> None:
        """Edit the table; an InputError leaves it as it was."""
        self.apply_edit(action, self.study.with_table(change(self.study.table)), merge)

    def edit_probabilities(self, action: str, change: Callable[[GivenNetwork], GivenNetwork]) -> None:
        """Edit the given probabilities; an InputError leaves them as they were."""
        self.apply_edit(action, self.study.with_data(change(self.probabilities)))

    @property
    def filtered_cases(self) -> CountTable | None:
        return self.study.cases.table if self.study.where else None

    def has_valid_question(self, study: Study) -> bool:
        try:
            check_names(study.query, study.schema)
        except InputError:
            return False
        return True

    def bytes_to_undo(self, before: Study, after: Study) -> int:
        shared = {id(array) for array in _arrays(after.table)}
        of_cells = sum(array.nbytes for array in _arrays(before.table) if id(array) not in shared)
        return of_cells + before.table.row_units.bytes_apart_from(after.table.row_units)

    def apply_edit(self, action: str, edited: Study, merge: bool = False) -> None:
        """Apply it, and say what else it did that is easy to miss."""
        before = self.study
        self.apply(action, edited, merge)
        self._remark = remarks(before, edited)
        self.said.emit(self._remark)

    def _show(self, study: Study, source: object) -> None:
        """The record of an export outlasts every step, done or undone."""
        sheets = self.study.assignment.exported if self.study.assignment else None
        super()._show(study.with_exported(sheets) if sheets else study, source)

    def _goes_on_with(self, action: str) -> bool:
        """Whether a change would be merged into the latest step, as when a slider is dragged on."""
        latest = self._commands(self.history.index() - 1, self.history.index())
        return not self.history.isClean() and any(each.step.merge and each.step.action == action for each in latest)

    def _choose_again(self) -> None:
        """Have the automatic choices follow a change. That is no step of its own: Redo just leads to it again."""
        study, self._remark = self.study, ""
        grounds = automatic_edits.grounds_of(study)
        if grounds == self._choosing_on:
            return
        self.worker.drop(self._choose_again)
        self._choosing_on = None
        if not automatic_edits.is_outdated(study):
            return
        if grounds in self._made:
            self._take_choices(self._made[grounds])
            return
        work, take, leave = partial(automatic_edits.up_to_date, study), self._take_choices, self._leave_choices
        if not self.worker.start(self._choose_again, CHOOSING, work, take, leave, slow=True):
            self._choosing_on = grounds

    def _take_choices(self, chosen: Study) -> None:
        before, remark, is_late = self.study, self._remark, self._choosing_on is not None
        self._made = {automatic_edits.grounds_of(before): chosen}
        self.study, self._choosing_on = automatic_edits.with_choices_of(before, chosen), None
        if self.study == before:
            return
        self.is_catching_up = is_late and self.study.query == before.query
        with keyboard.typing_kept() if is_late else nullcontext():
            self.changed.emit()
        self.is_catching_up = False
        self._say_later(remark, chosen_again_in_brief(before, self.study), remarks(before, self.study))

    def _leave_choices(self, error: InputError) -> None:
        self._choosing_on = automatic_edits.grounds_of(self.study)
        self._say_later(f"{error} The automatic choices stay as they were until the next change.")

    def _say_later(self, *sentences: str) -> None:
        """The change that is under way clears the status bar, and may yet have a remark of its own."""
        QTimer.singleShot(
            0, self, lambda: self.said.emit(" ".join(filter(None, dict.fromkeys([self._remark, *sentences]))))
        )


def _arrays(table: CountTable) -> list[Array]:
    return [*table.columns, *table.numbers.values()]
