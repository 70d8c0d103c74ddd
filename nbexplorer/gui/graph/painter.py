"""The painter of nodes, arcs and arrowheads. `present` says what they are and where; a `Look` sets the detail."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from nbexplorer.core.study.clicks import Role
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.arc_paths import ArcPath, NodeFrame
from nbexplorer.present.arrangements import Arrangement
from nbexplorer.present.diagram import Diagram, Node
from nbexplorer.present.graph_layout import Pair

_LEAST_ARC_ZOOM, LEAST_NODE_ZOOM = 0.3, 0.12  # down to these, lines are drawn wider so as to stay in sight
_BARB = 0.4  # half an arrowhead's width, over its length
_HALO = 3.5


@dataclass(frozen=True)
class Look:
    """A level of detail. Lengths are in pixels."""

    type_size: int = 0  # of a node's name; with 0 the painter leaves the node empty
    padding: float = 0  # on either side of the name
    outline: float = 1.2
    shade: float = 0.3  # how dark a given variable is
    is_card: bool = False  # a card has colour inside, so only an asked one has it on its outline
    line: float = 1.1  # an arc's width
    ink: float = 1  # how dark an arc is
    head: float = 6  # an arrowhead's length; with 0 an arc is just a line


class Emphasis(Enum):
    NONE = auto()
    NEAR = auto()  # the pointer is on it or on a number from it, or it touches the chosen variable
    OPEN = auto()  # on the path that is explained
    BLOCKED = auto()  # the arcs of a path that is blocked, and the node that blocks it
    CHOSEN = auto()


class GraphPainter:
    """Paints in the colour of one model. A view that is zoomed out says how far, and may be stretched sideways."""

    def __init__(self, painter: QPainter, model_key: str, look: Look, zoom: float = 1) -> None:
        self._painter, self._look, self._zoom = painter, look, zoom
        self._colours, self._hue = theme.colours(), theme.model_colour(model_key)
        # Places are stretched with the view, but lines and type must not be.
        self._stretch = painter.transform().m11() / painter.transform().m22()
        painter.scale(1 / self._stretch, 1)

    def diagram(self, diagram: Diagram[Node], arrangement: Arrangement, pointed_at: Collection[int] = ()) -> None:
        for path in arrangement.paths.values():
            self.arc(path)
        for number, (node, frame) in enumerate(zip(diagram.nodes, arrangement.frames, strict=True)):
            self.node(node, frame, Emphasis.NEAR if number in pointed_at else Emphasis.NONE)

    def node(self, node: Node, frame: NodeFrame, emphasis: Emphasis = Emphasis.NONE) -> None:
        colours, look, rect = self._colours, self._look, self.rect(frame)
        fill = theme.wash(colours.muted, look.shade) if node.role is Role.GIVEN else colours.surface
        if emphasis is Emphasis.NEAR:
            fill = colours.highlight
        outline, width = self._outline(node, emphasis)
        painting.box(self._painter, rect, frame.radius, fill, outline, width * self.pixel(LEAST_NODE_ZOOM))
        if look.type_size:
            room = rect.adjusted(look.padding, 0, -look.padding, 0)
            painting.text(self._painter, room, node.name, theme.font(look.type_size), None, painting.CENTRE)

    def halo(self, frame: NodeFrame) -> None:
        """Mark a node as chosen. The node is painted over this."""
        width = _HALO * self.pixel(LEAST_NODE_ZOOM)
        rect = self.rect(frame).adjusted(-width, -width, width, width)
        painting.box(self._painter, rect, frame.radius + width, theme.wash(self._colours.accent, 0.4))

    def arc(self, path: ArcPath, emphasis: Emphasis = Emphasis.NONE, is_hollow: bool = False) -> None:
        """A hollow head means that the arc could point either way."""
        painter, look, pixel = self._painter, self._look, self.pixel(_LEAST_ARC_ZOOM)
        colour, width = self._stroke(emphasis)
        style = Qt.PenStyle.DashLine if emphasis is Emphasis.BLOCKED else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, width * pixel, style, Qt.PenCapStyle.FlatCap))
        points = [(x * self._stretch, y) for x, y in path]
        if not look.head:
            painter.strokePath(curve_of(points), painter.pen())
            return
        end = QPointF(*points[-1])
        shaft = QLineF(end, QPointF(*points[-2]))  # from the arrowhead's tip to its base
        shaft.setLength((look.head + width - look.line) * pixel**0.6)
        painter.strokePath(curve_of([*points[:-1], (shaft.x2(), shaft.y2())]), painter.pen())
        barb = QPointF(-shaft.dy(), shaft.dx()) * _BARB
        painter.setPen(QPen(colour, 1.1 * pixel, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(self._colours.surface) if is_hollow else colour)
        painter.drawPolygon(QPolygonF([end, shaft.p2() + barb, shaft.p2() - barb]))

    def rect(self, frame: NodeFrame) -> QRectF:
        """Return where a frame is painted."""
        return rect_of(frame, self._stretch)

    def pixel(self, least_zoom: float) -> float:
        """Return the length that looks a pixel long."""
        return 1 / min(1, max(self._zoom, least_zoom))

    def _outline(self, node: Node, emphasis: Emphasis) -> tuple[painting.Colour, float]:
        if not self._look.is_card:
            return self._hue, self._look.outline
        if node.role is Role.ASK:
            return self._hue, 1.8
        if emphasis is Emphasis.BLOCKED:
            return self._colours.muted, 1.8
        return self._colours.outline, self._look.outline

    def _stroke(self, emphasis: Emphasis) -> tuple[QColor, float]:
        match emphasis:
            case Emphasis.NONE:
                return theme.wash(self._colours.muted, self._look.ink), self._look.line
            case Emphasis.NEAR | Emphasis.BLOCKED:
                return QColor(self._colours.text), 1.6
            case Emphasis.OPEN:
                return self._hue, 2.4
            case Emphasis.CHOSEN:
                return QColor(self._colours.accent), 3


def rect_of(frame: NodeFrame, stretch: float = 1) -> QRectF:
    return QRectF((frame.x - frame.width / 2) * stretch, frame.top, frame.width * stretch, frame.height)


def curve_of(path: Sequence[Pair]) -> QPainterPath:
    curve = QPainterPath(QPointF(*path[0]))
    for control, end in zip(path[1::2], path[2::2], strict=True):
        curve.quadTo(*control, *end)
    return curve
