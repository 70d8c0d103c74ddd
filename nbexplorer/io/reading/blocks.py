"""Large blocks of delimited text, parsed by pandas at C speed."""

import io
from typing import Any

import numpy as np
import pandas as pd

from nbexplorer.io.reading.rows import Cells, Rows

# A last row of these stops pandas from reading the categories 007 and TRUE as a number and a truth value.
_END = "\U0010ffff"


def parse_regular(text: str, dialect: dict[str, Any], width: int, done: int) -> Rows | None:
    """The rows that follow line `done`, if each is one full line. pandas would pad a short one unannounced."""
    separator = dialect["delimiter"]
    if "\0" in text or _END in text or not separator.isascii():
        return None
    data = text.encode(errors="replace") + separator.join(_END * width).encode()
    # A categorical sorts its texts, which is slow where there are many.
    sample = [line.split(separator) for line in text[:50_000].split("\n")[:-1][:100]]
    kinds: Any = dict.fromkeys(range(width), "category")
    kinds |= {at: object for at, cells in enumerate(zip(*sample, strict=False)) if 2 * len(set(cells)) > len(cells)}
    try:
        frame = pd.read_csv(io.BytesIO(data), header=None, dtype=kinds, na_filter=False, **dialect)
    except ValueError:
        return None
    octets = np.frombuffer(data, np.uint8)
    lines = np.flatnonzero(np.diff(np.flatnonzero(octets == ord("\n")), prepend=-1) > 1)  # those that are not empty
    separators = np.count_nonzero(octets == ord(separator))
    if frame.shape != (len(lines) + 1, width):
        return None
    columns = [_cells(column) for _, column in frame.items()]
    for cells in columns if '"' in text else ():
        if separator in "".join(cells.texts):
            separators -= np.array([cell.count(separator) for cell in cells.texts])[cells.codes].sum()
    if separators != len(frame) * (width - 1):
        return None
    rows = Rows.on(lines + done + 1, columns)
    if not any(all(map(str.strip, cells.texts)) for cells in columns):  # there may be rows of bare separators
        return rows.take(np.any([cells.where(str.strip) for cells in columns], axis=0))
    return rows


def _cells(column: "pd.Series[Any]") -> Cells:
    """The column without its last row, whose text is also the last in any order."""
    values = column.array
    codes, texts = (values.codes, values.categories) if isinstance(values, pd.Categorical) else pd.factorize(column)
    return Cells(codes[:-1], texts.tolist()[:-1])
