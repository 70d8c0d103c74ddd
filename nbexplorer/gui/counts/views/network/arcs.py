"""An arc on the canvas."""

from enum import Enum, auto

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from nbexplorer.core.models.network import Network
from nbexplorer.gui.counts.views.network.nodes import DETAILED
from nbexplorer.gui.counts.views.network.stretch import unstretch
from nbexplorer.gui.widgets import theme

_HEAD = 11  # an arrowhead's length
_LEAST_ZOOM = 0.3  # down to this zoom, lines and heads are drawn larger so as to stay in sight
_REACH = 6  # how near a click must be, in pixels


class Emphasis(Enum):
    NONE = auto()
    NEAR = auto()  # it touches the chosen variable, or the pointer is on it
    OPEN = auto()  # on the path that is explained
    BLOCKED = auto()
    CHOSEN = auto()


class ArcItem(QGraphicsItem):
    """A curve from the edge of one box to the edge of another. A hollow head means that it could point either way."""

    def __init__(self, is_hollow: bool = False) -> None:
        super().__init__()
        self.is_hollow = is_hollow
        self.emphasis = Emphasis.NONE
        self.zoom = 1.0
        self.curve = QPainterPath()
        self._control = QPointF()

    def join(self, source: QRectF, target: QRectF, control: QPointF) -> None:
        """Take the part that is outside both boxes of the quadratic curve between their centres."""
        a, b = source.center(), target.center()

        def blossom(s: float, t: float) -> QPointF:
            """The point at t if s = t, or else the control point of the part from s to t."""
            return a * ((1 - s) * (1 - t)) + control * ((1 - s) * t + s * (1 - t)) + b * (s * t)

        def edge_of(box: QRectF, inside: float, outside: float) -> float:
            for _ in range(12):
                middle = (inside + outside) / 2
                inside, outside = (middle, outside) if box.contains(blossom(middle, middle)) else (inside, middle)
            return outside

        start, end = edge_of(source, 0, 1), edge_of(target, 1, 0)
        self.prepareGeometryChange()
        self._control = blossom(start, end)
        self.curve = QPainterPath(blossom(start, start))
        self.curve.quadTo(self._control, blossom(end, end))

    def emphasise(self, emphasis: Emphasis) -> None:
        self.emphasis = emphasis
        self.setZValue(0 if emphasis is Emphasis.NONE else 1)

    def is_at(self, point: QPointF) -> bool:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * _REACH / self.zoom)
        return stroker.createStroke(self.curve).contains(point)

    def boundingRect(self) -> QRectF:
        margin = _HEAD / _LEAST_ZOOM
        return self.curve.boundingRect().adjusted(-margin, -margin, margin, margin)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        colours, pixel = theme.colours(), 1 / min(1, max(self.zoom, _LEAST_ZOOM))
        strength, usual_width = (1, 1.3) if self.zoom >= DETAILED else (0.7, 1)  # from afar, arcs recede
        colour, width = {
            Emphasis.NONE: (theme.wash(colours.muted, strength), usual_width),
            Emphasis.NEAR: (QColor(colours.text), 1.6),
            Emphasis.OPEN: (theme.model_colour(Network.key), 2.4),
            Emphasis.BLOCKED: (QColor(colours.text), 1.6),
            Emphasis.CHOSEN: (QColor(colours.accent), 3),
        }[self.emphasis]
        style = Qt.PenStyle.DashLine if self.emphasis is Emphasis.BLOCKED else Qt.PenStyle.SolidLine
        stretch = unstretch(painter)
        start, control, end = map(
            stretch.map, (self.curve.pointAtPercent(0), self._control, self.curve.currentPosition())
        )
        shaft = QLineF(end, control)
        shaft.setLength((_HEAD + width - 1) * pixel**0.6)
        line = QPainterPath(start)
        line.quadTo(control, shaft.p2())
        painter.strokePath(line, QPen(colour, width * pixel, style, Qt.PenCapStyle.FlatCap))
        barb = QPointF(-shaft.dy(), shaft.dx()) * 0.4
        painter.setPen(QPen(colour, 1.2 * pixel, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(colours.surface) if self.is_hollow else colour)
        painter.drawPolygon(QPolygonF([shaft.p1(), shaft.p2() + barb, shaft.p2() - barb]))
