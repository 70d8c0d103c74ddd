"""Configurations as integer codes: one array per variable, one position per configuration."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nbexplorer.core import limits
from nbexplorer.core.ratios import Array

CODE = np.int16
ABSENT = -1  # a missing cell that the models skip
_HASH_BITS = 22
_GOLDEN = 0x9E3779B1  # a prime near 2³² over the golden ratio, which spreads hashes evenly


def every(sizes: Sequence[int], remedy: str = "") -> list[Array]:
    """All configurations, the last variable changing fastest."""
    total = math.prod(sizes)
    limits.check(total, limits.CONFIGURATIONS, "configurations to list at once", remedy)
    columns, run = [], total
    for size in sizes:
        run //= size
        columns.append(np.tile(np.repeat(np.arange(size, dtype=CODE), run), total // (run * size)))
    return columns


def group(columns: Sequence[Array], sizes: Sequence[int]) -> tuple[Array, Array]:
    """Number the distinct configurations in order of appearance: (each row's number, each number's first row)."""
    return number(packed(columns, sizes))


def packed(columns: Sequence[Array], sizes: Sequence[int]) -> Array:
    """One integer for each configuration. They are ordered as the configurations are, by the first variable first."""
    keys, span = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column, size in zip(columns, sizes, strict=True):
        if span * (size + 1) >= 2**62:  # close the gaps between the keys before they overflow
            keys[:], span = _ranks(keys)
        keys *= size + 1  # one more, for ABSENT
        keys += column
        span *= size + 1
    return keys


def number(keys: Array) -> tuple[Array, Array]:
    """Number distinct integers in order of appearance: (each row's number, each number's first row)."""
    rows = len(keys)
    if not rows:
        return np.arange(0), np.arange(0)
    slots, span = _slots(keys)
    positions = np.arange(rows, dtype=np.int32)  # narrow, since a table's rows can fill much of the memory
    first_in_slot = np.full(span, rows, dtype=np.int32)
    np.minimum.at(first_in_slot, slots, positions)
    first_alike = first_in_slot[slots]
    is_first = first_alike == positions
    del slots, positions, first_in_slot
    numbers = np.cumsum(is_first, dtype=np.int32)[first_alike]
    return np.subtract(numbers, 1, dtype=np.intp), np.flatnonzero(is_first)


def _slots(keys: Array) -> tuple[Array, int]:
    """The keys as integers from 0 that are small enough to index an array with, and the length of that array."""
    lowest, highest = int(keys.min()), int(keys.max())
    if highest - lowest < 2 * len(keys):
        return np.subtract(keys, lowest, dtype=np.intp).astype(np.int32), highest - lowest + 1
    return _ranks(keys)


def _ranks(keys: Array) -> tuple[Array, int]:
    """Each key's place among the distinct keys, and how many those are. `np.unique` needs twice the memory."""
    order = np.argsort(keys)
    ordered = keys[order]
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    del ordered
    ranks = np.empty(len(keys), dtype=np.int32)
    ranks[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return ranks, int(np.count_nonzero(is_new))


def might_match(first: Sequence[Array], second: Sequence[Array], is_wanted: Array) -> tuple[Array, Array]:
    """The rows of each list that share a hash with one in the other: all that are in both, and a few more.

    Of the second list, only the rows that are wanted take part.
    """
    own, others = _hashes(first), _hashes(second)
    rows = np.flatnonzero(_is_among(others, own) & is_wanted)
    return np.flatnonzero(_is_among(own, others[rows])), rows


def _is_among(hashes: Array, others: Array) -> Array:
    is_taken = np.zeros(2**_HASH_BITS, dtype=bool)
    is_taken[others] = True
    return np.asarray(is_taken.take(hashes))


def _hashes(columns: Sequence[Array]) -> Array:
    hashes = np.zeros(len(columns[0]), dtype=np.uint32)
    for column in columns:
        hashes += column.astype(np.uint32)
        hashes *= np.uint32(_GOLDEN)  # which wraps around
    return hashes >> np.uint32(32 - _HASH_BITS)


def distinct(columns: Sequence[Array], sizes: Sequence[int]) -> list[Array]:
    """The configurations without their repeats, in order of appearance."""
    return take(columns, group(columns, sizes)[1])


def by_gaps(columns: Sequence[Array], variables: Sequence[int]) -> Iterator[tuple[Array, list[int]]]:
    """Groups of rows that are ABSENT in the same places: the rows, and which of the variables they do have."""
    gaps = [columns[variable] == ABSENT for variable in variables if has_gaps(columns[variable])]
    if not gaps:
        yield np.arange(len(columns[0])), list(variables)
        return
    patterns, examples = group(gaps, [2] * len(gaps))
    for pattern, example in enumerate(examples):
        known = [variable for variable in variables if columns[variable][example] != ABSENT]
        yield np.flatnonzero(patterns == pattern), known


def has_gaps(column: Array) -> bool:
    return bool(column.min(initial=0) == ABSENT)


def join(*parts: Sequence[Array]) -> list[Array]:
    """Several lists of configurations, one after another."""
    return [np.concatenate(columns) for columns in zip(*parts, strict=True)]


def take(columns: Sequence[Array], rows: Array | slice) -> list[Array]:
    if isinstance(rows, slice):
        return [column[rows] for column in columns]
    places = np.flatnonzero(rows) if rows.dtype == bool else rows  # found once, and not again for each column
    return [column.take(places) for column in columns]


def add_up(numbers: Array, weights: Array, size: int) -> Array:
    """The total weight of each number. Unlike `bincount`, exact for integers of any size."""
    totals = np.zeros(size, dtype=weights.dtype)
    np.add.at(totals, numbers, weights)
    return totals


def among(column: Array, allowed: frozenset[int], size: int) -> Array:
    """Which codes of the column are allowed. ABSENT never is."""
    if len(allowed) == 1:
        return np.asarray(column == next(iter(allowed)))
    lookup = np.zeros(size + 1, dtype=bool)
    lookup[list(allowed)] = True
    return np.asarray(lookup[column])
