"""The grid of a file's columns, in which their names are typed or pasted."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QTableView, QWidget

from nbexplorer.core.basics import labels
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet, SpreadsheetModel
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.io.cells.escaping import split_block, split_list

_Role = Qt.ItemDataRole
_HEADINGS = ("Name", "Role")
_NAME = 0


class _Columns(SpreadsheetModel):
    rows: Sequence[tuple[str, str]] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() == _NAME else flags & ~Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text = self.rows[index.row()][index.column()]
        if role == _Role.ToolTipRole:
            return widgets.tooltip(text)
        if role == _Role.ForegroundRole and index.column() != _NAME:
            return QColor(theme.colours().muted)
        return text if role in (_Role.DisplayRole, _Role.EditRole) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return int(painting.LEFT)
        return _HEADINGS[section] if role == _Role.DisplayRole and orientation is Qt.Orientation.Horizontal else None


class ColumnList(Spreadsheet):
    named = Signal(int, list)  # the first row, and the names from there on; "" restores the file's heading

    def __init__(self) -> None:
        self._columns = _Columns()
        super().__init__("Columns", self._columns)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._columns.typed.connect(self._take_typed)

    @property
    def row(self) -> int:
        return max(0, self.currentIndex().row())

    def show_columns(self, rows: Sequence[tuple[str, str]]) -> None:
        """Show each column's name and role, without disturbing a name that is being typed."""
        if len(rows) == len(self._columns.rows):
            self._columns.rows = rows
            self.viewport().update()
        else:
            current = self.row
            self._columns.beginResetModel()
            self._columns.rows = rows
            self._columns.endResetModel()
            self.selectRow(min(current, len(rows) - 1))
        self._spread()

    def go_to(self, row: int, column: int) -> None:
        super().go_to(row, column)
        self.selectRow(self.row)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(name for name, _ in self._columns.rows))

    def paste(self) -> None:
        self._take_list(_names_in(QGuiApplication.clipboard().text()))

    def delete(self) -> None:
        self.named.emit(self.row, [""])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()  # it closes the dialog
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            QWidget.focusNextPrevChild(self, event.key() == Qt.Key.Key_Tab)
        else:
            if self.currentIndex().column() != _NAME:  # typing renames, wherever the row was clicked
                self.go_to(self.row, _NAME)
            super().keyPressEvent(event)

    def _spread(self) -> None:
        role_width = round(painting.width("Variable", theme.font(self.text_size))) + 2 * self.padding + 6
        self.setColumnWidth(_NAME, self.viewport().width() - role_width)
        self.setColumnWidth(1, role_width)

    def _take_typed(self, row: int, _column: int, text: str) -> None:
        """A list may be pasted into one name's editor too. A name may have a comma, so that takes a whole list."""
        names = _names_in(text)
        if "\n" in text or "\t" in text or len(names) == len(self._columns.rows) > 2:
            self._take_list(names)
        else:
            self.named.emit(row, [text])

    def _take_list(self, names: list[str]) -> None:
        """A name for every column starts at the top, and fewer start at the current row."""
        count = len(self._columns.rows)
        first = 0 if len(names) == count else self.row
        if not names:
            self.refuse("Copy the names first: one on each line, or with commas between.")
        elif first + len(names) > count:
            room = labels.counted(count - first, "column")
            self.refuse(f"The list has {labels.counted(len(names), 'name')}, for {room} from here on.")
        else:
            self.named.emit(first, names)


def _names_in(text: str) -> list[str]:
    """The names in a row or a column of cells, or on one line with commas between."""
    names = [cell for row in split_block(text.strip("\r\n")) for cell in row]
    return split_list(text) if len(names) == 1 else names
