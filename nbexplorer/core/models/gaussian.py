"""A measurement as a normal curve within each class, in place of a table of its bins' counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.spans import Span
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.entries import Basis, Entry, Normal
from nbexplorer.core.models.inference.arithmetic import ratios_from_logs
from nbexplorer.core.models.probability_table import ProbabilityTable

FLOOR = 1e-4  # a variance of 0 becomes this share of the measurement's variance over all the cases
_LOWEST_LOG = 200_000  # nats below which a probability is not followed, or its fraction would fill the memory
_LEAST_SIZE, _MOST_SIZE = 1e-100, 1e100  # of a measurement's largest number, so that its variance is a float
_FARTHEST = 1e12  # standard deviations from the nearest mean. Further out, floats lose the means in rounding


def check_size_of_numbers(table: CountTable, column: int) -> None:
    """Refuse a curve to a measurement whose squares would overflow or vanish."""
    if problem := _size_problem(table, column):
        raise InputError(problem)


def _size_problem(table: CountTable, column: int, *parents: int) -> str:
    largest = table.moments(column, *parents).largest
    if not largest or _LEAST_SIZE <= largest <= _MOST_SIZE:
        return ""
    return (
        f"“{table.names[column]}” reaches {largest:.3g}, and a normal curve needs its largest number to be from "
        f"{_LEAST_SIZE:g} to {_MOST_SIZE:g} in size. Give it in another unit, or count its bins."
    )


@dataclass(frozen=True, eq=False)
class NormalCurves:
    """One for each row of a table. Any axes before the last hold other draws of them."""

    cases: Array
    means: Array
    variances: Array
    floored: Array

    def log_densities(self, numbers: Array) -> Array:
        """With the numbers along a new last axis."""
        means, variances = self.means[..., None], self.variances[..., None]
        with np.errstate(over="ignore"):
            return np.asarray(-0.5 * (np.log(2 * math.pi * variances) + (numbers - means) ** 2 / variances))

    def can_tell_apart(self, lows: Array, highs: Array) -> Array:
        """Whether each range is near enough to one of the curves to be weighed under them. One curve has no rival."""
        means, deviations = self.means[:, None], np.sqrt(self.variances[:, None])
        is_near = np.maximum(lows - means, means - highs) <= _FARTHEST * deviations
        return np.asarray(is_near.any(axis=0) | (len(means) == 1))

    def log_areas(self, lows: Array, highs: Array) -> Array:
        """Under each curve, with the ranges along a new last axis."""
        from scipy.special import log_ndtr

        low, high = ((edges - self.means[..., None]) / np.sqrt(self.variances[..., None]) for edges in (lows, highs))
        # The right tail is mirrored to the left, where it is not the difference of two numbers near 1.
        outer, inner = log_ndtr(np.where(low > 0, -high, low)), log_ndtr(np.where(low > 0, -low, high))
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):  # in the branch that is not taken
            return np.where(outer < inner, inner + np.log(-np.expm1(outer - inner)), -np.inf)


class GaussianTable(ProbabilityTable):
    """A bin's entry is the area under the curve. A value that is no number, such as a blank, favours no class."""

    def __init__(
        self, table: CountTable, variable: int, parents: Sequence[int], sample_variance: bool, span: Span | None = None
    ) -> None:
        super().__init__(table, variable, parents)
        self._table, self._sample_variance, self._span = table, sample_variance, span

    @cached_property
    def curves(self) -> NormalCurves:
        if problem := _size_problem(self._table, self.variable, *self.parents):  # as a fold or a project may have
            raise UndefinedError(problem)
        by_row = self._table.moments(self.variable, *self.parents)
        cases, variances = by_row.cases, by_row.variances(self._sample_variance)
        if variances.all():
            return NormalCurves(cases, by_row.means, variances, np.zeros(len(cases), dtype=bool))
        overall = self._table.moments(self.variable)
        spread = overall.variances(self._sample_variance)
        means, variances = np.where(cases > 0, by_row.means, overall.means), np.where(cases > 0, variances, spread)
        floor, is_zero = FLOOR * (spread[0] or 1), variances == 0
        return NormalCurves(cases, means, np.where(is_zero, floor, variances), is_zero & (cases > 0))

    @property
    def free_parameters(self) -> int:
        return 2 * self.row_count

    @property
    def numerators(self) -> Array:
        return self._scaled[0]

    @cached_property
    def denominators(self) -> Array:
        return self.numerators.sum(axis=1) if self._span is None else np.full(self.row_count, self._scaled[1], object)

    def within(self, codes: frozenset[int]) -> "GaussianTable":
        if not isinstance(codes, Span):
            return self
        if not self.curves.can_tell_apart(np.array([codes.low]), np.array([codes.high])).all():
            raise UndefinedError(
                f"{codes.text(self.schema.names[self.variable])} is over a trillion standard deviations from every "
                "class's mean, which is too far to tell them apart. Check the number and its unit."
            )
        narrowed = GaussianTable(self._table, self.variable, self.parents, self._sample_variance, codes)
        narrowed.curves = self.curves
        return narrowed

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        row, table, curves = self.row_of(given), self.within(codes), self.curves
        value = Fraction(int(table.mass(codes)[row]), int(table.denominators[row]))
        normal = Normal(*(each[row].item() for each in (curves.cases, curves.means, curves.variances, curves.floored)))
        return replace(Entry.stated({self.variable: codes}, given, value, Basis.NORMAL), normal=normal)

    def log_likelihoods(self, codes: Array, numbers: Array | None) -> Array:
        """Each number's densities are relative to the highest, so that a far one does not drown the other features."""
        if numbers is None:
            return super().log_likelihoods(codes, numbers)
        logs = self.curves.log_densities(numbers)
        logs[:, ~self.curves.can_tell_apart(numbers, numbers)] = np.nan
        with np.errstate(invalid="ignore"):
            return np.where(np.isnan(numbers), 0.0, logs - logs.max(axis=0)).T

    def draw_logs(self, draws: int, random: np.random.Generator) -> Array:
        """The mean and the variance are drawn from their usual posterior, which has no prior information."""
        curves = self.curves
        cases, shape = np.maximum(curves.cases, 2), (draws, self.row_count)
        squares = curves.variances * (cases - 1 if self._sample_variance else cases)
        variances = squares / random.chisquare(cases - 1, shape)
        means = random.normal(curves.means, np.sqrt(variances / cases))
        logs = self._logs(replace(curves, means=means, variances=variances))
        if self._span is not None and self._span.is_point:
            # An exact number is always evidence, so a factor that all its densities share cancels from the answer.
            logs -= logs.max(axis=(1, 2), keepdims=True)
        return logs

    @cached_property
    def _scaled(self) -> tuple[Array, int]:
        """The entries as integers over one denominator."""
        logs = self._logs(self.curves)
        possible = np.isfinite(logs)
        top = logs[possible].max(initial=-np.inf)
        logs[possible] = np.maximum(logs[possible] - top, -_LOWEST_LOG) + max(top, -_LOWEST_LOG)
        ratios = ratios_from_logs(logs.ravel())
        return ratios.numerators.reshape(logs.shape), ratios.denominator

    def _logs(self, curves: NormalCurves) -> Array:
        """The logarithm of each entry: an area, cut to the span if there is one, or a density if that is one number."""
        span, ranges = self._span, bins.intervals(self.schema.variables[self.variable].values)
        lows, highs = np.array(list(ranges.values())).T
        if span is None:
            in_bins = curves.log_areas(lows, highs)
        elif span.is_point:
            densities = np.maximum(curves.log_densities(np.array([span.low])), -np.finfo(float).max)
            in_bins = np.where((lows <= span.low) & (span.low < highs), densities, -np.inf)
        else:
            in_bins = curves.log_areas(np.maximum(lows, span.low), np.minimum(highs, span.high))
        shares = self._table.tally(self.variable)[0] / max(1, self._table.tally(self.variable).sum())
        with np.errstate(divide="ignore"):
            logs = np.tile(np.log(shares.astype(float)), (*curves.means.shape, 1))
        logs[..., list(ranges)] = in_bins + math.log(float(shares[list(ranges)].sum()) or 1)
        return logs
