"""An outcome compared between two groups, over all the cases and within each stratum of a third variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.two_by_two import (
    Contrast,
    contrast_of,
    jackknife_squares,
    mantel_haenszel,
    weighted_contrast,
)
from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL, small_sample_factor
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
    values = table.variable(stratifier).values if stratifier else ("",)
    limits.check(len(values), limits.GROUPS, "strata")
    stratum_of, cells, weights = _cases(table, grouping)

    def tables(amounts: Array) -> Array:
        """For each stratum: the group and the others down, and with the outcome and without across."""
        return np.bincount(4 * stratum_of + cells, amounts, 4 * len(values)).reshape(-1, 2, 2)

    counts = tables(weights)

    def contrast(title: str, at: int | None) -> Contrast:
        if not table.weighting:
            return contrast_of(title, counts.sum(axis=0) if at is None else counts[at], level)
        own = slice(None) if at is None else stratum_of == at
        return weighted_contrast(title, cells[own], weights[own], level)

    pooled, strata, adjusted = contrast(POOLED, None), [], None
    if stratifier:
        for at, stratum in enumerate(progress.track(values)):
            if counts[at].any():
                strata.append(contrast(labels.assignment(stratifier, stratum), at))
        squares = None
        if table.weighting:
            squares = tables(jackknife_squares(weights, cells // 2)) * small_sample_factor(weights, level)
        ratio = mantel_haenszel(counts, level, squares)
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


def _cases(table: CountTable, grouping: Grouping) -> tuple[Array, Array, Array]:
    """For each row that counts and has the variables: its stratum, its cell of the 2 × 2 table, and its count."""
    named = grouping.group, grouping.outcome
    group, outcome = (table.columns[table.index[name]] for name, _ in named)
    strata = table.columns[table.index[grouping.stratifier]] if grouping.stratifier else np.zeros_like(group)
    weights = table.weights
    rows = (weights > 0) & (group != ABSENT) & (outcome != ABSENT) & (strata != ABSENT)
    in_group, of_outcome = (table.variable(name).codes[value] for name, value in named)
    cells = 2 * (group[rows] != in_group) + (outcome[rows] != of_outcome)
    return strata[rows].astype(int), cells, weights[rows]
