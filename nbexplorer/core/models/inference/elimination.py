"""Variable elimination, as in the textbooks: `sum_out` the hidden variables, take the `pointwise_product` of the
factors that are left, and `normalize` it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.models.inference.arithmetic import Arithmetic
from nbexplorer.core.models.inference.factor import Factor, pointwise_product

_SECONDS_PER_VARIABLE = 20e-6  # to sum one out, where the factors are small


def check_sums(sums: int, variables: int, remedy: str) -> None:
    """Refuse so many separate sums, each over so many variables, if they would take too long."""
    budget.check(remedy, seconds=sums * variables * _SECONDS_PER_VARIABLE)


def sum_out(hidden: Sequence[int], factors: Iterable[Factor], arithmetic: Arithmetic) -> list[Factor]:
    """The factors that are left once the hidden variables have been summed out, in that order."""
    return Elimination(hidden, factors, arithmetic).finish()


def normalize(weights: Array) -> Ratios:
    """Whole numbers as probabilities that add up to 1."""
    return Ratios(weights, sum(weights))


@dataclass(frozen=True, eq=False)
class EliminationStep:
    variable: int
    factors: Sequence[Factor]  # those that mentioned the variable
    product: Factor
    result: Factor  # the product with the variable taken out


class Elimination:
    """Takes variables out of a product of factors, in the given order, for those who need each step."""

    def __init__(
        self, order: Sequence[int], factors: Iterable[Factor], arithmetic: Arithmetic, maximise: bool = False
    ) -> None:
        self._arithmetic = arithmetic
        self._take_out = Factor.max_out if maximise else Factor.sum_out
        self._turns = {variable: turn for turn, variable in enumerate(order)}
        # A factor waits in the bucket of the first of its variables to go.
        self._buckets: dict[int, list[Factor]] = {variable: [] for variable in order}
        self._left: list[Factor] = []
        for factor in factors:
            self._put(factor)

    def steps(self) -> Iterator[EliminationStep]:
        """Each step is taken as it is asked for, so that its product need not be kept."""
        for variable in list(self._buckets):
            progress.report()
            factors = self._buckets.pop(variable)
            product = pointwise_product(factors, self._arithmetic)
            result = self._take_out(product, variable, self._arithmetic)
            self._put(result)
            yield EliminationStep(variable, factors, product, result)

    def finish(self) -> list[Factor]:
        """Take any steps that remain, and return the factors that are left."""
        for _ in self.steps():
            pass
        return self._left

    def _put(self, factor: Factor) -> None:
        hidden = [variable for variable in factor.variables if variable in self._turns]
        if hidden:
            self._buckets[min(hidden, key=self._turns.__getitem__)].append(factor)
        else:
            self._left.append(factor)
