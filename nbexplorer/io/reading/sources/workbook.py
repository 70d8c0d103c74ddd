"""Workbooks: Excel's .xlsx, .xlsm, .xlsb and .xls, and OpenDocument's .ods."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from nbexplorer.core import labels, limits, progress
from nbexplorer.core.errors import InputError
from nbexplorer.io.reading.options import ReadOptions
from nbexplorer.io.reading.results import Notice, ReadError
from nbexplorer.io.reading.sources.content import SAMPLE, Content, Line, Lines, in_blocks
from nbexplorer.io.reading.sources.frames import cell_text
from nbexplorer.io.reading.sources.inspection import REMEDY, SheetFacts, inspect_sheets, is_open_document

T = TypeVar("T")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BLOCK = 20_000  # rows
_SHOWN_DIGITS = 15


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, visible ones first; none for any other file."""
    if not is_workbook(path):
        return []
    with _damage_reported(path):
        _check_unpacked_size(path)
        if is_open_document(path):  # calamine loads all its sheets on opening it
            inspect_sheets(path)
        with CalamineWorkbook.from_path(path) as book:
            return _visible_first(book)


def open_workbook(path: Path, options: ReadOptions) -> Content:
    with _damage_reported(path):
        _check_unpacked_size(path)
        facts = inspect_sheets(path)
    with _damage_reported(path), CalamineWorkbook.from_path(path) as book:
        names = _visible_first(book)
        wanted = names if options.sheet is None else [_find_sheet(options.sheet, names)]
        has_merges = not is_open_document(path)  # calamine finds no merged cells in those
        sheet = _first_table(book, wanted, has_merges)
    notices = []
    if options.sheet is None and len(names) > 1:
        others = labels.listing([f"“{name}”" for name in names if name != sheet.name])
        notices.append(Notice(f"Read the sheet “{sheet.name}”, not {others}.", "--sheet S"))
    sheet_facts = facts.get(sheet.name, SheetFacts())
    if has_merges:
        sheet_facts.merged = [(top, column, bottom) for (top, column), (bottom, _) in sheet.merged_cell_ranges]
    lines = islice(_lines(sheet, sheet_facts, options.decimal), options.skip, None)
    with _damage_reported(path):
        head = list(islice(lines, SAMPLE))

    def body(start: int, _width: int) -> Iterator[Lines]:
        return in_blocks(chain(head[start:], lines), _BLOCK, sheet.total_height)

    error_texts = frozenset(sheet_facts.errors.values())
    return Content(replace(options, sheet=sheet.name), body, head, error_texts=error_texts, notices=notices)


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        progress.report()  # if the work was cancelled, that is what to report
        raise ReadError(f"“{path.name}” is damaged, has a password or is not a workbook: {error}") from None


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.WORKBOOK_BYTES, "bytes in the unpacked workbook", REMEDY)


def _visible_first(book: CalamineWorkbook) -> list[str]:
    sheets = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def _first_table(book: CalamineWorkbook, names: list[str], has_merges: bool) -> CalamineSheet:
    """The first of these sheets with two rows and two columns. A sheet of notes has one column or none."""
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        if min(sheet.width, sheet.height) > 1:
            return sheet
    return book.get_sheet_by_name(names[0], load_merged_cells=has_merges)


def _find_sheet(wanted: str, names: list[str]) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    if found := labels.match(wanted, names) or numbered.get(wanted):
        return found
    raise ReadError(f"There is no sheet “{wanted}”. {labels.suggestion(wanted, names)}", "--sheet S")


def _lines(sheet: CalamineSheet, facts: SheetFacts, decimal: str | None) -> Iterator[Line]:
    """The sheet's rows as text. A cell merged over several rows counts in each of them."""
    if sheet.start is None:
        return
    spans = {(top, at): bottom for top, at, bottom in facts.merged}
    merges, errors = _by_row(spans, sheet), _by_row(facts.errors, sheet)
    running: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = [_shown(value, decimal) for value in values]
        for column, text in errors.get(row, {}).items():
            cells[column] = text
        running |= {column: (bottom, cells[column]) for column, bottom in merges.get(row, {}).items()}
        for column, (bottom, text) in running.items():
            if row <= bottom:
                cells[column] = text
        yield row + 1, cells


def _by_row(cells: dict[tuple[int, int], T], sheet: CalamineSheet) -> dict[int, dict[int, T]]:
    """What is known of some cells, by row and then by place in the row, which starts at the first filled column."""
    _, left = sheet.start or (0, 0)
    rows: dict[int, dict[int, T]] = defaultdict(dict)
    for (row, column), fact in cells.items():
        if 0 <= column - left < sheet.width:
            rows[row][column - left] = fact
    return rows


def _shown(value: Any, decimal: str | None) -> str:
    """A cell as Excel shows it: 0.29 * 100 is stored as 28.999999999999996, and is 29."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.{_SHOWN_DIGITS}g}")
    return cell_text(value, decimal)
