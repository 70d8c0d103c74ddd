"""Tables, as strips. No text is cut off: a long name wraps, and a table too wide or too long is set in parts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QFont

from nbexplorer.gui.paper import text
from nbexplorer.gui.paper.strips import Strip, blank, in_rows, side_by_side, spaced, stacked
from nbexplorer.gui.paper.text import INK
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.sheet import Column, Kind, Sheet

_PADDING = 18  # between columns
_GAP = 30  # between tables
_COLUMN_WIDTHS = (640, 480, 360, 280, 220, 170, 130, 100, 70)  # text wraps at the first of these that fits
_LONGEST_WORD = 170  # a longer word may be broken
_SHORT = 16  # rows; a table with no more stays in one piece
_PART_HEIGHT = 400
_FIRST_ROWS = 3  # that stay on the page of the headings
_WIDEST_TITLE = 320  # a longer title wraps, and doesn't widen its table


@dataclass(frozen=True)
class _MeasuredColumn:
    texts: Sequence[str]  # the heading, then the cells
    is_text: bool
    colour: str  # of the heading
    widest: float  # on one line
    widest_word: float

    def width(self, wrap_at: float) -> float:
        return min(self.widest, max(wrap_at, min(self.widest_word, _LONGEST_WORD)))


def tables(sheets: Sequence[Sheet], width: float, colours: Sequence[str] = ()) -> list[Strip]:
    """Return the tables under their titles, as many across as fit. `colours` are for the last headings of each."""
    strips: list[Strip] = []
    parts: list[Strip] = []  # that wait to be set side by side
    for head, rows in (band for sheet in sheets for band in _heads_and_rows(sheet, width, colours)):
        across = max(1, int((width + _GAP) // (head.width + _GAP)))
        runs = _runs(rows, across)
        if across == 1 and len(runs) > 1:  # it runs on down the page, and is headed again only on the next
            strips += _shelves([*parts, stacked([head, *rows[:_FIRST_ROWS]])], width)
            strips += [replace(row, head=head) for row in rows[_FIRST_ROWS:]]
            parts = []
        else:
            parts += [stacked([head, *run]) for run in runs]
    return spaced([*strips, *_shelves(parts, width)], 4)


def _shelves(parts: Sequence[Strip], width: float) -> list[Strip]:
    return [replace(row, space_above=14) for row in in_rows(parts, width, _GAP)]


def _heads_and_rows(sheet: Sheet, width: float, colours: Sequence[str]) -> Iterator[tuple[Strip, list[Strip]]]:
    """Yield the title with the headings, and the rows, of each group of columns that fits across."""
    inks = [*[INK.text] * (len(sheet.columns) - len(colours)), *colours]
    columns = [_measured(column, ink) for column, ink in zip(sheet.columns, inks, strict=True)]
    wrap_at = next((each for each in _COLUMN_WIDTHS if _span(columns, each) <= width), _COLUMN_WIDTHS[-2])
    for band in _bands(columns, wrap_at, width):
        span, title_font = _span(band, wrap_at), theme.font(12, bold=True)
        room = max(span, min(painting.width(sheet.title, title_font) + 1, _WIDEST_TITLE))
        title = text.prose(sheet.title, room, title_font, INK.accent)
        head = stacked([*title, _row(band, 0, wrap_at), text.rule(span, INK.text)])
        rows = [stacked([_row(band, row, wrap_at), text.rule(span, INK.border)]) for row in range(1, len(sheet) + 1)]
        yield head, rows


def _measured(column: Column, colour: str) -> _MeasuredColumn:
    texts = [column.heading, *map(column.text, range(len(column.cells)))]
    lines = [painting.width(each, _font(row)) for row, each in enumerate(texts)]
    words = [painting.width(word, _font(row)) for row, each in enumerate(texts) for word in each.split(" ")]
    return _MeasuredColumn(texts, column.kind is Kind.TEXT, colour, max(lines) + 1, max(words) + 1)


def _span(columns: Sequence[_MeasuredColumn], wrap_at: float) -> float:
    return sum(column.width(wrap_at) + _PADDING for column in columns) - _PADDING


def _bands(columns: Sequence[_MeasuredColumn], wrap_at: float, width: float) -> list[list[_MeasuredColumn]]:
    """Return the columns in groups that fit across. If there are several, each starts with the rows' numbers."""
    if _span(columns, wrap_at) <= width:
        return [list(columns)]
    numbers = _measured(Column("Row", [str(row) for row in range(1, len(columns[0].texts))]), INK.muted)
    bands = [[numbers]]
    for column in columns:
        if len(bands[-1]) > 1 and _span([*bands[-1], column], wrap_at) > width:
            bands.append([numbers])
        bands[-1].append(column)
    return bands


def _runs(rows: Sequence[Strip], across: int) -> list[Sequence[Strip]]:
    """Return the rows in runs of about equal length, as many as fill the page's width and none too high."""
    count = math.ceil(sum(row.height for row in rows) / _PART_HEIGHT)
    if len(rows) > _SHORT:
        count = min(math.ceil(count / across) * across, max(count, len(rows) // (_SHORT // 2)))
    if count <= 1:
        return [rows]
    length = math.ceil(len(rows) / count)
    return [rows[start : start + length] for start in range(0, len(rows), length)]


def _row(columns: Sequence[_MeasuredColumn], row: int, wrap_at: float) -> Strip:
    cells = []
    for column in columns:
        align = painting.LEFT if column.is_text else painting.RIGHT
        colour = INK.text if row else column.colour
        cells.append(stacked(text.prose(column.texts[row] or " ", column.width(wrap_at), _font(row), colour, align)))
    return stacked([blank(0, 1), side_by_side(cells, _PADDING), blank(0, 1)])


def _font(row: int) -> QFont:
    return theme.font(12, bold=row == 0)
