"""A factor: a number for each configuration of some variables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.inference.arithmetic import Arithmetic

ROW = -1  # a stand-in variable whose values are the rows of a batch, so that many rows are worked out at once


@dataclass(frozen=True, eq=False, slots=True)
class Factor:
    variables: tuple[int, ...]  # in increasing order
    values: Array  # with an axis for each

    @classmethod
    def of(cls, variables: Sequence[int], values: Array) -> "Factor":
        """From variables in any order."""
        axes = sorted(range(len(variables)), key=variables.__getitem__)
        return cls(tuple(sorted(variables)), values.transpose(axes))

    def given(self, codes: Mapping[int, int]) -> "Factor":
        """The slice where these variables have these values."""
        if codes.keys().isdisjoint(self.variables):
            return self
        index = (*(codes.get(variable, slice(None)) for variable in self.variables), ...)
        return Factor(tuple(variable for variable in self.variables if variable not in codes), self.values[index])

    def for_rows(self, columns: Mapping[int, Array]) -> "Factor":
        """A slice for each row of codes, along the axis of ROW."""
        known = [axis for axis, variable in enumerate(self.variables) if variable in columns]
        if not known:
            return self
        others = [axis for axis in range(len(self.variables)) if axis not in known]
        values = self.values.transpose([*known, *others])[tuple(columns[self.variables[axis]] for axis in known)]
        return Factor((ROW, *(self.variables[axis] for axis in others)), values)

    def sum_out(self, variable: int, arithmetic: Arithmetic) -> "Factor":
        """The sum over a variable's values."""
        return Factor(self._without(variable), arithmetic.add_up(self.values, self.variables.index(variable)))

    def max_out(self, variable: int, arithmetic: Arithmetic) -> "Factor":
        """The maximum over a variable's values."""
        return Factor(self._without(variable), arithmetic.largest(self.values, self.variables.index(variable)))

    def spread_over(self, variables: Sequence[int]) -> Array:
        """The values with an axis for each of more variables, ready to broadcast."""
        sizes = dict(zip(self.variables, self.values.shape, strict=True))
        return self.values.reshape([sizes.get(variable, 1) for variable in variables])

    def _without(self, variable: int) -> tuple[int, ...]:
        return tuple(other for other in self.variables if other != variable)


def pointwise_product(factors: Iterable[Factor], arithmetic: Arithmetic) -> Factor:
    """Small factors go first, so that the product stays small for as long as it can."""
    factors = sorted(factors, key=lambda factor: factor.values.size)
    variables = tuple(sorted({variable for factor in factors for variable in factor.variables}))
    values = np.array(arithmetic.one, dtype=arithmetic.dtype)
    for factor in factors:
        values = arithmetic.times(values, factor.spread_over(variables))
    return Factor(variables, values)
