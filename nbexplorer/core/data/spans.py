"""Part of a measurement's range that cuts through its bins, as it stands in a box."""

import math
from collections.abc import Iterable, Sequence
from typing import Self

from nbexplorer.core.data import bins


class Span(frozenset[int]):
    """The codes of the bins that it touches, and the numbers from `low` up to `high`; just one, if those are equal.

    To a model that knows only bins, a single number is the bin that holds it.
    """

    low: float
    high: float

    def __new__(cls, codes: Iterable[int], low: float, high: float) -> Self:
        span = super().__new__(cls, codes)
        span.low, span.high = low, high
        return span

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and (set(self), self.low, self.high) == (set(other), other.low, other.high)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((frozenset(iter(self)), self.low, self.high))

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def bounds(self) -> list[tuple[str, str]]:
        """What it says of the number, as relations such as ("<", "20") or ("in", "6.5")."""
        if self.is_point:
            return [("in", bins.float_text(self.low))]
        sides = [(self.low, ">=", ">"), (self.high, "<", "<=")]
        return [_bound(*side) for side in sides if math.isfinite(side[0])]

    def text(self, name: str) -> str:
        return ", ".join(f"{name}={at}" if sign == "in" else f"{name} {sign} {at}" for sign, at in self.bounds())


def within(codes: Iterable[int], low: float, high: float, values: Sequence[str]) -> frozenset[int]:
    """Those of the codes that have numbers in this range, or are no bin: a Span, if the range cuts through any."""
    kept, is_cut = [], False
    for code in codes:
        numbers = bins.interval(values[code])
        if numbers is None:
            kept.append(code)
        elif numbers.holds(low) if low == high else max(low, numbers.low) < min(high, numbers.high):
            kept.append(code)
            is_cut |= numbers.low < low or high < numbers.high
    return Span(kept, low, high) if is_cut else frozenset(kept)


def common(a: frozenset[int], b: frozenset[int], values: Sequence[str]) -> frozenset[int]:
    """What two conditions on one variable both allow."""
    spans = [each for each in (a, b) if isinstance(each, Span)]
    if not spans:
        return a & b
    low, high = max(span.low for span in spans), min(span.high for span in spans)
    is_point = any(span.is_point for span in spans) and all(span.is_point or low < span.high for span in spans)
    if low > high or (low == high and not is_point):
        return frozenset(code for code in a & b if bins.interval(values[code]) is None)
    return within(a & b, low, high, values)


def _bound(number: float, sign: str, sign_if_just_above: str) -> tuple[str, str]:
    """“> 20” is held as “>= the next float after 20”, and is written as it was asked."""
    at, before = bins.float_text(number), bins.float_text(math.nextafter(number, -math.inf))
    return (sign_if_just_above, before) if len(before) < len(at) - 3 else (sign, at)
