"""Workbooks: Excel's .xlsx, .xlsm, .xlsb and .xls, and OpenDocument's .ods."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import python_calamine as calamine
from python_calamine import CalamineSheet, CalamineWorkbook

from nbexplorer.core.basics import labels
from nbexplorer.io.cells.content import SAMPLE, Content, Line, Lines, in_blocks
from nbexplorer.io.cells.damage import DamagedFileError, crashed_on
from nbexplorer.io.cells.frames import cell_text
from nbexplorer.io.cells.inspection import SheetFacts, inspect_sheets, is_open_document
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import Notice, ReadError
from nbexplorer.io.cells.streams import as_read_error

_BLOCK = 20_000  # rows
_SHOWN_DIGITS = 15
# Exactly these: CalamineError's other subclasses say that the library was used wrongly.
_CALAMINE_DAMAGE = (
    calamine.CalamineError,
    calamine.PasswordError,
    calamine.WorksheetNotFound,
    calamine.XmlError,
    calamine.ZipError,
    OSError,  # a part ends too soon
)


def visible_sheets_first(path: Path) -> list[str]:
    with _damage_reported(path):
        if is_open_document(path):  # calamine loads all its sheets on opening it
            inspect_sheets(path)
        with _opened(path) as book:
            return _visible_first(book)


def open_workbook(path: Path, options: ReadOptions) -> Content:
    with _damage_reported(path):
        all_facts = inspect_sheets(path)
        tells_merges = not is_open_document(path)
        with _opened(path) as book:
            names = _visible_first(book)
            wanted = names if options.sheet is None else [_find_sheet(options.sheet, names)]
            sheet = _first_table(book, wanted, tells_merges)
    notices = []
    if options.sheet is None and len(names) > 1:
        others = labels.listing([f"“{name}”" for name in names if name != sheet.name])
        notices.append(Notice(f"Read the sheet “{sheet.name}”, not {others}.", "--sheet S"))
    facts = all_facts.get(sheet.name, SheetFacts())
    merged = {corner: bottom for corner, (bottom, _) in sheet.merged_cell_ranges} if tells_merges else facts.merged
    error_texts: set[str] = set()
    lines = islice(_lines(sheet, merged, options.decimal, error_texts), options.skip, None)
    head = list(islice(lines, SAMPLE))

    def body(start: int, _width: int) -> Iterator[Lines]:
        return in_blocks(chain(head[start:], lines), _BLOCK, sheet.total_height)

    return Content(
        replace(options, sheet=sheet.name),
        body,
        head,
        error_texts=error_texts,
        hidden_lines=_hidden_lines(sheet, facts),
        notices=notices,
    )


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        with as_read_error(path):
            yield
    except DamagedFileError as error:
        raise ReadError(f"“{path.name}” is damaged, has a password or is not a workbook: {error}") from None


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        with CalamineWorkbook.from_path(path) as book:
            yield book
    except BaseException as error:
        if type(error) in _CALAMINE_DAMAGE:
            raise DamagedFileError(str(error)) from error
        if type(error).__name__ == "PanicException":  # it is no Exception, and can't be imported
            raise crashed_on(path) from error
        raise


def _visible_first(book: CalamineWorkbook) -> list[str]:
    if not book.sheets_metadata:
        raise DamagedFileError("it has no sheet")
    sheets = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def _first_table(book: CalamineWorkbook, names: list[str], with_merges: bool) -> CalamineSheet:
    """The first of these sheets with two rows and two columns. A sheet of notes has one column or none."""
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
        if min(sheet.width, sheet.height) > 1:
            return sheet
    return book.get_sheet_by_name(names[0], load_merged_cells=with_merges)


def _find_sheet(wanted: str, names: list[str]) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    if found := labels.match(wanted, names) or numbered.get(wanted):
        return found
    raise ReadError(f"There is no sheet “{wanted}”. {labels.suggestion(wanted, names)}", "--sheet S")


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """Each row's place, from 0, and its values."""
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    return enumerate(rows)


def _lines(
    sheet: CalamineSheet, merged: dict[tuple[int, int], int], decimal: str | None, error_texts: set[str]
) -> Iterator[Line]:
    """The sheet's rows as text, with the errors that they hold added to `error_texts`.

    A cell merged over several rows counts in each of them.
    """
    if sheet.start is None:
        return
    merges = _by_row(merged, sheet)
    running: dict[int, tuple[int, str]] = {}
    for row, values in _rows(sheet):
        cells = [_shown(value, decimal) for value in values]
        error_texts.update(value.value for value in values if isinstance(value, calamine.CellError))
        running |= {column: (bottom, cells[column]) for column, bottom in merges.get(row, {}).items()}
        for column, (bottom, text) in running.items():
            if row <= bottom:
                cells[column] = text
        yield row + 1, cells


def _by_row(merged: dict[tuple[int, int], int], sheet: CalamineSheet) -> dict[int, dict[int, int]]:
    """Merged cells' bottom rows, by top row and then by place in the row, which starts at the first filled column."""
    _, left = sheet.start or (0, 0)
    rows: dict[int, dict[int, int]] = defaultdict(dict)
    for (row, column), bottom in merged.items():
        if 0 <= column - left < sheet.width:
            rows[row][column - left] = bottom
    return rows


def _hidden_lines(sheet: CalamineSheet, facts: SheetFacts) -> list[int]:
    """The numbers of the hidden rows that are not empty."""
    if not facts.hidden_rows or sheet.start is None:
        return []
    hidden = ((row, values) for row, values in _rows(sheet) if row in facts.hidden_rows)
    return [row + 1 for row, values in hidden if any(value != "" for value in values)]


def _shown(value: Any, decimal: str | None) -> str:
    """A cell as Excel shows it: 0.29 * 100 is stored as 28.999999999999996, and is 29."""
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.{_SHOWN_DIGITS}g}")
    return cell_text(value, decimal)
