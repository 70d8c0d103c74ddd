"""The spreadsheet with the table of one variable of a network."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from nbexplorer.core.data.given import Provenance
from nbexplorer.core.data.schema import Box
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid import MEASURED, ProbabilitiesGrid
from nbexplorer.gui.counts.panels.probabilities.grid_model import LINE_HEIGHT, PADDING
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.probability_lines import ProbabilityLines

_NAME_HEIGHT = 14  # of a line of a row's name, where that stands over its numbers


class NodeGrid(ProbabilitiesGrid):
    """It has the selected variable's table. Typing runs on into the next that awaits its numbers, and selects that."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        document.node_selected.connect(self._follow_selection)

    def go_to_table(self, variable: int) -> None:
        self._document.select_node(variable)
        super().go_to_table(variable)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.has_names_above:
            return
        with QPainter(self.viewport()) as painter:
            for line in range(max(0, self.rowAt(0)), self.lines.height):
                place = QRectF(PADDING, self.rowViewportPosition(line) + 2, self._name_room, _NAME_HEIGHT)
                if place.top() > self.viewport().height():
                    break
                for text in self._wrapped_name(line):
                    painting.text(painter, place, text, theme.font(12), theme.colours().muted)
                    place.translate(0, _NAME_HEIGHT)

    @property
    def _room(self) -> int:
        """The width beside a scroll bar, so that the layout is the same whether or not there is one."""
        return self.width() - self.verticalScrollBar().sizeHint().width()

    @property
    def _name_room(self) -> int:
        return max(1, self._room - PADDING)

    def _wrapped_name(self, line: int) -> list[str]:
        return painting.wrapped(self.lines.text(line, 0), theme.font(12), self._name_room)

    def _fit_columns(self) -> None:
        """Parents that have no room beside the numbers go above them, which leaves the values the whole width."""
        lines, values = self.lines, self.lines.width - 1
        spread = {*range(0, lines.height, 1 + lines.height // MEASURED), lines.height - 1}
        widths = {line: painting.width(lines.text(line, 0), theme.font()) for line in spread}
        longest = max(widths, key=widths.__getitem__)
        widest_value = max(painting.width(lines.text(0, 1 + at), theme.font(12)) for at in range(min(values, MEASURED)))
        least, wanted = self._number_width, max(self._number_width, math.ceil(widest_value) + PADDING + 4)
        name_width = math.ceil(widths[longest]) + PADDING if widths[longest] else 0
        is_above = self._model.has_names_above = bool(name_width) and name_width + wanted * values > self._room
        above = _NAME_HEIGHT * len(self._wrapped_name(longest)) + 2 if is_above else 0
        value_width = max(least, min(wanted, self._room // values))
        self.verticalHeader().setDefaultSectionSize(LINE_HEIGHT + above)
        self.horizontalHeader().setDefaultSectionSize(value_width)
        self.setColumnWidth(0, max(1, self.viewport().width() - value_width * values))

    def _lines_of(self, document: Document) -> ProbabilityLines:
        return ProbabilityLines(document.probabilities, document.node)

    def _follow_selection(self, to_type: bool) -> None:
        if not self._document.study.data.is_network:
            return
        if self.lines.only != self._document.node:
            self.reset()
            self.refresh()
            self.go_to(1, 1)
        if to_type:
            self.setFocus()
            self.go_to(1, 1)

    def _go_past_the_end(self, step: int) -> bool:
        """A table that has its numbers is passed over, or the next keys would overwrite them."""
        marks = self.lines.network.marks
        further = range(self._document.node + step, len(marks) if step > 0 else -1, step)
        variable = next((each for each in further if Provenance.PLACEHOLDER in marks[each]), None)
        if variable is None:
            return False
        self.go_to_table(variable)
        if step < 0:
            self.go_to(self.lines.height - 1, 1)
        return True

    def _light_entry(self, box: Box | None) -> None:
        cells = self.lines.cells_of(box) if box else []
        if cells and self.state() is not self.State.EditingState:
            self._document.select_node(cells[0][0])
        super()._light_entry(box if cells and cells[0][0] == self.lines.only else None)
