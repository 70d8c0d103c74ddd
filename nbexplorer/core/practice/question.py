"""What an exercise needs to know of its question, whether that is about counts or about text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.practice.calculation import Calculation, Multiplicand


@dataclass(frozen=True)
class Hint:
    """Two sentences on a wrong number: what it is, and what to do. The first lacks its subject, which is the number."""

    finding: str  # "is the score for Spam=Y"
    advice: str  # "Divide it by the sum of both scores."
    for_factor: Callable[[Multiplicand], "Hint"] | None = None  # for a slip that is made in one factor after another

    def about(self, number: str) -> str:
        return f"{number} {self.finding}. {self.advice}"

    def in_turn(self, ordinal: str) -> str:
        """As one of two slips."""
        return f"{ordinal}, it {self.finding}. {self.advice}"


class Deed(Hint):
    """A hint that says what the student did. Its finding is such as “left out the prior”."""

    def about(self, number: str) -> str:
        return f"To get {number}, you {self.finding}. {self.advice}"

    def in_turn(self, ordinal: str) -> str:
        return f"{ordinal}, you {self.finding}. {self.advice}"


def by_example(factors: Sequence[Multiplicand], for_factor: Callable[[Multiplicand], Hint]) -> Hint:
    """The hint for a slip that spoils these factors. It gives the conditions and the numbers of the first."""
    first = for_factor(factors[0])
    rest = " Check the other factors too." if any(factor.label != factors[0].label for factor in factors) else ""
    finding = f"{first.finding} in {factors[0].label}"
    return replace(first, finding=finding, advice=first.advice + rest, for_factor=for_factor)


class CountedRows(NamedTuple):
    """Masks of the rows of a table or a corpus."""

    counted: Array  # by a fraction's numerator
    among: Array  # by its total


@dataclass(frozen=True)
class Source:
    """Where a factor's number is to be found."""

    advice: str  # how to find it, with no numbers
    about: str = ""  # what was counted, with the numbers
    counted: str = ""  # "the rows with Strong and No"
    among: str = ""  # "the rows with No"
    caption: str = ""  # for the lit rows
    rows: Callable[[], CountedRows] | None = None
    cell: Box | None = None  # of a given probability, whose own variable comes first


class Question(ABC):
    """One probability to find or, in a completion, the most probable value."""

    @property
    @abstractmethod
    def text(self) -> str: ...

    @property
    def short_text(self) -> str:
        """The question as a teacher writes it on the board."""
        return self.text

    @property
    @abstractmethod
    def method(self) -> str:
        """The model and its smoothing, such as “Naive Bayes, no smoothing”."""

    @property
    @abstractmethod
    def calculation(self) -> Calculation:
        """How the probability is found; in a completion, that of the best value. Raises UndefinedError."""

    @property
    @abstractmethod
    def best(self) -> Sequence[str]:
        """The values that answer a completion: several in a tie, and none if a probability is asked for."""

    @property
    def follows_its_solution(self) -> bool:
        """Whether its steps are the results that its solution marks, and not the factors of `calculation`."""
        return False

    @property
    def of_probability(self) -> Self:
        """The question that `calculation` answers: for a completion, the probability of the best value."""
        return self

    @abstractmethod
    def read_value(self, text: str) -> str:
        """An answer to a completion, spelled as in `best`. Raises InputError."""

    @abstractmethod
    def solution(self) -> Solution: ...

    @abstractmethod
    def source(self, factor: Multiplicand) -> Source: ...

    @abstractmethod
    def lookalikes(self, factor: Multiplicand) -> Iterator[tuple[Fraction, Hint]]:
        """Other numbers of the data that are easily taken for this factor."""

    @abstractmethod
    def redrawn(self, random: np.random.Generator, freely: bool) -> Self:
        """A random question of the same shape. Drawn `freely`, it may stray further from this one."""
