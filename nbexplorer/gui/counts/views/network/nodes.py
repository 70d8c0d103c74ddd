"""A variable on the canvas: its name, and a belief bar for each value."""

import re
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.network import Network
from nbexplorer.core.study.clicks import Mark, Role
from nbexplorer.gui.graph.painter import LEAST_NODE_ZOOM, Emphasis, GraphPainter, Look
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import network
from nbexplorer.present.arc_paths import NodeFrame

DETAILED = 0.6  # from this zoom up the values can be read. Below it a node shows just its name, enlarged
_LEGIBLE = 0.12  # below this zoom there is no room even for the name
_NAME_AND_BAR = 10  # pixels of height; with less, the bar gives way
_HEAD, _ROW, _FOOT, _PAD = 29, 20, 7, 11
_LEAST_WIDTH, _MOST_WIDTH = 176, 250
_LEAST_LABEL, _MOST_LABEL = 34, 96
_BAR, _NUMBER, _TAG = 50, 44, 42  # the least width of a bar, and the room for a belief and for “given”
_DOT = 5  # its radius on screen
_RADIUS = 8
_NEAR = Look(is_card=True, outline=1, shade=0.13, line=1.3, head=11.3)
_AFAR = replace(_NEAR, line=1, ink=0.7, head=11)  # the arcs recede
_TAGS = {Role.ASK: "asked", Role.GIVEN: "given"}


def graph_painter(painter: QPainter, zoom: float) -> GraphPainter:
    return GraphPainter(painter, Network.key, _NEAR if zoom >= DETAILED else _AFAR, zoom)


class NodeItem(QGraphicsItem):
    """Its position is its centre."""

    def __init__(self, column: int, node: network.NodeWithValues) -> None:
        super().__init__()
        self.column, self.node = column, node
        self.beliefs: Array | None = None
        self.is_stale = False  # while the beliefs are from before the last change
        self.is_chosen = self.is_pointed_at = self.is_blocker = False
        self.lit_row: int | None = None  # under the pointer, or reached by keyboard
        self.zoom = 1.0
        widest = max(painting.width(node.variable.values[code], theme.font(12, bold=True)) for code in node.codes)
        self._label_width = min(max(widest + 4, _LEAST_LABEL), _MOST_LABEL)
        needed = max(painting.width(self.name, theme.font(bold=True)) + _TAG, self._label_width + _BAR + _NUMBER)
        rows = len(node.codes) + 1 if node.hidden else len(node.codes)
        size = QSizeF(round(min(max(needed + 2 * _PAD, _LEAST_WIDTH), _MOST_WIDTH)), _HEAD + _ROW * rows + _FOOT)
        self.rect = QRectF(QPointF(-size.width() / 2, -size.height() / 2), size)
        self.setZValue(2)

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def frame(self) -> QRectF:
        """Its box in the scene."""
        return self.rect.translated(self.pos())

    @property
    def outline(self) -> NodeFrame:
        """Its shape in the scene, where arcs end."""
        return NodeFrame(self.x(), self.y(), self.rect.width(), self.rect.height(), _RADIUS)

    @property
    def dot(self) -> QPointF:
        """The place in the scene from which an arc is dragged."""
        return self.pos() + QPointF(0, self.rect.bottom())

    def row_rect(self, row: int) -> QRectF:
        return QRectF(self.rect.left() + 4, self.rect.top() + _HEAD + _ROW * row, self.rect.width() - 8, _ROW)

    def row_at(self, point: QPointF) -> int | None:
        """Return the row of the value that is drawn at a point of the scene, if any is."""
        rows = range(len(self.node.codes) if self.zoom >= DETAILED else 0)
        return next((row for row in rows if self.row_rect(row).contains(point - self.pos())), None)

    def belief(self, code: int) -> str:
        return network.belief(self.beliefs, code)

    def describe(self) -> str:
        heading = ", ".join(filter(None, [self.name, _TAGS.get(self.node.role)]))
        values = [f"{self.node.variable.values[code]}: {self.belief(code)}" for code in self.node.codes]
        return "\n".join([heading, *values])

    def boundingRect(self) -> QRectF:
        return self.rect.adjusted(-40, -40, 40, 40)  # the halo and the dot keep their size when zoomed out

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        graph, frame = graph_painter(painter, self.zoom), self.outline._replace(x=0, y=0)
        if self.is_chosen:
            graph.halo(frame)
        graph.node(self.node, frame, Emphasis.BLOCKED if self.is_blocker else Emphasis.NONE)
        if self.zoom >= DETAILED:
            self._paint_in_detail(painter)
        else:
            self._paint_from_afar(painter, graph.rect(frame))
        if self.is_chosen or self.is_pointed_at:
            pixel = graph.pixel(LEAST_NODE_ZOOM)
            radius = (_DOT + 1.5) * pixel
            dot = QRectF(-radius, self.rect.bottom() - radius, 2 * radius, 2 * radius)
            painting.box(painter, dot, radius, theme.model_colour(Network.key), theme.colours().surface, 1.5 * pixel)

    def _bar_colour(self) -> QColor:
        is_given = self.node.role is Role.GIVEN
        return theme.wash(theme.colours().muted, 0.8) if is_given else theme.model_colour(Network.key)

    def _paint_in_detail(self, painter: QPainter) -> None:
        muted, tag = theme.colours().muted, _TAGS.get(self.node.role, "blocks" if self.is_blocker else "")
        head = QRectF(self.rect.left() + _PAD, self.rect.top() + 6, self.rect.width() - 2 * _PAD, 20)
        painting.text(painter, head.adjusted(0, 0, -_TAG if tag else 0, 0), self.name, theme.font(bold=True))
        ink = theme.model_colour(Network.key, text=True) if self.node.role is Role.ASK else muted
        painting.text(painter, head, tag, theme.font(12), ink, painting.RIGHT)
        for row, code in enumerate(self.node.codes):
            self._paint_value(painter, row, code)
        if self.node.hidden:
            last = self.row_rect(len(self.node.codes)).adjusted(_PAD - 4, 0, 0, 0)
            painting.text(painter, last, f"and {self.node.hidden:,} more", theme.font(12), muted)

    def _paint_value(self, painter: QPainter, row: int, code: int) -> None:
        colours, mark, label = theme.colours(), self.node.marks[code], self.node.variable.values[code]
        if row == self.lit_row:
            painting.box(painter, self.row_rect(row), 5, colours.selection)
        line = self.row_rect(row).adjusted(_PAD - 4, 0, 4 - _PAD, 0)
        font = theme.font(12, bold=mark in (Mark.OBSERVED, Mark.ASKED))
        ink = colours.error if mark is Mark.RULED_OUT else colours.text
        painting.text(painter, QRectF(line.topLeft(), QSizeF(self._label_width, _ROW)), label, font, ink)
        if mark is Mark.RULED_OUT:
            length = min(painting.width(label, font), self._label_width)
            painter.drawLine(QLineF(line.left(), line.center().y(), line.left() + length, line.center().y()))
        bar = line.adjusted(self._label_width + 4, 6, -_NUMBER, -6)
        painting.box(painter, bar, 4, theme.wash(colours.muted, 0.2 if self.node.role is Role.GIVEN else 0.11))
        painter.setOpacity(0.3 if self.is_stale else 1)
        if self.beliefs is not None and self.beliefs[code]:
            bar.setWidth(max(2, bar.width() * float(self.beliefs[code])))
            painting.box(painter, bar, min(4, bar.width() / 2), self._bar_colour())
        painting.text(painter, line, self.belief(code), theme.font(12, tabular=True), colours.muted, painting.RIGHT)
        painter.setOpacity(1)

    def _paint_from_afar(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the name at a size that can be read, over one bar that the values share."""
        painter.save()
        painter.scale(1 / self.zoom, 1 / self.zoom)  # from here on, a unit is a pixel
        inside = QRectF(rect.topLeft() * self.zoom, rect.size() * self.zoom).adjusted(2, 1, -2, -3)
        bar = inside.adjusted(2, inside.height() - min(4, inside.height() / 2), -2, 0)
        has_name = self.zoom >= _LEGIBLE
        has_bar = not has_name or inside.height() >= _NAME_AND_BAR
        if has_name:
            self._paint_name(painter, inside.adjusted(0, 0, 0, -bar.height() if has_bar else 2))
        if has_bar and self.beliefs is not None:
            painter.setOpacity(0.3 if self.is_stale else 1)
            left = bar.left()
            for row, code in enumerate(self.node.codes):
                width = bar.width() * float(self.beliefs[code])
                shade = theme.wash(self._bar_colour(), (1, 0.25, 0.6)[row % 3])
                painter.fillRect(QRectF(left, bar.top(), width, bar.height()), shade)
                left += width
        painter.restore()

    def _paint_name(self, painter: QPainter, room: QRectF) -> None:
        """Paint the name in the largest type that has room for it, on several lines if it has several words."""
        words = re.split(r"(?<=[ _-])|(?<=[a-z])(?=[A-Z])", self.name)
        for size in range(12 if self.zoom > 0.45 else 10, 7, -1):
            font, pitch = theme.font(size), size + 1
            lines, most = _joined(words, font, room.width()), max(1, int(room.height() // pitch))
            if len(lines) <= most and max(painting.width(line, font) for line in lines) <= room.width():
                break
        if len(lines) > most:
            lines[most - 1 :] = ["".join(lines[most - 1 :])]
        for number, line in enumerate(lines):
            place = QRectF(room.left(), room.center().y() + pitch * (number - len(lines) / 2), room.width(), pitch)
            painting.text(painter, place, line, font, None, painting.CENTRE, Qt.TextElideMode.ElideMiddle)


def _joined(words: list[str], font: QFont, room: float) -> list[str]:
    """Return the words as lines, with as many on each as fit."""
    lines = words[:1]
    for word in words[1:]:
        if painting.width(lines[-1] + word, font) <= room:
            lines[-1] += word
        else:
            lines.append(word)
    return lines
