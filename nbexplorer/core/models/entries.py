"""The numbers that a model is made of, and the ways that it combines them. `core.explain` writes them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.estimate import Estimate


class Basis(Enum):
    """Where an entry comes from."""

    COUNTED = auto()
    WEIGHED = auto()  # like COUNTED, from a table whose counts are probabilities
    EXPECTED = auto()  # from the counts that EM expects, and so shown as a decimal
    GIVEN = auto()  # typed, or read from a network file
    COMPUTED = auto()  # among given probabilities, but worked out by an edit
    PLACEHOLDER = auto()  # among given probabilities, but not yet typed
    PROJECTED = auto()  # worked out from given probabilities
    UNIFORM = auto()  # for want of any case
    NORMAL = auto()  # an area under a normal curve, or its density at one number


@dataclass(frozen=True)
class Normal:
    cases: float
    mean: float
    variance: float
    is_floored: bool  # the variance was 0


@dataclass(frozen=True, kw_only=True)
class Entry(Estimate):
    """A model's estimate of P(event | given)."""

    event: Box
    given: Box
    origin: Basis = Basis.COUNTED
    known: frozenset[int] = frozenset()  # the variables whose missing cells kept rows out of the count and the total
    normal: Normal | None = None

    @classmethod
    def stated(cls, event: Box, given: Box, value: Fraction, origin: Basis) -> "Entry":
        """An entry that is a probability and nothing more."""
        return cls(value, event=event, given=given, origin=origin)

    @property
    def is_counted(self) -> bool:
        return self.origin in (Basis.COUNTED, Basis.WEIGHED)

    @property
    def box(self) -> Box:
        """The event together with what is given."""
        return {**self.event, **self.given}

    def rows(self, table: CountTable) -> Array:
        """Which of the table's rows are behind the count."""
        any_value = {column: table.allowed({}, column) for column in self.known}  # a gap satisfies no condition
        return table.matching([{**any_value, **self.box}])


@dataclass(frozen=True)
class Product:
    """A probability is the product of these entries."""

    rule: str
    factors: Sequence[Entry]
    scored_on: Box | None = None  # the evidence, where this is a class's score


@dataclass(frozen=True)
class Sum:
    """A probability is one entry, which is the sum of these smaller ones."""

    rule: str
    terms: Sequence[Entry]
    whole: Entry


@dataclass(frozen=True)
class Split:
    """A probability is the sum of those of these boxes, each of which is derived in its turn."""

    rule: str
    boxes: Sequence[Box]
    variable: int  # the one in which they differ


@dataclass(frozen=True)
class Summed:
    """A sum over the values of one variable, each term of which is a product."""

    variable: int
    branches: Sequence[Sequence["Entry | Summed"]]


@dataclass(frozen=True)
class Enumeration:
    """A probability is a product whose last factor is a sum of more such products."""

    rule: str
    factors: Sequence[Entry | Summed]


@dataclass(frozen=True)
class LongSum:
    """A probability is an enumeration of so many entries that it is written out only on request."""

    entries: int
    enumerated: Callable[[], "Recipe"]


Recipe = Product | Sum | Split | Enumeration | LongSum
