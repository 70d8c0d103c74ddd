"""Cells as spreadsheets exchange them. Users' text must never run as a formula there."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence

from nbexplorer.core.basics import progress

_FORMULA = re.compile(r"'*(?:[=@]|[+-](?!\d*\.?\d+(?:[eE][+-]?\d+)?$).)")
_FORMULA_ON_A_LINE = re.compile("\n" + _FORMULA.pattern, re.MULTILINE)
# Excel puts a cell in quotes, and doubles its own quotes, only if it has a tab or a line break.
# Other spreadsheets do so too if it has a quote. Any other quotes are part of the text.
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"(?=[\t\n])')
_NEEDS_QUOTES = re.compile(r'["\t\n]')
_PLAIN_CELL = re.compile(r"[^\t\n]*")


def escape(text: str) -> str:
    """Put an apostrophe before text that would start a formula. A signed number or a lone sign needs none."""
    return f"'{text}" if _FORMULA.match(text) else text


def may_need_escaping(texts: Iterable[str]) -> bool:
    """False if `escape` would change none of the texts, which is far quicker to find for them all at once."""
    return bool(_FORMULA_ON_A_LINE.search("\n" + "\n".join(texts)))


def unescape(text: str) -> str:
    """Remove the apostrophe that `escape` put before a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def split_block(text: str) -> list[list[str]]:
    """Return the cells that a spreadsheet put on the clipboard, row by row, without blank rows at the end."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    rows: list[list[str]] = []
    start = 0
    while start < len(text):
        progress.report(start / len(text))
        cells, start = _row_at(text, start)
        rows.append(list(map(sys.intern, cells)))  # a large block is mostly a few values, over and over
    while rows and not "".join(rows[-1]).strip():
        rows.pop()
    return rows


def _row_at(text: str, start: int) -> tuple[list[str], int]:
    """Return the cells of the row that begins at `start`, and the place where the next row begins."""
    end = text.index("\n", start)
    line = text[start:end]
    if '"' not in line and "'" not in line:
        return line.split("\t"), end + 1
    cells = []
    while True:
        cell, end = _cell_at(text, start)
        cells.append(unescape(cell))
        start = end + 1
        if text[end] == "\n":
            return cells, start


def _cell_at(text: str, start: int) -> tuple[str, int]:
    """Return the cell that begins at `start`, and the place of the tab or line break that ends it."""
    quoted = _QUOTED_CELL.match(text, start)
    if quoted and _NEEDS_QUOTES.search(quoted[1]):
        return quoted[1].replace('""', '"'), quoted.end()
    plain = _PLAIN_CELL.match(text, start)
    assert plain  # it matches an empty cell too
    return plain[0], plain.end()


def split_list(text: str) -> list[str]:
    """Return the items typed between commas. An item that has a comma is typed in quotes."""
    one_line = " ".join(text.splitlines())
    items = next(csv.reader([one_line], skipinitialspace=True))
    return [item for item in items if item.strip()]


def join_list(items: Sequence[str]) -> str:
    """Return the items as `split_list` reads them."""
    return ", ".join(_quoted_if_needed(item) for item in items)


def _quoted_if_needed(item: str) -> str:
    if "," in item or '"' in item:
        return '"' + item.replace('"', '""') + '"'
    return item
