"""Wrapped text that can't crowd out what it describes."""

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from nbexplorer.gui.widgets import painting
from nbexplorer.gui.widgets.controls import PaintedLabel, tooltip
from nbexplorer.gui.widgets.layout import is_short
from nbexplorer.present import bidi

_LEAST_WIDTH = 100


class Paragraph(PaintedLabel):
    """Plain text of a limited number of lines. If it needs more, it ends in dots and a tooltip has all of it."""

    def __init__(self, role: str, most_lines: int, most_lines_if_short: int) -> None:
        super().__init__(role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._most_lines, self._most_lines_if_short = most_lines, most_lines_if_short
        self._in_full = ""
        self.lines: list[str] = []

    def setText(self, text: str, in_full: str = "") -> None:
        """`in_full` is a longer version for the tooltip."""
        if (text, in_full) != (self._text, self._in_full):
            self._in_full = in_full
            super().setText(text)
            self.wrap()

    def wrap(self) -> None:
        """Break the text into lines for the present width, and take the height that they need."""
        self.ensurePolished()
        room = max(_LEAST_WIDTH, self.contentsRect().width())
        parts, font = bidi.for_display(self._text).splitlines(), self.font()
        lines = [line for part in parts for line in painting.wrapped(part, font, room)]
        most = self._most_lines_if_short if is_short(self) else self._most_lines
        is_cut = len(lines) > most
        if is_cut:
            lines[most - 1 :] = [" ".join(lines[most - 1 : most + 1]) + "…"]
        self.lines = lines
        self.setToolTip(tooltip(self._in_full or self.text()) if is_cut or self._in_full else "")
        self.setFixedHeight(max(1, len(lines)) * self.fontMetrics().lineSpacing())
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.wrap()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange and self._text:
            self.wrap()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, height = self.palette().color(self.foregroundRole()), self.fontMetrics().lineSpacing()
        inside = self.contentsRect()
        with QPainter(self) as painter:
            for number, line in enumerate(self.lines):
                place = QRectF(inside.left(), number * height, inside.width(), height)
                painting.text(painter, place, line, self.font(), colour)
