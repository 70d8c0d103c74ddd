"""The Errors page: one model's mistakes, the most confident first."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present.sheet import Sheet


class MistakesPage(QWidget):
    model_chosen = Signal(str)  # its key
    opened = Signal(int)  # a row of the sheet, by a double click or Enter

    def __init__(self, table: Callable[[str], SheetView], hint: str) -> None:
        """`hint` says what a double click does."""
        super().__init__()
        self._keys: list[str] = []
        self.model = widgets.Choice("The model whose mistakes are listed", characters=11)
        self.table = table("Mistakes")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        line = widgets.Line("muted")
        line.setText(hint)
        self.setLayout(widgets.column(widgets.row(self.model, line), self.table))
        self.model.activated.connect(lambda index: self.model_chosen.emit(self._keys[index]))
        self.table.doubleClicked.connect(lambda cell: self.opened.emit(cell.row()))

    def offer_models(self, titles: Mapping[str, str], current: str) -> None:
        """`titles` are by key, and `current` is a key."""
        self._keys = list(titles)
        self.model.offer(list(titles.values()), titles[current])

    def show_mistakes(self, sheet: Sheet) -> None:
        if len(sheet):
            self.table.show_sheet(sheet)
        else:
            self.table.show_message("This model gave no held-out case a wrong class.")

    def show_message(self, message: str) -> None:
        self.table.show_message(message)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self.table.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.table.hasFocus() and cell.isValid():
            self.opened.emit(cell.row())
        else:
            super().keyPressEvent(event)
