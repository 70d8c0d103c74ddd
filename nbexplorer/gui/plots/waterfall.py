"""From prior to posterior in log odds, a step for each piece of evidence."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nbexplorer.core.analysis.evidence import Waterfall
from nbexplorer.core.basics.formats import UNDEFINED, number_text, probability_text
from nbexplorer.gui.plots.plot import Bars, Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.ticks import linear_ticks

_THICKNESS = 0.62
_LEAST_ROW, _TALLEST_ROW = 15, 44
_AXIS = 24


@dataclass(frozen=True)
class _Row:
    """One bar, in bits. The prior and the posterior start at even odds."""

    label: str
    start: float
    end: float
    size: float
    belief: Fraction | None  # the probability after this step; None if it is undefined

    @property
    def size_text(self) -> str:
        if self.belief is None:
            return ""
        if math.isinf(self.size) or not self.size:
            text = number_text(self.size)
        else:
            text = f"{self.size:.2f}".replace("-", "−")
        return f"+{text}" if self.size > 0 else text

    @property
    def belief_text(self) -> str:
        return UNDEFINED if self.belief is None else f"→ {probability_text(self.belief, 3)}"


class WaterfallPlot(Plot):
    """Rows run down, so that labels have room. An infinite step runs off the scale and ends in an arrowhead."""

    def __init__(self) -> None:
        super().__init__("Waterfall of evidence")
        self._bars = Bars(self, x0=[0], y=[0], height=_THICKNESS, width=[0])

    def show_waterfall(self, waterfall: Waterfall, key: str) -> None:
        self.waterfall, self._key, self._rows = waterfall, key, _rows_of(waterfall)
        self.redraw()
        self.setMinimumHeight(max(110, self.heading.height + _AXIS + _LEAST_ROW * len(self._rows)))

    def draw(self) -> None:
        rows, colours, model_colour = self._rows, theme.colours(), theme.model_colour(self._key)
        levels = [row.end for row in rows]
        finite = [0, *filter(math.isfinite, levels)] if any(levels) else [-1, 1]
        span = max(max(finite) - min(finite), 1)
        low = min(finite) - span * (0.6 if -math.inf in levels else 0.06)
        high = max(finite) + span * (0.6 if math.inf in levels else 0.06)
        reach = (low + span * 0.05, high - span * 0.05)
        starts = np.clip(np.nan_to_num([row.start for row in rows]), *reach)
        ends = np.clip(np.nan_to_num(levels), *reach)
        self._ends = ends = np.where([row.belief is None for row in rows], starts, ends)
        self._inks = [QColor(colours.error if row.size < 0 else colours.accent) for row in rows]
        self._inks[0] = self._inks[-1] = model_colour
        self._bars.setOpts(
            x0=np.minimum(starts, ends), y=-np.arange(len(rows)), width=abs(ends - starts), brushes=self._inks
        )

        self.title = f"Log odds of {self.waterfall.target}, in bits"
        self.legend = [("For", QColor(colours.accent)), ("Against", QColor(colours.error)), ("Belief", model_colour)]
        left = min(self.width() * 0.35, max(painting.width(row.label, theme.font(12)) for row in rows) + 16)
        ticks = linear_ticks(low, high, max(2, self.width() // 110))
        depth = max(len(rows), (self.height() - self.heading.height - _AXIS) / _TALLEST_ROW)
        self.frame((low, high), (0.5 - depth, 0.5), ticks, [], left=left, right=132)
        self.spots = [
            (QRectF(low, -at - 0.5, high - low, 1), "\n".join([row.label, row.size_text, row.belief_text]))
            for at, row in enumerate(rows)
        ]

    def height_used(self, offered: int) -> int:
        return min(offered, self.heading.height + _AXIS + _TALLEST_ROW * len(self._rows))

    def paint_behind(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.colours().border))
        painter.drawLine(QLineF(self.point(0, 0).x(), self.area.top(), self.point(0, 0).x(), self.area.bottom()))
        painter.setPen(QColor(theme.colours().outline))
        for at, end in enumerate(self._ends[:-1]):
            painter.drawLine(QLineF(self.point(end, -at), self.point(end, -at - 1)))

    def paint_over(self, painter: QPainter) -> None:
        area, font, muted = self.area, theme.font(12), theme.colours().muted
        for at, row in enumerate(self._rows):
            tip = self.point(self._ends[at], -at)
            top = tip.y() - 8
            painting.name(painter, QRectF(4, top, area.left() - 12, 16), row.label, font)
            painting.text(painter, QRectF(area.right() + 2, top, 44, 16), row.size_text, font, None, painting.RIGHT)
            painting.text(painter, QRectF(area.right() + 54, top, 78, 16), row.belief_text, font, muted)
            if math.isinf(row.size) and math.isinf(row.end):
                self._paint_arrowhead(painter, tip, math.copysign(9, row.end), self._inks[at])

    def _paint_arrowhead(self, painter: QPainter, base: QPointF, length: float, colour: QColor) -> None:
        half = (self.point(0, 0).y() - self.point(0, _THICKNESS).y()) / 2 + 2
        painter.setPen(QPen(colour, 0))
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([base + QPointF(0, -half), base + QPointF(length, 0), base + QPointF(0, half)]))


def _rows_of(waterfall: Waterfall) -> list[_Row]:
    prior, last = waterfall.stages[0], waterfall.stages[-1]
    rows = [_Row(prior.label, 0.0, prior.log_odds, prior.log_odds, prior.belief)]
    for (before, after), size in zip(pairwise(waterfall.stages), waterfall.steps, strict=True):
        rows.append(_Row(after.label, before.log_odds, after.log_odds, size, after.belief))
    if len(rows) > 1:
        rows.append(_Row("Posterior", 0.0, last.log_odds, last.log_odds, last.belief))
    return rows
