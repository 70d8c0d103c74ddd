"""Edits to a count table. Each returns a new table, or raises InputError with the reason.

As in a file, a value exists only while some row lists it. So a corrected typo does not linger as a value with
count 0, which would change the smoothed probabilities.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, measurements, spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK, NOT_TICKED, Variable
from nbexplorer.core.data.table import CountTable

_GRID = 10_000  # up to this many configurations, new variables and values get a row for each


class CellError(InputError):
    """A bad entry, with the cell that it was meant for."""

    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.row = row
        self.column = column


def new_variable(name: str, values: Iterable[str], taken: Iterable[str] = ()) -> Variable:
    accepted: dict[str, None] = {}
    for value in values:
        accepted[labels.checked(value, "value", accepted)] = None
    return Variable(labels.checked(name, "variable", taken), tuple(accepted))


def new_table(variables: Sequence[Variable]) -> CountTable:
    """Return a table of zeros that lists every configuration, or just every value if those are too many."""
    columns = tuple(np.zeros(0, dtype=CODE) for _ in variables)
    return _laid_out(CountTable(tuple(variables), columns, np.zeros(0, dtype=np.int64)))


def set_cells(table: CountTable, rows: Sequence[int], texts: dict[int, Sequence[str]]) -> CountTable:
    """Type each column's texts into these rows. Counts are the last column; rows past the end are added."""
    before, extra = table, max(rows) + 1 - len(table)
    if extra > 0:
        if not texts.keys() >= set(range(len(table.variables))):
            raise InputError(f"The pasted cells need {labels.counted(extra, 'more row')}. Add rows first.")
        table = _with_rows(table, [np.zeros(extra, dtype=CODE)] * len(table.variables))
    for column, entries in progress.track(list(texts.items())):
        if column == len(table.variables):
            table = _set_counts(table, rows, entries)
        else:
            table = _set_values(table, rows, column, entries)
    columns = [column for column in texts if column < len(table.variables)]
    table = _without_unlisted_values(table, columns)
    return _remembering_renames(before, table, columns[0]) if len(texts) == len(columns) == 1 else table


def paste(table: CountTable, rows: Sequence[int], columns: Sequence[int], block: Sequence[Sequence[str]]) -> CountTable:
    """Paste rows of cells from the selection's first cell on, without their headings. One cell fills the selection."""
    if len(block) == 1 and len(block[0]) == 1:
        return set_cells(table, rows, dict.fromkeys(columns, [block[0][0]] * len(rows)))
    first = columns[0]
    if len(block) > 1 and _is_heading(block[0], table.names[first:]):
        block = block[1:]
    if not block:
        raise InputError("The clipboard holds no cells.")
    width = len(block[0])
    if any(len(cells) != width for cells in block):
        raise InputError("The pasted rows don't all have the same number of cells.")
    if first + width > len(table.variables) + 1:
        raise InputError(f"The {width} pasted columns don't fit here. Try Edit › Paste as New Table.")
    texts: dict[int, Sequence[str]] = {first + i: [cells[i] for cells in block] for i in range(width)}
    return set_cells(table, range(rows[0], rows[0] + len(block)), texts)


def zero_counts(table: CountTable, rows: Array) -> CountTable:
    return table.with_units(rows, np.zeros(len(rows), dtype=np.int64)).at_effective_size()


def add_row(table: CountTable) -> CountTable:
    """Add a row with count 0: the first configuration that has none, or else a copy of the last row's values."""
    if table.configuration_count <= _GRID:
        missing = _missing_configurations(table)
        if len(missing[0]):
            return _with_rows(table, configurations.take(missing, slice(1)))
    if len(table) == 0:
        return _with_rows(table, [np.zeros(1, dtype=CODE) for _ in table.columns])
    return _with_rows(table, [column[-1:] for column in table.columns])


def remove_rows(table: CountTable, rows: Array) -> CountTable:
    keep = np.ones(len(table), dtype=bool)
    keep[rows] = False
    return _without_unlisted_values(table.take(keep).at_effective_size(), range(len(table.variables)))


def list_missing_combinations(table: CountTable) -> CountTable:
    return _with_rows(table, _missing_configurations(table))


def list_every_value(table: CountTable) -> CountTable:
    """Add rows with count 0 for the values that no row lists, so that a file keeps those values."""
    unlisted = [np.flatnonzero(~_listed(table, column)) for column in range(len(table.variables))]
    rows = max((len(unlisted[column]) for column in table.observable), default=0)
    return _with_rows(table, [np.resize(codes, rows) for codes in unlisted]) if rows else table


def with_values_in_use(table: CountTable, but: Collection[str] = ()) -> CountTable:
    """Return a filtered table as a file of just its cases would have it, so that no value left out is a parameter."""
    for column, variable in enumerate(table.variables if table.filter else ()):
        if column not in table.hidden and variable.name not in but and not (listed := _listed(table, column)).all():
            table = _recoded(table, column, list(variable.labels(np.flatnonzero(listed))) or variable.values[:1])
    return table


def sort_rows(table: CountTable, column: int, descending: bool) -> CountTable:
    """Sort by one column. Rows that are equal in it keep their order, so sorts can be combined."""
    if column == len(table.variables):
        keys = table.units
    else:
        keys = table.variables[column].ranks.astype(CODE)[table.columns[column]]
    return table.take(np.argsort(-keys if descending else keys, kind="stable"))


def add_variable(table: CountTable, variable: Variable, position: int) -> CountTable:
    """Insert a variable. The cases already in the table take its first value."""
    variables, columns = list(table.variables), list(table.columns)
    variables.insert(position, variable)
    columns.insert(position, np.zeros(len(table), dtype=CODE))
    numbers = {column + 1 if column >= position else column: own for column, own in table.numbers.items()}
    return _laid_out(replace(table, variables=tuple(variables), columns=tuple(columns), numbers=numbers))


def remove_variable(table: CountTable, column: int) -> CountTable:
    """Sum the variable out: rows that differ only in it become one."""
    return table.select([other for other in range(len(table.variables)) if other != column]).merged(keep_numbers=True)


def rename_variable(table: CountTable, column: int, name: str) -> CountTable:
    variable = table.variables[column]
    name = labels.checked(name, "variable", set(table.names) - {variable.name})
    return table.with_variable(column, spellings.with_name(variable, name))


def add_value(table: CountTable, column: int, value: str) -> CountTable:
    variable = table.variables[column]
    values = (*variable.values, labels.checked(value, "value", variable.codes))
    return _laid_out(table.with_variable(column, replace(variable, values=values)))


def rename_value(table: CountTable, column: int, old: str, new: str) -> CountTable:
    variable = table.variables[column]
    new = labels.checked(new, "value", variable.codes.keys() - {old})
    measurements.check_not_a_bin(table, column, old)
    return table.with_variable(column, spellings.with_values_renamed(variable, {old: new}))


def remove_value(table: CountTable, column: int, value: str) -> CountTable:
    """Remove the value and the rows that have it. Other variables keep all their values."""
    variable = table.variables[column]
    check_not_hidden(table, column)
    measurements.check_not_a_bin(table, column, value)
    if len(variable) == 1:
        raise InputError(f"“{value}” is the only value of {variable.name}. Use Leave Out Variable instead.")
    rest = table.take(table.columns[column] != variable.codes[value]).at_effective_size()
    return list_every_value(_recoded(rest, column, [other for other in variable.values if other != value]))


def merge_values(table: CountTable, column: int, values: Sequence[str], name: str) -> CountTable:
    """Make the values one, in the place of the first, and add up the rows that become alike."""
    variable = table.variables[column]
    check_not_hidden(table, column)
    if len(values) < 2:
        raise InputError("Choose at least two values to merge.")
    for value in values:
        measurements.check_not_a_bin(table, column, value)
    name = labels.checked(name, "value", variable.codes.keys() - set(values))
    merged = spellings.with_values_renamed(variable, dict.fromkeys(values, name))
    new_codes = [merged.codes[name if value in values else value] for value in variable.values]
    return table.with_variable(column, merged, _translated(table.columns[column], new_codes)).merged(keep_numbers=True)


def reorder_values(table: CountTable, column: int, values: Sequence[str]) -> CountTable:
    check_not_hidden(table, column)
    return _recoded(table, column, values)


def retyped_values(before: CountTable, after: CountTable, column: int) -> dict[str, str]:
    """Return the renames that an edit to the column's cells amounts to."""
    old, new = before.variables[column], after.variables[column]
    if column in before.numbers or len(before) != len(after) or len(old) != len(new) or old.values == new.values:
        return {}
    return spellings.retyped(old.labels(before.columns[column]), new.labels(after.columns[column]))


def check_not_hidden(table: CountTable, column: int) -> None:
    if column in table.hidden:
        raise InputError(
            f"“{table.names[column]}” is hidden: no case has a value of it, and EM finds its classes, the largest "
            "first. You can rename them, or ask for another number of them."
        )


def _is_heading(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Return whether pasted cells repeat the `names` of the variables that they would fall under."""
    if not names:  # they fall under the counts, which may be headed by any word
        return labels.clean(cells[0]).isalpha()
    return all(labels.clean(cell).casefold() == name.casefold() for cell, name in zip(cells, names, strict=False))


def _set_counts(table: CountTable, rows: Sequence[int], texts: Sequence[str]) -> CountTable:
    counts: dict[str, Fraction] = {}
    for text in dict.fromkeys(texts):
        progress.report()
        try:
            counts[text] = parse_count(text)
        except InputError as error:
            raise CellError(str(error), rows[texts.index(text)], len(table.variables)) from None
    return table.with_listed(np.asarray(rows), [counts[text] for text in texts])


def _set_values(table: CountTable, rows: Sequence[int], column: int, texts: Sequence[str]) -> CountTable:
    if any(map(labels.clean, texts)):
        check_not_hidden(table, column)
    if column in table.numbers:
        table, texts = measurements.with_typed_numbers(table, rows, column, texts)
    values = list(table.variables[column].values)
    codes = dict(table.variables[column].codes)
    typed = table.columns[column].copy()
    distinct = dict.fromkeys(texts)
    variants = Counter(text.casefold() for text in set(map(labels.clean, distinct)))
    for text in distinct:
        if not labels.clean(text):  # missing, unless the variable counts that as a value
            codes[text] = codes.get(BLANK, codes.get(NOT_TICKED, ABSENT))
        elif text not in codes:
            # Pasted cells that have both AA and Aa mean them to differ.
            ignore_case = variants[labels.clean(text).casefold()] == 1
            try:
                value = _typed_value(text, values, ignore_case)
                if value not in codes:
                    limits.check(len(values) + 1, limits.VALUES, "values")
                    codes[value] = len(values)
                    values.append(value)
            except InputError as error:
                raise CellError(str(error), rows[texts.index(text)], column) from None
            codes[text] = codes[value]
    typed[np.asarray(rows)] = [codes[text] for text in texts]
    return table.with_variable(column, replace(table.variables[column], values=tuple(values)), typed)


def _typed_value(text: str, values: Sequence[str], ignore_case: bool) -> str:
    """Return the value that typed text means: one of `values`, or a new one."""
    known = labels.match(text, values) if ignore_case else None
    return known or labels.checked(text, "value")


def _remembering_renames(before: CountTable, after: CountTable, column: int) -> CountTable:
    """Return `after`, with any values that got a new name in all their cells remembered as renamed."""
    if renamed := retyped_values(before, after, column):
        variable = spellings.with_values_renamed(before.variables[column], renamed)
        return after.with_variable(column, replace(variable, values=after.variables[column].values))
    return after


def _recoded(table: CountTable, column: int, values: Sequence[str]) -> CountTable:
    """Return the table with these values of a variable, in this order. No row may have any other."""
    variable = replace(table.variables[column], values=tuple(values))
    new_codes = [variable.codes.get(value, ABSENT) for value in table.variables[column].values]
    return table.with_variable(column, variable, _translated(table.columns[column], new_codes))


def _translated(codes: Array, new_codes: Sequence[int]) -> Array:
    """Return `new_codes[code]` for each code. ABSENT is −1, so it picks the last entry and stays ABSENT."""
    return np.asarray(np.array([*new_codes, ABSENT], dtype=CODE)[codes])


def _listed(table: CountTable, column: int) -> Array:
    """Return a mask of the variable's values that some row has."""
    listed = np.zeros(table.sizes[column] + 1, dtype=bool)  # the last place is for ABSENT
    listed[table.columns[column]] = True
    return listed[:-1]


def _without_unlisted_values(table: CountTable, columns: Iterable[int]) -> CountTable:
    for column in set(columns) - table.numbers.keys():  # an empty bin stays, or its numbers would have nowhere to go
        listed = _listed(table, column)
        if listed.any() and not listed.all():
            table = _recoded(table, column, list(table.variables[column].labels(np.flatnonzero(listed))))
    return table


def _with_rows(table: CountTable, columns: Sequence[Array]) -> CountTable:
    """Return the table with these rows added, each with count 0."""
    columns = [np.full(len(own), ABSENT) if at in table.hidden else own for at, own in enumerate(columns)]
    units = np.concatenate([table.units, np.zeros(len(columns[0]), dtype=np.int64)])
    numbers = {column: np.append(own, np.full(len(columns[0]), np.nan)) for column, own in table.numbers.items()}
    return replace(table, columns=tuple(configurations.join(table.columns, columns)), units=units, numbers=numbers)


def _missing_configurations(table: CountTable) -> list[Array]:
    """Return the configurations that no row lists, as columns of codes."""
    every = configurations.every([1 if at in table.hidden else size for at, size in enumerate(table.sizes)])
    every = [np.full_like(own, ABSENT) if at in table.hidden else own for at, own in enumerate(every)]
    numbers, _ = configurations.group(configurations.join(every, table.columns), table.sizes)
    listed = numbers[len(every[0]) :]  # each row's place in `every`
    return configurations.take(every, np.setdiff1d(np.arange(len(every[0])), listed))


def _laid_out(table: CountTable) -> CountTable:
    """Add a row for every configuration, or just for every value if those are too many or the rows are respondents."""
    is_grid = table.configuration_count <= _GRID and not table.weighting
    return list_missing_combinations(table) if is_grid else list_every_value(table)
