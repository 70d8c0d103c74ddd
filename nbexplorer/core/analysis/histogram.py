"""What a measurement's card shows: a histogram by class, the edges of its bins, and any normal curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.gaussian import GaussianTable, NormalCurves

MOST_CLASSES = 4  # that get a colour of their own
_MOST_BARS, _FEWEST_BARS = 50, 16
_CURVE_POINTS = 160
_LARGEST = 1e150  # numbers beyond it are drawn there, so that the width of the axis is finite


@dataclass(frozen=True, eq=False)
class Layer:
    """The cases of one class, or of all the rarer classes together."""

    name: str
    code: int | None  # None if it is not one class
    counts: Array  # in each bar


@dataclass(frozen=True, eq=False)
class Histogram:
    name: str
    class_name: str  # "" where the measurement is itself the class
    bounds: Array  # of the bars, which are all as wide
    step: float  # a power of ten: the least that a drag changes a number by
    layers: Sequence[Layer]
    edges: Sequence[float]  # of the bins that the models count
    classes: Sequence[str]
    curves: NormalCurves | None  # Naive Bayes's, one for each class
    is_sample_variance: bool
    is_cut_by_class: bool

    @property
    def low(self) -> float:
        return float(self.bounds[0])

    @property
    def high(self) -> float:
        return float(self.bounds[-1])

    @property
    def title(self) -> str:
        return f"Cases by {self.name} and {self.class_name}" if self.class_name else f"Cases by {self.name}"

    def rounded(self, number: float) -> float:
        """The nearest whole number of steps, without the noise of binary fractions."""
        return round(number, -round(math.log10(self.step))) + 0.0

    def curve(self, layer: Layer) -> tuple[Array, Array] | None:
        """Points on the layer's normal curve, which is scaled to have the same area as its bars."""
        curves, code = self.curves, layer.code
        if curves is None or code is None:
            return None
        near_the_peak = curves.means[code] + math.sqrt(curves.variances[code]) * np.linspace(-4, 4, 33)
        x = np.union1d(np.linspace(self.low, self.high, _CURVE_POINTS), near_the_peak.clip(self.low, self.high))
        area = curves.cases[code] * (self.bounds[1] - self.bounds[0])
        return x, np.nan_to_num(area * np.exp(curves.log_densities(x)[code]))


@lru_cache(maxsize=2)  # the cards', and an enlarged one. Dragging a marker changes neither
def histograms(table: CountTable, settings: Settings, columns: tuple[int, ...]) -> dict[int, Histogram]:
    """The histogram of each of these variables that is a measurement, by column."""
    measured = [column for column in columns if column in table.numbers]
    by_class = _among_hidden_classes(table, settings, measured) if settings.class_column(table) in table.hidden else {}
    return {column: _histogram(by_class.get(column, table), settings, column) for column in measured}


def _among_hidden_classes(table: CountTable, settings: Settings, columns: Sequence[int]) -> dict[int, CountTable]:
    """For each measurement, the cases shared among the classes as in a cross-tab. Empty if they can't be."""
    from nbexplorer.core.analysis.hidden_classes import against_the_class

    try:
        return dict(against_the_class(fit(table, settings), columns))
    except (UndefinedError, LimitError):
        return {}


def _histogram(table: CountTable, settings: Settings, column: int) -> Histogram:
    name, class_column = table.names[column], settings.class_column(table)
    is_class = column == class_column
    bounds, step, layers = _bars(_Cases(table, column, class_column))
    curves = None
    if name in settings.gaussian and not is_class:
        curves = GaussianTable(table, column, [class_column], settings.sample_variance).curves
    return Histogram(
        name=name,
        class_name="" if is_class else table.names[class_column],
        bounds=bounds,
        step=step,
        layers=layers,
        edges=bins.edges_of(table.variables[column].values),
        classes=table.variables[class_column].values,
        curves=curves,
        is_sample_variance=settings.sample_variance,
        is_cut_by_class=name in settings.cut_by_class and not table.variables[class_column].is_hidden,
    )


class _Cases:
    """What a measurement's bars are counted from. It equals that of another table that shares the same arrays."""

    def __init__(self, table: CountTable, column: int, class_column: int) -> None:
        self.numbers, self.units, self.scale = table.numbers[column], table.units, table.scale
        self.codes = None if column == class_column else table.columns[class_column]
        self.classes = table.variables[class_column].values
        self._key = (id(self.numbers), id(self.units), self.scale, id(self.codes), self.classes)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Cases) and self._key == other._key


@lru_cache(maxsize=24)  # one for each card. Moving an edge makes a new table, but changes no bar
def _bars(cases: _Cases) -> tuple[Array, float, list[Layer]]:
    """The bounds of the bars, the step of a drag, and the layers."""
    known = ~np.isnan(cases.numbers) & (cases.units > 0)
    numbers, units = cases.numbers[known].clip(-_LARGEST, _LARGEST), cases.units[known]
    weights = np.asarray(units if cases.scale == 1 else units.astype(object) / cases.scale, dtype=float)
    bounds, step = _bounds_for(numbers)
    bars, bar_count = np.searchsorted(bounds[1:-1], numbers, side="right"), len(bounds) - 1
    if cases.codes is None or (cases.codes[known] == ABSENT).all():
        return bounds, step, [Layer("All cases", None, np.bincount(bars, weights, bar_count))]
    return bounds, step, _layers(bars, bar_count, weights, cases.codes[known], cases.classes)


def _bounds_for(numbers: Array) -> tuple[Array, float]:
    """The bounds of bars that are 1, 2 or 5 times a power of ten wide, and a step that is finer than they are."""
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    most_bars = min(_MOST_BARS, max(_FEWEST_BARS, 3 * math.sqrt(len(numbers))))
    narrowest = max(high - low or 1, abs(high) * 1e-12, 1 / _LARGEST) / most_bars
    power = math.floor(math.log10(narrowest))
    width = next(multiple * 10.0**power for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= narrowest)
    step = 10.0 ** (power - 1)
    if not (numbers % 1).any():
        width, step = max(width, 1.0), max(step, 1.0)
    places = range(math.floor(low / width) - 1, math.floor(high / width) + 3)
    bounds = np.array([round(place * width, 1 - power) for place in places])
    first, last = np.searchsorted(bounds, [low, high], side="right")
    return bounds[first - 1 : last + 1], step


def _layers(bars: Array, bar_count: int, weights: Array, codes: Array, classes: Sequence[str]) -> list[Layer]:
    """A layer for each of the most frequent classes, in their own order, and one for all the others."""
    has_class = codes != ABSENT
    cells = codes[has_class].astype(int) * bar_count + bars[has_class]
    counts = np.bincount(cells, weights[has_class], len(classes) * bar_count).reshape(len(classes), bar_count)
    totals = counts.sum(axis=1)
    ranked = [code for code in np.argsort(-totals, kind="stable").tolist() if totals[code]]
    layers = [Layer(classes[code], code, counts[code]) for code in sorted(ranked[:MOST_CLASSES])]
    if others := ranked[MOST_CLASSES:]:
        layers.append(Layer(labels.counted(len(others), "other"), None, counts[others].sum(axis=0)))
    return layers
