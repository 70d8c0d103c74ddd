"""The count table as Qt's item views want it."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.measurements import cell_text
from nbexplorer.core.data.table import CountTable, Filter
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import SpreadsheetModel
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.present.weights import count_title

_Role = Qt.ItemDataRole
_SHORT_TEXT = 12  # characters that always fit in a cell; longer text gets a tooltip


class GridModel(SpreadsheetModel):
    sort_asked = Signal(int, bool)

    def __init__(self, table: CountTable) -> None:
        super().__init__()
        self.table = table
        self._class_name = ""
        self._in_use: Array | None = None  # which rows a filter keeps
        self._headings: object = None
        self.arrows: dict[int, str] = {}  # on the column that the rows were just sorted by

    def show(self, table: CountTable, class_name: str, filter_: Filter | None, in_sight: range) -> list[int] | None:
        """Have Qt repaint as little as it can. If only counts have changed, return the rows in sight that have."""
        before, was_marked = self.table, self.lit is not None or self._in_use is not None
        self._in_use = filter_.rows_in(table) if filter_ else None
        headings = (table.names, class_name, self.arrows, count_title(table))
        headings_changed = headings != self._headings
        self._headings = headings
        if (len(table), len(table.variables)) != (len(before), len(before.variables)):
            self.beginResetModel()
            self.table, self._class_name, self.lit = table, class_name, None
            self.endResetModel()
            return None

        self.table, self._class_name, self.lit = table, class_name, None
        count_column = len(table.variables)
        if not (was_marked or filter_ or headings_changed) and table.has_cells_of(before):
            recounted = [row for row in in_sight if table.row_units[row] != before.row_units[row]]
            for row in recounted:  # one by one, as Qt repaints every cell in sight for a wider change
                self.dataChanged.emit(self.index(row, count_column), self.index(row, count_column))
            return recounted
        if len(table):
            self.dataChanged.emit(self.index(0, 0), self.index(len(table) - 1, count_column))
        if headings_changed:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, count_column)
        return None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.variables) + 1

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        table, row, is_count = self.table, index.row(), index.column() == len(self.table.variables)
        if role == _Role.DisplayRole and is_count:
            return count_text(table.listed(row))
        if role == _Role.EditRole and is_count:
            return exact_text(table.listed(row))
        if role == _Role.DisplayRole and index.column() in table.hidden:
            return "?"
        if role in (_Role.DisplayRole, _Role.EditRole):
            return cell_text(table, row, index.column())
        if role == _Role.ToolTipRole and index.column() in table.numbers:
            return widgets.tooltip(
                f"{cell_text(table, row, index.column())}, counted as {table.value(row, index.column())}"
            )
        if role == _Role.ToolTipRole and len(text := self.data(index, _Role.EditRole)) > _SHORT_TEXT:
            return widgets.tooltip(text)
        if self._in_use is not None and not self._in_use[row]:  # such a row is never lit, as nothing counts it
            return QColor(theme.colours().faint) if role == _Role.ForegroundRole else None
        if role == _Role.ForegroundRole and is_count and not table.row_units[row]:
            return QColor(theme.colours().error)
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            shown = role == _Role.DisplayRole and section < len(self.table)
            return f"{count_text(self.table.listed(section))} ×" if shown else None
        is_count = section >= len(self.table.names)
        name = count_title(self.table) if is_count else self.table.names[section]
        is_class = not is_count and name == self._class_name
        if role == _Role.DisplayRole:
            heading = self.arrows.get(section, "") + name
            return f"{heading} ★" if is_class else heading
        if role == _Role.ToolTipRole:
            about = name if is_count else f"{name} ({self.table.kind_of(section)})"
            about = f"{name} (hidden)" if section in self.table.hidden else about
            about += " is the class." if is_class else ""
            return widgets.tooltip(f"{about}\nClick to sort; right-click for more.")
        if role == _Role.TextAlignmentRole:
            return int(painting.RIGHT if is_count else painting.LEFT)
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            self.sort_asked.emit(column, order is Qt.SortOrder.DescendingOrder)
