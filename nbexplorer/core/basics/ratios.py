"""Many probabilities at once, as integers over one denominator."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.numbers import full_precision

Array = NDArray[Any]

_MANY = 10_000  # integers, whose logarithms are much quicker to take as floats
_MARK = 64  # a binary digit this far down is past those of any float, and of any fraction that is written out


def ln(integers: Array) -> Array:
    """Natural logarithms of integers of any size; −∞ for 0."""
    if integers.size >= _MANY:
        with suppress(OverflowError), np.errstate(divide="ignore"):
            return np.asarray(np.log(integers.astype(float)))
    logs = (math.log(integer) if integer else -math.inf for integer in integers.flat)
    return np.fromiter(logs, float, integers.size).reshape(integers.shape)


def log_ratios(numerators: Array, denominators: Array) -> Array:
    """ln(a / b) for integers of any size. Dividing first keeps the digits that ln a − ln b would cancel."""
    ratios = (numerators / denominators).astype(float)
    is_tiny = ratios < sys.float_info.min
    logs = np.log(ratios + is_tiny)
    if is_tiny.any():  # 0, or too small for a float
        logs[is_tiny] = -math.inf
        lost = is_tiny & numerators.astype(bool)
        logs[lost] = ln(numerators[lost]) - ln(np.broadcast_to(denominators, lost.shape)[lost])
    return np.asarray(logs)


def inexact(p: Fraction) -> Fraction:
    """A probability to a few more digits than a float's, marked as `Ratios.inexact` does. It can't underflow."""
    if p in (0, 1):
        return p
    places = _MARK + max(0, p.denominator.bit_length() - p.numerator.bit_length())
    return Fraction((p.numerator << places) // p.denominator | 1, 1 << places)


@dataclass(frozen=True, eq=False, slots=True)
class Ratios:
    """Python integers over one denominator: as exact as Fractions, without a gcd for each operation."""

    numerators: Array
    denominator: int

    @classmethod
    def of(cls, fractions: Sequence[Fraction]) -> Self:
        return cls.over([each.numerator for each in fractions], [each.denominator for each in fractions])

    @classmethod
    def over(cls, numerators: Sequence[int], denominators: Sequence[int]) -> Self:
        """Bring ratios with separate denominators to a common one."""
        common = 1
        for denominator in sorted(set(denominators), reverse=True):  # a smaller one often divides a larger
            if common % denominator:
                common = math.lcm(common, denominator)
            memory = len(numerators) * sys.getsizeof(common)
            budget.check("For an exact sum, use fewer classes or less evidence.", memory=memory)
        return cls(
            np.array([a * (common // b) for a, b in zip(numerators, denominators, strict=True)], dtype=object), common
        )

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        return Fraction(self.numerators[index], self.denominator)

    def __iter__(self) -> Iterator[Fraction]:
        return (Fraction(numerator, self.denominator) for numerator in self.numerators)

    def __add__(self, other: "Ratios") -> "Ratios":
        common = math.lcm(self.denominator, other.denominator)
        sums = self.numerators * (common // self.denominator) + other.numerators * (common // other.denominator)
        return Ratios(sums, common)

    def __mul__(self, factor: Fraction) -> "Ratios":
        return Ratios(self.numerators * factor.numerator, self.denominator * factor.denominator)

    def __truediv__(self, divisor: Fraction) -> "Ratios":
        return self * (1 / divisor)

    def take(self, indices: Array | slice) -> "Ratios":
        return replace(self, numerators=self.numerators[indices])

    def sum(self) -> Fraction:
        return Fraction(sum(self.numerators), self.denominator)

    def inexact(self) -> "Ratios":
        """For results of floats: a digit is set far down, so that none but 0 and 1 passes for a short fraction."""
        is_between = (self.numerators != 0) & (self.numerators != self.denominator)
        return Ratios((self.numerators << _MARK) + is_between, self.denominator << _MARK)

    def floats(self) -> Array:
        """The ratios as floats, for drawing. A tiny ratio underflows to 0 here, but not in `log10` or `decimals`."""
        return np.asarray(self.numerators / self.denominator, dtype=float)

    def log10(self) -> Array:
        return (ln(self.numerators) - math.log(self.denominator)) / math.log(10)

    def decimals(self) -> Iterator[float | Decimal]:
        """The ratios at full precision, for export."""
        return (full_precision(numerator, self.denominator) for numerator in self.numerators)
