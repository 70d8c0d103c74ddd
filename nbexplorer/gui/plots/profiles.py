"""The two plots of hidden classes: their profiles, and BIC against their number."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nbexplorer.core.analysis.class_profiles import ClassProfiles
from nbexplorer.core.analysis.hidden_classes import ClassFit
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import number_text, percent_text
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import class_profiles as words
from nbexplorer.present.hidden_classes import classes_text
from nbexplorer.present.ticks import linear_ticks

# A class has a colour, a shape and a dash, so that it can be told from the others in grey.
_HUES = ("blue", "red", "green", "purple", "orange", "grey")
_SHAPES = ((24, 0, 4.2), (4, 45, 5.2), (3, 0, 5.8), (4, 0, 5.4), (3, 180, 5.8))  # corners, degrees turned, radius
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_LINE, _KEY, _LONGEST_NAME = 17, 34, 190  # pixels: a line of text, a sample of a class's line, and its name
_SMALL, _ROW, _AROUND_ROWS = 11, 16, 76
_OWN_AXIS = 0.9  # the rows that a mean's axis takes
_LEAST_HEIGHT, _USUAL_WIDTH = 210, 620


def paint_key(painter: QPainter, rect: QRectF, code: int, with_line: bool = False) -> None:
    """A class's mark, on a piece of its line."""
    middle = rect.center()
    if with_line:
        _paint_line(painter, [QPointF(rect.left(), middle.y()), QPointF(rect.right(), middle.y())], code)
    _paint_mark(painter, middle, code)


def _colour(code: int) -> QColor:
    return theme.series_colour(_HUES[code % len(_HUES)])


def _paint_line(painter: QPainter, points: Sequence[QPointF], code: int) -> None:
    painter.setPen(QPen(_colour(code), 1.6, _DASHES[code % len(_DASHES)]))
    painter.drawPolyline(QPolygonF(points))


def _paint_mark(painter: QPainter, at: QPointF, code: int) -> None:
    corners, turned, radius = _SHAPES[code % len(_SHAPES)]
    angles = np.radians(turned + np.linspace(0, 360, corners, endpoint=False))
    painter.setPen(QPen(_colour(code), 1.4))
    painter.setBrush(QColor(theme.colours().surface) if code % 2 else _colour(code))
    painter.drawPolygon(QPolygonF([at + QPointF(math.sin(angle), -math.cos(angle)) * radius for angle in angles]))


class ProfilePlot(Plot):
    """A line for each class, across the variables. Where their names have no room for that, each gets a row.

    So they do if there are means, each of which needs an axis in its own units.
    """

    def __init__(self) -> None:
        super().__init__("Class profiles")
        self.setMinimumHeight(_LEAST_HEIGHT)

    def show_profiles(self, profiles: ClassProfiles) -> None:
        self.profiles = profiles
        traits, self._unplotted = words.plotted(profiles)
        self.traits = sorted(traits, key=lambda trait: trait.value is not None)  # probabilities next to their axis
        self._means = sum(trait.value is None for trait in traits)
        self._groups = [list(own) for _, own in groupby(range(len(self.traits)), lambda at: self.traits[at].variable)]
        self._names_values = words.common_value(traits) is None  # or else the title does
        self.has_rows = bool(self._means) or not all(map(self._fits_across, self._groups))
        rows_height = _AROUND_ROWS + round(_ROW * self._depth(len(traits)))
        self.setMinimumHeight(max(_LEAST_HEIGHT, rows_height if self.has_rows else 0))
        self.redraw()

    def draw(self) -> None:
        self.title = words.plot_title(self.traits, self.profiles.traits, self._unplotted)
        self._keys = self._wrapped_keys()
        legend, count = _LINE * len(self._keys) + 4, len(self.traits)
        ticks = [(tick, f"{tick:g}") for tick in (0, 0.25, 0.5, 0.75, 1) if self._means < count]
        if self.has_rows:
            widest = max(painting.width(words.trait_text(trait), theme.font(12)) for trait in self.traits)
            left, bottom = min(widest + 16, self.width() * 0.4), legend + (24 if ticks else 4)
            self.frame((-0.03, 1.03), (-self._depth(count), 0), ticks, [], left=left, bottom=bottom)
        else:
            bottom = (2 if self._names_values else 1) * _LINE + 4 + legend
            self.frame((-0.5, count - 0.5), (-0.04, 1.04), [], ticks, bottom=bottom)
        self.spots = [(self._band(at, at), "") for at in range(count)]

    def describe(self, spot: int) -> str:
        trait = self.traits[spot]
        amounts = zip(self.profiles.classes, trait.by_class, strict=True)
        return "\n".join([words.trait_text(trait), *(f"{name}: {words.amount_text(trait, p)}" for name, p in amounts)])

    def paint_behind(self, painter: QPainter) -> None:
        border = theme.colours().border
        if self.has_rows or len(self._groups) < len(self.traits):
            for group in self._groups[1::2]:
                painter.fillRect(self.region(self._band(group[0], group[-1])), theme.wash(border, 0.3))
        painter.setPen(theme.wash(border, 0.7))
        for tick, _ in self._x_ticks:
            top = self.point(tick, -self._depth(self._means))
            x = round(top.x()) + 0.5
            painter.drawLine(QLineF(x, top.y(), x, self.area.bottom()))
        for at in range(self._means):
            self._paint_own_axis(painter, at)

    def paint_over(self, painter: QPainter) -> None:
        classes = len(self.profiles.classes)
        for code in range(classes):
            heights = [trait.heights[code] for trait in self.traits]
            if self.has_rows:  # a little apart, so that equal marks don't hide each other
                shift = 0.4 * (code + 0.5) / classes + 0.3
                points = [self.point(height, -self._depth(at) - shift) for at, height in enumerate(heights)]
            else:
                points = [self.point(at, height) for at, height in enumerate(heights)]
                for run in self._runs():
                    _paint_line(painter, [points[at] for at in run], code)
            for point in points:
                _paint_mark(painter, point, code)
        self._paint_labels(painter)
        self._paint_keys(painter)

    def _band(self, first: int, last: int) -> QRectF:
        """The part of the plot that these traits take."""
        if self.has_rows:
            return QRectF(-0.03, -self._depth(last + 1), 1.06, self._depth(last + 1) - self._depth(first))
        return QRectF(first - 0.5, -0.04, last - first + 1, 1.08)

    def _depth(self, at: int) -> float:
        """How many rows down a trait starts."""
        return at + _OWN_AXIS * min(at, self._means)

    def _paint_own_axis(self, painter: QPainter, at: int) -> None:
        """It runs from the least measurement to the greatest."""
        trait, colours, y = self.traits[at], theme.colours(), -self._depth(at) - 1
        span = trait.high - trait.low
        ticks = linear_ticks(trait.low, trait.high) if span else [(trait.low, number_text(trait.low))]
        painter.setPen(QColor(colours.faint))
        painter.drawLine(QLineF(self.point(0, y), self.point(1, y)))
        for value, text in ticks:
            tick = self.point((value - trait.low) / (span or 1), y)
            painter.setPen(QColor(colours.faint))
            painter.drawLine(QLineF(tick, tick - QPointF(0, 3)))
            below = QRectF(tick.x() - 50, tick.y(), 100, 14)
            painting.text(painter, below, text, theme.font(_SMALL), colours.muted, painting.CENTRE)

    def _runs(self) -> list[list[int]]:
        """A line joins the values of one variable, or neighbours that have one point each."""
        runs = []
        for is_single, groups in groupby(self._groups, lambda group: len(group) == 1):
            own = list(groups)
            runs += [[group[0] for group in own]] if is_single else own
        return runs

    def _fits_across(self, group: Sequence[int]) -> bool:
        font, traits, room = theme.font(_SMALL), [self.traits[at] for at in group], _USUAL_WIDTH / len(self.traits)
        fits = painting.width(traits[0].variable, font) + 4 <= room * len(group)
        values = [trait.value or "" for trait in traits if self._names_values]
        return fits and all(painting.width(value, font) + 4 <= room for value in values)

    def _paint_labels(self, painter: QPainter) -> None:
        font, top = theme.font(_SMALL), self.area.bottom() + 2
        for at, trait in enumerate(self.traits):
            band = self.region(self._band(at, at))
            if self.has_rows:
                place = QRectF(4, band.top(), band.left() - 12, band.height())
                painting.name(painter, place, words.trait_text(trait), theme.font(12))
            elif self._names_values:
                place = QRectF(band.left(), top, band.width(), _LINE)
                painting.text(painter, place, trait.value or "", font, theme.colours().muted, painting.CENTRE)
        for group in () if self.has_rows else self._groups:
            band = self.region(self._band(group[0], group[-1]))
            place = QRectF(band.left(), top + (_LINE - 2 if self._names_values else 0), band.width(), _LINE)
            painting.text(painter, place, self.traits[group[0]].variable, font, None, painting.CENTRE)

    def _wrapped_keys(self) -> list[list[tuple[int, str, float]]]:
        """The legend's lines, with each class's code, text and width."""
        lines: list[list[tuple[int, str, float]]] = [[]]
        for code, (name, share) in enumerate(zip(self.profiles.classes, self.profiles.shares, strict=True)):
            text = f"{f'Class {name}' if name.isdecimal() else labels.shortened(name, 28)} ({percent_text(share)})"
            width = _KEY + min(painting.width(text, theme.font(12)), _LONGEST_NAME) + 16
            if lines[-1] and sum(each[2] for each in lines[-1]) + width > self.width():
                lines.append([])
            lines[-1].append((code, text, width))
        return lines

    def _paint_keys(self, painter: QPainter) -> None:
        for number, line in enumerate(self._keys):
            left = (self.width() - sum(width for _, _, width in line)) / 2 + 8
            top = self.viewport().height() - 2 - (len(self._keys) - number) * _LINE
            for code, text, width in line:
                paint_key(painter, QRectF(left, top, _KEY - 6, _LINE), code, with_line=not self.has_rows)
                place = QRectF(left + _KEY, top, width - _KEY - 14, _LINE)
                painting.text(painter, place, text, theme.font(12), elide=Qt.TextElideMode.ElideMiddle)
                left += width


class BicPlot(Plot):
    """The present number of classes is ringed. One that can't be identified is hollow.

    One class often fits so badly that it would flatten the rest. It then stands above the scale, with its number.
    """

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("BIC against the number of classes")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_fits(self, fits: Sequence[ClassFit], present: int) -> None:
        self.fits, self._present = fits, present
        self.redraw()

    def draw(self) -> None:
        bics = [fit.bic for fit in self.fits]
        rest = bics[1:]
        self.is_first_off_scale = len(rest) > 1 and bics[0] - max(rest) > max(rest) - min(rest)
        on_scale = rest if self.is_first_off_scale else bics
        margin = (max(on_scale) - min(on_scale)) * 0.12 or 1
        low, high = min(on_scale) - margin, max(on_scale) + margin * (3 if self.is_first_off_scale else 1)
        self._heights = [min(bic, high) for bic in bics]
        self.title = "BIC (lower is better)"
        every = math.ceil(self.fits[-1].classes * 18 / max(1, self.width() - 50))
        x_ticks = [(float(fit.classes), str(fit.classes)) for fit in self.fits[::every]]
        y_ticks = linear_ticks(low, high, max(2, self.height() // 50))
        self.frame((0.5, self.fits[-1].classes + 0.5), (low, high), x_ticks, y_ticks, bottom=38)
        self.spots = [
            (QRectF(fit.classes - 0.5, low, 1, high - low), f"Click for {classes_text(fit)}.") for fit in self.fits
        ]

    def chose(self, spot: int) -> None:
        self.chosen.emit(self.fits[spot].classes)

    def paint_over(self, painter: QPainter) -> None:
        colours = theme.colours()
        points = [self.point(fit.classes, height) for fit, height in zip(self.fits, self._heights, strict=True)]
        first = int(self.is_first_off_scale)
        if self.is_first_off_scale:
            above = QRectF(points[0].x() - 40, points[0].y(), 80, 16)
            ink = colours.accent if self._present == 1 else colours.muted
            painting.text(painter, above, f"↑ {number_text(self.fits[0].bic)}", theme.font(12), ink, painting.CENTRE)
        painter.setPen(QPen(QColor(colours.faint), 1.5))
        painter.drawLines([QLineF(*pair) for pair in pairwise(points[first:])])
        for fit, point in zip(self.fits[first:], points[first:], strict=True):
            ink = colours.accent if fit.classes == self._present else colours.muted
            dot = QRectF(point.x() - 4, point.y() - 4, 8, 8)
            painting.box(painter, dot, 4, ink if fit.is_identifiable else colours.surface, ink, 1.4)
            if fit.classes == self._present:
                painting.box(painter, dot.adjusted(-4, -4, 4, 4), 8, None, ink, 1.4)
        self.paint_x_label(painter, "Number of classes")
