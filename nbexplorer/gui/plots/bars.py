"""Grouped bars of distributions over the same configurations."""

import math
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from nbexplorer.core.analysis.comparison import Comparison
from nbexplorer.core.basics.formats import UNDEFINED, probability_text
from nbexplorer.gui.plots.nested_labels import NestedLabels
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.ticks import linear_ticks, log_ticks

_GROUP = 0.78  # of the room that a configuration has
_BAR = 0.92  # of its share of that
_LABELLED_HEIGHT = 90  # in a lower plot, the label of the band would cover the bars
_MATCHES = "matches the evidence"


class ComparisonPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Bar chart of probabilities")
        self.bars: dict[str, list[QRectF]] = {}  # of each series, in the data's coordinates
        self.comparison: Comparison
        self._log = False
        self.whiskers: list[QRectF] = []  # in the data's coordinates: each from its low to its high
        self.zeros: list[tuple[float, str]] = []  # where a bar is missing because it is exactly 0, and its hue

    def show_comparison(self, comparison: Comparison, log: bool) -> None:
        is_drawn = not self.message and comparison.series is self.comparison.series and log == self._log
        is_drawn = is_drawn and not (comparison.whiskers or self.comparison.whiskers)
        self.comparison, self._log = comparison, log
        if is_drawn:
            self.viewport().update()
        else:
            self.redraw()

    def draw(self) -> None:
        comparison, groups = self.comparison, np.arange(len(self.comparison))
        defined = comparison.defined
        logs = {key: estimate.log10() for key, estimate in defined.items()}
        finite = [log for each in logs.values() for log in each if math.isfinite(log)] or [0.0]
        log = self._log or float(max(finite)) < -300  # too small for floats
        highs = [math.log10(high) for bounds in comparison.whiskers.values() for high in bounds.high if high > 0]
        highest = max([*finite, *highs])
        self.title = f"Log scale: {comparison.title}" if log else comparison.title
        self.legend = [
            (each.title if key in defined else f"{each.title} ({UNDEFINED})", theme.series_colour(each.hue))
            for key, each in comparison.series.items()
        ]
        room = self.height() - self.heading.height
        self.labels = NestedLabels(comparison.variables, comparison.columns, self.width() - 14, room * 0.45)
        most_ticks = max(2, int(room - self.labels.height) // 22)
        if log:
            low, high = math.floor(min(finite) - 0.3), math.ceil(highest)
            top, ticks = high + (high - low) * 0.07, log_ticks(low, high, min(7, most_ticks))
        else:
            low, top = 0, 10**highest * 1.12
            ticks = linear_ticks(0, min(top, 1), min(6, most_ticks))
        self.bars, self.zeros, self.whiskers = {}, [], []
        series, width = comparison.series, _GROUP / len(comparison.series)
        for place, key in enumerate(series):
            if key in defined:
                x, is_zero = groups + (place - (len(series) - 1) / 2) * width, np.isinf(logs[key])
                heights = np.maximum(logs[key] - low, 0) if log else 10 ** logs[key]
                heights = np.where(is_zero, 0, np.maximum(heights, (top - low) / 250))  # tiny must not look like 0
                hue = series[key].hue
                shapes = zip((x - width * _BAR / 2).tolist(), heights.tolist(), strict=True)
                self.bars[key] = [QRectF(left, low, width * _BAR, height) for left, height in shapes]
                self.zeros += [(float(at), hue) for at in x[is_zero]]
                if bounds := comparison.whiskers.get(key):
                    ends = np.array([bounds.low, bounds.high])
                    if log:
                        ends = np.log10(ends, out=np.full(ends.shape, float(low)), where=ends > 0).clip(low, None)
                    for at, start, end in zip(x, *ends, strict=True):
                        self.whiskers.append(QRectF(at - width / 5, start, 2 * width / 5, end - start))

        self.frame((-0.5, len(groups) - 0.5), (low, top), [], ticks, self.labels.left, self.labels.height)
        self.spots = [(QRectF(group - 0.5, low, 1, top - low), "") for group in groups.tolist()]

    def paint_behind(self, painter: QPainter) -> None:
        for band in self._bands():
            painting.box(painter, band, 5, theme.wash(theme.colours().muted, 0.09))

    def paint_over(self, painter: QPainter) -> None:
        area, font = self.area, theme.font(11)
        for key, bars in self.bars.items():
            colour = theme.series_colour(self.comparison.series[key].hue)
            for bar in bars:
                painter.fillRect(self.region(bar), colour)
        self.labels.paint(painter, area)
        painter.setPen(QPen(QColor(theme.colours().text), 1))
        for whisker in map(self.region, self.whiskers):
            x, cap = whisker.center().x(), min(5, whisker.width() / 2)
            painter.drawLine(QLineF(x, whisker.top(), x, whisker.bottom()))
            painter.drawLines([QLineF(x - cap, y, x + cap, y) for y in (whisker.top(), whisker.bottom())])
        small = theme.font(11 if area.width() / len(self.comparison) > 30 else 9, bold=True)
        for x, hue in self.zeros:
            cell = QRectF(self.point(x, 0).x() - 8, area.bottom() - 15, 16, 14)
            painting.text(painter, cell, "0", small, theme.series_colour(hue), painting.CENTRE)
        band = max(self._bands(), key=QRectF.width, default=None)
        if band and area.height() >= _LABELLED_HEIGHT:
            width = painting.width(_MATCHES, font)
            left = max(area.left(), min(band.center().x() - width / 2, area.right() - width))
            painting.text(painter, QRectF(left, area.top() + 1, width, 14), _MATCHES, font, theme.colours().muted)

    def _bands(self) -> list[QRectF]:
        """Return a rectangle behind each run of configurations that match the evidence."""
        area, bands, first = self.area, [], 0
        step = area.width() / len(self.comparison)
        for matches, run in groupby(self.comparison.matches):
            length = len(list(run))
            if matches:
                bands.append(
                    QRectF(area.left() + first * step, area.top(), length * step, area.height() + self.labels.height)
                )
            first += length
        return bands

    def describe(self, group: int) -> str:
        comparison, lines = self.comparison, [self.comparison.name(group)]
        for key, series in comparison.series.items():
            estimate = comparison.defined.get(key)
            lines.append(f"{series.title}: {UNDEFINED if estimate is None else probability_text(estimate[group], 6)}")
            if key in comparison.whiskers:
                lines[-1] += f" ({comparison.whiskers[key].text(group)})"
        return "\n".join(lines)
