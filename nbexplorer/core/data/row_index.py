"""A table's rows in order, so that a record's own can be found without looking at the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations

_PAST_EVERY_KEY = np.iinfo(np.int64).max
_LOOKED_UP = 50  # cells of an array that take as long to fill as one binary search


@dataclass(frozen=True, eq=False)
class _Level:
    """As many variables as fit in one integer, after a row's place among the keys of the level before."""

    variables: slice
    sizes: Sequence[int]  # the number of places before, and then the variables' sizes
    keys: Array  # those that some row has, in order


class RowIndex:
    """The distinct rows, sorted by their values. The target is the last variable, so rows that differ in it adjoin."""

    def __init__(self, columns: Sequence[Array], sizes: Sequence[int], units: Array) -> None:
        self._classes, self._levels = sizes[-1], list[_Level]()
        places, count, done = np.zeros(len(units), dtype=np.intp), 1, 0
        while done < len(columns):
            some = slice(done, done + configurations.how_many_pack([count, *sizes[done:]]) - 1)
            own_sizes = [count, *sizes[some]]
            keys, places = np.unique(configurations.packed([places, *columns[some]], own_sizes), return_inverse=True)
            self._levels.append(_Level(some, own_sizes, np.append(keys, _PAST_EVERY_KEY)))
            count, done = len(keys), some.stop
        self._units = configurations.add_up(places, units, count)

    def units_of(self, records: Sequence[Array]) -> Array:
        """For each record down, the units of each value of the target across. A record's own target is not read."""
        places = np.zeros(len(records[0]), dtype=np.intp)
        columns = [*records[:-1], places]  # with the target's first value
        *leading, last = self._levels
        for level in leading:
            places = places_among(level.keys, configurations.packed([places, *columns[level.variables]], level.sizes))
        lowest = configurations.packed([places, *columns[last.variables]], last.sizes)
        asked = np.argsort(lowest)  # sorted numbers are much quicker to look up
        rows = np.searchsorted(last.keys, lowest[asked])
        units = np.zeros((len(asked), self._classes), dtype=self._units.dtype)
        while (is_alike := last.keys[rows] < lowest[asked] + self._classes).any():
            asked, rows = asked[is_alike], rows[is_alike]
            units[asked, last.keys[rows] - lowest[asked]] = self._units[rows]
            rows += 1
        return units


def places_among(keys: Array, wanted: Array) -> Array:
    """Where each wanted number is among the sorted keys, or −1."""
    highest = int(max(keys[-1], wanted.max(initial=0)))
    if highest < _LOOKED_UP * len(wanted) and min(keys[0], wanted.min()) >= 0:
        places = np.full(highest + 1, -1)
        places[keys] = np.arange(len(keys))
        return np.asarray(places[wanted])
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)
