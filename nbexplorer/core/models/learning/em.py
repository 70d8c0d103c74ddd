"""Expectation–maximisation: the tables that make the known cells most likely, where other cells are missing."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.gaussian import FLOOR, NormalCurves
from nbexplorer.core.models.learning.expectation import Expectation
from nbexplorer.core.models.learning.parameters import EntryLayout

# Differences of log-likelihood, in nats per case
_CONVERGED = 1e-11  # a round that gains less is the last
_ROUGHLY = 1e-7  # the same, while starts are only being compared
_SAME_FIT = 2e-5

# Work is counted in the terms of an E step's sums, and not by the clock, so that every computer finds the same fit
_LEAST_STARTS, _MOST_STARTS, _BATCH_TERMS = 24, 200, 1_500_000  # in a batch of starts, and in one step of them all
_REPEATS = 3  # until so many starts have reached the best fit, there is another batch
_MOST_BATCHES, _SEARCH_TERMS = 8, 500_000_000
_SAMPLE = 5_000  # cases on which the starts are compared, in a table with over twice as many rows
_FINALISTS = 4  # the different fits that go on from there
_GRACE, _TRIAL_ROUNDS = 5, 60  # rounds before a start can be given up, and in all
_LEAST_ROUNDS, _MOST_ROUNDS, _ROUND_TERMS = 30, 1_000, 100_000_000  # for the best fit to converge in

_REMEMBERED = 128
_DIGITS = 12  # of N. A smaller expected count is 0


@dataclass(frozen=True, eq=False)
class EmFit:
    counts: Sequence[Array]  # expected, in each variable's table
    curves: Mapping[int, NormalCurves]
    log_likelihood: float  # of the known cells
    has_converged: bool
    starts: int
    reached: int  # how many of the starts came to this fit


_fits: OrderedDict[bytes, EmFit] = OrderedDict()


def fit_by_em(
    table: CountTable, parents: Parents, alphas: Sequence[float] = (), curves: Collection[int] = (), seed: int = 0
) -> EmFit:
    """The best fit from many random starts if a variable is hidden, and otherwise from the counts of the known cells.

    A hidden variable's values come with the largest first. Fits are remembered by their numbers, so neither a new name
    nor an undo makes one again.
    """
    choices = [list(map(tuple, parents)), list(alphas) if any(alphas) else [], seed if table.hidden else 0]
    key = _fingerprint(table, curves, choices)
    if (found := _fits.pop(key, None)) is None:
        found = _fit(EmRows.of(table, parents, alphas, curves), table.hidden, np.random.default_rng(seed))
    _fits[key] = found
    if len(_fits) > _REMEMBERED:
        _fits.popitem(last=False)
    return found


def _fingerprint(table: CountTable, curves: Collection[int], choices: Sequence[object]) -> bytes:
    digest = hashlib.sha256(repr([table.sizes, sorted(table.hidden), sorted(curves), choices]).encode())
    for array in (*table.columns, table.weights, *(table.numbers[variable] for variable in sorted(curves))):
        digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


class EmRows:
    """Distinct rows with their counts, ready for EM. Each measurement x is held as (x − origin) / unit."""

    def __init__(
        self, layout: EntryLayout, columns: Sequence[Array], numbers: Mapping[int, Array], weights: Array
    ) -> None:
        self.layout, self.columns, self.numbers, self.weights = layout, columns, numbers, weights
        self.total = float(weights.sum())
        self.scales: Mapping[int, tuple[float, float]] = {}  # each measurement's origin and unit
        self.work = 0
        self.expectation = Expectation(layout, columns, numbers)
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
        self.work += self.expectation.terms * logs.shape[1]
        parts = []
        for starts in blocks(logs.shape[1], self.expectation.cells):
            progress.report()
            parts.append(self.expectation.e_step(logs[:, starts], self._weighted))
        return np.hstack([counts for counts, _ in parts]), np.concatenate([own for _, own in parts])

    def step(self, counts: Array) -> tuple[Array, Array]:
        """An M step and an E step: the next counts, and the height of the tables that came between."""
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
    """That of rounding to the numbers' own precision. Else a class could gain without limit by shrinking to a point."""
    steps = np.diff(np.unique(numbers[~np.isnan(numbers)]))
    return max(FLOOR, float(steps.min()) ** 2 / 12 if len(steps) else 0)


@dataclass(frozen=True, eq=False)
class Ascent:
    """Where each start has got to."""

    counts: Array
    heights: Array  # the log-likelihood, with that of any pseudo-counts
    has_converged: Array


def climb(rows: EmRows, counts: Array, tolerance: float, rounds: int) -> Ascent:
    """Run EM from each column of counts, until it gains no more or could not catch up with the best at its pace."""
    counts, heights = counts.copy(), np.full(counts.shape[1], -np.inf)
    has_converged, running = np.zeros(len(heights), dtype=bool), np.arange(len(heights))
    for done in range(rounds):
        progress.report(max(done / rounds, 1 - len(running) / len(heights)))
        counts[:, running], reached = _round(rows, counts[:, running])
        gains, heights[running] = reached - heights[running], reached
        has_converged[running] = gains <= tolerance * rows.total
        is_hopeless = (done >= _GRACE) & (reached + gains * (rounds - done) < heights.max() - _SAME_FIT * rows.total)
        if not len(running := running[~(has_converged[running] | is_hopeless)]):
            break
    return Ascent(counts, heights, has_converged)


def _round(rows: EmRows, counts: Array) -> tuple[Array, Array]:
    """Two steps, and a leap along the curve that they trace if that ends higher (Varadhan and Roland's SQUAREM)."""
    first, _ = rows.step(counts)
    second, height = rows.step(first)
    change, bend = first - counts, second - 2 * first + counts
    lengths = np.linalg.norm(change / rows.total, axis=0), np.linalg.norm(bend / rows.total, axis=0)
    stride = np.maximum(1, lengths[0] / np.maximum(lengths[1], 1e-20))
    third, leapt = rows.step(np.maximum(counts + 2 * stride * change + stride**2 * bend, second / 10))
    return np.where(leapt >= height, third, second), np.fmax(leapt, height)


def _fit(rows: EmRows, hidden: Collection[int], random: np.random.Generator) -> EmFit:
    layout, starts, reached = rows.layout, 1, 1
    rounds = int(np.clip(_ROUND_TERMS // max(1, rows.expectation.terms), _LEAST_ROUNDS, _MOST_ROUNDS))
    counts = rows.e_step(layout.m_step(_even_counts(rows)))[0]
    if any(layout.sizes[variable] > 1 for variable in hidden):
        with progress.portion(0, 2):
            counts, starts, reached = _best_start(rows, counts, rounds // _FINALISTS, random)
    with progress.portion(1, 2):
        top = climb(rows, counts, _CONVERGED, rounds)
    counts = _largest_first(layout, top.counts[:, 0], hidden)
    log_likelihood = float(rows.e_step(layout.m_step(counts[:, None]))[1][0])
    curves = {}
    for variable, (origin, unit) in rows.scales.items():
        cases, means, variances = layout.normal_curves(counts, variable)
        floored = variances <= layout.curves[variable]
        curves[variable] = NormalCurves(cases, origin + unit * means, unit**2 * variances, floored)
        log_likelihood -= float(cases.sum()) * math.log(unit)
    tables = [layout.table(counts, variable) for variable in range(len(layout.sizes))]
    return EmFit(tables, curves, log_likelihood, bool(top.has_converged[0]), starts, reached)


def _even_counts(rows: EmRows) -> Array:
    """Counts that favour no value. One E step from here counts the known cells, and spreads the others evenly."""
    counts = np.ones((rows.layout.entries, 1))
    for variable in rows.numbers:
        rows.layout.table(counts, variable)[:, 2] = 2
    return counts


def _best_start(rows: EmRows, even: Array, rounds: int, random: np.random.Generator) -> tuple[Array, int, int]:
    """The counts of the best fit from random starts, how many starts there were, and how many came to it."""
    trial = rows if len(rows.weights) <= 2 * _SAMPLE else rows.sample(_SAMPLE, random)
    size = int(np.clip(_BATCH_TERMS // max(1, trial.expectation.terms), _LEAST_STARTS, _MOST_STARTS))
    counts, heights = list[Array](), np.zeros(0)
    for batch in range(_MOST_BATCHES):
        with progress.portion(batch, batch + 2):
            top = climb(trial, trial.e_step(_random_tables(trial, even, size, random))[0], _ROUGHLY, _TRIAL_ROUNDS)
        counts, heights = [*counts, *top.counts.T], np.append(heights, top.heights)
        fits = _alike(heights, rows.total)[:_FINALISTS]
        if len(fits[0]) >= _REPEATS or trial.work > _SEARCH_TERMS:
            break
    # A count of 0 could never grow again, and a sample has some that the whole table has not.
    finalists = 0.99 * np.column_stack([counts[starts[0]] for starts in fits]) + 0.01 * even
    with progress.portion(9, 10):
        final = climb(rows, finalists, _ROUGHLY, rounds)
    winners = _alike(final.heights, rows.total)[0]
    return final.counts[:, winners[:1]], len(heights), sum(len(fits[each]) for each in winners)


def _alike(heights: Array, cases: float) -> list[Array]:
    """The starts in groups that have come to the same fit, the best first."""
    groups, left = [], np.argsort(-heights, kind="stable")
    while len(left):
        is_lower = heights[left] < heights[left[0]] - _SAME_FIT * cases
        groups.append(left[~is_lower])
        left = left[is_lower]
    return groups


def _random_tables(rows: EmRows, even: Array, starts: int, random: np.random.Generator) -> Array:
    """The logarithms of tables that stray at random from the even counts. A normal curve is as wide as all the cases.

    Some stray far, and so try many fits. Others barely do, which leaves it to the data to part the classes.
    """
    layout = replace(rows.layout, alphas=())
    counts = even * random.exponential(size=(layout.entries, starts)) ** np.geomspace(0.02, 1, starts)
    for variable, numbers in rows.numbers.items():
        own, known = layout.table(counts, variable), numbers[~np.isnan(numbers)]
        means = random.choice(known if len(known) else [0.0], size=own[:, 0].shape)
        own[:] = np.stack([np.ones_like(means), means, 1 + means**2], axis=1)
    return layout.m_step(counts)


def _largest_first(layout: EntryLayout, counts: Array, hidden: Collection[int]) -> Array:
    """The counts, with each hidden variable's values in order of size. No order fits better than another."""
    for variable in hidden:
        order = np.argsort(-layout.table(counts, variable).sum(axis=0), kind="stable")
        for child, parents in enumerate(layout.parents):
            if variable in (family := [*parents, child]):
                own = layout.table(counts, child).reshape(*(layout.sizes[parent] for parent in parents), -1)
                own[:] = own.take(order, axis=family.index(variable))
    return counts


def scale_for(table: CountTable) -> int:
    """The scale at which expected counts of this table's cases are held as whole units."""
    return int(10 ** max(0, _DIGITS - math.ceil(math.log10(table.total or 1))))


def to_whole_units(counts: Array, scale: int) -> Array:
    units = np.rint(counts * scale)
    return np.asarray(units.astype(np.int64) if units.max(initial=0) < 2**50 else np.frompyfunc(int, 1, 1)(units))


def cases_known(table: CountTable) -> float:
    """The N of BIC: the cases that have any cell at all."""
    return float(table.weights @ np.logical_or.reduce([column != ABSENT for column in table.columns]))
