"""A view of the scene that can be zoomed and panned."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from nbexplorer.gui.counts.views.network.nodes import DETAILED, NodeItem
from nbexplorer.gui.counts.views.network.scene import Scene
from nbexplorer.gui.widgets import theme

ZOOM_STEP = 1.25
_LEAST_ZOOM, _MOST_ZOOM, _MOST_FITTED = 0.01, 2.5, 1.1
_MOST_STRETCH = 3  # a view that is zoomed out is stretched sideways, so that names have more room
_ROOM = 100_000  # around the network, to pan over


class ZoomingView(QGraphicsView):
    """It keeps the whole network in sight until the user zooms or pans."""

    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture = Scene(self)
        self.setScene(self.picture)
        self.is_fitted = True
        self._widest = 0.0  # the scale across at which the network fills the view
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setMinimumHeight(100)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

    @property
    def zoom(self) -> float:
        return self.transform().m22()

    @property
    def in_sight(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def fit(self) -> None:
        bounds, room = self.picture.bounds, self.viewport().size()
        self.setSceneRect(bounds.adjusted(-_ROOM, -_ROOM, _ROOM, _ROOM))
        self._widest = room.width() / bounds.width()
        self._set_zoom(min(self._widest, room.height() / bounds.height(), _MOST_FITTED))
        self.centerOn(bounds.center())
        self.is_fitted = True

    def zoom_by(self, factor: float, around: QPoint | None = None) -> None:
        """Zoom, keeping one point of the view where it is: by default the chosen variable, or else the middle."""
        if around is None:
            chosen = self.picture.chosen
            is_in_sight = chosen and self.in_sight.contains(chosen.pos())
            around = self.mapFromScene(chosen.pos() if chosen and is_in_sight else self.in_sight.center())
        fixed = self.mapToScene(around)
        self._set_zoom(self.zoom * factor)
        self.pan_by(around - self.mapFromScene(fixed))

    def pan_by(self, shift: QPoint) -> None:
        for bar, pixels in ((self.horizontalScrollBar(), shift.x()), (self.verticalScrollBar(), shift.y())):
            bar.setValue(bar.value() - pixels)
        self.is_fitted = False

    def reveal(self, node: NodeItem) -> None:
        """Pan as little as brings a node into sight."""
        if not self.in_sight.contains(node.frame):
            self.ensureVisible(node.frame, 20, 20)
            self.is_fitted = False

    def look_closely_at(self, node: NodeItem) -> None:
        """Bring a node into sight, near enough to read its values."""
        if self.zoom < DETAILED:
            self._set_zoom(1)
            self.centerOn(node.pos())
            self.is_fitted = False
        self.reveal(node)

    def scene_point(self, position: QPointF) -> QPointF:
        return self.mapToScene(position.toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position().toPoint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.is_fitted:
            self.fit()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.fillRect(rect, QColor(theme.colours().surface))

    def _set_zoom(self, zoom: float) -> None:
        zoom = min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM)
        across = max(zoom, min(zoom * _MOST_STRETCH, self._widest, 1))
        self.setTransform(QTransform.fromScale(across, zoom))
        self.picture.set_zoom(zoom)
        self.zoomed.emit()
