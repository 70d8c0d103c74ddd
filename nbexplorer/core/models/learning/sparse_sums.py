"""Many sums over the same few numbers, as sparse matrices. Each row of a table has such a sum in EM's E step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nbexplorer.core.basics import factorize
from nbexplorer.core.basics.ratios import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MANY_SUMS = 500  # with fewer, a second matrix costs more than it saves
_SHARING = 8  # the sums that a subtotal has to serve, on average


class Addends(NamedTuple):
    """One more number for each of some sums."""

    sums: Array
    places: Array  # of the numbers
    times: Array | None = None  # what each is multiplied by


class SparseSums:
    """Rows that agree on several variables have that part of their sums in common, so it is added up only once."""

    def __init__(self, parts: Sequence[Addends], sums: int, numbers: int) -> None:
        self.count = sums
        if sums < _MANY_SUMS:
            self._matrices = [sparse_matrix(parts, (sums, numbers))]
        else:
            self._matrices = _through_subtotals(parts, sums, numbers)
        self._transposes = [matrix.T for matrix in reversed(self._matrices)]

    def of(self, numbers: Array) -> Array:
        """The sums, for each column of numbers."""
        for matrix in self._matrices:
            numbers = matrix @ numbers
        return numbers

    def shared_out(self, amounts: Array) -> Array:
        """For each number, the total amount of the sums that it is in."""
        for matrix in self._transposes:
            amounts = matrix @ amounts
        return amounts


def sparse_matrix(parts: Sequence[Addends], shape: tuple[int, int]) -> "csr_array":
    """The matrix with a row for each sum, and a column for each number."""
    from scipy.sparse import csr_array

    rows = np.concatenate([part.sums for part in parts], dtype=np.int32)
    columns = np.concatenate([part.places for part in parts], dtype=np.int32)
    numbers = np.concatenate([np.ones(len(part.sums)) if part.times is None else part.times for part in parts])
    return csr_array((numbers, (rows, columns)), shape=shape)


def _through_subtotals(parts: Sequence[Addends], sums: int, numbers: int) -> list["csr_array"]:
    """One matrix that gives the numbers followed by some subtotals, and one that makes the sums from those."""
    first, size = [Addends(np.arange(numbers), np.arange(numbers))], numbers
    second, shared = list[Addends](), list[Addends]()
    for part in parts:
        if part.times is None and 2 * len(part.sums) > sums:
            shared.append(part)
        else:
            second.append(part)
    for group, subtotal_of in _groups(shared, sums):
        if len(group) == 1:
            second += group
            continue
        examples = np.unique(subtotal_of, return_index=True)[1]
        for part in group:
            places = _by_sum(part, sums)[examples]
            first.append(Addends(size + np.flatnonzero(places >= 0), places[places >= 0]))
        second.append(Addends(np.arange(sums), size + subtotal_of))
        size += len(examples)
    if size == numbers:
        return [sparse_matrix(parts, (sums, numbers))]
    return [sparse_matrix(first, (size, numbers)), sparse_matrix(second, (sums, size))]


def _groups(parts: Sequence[Addends], sums: int) -> Iterator[tuple[list[Addends], Array]]:
    """Runs of parts that have few combinations of numbers between them, each with the combination in every sum."""
    group, combinations = list[Addends](), np.zeros(sums, dtype=np.intp)
    for part in parts:
        own, kinds = factorize.number(_by_sum(part, sums))
        joined, examples = factorize.number(combinations * len(kinds) + own)
        if group and len(examples) * _SHARING > sums:
            yield group, combinations
            group, joined = [], own
        group, combinations = [*group, part], joined
    if group:
        yield group, combinations


def _by_sum(part: Addends, sums: int) -> Array:
    """The place of the part's number in each sum, or −1."""
    places = np.full(sums, -1)
    places[part.sums] = part.places
    return places
