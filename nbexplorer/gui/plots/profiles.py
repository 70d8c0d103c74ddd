"""The two plots of hidden classes: their profiles, and BIC against their number."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nbexplorer.core.analysis.class_profiles import ClassProfiles, Trait
from nbexplorer.core.analysis.hidden_classes import ClassFit
from nbexplorer.core.basics import labels
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import class_profiles as words
from nbexplorer.present.ticks import linear_ticks

# A class has a colour, a shape and a dash, so that it can be told from the others in grey.
_HUES = ("blue", "red", "green", "purple", "orange", "grey")
_SHAPES = ((24, 0, 4.2), (4, 45, 5.2), (3, 0, 5.8), (4, 0, 5.4), (3, 180, 5.8))  # corners, degrees turned, radius
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_LINE, _KEY, _LONGEST_NAME = 17, 34, 190  # pixels: a line of text, a sample of a class's line, and its name
_SMALL, _ROW, _AROUND_ROWS = 11, 17, 76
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
    """A line for each class, across the variables. Where their names have no room for that, each gets a row."""

    def __init__(self) -> None:
        super().__init__("Class profiles")
        self.setMinimumHeight(_LEAST_HEIGHT)

    def show_profiles(self, profiles: ClassProfiles) -> None:
        self.profiles = profiles
        self.traits, self._unplotted = words.plotted(profiles)
        self._groups = [list(own) for _, own in groupby(range(len(self.traits)), lambda at: self.traits[at].variable)]
        self.has_rows = not all(map(self._fits_across, self._groups))
        self.setMinimumHeight(max(_LEAST_HEIGHT, _AROUND_ROWS + _ROW * len(self.traits) if self.has_rows else 0))
        self.redraw()

    def draw(self) -> None:
        self.title = _title(self.traits, self.profiles.traits, self._unplotted)
        self._keys = self._wrapped_keys()
        legend, last = _LINE * len(self._keys) + 4, len(self.traits) - 1
        ticks = [(tick, f"{tick:g}") for tick in (0, 0.25, 0.5, 0.75, 1)]
        if self.has_rows:
            widest = max(painting.width(words.trait_text(trait), theme.font(12)) for trait in self.traits)
            left = min(widest + 16, self.width() * 0.4)
            self.frame((-0.03, 1.03), (-last - 0.5, 0.5), ticks, [], left=left, bottom=24 + legend)
        else:
            self.frame((-0.5, last + 0.5), (-0.04, 1.04), [], ticks, bottom=2 * _LINE + 4 + legend)
        self.spots = [(self._band(at, at), "") for at in range(last + 1)]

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
            x = round(self.point(tick, 0).x()) + 0.5
            painter.drawLine(QLineF(x, self.area.top(), x, self.area.bottom()))

    def paint_over(self, painter: QPainter) -> None:
        classes = len(self.profiles.classes)
        for code in range(classes):
            heights = [trait.heights[code] for trait in self.traits]
            if self.has_rows:  # a little apart, so that equal marks don't hide each other
                shift = 0.4 * (code + 0.5) / classes - 0.2
                points = [self.point(height, -at - shift) for at, height in enumerate(heights)]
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
        size = last - first + 1
        return QRectF(-0.03, -last - 0.5, 1.06, size) if self.has_rows else QRectF(first - 0.5, -0.04, size, 1.08)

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
        return fits and all(painting.width(trait.value or "mean", font) + 4 <= room for trait in traits)

    def _paint_labels(self, painter: QPainter) -> None:
        font, top = theme.font(_SMALL), self.area.bottom() + 2
        for at, trait in enumerate(self.traits):
            band = self.region(self._band(at, at))
            if self.has_rows:
                place = QRectF(4, band.top(), band.left() - 12, band.height())
                painting.name(painter, place, words.trait_text(trait), theme.font(12))
            else:
                place = QRectF(band.left(), top, band.width(), _LINE)
                painting.text(painter, place, trait.value or "mean", font, theme.colours().muted, painting.CENTRE)
        for group in () if self.has_rows else self._groups:
            band = self.region(self._band(group[0], group[-1]))
            place = QRectF(band.left(), top + _LINE - 2, band.width(), _LINE)
            painting.text(painter, place, self.traits[group[0]].variable, font, None, painting.CENTRE)

    def _wrapped_keys(self) -> list[list[tuple[int, str, float]]]:
        """The legend's lines, with each class's code, text and width."""
        lines: list[list[tuple[int, str, float]]] = [[]]
        for code, (name, share) in enumerate(zip(self.profiles.classes, self.profiles.shares, strict=True)):
            text = f"{f'Class {name}' if name.isdecimal() else labels.shortened(name, 28)} ({share:.0%})"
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


def _title(traits: Sequence[Trait], every: Sequence[Trait], unplotted: int) -> str:
    means = sum(trait.value is None for trait in traits)
    title = "Probability in each class"
    if means == len(traits):
        title = "Mean in each class, from the least (0) to the greatest (1)"
    elif means:
        title += ", or mean from the least (0) to the greatest (1)"
    if len(traits) < (variables := len({trait.variable for trait in every})) and unplotted:
        return f"{title}: the {len(traits)} of {variables:,} variables that differ most"
    return f"{title}: each variable's most telling value" if unplotted else title


class BicPlot(Plot):
    """The present number of classes is ringed. One that can't be identified is hollow."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("BIC against the number of classes")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_fits(self, fits: Sequence[ClassFit], present: int) -> None:
        self.fits, self._present = fits, present
        self.redraw()

    def draw(self) -> None:
        bics = [fit.bic for fit in self.fits]
        margin = (max(bics) - min(bics)) * 0.12 or 1
        low, high = min(bics) - margin, max(bics) + margin
        self.title = "BIC (lower is better)"
        every = math.ceil(len(bics) * 18 / max(1, self.width() - 50))
        x_ticks = [(float(fit.classes), str(fit.classes)) for fit in self.fits[::every]]
        y_ticks = linear_ticks(low, high, max(2, self.height() // 50))
        self.frame((0.5, len(bics) + 0.5), (low, high), x_ticks, y_ticks, bottom=38)
        self.spots = [
            (QRectF(fit.classes - 0.5, low, 1, high - low), f"{words.fit_text(fit)}\nClick to choose it.")
            for fit in self.fits
        ]

    def chose(self, spot: int) -> None:
        self.chosen.emit(self.fits[spot].classes)

    def paint_over(self, painter: QPainter) -> None:
        colours, points = theme.colours(), [self.point(fit.classes, fit.bic) for fit in self.fits]
        painter.setPen(QPen(QColor(colours.faint), 1.5))
        painter.drawLines([QLineF(*pair) for pair in pairwise(points)])
        for fit, point in zip(self.fits, points, strict=True):
            ink = colours.accent if fit.classes == self._present else colours.muted
            dot = QRectF(point.x() - 4, point.y() - 4, 8, 8)
            painting.box(painter, dot, 4, ink if fit.is_identifiable else colours.surface, ink, 1.4)
            if fit.classes == self._present:
                painting.box(painter, dot.adjusted(-4, -4, 4, 4), 8, None, ink, 1.4)
        self.paint_x_label(painter, "Number of classes")
