"""A whole graph that is only looked at, fitted into a rectangle: on a slide or on paper."""

from collections.abc import Collection

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nbexplorer.gui.graph.painter import GraphPainter, Look, curve_of, rect_of
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import arrangements
from nbexplorer.present.diagram import Diagram, Node

MOST_VARIABLES = 30  # more could not be read
_LOOK = Look(type_size=14, padding=6, outline=1.5, line=1.4, head=8)
_WIDEST, _MARGIN = 130, 8


class FittedGraph:
    def __init__(self, diagram: Diagram[Node], model_key: str, width: float) -> None:
        """The graph is laid out to suit this width. `bounds` is what it then takes, before any scaling."""
        self._diagram, self._key = diagram, model_key
        widths = [min(_WIDEST, painting.width(name, theme.font(_LOOK.type_size)) + 24) for name in diagram.names]
        self._arrangement = arrangement = arrangements.layered(diagram.parents, widths, width)
        curves, self.bounds = map(curve_of, arrangement.paths.values()), QRectF()
        for rect in [*map(rect_of, arrangement.frames), *(curve.boundingRect() for curve in curves)]:
            self.bounds = self.bounds.united(rect.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))

    def scale_in(self, room: QRectF, most: float) -> float:
        return min(most, room.width() / self.bounds.width(), room.height() / self.bounds.height())

    def paint(self, painter: QPainter, room: QRectF, most_scale: float, lit: Collection[int] = ()) -> None:
        scale = self.scale_in(room, most_scale)
        painter.translate(room.center())
        painter.scale(scale, scale)
        painter.translate(-self.bounds.center())
        GraphPainter(painter, self._key, _LOOK).diagram(self._diagram, self._arrangement, lit)
