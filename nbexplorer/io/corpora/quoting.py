"""Telling quotation marks that enclose cells from those that are part of the text."""

import re
from collections import Counter

_HEAD = 2**20  # characters


def is_well_quoted(text: str, separator: str) -> bool:
    """Whether the text has quotation marks, and every one encloses a cell or is doubled inside such a cell."""
    if '"' not in text:
        return False
    edge = f"[^{re.escape(separator)}\n]"
    cell_or_stray_mark = re.compile(f'(?<!{edge})"(?:[^"]++|"")*+"(?!{edge})|"')
    per_row = _separators_in_a_row(text, separator)
    for found in cell_or_stray_mark.finditer(text):
        if found[0] == '"' or _joins_whole_rows(found, separator, per_row):
            return False
    return True


def _separators_in_a_row(text: str, separator: str) -> int:
    counts = Counter(line.count(separator) for line in text[:_HEAD].split("\n") if separator in line)
    return max(counts, key=counts.__getitem__, default=1)


def _joins_whole_rows(cell: re.Match[str], separator: str, per_row: int) -> bool:
    """Whether a quoted cell runs over lines that are each a whole row, so that two stray marks merely pair up."""
    if "\n" not in cell[0] or '""' in cell[0]:
        return False
    text = cell.string
    start, end = text.rfind("\n", 0, cell.start()) + 1, text.find("\n", cell.end())
    lines = text[start : len(text) if end < 0 else end].split("\n")
    return all(line.count(separator) == per_row for line in lines if line.strip())
