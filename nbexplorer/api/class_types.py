"""Predictions in the type that a DataFrame's class column has."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import BLANK, Variable
from nbexplorer.core.models import Models
from nbexplorer.io.cells.frames import cell_text, elements


def class_examples(source: object, name: str) -> ExtensionArray | None:
    """The distinct cells of a DataFrame's class column, if it has any."""
    if not isinstance(source, pd.DataFrame):
        return None
    headings = [labels.clean(cell_text(heading)) for heading in source.columns.tolist()]
    if (heading := labels.match(name, headings)) is None:
        return None
    examples = source.iloc[:, headings.index(heading)].array.unique().dropna()
    return examples if len(examples) else None


class TypedClasses:
    """The values of the class, spelled and typed like some examples of its cells."""

    def __init__(self, models: Models, examples: ExtensionArray | None) -> None:
        variable = models.schema.variables[models.class_column]
        own = {} if examples is None else _cells_by_value(examples, variable)
        self._dtype = examples.dtype if own and examples is not None else None
        self._cells = [own.get(value, np.nan) for value in variable.values] if own else list(variable.values)
        self._is_missing = np.array([*(bool(own) and value not in own for value in variable.values), True])
        if isinstance(self._dtype, pd.CategoricalDtype) and not set(own.values()) <= set(self._dtype.categories):
            self._dtype = None

    def take(self, codes: Array) -> "pd.Index[Any]":
        """The classes with these codes. A higher code is a tie or an undefined answer, and is missing.

        That is NaN and never pd.NA, so that `==` is False there and an accuracy counts them as wrong.
        """
        codes = np.minimum(codes, len(self._cells))
        if self._dtype is None or isinstance(self._dtype, pd.CategoricalDtype) or self._is_missing.take(codes).any():
            return self._with_gaps.take(codes)
        return self._without_gaps.take(codes)

    @cached_property
    def _with_gaps(self) -> "pd.Index[Any]":
        dtype = self._dtype if isinstance(self._dtype, pd.CategoricalDtype) else None
        return pd.Index([*self._cells, np.nan], dtype=dtype, tupleize_cols=False)

    @cached_property
    def _without_gaps(self) -> "pd.Index[Any]":
        """Another cell holds the place of a missing one, which the type may have no room for."""
        stand_in = self._cells[int(self._is_missing.argmin())]
        cells = [stand_in if self._is_missing[code] else cell for code, cell in enumerate(self._cells)]
        return pd.Index(cells, dtype=self._dtype, tupleize_cols=False)


def _cells_by_value(examples: ExtensionArray, variable: Variable) -> dict[str, Any]:
    """The cell that each value would be. Empty if the values are not of the examples' type, as bins are no numbers."""
    cells = list(elements(examples.categories if isinstance(examples, pd.Categorical) else examples))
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
