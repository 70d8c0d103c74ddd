"""The conditional probability table: one variable, given any number of parents."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios, ln
from nbexplorer.core.data import configurations
from nbexplorer.core.data.given import GivenNetwork, Provenance
from nbexplorer.core.data.schema import Box, Schema, only, point
from nbexplorer.core.data.table import CountTable, to_units
from nbexplorer.core.models.entries import Basis, Entry

_UNTYPED = {Provenance.PLACEHOLDER: Basis.PLACEHOLDER, Provenance.COMPUTED: Basis.COMPUTED}  # the weaker first


class ProbabilityTable(ABC):
    """P(variable | parents): a column for each value, and a row for each configuration of the parents.

    The last parent changes fastest. Each row is held as integers, to be divided by their sum.
    """

    alpha = Fraction(0)  # the smoothing, where there are counts to smooth
    is_exact = True  # or else its integers stand for floats

    def __init__(self, schema: Schema, variable: int, parents: Sequence[int]) -> None:
        self.schema = schema
        self.variable = variable
        self.parents = tuple(parents)
        self.size = schema.sizes[variable]

    @property
    @abstractmethod
    def numerators(self) -> Array:
        """The rows, as Python integers."""

    @abstractmethod
    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        """P(variable in codes | given), where `given` has one value for each parent."""

    @property
    def row_count(self) -> int:
        return math.prod(self.schema.sizes[parent] for parent in self.parents)

    @property
    def free_parameters(self) -> int:
        return self.row_count * (self.size - 1)

    @cached_property
    def denominators(self) -> Array:
        """The sum of each row, which is 0 where there was nothing to learn from."""
        return np.asarray(self.numerators.sum(axis=1))

    @cached_property
    def has_empty_row(self) -> bool:
        return not self.denominators.all()

    @cached_property
    def probabilities(self) -> Ratios:
        """The whole table over one denominator. A row with nothing to learn from is 0."""
        scales = Ratios.over([1] * len(self.denominators), [each or 1 for each in self.denominators])
        return Ratios(self.numerators * scales.numerators[:, None], scales.denominator)

    @cached_property
    def logs(self) -> Array:
        """The natural logarithms, NaN for 0/0, with a last column of zeros for ABSENT to index."""
        logs = np.zeros((self.row_count, self.size + 1))
        with np.errstate(invalid="ignore"):
            logs[:, :-1] = ln(self.numerators) - ln(self.denominators)[:, None]
        return logs

    def mass(self, codes: frozenset[int]) -> Array:
        """The numerator of P(variable in codes | parents), for each row."""
        if len(codes) == 1:  # the usual case
            return self.numerators[:, min(codes)]
        return np.asarray(self.numerators[:, list(codes)].sum(axis=1))

    def within(self, codes: frozenset[int]) -> "ProbabilityTable":
        """The table to use for these values. It differs only where it can follow them inside a bin."""
        return self

    def log_likelihoods(self, codes: Array, numbers: Array | None) -> Array:
        """ln P(a record's value | row), with records down and rows across. An ABSENT value gives 0."""
        return np.asarray(self.logs.T.take(codes, axis=0))

    def draw_logs(self, draws: int, random: np.random.Generator) -> Array:
        """The logarithms of tables drawn from the posterior, one after another along a new first axis."""
        raise UndefinedError("These are probabilities, not counts, so there is no telling how uncertain they are.")

    def row_of(self, given: Box) -> int:
        """The row for a box that has one value for each parent."""
        row = 0
        for parent in self.parents:
            row = row * self.schema.sizes[parent] + min(given[parent])
        return row

    def rows_within(self, box: Box) -> Array:
        """Which rows the box allows."""
        if not self.parents:
            return np.ones(1, dtype=bool)
        codes = configurations.every([self.schema.sizes[parent] for parent in self.parents])
        return self.schema.inside([box], dict(zip(self.parents, codes, strict=True)))

    def rows(self) -> Iterator[Box]:
        """What is given in each row."""
        for codes in product(*(range(self.schema.sizes[parent]) for parent in self.parents)):
            yield point(self.parents, codes)

    def entries(self) -> Iterator[Entry]:
        for given in self.rows():
            for code in range(self.size):
                yield self.entry(only(code), given)


class CountedTable(ProbabilityTable):
    """Each entry is (c + α) / (n + αm): c of the n cases with these parents have the value, and there are m values."""

    def __init__(self, table: CountTable, variable: int, parents: Sequence[int], alpha: Fraction) -> None:
        super().__init__(table, variable, parents)
        self._table, self._scale = table, table.scale
        self.alpha = alpha
        self._origin = Basis.WEIGHED if table.holds_probabilities else Basis.COUNTED

    @property
    def units(self) -> Array:
        return self._table.tally(self.variable, *self.parents)

    @property
    def counts(self) -> Array:
        """In floats."""
        return np.asarray(self.units.astype(object) / self._scale, dtype=float)

    @cached_property
    def numerators(self) -> Array:
        return self._smoothed_units()

    def _smoothed_units(self) -> Array:
        """c + α, scaled to integers."""
        alpha = self.alpha
        return np.asarray(self.units.astype(object) * alpha.denominator + alpha.numerator * self._scale)

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        units, scale = self.units[self.row_of(given)], self._scale
        count, total = Fraction(int(units[list(codes)].sum()), scale), Fraction(int(units.sum()), scale)
        event = {self.variable: codes}
        numbers, known = (count, total, self.alpha, len(codes), self.size), self._table.with_gaps & {self.variable}
        return Entry(*numbers, event=event, given=given, origin=self._origin, known=known)

    def draw_logs(self, draws: int, random: np.random.Generator) -> Array:
        return self._dirichlet_logs(self.counts, draws, random)

    def _dirichlet_logs(self, counts: Array, draws: int, random: np.random.Generator) -> Array:
        """Each row is Dirichlet, with the smoothing as its prior or, where there is none, Jeffreys' one half."""
        counts = counts + float(self.alpha or 0.5)
        shape = (draws, *counts.shape)
        # The same as the logarithm of a gamma of these counts, which for a small count would underflow.
        logs = np.log(random.gamma(counts + 1, size=shape)) - random.exponential(size=shape) / counts
        return np.asarray(logs - np.logaddexp.reduce(logs, axis=-1, keepdims=True))


class UniformWhereEmpty(CountedTable):
    """A row that has no cases, and would be 0/0, gives every value the same probability."""

    @cached_property
    def numerators(self) -> Array:
        numerators = self._smoothed_units()
        numerators[~numerators.astype(bool).any(axis=1)] = 1
        return numerators

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        counted = super().entry(codes, given)
        if not counted.is_defined:
            return Entry.stated(counted.event, given, Fraction(len(codes), self.size), Basis.UNIFORM)
        return counted


class GivenTable(ProbabilityTable):
    """Its rows are probabilities with no counts behind them."""

    def __init__(self, network: GivenNetwork, variable: int) -> None:
        super().__init__(network, variable, network.parents[variable])
        self._network = network

    @cached_property
    def numerators(self) -> Array:
        return np.array([to_units(row)[0] for row in self._network.tables[self.variable]], dtype=object)

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        row, marks = self._network.marked_row(self.variable, self.row_of(given))
        own = {marks[code] for code in codes}
        origin = next((origin for mark, origin in _UNTYPED.items() if mark in own), Basis.GIVEN)
        return Entry.stated({self.variable: codes}, given, sum((row[code] for code in codes), Fraction(0)), origin)


class SameInEveryRow(ProbabilityTable):
    """A table that has no parent, repeated for each value of one that makes no difference to it."""

    def __init__(self, table: ProbabilityTable, parent: int) -> None:
        super().__init__(table.schema, table.variable, [parent])
        self._table = table

    @cached_property
    def numerators(self) -> Array:
        return self._table.numerators.repeat(self.row_count, axis=0)

    @cached_property
    def denominators(self) -> Array:
        return self._table.denominators.repeat(self.row_count)

    def within(self, codes: frozenset[int]) -> ProbabilityTable:
        narrowed = self._table.within(codes)
        return self if narrowed is self._table else SameInEveryRow(narrowed, self.parents[0])

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        return self._table.entry(codes, {})
