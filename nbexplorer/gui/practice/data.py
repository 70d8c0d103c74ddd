"""The data beside the question. It can be read and copied, but not edited."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy

from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui import widgets
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.present.practice_data import Light, Listing

_TINT = 0.36  # of the highlight colour
_LOW_ROW, _TALL_ROW = 22, 33
_AROUND_ROWS = 160  # the height of the title, the headings, and two sentences


class DataPanel(widgets.Panel):
    def __init__(self, worker: Worker) -> None:
        super().__init__("Data")
        self._worker = worker
        self._listing: Listing | None = None
        self.lit: Light | None = None
        self.title, self._size = widgets.Line("title"), widgets.label(role="muted")
        self.table = SheetView("Data for the question", model=InOneInk())
        self.table.text_size = 14
        self.table.fill_cells(self._fill)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.caption = widgets.Paragraph("muted", most_lines=4, most_lines_if_short=3)
        self.facts = widgets.Paragraph("muted", most_lines=6, most_lines_if_short=3)
        head = widgets.row(self.title, self._size, margins=(12, 11, 12, 6))
        foot = widgets.column(self.caption, None, self.facts, spacing=4, margins=(12, 10, 12, 10))
        layout = widgets.column(head, self.table, foot, spacing=0)
        layout.setStretchFactor(self.table, 1000)  # the rest goes below the caption only once every row is in sight
        layout.setStretchFactor(foot, 1)
        self.setLayout(layout)
        self.first_stop = self.table

    def show_listing(self, listing: Listing) -> None:
        self._listing = listing
        self._size.setText(listing.size)
        self.table.horizontalHeader().setVisible(not listing.headings)
        self.table.show_sheet(listing.sheet)
        self.table.scrollToTop()
        self.fit_height()

    def show_message(self, message: str) -> None:
        self._listing = None
        self._size.clear()
        self.table.show_message(message)
        self.unlight()

    def light(self, find: Callable[[Listing], Light | None]) -> None:
        """Light what `find` returns. It runs on the worker, since it may go through a million rows."""
        listing = self._listing
        if listing is None or not self._worker.start(
            self, "Finding the rows…", lambda: find(listing), self._show_light, lambda _error: None
        ):
            self._show_light(None)

    def unlight(self) -> None:
        self._worker.drop(self)
        self._show_light(None)

    def fit_height(self) -> None:
        """Make the rows as tall as they can be with all of them in sight."""
        table, rows = self.table, max(1, self.table.model().rowCount())
        table.row_height = min(_TALL_ROW, max(_LOW_ROW, (self.height() - _AROUND_ROWS) // rows))
        table.verticalHeader().setDefaultSectionSize(table.row_height)
        header = 0 if table.horizontalHeader().isHidden() else table.horizontalHeader().sizeHint().height()
        bar = table.horizontalScrollBar().sizeHint().height() if table.least_width > self.width() - 2 else 0
        table.setMaximumHeight(min(self.height(), header + bar + max(3, rows) * table.row_height))
        self.caption.wrap()
        self.facts.wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_height()

    def _show_light(self, light: Light | None) -> None:
        self.lit = light
        self.caption.setText(light.caption if light else "")
        self.table.viewport().update()
        if light and light.darker.any():
            self._bring_into_sight(np.flatnonzero(light.darker))

    def _bring_into_sight(self, rows: Array) -> None:
        top = self.table.rowAt(0)
        in_sight = (top <= rows) & (rows < top + self.table.viewport().height() // self.table.row_height)
        if not in_sight.any():
            self.table.scrollTo(
                self.table.model().index(int(rows[0]), 0), QAbstractItemView.ScrollHint.PositionAtCenter
            )

    def _fill(self, row: int, column: int) -> QColor | None:
        colours, light = theme.colours(), self.lit
        if self._listing and row in self._listing.headings:
            return QColor(colours.sunken)
        if light and light.darker[row] and (light.columns is None or column in light.columns):
            return QColor(colours.highlight)
        return theme.wash(colours.highlight, _TINT) if light and light.tinted[row] else None
