"""A forest plot. Its drawing needs no widget, so the screen and the printed report share it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from nbexplorer.core.analysis.groups import Groups
from nbexplorer.core.analysis.two_by_two import Contrast, Effect, points_text
from nbexplorer.core.basics.formats import UNDEFINED, percent_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.gui.plots.legend import Heading
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.present.groups import contrast_text, group_headings, stratum_name
from nbexplorer.present.short_names import told_apart
from nbexplorer.present.ticks import log_ticks

_LOWEST_ROW, _HIGHEST_ROW = 17, 40
_HEAD, _FOOT = 20, 38
_GAP = 12
_NARROWEST_AXIS = 110
_WIDEST_NUMBERS = 96
_FURTHEST = 3  # the axis follows an interval as far as 1,000 or 0.001


@dataclass(frozen=True)
class ForestRow:
    name: str
    contrast: Contrast | None  # None for the row that counts the strata that have no room
    area: QRectF


@dataclass(frozen=True)
class _Numbers:
    """A column of text, with a cell for each row."""

    heading: str
    cells: Sequence[str]
    width: float


class Forest:
    """A row for the pooled cases, for as many of the largest strata as fit, and for their summary."""

    def __init__(self, groups: Groups, width: float, most_height: float, row_height: float = _HIGHEST_ROW) -> None:
        self._groups, self.width = groups, width
        room = most_height - _HEAD - _FOOT
        named = _named_rows(groups, int(room // _LOWEST_ROW))
        step = max(_LOWEST_ROW, min(row_height, room // len(named)))
        self.rows = [ForestRow(*each, QRectF(0, _HEAD + at * step, width, step)) for at, each in enumerate(named)]
        self.height = _HEAD + len(named) * step + _FOOT

        names = [painting.width(row.name, self._font(row)) for row in self.rows if row.contrast]
        self._names_width = min(max(names) + 7, width * 0.32)
        ratios = self._numbers(f"Odds ratio ({100 * groups.level:g}%)", lambda each: _ratio_text(each.odds_ratio))
        room = width - self._names_width - ratios.width - 3 * _GAP
        self._before, self._ratios = self._columns_that_fit(room - _NARROWEST_AXIS), ratios
        taken = _span(self._before)
        self.axis = QRectF(self._names_width + taken + _GAP, _HEAD, max(20, room - taken), len(named) * step)
        contrasts = [row.contrast for row in self.rows if row.contrast]
        self._low, self._high = _log_range([each.odds_ratio for each in contrasts if each.odds_ratio])

    def x_of(self, ratio: float) -> float:
        """Return where a ratio lies, or the end of the axis if it lies beyond."""
        share = (math.log10(ratio) - self._low) / (self._high - self._low)
        return self.axis.left() + self.axis.width() * min(1, max(0, share))

    def paint(self, painter: QPainter) -> None:
        for row in self.rows:
            if self._is_summary(row):
                painting.box(painter, row.area.adjusted(0, 1, 0, -1), 4, theme.wash(theme.colours().muted, 0.09))
        self._paint_axis(painter)
        left = self._names_width
        for column in self._before:
            self._paint_numbers(painter, column, left + _GAP)
            left += _GAP + column.width
        self._paint_numbers(painter, self._ratios, self.width - self._ratios.width - 6)
        for row in self.rows:
            self._paint_row(painter, row)

    def _is_summary(self, row: ForestRow) -> bool:
        return row.contrast is not None and row.contrast in (self._groups.pooled, self._groups.adjusted)

    def _font(self, row: ForestRow) -> QFont:
        return theme.font(12, bold=self._is_summary(row))

    def _numbers(self, heading: str, text: Callable[[Contrast], str]) -> _Numbers:
        cells = [text(row.contrast) if row.contrast else "" for row in self.rows]
        widths = [painting.width(cell, self._font(row)) for cell, row in zip(cells, self.rows, strict=True)]
        return _Numbers(heading, cells, max(*widths, min(_WIDEST_NUMBERS, painting.width(heading, theme.font(11)))) + 1)

    def _columns_that_fit(self, room: float) -> list[_Numbers]:
        first, second, *_ = group_headings(self._groups)
        rates = [
            self._numbers(first, lambda each: percent_text(each.first.value) if each.first else ""),
            self._numbers(second, lambda each: percent_text(each.second.value) if each.second else ""),
        ]
        gap = self._numbers("Difference", lambda each: points_text(each.difference.value) if each.difference else "")
        return next((columns for columns in ([*rates, gap], rates, [gap]) if _span(columns) <= room), [])

    def _paint_numbers(self, painter: QPainter, column: _Numbers, left: float) -> None:
        painting.name(painter, QRectF(left, 0, column.width, _HEAD), column.heading, theme.font(11), _muted())
        for row, cell in zip(self.rows, column.cells, strict=True):
            place = QRectF(left, row.area.top(), column.width, row.area.height())
            painting.text(
                painter, place, cell, self._font(row), _muted() if cell == UNDEFINED else None, painting.RIGHT
            )

    def _paint_axis(self, painter: QPainter) -> None:
        axis, font, colours = self.axis, theme.font(11), theme.colours()
        labelled: list[QRectF] = []
        # From 1 outwards, so that 1 has its label where others crowd it.
        for log, text in sorted(log_ticks(self._low, self._high), key=lambda tick: abs(tick[0])):
            x, wide = self.x_of(10**log), painting.width(text, font) + 8
            label = QRectF(x - wide / 2, axis.bottom() + 4, wide, 15)
            if not any(label.intersects(other) for other in labelled):
                labelled.append(label)
                painter.setPen(QColor(colours.border if log else colours.muted))
                painter.drawLine(QLineF(x, axis.top(), x, axis.bottom() + 3))
                painting.text(painter, label, text, font, colours.muted, painting.CENTRE)
        words = f"Odds ratio, on a log scale. Right of 1, the odds are higher for {group_headings(self._groups)[0]}."
        wide = min(self.width, painting.width(words, font))
        left = max(0, min(axis.center().x() - wide / 2, self.width - wide))
        painting.text(painter, QRectF(left, axis.bottom() + 21, wide, 15), words, font, colours.muted)

    def _paint_row(self, painter: QPainter, row: ForestRow) -> None:
        if row.contrast is None:
            painting.text(painter, row.area.adjusted(6, 0, 0, 0), row.name, theme.font(11), _muted())
            return
        place = QRectF(6, row.area.top(), self._names_width - 6, row.area.height())
        painting.text(painter, place, row.name, self._font(row), elide=Qt.TextElideMode.ElideMiddle)
        if (ratio := row.contrast.odds_ratio) is None:
            return
        low, centre, high, y = self.x_of(ratio.low), self.x_of(ratio.value), self.x_of(ratio.high), place.center().y()
        if self._is_summary(row):
            hue = "orange" if row.contrast is self._groups.pooled else "blue"
            ends = QPointF(min(low, centre - 1.5), y), QPointF(max(high, centre + 1.5), y)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.series_colour(hue))
            painter.drawPolygon([ends[0], QPointF(centre, y - 6), ends[1], QPointF(centre, y + 6)])
            return
        painter.setPen(QPen(theme.series_colour("blue"), 1.4))
        painter.drawLine(QLineF(low, y, high, y))
        for end, bound, back in ((low, ratio.low, 4), (high, ratio.high, -4)):
            if not self._low <= math.log10(bound) <= self._high:  # an arrow says that the interval goes on
                painter.drawPolyline([QPointF(end + back, y - 3), QPointF(end, y), QPointF(end + back, y + 3)])
        side = 4 + 7 * math.sqrt(row.contrast.cases / max(each.cases for each in self._groups.strata))
        painting.box(painter, QRectF(centre - side / 2, y - side / 2, side, side), 1, theme.series_colour("blue"))


def _named_rows(groups: Groups, most: int) -> list[tuple[str, Contrast | None]]:
    rows: list[tuple[str, Contrast | None]] = [(stratum_name(groups, groups.pooled), groups.pooled)]
    if groups.adjusted is None:
        return rows
    strata = groups.strata if len(groups.strata) <= max(2, most - 2) else groups.largest_strata(max(1, most - 3))
    names = [stratum_name(groups, each) for each in strata]
    rows += zip(told_apart(names), strata, strict=True)
    if left_out := len(groups.strata) - len(strata):
        rows.append((f"and {left_out:,} smaller strata", None))
    return [*rows, (groups.adjusted.stratum, groups.adjusted)]


def _log_range(ratios: Sequence[Effect]) -> tuple[float, float]:
    """Return the ends of an axis that holds 1, every ratio, and all but the widest intervals."""
    logs = [-0.32, 0.32]  # a little beyond ½ and 2, which then have ticks
    for ratio in ratios:
        bounds = [min(_FURTHEST, max(-_FURTHEST, math.log10(bound))) for bound in (ratio.low, ratio.high)]
        logs += [math.log10(ratio.value), *bounds]
    margin = (max(logs) - min(logs)) * 0.03
    return min(logs) - margin, max(logs) + margin


def _span(columns: Sequence[_Numbers]) -> float:
    return sum(column.width + _GAP for column in columns)


def _ratio_text(ratio: Effect | None) -> str:
    return ratio.as_ratio() if ratio else UNDEFINED


def _muted() -> str:
    return theme.colours().muted


_PICTURE_WIDTH, _TALLEST_PICTURE = 900, 3_500  # high enough for 200 strata
_MARGIN = 6


class ForestPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Forest plot")

    def show_groups(self, groups: Groups) -> None:
        self.groups = groups
        self.title = f"{shortened(groups.outcome)}: {shortened(groups.first)} against {group_headings(groups)[1]}"
        self.redraw()

    def draw(self) -> None:
        top, size = self.heading.height, self.viewport().size()
        self.forest = Forest(self.groups, size.width(), size.height() - top)
        self.spots = [
            (row.area.translated(0, top), contrast_text(self.groups, row.contrast))
            for row in self.forest.rows
            if row.contrast
        ]

    def region(self, rect: QRectF) -> QRectF:
        """The rows are laid out in pixels already."""
        return rect

    def paint_behind(self, painter: QPainter) -> None:
        painter.translate(0, self.heading.height)
        self.forest.paint(painter)

    def to_picture(self) -> Picture:
        """A picture is as tall as its strata need, whatever room the window has."""
        heading = Heading(self.title, [], _PICTURE_WIDTH, most_lines=1)
        forest = Forest(self.groups, _PICTURE_WIDTH - 2 * _MARGIN, _TALLEST_PICTURE, row_height=22)

        def paint(painter: QPainter, target: QRectF) -> None:
            with theme.on_paper():
                painter.fillRect(target, theme.colours().surface)
                painter.scale(target.width() / _PICTURE_WIDTH, target.width() / _PICTURE_WIDTH)
                heading.paint(painter)
                painter.translate(_MARGIN, heading.height)
                forest.paint(painter)

        return Picture(self.title, QSize(_PICTURE_WIDTH, math.ceil(heading.height + forest.height)), paint)
