"""Whether the rows and columns of a table of counts are independent: Pearson's χ², its residuals, and Fisher's test.

Where the counts are sums of survey weights, `squares` has the sums of their squares, cell by cell.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array

SMALL_COUNT = 5  # expected in a cell
_MOST_FOR_FISHER = 2_000_000  # tables with the same totals


@dataclass(frozen=True)
class ChiSquared:
    statistic: float
    df: float  # whole, unless there are weights
    expected: Array  # in the cells that were tested; with weights, in unweighted cases of the same worth

    @classmethod
    def added(cls, tests: Sequence["ChiSquared"]) -> "ChiSquared":
        """The test that rows and columns are independent in every one of several tables."""
        expected = np.concatenate([np.zeros(0), *(each.expected for each in tests)])
        return cls(sum(each.statistic for each in tests), sum(each.df for each in tests), expected)

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.df, self.statistic)) if self.df else 1.0

    @property
    def small_cells(self) -> int:
        return int(np.count_nonzero(self.expected.round(9) < SMALL_COUNT))

    @property
    def is_reliable(self) -> bool:
        """Cochran's rule: no expected count is under 1, and at most a fifth of them are small."""
        return bool((self.expected.round(9) >= 1).all()) and 5 * self.small_cells <= len(self.expected)


def expected_counts(observed: Array) -> Array:
    """Row total × column total ÷ all the cases: the counts that independence predicts."""
    return np.outer(observed.sum(axis=1), observed.sum(axis=0) / (observed.sum() or 1))


def pearson(observed: Array) -> float:
    """The sum of (observed − expected)² ÷ expected, without Yates' correction."""
    expected = expected_counts(observed)
    residuals = (observed - expected)[expected > 0] / np.sqrt(expected[expected > 0])
    statistic = float((residuals**2).sum())
    return statistic if statistic > 1e-24 * observed.sum() else 0.0  # which is only rounding


def cramers_v(observed: Array) -> float | None:
    """From 0 for independence to 1 where one variable decides the other. None if either has only one value."""
    fewest = min(observed[_with_cases(observed)].shape)
    return min(1.0, math.sqrt(pearson(observed) / observed.sum() / (fewest - 1))) if fewest > 1 else None


def chi_squared(observed: Array, squares: Array | None = None) -> ChiSquared:
    """Empty rows and columns give no degrees of freedom. Weights get Rao and Scott's second-order correction."""
    cells = _with_cases(observed)
    counts = observed[cells]
    if min(counts.shape) < 2:
        return ChiSquared.added([])
    expected = expected_counts(counts)
    if squares is None:
        return ChiSquared(pearson(counts), (counts.shape[0] - 1) * (counts.shape[1] - 1), expected.ravel())
    # Under independence, Pearson's sum has this mean and variance. It is scaled to the χ² that has them too.
    weights = _typical_weights(counts, squares[cells])
    variances = expected * weights / counts.sum()
    down, across = (np.diag(counts.sum() / counts.sum(axis=axis)) - 1 for axis in (1, 0))
    mean = float(down.diagonal() @ variances @ across.diagonal())
    variance = 2 * float((variances * (down**2 @ variances @ across**2)).sum())
    scale = 2 * mean / variance
    return ChiSquared(pearson(counts) * scale, round(mean * scale, 9), (expected / weights).ravel())


def adjusted_residuals(observed: Array, squares: Array | None = None) -> Array:
    """Haberman's: observed − expected, over its standard error under independence. They are 0 where that is."""
    cells, residuals = _with_cases(observed), np.zeros(observed.shape)
    counts = observed[cells]
    if min(counts.shape) > 1:
        expected = expected_counts(counts)
        variances = expected if squares is None else expected * _typical_weights(counts, squares[cells])
        down, across = (np.eye(len(totals)) - totals / counts.sum() for totals in (counts.sum(1), counts.sum(0)))
        residuals[cells] = (counts - expected) / np.sqrt(down.T**2 @ variances @ across**2)
    return residuals.round(10)


def fisher_p(observed: Array) -> float | None:
    """Two-sided: the chance, given the totals, of a table no likelier than this. Only for 2 × 2 whole counts."""
    counts = observed[_with_cases(observed)]
    if counts.shape != (2, 2) or (counts % 1).any() or counts.max() > 2**53:
        return None
    (a, b), (c, d) = counts
    fewer, more = int(min(a, d)), int(min(b, c))  # how far the first cell could move each way
    if fewer + more >= _MOST_FOR_FISHER:
        return None
    moves = np.arange(-fewer, more)
    steps = np.log((b - moves) * (c - moves) / ((a + moves + 1) * (d + moves + 1)))  # from each table to the next
    logs = np.concatenate([[0], steps.cumsum()])
    chances = np.exp(logs - logs.max())
    return min(1.0, float(chances[logs <= logs[fewer] + 1e-7].sum() / chances.sum()))


def _with_cases(observed: Array) -> tuple[Array, ...]:
    """An index of the rows and columns that are not empty."""
    return np.ix_(observed.any(axis=1), observed.any(axis=0))


def _typical_weights(sums: Array, squares: Array) -> Array:
    """Σw² / Σw in each cell, by which its variance exceeds that of a count.

    A cell with few respondents says little of that, so each gains one whose weight is typical of its row and column.
    """
    in_rows, in_columns = (squares.sum(axis=axis) / sums.sum(axis=axis) for axis in (1, 0))
    usual = np.outer(in_rows, in_columns) / (squares.sum() / sums.sum())
    return np.asarray((squares + usual**2) / (sums + usual))
