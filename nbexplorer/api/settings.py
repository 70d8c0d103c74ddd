"""The arguments of `fit`, checked and put as the core takes them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from nbexplorer.api.arguments import wrong_type
from nbexplorer.core import graph
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.stated import AUTO, Auto, LabelledCosts

UNSTATED: Any = ...  # the default of a keyword for which None means something else, or nothing


def pseudo_count(value: object) -> Fraction:
    return parse_count(str(value), "pseudo-count")


def alpha(value: object) -> Fraction | Auto:
    return AUTO if is_auto(value) else pseudo_count(value)


def is_auto(value: object) -> bool:
    return isinstance(value, str) and value == AUTO


def costs(value: object) -> list[list[float]] | LabelledCosts:
    """A DataFrame is read by its labels, and anything else by position."""
    try:
        rows: list[list[float]] = np.atleast_2d(np.asarray(value, dtype=float)).tolist()
    except (TypeError, ValueError):
        raise wrong_type("costs", value, "a pair of numbers, or a matrix") from None
    if not isinstance(value, pd.DataFrame):
        return rows
    if value.index.has_duplicates or value.columns.has_duplicates:
        raise InputError("A label of the costs is repeated.")
    predicted = list(map(str, value.columns))
    return {str(actual): dict(zip(predicted, row, strict=True)) for actual, row in zip(value.index, rows, strict=True)}


def arcs(value: object) -> tuple[graph.Arc, ...]:
    if isinstance(value, str):
        return graph.parse_arcs(value)
    pairs = list(value.to_numpy()) if isinstance(value, pd.DataFrame) else value
    if isinstance(pairs, Iterable):
        pairs = list(pairs)
        if all(np.shape(pair) == (2,) for pair in pairs):
            return tuple((str(source), str(target)) for source, target in pairs)
    raise wrong_type("arcs", value, 'text such as "A->B, B->C", or a list of pairs')
