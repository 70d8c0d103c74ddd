"""The count table's spreadsheet: typing, keys, the clipboard, and refusals shown in place."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyleOptionViewItem, QTableView, QWidget

from nbexplorer.core import edits, tables
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import count_text
from nbexplorer.core.ratios import Array
from nbexplorer.core.table import CountTable
from nbexplorer.gui import painting, theme, widgets
from nbexplorer.gui.counts.grid_model import GridModel
from nbexplorer.gui.document import Document
from nbexplorer.gui.tables import CellPainter, Index, Table
from nbexplorer.io.cells import split_block
from nbexplorer.io.reading import count_heading

_Hint = QAbstractItemDelegate.EndEditHint


class Grid(Table):
    def __init__(self, document: Document) -> None:
        self._model = GridModel(document.study.table)
        super().__init__("Count table", self._model)
        self._document = document
        self._shown: tuple[CountTable, str] | None = None
        self._sorting = False
        self.setItemDelegate(_CellEditor(self))
        trigger = QTableView.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.DoubleClicked | trigger.EditKeyPressed)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

        self.refusal = widgets.label(role="refusal", wrap=True)
        self.refusal.setParent(self)
        self.refusal.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.refusal.hide()
        self._refusal_timer = QTimer(self, singleShot=True, interval=8_000)
        self._refusal_timer.timeout.connect(self.refusal.hide)

        # Where the Count column can scroll out of sight, the row headings repeat it.
        margin = self.verticalHeader()
        margin.setSelectionModel(QItemSelectionModel(self._model, margin))
        margin.setDefaultAlignment(painting.RIGHT)
        self.horizontalScrollBar().rangeChanged.connect(self._show_margin)

        self._model.typed.connect(self._type)
        self._model.sort_asked.connect(self.sort_by)
        document.pointed.connect(self._light)
        document.opened.connect(self._rewind)
        document.changed.connect(self._refresh)

    def change(self, action: str, edit: Callable[[CountTable], CountTable]) -> bool:
        """Edit the table, or say beside the cell why not."""
        try:
            self._document.edit(action, edit)
        except InputError as error:
            self._refuse(error)
            return False
        return True

    def go_to(self, row: int, column: int) -> None:
        last_row, last_column = self._model.rowCount() - 1, self._model.columnCount() - 1
        index = self._model.index(min(row, last_row), min(column, last_column))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def point_out_repeats(self, row: int) -> None:
        table = self._model.table
        alike = table.matching([{at: frozenset({int(column[row])}) for at, column in enumerate(table.columns)}])
        if alike.sum() > 1:
            self._document.point_at(alike, "The highlighted rows have the same values, so their counts add up.")

    def sort_by(self, column: int, descending: bool) -> None:
        self._sorting = True
        self._model.arrows = {column: "↓" if descending else "↑"}
        self.change(
            "sort", lambda table: self.wait_for("Sorting…", partial(edits.sort_rows, table, column, descending))
        )
        self._sorting = False

    def copy(self) -> None:
        table = self._model.table
        self.copy_from(lambda: tables.listed_counts(table, count_heading(table)))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        rows, columns = self.selected()
        text = QGuiApplication.clipboard().text()
        self.change("paste", lambda table: edits.paste(table, rows.tolist() or [0], columns or [0], split_block(text)))

    def delete(self) -> None:
        """Whole rows go; counts become 0."""
        rows, columns = self.selected()
        if len(columns) == self._model.columnCount():
            self.remove_rows()
        elif self._model.columnCount() - 1 in columns:
            self.change("clear counts", lambda table: edits.zero_counts(table, rows))
        elif columns:
            self._refuse(InputError(edits.BLANK_VALUE))

    def remove_rows(self) -> None:
        rows, _ = self.selected()
        if len(rows):
            self.change("remove rows", lambda table: edits.remove_rows(table, rows))
        else:
            self._refuse(InputError("Select a cell in each row to remove."))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.refusal.hide()
        key, standard = event.key(), QKeySequence.StandardKey
        if event.matches(standard.Paste):
            self.paste()
        elif event.matches(standard.Cut):
            self.cut()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() is not QTableView.State.EditingState:
                self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif key == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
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
        """As in a spreadsheet, Enter moves down and Tab across. A refused entry keeps the cursor where it is."""
        super().closeEditor(editor, _Hint.NoHint)
        if self.refusal.isVisible():
            return
        if hint is _Hint.SubmitModelCache:
            self._step(1)
        elif hint in (_Hint.EditNextItem, _Hint.EditPreviousItem):
            move = (
                QTableView.CursorAction.MoveNext if hint is _Hint.EditNextItem else QTableView.CursorAction.MovePrevious
            )
            target = self.moveCursor(move, Qt.KeyboardModifier.NoModifier)
            self.go_to(target.row(), target.column())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rowCount():
            with QPainter(self.viewport()) as painter:
                area, hint = self.viewport().rect().toRectF(), "No rows. Add one, or paste some."
                painting.text(painter, area, hint, theme.font(12), theme.colours().muted, painting.CENTRE)

    def _step(self, rows: int) -> None:
        self.go_to(max(0, self.currentIndex().row() + rows), self.currentIndex().column())

    def _type(self, row: int, column: int, text: str) -> None:
        changed = self.change("edit cell", lambda table: edits.set_cells(table, [row], {column: [text]}))
        if changed and column < len(self._model.table.variables):
            self.point_out_repeats(row)

    def _refuse(self, error: InputError) -> None:
        if isinstance(error, edits.CellError):
            self.go_to(error.row, error.column)
        cell = self.visualRect(self.currentIndex()).translated(self.viewport().pos())
        self.refusal.setText(str(error))
        width = min(self.width() - 16, round(painting.width(str(error), theme.font(12))) + 24)
        height = self.refusal.heightForWidth(width)
        top = cell.bottom() + 3 if cell.bottom() + 3 + height <= self.height() else max(0, cell.top() - height - 2)
        self.refusal.resize(width, height)
        self.refusal.move(QPoint(max(8, min(cell.left(), self.width() - width - 8)), top))
        self.refusal.show()
        self.refusal.raise_()
        self._refusal_timer.start()
        self._document.said.emit(str(error))

    def _light(self, rows: Array | None) -> None:
        """Highlight rows, and bring the one with the highest count into sight."""
        self._model.lit = rows if rows is not None and len(rows) == self._model.rowCount() else None
        top, visible = max(0, self.rowAt(0)), self.viewport().height() // self.row_height
        if (lit := self._model.lit) is not None and lit.any():
            heaviest = int(((self._model.table.units + 1) * lit).argmax())
            if not top <= heaviest < top + visible:
                self.scrollTo(self._model.index(heaviest, max(0, self.columnAt(0))))
        self.viewport().update()

    def _show_margin(self) -> None:
        margin = self.verticalHeader()
        margin.setVisible(self.horizontalScrollBar().maximum() > margin.width() * margin.isVisible())

    def _rewind(self) -> None:
        self.reset()
        self._refresh()
        self.scrollToTop()
        if not self._model.table.total:  # a new table, waiting for its counts
            self.setFocus()
            self.go_to(0, self._model.columnCount())

    def _refresh(self) -> None:
        study = self._document.study
        if self._shown == (study.table, study.class_name):
            return
        table, _ = self._shown = (study.table, study.class_name)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        self.refusal.hide()
        self._model.show(table, study.class_name)
        self.verticalHeader().viewport().update()
        if row >= 0 and not self.currentIndex().isValid():
            self.go_to(row, column)
        if not self._sorting:
            self._model.arrows = {}
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        counts = [count_text(table.count(row)) for row in range(min(len(table), 40))]
        self.fit_columns([*(variable.values for variable in table.variables), [*counts, count_text(table.total)]])


class _CellEditor(CellPainter):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        if index.column() == index.model().columnCount() - 1:
            editor.setAlignment(painting.RIGHT)
        editor.setAccessibleName(index.model().headerData(index.column(), Qt.Orientation.Horizontal))
        return editor
