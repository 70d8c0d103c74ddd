"""The factors that variable elimination makes in a given order, with their names and, on demand, their numbers.

Which factors an order makes follows from the graph alone. Their numbers don't depend on the order, so each is summed
in the best one: an order that makes an enormous factor takes no longer to show than any other.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from nbexplorer.core.data.schema import Box
from nbexplorer.core.models.inference.elimination import sum_out
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.inference.factor import pointwise_product

Codes = Mapping[int, int]  # a value for each of some variables


@dataclass(frozen=True, eq=False)
class NamedFactor:
    """One of the network's tables, if its number is 0. Otherwise the result of that step, such as f₃."""

    number: int
    variables: tuple[int, ...]  # but for those that the evidence fixes
    tables: tuple[int, ...]  # the variables whose tables have gone into it


@dataclass(frozen=True)
class SummingOut:
    variable: int
    factors: Sequence[NamedFactor]  # those that have the variable
    result: NamedFactor


class Factors:
    """Sums all but the `kept` variables out of P(box, kept), starting with those in `first`."""

    def __init__(self, engine: Engine, box: Box, kept: Collection[int], first: Sequence[int]) -> None:
        self.engine, self.box, self.kept = engine, box, sorted(kept)
        self.fixed = {variable: min(own) for variable, own in box.items() if len(own) == 1 and variable not in kept}
        self._values: dict[NamedFactor, dict[tuple[int, ...], Fraction]] = {}
        first = [variable for variable in first if variable not in kept and variable not in self.fixed]
        relevant = engine.relevant([box], [*kept, *first])
        own = engine.factors(relevant, box, engine.arithmetic, kept)
        self.tables = [
            NamedFactor(0, factor.variables, (variable,)) for variable, factor in zip(relevant, own, strict=False)
        ]
        self.left = list(self.tables)
        order = dict.fromkeys([*first, *engine.hidden_variables(own, kept)])
        self.steps = [self._sum_out(variable, number) for number, variable in enumerate(order, start=1)]
        self.product = NamedFactor(len(order) + 1, tuple(self.kept), tuple(relevant))  # of those that are left

    @property
    def largest(self) -> NamedFactor | None:
        return max((step.result for step in self.steps), key=self.size, default=None)

    def size(self, factor: NamedFactor) -> int:
        return math.prod(len(self.codes(variable)) for variable in factor.variables)

    def codes(self, variable: int) -> list[int]:
        """The values that the evidence leaves a variable."""
        return sorted(self.engine.schema.allowed(self.box, variable))

    def rows(self, variables: Sequence[int]) -> list[Codes]:
        """Their configurations. The last variable changes fastest."""
        return [dict(zip(variables, codes, strict=True)) for codes in product(*map(self.codes, variables))]

    def value(self, factor: NamedFactor, at: Codes) -> Fraction:
        if factor not in self._values:
            self._values[factor] = self._work_out(factor)
        return self._values[factor][tuple(at[variable] for variable in factor.variables)]

    def _sum_out(self, variable: int, number: int) -> SummingOut:
        used = [factor for factor in self.left if variable in factor.variables]
        others = sorted({other for factor in used for other in factor.variables} - {variable})
        result = NamedFactor(number, tuple(others), tuple(table for factor in used for table in factor.tables))
        self.left = [*(factor for factor in self.left if variable not in factor.variables), result]
        return SummingOut(variable, used, result)

    def _work_out(self, factor: NamedFactor) -> dict[tuple[int, ...], Fraction]:
        engine, arithmetic = self.engine, self.engine.arithmetic
        mentioned = {variable for table in factor.tables for variable in (table, *engine.parents[table])}
        box = {variable: codes for variable, codes in self.box.items() if variable in mentioned}
        tables = engine.factors(factor.tables, box, arithmetic, factor.variables)
        left = sum_out(engine.hidden_variables(tables, factor.variables), tables, arithmetic)
        values = engine.ratios(pointwise_product(left, arithmetic).values.ravel(), factor.tables)
        every = product(*(range(engine.schema.sizes[variable]) for variable in factor.variables))
        return dict(zip(every, values, strict=True))
