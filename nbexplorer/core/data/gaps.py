"""Turning a variable's missing cells into a value, and a value into missing cells."""

from dataclasses import replace

import numpy as np

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import measurements
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK
from nbexplorer.core.data.table import CountTable


def missing_as_value(table: CountTable, column: int) -> CountTable:
    """With the variable's missing cells counted as the value “(blank)”."""
    variable, codes = table.variables[column], table.columns[column]
    if column not in table.with_gaps:
        raise InputError(f"No cell of “{variable.name}” is missing.")
    if BLANK not in variable.codes:
        variable = replace(variable, values=(*variable.values, BLANK))
    return table.with_variable(column, variable, np.where(codes == ABSENT, variable.codes[BLANK], codes))


def value_as_missing(table: CountTable, column: int, value: str) -> CountTable:
    """With the cells that have this value made missing. Their rows stay."""
    variable = table.variables[column]
    if value not in variable.codes:
        raise InputError("Put the cursor on the value that is to be missing.")
    measurements.check_not_a_bin(table, column, value)
    if len(variable) == 1:
        raise InputError(f"“{value}” is the only value of {variable.name}. Use Leave Out Variable instead.")
    rest = replace(variable, values=tuple(other for other in variable.values if other != value))
    new_codes = np.array([*(rest.codes.get(each, ABSENT) for each in variable.values), ABSENT], dtype=CODE)
    return table.with_variable(column, rest, new_codes[table.columns[column]])
