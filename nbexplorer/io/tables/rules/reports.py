"""Rules that rewrite another program's report as a plain table. They are given the whole of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, without_percentage
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.cells.sources import is_blank
from nbexplorer.io.tables.draft import Draft, rule

_MOST_LEVELS = 6
_LARGEST_CODE = 3
_COMPACT_HEADING = "Row Labels"


@rule("SPSS frequencies", "--keep-totals")
def spss_frequencies(draft: Draft) -> None:
    """Two unnamed columns (Valid or Missing, then the value), the frequencies, and percentages that reach 100."""
    if draft.keeps_every_row or draft.options.crosstab or not _is_frequency_table(draft):
        return
    rows = draft.rows.map(draft.clean)
    section, value, frequency = rows.columns[:3]
    valid = np.cumsum(section.where(bool)) == 1
    # Among the valid rows, only the total has no cumulative percentage.
    data = np.where(valid, rows.columns[draft.named_width - 1].where(bool), value.where(bool))
    data &= ~value.where(words.TOTAL.match) | valid
    values = Cells.of(np.where(valid, list(value), "").tolist())
    draft.rows = Rows.on(rows.lines, [values, frequency]).take(data)
    draft.set_headings([draft.title or "Value", "Frequency"])
    if draft.title:
        draft.options = replace(draft.options, skip=None)  # the title names the variable, so it must be read again
    draft.note("Read an SPSS frequency table, without its percentages and totals.")


def _is_frequency_table(draft: Draft) -> bool:
    if not 4 <= draft.named_width <= 6 or any(draft.headings[:2]) or not draft.rows.columns[0][0].strip():
        return False
    frequency, percent, cumulative = draft.amounts(2), draft.amounts(3), draft.amounts(draft.named_width - 1)
    total = frequency[-1] if percent[-1] == 100 else frequency.sum()
    return bool(total and cumulative.max() == 100 and np.allclose(percent, 100 * frequency / total, atol=0.51))


@rule("Counts with percentages", "")
def counts_with_percentages(draft: Draft) -> None:
    """Papers print a count with its share, as in "12 (40%)". Where a setting says to find counts, the shares go."""
    if draft.options.records or not draft.options.layout_is_given:
        return
    changed = []
    for at, cells in enumerate(draft.rows.columns):
        counts = cells.map(without_percentage)
        if list(counts.texts) != list(cells.texts) and all(is_amount(text.strip() or "0") for text in counts.texts):
            draft.rows = draft.rows.with_column(at, counts)
            changed.append(at)
    if changed:
        draft.note(f"Left out the percentages in brackets in {draft.listed(changed)}.", routine=True)


@rule("Compact pivot table", "--keep-totals")
def compact_pivot(draft: Draft) -> None:
    """Excel puts all the levels in one column, where each outer label has the sum of the rows under it."""
    columns = _pivot_columns(draft)
    if not columns:
        return
    rows = draft.rows.map(draft.clean)
    texts = list(rows.columns[columns[0]])
    paths = _label_paths(draft, texts, columns)
    if not paths:
        return
    depth = len(next(iter(paths.values())))
    levels = [Cells.of(level) for level in zip(*paths.values(), strict=True)]
    inner = rows.take(np.array(list(paths)))
    draft.rows = replace(inner, columns=[*levels, *(inner.columns[at] for at in columns[1:])])
    draft.set_headings([*(f"Level {level + 1}" for level in range(depth)), *(draft.headings[at] for at in columns[1:])])
    draft.column_labels = {}
    levels_found = labels.counted(depth, "level")
    draft.note(f"Read a compact pivot table: gave its {levels_found} a column each, and left out the subtotals.")
    if draft.options.layout_is_given:
        return
    if len(columns) == 2:
        draft.counts = [depth]  # the numbers add up, whatever their heading
    else:
        draft.note("The pivot table has several columns of numbers, which can be unfolded.", "--crosstab ROWS COLUMNS")


def _pivot_columns(draft: Draft) -> list[int]:
    """The column of labels and those of numbers, if the table has no others."""
    if draft.keeps_every_row or draft.options.records or len(draft.rows) < 4:
        return []
    columns = [at for at, cells in enumerate(draft.rows.columns) if not is_blank(cells.texts)]
    texts = (text.strip() for at in columns[1:] for text in draft.rows.columns[at].texts)
    return columns if len(columns) > 1 and all(map(is_amount, filter(None, texts))) else []


def _label_paths(draft: Draft, texts: list[str], columns: list[int]) -> dict[int, tuple[str, ...]]:
    """The labels that lead to each innermost row, by row; nothing if the table is not a compact pivot table."""
    sums: Array = np.sum([draft.amounts(at) for at in columns[1:]], axis=0)
    headed = _COMPACT_HEADING in draft.headings
    are_codes = max(draft.amounts(at).max() for at in columns[1:]) <= _LARGEST_CODE  # which add up by chance
    if not headed and (are_codes or all(map(is_amount, texts))):
        return {}
    for depth in range(2, _MOST_LEVELS + 1):
        has_grand_total = math.isclose(sums[:-1].sum(), depth * sums[-1])
        paths = _under_subtotals(texts[:-1] if has_grand_total else texts, sums.tolist(), depth)
        total_label = texts[-1] if has_grand_total else None
        if _is_convincing(list(paths.values()), headed, total_label):
            return paths
    return {}


def _is_convincing(paths: Sequence[tuple[str, ...]], headed: bool, total_label: str | None) -> bool:
    """Whether there is evidence beyond the sums, which can agree by chance. `total_label` is the grand total's."""
    outer, inner = {path[0] for path in paths}, {path[-1] for path in paths}
    if len(outer) < 2 or len(paths) == len(outer) or len(set(paths)) < len(paths):
        return False
    inner_labels_repeat = len(inner) < len(paths)
    if total_label is None:
        return inner_labels_repeat and (headed or outer.isdisjoint(inner))
    return inner_labels_repeat or headed or len(outer) > 2 or bool(words.MARGIN.match(total_label))


def _under_subtotals(texts: Sequence[str], sums: Sequence[float], depth: int) -> dict[int, tuple[str, ...]]:
    """The paths, if the rows nest exactly this deep, each outer row being the sum of those directly under it."""
    paths: dict[int, tuple[str, ...]] = {}
    path: list[str] = []
    unspent: list[float] = []  # of each outer row's sum
    for row, text in enumerate(texts):
        if len(path) < depth - 1:
            path.append(text)
            unspent.append(sums[row])
            continue
        paths[row] = (*path, text)
        unspent = [amount - sums[row] for amount in unspent]
        if min(unspent) < -1e-6:
            return {}
        while unspent and unspent[-1] < 1e-6:
            del path[-1], unspent[-1]
    return {} if path else paths
