"""The Errors page: the chosen model's mistakes, the most confident first."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui import widgets
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.validation.pages import ResultsPage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.sheets import ValidationSheets


class MistakesPage(ResultsPage):
    title = "Errors"

    def __init__(self, validator: Validator[Any]) -> None:
        super().__init__(validator)
        self._places: Array = np.zeros(0, dtype=int)  # among the predictions, one for each row of the list
        self.model = widgets.Choice("The model whose mistakes are listed", characters=11)
        self.table = validator.new_table("Mistakes")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        hint = widgets.Line("muted")
        hint.setText(validator.hint)
        self.setLayout(widgets.column(widgets.row(self.model, hint), self.table))
        self.model.activated.connect(lambda index: validator.choose_model(list(validator.titles)[index]))
        self.table.doubleClicked.connect(lambda cell: self._open(cell.row()))
        validator.store.changed.connect(self._follow_the_chosen_model)

    def show_validation(self, sheets: ValidationSheets[Any]) -> None:
        self._key = self._validator.store.study.model
        if self._key in sheets.found.predictions:
            self._show_choices()
            self._work_out(partial(sheets.mistakes_on_screen, self._key), partial(self._draw, sheets, self._key))
        else:  # its validation has failed, or is on the way
            self.show_reason(self._validator.reason or WORKING)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self.table.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.table.hasFocus() and cell.isValid():
            self._open(cell.row())
        else:
            super().keyPressEvent(event)

    def _show_choices(self) -> None:
        titles = self._validator.titles
        self.model.offer(list(titles.values()), titles[self._validator.store.study.model])

    def _blank(self, reason: str) -> None:
        self.table.show_message(reason)
        self.offer("")

    def _draw(self, sheets: ValidationSheets[Any], key: str, found: tuple[Array, Sheet]) -> None:
        self._places, sheet = found
        if len(sheet):
            self.table.show_sheet(sheet)
            self.offer(sheet.note, TableExport("Mistakes", partial(sheets.mistakes, key)))
        else:
            self.table.show_message(f"This model gave none of the held-out {self._validator.noun} a wrong class.")
            self.offer(sheet.note)

    def _open(self, place: int) -> None:
        assert self._validator.sheets
        found = self._validator.sheets.found
        self._validator.open_case(found.cases, int(found.rows[self._places[place]]))
