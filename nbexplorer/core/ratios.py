"""Many exact probabilities at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbexplorer.core.numbers import full_precision

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Ratios:
    """Python integers over one denominator: as exact as Fractions, without a gcd for each operation."""

    numerators: Array
    denominator: int

    @classmethod
    def zeros(cls, size: int) -> Self:
        return cls(np.zeros(size, dtype=object), 1)

    @classmethod
    def over(cls, numerators: Array, denominators: Array) -> Self:
        """Bring ratios with separate denominators to a common one."""
        common = math.lcm(*set(denominators))
        return cls(numerators * (common // denominators), common)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        return Fraction(self.numerators[index], self.denominator)

    def __iter__(self) -> Iterator[Fraction]:
        return (Fraction(numerator, self.denominator) for numerator in self.numerators)

    def __add__(self, other: "Ratios") -> "Ratios":
        common = math.lcm(self.denominator, other.denominator)
        return Ratios(
            self.numerators * (common // self.denominator) + other.numerators * (common // other.denominator), common
        )

    def __mul__(self, factor: Fraction) -> "Ratios":
        return Ratios(self.numerators * factor.numerator, self.denominator * factor.denominator)

    def __truediv__(self, divisor: Fraction) -> "Ratios":
        return self * (1 / divisor)

    def take(self, indices: Array | slice) -> "Ratios":
        return Ratios(self.numerators[indices], self.denominator)

    def sum(self) -> Fraction:
        return Fraction(sum(self.numerators), self.denominator)

    def floats(self) -> Array:
        """For drawing. A tiny ratio underflows to 0 here, but not in `log10` or `decimals`."""
        return np.asarray(self.numerators / self.denominator, dtype=float)

    def log10(self) -> Array:
        below = math.log10(self.denominator)
        return np.array([math.log10(above) - below if above else -math.inf for above in self.numerators])

    def decimals(self) -> list[float | Decimal]:
        """For export, at full precision."""
        return [full_precision(numerator, self.denominator) for numerator in self.numerators]
