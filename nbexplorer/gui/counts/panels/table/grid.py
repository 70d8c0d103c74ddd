"""The count table's spreadsheet."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import edits, measurements
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.table.grid_model import GridModel
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet
from nbexplorer.io.cells.escaping import split_block
from nbexplorer.io.tables import count_heading
from nbexplorer.present import listings

_MEASURED_ROWS = 40


class CountsGrid(Spreadsheet):
    when_empty = "No rows. Add one, or paste some."

    def __init__(self, document: Document) -> None:
        self._model = GridModel(document.study.table)
        super().__init__("Count table", self._model)
        self._document = document
        self._shown: tuple[Data, str] | None = None
        self._sorting = False
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

        # Where the Count column can scroll out of sight, the row headings repeat it.
        margin = self.verticalHeader()
        margin.setSelectionModel(QItemSelectionModel(self._model, margin))
        margin.setDefaultAlignment(painting.RIGHT)
        self.horizontalScrollBar().rangeChanged.connect(self._show_margin)

        self._model.typed.connect(self._type)
        self._model.sort_asked.connect(self.sort_by)
        document.pointed.connect(self.light)
        document.opened.connect(self._show_new_table)
        document.changed.connect(self._refresh)

    def change(self, action: str, edit: Callable[[CountTable], CountTable], merge: bool = False) -> bool:
        """Edit the table and return True, or show the reason for refusing beside the cell and return False."""
        try:
            self._document.edit(action, edit, merge)
        except InputError as error:
            self._refuse(error)
            return False
        return True

    def point_out_repeats(self, row: int) -> None:
        """Highlight the rows that have the same values as this one, if there are any."""
        table = self._model.table
        same_values = {column: frozenset({int(codes[row])}) for column, codes in enumerate(table.columns)}
        alike = table.matching([same_values])
        for numbers in table.numbers.values():
            alike &= np.isnan(numbers) if np.isnan(numbers[row]) else numbers == numbers[row]
        if alike.sum() > 1:
            self._document.point_at(alike, "The highlighted rows have the same values, so their counts add up.")

    def sort_by(self, column: int, descending: bool) -> None:
        self._sorting = True
        self._model.arrows = {column: "↓" if descending else "↑"}
        sort = measurements.sorted_by_number if column in self._model.table.numbers else edits.sort_rows
        self.change(
            "sort",
            lambda table: self.wait_for("Sorting…", partial(sort, table, column, descending)),
            merge=self.is_large,  # or Undo would keep a copy of the table for every sort
        )
        self._sorting = False

    def copy(self) -> None:
        table = self._model.table
        self.copy_from(lambda: listings.listed_counts(table, count_heading(table)))

    def paste(self) -> None:
        rows, columns = self.selected()
        text = QGuiApplication.clipboard().text()

        def pasted(table: CountTable) -> CountTable:
            with progress.portion(0, 2):
                block = split_block(text)
            with progress.portion(1, 2):
                return edits.paste(table, rows.tolist() or [0], columns or [0], block)

        self.change("paste", lambda table: self.wait_for("Pasting…", partial(pasted, table), text))

    def delete(self) -> None:
        """Remove rows that are selected whole; otherwise set the selected counts to 0, or make the cells missing."""
        rows, columns = self.selected()
        if len(columns) == self._model.columnCount():
            self.remove_rows()
        elif self._model.columnCount() - 1 in columns:
            self.change("clear counts", lambda table: edits.zero_counts(table, rows))
        elif columns:
            blanks: dict[int, Sequence[str]] = dict.fromkeys(columns, [""] * len(rows))
            self.change(
                "empty cells",
                lambda table: self.wait_for("Emptying…", partial(edits.set_cells, table, rows.tolist(), blanks)),
            )

    def remove_rows(self) -> None:
        rows, _ = self.selected()
        if len(rows):
            self.change("remove rows", lambda table: edits.remove_rows(table, rows))
        else:
            self._refuse(InputError("Select a cell in each row to remove."))

    def chief_row(self, rows: Array) -> int:
        """Return the row with the highest count, among those that the mask `rows` marks."""
        return int(np.where(rows, self._model.table.units, -1).argmax())

    def _type(self, row: int, column: int, text: str) -> None:
        changed = self.change("edit cell", lambda table: edits.set_cells(table, [row], {column: [text]}))
        if changed and column < len(self._model.table.variables):
            self.point_out_repeats(row)

    def _refuse(self, error: InputError) -> None:
        if isinstance(error, edits.CellError):
            self.go_to(error.row, error.column)
        self.refuse(str(error))
        self._document.said.emit(str(error))

    def _show_margin(self) -> None:
        margin = self.verticalHeader()
        room = self.viewport().width()
        if margin.isVisible():
            room += margin.width()
        margin.setVisible(self.least_width > room)

    def _show_new_table(self) -> None:
        self.reset()
        self._refresh()
        self._fit_columns()
        self.scrollToTop()
        if self._model.table is self._document.study.data and not self._model.table.total:  # it waits for its counts
            self.setFocus()
            self.go_to(0, self._model.columnCount())

    def _refresh(self) -> None:
        study = self._document.study
        if self._shown == (study.cases, study.class_name) or not study.data.has_whole_cases:
            return
        table = study.table
        self._shown = (study.cases, study.class_name)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        self.refusal.hide()
        if not self._sorting:
            self._model.arrows = {}
        widest_before = self._widest_count()
        recounted = self._model.show(table, study.class_name, study.cases.table.filter, self.rows_in_sight)
        if recounted is None:
            self.verticalHeader().viewport().update()
        for each in recounted or ():
            self.verticalHeader().updateSection(each)
        if row >= 0 and not self.currentIndex().isValid():
            self.go_to(row, column)
        if not self._sorting and self.horizontalHeader().sortIndicatorSection() >= 0:
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if recounted is None or self._widest_count() != widest_before:
            self._fit_columns()

    def _widest_count(self) -> int:
        """In characters. No whole count is longer than their total."""
        table = self._model.table
        rows = range(min(len(table), _MEASURED_ROWS) if table.listed_scale > 1 else 0)
        return max(len(count_text(count)) for count in (table.listed_total, *map(table.listed, rows)))

    def _fit_columns(self) -> None:
        table = self._model.table
        first_rows = range(min(len(table), _MEASURED_ROWS))
        texts: list[Sequence[str]] = [variable.values for variable in table.variables]
        for measured in table.numbers:
            texts[measured] = [measurements.cell_text(table, row, measured) for row in first_rows]
        counts = [count_text(table.listed(row)) for row in first_rows]
        self.fit_columns([*texts, [*counts, count_text(table.listed_total)]])
        self._show_margin()
