"""A file of cases to test on, in place of folds, and what its names mean now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from nbexplorer.core.data import spellings
from nbexplorer.core.data.schema import Renames, Schema, Variable


@dataclass(frozen=True)
class Naming:
    """What a file calls one variable and its values."""

    variable: str  # its present name
    headings: tuple[str, ...]  # the first that the file has is the variable's column
    values: Renames


def namings_for(schema: Schema, known: Sequence[Naming]) -> list[Naming]:
    """A naming for each variable. One that was added since goes by its own name, unless that is another's column."""
    by_name = {naming.variable: naming for naming in known if naming.variable in schema.index}
    taken = {heading for naming in by_name.values() for heading in naming.headings}
    for variable in schema.variables:
        if variable.name not in by_name:
            headings = () if variable.name in taken else (variable.name,)
            by_name[variable.name] = Naming(variable.name, headings, tuple(spellings.present_values(variable).items()))
    return [by_name[name] for name in schema.names]


@dataclass(frozen=True)
class HeldOutFile:
    """It is kept as it was read, so that it follows edits to the table's variables and travels with a project."""

    name: str
    content: bytes = field(repr=False)
    # These four are the reader's options of the same names.
    header: bool = True
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    missing_as_value: bool = False
    namings: tuple[Naming, ...] = ()  # settled when the file is attached
    notices: tuple[str, ...] = ()  # on any choice of names that was made then
    keep_case: bool = False  # as in formats 1 and 2, where “no.” is not “no”
    may_be_weighted: bool = True  # but not in a project that was saved with its weights ignored

    def with_variable_renamed(self, schema: Schema, column: int, name: str) -> Self:
        namings = namings_for(schema, self.namings)
        namings[column] = replace(namings[column], variable=name)
        return replace(self, namings=tuple(namings))

    def with_values_renamed(self, schema: Schema, column: int, new: Mapping[str, str]) -> Self:
        namings = namings_for(schema, self.namings)
        namings[column] = _followed(namings[column], schema.variables[column], new)
        return replace(self, namings=tuple(namings))


def _followed(naming: Naming, variable: Variable, new: Mapping[str, str]) -> Naming:
    # A value that is newer than the file may have been mistyped, so its corrected name means it too.
    known = {now for _, now in naming.values}
    corrected = {now: now for old, now in new.items() if old not in known and now not in variable.codes}
    followed = dict(spellings.followed(naming.values, variable, new))
    return replace(naming, values=spellings.preferring(followed, corrected))
