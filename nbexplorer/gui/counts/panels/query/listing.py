"""The rows of an answer that the tiles have no room for."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbexplorer.core.models import REGISTRY
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present.sheet import Sheet

_FIRST_ROWS, _MOST_ROWS = 12, 1_000


class AnswerListing(QWidget):
    """It takes the height of its rows and scrolls with the panel, so a long one starts with only its first."""

    def __init__(self) -> None:
        super().__init__()
        self.table = SheetView("The whole answer", compact=True)
        self.table.show_every_row()
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.more = widgets.button("", self._switch, "link flush")
        self._note = widgets.label(role="note")
        self.setLayout(widgets.column(self.table, widgets.row(self.more, self._note, None), spacing=1))
        self._sheet, self._is_whole = Sheet("", []), False

    def show_sheet(self, sheet: Sheet, chosen: str) -> None:
        self._sheet = _narrowed(sheet, chosen)
        self._draw()

    def show_waiting(self) -> None:
        """Blank the cells but keep the rows, so that nothing below moves while the answer is worked out."""
        if sheet := self.table.sheet:
            blank = [replace(column, cells=["…"] * len(sheet)) for column in sheet.columns]
            self.table.show_sheet(replace(sheet, columns=blank))
        self.more.setEnabled(False)

    def _switch(self) -> None:
        self._is_whole = not self._is_whole
        self._draw()

    def _draw(self) -> None:
        sheet = self._sheet
        rows = min(len(sheet), _MOST_ROWS if self._is_whole else _FIRST_ROWS)
        self.table.show_sheet(sheet.part(np.arange(rows), range(len(sheet.columns))))
        self.table.setMinimumHeight((rows + 1) * self.table.row_height + 2)
        self.more.setText("Show fewer" if self._is_whole else f"Show more of the {len(sheet):,} rows")
        self.more.setEnabled(True)
        self.more.setVisible(len(sheet) > _FIRST_ROWS)
        widgets.show_text(self._note, f"Export › Answer has all {len(sheet):,}." if rows == _MOST_ROWS else "")


def _narrowed(sheet: Sheet, chosen: str) -> Sheet:
    """Return the sheet with short headings. With intervals, there is room only for the chosen model."""
    has_intervals = any(column.key == f"{chosen}_low" for column in sheet.columns)
    columns = []
    for column in sheet.columns:
        model, _, side = (column.key or "").rpartition("_")
        if column.key in REGISTRY:
            if column.key == chosen or not has_intervals:
                columns.append(replace(column, heading=REGISTRY[column.key].short_title))
        elif model == chosen:
            columns.append(replace(column, heading=side))
        elif model not in REGISTRY:
            columns.append(column)
    return replace(sheet, columns=columns)
