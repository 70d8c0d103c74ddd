"""Changing what kind of variable one is. Each function returns a new table, or raises InputError with the reason."""

from collections.abc import Sequence
from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.data.schema import BLANK, VariableKind
from nbexplorer.core.data.table import CountTable


def with_kind(table: CountTable, column: int, kind: VariableKind) -> CountTable:
    """With the values taken as nominal, ordered or dates. They stay in the order that they have."""
    variable = replace(table.variables[column], stated_kind=None)
    if kind is VariableKind.DATE and not variable.holds_dates:
        raise InputError(f"The values of “{variable.name}” are not all dates, such as 2024-03-09.")
    return table.with_variable(column, variable if variable.kind is kind else replace(variable, stated_kind=kind))


def with_order(table: CountTable, column: int, values: Sequence[str]) -> CountTable:
    """With an ordered variable whose values run like these, from least to greatest. Others may be listed too."""
    variable = table.variables[column]
    listed = dict.fromkeys(filter(None, map(variable.value_like, values)))
    unlisted = [value for value in variable.values if value not in listed]
    by_size = [variable.values[code] for code in variable.ranges]
    unranked = set(variable.values).difference(by_size) if by_size else {BLANK}
    if values and (lacking := [f"“{value}”" for value in unlisted if value not in unranked]):
        raise InputError(f"The order of “{variable.name}” lacks {labels.listing(lacking)}.")
    if values and by_size and by_size != [value for value in listed if value in by_size]:
        raise InputError(f"The values of “{variable.name}” are numbers, which are ordered by their size.")
    return with_kind(edits.reorder_values(table, column, [*listed, *unlisted]), column, VariableKind.ORDERED)
