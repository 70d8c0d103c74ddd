"""Splitting a table's cases into stratified folds, and picking some at random."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nbexplorer.core.basics import factorize, limits, progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, gaps, spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.table import CountTable

_URN = 10**9  # numpy draws without replacement from fewer than this
MANY_GROUPS = 50_000
_MOST_LISTED = 20_000_000  # cases


@dataclass(frozen=True, eq=False)
class WeightedCases:
    """Groups of equal cases. A count of 2.5 is a group of two cases, and a group of one case that weighs a half.
    A respondent is a group of one case, whatever the weight.

    A set of these cases, such as a fold, is an array that says how many it has from each group.
    """

    table: CountTable  # distinct rows or respondents, in an order that depends on their values alone
    rows: Array  # each group's row
    counts: Array  # how many cases it has
    units: Array  # the weight of one case in each group

    @classmethod
    def of(cls, table: CountTable, class_column: int, keep_numbers: bool = False) -> "WeightedCases":
        """The table's cases that have a class."""
        gaps.check_has_truth(table, class_column)
        is_case = (table.columns[class_column] != ABSENT) & (table.units > 0)
        table = _in_order(table, np.flatnonzero(is_case), keep_numbers)
        if table.weighting:
            table = _in_machine_integers(table).at_effective_size()
            return cls(table, np.arange(len(table)), np.ones(len(table), dtype=np.int64), table.units)
        limits.check(int(table.total), 10**18, "cases to validate on")
        if table.scale == 1:
            return cls(table, np.arange(len(table)), table.units.astype(np.int64), np.ones_like(table.units))
        units = table.units.astype(object)
        whole, part = units // table.scale, units % table.scale
        full, partial = np.flatnonzero(whole), np.flatnonzero(part)
        return cls(
            table,
            np.concatenate([full, partial]),
            np.concatenate([whole[full].astype(np.int64), np.ones(len(partial), dtype=np.int64)]),
            np.concatenate([np.full(len(full), table.scale, dtype=units.dtype), part[partial]]),
        )

    @property
    def fractional_share(self) -> float:
        """The share of all the weight that is in cases lighter than 1. A respondent is always a whole case."""
        if self.table.weighting:
            return 0
        return int(self.units[self.units != self.table.scale].sum()) / int(self.table.units.sum())

    def sample(self, size: int, random: np.random.Generator) -> "WeightedCases":
        """So many of the cases, as rows of the same table."""
        counts = pick(self.counts, size, random)
        groups = np.flatnonzero(counts)
        return WeightedCases(self.table, self.rows[groups], counts[groups], self.units[groups])

    def table_of(self, counts: Array) -> CountTable:
        """The count table that has so many cases from each group. It lists only the rows that have any."""
        return self.part(counts)[1]

    def part(self, counts: Array) -> tuple[Array, CountTable]:
        """Which rows of the whole table have some of these cases, and their table."""
        groups = np.flatnonzero(counts > 0)
        rows, units = self.rows[groups], counts[groups].astype(self.units.dtype) * self.units[groups]
        if self.table.scale > 1:  # a row may have two groups
            rows, places = np.unique(rows, return_inverse=True)
            units = configurations.add_up(places, units, len(rows))
        return rows, replace(self.table.take(rows), units=units)

    def stratified_folds(
        self, class_column: int, folds: int, random: np.random.Generator, by_group: bool = True
    ) -> list[Array]:
        """For each fold, its cases from each group. Each class is spread as evenly as it can be.

        Unless `by_group`, a class of many groups is drawn from a list of its cases, which is far quicker.
        """
        narrowest = np.min_scalar_type(-1 - int(self.counts.max()))  # negative, so that the type is signed
        in_fold = np.zeros((folds, len(self.rows)), dtype=narrowest)
        classes, first_fold = self.table.columns[class_column][self.rows], 0
        draw = _group_by_group if by_group else pick
        for code in spellings.value_order(self.table.variables[class_column]):
            groups = np.flatnonzero(classes == code)
            left = self.counts[groups]
            share, extra = divmod(int(left.sum()), folds)
            for turn in range(folds):
                progress.report()
                taken = draw(left, share + (turn < extra), random) if turn < folds - 1 else left
                in_fold[(first_fold + turn) % folds, groups], left = taken, left - taken
            first_fold += extra  # so that the odd ones out don't all land in the first folds
        return list(in_fold)


def _in_machine_integers(table: CountTable) -> CountTable:
    """With survey weights rounded to the digits that 64 bits can add up. Longer integers are ten times as slow."""
    weighting, divisor = table.weighting, 1
    excess = int(table.units.max(initial=0)) * len(table) >> 62
    while weighting and divisor <= excess and weighting.scale % (10 * divisor) == 0:
        divisor *= 10
    if not weighting or not excess or divisor <= excess:
        return table
    units = np.maximum(1, (table.units + divisor // 2) // divisor)
    return replace(table, units=units, weighting=replace(weighting, scale=weighting.scale // divisor))


def _in_order(table: CountTable, rows: Array, keep_numbers: bool) -> CountTable:
    """The distinct ones of these rows, sorted by their values and then by any numbers, with the last name first."""
    if not keep_numbers:
        table = replace(table, numbers={})
    by_name = spellings.variable_order(table)[::-1]
    keys = configurations.packed([_ranks(table, column) for column in by_name], [table.sizes[at] for at in by_name])
    numbers = [table.numbers[column] for column in by_name if column in table.numbers]
    if table.weighting:  # respondents who answered alike stay apart
        return table.take(_sorted_rows(rows, keys, [*numbers, table.weights])[0])
    order, is_new = _sorted_rows(rows, keys, numbers)
    if is_new.all():
        return table.take(order)
    starts = np.flatnonzero(is_new)
    return replace(table.take(order[starts]), units=np.add.reduceat(table.units[order], starts))


def _sorted_rows(rows: Array, keys: Array, tie_breakers: Sequence[Array]) -> tuple[Array, Array]:
    """The rows in order, and which of those differ from the one before. Only rows that still tie are sorted again."""
    order = rows[_order_of(keys[rows])]
    is_new = factorize.starts_a_run(keys[order])
    for numbers in tie_breakers:
        tied = np.flatnonzero(~(is_new & np.append(is_new[1:], True)))
        own = np.nan_to_num(numbers[order[tied]], nan=np.inf)  # so that two gaps are equal
        by_number = np.argsort(own)
        among_tied = by_number[_order_of(np.cumsum(is_new[tied])[by_number], "stable")]
        order[tied] = order[tied[among_tied]]
        is_new[tied] |= factorize.starts_a_run(own[among_tied])
    return order, is_new


def _order_of(keys: Array, kind: Literal["stable"] | None = None) -> Array:
    """`argsort`, which is quick for keys that are in order already, as a fold's are, or that span little."""
    if (keys[1:] >= keys[:-1]).all():
        return np.arange(len(keys))
    if keys.max() - keys.min() < 2**16:  # NumPy sorts these by counting
        return np.argsort((keys - keys.min()).astype(np.uint16), kind="stable")
    return np.argsort(keys, kind=kind)


def _ranks(table: CountTable, column: int) -> Array:
    """Each row's place among the variable's values. A number has none, so that no unit or bin edge moves a fold."""
    by_code = np.argsort(spellings.value_order(table.variables[column]))
    ranks = np.append(by_code, ABSENT).astype(CODE).take(table.columns[column])
    if column in table.numbers:
        ranks[~np.isnan(table.numbers[column])] = ABSENT
    return np.asarray(ranks)


def pick(counts: Array, size: int, random: np.random.Generator) -> Array:
    """`size` cases from the groups, without replacement; from a billion or more, about that many."""
    total = int(counts.sum())
    if len(counts) > MANY_GROUPS and size < total <= _MOST_LISTED:  # listing the cases is then far quicker
        return random.multivariate_hypergeometric(counts, size, method="count")
    return _group_by_group(counts, size, random)


def _group_by_group(counts: Array, size: int, random: np.random.Generator) -> Array:
    total = int(counts.sum())
    if size >= total or not size:
        return counts.copy() if size else np.zeros_like(counts)
    if total >= _URN:
        return random.binomial(counts, size / total)
    return random.multivariate_hypergeometric(counts, size)
