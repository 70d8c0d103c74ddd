"""A sheet's cells at full precision, as every export but LaTeX writes them."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.numbers import exact_text, full_precision
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.present.sheet import Column, Kind, Sheet

_BLOCK_ROWS = 2_000


def headings(sheet: Sheet) -> list[str]:
    return labels.distinct(column.heading for column in sheet.columns)


def values(column: Column) -> Iterable[Any]:
    """Return each cell as text, as an int or Fraction if it is a count, or else as a float or Decimal."""
    cells = column.cells
    if column.kind is Kind.TEXT:
        return cells
    if isinstance(cells, Ratios):  # these two ways spare making a Fraction for every row
        if cells.denominator == 1 and column.kind is not Kind.PROBABILITY:
            return cells.numerators
        if column.kind is not Kind.COUNT:
            return cells.decimals()
    return map(_count if column.kind is Kind.COUNT else _real, cells)


def rows(sheet: Sheet, columns: Iterable[Iterable[Any]]) -> Iterator[tuple[Any, ...]]:
    """Yield the rows that the `columns` of this sheet make, and report the progress."""
    for done, row in enumerate(zip(*columns, strict=True)):
        if done % _BLOCK_ROWS == 0:
            progress.report(done / len(sheet))
        yield row


def number_text(number: int | float | Decimal | Fraction) -> str:
    """Return text that reads back as the same number."""
    if isinstance(number, int):
        return str(Decimal(number))  # str() refuses an int of over 4,300 digits
    if isinstance(number, Fraction):
        return exact_text(number)
    return str(number).lower().removesuffix(".0")


def _count(cell: Any) -> Any:
    return int(cell) if isinstance(cell, Fraction) and cell.denominator == 1 else cell


def _real(cell: Any) -> Any:
    return full_precision(cell.numerator, cell.denominator) if isinstance(cell, Fraction) else cell
