"""Dependence between pairs of variables, each triangle in the colour of the model that misses it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter

from nbexplorer.core.analysis.dependence import Dependence
from nbexplorer.core.basics.formats import number_text
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.short_names import told_apart

_OVERALL, _WITHIN_CLASS = "orange", "green"  # the hues of the models that assume each to be 0
_LEAST_CELL = 14  # room for a name beside each row and under each column
_FEWEST = 3  # the chosen pair and the class
_LINE = 18


class HeatCell(NamedTuple):
    """A pair of variables, as places in the list of names."""

    row: int
    column: int

    @property
    def is_within_class(self) -> bool:
        """Cells above the diagonal are within the class, and those below it are over all cases."""
        return self.row < self.column


class HeatMap(Plot):
    """Shows as many variables as fit, and says so if that is not all of them."""

    cell_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__("Heat map of dependence")
        self.title = "Mutual information, in bits"
        self.shown: list[int] = []  # the variables that fit, as places in the list of names
        self.footnote = ""

    def show_dependence(self, dependence: Dependence, chosen: HeatCell | None) -> None:
        self.dependence, self.chosen = dependence, chosen
        self._names = told_apart(dependence.names)
        self.redraw()

    def chose(self, spot: int) -> None:
        self.cell_chosen.emit(*self.cells[spot])

    def draw(self) -> None:
        found = self.dependence
        self.legend = [("Overall", theme.series_colour(_OVERALL))]
        if len(found.names) > 2:
            self.legend.append(("Within class", theme.series_colour(_WITHIN_CLASS)))
        ranked = self._by_relevance()
        for count in range(len(ranked), min(_FEWEST, len(ranked)) - 1, -1):
            self._frame_for(sorted(ranked[:count]))
            if min(self.area.width(), self.area.height()) >= count * _LEAST_CELL:
                break
        self._bits = np.where(np.tri(len(found.names), dtype=bool), found.overall, found.within_class)
        self.cells, self.spots = [], []
        for y, row in enumerate(self.shown):
            for x, column in enumerate(self.shown):
                if not np.isnan(self._bits[row, column]):
                    self.cells.append(cell := HeatCell(row, column))
                    self.spots.append((QRectF(x, -y - 1, 1, 1), self._describe(cell)))

    def paint_behind(self, painter: QPainter) -> None:
        colours, most = theme.colours(), np.nanmax(self._bits) or 1
        for cell, (rect, _) in zip(self.cells, self.spots, strict=True):
            square, bits = self.region(rect), self._bits[cell]
            gap = 1 if square.width() > 20 else 0.5
            square.adjust(gap, gap, -gap, -gap)
            colour = theme.series_colour(_WITHIN_CLASS if cell.is_within_class else _OVERALL)
            outline = colours.text if cell == self.chosen else None
            painting.box(painter, square, 3 * gap, theme.wash(colour, 0.07 + 0.73 * bits / most), outline, 1.5)
            if square.width() > 34 and square.height() > 14:
                painting.text(painter, square, f"{bits:.3f}" if bits else "0", theme.font(11), None, painting.CENTRE)

    def paint_over(self, painter: QPainter) -> None:
        area, font = self.area, theme.font(11)
        for at, variable in enumerate(self.shown):
            square, name = self.region(QRectF(at, -at - 1, 1, 1)), self._names[variable]
            painting.name(painter, QRectF(2, square.top(), area.left() - 8, square.height()), name, font)
            below = QRectF(square.left(), area.bottom() + 1, square.width(), self._names_height)
            if self._upright:
                painting.upright_text(painter, below, name, font)
            else:
                painting.text(painter, below, name, font, None, painting.CENTRE)
        foot = QRectF(6, self.height() - _LINE, self.width() - 6, _LINE)
        painting.text(painter, foot, self.footnote, font, theme.colours().muted)

    def _by_relevance(self) -> list[int]:
        """Return the class, the chosen pair, and then the others by how much they say about the class."""
        about_class = self.dependence.overall[-1, :-1]
        features = np.argsort(-about_class, kind="stable").tolist()
        return list(dict.fromkeys([len(about_class), *(self.chosen or ()), *features]))

    def _frame_for(self, shown: list[int]) -> None:
        """Leave room around the map for these variables' names, and for a footnote if some are left out."""
        found, size = self.dependence, len(shown)
        total = len(found.names) + found.left_out
        self.shown = shown
        self.footnote = f"The {size} most relevant of {total:,} variables" if size < total else ""
        widest = max(painting.width(self._names[variable], theme.font(11)) for variable in shown)
        left = min(self.width() * 0.38, widest + 12)
        self._upright = widest > (self.width() - left - 12) / size - 2
        self._names_height = min(left, self.height() * 0.24) if self._upright else _LINE
        bottom = self._names_height + (_LINE if self.footnote else 0)
        self.frame((0, size), (-size, 0), [], [], left=left, bottom=bottom)

    def _describe(self, cell: HeatCell) -> str:
        names = self.dependence.names
        pair = f"{names[min(cell)]} and {names[max(cell)]}"
        if cell.is_within_class:
            pair += f", once {names[-1]} is known"
        return f"{pair}\nMutual information: {number_text(self._bits[cell])} bits"
