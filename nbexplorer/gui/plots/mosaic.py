"""A mosaic of two variables: each tile's area is its share, and its shade its residual."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.analysis.cross_tab import CrossTab
from nbexplorer.core.basics.formats import number_text
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme

_STRONG = 4  # a residual this large gets the full colour


class Mosaic(Plot):
    def __init__(self) -> None:
        super().__init__("Mosaic")

    def show_pair(self, pair: CrossTab) -> None:
        self.pair = pair
        self.redraw()

    def draw(self) -> None:
        pair, colours = self.pair, theme.colours()
        shares, residuals, expected = pair.shares, pair.residuals, pair.expected
        heights = shares.sum(axis=1)
        tops = np.cumsum(heights) - heights
        self.title = "Against independence"
        self.legend = [("More", QColor(colours.accent)), ("Fewer", QColor(colours.error))]
        left = min(self.width() * 0.25, max(painting.width(value, theme.font(11)) for value in pair.first.values) + 12)
        self.frame((0, 1), (-1, 0), [], [], left=left, right=6)
        self._strips = [(pair.first.values[a], tops[a], heights[a]) for a in np.flatnonzero(heights)]
        self.spots, self._tiles = [], []
        for a, b in np.argwhere(shares):
            rect = QRectF(
                shares[a, :b].sum() / heights[a], -tops[a] - heights[a], shares[a, b] / heights[a], heights[a]
            )
            about = (
                f"{pair.first.name}={pair.first.values[a]}, {pair.second.name}={pair.second.values[b]}\n"
                f"Count {pair.units[a, b] / pair.scale:,.10g}; independence expects {number_text(expected[a, b])}\n"
                f"{pair.residual_name} {number_text(residuals[a, b])}"
            )
            self.spots.append((rect, about))
            self._tiles.append((pair.second.values[b], residuals[a, b]))

    def paint_behind(self, painter: QPainter) -> None:
        colours, font = theme.colours(), theme.font(11)
        for (rect, _), (label, residual) in zip(self.spots, self._tiles, strict=True):
            tile = self.region(rect)
            tile.adjust(0, 0, -min(2, tile.width() / 2), -min(2, tile.height() / 2))
            strength = 0.6 * min(1, abs(residual) / _STRONG)
            fill = theme.wash(colours.accent if residual > 0 else colours.error, strength)
            painting.box(painter, tile, 2, fill, colours.border if strength < 0.2 else None)
            if tile.height() > 12 and tile.width() > min(40, painting.width(label, font) + 2):
                painting.text(painter, tile, label, font, None, painting.CENTRE)
        for label, top, height in self._strips:
            strip = self.region(QRectF(0, -top - height, 1, height))
            if strip.height() > 9:
                painting.text(
                    painter, QRectF(2, strip.top(), strip.left() - 8, strip.height()), label, font, None, painting.RIGHT
                )
