"""Rows, columns and the surfaces that hold them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

Item = QWidget | QLayout | None  # None is a stretch
Margins = tuple[int, int, int, int]  # left, top, right, bottom
L = TypeVar("L", bound=QBoxLayout)

_SHORT = 660
_TAKE_THE_WHEEL = (QAbstractSpinBox, QComboBox, QSlider)


def is_short(widget: QWidget) -> bool:
    """Return whether the widget's window is so short that panels should leave out what they can spare."""
    return widget.window().height() < _SHORT


def row(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def holding(layout: QLayout) -> QWidget:
    result = QWidget()
    result.setLayout(layout)
    return result


def evenly(*parts: QWidget, weights: Sequence[int] = (1, 1)) -> QWidget:
    """Return the parts side by side, sharing the width by weight whatever they hold."""
    layout = row(*parts, spacing=12)
    for part, weight in zip(parts, weights, strict=True):
        part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout.setStretchFactor(part, weight)
    return holding(layout)


def scrolling(contents: QWidget) -> QScrollArea:
    return _ScrollArea(contents)


def show_page(stack: QStackedWidget, page: QWidget) -> None:
    """Bring a page to the front, and keep the hidden pages from claiming any room."""
    stack.setCurrentWidget(page)
    for each in filter(None, map(stack.widget, range(stack.count()))):
        policy = QSizePolicy.Policy.Preferred if each is page else QSizePolicy.Policy.Ignored
        each.setSizePolicy(policy, policy)


def rule() -> QWidget:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def _filled(layout: L, items: Iterable[Item], spacing: int, margins: Margins) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class _ScrollArea(QScrollArea):
    def __init__(self, contents: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._contents = contents
        contents.setObjectName("contents")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(contents)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Text wraps anew as the scroll bar comes or goes. Going by its former height, Qt would flip the bar for ever.
        if event.type() is QEvent.Type.Resize and watched is self.widget() and (layout := self._contents.layout()):
            layout.activate()
        return super().eventFilter(watched, event)


class ScrollsDown(_ScrollArea):
    """Its contents take its whole width, and scroll up and down only if they don't fit."""

    def __init__(self, layout: QLayout, least_height: int = 90) -> None:
        self._least_height = least_height
        super().__init__(holding(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for control in self._contents.findChildren(QWidget):
            if isinstance(control, _TAKE_THE_WHEEL):
                control.installEventFilter(self)

    def sizeHint(self) -> QSize:
        return self._contents.sizeHint()

    def minimumSizeHint(self) -> QSize:
        width = self._contents.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return QSize(width, min(self._least_height, self.sizeHint().height()))

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:  # the contents want another size, and so does this
            self.updateGeometry()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While there is something to scroll, the wheel does that, and changes no setting that passes under it."""
        if (
            isinstance(event, QWheelEvent)
            and isinstance(watched, _TAKE_THE_WHEEL)
            and self.verticalScrollBar().maximum()
        ):
            self.wheelEvent(event)
            return True
        return super().eventFilter(watched, event)


class Panel(QFrame):
    """A rounded surface. It passes the focus on to its `first_stop`.

    A focus proxy won't do: Tab skips the controls before it, and can't leave a panel whose first child is a menu.
    """

    first_stop: QWidget | None = None

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName(name)

    def follow_focus(self, focused: QWidget | None) -> None:
        """While the first stop has the focus, a click on one of the panel's buttons leaves it there."""
        if self.first_stop:
            self.setFocusPolicy(Qt.FocusPolicy.ClickFocus if focused is self.first_stop else Qt.FocusPolicy.NoFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.first_stop:
            self.first_stop.setFocus(event.reason())

    def fit_height(self) -> None:
        """Adapt to a window that has become short, or is no longer short. Most panels have nothing to do."""
