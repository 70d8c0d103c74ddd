"""The Earlier runs page."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.trials import Trials, ValidationRequest
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.validation.pages import ValidatePage
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.sheets import in_percent

_HOW = "A run keeps its settings, not its scores: all are scored again in the present bins, cases and folds."


class _RunsTable(SheetView):
    def _spread(self) -> None:
        """The scores take only the room that they need, and the settings all the rest."""
        super()._spread()
        widths = [round(width) + 2 * self.padding for width in self._widths[:-1]]
        if widths and (rest := self.viewport().width() - sum(widths)) > self.columnWidth(len(widths)):
            for column, width in enumerate([*widths, rest]):
                self.setColumnWidth(column, width)


class RunsPage(ValidatePage):
    title = "Earlier runs"

    def __init__(self, document: Document, trials: Trials) -> None:
        super().__init__()
        self._document, self._trials = document, trials
        self.table = _RunsTable("Earlier runs", compact=True)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.fill_cells(self._fill)
        self.go_back = widgets.button("Return to it", self._return, tip="Take up the chosen run's settings again.")
        self.forget = widgets.button("Forget all", self._forget, "link")
        self.in_full = widgets.Paragraph("", most_lines=3, most_lines_if_short=2)  # the table cuts settings short
        self.setLayout(widgets.column(widgets.row(self.go_back, None, self.forget), self.table, self.in_full))

        Live(self, document, self._request, self._draw, self._blank, slow=True)
        self.table.selectionModel().currentChanged.connect(self._follow)
        self.table.doubleClicked.connect(self._return)
        document.changed.connect(self._follow)
        self._follow()

    def _request(self, study: Study) -> partial[Sheet]:
        return partial(self._trials.compare, ValidationRequest.of(study), study.model, study.earlier_runs)

    def _draw(self, sheet: Sheet) -> None:
        self.table.show_sheet(in_percent(sheet))
        self._follow()
        self.offer(f"{sheet.note} {_HOW}", TableExport.of("Earlier Runs", sheet))

    def _blank(self, reason: str) -> None:
        self.table.show_message(reason)
        self._follow()
        self.offer("")

    def _fill(self, row: int, _column: int) -> QColor | None:
        return None if row else theme.wash(theme.colours().muted, 0.1)

    def _follow(self) -> None:
        study, sheet, row = self._document.study, self.table.sheet, self.table.currentIndex().row()
        text = ""
        if sheet:
            text = ": ".join(column.text(max(row, 0)) for column in (sheet.columns[0], sheet.columns[-1]))
        self.in_full.setText(text)
        self.go_back.setEnabled(row > 0)
        self.forget.setEnabled(bool(study.runs))

    def _return(self) -> None:
        study, row = self._document.study, self.table.currentIndex().row()
        if row > 0:
            self._document.apply("return to an earlier run", replace(study, settings=study.earlier_runs[row - 1]))

    def _forget(self) -> None:
        self._document.apply("forget the earlier runs", replace(self._document.study, runs=()))
