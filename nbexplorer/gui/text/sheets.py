"""A read-only table that may hold classifiers or documents."""

from typing import Any

from PySide6.QtCore import Qt

from nbexplorer.core.text.settings import TITLES
from nbexplorer.gui.text.colours import HUES
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.sheet_view import SheetModel, SheetView
from nbexplorer.gui.widgets.tables import Index
from nbexplorer.present.sheet import Kind

_LABEL_WIDTH = 120
_BY_TITLE = {TITLES[key]: series for key, series in HUES.items()}


def one_line(text: str) -> str:
    """The start of a document, with its line breaks and runs of spaces as single spaces."""
    return " ".join(text[:400].split())


class _TextModel(SheetModel):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        assert self.sheet is not None
        if role == Qt.ItemDataRole.ForegroundRole and self.sheet.columns[index.column()].key == "classifier":
            return theme.series_colour(_BY_TITLE[super().data(index)], text=True)
        found = super().data(index, role)
        return one_line(found) if role == Qt.ItemDataRole.DisplayRole else found


class TextSheet(SheetView):
    """A table that shows classifiers in their colours, and gives a last column of documents all the spare room."""

    def __init__(self, name: str, compact: bool = True) -> None:
        super().__init__(name, compact, _TextModel())

    def _spread(self) -> None:
        if self.sheet is None or self.sheet.columns[-1].key != "text":
            super()._spread()
            self._narrow_long_texts()
            return
        widths = [round(min(width, _LABEL_WIDTH)) + 2 * self.padding + 4 for width in self._widths[:-1]]
        for column, width in enumerate([*widths, max(60, self.viewport().width() - sum(widths))]):
            self.setColumnWidth(column, width)

    def _narrow_long_texts(self) -> None:
        """In a table that is too wide, one long word or label must not push all the numbers out of sight."""
        room = self.viewport().width()
        if self.sheet is None or self.horizontalHeader().length() <= room:
            return
        for at, column in enumerate(self.sheet.columns):
            if column.kind is Kind.TEXT:
                self.setColumnWidth(at, min(self.columnWidth(at), max(_LABEL_WIDTH, room // 3)))
