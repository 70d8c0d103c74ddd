"""Variables and their values, apart from any counts."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, dates, ranges
from nbexplorer.core.data.bins import Interval
from nbexplorer.core.data.prefixes import fold_each
from nbexplorer.core.data.spans import Span

# The allowed codes of some variables, by column. A variable that is not mentioned may take any value.
Box = Mapping[int, frozenset[int]]
Renames = tuple[tuple[str, str], ...]  # values as a file has them, and as they are now

# The values that a variable has where its empty cells are not missing.
BLANK = "(blank)"
NOT_TICKED = "not ticked"


class VariableKind(StrEnum):
    NOMINAL = "nominal"
    ORDERED = "ordered"
    MEASUREMENT = "measurement"  # its numbers are kept beside its bins
    DATE = "date"


@dataclass(frozen=True)
class NamedClasses:
    """The names that were given to a hidden variable's classes, and what each class was like then."""

    names: tuple[str, ...]
    profiles: tuple[tuple[str, str, tuple[float, ...]], ...]  # a variable, a value, and its share of each class


@dataclass(frozen=True)
class Variable:
    name: str
    values: tuple[str, ...]
    # Other files still use the names from before a rename or a merge: see spellings.py.
    former_name: str = field(default="", compare=False)  # in the table's own file
    former_values: Renames = field(default=(), compare=False)  # likewise
    # Folds are drawn in alphabetical order. The first rename fixes that order, so that no case moves.
    sort_name: str = field(default="", compare=False)
    sort_values: tuple[str, ...] = field(default=(), compare=False)
    stated_kind: VariableKind | None = None  # by the file or the user, where the values suggest another
    written_as: str = field(default="", compare=False)  # the column that it is part of: "day first", or a separator
    is_hidden: bool = False  # no case is meant to have it, and its values are learned by EM
    named_classes: tuple[NamedClasses, ...] = ()  # for each number of classes that has been named

    def __post_init__(self) -> None:
        if not self.values:
            raise InputError(f"“{self.name}” needs at least one value.")
        limits.check(len(self.values), limits.VALUES, f"values of “{self.name}”")

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def known(self) -> dict[int, str]:
        """The values by their codes, but for one that stands for a missing cell."""
        return {code: value for code, value in enumerate(self.values) if value != BLANK}

    @cached_property
    def ranges(self) -> dict[int, Interval]:
        """If the values are numbers or ranges, what each code stands for, from least to greatest."""
        return ranges.of_values(self.known)

    @cached_property
    def holds_dates(self) -> bool:
        return bool(self.known) and all(map(dates.is_date, self.known.values()))

    @property
    def kind(self) -> VariableKind:
        """What the values are. Only a `Schema` knows whether they are the bins of a measurement."""
        if self.stated_kind:
            return self.stated_kind
        if self.ranges:
            return VariableKind.ORDERED
        return VariableKind.DATE if self.holds_dates else VariableKind.NOMINAL

    def value_like(self, text: str) -> str | None:
        """The value that a text means, if just one does. Yes, yes and Yes. are alike, and so are 1, 1.0 and 1e0."""
        if text in self.codes:
            return text
        if found := labels.match(text, self.alike(text)):
            return found
        alike = self._by_meaning.get(_meaning(labels.clean(text)), [])
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_meaning(self) -> dict[Fraction | str, list[str]]:
        by_meaning: dict[Fraction | str, list[str]] = {}
        for value in self.values:
            by_meaning.setdefault(_meaning(value), []).append(value)
        return by_meaning

    def alike(self, text: str) -> Sequence[str]:
        """The values that differ from the text by letter case at most."""
        return self._by_folded.get(labels.clean(text).casefold(), ())

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        by_folded: dict[str, list[str]] = {}
        for value in self.values:
            by_folded.setdefault(value.casefold(), []).append(value)
        return by_folded

    @cached_property
    def numbers(self) -> tuple[Fraction, ...] | None:
        """The values as numbers, if they all are."""
        numbers = tuple(number for value in self.values if (number := parse_number(value)) is not None)
        return numbers if len(numbers) == len(self) else None

    @cached_property
    def alphabetical(self) -> Array:
        """The codes in an order that depends on the values alone, for sorting and for listing ties."""
        numbers = self.numbers or (0,) * len(self)
        return np.array(sorted(range(len(self)), key=lambda c: (numbers[c], self.values[c].casefold(), self.values[c])))

    @cached_property
    def ranks(self) -> Array:
        """Each code's place in alphabetical order."""
        return np.argsort(self.alphabetical)

    def labels(self, codes: Array) -> Array:
        """The values with these codes; "" for ABSENT."""
        return np.asarray(np.array([*self.values, ""], dtype=object)[codes])


def _meaning(text: str) -> Fraction | str:
    number = parse_number(text)
    return labels.loosely(text) if number is None else number


@dataclass(frozen=True, eq=False)
class Schema:
    """The variables of a study, in order. It is all that queries, cards and plots need to know of the data."""

    variables: tuple[Variable, ...]

    def __post_init__(self) -> None:
        if not self.variables:
            raise InputError("A table needs at least one variable.")
        limits.check(len(self.variables), limits.VARIABLES, "variables")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each variable's column, by name."""
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(variable) for variable in self.variables)

    @cached_property
    def configuration_count(self) -> int:
        """M, the product of the variables' sizes."""
        return math.prod(self.sizes)

    @cached_property
    def starts(self) -> Array:
        """Where each variable's values begin, when those of all the variables are listed end to end."""
        return np.cumsum([0, *self.sizes[:-1]])

    @property
    def measured(self) -> Collection[int]:
        """The variables whose numbers are known, and not only their bins."""
        return ()

    @property
    def hidden(self) -> frozenset[int]:
        """The hidden variables, whose every cell is missing."""
        return frozenset()

    @cached_property
    def observable(self) -> tuple[int, ...]:
        """All the other variables."""
        return tuple(column for column in range(len(self.variables)) if column not in self.hidden)

    @cached_property
    def observable_configurations(self) -> int:
        return math.prod(self.sizes[column] for column in self.observable)

    def kind_of(self, column: int) -> VariableKind:
        return VariableKind.MEASUREMENT if column in self.measured else self.variables[column].kind

    def variable(self, name: str) -> Variable:
        return self.variables[self.index[name]]

    def find(self, name: str) -> int:
        """The column of the variable that a user's `name` means."""
        found = name if name in self.index else labels.match(name, self.names)
        if found is None:
            raise InputError(f"There is no variable “{name}”. {labels.suggestion(name, self.names)}")
        return self.index[found]

    def allowed(self, box: Box, column: int) -> frozenset[int]:
        """The codes that the box allows a variable: all of them, if it doesn't mention the variable."""
        return box[column] if column in box else frozenset(range(self.sizes[column]))

    def inside(self, boxes: Iterable[Box], columns: Mapping[int, Array]) -> Array:
        """Which configurations lie in any of the boxes. They are given as codes, for some of the variables."""
        rows = len(next(iter(columns.values())))

        def narrowed(in_box: Array, variable: int, codes: frozenset[int]) -> Array:
            if variable not in columns:
                return in_box
            return np.asarray(in_box & configurations.among(columns[variable], codes, self.sizes[variable]))

        in_any = np.zeros(rows, dtype=bool)
        for in_box in fold_each(boxes, np.ones(rows, dtype=bool), narrowed):
            in_any |= in_box
        return in_any

    def box_text(self, box: Box, most: int = 4) -> str:
        """A box as it stands in a sentence: “Class=Crew, Age=Child”."""
        terms = []
        for column, codes in list(box.items())[: most + 1]:
            variable = self.variables[column]
            values = [variable.values[code] for code in sorted(codes)]
            if isinstance(codes, Span):
                terms.append(codes.text(variable.name))
            elif len(values) == 1:
                terms.append(labels.assignment(variable.name, values[0]))
            else:
                terms.append(f"{variable.name} in {{{labels.first_few(values, most)}}}")
        return labels.first_few(terms, most)


def point(variables: Iterable[int], codes: Iterable[int]) -> Box:
    """The box that gives each of the variables one value."""
    return {variable: only(int(code)) for variable, code in zip(variables, codes, strict=True)}


@cache
def only(code: int) -> frozenset[int]:
    """The set of one code."""
    return frozenset({code})
