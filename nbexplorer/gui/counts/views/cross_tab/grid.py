"""The table of a cross-tab: the number asked for in each cell, its cases beside it, and a tint where it stands out."""

import math
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nbexplorer.core.analysis.cross_tab import CrossTab
from nbexplorer.core.basics.labels import shortened
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.mosaic import leaning_colour
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.tables import ROOT, Index, Table
from nbexplorer.present import bidi
from nbexplorer.present.cross_tab.sentences import about_cell, about_test, brief_test
from nbexplorer.present.cross_tab.table import (
    Shown,
    TableLine,
    cell_texts,
    line_label,
    table_lines,
    total_heading,
    total_text,
    value_label,
)
from nbexplorer.present.sheet import Kind, from_rows

_Role = Qt.ItemDataRole
_ROOMY, _SNUG = 34, 24  # the heights of a row
_WIDEST_NAMES = 150
_LONGEST_CORNER = 24  # characters
_INDENT = 12  # of the rows under a stratum
_ZEROS = str.maketrans("123456789", "0" * 9)  # all digits are equally wide
_MANY_COLUMNS = 4  # from here on, the columns' variable is named once, in the corner, and its values wrap


class _Cells(QAbstractTableModel):
    """The rows' names, a column for each value, the totals and, with strata, each one's test."""

    found: CrossTab

    def __init__(self) -> None:
        super().__init__()
        self.shown = Shown.ROWS
        self.lines: list[TableLine] = []
        self.headings: list[str] = []
        self.texts = cache(self._texts)  # a cell is asked for several times as it is painted

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def _texts(self, row: int, column: int) -> tuple[str, str]:
        found, line, values = self.found, self.lines[row], len(self.found.columns)
        if column == 0:
            return line_label(found, line), ""
        if column <= values:
            return cell_texts(found, line, column - 1, self.shown)
        if column == values + 1:
            return total_text(found, line), ""
        return brief_test(line.tally) if line.row is None else "", ""

    def look_of(self, row: int, column: int) -> tuple[tuple[str, str], float]:
        return self.texts(row, column), self._leaning(row, column)

    def _leaning(self, row: int, column: int) -> float:
        tally, value = self.lines[row]
        return tally.leanings[value, column - 1] if value is not None and 0 < column <= len(self.found.columns) else 0

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.texts(index.row(), index.column())[0]
        (tally, row), column = self.lines[index.row()], index.column() - 1
        if row is not None and 0 <= column < len(self.found.columns):
            if role == _Role.BackgroundRole and (leaning := self._leaning(index.row(), index.column())):
                return leaning_colour(leaning, 0.2)
            if role == _Role.ToolTipRole:
                return widgets.tooltip(about_cell(self.found, tally, row, column))
        elif role == _Role.ToolTipRole:
            return widgets.tooltip(about_test(tally) if row is None and column >= 0 else index.data())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            is_name = role == _Role.DisplayRole and section < len(self.lines)
            return bidi.for_display(self.texts(section, 0)[0]) if is_name else None
        if section >= len(self.headings):
            return None
        if role == _Role.TextAlignmentRole:
            return int(painting.RIGHT if section else painting.LEFT)
        if role == _Role.ToolTipRole:
            is_value = 0 < section <= len(self.found.columns)
            return widgets.tooltip(self.found.columns.values[section - 1] if is_value else self.headings[section])
        return bidi.for_display(self.headings[section]) if role == _Role.DisplayRole else None


class _CellPainter(QStyledItemDelegate):
    def __init__(self, grid: "CrossTabGrid", cells: _Cells) -> None:
        super().__init__(grid)
        self._grid, self._cells = grid, cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect, found = theme.colours(), QRectF(option.rect), self._cells.found
        is_total = self._cells.lines[index.row()].row is None
        text, beside = self._cells.texts(index.row(), index.column())
        is_selected = option.state & QStyle.StateFlag.State_Selected
        if is_total and index.row():
            painter.fillRect(QRectF(rect.left(), rect.top(), rect.width(), 1), QColor(colours.border))
        if fill := QColor(colours.selection) if is_selected else index.data(_Role.BackgroundRole):
            painter.fillRect(rect.adjusted(1, 1, -1, -1), fill)
        inner, size = rect.adjusted(self._grid.padding, 0, -self._grid.padding, 0), self._grid.text_size
        if index.column() == 0:
            inner.adjust(_INDENT if found.strata and not is_total else 0, 0, 0, 0)
            font, ink = theme.font(size, bold=is_total and bool(found.strata)), colours.text
            painting.text(painter, inner, text, font, ink, elide=Qt.TextElideMode.ElideMiddle)
        elif index.column() <= len(found.columns):
            painting.text(
                painter,
                inner,
                beside if self._grid.beside_width else "",
                theme.font(11, tabular=True),
                colours.muted,
                painting.RIGHT,
            )
            inner.adjust(0, 0, -self._grid.beside_width, 0)
            painting.text(painter, inner, text, theme.font(size, not is_total, True), None, painting.RIGHT)
        else:
            painting.text(painter, inner, text, theme.font(size, tabular=True), None, painting.RIGHT)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painting.box(painter, rect.adjusted(0, 0, -1, -1), 0, None, colours.accent)


class CrossTabGrid(Table):
    def __init__(self) -> None:
        self._cells = _Cells()
        super().__init__("Cross-tab", self._cells)
        self.setItemDelegate(_CellPainter(self, self._cells))
        self.setTabKeyNavigation(False)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)  # Qt would cut a heading of two lines
        self.beside_width = 0.0
        self._fitted_to = 0  # a width
        self._samples: list[list[tuple[str, str]]] = []  # of each column's texts, with all digits alike

    def show_cross_tab(self, found: CrossTab, shown: Shown) -> None:
        cells, lines, headings = self._cells, table_lines(found), _headings(found)
        is_alike = bool(cells.lines) and (_layout_of(lines), headings) == (_layout_of(cells.lines), cells.headings)
        before = {cell: cells.look_of(*cell) for cell in self._cells_in_sight()} if is_alike else {}
        if not is_alike:
            cells.beginResetModel()
        cells.found, cells.shown, cells.lines, cells.headings = found, shown, lines, headings
        cells.texts.cache_clear()
        if not is_alike:
            cells.endResetModel()
            self._samples = []
        for cell, look in before.items():  # an edit of one count among many leaves most cells as they were
            if cells.look_of(*cell) != look:
                cells.dataChanged.emit(cells.index(*cell), cells.index(*cell))
        self.verticalHeader().viewport().update()
        self._fit_columns()

    def show_message(self, message: str) -> None:
        self._cells.beginResetModel()
        self._cells.lines, self._cells.headings, self.when_empty = [], [], message
        self._cells.endResetModel()
        self.fit_columns([])
        self.verticalHeader().hide()

    def take_at_most(self, height: int) -> None:
        """Take the height that the rows need, making them lower if that helps. Past `height`, they scroll."""
        rows, bar = max(1, len(self._cells.lines)), self.horizontalScrollBar()
        around = self.horizontalHeader().sizeHint().height() + (bar.sizeHint().height() if bar.maximum() else 0)
        self.row_height = min(_SNUG if widgets.is_short(self) else _ROOMY, max(_SNUG, (height - around) // rows))
        if self.row_height != self.verticalHeader().defaultSectionSize():  # or Qt would repaint every cell
            self.verticalHeader().setDefaultSectionSize(self.row_height)
        fitting = max(3, (height - around) // self.row_height)
        self.setFixedHeight(around + self.row_height * (min(rows, fitting) if self._cells.lines else 3))

    def copy(self) -> None:
        cells = self._cells
        layout = [(heading.replace("\n", " "), "", Kind.TEXT) for heading in cells.headings]
        places = range(len(cells.headings))
        self.copy_from(
            lambda: from_rows(
                "", layout, [[cells.texts(row, at)[0] for at in places] for row in range(len(cells.lines))]
            )
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._cells.lines and self.width() != self._fitted_to:
            self._fit_columns()

    def _cells_in_sight(self) -> Iterator[tuple[int, int]]:
        right = self.columnAt(self.viewport().width()) % len(self._cells.headings)  # past the last, Qt says −1
        return product(self.rows_in_sight, range(max(0, self.columnAt(0)), right + 1))

    def _fit_columns(self) -> None:
        """Short of room, the lesser numbers go. If it must still scroll, the rows' names stay put, in the header."""
        cells, before = self._cells, (self._fitted_to, self._samples)
        totals = cells.lines.index(TableLine(cells.found.pooled, None))  # which have the longest numbers
        some = [*range(0, len(cells.lines), 1 + len(cells.lines) // 40), totals]
        names, *numbers = ([cells.texts(row, column) for row in some] for column in range(len(cells.headings)))
        numbers = [[(text.translate(_ZEROS), beside.translate(_ZEROS)) for text, beside in own] for own in numbers]
        self._fitted_to, self._samples = self.width(), [names, *numbers]
        if (self._fitted_to, self._samples) == before:
            return
        longest = max((beside for column in numbers for _, beside in column), key=len)
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        for_names = min(_WIDEST_NAMES, round(max(painting.width(name, theme.font(12, True)) for name, _ in names)) + 16)
        for lesser in (longest, ""):
            self.beside_width = painting.width(lesser, theme.font(11, tabular=True)) + 10 if lesser else 0
            samples = [
                [text + _room_for(3 + self.beside_width * bool(beside)) for text, beside in own] for own in numbers
            ]
            self.fit_columns([[name + _room_for(_INDENT) for name, _ in names], *samples])
            if self.least_width + for_names / 2 <= room:  # names are cut short before a table scrolls
                break
        scrolls = self.least_width > room
        self.verticalHeader().setFixedWidth(for_names)
        self.verticalHeader().setVisible(scrolls)
        self.setColumnHidden(0, scrolls)
        self.viewport().update()


def _layout_of(lines: list[TableLine]) -> list[int | None]:
    return [line.row for line in lines]


def _room_for(width: float) -> str:
    """Text that is at least so wide, to size a column for more than its plain text."""
    return "|" * math.ceil(width / painting.width("|", theme.font(tabular=True)))


def _headings(found: CrossTab) -> list[str]:
    rows, columns = found.rows.name, found.columns.name
    values = [value_label(columns, value) for value in found.columns.values]
    if len(values) >= _MANY_COLUMNS or values == list(found.columns.values):
        rows, values = f"{rows} \\ {columns}", list(found.columns.values)
    tests = ["Test"] if found.strata and found.test else []
    if len(values) >= _MANY_COLUMNS:
        values = [textwrap.fill(shortened(value, 30), 13, break_long_words=False) for value in values]
    else:
        values = [shortened(value, 24) for value in values]
    corner = rows if len(rows) <= _LONGEST_CORNER else ""  # the lists above name the variables too
    return [corner, *values, total_heading(found), *tests]
