"""The Confusion page: each model's matrix, and the cases behind any number of it."""

from functools import partial
from typing import Any

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui import widgets
from nbexplorer.gui.validation.pages import ResultsPage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.widgets.confusion import Confusion
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.sheets import ValidationSheets


class ConfusionPage(ResultsPage):
    title, has_room_for_scores_caption = "Confusion", True

    def __init__(self, validator: Validator[Any]) -> None:
        super().__init__(validator)
        self.confusion = Confusion(validator.new_table, validator.noun)
        self.setLayout(widgets.column(self.confusion))
        self.confusion.chosen.connect(self._find_cases)
        self.confusion.cleared.connect(self._hide_cases)

    def show_validation(self, sheets: ValidationSheets[Any]) -> None:
        try:
            self.confusion.show_matrices(sheets.confusion_on_screen(), len(sheets.found.target))
        except InputError as error:
            self.confusion.show_message(str(error))

    def show_reason(self, reason: str) -> None:
        self.confusion.show_message(" ")  # the caption has the reason

    def _blank(self, reason: str) -> None:
        self.confusion.withhold_cases(reason)

    def _hide_cases(self) -> None:
        self._validator.store.worker.drop(self)
        self.offer("")
        self._validator.light(None)

    def _find_cases(self, model: int, actual: int, predicted: int) -> None:
        validator, sheets = self._validator, self._validator.sheets
        assert sheets
        key, data, is_in_data = list(sheets.found.predictions)[model], validator.data, validator.test_name is None

        def find() -> tuple[Sheet, Array | None]:
            rows, sheet = sheets.in_cell(key, actual, predicted)
            return sheet, validator.rows_like(data, sheets.found.cases, rows) if is_in_data else None

        self._work_out(find, partial(self._show_cases, data))

    def _show_cases(self, data: object, found: tuple[Sheet, Array | None]) -> None:
        sheet, rows = found
        self.confusion.show_cases(sheet)
        self.offer("", TableExport.of(f"{self._validator.noun.title()} Behind the Number", sheet))
        if rows is not None and data is self._validator.data:  # it may have been edited meanwhile
            self._validator.light(rows, f"Highlighted: {sheet.title}")
