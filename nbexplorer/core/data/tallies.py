"""Counting a table's rows by a few variables at a time."""

import math
from collections.abc import Sequence

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.units import RowUnits

Family = tuple[int, ...]  # a variable, and then its parents
MANY_ROWS = 50_000  # from here on, it pays to save a pass over them


class Tallies:
    """Each tally is made once. Those of a table that is made from another come from the other's where they can."""

    def __init__(self, columns: Sequence[Array], sizes: Sequence[int], units: RowUnits) -> None:
        self._columns, self._sizes, self._units = columns, sizes, units
        self._made: dict[Family, Array] = {}
        self._has_gaps: dict[int, bool] = {}
        self._total: int | None = None

    def __contains__(self, family: Family) -> bool:
        return family in self._made

    def __getitem__(self, family: Family) -> Array:
        """The units of each value of the variable, with a row for each configuration of the parents."""
        if family not in self._made:
            variable, *parents = family
            together = [variable, *self._counted_along_with(variable, parents)]
            units = self._count((*parents, *together)).reshape(-1, *(self._sizes[each] for each in together))
            for each, own in zip(together, configurations.margins(units), strict=True):
                self._made[each, *parents] = own
        return self._made[family]

    def __setitem__(self, family: Family, units: Array) -> None:
        self._made[family] = units

    def total(self) -> int:
        if self._total is None:
            self._total = int(self._units.array.sum())
        return self._total

    def has_gaps(self, variable: int) -> bool:
        if variable not in self._has_gaps:
            self._has_gaps[variable] = configurations.has_gaps(self._columns[variable])
        return self._has_gaps[variable]

    def take_over(self, before: "Tallies", but: int | None = None) -> None:
        """From a table with the same counts and cells, but for those of one variable."""
        self._made.update({family: units for family, units in list(before._made.items()) if but not in family})

    def take_over_corrected(self, before: "Tallies", rows: Array) -> None:
        """From a table with the same cells, and other counts in these distinct rows."""
        gained = RowUnits(self._units.take(rows) - before._units.take(rows), {})
        change = Tallies(configurations.take(self._columns, rows), self._sizes, gained)
        self._total = before.total() + change.total()
        self._has_gaps.update(before._has_gaps)
        change._has_gaps.update(before._has_gaps)
        for (variable, *parents), units in list(before._made.items()):
            self._made[variable, *parents] = units + change._count((*parents, variable)).reshape(units.shape)

    def _counted_along_with(self, variable: int, parents: Sequence[int]) -> list[int]:
        """In a large table, the next few variables, which a model will want too. One pass counts them all."""
        if len(self._units) < MANY_ROWS or len(parents) > 1 or self.has_gaps(variable):
            return []
        following = range(variable + 1, len(self._columns))
        whole = (each for each in following if each not in parents and not self.has_gaps(each))
        return configurations.first_batch([*parents, variable, *whole], self._sizes)[len(parents) + 1 :]

    def _count(self, variables: Sequence[int]) -> Array:
        """The units in every configuration of the variables, as one flat array."""
        sizes = [self._sizes[variable] for variable in variables]
        size, cells = math.prod(sizes), configurations.places([self._columns[each] for each in variables], sizes)
        for variable in filter(self.has_gaps, variables):
            cells[self._columns[variable] == ABSENT] = size  # one more cell, which is dropped
        return configurations.add_up(cells, self._units.array, size + 1)[:size]
