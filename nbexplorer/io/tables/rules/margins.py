"""Rules for totals: rows and columns that repeat the sum of the others."""

import math
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.bins import float_text
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, rounding_error
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.rows import is_text, occurs_once


@rule("Margins", "--keep-totals")
def margins(draft: Draft) -> None:
    """A cross-tab's last row and last column are margins if they are the sums, whatever they are called."""
    if draft.layout is not TableLayout.CROSSTAB or draft.keeps_every_row:
        return
    counts = np.column_stack([draft.amounts(at) for at in draft.counts])
    last = draft.counts[-1]
    label = next(filter(None, (draft.rows.columns[at][-1] for at in reversed(draft.stubs))), "")
    has_column = _ends_in_sums(draft, counts[:-1], draft.headings[last])
    has_row = _ends_in_sums(draft, counts.T[:-1], label)
    has_some_sums = bool(np.count_nonzero(counts[:-1, -1] == counts[:-1, :-1].sum(axis=1)) > 1)
    is_named_as_the_total = has_row and has_some_sums and label == draft.headings[last]
    if not (has_column and has_row):
        has_column = has_column and _sums_that_agree(draft, counts) > 2
        has_row = has_row and _sums_that_agree(draft, counts.T) > 2
    if has_row:
        draft.drop_rows(np.arange(len(counts)) == len(counts) - 1, "the total")
    if has_column:
        _leave_out(draft, last)
    elif len(draft.counts) > 2 and not any(map(words.MARGIN.match, draft.column_labels[last])):
        _check_last_column(draft, counts, is_named_as_the_total)


def _check_last_column(draft: Draft, counts: Array, is_named_as_the_total: bool) -> None:
    """A last column that shares the name of the row of totals is a total too. Two sums alone get a notice."""
    *body, last = draft.counts
    if is_named_as_the_total:
        if wrong := _first_wrong_sum(draft, last, body):
            raise _wrong_sum_error(draft, last, *wrong)
        _leave_out(draft, last)
    elif _sums_that_agree(draft, counts) == 2 and not is_amount(draft.headings[last]):
        name = draft.names[last]
        draft.note(f"Kept “{name}” as a value, though it is the sum of the other columns.", flag("--leave-out", name))


def _ends_in_sums(draft: Draft, lines: Array, label: str) -> bool:
    """Whether each line's last number is the sum of two or more before it, under a label that is no number."""
    if lines.shape[1] < 3 or not lines.any() or is_amount(label):
        return False
    return bool(_agree(draft, lines[:, -1], lines[:, :-1], exact=True).all())


def _sums_that_agree(draft: Draft, lines: Array) -> int:
    """How many lines end in their sum, if all do. Lines in proportion, as of independent variables, count as one."""
    if not lines.any() or not _agree(draft, lines[:, -1], lines[:, :-1], exact=True).all():
        return 0
    return int(np.count_nonzero(lines[:, -1])) if np.linalg.matrix_rank(lines / lines.max()) > 1 else 1


def _agree(draft: Draft, totals: Array, parts: Array, exact: bool = False) -> Array:
    """Which totals are the sums of their rows of parts, give or take rounding.

    Whole numbers may be rounded too, if they are weighted, but by 1% at most, and not if they must be `exact`.
    """
    texts = [text for at in draft.counts for text in draft.rows.columns[at].texts]
    slack = rounding_error(texts, draft.options) * (parts.shape[1] + 1)
    if not (parts % 1).any():
        slack = np.minimum(slack, 0 if exact else 0.01 * totals)
    return np.asarray(np.abs(parts.sum(axis=1) - totals) <= np.minimum(slack, 0.05 * totals) + 1e-9 * totals)


@rule("Total columns", "--keep-totals")
def total_columns(draft: Draft) -> None:
    """A cross-tab's column named Total must be the sum of the others, or of those under the same upper label."""
    if draft.layout is not TableLayout.CROSSTAB or draft.keeps_every_row:
        return
    named = [at for at in draft.counts if any(map(words.MARGIN.match, draft.column_labels[at]))]
    for at in named if len(named) < len(draft.counts) else ():
        wrong = _first_wrong_sum(draft, at, [part for part in draft.counts if part not in named])
        if wrong is None:
            _leave_out(draft, at)
        elif any(map(words.TOTAL.match, draft.column_labels[at])):
            raise _wrong_sum_error(draft, at, *wrong)


def _wrong_sum_error(draft: Draft, at: int, row: int, total: float) -> ReadError:
    found = f"On {draft.unit} {draft.rows.lines[row]}, “{draft.names[at]}” is {draft.rows.columns[at][row]}"
    text = f"{found}, but the row adds up to {float_text(total)}. A cross-tab counts each case in one column."
    return ReadError(text, f"{flag('--leave-out', draft.names[at])}, --keep-totals")


def _first_wrong_sum(draft: Draft, at: int, body: Sequence[int]) -> tuple[int, float] | None:
    """The first row where this column is not the sum of its parts, and that sum."""
    parts = _parts_of(draft, at, body)
    totals, numbers = draft.amounts(at), np.column_stack([draft.amounts(part) for part in parts])
    # A cell that is no number gets an error of its own, and a column that the user left out may be in the sum.
    readable = np.all([draft.rows.columns[part].where(is_amount) for part in (at, *parts)], axis=0)
    left_out = [draft.amounts(other) for other in draft.chosen if other not in draft.counts]
    right = _agree(draft, totals, numbers) | _agree(draft, totals, np.column_stack([numbers, *left_out]))
    wrong = np.flatnonzero(readable & ~right & (totals > 0))
    return (int(wrong[0]), float(f"{numbers[wrong[0]].sum():.12g}")) if len(wrong) else None


def _parts_of(draft: Draft, at: int, body: Sequence[int]) -> Sequence[int]:
    """The columns that a total adds up: those under "Men" for "Men, Total" or "Men Total", and otherwise all."""
    parts = body
    for level, label in enumerate(draft.column_labels[at]):
        group = label.removesuffix(" Total")
        parts = [part for part in parts if draft.column_labels[part][level] == group] or parts
    return parts


def _leave_out(draft: Draft, at: int) -> None:
    draft.counts.remove(at)
    draft.roles[at] = ColumnRole.LEFT_OUT
    draft.note(f"Left out the column of totals, “{draft.names[at]}”.")


@rule("Total rows", "--keep-totals")
def total_rows(draft: Draft) -> None:
    """Rows that say "Total" and little else, and those whose counts repeat the rest of the table."""
    labelling = [at for at in draft.present if at not in draft.counts]
    if draft.keeps_every_row or not labelling:
        return
    columns = [draft.rows.columns[at] for at in labelling]
    if draft.layout is TableLayout.RECORDS:
        draft.drop_rows(_closing_total(draft, columns), "the total")
        return
    weights = draft.weights()
    totals = _worded_totals(columns, weights)
    totals[-1] |= _is_last_row_a_sum(draft, columns, weights[-1], weights[:-1][~totals[:-1]])
    draft.drop_rows(totals, "the total")
    for at in labelling:
        if kept := next(filter(words.TOTAL.match, draft.rows.columns[at].texts), None):
            draft.note(f"Kept “{kept}” ({draft.place(at, kept)}) as a value, since it is not the sum of the others.")


def _closing_total(draft: Draft, columns: Sequence[Cells]) -> Array:
    """Among records, only a last row that holds the word, numbers and nothing else."""
    totals = np.zeros(len(draft.rows), dtype=bool)
    labelled = [cells for cells in columns if is_text(cells[-1])]
    if len(columns) > 1 and len(labelled) == 1 and words.TOTAL.match(labelled[0][-1]):
        totals[-1] = occurs_once(draft.rows, labelled[0], -1)
    return totals


def _worded_totals(columns: Sequence[Cells], weights: Array) -> Array:
    marks = [cells.where(words.MARGIN.match) for cells in columns if any(map(words.MARGIN.match, cells.texts))]
    if not marks:
        return np.zeros(len(weights), dtype=bool)
    marked = np.sum(marks, axis=0)
    worded = np.any([cells.where(words.TOTAL.match) for cells in columns], axis=0)
    blanks = np.sum([cells.among({"", "-"}) for cells in columns], axis=0)
    numbers = np.sum([cells.where(is_amount) for cells in columns], axis=0)
    bare = (marked + blanks + numbers == len(columns)) & (marked + blanks > 1)
    totals: Array = bare & worded
    for mark in marks:
        for candidates in (mark & bare & ~totals, mark & (marked == 1) & ~totals):
            if _adds_up(weights[candidates].sum(), weights[marked == 0].sum()):
                totals |= candidates | (mark & (marked > 1))
    return totals


def _is_last_row_a_sum(draft: Draft, columns: Sequence[Cells], last: float, parts: Array) -> bool:
    """Whether the last row is the sum, with no label, or with one that no other row has."""
    labelled = [cells for cells in columns if cells[-1] and not is_amount(cells[-1])]
    if not labelled:
        return not columns[0][-1] and _adds_up(last, parts.sum())
    if len(parts) < 2 or not last or not math.isclose(last, parts.sum()) or not _has_own_label(draft, labelled):
        return False
    return _lacks_a_label(columns, labelled) or (
        draft.layout is TableLayout.COUNTS and _is_unlikely_by_chance(last, parts)
    )


def _has_own_label(draft: Draft, labelled: Sequence[Cells]) -> bool:
    """Whether the last row has just one word in these columns, which no other row has."""
    return len({cells[-1] for cells in labelled}) == 1 and all(occurs_once(draft.rows, cells, -1) for cells in labelled)


def _lacks_a_label(columns: Sequence[Cells], labelled: Sequence[Cells]) -> bool:
    """Whether the last row has the same word throughout, or a blank where no other row has one."""
    return len(labelled) > 1 or any(not cells[-1] and cells.where(bool)[:-1].all() for cells in columns)


def _is_unlikely_by_chance(total: float, parts: Array) -> bool:
    """Small numbers add up by chance, as do made-up ones such as 10, 20, 30, 60, and a half beside the rest of 100."""
    is_half = math.log10(2 * total) % 1 == 0
    return bool(len(parts) > 2 and total >= 20 and not is_half and 2 * parts.max() != total and np.ptp(parts))


def _adds_up(total: float, parts: float) -> bool:
    """Published totals are often off by a rounding."""
    return bool(total > 0 and abs(total - parts) <= 0.01 * total)
