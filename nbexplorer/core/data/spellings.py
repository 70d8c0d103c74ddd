"""What variables and values have been called, so that a file means the same after they are renamed or merged.

A spelling is all the names of one moment. A name alone is not enough: after 2→3 and 1→2, “2” has meant two things.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Renames, Schema, Variable

Spelling = dict[str, int]  # each name, with the code of its value or the column of its variable


def with_name(schema: Schema, column: int, name: str) -> Variable:
    """One of the variables, renamed."""
    variable, number = schema.variables[column], max(_rename_numbers(schema), default=0) + 1
    return replace(
        variable,
        name=name,
        former_name=variable.former_name or variable.name,
        earlier_names=(*variable.earlier_names, (variable.name, number)),
    )


def with_values_renamed(variable: Variable, new: Mapping[str, str]) -> Variable:
    """The variable with these values renamed, all at once. Those that get one name are merged."""

    def followed(renames: Renames) -> Renames:
        kept = {was: now for was, now in renames if now in variable.codes}
        first_time = {old: old for old in new if old not in kept.values()}
        return tuple((was, new.get(now, now)) for was, now in (first_time | kept).items())

    return replace(
        variable,
        values=tuple(dict.fromkeys(new.get(value, value) for value in variable.values)),
        former_values=followed(variable.former_values),
        earlier_values=tuple(map(followed, (*variable.earlier_values, ()))),
    )


def retyped(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """The renames that an edit to a column of cells amounts to: some value is gone, and equal cells are still equal."""
    pairs = [(old, new) for old, new in dict.fromkeys(zip(before, after, strict=True)) if old and new]
    became = dict(pairs)
    if len(became) < len(pairs) or became.keys() <= set(became.values()):
        return {}
    return {old: new for old, new in pairs if old != new}


def of_values(variable: Variable) -> list[Spelling]:
    """Each spelling of the values, from their file's to the present one."""
    history = filter(None, dict.fromkeys([variable.former_values, *variable.earlier_values]))
    return [*(_values_before(variable, renames) for renames in history), variable.codes]


def of_names(schema: Schema) -> list[Spelling]:
    """Each spelling of the variables' names, from their file's to the present one."""
    history = [[variable.former_name or variable.name for variable in schema.variables]]
    history += [[_name_before(each, number) for each in schema.variables] for number in _rename_numbers(schema)]
    # A variable that was added since, under a name that another had then, gives way to that other.
    renamed_last = sorted(range(len(schema.names)), key=lambda column: bool(schema.variables[column].former_name))
    return [*({names[column]: column for column in renamed_last} for names in history), schema.index]


def best_reading(readings: Sequence[Array]) -> tuple[Array, Array]:
    """What a file's texts mean, and which of them could as well be present names that mean something else.

    There is a reading for each spelling, with a code or ABSENT for each text. The best is the earliest that knows the
    most texts. Whatever it finds no text for may go by a name from another time.
    """
    best, present = max(readings, key=lambda codes: np.count_nonzero(codes != ABSENT)), readings[-1]
    known = best != ABSENT
    doubtful = known & (present != best) & (present[known] != ABSENT).all()
    for other in reversed(readings):
        best = np.where((best == ABSENT) & ~np.isin(other, best), other, best)
    return best, doubtful


def value_order(variable: Variable) -> Array:
    """The codes in alphabetical order of the values before any renaming, so that a rename leaves it alone."""
    if not variable.earlier_values:
        return variable.alphabetical
    first = _values_before(variable, variable.earlier_values[0])
    in_order = np.array(list(first.values()))[Variable(variable.name, tuple(first)).alphabetical]
    return np.array(list(dict.fromkeys([*in_order, *variable.alphabetical])))


def variable_order(schema: Schema) -> list[int]:
    """The columns in order of their names before any renaming."""
    return sorted(range(len(schema.variables)), key=lambda column: _name_before(schema.variables[column], 0))


def _values_before(variable: Variable, renames: Renames) -> Spelling:
    renamed = {was: variable.codes[now] for was, now in renames if now in variable.codes}
    codes = set(renamed.values())
    return {value: code for value, code in variable.codes.items() if code not in codes} | renamed


def _name_before(variable: Variable, number: int) -> str:
    return next((name for name, until in variable.earlier_names if until >= number), variable.name)


def _rename_numbers(schema: Schema) -> list[int]:
    return sorted(number for variable in schema.variables for _, number in variable.earlier_names)
