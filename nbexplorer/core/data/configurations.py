"""Configurations as integer codes: one array per variable, one position per configuration."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import mul

import numpy as np

from nbexplorer.core.basics import factorize, limits
from nbexplorer.core.basics.ratios import Array

CODE = np.int16
ABSENT = -1  # a missing cell that the models skip
_MOST_KEYS = 2**62
_BATCH, _BATCH_CELLS = 8, 4_096  # variables, and their configurations


def every(sizes: Sequence[int], remedy: str = "") -> list[Array]:
    """All configurations, the last variable changing fastest."""
    total = math.prod(sizes)
    limits.check(total, limits.CONFIGURATIONS, "configurations to list at once", remedy)
    columns, run = [], total
    for size in sizes:
        run //= size
        columns.append(np.tile(np.repeat(np.arange(size, dtype=CODE), run), total // (run * size)))
    return columns


def places(columns: Sequence[Array], sizes: Sequence[int]) -> Array:
    """Where each configuration stands among `every` one. It means nothing for one that has an ABSENT cell."""
    is_narrow = math.prod(sizes) < 2**15  # narrow integers are much quicker
    found: Array = np.zeros(len(columns[0]), dtype=CODE if is_narrow else np.intp)
    for column, size in zip(columns, sizes, strict=True):  # NumPy's own way stops at 64 variables
        found *= size
        found += column
    return found


def group(columns: Sequence[Array], sizes: Sequence[int]) -> tuple[Array, Array]:
    """Number the distinct configurations in order of appearance: (each row's number, each number's first row)."""
    return factorize.number(packed(columns, sizes))


def packed(columns: Sequence[Array], sizes: Sequence[int]) -> Array:
    """One integer for each configuration. They are ordered as the configurations are, by the first variable first."""
    keys, span = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column, size in zip(columns, sizes, strict=True):
        if span * (size + 1) >= _MOST_KEYS:  # close the gaps between the keys before they overflow
            keys[:], span = factorize.ranks(keys)
        keys *= size + 1  # one more, for ABSENT
        keys += column
        span *= size + 1
    return keys


def how_many_pack(sizes: Sequence[int]) -> int:
    """How many of the first variables `packed` takes with no gaps closed, so that a key means the same in any table."""
    spans = accumulate((size + 1 for size in sizes), mul)
    return len(list(takewhile(lambda span: span < _MOST_KEYS, spans)))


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


def first_batch(variables: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """The first variable, and as many of the next as can be counted with it in one pass over the rows."""
    batch = list(variables[:_BATCH])
    while len(batch) > 1 and math.prod(sizes[variable] for variable in batch) > _BATCH_CELLS:
        batch.pop()
    return batch


def margins(units: Array) -> list[Array]:
    """For each axis but the first, the sums over all the others but the first."""
    axes = range(1, units.ndim)
    return [units.sum(axis=tuple(other for other in axes if other != axis)) for axis in axes]


def among(column: Array, allowed: frozenset[int], size: int) -> Array:
    """Which codes of the column are allowed. ABSENT never is."""
    if len(allowed) == 1:
        return np.asarray(column == next(iter(allowed)))
    lookup = np.zeros(size + 1, dtype=bool)
    lookup[list(allowed)] = True
    return np.asarray(lookup[column])
