"""A table is one block of cells. What is drawn around it, or written beside or below it, is no data."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount
from nbexplorer.io.cells.results import flag
from nbexplorer.io.cells.rows import Rows
from nbexplorer.io.cells.sources import Line, is_blank
from nbexplorer.io.tables.draft import Draft, rule
from nbexplorer.io.tables.rules.header import padded

_STROKES = re.compile(r"[ :=+|\u2500-\u257f-]*")
_RUN = re.compile(r"[=\u2500\u2550-]{3}")
_MARKED_AS_A_NOTE = re.compile(r"(\w+ ?[:\uff1a]( |$)|```|# |\*.* |\(.* .*\)$)")
_LONGEST_WORKINGS = 60  # lines
_TYPICAL_ROWS = 30  # the first ones, which show what the table's rows are like


@rule("One block", "--keep-totals")
def one_block(draft: Draft) -> None:
    """Drawn rules are not rows, and the table ends at an empty column unless named columns follow."""
    if draft.options.keep_totals:
        return
    draft.drawn = {line for line, cells in draft.head if _is_drawn(cells)}
    if len(draft.drawn) == len(draft.head):
        draft.drawn = set()
    if draft.drawn:
        draft.head = [row for row in draft.head if row[0] not in draft.drawn]
        draft.note("Left out the rules that are drawn between the rows.", routine=True)
    if not (draft.options.crosstab or any(cell.startswith(words.AS_TYPED) for cell in draft.head[0][1])):
        _leave_out_side_notes(draft)


def _is_drawn(cells: Sequence[str]) -> bool:
    return all(map(_STROKES.fullmatch, cells)) and any(map(_RUN.search, cells))


def _leave_out_side_notes(draft: Draft) -> None:
    grid = padded(draft.head)
    filled = np.array([list(map(bool, row)) for row in grid])
    runs = groupby(range(len(grid[0])), lambda at: filled[:, at].any())
    blocks = [list(columns) for used, columns in runs if used]
    most = max(filled[:, block].sum() for block in blocks)
    table = next(block for block in blocks if 3 * filled[:, block].sum() > most)
    rows = filled[:, table].any(axis=1)
    top = int(np.argmax(2 * filled[:, table].sum(axis=1) > len(table)))  # the header, below any title
    beside = []
    for block in blocks:
        fills_other_rows = np.mean(filled[:, block].any(axis=1) != rows) > 0.1
        if fills_other_rows and not _are_named_columns(draft.head[top:], table, block):
            beside += block
        elif block[0] > table[-1] and (name := grid[top][block[0]]):
            draft.note(f"Kept “{name[:60]}”, though an empty column sets it apart.", flag("--leave-out", name))
    if _holds_remarks(draft.head, table):
        beside.append(table[-1])
    first = next(((row, at) for row in range(len(grid)) for at in beside if grid[row][at]), None)
    if first is None or _names_any(draft, {row[at] for row in grid for at in beside}):
        return
    if filled[np.argmax(rows) :, beside].any():  # or else it is a title
        row, at = first
        draft.note(
            f"Left out what stands beside the table, from {draft.unit} {draft.head[row][0]}: “{grid[row][at][:60]}”."
        )
        draft.beside = set(beside)
        draft.head = [(line, cells) for line, cells in _cropped(draft, draft.head) if any(cells)]


def _are_named_columns(head: Sequence[Line], table: Sequence[int], block: Sequence[int]) -> bool:
    """Whether the block has headings in the table's first row, and cells in most rows, and is no workings."""
    grid = padded(head)
    if len(grid[0]) <= block[-1] or 2 * sum(len(cells) <= block[0] for _, cells in head) >= len(head):
        return False
    own = [[row[at] for at in block] for row in grid]
    names = {cell for cell in own[0] if cell and not is_amount(cell)}
    if not any(is_amount(cell) for row in own for cell in row):
        return bool(names)
    restates_the_table = 2 * len(names & {row[at] for row in grid for at in table}) >= len(names)
    return not (restates_the_table or _lists_results(own))


def _lists_results(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these are numbers beside labels that never repeat, in one run from the top or with no header."""
    filled = [row for row in rows if any(row)]
    names = {row[0] for row in filled[1:] if not is_amount(row[0])}
    if len(names) < len(filled) - 1 or not any(is_amount(cell) for row in filled for cell in row[1:]):
        return False
    return filled == rows[: len(filled)] or any(map(is_amount, rows[0]))


def _holds_remarks(head: Sequence[Line], table: Sequence[int]) -> bool:
    """Whether the last column has no heading, and only now and then a text, never the same."""
    *others, last = table
    rows = [cells for _, cells in head if len(cells) > last and cells[table[0]]]
    remarks = [cells[last] for cells in rows if cells[last]]
    top = next((cells for _, cells in head if all(at < len(cells) and cells[at] for at in others)), [])
    if len(others) < 2 or len(top) <= last or top[last] or any(map(is_amount, remarks)):
        return False
    return 0 < 2 * len(remarks) < len(rows) and len(set(remarks)) == len(remarks)


def _names_any(draft: Draft, cells: set[str]) -> bool:
    """Whether a setting asks for a column that one of these cells may head."""
    names = draft.options.named_columns
    inside = {cell for _, row in draft.head for cell in row} - cells
    return any(labels.match(name, list(cells)) and not labels.match(name, list(inside)) for name in names)


def lines_within(draft: Draft, lines: list[Line]) -> list[Line]:
    """The lines, less drawn rules and what stands beside the table."""
    if draft.drawn:
        lines = [row for row in lines if not _is_drawn(row[1])]
    return _cropped(draft, lines) if draft.beside else lines


def rows_within(draft: Draft, rows: Rows) -> Rows:
    """The same, for rows that come as columns."""
    for at in draft.beside & set(range(len(rows.columns))):
        rows = rows.with_column(at, rows.columns[at].map(lambda _: ""))
    if not (draft.drawn or draft.beside):
        return rows
    kept = np.any([cells.where(lambda text: text.strip() and not _is_drawn([text])) for cells in rows.columns], axis=0)
    return rows if kept.all() else rows.take(kept)


def _cropped(draft: Draft, lines: Sequence[Line]) -> list[Line]:
    return [(line, ["" if at in draft.beside else cell for at, cell in enumerate(cells)]) for line, cells in lines]


@rule("Notes below", "--keep-totals")
def notes_below(draft: Draft, lines: list[Line]) -> None:
    """Last lines that are set apart and unlike the rows above, or that fill one cell and read like a note."""
    if draft.named_width == 1 or draft.options.keep_totals or draft.declared.records:
        return
    starts = [start for start in (_start_of_workings(draft, lines), _start_of_footnotes(draft, lines)) if start]
    if starts:
        line, cells = min(starts)
        text = draft.clean(" ".join(cells))
        draft.note(f"Left out the note from {draft.unit} {line} on: “{text[:60]}”.", routine=line - 1 in draft.drawn)
        lines[:] = [row for row in lines if row[0] < line]
    for (_, above), (line, cells) in list(pairwise(lines[-_LONGEST_WORKINGS:])):
        if is_blank(above) and is_blank(cells[1:]) and "".join(cells).strip().endswith(":"):  # such as "Classify:"
            draft.note(f"Left out the caption on {draft.unit} {line}: “{draft.clean(cells[0])[:60]}”.")
            lines.remove((line, cells))


def _start_of_footnotes(draft: Draft, lines: Sequence[Line]) -> Line | None:
    start = len(lines)
    while start and is_blank(lines[start - 1][1][1:]):
        start -= 1
    set_apart = False
    values = {cells[0] for _, cells in draft.head if cells[0] and not is_blank(cells[1:])}
    for line, cells in lines[start:]:
        text = draft.clean("".join(cells))
        if text in values and len(cells) >= draft.named_width and (draft.only_ticks or not set_apart):  # a record
            continue
        # In a table of two columns, a sentence may just be a long label whose count is missing.
        sentence = text.count(" ") > 3 and not (len(cells) > 1 and draft.named_width == 2)
        if _MARKED_AS_A_NOTE.match(text) or sentence or (" " in text and (set_apart or line - 1 in draft.drawn)):
            return line, cells
        set_apart = not text
    return None


def _start_of_workings(draft: Draft, lines: Sequence[Line]) -> Line | None:
    """The first row from which on none is like the table's, if it is set apart or has nothing in common with them."""
    if draft.options.crosstab:  # whose totals and layers may be set apart
        return None
    last = [(line, list(map(draft.clean, cells))) for line, cells in lines[-_LONGEST_WORKINGS:] if not is_blank(cells)]
    for at, ((previous, _), (line, cells)) in enumerate(pairwise(last), 1):
        is_remark = len(cells) < draft.named_width and " " in cells[0] and not is_amount(cells[-1])
        set_apart = line > previous + 1 or is_remark
        above = [row for row in draft.head[:_TYPICAL_ROWS] if row[0] < line]
        if len(above) > 1 and (set_apart or not any(row[0] == cells[0] for _, row in above)):
            columns = list(zip(*padded(above), strict=True))[: draft.named_width]
            if _are_workings([cells for _, cells in last[at:]], columns, set_apart):
                return last[at]
    return None


def _are_workings(rows: Sequence[Sequence[str]], columns: Sequence[Sequence[str]], set_apart: bool) -> bool:
    """Whether each row is foreign to most columns. New values alone make a row no less a case."""
    has_gaps = number_under_words = False
    for number, row in enumerate(rows):
        pairs = [(cell, column) for cell, column in zip_longest(row, columns, fillvalue="") if any(column)]
        fits = [_fits(cell, column) for cell, column in pairs if cell]
        has_gaps |= len(fits) < len(pairs)
        number_under_words |= any(is_amount(cell) and not any(map(is_amount, column)) for cell, column in pairs)
        if all(fits) or 2 * sum(fits) >= len(pairs):
            return False
        if number == 0 and not set_apart and (any(fits) or not number_under_words):
            return False
    return has_gaps or number_under_words


def _fits(cell: str, column: Sequence[str]) -> bool:
    """Whether the cell is one of the column's values, a number among numbers, or one more name among names."""
    if cell.casefold() in map(str.casefold, column) or words.GAP.match(cell):
        return True
    if 2 * sum(map(is_amount, column)) > len(column):
        return is_amount(cell)
    return not is_amount(cell) and len(set(column)) == len(column)
