"""Variables whose numbers are kept beside their bins, so that they can be binned again or fitted with a curve."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import binning, bins
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Variable, VariableKind
from nbexplorer.core.data.table import CountTable

_BINS = 4
_FEW_WHOLE_NUMBERS = 6
_FEW_REPEATS = 3  # cases to a number; codes have more
_MOST_WORDS = 2  # such as a blank and "NA", among the values of a variable that still counts as numeric


@lru_cache(maxsize=64)  # the cards ask after every click
def could_be_measured(variable: Variable, cases: Fraction) -> bool:
    """Whether nearly all of its values are numbers, and not a few whole ones that recur, as codes and years do."""
    numbers = [number for number in map(bins.number_in, variable.values) if number is not None]
    if variable.stated_kind is VariableKind.NOMINAL or len(variable) - len(numbers) > _MOST_WORDS:
        return False
    hardly_repeat = len(numbers) <= cases <= _FEW_REPEATS * len(numbers)  # as in a textbook's short table
    could_be_codes = all(number.is_integer() for number in numbers) and not hardly_repeat
    return len(numbers) > (_FEW_WHOLE_NUMBERS if could_be_codes else 2)


def numeric_columns(table: CountTable) -> list[int]:
    """What “all measurements” means: the variables that are measurements, or could be."""
    cases = table.head_count
    return [at for at, each in enumerate(table.variables) if at in table.numbers or could_be_measured(each, cases)]


def as_measurement(table: CountTable, column: int) -> CountTable:
    """With a variable whose values are numbers put into bins, and its numbers kept."""
    if column in table.numbers:
        return table
    variable = table.variables[column]
    by_code = np.array([*map(bins.number_in, variable.values), None], dtype=float)  # the last is for ABSENT
    numbers = by_code[table.columns[column]]
    known = ~np.isnan(numbers)
    if not known.any():
        if bins.intervals(variable.values):
            raise InputError(f"Only the bins of “{variable.name}” were kept, not its numbers. Import the file again.")
        raise InputError(f"“{variable.name}” holds no numbers, so it is no measurement.")
    chosen = binning.choose_edges(numbers[known], table.weights[known], _BINS)
    return with_edges(replace(table, numbers={**table.numbers, column: numbers}), column, chosen)


def with_edges(table: CountTable, column: int, inner_edges: Sequence[float]) -> CountTable:
    """With a measurement divided into other bins. Values that are no number, such as a blank, come after them."""
    if not all(map(math.isfinite, inner_edges)):
        raise InputError("The edges of bins must be finite numbers.")
    limits.check(len(inner_edges) + 1, limits.VALUES, "bins")
    variable, numbers, inner_edges = table.variables[column], table.numbers[column], sorted(set(inner_edges))
    words = [value for value in variable.values if bins.interval(value) is None and bins.number_in(value) is None]
    variable = replace(variable, values=(*bins.labels_for(inner_edges), *words), stated_kind=None)
    word_codes = [variable.codes[value] if value in words else ABSENT for value in table.variables[column].values]
    codes = np.array([*word_codes, ABSENT], dtype=CODE)[table.columns[column]]
    known = ~np.isnan(numbers)
    codes[known] = np.searchsorted(inner_edges, numbers[known], side="right")
    return table.with_variable(column, variable, codes)


def cut_by_class(table: CountTable, column: int, class_column: int) -> CountTable:
    """With a measurement divided where that tells the classes apart."""
    numbers, classes = table.numbers[column], table.columns[class_column]
    rows = ~np.isnan(numbers) & (classes != ABSENT) & (table.units > 0)
    return with_edges(table, column, binning.edges_by_class(numbers[rows], classes[rows], table.weights[rows]))


def binned_like(table: CountTable, other: CountTable) -> CountTable:
    """With each measurement in the bins that it has in another table of the same variables."""
    for column in table.numbers:
        if table.variables[column] != other.variables[column]:
            table = with_edges(table, column, bins.edges_of(other.variables[column].values))
    return table


def median(table: CountTable, column: int) -> float | None:
    """The number of the middle case, or the lower of two. None if no case has a number."""
    known = ~np.isnan(table.numbers[column]) & (table.units > 0)
    if not known.any():
        return None
    return float(np.quantile(table.numbers[column][known], 0.5, weights=table.weights[known], method="inverted_cdf"))


def cell_text(table: CountTable, row: int, column: int) -> str:
    """A measurement's number, or else the row's value."""
    if column in table.numbers and not math.isnan(number := float(table.numbers[column][row])):
        return bins.float_text(number)
    return table.value(row, column)


def sorted_by_number(table: CountTable, column: int, descending: bool) -> CountTable:
    """Rows with equal numbers keep their order, and those with none come last."""
    numbers = table.numbers[column]
    return table.take(np.argsort(-numbers if descending else numbers, kind="stable"))


def without_numbers(table: CountTable, column: int) -> CountTable:
    return replace(table, numbers={other: own for other, own in table.numbers.items() if other != column})


def with_typed_numbers(
    table: CountTable, rows: Sequence[int], column: int, texts: Sequence[str]
) -> tuple[CountTable, list[str]]:
    """The table with what was typed into a measurement's cells as their numbers, and the values that those fall in."""
    variable, numbers = table.variables[column], table.numbers[column].copy()
    typed: Array = np.array([bins.number_in(labels.clean(text)) for text in texts], dtype=float)
    numbers[np.asarray(rows)] = typed
    values = []
    for text, number in zip(texts, typed, strict=True):
        if math.isnan(number) and labels.clean(text) and (text not in variable.codes or bins.interval(text)):
            raise InputError(f"{variable.name} is a measurement, so it takes a number, not “{text[:60]}”.")
        values.append(text if math.isnan(number) else bins.holding(number, variable.values) or text)
    return replace(table, numbers={**table.numbers, column: numbers}), values


def check_not_a_bin(table: CountTable, column: int, value: str) -> None:
    """Refuse an edit that would part a measurement's numbers from their bin."""
    if column in table.numbers and bins.interval(value):
        raise InputError(
            f"“{value}” is a bin of the measurement {table.names[column]}. "
            "Move its edges instead, or first make it ordered with Data › Change Kind."
        )
