"""Parquet files, a batch of rows at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.io.cells.arrow import typed_cells
from nbexplorer.io.cells.content import Content, Declaration
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import Notice, ReadError
from nbexplorer.io.cells.rows import Rows

_BATCH_CELLS = 2_000_000
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")  # as pandas saves it


def open_parquet(path: Path, options: ReadOptions) -> Content:
    with _opened(path) as file:
        schema = file.schema_arrow
    limits.check(len(schema) - 1, limits.VARIABLES + 1, "columns")
    nested = [field for field in schema if pa.types.is_nested(field.type)]
    kept = [at for at, field in enumerate(schema) if field not in nested and not _holds_row_numbers(field)]
    if not kept:
        raise ReadError(f"There is no table here: “{path.name}” has no column of plain values.")
    fields = [schema.field(at) for at in kept]
    declared = Declaration(
        headings=["" if _UNNAMED_INDEX.fullmatch(field.name) else field.name for field in fields],
        values={at: () for at, field in enumerate(fields) if pa.types.is_dictionary(field.type)},
        ordered=[at for at, field in enumerate(fields) if pa.types.is_dictionary(field.type) and field.type.ordered],
    )

    def body(_start: int, _width: int) -> Iterator[Rows]:
        done = 0
        with _opened(path) as file:
            for batch in file.iter_batches(_BATCH_CELLS // len(schema)):
                progress.report(done / max(1, file.metadata.num_rows))
                cells = [typed_cells(batch.column(at), options.decimal) for at in kept]
                yield Rows.on(np.arange(len(batch)) + done + 1, cells)
                done += len(batch)

    names = labels.listing([f"“{field.name}”" for field in nested]) if nested else ""
    notices = [Notice(f"Left out {names}: lists and other containers can't be values.", "")] if nested else []
    return Content(options, body, declared=declared, notices=notices)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pa.OSFile(str(path)) as source:
            yield pq.ParquetFile(source)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, OverflowError, UnicodeDecodeError) as error:
        raise ReadError(f"“{path.name}” is damaged or is not a Parquet file that can be read: {error}") from None


def _holds_row_numbers(field: pa.Field) -> bool:
    return bool(_UNNAMED_INDEX.fullmatch(field.name) and pa.types.is_integer(field.type))
