"""Variable elimination, as in the textbooks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.inference.arithmetic import Arithmetic
from nbexplorer.core.models.inference.factor import Factor, multiply


@dataclass(frozen=True, eq=False)
class EliminationStep:
    variable: int
    factors: Sequence[Factor]  # those that mentioned the variable
    product: Factor
    result: Factor  # the product with the variable taken out


class Elimination:
    """Takes variables out of a product of factors, in the given order. Iterate over it to see each step."""

    def __init__(
        self, factors: Iterable[Factor], order: Sequence[int], arithmetic: Arithmetic, maximise: bool = False
    ) -> None:
        self._arithmetic = arithmetic
        self._take_out: Callable[[Array, int], Array] = arithmetic.largest if maximise else arithmetic.add_up
        self._turns = {variable: turn for turn, variable in enumerate(order)}
        # A factor waits in the bucket of the first of its variables to go.
        self._buckets: dict[int, list[Factor]] = {variable: [] for variable in order}
        self._finished: list[Factor] = []
        for factor in factors:
            self._put(factor)

    def __iter__(self) -> Iterator[EliminationStep]:
        for variable in list(self._buckets):
            progress.report()
            factors = self._buckets.pop(variable)
            product = multiply(factors, self._arithmetic)
            others = tuple(other for other in product.variables if other != variable)
            result = Factor(others, self._take_out(product.values, product.variables.index(variable)))
            self._put(result)
            yield EliminationStep(variable, factors, product, result)

    def remaining(self) -> list[Factor]:
        """The factors that are left once every step has been taken."""
        for _ in self:
            pass
        return self._finished

    def _put(self, factor: Factor) -> None:
        doomed = [variable for variable in factor.variables if variable in self._turns]
        if doomed:
            self._buckets[min(doomed, key=self._turns.__getitem__)].append(factor)
        else:
            self._finished.append(factor)
