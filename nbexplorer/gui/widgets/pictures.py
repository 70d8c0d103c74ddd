"""Turning something that can be painted into an image, or into a PNG or SVG file."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QRawFont
from PySide6.QtSvg import QSvgGenerator

from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import bidi

_LONGEST_IMAGE = 8_000  # pixels
_FOOTNOTE, _MARGIN = 24, 10
_SVG_TEXT = re.compile(r'<text (?=[^>]*"Inter" font-size="(\d+)" font-weight="(\d+)"[^>]*>([^<]+)<)')


@dataclass(frozen=True)
class Picture:
    title: str
    size: QSize
    paint: Callable[[QPainter, QRectF], object]  # fills the rectangle

    def with_footnote(self, footnote: str) -> "Picture":
        width, height = self.size.width(), self.size.height()

        def paint(painter: QPainter, target: QRectF) -> None:
            scale = target.width() / width
            painter.save()
            self.paint(painter, QRectF(0, 0, target.width(), height * scale))
            painter.restore()
            painter.scale(scale, scale)
            strip = QRectF(0, height, width, _FOOTNOTE)
            with theme.on_paper():
                painter.fillRect(strip, theme.colours().surface)
                painting.text(painter, strip.adjusted(_MARGIN, 0, -_MARGIN, 0), footnote, theme.font(12))

        return Picture(self.title, QSize(width, height + _FOOTNOTE), paint) if footnote else self

    def to_image(self) -> QImage:
        scale = min(2, _LONGEST_IMAGE / max(self.size.width(), self.size.height()))
        image = QImage(self.size * scale, QImage.Format.Format_ARGB32)
        with painting.smooth(image) as painter:
            self.paint(painter, QRectF(image.rect()))
        return image

    def to_bytes(self, ending: str) -> bytes:
        """Return the contents of a ".png" or ".svg" file."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if ending != ".svg":
            self.to_image().save(buffer, "PNG")  # type: ignore[call-overload]
            return bytes(buffer.data().data())
        whole = QRect(0, 0, self.size.width(), self.size.height())
        generator = QSvgGenerator()  # pyqtgraph's own SVG exporter fails with this Qt
        generator.setOutputDevice(buffer)
        generator.setTitle(self.title)
        generator.setResolution(96)
        generator.setSize(self.size)
        generator.setViewBox(whole)
        with painting.smooth(generator) as painter:
            self.paint(painter, QRectF(whole))
        # Each run of text has its place already, so the isolates can go. Few computers have Inter.
        svg = _SVG_TEXT.sub(_with_its_width, bidi.plain(bytes(buffer.data().data()).decode()))
        return svg.replace('font-family="Inter"', 'font-family="Inter, Helvetica, Arial, sans-serif"').encode()


def _with_its_width(tag: re.Match[str]) -> str:
    """Have any other font fill the same room, or a wider one would run over its neighbours and off the edge."""
    size, weight, words = tag.groups()
    font, words = theme.font(int(size), bold=int(weight) > 400), html.unescape(words)
    inter = QRawFont.fromFont(font)
    if not all(inter.supportsCharacter(ord(letter)) for letter in words):  # then only the viewer knows its width
        return tag[0]
    return f'<text textLength="{painting.width(words, font):.1f}" lengthAdjust="spacingAndGlyphs" '
