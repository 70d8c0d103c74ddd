"""What the count table and the corpus share: a spreadsheet's keys, highlighted rows, and refusals shown in place."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyleOptionViewItem, QTableView, QWidget

from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.widgets.tables import CellPainter, Index, Table

_Hint = QAbstractItemDelegate.EndEditHint
_Role = Qt.ItemDataRole


class SpreadsheetModel(QAbstractTableModel):
    """Passes on what is typed, without changing anything itself."""

    typed = Signal(int, int, str)
    lit: Array | None = None  # which rows to highlight

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        is_lit = role == _Role.BackgroundRole and self.lit is not None and self.lit[index.row()]
        return QColor(theme.colours().highlight) if is_lit else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index, _Role.EditRole):
            self.typed.emit(index.row(), index.column(), value)
        return True


class Spreadsheet(Table):
    """An editable table. Subclasses say what pasting and deleting do."""

    def __init__(self, name: str, model: SpreadsheetModel) -> None:
        super().__init__(name, model)
        self._cells = model
        self.setItemDelegate(_CellEditor(self))
        trigger = QTableView.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.DoubleClicked | trigger.EditKeyPressed)
        self.refusal = Refusal(self)

    def paste(self) -> None:
        raise NotImplementedError

    def delete(self) -> None:
        raise NotImplementedError

    def cut(self) -> None:
        self.copy()
        self.delete()

    def tab_past_the_end(self) -> None:
        QWidget.focusNextPrevChild(self, True)  # the view's own would stay inside

    def go_to(self, row: int, column: int) -> None:
        last_row, last_column = self._cells.rowCount() - 1, self._cells.columnCount() - 1
        index = self._cells.index(max(0, min(row, last_row)), min(column, last_column))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def refuse(self, reason: str) -> None:
        cell = self.visualRect(self.currentIndex()).translated(self.viewport().pos())
        self.refusal.show_beside(cell, reason)

    def light(self, rows: Array | None) -> None:
        """Highlight rows, and bring the chief one into sight."""
        lit = self._cells.lit = rows if rows is not None and len(rows) == self._cells.rowCount() else None
        if lit is not None and lit.any():
            self.scrollTo(self._cells.index(self.chief_row(lit), max(0, self.columnAt(0))))
        self.viewport().update()

    def chief_row(self, rows: Array) -> int:
        """Return the row to scroll to: the first marked one that is in sight or below, or else the very first."""
        top = max(0, self.rowAt(0))
        return top + int(rows[top:].argmax()) if rows[top:].any() else int(rows.argmax())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.refusal.hide()
        key, shift = event.key(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() is not QTableView.State.EditingState:
                self._move_down(-1 if shift else 1)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and self.currentIndex().isValid():
            self._move_across(1 if key == Qt.Key.Key_Tab else -1)
        elif key == Qt.Key.Key_Space and shift:
            self.selectRow(self.currentIndex().row())
        elif key == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.state() is not QTableView.State.EditingState:
            self.refusal.hide()
        super().mousePressEvent(event)

    def commitData(self, editor: QWidget) -> None:
        self.refusal.hide()
        super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """Enter moves down and Tab across. A refused entry keeps the cursor where it is."""
        super().closeEditor(editor, _Hint.NoHint)
        if self.refusal.isVisible():
            return
        if hint is _Hint.SubmitModelCache:
            self._move_down(1)
        elif hint in (_Hint.EditNextItem, _Hint.EditPreviousItem):
            self._move_across(1 if hint is _Hint.EditNextItem else -1)

    def _move_down(self, rows: int) -> None:
        self.go_to(self.currentIndex().row() + rows, self.currentIndex().column())

    def _move_across(self, cells: int) -> None:
        cursor, width = self.currentIndex(), self._cells.columnCount()
        row, column = divmod(cursor.row() * width + cursor.column() + cells, width)
        if row < 0:
            QWidget.focusNextPrevChild(self, False)
        elif row < self._cells.rowCount():
            self.go_to(row, column)
        else:
            self.tab_past_the_end()


class _CellEditor(CellPainter):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=2**31 - 1)  # the default would cut a long document short
        header = index.model().headerData
        editor.setAlignment(
            Qt.AlignmentFlag(header(index.column(), Qt.Orientation.Horizontal, _Role.TextAlignmentRole))
        )
        editor.setAccessibleName(header(index.column(), Qt.Orientation.Horizontal))
        return editor
