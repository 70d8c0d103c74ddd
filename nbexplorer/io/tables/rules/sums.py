"""The evidence that a number is a total: that it is the sum of others, and that chance would hardly make it so."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.io.cells.rows import Rows

SURE, DOUBTFUL = 100, 10  # odds against chance
_MOST_SUMS = 200  # more would prove nothing further
_WIDEST, _MOST_WORK = 50, 20_000_000  # a larger table is taken to have no spare columns


@dataclass(frozen=True)
class SupposedTotal:
    """A supposed total and its parts, in units of the last decimal place."""

    total: int
    parts: tuple[int, ...]

    @property
    def is_half(self) -> bool:
        """Whether it is 50 in 100 or the like, as tables are made up and experiments designed."""
        return math.log10(2 * self.total) % 1 == 0

    @property
    def shape(self) -> tuple[float, ...]:
        """Sums in proportion, as of independent variables, have one shape and are one piece of evidence."""
        return () if self.is_half else tuple(sorted(round(part / self.total, 2) for part in self.parts))

    @property
    def odds(self) -> float:
        """Roughly the odds against chance. Small and round numbers add up easily, and so do 1:2:1 and 4:2:1:1."""
        if 2 * max(self.parts) == self.total:
            return 2
        steps = self.total / (math.gcd(self.total, *self.parts) + 2 * abs(self.total - sum(self.parts)))
        odds = steps * (4 if len(self.parts) > 2 else 1)
        return min(odds / 10, DOUBTFUL) if self.is_half else odds


def odds_of_totals(sums: Iterable[SupposedTotal]) -> float:
    """The odds that all these sums are no accident."""
    distinct = list({each.shape: each for each in sums}.values())
    if len(distinct) == 1 and distinct[0].total != sum(distinct[0].parts):
        return 1
    if len(distinct) == 1 and len(distinct[0].parts) == 2:  # one in a few hundred tables of three rows has that
        return distinct[0].odds / 10
    return math.prod(min(each.odds, SURE**2) for each in distinct[:20])


def in_units(numbers: Array) -> Array:
    """The numbers, multiplied by the power of ten that makes them whole."""
    scale = next((10**places for places in range(6) if not ((numbers * 10**places).round(4) % 1).any()), 10**6)
    return np.asarray((numbers.clip(0, 1e12) * scale).round())


def agree(totals: Array, sums: Array, parts: Array | int, step: float) -> Array:
    """Which totals are the sums of so many parts, if each was rounded to a `step`, and by 1% at most."""
    return np.asarray(np.abs(totals - sums) <= np.minimum(step * (parts + 1) / 2, 0.01 * totals))


@dataclass(frozen=True)
class SumsOfSiblings:
    """How the rows with one label compare with their siblings: the rows that differ only in that column."""

    rows: Array  # those that are the sums
    share: float  # of the groups of siblings, in which such a row is found
    sums: list[SupposedTotal]
    at_an_end: bool  # whether each stands before or after all its siblings


def sums_of_siblings(groups: Array, labelled: Array, counts: Array) -> SumsOfSiblings:
    """`groups` numbers the groups of siblings, and `counts` has a column for each column of counts."""
    sizes = np.bincount(groups)
    whole = np.column_stack([np.bincount(groups, column) for column in counts.T])
    candidates = np.flatnonzero(labelled & (sizes[groups] > 1))
    totals, own = counts[candidates], groups[candidates]
    step = float(np.gcd.reduce(counts.astype(np.int64), axis=None))
    found = candidates[agree(totals, whole[own] - totals, sizes[own, np.newaxis] - 1, step).all(axis=1)]
    found = found[::-1][np.unique(groups[found][::-1], return_index=True)[1]]  # a true NULL may stand beside ROLLUP's
    sums, at_an_end = [], True
    for row in found[:_MOST_SUMS].tolist():
        siblings = np.flatnonzero(groups == groups[row])
        at_an_end &= row in (siblings[0], siblings[-1])
        sums += sums_in(counts[row], counts[siblings[siblings != row]].T)
    return SumsOfSiblings(found, len(found) / max(1, len(np.unique(own))), sums, at_an_end)


def sums_in(totals: Array, parts: Array) -> list[SupposedTotal]:
    """Each total with its row of parts, where at least two of those are not 0."""
    pairs = zip(totals[:_MOST_SUMS], parts, strict=False)
    return [
        SupposedTotal(int(total), tuple(map(int, row[row > 0]))) for total, row in pairs if np.count_nonzero(row) > 1
    ]


def groups_of(rows: Rows, columns: Sequence[int]) -> Array:
    """A number for each row, the same for rows that agree in these columns."""
    if not columns:
        return np.zeros(len(rows), dtype=np.intp)
    cells = [rows.columns[at] for at in columns]
    return configurations.group([each.codes for each in cells], [len(each.texts) for each in cells])[0]


def key_columns(rows: Rows, columns: Sequence[int]) -> list[int]:
    """The columns that it takes to tell the rows apart: not row numbers, shares, flags, or codes beside labels."""
    if len(columns) > _WIDEST or len(rows) * len(columns) ** 2 > _MOST_WORK:
        return list(columns)
    key, distinct = list(columns), rows.distinct(columns)
    for at in sorted(columns, key=lambda at: (-len(rows.columns[at].texts), at)):
        rest = [other for other in key if other != at]
        if rest and rows.distinct(rest) == distinct:
            key = rest
    return key
