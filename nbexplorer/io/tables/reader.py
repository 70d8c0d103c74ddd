"""From a source to a count table: the rules in their order, then the builder."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT, has_gaps
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.numerals import decimal_mark
from nbexplorer.io.cells.options import GUESS, ColumnRole, ReadOptions, Source
from nbexplorer.io.cells.results import AskedRow, ReadColumn, ReadError, Reading, in_order
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables import builder, rules
from nbexplorer.io.tables.class_choice import choose_class
from nbexplorer.io.tables.draft import Draft
from nbexplorer.io.tables.opening import open_table
from nbexplorer.io.tables.records import encode
from nbexplorer.io.tables.rules.gaps import notices_on_gaps
from nbexplorer.io.tables.rules.kinds import with_kinds, without_times
from nbexplorer.io.tables.rules.values import missing_cells

_MOST_READ_BACK = 250_000_000  # cells; trying out a heading on more would not fit in memory
_ROW_CELLS = 11  # as many cells as take the memory that each row needs besides
_NO_ROWS = "The table has a header but no rows."


def read(source: Source, options: ReadOptions = GUESS, *, preview: int | None = None) -> Reading:
    """The source as a count table, with a notice for each guess.

    A `preview` reads only that many rows, unless bin edges have to be chosen, which takes them all.
    """
    with open_table(source, options, preview) as (draft, blocks):
        reading = _interpret(draft, blocks)
    given = {draft.find(name) for name, bins in options.bins if isinstance(bins, tuple)}
    if reading.partial and any(role is ColumnRole.BINNED and at not in given for at, role in draft.roles.items()):
        return read(source, options)
    return reading


def count_heading(table: CountTable) -> str:
    """The heading under which the table's counts read back unchanged: "Count", unless the reader would guess."""
    if table.weighting:
        return words.WEIGHT_AS_TYPED
    if set("".join(table.names)) & set(";|"):
        return words.AS_TYPED
    if any(missing.usual_marks(variable.values) for variable in table.variables):
        return words.AS_TYPED
    if not len(table):
        return "Count"
    if len(table) * (len(table.variables) + _ROW_CELLS) > _MOST_READ_BACK:
        return words.AS_TYPED
    try:
        notices = _read_back(table).notices  # every change that the reader makes has one
    except InputError:
        return words.AS_TYPED
    changes = [notice for notice in notices if notice != builder.ADDED_UP and notice.rule != missing_cells.name]
    return words.AS_TYPED if changes or "Count" in table.names else "Count"


def _read_back(table: CountTable) -> Reading:
    """What the rules would make of the table if it were saved with the heading "Count"."""
    units, codes = np.unique(table.units, return_inverse=True)
    columns = list(map(_as_written, table.variables, table.columns))
    columns.append(Cells(codes, [exact_text(Fraction(int(unit), table.scale)) for unit in units]))
    draft = Draft(ReadOptions(separator="\t", header=True), rows=Rows.on(np.arange(len(table)), columns))
    draft.set_headings([*table.names, "Count"])
    rules.HEADINGS.apply(draft)
    rules.REPORT.apply(draft)
    draft.present = list(range(len(draft.headings)))
    return _interpret(draft, iter([draft.rows]))


def _as_written(variable: Variable, codes: Array) -> Cells:
    if not has_gaps(codes):
        return Cells(codes, variable.values)
    return Cells(np.where(codes == ABSENT, len(variable), codes), [*variable.values, ""])


def _interpret(draft: Draft, blocks: Iterator[Rows]) -> Reading:
    if (first := next(blocks, None)) is None:
        raise ReadError(_NO_ROWS, "--no-header")
    sample = rules.FirstRows(draft, first)
    rules.COUNTS.apply(draft, sample)
    rules.WEIGHTS.apply(draft, sample)
    draft.rows = builder.tally(
        draft, without_times(draft, chain([first], blocks)), rules.early_roles(draft, first, sample.rows)
    )
    rules.ROWS.apply(draft)
    if not len(draft.rows):
        raise ReadError(_NO_ROWS, "--keep-totals")
    rules.COLUMNS.apply(draft)
    options = _with_decimal_mark(draft)
    units, scale = builder.exact_counts(draft)
    edges = builder.make_variables(draft)
    rules.PARTS.apply(draft)
    rules.VALUES.apply(draft)
    draft.table = table = with_kinds(draft, builder.make_table(draft, units, scale))

    columns = tuple(ReadColumn(draft.names[at], role, edges.get(at, ())) for at, role in sorted(draft.roles.items()))
    question = _question(draft, table)
    declared = _variable_at(draft, table, draft.declared.class_column)
    reading = Reading(table, (), columns, options, draft.partial, declared, question)
    rules.TABLE.apply(draft, choose_class(reading, stated=None).name)
    notices = in_order([*notices_on_gaps(draft, draft.table), *draft.notices])
    return replace(reading, table=draft.table, notices=tuple(notices))


def _with_decimal_mark(draft: Draft) -> ReadOptions:
    """The options with the decimal mark filled in, if the counts and measurements agree on one."""
    numeric = [
        draft.rows.columns[at] for at, role in draft.roles.items() if at in draft.counts or role is ColumnRole.BINNED
    ]
    marks = {decimal_mark(cells.texts, draft.options)[0] for cells in numeric if set("".join(cells.texts)) & set(".,")}
    return replace(draft.options, decimal=marks.pop()) if len(marks) == 1 else draft.options


def _variable_at(draft: Draft, table: CountTable, at: int | None) -> str | None:
    """The name of this column, if it became a variable."""
    return draft.names[at] if at is not None and draft.names[at] in table.index else None


def _question(draft: Draft, table: CountTable) -> AskedRow | None:
    """The row that was set aside as the question, in the table's own values."""
    if draft.question is None or not (asked := _variable_at(draft, table, draft.question[0])):
        return None
    evidence, unseen = [], []
    for name, text in zip(draft.names, draft.question[1], strict=True):
        if name in table.index and name != asked and text and not missing.stated_marks([text], draft.options):
            variable = table.variables[table.index[name]]
            (code,), is_unseen = encode(Cells.of([text]), variable, draft.options)
            if is_unseen:
                unseen.append(f"{name} = {text[:60]}")
            elif code != ABSENT:
                evidence.append((name, variable.values[code]))
    if unseen:
        draft.note(f"The question does without {labels.listing(unseen)}, which no other row has.", routine=True)
    return AskedRow(asked, tuple(evidence))
