"""A Bayesian network whose probabilities are given, not counted: typed in, or read from a network file."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import NOT_COUNTS, CountTable, Data

BY_CLASS = "The counts are known only feature by feature within each class"
Row = tuple[Fraction, ...]  # a probability for each value; they add up to exactly 1
Rows = tuple[Row, ...]  # one for each configuration of the parents, the last parent changing fastest


class Provenance(StrEnum):
    """Where an entry came from. It is one letter, so that a string holds the marks of a whole table."""

    GIVEN = "g"  # typed, or read from a file
    COMPUTED = "c"  # from other entries, by an edit
    PLACEHOLDER = "p"  # stands in until a number is typed


class MarkedRow(NamedTuple):
    entries: Row
    marks: str  # the Provenance of each

    @classmethod
    def uniform(cls, size: int) -> "MarkedRow":
        """A row of placeholders."""
        return cls((Fraction(1, size),) * size, Provenance.PLACEHOLDER * size)


@dataclass(frozen=True, eq=False)
class GivenNetwork(Data):
    has_whole_cases = False

    parents: tuple[tuple[int, ...], ...]  # each variable's, in the order that its rows use
    tables: tuple[Rows, ...]  # each variable's
    # For each table, the Provenance of its entries, row after row. If this is left out, they are all given.
    marks: tuple[str, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        graph.check_acyclic(self.parents, self.names)
        for size, parents, rows in zip(self.sizes, self.parents, self.tables, strict=True):
            if len(rows) != math.prod(self.sizes[parent] for parent in parents) or {*map(len, rows)} != {size}:
                raise ValueError("a table doesn't match its variable and parents")
        lengths = [len(rows) * size for rows, size in zip(self.tables, self.sizes, strict=True)]
        if not self.marks:
            object.__setattr__(self, "marks", tuple(Provenance.GIVEN * length for length in lengths))
        if list(map(len, self.marks)) != lengths:
            raise ValueError("the marks don't match the tables")

    def counts(self) -> CountTable:
        raise UndefinedError(f"{NOT_COUNTS}, so there are no cases to work with. Simulate can make some.")

    @cached_property
    def table(self) -> CountTable:
        return CountTable(self.variables, tuple(np.zeros(0) for _ in self.variables), np.zeros(0))

    @property
    def total(self) -> Fraction:
        return Fraction(1)

    @property
    def has_sample_size(self) -> bool:
        return self.total > 1

    @cached_property
    def own_arcs(self) -> tuple[Arc, ...] | None:
        return graph.arcs_of(self.parents, self)

    @property
    def root(self) -> int:
        """The first variable that has no parents. In counts by class, that is the class."""
        return self.parents.index(())

    @property
    def usual_class(self) -> str:
        return self.names[self.root]  # a first cause is usually the one to ask about

    @cached_property
    def untyped(self) -> list[Provenance]:
        """The kinds of entry that it has besides those that were given."""
        kinds = Provenance.COMPUTED, Provenance.PLACEHOLDER
        return [kind for kind in kinds if any(kind in marks for marks in self.marks)]

    def marked_row(self, variable: int, row: int) -> MarkedRow:
        size = self.sizes[variable]
        return MarkedRow(self.tables[variable][row], self.marks[variable][row * size : (row + 1) * size])

    def marked_rows(self, variable: int) -> list[MarkedRow]:
        return [self.marked_row(variable, row) for row in range(len(self.tables[variable]))]

    def with_tables(self, new: Mapping[int, Iterable[MarkedRow]], **changes: Any) -> Self:
        """With these tables, by variable, and the changes to the variables or parents that they go with."""
        tables, marks = dict(enumerate(self.tables)), dict(enumerate(self.marks))
        for variable, rows in new.items():
            tables[variable], marks_by_row = zip(*rows, strict=True)
            marks[variable] = "".join(marks_by_row)
        return replace(self, tables=tuple(tables.values()), marks=tuple(marks.values()), **changes)

    def with_variable(self, column: int, variable: Variable) -> Self:
        return replace(self, variables=(*self.variables[:column], variable, *self.variables[column + 1 :]))

    def same_as(self, other: object) -> bool:
        """Whether the two have the same variables, arcs, probabilities and marks."""
        return self is other or (type(other) is type(self) and _fields_of(self) == _fields_of(other))


@dataclass(frozen=True, eq=False)
class ClassSummary(GivenNetwork):
    """Counts known only feature by feature within each class. The class is every other variable's one parent."""

    cases: Fraction  # in all; an entry's count follows from this and the probabilities

    def counts(self) -> CountTable:
        raise UndefinedError(f"{BY_CLASS}, so there are no whole cases to work with.")

    @property
    def total(self) -> Fraction:
        return self.cases

    @property
    def own_arcs(self) -> None:
        """Its parents say how it was counted, and nothing of how the features go together."""
        return None

    @property
    def title(self) -> str:
        return "Counts by class" if self.has_sample_size else super().title


def _fields_of(network: Any) -> list[object]:
    return [getattr(network, each.name) for each in fields(network)]
