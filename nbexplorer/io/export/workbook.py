"""A sheet as an Excel workbook. What Excel can't hold is refused, never cut short."""

import io
import math
import tempfile
import traceback
from contextlib import suppress
from fractions import Fraction
from typing import Any, BinaryIO

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.io.export import cell_values
from nbexplorer.present.sheet import Kind, Labels, Sheet

_REMEDY = "Export CSV instead."


def check_fits(sheet: Sheet) -> None:
    """Raise LimitError if Excel would drop some of the sheet."""
    limits.check(len(sheet), limits.EXCEL_ROWS, "rows for Excel", _REMEDY)
    limits.check(len(sheet.columns), limits.EXCEL_COLUMNS, "columns for Excel", _REMEDY)
    for column in sheet.columns:
        if column.kind is not Kind.TEXT or isinstance(column.cells, Labels):  # numbers and values are shorter
            continue
        for row, text in enumerate(column.cells, start=1):
            length = len(text.encode("utf-16-le", "replace")) // 2  # Excel counts an emoji as two characters
            if length > limits.EXCEL_CELL:
                raise LimitError(
                    f"“{column.heading}” has {length:,} characters in row {row:,}, "
                    f"and a cell in Excel holds only {limits.EXCEL_CELL:,}. {_REMEDY}"
                )


def write(sheet: Sheet, stream: BinaryIO) -> None:
    """Raises OSError, also where it is the temporary files that can't be written."""
    check_fits(sheet)
    temporary = tempfile.gettempdir()
    try:
        with tempfile.TemporaryDirectory(dir=temporary) as folder:
            packed = _packed(sheet, folder)
    except OSError as error:  # which may be another disk than the one that the user chose
        raise OSError(error.errno, f"{error.strerror} in the folder for temporary files, {temporary}") from error
    stream.write(packed.getbuffer())


def _packed(sheet: Sheet, folder: str) -> io.BytesIO:
    import xlsxwriter

    packed = io.BytesIO()
    # Each row goes to a temporary file as soon as the next begins. ZIP64 is used only where a sheet needs it.
    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
    page = book.add_worksheet()
    try:
        _fill(book, page, sheet)
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        cause: OSError = error.args[0]
        traceback.clear_frames(cause.__traceback__)  # so its half-made archive closes now, and not after `packed`
        raise cause from None
    finally:
        for file in (page.fh, page.row_data_fh):  # XlsxWriter leaves them open, and Windows removes no open file
            with suppress(OSError):
                file.close()
    return packed


def _fill(book: Any, page: Any, sheet: Sheet) -> None:
    page.freeze_panes(1, 0)
    page.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))
    for column, heading in enumerate(cell_values.headings(sheet)):
        _write_text(page, 0, column, heading)
        page.set_column(column, column, min(40, max(12, len(heading) + 2)))
    for row, cells in enumerate(cell_values.rows(sheet, map(cell_values.values, sheet.columns)), start=1):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                _write_text(page, row, column, cell)
            elif _is_excel_number(cell):
                page.write_number(row, column, float(cell))
            else:
                _write_text(page, row, column, cell_values.number_text(cell))
    _write_text(page, len(sheet) + 2, 0, sheet.footnote)


def _write_text(page: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own XML. Given in pieces, it is escaped.
        page.write_rich_string(row, column, "<", "r", text[2:])
    elif text:
        page.write_string(row, column, text)


def _is_excel_number(number: Any) -> bool:
    """Return False for a count that Excel's 15 digits would change, or a probability that would become 0."""
    if isinstance(number, int) and number < 10**15:
        return True
    if isinstance(number, int | Fraction):
        return bool(number < 10**300 and Fraction(f"{float(number):.15g}") == number)
    return isinstance(number, float) and math.isfinite(number)
