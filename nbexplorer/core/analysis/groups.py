"""An outcome compared between two groups, over all the cases and within each stratum of a third variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.two_by_two import Contrast, WeightedCells, contrast_of, mantel_haenszel, weighted_contrast
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.table import NOT_COUNTS, CountTable, Data
from nbexplorer.core.query.intervals import check_level

POOLED, ADJUSTED = "pooled", "Mantel–Haenszel"


@dataclass(frozen=True)
class Groups:
    outcome: str  # such as "Admit=Admitted"
    variable: str  # the groups', such as "Gender"
    first: str  # such as "Gender=Male"
    second: str
    stratifier: str  # or ""
    pooled: Contrast
    strata: Sequence[Contrast]
    adjusted: Contrast | None
    level: float
    known: KnownCases

    @property
    def title(self) -> str:
        return f"{self.outcome}: {self.first} against {self.second}"

    @property
    def contrasts(self) -> list[Contrast]:
        return [self.pooled, *self.strata, *filter(None, [self.adjusted])]

    @property
    def is_reversed(self) -> bool:
        """Whether allowing for the stratifier turns the comparison round: Simpson's paradox."""
        pooled, adjusted = self.pooled.odds_ratio, self.adjusted and self.adjusted.odds_ratio
        return bool(pooled and adjusted and round(math.log(pooled.value) * math.log(adjusted.value), 12) < 0)

    @property
    def could_be_equal(self) -> bool:
        """Whether the interval of the odds ratio within the strata includes 1."""
        ratio = self.adjusted.odds_ratio if self.adjusted else None
        return ratio is not None and ratio.low < 1 < ratio.high

    def largest_strata(self, most: int) -> list[Contrast]:
        """So many of the strata that have the most cases, in their own order."""
        places = np.argsort([-each.cases for each in self.strata], kind="stable")[:most]
        return [self.strata[place] for place in sorted(places)]


def compare_groups(data: Data, grouping: Grouping, level: float = USUAL_LEVEL) -> Groups:
    table, stratifier = data.counts(), grouping.stratifier
    check_level(level)
    name, value = grouping.group
    if len({grouping.outcome[0], name, stratifier}) < 3:
        raise InputError("The outcome, the group and the stratifier must be different variables.")
    if table.holds_probabilities:
        raise UndefinedError(f"{NOT_COUNTS}, so groups can't be compared with intervals.")
    weights, cells = table.weights, None
    counts = _cross_tabs(table, grouping, weights)
    if table.weighting:
        respondents, squares = (_cross_tabs(table, grouping, each) for each in (weights > 0, weights**2))
        cells = WeightedCells(respondents, counts, squares)

    def contrast(title: str, strata: slice) -> Contrast:
        if cells:
            return weighted_contrast(title, cells.of(strata), level)
        return contrast_of(title, counts[strata].sum(axis=0), level)

    pooled, strata, adjusted = contrast(POOLED, slice(None)), [], None
    if stratifier:
        for at, stratum in enumerate(table.variable(stratifier).values):
            if counts[at].any():
                strata.append(contrast(labels.assignment(stratifier, stratum), slice(at, at + 1)))
        ratio = mantel_haenszel(counts, level, cells.squares if cells else None)
        adjusted = Contrast(ADJUSTED, pooled.cases, None, None, None, ratio)
    others = [other for other in table.variable(name).values if other != value]
    return Groups(
        outcome=labels.assignment(*grouping.outcome),
        variable=name,
        first=labels.assignment(name, value),
        second=labels.assignment(name, others[0]) if len(others) == 1 else f"any other {name}",
        stratifier=stratifier or "",
        pooled=pooled,
        strata=strata,
        adjusted=adjusted,
        level=level,
        known=KnownCases.of(table, [table.index[each] for each in (grouping.outcome[0], name, stratifier) if each]),
    )


def _cross_tabs(table: CountTable, grouping: Grouping, weights: Array) -> Array:
    """A 2 × 2 table for each stratum: the group and the others down, and with the outcome and without across."""

    def halves(name: str, value: str) -> list[Array]:
        codes, code = table.columns[table.index[name]], table.variable(name).codes[value]
        return [codes == code, (codes != code) & (codes != ABSENT)]

    strata, size = np.zeros(len(table), dtype=int), 1
    if grouping.stratifier:
        strata, size = table.columns[table.index[grouping.stratifier]], len(table.variable(grouping.stratifier))
        limits.check(size, limits.GROUPS, "strata")
    counts = np.zeros((size, 2, 2))
    for row, in_group in enumerate(halves(*grouping.group)):
        for column, has_outcome in enumerate(halves(*grouping.outcome)):
            rows = in_group & has_outcome & (strata != ABSENT)
            counts[:, row, column] = np.bincount(strata[rows], weights[rows], size)
    return counts
