"""Finding which of millions of integers are equal, quickly and in little memory."""

from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.ratios import Array

_FEW_KEYS = 50_000
_HASH_BITS = 22
_GOLDEN = 0x9E3779B1  # a prime near 2³² over the golden ratio, which spreads hashes evenly
_ROW = np.int32  # narrow, since a table's rows can fill much of the memory


def number(keys: Array) -> tuple[Array, Array]:
    """Number distinct integers in order of appearance: (each row's number, each number's first row)."""
    if not len(keys):
        return np.arange(0), np.arange(0)
    first_alike = _first_alike(keys)
    is_first = first_alike == np.arange(len(keys), dtype=_ROW)
    numbers = np.cumsum(is_first, dtype=_ROW)[first_alike]
    del first_alike
    return np.subtract(numbers, 1, dtype=np.intp), np.flatnonzero(is_first)


def ranks(keys: Array) -> tuple[Array, int]:
    """Each key's place among the distinct keys, and how many those are. `np.unique` needs twice the memory."""
    order = np.argsort(keys)
    is_new = starts_a_run(keys[order])
    places = np.empty(len(keys), dtype=_ROW)
    places[order] = np.cumsum(is_new, dtype=_ROW) - 1
    return places, int(np.count_nonzero(is_new))


def starts_a_run(ordered: Array) -> Array:
    """Which of some sorted keys differ from the one before."""
    is_new = np.ones(len(ordered), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return is_new


def hashes(columns: Sequence[Array]) -> Array:
    """A hash of each row of some columns of integers."""
    mixed = np.zeros(len(columns[0]), dtype=np.uint32)
    for column in columns:
        mixed += column.astype(np.uint32, copy=False)
        mixed *= np.uint32(_GOLDEN)  # which wraps around
    return mixed >> np.uint32(32 - _HASH_BITS)


def is_among(own: Array, others: Array) -> Array:
    """Which of some hashes are among others."""
    is_taken = np.zeros(2**_HASH_BITS, dtype=bool)
    is_taken[others] = True
    return np.asarray(is_taken.take(own))


def _first_alike(keys: Array) -> Array:
    """For each row, the first that has the same key."""
    lowest, highest = int(keys.min()), int(keys.max())
    if highest - lowest < 2 * len(keys):  # near enough to index an array with
        return _first_in_same_slot(np.subtract(keys, lowest, dtype=np.intp), highest - lowest + 1)
    if len(keys) < _FEW_KEYS:
        return _first_in_same_slot(*ranks(keys))
    # Sorting is quicker than ranking, and shows which keys repeat. Only the rows that may have those are ranked.
    rows = np.flatnonzero(is_among(hashes([keys]), hashes([_repeated(keys)]))).astype(_ROW)
    first_alike = np.arange(len(keys), dtype=_ROW)
    first_alike[rows] = rows[_first_in_same_slot(*ranks(keys[rows]))]
    return first_alike


def _first_in_same_slot(slots: Array, size: int) -> Array:
    first_in_slot = np.full(size, len(slots), dtype=_ROW)
    np.minimum.at(first_in_slot, slots, np.arange(len(slots), dtype=_ROW))
    return np.asarray(first_in_slot[slots])


def _repeated(keys: Array) -> Array:
    ordered = np.sort(keys)
    return np.asarray(ordered[~starts_a_run(ordered)])
