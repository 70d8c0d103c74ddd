"""The tables of a model that can't simply count: those that EM fills in, and those that nothing can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.class_names import Profiles, match_names, names_given, profiles_of
from nbexplorer.core.models.entries import Basis, Entry
from nbexplorer.core.models.gaussian import GaussianTable, NormalCurves, check_size_of_numbers
from nbexplorer.core.models.learning.em import EmRows, scale_for, to_whole_units
from nbexplorer.core.models.learning.em_fit import EmFit, fit_by_em
from nbexplorer.core.models.probability_table import CountedTable, ProbabilityTable, UniformWhereEmpty
from nbexplorer.core.models.settings import Settings


class Em:
    """EM over those of a model's variables that have an arc. It runs when a number is first needed."""

    def __init__(self, cases: CountTable, tables: Sequence[ProbabilityTable], settings: Settings) -> None:
        self.cases, self._settings = cases, settings
        learned = [table for table in tables if not isinstance(table, Unlearned)]
        with_children = {parent for table in learned for parent in table.parents}
        # A gap in a variable with no children tells nothing about any table, so counting the rest is right.
        self.unknown = cases.with_gaps & with_children
        self._tables = [table for table in learned if table.parents or table.variable in with_children]
        self.variables = [table.variable for table in self._tables]
        self._alphas = [float(table.alpha) for table in self._tables]
        self._fit: EmFit | None = None
        self.doubtful_names: dict[int, Sequence[str]] = {}  # by hidden variable, once it is fitted

    @property
    def parents(self) -> graph.Parents:
        """The graph, with each variable as its place among `variables`."""
        place = {variable: at for at, variable in enumerate(self.variables)}
        return [[place[parent] for parent in table.parents] for table in self._tables]

    @property
    def curves(self) -> list[int]:
        return [at for at, table in enumerate(self._tables) if isinstance(table, GaussianTable)]

    @property
    def free_parameters(self) -> int:
        return sum(table.free_parameters for table in self._tables)

    def fit(self) -> EmFit:
        if self._fit is None:
            cases = self.cases.select(self.variables)
            for variable in self.curves:
                check_size_of_numbers(cases, variable)
            try:
                found = fit_by_em(cases, self.parents, self._alphas, self.curves, self._settings.seed)
            except LimitError as error:  # the other models can still answer
                raise UndefinedError(str(error)) from None
            self._fit = self._in_order_of_names(found)
        return self._fit

    def profiles(self, fit: EmFit, column: int) -> Profiles:
        """What the classes of a hidden variable are like in this fit."""
        cases = self.cases.select(self.variables)
        rows = EmRows.of(cases, self.parents, self._alphas, self.curves)
        return profiles_of(cases, rows, fit, self.variables.index(column))

    def _in_order_of_names(self, fit: EmFit) -> EmFit:
        """Classes come largest first until they are named. From then on, each name goes to the class most like it."""
        for column in self.cases.hidden.intersection(self.variables):
            if named := names_given(self.cases.variables[column]):
                match = match_names(named, self.profiles(fit, column))
                fit = fit.reordered(self.parents, self.variables.index(column), match.order)
                self.doubtful_names[column] = match.doubtful
        return fit

    def in_place_of(self, table: ProbabilityTable) -> ProbabilityTable:
        """The table that EM finds, or the counted one where that is the same."""
        if isinstance(table, Unlearned) or self.unknown.isdisjoint([*table.parents, table.variable]):
            return table
        if isinstance(table, GaussianTable):
            return ExpectedCurves(self, table, self._settings.sample_variance)
        return ExpectedTable(self, table)


class ExpectedTable(UniformWhereEmpty):
    """Like a counted table, with the counts that EM expects."""

    is_exact = False

    def __init__(self, em: Em, counted: ProbabilityTable) -> None:
        super().__init__(em.cases, counted.variable, counted.parents, counted.alpha)
        self._em, self._origin, self._scale = em, Basis.EXPECTED, scale_for(em.cases)

    @cached_property
    def units(self) -> Array:
        return to_whole_units(self._em.fit().counts[self._em.variables.index(self.variable)], self._scale)

    def draw_logs(self, draws: int, random: np.random.Generator) -> Array:
        """As sure as the cases that have all its variables can make it: an expected case is not one that was seen."""
        seen = CountedTable(self._table, self.variable, self.parents, self.alpha).counts.sum(axis=1, keepdims=True)
        totals = self.counts.sum(axis=1, keepdims=True)
        return self._dirichlet_logs(self.counts * seen / np.where(totals > 0, totals, 1), draws, random)


class ExpectedCurves(GaussianTable):
    """Normal curves, to which each case adds as much as it is expected to be in their class."""

    is_exact = False

    def __init__(self, em: Em, counted: ProbabilityTable, sample_variance: bool) -> None:
        super().__init__(em.cases, counted.variable, counted.parents, sample_variance)
        self._em = em

    @cached_property
    def curves(self) -> NormalCurves:
        curves = self._em.fit().curves[self._em.variables.index(self.variable)]
        if not self._sample_variance:
            return curves
        cases = np.maximum(curves.cases, 2)
        return replace(curves, variances=curves.variances * cases / (cases - 1))


class Unlearned(ProbabilityTable):
    """Holds the place of a hidden variable that no known one depends on. It changes no other answer."""

    def __init__(self, schema: Schema, table: ProbabilityTable) -> None:
        super().__init__(schema, table.variable, table.parents)
        self.alpha = table.alpha

    @property
    def free_parameters(self) -> int:
        return 0

    @cached_property
    def numerators(self) -> Array:
        return np.ones((self.row_count, self.size), dtype=object)

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        return Entry.stated({self.variable: codes}, given, Fraction(len(codes), self.size), Basis.UNIFORM)

    def entries(self) -> Iterator[Entry]:
        return iter(())
