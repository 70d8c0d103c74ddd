"""Words as dots, with the outermost named."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.ticks import linear_ticks
from nbexplorer.present.vocabulary import Agreement

_NAMED, _POINTABLE = 70, 600  # of the words furthest from the middle


class WordScatter(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._dots = pg.ScatterPlotItem(pen=None, size=6)
        self.canvas.addItem(self._dots, ignoreBounds=True)

    def show_agreement(self, found: Agreement) -> None:
        self._found, self.title = found, found.y_label
        self.redraw()

    def draw(self) -> None:
        found, colour = self._found, QColor(theme.colours().accent)
        colour.setAlphaF(0.75 if len(found.words) < 400 else 0.35)
        self._dots.setData(found.x, found.y, brush=colour)
        (left, right), (low, high) = _padded(found.x), _padded(found.y)
        ticks = (
            linear_ticks(left, right, max(2, self.width() // 80)),
            linear_ticks(low, high, max(2, self.height() // 60)),
        )
        self.frame((left, right), (low, high), *ticks, bottom=38, right=16)
        self._order = np.argsort(-np.hypot(found.x / (right - left), found.y / (high - low)))[:_POINTABLE]
        across, down = 10 * (right - left) / self.width(), 10 * (high - low) / self.height()
        self.spots = [
            (
                QRectF(found.x[at] - across / 2, found.y[at] - down / 2, across, down),
                f"{found.words[at]}\nLog odds: {number_text(found.x[at])}\nWeight gap: {number_text(found.y[at])}",
            )
            for at in self._order
        ]

    def paint_behind(self, painter: QPainter) -> None:
        origin, area = self.point(0, 0), self.area
        painter.setPen(QColor(theme.colours().outline))
        painter.drawLine(QLineF(origin.x(), area.top(), origin.x(), area.bottom()))
        painter.drawLine(QLineF(area.left(), origin.y(), area.right(), origin.y()))

    def paint_over(self, painter: QPainter) -> None:
        """A word is named where its name covers no other, and no dot near the edge of the cloud."""
        found, font, area = self._found, theme.font(11), self.area
        dots = {at: self.point(found.x[at], found.y[at]) for at in self._order[: 4 * _NAMED]}
        taken = [QRectF(dot.x() - 2, dot.y() - 2, 4, 4) for dot in dots.values()]
        for at in self._order[:_NAMED]:
            dot, width = dots[at], min(140, painting.width(found.words[at], font) + 1)
            for left in (dot.x() + 5, dot.x() - 5 - width):
                place = QRectF(left, dot.y() - 6, width, 12)
                if area.contains(place) and not any(map(place.intersects, taken)):
                    painting.text(painter, place, found.words[at], font)
                    taken.append(place.adjusted(-3, 0, 3, 0))
                    break
        self.paint_x_label(painter, found.x_label)


def _padded(values: Array) -> tuple[float, float]:
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    margin = 0.08 * (high - low) or 1
    return low - margin, high + margin
