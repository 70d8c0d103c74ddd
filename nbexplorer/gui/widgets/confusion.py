"""Confusion matrices, one under another, with a click through to the cases behind a number."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present.sheet import Sheet

_FIRST_NUMBER = 2  # the columns of the model and the actual class come before it
_LONG_HEADING = 20  # characters
_PROMPT_HEIGHT, _CASES_HEIGHT = 24, 80  # until a number is clicked, the matrices may have the room


def _with_narrow_headings(sheet: Sheet) -> Sheet:
    """Put each class under the word "Predicted", which leaves room for the names of the rows."""
    names, numbers = sheet.columns[:_FIRST_NUMBER], sheet.columns[_FIRST_NUMBER:]
    narrow = [replace(column, heading=column.heading.replace(" ", "\n", 1)) for column in numbers]
    return replace(sheet, columns=[*names, *narrow])


class Confusion(QWidget):
    chosen = Signal(int, int, int)  # which matrix, the actual class and the predicted one
    cleared = Signal()

    def __init__(self, table: Callable[[str], SheetView], noun: str) -> None:
        """`noun` is what the cases are, in the plural."""
        super().__init__()
        self._prompt, self._classes = f"Click a number to see the {noun} behind it.", 1
        self.matrices, self.cases = table("Confusion matrices"), table(f"The {noun} behind the chosen number")
        self.cases_title = widgets.Line("section")
        self.matrices.fill_cells(self._fill)
        self.matrices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.cases.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.cases.setMinimumHeight(_PROMPT_HEIGHT)
        layout = widgets.column(self.matrices, self.cases_title, self.cases)
        layout.setStretchFactor(self.cases, 1)
        self.setLayout(layout)
        self.matrices.selectionModel().currentChanged.connect(self._choose)
        self.matrices.clicked.connect(self._choose)  # the same cell again, to light its rows again

    def show_matrices(self, sheet: Sheet, classes: int) -> None:
        self._classes = classes
        is_long = any(len(column.heading) > _LONG_HEADING for column in sheet.columns[_FIRST_NUMBER:])
        # Qt would shorten a heading of two lines as if it were one.
        elide = Qt.TextElideMode.ElideNone if is_long else Qt.TextElideMode.ElideRight
        self.matrices.horizontalHeader().setTextElideMode(elide)
        self.matrices.show_sheet(_with_narrow_headings(sheet) if is_long else sheet)
        self._clear(self._prompt)

    def show_message(self, message: str) -> None:
        self.matrices.show_sheet(None)
        self._clear(message)

    def show_cases(self, sheet: Sheet) -> None:
        self.cases_title.setText(sheet.title)
        self.cases.show_sheet(sheet)
        self.cases.setMinimumHeight(_CASES_HEIGHT)

    def withhold_cases(self, reason: str) -> None:
        self.cases_title.setText("")
        self.cases.show_message(reason)

    def _clear(self, message: str) -> None:
        self.withhold_cases(message)
        self.cases.setMinimumHeight(_PROMPT_HEIGHT)
        self.cleared.emit()

    def _choose(self, cell: QModelIndex) -> None:
        if cell.column() < _FIRST_NUMBER:
            self._clear(self._prompt)
        else:
            self.chosen.emit(*divmod(cell.row(), self._classes), cell.column() - _FIRST_NUMBER)

    def _fill(self, row: int, column: int) -> QColor | None:
        """Right answers lie on each matrix's diagonal; the others are mistakes."""
        sheet, colours = self.matrices.sheet, theme.colours()
        if sheet is None or column < _FIRST_NUMBER:
            return None
        if column - _FIRST_NUMBER == row % self._classes:
            return theme.wash(colours.muted, 0.1)
        return QColor(colours.error_wash) if sheet.columns[column].cells[row] else None
