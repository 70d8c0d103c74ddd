"""A mosaic: a bar for each row of a cross-tab, as wide as its share, and cut up by the columns."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.analysis.cross_tab import CrossTab, Tally
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.cross_tab import about_cell, value_label

_MOST_TILES = 2_000
_BETWEEN_BARS, _BETWEEN_STRATA, _BETWEEN_TILES = 6, 18, 2
_LEGEND = 300  # its width
_LEAST_NAME = 70  # of a name that is cut short
_LABEL = 17  # the height of a line of names


def leaning_colour(leaning: float, strength: float) -> QColor:
    """Blue for more than independence predicts, orange for fewer, and grey for neither."""
    colours = theme.colours()
    if not leaning:
        return theme.wash(colours.faint, strength * 0.6)
    return theme.wash(colours.accent_fill if leaning > 0 else colours.hues["red"], strength)


class Mosaic(Plot):
    def __init__(self) -> None:
        super().__init__("Mosaic")
        self._tiles: list[tuple[Tally, int, int]] = []  # the cell behind each spot
        self._names: list[tuple[QRectF, str, str]] = []  # under the bars: each with a shorter form

    def show_cross_tab(self, found: CrossTab) -> None:
        self.found = found
        if sum(np.count_nonzero(each.observed) for each in found.tallies) > _MOST_TILES:
            self.show_message("There are too many cells for a mosaic.")
        else:
            self.redraw()

    def draw(self) -> None:
        found = self.found
        self.title = f"{found.columns.name}, for each {found.rows.name}"
        self.legend = [("More than independence predicts", leaning_colour(1, 0.5)), ("Fewer", leaning_colour(-1, 0.5))]
        if painting.width(self.title, theme.font(12)) > self.width() - _LEGEND:
            self.title = ""  # the table above says as much, and the legend needs the line
        self.frame((0, 1), (0, 1), [], [], bottom=_LABEL * (2 if found.strata else 1), right=2)
        self.area.setLeft(0)
        self.spots, self._tiles, self._names = [], [], []
        strata = _shared_out(0, self.area.width(), [each.observed.sum() for each in found.tallies], _BETWEEN_STRATA)
        bars = sum(np.count_nonzero(each.observed.any(axis=1)) for each in found.tallies)
        gap = min(_BETWEEN_BARS / (2 if found.strata else 1), self.area.width() / bars / 6)
        for at, left, width in strata:
            tally = found.tallies[at]
            if tally.stratum:
                place = QRectF(left, self.area.bottom() + 2 + _LABEL, width, _LABEL)
                self._names.append((place, found.name_of(tally), tally.stratum))
            for row, *bar in _shared_out(left, width, list(tally.observed.sum(axis=1)), gap):
                self._add_bar(tally, row, *bar)

    def _add_bar(self, tally: Tally, row: int, left: float, width: float) -> None:
        name, value = self.found.rows.name, self.found.rows.values[row]
        place = QRectF(left - 1, self.area.bottom() + 2, width + 2, _LABEL)
        self._names.append((place, value if tally.stratum else value_label(name, value), value))
        for column, top, height in _shared_out(
            self.area.top(), self.area.height(), list(tally.observed[row]), _BETWEEN_TILES
        ):
            self.spots.append((QRectF(left, top, max(1, width), max(1, height)), ""))
            self._tiles.append((tally, row, column))

    def region(self, rect: QRectF) -> QRectF:
        """The tiles are laid out in pixels already."""
        return rect

    def describe(self, spot: int) -> str:
        return about_cell(self.found, *self._tiles[spot])

    def paint_behind(self, painter: QPainter) -> None:
        for (tile, _), (tally, row, column) in zip(self.spots, self._tiles, strict=True):
            painting.box(painter, tile, 3, leaning_colour(tally.leanings[row, column], 0.5))
            value = self.found.columns.values[column]
            if tile.height() >= 14:
                _write(painter, tile, f"{value}: {tally.share_of_row(row, column):.0%}", value, theme.colours().text)
        for place, name, shorter in self._names:
            _write(painter, place, name, shorter, theme.colours().muted)


def _write(painter: QPainter, place: QRectF, words: str, shorter: str, colour: str) -> None:
    """Write the words, or else the shorter ones, or nothing where only a few letters would show."""
    font, room = theme.font(12), place.adjusted(1, 0, -1, 0)
    text = words if painting.width(words, font) + 4 <= room.width() else shorter
    if room.width() >= min(_LEAST_NAME, painting.width(text, font)):
        painting.text(painter, room, text, font, colour, painting.CENTRE)


def _shared_out(start: float, length: float, sizes: list[float], gap: float) -> list[tuple[int, float, float]]:
    """For each size that is not 0: its place among them, and the start and length of its part of a stretch."""
    places = [at for at, size in enumerate(sizes) if size]
    gap = min(gap, length / len(places) / 4)
    room, total, parts = length - gap * (len(places) - 1), sum(sizes), []
    for at in places:
        parts.append((at, start, room * sizes[at] / total))
        start += parts[-1][2] + gap
    return parts
