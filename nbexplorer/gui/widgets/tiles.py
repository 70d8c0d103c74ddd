"""One answer, in large type."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.answers import Summary

HEIGHT = 74
INTERVAL_HEIGHT = 14  # what a tile with an interval adds
_SIZES = range(22, 13, -1)


class Tile(QAbstractButton):
    """One model's answer. Clicking it chooses the model."""

    def __init__(self, hue: str, title: str) -> None:
        super().__init__()
        self._hue, self._title = hue, title
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.summary, self._size, self._chosen = Summary("", "", ""), _SIZES[0], False
        self.interval = ""

    def fitting_size(self, summary: Summary) -> int:
        """Return the largest type in which the answer fits on one line."""
        room = (self.width() if self.isVisible() else 98) - 15
        return next((size for size in _SIZES if painting.width(summary.headline, theme.font(size, True)) <= room), 13)

    def show_summary(self, summary: Summary, size: int, chosen: bool) -> None:
        if (summary, size, chosen) == (self.summary, self._size, self._chosen):
            return
        self.summary, self._size, self._chosen = summary, size, chosen
        self.setAccessibleName(f"{self._title}: {summary.headline}")
        self.setAccessibleDescription(summary.in_full)
        self.setToolTip(widgets.tooltip(summary.in_full))
        self.update()

    def show_interval(self, interval: str, has_room: bool) -> None:
        """Room is kept even for an interval that is missing, so that tiles stay level."""
        self.setFixedHeight(HEIGHT + INTERVAL_HEIGHT if has_room else HEIGHT)
        if interval != self.interval:
            self.interval = interval
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(90, HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, colour, width = theme.colours(), theme.series_colour(self._hue), self.width() - 15
        headline, detail = self.summary.headline, self.summary.detail
        small = next((s for s in (11, 10, 9) if painting.width(detail, theme.font(s)) <= width), None)
        if small is None and "/" in detail:  # part of a fraction would mislead; the tooltip has it all
            detail = ""
        with painting.smooth(self) as painter:
            fill = theme.wash(colour) if self._chosen else colours.raised
            painting.box(painter, QRectF(self.rect()), 6, fill, colours.accent if self.hasFocus() else None)
            painting.box(painter, QRectF(0, 0, self.width(), 3), 1, colour)
            painting.text(painter, QRectF(9, 9, width, 16), self._title, theme.font(12), colours.muted)
            if self.summary.cases:
                taken = painting.width(self._title, theme.font(12)) + 3
                room = QRectF(9 + taken, 10, width - taken + 2, 15)
                cases = self.summary.cases
                if painting.width(cases, theme.font(10)) > room.width():
                    cases = cases.replace(" ", "")
                if painting.width(cases, theme.font(10)) <= room.width():  # or else the tooltip has it
                    painting.text(painter, room, cases, theme.font(10), colours.muted, painting.RIGHT)
            ink = colours.error if headline == UNDEFINED else colours.text
            font = theme.font(self._size, bold=True)
            if painting.width(headline, font) > width:  # two short lines; the tooltip has any more
                font = theme.font(11, bold=True)
            first, *rest = painting.wrapped(headline, font, width)
            painting.text(painter, QRectF(9, 26, width, 14 if rest else 26), first, font, ink)
            if rest:
                painting.text(painter, QRectF(9, 39, width, 14), " ".join(rest), font, ink)
            painting.text(painter, QRectF(9, 53, width, 15), detail, theme.font(small or 9), colours.muted)
            if self.interval:
                small = next((s for s in (11, 10) if painting.width(self.interval, theme.font(s)) <= width), 9)
                ink = theme.series_colour(self._hue, text=True).name()
                painting.text(painter, QRectF(9, 68, width, 15), self.interval, theme.font(small), ink)
