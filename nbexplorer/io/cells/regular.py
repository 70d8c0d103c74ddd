"""The fast path for delimited text: a block with no ragged row, parsed by numpy or by pandas."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.cells.short_cells import parse_short_cells

if TYPE_CHECKING:
    import pandas as pd

# A last row of these stops pandas from reading the categories 007 and TRUE as a number and a truth value.
_END = "\U0010ffff"


def parse_regular(text: str, separator: str, width: int) -> tuple[Rows, int] | None:
    """The rows and the number of lines, at C speed, if no row is ragged."""
    if (columns := parse_short_cells(text, separator, width)) is None:
        return _parse_with_pandas(text, separator, width)
    lines = len(columns[0].codes)
    return _without_blank_rows(Rows.on(np.arange(1, lines + 1), columns)), lines


def _parse_with_pandas(text: str, separator: str, width: int) -> tuple[Rows, int] | None:
    """pandas would pad a short row unannounced, so the separators are counted too."""
    import pandas as pd

    if not _suits_pandas(text, separator):
        return None
    data = text.encode(errors="replace") + separator.join(_END * width).encode()
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            header=None,
            dtype=_column_types(text, separator, width),
            na_filter=False,
            skip_blank_lines=False,
            low_memory=False,
            sep=separator,
            skipinitialspace=" " in text,  # looking for them takes a fifth of the time
        )
    except ValueError:
        return None
    if frame.shape[1] != width:  # pandas takes the width from the first row, which is ragged
        return None
    columns = [_cells(column) for _, column in frame.items()]
    breaks, quoted = _inside_cells(columns if '"' in text else [], separator, len(frame) - 1)
    lines, octets = np.cumsum(breaks + 1) - breaks, np.frombuffer(data, np.uint8)
    empty = np.diff(np.flatnonzero(octets == ord("\n")), prepend=-1) == 1
    separators = (len(frame) - empty[lines - 1].sum()) * (width - 1) + quoted
    if separators != np.count_nonzero(octets == ord(separator)):
        return None
    return _without_blank_rows(Rows.on(lines, columns)), len(empty)


def _suits_pandas(text: str, separator: str) -> bool:
    if "\0" in text or _END in text or not separator.isascii():
        return False
    # Spaces that pandas skips would be miscounted as separators.
    return separator != " " or not ("  " in text or "\n " in text or text[0] == " ")


def _column_types(text: str, separator: str, width: int) -> Any:
    """Categorical, except where the first rows mostly differ: a categorical sorts its texts, which is then slow."""
    sample = [line.split(separator) for line in text[:50_000].split("\n")[:-1][:100]]
    varied = [at for at, cells in enumerate(zip(*sample, strict=False)) if 2 * len(set(cells)) > len(cells)]
    return dict.fromkeys(range(width), "category") | dict.fromkeys(varied, object)


def _inside_cells(columns: list[Cells], separator: str, rows: int) -> tuple[Array, int]:
    """The line breaks inside each row's quoted cells, and the separators inside them all."""
    breaks, separators = np.zeros(rows, dtype=np.int64), 0
    for cells in columns:
        if separator in (joined := "".join(cells.texts)) or "\n" in joined:
            breaks += np.array([cell.count("\n") for cell in cells.texts])[cells.codes]
            separators += np.array([cell.count(separator) for cell in cells.texts])[cells.codes].sum()
    return breaks, separators


def _without_blank_rows(rows: Rows) -> Rows:
    if any(all(map(str.strip, cells.texts)) for cells in rows.columns):  # this column is never blank
        return rows
    return rows.take(np.any([cells.where(str.strip) for cells in rows.columns], axis=0))


def _cells(column: pd.Series[Any]) -> Cells:
    """The column without its last row, whose text is also the last in any order."""
    import pandas as pd

    values = column.array
    codes, texts = (values.codes, values.categories) if isinstance(values, pd.Categorical) else pd.factorize(column)
    return Cells(codes[:-1], texts.tolist()[:-1])
