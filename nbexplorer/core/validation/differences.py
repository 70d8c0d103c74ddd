"""Whether two classifiers differ by more than noise, on the same held-out cases. For counts and text."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nbexplorer.core.basics.uncertainty import jeffreys, z_of
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.present.sheet import Kind, Sheet, from_rows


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


def sheet(predictions: Mapping[str, Predictions], level: float) -> Sheet:
    layout = [
        ("First", "first", Kind.TEXT),
        ("Second", "second", Kind.TEXT),
        ("Difference in accuracy", "difference", Kind.NUMBER),
        ("Low", "low", Kind.NUMBER),
        ("High", "high", Kind.NUMBER),
        ("p", "p_value", Kind.PROBABILITY),
    ]
    rows = []
    for first, second in combinations(predictions, 2):
        found = difference(predictions[first], predictions[second], level)
        rows.append([first, second, found.size, found.low, found.high, found.p_value])
    return from_rows("Differences", layout, rows)


def sentence(by_title: Mapping[str, Predictions], level: float) -> str:
    """Whether the most accurate is really ahead of the next."""
    if len(by_title) < 2:
        return ""
    best, second = sorted(by_title, key=lambda title: -by_title[title].accuracy)[:2]
    found = difference(by_title[best], by_title[second], level)
    p = f"p = {found.p_value:.2g}" if found.p_value >= 0.001 else "p < 0.001"
    if found.p_value < 1 - level:
        return f"{best} is ahead of {second} by more than noise ({p})."
    return f"The difference between {best} and {second} could be noise ({p})."
