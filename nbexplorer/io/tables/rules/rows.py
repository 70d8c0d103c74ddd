"""Rules for rows that are no cases, apart from totals, and for labels that a report leaves blank."""

import re

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import BLANK
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, is_number
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import flag
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.cells.sources import Line, is_blank
from nbexplorer.io.tables.draft import Draft, TableLayout, rule

_QUESTION_MARKS = re.compile("[?\uff1f]{1,3}")


@rule("Footnotes", "--keep-totals")
def footnotes(draft: Draft, lines: list[Line]) -> None:
    """Last lines that fill only the first column, from one that reads like a note."""
    if draft.named_width == 1 or draft.options.keep_totals or draft.declared.records:
        return
    start = len(lines)
    while start and is_blank(lines[start - 1][1][1:]):
        start -= 1
    set_apart = False
    for at, (line, cells) in enumerate(lines[start:], start):
        text = draft.clean("".join(cells))
        if _reads_like_a_note(text, set_apart, may_lack_count=len(cells) > 1 and draft.named_width == 2):
            draft.note(f"Left out the note from {draft.unit} {line} on: “{text[:60]}”.")
            del lines[at:]
            return
        set_apart = not text


def _reads_like_a_note(text: str, set_apart: bool, may_lack_count: bool) -> bool:
    """In a table of two columns, a sentence may just be a long label whose count is missing."""
    sentence = text.count(" ") > 3 and not may_lack_count
    return bool(words.NOTE.match(text)) or sentence or (set_apart and " " in text)


@rule("Stray quotation marks", "")
def stray_quotes(draft: Draft) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    separator, last = draft.options.separator, len(draft.rows.columns) - 1
    if not separator or not last:
        return
    for at, cells in enumerate(draft.rows.columns):
        for cell in cells.texts if "\n" in "".join(cells.texts) else ():
            parts = (separator * at + cell + separator * (last - at)).split("\n")
            if len(parts) > 1 and all(part.count(separator) == last for part in parts):
                text = f"A quotation mark on {draft.place(at, cell)}, joins {len(parts)} lines into one."
                draft.note(f"{text} If it is part of the text, put the cell in quotes and double the mark.")
                return


@rule("Repeated header", "--keep-totals")
def repeated_header(draft: Draft) -> None:
    """Files that were joined together repeat their header."""
    named = [(heading, cells) for heading, cells in zip(draft.headings, draft.rows.columns, strict=True) if heading]
    if not draft.keeps_every_row and len(named) > 1 and all(heading in cells.texts for heading, cells in named):
        again = np.logical_and.reduce([cells.among({heading}) for heading, cells in named])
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
            draft.note(text, routine=bool(asked.sum() == 1))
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
    return [*_named_like_a_class(draft, columns), columns[-1]]


def _named_like_a_class(draft: Draft, columns: list[int]) -> list[int]:
    return [at for at in columns if words.CLASS.match(draft.names[at])]


def _closing_question_marks(draft: Draft, at: int) -> Array:
    """Which rows have "?" in this column, if only the last few do and they have no count."""
    rows, cells = draft.rows, draft.rows.columns[at]
    marked = cells.where(_QUESTION_MARKS.fullmatch)
    if draft.declared.records:  # where "?" has been read as a blank
        marked = ~cells.where(bool)
    count = int(marked.sum())
    closing = marked[len(rows) - count :].all() and rows.repeats[marked].sum() == count and 2 * count < len(rows)
    counted = draft.layout is TableLayout.COUNTS and is_amount(rows.columns[draft.counts[0]][-1])
    return marked if closing and not counted else np.zeros_like(marked)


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
        found[: row + 1] |= _describes_columns(rows, labelled, row)
    draft.drop_rows(found, "the units or descriptions")


def _describes_columns(rows: Rows, labelled: list[Cells], row: int) -> bool:
    """Whether the row's texts are questions, or stand over numbers, or over several columns of few values."""
    if sum(cells[row].endswith("?") and 2 * len(cells.texts) <= len(rows) + 2 for cells in labelled) > 1:
        return True
    over_numbers = sum(all(is_number(cells[below]) for below in range(2, min(10, len(rows)))) for cells in labelled)
    if len(rows) <= 10:
        return over_numbers > 1 or (row == 0 and over_numbers == len(labelled) and _says_nothing_else(rows, labelled))
    return over_numbers > 0 or sum(3 * len(cells.texts) < len(rows) for cells in labelled) > 2


def _says_nothing_else(rows: Rows, labelled: list[Cells]) -> bool:
    """Whether the first row's other cells are blanks or dashes, which no later row of their columns has."""
    others = [cells for cells in rows.columns if not is_text(cells[0])]
    return all(cells[0] in ("", "-") and occurs_once(rows, cells, 0) for cells in others)


@rule("Empty pivot row", "--keep-totals")
def empty_pivot_row(draft: Draft) -> None:
    """A pivot table over whole columns ends with a row of "(blank)" that has no count."""
    if draft.layout is TableLayout.RECORDS or draft.keeps_every_row:
        return
    nothing = (BLANK, "", "-")
    empty = [cells.among(nothing) for cells in draft.rows.columns]
    draft.drop_rows(np.all(empty, axis=0), "the empty row")


@rule("Outer labels", "--variable NAME")
def outer_labels(draft: Draft) -> None:
    """A pivot table writes an outer label only on the first of its rows, so the others seem to repeat."""
    if draft.layout in (TableLayout.RECORDS, TableLayout.CROSSTAB) or draft.as_typed:
        return
    rows = filled = draft.rows
    variables = [at for at in range(draft.named_width) if at not in draft.counts]
    outer = [at for at in variables[:-1] if _starts_filled(rows.columns[at]) and at not in draft.chosen]
    for at in outer:
        filled = filled.with_column(at, filled_down(rows.columns[at], rows.columns[at].where(bool)))
    if outer and rows.distinct(variables) < filled.distinct(variables) == len(rows):
        draft.note(f"Filled the blank cells of {draft.listed(outer)} with the label above.")
        draft.rows = filled


def _starts_filled(cells: Cells) -> bool:
    """Whether the column has blanks, but not in its first row."""
    return "" in cells.texts and bool(cells[0])


def filled_down(cells: Cells, starts: Array) -> Cells:
    """The column with each row given the text of the last row that `starts` a group."""
    return cells.take(np.maximum.accumulate(np.where(starts, np.arange(len(starts)), 0)))


def is_text(cell: str) -> bool:
    return not (words.GAP.match(cell) or is_number(cell) or cell == words.UNKEPT)


def occurs_once(rows: Rows, cells: Cells, row: int) -> bool:
    return bool(rows.repeats[cells.codes == cells.codes[row]].sum() == 1)
