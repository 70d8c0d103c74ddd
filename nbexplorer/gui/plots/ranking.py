"""Named quantities as horizontal bars."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nbexplorer.core.basics.formats import number_text
from nbexplorer.gui.plots.plot import Bars, Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.short_names import told_apart

_ROW, _TALLEST_ROW = 20, 30
_LEAST_BAR = 74  # the room for the longest bar


class RankingPlot(Plot):
    """Shows the first items of a ranking, as many as there is room for."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._bars = Bars(self, x0=[0], y=[0], height=0.6, width=[0])

    def show_ranking(self, title: str, ranking: Sequence[tuple[str, float]], colour: str | int) -> None:
        self.title, self._ranking, self._colour = title, ranking, colour
        self.redraw()

    def draw(self) -> None:
        room = self.height() - self.heading.height
        self._shown = self._ranking[: max(1, room // _ROW)]
        self._names = told_apart([name for name, _ in self._shown])
        rows, sizes = -np.arange(len(self._shown)), [size for _, size in self._shown]
        self._bars.setOpts(x0=np.zeros(len(rows)), y=rows, width=sizes, brush=theme.series_colour(self._colour))
        right = max(painting.width(number_text(size), theme.font(11)) for size in sizes) + 10
        most_left = min(self.width() * 0.48, self.width() - right - _LEAST_BAR)
        left = min(most_left, max(painting.width(name, theme.font(12)) for name in self._names) + 14)
        depth, longest = max(len(rows), room / _TALLEST_ROW), max(sizes) or 1
        self.frame((0, longest), (0.5 - depth, 0.5), [], [], left=left, right=right)
        self.spots = [
            (QRectF(0, -row - 0.5, longest, 1), f"{name}: {size:.6g}") for row, (name, size) in enumerate(self._shown)
        ]

    def height_used(self, offered: int) -> int:
        return min(offered, self.heading.height + _TALLEST_ROW * len(self._ranking))

    def paint_over(self, painter: QPainter) -> None:
        for row, (_, size) in enumerate(self._shown):
            end = self.point(size, -row)
            painting.name(painter, QRectF(4, end.y() - 8, self.area.left() - 11, 16), self._names[row], theme.font(12))
            painting.text(
                painter,
                QRectF(end.x() + 4, end.y() - 8, self.width() - end.x() - 4, 16),
                number_text(size),
                theme.font(11),
                theme.colours().muted,
            )
