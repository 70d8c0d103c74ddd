"""What a normal curve needs to know of a measurement, in each of several groups of cases."""

from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array

_LEAST_LEFT = 1e-3  # of a sum, for what is left after a subtraction to keep its digits


@dataclass(frozen=True, eq=False)
class Moments:
    cases: Array
    means: Array
    squares: Array  # the sum of the squared distances from the mean
    largest: float  # the size of the largest number in the column, counted or not

    @classmethod
    def of(cls, numbers: Array, weights: Array, groups: Array, size: int) -> "Moments":
        """A case counts unless its number is NaN or its group is negative."""
        largest = float(np.fmax.reduce(np.abs(numbers), initial=0))
        known = ~np.isnan(numbers) & (weights > 0) & (groups >= 0)
        if not known.all():
            numbers, weights, groups = numbers[known], weights[known], groups[known]
        # Measured from one of the group's own numbers, so that equal numbers have a variance of exactly 0.
        origins = np.zeros(size)
        origins[groups] = numbers
        with np.errstate(over="ignore", invalid="ignore"):  # `largest` will tell
            offsets, cases = numbers - origins[groups], np.bincount(groups, weights, size)
            centres = np.bincount(groups, weights * offsets, size) / np.where(cases > 0, cases, 1)
            squares = np.bincount(groups, weights * (offsets - centres[groups]) ** 2, size)
            return cls(cases, origins + centres, squares, largest)

    def less(self, part: "Moments") -> "Moments | None":
        """Those of the other cases. None if so little is left of some group that rounding errors would show."""
        cases = self.cases - part.cases
        with np.errstate(over="ignore", invalid="ignore"):
            shifts = (self.means - part.means) * part.cases / np.where(cases > 0, cases, 1)
            squares = self.squares - part.squares - shifts * (self.means - part.means) * self.cases
        if (cases >= _LEAST_LEFT * self.cases).all() and (squares >= _LEAST_LEFT * self.squares).all():
            return Moments(cases, self.means + shifts, squares, self.largest)
        return None

    def variances(self, of_a_sample: bool) -> Array:
        """0 where there are too few cases."""
        divisors = self.cases - 1 if of_a_sample else self.cases
        return np.where(divisors > 0, self.squares / np.where(divisors > 0, divisors, 1), 0.0)
