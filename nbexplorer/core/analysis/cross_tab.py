"""Two variables against each other, over all the cases and within each stratum of a third."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.analysis import chi_squared
from nbexplorer.core.analysis.chi_squared import ChiSquared
from nbexplorer.core.analysis.dependence import by_relevance, mutual_information, shares
from nbexplorer.core.analysis.hidden_classes import filled_in
from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.counting import KnownCases, where_known
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import NOT_COUNTS, CountTable, Data
from nbexplorer.core.models import Models
from nbexplorer.core.models.data import marginal

MOST_VALUES = 200  # a side; the rarest of any more are made one
_MOST_CELLS = 200_000  # in all the strata
SIGNIFICANT = 0.05
NOTABLE = 1.96  # an adjusted residual that chance exceeds as seldom


@dataclass(frozen=True, eq=False)
class Tally:
    """One table of counts, with the rows variable's values down. Each statistic is worked out from it alone."""

    units: Array  # Python integers
    scale: int
    stratum: str = ""  # its value; the table of all the cases has none
    is_sample: bool = True  # or else nothing in it is down to chance, and nothing is tested
    respondents: Array | None = None  # in each cell, where the counts are sums of weights
    squares: Array | None = None  # of those weights

    @cached_property
    def observed(self) -> Array:
        return np.asarray(self.units / self.scale, dtype=float)

    @cached_property
    def expected(self) -> Array:
        return chi_squared.expected_counts(self.observed)

    @cached_property
    def residuals(self) -> Array:
        return chi_squared.adjusted_residuals(self.observed, self.squares)

    @cached_property
    def leanings(self) -> Array:
        """1 where a cell has more than independence predicts and −1 where it has fewer, if that is not chance."""
        return np.asarray(np.sign(self.residuals) * (abs(self.residuals) > (NOTABLE if self.is_sample else 1e-9)))

    @cached_property
    def cramers_v(self) -> float | None:
        return chi_squared.cramers_v(self.observed)

    @cached_property
    def test(self) -> ChiSquared | None:
        """None too where either variable has only one value."""
        if not self.is_sample or self.cramers_v is None:
            return None
        return chi_squared.chi_squared(self.observed, self.squares)

    @cached_property
    def fisher_p(self) -> float | None:
        return chi_squared.fisher_p(self.observed) if self.test and self.squares is None else None

    @property
    def p_value(self) -> float | None:
        """The one to go by: Fisher's where χ² is unreliable, if there is that."""
        if self.test is None:
            return None
        return self.test.p_value if self.test.is_reliable or self.fisher_p is None else self.fisher_p

    def count(self, row: int | None = None, column: int | None = None) -> Fraction:
        """In a cell. None stands for all the rows, or all the columns."""
        return Fraction(self._all_units[_place(row, column)], self.scale)

    def head_count(self, row: int | None = None, column: int | None = None) -> Fraction:
        """The same count or, with weights, the respondents behind it."""
        if self._all_respondents is None:
            return self.count(row, column)
        return Fraction(int(self._all_respondents[_place(row, column)]))

    def share_of_row(self, row: int | None, column: int) -> float | None:
        whole = self._all_units[_place(row, None)]
        return self._all_units[_place(row, column)] / whole if whole else None

    def share_of_column(self, row: int | None, column: int) -> float | None:
        whole = self._all_units[_place(None, column)]
        return self._all_units[_place(row, column)] / whole if whole else None

    @cached_property
    def _all_units(self) -> Array:
        return _with_totals(self.units)

    @cached_property
    def _all_respondents(self) -> Array | None:
        return None if self.respondents is None else _with_totals(self.respondents)


@dataclass(frozen=True, eq=False)
class CrossTab:
    """Values that no case has are left out, and so are such strata."""

    rows: Variable
    columns: Variable
    pooled: Tally
    stratifier: str = ""
    strata: Sequence[Tally] = ()
    known: KnownCases | None = None  # if some cases lack one of the variables
    is_filtered: bool = False
    lumped: Sequence[str] = ()  # the variables whose rarest values were made one
    has_cases: bool = True  # or else it holds probabilities
    why_untested: str = ""  # if its tallies are no sample

    @property
    def tallies(self) -> Sequence[Tally]:
        """Those that the question is about: the strata, if there are any."""
        return self.strata or [self.pooled]

    @cached_property
    def test(self) -> ChiSquared | None:
        """Of independence, within the strata if there are any."""
        tests = [each.test for each in self.tallies if each.test]
        return ChiSquared.added(tests) if tests else None

    @property
    def is_weighted(self) -> bool:
        return self.pooled.respondents is not None

    def name_of(self, tally: Tally) -> str:
        """Such as “Sex=female”, or "" for all the cases."""
        return labels.assignment(self.stratifier, tally.stratum) if tally.stratum else ""


def most_linked(data: Data, name: str) -> str:
    """The variable that says most about this one, allowing for the cases in which it says nothing: its gaps."""
    if len(data.variables) < 2:
        raise UndefinedError("A cross-tab needs two variables. Add one to the table.")
    target, *others = by_relevance(data, data.find(name))
    if not data.table.with_gaps or data.sizes[target] > MOST_VALUES:
        return data.names[others[0]]
    tallies = {column: data.table.tally(column, target) for column in others}
    return data.names[max(others, key=lambda at: mutual_information(shares(tallies[at])) * int(tallies[at].sum()))]


def cross_tab_of(models: Models, rows: str | None, columns: str, within: str | None = None) -> CrossTab:
    """Of the models' cases. A hidden variable is counted by the cases' expected shares in its values."""
    schema = models.schema
    named = [schema.find(name) for name in (rows, columns, within) if name is not None]
    hidden = [schema.names[column] for column in named if column in schema.hidden]
    if not hidden:
        return cross_tab(models.data, rows, columns, within)
    reason = f"{labels.listing(hidden)} is hidden, so these are expected counts, and are not tested."
    return cross_tab(filled_in(models, [schema.names[column] for column in named]), rows, columns, within, reason)


def cross_tab(
    data: Data, rows: str | None, columns: str, within: str | None = None, why_untested: str = ""
) -> CrossTab:
    """The `rows` are by default the variable that is most linked with the `columns`."""
    if not data.has_sample_size:
        why_untested = f"{NOT_COUNTS}, so there is nothing to test."
    names = [most_linked(data, columns) if rows is None else rows, columns, *([] if within is None else [within])]
    variables = [data.find(name) for name in names]
    if len(set(variables)) < len(variables):
        raise InputError("The rows, the columns and any strata must be different variables.")
    everyone = _cases_by(data, variables)
    table = everyone.complete
    if not table.total:
        known = f" {where_known(everyone.names)}" if everyone.total else ""
        raise UndefinedError(f"There are no cases{known}.")
    (down, row_of), (across, column_of) = (_values_with_cases(table, side, MOST_VALUES) for side in (0, 1))
    strata, stratum_of = Variable("", ("",)), np.zeros(len(table), dtype=int)
    if within is not None:
        strata, stratum_of = _values_with_cases(table, 2, limits.VALUES)
        limits.check(len(strata), limits.GROUPS, "strata")
    shape = len(strata), len(down), len(across)
    limits.check(int(np.prod(shape)), _MOST_CELLS, "cells in a cross-tab", "Merge some values.")
    cells = np.ravel_multi_index((stratum_of, row_of, column_of), shape)
    units = configurations.add_up(cells, table.units, int(np.prod(shape))).astype(object).reshape(shape)
    weighted = [table.units > 0, table.weights**2] if table.weighting else []
    by_weight = [np.bincount(cells, each, units.size).reshape(shape) for each in weighted]

    def tally(stratum: str, part: slice) -> Tally:
        sums = (each[part].sum(axis=0) for each in by_weight)
        found = Tally(units[part].sum(axis=0), table.scale, stratum, not why_untested, *sums)
        _ = found.leanings, found.p_value, found.fisher_p  # worked out here, so that no view has to wait for them
        return found

    parts = progress.track(list(enumerate(strata.values))) if within is not None else []
    return CrossTab(
        down,
        across,
        pooled=tally("", slice(None)),
        stratifier=strata.name,
        strata=[tally(value, slice(at, at + 1)) for at, value in parts],
        known=KnownCases.of(everyone, range(len(variables))) if everyone.with_gaps else None,
        is_filtered=data.table.filter is not None,
        lumped=[table.names[side] for side in (0, 1) if np.count_nonzero(table.tally(side)) > MOST_VALUES],
        has_cases=data.has_sample_size,
        why_untested=why_untested,
    )


def _cases_by(data: Data, variables: Sequence[int]) -> CountTable:
    """Their counts. Where the table's own tally says all, that serves, so an edited count recounts no rows."""
    table, sizes = data.table, [data.sizes[each] for each in variables]
    if table.weighting or table.with_gaps.intersection(variables) or math.prod(sizes) > min(len(table), _MOST_CELLS):
        return marginal(data, variables)
    units = table.tally(variables[-1], *variables[:-1]).ravel()
    chosen = tuple(data.variables[each] for each in variables)
    return CountTable(chosen, tuple(configurations.every(sizes)), units, table.scale)


def _values_with_cases(table: CountTable, column: int, most: int) -> tuple[Variable, Array]:
    """The variable without its unused values, and each row's code in it. Past `most`, the rarest are made one."""
    variable, units = table.variables[column], table.tally(column)[0]
    kept, others = np.flatnonzero(units), []
    if len(kept) > most:
        others = [f"({len(kept) - most + 1:,} others)"]
        kept = np.sort(np.argsort(-units, kind="stable")[: most - 1])
    values = labels.distinct([*variable.labels(kept), *others])
    recode = np.full(len(variable), len(values) - 1)  # which suits a row with no count too
    recode[kept] = np.arange(len(kept))
    return Variable(variable.name, tuple(values)), recode[table.columns[column]]


def _with_totals(cells: Array) -> Array:
    """With a last row and a last column of totals."""
    across = np.column_stack([cells, cells.sum(axis=1)])
    return np.vstack([across, across.sum(axis=0)])


def _place(row: int | None, column: int | None) -> tuple[int, int]:
    return -1 if row is None else row, -1 if column is None else column
