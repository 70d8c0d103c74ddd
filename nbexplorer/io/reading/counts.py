"""Finding the column of counts, and reading it exactly."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.ratios import Array
from nbexplorer.io.reading import words
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.numerals import decimal_mark, is_number, plain
from nbexplorer.io.reading.options import Role
from nbexplorer.io.reading.results import ReadError, flag
from nbexplorer.io.reading.roles import MANY, guess_role
from nbexplorer.io.reading.rows import Cells, Rows
from nbexplorer.io.reading.totals import amounts


def find_count(grid: Grid, rows: Rows) -> int | None:
    """The column of counts, judged by the first rows. None means one row per observation."""
    named = [at for at, role in grid.chosen.items() if role is Role.COUNT]
    if len(named) > 1:
        raise ReadError("Only one column can hold the counts.", "--count NAME")
    if named or grid.options.records:
        return next(iter(named), None)
    if grid.as_typed:
        return grid.named_width - 1
    free = [at for at in range(len(grid.names)) if at not in grid.chosen and len(grid.names) > 1]
    patterns = (words.COUNT, words.LIKELY_COUNT, words.POSSIBLE_COUNT, words.SHARE)
    by_name = [at for pattern in patterns for at in reversed(free) if pattern.match(grid.headings[at])]
    sample = _Sample(grid, rows)
    if by_name and words.COUNT.match(grid.headings[by_name[0]]):
        count = next((at for at in by_name if sample.outbids(at, by_name[0])), by_name[0])
        if count != by_name[0] or sample.has_measurements(count):
            grid.note(f"Took “{grid.names[count]}” for the counts.", "--count NAME or --records")
        return count
    by_name = [at for at in by_name if at in sample.numbers]
    for at in by_name:
        if sample.holds_counts(at):
            if not sample.is_plain(at) or not words.LIKELY_COUNT.match(grid.headings[at]):
                routine = sample.is_plain(at) and grid.headings[at].lower().startswith("number of")
                grid.note(f"Took “{grid.names[at]}” for the counts.", "--count NAME or --records", routine)
            return at

    text = "Counted each row as one observation"
    doubted = [*sample.shaped_like_counts(), *(at for at in by_name if not words.SHARE.match(grid.headings[at]))]
    if sample.is_crosstab:
        grid.note(f"{text}, but this looks like a cross-tab, which can be unfolded.", "--crosstab ROWS COLUMNS")
    if doubted and (not sample.is_crosstab or min(sample.columns) in sample.numbers):
        grid.note(f"{text}, but “{grid.names[doubted[0]]}” may hold counts.", flag("--count", grid.names[doubted[0]]))
    elif not sample.is_crosstab:
        grid.note(f"{text}, since no column is named as a count.", "--count NAME", routine=True)
    return None


class _Sample:
    """The first rows, less the columns that are empty, left out or row names."""

    def __init__(self, grid: Grid, rows: Rows) -> None:
        self.grid, self.headings, self.rows = grid, grid.headings, rows
        self.columns: dict[int, Cells] = {}
        self.numbers: dict[int, Array] = {}  # the distinct numbers of each numeric column
        for at, cells in enumerate(rows.columns):
            numeric = 2 * cells.where(lambda text: is_number(text.rstrip("% "))).sum() >= cells.where(bool).sum()
            row_names = numeric and words.ROW_NAMES.match(grid.headings[at]) and len(rows.columns) > 2
            if any(cells.texts) and grid.chosen.get(at) is not Role.LEFT_OUT and not row_names:
                self.columns[at] = cells
                if numeric:
                    self.numbers[at] = np.unique(amounts(grid, cells))

    def outbids(self, at: int, count: int) -> bool:
        """Whether a later column counts the values of one named "Count", as in `Count,Frequency`."""
        fits = at > count and self._tallies(at) and not (self._tallies(count) or self._is_share(at))
        return fits and self._spread([other for other in self._beside(at) if other != count])[0] < 1

    def has_measurements(self, count: int) -> bool:
        fractional = [at for at in self._beside(count) if at in self.numbers and not self._is_whole(at)]
        return any(len(self.numbers[at]) > MANY for at in fractional) and self._are_records(self._beside(count))

    def holds_counts(self, at: int) -> bool:
        """Whether a column such as "n" or "Number of children" counts the rows, rather than describing them."""
        heading, others = self.headings[at].lower(), self._beside(at)
        if not others:
            return False
        (distinct, density), last = self._spread(others), at > max(others)
        if self._is_binary(at) and (distinct < 1 or any(map(self._is_binary, others))):
            return False
        if words.LIKELY_COUNT.match(heading):
            letters = [self.headings[other].lower() for other in others if len(self.headings[other]) == 1]
            in_body = self.is_crosstab and at > min(others)
            if len(heading) == 1 and letters and (in_body or chr(ord(heading) - 1) in letters):
                return False  # M,F or D,E,F
            trusted = last and not (letters and self.headings[at].isupper())  # unlike the N of P,K,N
            return self._spread([*others, at])[0] > 0.5 and (trusted or not self._are_records(others))
        rivals = [other for other in others if other > at or words.ANY_COUNT.match(self.headings[other])]
        if not self._tallies(at) and any(map(self._tallies, rivals)):
            return False  # `Number of children,Families`
        keys = [other for other in others if len(others) > 1 and len(self.columns[other].texts) == len(self.rows) > 2]
        if self.is_crosstab or keys or any(words.PERSON.match(self.headings[other]) for other in others):
            return False
        return distinct >= 0.7 and (density >= 0.25 or last) and not self._are_records(others)

    def is_plain(self, at: int) -> bool:
        """Whether the table is just what a count table with these counts would be."""
        others = self._beside(at)
        rivals = [other for other in others if other in self.numbers and words.ANY_COUNT.match(self.headings[other])]
        return self._spread(others)[0] == 1 and not (rivals or self._is_binary(at) or self._are_records(others))

    def shaped_like_counts(self) -> Iterator[int]:
        """Columns of numbers beside labels that hardly ever repeat, whatever their headings."""
        numeric = [at for at in self.numbers if not words.IDENTIFIER.match(self.headings[at])]
        tallies = [at for at in numeric if self._tallies(at)]
        for at in [*tallies[-1:], *tallies[:1], *numeric[-1:]]:
            distinct, density = self._spread(others := self._beside(at))
            labelled = others and distinct >= 0.9 and (len(others) == 1 or not self._are_records(others))
            if labelled and not self._is_binary(at) and (density >= 0.25 or [at] in (numeric, tallies)):
                yield at

    @cached_property
    def is_crosstab(self) -> bool:
        """Distinct labels down the side, and whole numbers in every other column."""
        side, *body = [at for at in self.columns if not self._is_share(at)] or [0]
        if len(body) < 2 or self._spread([side])[0] < 1 or words.IDENTIFIER.match(self.headings[side]):
            return False
        return all(map(self._is_whole, body)) and (side not in self.numbers or len(self.rows) <= 12)

    def _beside(self, count: int) -> list[int]:
        return [at for at in self.columns if at != count and not self._is_share(at)]

    def _is_share(self, at: int) -> bool:
        return not self._is_whole(at) if self.headings[at] in ("P", "p") else bool(words.SHARE.match(self.headings[at]))

    def _is_whole(self, at: int) -> bool:
        return at in self.numbers and not (self.numbers[at] % 1).any()

    def _is_binary(self, at: int) -> bool:
        return at in self.numbers and self.numbers[at].tolist() == [0, 1]

    def _tallies(self, at: int) -> bool:
        """Whether the column holds whole numbers that are scattered, as counts are and as 0, 1, 2, 4 are not."""
        return self._is_whole(at) and bool(np.ptp(self.numbers[at]) >= 2 * len(self.numbers[at]))

    def _are_records(self, others: Sequence[int]) -> bool:
        """Whether it is measurements or identifiers that tell the rows apart, and not a crossing of variables."""
        if self._spread(others)[1] >= 0.9:
            return False
        unique = [at for at in others if len(self.columns[at].texts) > max(2, 0.75 * len(self.rows))]
        roles = (guess_role(self.grid, at, self.rows)[0] for at in others)
        return any(map(self._tallies, unique)) or any(role is not Role.VARIABLE for role in roles)

    def _spread(self, columns: Sequence[int]) -> tuple[float, float]:
        """The distinct configurations as a share of the rows, and as a share of all that are possible."""
        distinct = self.rows.distinct(columns)
        return distinct / len(self.rows), distinct / math.prod(len(self.columns[at].texts) for at in columns)


def count_mark(grid: Grid, rows: Rows, columns: Sequence[int]) -> str:
    """The decimal mark of the counts, with a notice if it matters."""
    texts = [text for at in columns for text in rows.columns[at].texts]
    mark, doubt = decimal_mark(texts, grid.options)
    example = doubt or next((text for text in texts if plain(text, mark) not in (None, text)), None)
    if example and not grid.options.decimal and not (grid.as_typed and plain(example, mark) == example):
        at = next(at for at in columns if example in rows.columns[at].texts)
        text = f"Read counts such as “{example}” ({grid.place(rows, at, example)}) with “{mark}” as the decimal mark."
        routine = not doubt or (grid.options.separator == "," and "," in doubt)
        grid.note(text, flag("--decimal", "," if mark == "." else "."), routine)
    return mark


def parse_counts(grid: Grid, rows: Rows, at: int, mark: str) -> list[Fraction]:
    """The exact count that each of the column's texts stands for."""
    counts, shares = [], words.SHARE.match(grid.headings[at])
    for text in rows.columns[at].texts:
        number = plain(text.rstrip("% ") if shares else text, mark)
        if number is None and is_number(text):
            fault = f"“{text[:60]}” is not a number where the decimal mark is “{mark}”."
            raise ReadError(f"On {grid.place(rows, at, text)}: {fault}", "--decimal MARK")
        try:
            counts.append(parse_count(number or text))
        except InputError as error:
            raise ReadError(f"On {grid.place(rows, at, text)}: {error}", "--count NAME, --records") from None
    return counts
