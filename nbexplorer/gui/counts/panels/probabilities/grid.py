"""The spreadsheet in which probabilities are typed."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Box
from nbexplorer.core.study import entry_edits
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid_model import (
    LINE_HEIGHT,
    PADDING,
    ProbabilitiesModel,
    ProbabilityCells,
)
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet
from nbexplorer.io.cells.escaping import escape, split_block
from nbexplorer.present.probability_lines import HEADING, ProbabilityLines

_GAP = 15  # above a heading; a title that is too long for its cell goes there
_LEAST_NAME, _MOST_NAME = 96, 190  # the width of the first column, before it is given any spare room
_LEAST_NUMBER, _MOST_VALUE = 40, 72  # the width of the text in another column
MEASURED = 300  # lines, and columns


class ProbabilitiesGrid(Spreadsheet):
    """It has all the tables, one below another."""

    def __init__(self, document: Document) -> None:
        self._model = ProbabilitiesModel(self._lines_of(document))
        super().__init__("Probability tables to type in", self._model)
        self._document = document
        self._name_width, self._number_width, self._value_width = _LEAST_NAME, _LEAST_NUMBER, _LEAST_NUMBER
        self._lines_with_gap: list[int] = []
        self._has_tabbed = False  # along the current line
        self.setItemDelegate(ProbabilityCells(self, self._model))
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(LINE_HEIGHT)
        self._make_gaps()
        self._measure()
        self._model.modelReset.connect(self._make_gaps)
        self._model.typed.connect(self._type)
        document.pointed_at_entry.connect(self._light_entry)
        document.pointed.connect(self._light_nothing)
        document.changed.connect(self.refresh)

    @property
    def lines(self) -> ProbabilityLines:
        return self._model.lines

    @property
    def natural_width(self) -> int:
        return self._name_width + self._value_width * (self.lines.width - 1)

    def change(self, action: str, edit: Callable[[GivenNetwork], GivenNetwork]) -> None:
        """Edit the probabilities, or show the reason for refusing beside the cell."""
        self._attempt(lambda: self._document.edit_probabilities(action, edit))

    def go_to_table(self, variable: int) -> None:
        """Put the cursor on a variable's first entry, with its heading in sight."""
        self.scrollTo(self._model.index(self.lines.heading_of(variable), 0))
        self.go_to(*self.lines.place_of((variable, 0, 0)))

    def show_from_the_top(self) -> None:
        """Start on a network that has just been opened. One that is waiting for its numbers takes the cursor."""
        self.reset()
        self.refresh()
        self.scrollToTop()
        if all(len(set(row)) == 1 for rows in self._document.probabilities.tables for row in rows):
            self.setFocus()
            self.go_to_table(0)

    def copy(self) -> None:
        lines, columns = self.selected()
        rows = ("\t".join(escape(self.lines.exact_text(line, column)) for column in columns) for line in lines.tolist())
        if columns:
            self._attempt(
                lambda: QGuiApplication.clipboard().setText(self.wait_for("Copying…", lambda: "\n".join(rows)))
            )

    def paste(self) -> None:
        lines, columns = self.selected()
        block = split_block(QGuiApplication.clipboard().text())

        def pasted(network: GivenNetwork) -> GivenNetwork:
            return entry_edits.set_entries(network, self.lines.pasted(lines.tolist() or [1], columns or [1], block))

        self.change("paste", pasted)

    def delete(self) -> None:
        """A probability can't be blank, so the selected rows go back to equally likely values."""
        rows = [place for place in map(self.lines.locate, self.selected()[0].tolist()) if place[1] != HEADING]
        self.change("clear probabilities", lambda network: entry_edits.make_uniform(network, rows))

    def refresh(self) -> None:
        data = self._document.study.data
        if data.has_whole_cases:
            return
        lines = self._lines_of(self._document)
        if (lines.network, lines.only) == (self.lines.network, self.lines.only):
            return
        line, column = self.currentIndex().row(), self.currentIndex().column()
        self.refusal.hide()
        self._model.show(lines)
        if line >= 0 and not self.currentIndex().isValid():
            self.go_to(line, column)
        self._measure()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._has_tabbed = False
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        first = self.lines.locate(max(0, self.rowAt(0)))[0]
        with QPainter(self.viewport()) as painter:
            for line in self._lines_with_gap[first:]:
                if self.rowViewportPosition(line) > self.viewport().height():
                    break
                self._paint_title(painter, line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # long titles stay where they are

    def _lines_of(self, document: Document) -> ProbabilityLines:
        return ProbabilityLines(document.probabilities)

    def _go_past_the_end(self, step: int) -> bool:
        """Go on from the last entry, or back from the first, and return whether there was anywhere to go."""
        return False

    def _paint_title(self, painter: QPainter, line: int) -> None:
        title, font, top = self.lines.text(line, 0), theme.font(12, bold=True), self.rowViewportPosition(line)
        place = QRectF(self.columnViewportPosition(0) + PADDING, top + _GAP, self.columnWidth(0) - PADDING, LINE_HEIGHT)
        if painting.width(title, font) > place.width() or place.left() < 0:
            place = QRectF(PADDING, top + 4, self.viewport().width() - 2 * PADDING, _GAP)
        painting.text(painter, place, title, font)

    def _move_down(self, rows: int) -> None:
        """Headings are passed over. After some Tabs, Enter returns to the first column, as in a spreadsheet."""
        line, column = self.currentIndex().row() + rows, self.currentIndex().column()
        if line in self.lines.headings:
            line += rows
        if 0 <= line < self.lines.height:
            size = self.lines.network.sizes[self.lines.locate(line)[0]]
            self.go_to(line, 1 if self._has_tabbed or not 0 < column <= size else column)
        else:
            self._go_past_the_end(rows)
        self._has_tabbed = False

    def _move_across(self, cells: int) -> None:
        """Move to the next probability, or the previous one."""
        width = self.lines.width
        place = self.currentIndex().row() * width + self.currentIndex().column() + cells
        while 0 <= place < self.lines.height * width:
            if self.lines.cell(*divmod(place, width)):
                self.go_to(*divmod(place, width))
                self._has_tabbed = True
                return
            place += cells
        if not self._go_past_the_end(cells):
            QWidget.focusNextPrevChild(self, cells > 0)

    def _type(self, line: int, column: int, text: str) -> None:
        document, variable = self._document, self.lines.locate(line)[0]
        if cell := self.lines.cell(line, column):
            self.change("edit probability", lambda network: entry_edits.set_entries(network, {cell: text}))
        elif column:
            old = self.lines.text(line, column)
            self._attempt(
                lambda: document.apply("rename value", document.study.with_value_renamed(variable, old, text))
            )
        else:
            self._attempt(
                lambda: document.apply("rename variable", document.study.with_variable_renamed(variable, text))
            )

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except InputError as error:
            if isinstance(error, entry_edits.EntryError):
                self.go_to(*self.lines.place_of(error.cell))
            self.refuse(str(error))
            self._document.said.emit(str(error))

    def _light_entry(self, box: Box | None) -> None:
        cells = self._model.lit_cells = self.lines.cells_of(box) if box else []
        if cells:
            self.scrollTo(self._model.index(self.lines.heading_of(cells[0][0]), 0))
            self.scrollTo(self._model.index(*self.lines.place_of(cells[0])))
        self.viewport().update()

    def _light_nothing(self) -> None:
        self._light_entry(None)

    def _make_gaps(self) -> None:
        header = self.verticalHeader()
        for line in self._lines_with_gap:  # Qt keeps their heights when the tables change
            header.resizeSection(line, LINE_HEIGHT)
        self._lines_with_gap = self.lines.headings if self.lines.only is None else []
        for line in self._lines_with_gap:
            header.resizeSection(line, LINE_HEIGHT + _GAP)

    def _measure(self) -> None:
        """Find the widths that the columns need, going by the lines around the cursor."""
        lines = self.lines
        names, numbers, values = {""}, {""}, {""}
        start = max(0, self.currentIndex().row() - MEASURED // 2)
        for line in range(start, min(lines.height, start + MEASURED)):
            variable, row = lines.locate(line)
            names.add(lines.text(line, 0))
            columns = range(1, min(lines.network.sizes[variable], MEASURED) + 1)
            (values if row == HEADING else numbers).update(lines.text(line, column) for column in columns)
        widest_name = max(painting.width(name, theme.font(12, bold=True)) for name in names)
        widest_number = max(painting.width(number, theme.font(13, bold=True, tabular=True)) for number in numbers)
        widest_value = max(painting.width(value, theme.font(12)) for value in values)
        self._name_width = math.ceil(min(_MOST_NAME, max(_LEAST_NAME, widest_name + PADDING)))
        self._number_width = math.ceil(max(_LEAST_NUMBER, widest_number)) + PADDING + 4
        self._value_width = max(self._number_width, math.ceil(min(widest_value, _MOST_VALUE)) + PADDING + 4)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The names take the spare room, and give some up before the table scrolls sideways."""
        spare = self.viewport().width() - self._value_width * (self.lines.width - 1)
        self.horizontalHeader().setDefaultSectionSize(self._value_width)
        if spare < _LEAST_NAME:  # it has to scroll, so keep two values in sight
            spare = min(self._name_width, self.viewport().width() - 2 * self._value_width)
        self.setColumnWidth(0, max(_LEAST_NAME, spare))
