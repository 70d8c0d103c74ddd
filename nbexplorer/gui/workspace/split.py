"""Two panels, one above the other, with a gap between them that can be dragged."""

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget


class Splitter(QSplitter):
    """It remembers the height that the user gave the lower panel, even while a small window has no room for it."""

    resized = Signal()

    def __init__(self, setting: str, upper: QWidget, lower: QWidget, gap: int) -> None:
        """`setting` is the key under which that height is kept between runs."""
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=gap)
        self._setting = setting
        self.own_height: int | None = None  # until the user drags the gap
        self.addWidget(upper)
        self.addWidget(lower)
        self.setStretchFactor(0, 1)
        self.splitterMoved.connect(self._keep_height)

    @property
    def room(self) -> int:
        """The height that the two panels share."""
        return self.height() - self.handleWidth()

    def set_lower_height(self, height: int) -> None:
        self.refresh()
        self.setSizes([max(1, self.room - height), max(1, height)])

    def save(self) -> None:
        if self.own_height is not None:
            QSettings().setValue(self._setting, self.own_height)

    def restore(self) -> None:
        self.own_height = stored_size(self._setting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def _keep_height(self) -> None:
        self.own_height = self.sizes()[1]


def stored_size(setting: str) -> int | None:
    size = str(QSettings().value(setting))
    return int(size) if size.isdecimal() else None
