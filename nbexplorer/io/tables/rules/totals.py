"""The rule for totals. Arithmetic finds them; a word such as "Total" only settles what that leaves open."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.bins import float_text
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, rounding_error
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules import sums
from nbexplorer.io.tables.rules.rows import is_text, occurs_once


@rule("Totals", "--keep-totals")
def totals(draft: Draft) -> None:
    """A label whose rows or columns are the sums of their siblings is a total."""
    labelling = [at for at in draft.present if at not in draft.counts]
    for label in draft.options.totals:
        _drop_stated(draft, labelling, labels.clean(label))
    if draft.keeps_every_row or not labelling or not len(draft.rows):
        return
    if draft.layout is TableLayout.RECORDS:
        draft.drop_rows(_closing_total(draft, [draft.rows.columns[at] for at in labelling]), "the total")
        return
    if draft.layout is TableLayout.CROSSTAB:
        _drop_columns(draft)
    _drop_rows(draft, labelling)


def _drop_stated(draft: Draft, labelling: Sequence[int], label: str) -> None:
    rows = np.any([draft.rows.columns[at].among({label}) for at in labelling], axis=0)
    columns = [at for at in draft.counts if label in draft.column_labels.get(at, ())]
    if columns == draft.counts != [] or not (rows.any() or columns or draft.partial):
        raise ReadError(f"The table has no totals that are labelled “{label}”.", "--total LABEL")
    draft.drop_rows(rows, "the total")
    _leave_out(draft, columns)


def _drop_rows(draft: Draft, labelling: Sequence[int]) -> None:
    columns = [draft.rows.columns[at] for at in labelling]
    weights, counts = draft.weights(), _counts(draft) * draft.rows.repeats[:, np.newaxis]
    alike = columns if draft.options.keep_case else list(map(_spelled_alike, columns))
    found, doubted = sums.find_totals(replace(draft.rows, columns=alike), counts, _worded_totals(columns, weights))
    found[-1] |= _is_grand_total(draft, columns, weights[-1], weights[:-1][~found[:-1]])
    draft.drop_rows(found, "the total")
    for at in labelling:
        for label in draft.rows.columns[at].texts:
            if label in doubted or words.TOTAL.match(label):
                _note_kept(draft, label, draft.place(at, label), label in doubted)
                break


def _note_kept(draft: Draft, label: str, place: str, adds_up: bool) -> None:
    why = "though it may be" if adds_up else "since it is not"
    draft.note(f"Kept “{label}” ({place}) as a value, {why} the sum of the others.", flag("--total", label))


def _counts(draft: Draft) -> Array:
    return np.column_stack([draft.amounts(at) for at in draft.counts])


def _spelled_alike(cells: Cells) -> Cells:
    """The column with "Yes" and "yes" as one label, as they will be in the table."""
    first = {labels.loosely(text): text for text in reversed(cells.texts)}
    return cells if len(first) == len(cells.texts) else cells.map(lambda text: first[labels.loosely(text)])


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


def _is_grand_total(draft: Draft, columns: Sequence[Cells], last: float, parts: Array) -> bool:
    """Whether the last row is the sum, and has no label, or a new one that is all it has for several columns."""
    labelled = [cells for cells in columns if cells[-1] and not is_amount(cells[-1])]
    if not labelled:
        return not columns[0][-1] and _adds_up(last, parts.sum())
    if len(parts) < 2 or not last or not math.isclose(last, parts.sum()) or len({cells[-1] for cells in labelled}) > 1:
        return False
    is_new = labelled[0][-1] == "NULL" or any(occurs_once(draft.rows, cells, -1) for cells in labelled)
    return is_new and (len(labelled) > 1 or any(not cells[-1] and cells.where(bool)[:-1].all() for cells in columns))


def _adds_up(total: float, parts: float) -> bool:
    """Published totals are often off by a rounding."""
    return bool(total > 0 and abs(total - parts) <= 0.01 * total)


# A cross-tab's columns


def _drop_columns(draft: Draft) -> None:
    """The columns are rows on their side, but one that is known for a total and is not the sum is an error."""
    corner = draft.counts[-1:] if _has_both_margins(draft) else []
    named = [at for at in draft.counts if at in corner or any(map(words.MARGIN.match, draft.column_labels[at]))]
    body = [at for at in draft.counts if at not in named]
    for at in named if body else ():
        if not (fault := _wrong_sum(draft, at, body)):
            _leave_out(draft, [at])
        elif at in corner or any(map(words.TOTAL.match, draft.column_labels[at])):
            raise ReadError(fault, f"{flag('--leave-out', draft.names[at])}, --keep-totals")
    if corner:
        draft.drop_rows(np.arange(len(draft.rows)) == len(draft.rows) - 1, "the total")
    levels = zip(*(draft.column_labels[at] for at in draft.counts), strict=True)
    sideways = Rows.on(np.array(draft.counts), list(map(Cells.of, levels)))
    found, doubted = sums.find_totals(sideways, _counts(draft).T, np.zeros(len(sideways), dtype=bool))
    _leave_out(draft, sideways.lines[found].tolist())
    for label in sorted(doubted.intersection(label for at in draft.counts for label in draft.column_labels[at])):
        _note_kept(draft, label, "in the header", adds_up=True)


def _has_both_margins(draft: Draft) -> bool:
    """Whether the last row and column are sums, however small. Under one label, the column may have a slip."""
    counts, heading = _counts(draft), draft.headings[draft.counts[-1]]
    label = next(filter(None, (draft.rows.columns[at][-1] for at in reversed(draft.stubs))), "")
    if min(counts.shape) < 3 or not counts.any() or is_amount(label) or is_amount(heading):
        return False
    across, down = (_are_sums(draft, lines[:-1, -1], lines[:-1, :-1]) for lines in (counts, counts.T))
    return bool(down.all() and (across.all() or (label == heading and across.sum() > 1)))


def _are_sums(draft: Draft, totals: Array, parts: Array) -> Array:
    """Which totals are the sums of their rows of parts, give or take rounding."""
    error = rounding_error([text for at in draft.counts for text in draft.rows.columns[at].texts], draft.options)
    return sums.agree(totals, parts.sum(axis=1), parts.shape[1], 2 * error, 0.05 if error < 0.5 else 0.01)


def _wrong_sum(draft: Draft, at: int, body: Sequence[int]) -> str:
    """What is wrong with the first row in which this column is not the sum, if there is one."""
    parts = body
    for level, label in enumerate(draft.column_labels[at]):  # "Men, Total" and "Men Total" add up those under "Men"
        parts = [part for part in parts if draft.column_labels[part][level] == label.removesuffix(" Total")] or parts
    stated, numbers = draft.amounts(at), np.column_stack([draft.amounts(part) for part in parts])
    # A cell that is no number gets an error of its own, and a column that the user left out may be in the sum.
    readable = np.all([draft.rows.columns[part].where(is_amount) for part in (at, *parts)], axis=0)
    left_out = [draft.amounts(other) for other in draft.chosen if other not in draft.counts]
    right = _are_sums(draft, stated, numbers) | _are_sums(draft, stated, np.column_stack([numbers, *left_out]))
    if not len(wrong := np.flatnonzero(readable & ~right & (stated > 0))):
        return ""
    row, total = int(wrong[0]), float_text(float(f"{numbers[wrong[0]].sum():.12g}"))
    found = f"On {draft.unit} {draft.rows.lines[row]}, “{draft.names[at]}” is {draft.rows.columns[at][row]}"
    return f"{found}, but the row adds up to {total}. A cross-tab counts each case in one column."


def _leave_out(draft: Draft, columns: Sequence[int]) -> None:
    for at in columns:
        draft.counts.remove(at)
        draft.roles[at] = ColumnRole.LEFT_OUT
        draft.note(f"Left out the column of totals, “{draft.names[at]}”.")
