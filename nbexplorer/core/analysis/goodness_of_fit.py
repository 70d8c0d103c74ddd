"""How well each model fits the counts. Only the configurations that occur are visited."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, ln
from nbexplorer.core.data import configurations
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import NO_DATA, Model
from nbexplorer.core.models.learning.score import bic_of
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.models.restriction import Restriction

_ROUNDING = 1e-12
_EXACT_ROWS = 2_000  # with more distinct rows, the statistics are summed in floats
_CHECK_EVERY_CELL = 5_000


@dataclass(frozen=True)
class Goodness:
    model: Model
    n: float
    log_likelihood: float
    g_squared: float
    pearson: float
    small_counts: bool  # by Cochran's rule: one expected count under 1, or a fifth of them under 5
    left_out: Fraction  # cases with a skipped blank; with weights, respondents
    unseen_values: Sequence[str]  # such as "Age=Child", where no complete case has that

    @property
    def has_sample_size(self) -> bool:
        return self.model.data.has_sample_size

    @property
    def df(self) -> int:
        return self.model.schema.configuration_count - 1 - self.model.free_parameters

    @property
    def kl_bits(self) -> float:
        return self.g_squared / (2 * self.n * math.log(2))

    @property
    def bic(self) -> float:
        """The BIC, of which less is better. NaN where there is no sample size."""
        if not self.has_sample_size:
            return math.nan
        return bic_of(self.log_likelihood, _quotient(self.model.free_parameters, 1), self.n)

    @property
    def is_doubtful(self) -> bool:
        return self.small_counts and self.p_value is not None

    @property
    def p_value(self) -> float | None:
        """The p-value of G². A model that assumes nothing has none, nor has one that is smoothed or has curves."""
        from scipy.special import chdtrc

        if self.df <= 0 or self.model.is_smoothed or self.model.curves or not self.has_sample_size:
            return None
        return float(chdtrc(float(min(self.df, 10**300)), self.g_squared))


def goodness(models: Models) -> list[Goodness]:
    """Each model's fit. Where blanks are skipped, the models are learned from and tested on the complete rows."""
    if models.data.is_network:
        return _divergences(models)
    complete = models.table.complete
    seen = complete.merged()
    if not seen.units.all():
        seen = seen.take(seen.units > 0)
    if not float(seen.total):
        raise UndefinedError("Fit needs cases that have no missing value." if models.table.total else NO_DATA)
    tested = models if complete is models.table else models.learned_from(complete)
    known = KnownCases.of(models.table, models.table.with_gaps)
    left_out, unseen = known.total - known.count, _unseen_values(complete)
    return [_goodness(model, seen, left_out, unseen) for model in progress.track(list(tested.values()))]


def _divergences(models: Models) -> list[Goodness]:
    """How far each model is from given probabilities. The statistics are those of one case that is spread over them."""
    best, results = network_of(models).expected_log(), []
    for model in models.values():
        own = model.expected_log()
        if own is not None:
            gap = best - own if best - own > _ROUNDING else 0.0
            results.append(Goodness(model, 1.0, own, 2 * gap, math.nan, False, Fraction(0), ()))
    return results


def _unseen_values(table: CountTable) -> list[str]:
    return [
        labels.assignment(variable.name, value)
        for column, variable in enumerate(table.variables)
        for value in variable.labels(np.flatnonzero(table.tally(column)[0] == 0))
    ]


def _goodness(model: Model, seen: CountTable, left_out: Fraction, unseen_values: Sequence[str]) -> Goodness:
    whole = model.restrict([{}])
    is_short = len(seen) <= _EXACT_ROWS and not model.rounds_long_sums
    sums = _exact_sums(whole, seen) if is_short else _float_sums(model, seen)
    small_counts = _small_counts(whole, seen, sums.expected)
    statistics = sums.log_likelihood, max(0.0, sums.g_squared), max(0.0, sums.pearson)
    return Goodness(model, float(seen.total), *statistics, small_counts, left_out, unseen_values)


class _Sums(NamedTuple):
    log_likelihood: float
    g_squared: float
    pearson: float
    expected: Array  # the expected count of each configuration that occurs


def _exact_sums(whole: Restriction, seen: CountTable) -> _Sums:
    p, units = whole.probabilities(range(len(seen.variables)), seen.columns), seen.units.astype(object)
    n = int(units.sum())
    # Observed and expected counts as integers on one scale, so that a perfect fit gives exactly 0.
    o, e, scale = units * p.denominator, p.numerators * n, p.denominator * seen.scale
    squares = [_quotient((a - b) ** 2, b * scale) for a, b in zip(o, e, strict=True)]
    unseen = (1 - p.sum()) * seen.total  # a configuration that never occurs adds (0 − e)² / e, which is e
    return _Sums(
        log_likelihood=math.fsum(seen.weights * (ln(e) - math.log(n * p.denominator))),
        g_squared=2 * math.fsum(seen.weights * (ln(o) - ln(e))),
        pearson=float(np.sort(squares).sum()) + float(unseen),
        expected=np.asarray(e / scale, dtype=float),
    )


def _float_sums(model: Model, seen: CountTable) -> _Sums:
    """The same in floats, which is far quicker. X² = Σ c (c/e − 1), since the expected counts add up to N."""
    counts, log_p = seen.weights, model.log_fitted(seen)
    log_expected = log_p + math.log(seen.total)
    log_ratios = np.log(counts) - log_expected
    log_ratios[np.abs(log_ratios) < _ROUNDING] = 0  # so that a perfect fit gives exactly 0 here too
    with np.errstate(over="ignore"):
        pearson = float((counts * np.expm1(log_ratios)).sum())
    return _Sums(float((counts * log_p).sum()), 2 * float((counts * log_ratios).sum()), pearson, np.exp(log_expected))


def _small_counts(whole: Restriction, seen: CountTable, expected: Array) -> bool:
    """Whether Cochran's rule fails. In a large table, a configuration that never occurs is taken to expect under 5."""
    if seen.configuration_count <= _CHECK_EVERY_CELL:
        every = whole.probabilities(range(len(seen.variables)), configurations.every(seen.sizes))
        expected = (every * seen.total).floats()
    return bool(expected.min() < 1 or 5 * int(np.count_nonzero(expected >= 5)) < 4 * seen.configuration_count)


def _quotient(numerator: int, denominator: int) -> float:
    """As a float, which is ∞ where it is too large for one."""
    try:
        return numerator / denominator
    except (OverflowError, ZeroDivisionError):
        return math.inf
