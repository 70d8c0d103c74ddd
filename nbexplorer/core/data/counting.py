"""Counting the cases within an event, by the values of other variables."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from nbexplorer.core.basics import factorize, labels, progress
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations, tallies
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.row_index import places_among
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable

_FEW_CELLS = 4_096  # in a tally that the table keeps
_MOST_AGREEING = 500_000  # rows that are followed at once
_LEAST_BLOCKS, _MOST_BLOCKS = 5, 6  # of two features or more
_FEW_PAIRS = 10**8  # of a record and a row


@dataclass(frozen=True)
class KnownCases:
    """How many of a table's cases have a value for some variables. With weights, these are respondents."""

    count: Fraction
    total: Fraction
    names: tuple[str, ...]  # of those among the variables that have missing cells
    noun: str

    @classmethod
    def of(cls, table: CountTable, variables: Iterable[int]) -> Self:
        gappy = sorted(table.with_gaps.intersection(variables))
        cases, names = Cases(table, [{}], gappy), tuple(table.names[variable] for variable in gappy)
        count = Fraction(int(np.count_nonzero(cases.units))) if table.weighting else cases.count
        return cls(count, table.head_count, names, cases_noun(table))

    def __str__(self) -> str:
        if not self.names:
            return f"all {count_text(self.total)} {self.noun}"
        return f"the {count_text(self.count)} of {count_text(self.total)} {self.noun} {where_known(self.names)}"


def cases_noun(table: CountTable) -> str:
    return "respondents" if table.weighting else "cases"


def where_known(names: Sequence[str]) -> str:
    """Such as “in which A and B are known”."""
    return f"in which {labels.listing(names, most=4)} {'is' if len(names) == 1 else 'are'} known"


class Cases:
    """The rows of a table that lie in any of the boxes, and in which the variables of `known` are not missing."""

    def __init__(self, table: CountTable, boxes: Sequence[Box], known: Collection[int] = ()) -> None:
        self.table, self._boxes, self._known = table, boxes, known

    @cached_property
    def rows(self) -> Array | slice:
        if not self._known and self._boxes == [{}]:
            return slice(None)
        is_wanted = self.table.matching(self._boxes)
        for variable in self._known:
            is_wanted = is_wanted & (self.table.columns[variable] != ABSENT)
        return np.flatnonzero(is_wanted)

    @cached_property
    def units(self) -> Array:
        return self.table.units[self.rows]

    @cached_property
    def count(self) -> Fraction:
        tallied = self._from_a_tally([])
        return Fraction(int((self.units if tallied is None else tallied).sum()), self.table.scale)

    def counts(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        """How many of the cases have each of these configurations of the variables, which must be known."""
        sizes = [self.table.sizes[variable] for variable in variables]
        if _fit_in_codes(sizes):
            units = self._tally(variables)[tuple(columns)]
        else:
            listed = [self.table.columns[variable][self.rows] for variable in variables]
            numbers, first = configurations.group(configurations.join(listed, columns), sizes)
            rows = len(self.units)
            units = configurations.add_up(numbers[:rows], self.units, len(first))[numbers[rows:]]
        return Ratios(units.astype(object), self.table.scale)

    def counts_of_each(self, variables: Sequence[int]) -> list[Ratios]:
        """For each variable in turn, how many of the cases have each value. Several share one pass over the rows."""
        results: list[Ratios] = []
        while batch := configurations.first_batch(variables[len(results) :], self.table.sizes):
            for units in configurations.margins(self._tally(batch)[None]):
                results.append(Ratios(units[0].astype(object), self.table.scale))
        return results

    def _tally(self, variables: Sequence[int]) -> Array:
        """The units in every configuration of variables that have few between them, with an axis for each."""
        sizes = [self.table.sizes[variable] for variable in variables]
        if (tallied := self._from_a_tally(variables)) is not None:
            return tallied.reshape(sizes)
        keys = configurations.places([self.table.columns[variable] for variable in variables], sizes)
        return configurations.add_up(keys[self.rows], self.units, math.prod(sizes)).reshape(sizes)

    def _from_a_tally(self, variables: Sequence[int]) -> Array | None:
        """The same, flat, from a large table's own tally if that says all. Then an edited count recounts no rows."""
        table = self.table
        if len(table) < tallies.MANY_ROWS:
            return None
        family = sorted({*variables, *self._known}.union(*self._boxes))
        sizes = [table.sizes[each] for each in family]
        lacks_rows = table.with_gaps.intersection(family).difference(self._known)
        if not family or lacks_rows or math.prod(sizes) > _FEW_CELLS:
            return None
        columns = dict(zip(family, configurations.every(sizes), strict=True))
        units = table.tally(family[-1], *family[:-1]).ravel() * table.inside(self._boxes, columns)
        if not variables:
            return units
        wanted = [table.sizes[variable] for variable in variables]
        keys = configurations.places([columns[variable] for variable in variables], wanted)
        return configurations.add_up(keys, units, math.prod(wanted))


def _fit_in_codes(sizes: Sequence[int]) -> bool:
    """Whether the configurations of variables of these sizes can be numbered in 16 bits, like codes."""
    return len(sizes) <= 15 and math.prod(sizes) < 2**15


def units_agreeing(table: CountTable, target: int, features: Sequence[int], records: Sequence[Array]) -> Array:
    """For each record down, the units of each value of the target across, in the rows that have the record's values.

    A feature that is missing in a record is not looked at. Records are sorted into groups one feature at a time, and
    each group keeps the rows that agree with it so far, so the table is not searched again for each pattern of gaps.
    """
    classes = table.sizes[target]
    units = np.zeros((len(records[target]), classes), dtype=table.units.dtype)
    is_wanted, varying = (table.units > 0) & (table.columns[target] != ABSENT), []
    for feature in features:
        if records[feature].min() != (code := records[feature].max()):
            varying.append(feature)
        elif code != ABSENT:  # the records are all one group, as a lone one is
            is_wanted &= table.columns[feature] == code
    waiting = [
        _Agreement(0, some, np.zeros_like(some), rows, np.zeros_like(rows))
        for some, rows in _candidates(table, is_wanted, features, records)
    ]
    while waiting:
        progress.report()
        found = waiting.pop()
        if not len(found.rows) or not len(found.records):
            continue
        if found.features == len(varying):
            cells = found.row_groups * classes + table.columns[target][found.rows]
            totals = configurations.add_up(cells, table.units[found.rows], (found.groups.max() + 1) * classes)
            units[found.records] = totals.reshape(-1, classes)[found.groups]
        elif len(found.rows) > _MOST_AGREEING and found.groups.min() < found.groups.max():
            waiting += found.halves()
        else:
            feature = varying[found.features]
            waiting.append(found.also_on(records[feature], table.columns[feature], table.sizes[feature]))
    return units


def _candidates(
    table: CountTable, is_wanted: Array, features: Sequence[int], records: Sequence[Array]
) -> Iterator[tuple[Array, Array]]:
    """Sets of records, each with the rows that might agree with one of them.

    The features of a wide table are cut into a few blocks. Most records have no gap in most blocks, and a hash of
    those rules out nearly every row.
    """
    count = min(len(features) // 2, _MOST_BLOCKS)
    if count < _LEAST_BLOCKS or len(table) * len(records[0]) < _FEW_PAIRS:
        yield np.arange(len(records[0])), np.flatnonzero(is_wanted)
        return
    blocks = np.array_split(features, count)
    least = [np.minimum.reduce([records[feature] for feature in block]) for block in blocks]
    of_records, of_rows = (
        [factorize.hashes([columns[feature] for feature in block]) for block in blocks]
        for columns in (records, table.columns)
    )
    for some, whole in configurations.by_gaps(least, range(count)):
        progress.report()
        is_candidate = is_wanted
        if whole:
            own = factorize.hashes([of_records[block][some] for block in whole])
            is_candidate = is_wanted & factorize.is_among(factorize.hashes([of_rows[block] for block in whole]), own)
        yield some, np.flatnonzero(is_candidate)


@dataclass(frozen=True, eq=False)
class _Agreement:
    """Groups of records that are alike in the first few features, and the table's rows that agree with each group."""

    features: int  # how many
    records: Array
    groups: Array  # of each record
    rows: Array  # a row is here once for each group that it agrees with
    row_groups: Array

    def also_on(self, record_codes: Array, row_codes: Array, size: int) -> "_Agreement":
        """With one more feature looked at."""
        keys, groups = np.unique(self.groups * (size + 1) + 1 + record_codes[self.records], return_inverse=True)
        start, codes = self.row_groups * (size + 1) + 1, row_codes[self.rows]
        # A row goes on with the records that have its value, and with those that have none.
        has_value = codes != ABSENT
        wanted = np.concatenate([(start + codes)[has_value], start + ABSENT])
        rows = np.concatenate([self.rows[has_value], self.rows])
        places = places_among(keys, wanted)
        agrees = np.flatnonzero(places >= 0)
        return _Agreement(self.features + 1, self.records, groups, rows[agrees], places[agrees])

    def halves(self) -> list["_Agreement"]:
        middle = (self.groups.min() + self.groups.max()) // 2
        sides = ((self.groups <= middle, self.row_groups <= middle), (self.groups > middle, self.row_groups > middle))
        return [
            _Agreement(self.features, self.records[own], self.groups[own], self.rows[kept], self.row_groups[kept])
            for own, kept in sides
        ]
