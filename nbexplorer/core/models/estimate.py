"""A probability estimated from counts: the fraction behind every model's entry, worked solution and exercise."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self


@dataclass(frozen=True)
class Estimate:
    """(count + pseudo-count) / (total + pseudo-total). A probability that has no counts is itself, out of 1."""

    count: Fraction
    total: Fraction = Fraction(1)
    alpha: Fraction = Fraction(0)  # what smoothing adds to one cell
    cells: int = 1  # how many cells the count covers
    all_cells: int = 1  # and the total

    @property
    def pseudo_count(self) -> Fraction:
        return self.alpha and self.alpha * self.cells

    @property
    def pseudo_total(self) -> Fraction:
        return self.alpha and self.alpha * self.all_cells

    @property
    def numerator(self) -> Fraction:
        return self.count + self.pseudo_count if self.alpha else self.count

    @property
    def denominator(self) -> Fraction:
        return self.total + self.pseudo_total if self.alpha else self.total

    @property
    def is_defined(self) -> bool:
        """False for 0/0, where there are no cases and no smoothing."""
        return self.denominator != 0

    @cached_property
    def value(self) -> Fraction:
        """Raises ZeroDivisionError unless it is defined."""
        return self.numerator / self.denominator

    def unsmoothed(self) -> Self:
        return replace(self, alpha=Fraction(0))
