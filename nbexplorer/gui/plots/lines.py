"""Curves over one x axis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from nbexplorer.core.basics.ratios import Array
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import theme
from nbexplorer.present.ticks import Ticks, linear_ticks


@dataclass(frozen=True, eq=False)
class Curve:
    name: str  # for the legend, where it is not ""
    colour: str | int  # see theme.series_colour
    x: Array
    y: Array  # NaN leaves a gap
    dashed: bool = False
    dotted: bool = False  # mark each point


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x_label: str
    curves: Sequence[Curve]
    x_range: tuple[float, float]
    x_ticks: Callable[[float, float, int], Ticks] = linear_ticks
    y_range: tuple[float, float] | None = None  # None: fit the curves
    spots: Sequence[tuple[float, str]] = ()  # what to say near each x, in increasing order


class LinePlot(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._items: list[pg.PlotDataItem] = []

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.redraw()

    def draw(self) -> None:
        chart = self.chart
        while len(self._items) < len(chart.curves):
            self._items.append(pg.PlotDataItem(antialias=True, connect="finite"))
            self.canvas.addItem(self._items[-1], ignoreBounds=True)
        for item in self._items[len(chart.curves) :]:
            item.hide()
        for place, (item, curve) in enumerate(zip(self._items, chart.curves, strict=False)):
            colour = theme.series_colour(curve.colour)
            width = _line_width(curve, place, len(chart.curves))
            pen = pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if curve.dashed else Qt.PenStyle.SolidLine)
            symbol = "o" if (curve.dotted or len(curve.x) == 1) and np.isfinite(curve.y).any() else None
            item.setData(
                curve.x, curve.y, pen=pen, symbol=symbol, symbolSize=width + 4.5, symbolBrush=colour, symbolPen=None
            )
            item.show()

        ys = np.concatenate([curve.y[np.isfinite(curve.y)] for curve in chart.curves])
        if chart.y_range:
            low, high = chart.y_range
        else:
            low, high = (ys.min(), ys.max()) if len(ys) else (0, 1)
        margin = (high - low) * 0.05 or abs(high) * 0.05 or 0.05
        left, right = chart.x_range
        edge = (right - left) * 0.025 or 0.5
        x_ticks = chart.x_ticks(left - edge, right + edge, max(2, self.width() // 80))
        y_ticks = linear_ticks(low - margin, high + margin, max(2, self.height() // 50))
        self.title = chart.title
        self.legend = [(curve.name, theme.series_colour(curve.colour)) for curve in chart.curves if curve.name]
        self.frame((left - edge, right + edge), (low - margin, high + margin), x_ticks, y_ticks, bottom=38, right=16)
        xs = [x for x, _ in chart.spots]
        bounds = [left - edge, *((a + b) / 2 for a, b in pairwise(xs)), right + edge]
        self.spots = [
            (QRectF(start, low - margin, end - start, high - low + 2 * margin), text)
            for start, end, (_, text) in zip(bounds, bounds[1:], chart.spots, strict=False)
        ]

    def paint_over(self, painter: QPainter) -> None:
        self.paint_x_label(painter, self.chart.x_label)


def _line_width(curve: Curve, place: int, count: int) -> float:
    """Return a width for the curve. Among a few, each is thinner than the last, so that equal ones all show."""
    if curve.dashed:
        return 1
    if count > 8:
        return 1.5
    return max(1.5, 3.2 - 0.8 * place)
