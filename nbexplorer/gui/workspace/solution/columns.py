"""Setting a worked solution's table in columns. Long cells wrap, and a table that is still too wide goes in parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from PySide6.QtGui import QFont

from nbexplorer.core.explain.solution import Cell, Symbol, WorkedTable
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.workspace.solution.breaking import INDENT, Box, length_of, lines_of
from nbexplorer.present import bidi

_BETWEEN = 14  # two columns
_WRAP_WIDTHS = (480, 400, 320, 260, 210, 170, 140, 115, 95)  # tried in turn until the columns fit side by side
_WRAP_WIDTH_IN_PARTS = 140
_BEST_BREAKS = re.compile(r"(?<=\),) | (?=\| )")  # between two intervals, or before the bar of P(A | B)

BoxLines = list[list[Box]]


@dataclass(frozen=True)
class TablePart:
    width: float
    headings: BoxLines
    rows: Sequence[BoxLines]


def table_width(table: WorkedTable, font: QFont) -> float:
    """Return its width with nothing wrapped."""
    return _total(_unwrapped_widths(table, font))


def parts_of(table: WorkedTable, font: QFont, room: float) -> list[TablePart]:
    widths = _wrapped_widths(_unwrapped_widths(table, font), room)
    to_the_right = [table.holds_numbers(column) for column in range(len(widths))]

    def set_row(cells: Sequence[Cell], shown: Sequence[int]) -> BoxLines:
        left, by_cell = 0.0, []
        for column in shown:
            by_cell.append(_set_cell(cells[column], font, left, widths[column], to_the_right[column]))
            left += widths[column] + _BETWEEN
        return [[box for boxes in line for box in boxes] for line in zip_longest(*by_cell, fillvalue=[])]

    return [
        TablePart(
            _total([widths[column] for column in shown]),
            set_row(table.headings, shown),
            [set_row(row, shown) for row in table.rows],
        )
        for shown in _columns_of_each_part(table, widths, room)
    ]


def _unwrapped_widths(table: WorkedTable, font: QFont) -> list[float]:
    def width(cell: Cell) -> float:
        return painting.width(bidi.for_display(cell), font) if isinstance(cell, str) else length_of(cell, font)

    return [max(map(width, cells)) + 1 for cells in zip(table.headings, *table.rows, strict=True)]


def _wrapped_widths(widths: list[float], room: float) -> list[float]:
    for most in (room, *_WRAP_WIDTHS):
        wrapped = [min(width, most, room) for width in widths]
        if _total(wrapped) <= room:
            return wrapped
    return [min(width, _WRAP_WIDTH_IN_PARTS, room) for width in widths]


def _columns_of_each_part(table: WorkedTable, widths: Sequence[float], room: float) -> list[list[int]]:
    """Each part repeats the labels at the left, or as many of them as leave room for a column more."""
    labels = [0]
    for column in range(1, len(widths) - 1):
        if table.holds_numbers(column) or _total([*widths[: column + 1], max(widths)]) > room:
            break
        labels.append(column)
    parts = [list(labels)]
    for column in range(len(labels), len(widths)):
        if parts[-1] != labels and _total([widths[each] for each in (*parts[-1], column)]) > room:
            parts.append(list(labels))
        parts[-1].append(column)
    return parts


def _total(widths: Sequence[float]) -> float:
    return sum(widths) + _BETWEEN * (len(widths) - 1)


def _wrapped(text: str, font: QFont, width: float) -> list[str]:
    if painting.width(text, font) <= width:
        return [text]
    return [line for part in _BEST_BREAKS.split(text) for line in painting.wrapped(part, font, width)]


def _set_cell(cell: Cell, font: QFont, left: float, width: float, to_the_right: bool) -> BoxLines:
    if isinstance(cell, str):
        texts = _wrapped(bidi.for_display(cell), font, width)
        lines = [[Box(Symbol(text), (text,), painting.width(text, font), left=INDENT)] for text in texts]
    else:
        lines = lines_of(cell, font, width + INDENT)
    for boxes in lines:
        shift = left + (width - boxes[-1].right if to_the_right else -INDENT)
        for box in boxes:
            box.left += shift
    return lines
