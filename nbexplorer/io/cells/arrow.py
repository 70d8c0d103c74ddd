"""Arrow's arrays as cells. Importing this loads pyarrow, which a small text file must not wait for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells.frames import cell_text
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.cells.rows import Cells, PackedTexts

if TYPE_CHECKING:
    import pandas as pd

_FEW_TEXTS = 1_000


def as_numpy(numbers: pa.Array, dtype: type[np.generic]) -> Array:
    """An array that has no nulls, without a copy. Its own `to_numpy` would import pandas."""
    return np.frombuffer(numbers.buffers()[1] or b"", dtype, numbers.offset + len(numbers))[numbers.offset :]


class _ArrowTexts(PackedTexts):
    def __init__(self, texts: pa.StringArray) -> None:
        self._texts = texts

    @cached_property
    def _listed(self) -> list[str]:
        texts: list[str] = self._texts.to_pylist()
        return texts

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __getitem__(self, at: Any) -> Any:
        return self._listed[at] if isinstance(at, slice) else self._texts[int(at)].as_py()

    def joined(self) -> str:
        _, _, characters = self._texts.buffers()
        return str(characters, "utf-8")

    def plain_numbers(self, mark: str) -> Array:
        import pyarrow.compute as pc

        if mark == ".":
            with suppress(pa.ArrowInvalid):  # a gap, say
                return as_numpy(self._texts.cast(pa.float64()), np.float64).copy()
        texts = pc.ascii_trim_whitespace(self._texts)
        is_plain = pc.match_substring_regex(texts, f"^-?[0-9]+([{mark}][0-9]+)?$")
        plain = pc.replace_substring(texts.filter(is_plain), mark, ".").cast(pa.float64())
        numbers = np.full(len(self), np.nan)
        numbers[as_numpy(is_plain.cast(pa.int8()), np.bool_)] = as_numpy(plain, np.float64)
        return numbers

    @staticmethod
    def coded(lists: Sequence[Sequence[str]]) -> Cells:
        arrays = [texts._texts if isinstance(texts, _ArrowTexts) else _strings(texts) for texts in lists]
        if sum(array.nbytes for array in arrays) >= 2**31:  # more than one of Arrow's arrays holds
            return Cells.of([text for texts in lists for text in texts])
        return text_cells(pa.concat_arrays(arrays).dictionary_encode())


def _strings(texts: Sequence[str]) -> pa.StringArray:
    """What `pa.array` gives, which would import pandas."""
    encoded = [text.encode(errors="replace") for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(ends), pa.py_buffer(b"".join(encoded)))


def text_cells(column: pa.DictionaryArray) -> Cells:
    """A column of strings that has no nulls, and uses all of its dictionary."""
    texts = column.dictionary
    return Cells(
        as_numpy(column.indices, np.int32), _ArrowTexts(texts) if len(texts) > _FEW_TEXTS else texts.to_pylist()
    )


def split_cells(column: pa.Array) -> Cells:
    """A column as the CSV reader gives it: coded, as floats with nulls, or with a text for each row."""
    if pa.types.is_dictionary(column.type):
        return text_cells(column)
    if pa.types.is_string(column.type):
        return Cells(np.arange(len(column), dtype=np.int32), _ArrowTexts(column))
    numbers = as_numpy(column, np.float64).copy()
    if column.null_count:
        is_valid = np.unpackbits(np.frombuffer(column.buffers()[0], np.uint8), bitorder="little")
        numbers[is_valid[column.offset : column.offset + len(column)] == 0] = np.nan
    return Cells.of_measures(numbers)


def typed_cells(column: pa.Array, decimal: str | None) -> Cells:
    """A column of any plain type as a text file would hold it. A null is an empty cell."""
    if pa.types.is_null(column.type):
        return Cells.of([""] * len(column))
    if isinstance(column, pa.ExtensionArray):  # such as UUIDs, which Arrow can't compare
        return Cells.of([_text(value, decimal) for value in column.to_pylist()])
    coded = column.dictionary_encode()
    if len(coded.dictionary) > _FEW_TEXTS and decimal != "," and _is_written_alike(column):
        return text_cells(column.cast(pa.string()).fill_null("").dictionary_encode())
    values = coded.dictionary.to_pylist()
    if pa.types.is_float32(column.type):
        values = list(np.array(values, dtype=np.float32))
    texts = [_text(value, decimal) for value in values]
    codes = as_numpy(coded.indices.cast(pa.int32()), np.int32)
    if coded.null_count:
        is_null = as_numpy(coded.is_null().cast(pa.int8()), np.bool_)
        codes, texts = np.where(is_null, len(texts), codes), [*texts, ""]
    return Cells(codes, texts, pa.types.is_dictionary(column.type)).map(str)  # which makes one text of NaN and null


def _is_written_alike(column: pa.Array) -> bool:
    """Whether Arrow gives the texts that `cell_text` would. It has its own way with exponents, NaN and -0."""
    if pa.types.is_float64(column.type):
        numbers = as_numpy(column.drop_null(), np.float64)
        sizes = np.abs(numbers[(numbers != 0) | np.signbit(numbers)])
        return bool(((sizes >= 1e-4) & (sizes < 1e10)).all())
    return pa.types.is_integer(column.type) or column.type in (pa.string(), pa.large_string())


def _text(value: Any, decimal: str | None) -> str:
    if isinstance(value, bytes):  # some writers don't mark their strings as text
        return value.decode(errors="backslashreplace")
    return "" if value is None or value != value else cell_text(value, decimal)


def stream_as_frame(stream: Any) -> pd.DataFrame:
    """All the rows of anything that has `__arrow_c_stream__`. A stream may be readable only once."""
    import pandas as pd

    try:
        table = pa.RecordBatchReader.from_stream(stream).read_all()
    except pa.ArrowInvalid as error:
        raise ReadError(f"This {type(stream).__name__} can't be read as a table of named columns: {error}") from None
    table = pa.table(list(map(_for_pandas, table.columns)), names=table.column_names, metadata=table.schema.metadata)
    # Integers with a null would otherwise become floats, and the large ones would be rounded.
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}.get)
    return frame


def _for_pandas(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):  # Polars and DuckDB number their categories with unsigned integers
        return column.cast(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
    if kind == pa.uuid():  # which may otherwise arrive as bytes
        return pa.chunked_array([[value and str(value) for value in column.to_pylist()]], pa.string())
    return column
