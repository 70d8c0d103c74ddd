"""The study of counts or of given probabilities that the window shows."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from PySide6.QtCore import Signal

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.exact_method import ExactMethod
from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.explain.solve import Method
from nbexplorer.core.models.settings import Smoothing
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.study.state import Study, remarks
from nbexplorer.gui.state.store import Store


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
        super().open(study, title, note)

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
        return sum(array.nbytes for array in _arrays(before.table) if id(array) not in shared)

    def apply_edit(self, action: str, edited: Study, merge: bool = False) -> None:
        """Apply it, and say what else it did that is easy to miss."""
        before = self.study
        self.apply(action, edited, merge)
        self.said.emit(remarks(before, self.study))


def _arrays(table: CountTable) -> list[Array]:
    return [*table.columns, table.units, *table.numbers.values()]
