"""An outcome compared between two groups, over all the cases and within each stratum of a third variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.two_by_two import Contrast, Effect, contrast_of, mantel_haenszel
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.data import NOT_COUNTS, Data, counts_of
from nbexplorer.core.query.intervals import check_level
from nbexplorer.present.sheet import UNDEFINED, Kind, Sheet, from_rows

POOLED, ADJUSTED = "pooled", "Mantel–Haenszel"
_LONG_NAME = 16  # characters; a longer name of a variable is not repeated in rows and headings


def _without(variable: str, label: str) -> str:
    return label.removeprefix(f"{variable}=") if len(variable) > _LONG_NAME else label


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

    @property
    def headings(self) -> list[str]:
        """Short names of the two rates, their difference and the odds ratio."""
        first, second = (_without(self.variable, group) for group in (self.first, self.second))
        return [shortened(first, 24), shortened(second, 24), "Difference, points", "Odds ratio"]

    def name_of(self, contrast: Contrast) -> str:
        """A short name for its row."""
        return "Pooled" if contrast is self.pooled else _without(self.stratifier, contrast.stratum)

    def largest_strata(self, most: int) -> list[Contrast]:
        """So many of the strata that have the most cases, in their own order."""
        places = np.argsort([-each.cases for each in self.strata], kind="stable")[:most]
        return [self.strata[place] for place in sorted(places)]

    def describe(self, contrast: Contrast) -> str:
        """A line for each of its estimates."""
        lines = [f"{contrast.stratum}: {contrast.cases:,.10g} cases"]
        lines += [f"{name}: {text}" for name, text in zip(self.headings, self._texts(contrast), strict=True) if text]
        return "\n".join(lines)

    def caption(self) -> str:
        outcome, first, second, stratifier = map(shortened, (self.outcome, self.first, self.second, self.stratifier))
        if self.pooled.odds_ratio is None:
            return f"The odds of {outcome} can't be compared: a group, or an outcome, has no cases."
        pooled = self.pooled.odds_ratio.as_ratio()
        text = f"The odds of {outcome} for {first} are {pooled} times those for {second}."
        if not self.adjusted or not (ratio := self.adjusted.odds_ratio):
            return text
        text += f" Within {stratifier} they are {ratio.as_ratio()} times."
        if self.is_reversed:
            doubt = ", though that interval includes 1" if self.could_be_equal else ""
            text += f" So the direction reverses once {stratifier} is allowed for{doubt}."
        return text

    def sheet(self) -> Sheet:
        layout = [("Stratum", "stratum", Kind.TEXT), ("Cases", "cases", Kind.AMOUNT)]
        estimates = [
            (self.first, "first_rate"),
            (self.second, "second_rate"),
            ("Difference", "difference"),
            ("Odds ratio", "odds_ratio"),
        ]
        for heading, key in estimates:
            layout.append((heading, key, Kind.NUMBER))
            layout += [(f"{heading}, {end}", f"{key}_{end}", Kind.NUMBER) for end in ("low", "high")]
        rows = []
        for each in self.contrasts:
            row: list[object] = [each.stratum, each.cases]
            for estimate, gap in self._estimates(each):
                row += [estimate.value, estimate.low, estimate.high] if estimate else [gap] * 3
            rows.append(row)
        return from_rows(self.title, layout, rows, self.caption())

    def brief_sheet(self) -> Sheet:
        """For reading: each estimate is rounded, and shares a cell with its interval."""
        layout = [("Stratum", "stratum", Kind.TEXT), ("Cases", "cases", Kind.AMOUNT)]
        layout += [(heading, "", Kind.NUMBER) for heading in self.headings]
        return from_rows(
            self.title, layout, [[self.name_of(each), each.cases, *self._texts(each)] for each in self.contrasts]
        )

    def narrow_sheet(self) -> Sheet:
        """For a narrow place: values go without their variables' names, and only the odds ratio has its interval."""
        first, second = (shortened(group.removeprefix(f"{self.variable}="), 12) for group in (self.first, self.second))
        layout = [(self.stratifier or "Stratum", "stratum", Kind.TEXT)]
        layout += [(heading, "", Kind.NUMBER) for heading in (first, second, "Difference", "Odds ratio")]
        rows = []
        for each in self.contrasts:
            *rates, odds_ratio = self._texts(each)
            name = self.name_of(each).removeprefix(f"{self.stratifier}=")
            rows.append([name, *(text.partition(" (")[0] for text in rates), odds_ratio])
        return from_rows(self.title, layout, rows)

    def _texts(self, contrast: Contrast) -> list[str]:
        writers = [Effect.as_rate, Effect.as_rate, Effect.as_points, Effect.as_ratio]
        pairs = zip(writers, self._estimates(contrast), strict=True)
        return [write(estimate) if estimate else gap for write, (estimate, gap) in pairs]

    def _estimates(self, contrast: Contrast) -> list[tuple[Effect | None, str]]:
        """The two rates, their difference and the odds ratio, each with what to write if it is lacking."""
        gap = "" if contrast is self.adjusted else UNDEFINED  # that row has only an odds ratio
        rates = [(each, gap) for each in (contrast.first, contrast.second, contrast.difference)]
        return [*rates, (contrast.odds_ratio, UNDEFINED)]


def compare_groups(data: Data, grouping: Grouping, level: float = USUAL_LEVEL) -> Groups:
    table, stratifier = counts_of(data), grouping.stratifier
    check_level(level)
    name, value = grouping.group
    if len({grouping.outcome[0], name, stratifier}) < 3:
        raise InputError("The outcome, the group and the stratifier must be different variables.")
    if table.holds_probabilities:
        raise UndefinedError(f"{NOT_COUNTS}, so groups can't be compared with intervals.")
    counts = _cross_tabs(table, grouping)
    strata, adjusted = [], None
    if stratifier:
        for stratum, own in zip(table.variable(stratifier).values, counts, strict=True):
            if own.any():
                strata.append(contrast_of(labels.assignment(stratifier, stratum), own, level))
        adjusted = Contrast(ADJUSTED, float(counts.sum()), None, None, None, mantel_haenszel(counts, level))
    others = [other for other in table.variable(name).values if other != value]
    return Groups(
        outcome=labels.assignment(*grouping.outcome),
        variable=name,
        first=labels.assignment(name, value),
        second=labels.assignment(name, others[0]) if len(others) == 1 else f"any other {name}",
        stratifier=stratifier or "",
        pooled=contrast_of(POOLED, counts.sum(axis=0), level),
        strata=strata,
        adjusted=adjusted,
        level=level,
    )


def _cross_tabs(table: CountTable, grouping: Grouping) -> Array:
    """A 2 × 2 table for each stratum: the group and the others down, and with the outcome and without across."""

    def halves(name: str, value: str) -> list[Array]:
        codes, code = table.columns[table.index[name]], table.variable(name).codes[value]
        return [codes == code, (codes != code) & (codes != ABSENT)]

    strata, size = np.zeros(len(table), dtype=int), 1
    if grouping.stratifier:
        strata, size = table.columns[table.index[grouping.stratifier]], len(table.variable(grouping.stratifier))
        limits.check(size, limits.GROUPS, "strata")
    counts, weights = np.zeros((size, 2, 2)), table.weights
    for row, in_group in enumerate(halves(*grouping.group)):
        for column, has_outcome in enumerate(halves(*grouping.outcome)):
            rows = in_group & has_outcome & (strata != ABSENT)
            counts[:, row, column] = np.bincount(strata[rows], weights[rows], size)
    return counts
