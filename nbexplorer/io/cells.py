"""Cells as spreadsheets exchange them. Users' text must never run as a formula there."""

import csv
import io
import re
from collections.abc import Sequence

_FORMULA = re.compile(r"'*(?:[=@]|[+-](?!\d*\.?\d+(?:[eE][+-]?\d+)?$).)")


def escape(text: str) -> str:
    """An apostrophe goes before what would start a formula. A signed number or a lone sign needs none."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    """The inverse of `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def split_block(text: str) -> list[list[str]]:
    """The cells of a block that a spreadsheet put on the clipboard, without blank rows at its end."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t", strict=True))
    except csv.Error:  # a spreadsheet quotes a cell properly or not at all, so these marks are part of the text
        rows = [line.rstrip("\n").split("\t") for line in io.StringIO(text, newline=None)]
    while rows and not "".join(rows[-1]).strip():
        rows.pop()
    return [list(map(unescape, cells or [""])) for cells in rows]


def split_list(text: str) -> list[str]:
    """Typed items between commas; one that has a comma goes in quotes."""
    return [item for item in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True)) if item.strip()]


def join_list(items: Sequence[str]) -> str:
    """The inverse of `split_list`."""
    return ", ".join('"' + item.replace('"', '""') + '"' if set(item) & set(',"') else item for item in items)
