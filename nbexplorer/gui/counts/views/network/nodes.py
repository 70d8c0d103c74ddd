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

DETAILED = 0.6  # from this zoom up the values can be read. Below it a node shows its name over one bar
_LEGIBLE = 0.12  # below this zoom there is no room even for the name
_NAME_AND_BAR, _NAME_AND_VALUE = 16, 21  # pixels of height; with less, the second gives way
_HEAD, _ROW, _FOOT, _PAD = 25, 17, 5, 9
_LEAST_WIDTH, _MOST_WIDTH = 136, 240
_LOW, _LESS_LOW = 64, 104  # the most height from afar, and from so far that a name would not fit in that
_FAR = 0.34
_BAR_SHARE = 0.4  # of the height from afar, in which a click is on the bar and not on the name
_MOST_LABEL, _BAR, _NUMBER, _TAG = 96, 36, 42, 42  # the room for a value, its bar, its belief, and “given”
_LEAST_BAR, _LEAST_TYPE = 16, 9  # pixels
_DOT = 5  # its radius on screen
_RADIUS = 7
_NEAR = Look(is_card=True, outline=1, shade=0.13, line=1.3, head=9.5)
_AFAR = replace(_NEAR, line=1, ink=0.8, head=9)  # the arcs recede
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
        self.explained: int | None = None  # the code of its value in the most probable explanation
        self.is_chosen = self.is_pointed_at = self.is_blocker = False
        self.lit_row: int | None = None  # under the pointer, or reached by keyboard
        self.zoom = 1.0
        name = painting.width(self.name, theme.font(bold=True))
        needed = max(name + _TAG, self._label_width(12) + _BAR + _NUMBER)
        rows = max(2, len(node.codes) + bool(node.hidden))
        size = QSizeF(round(min(max(needed + 2 * _PAD, _LEAST_WIDTH), _MOST_WIDTH)), _HEAD + _ROW * rows + _FOOT)
        self.rect = QRectF(QPointF(-size.width() / 2, -size.height() / 2), size)
        self.setZValue(2)

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def frame(self) -> QRectF:
        """Its box in the scene. From afar it lists no values, so it is low, which leaves room for the arcs."""
        return self._drawn_rect().translated(self.pos())

    @property
    def outline(self) -> NodeFrame:
        """Its shape in the scene, where arcs end."""
        frame = self.frame
        return NodeFrame(frame.center().x(), frame.center().y(), frame.width(), frame.height(), _RADIUS)

    @property
    def dot(self) -> QPointF:
        """The place in the scene from which an arc is dragged."""
        return QPointF(self.x(), self.frame.bottom())

    def row_rect(self, row: int) -> QRectF:
        return QRectF(self.rect.left() + 4, self.rect.top() + _HEAD + _ROW * row, self.rect.width() - 8, _ROW)

    def row_at(self, point: QPointF) -> int | None:
        """Return the row of the value that is drawn at a point of the scene, if any is."""
        rows = range(len(self.node.codes) if self.zoom >= DETAILED else 0)
        return next((row for row in rows if self.row_rect(row).contains(point - self.pos())), None)

    @property
    def tag_rect(self) -> QRectF:
        """Where it says “given” or “asked”, and offers “ask” to the pointer."""
        return QRectF(self.rect.right() - _PAD - _TAG, self.rect.top(), _PAD + _TAG, _HEAD)

    def has_tag_at(self, point: QPointF) -> bool:
        return self.zoom >= DETAILED and self.tag_rect.contains(point - self.pos())

    def has_unlisted_values_at(self, point: QPointF) -> bool:
        """Whether the point is on what stands for the values that have no room: the shared bar, or “and 3 more”."""
        if self.zoom >= DETAILED:
            return bool(self.node.hidden) and self.row_rect(len(self.node.codes)).contains(point - self.pos())
        return self.frame.contains(point) and point.y() > self.frame.bottom() - _BAR_SHARE * self.frame.height()

    def belief(self, code: int) -> str:
        return network.belief(self.beliefs, code)

    def describe(self) -> str:
        heading = ", ".join(filter(None, [self.name, _TAGS.get(self.node.role)]))
        values = [f"{self.node.variable.values[code]}: {self.belief(code)}" for code in self.node.codes]
        if self.explained is not None:
            values.append(f"In the most probable explanation: {self.node.variable.values[self.explained]}")
        return "\n".join([heading, *values])

    def boundingRect(self) -> QRectF:
        return self.rect.adjusted(-40, -40, 40, 40)  # the halo and the dot keep their size when zoomed out

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        graph, frame = graph_painter(painter, self.zoom), self.outline._replace(x=0, y=self._drawn_rect().center().y())
        if self.is_chosen:
            graph.halo(frame)
        graph.node(self.node, frame, Emphasis.BLOCKED if self.is_blocker else Emphasis.NONE)
        scale, rect = min(self.zoom, 1), graph.rect(frame)
        painter.save()
        painter.scale(1 / scale, 1 / scale)  # type shrinks less than the node does, so that it can still be read
        rect = QRectF(rect.topLeft() * scale, rect.size() * scale)
        if self.zoom >= DETAILED:
            self._paint_in_detail(painter, rect, scale)
        else:
            self._paint_from_afar(painter, rect)
        painter.restore()
        if self.is_pointed_at:
            pixel = graph.pixel(LEAST_NODE_ZOOM)
            radius = (_DOT + 0.5) * pixel
            dot = QRectF(-radius, frame.bottom - radius, 2 * radius, 2 * radius)
            painting.box(painter, dot, radius, theme.model_colour(Network.key), theme.colours().surface, 1.5 * pixel)

    def _drawn_rect(self) -> QRectF:
        if self.zoom >= DETAILED:
            return self.rect
        height = min(self.rect.height(), _LOW if self.zoom >= _FAR else _LESS_LOW)
        return QRectF(self.rect.left() + _PAD, self.rect.top(), self.rect.width() - 2 * _PAD, height)

    def _bar_colour(self) -> QColor:
        is_given = self.node.role is Role.GIVEN
        return theme.wash(theme.colours().muted, 0.8) if is_given else theme.model_colour(Network.key)

    def _label_width(self, size: int) -> float:
        font = theme.font(size, bold=True)
        return min(_MOST_LABEL, max(painting.width(self.node.variable.values[code], font) for code in self.node.codes))

    def _tag(self) -> tuple[str, painting.Colour]:
        colours = theme.colours()
        if self.node.role is Role.ASK:
            return _TAGS[Role.ASK], theme.model_colour(Network.key, text=True)
        if self.is_pointed_at:
            return "ask", colours.accent
        return "blocks" if self.is_blocker else _TAGS.get(self.node.role, ""), colours.muted

    def _paint_in_detail(self, painter: QPainter, rect: QRectF, scale: float) -> None:
        size = max(_LEAST_TYPE, round(12 * scale + 0.3))
        inside = rect.adjusted(_PAD * scale, 0, -_PAD * scale, 0)
        head = QRectF(inside.left(), rect.top() + 4 * scale, inside.width(), (_HEAD - 5) * scale)
        (tag, ink), font, bold = self._tag(), theme.font(size), theme.font(size + 1, bold=True)
        tag_width = painting.width(tag, font) + 3 if tag else 0
        if self.is_pointed_at or painting.width(self.name, bold) + tag_width <= head.width():  # the name comes first
            painting.text(painter, head, tag, font, ink, painting.RIGHT)
            head.setWidth(head.width() - tag_width)
        painting.text(painter, head, self.name, bold)
        line = QRectF(inside.left(), rect.top() + _HEAD * scale, inside.width(), _ROW * scale)
        label_width = self._label_width(size)
        for row, code in enumerate(self.node.codes):
            if row == self.lit_row or code == self.explained:
                marked = theme.wash(theme.model_colour(Network.key), 0.22)
                fill = theme.colours().selection if row == self.lit_row else marked
                painting.box(painter, line.adjusted(-4 * scale, 0, 4 * scale, 0), 4, fill)
            self._paint_value(painter, line, code, size, label_width)
            line.translate(0, line.height())
        if self.node.hidden:
            painting.text(painter, line, f"and {self.node.hidden:,} more", font, theme.colours().muted)

    def _paint_value(self, painter: QPainter, line: QRectF, code: int, size: int, label_width: float) -> None:
        colours, mark, label = theme.colours(), self.node.marks[code], self.node.variable.values[code]
        font = theme.font(size, bold=mark in (Mark.OBSERVED, Mark.ASKED) or code == self.explained)
        number_width = _NUMBER * size / 12
        label_width = min(label_width + 1, line.width() - number_width - _LEAST_BAR)
        ink = colours.error if mark is Mark.RULED_OUT else colours.text
        painting.text(painter, QRectF(line.topLeft(), QSizeF(label_width, line.height())), label, font, ink)
        if mark is Mark.RULED_OUT:
            length = min(painting.width(label, font), label_width)
            painter.drawLine(QLineF(line.left(), line.center().y(), line.left() + length, line.center().y()))
        bar = line.adjusted(label_width + 5, 0.3 * line.height(), -number_width, -0.3 * line.height())
        painting.box(painter, bar, 3, theme.wash(colours.muted, 0.2 if self.node.role is Role.GIVEN else 0.11))
        painter.setOpacity(0.3 if self.is_stale else 1)
        if self.beliefs is not None and self.beliefs[code]:
            bar.setWidth(max(2, bar.width() * float(self.beliefs[code])))
            painting.box(painter, bar, min(3, bar.width() / 2), self._bar_colour())
        painting.text(painter, line, self.belief(code), theme.font(size, tabular=True), colours.muted, painting.RIGHT)
        painter.setOpacity(1)

    def _paint_from_afar(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the name over the value that is given or explained, or else over one bar that the values share."""
        inside, marks = rect.adjusted(2, 1, -2, -3), self.node.marks
        code = marks.index(Mark.OBSERVED) if marks.count(Mark.OBSERVED) == 1 else self.explained
        if code is not None and inside.height() >= _NAME_AND_VALUE:
            line = inside.adjusted(0, inside.height() - 11, 0, 0)
            ink = theme.model_colour(Network.key, text=True) if code == self.explained else None
            value = self.node.variable.values[code]
            painting.text(painter, line, value, theme.font(10, bold=True), ink, painting.CENTRE)
            self._paint_name(painter, inside.adjusted(0, 0, 0, -line.height()))
            return
        bar = inside.adjusted(3, inside.height() - min(5, inside.height() / 2) - 1, -3, -1)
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

    def _paint_name(self, painter: QPainter, room: QRectF) -> None:
        """Paint the name in the largest type that has room for it, on several lines if it has several words."""
        words = re.split(r"(?<=[ _-])|(?<=[a-z])(?=[A-Z])", self.name)
        for size in range(11 if self.zoom > 0.3 else 10, 7, -1):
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
