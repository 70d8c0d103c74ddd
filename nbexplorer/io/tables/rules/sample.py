"""The evidence that the first rows give about which column holds the counts."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import amounts, is_amount, is_number
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Contents, Draft
from nbexplorer.io.tables.rules.contents import MANY, contents_of_records, counts_up

SIZE = 2_000  # rows


class FirstRows:
    """The first rows, cleaned."""

    def __init__(self, draft: Draft, first: Rows) -> None:
        self._draft, self.headings = draft, draft.headings
        self.rows = first.take(slice(SIZE)).map(draft.clean)

    @cached_property
    def columns(self) -> dict[int, Cells]:
        """The columns that are not empty, left out or row names."""
        columns = {}
        for at, cells in enumerate(self.rows.columns):
            row_names = words.ROW_NAMES.match(self.headings[at]) and len(self.headings) > 2 and _is_numeric(cells)
            if any(cells.texts) and self._draft.chosen.get(at) is not ColumnRole.LEFT_OUT and not row_names:
                columns[at] = cells
        return columns

    @cached_property
    def weights(self) -> list[int]:
        """The columns that the file is weighted by, or whose numbers are headed as nothing but weights."""
        free = [at for at in self.numbers if at not in self._draft.chosen and len(self.columns) > 1]
        own = [at for at in free if self.headings[at] == self._draft.declared.weighted_by]
        return own or [at for at in free if words.WEIGHT.match(self.headings[at])]

    @cached_property
    def numbers(self) -> dict[int, Array]:
        """The distinct numbers of each numeric column."""
        return {
            at: np.unique(self.amounts(at))
            for at, cells in self.columns.items()
            if _is_numeric(cells, self.headings[at])
        }

    @cached_property
    def numbering(self) -> int | None:
        """The first column, if it counts up from row to row. A last row may be a total or a question."""
        at = self._draft.present[0]
        cells = self.rows.columns[at]
        if len(self.rows) > 3 and not cells[-1][-1:].isdecimal():
            cells = cells.take(slice(-1))
        if len(self.rows) < 3 and words.ANY_COUNT.match(self.headings[at]):  # as likely to be the counts 1 and 2
            return None
        return at if at in self.columns and counts_up(cells) else None

    @cached_property
    def numbering_may_be_values(self) -> bool:
        """Whether the column that counts up could be a die's faces, say, with counts beside it."""
        if self.numbering is None or len(self.rows) > MANY or words.NUMBERING.match(self.headings[self.numbering]):
            return False
        others = self.beside(self.numbering)
        if len(others) == 1:
            return self.is_whole(others[0]) and not self.is_binary(others[0])
        return bool(others) and all(map(self.is_scattered, others))

    @cached_property
    def is_crosstab(self) -> bool:
        """Whether there are distinct labels down the side, and whole numbers in every other column."""
        side, *body = [at for at in self.columns if not self.is_share(at)] or [0]
        if len(body) < 2 or self.distinctness([side]) < 1 or words.IDENTIFIER.match(self.headings[side]):
            return False
        return all(map(self.is_whole, body)) and (side not in self.numbers or len(self.rows) <= 12)

    def amounts(self, at: int) -> Array:
        return amounts(self.rows.columns[at], self._draft.options)

    def beside(self, count: int) -> list[int]:
        """The columns that would be variables if this one held the counts."""
        return [at for at in self.columns if at != count and at not in self.weights and not self.is_share(at)]

    def is_share(self, at: int) -> bool:
        if self.headings[at] in ("P", "p"):
            return not self.is_whole(at)
        return bool(words.SHARE.match(self.headings[at]))

    def is_whole(self, at: int) -> bool:
        return at in self.numbers and not (self.numbers[at] % 1).any()

    def is_binary(self, at: int) -> bool:
        return at in self.numbers and self.numbers[at].tolist() == [0, 1]

    def is_scattered(self, at: int) -> bool:
        """Whether the column holds whole numbers that lie far apart, as counts do and as 0, 1, 2, 4 do not."""
        return self.is_whole(at) and bool(np.ptp(self.numbers[at]) >= 2 * len(self.numbers[at]))

    def has_measurements(self, columns: Sequence[int], distinct: float = MANY) -> bool:
        """Whether these are records in which a column has fractions, and more than so many distinct numbers."""
        fractional = [at for at in columns if at in self.numbers and not self.is_whole(at)]
        return any(len(self.numbers[at]) > distinct for at in fractional) and self.density(columns) < 0.9

    def are_records(self, columns: Sequence[int]) -> bool:
        """Whether it is measurements or identifiers that tell the rows apart, and not a crossing of variables."""
        if self.density(columns) >= 0.9:
            return False
        unique = [at for at in columns if len(self.columns[at].texts) > max(2, 0.75 * len(self.rows))]
        contents = (contents_of_records(self._draft, at, self.rows) for at in columns)
        return any(map(self.is_scattered, unique)) or any(each is not Contents.VALUES for each in contents)

    def distinctness(self, columns: Sequence[int]) -> float:
        """The columns' distinct configurations as a share of the rows."""
        return self.rows.distinct(columns) / len(self.rows)

    def density(self, columns: Sequence[int]) -> float:
        """The columns' distinct configurations as a share of all that are possible."""
        return self.rows.distinct(columns) / math.prod(len(self.columns[at].texts) for at in columns)


def _is_numeric(cells: Cells, heading: str = "") -> bool:
    """A fraction such as 1/8 is a number only under a heading such as "P". Elsewhere it may be a date or a code."""
    numbers = cells.where(is_amount if words.SHARE.match(heading) else lambda text: is_number(text.rstrip("% ")))
    return bool(2 * numbers.sum() >= cells.where(bool).sum())
