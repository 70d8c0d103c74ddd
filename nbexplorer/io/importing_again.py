"""What the user has renamed, merged, reordered and left out since importing, so that importing again can keep it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.data import bins, dates, edits, gaps, measurements
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import Data
from nbexplorer.core.study.state import Study
from nbexplorer.io.importing import Imported, file_columns, first_name, import_table
from nbexplorer.io.project import Origin
from nbexplorer.io.tables import ColumnRole


def left_out(origin: Origin, edited: Data) -> list[str]:
    """The file's columns that the import left out, and the variables that have been left out since."""
    present = set(map(first_name, edited.variables))
    return [name for heading, name in origin.columns if heading not in present]


def class_in(edited: Data, imported: Imported) -> str:
    """The name that the imported class has after edits. If they left it out, the last variable is the class."""
    wanted = first_name(imported.data.variable(imported.class_name))
    return next((variable.name for variable in edited.variables if first_name(variable) == wanted), edited.names[-1])


@dataclass(frozen=True)
class VariableEdit:
    as_read: Variable
    as_edited: Variable | None  # None if it has been left out
    is_column: bool  # unlike the variables of a cross-tab, which the import settings can't leave out

    @property
    def is_renamed(self) -> bool:
        return self.as_edited is not None and self.as_edited.name != self.as_read.name


@dataclass(frozen=True)
class TableEdits:
    """The import settings take over the columns' names and roles. The rest is applied to the table that they give."""

    imported: Imported
    edited: Data
    brought_back: str = ""  # a variable that was left out, and no longer is

    @property
    def variables(self) -> list[VariableEdit]:
        edited = {first_name(variable): variable for variable in self.edited.variables}
        columns = _column_names(self.imported)
        return [
            VariableEdit(variable, edited.get(first_name(variable)), variable.name in columns)
            for variable in self.imported.data.variables
        ]

    @property
    def go_beyond_settings(self) -> bool:
        """Whether there are edits that no import setting shows, such as merged values."""
        return self.applied_to(self.imported) is not self.imported.data

    @property
    def are_all(self) -> bool:
        """Whether nothing else was done to the table, such as typing a count, which importing again would lose."""
        again = self.applied_to(self.imported, to_columns=True)
        if again.measured and not self.edited.measured:  # only the bins were kept
            again = replace(again.counts(), numbers={}).merged(keep_numbers=True)
        return again.same_as(self.edited)

    def name_as_read(self, name: str) -> str | None:
        """The name that an edited variable was imported under, unless it has been added since."""
        for edit in self.variables:
            if edit.as_edited and edit.as_edited.name == name:
                return edit.as_read.name
        return None

    def applied_to(self, imported: Imported, to_columns: bool = False) -> Data:
        """The new data with the edits that still apply. Columns are renamed and left out only with `to_columns`."""
        data = imported.data
        for edit, name in self._counterparts(imported):
            column, is_mine = data.index[name], to_columns or not edit.is_column
            if edit.as_edited is None:
                if is_mine and name != self.brought_back and data.has_whole_cases and len(data.variables) > 1:
                    data = edits.remove_variable(data.counts(), column)
            else:
                data = _with_values_edited(data, column, edit.as_read, edit.as_edited)
        renamed = {
            name: edit.as_edited.name
            for edit, name in self._counterparts(imported)
            if edit.as_edited and edit.is_renamed and name == edit.as_read.name and (to_columns or not edit.is_column)
        }
        return self._with_hidden(_with_variables_renamed(data, renamed))

    def _with_hidden(self, data: Data) -> Data:
        """No file has a hidden variable, so each comes over from the edited table, with its classes' names."""
        for variable in (self.edited.variables[column] for column in sorted(self.edited.hidden)):
            if data.has_whole_cases and not labels.match(variable.name, data.names):
                data = gaps.with_hidden(data.counts(), variable.name, len(variable))
                data = data.with_variable(len(data.variables) - 1, variable)
        return data

    def following_renames(self, study: Study, imported: Imported, data: Data) -> Study:
        """The study with its variables named as in the new `data`, so that queries and arcs keep their meaning."""
        final_names = {first_name(variable): variable.name for variable in data.variables}
        names = {}
        for edit, name in self._counterparts(imported):
            final_name = final_names.get(first_name(imported.data.variable(name)))
            if edit.as_edited and final_name:
                names[edit.as_edited.name] = final_name
        taken = set(study.schema.names) - names.keys()
        renames = [(study.schema.index[old], new) for old, new in names.items() if new != old and new not in taken]
        for column, _ in renames:  # two variables may have swapped their names
            study = study.with_variable_renamed(column, uuid4().hex)
        for column, new in renames:
            study = study.with_variable_renamed(column, new)
        return study

    def _counterparts(self, imported: Imported) -> list[tuple[VariableEdit, str]]:
        """Each edit with the name that its variable has in the new import, if it is still there."""
        unclaimed = {first_name(variable): variable for variable in imported.data.variables}
        pairs, lost = [], []
        for edit in self.variables:
            if variable := unclaimed.pop(first_name(edit.as_read), None):
                pairs.append((edit, variable.name))
            elif not edit.is_column:
                lost.append(edit)
        # A cross-tab's variables are named by a setting that may have changed, so they are known by their values.
        columns = _column_names(imported)
        for edit in lost:
            for key, variable in unclaimed.items():
                if variable.name not in columns and variable.codes.keys() & edit.as_read.codes.keys():
                    pairs.append((edit, unclaimed.pop(key).name))
                    break
        return pairs


def import_with_column(origin: Origin, name: str) -> Imported:
    """Import again, with a column that was left out. One of dates gives its month, as no new case has an old date."""
    options = origin.options
    options = replace(options, roles=tuple(role for role in options.roles if role[0] != name))
    if options != origin.options:  # it was the user who left it out
        imported = import_table(replace(origin, options=options))
        if name in imported.data.index:
            return imported
    columns = file_columns(origin.source, options)
    names = options.names if len(options.names) == len(columns) else [""] * len(columns)
    if any(column.holds_dates for new, column in zip(names, columns, strict=True) if (new or column.heading) == name):
        options = replace(options, dates=(*options.dates, (name, "month")))
    else:
        options = replace(options, roles=(*options.roles, (name, ColumnRole.VARIABLE)))
    return import_table(replace(origin, options=options))


def date_part_of(variable: Variable, origin: Origin) -> tuple[str, str] | None:
    """The column of dates that a variable comes from, if it does, and the part: "" for the whole date."""
    column, _, part = first_name(variable).rpartition("_")
    if part in dates.PARTS and (column, part) in origin.options.dates:
        return column, part
    return (first_name(variable), "") if variable.holds_dates and not origin.options.crosstab else None


def import_with_date_part(origin: Origin, column: str, old: str, new: str) -> Imported:
    options = origin.options
    if options.class_variable == (f"{column}_{old}" if old else column):
        options = replace(options, class_variable=f"{column}_{new}")
    parts = (*(each for each in options.dates if each != (column, old)), (column, new))
    return import_table(replace(origin, options=replace(options, dates=parts)))


def _column_names(imported: Imported) -> set[str]:
    """The names of the variables that are each one column of the file."""
    reading = imported.reading
    if reading is None or reading.options.crosstab:
        return set()
    return {column.name for column in reading.columns if column.role in (ColumnRole.VARIABLE, ColumnRole.BINNED)}


def _with_variables_renamed(data: Data, renamed: dict[str, str]) -> Data:
    if len({renamed.get(name, name) for name in data.names}) < len(data.names):
        return data  # the settings have given one of the names to another variable
    for column, variable in enumerate(data.variables):
        if variable.name in renamed:
            variable = replace(variable, name=renamed[variable.name], former_name=first_name(variable))
            data = data.with_variable(column, variable)
    return data


def _with_values_edited(data: Data, column: int, as_read: Variable, as_edited: Variable) -> Data:
    variable = data.variables[column]
    if column in data.measured and variable.values == as_read.values != as_edited.values:
        edges = bins.edges_of(as_edited.values)
        rebinned = measurements.with_edges(data.counts(), column, edges)
        if rebinned.variables[column].values == as_edited.values and not as_edited.former_values:
            return rebinned
    renamed = _renames_that_apply(variable, as_read, as_edited)
    new_names = [renamed.get(value, value) for value in variable.values]
    values = tuple(dict.fromkeys(new_names))
    if data.has_whole_cases and set(values) == set(as_edited.values):
        values = as_edited.values  # in the user's order
    kind = variable.stated_kind if as_edited.stated_kind == as_read.stated_kind else as_edited.stated_kind
    if not renamed and (values, kind) == (variable.values, variable.stated_kind):
        return data
    edited = replace(
        variable,
        values=values,
        former_values=tuple(renamed.items()),
        sort_values=as_edited.sort_values,
        stated_kind=kind,
    )
    if not data.has_whole_cases:
        return data.with_variable(column, edited) if len(edited) == len(variable) else data
    table = data.counts()
    new_codes = np.array([*(edited.codes[name] for name in new_names), ABSENT])  # ABSENT is −1, the last place
    if renamed.keys() & {value for value in variable.values if bins.interval(value)}:
        table = measurements.without_numbers(table, column)
    return table.with_variable(column, edited, new_codes[table.columns[column]]).merged(keep_numbers=True)


def _renames_that_apply(variable: Variable, as_read: Variable, as_edited: Variable) -> dict[str, str]:
    """The new name of each of the variable's values that was renamed or merged."""
    merged: dict[str, list[str]] = defaultdict(list)
    for old, new in as_edited.former_values:
        if old in as_read.codes:
            merged[new].append(old)
    renamed: dict[str, str] = {}
    for new, parts in merged.items():
        present = [part for part in parts if part in variable.codes]
        # A name for several bins would mislead if it stood for only some of them.
        if present == parts or not any(map(bins.interval, parts)):
            renamed |= dict.fromkeys(present, new)
    untouched = variable.codes.keys() - renamed.keys()
    return {old: new for old, new in renamed.items() if new not in untouched}
