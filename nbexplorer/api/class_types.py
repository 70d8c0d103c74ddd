"""Predictions in the type that a DataFrame's class column has."""

from typing import Any

import pandas as pd

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data.schema import BLANK, Variable
from nbexplorer.io.cells.frames import cell_text, elements


def class_examples(source: object, name: str) -> "pd.Series[Any] | None":
    """The distinct cells of a DataFrame's class column, if it has any."""
    if not isinstance(source, pd.DataFrame):
        return None
    headings = [labels.clean(cell_text(heading)) for heading in source.columns]
    if (heading := labels.match(name, headings)) is None:
        return None
    examples = source.iloc[:, headings.index(heading)].dropna().drop_duplicates()
    return examples if len(examples) else None


def in_type_of(examples: "pd.Series[Any] | None", predicted: "pd.Series[Any]", variable: Variable) -> "pd.Series[Any]":
    """The predicted values, spelled and typed like the examples. A tie and an undefined answer are missing.

    That is NaN and never pd.NA, so that `==` is False there and an accuracy counts them as wrong.
    """
    own = {} if examples is None else _cells_by_value(examples, variable)
    typed = predicted.map(own or {value: value for value in variable.values})
    if examples is None or not own:
        return typed
    if isinstance(examples.dtype, pd.CategoricalDtype):
        return typed.astype(examples.dtype) if set(own.values()) <= set(examples.cat.categories) else typed
    return typed if typed.hasnans else typed.astype(examples.dtype)


def _cells_by_value(examples: "pd.Series[Any]", variable: Variable) -> dict[str, Any]:
    """The cell that each value would be. Empty if the values are not of the examples' type, as bins are no numbers."""
    cells = list(elements(examples.cat.categories if isinstance(examples.dtype, pd.CategoricalDtype) else examples))
    seen = {variable.value_like(cell_text(cell)): cell for cell in cells}
    own = {value: seen.get(value, _like(cells[0], value)) for value in variable.values if value != BLANK}
    return {} if any(cell is None for cell in own.values()) else own


def _like(example: object, value: str) -> object:
    """A value that no cell has, in the example's type. None if it can't be."""
    if pd.api.types.is_bool(example):
        return {"true": True, "false": False}.get(value.casefold())
    if not pd.api.types.is_number(example):
        return value if isinstance(example, str) else None
    number = parse_number(value)
    if number is None or (pd.api.types.is_integer(example) and number.denominator > 1):
        return None
    return int(number) if pd.api.types.is_integer(example) else float(number)
