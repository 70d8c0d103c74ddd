"""Pages on screen, as they will print."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from nbexplorer.gui.paper.pages import Page
from nbexplorer.gui.widgets import painting, theme

_MARGIN = 12


class Preview(QAbstractScrollArea):
    """The pages one below another, as wide as the widget allows, or else a message."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(380, 240)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that the pages keep their width
        self.verticalScrollBar().setSingleStep(30)
        self.pages: Sequence[Page] = ()
        self.message = ""
        self._images: dict[int, QPixmap] = {}  # of the pages in sight

    def show_pages(self, pages: Sequence[Page]) -> None:
        self.pages, self.message = pages, ""
        self._lay_out()

    def show_message(self, message: str) -> None:
        """The scroll bar keeps its place for the pages that come next."""
        self.pages, self.message = (), message
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, scrolled = QRectF(self.viewport().rect()), self.verticalScrollBar().value()
        last = min(len(self.pages), math.ceil((scrolled + area.height()) / self._step))
        in_sight = range(int(scrolled // self._step), last)
        self._images = {number: self._images.get(number) or self._image(self.pages[number]) for number in in_sight}
        with painting.smooth(self.viewport()) as painter:
            painting.box(painter, area, 8, theme.colours().sunken)
            painting.message(painter, area, self.message)
            for number, image in self._images.items():
                painter.drawPixmap(QPointF(_MARGIN, round(_MARGIN + number * self._step - scrolled)), image)

    @property
    def _page_size(self) -> QSizeF:
        return self.pages[0].size if self.pages else QSizeF(1, 1)

    @property
    def _zoom(self) -> float:
        return (self.viewport().width() - 2 * _MARGIN) / self._page_size.width()

    @property
    def _step(self) -> float:
        """From the top of one page to the top of the next."""
        return self._page_size.height() * self._zoom + _MARGIN

    def _lay_out(self) -> None:
        self._images = {}
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, round(len(self.pages) * self._step + _MARGIN - height)))
        bar.setPageStep(height)
        self.viewport().update()

    def _image(self, page: Page) -> QPixmap:
        """The page is drawn at twice the screen's resolution and then shrunk, which keeps small type evenly spaced."""
        ratio = self.devicePixelRatioF()
        size = 2 * ratio * self._zoom
        large = QPixmap((page.size * size).toSize())
        large.fill(Qt.GlobalColor.white)
        with painting.smooth(large) as painter:
            painter.scale(size, size)
            page.paint(painter)
        image = large.scaledToWidth(large.width() // 2, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image
