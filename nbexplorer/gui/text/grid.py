"""The corpus as a spreadsheet: typing, keys and the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyleOptionViewItem, QTableView, QWidget

from nbexplorer.core.errors import InputError
from nbexplorer.core.ratios import Array
from nbexplorer.core.text import limits
from nbexplorer.core.text.corpus import LABEL, TEXT, Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import painting, theme, widgets
from nbexplorer.gui.store import Store
from nbexplorer.gui.tables import ROOT, CellPainter, Index, Table
from nbexplorer.io.text.sources import split_clipboard

_Role = Qt.ItemDataRole
_Hint = QAbstractItemDelegate.EndEditHint
_HEADINGS = ("Label", "Text")


class _CorpusModel(QAbstractTableModel):
    """Shows a corpus, and passes on what is typed without changing anything itself."""

    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.corpus = Corpus()
        self.lit: Array | None = None  # which rows to highlight

    def show(self, corpus: Corpus) -> None:
        resized = len(corpus) != len(self.corpus)
        if resized:
            self.beginResetModel()
        self.corpus, self.lit = corpus, None
        if resized:
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, LABEL), self.index(len(corpus) - 1, TEXT))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.corpus)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = (self.corpus.labels, self.corpus.texts)[index.column()][index.row()]
        if role == _Role.DisplayRole:
            return " ".join(cell[:400].split()) or f"no {_HEADINGS[index.column()].lower()}"
        if role == _Role.ToolTipRole:
            return widgets.tooltip(f"Document {index.row() + 1:,}\n{cell}")
        if role == _Role.BackgroundRole and self.lit is not None and self.lit[index.row()]:
            return QColor(theme.colours().highlight)
        if role == _Role.ForegroundRole and not cell:
            return QColor(theme.colours().error)
        return cell if role == _Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return int(painting.LEFT)
        return _HEADINGS[section] if role == _Role.DisplayRole else None


class CorpusGrid(Table):
    refused = Signal(str)

    def __init__(self, store: Store[TextStudy]) -> None:
        self._model = _CorpusModel()
        super().__init__("Documents", self._model)
        self._store = store
        self.setItemDelegate(_CellEditor(self))
        trigger = QTableView.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.DoubleClicked | trigger.EditKeyPressed)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setStretchLastSection(True)
        self._model.typed.connect(self._type)
        store.opened.connect(self.reset)
        store.opened.connect(self.scrollToTop)
        store.changed.connect(self._refresh)
        self._refresh()

    def change(self, action: str, edit: Callable[[Corpus], Corpus]) -> None:
        study = self._store.study
        try:
            self._store.apply(action, replace(study, corpus=edit(study.corpus)))
        except InputError as error:
            self.refused.emit(str(error))

    def go_to(self, row: int, column: int) -> None:
        index = self._model.index(max(0, min(row, self._model.rowCount() - 1)), column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def light(self, rows: Array | None) -> None:
        """Highlight rows, and scroll to the first if none is in sight."""
        self._model.lit = rows if rows is not None and len(rows) == self._model.rowCount() else None
        top, visible = max(0, self.rowAt(0)), self.viewport().height() // self.row_height
        if rows is not None and rows.any() and not rows[top : top + visible].any():
            self.verticalScrollBar().setValue(int(rows.argmax()))
        self.viewport().update()

    def add_row(self) -> None:
        self.change("add document", lambda corpus: corpus.with_cells({(len(corpus), LABEL): ""}))
        self.setFocus()
        self.go_to(self._model.rowCount(), LABEL)

    def remove_rows(self) -> None:
        rows, _ = self.selected()
        if len(rows):
            self.change("remove documents", lambda corpus: corpus.without(rows.tolist()))
        else:
            self.refused.emit("Select a cell in each document to remove.")

    def copy(self) -> None:
        self.copy_from(self._model.corpus.sheet)

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        """At the selection; with none, after the last document."""
        rows, columns = self.selected()
        block = split_clipboard(QGuiApplication.clipboard().text())
        column = columns[0] if columns else LABEL if any(len(cells) > 1 for cells in block) else TEXT
        self.change("paste", lambda corpus: corpus.pasted(rows.tolist() or [len(corpus)], column, block))

    def delete(self) -> None:
        """Whole rows go; other cells are emptied."""
        rows, columns = self.selected()
        if len(columns) == len(_HEADINGS):
            self.remove_rows()
        elif columns:
            self.change("clear cells", lambda corpus: corpus.pasted(rows.tolist(), columns[0], [[""]]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() is not QTableView.State.EditingState:
                self.go_to(cursor.row() + 1, cursor.column())
        elif key == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.selectRow(cursor.row())
        elif key == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """As in a spreadsheet, Enter moves down and Tab across. Tab from the last cell starts a new document."""
        super().closeEditor(editor, _Hint.NoHint)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        if hint is _Hint.SubmitModelCache:
            self.go_to(row + 1, column)
        elif hint is _Hint.EditNextItem and (row, column) == (self._model.rowCount() - 1, TEXT):
            self.add_row()
        elif hint in (_Hint.EditNextItem, _Hint.EditPreviousItem):
            self.go_to(*divmod(2 * row + column + (1 if hint is _Hint.EditNextItem else -1), 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rowCount():
            with QPainter(self.viewport()) as painter:
                area, hint = self.viewport().rect().toRectF(), "No documents. Add one, or paste some."
                painting.text(painter, area, hint, theme.font(12), theme.colours().muted, painting.CENTRE)

    def _type(self, row: int, column: int, text: str) -> None:
        self.change("edit document", lambda corpus: corpus.with_cells({(row, column): text}))

    def _spread(self) -> None:
        """All spare room goes to the texts."""
        self.setColumnWidth(LABEL, min(round(sum(self._widths[:1])) + 2 * self.padding, self.width() // 3 + 20))

    def _refresh(self) -> None:
        corpus, row, column = self._store.study.corpus, self.currentIndex().row(), self.currentIndex().column()
        if corpus is not self._model.corpus:
            self._model.show(corpus)
            if row >= 0 and not self.currentIndex().isValid():
                self.go_to(row, column)
            self.fit_columns([[*corpus.classes, "no label" * ("" in corpus.labels)]])


class _CellEditor(CellPainter):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=limits.CHARACTERS)  # the default would cut a long document short
        editor.setAccessibleName(_HEADINGS[index.column()])
        return editor
