"""One probability table of a factored model."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.ratios import Array, Ratios, ln
from nbexplorer.core.table import CountTable


@dataclass(frozen=True, eq=False)
class Factor:
    """P(variable | parent) = (c + α) / (c(parent) + αm), with a row for each value of the parent, or just one."""

    table: CountTable
    variable: int
    parent: int | None
    alpha: Fraction

    @cached_property
    def numerators(self) -> Array:
        """c + α, scaled to integers."""
        units = self.table.tally(self.variable, self.parent).astype(object)
        numerators: Array = units * self.alpha.denominator + self.alpha.numerator * self.table.scale
        return numerators

    @cached_property
    def denominators(self) -> Array:
        """c(parent) + αm, on the same scale. A row with nothing to learn from has 0."""
        return self.mass(frozenset(range(self.table.sizes[self.variable])))

    @cached_property
    def probabilities(self) -> Ratios:
        """The whole table over one denominator; a row with nothing to learn from is 0."""
        scales = Ratios.over([1] * len(self.denominators), [each or 1 for each in self.denominators])
        return Ratios(self.numerators * scales.numerators[:, None], scales.denominator)

    @cached_property
    def has_empty_row(self) -> bool:
        return not self.denominators.all()

    @cached_property
    def logs(self) -> Array:
        """The natural logarithms, NaN for 0/0, with a last column of zeros for ABSENT to index."""
        with np.errstate(invalid="ignore"):
            return np.pad(ln(self.numerators) - ln(self.denominators)[:, None], ((0, 0), (0, 1)))

    def mass(self, codes: frozenset[int]) -> Array:
        """The numerator of P(variable in codes | parent), for each row."""
        if len(codes) == 1:  # an observation, which is the usual case
            return self.numerators[:, min(codes)]
        numerators: Array = self.numerators[:, list(codes)].sum(axis=1)
        return numerators

    def count(self, row: int, codes: frozenset[int] | None = None) -> Fraction:
        """The observations behind these cells of a row, or behind the whole row."""
        units = self.table.tally(self.variable, self.parent)[row]
        return Fraction(int((units if codes is None else units[list(codes)]).sum()), self.table.scale)
