"""Turning columns of text into variables, and those into the table."""

from dataclasses import replace
from functools import cache

import numpy as np

from nbexplorer.core.basics import factorize, labels, limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import ranges
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK, NOT_TICKED, Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import Bearing, Notice, ReadError, check_values
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.builder.bins import binned
from nbexplorer.io.tables.draft import Draft, TableLayout

ADDED_UP = Notice("Added up the counts of repeated configurations.", "", routine=True, bearing=Bearing.FORM)
_EARLY = 2_000  # rows, which usually show every value


def make_variables(draft: Draft) -> dict[int, tuple[float, ...]]:
    """Fill in the draft's variables, still as text, with "" for a blank. Returns the edges of each binned column."""
    edges, weights = {}, cache(draft.weights)
    for at, role in sorted(draft.roles.items()):
        name = draft.stub_names.get(at, draft.names[at])
        if role is ColumnRole.BINNED:
            draft.variables[name], edges[at] = binned(draft, at, weights())
        elif role is ColumnRole.VARIABLE:
            draft.variables[name] = _with_declared_values(draft, at)
    if draft.new_variables:
        _unfold(draft)
    if not draft.variables:
        raise ReadError("No column is left to be a variable.", "--variable NAME")
    return edges


def make_table(draft: Draft, units: Array, scale: int) -> CountTable:
    """The table. The draft gives up its rows, so that each column is freed once it has been recoded."""
    limits.check(max(map(len, draft.variables)), limits.LABEL_LENGTH, "characters in a column's name")
    former = {draft.names[at]: name for at, name in draft.former_names.items()}
    numbers = {at: draft.numbers[name] for at, name in enumerate(draft.variables) if name in draft.numbers}
    cases, variables, columns = draft.rows.repeats.sum(), [], []
    draft.rows = Rows.on(np.arange(0), [])
    for name in list(draft.variables):
        cells = draft.variables.pop(name)
        check_values(name, len(cells.texts))
        limits.check(max(map(len, cells.texts)), limits.LABEL_LENGTH, f"characters in a value of “{name}”")
        variable, codes = _variable(name, cells)
        variables.append(replace(variable, former_name=former.get(name, "")))
        columns.append(codes)
    table = CountTable(tuple(variables), tuple(columns), units, scale, numbers)
    table = table.as_weights(draft.weight) if draft.weight else table.merged(keep_numbers=True)
    if draft.layout is not TableLayout.RECORDS and len(table) < cases:
        draft.notices.append(ADDED_UP)
    return table


def _with_declared_values(draft: Draft, at: int) -> Cells:
    """The column with the values that its format lists, used or not, in their order."""
    cells, listed = draft.rows.columns[at], list(map(draft.clean, draft.declared.values.get(at, ())))
    if not listed:
        return cells
    every = Cells.of([*listed, *cells.texts])
    return Cells(cells.recoded(every.codes[len(listed) :]), every.texts, declared=True)


def _unfold(draft: Draft) -> None:
    """Give each row once for each column of counts, with that column's labels as the values of new variables."""
    down, across = np.divmod(np.arange(len(draft.rows) * len(draft.counts)), len(draft.counts))
    draft.variables = {name: replace(cells, codes=cells.codes[down]) for name, cells in draft.variables.items()}
    for level, name in enumerate(draft.new_variables):
        values = Cells.of([draft.column_labels[at][level] for at in draft.counts])
        draft.variables[labels.checked(name, "variable", taken=draft.variables)] = values.take(across)
    draft.rows = Rows([], draft.rows.lines[down], draft.rows.repeats[down])


def _variable(name: str, cells: Cells) -> tuple[Variable, Array]:
    """The variable and its codes. An empty cell is ABSENT, and a value that stands for one comes last."""
    texts = cells.texts if cells.declared else _as_they_appear(cells)
    values = [text for text in texts if text not in ("", BLANK)]
    if not cells.declared:
        values = ranges.in_order(values)
        values.sort(key=lambda value: value == NOT_TICKED)
    if BLANK in texts or not values:
        values.append(BLANK)
    variable = Variable(name, tuple(values))
    lookup = variable.codes | {"": ABSENT}
    return variable, cells.recoded(np.array([lookup.get(text, 0) for text in cells.texts], dtype=CODE))


def _as_they_appear(cells: Cells) -> list[str]:
    """The texts that occur, in order of first appearance."""
    _, first = factorize.number(cells.codes[:_EARLY])
    if len(first) < len(cells.texts):
        _, first = factorize.number(cells.codes)
    return [cells.texts[code] for code in cells.codes[first]]
