"""A mosaic: a bar for each row of a cross-tab, as wide as its share, and cut up by the columns."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.analysis.cross_tab import CrossTab, Tally
from nbexplorer.core.basics.formats import count_text
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.cross_tab.sentences import about_cell
from nbexplorer.present.cross_tab.table import value_label

_MOST_TILES = 2_000
_BETWEEN_BARS, _BETWEEN_STRATA, _BETWEEN_TILES = 6, 18, 2
_LEGEND = {1: "More than expected", -1: "Fewer than expected", 0: "About as expected"}
_LOW = 240  # a plot under this height has one line for its heading
_UPRIGHT = 11  # the least width of a bar that has its name upright
_LEAST_NAME, _LEAST_TEXT = 70, 38  # the room for a bar's name that is cut short, and for any other text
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
        self._names: list[str] = []  # of the bars
        self._under_bars: list[QRectF] = []
        self._are_upright = False

    def show_cross_tab(self, found: CrossTab) -> None:
        self.found = found
        if sum(np.count_nonzero(each.observed) for each in found.tallies) > _MOST_TILES:
            self.show_message("There are too many cells for a mosaic.")
        else:
            self.redraw()

    def draw(self) -> None:
        found = self.found
        self._set_heading()
        bars = self._bars()
        self._names = _names_under(found, [(found.rows.values[row], width) for _, row, _, width in bars])
        self._are_upright = any(
            _UPRIGHT <= width < min(_LEAST_NAME, _width(name))
            for name, (*_, width) in zip(self._names, bars, strict=True)
        )
        below = min(max(map(_width, self._names)) + 8, _LEAST_NAME) if self._are_upright else _LABEL
        self.frame((0, 1), (0, 1), [], [], bottom=below + (_LABEL if found.strata else 0), right=2)
        self._under_bars = [QRectF(left - 1, self.area.bottom() + 2, width + 2, below) for *_, left, width in bars]
        self.spots, self._tiles = [], []
        for tally, row, left, width in bars:
            sizes = list(tally.observed[row])
            for column, top, height in _shared_out(self.area.top(), self.area.height(), sizes, _BETWEEN_TILES):
                self.spots.append((QRectF(left, top, max(1, width), max(1, height)), ""))
                self._tiles.append((tally, row, column))

    def _set_heading(self) -> None:
        found = self.found
        cases = f" (n = {count_text(found.pooled.head_count())})" if found.pooled.is_sample else ""
        self.title = f"{found.columns.name}, for each {found.rows.name}{cases}"
        used = {leaning for each in found.tallies for leaning in each.leanings[each.observed > 0].tolist()}
        self.legend = [(text, leaning_colour(leaning, 0.5)) for leaning, text in _LEGEND.items() if leaning in used]
        if self.height() < _LOW and self.heading.height > 2 * _LABEL:
            self.title = ""  # the table above says as much, and the legend needs the line

    def _strata(self) -> list[tuple[Tally, float, float]]:
        """Each with its left edge and its width."""
        tallies = self.found.tallies
        parts = _shared_out(0, self.viewport().width() - 2, [each.observed.sum() for each in tallies], _BETWEEN_STRATA)
        return [(tallies[at], left, width) for at, left, width in parts]

    def _bars(self) -> list[tuple[Tally, int, float, float]]:
        """Each with its row, its left edge and its width."""
        count = sum(np.count_nonzero(each.observed.any(axis=1)) for each in self.found.tallies)
        gap = min(_BETWEEN_BARS / (2 if self.found.strata else 1), self.width() / count / 6)
        return [
            (tally, *bar)
            for tally, left, width in self._strata()
            for bar in _shared_out(left, width, list(tally.observed.sum(axis=1)), gap)
        ]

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
        muted = theme.colours().muted
        for place, name in zip(self._under_bars, self._names, strict=True):
            if not self._are_upright:
                _write(painter, place, name, name, muted)
            elif place.width() >= _UPRIGHT:
                painting.upright_text(painter, place, name, theme.font(11))
        for tally, left, width in self._strata() if self.found.strata else ():
            place = QRectF(left, self._under_bars[0].bottom(), width, _LABEL)
            _write(painter, place, self.found.name_of(tally), tally.stratum, muted)


def _names_under(found: CrossTab, bars: list[tuple[str, float]]) -> list[str]:
    """For bars of these values and widths. All name their variable, or none does."""
    named = [value_label(found.rows.name, value) for value, _ in bars]
    fit = all(_width(name) + 4 <= width for name, (_, width) in zip(named, bars, strict=True))
    return named if fit and not found.strata else [value for value, _ in bars]


def _width(words: str) -> float:
    return painting.width(words, theme.font(12))


def _write(painter: QPainter, place: QRectF, words: str, shorter: str, colour: str) -> None:
    """Write the words, or else the shorter ones, or nothing where only a few letters would show."""
    font, room = theme.font(12), place.adjusted(1, 0, -1, 0)
    text = words if painting.width(words, font) + 4 <= room.width() else shorter
    if room.width() >= min(_LEAST_TEXT, painting.width(text, font)):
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
