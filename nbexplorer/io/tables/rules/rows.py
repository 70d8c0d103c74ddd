"""Rules for rows that are no cases, apart from totals, and for labels that a report leaves blank."""

import re

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import BLANK
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.numerals import is_amount, is_number
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import Bearing, ReadError, flag
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Draft, TableLayout, rule

_QUESTION_MARKS = re.compile("[?\uff1f]{1,3}")
_MOST_QUESTIONS = 10  # more rows without a class are unlabelled records
_DASHES = set("-–—−")


@rule("Stray quotation marks", "")
def stray_quotes(draft: Draft) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    separator, last = draft.options.separator, len(draft.rows.columns) - 1
    if not separator or not last:
        return
    for at, cells in enumerate(draft.rows.columns):
        for cell in cells.texts_with("\n"):
            parts = (separator * at + cell + separator * (last - at)).split("\n")
            if len(parts) > 1 and all(part.count(separator) == last for part in parts):
                text = f"A quotation mark on {draft.place(at, cell)}, joins {len(parts)} lines into one."
                draft.note(f"{text} If it is part of the text, put the cell in quotes and double the mark.")
                return


@rule("Repeated header", "--keep-totals")
def repeated_header(draft: Draft) -> None:
    """Files that were joined together repeat their header. Where each heading is a value too, such a row is a case."""
    named = [(heading, cells) for heading, cells in zip(draft.headings, draft.rows.columns, strict=True) if heading]
    if not draft.keeps_every_row and len(named) > 1 and all(heading in cells.texts for heading, cells in named):
        again = np.logical_and.reduce([cells.among({heading}) for heading, cells in named])
        are_values = all((cells.among({heading}) & ~again).any() for heading, cells in named)
        if not are_values:
            draft.drop_rows(again, "the repeated header")


@rule("Question", "--keep-totals")
def question(draft: Draft) -> None:
    """An exercise ends with the case to classify, whose class is "?" where no earlier row's is."""
    if draft.options.keep_totals or draft.as_typed or draft.partial or draft.new_variables:
        return
    for at in _possible_classes(draft):
        asked = _closing_question_marks(draft, at)
        if asked.any():
            rows = draft.rows
            draft.question = (at, [cells[-1] for cells in rows.columns])
            lines = labels.listing([f"{draft.unit} {line}" for line in rows.lines[asked].tolist()])
            text = f"Did not learn from {lines}, where “{draft.names[at]}” is “?”: that is a question, not a case."
            draft.note(text, routine=bool(asked.sum() == 1), bearing=Bearing.ANSWERS)
            draft.rows = rows.take(~asked)
            return
    _point_out_question_mark(draft)


def _point_out_question_mark(draft: Draft) -> None:
    """If the table's only "?" is in the last row but not under the class, that column may be the class."""
    marked = [at for at, cells in enumerate(draft.rows.columns) if "?" in cells.texts]
    if len(marked) == 1 and _closing_question_marks(draft, marked[0]).any():
        name = draft.names[marked[0]]
        text = f"Took the “?” on {draft.place(marked[0], '?')}, for no question. It is one if that is the class."
        draft.note(text, flag("--class", name))


def _possible_classes(draft: Draft) -> list[int]:
    columns = [at for at in draft.present if at not in draft.counts and draft.chosen.get(at) is not ColumnRole.LEFT_OUT]
    if len(columns) < 2:
        return []
    if draft.options.class_variable is not None:
        wanted = labels.match(draft.options.class_variable, draft.names)
        return [at for at in columns if draft.names[at] == wanted]
    if declared := [at for at in columns if at == draft.declared.class_column]:
        return declared
    return [*(at for at in columns if words.CLASS.match(draft.names[at])), columns[-1]]


def _closing_question_marks(draft: Draft, at: int) -> Array:
    """Which rows have "?" in this column, if only the last few do and they have no count."""
    rows, cells = draft.rows, draft.rows.columns[at]
    marked = cells.where(_QUESTION_MARKS.fullmatch)
    if draft.declared.records:  # where "?" has been read as a blank
        marked = ~cells.where(bool)
    count = int(marked.sum())
    closing = marked[len(rows) - count :].all() and rows.repeats[marked].sum() == count and 2 * count < len(rows)
    counted = draft.layout is TableLayout.COUNTS and is_amount(rows.columns[draft.counts[0]][-1])
    return marked if closing and count <= _MOST_QUESTIONS and not counted else np.zeros_like(marked)


@rule("Units", "--keep-totals")
def units(draft: Draft) -> None:
    """In records, up to two first rows that are unlike the rest in every column, such as units or questions."""
    rows = draft.rows
    if draft.keeps_every_row or draft.layout is not TableLayout.RECORDS or len(rows) < 5 or len(rows.columns) < 2:
        return
    found = np.zeros(len(rows), dtype=bool)
    for row in (0, 1):
        labelled = [cells for cells in rows.columns if is_text(cells[row])]
        if any(is_number(cells[row]) for cells in rows.columns):
            break
        if not all(occurs_once(rows, cells, row) for cells in labelled):
            break
        found[: row + 1] |= _describes_columns(rows, labelled, row) or _has_only_dashes(rows, row)
    draft.drop_rows(found, "the units or descriptions")


def _has_only_dashes(rows: Rows, row: int) -> bool:
    """Whether the row says that no column has a unit. Beside "+", or in other rows too, a dash is a value."""
    filled = [cells for cells in rows.columns if cells[row]]
    return len(filled) > 1 and all(
        cells[row] in _DASHES and "+" not in cells.texts and occurs_once(rows, cells, row) for cells in filled
    )


def _describes_columns(rows: Rows, labelled: list[Cells], row: int) -> bool:
    """Whether the row's texts are questions, or stand over numbers, or over several columns of few values."""
    if sum(cells[row].endswith("?") and 2 * len(cells.texts) <= len(rows) + 2 for cells in labelled) > 1:
        return True
    over_numbers = sum(all(is_number(cells[below]) for below in range(2, min(10, len(rows)))) for cells in labelled)
    if len(rows) <= 10:
        return over_numbers > 1 or 0 < over_numbers == len(labelled)
    return over_numbers > 0 or sum(3 * len(cells.texts) < len(rows) for cells in labelled) > 2


@rule("Blank counts", "--keep-totals")
def blank_counts(draft: Draft) -> None:
    """A row with no weight, or with nothing, goes. Among columns of counts a blank is 0, as is a proven dash.

    Only the row with nothing can be kept: the others would have no number to count by.
    """
    if draft.weight:
        cells = draft.rows.columns[draft.counts[0]]
        lacking = cells.among(missing.marks_among_numbers(cells.texts, draft.options))
        if lacking.all():
            raise ReadError(f"The column “{draft.weight}” holds no weights.", "--weight NAME")
        draft.drop_rows(lacking, f"{labels.counted(int(lacking.sum()), 'respondent')} with no weight", flag="")
    if draft.layout is TableLayout.RECORDS:
        return
    if not draft.keeps_every_row:
        nothing = [cells.among((BLANK, "", "-")) for cells in draft.rows.columns]
        draft.drop_rows(np.all(nothing, axis=0), "the empty row")
    texts = {text for at in draft.counts for text in draft.rows.columns[at].texts}
    if "" in texts and draft.layout in (TableLayout.CROSSTAB, TableLayout.UNFOLD):
        _read_as_zero(draft, {""})
        draft.note("Read the blank cells among the counts as 0.", "")
    if texts & _DASHES and _has_totals(np.column_stack([draft.amounts(at) for at in draft.counts])):
        _read_as_zero(draft, _DASHES)
        draft.note("Read the dashes among the counts as 0, as the totals show.", "", routine=True)


def _read_as_zero(draft: Draft, texts: set[str]) -> None:
    for at in draft.counts:
        draft.rows = draft.rows.with_column(at, draft.rows.columns[at].map(lambda text: "0" if text in texts else text))


def _has_totals(counts: Array) -> bool:
    """Whether the first or the last column is the sum of the others, or the first or the last row is."""
    ends = [(lines[end], lines.sum(axis=0)) for lines in (counts, counts.T) for end in (0, -1)]
    return any(end.any() and np.allclose(2 * end, whole, rtol=1e-9) for end, whole in ends)


@rule("Outer labels", "--variable NAME")
def outer_labels(draft: Draft) -> None:
    """A cross-tab or a pivot table writes an outer label once, beside the first of its inner labels."""
    if draft.layout is TableLayout.RECORDS or draft.as_typed:
        return
    is_crosstab = draft.layout is TableLayout.CROSSTAB
    rows = filled = draft.rows
    if is_crosstab:
        labelling = [at for at in draft.stubs if at <= max(draft.stub_names)]
    else:
        labelling = [at for at in range(draft.named_width) if at not in draft.counts]
    starts_group, changed = np.zeros(len(rows), dtype=bool), []
    for at in labelling[:-1]:
        cells = rows.columns[at]
        if at not in draft.chosen and (is_crosstab or cells[0]):
            starts_group |= cells.where(bool)
            if not starts_group.all():
                filled = filled.with_column(at, filled_down(cells, starts_group))
                changed.append(at)
    # Elsewhere a blank may be a value, unless the rows differ only once it is filled.
    if changed and (is_crosstab or rows.distinct(labelling) < filled.distinct(labelling) == len(rows)):
        draft.rows = filled
        names = [draft.stub_names.get(at) if is_crosstab else draft.names[at] for at in changed]
        if listed := labels.listing([f"“{name}”" for name in names if name]):
            draft.note(f"Filled the blank cells of {listed} with the label above.", routine=is_crosstab)


def filled_down(cells: Cells, starts: Array) -> Cells:
    """The column with each row given the text of the last row that `starts` a group."""
    return cells.take(np.maximum.accumulate(np.where(starts, np.arange(len(starts)), 0)))


def is_text(cell: str) -> bool:
    return not (words.GAP.match(cell) or is_number(cell) or cell == words.UNKEPT)


def occurs_once(rows: Rows, cells: Cells, row: int) -> bool:
    return bool(rows.repeats[cells.codes == cells.codes[row]].sum() == 1)
