"""The features, each with a tick box and what it is worth."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem, QTableView

from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.sheet_view import SheetModel, SheetView
from nbexplorer.gui.widgets.tables import CellPainter, Index, Table
from nbexplorer.present.sheet import Column, Kind, Sheet

_Role = Qt.ItemDataRole
_TICK, _NAME, _BITS, _CHANGE = range(4)


class _Model(SheetModel):
    used: Collection[str] = ()

    def name(self, index: Index) -> str:
        assert self.sheet
        return str(self.sheet.columns[_NAME].cells[index.row()])

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        assert self.sheet
        cell = self.sheet.columns[index.column()].cells[index.row()]
        if index.column() == _TICK and role == _Role.CheckStateRole:
            return Qt.CheckState.Checked if self.name(index) in self.used else Qt.CheckState.Unchecked
        if index.column() == _NAME and role == _Role.ForegroundRole and cell not in self.used:
            return QColor(theme.colours().muted)
        if index.column() == _BITS and role == _Role.DisplayRole and isinstance(cell, float):
            return f"{cell:.3f}"
        if index.column() == _CHANGE and isinstance(cell, float) and cell:
            if role == _Role.DisplayRole:
                return (f"{cell:+,.0f}" if abs(cell) >= 100 else f"{cell:+.3g}").replace("-", "−")
            if role == _Role.ForegroundRole and cell < 0:
                return QColor(theme.colours().success)
        return super().data(index, role)


class _TickPainter(CellPainter):
    """Paints a tick box like the theme's others."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._tick = QIcon(str(theme.ASSETS / "check.svg"))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        colours, box = theme.colours(), QRect(option.rect.left() + 7, option.rect.center().y() - 7, 15, 15)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.data(_Role.CheckStateRole) == Qt.CheckState.Checked:
            painting.box(painter, QRectF(box), 4, colours.accent_fill)
            self._tick.paint(painter, box)
        else:
            painting.box(painter, QRectF(box), 4, colours.surface, colours.outline)
        painter.restore()


class FeatureList(SheetView):
    toggled = Signal(str)  # a feature's name

    def __init__(self) -> None:
        self._ticks = _Model()
        super().__init__("Features", compact=True, model=self._ticks)
        self.setItemDelegateForColumn(_TICK, _TickPainter(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

    def show_worth(self, worth: Sheet) -> None:
        """`worth` is from `features.worth`. Its last column is the change in what the choices go by."""
        names, used, bits, *_, changes = (column.cells for column in worth.columns)
        columns = [
            Column("Use", [""] * len(worth)),
            Column("Feature", names),
            Column("Bits", [round(each, 3) for each in bits], Kind.NUMBER),
            Column(
                "If switched" if "no" in list(used) else "If dropped", [round(each, 4) for each in changes], Kind.AMOUNT
            ),
        ]
        self.show_sheet(Sheet(worth.title, columns))

    def show_sheet(self, sheet: Sheet | None) -> None:
        """The current row stays, so that the keys can go on down the list."""
        row = self.currentIndex().row()
        super().show_sheet(sheet)
        self.setAutoScroll(False)
        self.setCurrentIndex(self.model().index(row, _NAME))
        self.setAutoScroll(True)

    def tick(self, used: Collection[str]) -> None:
        self._ticks.used = used
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        cell = self.indexAt(event.position().toPoint())
        if cell.column() == _TICK and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(self._ticks.name(cell))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.toggled.emit(self._ticks.name(self.currentIndex()))
        else:
            super().keyPressEvent(event)
