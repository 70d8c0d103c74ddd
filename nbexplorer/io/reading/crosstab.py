"""Unfolding a two-way table into a count table."""

from fractions import Fraction

import numpy as np

from nbexplorer.core import limits
from nbexplorer.io.reading import words
from nbexplorer.io.reading.counts import count_mark, parse_counts
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.options import Role
from nbexplorer.io.reading.results import ReadError
from nbexplorer.io.reading.rows import Cells, Rows
from nbexplorer.io.reading.totals import adds_up, amounts, without_totals


def unfold(grid: Grid, rows: Rows) -> tuple[Rows, list[Fraction], dict[int, Role]]:
    """A row for each cell: its two labels and a code into the counts. Also those counts, and each column's role."""
    present = [at for at, cells in enumerate(rows.columns) if grid.headings[at] or any(cells.texts)]
    kept = [at for at in present if grid.chosen.get(at) is not Role.LEFT_OUT]
    if len(kept) < 2:
        raise ReadError("A cross-tab needs a column of labels and columns of counts.", "--separator S")
    side, *body = kept
    rows = without_totals(grid, rows, [at for at in range(len(grid.names)) if at != side])
    if not len(rows):
        raise ReadError("The cross-tab has no rows.")
    sums = {at: float(amounts(grid, rows.columns[at]).sum()) for at in body}
    for at in body[::-1] if len(body) > 1 and not grid.options.keep_totals else ():
        heading = grid.headings[at]
        if words.TOTAL.match(heading) or (words.MARGIN.match(heading) and adds_up(2 * sums[at], sum(sums.values()))):
            grid.note(f"Left out the column of totals, “{heading}”.", "--keep-totals")
            body.remove(at)
            break
    limits.check(len(rows) * len(body), limits.ROWS, "cells in a cross-tab")
    if any("" in rows.columns[at].texts for at in body):
        grid.note("Read the cross-tab's blank cells as 0.", "")
        filled = [cells if at == side else cells.map(lambda text: text or "0") for at, cells in enumerate(rows.columns)]
        rows = Rows(filled, rows.lines, rows.repeats)
    mark, counts, codes = count_mark(grid, rows, body), list[Fraction](), []
    for at in body:
        codes.append(rows.columns[at].codes.astype(np.intp) + len(counts))
        counts += parse_counts(grid, rows, at, mark)
    down, across = np.divmod(np.arange(len(rows) * len(body)), len(body))
    headings = Cells.of([grid.headings[at] for at in body])
    columns = [rows.columns[side].take(down), headings.take(across), Cells(np.column_stack(codes).ravel(), ())]
    roles = dict.fromkeys(present, Role.LEFT_OUT) | {side: Role.VARIABLE} | dict.fromkeys(body, Role.COUNT)
    return Rows(columns, rows.lines[down], rows.repeats[down]), counts, roles
