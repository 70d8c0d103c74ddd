"""The table of each model's statistics."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent

from nbexplorer.core import labels
from nbexplorer.core.present.sheet import Sheet
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets.sheet_view import SheetView

_SPARE = ("pearson", "kl_bits", "log_likelihood")  # G² says much the same as each of these


class StatisticsTable(SheetView):
    """Short of room it leaves out the columns that it can spare, so that p and BIC stay in sight."""

    def __init__(self) -> None:
        super().__init__("Fit statistics", compact=True)
        self._whole: Sheet | None = None
        self.note = widgets.label(role="muted", wrap=True)  # names what is left out
        self.note.hide()
        self.show_every_row()

    def show_sheet(self, sheet: Sheet | None) -> None:
        self._whole = sheet
        super().show_sheet(sheet)
        if sheet is None:
            return
        by_key, left_out = {column.key: column for column in sheet.columns}, []
        room = self.viewport().width()
        spare = _SPARE if "g_squared" in by_key and self.least_width > room else ()
        for key in spare:
            if key in by_key and self.natural_width > room:
                left_out.append(by_key.pop(key).heading)
                super().show_sheet(replace(sheet, columns=list(by_key.values())))
        note = f"For {labels.listing(left_out)}, widen the window or export the statistics." if left_out else ""
        widgets.show_text(self.note, note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.show_sheet(self._whole)
