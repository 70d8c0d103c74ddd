"""A fit by EM: where to start it from, which start to keep, and remembering the result."""

import hashlib
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from threading import Lock

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.gaussian import NormalCurves
from nbexplorer.core.models.learning.em import SAME_FIT, Ascent, EmRows, climb

# Gains of log-likelihood, in nats per case
_CONVERGED = 1e-11  # a round that gains less is the last
_ROUGHLY = 1e-7  # the same, while starts are only being compared

# Work is counted in the terms of a step's sums, and not by the clock, so that every computer finds the same fit
_LEAST_STARTS, _MOST_STARTS, _BATCH_TERMS = 24, 200, 1_500_000  # in a batch of starts, and in one step of them all
_REPEATS = 3  # until so many starts have reached the best fit, there is another batch
_MOST_BATCHES, _SEARCH_TERMS = 8, 500_000_000
_SAMPLE = 5_000  # cases on which the starts are compared, in a table with over twice as many rows
_FINALISTS = 4  # the different fits that go on from there
_TRIAL_ROUNDS = 60
_LEAST_ROUNDS, _MOST_ROUNDS, _ROUND_TERMS = 30, 1_000, 100_000_000  # for the best fit to converge in
_BYTES_PER_ENTRY = 200  # in each start, with all the copies that a round makes

_MOST_REMEMBERED, _REMEMBERED_BYTES = 256, 50_000_000
_PATIENCE = 0.05  # seconds between the chances to cancel, while another thread makes the same fit

Ascents = dict[int | str, Ascent]  # each batch of starts by its number, and the later stages by name


@dataclass(frozen=True, eq=False)
class EmFit:
    counts: Sequence[Array]  # expected, in each variable's table
    curves: Mapping[int, NormalCurves]
    log_likelihood: float  # of the known cells
    has_converged: bool
    starts: int
    reached: int  # how many of the starts came to this fit

    def reordered(self, parents: Parents, variable: int, order: Array) -> "EmFit":
        """With a hidden variable's values in this order. No order fits better than another."""
        counts, curves = list(self.counts), dict(self.curves)
        for child, own in enumerate(parents):
            if variable in (family := [*own, child]):
                by_value = counts[child].reshape([self.counts[member].shape[1] for member in family])
                counts[child] = by_value.take(order, axis=family.index(variable)).reshape(counts[child].shape)
                if child in curves:  # its only parent is the class
                    curves[child] = NormalCurves(*(each[order] for each in astuple(curves[child])))
        return replace(self, counts=counts, curves=curves)


@dataclass(eq=False)
class _Attempt:
    """A fit or, if it was interrupted, how far it got."""

    fit: EmFit | None = None
    ascents: Ascents = field(default_factory=dict)
    turn: Lock = field(default_factory=Lock)

    @property
    def bytes(self) -> int:
        arrays = self.fit.counts if self.fit else [each.counts for each in list(self.ascents.values())]
        return sum(array.nbytes for array in arrays)


_attempts: dict[bytes, _Attempt] = {}  # the latest last
_attempts_lock = Lock()


def fit_by_em(
    table: CountTable, parents: Parents, alphas: Sequence[float] = (), curves: Collection[int] = (), seed: int = 0
) -> EmFit:
    """The best fit from many random starts if a variable is hidden, and otherwise from the counts of the known cells.

    A hidden variable's values come with the largest first. Fits are remembered by their numbers, so neither a new name
    nor an undo makes one again, and one that a click interrupted goes on from where it was.
    """
    choices = [list(map(tuple, parents)), list(alphas) if any(alphas) else [], seed if table.hidden else 0]
    attempt = _attempt_at(_fingerprint(table, curves, choices))
    while not attempt.turn.acquire(timeout=_PATIENCE):
        progress.report()
    try:
        if attempt.fit is None:
            attempt.fit = _fit(EmRows.of(table, parents, alphas, curves), table.hidden, seed, attempt.ascents)
            attempt.ascents = {}
        return attempt.fit
    finally:
        attempt.turn.release()


def _attempt_at(key: bytes) -> _Attempt:
    """The one that is remembered, or a new one, for which the oldest make room."""
    with _attempts_lock:
        if (attempt := _attempts.pop(key, None)) is None:
            attempt, held = _Attempt(), sum(each.bytes for each in _attempts.values())
            while _attempts and (len(_attempts) >= _MOST_REMEMBERED or held > _REMEMBERED_BYTES):
                held -= _attempts.pop(next(iter(_attempts))).bytes
        _attempts[key] = attempt
        return attempt


def _fingerprint(table: CountTable, curves: Collection[int], choices: Sequence[object]) -> bytes:
    digest = hashlib.sha256(repr([table.sizes, sorted(table.hidden), sorted(curves), choices]).encode())
    for array in (*table.columns, table.weights, *(table.numbers[variable] for variable in sorted(curves))):
        digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


def _fit(rows: EmRows, hidden: Collection[int], seed: int, ascents: Ascents) -> EmFit:
    """A stage that is among the `ascents` already is not begun again."""
    layout, starts, reached = rows.layout, 1, 1
    rounds = int(np.clip(_ROUND_TERMS // rows.terms, _LEAST_ROUNDS, _MOST_ROUNDS))
    counts = rows.e_step(layout.m_step(_even_counts(rows)))[0]
    if any(layout.sizes[variable] > 1 for variable in hidden):
        with progress.portion(0, 2):
            counts, starts, reached = _best_start(rows, counts, rounds // _FINALISTS, seed, ascents)
    with progress.portion(1, 2):
        top = climb(rows, ascents.setdefault("best", Ascent(counts)), _CONVERGED, rounds)
    counts = top.counts[:, 0]
    log_likelihood = float(rows.e_step(layout.m_step(counts[:, None]))[1][0])
    curves = {}
    for variable, (origin, unit) in rows.scales.items():
        cases, means, variances = layout.normal_curves(counts, variable)
        floored = variances <= layout.curves[variable]
        curves[variable] = NormalCurves(cases, origin + unit * means, unit**2 * variances, floored)
        log_likelihood -= float(cases.sum()) * math.log(unit)
    tables = [layout.table(counts, variable) for variable in range(len(layout.sizes))]
    fit = EmFit(tables, curves, log_likelihood, bool(top.has_converged[0]), starts, reached)
    for variable in hidden:
        fit = fit.reordered(layout.parents, variable, np.argsort(-fit.counts[variable].sum(axis=0), kind="stable"))
    return fit


def _even_counts(rows: EmRows) -> Array:
    """Counts that favour no value. One E step from here counts the known cells, and spreads the others evenly."""
    counts = np.ones((rows.layout.entries, 1))
    for variable in rows.numbers:
        rows.layout.table(counts, variable)[:, 2] = 2
    return counts


def _best_start(rows: EmRows, even: Array, rounds: int, seed: int, ascents: Ascents) -> tuple[Array, int, int]:
    """The counts of the best fit from random starts, how many starts there were, and how many came to it."""
    random = np.random.default_rng(seed)
    trial = rows if len(rows.weights) <= 2 * _SAMPLE else rows.sample(_SAMPLE, random)
    size = int(np.clip(_BATCH_TERMS // trial.terms, _LEAST_STARTS, _MOST_STARTS))
    remedy = "Use fewer hidden classes, or give the variables fewer parents."
    budget.check(remedy, memory=size * rows.layout.entries * _BYTES_PER_ENTRY)
    batches: list[Ascent] = []
    for batch in range(_MOST_BATCHES):
        with progress.portion(batch, batch + 2):
            first = Ascent(trial.e_step(_random_tables(trial, even, size, random))[0])
            batches.append(climb(trial, ascents.setdefault(batch, first), _ROUGHLY, _TRIAL_ROUNDS))
        fits = _alike(np.concatenate([each.heights for each in batches]), rows.total)[:_FINALISTS]
        if len(fits[0]) >= _REPEATS or trial.terms * sum(each.steps for each in batches) > _SEARCH_TERMS:
            break
    counts = np.hstack([each.counts for each in batches])
    # A count of 0 could never grow again, and a sample has some that the whole table has not.
    finalists = Ascent(0.99 * counts[:, [starts[0] for starts in fits]] + 0.01 * even)
    with progress.portion(9, 10):
        final = climb(rows, ascents.setdefault("finalists", finalists), _ROUGHLY, rounds)
    winners = _alike(final.heights, rows.total)[0]
    return final.counts[:, winners[:1]], counts.shape[1], sum(len(fits[each]) for each in winners)


def _alike(heights: Array, cases: float) -> list[Array]:
    """The starts in groups that have come to the same fit, the best first."""
    groups, left = [], np.argsort(-heights, kind="stable")
    while len(left):
        is_lower = heights[left] < heights[left[0]] - SAME_FIT * cases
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
