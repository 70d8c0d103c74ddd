"""The rule for rows of totals. Arithmetic finds them; a word such as "Total" only settles what that leaves open."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules import sums
from nbexplorer.io.tables.rules.rows import is_text, occurs_once

_TRIES = 3  # of the heaviest rows


@rule("Total rows", "--keep-totals")
def total_rows(draft: Draft) -> None:
    """A label whose rows are the sums of their siblings is a total. So is a row that says "Total" and little else."""
    labelling = [at for at in draft.present if at not in draft.counts]
    if draft.keeps_every_row or not labelling:
        return
    columns = [draft.rows.columns[at] for at in labelling]
    if draft.layout is TableLayout.RECORDS:
        draft.drop_rows(_closing_total(draft, columns), "the total")
        return
    weights = draft.weights()
    totals = _worded_totals(columns, weights)
    doubted = _mark_sums(draft, labelling, totals)
    totals[-1] |= _is_unlabelled_sum(draft, columns, weights[-1], weights[:-1][~totals[:-1]])
    draft.drop_rows(totals, "the total")
    for at in labelling:
        texts = draft.rows.columns[at].texts
        if kept := next(filter(words.TOTAL.match, texts), None):
            draft.note(f"Kept “{kept}” ({draft.place(at, kept)}) as a value, since it is not the sum of the others.")
        elif doubted.get(at) in texts:
            found = f"Kept “{doubted[at]}” ({draft.place(at, doubted[at])}) as a value"
            draft.note(f"{found}, though it may be the sum of the others. If it is, label it “Total”.", "")


def _mark_sums(draft: Draft, labelling: Sequence[int], totals: Array) -> dict[int, str]:
    """Add to `totals` the rows that arithmetic proves. Returns the labels, by column, that it leaves in doubt."""
    rows = draft.rows
    for at in () if draft.options.keep_case else labelling:
        rows = rows.with_column(at, _spelled_alike(rows.columns[at]))
    key = sums.key_columns(rows, labelling)
    counts = sums.in_units(np.column_stack([draft.amounts(at) * draft.rows.repeats for at in draft.counts]))
    untried, doubted = counts.sum(axis=1), dict[int, str]()
    for _ in range(_TRIES):
        # A total is no less than its parts, so the heaviest row has the labels to try.
        heaviest = len(totals) - 1 - int(np.argmax(np.where(totals, -1, untried)[::-1]))
        untried[heaviest] = -1
        for label, found in _sums_by_label(rows, key, counts, ~totals, heaviest).items():
            odds = _odds(label, list(found.values()), len(key))
            if odds >= sums.SURE and all(each.share == 1 for each in found.values()):
                totals[np.concatenate([each.rows for each in found.values()])] = True
            elif odds >= sums.DOUBTFUL:
                doubted |= dict.fromkeys(found, label)
    return doubted


def _spelled_alike(cells: Cells) -> Cells:
    """The column with "Yes" and "yes" as one label, as they will be in the table."""
    first = {labels.loosely(text): text for text in reversed(cells.texts)}
    return cells if len(first) == len(cells.texts) else cells.map(lambda text: first[labels.loosely(text)])


def _sums_by_label(
    rows: Rows, key: Sequence[int], counts: Array, live: Array, heaviest: int
) -> dict[str, dict[int, sums.SumsOfSiblings]]:
    """For each label of the heaviest row, the columns in which it is mostly the sum of its `live` siblings."""
    same = {at: rows.columns[at].codes == rows.columns[at].codes[heaviest] for at in key}
    differences = np.full(len(rows), len(key))
    for alike in same.values():
        differences -= alike
    own = {at: rows.columns[at][heaviest] for at in key}
    likely = set()  # this quick look at one group spares most tables the rest
    for at in key:
        siblings = live & ((differences == 0) | ((differences == 1) & ~same[at]))
        if math.isclose(counts[siblings].sum(), 2 * counts[heaviest].sum(), rel_tol=0.01):
            likely.add(own[at])
    found: dict[str, dict[int, sums.SumsOfSiblings]] = defaultdict(dict)
    for at in key:
        if own[at] in likely:
            groups = sums.groups_of(rows, [other for other in key if other != at])
            apart = np.where(live, groups, groups.max() + 1)
            each = sums.sums_of_siblings(apart, same[at] & live, counts)
            if each.share >= 0.5:
                found[own[at]][at] = each
    return found


def _odds(label: str, found: Sequence[sums.SumsOfSiblings], variables: int) -> float:
    """The odds that the label is a total. One that means "nothing" needs no more than the sums."""
    every = [one for each in found for one in each.sums]
    if every and (words.MARGIN.match(label) or (label in ("", "NULL") and variables == 1)):
        return math.inf
    if words.GAP.match(label) and label.lower() != "none" and max(len(every), len(found)) > 1:
        return math.inf
    if is_amount(label) and len(every) == 1:
        return 1
    return sums.odds_of_totals(every) / (1 if all(each.at_an_end for each in found) else 10)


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


def _is_unlabelled_sum(draft: Draft, columns: Sequence[Cells], last: float, parts: Array) -> bool:
    """Whether the last row is the sum, and lacks the labels that the other rows have."""
    labelled = [cells for cells in columns if cells[-1] and not is_amount(cells[-1])]
    if not labelled:
        return not columns[0][-1] and _adds_up(last, parts.sum())
    is_sum = len(parts) > 1 and bool(last) and math.isclose(last, parts.sum())
    return is_sum and _has_own_label(draft, labelled) and _lacks_a_label(columns, labelled)


def _has_own_label(draft: Draft, labelled: Sequence[Cells]) -> bool:
    """Whether the last row has just one word in these columns, which is new to one of them or means "nothing"."""
    is_new = any(occurs_once(draft.rows, cells, -1) for cells in labelled)
    return len({cells[-1] for cells in labelled}) == 1 and (is_new or labelled[0][-1] == "NULL")


def _lacks_a_label(columns: Sequence[Cells], labelled: Sequence[Cells]) -> bool:
    """Whether the last row has the same word throughout, or a blank where no other row has one."""
    return len(labelled) > 1 or any(not cells[-1] and cells.where(bool)[:-1].all() for cells in columns)


def _adds_up(total: float, parts: float) -> bool:
    """Published totals are often off by a rounding."""
    return bool(total > 0 and abs(total - parts) <= 0.01 * total)
