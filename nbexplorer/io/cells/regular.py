"""A stretch of delimited text that has no ragged row, split by pyarrow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from pyarrow import csv

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells.arrow import split_cells
from nbexplorer.io.cells.content import Shortcuts
from nbexplorer.io.cells.dialect import Dialect
from nbexplorer.io.cells.rows import Cells, Rows

_GAPS = ["", "NA", "N/A", "n/a", "NULL", "null", "?", "-", "."]  # among measurements


def split_regular(
    data: bytearray, dialect: Dialect, width: int, block: int, shortcuts: Shortcuts
) -> tuple[list[Rows], int] | None:
    """The rows that are not blank, in blocks, and the number of lines. None unless they are the csv module's rows."""
    if b"\0" in data or not dialect.separator.isascii():
        return None
    has_quotes = dialect.quoted and b'"' in data
    read = partial(_columns_by_block, data, dialect.separator, has_quotes, width, block)
    parts = read(shortcuts)
    if parts is None and shortcuts.measured and (parts := read(replace(shortcuts, measured=set()))):
        shortcuts.measured.clear()  # their numbers are not all plain, as $3 isn't
    if not parts or parts[-1][-1][-1].endswith(("\n", "\r")):  # the data may have ended inside this cell
        return None
    if dialect.skips_spaces and any(_shows_padding(cells, dialect, has_quotes) for part in parts for cells in part):
        return None
    blocks, done = [], 0
    for columns in parts:
        heights = _heights(columns) if has_quotes else np.ones(len(columns[0]), dtype=np.int64)
        rows = _without_blank_rows(Rows.on(done + np.cumsum(heights) - heights + 1, columns))
        if len(rows) < len(heights) and _may_be_tick_boxes(rows.columns):
            return None  # a row of separators may be a case, and pyarrow can't tell it from an empty line
        blocks.append(rows)
        done += int(heights.sum())
    return blocks, done


def _columns_by_block(
    data: bytearray, separator: str, has_quotes: bool, width: int, block: int, shortcuts: Shortcuts
) -> list[list[Cells]] | None:
    types = {str(at): pa.dictionary(pa.int32(), pa.string()) for at in range(width)}
    types |= {str(at): pa.string() for at in shortcuts.left_out} | {str(at): pa.float64() for at in shortcuts.measured}
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=list(types), block_size=block),
            csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            csv.ConvertOptions(column_types=types, null_values=_GAPS, decimal_point=shortcuts.decimal),
        )
    except pa.ArrowInvalid:  # a ragged row, bytes that are not UTF-8, or a word among numbers
        return None
    parts = [list(map(split_cells, batch.columns)) for batch in table.to_batches() if len(batch)]
    is_infinite = any(cells.measures is not None and np.isinf(cells.measures).any() for part in parts for cells in part)
    return None if is_infinite else parts


def _may_be_tick_boxes(columns: Sequence[Cells]) -> bool:
    """Whether some cells are empty, and no column has two texts."""
    if any(len(cells.texts) > 10 for cells in columns):
        return False
    texts = [{labels.loosely(text.strip()) for text in cells.texts} for cells in columns]
    return any("" in own for own in texts) and all(len(own - {""}) <= 1 for own in texts)


def _shows_padding(cells: Cells, dialect: Dialect, has_quotes: bool) -> bool:
    """Whether it matters that pyarrow can't skip the spaces after a separator. Those before plain text do no harm."""
    if dialect.separator == " ":
        return "" in cells.texts
    return has_quotes and any(text.lstrip(" ").startswith('"') for text in cells.texts_with(' "'))


def _heights(columns: list[Cells]) -> Array:
    """The number of lines that each row takes up."""
    heights = np.ones(len(columns[0]), dtype=np.int64)
    for cells in columns:
        if cells.texts_with("\n") or cells.texts_with("\r"):
            breaks = [text.count("\n") + text.count("\r") - text.count("\r\n") for text in cells.texts]
            heights += np.array(breaks)[cells.codes]
    return heights


def _without_blank_rows(rows: Rows) -> Rows:
    is_blank = np.ones(len(rows), dtype=bool)
    for cells in sorted(rows.columns, key=lambda cells: len(cells.texts)):  # the cheapest first
        is_blank &= cells.where(lambda text: not text.strip())
        if not is_blank.any():
            return rows
    return rows.take(~is_blank)
