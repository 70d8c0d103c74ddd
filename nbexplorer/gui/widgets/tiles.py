"""One model's answer, in large type: a single result, or a few rows of a distribution."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.summary import Summary

HEIGHT = 74
_INTERVAL_HEIGHT = 14  # what an interval adds under a number
_ROWS_TOP, _ROW_HEIGHT = 26, 22
_SIZES = range(22, 10, -1)
_LARGEST_IN_ROWS, _LEAST_HEADLINE = 17, 13
_NARROW = 72


def height_for(rows: int, has_intervals: bool) -> int:
    """Return a tile's height. Two rows take that of a single result, so that a click between them moves nothing."""
    if not rows:
        return HEIGHT + _INTERVAL_HEIGHT * has_intervals
    return max(HEIGHT, round(row_place(rows, 0, has_intervals).top()) + 4)


def row_place(row: int, width: float, has_intervals: bool) -> QRectF:
    pitch = _ROW_HEIGHT + _INTERVAL_HEIGHT * has_intervals
    return QRectF(0, _ROWS_TOP + row * pitch, width, _ROW_HEIGHT)


class Tile(QAbstractButton):
    """One model's answer. Clicking it chooses the model."""

    def __init__(self, hue: str, title: str, short_title: str = "") -> None:
        super().__init__()
        self._hue, self._title, self._short_title = hue, title, short_title or title
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.summary, self._size, self._chosen = Summary("", "", ""), _SIZES[0], False
        self.is_alone = False  # then it has the room to name its rows, and for their bars
        self.has_intervals = False  # room is kept even for one that is missing, so that tiles stay level

    def fitting_size(self, summary: Summary) -> int:
        """Return the largest type in which the answer fits on one line."""
        room = self._room if self.isVisible() else 83
        texts = [row.text for row in summary.rows] or [summary.headline]
        sizes = [size for size in _SIZES if (size <= _LARGEST_IN_ROWS if summary.rows else size >= _LEAST_HEADLINE)]
        widest = max(texts, key=lambda text: painting.width(text, _bold(sizes[0], summary)))
        fitting = (size for size in sizes if painting.width(widest, _bold(size, summary)) <= room)
        return next(fitting, sizes[-1])

    def show_summary(self, summary: Summary, size: int, chosen: bool) -> None:
        if (summary, size, chosen) == (self.summary, self._size, self._chosen):
            return
        self.summary, self._size, self._chosen = summary, size, chosen
        self.setAccessibleName(f"{self._title}: {summary.alone if summary.rows else summary.headline}")
        self.setAccessibleDescription(summary.in_full)
        self.setToolTip(widgets.tooltip(summary.in_full))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(50, HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, colour = theme.colours(), theme.series_colour(self._hue)
        with painting.smooth(self) as painter:
            fill = theme.wash(colour) if self._chosen else colours.raised
            painting.box(painter, QRectF(self.rect()), 6, fill, colours.accent if self.hasFocus() else None)
            if not self.is_alone:
                painting.box(painter, QRectF(0, 0, self.width(), 3), 1, colour)
            self._paint_title(painter)
            if self.summary.rows:
                self._paint_rows(painter)
            else:
                self._paint_result(painter)

    @property
    def _margin(self) -> int:
        return 5 if self.width() < _NARROW else 8

    @property
    def _room(self) -> int:
        return self.width() - 2 * self._margin + 1

    def _paint_title(self, painter: QPainter) -> None:
        font, muted, title = theme.font(11 if self.width() < _NARROW else 12), theme.colours().muted, self._title
        if self.is_alone and self.summary.subject:
            title = f"{title} · {self.summary.subject}"
        elif painting.width(title, font) > self._room:
            title = self._short_title
        painting.text(painter, QRectF(self._margin, 8, self._room, 16), title, font, muted)
        taken = painting.width(title, font) + 3
        room, font = QRectF(self._margin + taken, 9, self._room - taken + 2, 15), theme.font(10)
        for cases in (self.summary.cases, self.summary.cases.replace("\N{NO-BREAK SPACE}", "")):
            if painting.width(cases, font) <= room.width():  # or else the tooltip has it
                painting.text(painter, room, cases, font, muted, painting.RIGHT)
                break

    def _paint_result(self, painter: QPainter) -> None:
        colours, room, headline, detail = theme.colours(), self._room, self.summary.headline, self.summary.detail
        ink, font = colours.error if headline == UNDEFINED else colours.text, _bold(self._size, self.summary)
        if headline == UNDEFINED and painting.width(headline, theme.font(11, bold=True)) > room:
            headline = "undef."
        font, (first, *rest) = _fitted(headline, font, room)
        painting.text(painter, QRectF(self._margin, 26, room, 14 if rest else 26), first, font, ink)
        if rest:
            painting.text(painter, QRectF(self._margin, 39, room, 14), " ".join(rest), font, ink)
        font = self._small_font(detail)
        if "/" not in detail or painting.width(detail, font) <= room:  # part of a fraction would mislead
            painting.text(painter, QRectF(self._margin, 53, room, 15), detail, font, colours.muted)
        self._paint_interval(painter, self.summary.interval, 68, painting.LEFT)

    def _paint_rows(self, painter: QPainter) -> None:
        colours, rows, room = theme.colours(), self.summary.rows, self._room
        font, align = _bold(self._size, self.summary), painting.RIGHT if self.is_alone else painting.LEFT
        names = min(room * 0.45, max(14, *(painting.width(row.label, theme.font(13)) + 1 for row in rows)))
        numbers = max(52, *(painting.width(row.text, font) for row in rows))
        for number, row in enumerate(rows):
            line = row_place(number, room, self.has_intervals).translated(self._margin, 0)
            if self.is_alone:
                painting.text(painter, line.adjusted(0, 0, names - room, 0), row.label, theme.font(13))
                bar = QRectF(line.left() + names + 10, line.center().y() - 3.5, room - names - numbers - 22, 7)
                painting.box(painter, bar, 3.5, theme.wash(theme.series_colour(self._hue), 0.22))
                if row.share:
                    bar.setWidth(max(1.5, bar.width() * row.share))
                    painting.box(painter, bar, 3.5, theme.series_colour(self._hue))
            painting.text(painter, line, row.text, font, colours.text, align)
            self._paint_interval(painter, row.interval, line.bottom() - 2, align)

    def _paint_interval(self, painter: QPainter, interval: str, top: float, align: Qt.AlignmentFlag) -> None:
        font, ink = self._small_font(interval), theme.series_colour(self._hue, text=True)
        if painting.width(interval, font) > self._room:
            interval = interval.replace("0.", ".")
        painting.text(painter, QRectF(self._margin, top, self._room + 4, 15), interval, font, ink, align)

    def _small_font(self, text: str) -> QFont:
        return theme.font(next((size for size in (11, 10) if painting.width(text, theme.font(size)) <= self._room), 9))


def _fitted(headline: str, font: QFont, room: float) -> tuple[QFont, list[str]]:
    """Return a type and the lines in it. A number that is broken would read as two, so one word shrinks instead."""
    fonts = [font, *(theme.font(size, bold=True) for size in ((11,) if " " in headline else (11, 10, 9, 8)))]
    font = next((each for each in fonts if painting.width(headline, each) <= room), theme.font(11, bold=True))
    return font, painting.wrapped(headline, font, room)


def _bold(size: int, summary: Summary) -> QFont:
    return theme.font(size, bold=True, tabular=bool(summary.rows))
