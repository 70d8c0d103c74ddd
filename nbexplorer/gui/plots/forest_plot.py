"""The forest plot on screen, and as a picture."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from nbexplorer.core.insight.groups import Groups
from nbexplorer.core.labels import shortened
from nbexplorer.gui.plots.forest import Forest
from nbexplorer.gui.plots.legend import Heading
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import pictures, theme

_PICTURE_WIDTH, _TALLEST_PICTURE = 900, 3_500  # high enough for 200 strata
_MARGIN = 6


class ForestPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Forest plot")

    def show_groups(self, groups: Groups) -> None:
        self.groups = groups
        self.title = f"{shortened(groups.outcome)}: {shortened(groups.first)} against {groups.headings[1]}"
        self.redraw()

    def draw(self) -> None:
        top, size = self.heading.height, self.viewport().size()
        self.forest = Forest(self.groups, size.width(), size.height() - top)
        self.spots = [
            (row.area.translated(0, top), self.groups.describe(row.contrast))
            for row in self.forest.rows
            if row.contrast
        ]

    def region(self, rect: QRectF) -> QRectF:
        """The rows are laid out in pixels already."""
        return rect

    def paint_behind(self, painter: QPainter) -> None:
        painter.translate(0, self.heading.height)
        self.forest.paint(painter)

    def to_image(self, scale: int = 2) -> QImage:
        return pictures.to_image(*self._picture(), scale)

    def to_bytes(self, ending: str) -> bytes:
        return pictures.to_svg(*self._picture(), self.title) if ending == ".svg" else super().to_bytes(ending)

    def _picture(self) -> tuple[QSize, pictures.Paint]:
        """A picture is as tall as its strata need, whatever room the window has."""
        heading = Heading(self.title, [], _PICTURE_WIDTH, most_lines=1)
        forest = Forest(self.groups, _PICTURE_WIDTH - 2 * _MARGIN, _TALLEST_PICTURE, row_height=22)

        def paint(painter: QPainter, target: QRectF) -> None:
            with theme.on_paper():
                painter.fillRect(target, theme.colours().surface)
                painter.scale(target.width() / _PICTURE_WIDTH, target.width() / _PICTURE_WIDTH)
                heading.paint(painter)
                painter.translate(_MARGIN, heading.height)
                forest.paint(painter)

        return QSize(_PICTURE_WIDTH, math.ceil(heading.height + forest.height)), paint
