"""Three ways to hold probabilities, so that each algorithm is written once."""

import math
import sys
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.models.probability_table import ProbabilityTable

Axes = int | tuple[int, ...]
_TIE = 1e-12  # logarithms closer than this differ by rounding alone
_MANY = 500
_DIGITS = 52  # the binary digits of a float


class Arithmetic(ABC):
    zero: Any = 0
    one: Any = 1
    dtype: Any = float

    @abstractmethod
    def entries(self, table: ProbabilityTable) -> Array:
        """The table's probabilities in this form."""

    def times(self, a: Array, b: Array) -> Array:
        return np.asarray(a * b, dtype=self.dtype)

    @abstractmethod
    def over(self, a: Array, b: Array) -> Array:
        """a / b, where a is 0 wherever b is, and 0/0 is taken for 0."""

    def rescaled(self, values: Array, new: Array, old: Array) -> Array:
        """The values with one of their factors, `old`, exchanged for `new`. Where those are equal nothing changes."""
        return self.times(values, self.over(new, old))

    def plus(self, a: Array, b: Array) -> Array:
        return np.asarray(a + b, dtype=self.dtype)

    def dot(self, weights: Array, rows: Array) -> Array:
        """The sum of the rows, each times its weight."""
        return np.asarray(weights @ rows, dtype=self.dtype)

    def add_up(self, values: Array, axes: Axes) -> Array:
        return np.asarray(np.add.reduce(values, axes), dtype=self.dtype)

    def largest(self, values: Array, axes: Axes) -> Array:
        return np.asarray(np.maximum.reduce(values, axes), dtype=self.dtype)

    def indicator(self, holds: Array) -> Array:
        """One where a condition holds, and zero elsewhere."""
        return np.asarray(np.array([self.zero, self.one], dtype=self.dtype)[holds.astype(int)])

    def proportions(self, values: Array) -> Array:
        """Ordinary numbers in proportion to the values."""
        return values

    def lowest_tie(self, value: Any) -> Any:
        """The least that may differ from this value by rounding alone."""
        return value

    def is_below(self, a: Any, b: Any) -> bool:
        return bool(a < self.lowest_tie(b))

    def levelled(self, values: Array) -> Array:
        """The values, with those that differ by rounding alone made equal."""
        return values


class Integers(Arithmetic):
    """Exact. Each table is scaled to whole numbers, and a result is divided by the product of those scales."""

    dtype = object

    def entries(self, table: ProbabilityTable) -> Array:
        return table.probabilities.numerators

    def over(self, a: Array, b: Array) -> Array:
        return np.asarray(a // np.maximum(b, 1), dtype=object)  # only ever used where b divides a

    def rescaled(self, values: Array, new: Array, old: Array) -> Array:
        return self.times(self.over(values, old), new)


class Floats(Arithmetic):
    """The quickest, but a long product can underflow."""

    def entries(self, table: ProbabilityTable) -> Array:
        return np.exp(table.logs[:, :-1])

    def times(self, a: Array, b: Array) -> Array:
        return a * b

    def over(self, a: Array, b: Array) -> Array:
        return np.asarray(a / np.where(b, b, 1.0))


class Logarithms(Arithmetic):
    """Floats that can't underflow."""

    zero, one = -math.inf, 0.0

    def __init__(self, operations: int = 0) -> None:
        """Where it is known how many `operations` lead to a result, ties allow for the rounding in each."""
        self._error = 2 * operations * sys.float_info.epsilon

    def entries(self, table: ProbabilityTable) -> Array:
        return table.logs[:, :-1]

    def times(self, a: Array, b: Array) -> Array:
        return np.asarray(a + b)

    def over(self, a: Array, b: Array) -> Array:
        return np.asarray(a - np.where(b > self.zero, b, 0.0))

    def plus(self, a: Array, b: Array) -> Array:
        return np.asarray(np.logaddexp(a, b))

    def dot(self, weights: Array, rows: Array) -> Array:
        return self.add_up(weights[:, None] + rows, 0)

    def add_up(self, values: Array, axes: Axes) -> Array:
        if values.size < _MANY:
            return np.asarray(np.logaddexp.reduce(values, axes))
        # Several times quicker: one logarithm for each sum, and not one for each term.
        largest = self.largest(values, axes)
        shifted = self.over(values, np.expand_dims(largest, axes))
        with np.errstate(divide="ignore"):
            return np.asarray(largest + np.log(np.exp(shifted, out=shifted).sum(axes)))

    def proportions(self, values: Array) -> Array:
        return np.asarray(np.exp(values - values.max()))

    def tolerance(self, log: Any) -> Any:
        """How far apart rounding may put two logarithms of this size."""
        return _TIE + self._error * (1 + abs(log)) if self._error else _TIE

    def lowest_tie(self, value: Any) -> Any:
        return value - self.tolerance(value)

    def levelled(self, values: Array) -> Array:
        levels, level_of = np.unique(values, return_inverse=True)
        is_new = np.append(True, levels[:-1] < self.lowest_tie(levels[1:]))
        return np.asarray(np.maximum.accumulate(np.where(is_new, levels, self.zero))[level_of])


INTEGERS, FLOATS, LOGARITHMS = Integers(), Floats(), Logarithms()


def ratios_from_logs(logs: Array, arithmetic: Logarithms = LOGARITHMS) -> Ratios:
    """The probabilities as integers over a power of 2. Those that differ by rounding alone are made equal."""
    levels, level_of = np.unique(logs, return_inverse=True)
    levels = arithmetic.levelled(levels)
    possible = np.isfinite(levels)
    exponents = np.floor(levels[possible] / math.log(2)).astype(np.int64)
    digits = np.ldexp(np.exp(levels[possible] - exponents * math.log(2)), _DIGITS).round().astype(np.int64)
    lowest = int(exponents.min(initial=0))
    numerators = np.zeros(len(levels), dtype=object)
    numerators[possible] = digits.astype(object) << (exponents - lowest).astype(object)
    return Ratios(numerators[level_of], 1 << (_DIGITS - lowest))
