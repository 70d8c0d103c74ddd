"""A corpus whose cells have a separator between them.

Count tables have a splitter of their own: there a row with a cell too many is an error, and here it is a sentence
with a comma in it.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from nbexplorer.core.basics import limits, progress
from nbexplorer.io.cells.escaping import unescape
from nbexplorer.io.cells.sources import SAMPLE, Line, is_blank
from nbexplorer.io.corpora.evidence import repeats
from nbexplorer.io.corpora.quoting import is_well_quoted
from nbexplorer.io.tables import ReadError

_HEAD = 2**22  # characters, of which the first SAMPLE lines are used for guessing
_MOST = 0.7
_LINE = re.compile(".*\n|.+")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool  # whether quotation marks enclose cells

    @classmethod
    def of(cls, text: str, separator: str) -> "Dialect":
        """Tab-separated corpora often have no quoting at all, so there the marks count only if well formed."""
        return cls(separator, quoted=separator != "\t" or is_well_quoted(text, separator))

    def split(self, text: str) -> Iterator[Line]:
        """The rows of a text, each with the number of its first line."""
        lines, start, ended = text.count("\n") + 1, 1, False

        def each_line() -> Iterator[str]:
            nonlocal ended
            yield from (line[0] for line in _LINE.finditer(text))  # a StringIO would take four bytes a character
            ended = True

        reader = csv.reader(each_line(), delimiter=self.separator, quotechar='"' if self.quoted else None)
        usual_limit = csv.field_size_limit(limits.CHARACTERS)
        try:
            for cells in reader:
                if ended:  # only an open quotation makes the reader look past a row's last line
                    raise ReadError(f"On line {start}, a quotation mark is never closed.", "--separator S")
                if start % 1_000 == 0:
                    progress.report(start / lines)
                yield start, list(map(unescape, cells))
                start = reader.line_num + 1
        finally:
            csv.field_size_limit(usual_limit)

    def sample(self, text: str, skip: int = 0) -> list[list[str]]:
        """The first rows that are neither skipped nor blank."""
        rows = []
        with suppress(ReadError):  # the head may end inside a quotation
            for _, cells in self.split(_head(text, skip)):
                if not is_blank(cells):
                    rows.append(cells)
        return rows

    def makes_a_table(self, text: str, skip: int) -> bool:
        """Whether the separator divides most rows, and is more than the punctuation of their sentences."""
        head = _head(text, skip)
        if self.separator == "\t" and _has_tabs(head):
            return True
        rows = self.sample(head)
        divided = [cells for cells in rows if len(cells) > 1]
        if not divided or len(divided) < _MOST * len(rows):
            return False
        is_punctuation = 2 * head.count(f"{self.separator} ") > head.count(self.separator)
        return not is_punctuation or any(repeats([cells[at].strip() for cells in divided]) for at in (0, -1))


def guess_dialect(text: str) -> Dialect:
    """Tabs if most lines have one, since sentences don't. Otherwise what splits the most rows, and most evenly."""
    head = _head(text)
    if _has_tabs(head):
        return Dialect.of(text, "\t")
    candidates = [Dialect.of(text, separator) for separator in ",\t;|" if separator in head]
    return max([Dialect(",", quoted=True), *candidates], key=lambda dialect: _merit(dialect, head))


def _head(text: str, skip: int = 0) -> str:
    return "".join(islice(io.StringIO(text[:_HEAD]), skip, skip + SAMPLE))


def _has_tabs(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()]
    with_tab = sum("\t" in line.strip() for line in lines)
    return 2 * with_tab > len(lines) and ("\t" in lines[0] or "," not in lines[0])


def _merit(dialect: Dialect, head: str) -> tuple[float, int, int]:
    """The share of rows that are split; then how many have the commonest width; then how seldom a space follows."""
    rows = dialect.sample(head)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0, 0
    return widths.total() / len(rows), max(widths.values()), -head.count(f"{dialect.separator} ")
