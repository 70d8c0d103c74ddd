"""The statistics of 2 × 2 tables: two rates, their difference and their odds ratio, each with an interval."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics.formats import number_text, percent_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import effective_cases, jeffreys, small_sample_factor, z_of


@dataclass(frozen=True)
class Effect:
    value: float
    low: float
    high: float

    def as_ratio(self) -> str:
        """“0.905 (0.772 to 1.060)”: three digits of the ratio, and as many decimals of its bounds."""
        places = max(0, 2 - math.floor(math.log10(self.value)))

        def text(number: float) -> str:
            is_in_line = places <= 5 and 10 <= number * 10**places < 1e6
            return f"{number:,.{places}f}" if is_in_line else number_text(float(f"{number:.2g}"))

        return f"{text(self.value)} ({text(self.low)} to {text(self.high)})"

    def as_rate(self) -> str:
        """“44.5% (42.6% to 46.4%)”."""
        return f"{percent_text(self.value)} ({percent_text(self.low)} to {percent_text(self.high)})"

    def as_points(self) -> str:
        """“+14.2 (+11.3 to +17.0)”: a difference of rates, in percentage points."""
        return f"{points_text(self.value)} ({points_text(self.low)} to {points_text(self.high)})"


def points_text(difference: float) -> str:
    return f"{100 * difference:+z.1f}".replace("-", "−")


@dataclass(frozen=True)
class Contrast:
    """The first group against the second. An estimate is None where a group, or for odds an outcome, has no case."""

    stratum: str
    cases: float
    first: Effect | None  # its rate
    second: Effect | None
    difference: Effect | None
    odds_ratio: Effect | None


def jackknife_squares(weights: Array, groups: Array) -> Array:
    """Each respondent's squared weight, raised as far as leaving the respondent out would move their group's rate.

    Plain squares understate a variance where a few respondents carry much of the weight. Equal weights are not raised.
    """
    shares, equal = weights / np.bincount(groups, weights)[groups], 1 / np.bincount(groups)[groups]
    return np.asarray((weights * np.divide(1 - equal, 1 - shares, out=np.ones_like(shares), where=shares < 1)) ** 2)


def weighted_contrast(stratum: str, cells: Array, weights: Array, level: float) -> Contrast:
    """From each respondent's cell of the 2 × 2 table, numbered row by row, and weight.

    Each group has its weighted rate, and its own effective size, which is never more than its respondents.
    """
    sums, squares = (
        np.bincount(cells, each, 4).reshape(2, 2) for each in (weights, jackknife_squares(weights, cells // 2))
    )
    sizes = effective_cases(sums, squares) / [
        small_sample_factor(weights[cells // 2 == group], level) for group in (0, 1)
    ]
    totals, respondents = sums.sum(axis=1), np.bincount(cells // 2, minlength=2)
    counts = sums * (np.minimum(sizes.clip(min=1), respondents) / np.where(totals > 0, totals, 1))[:, np.newaxis]
    return replace(contrast_of(stratum, counts, level), cases=float(len(cells)))


def contrast_of(stratum: str, counts: Array, level: float) -> Contrast:
    """`counts` has the two groups down, and the successes and failures across."""
    hits, cases = counts[:, 0], counts.sum(axis=1)
    first, second = (
        Effect(float(own / total), *map(float, jeffreys(own, total, level))) if total else None
        for own, total in zip(hits, cases, strict=True)
    )
    if not (first and second):
        return Contrast(stratum, float(cases.sum()), first, second, None, None)
    return Contrast(stratum, float(cases.sum()), first, second, _difference(counts, level), _odds_ratio(counts, level))


def _difference(counts: Array, level: float) -> Effect:
    """With Newcombe's interval, which combines Wilson's interval for each rate."""
    z, cases = z_of(level), counts.sum(axis=1)
    rates = counts[:, 0] / cases
    centres = (rates + z**2 / (2 * cases)) / (1 + z**2 / cases)
    reaches = z * np.sqrt(rates * (1 - rates) / cases + z**2 / (4 * cases**2)) / (1 + z**2 / cases)
    down, up = rates - (centres - reaches), centres + reaches - rates
    gap = float(rates[0] - rates[1])
    return Effect(gap, gap - math.hypot(down[0], up[1]), gap + math.hypot(up[0], down[1]))


def _odds_ratio(counts: Array, level: float) -> Effect | None:
    """With Woolf's interval. Where a cell is empty, a half is added to each (Haldane's correction)."""
    if not counts.sum(axis=0).all():
        return None
    (a, b), (c, d) = cells = counts if counts.all() else counts + 0.5
    return _around(a * d / (b * c), float((1 / cells).sum()), level)


def mantel_haenszel(counts: Array, level: float, squares: Array | None = None) -> Effect | None:
    """The odds ratio that the strata have in common, with the variance of Robins, Breslow and Greenland.

    Where the counts are sums of weights, the sums of their `squares` give the design effect, which multiplies it.
    """
    has_cases = counts.any(axis=(1, 2))
    counts = counts[has_cases]
    n = counts.sum(axis=(1, 2))
    a, b, c, d = counts.reshape(-1, 4).T
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    if not (r.sum() and s.sum()):
        return None
    variance = (p @ r / r.sum() ** 2 + (p @ s + q @ r) / (r.sum() * s.sum()) + q @ s / s.sum() ** 2) / 2
    if squares is not None:
        # How far one more case in each cell would move the log of the ratio.
        slopes = np.column_stack([d / r.sum(), -c / s.sum(), -b / s.sum(), a / r.sum()])
        slopes = ((slopes - (r / r.sum() - s / s.sum())[:, np.newaxis]) / n[:, np.newaxis]).reshape(-1, 2, 2)
        variance *= (squares[has_cases] * slopes**2).sum() / (counts * slopes**2).sum()
    return _around(r.sum() / s.sum(), variance, level)


def _around(ratio: float, log_variance: float, level: float) -> Effect:
    reach = math.exp(min(700, z_of(level) * math.sqrt(log_variance)))
    return Effect(float(ratio), float(ratio / reach), float(ratio * reach))
