"""What all plots share: the theme, a legend, plain-text annotation, hovering, and export."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QToolTip

from nbexplorer.gui import widgets
from nbexplorer.gui.plots.legend import Heading
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.present.ticks import Ticks

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_EXPORT_SIZE = QSize(720, 420)


class Plot(pg.GraphicsView):
    """pyqtgraph's labels, titles and legends are HTML and its axes are slow, so all text is painted here instead.

    Subclasses may add items to `canvas` and set them in `draw`, paint in scene coordinates in `paint_behind` and
    `paint_over`, and list in `spots` what can be pointed at.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setMinimumSize(120, 110)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the background holds the grid, which changes
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.title = ""
        self.legend: list[tuple[str, QColor]] = []
        self.colours_are_named_nearby = False  # so that a short plot can do without its legend
        self.spots: list[tuple[QRectF, str]] = []  # an area in data coordinates, and what to say about it
        self.spot: int | None = None
        self.message = " "  # shown instead of the plot
        self.area = QRectF()  # where the data is drawn
        self._x_ticks: Ticks = []
        self._y_ticks: Ticks = []
        self._ranges, self._to_scene = QRectF(0, 0, 1, 1), QTransform()
        self.canvas = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.canvas.disableAutoRange()
        self.canvas.hide()
        self.addItem(self.canvas)

    def sizeHint(self) -> QSize:
        return QSize(200, 120)

    @property
    def heading(self) -> Heading:
        legend = [] if self.colours_are_named_nearby and self.height() < 180 else self.legend
        return Heading(self.title, legend, self.width(), most_lines=2 if self.height() < 240 else 3)

    def draw(self) -> None:
        """Set the items, frame and spots from the data. Called again when the theme or the size changes."""

    def height_used(self, offered: int) -> int:
        """A plot of a few rows leaves the rest empty, which a picture can do without."""
        return offered

    def paint_behind(self, painter: QPainter) -> None: ...

    def paint_over(self, painter: QPainter) -> None: ...

    def describe(self, spot: int) -> str:
        """Return what to say about a spot. A plot that is redrawn often can wait until now to work that out."""
        return self.spots[spot][1]

    def chose(self, spot: int) -> None:
        """Respond to a click, or to Enter, on a spot."""

    def show_message(self, message: str) -> None:
        self.message, self.spots, self.spot = message, [], None
        self.canvas.hide()
        self.viewport().update()

    def redraw(self) -> None:
        self.message, self.spot = "", None
        self.draw()
        if not self.message and self.canvas.childGroup.childItems():  # most plots paint everything themselves
            self.canvas.show()
            self.canvas.setGeometry(self.area)
            self.canvas.setRange(self._ranges, padding=0)
            self.canvas.updateMatrix()  # left to the paint, it would ask for a second one
        self.viewport().update()

    def frame(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        x_ticks: Ticks,
        y_ticks: Ticks,
        left: float = 0,
        bottom: float = 0,
        right: float = 10,
    ) -> None:
        """Set the ranges, the ticks, and the least room to leave on each side for annotation."""
        self._x_ticks, self._y_ticks = x_ticks, y_ticks
        widest = max((painting.width(text, theme.font(11)) for _, text in y_ticks), default=0)
        left, bottom = max(left, widest + 14) + 2, max(bottom, 22 if x_ticks else 1) + 2
        top, whole = self.heading.height, self.viewport().size()
        self.area = QRectF(left, top, max(1, whole.width() - left - right), max(1, whole.height() - top - bottom))
        self._ranges = QRectF(x[0], y[0], x[1] - x[0] or 1, y[1] - y[0] or 1)
        across, up = self.area.width() / self._ranges.width(), self.area.height() / self._ranges.height()
        self._to_scene = QTransform(across, 0, 0, -up, left - x[0] * across, self.area.bottom() + y[0] * up)

    def point(self, x: float, y: float) -> QPointF:
        return self._to_scene.map(QPointF(x, y))

    def region(self, rect: QRectF) -> QRectF:
        return self._to_scene.mapRect(rect)

    def to_picture(self) -> Picture:
        """The plot is enlarged while it is painted, because in a small window it drops labels that it should have."""
        on_screen = self.size()
        enlarged = on_screen.expandedTo(_EXPORT_SIZE)
        enlarged.setHeight(max(self.minimumHeight(), self.height_used(enlarged.height())))

        def paint(painter: QPainter, target: QRectF) -> None:
            self.resize(enlarged)
            self.paint_onto(painter, target)
            self.resize(on_screen)

        return Picture(self.title, enlarged, paint)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, QColor(theme.colours().surface))
        if self.message:
            return
        painter.save()
        self.paint_behind(painter)
        painter.setPen(theme.wash(theme.colours().border, 0.7))
        for value, _ in self._y_ticks:
            y = round(self.point(0, value).y()) + 0.5
            painter.drawLine(QLineF(self.area.left(), y, self.area.right(), y))
        painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        colours, whole = theme.colours(), QRectF(self.viewport().rect())
        painter.save()
        if self.message:
            painting.message(painter, whole, self.message)
        else:
            self.heading.paint(painter)
            self._paint_ticks(painter)
            self.paint_over(painter)
            if self.spot is not None and self.spot < len(self.spots):
                painting.box(painter, self.region(self.spots[self.spot][0]), 3, None, colours.outline)
        painter.restore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.mapToScene(event.position().toPoint())
        self._point_at(next((i for i, (rect, _) in enumerate(self.spots) if self.region(rect).contains(at)), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.spot is not None:
            self.chose(self.spot)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and self.spots:
            self._point_at(0 if self.spot is None else (self.spot + step) % len(self.spots))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.spot is not None:
            self.chose(self.spot)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        handled = bool(super().event(event))
        if "canvas" in vars(self):  # events arrive during pyqtgraph's constructor too
            if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
                self._point_at(None)
            elif event.type() is QEvent.Type.FocusIn and self.spots:
                self._point_at(0)
            elif event.type() is QEvent.Type.PaletteChange and not self.message:
                self.redraw()
        return handled

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip:
            return True  # the scene would hide the tooltip of the spot
        return bool(super().viewportEvent(event))

    def resizeEvent(self, event: QEvent | None) -> None:
        super().resizeEvent(event)
        if "canvas" in vars(self) and event is not None and not self.message:
            self.redraw()

    def _point_at(self, spot: int | None) -> None:
        if spot == self.spot:
            return
        self.spot = spot
        self.viewport().update()
        if spot is None:
            QToolTip.hideText()
        else:
            rect, text = self.spots[spot][0], self.describe(spot)
            corner = self.mapFromScene(self.region(rect).topRight())
            self.setAccessibleDescription(text)
            QToolTip.showText(self.mapToGlobal(corner), widgets.tooltip(text), self, QRect(), 60_000)

    def paint_x_label(self, painter: QPainter, label: str) -> None:
        below = QRectF(self.area.left(), self.area.bottom() + 22, self.area.width(), 16)
        painting.text(painter, below, label, theme.font(11), theme.colours().muted, painting.CENTRE)

    def _paint_ticks(self, painter: QPainter) -> None:
        area, font, muted = self.area, theme.font(11), theme.colours().muted
        for value, text in self._y_ticks:
            beside = QRectF(0, self.point(0, value).y() - 8, area.left() - 6, 16)
            painting.text(painter, beside, text, font, muted, painting.RIGHT)
        for value, text in self._x_ticks:
            below = QRectF(self.point(value, 0).x() - 50, area.bottom() + 5, 100, 16)
            painting.text(painter, below, text, font, muted, painting.CENTRE)

    def paint_onto(self, painter: QPainter, target: QRectF) -> None:
        """Paint the plot elsewhere. It takes the light colours, because what is exported ends up on paper."""
        with theme.on_paper():
            self.redraw()
            # On screen, dots are cut from one bitmap. An SVG would get the whole of it in the place of each.
            dots = [item for item in self.scene().items() if isinstance(item, pg.ScatterPlotItem)]
            for each in dots:
                each.setExportMode(True)
            self.render(painter, target, self.viewport().rect())
            for each in dots:
                each.setExportMode(False)
        self.redraw()

    def lay_out_unseen(self, width: int, height: int) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.resize(width, height)
        self.show()


class Bars(pg.BarGraphItem):
    """Bars without outlines, and so without the padding for outlines, which is slow to work out."""

    def __init__(self, plot: Plot, **shape: Any) -> None:
        super().__init__(pen=pg.mkPen(None), **shape)
        plot.canvas.addItem(self, ignoreBounds=True)

    def pixelPadding(self) -> float:
        return 0
