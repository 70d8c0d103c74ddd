"""The count table, and what it shares with the other kinds of data."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, tallies
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.data.moments import Moments
from nbexplorer.core.data.row_index import RowIndex
from nbexplorer.core.data.schema import Box, Schema, Variable
from nbexplorer.core.data.units import RowUnits, UnitsField

Numbers = Mapping[int, Array]  # by column: each row's measurement, or NaN where it has none
NO_NUMBERS: Numbers = MappingProxyType({})
NOT_COUNTS = "These are probabilities, not counts"
_FINE_SCALE = 10**8  # from here on, rounding a scale to a whole number does not show


class Data(Schema, ABC):
    """What models are made from: a `CountTable` or, in given.py, a `GivenNetwork` or a `ClassSummary`."""

    has_whole_cases: ClassVar[bool]  # whether it lists which values went together, as validation and learning need

    @abstractmethod
    def counts(self) -> "CountTable":
        """The whole cases, for work that needs them. Raises UndefinedError, with the reason, where there are none."""

    @property
    @abstractmethod
    def table(self) -> "CountTable":
        """The whole cases, or a table with no rows where there are none."""

    @property
    @abstractmethod
    def total(self) -> Fraction:
        """N, the number of cases. Probabilities add up to one case."""

    @property
    @abstractmethod
    def has_sample_size(self) -> bool:
        """Whether `total` is a real number of cases, as smoothing and significance tests need."""

    @property
    def own_arcs(self) -> tuple[Arc, ...] | None:
        """The arcs of the network that it is, if it is one."""
        return None

    @property
    def is_network(self) -> bool:
        return self.own_arcs is not None

    @property
    def title(self) -> str:
        return "Counts" if self.has_sample_size else "Probabilities"

    @property
    def usual_class(self) -> str:
        """The variable to ask about, until another is chosen."""
        return self.names[-1]

    @abstractmethod
    def with_variable(self, column: int, variable: Variable) -> "Data":
        """With one variable, or some of its values, renamed."""

    @abstractmethod
    def same_as(self, other: object) -> bool: ...


@dataclass(frozen=True)
class Weighting:
    """Says that each row of a table is one respondent, whose survey weight is `units[i] / scale`."""

    column: str  # the heading that the weights had in their file
    scale: int


@dataclass(frozen=True)
class Filter:
    """Says that a table has only some of the cases of another."""

    text: str  # the event that they satisfy
    out_of: Fraction  # the other's cases, or its respondents
    undecided: Fraction  # those of them that are left out because a cell is missing
    rows_in: "Callable[[CountTable], Array]"  # which rows of any table of these variables satisfy it
    boxes_in: Callable[[Schema], Sequence[Box]]  # the event, as boxes of these variables


@dataclass(frozen=True, eq=False)
class CountTable(Data):
    """Rows of value codes, each with a count. Rows may repeat, and a configuration not listed has count 0.

    Row i's count is exactly `units[i] / scale`, so sums don't depend on the order of rows. Edits make a new
    table that shares the columns they leave alone.

    With a `weighting`, the counts are the weights, scaled to add up to Kish's effective sample size. So whatever is
    worked out from the counts has weighted rates, and is no surer than the respondents allow.
    """

    has_whole_cases = True

    columns: tuple[Array, ...]
    units: UnitsField = UnitsField()  # noqa: RUF009 (a descriptor, and no default)
    scale: int = 1
    numbers: Numbers = field(default_factory=dict)
    weighting: Weighting | None = None
    filter: Filter | None = None
    row_units: RowUnits = field(init=False, repr=False)  # the same, to read a row at a time
    _tallies: tallies.Tallies = field(init=False, repr=False)
    _moments: dict[tuple[int, int | None], Moments] = field(default_factory=dict, init=False, repr=False)
    _indexes: dict[tuple[int, ...], RowIndex] = field(default_factory=dict, init=False, repr=False)
    _difference: "tuple[CountTable, CountTable] | None" = field(default=None, init=False, repr=False)  # see `without`

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.check(len(self), limits.ROWS, "distinct rows")
        limits.check(len(self) * len(self.columns), limits.CELLS, "distinct rows times variables")
        object.__setattr__(self, "columns", tuple(np.asarray(column, dtype=CODE) for column in self.columns))
        for column in self.columns:
            column.flags.writeable = False
        object.__setattr__(self, "_tallies", tallies.Tallies(self.columns, self.sizes, self.row_units))

    @classmethod
    def from_counts(cls, variables: Iterable[Variable], columns: Iterable[Array], counts: Sequence[Fraction]) -> Self:
        return cls(tuple(variables), tuple(columns), *to_units(counts))

    def __len__(self) -> int:
        return len(self.row_units)

    def counts(self) -> Self:
        return self

    @property
    def table(self) -> Self:
        return self

    @property
    def has_sample_size(self) -> bool:
        return not self.holds_probabilities

    @property
    def measured(self) -> Collection[int]:
        return self.numbers.keys()

    @cached_property
    def hidden(self) -> frozenset[int]:
        """In cases that a model has drawn or filled in, no variable is hidden any more."""
        marked = (at for at, variable in enumerate(self.variables) if variable.is_hidden)
        return frozenset(at for at in marked if self.columns[at].max(initial=ABSENT) == ABSENT)

    @property
    def weights(self) -> Array:
        """The counts, as floats."""
        units = self.units if self.scale < 2**53 else self.units.astype(object)
        return np.asarray(units / self.scale, dtype=float)

    @cached_property
    def total(self) -> Fraction:
        """N, the sum of the counts."""
        return Fraction(self._tallies.total(), self.scale)

    @cached_property
    def holds_probabilities(self) -> bool:
        """Whether the counts are really probabilities: fractions that add up to 1, give or take their rounding."""
        if self.weighting:
            return False
        return abs(self.total - 1) <= Fraction(1, 100) and bool(0 < self.units.max() < self.scale)

    @property
    def respondents(self) -> int:
        """How many rows of a weighted table count for anything."""
        return int(np.count_nonzero(self.units))

    @property
    def head_count(self) -> Fraction:
        """The number of cases or, in a weighted table, of respondents."""
        return Fraction(self.respondents) if self.weighting else self.total

    @property
    def listed_scale(self) -> int:
        """The scale at which the units are the numbers of the file and the grid: counts, or survey weights."""
        return self.weighting.scale if self.weighting else self.scale

    @property
    def listed_total(self) -> Fraction:
        return self.total * self.scale / self.listed_scale

    def listed(self, row: int) -> Fraction:
        return Fraction(self.row_units[row], self.listed_scale)

    def as_weights(self, column: str) -> "CountTable":
        """The same rows, each as one respondent whose weight is the row's count."""
        return replace(self, weighting=Weighting(column, self.listed_scale)).at_effective_size()

    def at_effective_size(self) -> "CountTable":
        """With the counts of a weighted table adding up to (Σw)² / Σw², as they must after its rows have changed."""
        if not self.weighting or not self.units.any():
            return self
        largest = int(self.units.max())
        shares = np.asarray(self.units / largest, dtype=float)
        scale, finer = largest * Fraction(math.fsum((shares**2).data) / math.fsum(shares.data)), 1
        while scale * finer < _FINE_SCALE:
            finer *= 10
        units = self.units if finer == 1 else self.units.astype(object) * finer
        weighting = replace(self.weighting, scale=self.weighting.scale * finer)
        table = replace(self, units=units, scale=round(scale * finer), weighting=weighting)
        if finer == 1:  # tallies are in units, which are the same
            table._tallies.take_over(self._tallies)
            object.__setattr__(table, "_difference", self._difference)
        return table

    @property
    def has_one_case_per_row(self) -> bool:
        return bool((self.units == self.listed_scale).all())

    @property
    def complete(self) -> "CountTable":
        """The rows that have no ABSENT cell, but for those of hidden variables."""
        # Caching `self` would make a cycle, and a large table would linger until a full garbage collection.
        return self._complete_rows if self.with_gaps - self.hidden else self

    @cached_property
    def _complete_rows(self) -> "CountTable":
        gaps = [self.columns[variable] == ABSENT for variable in self.with_gaps - self.hidden]
        return self.take(~np.logical_or.reduce(gaps))

    def count(self, row: int) -> Fraction:
        return Fraction(self.row_units[row], self.scale)

    def value(self, row: int, column: int) -> str:
        code = int(self.columns[column][row])
        return "" if code == ABSENT else self.variables[column].values[code]

    def matching(self, boxes: Iterable[Box]) -> Array:
        """Which rows lie in any of the boxes."""
        return self.inside(boxes, dict(enumerate(self.columns)))

    def tally(self, variable: int, *parents: int) -> Array:
        """The units of each value of `variable`, with a row for each configuration of the parents.

        The last parent changes fastest. Rows that lack any of these variables are left out. Each tally is made once.
        """
        family = (variable, *parents)
        if family not in self._tallies and self._difference:
            whole, part = self._difference
            self._tallies[family] = whole.tally(*family) - part.tally(*family)
        return self._tallies[family]

    def moments(self, variable: int, parent: int | None = None) -> Moments:
        """Of a measurement: in all the cases, or in those with each value of a parent. Each is found once."""
        key = variable, parent
        if key not in self._moments and self._difference and len(self) >= tallies.MANY_ROWS:
            whole, part = self._difference
            if self.scale == whole.scale and (rest := whole.moments(*key).less(part.moments(*key))):
                self._moments[key] = rest
        if key not in self._moments:
            groups = np.zeros(len(self), np.intp) if parent is None else self.columns[parent].astype(np.intp)
            size = 1 if parent is None else self.sizes[parent]
            self._moments[key] = Moments.of(self.numbers[variable], self.weights, groups, size)
        return self._moments[key]

    def units_of(self, records: Sequence[Array], target: int, features: Sequence[int]) -> Array:
        """For each record down, which has all the features, the units of each value of the target across."""
        if self._difference:
            whole, part = self._difference
            return np.asarray(whole.units_of(records, target, features) - part.units_of(records, target, features))
        if (order := (*features, target)) not in self._indexes:
            listed = self.select(order)
            self._indexes[order] = RowIndex(listed.columns, listed.sizes, listed.units)
        return self._indexes[order].units_of([records[variable] for variable in order])

    @cached_property
    def with_gaps(self) -> frozenset[int]:
        """The variables that are ABSENT in some row."""
        return frozenset(filter(self._tallies.has_gaps, range(len(self.columns))))

    def with_listed(self, rows: Array, counts: Sequence[Fraction]) -> "CountTable":
        """With other counts, or other survey weights, in these distinct rows."""
        units, scale = to_units(counts, self.listed_scale)
        table = self
        if (finer := scale // self.listed_scale) > 1:
            weighting = self.weighting and replace(self.weighting, scale=scale)
            table = replace(
                self, units=self.units.astype(object) * finer, scale=self.scale * finer, weighting=weighting
            )
        return table.with_units(rows, units).at_effective_size()

    def with_units(self, rows: Array, units: Array) -> "CountTable":
        """With other counts in these distinct rows. What has been tallied is corrected, not counted again."""
        table = replace(self, units=self.row_units.with_rows(rows, units))
        if 10 * len(rows) < len(self) and table.row_units.are_64_bit == self.row_units.are_64_bit:
            table._tallies.take_over_corrected(self._tallies, rows)
        return table

    def without(self, rows: Array, part: "CountTable") -> "CountTable":
        """Less the counts of `part`, which lists these distinct rows. Its tallies will come by subtraction."""
        units = self.units.copy()
        units[rows] -= part.units
        rest = replace(self, units=units)
        object.__setattr__(rest, "_difference", (self, part))
        return rest

    def with_variable(self, column: int, variable: Variable, codes: Array | None = None) -> "CountTable":
        """With one variable replaced, and its codes if given. The tallies of the others carry over."""
        variables, columns = list(self.variables), list(self.columns)
        variables[column], columns[column] = variable, columns[column] if codes is None else codes
        table = replace(self, variables=tuple(variables), columns=tuple(columns))
        table._tallies.take_over(self._tallies, but=column)
        return table

    def take(self, rows: Array | slice) -> "CountTable":
        numbers = {column: own[rows] for column, own in self.numbers.items()}
        return replace(
            self, columns=tuple(configurations.take(self.columns, rows)), units=self.units[rows], numbers=numbers
        )

    def select(self, variables: Sequence[int]) -> "CountTable":
        """The same rows with only these variables, in this order."""
        return replace(
            self,
            variables=tuple(self.variables[variable] for variable in variables),
            columns=tuple(self.columns[variable] for variable in variables),
            numbers={at: self.numbers[variable] for at, variable in enumerate(variables) if variable in self.numbers},
        )

    def merged(self, keep_numbers: bool = False) -> "CountTable":
        """Repeated configurations added up, in order of first appearance.

        Measurements and the weighting are dropped, unless the rows are to keep their numbers. Then only rows with the
        same measurements are added up, and respondents never are.
        """
        if keep_numbers and self.weighting:
            return self
        table = self
        if not keep_numbers and (self.numbers or self.weighting):
            table = replace(self, numbers={}, weighting=None)
        ranks = [np.unique(own, return_inverse=True)[1] for own in table.numbers.values()]
        groups, first = configurations.group([*self.columns, *ranks], [*self.sizes, *[len(self)] * len(ranks)])
        if len(first) == len(self):
            return table
        return replace(table.take(first), units=configurations.add_up(groups, self.units, len(first)))

    def has_cells_of(self, other: "CountTable") -> bool:
        """Whether the two share all but their counts, as after an edit to those."""
        alike = (self.variables, self.listed_scale) == (other.variables, other.listed_scale)
        shared = alike and all(a is b for a, b in zip(self.columns, other.columns, strict=True))
        return shared and self._same_numbers(other)

    def same_as(self, other: object) -> bool:
        """Whether the two have the same variables, rows and counts, in the same order."""
        if self is other:
            return True
        if not isinstance(other, CountTable) or self.variables != other.variables:
            return False
        if self.listed_total != other.listed_total or bool(self.weighting) != bool(other.weighting):
            return False
        if not all(a is b or np.array_equal(a, b) for a, b in zip(self.columns, other.columns, strict=True)):
            return False
        if not self._same_numbers(other):
            return False
        scale, other_scale = self.listed_scale, other.listed_scale
        if scale == other_scale:
            return np.array_equal(self.units, other.units)
        return np.array_equal(self.units.astype(object) * other_scale, other.units.astype(object) * scale)

    def _same_numbers(self, other: "CountTable") -> bool:
        return self.numbers.keys() == other.numbers.keys() and all(
            own is other.numbers[column] or np.array_equal(own, other.numbers[column], equal_nan=True)
            for column, own in self.numbers.items()
        )


def to_units(counts: Sequence[Fraction], scale: int = 1) -> tuple[Array, int]:
    """The counts as integers over their least common denominator that is a multiple of `scale`."""
    for denominator in {count.denominator for count in counts}:
        scale = math.lcm(scale, denominator)
        limits.check(scale.bit_length(), 4_000, "bits in the counts' common denominator", "Write them as decimals.")
    return np.array([count.numerator * (scale // count.denominator) for count in counts], dtype=object), scale
