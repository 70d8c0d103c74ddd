"""What variables and values were called at first, so that a file means the same after they are renamed or merged."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Renames, Schema, Variable


def with_name(variable: Variable, name: str) -> Variable:
    former_name, sort_name = variable.former_name or variable.name, variable.sort_name or variable.name
    return replace(variable, name=name, former_name=former_name, sort_name=sort_name)


def with_values_renamed(variable: Variable, new: Mapping[str, str]) -> Variable:
    """The variable with these values renamed, all at once. Those that get one name are merged."""

    def renamed(values: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(new.get(value, value) for value in values))

    return replace(
        variable,
        values=renamed(variable.values),
        former_values=followed(variable.former_values, variable, new),
        sort_values=renamed(variable.labels(value_order(variable))),
    )


def followed(renames: Renames, variable: Variable, new: Mapping[str, str]) -> Renames:
    """What a file's values mean once these values of the variable are renamed too."""
    kept = {was: now for was, now in renames if now in variable.codes}
    first_time = {old: old for old in new if old not in kept.values()}
    return tuple((was, new.get(now, now)) for was, now in (first_time | kept).items())


def meanings(renames: Renames, variable: Variable) -> dict[str, str]:
    """What each value of a file means now. A value that the renames say nothing of means itself."""
    renamed = {was: now for was, now in renames if now in variable.codes}
    mentioned = {*renamed, *renamed.values()}
    return renamed | {value: value for value in variable.values if value not in mentioned}


def original_values(variable: Variable) -> dict[str, str]:
    return meanings(variable.former_values, variable)


def present_values(variable: Variable) -> dict[str, str]:
    return {value: value for value in variable.values}


def preferring(first: Mapping[str, str], second: Mapping[str, str]) -> Renames:
    """The first meanings, and then the second for the names that are left."""
    return (*first.items(), *((name, value) for name, value in second.items() if name not in first))


def retyped(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """The renames that an edit to a column of cells amounts to: some value is gone, and old and new pair one to one.

    Typing one value over another is no merge, since it may be a slip that the next edit takes back.
    """
    pairs = [(old, new) for old, new in dict.fromkeys(zip(before, after, strict=True)) if old and new]
    olds, news = {old for old, _ in pairs}, {new for _, new in pairs}
    if olds == news or not len(olds) == len(news) == len(pairs):
        return {}
    return {old: new for old, new in pairs if old != new}


def value_order(variable: Variable) -> Array:
    """The codes in alphabetical order of the values before any renaming, so that a rename leaves it alone."""
    if not variable.sort_values:
        return variable.alphabetical
    in_order = [variable.codes[value] for value in variable.sort_values if value in variable.codes]
    return np.array(list(dict.fromkeys([*in_order, *variable.alphabetical])))


def variable_order(schema: Schema) -> list[int]:
    """The columns in order of their names before any renaming."""
    names = [variable.sort_name or variable.name for variable in schema.variables]
    return sorted(range(len(names)), key=names.__getitem__)
