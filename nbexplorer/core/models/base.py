"""What every model supplies."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, ln
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.data.table import NO_NUMBERS, CountTable, Data, Numbers
from nbexplorer.core.models.data import is_exact
from nbexplorer.core.models.entries import Entry, Recipe
from nbexplorer.core.models.restriction import Restriction, Shares
from nbexplorer.core.models.settings import ALPHA, Settings, Smoothing

NO_DATA = "The table has no cases. Type some counts."


class Model(ABC):
    """A distribution over a schema's variables. Its class attributes say how it is named and shown."""

    key: ClassVar[str]  # for programs
    title: ClassVar[str]
    short_title: ClassVar[str]  # for a narrow column
    assumption: ClassVar[str]
    formula: ClassVar[str]  # the assumption in symbols
    hue: ClassVar[str]  # one of the theme's
    smoothing: ClassVar[Smoothing] = ALPHA
    why_unlearned: ClassVar[str] = "in this model no known variable depends on it, so it can't be learned."
    _refusal = ""

    def __init__(self, data: Data, settings: Settings) -> None:
        """Anything slow should wait until it is needed."""
        self.data = data
        self.schema: Schema = data
        self.settings = settings

    @classmethod
    def learn(cls, data: Data, settings: Settings) -> "Model | None":
        """This model of the data, or None if the settings don't ask for it."""
        return cls(data, settings)

    def about(self, variables: Iterable[int]) -> Self:
        """The model that answers a question about these variables. It refuses one that names what it can't learn."""
        if not (named := self.unlearned.intersection(variables)):
            return self
        refusing = copy(self)
        refusing._refusal = f"“{self.schema.names[min(named)]}” is hidden, and {self.why_unlearned}"
        return refusing

    @property
    def unlearned(self) -> frozenset[int]:
        """The hidden variables that it can't learn. They change none of its other answers."""
        return self.schema.hidden

    def check_can_answer(self) -> None:
        if self._refusal:
            raise UndefinedError(self._refusal)

    @property
    def known_cases(self) -> KnownCases | None:
        """The cases that it answers from, if missing cells decide which those are."""
        return None

    @property
    def is_exact(self) -> bool:
        """Whether its probabilities are exact, and not rounded to floats on the way."""
        return is_exact(self.data)

    @property
    def rounds_long_sums(self) -> bool:
        """Whether it works in floats because its exact sums would have thousands of digits."""
        return False

    @property
    def curves(self) -> Collection[int]:
        """The measurements that it follows number by number. Of any other it knows only the bins."""
        return ()

    @property
    def can_be_smoothed(self) -> bool:
        return self.data.has_sample_size

    @property
    @abstractmethod
    def free_parameters(self) -> int: ...

    @property
    def is_smoothed(self) -> bool:
        return bool(self.smoothing.amount(self.settings))

    @abstractmethod
    def parents(self, variable: int) -> Sequence[int]:
        """The variables that have an arrow to this one in the model's graph."""

    @property
    def has_arcs(self) -> bool:
        return any(self.parents(variable) for variable in range(len(self.schema.variables)))

    @property
    def assumes_nothing(self) -> bool:
        """Whether it can match any distribution, having as many parameters as there can be."""
        has_enough = self.free_parameters == self.schema.observable_configurations - 1
        return has_enough and not self.curves and self.unlearned == self.schema.hidden

    @abstractmethod
    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        """The model within the union of disjoint boxes. Raises UndefinedError if there is nothing to learn from."""

    @abstractmethod
    def log_scores(self, target: int, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> Array:
        """ln P(target = t, a row's other values), up to a constant per row: rows down, values t across.

        In floats, for classifying many rows. ABSENT cells are summed out. The target is the class.
        """

    def log_fitted(self, seen: CountTable) -> Array:
        """ln P(x), in floats, for each row of `seen`: the distinct rows that the model was learned from."""
        p = self.restrict([{}]).probabilities(seen.observable, [seen.columns[at] for at in seen.observable])
        return np.asarray(ln(p.numerators) - math.log(p.denominator))

    @abstractmethod
    def why_zero(self, box: Box) -> str:
        """Which counts give the box probability 0, as the end of a sentence."""

    def never(self, what: str) -> str:
        """Says that the data gives something no chance."""
        return f"no case has {what}" if self.can_be_smoothed else f"the probabilities rule out {what}"

    @abstractmethod
    def entries(self) -> Iterator[Entry]:
        """Every number in the model's tables, for listings."""

    @property
    @abstractmethod
    def entry_count(self) -> int:
        """About how many entries there are, so that a listing can be refused before it is made."""

    @abstractmethod
    def derive(self, box: Box, asked: Collection[int]) -> Recipe:
        """How P(box) follows from the entries, in the worked solution of a question about the `asked` variables."""

    def look_up(self, event: Box, given: Box) -> Entry | None:
        """P(event | given), if that is one entry of a table and so needs no working."""
        return None

    def expected_log(self) -> float | None:
        """The mean of ln P(x), with x drawn from the given probabilities that the model was made from, if known."""
        return None

    def interval(self, shares: Shares, level: float) -> tuple[Array, Array] | None:
        """The lower and the upper bound of each of some probabilities, if the model can say how uncertain it is."""
        return None

    def count_of(self, probability: Fraction) -> Fraction | None:
        """The number of cases behind a probability, if the model's probabilities are plain shares of the cases."""
        return None
