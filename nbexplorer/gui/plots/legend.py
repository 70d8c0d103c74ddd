"""A plot's heading: its title and its legend, on as many lines as they need."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nbexplorer.gui.widgets import painting, theme

_LINE = 17
_MARGIN = 7
_SWATCH = 14  # a coloured square and the space after it
_GAP = 12  # between entries
_LONG_NAME = 170  # only a name wider than this is ever shortened


class LegendEntry(NamedTuple):
    name: str
    colour: QColor | None  # None for the entry that says how many others have no room
    width: float  # of the name as it is drawn


class Heading:
    """The legend stands beside the title if it can, or else wraps under it."""

    def __init__(self, title: str, legend: Sequence[tuple[str, QColor]], width: float, most_lines: int) -> None:
        self._title, self._width, self._room = title, width, width - 2 * _MARGIN
        self._font = theme.font(12)
        entries = self._entries(legend, self._room)
        self._is_beside = not legend or _length(entries) + _GAP + painting.width(title, self._font) <= self._room
        self.lines = [entries]
        if not self._is_beside:
            self._font = theme.font(11)
            self.lines = self._wrapped(self._entries(legend, self._room - _SWATCH))
            if len(self.lines) > most_lines:
                self.lines = self._first_lines(self._entries(legend, min(_LONG_NAME, self._room - _SWATCH)), most_lines)

    @property
    def height(self) -> int:
        return 9 + _LINE * (1 if self._is_beside else 1 + len(self.lines))

    def paint(self, painter: QPainter) -> None:
        muted = theme.colours().muted
        size = 12 if painting.width(self._title, theme.font(12)) <= self._room else 11
        painting.text(painter, QRectF(_MARGIN - 1, 2, self._room, 18), self._title, theme.font(size), muted)
        for number, line in enumerate(self.lines, start=0 if self._is_beside else 1):
            left, top = self._width - _MARGIN - _length(line), 2 + number * _LINE
            for entry in line:
                if entry.colour is not None:
                    painting.box(painter, QRectF(left, top + 4, 10, 10), 2.5, entry.colour)
                place, ink = QRectF(left + _SWATCH, top, entry.width, 18), muted if entry.colour is None else None
                painting.text(painter, place, entry.name, self._font, ink, elide=Qt.TextElideMode.ElideMiddle)
                left += _SWATCH + entry.width + _GAP

    def _entries(self, legend: Sequence[tuple[str, QColor]], widest: float) -> list[LegendEntry]:
        return [LegendEntry(name, colour, min(widest, painting.width(name, self._font))) for name, colour in legend]

    def _wrapped(self, entries: Sequence[LegendEntry]) -> list[list[LegendEntry]]:
        lines: list[list[LegendEntry]] = []
        for entry in entries:
            if lines and _length([*lines[-1], entry]) <= self._room:
                lines[-1].append(entry)
            else:
                lines.append([entry])
        return lines

    def _first_lines(self, entries: list[LegendEntry], most_lines: int) -> list[list[LegendEntry]]:
        """Return the entries that fit in so many lines, followed by the number of the others."""
        lines, kept = self._wrapped(entries), len(entries)
        while len(lines) > most_lines and kept > 1:
            kept -= 1
            more = f"and {len(entries) - kept} more"
            lines = self._wrapped([*entries[:kept], LegendEntry(more, None, painting.width(more, self._font))])
        return lines


def _length(line: Sequence[LegendEntry]) -> float:
    return sum(_SWATCH + entry.width + _GAP for entry in line) - _GAP
