"""The read-only view of a sheet."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy

from nbexplorer.core.models import REGISTRY
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.tables import ROOT, Index, Table
from nbexplorer.present import bidi
from nbexplorer.present.sheet import Column, Kind, Sheet

_Role = Qt.ItemDataRole


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.fill: Callable[[int, int], QColor | None] = lambda _row, _column: None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if self.sheet is None or parent.isValid() else len(self.sheet)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if self.sheet is None or parent.isValid() else len(self.sheet.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        assert self.sheet is not None
        column = self.sheet.columns[index.column()]
        if role == _Role.DisplayRole:
            return column.text(index.row())
        if role == _Role.BackgroundRole:
            return self.fill(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return widgets.tooltip(column.in_full(index.row()))
        if role == _Role.ForegroundRole:
            return _ink(column, index.row())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or self.sheet is None or section >= len(self.sheet.columns):
            return None
        column = self.sheet.columns[section]
        if role == _Role.TextAlignmentRole:
            if column.kind is not Kind.TEXT:
                return int(painting.RIGHT)
            # Flush left, a word would run into the number before it.
            after_number = section and self.sheet.columns[section - 1].kind is not Kind.TEXT
            return int(painting.CENTRE if after_number and column.key != "text" else painting.LEFT)
        if role == _Role.ToolTipRole:
            return widgets.tooltip(column.heading)
        return bidi.for_display(column.heading) if role == _Role.DisplayRole else None


class InOneInk(SheetModel):
    """For numbers that are written out as text, which must not be grey like a remark among numbers."""

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return None if role == _Role.ForegroundRole else super().data(index, role)


def _ink(column: Column, row: int) -> QColor | None:
    """Return a cell's colour: its model's, red for a probability of 0, or grey for any other 0 and for a remark."""
    if column.key == "model" and column.cells[row] in REGISTRY:
        return theme.model_colour(column.cells[row], text=True)
    if column.kind is Kind.TEXT:
        return None
    cell = column.cells[row]
    if column.key in (*REGISTRY, "probability") and cell == 0:
        return QColor(theme.colours().error)
    if isinstance(cell, str) or cell == 0:
        return QColor(theme.colours().muted)
    return theme.model_colour(column.key, text=True) if column.key in REGISTRY else None


class SheetView(Table):
    def __init__(self, name: str, compact: bool = False, model: SheetModel | None = None) -> None:
        self._model = model or SheetModel()
        super().__init__(name, self._model, compact)
        self.setTabKeyNavigation(False)

    @property
    def sheet(self) -> Sheet | None:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet | None) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.sheet, self.when_empty = sheet, ""
        self._model.endResetModel()
        if sheet is None:
            self.fit_columns([])
        else:
            some_rows = range(0, len(sheet), 1 + len(sheet) // 40)
            self.fit_columns([[column.text(row) for row in some_rows] for column in sheet.columns])
        self.verticalScrollBar().setValue(scrolled)
        self.updateGeometry()

    def fill_cells(self, fill: Callable[[int, int], QColor | None]) -> None:
        self._model.fill = fill

    def show_message(self, message: str) -> None:
        """Show a message in place of the table."""
        self.show_sheet(None)
        self.when_empty = message

    def show_every_row(self) -> None:
        """Take just the height that the rows need, and never scroll down. This suits a table of a few rows."""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def dim(self) -> None:
        """Keep the table's shape while its numbers are out of date, but not the numbers."""
        if (sheet := self.sheet) is not None:
            columns = [c if c.kind is Kind.TEXT else replace(c, cells=["…"] * len(sheet)) for c in sheet.columns]
            self.show_sheet(replace(sheet, columns=columns))

    def dim_models(self, keys: Iterable[str]) -> None:
        """Dim a table that has a row for each model. These models may differ from those that it last showed."""
        models = Column("Model", list(keys), key="model")
        numbers = [] if self.sheet is None else self.sheet.columns[1:]
        self.show_sheet(Sheet("", [models, *(replace(each, cells=["…"] * len(models.cells)) for each in numbers)]))

    def copy(self) -> None:
        if (sheet := self.sheet) is not None:
            self.copy_from(lambda: sheet)

    def sizeHint(self) -> QSize:
        scroll_bar = self.horizontalScrollBar()
        bar = scroll_bar.sizeHint().height() if scroll_bar.maximum() else 0
        rows = self.row_height * min(self._model.rowCount(), 20)
        return QSize(self.natural_width, self.horizontalHeader().sizeHint().height() + rows + bar)
