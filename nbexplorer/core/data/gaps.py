"""Turning a variable's missing cells into a value, a value into missing cells, and adding a hidden variable."""

import math
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import edits, measurements
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK, Schema, Variable, VariableKind
from nbexplorer.core.data.table import CountTable

_FEWEST_CASES = 5  # in a class whose gaps are to mean something
_ACCIDENT = 0.01  # the chance, over all classes, below which gaps are no accident


def with_hidden(table: CountTable, name: str, classes: int) -> CountTable:
    """With a hidden variable whose values are 1 to `classes`, or the names that so many classes had before.

    It comes last, or in place of its namesake.
    """
    limits.check_range("number of hidden classes", classes, 1, limits.HIDDEN_CLASSES, whole=True)
    values = tuple(str(number) for number in range(1, classes + 1))
    if (known := labels.match(name, table.names)) is None:
        variable = Variable(labels.checked(name, "variable"), values, stated_kind=VariableKind.NOMINAL, is_hidden=True)
        columns = (*table.columns, np.full(len(table), ABSENT, dtype=CODE))
        return replace(table, variables=(*table.variables, variable), columns=columns)
    if (column := table.index[known]) not in table.hidden:
        raise InputError(f"The table has a variable “{known}” already. Give the hidden one another name.")
    if table.sizes[column] == classes:
        return table
    named = table.variables[column].named_classes
    values = next((each.names for each in named if len(each.names) == classes), values)
    resized = Variable(known, values, stated_kind=VariableKind.NOMINAL, is_hidden=True, named_classes=named)
    return table.with_variable(column, resized)


def check_has_truth(schema: Schema, class_column: int) -> None:
    """Refuse to score predictions of a hidden class, or to choose anything by them."""
    if class_column in schema.hidden:
        raise UndefinedError(
            f"“{schema.names[class_column]}” is hidden, so there is no true class to score a prediction against. "
            "Judge hidden classes by BIC, or choose a class that is known."
        )


def not_asked(table: CountTable, class_column: int) -> dict[int, str]:
    """The variables that some classes lack in every case, and not by accident, each with a clause that says so."""
    target, classes, cases = table.variables[class_column], table.columns[class_column], rough_cases(table)
    has_class, found = classes != ABSENT, {}
    sizes = np.bincount(classes[has_class], cases[has_class], len(target))
    for column in sorted(table.with_gaps - {class_column, *table.hidden}):
        is_known = has_class & (table.columns[column] != ABSENT)
        known = np.bincount(classes[is_known], cases[is_known], len(target))
        lacking = [
            f"“{target.values[code]}”"
            for code in np.flatnonzero((known == 0) & (sizes >= _FEWEST_CASES)).tolist()
            if _log_chance_of_none(sizes[code], known.sum(), sizes.sum()) < math.log(_ACCIDENT / len(target))
        ]
        if lacking:
            wherever = f"wherever “{target.name}” is {labels.listing(lacking, 'or')}"
            found[column] = f"“{table.names[column]}” is missing {wherever}"
    return found


def _log_chance_of_none(size: float, known: float, total: float) -> float:
    """That a class of this size gets none of the known cells if they fall at random, as in Fisher's exact test."""
    others = total - size
    spare = max(0, others - known)
    return math.lgamma(others + 1) - math.lgamma(spare + 1) + math.lgamma(spare + size + 1) - math.lgamma(total + 1)


def rough_cases(table: CountTable) -> Array:
    """Roughly how many cases each row stands for. A respondent is one, whatever the weight."""
    if table.weighting:
        return np.ones(len(table))
    return np.asarray(table.units if table.scale == 1 else table.units.astype(object) / table.scale, dtype=float)


def missing_as_value(table: CountTable, column: int) -> CountTable:
    """With the variable's missing cells counted as the value “(blank)”."""
    variable, codes = table.variables[column], table.columns[column]
    edits.check_not_hidden(table, column)
    if column not in table.with_gaps:
        raise InputError(f"No cell of “{variable.name}” is missing.")
    if BLANK not in variable.codes:
        variable = replace(variable, values=(*variable.values, BLANK))
    return table.with_variable(column, variable, np.where(codes == ABSENT, variable.codes[BLANK], codes))


def value_as_missing(table: CountTable, column: int, value: str) -> CountTable:
    """With the cells that have this value made missing. Their rows stay."""
    variable = table.variables[column]
    edits.check_not_hidden(table, column)
    if value not in variable.codes:
        raise InputError("Put the cursor on the value that is to be missing.")
    measurements.check_not_a_bin(table, column, value)
    if len(variable) == 1:
        raise InputError(f"“{value}” is the only value of {variable.name}. Use Leave Out Variable instead.")
    rest = replace(variable, values=tuple(other for other in variable.values if other != value))
    new_codes = np.array([*(rest.codes.get(each, ABSENT) for each in variable.values), ABSENT], dtype=CODE)
    return table.with_variable(column, rest, new_codes[table.columns[column]])
