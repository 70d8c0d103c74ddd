"""A table of results, ready to be shown or exported. Cells stay exact until then."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from nbexplorer.core.basics.formats import (
    UNDEFINED,
    count_text,
    number_text,
    probability_in_full,
    probability_text,
    size_text,
)
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data.bins import float_text
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY

_BLOCK_ROWS = 10_000
_MANY_ROWS = 100
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly


class Kind(Enum):
    TEXT = auto()
    COUNT = auto()  # exact: an int or a Fraction
    PROBABILITY = auto()  # a Fraction or a float
    NUMBER = auto()  # a float, or a Fraction that is shown as one
    AMOUNT = auto()  # a float that is usually whole, such as cases with ties shared out
    MEASUREMENT = auto()  # a float, shown with all its digits
    PERCENT = auto()  # a float out of 100


def count_kind(is_weighted: bool) -> Kind:
    """Counts are shown as they were typed. Weighted ones have been scaled, so their last digits mean nothing."""
    return Kind.NUMBER if is_weighted else Kind.COUNT


class Entries(Protocol):
    """A list, or anything that makes its cells on demand. A cell of any kind may be a str, such as UNDEFINED."""

    def __len__(self) -> int: ...
    def __getitem__(self, row: int, /) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of one variable's values, held as codes."""

    variable: Variable
    codes: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int, /) -> str:
        return "" if self.codes[row] < 0 else self.variable.values[int(self.codes[row])]

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BLOCK_ROWS):
            yield from self.variable.labels(self.codes[start : start + _BLOCK_ROWS])


@dataclass(frozen=True, eq=False)
class CodedCells:
    """A column that holds each distinct cell once: row i has `distinct[codes[i]]`."""

    distinct: Sequence[Any]
    codes: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int, /) -> Any:
        return self.distinct[int(self.codes[row])]

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self), _BLOCK_ROWS):
            yield from map(self.distinct.__getitem__, self.codes[start : start + _BLOCK_ROWS].tolist())


@dataclass(frozen=True, eq=False)
class Exponentials:
    """A column of probabilities that is held as logarithms, so that none underflows. NaN is undefined."""

    logs: Array

    def __len__(self) -> int:
        return len(self.logs)

    def __getitem__(self, row: int, /) -> float | Decimal | str:
        log = float(self.logs[row])
        return UNDEFINED if math.isnan(log) else from_log(log)

    def __iter__(self) -> Iterator[float | Decimal | str]:
        floats = self.floats()
        cells: list[float | Decimal | str] = floats.tolist()
        for row in np.flatnonzero(~(floats > 1e-300)).tolist():
            cells[row] = self[row]
        return iter(cells)

    def floats(self) -> Array:
        """What `from_log` gives, as floats. Most are rounded to its 15 digits all at once."""
        if len(self) < _MANY_ROWS:
            return np.array([float(from_log(log)) for log in self.logs.tolist()])
        p = np.exp(self.logs)
        with np.errstate(invalid="ignore"):
            scales = _POWERS_OF_TEN.take(15 + (self.logs / -math.log(10)).astype(np.intp), mode="clip")
        scaled = p * scales
        digits = np.rint(scaled)
        floats = digits / scales
        # The others are too small for a power of ten, or lie halfway between two roundings.
        others = np.flatnonzero(((scaled < 1e14) & (self.logs > -np.inf)) | (np.abs(digits - scaled) == 0.5))
        logs, places = np.unique(self.logs[others], return_inverse=True)
        floats[others] = np.array([float(from_log(log)) for log in logs.tolist()])[places]
        return np.asarray(floats)


@dataclass(frozen=True, eq=False)
class NumberCells:
    """A column of Python numbers, held as an array, which takes a fraction of a list's memory."""

    numbers: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int, /) -> Any:
        return self.numbers.item(row)

    def __iter__(self) -> Iterator[Any]:
        return map(self.numbers.item, range(len(self)))


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: Entries
    kind: Kind = Kind.TEXT
    key: str | None = None  # for programs, where the heading is ours and not the user's

    def text(self, row: int) -> str:
        """The cell as the screen shows it."""
        cell = self.cells[row]
        if isinstance(cell, str):
            return REGISTRY[cell].title if self.key == "model" and cell in REGISTRY else cell
        if self.kind is Kind.MEASUREMENT:
            return float_text(cell)
        if self.kind is Kind.PERCENT:
            return f"{cell:.1f}%"
        if self.kind is Kind.AMOUNT:
            return f"{cell:,.2f}".rstrip("0").rstrip(".")
        if self.kind is Kind.COUNT:
            return size_text(cell) if isinstance(cell, int) else count_text(cell)
        return probability_text(Fraction(cell)) if self.kind is Kind.PROBABILITY else number_text(float(cell))

    def in_full(self, row: int) -> str:
        """The cell with more digits, and with its fraction where that is short."""
        cell = self.cells[row]
        if isinstance(cell, Fraction) and self.kind is Kind.PROBABILITY:
            return probability_in_full(cell)
        is_rounded = isinstance(cell, float) or (isinstance(cell, Fraction) and self.kind is Kind.NUMBER)
        return f"{float(cell):.12g}" if is_rounded else self.text(row)

    def take(self, rows: Array) -> "Column":
        cells = self.cells
        if isinstance(cells, Labels):
            return replace(self, cells=Labels(cells.variable, cells.codes[rows]))
        return replace(self, cells=cells.take(rows) if isinstance(cells, Ratios) else [cells[row] for row in rows])


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    columns: Sequence[Column]
    note: str = ""
    footnote: str = ""  # unlike the note, it is exported with the table

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def part(self, rows: Array, columns: Sequence[int]) -> "Sheet":
        return replace(self, columns=[self.columns[column].take(rows) for column in columns], footnote="")


def value_columns(variables: Sequence[Variable], codes: Sequence[Array]) -> list[Column]:
    return [Column(v.name, Labels(v, column)) for v, column in zip(variables, codes, strict=True)]


def case_columns(table: CountTable) -> list[Column]:
    """The values in each of a table's rows: for a measurement its number, and not its bin."""
    columns = value_columns(table.variables, table.columns)
    for at, numbers in table.numbers.items():
        values = zip(numbers.tolist(), columns[at].cells, strict=True)
        cells = [value if math.isnan(number) else number for number, value in values]
        columns[at] = Column(columns[at].heading, cells, Kind.MEASUREMENT)
    return columns


def model_column(key: str, cells: Entries) -> Column:
    """A column of one model's probabilities."""
    return Column(REGISTRY[key].title, cells, Kind.PROBABILITY, key)


def from_rows(
    title: str, layout: Sequence[tuple[str, str, Kind]], rows: Sequence[Sequence[Any]], note: str = ""
) -> Sheet:
    """A sheet of these rows. `layout` gives each column's heading, key and kind."""
    columns = [Column(heading, [row[i] for row in rows], kind, key) for i, (heading, key, kind) in enumerate(layout)]
    return Sheet(title, columns, note)
