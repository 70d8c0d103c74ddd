"""How tables look and copy."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui import widgets
from nbexplorer.gui.state.worker import Cancelled, Worker
from nbexplorer.gui.widgets import dialogs, painting, theme
from nbexplorer.io import export
from nbexplorer.present.sheet import Sheet

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
T = TypeVar("T")
_TIGHT = 5
_LARGE = 100_000  # cells, or characters of text
_Role = Qt.ItemDataRole


class CellPainter(QStyledItemDelegate):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect = theme.colours(), QRectF(option.rect)
        selected = option.state & QStyle.StateFlag.State_Selected
        fill = QColor(colours.selection) if selected else index.data(_Role.BackgroundRole)
        if fill:
            painter.fillRect(rect, fill)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), theme.wash(colours.border, 0.55))
        self.paint_text(painter, rect.adjusted(self._table.padding, 0, -self._table.padding, 0), index)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painting.box(painter, rect.adjusted(0, 0, -1, -1), 0, None, colours.accent)

    def paint_text(self, painter: QPainter, rect: QRectF, index: Index) -> None:
        align = Qt.AlignmentFlag(
            index.model().headerData(index.column(), Qt.Orientation.Horizontal, _Role.TextAlignmentRole)
        )
        font = theme.font(self._table.text_size, tabular=align == painting.RIGHT)
        painting.text(painter, rect, index.data() or "", font, index.data(_Role.ForegroundRole), align)


class Table(QTableView):
    """Stays quick with a million rows: nothing here visits every row or every selected cell."""

    when_empty = ""
    keeps_headings_whole = False  # by scrolling sideways, where others would shorten them

    def __init__(self, name: str, model: QAbstractTableModel, compact: bool = False) -> None:
        super().__init__()
        self.text_size, self._padding, self.row_height = (12, _TIGHT, 22) if compact else (13, 10, 25)
        self.padding = self._padding
        self.horizontalHeader().setProperty("compact", compact)
        self.setAccessibleName(name)
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(CellPainter(self))
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(1)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        # A header that shares the view's selection asks every row whether it is selected, at each repaint.
        header.setSelectionModel(QItemSelectionModel(model, header))
        self.horizontalScrollBar().rangeChanged.connect(lambda: self.updateGeometry())  # the bar needs room
        self._widths: list[float] = []
        self._least: list[float] = []

    def fit_columns(self, samples: Sequence[Sequence[str]]) -> None:
        """Size each column for its heading and some of its texts."""
        self._widths, self._least = [], []
        for column, texts in enumerate(samples):
            header = partial(self.model().headerData, column, Qt.Orientation.Horizontal)
            font = theme.font(self.text_size, tabular=True)
            cells = max(painting.width(text, font) for text in ["", *sorted(texts, key=len)[-3:]]) + 2
            heading = max(painting.width(line, theme.font(12, bold=True)) for line in header().split("\n"))
            whole = max(cells, heading + 2)
            self._widths.append(min(whole, 320))
            is_number = header(_Role.TextAlignmentRole) == int(painting.RIGHT)
            if (
                is_number or whole < 48 or self.keeps_headings_whole
            ):  # a number must stay whole, and a short text has nothing to spare
                self._least.append(whole)
            else:
                self._least.append(max(28, min(cells, 58)))
        self._spread()

    @property
    def natural_width(self) -> int:
        return round(sum(self._widths) + 2 * self._padding * len(self._widths))

    @property
    def least_width(self) -> int:
        """The least width at which the table does not scroll sideways."""
        return round(sum(self._least) + 2 * _TIGHT * len(self._least))

    @property
    def rows_in_sight(self) -> range:
        last = self.rowAt(self.viewport().height())  # past the last row, Qt says −1
        return range(max(0, self.rowAt(0)), last + 1 or self.model().rowCount())

    def selected(self) -> tuple[Array, list[int]]:
        """Return the rows and the columns that the selection touches."""
        rows = np.zeros(self.model().rowCount(), dtype=bool)
        columns: set[int] = set()
        selection = self.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            rows[part.top() : part.bottom() + 1] = True
            columns.update(range(part.left(), part.right() + 1))
        return np.flatnonzero(rows), sorted(columns)

    def copy_from(self, sheet: Callable[[], Sheet]) -> None:
        """Copy the selection as Excel does. The headings come too when everything is selected."""
        rows, columns = self.selected()
        everything = (len(rows), len(columns)) == (self.model().rowCount(), self.model().columnCount())
        if len(rows):
            with suppress(Cancelled):
                text = self.wait_for("Copying…", lambda: export.as_text(sheet().part(rows, columns), ".tsv"))
                QGuiApplication.clipboard().setText(text if everything else text.partition("\n")[2])

    @property
    def is_large(self) -> bool:
        return self.model().rowCount() * self.model().columnCount() > _LARGE

    def wait_for(self, title: str, work: Callable[[], T], text: str = "") -> T:
        """Return the result of `work`. It runs on the window's worker if the table, or a `text` it reads, is large."""
        worker = self.window().findChild(Worker)
        if worker and (self.is_large or len(text) > _LARGE):
            return dialogs.wait_for(self, worker, title, work)
        return work()

    def copy(self) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painting.message(painter, QRectF(self.viewport().rect()), self.when_empty)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        """Share out spare room. Short of it, tighten the padding, then shorten texts, and only then scroll."""
        room, count = self.viewport().width(), max(1, len(self._widths))
        self.padding = self._padding if self.natural_width <= room else _TIGHT
        widgets.set_flag(self.horizontalHeader(), "tight", self.padding == _TIGHT)
        widths, least = np.array(self._widths) + 2 * self.padding, np.array(self._least) + 2 * self.padding
        if least.sum() <= room < widths.sum():
            widths = least + (widths - least) * (room - least.sum()) / (widths - least).sum()
        edges = np.floor(np.cumsum([0, *(widths + max(0, room - widths.sum()) / count)]) + 1e-6)
        for column, width in enumerate(np.diff(edges)):
            self.setColumnWidth(column, int(width))
