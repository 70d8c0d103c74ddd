"""The evidence that a number is a total: that it is the sum of others, and that chance would hardly make it so."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount
from nbexplorer.io.cells.rows import Rows

SURE, DOUBTFUL = 100, 10  # odds against chance
_TRIES = 3  # of the heaviest rows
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


def _odds_of_totals(sums: Iterable[SupposedTotal]) -> float:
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


def agree(totals: Array, sums: Array, parts: Array | int, step: float, most: float = 0.01) -> Array:
    """Which totals are the sums of so many parts, if each was rounded to a `step`, and by a share of `most`."""
    return np.asarray(np.abs(totals - sums) <= np.minimum(step * (parts + 1) / 2, most * totals))


@dataclass(frozen=True)
class SumsOfSiblings:
    """How the rows with one label compare with their siblings: the rows that differ only in that column."""

    rows: Array  # those that are the sums
    share: float  # of the groups of siblings, in which such a row is found
    sums: list[SupposedTotal]
    at_an_end: bool  # whether each stands before or after all its siblings


def _sums_of_siblings(groups: Array, labelled: Array, counts: Array) -> SumsOfSiblings:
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
        for total, parts in zip(counts[row][:_MOST_SUMS], counts[siblings[siblings != row]].T, strict=False):
            if np.count_nonzero(parts) > 1:
                sums.append(SupposedTotal(int(total), tuple(map(int, parts[parts > 0]))))
    return SumsOfSiblings(found, len(found) / max(1, len(np.unique(own))), sums, at_an_end)


def find_totals(rows: Rows, numbers: Array, known: Array) -> tuple[Array, set[str]]:
    """The rows that are totals, with those `known` to be, and the labels that arithmetic leaves in doubt.

    `rows` has the columns of labels, and `numbers` a column for each column of counts.
    """
    key, counts = key_columns(rows, range(len(rows.columns))), in_units(numbers)
    totals, untried, doubted = known.copy(), counts.sum(axis=1), set[str]()
    for _ in range(_TRIES):
        # A total is no less than its parts, so the heaviest row has the labels to try.
        heaviest = len(totals) - 1 - int(np.argmax(np.where(totals, -1, untried)[::-1]))
        untried[heaviest] = -1
        for label, found in _sums_by_label(rows, key, counts, ~totals, heaviest).items():
            odds = _odds(label, found, len(key))
            if odds >= SURE and all(each.share == 1 for each in found):
                totals[np.concatenate([each.rows for each in found])] = True
            elif odds >= DOUBTFUL:
                doubted.add(label)
    return totals, doubted


def _sums_by_label(
    rows: Rows, key: Sequence[int], counts: Array, live: Array, heaviest: int
) -> dict[str, list[SumsOfSiblings]]:
    """For each label of the heaviest row, its sums in each column in which it is mostly the sum of `live` rows."""
    same = {at: rows.columns[at].codes == rows.columns[at].codes[heaviest] for at in key}
    differences = len(key) - sum(same.values())
    own = {at: rows.columns[at][heaviest] for at in key}
    likely = set()  # this quick look at one group spares most tables the rest
    for at in key:
        siblings = live & ((differences == 0) | ((differences == 1) & ~same[at]))
        if math.isclose(counts[siblings].sum(), 2 * counts[heaviest].sum(), rel_tol=0.01):
            likely.add(own[at])
    found: dict[str, list[SumsOfSiblings]] = {}
    for at in key:
        if own[at] in likely:
            groups = _groups_of(rows, [other for other in key if other != at])
            each = _sums_of_siblings(np.where(live, groups, groups.max() + 1), same[at] & live, counts)
            if each.share >= 0.5:
                found.setdefault(own[at], []).append(each)
    return found


def _odds(label: str, found: Sequence[SumsOfSiblings], variables: int) -> float:
    """The odds that the label is a total. One that means "all" or "nothing" needs no more than the sums."""
    every = [one for each in found for one in each.sums]
    if every and (words.MARGIN.match(label) or (label in ("", "NULL") and variables == 1)):
        return math.inf
    if words.GAP.match(label) and label.lower() != "none" and max(len(every), len(found)) > 1:
        return math.inf
    if is_amount(label) and len(every) == 1:
        return 1
    return _odds_of_totals(every) / (1 if all(each.at_an_end for each in found) else 10)


def _groups_of(rows: Rows, columns: Sequence[int]) -> Array:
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
