"""DataFrames, whose cells are typed rather than text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.bins import float_text
from nbexplorer.io.cells.content import Content, Declaration, Shortcuts
from nbexplorer.io.cells.escaping import join_list
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import Bearing, Notice, ReadError
from nbexplorer.io.cells.rows import Cells, Rows

if TYPE_CHECKING:
    import pandas as pd
    from pandas.api.extensions import ExtensionArray

_BLOCK = 250_000  # rows
_FIRST_BLOCK = 20_000  # enough to show which columns are measurements, whose numbers then need not become text


def as_written(number: Any) -> float:
    """The number as it is displayed: a 32-bit 2.8 is 2.8, which `float` would widen to 2.7999999523."""
    return float(str(number) if isinstance(number, np.float32 | np.float16) else number)


def elements(values: pd.Index[Any] | pd.Series[Any] | ExtensionArray) -> Iterable[Any]:
    """The elements in their own types. Iterating over pandas' containers widens 32-bit floats."""
    import pandas as pd

    if isinstance(values, pd.MultiIndex):
        return zip(*(elements(values.get_level_values(at)) for at in range(values.nlevels)), strict=True)
    return values.to_numpy() if values.dtype.kind == "f" else values.tolist()


def cell_text(value: Any, decimal: str | None = None) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, float | np.floating):
        return float_text(as_written(value)).replace(".", decimal or ".")
    if isinstance(value, Decimal):
        return f"{value:f}".replace(".", decimal or ".")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, tuple):
        return " ".join(map(cell_text, value))
    return str(value)


def open_frame(data: pd.DataFrame | pd.Series[Any], options: ReadOptions) -> Content:
    data = _as_frame(data)
    notices = []
    if all(data.index.names) and all(data.columns.names) and not options.layout_is_given:
        down, across = _names_of(data.index), _names_of(data.columns)
        options = replace(options, crosstab=(down, across))
        notices.append(
            Notice(f"Unfolded a cross-tab of “{down}” by “{across}”.", "--records", routine=True, bearing=Bearing.FORM)
        )
    names, levels = _names_and_levels(data, keep_index=bool(options.crosstab))
    columns = list(zip(names, [*levels, *(column for _, column in data.items())], strict=True))

    shortcuts = Shortcuts()

    def cells(at: int, column: pd.Series[Any]) -> Cells:
        if at in shortcuts.measured and (numbers := _numbers(column)) is not None:
            return Cells.of_measures(numbers.copy())
        return _cells(column, options)

    def body(_start: int, _width: int) -> Iterator[Rows]:
        for start, end in pairwise([0, *range(_FIRST_BLOCK, len(data), _BLOCK), len(data)] if len(data) else []):
            progress.report(start / len(data))
            block = [cells(at, column.iloc[start:end]) for at, (_, column) in enumerate(columns)]
            yield Rows.on(np.arange(start, end) + 1, block)

    return Content(options, body, declared=_declaration(columns), shortcuts=shortcuts, notices=notices)


class FrameColumns(Mapping[str, Cells]):
    """A DataFrame's columns, by heading. Each is made into cleaned text only when it is first asked for."""

    def __init__(self, data: pd.DataFrame | pd.Series[Any], options: ReadOptions) -> None:
        self._data, self._options, self._cells = _as_frame(data), options, dict[str, Cells]()
        names, self._levels = _names_and_levels(self._data, keep_index=False)
        headings = labels.distinct(labels.clean(cell_text(name)) or f"V{at}" for at, name in enumerate(names, 1))
        self._places = {heading: at for at, heading in enumerate(headings)}
        if len(data) == 1:  # pandas gives a lone record's strings sooner as a row than column by column
            for heading, cell in zip(headings[len(self._levels) :], self._data.iloc[0].tolist(), strict=True):
                if isinstance(cell, str):
                    self._cells[heading] = Cells(np.zeros(1, dtype=np.int8), [labels.clean(cell)])

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __getitem__(self, heading: str) -> Cells:
        if heading not in self._cells:
            cells = _cells(self._column(heading), self._options)
            self._cells[heading] = Cells(cells.codes, cells.texts).map(labels.clean)
        return self._cells[heading]

    def numbers(self, heading: str) -> Array | None:
        """None for a column that is no numbers, or has been made into text already."""
        return None if heading in self._cells else _numbers(self._column(heading))

    def _column(self, heading: str) -> pd.Series[Any]:
        at = self._places[heading]
        return self._levels[at] if at < len(self._levels) else self._data.iloc[:, at - len(self._levels)]


def _numbers(column: pd.Series[Any]) -> Array | None:
    """The column as floats, with NaN for a gap, if it holds finite numbers and nothing else."""
    if column.dtype.kind not in "fiu":
        return None
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) < 8:  # see `as_written`
        numbers = numbers.astype(np.float32).astype(str).astype(float)
    return None if np.isinf(numbers).any() else numbers


def _as_frame(data: pd.DataFrame | pd.Series[Any]) -> pd.DataFrame:
    import pandas as pd

    if isinstance(data, pd.Series):  # the result of `size()` has no name
        data = data.to_frame("count" if data.name is None and any(data.index.names) else data.name)
    limits.check(data.shape[1] - 1, limits.VARIABLES + 1, "columns")
    return data


def _names_of(index: pd.Index[Any]) -> str:
    return join_list(list(map(str, index.names))) if index.nlevels > 1 else str(index.name)


def _declaration(columns: list[tuple[Any, pd.Series[Any]]]) -> Declaration:
    import pandas as pd

    names = [name for name, _ in columns]
    nominal = {at: column for at, (_, column) in enumerate(columns) if isinstance(column.dtype, pd.CategoricalDtype)}
    return Declaration(
        headings=list(map(cell_text, names)),
        values=dict.fromkeys(nominal, ()),
        ordered=[at for at, column in nominal.items() if column.cat.ordered],
        column_labels={at: tuple(map(cell_text, name)) for at, name in enumerate(names) if isinstance(name, tuple)},
    )


def _names_and_levels(data: pd.DataFrame, keep_index: bool) -> tuple[list[Any], list[pd.Series[Any]]]:
    """The columns' names, and the first columns, which are the levels of an index that holds more than row numbers."""
    import pandas as pd

    names, index, levels = list(elements(data.columns)), data.index, []
    if len(names) > 1 and names[-1] == 0 and all(isinstance(name, str) for name in names[:-1]):
        names[-1] = "count"  # `size().reset_index()`
    if keep_index or any(index.names) or index.dtype.kind not in "iu":
        own = [at for at, name in enumerate(index.names) if name not in list(data.columns)]
        names[:0] = [index.names[at] or "" for at in own]
        levels = [pd.Series(index.get_level_values(at)) for at in own]
    if not names:
        raise ReadError("There is no table here: the DataFrame is empty.")
    return names, levels


def _cells(column: pd.Series[Any], options: ReadOptions) -> Cells:
    import pandas as pd

    array = column.array
    try:
        codes, values = (array.codes, array.categories) if isinstance(array, pd.Categorical) else array.factorize()
    except TypeError:
        if all(map(pd.api.types.is_hashable, column)):
            raise
        raise ReadError(f"Column “{column.name}” holds lists or other containers, which can't be values.") from None
    texts = [cell_text(value, options.decimal) for value in elements(values)]
    if codes.min(initial=0) < 0:
        codes, texts = np.where(codes < 0, np.intp(len(texts)), codes), [*texts, ""]
    return Cells(codes, texts, declared=isinstance(array, pd.Categorical))
