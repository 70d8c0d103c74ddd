"""Undoing the layout of a report: totals, units, a header that repeats, and labels that don't."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core import labels
from nbexplorer.core.numbers import parse_number
from nbexplorer.core.ratios import Array
from nbexplorer.io.reading import words
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.numerals import decimal_mark, floats, is_number
from nbexplorer.io.reading.rows import Cells, Rows


def amounts(grid: Grid, cells: Cells) -> Array:
    """Each row's number, roughly; 0 where there is none."""
    numbers = floats(cells.texts, decimal_mark(cells.texts, grid.options)[0])
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        numbers[at] = max(0, min(parse_number(cells.texts[at]) or 0, 10**290))  # such as 1/3
    return np.asarray(numbers.clip(0, 1e290)[cells.codes])


def adds_up(total: float, parts: float) -> bool:
    """Published totals are often off by a rounding."""
    return bool(total > 0 and abs(total - parts) <= 0.01 * total)


def without_totals(grid: Grid, rows: Rows, counts: Sequence[int]) -> Rows:
    """The rows that are data. `counts` are the columns of counts: none, one, or those of a cross-tab."""
    if grid.options.keep_totals or grid.as_typed:
        return rows
    named = [(heading, cells) for heading, cells in zip(grid.headings, rows.columns, strict=True) if heading]
    if len(named) > 1 and all(heading in cells.texts for heading, cells in named):
        again = np.logical_and.reduce([cells.where(heading.__eq__) for heading, cells in named])
        rows = _drop(grid, rows, again, "the repeated header")
    others = [c for at, c in enumerate(rows.columns) if at not in counts and (grid.headings[at] or any(c.texts))]
    if not len(rows) or not others:
        return rows
    if not counts:
        rows = _drop(grid, rows, _closing_total(rows, others), "the total")
        return _drop(grid, rows, _subheadings(rows), "the units or descriptions")
    weights = sum(amounts(grid, rows.columns[at]) for at in counts) * rows.repeats
    rows = _drop(grid, rows, _totals(others, weights), "the total")
    unused = np.all([cells.where((words.BLANK, "", "-").__contains__) for cells in rows.columns], axis=0)
    rows = _drop(grid, rows, unused, "the empty row")
    for at, cells in enumerate(rows.columns):
        if at not in counts and (kept := next(filter(words.TOTAL.match, cells.texts), None)):
            text = f"Kept “{kept}” ({grid.place(rows, at, kept)}) as a value, since it is not the sum of the others."
            grid.note(text, "--keep-totals")
    return rows


def filled_down(grid: Grid, rows: Rows, count: int) -> Rows:
    """A pivot table writes an outer label only on the first of its rows, so the others seem to repeat."""
    columns, variables = list(rows.columns), [at for at in range(grid.named_width) if at != count]
    outer = [at for at in variables[:-1] if "" in columns[at].texts and columns[at][0] and at not in grid.chosen]
    for at in outer:
        columns[at] = columns[at].take(np.maximum.accumulate(np.arange(len(rows)) * columns[at].where(bool)))
    filled = replace(rows, columns=columns)
    if grid.as_typed or not outer or not rows.distinct(variables) < filled.distinct(variables) == len(rows):
        return rows
    names = labels.listing([f"“{grid.names[at]}”" for at in outer])
    grid.note(f"Filled the blank cells of {names} with the label above.", "--variable NAME")
    return filled


def _is_text(cell: str) -> bool:
    return not (words.GAP.match(cell) or is_number(cell) or cell == words.UNKEPT)


def _occurs_once(rows: Rows, cells: Cells, row: int) -> bool:
    return bool(rows.repeats[cells.codes == cells.codes[row]].sum() == 1)


def _closing_total(rows: Rows, columns: Sequence[Cells]) -> Array:
    """Among records, only a last row that holds the word, numbers and nothing else."""
    totals = np.zeros(len(rows), dtype=bool)
    labelled = [cells for cells in columns if _is_text(cells[-1])]
    if len(columns) > 1 and len(labelled) == 1 and words.TOTAL.match(labelled[0][-1]):
        totals[-1] = _occurs_once(rows, labelled[0], -1)
    return totals


def _subheadings(rows: Rows) -> Array:
    """Up to two first rows that are unlike the rest in every column, such as a survey's questions."""
    found = np.zeros(len(rows), dtype=bool)
    for row in range(2 if len(rows) > 10 and len(rows.columns) > 1 else 0):
        labelled = [cells for cells in rows.columns if _is_text(cells[row])]
        if any(is_number(c[row]) for c in rows.columns) or not all(_occurs_once(rows, c, row) for c in labelled):
            break
        over_numbers = any(all(is_number(cells[below]) for below in range(2, 10)) for cells in labelled)
        found[: row + 1] |= over_numbers or sum(3 * len(cells.texts) < len(rows) for cells in labelled) > 2
    return found


def _totals(columns: Sequence[Cells], weights: Array) -> Array:
    """Rows that say "Total" and little else, and those whose counts repeat the rest of the table."""
    totals = np.zeros(len(weights), dtype=bool)
    marks = [cells.where(words.MARGIN.match) for cells in columns if any(map(words.MARGIN.match, cells.texts))]
    if marks:
        marked = np.sum(marks, axis=0)
        worded = np.any([cells.where(words.TOTAL.match) for cells in columns], axis=0)
        blanks = np.sum([cells.where(lambda text: text in ("", "-")) for cells in columns], axis=0)
        numbers = np.sum([cells.where(lambda text: is_number(text.rstrip("% "))) for cells in columns], axis=0)
        bare = (marked + blanks + numbers == len(columns)) & (marked + blanks > 1)
        totals |= bare & worded
        for mark in marks:
            for candidates in (mark & bare & ~totals, mark & (marked == 1) & ~totals):
                if adds_up(weights[candidates].sum(), weights[marked == 0].sum()):
                    totals |= candidates | (mark & (marked > 1))
    if not any(cells[-1] for cells in columns if not is_number(cells[-1].rstrip("% "))) and not columns[0][-1]:
        totals[-1] |= adds_up(weights[-1], weights[:-1][~totals[:-1]].sum())  # a sum with no label
    return totals


def _drop(grid: Grid, rows: Rows, dropped: Array, what: str) -> Rows:
    if not dropped.any():
        return rows
    lines = [str(line) for line in rows.lines[dropped].tolist()]
    grid.note(f"Left out {what} on {grid.unit}{'s' * (len(lines) > 1)} {labels.listing(lines)}.", "--keep-totals")
    return rows.take(~dropped)
