"""A network's graph, small enough for the Model panel. It runs from left to right, as the room is wide and low."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.network import Network
from nbexplorer.core.study.arc_edits import Graph
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import graph_layout

_PILL_HEIGHT, _LEAST_PILL, _WIDEST_PILL = 18, 44, 84
_ARROW = 18  # the room for one between two pills
_LARGEST_DOT = 9


def paint(painter: QPainter, room: QRectF, parents: Graph, names: Sequence[str], shaded: Collection[int]) -> None:
    """Paint the variables as named pills or, where those would overlap, as dots."""
    down, across = np.array(graph_layout.layered(parents, ((1, 1),) * len(parents))).T
    if not any(parents):
        down, across = across, down
    columns = len(set(across))
    tallest = 1 + np.ptp(down) / (1 + graph_layout.GAP[0])  # in variables
    width = min(_WIDEST_PILL, (room.width() + _ARROW) / columns - _ARROW)
    height: float = _PILL_HEIGHT
    is_named = width >= _LEAST_PILL and tallest * _PILL_HEIGHT <= room.height()
    if not is_named and max(graph_layout.layers(parents)) == 1:
        across, down = _in_two_rows(parents)
        width = height = max(3, min(_LARGEST_DOT, room.width() / len(parents) - 1))
    elif not is_named:
        width = height = max(3, min(_LARGEST_DOT, room.height() / tallest - 1))
    xs = _fitted(across, room.center().x(), room.width() - width)
    ys = _fitted(
        down, room.center().y(), min(room.height() - height, 30 * (tallest - 1) if is_named else room.height())
    )
    boxes = [QRectF(x - width / 2, y - height / 2, width, height) for x, y in zip(xs, ys, strict=True)]

    colours, hue = theme.colours(), theme.model_colour(Network.key)
    for child, own in enumerate(parents):
        for parent in own:
            if is_named:
                _paint_arrow(painter, boxes[parent], boxes[child])
            else:
                painter.setPen(QPen(theme.wash(colours.muted, 0.5), 0.8))
                painter.drawLine(boxes[parent].center(), boxes[child].center())
    for column, box in enumerate(boxes):
        fill = theme.wash(colours.muted, 0.3 if is_named else 1) if column in shaded else colours.surface
        painting.box(painter, box, height / 2, fill, hue, 1.2 if is_named else 1)
        if is_named:
            painting.text(painter, box.adjusted(4, 0, -4, 0), names[column], theme.font(11), None, painting.CENTRE)


def _in_two_rows(parents: Graph) -> tuple[Array, Array]:
    """Return places across and down with the parents above their children. Wrapped, a fan would look like chains."""
    down = np.array(graph_layout.layers(parents))
    across = np.zeros(len(parents))
    for row in (down == 0, down == 1):
        across[row] = (np.arange(row.sum()) + 0.5) / row.sum()
    return across, down


def _fitted(places: Array, middle: float, length: float) -> list[float]:
    """Return the places, stretched over a length."""
    shares = (places - (places.min() + places.max()) / 2) / (np.ptp(places) or 1)
    return [middle + length * share for share in shares.tolist()]


def _paint_arrow(painter: QPainter, source: QRectF, target: QRectF) -> None:
    start, end = QPointF(source.right(), source.center().y()), QPointF(target.left(), target.center().y())
    colour, shaft = QColor(theme.colours().muted), QLineF(end, start)
    painter.setPen(QPen(colour, 1.1))
    painter.drawLine(shaft)
    shaft.setLength(5.5)
    barb = QPointF(-shaft.dy(), shaft.dx()) * 0.4
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([end, shaft.p2() + barb, shaft.p2() - barb]))
