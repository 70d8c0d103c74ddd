"""The Tables view."""

from dataclasses import replace
from functools import partial

from nbexplorer.core.explain.cautions import untyped_note
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present import listings
from nbexplorer.present.histogram import curve_note
from nbexplorer.present.sheet import Kind, Sheet

_OWN, _FULL, _CURVES = "Probability tables", "Full distribution", "Normal curves"
_AREAS = "an entry is not counted, but is the area under the curve in that bin"
_BESIDE = 5  # variables that fit before the numbers
_MOST_ROWS = 5_000  # an export has them all


class TablesView(View):
    has_solution = True

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.which = widgets.Segments("Table", (_OWN, _FULL, _CURVES))
        self._document = document
        self._heading = widgets.Line("muted")
        self._heading.setAlignment(painting.RIGHT)
        self.table = SheetView("Probability tables")
        self.lay_out([self.which, self._heading], self.table)
        live = Live(self, document, self._request, self._draw, self._blank)
        self.which.chosen.connect(live.refresh)

    def _request(self, study: Study) -> partial[Sheet]:
        models = study.models
        has_curves = any(model.curves for model in models.values())
        self.which.buttons[_CURVES].setVisible(has_curves)
        if self.which.current == _CURVES and has_curves:
            self._whole = partial(listings.curves, models)
            return self._whole
        if self.which.current == _CURVES:
            self.which.choose(_OWN)
        if self.which.current == _OWN:
            self._whole = partial(listings.probability_tables, study.chosen_model)
        elif study.table.configuration_count > _MOST_ROWS:
            self._whole = partial(listings.observed, models)
        else:
            self._whole = partial(listings.distribution, models)
            return self._whole
        return partial(self._whole, most=_MOST_ROWS)

    def _draw(self, sheet: Sheet) -> None:
        if sum(column.kind is Kind.TEXT for column in sheet.columns) > _BESIDE:  # or the numbers are out of sight
            sheet = replace(sheet, columns=sorted(sheet.columns, key=lambda column: column.kind is Kind.TEXT))
        self.table.show_sheet(sheet)
        self._heading.setText(sheet.title)
        note = sheet.note
        if self.which.current == _OWN:
            note = f"{note} {curve_note(self._document.study.chosen_model, _AREAS)}".strip()
        note = f"{note} {untyped_note(self._document.study.data)}".strip()
        self.offer("table", note, TableExport(sheet.title.title(), self._whole))

    def _blank(self, reason: str) -> None:
        self.table.show_message(reason)
        self.offer("table", "")
