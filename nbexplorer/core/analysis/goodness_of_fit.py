"""How well each model fits the counts. Only the configurations that occur are visited."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, ln
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import NO_DATA, Model
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.learning.em import cases_known
from nbexplorer.core.models.learning.em_fit import fit_by_em
from nbexplorer.core.models.learning.score import bic_of
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.models.restriction import Restriction

_ROUNDING = 1e-12
_EXACT_ROWS = 2_000  # with more distinct rows, the statistics are summed in floats
_CHECK_EVERY_CELL = 5_000
_SATURATED_CELLS = 300_000  # distinct rows times configurations, for EM to fit one joint to rows with gaps


@dataclass(frozen=True)
class Goodness:
    model: Model
    n: float  # the cases with no gap, which are those that the tests can use
    log_likelihood: float  # of every cell that is known
    g_squared: float
    pearson: float
    small_counts: bool  # by Cochran's rule: one expected count under 1, or a fifth of them under 5
    left_out: Fraction  # cases with a skipped blank; with weights, respondents
    unseen_values: Sequence[str]  # such as "Age=Child", where no complete case has that
    n_with_gaps: float | None = None  # the cases behind the log-likelihood and BIC, if those are more

    @property
    def has_sample_size(self) -> bool:
        return self.model.data.has_sample_size

    @property
    def df(self) -> int:
        return self.model.schema.observable_configurations - 1 - self.model.free_parameters

    @property
    def kl_bits(self) -> float:
        return self.g_squared / (2 * self.n * math.log(2)) if self.n else math.nan

    @property
    def bic(self) -> float:
        """The BIC, of which less is better. NaN where there is no sample size."""
        if not self.has_sample_size:
            return math.nan
        return bic_of(self.log_likelihood, _quotient(self.model.free_parameters, 1), self.n_with_gaps or self.n)

    @property
    def is_doubtful(self) -> bool:
        return self.small_counts and self.p_value is not None

    @property
    def p_value(self) -> float | None:
        """The p-value of G². A model that assumes nothing has none, nor has one that is smoothed or has curves."""
        from scipy.special import chdtrc

        if self.df <= 0 or self.model.is_smoothed or self.model.curves or not self.has_sample_size or not self.n:
            return None
        return float(chdtrc(float(min(self.df, 10**300)), self.g_squared))


def goodness(models: Models) -> list[Goodness]:
    """Each model's fit. The tests need whole cases, so for those the models are learned from the rows with no gap."""
    if models.data.is_network:
        return _divergences(models)
    models = models.on_values_in_use()
    table = models.table
    if not float(table.total):
        raise UndefinedError(NO_DATA)
    if table.complete is table:
        return _tested(models, Fraction(0))
    known = KnownCases.of(table, table.observable)
    if models.settings.complete_cases:
        if not known.count:
            raise UndefinedError("Fit needs cases that have no missing value.")
        return _tested(models.learned_from(table.complete), known.total - known.count)
    results = _tested(_with_arcs_kept(models).learned_from(table.complete), known.total - known.count)
    return [
        replace(each, model=model, log_likelihood=observed_log_likelihood(model), n_with_gaps=cases_known(table))
        for each, model in zip(results, models.values(), strict=True)
    ]


def observed_log_likelihood(model: Model) -> float:
    """Of every known cell in the model's own table, with the missing ones summed out.

    The joint answers each question from other cases, so it is stood for by the likeliest single distribution. That
    is NaN if the joint is smoothed, or too large.
    """
    table = model.data.table
    seen = table.take(table.units > 0).merged()
    if not isinstance(model, Joint):
        return float(seen.weights @ model.log_fitted(seen))
    if model.is_smoothed or len(seen) * seen.observable_configurations > _SATURATED_CELLS:
        return math.nan
    every_arc = [range(variable) for variable in range(len(seen.observable))]
    return fit_by_em(seen.select(seen.observable), every_arc).log_likelihood


def _with_arcs_kept(models: Models) -> Models:
    """So that a network has the same parameters, whichever of the cases it learns from."""
    if Network.key not in models:
        return models
    parents = [models[Network.key].parents(variable) for variable in range(len(models.schema.variables))]
    return models.with_settings(replace(models.settings, arcs=graph.arcs_of(parents, models.schema)))


def _tested(models: Models, left_out: Fraction) -> list[Goodness]:
    seen = models.table.merged()
    if not seen.units.all():
        seen = seen.take(seen.units > 0)
    if not float(seen.total):
        return [Goodness(model, 0.0, math.nan, math.nan, math.nan, False, left_out, ()) for model in models.values()]
    unseen = _unseen_values(models.table)
    return [_goodness(model, seen, left_out, unseen) for model in progress.track(list(models.values()))]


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
        if column not in table.hidden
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
    p, units = (
        whole.probabilities(seen.observable, [seen.columns[at] for at in seen.observable]),
        seen.units.astype(object),
    )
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
    if (cells := seen.observable_configurations) <= _CHECK_EVERY_CELL:
        every = whole.probabilities(seen.observable, configurations.every([seen.sizes[at] for at in seen.observable]))
        expected = (every * seen.total).floats()
    return bool(expected.min() < 1 or 5 * int(np.count_nonzero(expected >= 5)) < 4 * cells)


def _quotient(numerator: int, denominator: int) -> float:
    """As a float, which is ∞ where it is too large for one."""
    try:
        return numerator / denominator
    except (OverflowError, ZeroDivisionError):
        return math.inf
