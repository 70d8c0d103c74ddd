"""The chosen model's graph, with no numbers that could give an answer away."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models import Model
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import graph_layout

MOST_VARIABLES = 30  # more could not be read from the back of a room
_HEIGHT, _WIDEST, _MARGIN, _BARB = 28, 130, 8, 8
_STEPS = 100  # along an arc, in search of the place for its head


class Graph(QWidget):
    """Variables of the evidence are shaded, and the one whose given probability is pointed at is highlighted."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph")
        self.names: tuple[str, ...] = ()
        self.parents: tuple[tuple[int, ...], ...] = ()
        self.lit: Collection[int] = ()
        self._given: Collection[str] = ()
        self._key = ""

    def show_model(self, model: Model, given: Collection[str]) -> None:
        self.names, self._key, self._given = tuple(model.schema.names), model.key, given
        self.parents = tuple(tuple(model.parents(variable)) for variable in range(len(self.names)))
        self.update()

    def light(self, variables: Collection[int]) -> None:
        self.lit = variables
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, colours = self._boxes(), theme.colours()
        arcs = [(_arc(boxes, parent, child), boxes[child]) for child, own in enumerate(self.parents) for parent in own]
        whole = QRectF()
        for box in [*boxes, *(path.boundingRect() for path, _ in arcs)]:
            whole = whole.united(box.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))
        scale = min(1.25, self.width() / whole.width(), self.height() / whole.height())
        with painting.smooth(self) as painter:
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-whole.center())
            for path, target in arcs:
                _paint_arrow(painter, path, target)
            for variable, (name, box) in enumerate(zip(self.names, boxes, strict=True)):
                fill: painting.Colour = theme.wash(colours.muted, 0.3) if name in self._given else colours.surface
                if variable in self.lit:
                    fill = colours.highlight
                painting.box(painter, box, _HEIGHT / 2, fill, theme.model_colour(self._key), 1.5)
                painting.text(painter, box.adjusted(6, 0, -6, 0), name, theme.font(14), None, painting.CENTRE)

    def _boxes(self) -> list[QRectF]:
        """Return the variables' boxes, which run downwards or, if that fits better, from left to right."""
        widths = [min(_WIDEST, painting.width(name, theme.font(14)) + 24) for name in self.names]
        downwards = graph_layout.layered(self.parents, tuple((width, _HEIGHT) for width in widths))
        sideways = [
            (x, y) for y, x in graph_layout.layered(self.parents, tuple((_HEIGHT, max(widths)) for _ in widths))
        ]

        def span(centres: Collection[graph_layout.Pair]) -> float:
            return max(x for x, _ in centres) - min(x for x, _ in centres) + max(widths)

        is_sideways = span(downwards) > max(self.width(), span(sideways))
        places = zip(sideways if is_sideways else downwards, widths, strict=True)
        return [QRectF(x - width / 2, y - _HEIGHT / 2, width, _HEIGHT) for (x, y), width in places]


def _arc(boxes: Sequence[QRectF], source: int, target: int) -> QPainterPath:
    """Return a path between two variables' centres that bends around the others."""
    centres = np.array([box.center().toTuple() for box in boxes])
    sizes = np.array([box.size().toTuple() for box in boxes])
    path = QPainterPath(boxes[source].center())
    path.quadTo(QPointF(*graph_layout.control_point(centres, sizes, source, target)), boxes[target].center())
    return path


def _paint_arrow(painter: QPainter, path: QPainterPath, target: QRectF) -> None:
    """Paint the path, with a head where it meets the target. The variables are painted over its ends."""
    colour, outline = QColor(theme.colours().muted), QPainterPath()
    outline.addRoundedRect(target, _HEIGHT / 2, _HEIGHT / 2)
    points = [path.pointAtPercent(step / _STEPS) for step in range(_STEPS + 1)]
    inside = next(at for at, point in enumerate(points) if outline.contains(point))
    tip = points[inside]
    shaft = QLineF(tip, points[inside - 1])
    shaft.setLength(_BARB)
    barb = QPointF(-shaft.dy(), shaft.dx()) * 0.4
    painter.strokePath(path, QPen(colour, 1.4))
    painter.setPen(QPen(colour, 1))
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, shaft.p2() + barb, shaft.p2() - barb]))
