"""DataFrames, whose cells are typed rather than text."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd

from nbexplorer.core import limits, progress
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.numerals import float_text
from nbexplorer.io.reading.options import ReadOptions
from nbexplorer.io.reading.results import ReadError
from nbexplorer.io.reading.rows import Cells, Rows

_CHUNK = 250_000


def cell_text(value: Any, decimal: str | None = None) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, float | np.floating):
        return float_text(value).replace(".", decimal or ".")  # type: ignore[arg-type]
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return " ".join(map(cell_text, value)) if isinstance(value, tuple) else str(value)


def open_frame(data: "pd.DataFrame | pd.Series[Any]", options: ReadOptions) -> Grid:
    if isinstance(data, pd.Series):  # the result of `size()` has no name
        data = data.to_frame("count" if data.name is None and any(data.index.names) else data.name)
    limits.check(data.shape[1] - 1, limits.VARIABLES + 1, "columns")
    grid, index = Grid(options, unit="row"), data.index
    if index.name and data.columns.name and not (options.crosstab or options.records or options.count):
        grid.options = replace(options, crosstab=(str(index.name), str(data.columns.name)))
        grid.note(f"Unfolded a cross-tab of “{index.name}” by “{data.columns.name}”.", "--records", routine=True)
    columns: list[tuple[Any, pd.Series[Any]]] = list(data.items())
    if len(columns) > 1 and columns[-1][0] == 0 and all(isinstance(name, str) for name, _ in columns[:-1]):
        columns[-1] = ("count", columns[-1][1])  # `size().reset_index()`
    if any(index.names) or index.dtype.kind not in "iu" or options.crosstab:
        levels = [(name, pd.Series(index.get_level_values(at))) for at, name in enumerate(index.names)]
        columns[:0] = [(name or "", level) for name, level in levels if name not in list(data.columns)]
    if not columns:
        raise ReadError("There is no table here: the DataFrame is empty.")
    grid.headings = [grid.clean(cell_text(name)) for name, _ in columns]

    def chunks() -> Iterator[Rows]:
        for start in range(0, len(data), _CHUNK):
            progress.report(start / len(data))
            cells = [_cells(column.iloc[start : start + _CHUNK], options) for _, column in columns]
            yield Rows.on(np.arange(len(cells[0].codes)) + start + 1, cells)

    grid.chunks = chunks()
    return grid


def _cells(column: "pd.Series[Any]", options: ReadOptions) -> Cells:
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    try:
        codes, values = (column.cat.codes.to_numpy(), column.cat.categories) if declared else pd.factorize(column)
    except TypeError:
        raise ReadError(f"Column “{column.name}” holds lists or other containers, which can't be values.") from None
    # Through numpy, a 32-bit 0.1 stays 0.1.
    texts = [cell_text(value, options.decimal) for value in (values.to_numpy() if values.dtype.kind == "f" else values)]
    if codes.min(initial=0) < 0:
        codes, texts = np.where(codes < 0, np.intp(len(texts)), codes), [*texts, ""]
    return Cells(codes, texts, declared)
