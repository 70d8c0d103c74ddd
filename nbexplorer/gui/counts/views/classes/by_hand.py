"""EM by hand: starting values to type, a column for each step, and the chosen step's working in the panel below."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QWidget

from nbexplorer.core.analysis.em_by_hand import MOST_STEPS, EmRun, em_run, with_entry
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document, EmStep
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet, SpreadsheetModel
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.gui.workspace.exporting import Export, TableExport
from nbexplorer.present import em_by_hand as words

_Role = Qt.ItemDataRole
_START = 1  # the column of the starting values, after the entries' names
_COLUMNS = 6  # that there are at least, so that the table holds still as the first steps are taken


class ByHandPage(QWidget):
    def __init__(self, document: Document, hidden_name: Callable[[], str | None]) -> None:
        super().__init__()
        self._document, self._hidden_name = document, hidden_name
        self.taken, self.shown, self._is_in_sight = 0, 0, False
        self._cells = _Steps()
        self.table = _StepsTable(self._cells)
        self.caption = widgets.Paragraph("muted", most_lines=2, most_lines_if_short=2)
        step = widgets.button("Step", partial(self._take, 1), tip="One E step and one M step")
        ten = widgets.button("10 steps", partial(self._take, 10))
        self.buttons = widgets.holding(widgets.row(step, ten, widgets.button("Reset", self._reset, "link")))
        self.setLayout(widgets.column(self.table, self.caption))
        self.live = Live(self, document, self._request, self._draw, self._blank)
        self._cells.typed.connect(self._type)
        self.table.selectionModel().currentColumnChanged.connect(lambda at: self._show_step(at.column() - _START))
        document.opened.connect(self._reset)

    @property
    def exports(self) -> list[Export]:
        return [TableExport("Steps of EM", partial(words.steps_sheet, run))] if (run := self._cells.run) else []

    def set_in_sight(self, is_in_sight: bool) -> None:
        self._is_in_sight = is_in_sight
        self._offer_working()

    def _offer_working(self) -> None:
        step = EmStep(self._hidden_name(), self.shown)
        self._document.work_by_em(step if self._is_in_sight else None)

    def _take(self, steps: int) -> None:
        if self.taken + steps > MOST_STEPS:
            self._document.said.emit(f"EM by hand stops after {MOST_STEPS} steps.")
        self.taken = self.shown = min(self.taken + steps, MOST_STEPS)
        self.live.refresh()

    def _reset(self) -> None:
        self.taken = self.shown = 0
        if self.isVisible():
            self.live.refresh()

    def _show_step(self, number: int) -> None:
        if 0 <= number <= self.taken:
            self.shown = self._cells.shown = number
            self.table.viewport().update()
            self._offer_working()

    def _type(self, row: int, _column: int, text: str) -> None:
        if (run := self._cells.run) is None:
            return
        try:
            start = with_entry(run.start, *self._cells.entries[row], parse_count(text, "probability"))
        except InputError as error:
            self.table.refuse(str(error))
        else:
            self._document.apply("type a starting value", replace(self._document.study, em_start=start))

    def _request(self, study: Study) -> partial[EmRun]:
        self._offer_working()
        return partial(em_run, study.models, self._hidden_name(), study.em_start, self.taken)

    def _draw(self, run: EmRun) -> None:
        self._cells.show(run, self.shown)
        self.table.when_empty = ""
        names = [self._cells.index(row, 0).data() for row in range(self._cells.rowCount())]
        numbers = [words.cell_text(run, 0, None), "0.0000"]
        self.table.fit_columns([names, *[numbers] * (self._cells.columnCount() - 1)])
        self.table.scrollTo(self._cells.index(max(0, self.table.rowAt(0)), _START + self.shown))
        self.caption.setText(words.run_caption(run))
        self.buttons.setEnabled(True)

    def _blank(self, reason: str) -> None:
        if reason == WORKING and self._cells.run:  # the cursor must stay, for the next value to be typed
            self._cells.is_outdated = True
            self.table.viewport().update()
            return
        self._cells.show(None, 0)
        self.table.when_empty = reason
        self.caption.clear()
        self.buttons.setEnabled(False)


class _Steps(SpreadsheetModel):
    """A row for each free entry, and a last one for the log-likelihood."""

    def __init__(self) -> None:
        super().__init__()
        self.run: EmRun | None = None
        self.entries: list[tuple[int, int, int]] = []
        self.shown, self.is_outdated = 0, False

    def show(self, run: EmRun | None, shown: int) -> None:
        entries = words.free_entries(run) if run else []
        is_reshaped = entries != self.entries or _width(run) != _width(self.run)
        if is_reshaped:
            self.beginResetModel()
        self.run, self.entries, self.shown, self.is_outdated = run, entries, shown, False
        if is_reshaped:
            self.endResetModel()
        elif run:
            self.dataChanged.emit(self.index(0, 0), self.index(len(entries), _width(run) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, _width(run) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.entries) + 1 if self.run and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else _width(self.run)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_type = index.column() == _START and index.row() < len(self.entries)
        return super().flags(index) if can_type else super().flags(index) & ~Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        assert self.run
        entry, number = [*self.entries, None][index.row()], index.column() - _START
        if role in (_Role.DisplayRole, _Role.EditRole):
            if number < 0:
                return self.run.entry_text(*entry) if entry else "Log-likelihood"
            if number >= len(self.run.tables):
                return ""
            return "…" if self.is_outdated and role == _Role.DisplayRole else words.cell_text(self.run, number, entry)
        if role == _Role.ForegroundRole and number == 0 and entry:
            return QColor(theme.colours().accent)
        is_shown = role == _Role.BackgroundRole and number == self.shown
        return theme.wash(theme.colours().accent, 0.07) if is_shown else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or self.run is None:
            return None
        if role == _Role.TextAlignmentRole:
            return int(painting.RIGHT if section else painting.LEFT)
        headings = ["Entry", "Start", *(f"Step {number}" for number in range(1, len(self.run.tables)))]
        return (headings[section] if section < len(headings) else "") if role == _Role.DisplayRole else None


def _width(run: EmRun | None) -> int:
    return max(_COLUMNS, _START + len(run.tables)) if run else 0


class _StepsTable(Spreadsheet):
    keeps_headings_whole = True

    def __init__(self, cells: _Steps) -> None:
        super().__init__("Steps of EM", cells)
        self._steps = cells
        self.row_height = 20
        self.verticalHeader().setDefaultSectionSize(self.row_height)

    def copy(self) -> None:
        if run := self._steps.run:
            _, columns = self.selected()
            if columns and columns[-1] <= len(run.tables):
                self.copy_from(partial(words.steps_sheet, run))

    def paste(self) -> None:
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
            self._steps.setData(self.currentIndex(), QGuiApplication.clipboard().text().strip())

    def delete(self) -> None:
        self.refuse("Type over a starting value to change it.")
