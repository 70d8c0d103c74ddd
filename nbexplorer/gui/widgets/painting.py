"""The few strokes that custom-painted widgets share. Text drawn here is always plain."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintDevice, QPainter, QPen, QStaticText

from nbexplorer.gui.widgets import theme
from nbexplorer.present import bidi

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
Colour = QColor | str
_SURELY_FITS = 0.9  # of the room: words side by side are as wide as the line that they make, but for kerning


def smooth(device: QPaintDevice) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


@lru_cache(maxsize=8192)
def width(words: str, font: QFont) -> float:
    return _metrics(font).horizontalAdvance(words)


def text(
    painter: QPainter,
    rect: QRectF,
    words: str,
    font: QFont | None = None,
    colour: Colour | None = None,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """Draw one line of text, elided to fit."""
    if not words:
        return
    font = font or theme.font()
    painter.setFont(font)
    painter.setPen(_colour(colour or theme.colours().text))
    left, top, room, height = rect.left(), rect.top(), rect.width(), rect.height()
    shaped, wide, high = _shaped(words, font)
    if wide > room:
        shaped, wide, high = _elided(words, font, room, elide)
    if align == RIGHT:
        left += room - wide
    elif align == CENTRE:
        left += (room - wide) / 2
    painter.drawStaticText(QPointF(left, top + (height - high) / 2), shaped)


@lru_cache(maxsize=4096)
def _shaped(words: str, font: QFont) -> tuple[QStaticText, float, float]:
    """Return the text ready to draw, its width and its height. It is cached, as shaping costs more than drawing."""
    line = bidi.for_display(" ".join(words.splitlines()))
    shaped = QStaticText(line)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped, width(line, font), _metrics(font).height()


@lru_cache(maxsize=1024)
def _elided(words: str, font: QFont, room: float, elide: Qt.TextElideMode) -> tuple[QStaticText, float, float]:
    whole, _, _ = _shaped(words, font)
    return _shaped(_metrics(font).elidedText(whole.text(), elide, room + 1), font)


@lru_cache(maxsize=64)
def _metrics(font: QFont) -> QFontMetricsF:
    return QFontMetricsF(font)


def _colour(colour: Colour) -> QColor:
    return _named_colour(colour) if isinstance(colour, str) else colour


_named_colour = lru_cache(maxsize=256)(QColor)


def forget_fonts() -> None:
    """Empty the caches, whose shaped text must not outlive the application."""
    for cached in (width, _shaped, _elided, _metrics):
        cached.cache_clear()


def message(painter: QPainter, rect: QRectF, words: str) -> None:
    """Draw a message in the middle of an area that has nothing else to show."""
    painter.setFont(theme.font())
    painter.setPen(QColor(theme.colours().muted))
    painter.drawText(rect.adjusted(24, 0, -24, 0), int(CENTRE) | Qt.TextFlag.TextWordWrap, bidi.for_display(words))


def name(painter: QPainter, rect: QRectF, words: str, font: QFont, colour: Colour | None = None) -> None:
    """Draw a name beside an axis. Long names often start alike and end alike, so both ends are kept."""
    text(painter, rect, words, font, colour, RIGHT, Qt.TextElideMode.ElideMiddle)


def upright_text(painter: QPainter, rect: QRectF, words: str, font: QFont) -> None:
    """Draw text that reads upwards and ends at the top of the rectangle."""
    painter.save()
    painter.translate(rect.center())
    painter.rotate(-90)
    name(painter, QRectF(-rect.height() / 2 + 2, -rect.width() / 2, rect.height() - 5, rect.width()), words, font)
    painter.restore()


def box(
    painter: QPainter, rect: QRectF, radius: float, fill: Colour | None, outline: Colour | None = None, line: float = 1
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else _colour(fill))
    if outline is None:
        painter.setPen(Qt.PenStyle.NoPen)
    else:
        painter.setPen(QPen(_colour(outline), line))
        rect = rect.adjusted(line / 2, line / 2, -line / 2, -line / 2)
    painter.drawRoundedRect(rect, radius, radius)


def wrapped(words: str, font: QFont, room: float) -> list[str]:
    """Return lines that fit the room, broken at spaces. A word that is wider than the room is broken too."""
    if width(words, font) <= room:
        return [words]
    lines, roughly = [""], 0.0
    for word in words.split(" "):
        longer = f"{lines[-1]} {word}" if lines[-1] else word
        roughly += width(f" {word}", font)  # words recur, so measuring them is quicker than measuring each longer line
        if roughly <= _SURELY_FITS * room or width(longer, font) <= room:
            lines[-1] = longer
            continue
        if not lines[-1]:
            lines.pop()
        lines += _pieces(word, font, room)
        roughly = width(lines[-1], font)
    return lines


def _pieces(word: str, font: QFont, room: float) -> list[str]:
    """Return the word whole if it fits the room, or else cut into pieces that do."""
    if width(word, font) <= room:
        return [word]
    pieces = [""]
    for character in word:
        if pieces[-1] and width(pieces[-1] + character, font) > room:
            pieces.append("")
        pieces[-1] += character
    return pieces
