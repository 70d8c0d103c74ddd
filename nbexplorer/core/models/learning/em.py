"""Expectation–maximisation: the tables that make the known cells most likely, where other cells are missing.

`EmRows.step` is the textbook's M step and E step, and `climb` repeats it. em_fit.py chooses where to start.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.gaussian import FLOOR
from nbexplorer.core.models.learning.expectation import Expectation
from nbexplorer.core.models.learning.parameters import EntryLayout

SAME_FIT = 2e-5  # a difference of log-likelihood, in nats per case
_GRACE = 5  # rounds before a start can be given up
_STEPS_IN_A_ROUND = 3
_RESOLVED = 1e-10  # of the whole variance. A smaller one would be lost in the sums of squares
_DIGITS = 12  # of N. A smaller expected count is 0


class EmRows:
    """Distinct rows with their counts, ready for EM. Each measurement x is held as (x − origin) / unit."""

    def __init__(
        self, layout: EntryLayout, columns: Sequence[Array], numbers: Mapping[int, Array], weights: Array
    ) -> None:
        self.layout, self.columns, self.numbers, self.weights = layout, columns, numbers, weights
        self.total = float(weights.sum())
        self.scales: Mapping[int, tuple[float, float]] = {}  # each measurement's origin and unit
        self.expectation = Expectation(layout, columns, numbers)
        self.terms = self.expectation.terms + layout.entries  # the work of one start's E step and M step
        self._weighted = self.expectation.weighted(weights)

    @classmethod
    def of(
        cls, table: CountTable, parents: Parents, alphas: Sequence[float] = (), curves: Collection[int] = ()
    ) -> "EmRows":
        table = replace(table, numbers={at: table.numbers[at] for at in curves}, weighting=None)
        table = table.take(table.units > 0).merged(keep_numbers=True)
        # In order of their values, so that the order of a file's rows makes no difference.
        table = table.take(np.lexsort([*table.numbers.values(), configurations.packed(table.columns, table.sizes)]))
        scales = {variable: _origin_and_unit(own, table.weights) for variable, own in table.numbers.items()}
        numbers = {at: (table.numbers[at] - origin) / unit for at, (origin, unit) in scales.items()}
        floors = {variable: _least_variance(own) for variable, own in numbers.items()}
        layout = EntryLayout(table.sizes, tuple(map(tuple, parents)), tuple(alphas), floors)
        rows = cls(layout, table.columns, numbers, table.weights)
        rows.scales = scales
        return rows

    def e_step(self, logs: Array) -> tuple[Array, Array]:
        """The expected counts and the log-likelihood under each start's tables."""
        parts = []
        for starts in blocks(logs.shape[1], self.expectation.cells):
            progress.report()
            parts.append(self.expectation.e_step(logs[:, starts], self._weighted))
        return np.hstack([counts for counts, _ in parts]), np.concatenate([own for _, own in parts])

    def step(self, counts: Array) -> tuple[Array, Array]:
        """One step of EM: the next counts, and the height of the tables that came between."""
        logs = self.layout.m_step(counts)
        expected, log_likelihoods = self.e_step(logs)
        return expected, log_likelihoods + self.layout.log_prior(logs)

    def sample(self, size: int, random: np.random.Generator) -> "EmRows":
        """So many cases drawn from these, which together count for as much."""
        drawn = random.multinomial(size, self.weights / self.total)
        rows = np.flatnonzero(drawn)
        numbers = {variable: own[rows] for variable, own in self.numbers.items()}
        return EmRows(self.layout, configurations.take(self.columns, rows), numbers, drawn[rows] * self.total / size)


def _origin_and_unit(numbers: Array, weights: Array) -> tuple[float, float]:
    """The least number, so that no sum is negative, and the standard deviation."""
    if not (known := ~np.isnan(numbers)).any():
        return 0.0, 1.0
    offsets = numbers[known] - numbers[known].min()
    variance = np.average((offsets - np.average(offsets, weights=weights[known])) ** 2, weights=weights[known])
    return float(numbers[known].min()), math.sqrt(variance) or 1.0


def _least_variance(numbers: Array) -> float:
    """Without one, a class could gain without limit by shrinking to a point.

    It is that of rounding to the numbers' own precision or, if more, to the usual step between neighbours. Unlike the
    spread of all the cases, those don't grow with an outlier or with the distance between classes.
    """
    if not len(steps := np.diff(np.unique(numbers[~np.isnan(numbers)]))):
        return FLOOR
    precision, usual = float(steps.min()) ** 2 / 12, float(np.median(steps)) ** 2 / 12
    return max(precision, min(usual, FLOOR), _RESOLVED)


class Ascent:
    """Where each of several starts has got to. Each is a column of expected counts."""

    def __init__(self, counts: Array) -> None:
        starts = counts.shape[1]
        self.counts = counts.copy()
        self.heights = np.full(starts, -np.inf)  # the log-likelihood, with that of any pseudo-counts
        self.has_converged = np.zeros(starts, dtype=bool)
        self.running = np.arange(starts)
        self.rounds = self.steps = 0


def climb(rows: EmRows, ascent: Ascent, tolerance: float, rounds: int) -> Ascent:
    """Run EM on each start, until it gains under `tolerance` per case or could not catch up with the best at its pace.

    The ascent changes only between rounds, so one that was interrupted can be climbed on.
    """
    while len(running := ascent.running) and ascent.rounds < rounds:
        progress.report(max(ascent.rounds / rounds, 1 - len(running) / len(ascent.heights)))
        counts, heights = _round(rows, ascent.counts[:, running])
        gains = heights - ascent.heights[running]
        ascent.counts[:, running], ascent.heights[running] = counts, heights
        ascent.has_converged[running] = gains <= tolerance * rows.total

        at_best = heights + gains * (rounds - ascent.rounds)
        is_hopeless = (ascent.rounds >= _GRACE) & (at_best < ascent.heights.max() - SAME_FIT * rows.total)
        ascent.running = running[~(ascent.has_converged[running] | is_hopeless)]
        ascent.rounds += 1
        ascent.steps += _STEPS_IN_A_ROUND * len(running)
    return ascent


def _round(rows: EmRows, counts: Array) -> tuple[Array, Array]:
    """Two steps, and a leap along the curve that they trace if that ends higher (Varadhan and Roland's SQUAREM)."""
    first, _ = rows.step(counts)
    second, height = rows.step(first)
    change, bend = first - counts, second - 2 * first + counts
    lengths = np.linalg.norm(change / rows.total, axis=0), np.linalg.norm(bend / rows.total, axis=0)
    stride = np.maximum(1, lengths[0] / np.maximum(lengths[1], 1e-20))
    third, leapt = rows.step(np.maximum(counts + 2 * stride * change + stride**2 * bend, second / 10))
    return np.where(leapt >= height, third, second), np.fmax(leapt, height)


def scale_for(table: CountTable) -> int:
    """The scale at which expected counts of this table's cases are held as whole units."""
    return int(10 ** max(0, _DIGITS - math.ceil(math.log10(table.total or 1))))


def to_whole_units(counts: Array, scale: int) -> Array:
    units = np.rint(counts * scale)
    return np.asarray(units.astype(np.int64) if units.max(initial=0) < 2**50 else np.frompyfunc(int, 1, 1)(units))


def cases_known(table: CountTable) -> float:
    """The N of BIC: the cases that have any cell at all."""
    return float(table.weights @ np.logical_or.reduce([column != ABSENT for column in table.columns]))
