"""Turning a variable's missing cells into a value, a value into missing cells, and adding a hidden variable."""

from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.data import edits, measurements
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK, Schema, Variable, VariableKind
from nbexplorer.core.data.table import CountTable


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
