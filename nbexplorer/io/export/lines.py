"""A sheet's rows as lines of text, made a block of rows at a time. A cell that repeats is written out only once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.io.export import cell_values
from nbexplorer.present.sheet import CodedCells, Column, Entries, Exponentials, Kind, Labels, Sheet

Encode = Callable[[list[Any]], list[str]]  # writes some of `cell_values.values`
_BLOCK_CELLS = 500_000
_ROWS_PER_TEXT = 16  # two pieces are joined beforehand if that makes no more texts than one for so many rows
_MANY_FLOATS = 10_000  # which make up for loading pyarrow


@dataclass(frozen=True)
class _Piece:
    """Part of each line in a block: line i has `texts[codes[i]]`."""

    texts: Array
    codes: Array

    def followed_by(self, other: "_Piece") -> "_Piece":
        return _Piece(np.add.outer(self.texts, other.texts).ravel(), self.codes * len(other.texts) + other.codes)


def blocks_of_lines(sheets: Iterable[Sheet], encode: Encode, joints: Sequence[str]) -> Iterator[str]:
    """Yield the text of all the rows. The `joints` stand before each cell of a row, and after its last."""
    return chain.from_iterable(_blocks_of(sheet, encode, joints) for sheet in sheets)


def _blocks_of(sheet: Sheet, encode: Encode, joints: Sequence[str]) -> Iterator[str]:
    size = max(1, _BLOCK_CELLS // len(sheet.columns))
    columns = [_pieces(column, encode, size) for column in sheet.columns]
    for start in range(0, len(sheet), size):
        progress.report(start / len(sheet))
        rows = min(size, len(sheet) - start)
        zeros = np.zeros(rows, dtype=np.int32)
        between = [_Piece(np.array([joint], dtype=object), zeros) for joint in joints]
        pieces = between[:1]
        for column, joint in zip(columns, between[1:], strict=True):
            for piece in (next(column), joint):
                if len(pieces[-1].texts) * len(piece.texts) * _ROWS_PER_TEXT <= rows:
                    pieces[-1] = pieces[-1].followed_by(piece)
                else:
                    pieces.append(piece)
        texts = np.column_stack([piece.texts.take(piece.codes) for piece in pieces])
        yield "".join(texts.ravel().tolist())


def _pieces(column: Column, encode: Encode, size: int) -> Iterator[_Piece]:
    """Yield the column's cells as text, so many rows at a time."""
    for distinct, codes in _distinct_cells(column, size):
        yield _Piece(_encoded(replace(column, cells=distinct), encode), codes.astype(np.int32, copy=False))


def _distinct_cells(column: Column, size: int) -> Iterator[tuple[Entries, Array]]:
    """Yield each block's cells, without repeats where those are easy to find, and each row's place among them."""
    cells = column.cells
    blocks = [slice(start, start + size) for start in range(0, len(cells), size)]
    if isinstance(cells, Labels):
        values = (*cells.variable.values, "")  # ABSENT takes the last
        yield from (_in_use(values, cells.codes[block] % len(values)) for block in blocks)
    elif isinstance(cells, CodedCells):
        yield from (_in_use(cells.distinct, cells.codes[block]) for block in blocks)
    elif isinstance(cells, Exponentials):
        for block in blocks:
            logs, codes = np.unique(cells.logs[block], return_inverse=True)
            yield Exponentials(logs), codes
    elif isinstance(cells, Ratios):
        yield from (_distinct_ratios(cells.take(block)) for block in blocks)
    else:
        rest = iter(cells)
        while some := list(islice(rest, size)):
            if column.kind is Kind.TEXT:
                places = {text: place for place, text in enumerate(dict.fromkeys(some))}
                yield list(places), np.array([places[text] for text in some])
            else:
                yield some, np.arange(len(some))


def _in_use(distinct: Sequence[Any], codes: Array) -> tuple[Entries, Array]:
    if len(distinct) * _ROWS_PER_TEXT <= len(codes):
        return distinct, codes
    used, places = np.unique(codes, return_inverse=True)
    return list(map(distinct.__getitem__, used.tolist())), places


def _distinct_ratios(ratios: Ratios) -> tuple[Entries, Array]:
    with suppress(OverflowError):
        numerators, codes = np.unique(ratios.numerators.astype(np.int64), return_inverse=True)
        return Ratios(numerators.astype(object), ratios.denominator), codes
    return ratios, np.arange(len(ratios))


def _encoded(column: Column, encode: Encode) -> Array:
    """Return each cell as text."""
    if isinstance(column.cells, Exponentials) and len(logs := column.cells.logs) >= _MANY_FLOATS:
        return _float_texts(column.cells.floats(), lambda rows: encode(list(Exponentials(logs[rows]))))
    cells = list(cell_values.values(column))
    if len(cells) < _MANY_FLOATS or float not in map(type, cells):
        return np.array(encode(cells), dtype=object)
    numbers = np.array([cell if type(cell) is float else 0.0 for cell in cells])
    return _float_texts(numbers, lambda rows: encode([cells[row] for row in rows.tolist()]))


def _float_texts(numbers: Array, encode_rows: Callable[[Array], list[str]]) -> Array:
    """Arrow writes the numbers that it spells as every format does, and leaves the other rows to `encode_rows`."""
    import pyarrow as pa

    floats = pa.Array.from_buffers(pa.float64(), len(numbers), [None, pa.py_buffer(numbers)])  # `array` loads pandas
    texts = np.fromiter(floats.cast(pa.string()).to_pylist(), object, len(numbers))
    is_plain = (np.abs(numbers) >= 1e-4) & (np.abs(numbers) < 1e10) & (numbers != np.rint(numbers))
    texts[~is_plain] = encode_rows(np.flatnonzero(~is_plain))
    return texts
