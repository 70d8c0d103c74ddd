"""Putting a column of measurements into bins."""

import math
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.binning import choose_edges
from nbexplorer.core.data.bins import edges_notice, labels_for
from nbexplorer.io.cells.missing import marks_among_numbers
from nbexplorer.io.cells.numerals import decimal_mark, floats, plain
from nbexplorer.io.cells.results import Bearing, ReadError, flag
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables.draft import Draft

_MANY_EDGES = 12


def binned(draft: Draft, at: int, weights: Array) -> tuple[Cells, tuple[float, ...]]:
    """The column with bins in place of its numbers, and the bins' inner edges."""
    name, blanks = draft.names[at], marks_among_numbers(draft.rows.columns[at].texts, draft.options)
    cells = draft.rows.columns[at].map(lambda text: "" if text in blanks else text)
    mark, doubt = decimal_mark(cells.texts, draft.options)
    numbers = floats(cells.texts, mark)[cells.codes] if cells.measures is None else cells.measures
    known = ~np.isnan(numbers)
    if not known.any():
        raise ReadError(f"Column “{name}” can't be binned: it holds no numbers.", flag("--variable", name))
    if draft.options.keep_numbers and not draft.new_variables:
        draft.numbers[draft.stub_names.get(at, name)] = numbers
    rows = slice(None) if known.all() else known  # a slice copies nothing
    edges = _edges(draft, at, numbers[rows], weights[rows])
    if doubt and (mark == ",") != ("," in doubt):
        draft.note(f"Read “{doubt}” ({draft.place(at, doubt)}) as {plain(doubt, mark)}.", "--decimal MARK")
    rest = replace(cells, declared=False).take(~known)
    if strays := [text for text in rest.texts if text]:
        example = f"“{strays[0][:60]}” ({draft.place(at, strays[0])})"
        text = f"Kept {labels.counted(len(strays), 'value')} outside the bins, such as {example}."
        draft.note(text, flag("--missing", strays[0][:60]))
    codes = _bin_of_each(numbers, edges)
    codes[~known] = rest.codes + len(edges) + 1
    return Cells(codes, [*labels_for(edges), *rest.texts], declared=True).map(str), edges


def _bin_of_each(numbers: Array, edges: tuple[float, ...]) -> Array:
    if len(edges) >= _MANY_EDGES:
        return np.searchsorted(edges, numbers, side="right").astype(np.int32)
    codes = np.zeros(len(numbers), dtype=np.int8)
    for edge in edges:  # for a few edges, several times as quick as a search
        codes += numbers >= edge
    return codes.astype(np.int32)


def _edges(draft: Draft, at: int, numbers: Array, weights: Array) -> tuple[float, ...]:
    name = draft.names[at]
    given = (bins for column, bins in draft.options.bins if draft.find(column) == at)
    wanted = next(given, draft.options.default_bins)
    if isinstance(wanted, tuple) and wanted and all(map(math.isfinite, wanted)):
        return tuple(sorted(set(wanted)))
    if isinstance(wanted, tuple) or not 2 <= wanted <= limits.VALUES:
        raise ReadError(f"“{name}” needs from 2 to {limits.VALUES:,} bins, or finite edges.", "--bins NAME=BINS")
    edges = choose_edges(numbers, weights, wanted)
    remedy = f"{flag('--bins', f'{name}=N')} or {flag('--variable', name)}"
    draft.note(edges_notice(name, edges), remedy, bearing=Bearing.BIN_EDGES, column=name)
    return edges
