"""Whether two classifiers differ by more than noise, on the same held-out cases. For counts and text."""

import math
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.uncertainty import jeffreys, z_of
from nbexplorer.core.validation.metrics import Predictions


@dataclass(frozen=True)
class Difference:
    """In accuracy: the first's less the second's."""

    size: float
    low: float
    high: float
    p_value: float


def accuracy_interval(predictions: Predictions, level: float) -> tuple[float, float]:
    cases = predictions.weights.sum()
    low, high = jeffreys(np.array(predictions.accuracy * cases), np.array(cases), level)
    return float(low), float(high)


def difference(first: Predictions, second: Predictions, level: float) -> Difference:
    """By McNemar's exact test, in which only the cases that just one of them gets right count."""
    from scipy.special import betainc

    only_first = only_second = squares = 0.0
    for own, other in zip(first.in_blocks(), second.in_blocks(), strict=True):
        gaps = own.right - other.right
        only_first += float(own.weights @ np.maximum(gaps, 0))
        only_second += float(own.weights @ np.maximum(-gaps, 0))
        squares += float(own.weights @ gaps**2)
    cases = float(first.weights.sum())
    size = (only_first - only_second) / cases
    fewer, more = sorted([only_first, only_second])
    p_value = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0
    reach = z_of(level) * math.sqrt(max(0, squares / cases - size**2) / cases)
    return Difference(size, size - reach, size + reach, p_value)
