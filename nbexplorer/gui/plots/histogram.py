"""A histogram by class, with a marker and the edges of bins to drag."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from nbexplorer.core.analysis.histogram import Histogram, Layer
from nbexplorer.core.data.bins import float_text
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.present.histogram import bar_text, histogram_caption
from nbexplorer.present.ticks import linear_ticks

HOW_TO = (
    "Click or drag to set the number. Drag a handle to move an edge; double-click beside the handles to add one, "
    "or on one to remove it. Keys: ↑ ↓ choose the marker or an edge, ← → move it, + adds an edge, Delete removes."
)
_LEGEND, _HANDLES, _AXIS = 16, 11, 15  # the heights of the strips above and below the bars
_REACH = 7  # how near to a handle the pointer must be
_EXPORT_SIZE = QSize(720, 400)
_Key = Qt.Key
_MOVES = {_Key.Key_Left: -1, _Key.Key_Right: 1, _Key.Key_PageDown: -10, _Key.Key_PageUp: 10}


class HistogramPlot(QWidget):
    """It is painted directly, as a window may hold two dozen. It changes nothing itself, but asks by its signals."""

    gesture_bounded = Signal()  # a drag begins or ends
    number_set = Signal(object)  # a float, or None to take it back
    ruled_out = Signal(float)  # a number whose bin is to be ruled out
    edge_moved = Signal(list)  # all the edges
    edges_set = Signal(list)  # with one more, or one fewer

    def __init__(self, has_scale: bool) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.histogram: Histogram
        self.number: float | None = None
        self.edges: list[float] = []
        self.held: int | None = None  # the edge that a drag or the keys move; None for the marker
        self._has_scale, self._is_dragging = has_scale, False

    def show_histogram(self, histogram: Histogram, number: float | None) -> None:
        self.histogram, self.number = histogram, number
        if not self._is_dragging:  # a slow result must not pull a handle back
            self.edges = list(histogram.edges)
        if self.held is not None and self.held >= len(self.edges):
            self.held = None
        self.setAccessibleName(f"Histogram of {histogram.name}")
        self.setAccessibleDescription(f"{histogram_caption(histogram)} {HOW_TO}")
        self.update()

    @property
    def area(self) -> QRectF:
        """Where the bars are."""
        return self._area_in(QRectF(self.rect()))

    def x_of(self, number: float, area: QRectF | None = None) -> float:
        """A number beyond the bars is drawn at their end."""
        area, histogram = area or self.area, self.histogram
        share = (number - histogram.low) / (histogram.high - histogram.low)
        return area.left() + area.width() * min(1, max(0, share))

    def add_edge(self, number: float | None = None) -> None:
        """Add an edge at a number: by default the marker's, or else in the middle of the widest bin."""
        if number is None and self.number not in self.edges:
            number = self.number
        if number is None:
            ends = sorted([self.histogram.low, *self.edges, self.histogram.high])
            low, high = max(pairwise(ends), key=lambda pair: pair[1] - pair[0])
            number = self.histogram.rounded((low + high) / 2)
        edges = sorted({*self.edges, number})
        self.edges_set.emit(edges)
        self.held = edges.index(number) if edges == self.edges else None
        self.update()

    def remove_edge(self, index: int) -> None:
        self.held = None
        self.edges_set.emit(self.edges[:index] + self.edges[index + 1 :])

    def to_picture(self) -> Picture:
        return Picture(self.histogram.title, _EXPORT_SIZE, self._paint_on_paper)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.button() is not Qt.MouseButton.LeftButton:
            return
        self.held = self._handle_at(at)
        if self.held is None and at.y() < self.area.top():
            return
        if self.held is None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.ruled_out.emit(self._number_at(at))
            return
        self._is_dragging = True
        self.gesture_bounded.emit()
        if self.held is None:
            self._move_to(self._number_at(at))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._move_to(self._number_at(event.position()))
        elif self._handle_at(event.position()) is None:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.setCursor(Qt.CursorShape.SplitHCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._is_dragging = False
            self.gesture_bounded.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if at.y() >= self.area.top() or event.button() is not Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif (index := self._handle_at(at)) is not None:
            self.remove_edge(index)
        else:
            self.add_edge(self._number_at(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, histogram = _Key(event.key()), self.histogram
        if key in (_Key.Key_Up, _Key.Key_Down):
            choices = [None, *range(len(self.edges))]
            step = 1 if key is _Key.Key_Down else -1
            self.held = choices[(choices.index(self.held) + step) % len(choices)]
            self.update()
        elif key in _MOVES:
            now = self.number if self.held is None else self.edges[self.held]
            wanted = (histogram.low + histogram.high) / 2 if now is None else now + _MOVES[key] * histogram.step
            self._move_to(histogram.rounded(wanted))
        elif key in (_Key.Key_Plus, _Key.Key_Insert):
            self.add_edge()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace) and self.held is not None:
            self.remove_edge(self.held)
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.number_set.emit(None)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            at = QPointF(event.pos())
            text = HOW_TO if at.y() < self.area.top() else bar_text(self.histogram, self._number_at(at))
            QToolTip.showText(event.globalPos(), widgets.tooltip(text), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting.smooth(self) as painter:
            if self.hasFocus():
                painting.box(painter, QRectF(self.rect()), 5, None, theme.colours().accent)
            self._paint(painter, QRectF(self.rect()), self.held if self.hasFocus() else None)

    def _move_to(self, number: float) -> None:
        """Move the marker, or the edge that is held. An edge stops a step short of its neighbours."""
        if self.held is None:
            self.number_set.emit(number)
            return
        below, above = self.edges[: self.held], self.edges[self.held + 1 :]
        if below and number <= below[-1]:
            number = self.histogram.rounded(below[-1] + self.histogram.step)
        if above and number >= above[0]:
            number = self.histogram.rounded(above[0] - self.histogram.step)
        edges = [*below, number, *above]
        if edges != self.edges and edges == sorted(set(edges)):
            self.edges = edges
            self.update()
            self.edge_moved.emit(edges)

    def _area_in(self, whole: QRectF) -> QRectF:
        return whole.adjusted(52 if self._has_scale else 8, _LEGEND + _HANDLES, -12, -_AXIS)

    def _number_at(self, at: QPointF) -> float:
        area, histogram = self.area, self.histogram
        share = min(1, max(0, (at.x() - area.left()) / area.width()))
        return histogram.rounded(histogram.low + share * (histogram.high - histogram.low))

    def _handle_at(self, at: QPointF) -> int | None:
        if at.y() >= self.area.top() + 2 or not self.edges:
            return None
        distances = [abs(self.x_of(edge) - at.x()) for edge in self.edges]
        return distances.index(min(distances)) if min(distances) <= _REACH else None

    def _paint_on_paper(self, painter: QPainter, target: QRectF) -> None:
        whole = QRectF(0, 0, _EXPORT_SIZE.width(), _EXPORT_SIZE.height())
        painter.scale(target.width() / whole.width(), target.height() / whole.height())
        with theme.on_paper():
            painter.fillRect(whole, QColor(theme.colours().surface))
            painting.text(painter, QRectF(8, 4, whole.width() - 16, 20), self.histogram.title)
            self._paint(painter, whole.adjusted(0, 26, -8, -6), None)

    def _paint(self, painter: QPainter, whole: QRectF, held: int | None) -> None:
        area, layers = self._area_in(whole), self.histogram.layers
        tallest = max((float(layer.counts.max()) for layer in layers), default=1) or 1
        curves = [self.histogram.curve(layer) for layer in layers]
        highest_peak = max((float(curve[1].max()) for curve in curves if curve), default=0)
        top = 1.04 * min(max(tallest, highest_peak), 1.5 * tallest)  # a floored curve is a spike, and is cut off
        self._paint_axes(painter, area, top)
        self._paint_legend(painter, QRectF(area.left(), whole.top() + 1, area.width(), _LEGEND - 2))
        for place, layer in enumerate(layers):
            self._paint_bars(painter, area, layer, top, self._colour(place))
        painter.save()
        painter.setClipRect(area)
        for place, curve in enumerate(curves):
            if curve:
                heights = (curve[1] / top).clip(0, 2) * area.height()
                points = [
                    QPointF(self.x_of(x, area), area.bottom() - y) for x, y in zip(curve[0], heights, strict=True)
                ]
                painter.setPen(QPen(self._colour(place), 2))
                painter.drawPolyline(points)
        painter.restore()
        self._paint_edges(painter, area, held)
        if self.number is not None:
            self._paint_marker(painter, area, self.number)

    def _colour(self, place: int) -> QColor:
        return theme.series_colour("grey" if self.histogram.layers[place].code is None else place)

    def _paint_axes(self, painter: QPainter, area: QRectF, top: float) -> None:
        colours, font, histogram = theme.colours(), theme.font(11 if self._has_scale else 10), self.histogram
        if self._has_scale:
            for count, text in linear_ticks(0, top, 5):
                y = round(area.bottom() - area.height() * count / top) + 0.5
                painter.setPen(theme.wash(colours.border, 0.7))
                painter.drawLine(QLineF(area.left(), y, area.right(), y))
                painting.text(painter, QRectF(0, y - 8, area.left() - 6, 16), text, font, colours.muted, painting.RIGHT)
        painter.setPen(QColor(colours.outline))
        painter.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))
        for number, text in linear_ticks(histogram.low, histogram.high, max(2, int(area.width()) // 45)):
            width = min(90, painting.width(text, font))
            left = min(max(1, self.x_of(number, area) - width / 2), area.right() + 11 - width)
            painting.text(painter, QRectF(left, area.bottom() + 1, width, _AXIS - 2), text, font, colours.muted)

    def _paint_legend(self, painter: QPainter, line: QRectF) -> None:
        layers, font, left = self.histogram.layers, theme.font(12 if self._has_scale else 10), line.left()
        for place, layer in enumerate(layers):
            fair_share = (line.right() - left) / (len(layers) - place) - 19
            width = min(painting.width(layer.name, font), fair_share)
            painting.box(painter, QRectF(left, line.center().y() - 4, 8, 8), 2, self._colour(place))
            name, middle = QRectF(left + 11, line.top(), width, line.height()), Qt.TextElideMode.ElideMiddle
            painting.text(painter, name, layer.name, font, theme.colours().muted, elide=middle)
            left += width + 19

    def _paint_bars(self, painter: QPainter, area: QRectF, layer: Layer, top: float, colour: QColor) -> None:
        """One see-through outline for all of a class's bars, so that no class hides another."""
        corners = [area.bottomLeft()]
        for (low, high), count in zip(pairwise(self.histogram.bounds.tolist()), layer.counts.tolist(), strict=True):
            height = max(1.5, area.height() * count / top) if count else 0  # a few cases must not look like none
            corners += [QPointF(self.x_of(side, area), area.bottom() - height) for side in (low, high)]
        fill = QColor(colour)
        fill.setAlphaF(0.3)
        painter.setBrush(fill)
        painter.setPen(QPen(colour, 1) if self.histogram.curves is None else QPen(Qt.PenStyle.NoPen))
        painter.drawPolygon(QPolygonF([*corners, area.bottomRight()]))

    def edge_labels(self, area: QRectF) -> dict[int, QRectF]:
        """Where each edge's number has room: to the right of its handle, to the left, or else on its line."""
        places, top = [self.x_of(edge, area) for edge in self.edges], area.top() - _HANDLES
        handles = [QRectF(x - 4, top, 8, _HANDLES) for x in places]
        labels: dict[int, QRectF] = {}
        for index, x in enumerate(places):
            width = painting.width(float_text(self.edges[index]), theme.font(10)) + 1
            for left, y in ((x + 5, top), (x - 5 - width, top), (x - width / 2, area.top() + 1)):
                room = QRectF(left, y, width, _HANDLES)
                is_inside = area.left() - 8 <= left and room.right() <= area.right() + 11
                if is_inside and not any(map(room.adjusted(-1, 0, 1, 0).intersects, [*handles, *labels.values()])):
                    labels[index] = room
                    break
        return labels

    def _paint_edges(self, painter: QPainter, area: QRectF, held: int | None) -> None:
        """Each edge is a dashed line under a handle, with its number if there is room."""
        colours = theme.colours()
        inks = [QColor(colours.accent if index == held else colours.muted) for index in range(len(self.edges))]
        for edge, ink in zip(self.edges, inks, strict=True):
            x = self.x_of(edge, area)
            painter.setPen(QPen(ink, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            painting.box(painter, QRectF(x - 3, area.top() - _HANDLES + 1, 6, _HANDLES - 1), 2, ink)
        for index, room in self.edge_labels(area).items():
            painting.box(painter, room, 2, colours.surface)
            painting.text(painter, room, float_text(self.edges[index]), theme.font(10), inks[index])

    def _paint_marker(self, painter: QPainter, area: QRectF, number: float) -> None:
        colours, x = theme.colours(), self.x_of(number, area)
        painter.setPen(QPen(QColor(colours.text), 2))
        painter.drawLine(QLineF(x, area.top() + 1, x, area.bottom()))
        painting.box(painter, QRectF(x - 6, area.center().y() - 6, 12, 12), 6, colours.text, colours.surface, 1.5)
