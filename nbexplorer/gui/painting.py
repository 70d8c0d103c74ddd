"""The few strokes that custom-painted widgets share. Text drawn here is always plain."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintDevice, QPainter, QPen

from nbexplorer.gui import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
Colour = QColor | str


def smooth(device: QPaintDevice) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def width(words: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(words)


def text(
    painter: QPainter,
    rect: QRectF,
    words: str,
    font: QFont | None = None,
    colour: Colour | None = None,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line, elided to fit."""
    font = font or theme.font()
    painter.setFont(font)
    painter.setPen(QColor(colour or theme.colours().text))
    fitted = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, rect.width() + 1)
    painter.drawText(rect, int(align) | Qt.TextFlag.TextDontClip, fitted)


def upright_text(painter: QPainter, rect: QRectF, words: str, font: QFont) -> None:
    """Reading upwards, and ending at the top of the rectangle."""
    painter.save()
    painter.translate(rect.center())
    painter.rotate(-90)
    text(
        painter,
        QRectF(-rect.height() / 2 + 2, -rect.width() / 2, rect.height() - 5, rect.width()),
        words,
        font,
        None,
        RIGHT,
    )
    painter.restore()


def box(
    painter: QPainter, rect: QRectF, radius: float, fill: Colour | None, outline: Colour | None = None, line: float = 1
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    painter.setPen(QPen(Qt.PenStyle.NoPen) if outline is None else QPen(QColor(outline), line))
    inset = 0 if outline is None else line / 2
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius)


def wrapped(words: str, font: QFont, room: float) -> list[str]:
    """Lines that fit the room, broken at spaces."""
    if width(words, font) <= room:
        return [words]
    lines = [""]
    for word in words.split(" "):
        longer = f"{lines[-1]} {word}" if lines[-1] else word
        if lines[-1] and width(longer, font) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines
