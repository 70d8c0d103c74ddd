"""A source as a header and chunks of text cells: finding the table among titles, blank rows and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from nbexplorer.core import labels, limits
from nbexplorer.io import cells as formulas
from nbexplorer.io.reading import words
from nbexplorer.io.reading.numerals import is_number
from nbexplorer.io.reading.options import ReadOptions, Role
from nbexplorer.io.reading.results import Notice, ReadError
from nbexplorer.io.reading.rows import Cells, Rows

Line = tuple[int, list[str]]  # a row's number, as an editor or a spreadsheet shows it, and its cells
SAMPLE = 200  # the rows that the layout is guessed from
_RULE = re.compile(r"[ :=+-]*---[ :=+-]*")


@dataclass
class Grid:
    """An open source. `options` and `notices` collect the guesses as they are made."""

    options: ReadOptions
    unit: str = "line"
    escaped: bool = False  # whether an apostrophe may be guarding a formula
    headings: list[str] = field(default_factory=list)
    chunks: Iterable[Rows] = ()  # not yet cleaned, and to be read once
    notices: list[Notice] = field(default_factory=list)
    partial: bool = False

    @cached_property
    def names(self) -> list[str]:
        return labels.distinct(heading or f"V{number}" for number, heading in enumerate(self.headings, 1))

    @cached_property
    def named_width(self) -> int:
        return max((number for number, heading in enumerate(self.headings, 1) if heading), default=1)

    @cached_property
    def as_typed(self) -> bool:
        return self.headings[self.named_width - 1].startswith(words.AS_TYPED)  # numbered if a variable has the name

    @cached_property
    def chosen(self) -> dict[int, Role]:
        """The roles that the user set, by column."""
        counted = [] if self.options.count is None else [(self.options.count, Role.COUNT)]
        settings = [*((name, Role.BINNED) for name, _ in self.options.bins), *self.options.roles, *counted]
        return {self.find(name): role for name, role in settings}

    def clean(self, text: str) -> str:
        return formulas.unescape(labels.clean(text)) if self.escaped else labels.clean(text)

    def note(self, text: str, flag: str, routine: bool = False) -> None:
        self.notices.append(Notice(text, flag, routine))

    def place(self, rows: Rows, at: int, text: str) -> str:
        """Where a column first holds this text."""
        line = rows.lines[np.argmax(rows.columns[at].where(text.__eq__))]
        return f"{self.unit} {line}, column “{self.names[at][:60]}”"

    def find(self, name: str) -> int:
        """The column that a user's `name` means."""
        found = labels.match(name, self.names)
        if found is None:
            raise ReadError(f"There is no column “{name}”. {labels.suggestion(name, self.names)}")
        return self.names.index(found)

    def take_header(self, sample: Sequence[Line]) -> int:
        """Find the header among the first rows. Returns how many of them come before the data."""
        rows = [(line, [self.clean(cell) for cell in cells]) for line, cells in sample if not is_blank(cells)]
        if not rows:
            raise ReadError("There is no table here: the input is empty.")
        top = _top(rows, self.options.header) if self.options.skip is None else 0
        (line, first), below = rows[top], [cells for _, cells in rows[top + 1 :]]
        limits.check(_reach(first) - 1, limits.VARIABLES + 1, "columns")
        if top:
            title = " ".join(filter(None, rows[0][1]))[:60]
            self.note(f"Skipped the title above {self.unit} {line}: “{title}”.", "--skip N")
        self.options = replace(self.options, skip=line - 1)
        if not self.options.header:
            width = max(map(_reach, [first, *below])) if self.unit == "row" or not first[-1] else len(first)
            self.headings = [f"V{number + 1}" for number in range(min(width, len(first)))]
            return sum(number < line for number, _ in sample)
        if not self.options.crosstab and _looks_like_data(first, below):
            self.note(f"Took {self.unit} {line} for the column names, though it looks like data.", "--no-header")
        if self.options.separator != "," and below and all(_reach(cells) == len(first) + 1 for cells in below):
            first = ["", *first]  # R's write.table gives the row names no heading
            self.note("The header is one cell short, so the first column is taken to have no name.", "--skip N")
        self.headings = first[: limits.VARIABLES + 2]
        if repeated := [name for name, times in Counter(first).items() if name and times > 1]:
            self.note(f"Numbered the columns that share the name {labels.listing(repeated)}.", "--no-header")
        if below and all(_RULE.fullmatch(cell) for cell in below[0] if cell):
            line = rows[top + 1][0]  # the rule under the header of a Markdown table
        return sum(number <= line for number, _ in sample)

    def chunk(self, rows: list[Line], last: bool) -> Rows:
        """Rows of the body as columns, less blank rows and, at the end of the source, footnotes."""
        if last and self.named_width > 1 and not self.options.keep_totals:
            rows = self._without_footnotes(rows)
        rows, width = [row for row in rows if not is_blank(row[1])], len(self.headings)
        fitted = [cells if len(cells) == width else self._fit(line, cells) for line, cells in rows]
        columns = [Cells.of(column) for column in zip(*fitted, strict=True)] or [Cells.of([])] * width
        return Rows.on(np.array([line for line, _ in rows], dtype=np.int64), columns)

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        """Even out trailing separators; any other difference in length is an error."""
        width = len(self.headings)
        if len(cells) >= self.named_width and is_blank(cells[width:]):
            return (cells + [""] * width)[:width]
        if len(cells) < width:
            fault = f"nothing follows “{self.clean(cells[-1])[:60]}” for column “{self.names[len(cells)]}”"
        else:
            extra = next(cell for cell in cells[width:] if cell.strip())
            fault = f"“{self.clean(extra)[:60]}” comes after the last column, “{self.names[-1]}”"
        found = f"{self.unit} {line} has {labels.counted(len(cells), 'cell')} where the table has {self.named_width}"
        raise ReadError(f"A ragged row: {found}; {fault}.", "--separator S, --skip N")

    def _without_footnotes(self, rows: list[Line]) -> list[Line]:
        start = len(rows)
        while start and is_blank(rows[start - 1][1][1:]):
            start -= 1
        set_apart = False
        for at, (line, cells) in enumerate(rows[start:], start):
            text = self.clean("".join(cells))
            # In a table of two columns, a long label may just have lost its count.
            sentence = text.count(" ") > 3 and (len(cells) == 1 or self.named_width > 2)
            if words.NOTE.match(text) or sentence or (set_apart and " " in text):
                self.note(f"Left out the note from {self.unit} {line} on: “{text[:60]}”.", "--keep-totals")
                return rows[:at]
            set_apart = not text
        return rows


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def _reach(cells: Sequence[str]) -> int:
    """The length without trailing blanks."""
    return next((number for number in range(len(cells), 0, -1) if cells[number - 1]), 0)


def _top(rows: Sequence[Line], header: bool) -> int:
    """Which row starts the table: the first that spans the columns in use."""
    filled = [{column for column, cell in enumerate(cells) if cell} for _, cells in rows]
    body = [row for row in filled[len(rows) // 3 :] if len(row) > 1] or filled
    used = sorted(column for column, times in Counter(c for row in body for c in row).items() if 2 * times > len(body))
    if not header:
        return next((at for at, row in enumerate(filled) if len(row) >= min(2, len(used))), 0)
    comments = {at for at, ((_, a), (_, b)) in enumerate(pairwise(rows)) if a[0][:2] == "# " and len(a) != len(b)}
    # The corner cell may be blank.
    spanning = [at for at, row in enumerate(filled) if row.issuperset(used[1:]) and at not in comments]
    for at in spanning:  # details such as "Exported, 1 May" span a table of two columns
        set_apart = at and rows[at][0] > rows[at - 1][0] + 1 and max(map(len, filled[:at])) <= 2
        if set_apart and _names_counts(rows[at][1]) and not any(_names_counts(cells) for _, cells in rows[:at]):
            return at
    top = spanning[0] if spanning else 0
    gappy_header = top and top - 1 not in comments and 2 * len(filled[top - 1]) > len(used)
    return top - 1 if gappy_header and _looks_like_data(rows[top][1], [r for _, r in rows[top + 1 :]]) else top


def _names_counts(cells: Sequence[str]) -> bool:
    return any(map(words.COUNT.match, cells))


def _looks_like_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether half of the row's cells are numbers, or turn up again in their columns."""
    alike = [
        is_number(cell) or any(cell == other[column] for other in below if column < len(other) and other != row)
        for column, cell in enumerate(row)
        if cell
    ]
    return 2 * sum(alike) >= len(alike) and not _names_counts(row)
