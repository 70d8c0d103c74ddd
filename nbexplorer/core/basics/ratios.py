"""Many probabilities at once: exact or, where that would be too slow, to over a hundred digits."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.numbers import SHORT_TERM, full_precision

Array = NDArray[Any]

# Binary digits of a rounded ratio. Each is well short of the one before, whose last digits gather errors.
_WORKED_BITS, _SETTLED_BITS, TRUSTED_BITS = 512, 448, 400


def ln(integers: Array) -> Array:
    """Natural logarithms of integers of any size; −∞ for 0."""
    logs = (math.log(integer) if integer else -math.inf for integer in integers.flat)
    return np.fromiter(logs, float, integers.size).reshape(integers.shape)


@dataclass(frozen=True, eq=False, slots=True)
class Ratios:
    """Python integers over one denominator: as exact as Fractions, without a gcd for each operation.

    Where the common denominator would be too long, they can be rounded instead. A short fraction is not lost by that.
    """

    numerators: Array
    denominator: int
    is_rounded: bool = False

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
            bits = len(numerators) * common.bit_length()
            limits.check(
                bits, limits.EXACT_BITS, "binary digits in an exact sum", "Use fewer classes or less evidence."
            )
        return cls(
            np.array([a * (common // b) for a, b in zip(numerators, denominators, strict=True)], dtype=object), common
        )

    @classmethod
    def over_or_rounded(cls, numerators: Sequence[int], denominators: Sequence[int]) -> Self:
        """Like `over` if the common denominator is short. Otherwise the ratios are rounded, over a power of 2."""
        common, is_rounded = 1, False
        for a, b in zip(numerators, denominators, strict=True):
            if a * common % b:
                common = math.lcm(common, b // math.gcd(a, b))
            if common.bit_length() > _WORKED_BITS:
                pairs = zip(numerators, denominators, strict=True)
                leading_zeros = max(b.bit_length() - a.bit_length() for a, b in pairs if a)
                common, is_rounded = 1 << (_WORKED_BITS + max(0, leading_zeros)), True
                break
        scaled = (a * common // b for a, b in zip(numerators, denominators, strict=True))
        return cls(np.fromiter(scaled, object, len(numerators)), common, is_rounded)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        return self._fraction(self.numerators[index])

    def __iter__(self) -> Iterator[Fraction]:
        return map(self._fraction, self.numerators)

    def __add__(self, other: "Ratios") -> "Ratios":
        common = math.lcm(self.denominator, other.denominator)
        sums = self.numerators * (common // self.denominator) + other.numerators * (common // other.denominator)
        return Ratios(sums, common, self.is_rounded or other.is_rounded)

    def __mul__(self, factor: Fraction) -> "Ratios":
        return Ratios(self.numerators * factor.numerator, self.denominator * factor.denominator, self.is_rounded)

    def __truediv__(self, divisor: Fraction) -> "Ratios":
        return self * (1 / divisor)

    def take(self, indices: Array | slice) -> "Ratios":
        return replace(self, numerators=self.numerators[indices])

    def sum(self) -> Fraction:
        return self._fraction(sum(self.numerators))

    def settled(self) -> "Ratios":
        """Without the last digits of rounded ratios, so that those that differ by rounding alone are equal."""
        if not self.is_rounded:
            return self
        return replace(self, numerators=np.fromiter(map(_settled, self.numerators), object, len(self)))

    def floats(self) -> Array:
        """The ratios as floats, for drawing. A tiny ratio underflows to 0 here, but not in `log10` or `decimals`."""
        return np.asarray(self.numerators / self.denominator, dtype=float)

    def log10(self) -> Array:
        return (ln(self.numerators) - math.log(self.denominator)) / math.log(10)

    def decimals(self) -> Iterator[float | Decimal]:
        """The ratios at full precision, for export."""
        return (full_precision(numerator, self.denominator) for numerator in self.numerators)

    def _fraction(self, numerator: int) -> Fraction:
        """A ratio that is within rounding of a short fraction is that fraction."""
        p = Fraction(numerator, self.denominator)
        if not self.is_rounded or numerator * SHORT_TERM < self.denominator:
            return p
        short = p.limit_denominator(SHORT_TERM)
        error = abs(short.numerator * p.denominator - p.numerator * short.denominator)
        return short if error << TRUSTED_BITS < p.numerator * short.denominator else p


def _settled(integer: int) -> int:
    """The nearest integer that has only so many significant binary digits."""
    dropped = integer.bit_length() - _SETTLED_BITS
    return (integer + (1 << dropped - 1)) >> dropped << dropped if dropped > 0 else integer
