"""A model within one event. Conditioning, "undefined" and ties are written once on top of it, in `core.query`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.schema import Box, Schema


@dataclass(frozen=True, eq=False)
class Shares:
    """P(x, both) / P(group, given) for each configuration x, whose first variables may be those of a group."""

    both: Sequence[Box]
    given: Sequence[Box]
    variables: Sequence[int] = ()
    columns: Sequence[Array] = ()
    groups: int = 0  # how many of the variables


class Restriction(ABC):
    """A model's probabilities within one event E, not yet divided by P(E)."""

    schema: Schema

    @property
    @abstractmethod
    def total(self) -> Fraction:
        """P(E)."""

    @abstractmethod
    def probabilities(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        """P(x, E) for each configuration x of the variables; all others are summed out."""

    @abstractmethod
    def marginals(self, variables: Sequence[int]) -> list[Ratios]:
        """P(x | E) for each value x of each variable in turn."""

    @abstractmethod
    def candidates(self, variables: Sequence[int], count: int, ties: int) -> list[Array]:
        """Configurations that include the `count` most probable, and the first `ties` that tie with the last."""

    @abstractmethod
    def sample(self, size: int, random: np.random.Generator) -> list[Array]:
        """Full configurations drawn from P(· | E)."""

    def beliefs(self) -> Array | None:
        """P(x | E) in floats, for every value of every variable, end to end. None if E is impossible."""
        if not self.total:
            return None
        return np.concatenate([own.floats() for own in self.marginals(range(len(self.schema.variables)))])

    def pairs(self, target: int, variables: Sequence[int]) -> list[Array]:
        """P(t, x | E) in floats for each variable in turn, with the target's values t down."""
        tables = []
        for variable in progress.track(variables):
            sizes = [self.schema.sizes[target], self.schema.sizes[variable]]
            p = self.probabilities([target, variable], configurations.every(sizes)) / self.total
            tables.append(p.floats().reshape(sizes))
        return tables


def draw(weights: Array, size: int, random: np.random.Generator) -> Array:
    """Indices drawn in proportion to the weights, which may be integers of any size."""
    return random.choice(len(weights), size, p=np.asarray(weights / weights.sum(), dtype=float))
