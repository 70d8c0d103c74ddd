"""The first stage of reading: any file, the clipboard or a DataFrame as cells of text. Counts and Text share it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.io.cells.content import (
    SAMPLE,
    Content,
    Declaration,
    Line,
    Lines,
    is_blank,
    note_hidden_rows,
    row_by_row,
)
from nbexplorer.io.cells.delimited import open_delimited
from nbexplorer.io.cells.frames import cell_text, open_frame
from nbexplorer.io.cells.options import Pasted, ReadOptions, Source
from nbexplorer.io.cells.results import Notice, ReadError
from nbexplorer.io.cells.streams import as_read_error, plain_suffix, read_text

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "SAMPLE",
    "SUFFIXES",
    "CellRows",
    "Content",
    "Declaration",
    "Line",
    "Lines",
    "cell_text",
    "has_cells",
    "is_blank",
    "is_workbook",
    "note_hidden_rows",
    "open_source",
    "plain_suffix",
    "read_cells",
    "read_text",
    "sheet_names",
]

_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BINARY = (*_WORKBOOKS, ".sav", ".zsav", ".dta", *_PARQUET)
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".gz", *_BINARY)
_UNSUPPORTED = (".numbers", ".zip", ".pdf", ".json", ".tar")


@contextmanager
def open_source(source: Source, options: ReadOptions, *, small_blocks: bool = False) -> Iterator[Content]:
    """The source's cells, to be read once while it is open."""
    with ExitStack() as stack:
        if isinstance(source, Pasted):
            yield stack.enter_context(open_delimited(source, options, small_blocks))
        elif isinstance(source, Path) and not has_cells(source):
            _check_is_supported(source)
            with as_read_error(source):
                content = stack.enter_context(open_delimited(source, options, small_blocks))
            yield content
        else:
            yield _open_cells(source, options)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in _WORKBOOKS


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, visible ones first; none for any other file."""
    if not is_workbook(path):
        return []
    from nbexplorer.io.cells.workbook import visible_sheets_first

    return visible_sheets_first(path)


def has_cells(source: Path | pd.DataFrame) -> bool:
    """Whether the source comes divided into cells, unlike text that needs a separator."""
    if not isinstance(source, Path):
        return True
    return is_workbook(source) or source.suffix.lower() in _BINARY or plain_suffix(source) == ".arff"


@dataclass(frozen=True)
class CellRows:
    """A source row by row, with no rule applied."""

    rows: Iterator[Line]
    headings: list[str] | None  # where the format declares its columns; they are then not among the rows
    text_columns: tuple[int, ...]
    nominal_columns: tuple[int, ...]
    sheet: str | None
    hidden_lines: Sequence[int]
    notices: list[Notice]


def read_cells(source: Path | pd.DataFrame, *, sheet: str | None = None, encoding: str | None = None) -> CellRows:
    """Every row of a source that `has_cells`."""
    content = _open_cells(source, ReadOptions(sheet=sheet, encoding=encoding))
    declared = content.declared or Declaration([])
    return CellRows(
        row_by_row(content.body(0, 0)),
        declared.headings or None,
        tuple(declared.not_variables),
        tuple(declared.values),
        content.options.sheet,
        content.hidden_lines,
        content.notices,
    )


def _open_cells(source: Path | pd.DataFrame, options: ReadOptions) -> Content:
    """Each format's module is imported when it is needed, so that a text file waits for none."""
    if not isinstance(source, Path):
        return open_frame(source, options)
    with as_read_error(source):
        if not _first_byte(source):  # a missing or empty file is not a damaged one
            raise ReadError("There is no table here: the input is empty.")
    if is_workbook(source):
        from nbexplorer.io.cells.workbook import open_workbook

        return open_workbook(source, options)
    if plain_suffix(source) == ".arff":
        from nbexplorer.io.cells.arff import open_arff

        return open_arff(source, options)
    if source.suffix.lower() in _PARQUET:
        from nbexplorer.io.cells.parquet import open_parquet

        return open_parquet(source, options)
    from nbexplorer.io.cells.statistical import open_statistical

    return open_statistical(source, options)


def _first_byte(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1)


def _check_is_supported(path: Path) -> None:
    suffix = plain_suffix(path)
    if suffix in _UNSUPPORTED:
        raise ReadError(f"A {suffix} file can't be read. Save the table as CSV or as .xlsx.")
    if suffix in _BINARY:
        raise ReadError(f"Only text is read from a .gz file. Unpack “{path.name}” first.")
