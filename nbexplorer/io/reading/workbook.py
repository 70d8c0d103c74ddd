"""Excel workbooks."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from nbexplorer.core import labels, limits, progress
from nbexplorer.core.errors import InputError
from nbexplorer.io.reading.frames import cell_text
from nbexplorer.io.reading.grid import SAMPLE, Grid, Line
from nbexplorer.io.reading.options import ReadOptions
from nbexplorer.io.reading.results import ReadError
from nbexplorer.io.reading.rows import Rows

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
UNPACKED_BYTES = 1_000_000_000
SPANNED_CELLS = 30_000_000
_CHUNK = 20_000
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")
_REMEDY = "Save the table as CSV."


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, visible ones first; none for any other file."""
    if path.suffix.lower() not in WORKBOOKS:
        return []
    with _as_input_error(path):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                archive.getinfo("xl/workbook.xml")  # calamine would try formats that are not measured here
                size = sum(member.file_size for member in archive.infolist())
            limits.check(size, UNPACKED_BYTES, "bytes in the unpacked workbook", _REMEDY)
        with CalamineWorkbook.from_path(path) as book:
            return [s.name for s in sorted(book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def open_workbook(path: Path, options: ReadOptions) -> Grid:
    path.stat()  # a missing file is not a damaged one
    names = sheet_names(path)
    wanted = names if options.sheet is None else [_find_sheet(options.sheet, names)]
    _check_ranges(path)
    with _as_input_error(path), CalamineWorkbook.from_path(path) as book:
        # A sheet of notes has one column or none.
        tables = (sheet for name in wanted if min((sheet := book.get_sheet_by_name(name)).width, sheet.height) > 1)
        sheet = next(tables, None) or book.get_sheet_by_name(wanted[0])
    grid = Grid(replace(options, sheet=sheet.name), unit="row")
    if len(wanted) > 1:
        others = labels.listing([f"“{name}”" for name in names if name != sheet.name])
        grid.note(f"Read the sheet “{sheet.name}”, not {others}.", "--sheet S")
    lines = islice(_lines(sheet, options), options.skip, None)
    sample = list(islice(lines, SAMPLE))
    body = chain(sample[grid.take_header(sample) :], lines)

    def chunks() -> Iterator[Rows]:
        while rows := list(islice(body, _CHUNK)):
            progress.report(min(1, rows[0][0] / (sheet.total_height + 1)))
            yield grid.chunk(rows, last=len(rows) < _CHUNK)

    grid.chunks = chunks()
    return grid


@contextmanager
def _as_input_error(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise ReadError(f"“{path.name}” is damaged, has a password or is not a workbook: {error}") from None


def _find_sheet(wanted: str, names: list[str]) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    if found := labels.match(wanted, names) or numbered.get(wanted):
        return found
    raise ReadError(f"There is no sheet “{wanted}”. {labels.suggestion(wanted, names)}", "--sheet S")


def _check_ranges(path: Path) -> None:
    """calamine allocates a sheet's whole rectangle, and the size that a sheet declares can be wrong."""
    extents: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))
    for member, block in _unpacked(path) if zipfile.is_zipfile(path) else ():
        progress.report()
        if found := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*found, strict=True))
            columns = (sum((c - 64) * 26**at for at, c in enumerate(reversed(word.upper()))) for word in letters)
            width, height = extents[member]
            width, height = extents[member] = max(width, *columns), max(height, *map(int, numbers))
            limits.check(width * height, SPANNED_CELLS, "cells in the range that a sheet spans", _REMEDY)


def _unpacked(path: Path) -> Iterator[tuple[str, bytes]]:
    with _as_input_error(path), zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as stream:
                block = b""
                while more := stream.read(2**22):
                    yield member.filename, (block := block[-256:] + more)


def _lines(sheet: CalamineSheet, options: ReadOptions) -> Iterator[Line]:
    """The sheet's rows as text. A cell merged over several rows counts in each of them."""
    if sheet.start is None:
        return
    merges: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            merges[top][left - sheet.start[1]] = bottom
    running: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = [str(v).upper() if isinstance(v, bool) else cell_text(v, options.decimal) for v in values]
        running |= {column: (bottom, cells[column]) for column, bottom in merges.get(row, {}).items()}
        for column, (bottom, text) in running.items():
            if row <= bottom:
                cells[column] = text
        yield row + 1, cells
