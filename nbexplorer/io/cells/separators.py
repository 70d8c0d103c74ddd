"""Which character separates the cells of a text."""

import csv
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from nbexplorer.io.cells import words
from nbexplorer.io.cells.content import is_blank
from nbexplorer.io.cells.numerals import is_number
from nbexplorer.io.cells.results import Notice, flag

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def csv_reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def guess_separator(lines: list[str], notices: list[Notice]) -> str:
    """The separator that splits the most rows into the same number of cells."""
    scores: dict[str, tuple[int, int]] = {}
    for separator in _NAMES:
        widths = _widths(lines, separator)
        for width, rows in Counter(width for width in widths if width > 1).most_common(1):
            if separator == " ":  # common inside values, so it has to fit every row and have no rival
                likely = not scores and min(widths) > 1 and rows >= max(2, len(widths) - 1)
            else:
                likely = widths[0] > 1 or 4 * rows > len(widths)
            if likely:
                scores[separator] = (rows, width)
    best = max(scores, key=scores.__getitem__, default=",")
    _, width = scores.get(best, (0, 0))
    if _is_one_column("".join(lines).strip(), best, width):
        text = f"Read each line as one value, not as cells separated by {_NAMES[best]}."
        notices.append(Notice(text, flag("--separator", best), routine=not scores))
        return "\t"
    if best != ",":
        notices.append(Notice(f"Cells are separated by {_NAMES[best]}.", "--separator S", routine=best != " "))
    return best


def _widths(lines: list[str], separator: str) -> list[int]:
    """The number of cells in each row that is not blank."""
    widths = []
    with suppress(csv.Error):  # reported when the rows are read
        for cells in csv_reader((line.strip(" \n") for line in lines), separator):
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
