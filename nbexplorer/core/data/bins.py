"""The labels of bins, "<18", "18 to <65" and "≥65", and the numbers that they stand for."""

import math
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nbexplorer.core.basics.labels import first_few
from nbexplorer.core.basics.numbers import parse_number

EVERY_NUMBER = "any number"  # the one bin of a measurement that has no edges
_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[+-]\d+)?)"
_LABEL = re.compile(rf"<{_NUMBER}|{_NUMBER} to <{_NUMBER}|≥{_NUMBER}", re.ASCII)


class Interval(NamedTuple):
    """The numbers from `low` up to, but not including, `high`."""

    low: float
    high: float

    def holds(self, number: float) -> bool:
        return self.low <= number < self.high

    @property
    def label(self) -> str:
        return labels_for([end for end in self if math.isfinite(end)])[math.isfinite(self.low)]


def float_text(number: float) -> str:
    """The shortest text that reads back as this number."""
    return str(number + 0).removesuffix(".0")  # adding 0 turns -0.0 into 0.0


def edges_notice(name: str, edges: Sequence[float]) -> str:
    return f"Binned “{name}”: {first_few(labels_for(edges), 12)}."


def labels_for(edges: Sequence[float]) -> list[str]:
    """The labels of the bins that these ascending edges divide the numbers into."""
    if not edges:
        return [EVERY_NUMBER]
    texts = [float_text(edge) for edge in edges]
    return [f"<{texts[0]}", *(f"{low} to <{high}" for low, high in pairwise(texts)), f"≥{texts[-1]}"]


def interval(label: str) -> Interval | None:
    """The numbers that a bin's label stands for; None for any other text."""
    if label == EVERY_NUMBER:
        return Interval(-math.inf, math.inf)
    if not (found := _LABEL.fullmatch(label)):
        return None
    below, low, high, least = found.groups()
    if below:
        return Interval(-math.inf, float(below))
    if least:
        return Interval(float(least), math.inf)
    return Interval(float(low), float(high))


def intervals(values: Sequence[str]) -> dict[int, Interval]:
    """The bins among a variable's values, by code. Other values, such as "(blank)", are left out."""
    return {code: found for code, value in enumerate(values) if (found := interval(value))}


def joined(values: Sequence[str]) -> Interval | None:
    """The one bin that these make together. None unless they are all bins, with no gap between them."""
    ordered = sorted(intervals(values).values())
    if not values or len(ordered) < len(values) or any(lower.high != upper.low for lower, upper in pairwise(ordered)):
        return None
    return Interval(ordered[0].low, ordered[-1].high)


def holding(number: float, values: Sequence[str]) -> str | None:
    """The bin among a variable's values that holds this number, if just one does."""
    found = [values[code] for code, numbers in intervals(values).items() if numbers.holds(number)]
    return found[0] if len(found) == 1 else None


def nearest(label: str, values: Sequence[str]) -> list[str]:
    """The bins among these that are most like another: those between the edges nearest its ends, or else the one
    around it. Any other text stays as it is.
    """
    other, edges = interval(label), edges_of(values)
    if other is None:
        return [label]
    if not edges:
        return [EVERY_NUMBER]
    low, high = (min(edges, key=lambda edge: abs(edge - end)) if math.isfinite(end) else end for end in other)
    between = [values[code] for code, each in intervals(values).items() if low <= each.low and each.high <= high]
    return between or [holding((other.low + other.high) / 2, values) or label]


def edges_of(values: Sequence[str]) -> list[float]:
    """The inner edges of a variable's bins. There are none unless every number lies in exactly one bin."""
    ordered = sorted(intervals(values).values())
    if len(ordered) < 2 or ordered[0].low != -math.inf or ordered[-1].high != math.inf:
        return []
    if any(lower.high != upper.low for lower, upper in pairwise(ordered)):
        return []
    return [each.low for each in ordered[1:]]


def number_in(text: str) -> float | None:
    """The number that a query's text stands for, as a float like the edges that it is compared with."""
    number = parse_number(text)
    if number is None:
        return None
    if abs(number) > sys.float_info.max:
        return sys.float_info.max if number > 0 else -sys.float_info.max
    return float(number)
