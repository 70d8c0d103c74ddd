"""An arc on the canvas."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPathStroker
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from nbexplorer.gui.counts.views.network.nodes import graph_painter
from nbexplorer.gui.graph.painter import Emphasis, curve_of
from nbexplorer.present import arc_paths

_REACH = 6  # how near a click must be, in pixels
_MARGIN = 37  # for the arrowhead, which keeps its size when zoomed out


class ArcItem(QGraphicsItem):
    def __init__(self, is_hollow: bool = False) -> None:
        super().__init__()
        self.is_hollow = is_hollow
        self.emphasis = Emphasis.NONE
        self.zoom = 1.0
        self.follow(arc_paths.straight((0, 0), (0, 0)))

    def follow(self, path: arc_paths.ArcPath) -> None:
        self.prepareGeometryChange()
        self._path, self.curve = path, curve_of(path)

    def emphasise(self, emphasis: Emphasis) -> None:
        self.emphasis = emphasis
        self.setZValue(3 if emphasis is Emphasis.NONE else 4)  # over a chosen node's halo

    def is_at(self, point: QPointF) -> bool:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * _REACH / self.zoom)
        return stroker.createStroke(self.curve).contains(point)

    def boundingRect(self) -> QRectF:
        return self.curve.boundingRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        graph_painter(painter, self.zoom).arc(self._path, self.emphasis, self.is_hollow)
