"""Choosing the edges of bins: so that each holds about as many cases, or so that they tell the classes apart."""

import math

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array


def choose_edges(numbers: Array, weights: Array, count: int) -> tuple[float, ...]:
    """Round edges that put about the same weight in each bin. Ties can leave fewer than `count` bins.

    A number that has over half of the weight gets a bin to itself, and the other bins divide the rest.
    """
    values, weights = _weight_of_each(numbers, weights)
    mode = int(np.argmax(weights))
    sides = [side for side in (slice(mode), slice(mode + 1, None)) if len(values[side])]
    if 2 * weights[mode] <= weights.sum() or not 0 < len(sides) < count:
        return tuple(sorted(_equal_weight_edges(values, weights, count)))
    edges = _edges_around(values, mode)
    shares = [count - 1]
    if len(sides) == 2:
        below = weights[:mode].sum() / ((weights.sum() - weights[mode]) or 1)
        bins_below = min(max(1, round(below * (count - 1))), count - 2)
        shares = [bins_below, count - 1 - bins_below]
    for side, share in zip(sides, shares, strict=True):
        if len(values[side]) > 1:
            edges |= _equal_weight_edges(values[side], weights[side], share)
    return tuple(sorted(edges))


def _weight_of_each(numbers: Array, weights: Array) -> tuple[Array, Array]:
    """The distinct numbers in order, and the total weight of each."""
    if (weights == 1).all():  # as in records, where sorting alone is several times as quick
        return np.unique(numbers, return_counts=True)
    values, places = np.unique(numbers, return_inverse=True)
    return values, np.bincount(places, weights)


def _equal_weight_edges(values: Array, weights: Array, count: int) -> set[float]:
    cumulative = np.cumsum(weights)
    edges = set()
    for step in range(1, count):
        shares = (step + np.array([-0.1, 0, 0.1])) / count
        # An edge at the smallest value would leave the first bin empty.
        at = np.searchsorted(cumulative, shares * cumulative[-1], side="right").clip(1, None).clip(0, len(values) - 1)
        edges.add(_roundest(*values[at].tolist()))
    return edges


def _edges_around(values: Array, at: int) -> set[float]:
    """The edges of a bin that holds only `values[at]`: from 40 to 41 among whole numbers."""
    number = float(values[at])
    edges = {number} if at else set()
    if at + 1 < len(values):
        following = float(values[at + 1])
        if not (values % 1).any() and number + 1 > number:
            edges.add(number + 1)
        else:
            edges.add(_roundest(math.nextafter(number, math.inf), following, following))
    return edges


def _roundest(low: float, ideal: float, high: float) -> float:
    """0 if it lies from `low` to `high`; otherwise `ideal`, rounded to the fewest digits that keep it there."""
    roundings = (float(f"{ideal:.{digits}g}") for digits in range(1, 18))
    return next(edge for edge in (0.0, *roundings) if low <= edge <= high)


def edges_by_class(numbers: Array, classes: Array, weights: Array) -> tuple[float, ...]:
    """Fayyad and Irani's cuts: halve a range where that tells most about the class, while it pays by MDL."""
    values, places = np.unique(numbers, return_inverse=True)
    counts = np.zeros((len(values), classes.max(initial=0) + 1), order="F")  # sums over the classes are quicker so
    np.add.at(counts, (places, classes), weights)
    edges, ranges = [], [(0, len(values))]
    while ranges:
        progress.report()
        start, end = ranges.pop()
        if (cut := _best_cut(counts[start:end])) is not None:
            below, above = values[start + cut - 1 : start + cut + 1].tolist()
            middle = float(f"{(below + above) / 2:.15g}")
            edges.append(middle if below < middle <= above else above)
            ranges += [(start, start + cut), (start + cut, end)]
    return tuple(sorted(edges))


def _best_cut(counts: Array) -> int | None:
    """How many of these numbers go below the best cut, given each one's count in each class. None if no cut pays."""
    whole, left = counts.sum(axis=0), counts.cumsum(axis=0)[:-1]
    right, n = counts[::-1].cumsum(axis=0)[::-1][1:], whole.sum()
    if not len(left) or n <= 1:
        return None
    remaining = (left.sum(axis=1) * _entropy(left) + right.sum(axis=1) * _entropy(right)) / n
    best = int(np.argmin(remaining.round(12)))
    # The bits that it takes to describe the cut, and the classes on each side of it.
    classes, *described = (np.count_nonzero(part) * _entropy(part) for part in (whole, left[best], right[best]))
    cost = math.log2(n - 1) + math.log2(max(1, 3 ** int(np.count_nonzero(whole)) - 2)) - classes + sum(described)
    return best + 1 if n * (_entropy(whole) - remaining[best]) > cost else None


def _entropy(counts: Array) -> Array:
    """In bits, along the last axis."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return np.asarray(-(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1))
