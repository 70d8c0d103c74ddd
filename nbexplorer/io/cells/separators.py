"""Which character separates the cells of a text."""

import csv
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from nbexplorer.io.cells import words
from nbexplorer.io.cells.content import is_blank
from nbexplorer.io.cells.dialect import Dialect
from nbexplorer.io.cells.numerals import is_number
from nbexplorer.io.cells.results import Bearing, Notice, flag

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", "│": "bars", ",": "commas", " ": "spaces"}


def likeliest_separator(lines: list[str], dialects: Iterable[Dialect]) -> tuple[str, int]:
    """The separator that splits the most rows, and most evenly, and the cells in such a row: 0 if none splits many."""
    merits: dict[str, tuple[float, int, int]] = {}
    text = "".join(lines)
    for dialect in dialects:
        separator, widths = dialect.separator, _widths(lines, dialect)
        divided = Counter(width for width in widths if width > 1)
        for width, rows in divided.most_common(1):
            if separator == " ":  # common inside values, so it has to fit every row and have no rival
                likely = not merits and min(widths) > 1 and rows >= max(2, len(widths) - 1)
            else:
                likely = widths[0] > 1 or 4 * rows > len(widths)
            if likely:
                as_in_a_sentence = 0 if separator == "\t" else text.count(f"{separator} ")
                merits[separator] = ((divided.total() + rows) / len(widths), -as_in_a_sentence, width)
    best = max(merits, key=merits.__getitem__, default=",")
    return best, merits[best][-1] if merits else 0


def guess_separator(lines: list[str], notices: list[Notice]) -> str:
    """A table's separator, which may also be spaces, or a tab if each line is one value."""
    best, width = likeliest_separator(lines, map(Dialect, _NAMES))
    if _is_one_column("".join(lines).strip(), best, width):
        text = f"Read each line as one value, not as cells separated by {_NAMES[best]}."
        notices.append(Notice(text, flag("--separator", best), routine=not width))
        return "\t"
    if best != ",":
        notices.append(
            Notice(
                f"Cells are separated by {_NAMES[best]}.", "--separator S", routine=best != " ", bearing=Bearing.FORM
            )
        )
    return best


def _widths(lines: list[str], dialect: Dialect) -> list[int]:
    """The number of cells in each row that is not blank."""
    widths = []
    with suppress(csv.Error):  # reported when the rows are read
        for cells in dialect.reader(line.strip(" \n") for line in lines):
            if not is_blank(cells):
                widths.append(len(cells))
    return widths


def _is_one_column(text: str, separator: str, width: int) -> bool:
    """Whether the separator is mere punctuation, as in "not today", or in "Paris, TX" under the heading "City"."""
    heading, _, body = text.partition("\n")
    first = body.partition("\n")[0]
    if width > 2 or '"' in text or any(map(words.ANY_COUNT.match, [*heading.split()[1:], *first.split(", ")])):
        return False
    if separator == " ":
        return "  " not in text and not all(map(is_number, first.split()))
    return separator == "," and bool(first) and "," not in heading and 0 < body.count(",") == body.count(", ")
