"""A read-only table that may hold classifiers or documents, or say why it is empty."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from nbexplorer.core.sheet import Sheet
from nbexplorer.core.text.settings import TITLES
from nbexplorer.gui import painting, theme
from nbexplorer.gui.tables import Index, SheetModel, SheetView, Table
from nbexplorer.gui.text.colours import SERIES

_BY_TITLE = {TITLES[key]: series for key, series in SERIES.items()}


class _TextModel(SheetModel):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        assert self.sheet is not None
        if role == Qt.ItemDataRole.ForegroundRole and self.sheet.columns[index.column()].key == "classifier":
            return theme.model_colour(_BY_TITLE[super().data(index)], text=True)
        found = super().data(index, role)
        return " ".join(found[:400].split()) if role == Qt.ItemDataRole.DisplayRole else found


class TextSheet(SheetView):
    """Classifiers have their colours. Documents, which come last, show on one line and take the room that is left."""

    def __init__(self, name: str, compact: bool = True) -> None:
        self._model = _TextModel()
        Table.__init__(self, name, self._model, compact)
        self.setTabKeyNavigation(False)
        self.message = ""

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.message = ""
        super().show_sheet(sheet)

    def show_message(self, message: str) -> None:
        """In place of the table."""
        self.show_sheet(None)
        self.message = message
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colours().muted))
            area = self.viewport().rect().adjusted(30, 0, -30, 0)
            painter.drawText(area, int(painting.CENTRE) | Qt.TextFlag.TextWordWrap, self.message)

    def _spread(self) -> None:
        if self.sheet is None or self.sheet.columns[-1].key != "text":
            super()._spread()
            return
        widths = [round(min(width, 120)) + 2 * self.padding + 4 for width in self._widths[:-1]]
        for column, width in enumerate([*widths, max(60, self.viewport().width() - sum(widths))]):
            self.setColumnWidth(column, width)
