"""The rule for a cross-tab's margins: its columns of totals, and a last row that goes with them."""

from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.bins import float_text
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, rounding_error
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules import sums


@rule("Margins", "--keep-totals")
def margins(draft: Draft) -> None:
    """A cross-tab's outer rows and columns are margins if they are the sums, whatever they are called."""
    if draft.layout is TableLayout.CROSSTAB and not draft.keeps_every_row:
        _last_row_and_column(draft)
        _named_columns(draft)
        _first_column(draft)


def _first_column(draft: Draft) -> None:
    counts = sums.in_units(np.column_stack([draft.amounts(at) for at in draft.counts]))
    totals, parts = counts[:, 0], counts[:, 1:]
    if np.array_equal(totals, parts.sum(axis=1)) and sums.odds_of_totals(sums.sums_in(totals, parts)) >= sums.SURE:
        _leave_out(draft, draft.counts[0])


def _last_row_and_column(draft: Draft) -> None:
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


def _named_columns(draft: Draft) -> None:
    """A column named Total must be the sum of the others, or of those under the same upper label."""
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
