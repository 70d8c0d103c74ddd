"""A sheet as an Excel workbook. What Excel can't hold is refused, never cut short.

The XML is written here, a row at a time, because a library that takes one cell at a time needs minutes for a
million rows.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from html import escape
from typing import Any, BinaryIO

from nbexplorer.core import limits
from nbexplorer.core.errors import LimitError
from nbexplorer.core.present.sheet import Kind, Labels, Sheet
from nbexplorer.io.export import cell_values

_REMEDY = "Export CSV instead."
_CELL_BYTES = 60  # at most
_ROW = "#"  # stands for the number of the row, so that a value's XML serves all down its column
_QUICK_COMPRESSION = 1
# What XML can't hold is written as _x0001_, and so is an underscore that would pass for the start of that.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>
        <Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
        <Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
        <Override PartName="/xl/sharedStrings.xml" ContentType="{_TYPE}.sharedStrings+xml"/>
    </Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
        <Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>
    </Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
        <Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>
        <Relationship Id="rId2" Type="{_RELATION}/styles" Target="styles.xml"/>
        <Relationship Id="rId3" Type="{_RELATION}/sharedStrings" Target="sharedStrings.xml"/>
    </Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">
        <bookViews><workbookView/></bookViews>
        <sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
    </workbook>""",
    # Style 0 is plain. Style 1, for the headings, is bold with a line under it.
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
        <fonts count="2">
            <font><sz val="11"/><name val="Calibri"/></font>
            <font><b/><sz val="11"/><name val="Calibri"/></font>
        </fonts>
        <fills count="2">
            <fill><patternFill patternType="none"/></fill>
            <fill><patternFill patternType="gray125"/></fill>
        </fills>
        <borders count="2">
            <border><left/><right/><top/><bottom/><diagonal/></border>
            <border><left/><right/><top/><bottom style="thin"><color auto="1"/></bottom><diagonal/></border>
        </borders>
        <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
        <cellXfs count="2">
            <xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
            <xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/>
        </cellXfs>
        <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
    </styleSheet>""",
}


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
    check_fits(sheet)
    strings = _SharedStrings()
    is_huge = (len(sheet) + 1) * (len(sheet.columns) + 1) * _CELL_BYTES > zipfile.ZIP64_LIMIT
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=_QUICK_COMPRESSION) as book:
        for name, xml in _FIXED_PARTS.items():
            _write_part(book, name, [xml])
        _write_part(book, "xl/worksheets/sheet1.xml", _worksheet(sheet, strings), is_huge)
        _write_part(book, "xl/sharedStrings.xml", strings.xml())


class _SharedStrings:
    """A workbook holds each text once, and its cells refer to that by number."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def xml(self) -> Iterator[str]:
        yield f'<sst xmlns="{_MAIN}">'
        for text in self._numbers:
            coded = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            yield f'<si><t xml:space="preserve">{escape(coded, quote=False)}</t></si>'
        yield "</sst>"


def _write_part(book: zipfile.ZipFile, name: str, pieces: Iterable[str], is_huge: bool = False) -> None:
    with io.TextIOWrapper(book.open(name, "w", force_zip64=is_huge), "utf-8", newline="") as part:
        part.write('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')
        part.writelines(pieces)


def _worksheet(sheet: Sheet, strings: _SharedStrings) -> Iterator[str]:
    headings = cell_values.headings(sheet)
    letters = [_column_letters(number) for number in range(1, len(headings) + 1)]
    yield f'<worksheet xmlns="{_MAIN}"><dimension ref="A1:{letters[-1]}{len(sheet) + 1}"/>'
    yield '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
    yield '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>'
    for number, heading in enumerate(headings, start=1):
        yield f'<col min="{number}" max="{number}" width="{min(41, max(13, len(heading) + 3))}" customWidth="1"/>'
    yield '</cols><sheetData><row r="1">'
    for letter, heading in zip(letters, headings, strict=True):
        yield f'<c r="{letter}1" s="1" t="s"><v>{strings.number(heading)}</v></c>'
    yield "</row>"
    columns = [
        cell_values.encoded(column, partial(_cell, strings, letter))
        for letter, column in zip(letters, sheet.columns, strict=True)
    ]
    for number, cells in enumerate(cell_values.rows(sheet, columns), start=2):
        yield f'<row r="{number}">{"".join(cells).replace(_ROW, str(number))}</row>'
    yield "</sheetData></worksheet>"


def _cell(strings: _SharedStrings, letter: str, cell: Any) -> str:
    if not isinstance(cell, str) and _is_excel_number(cell):
        return f'<c r="{letter}{_ROW}"><v>{cell_values.number_text(float(cell))}</v></c>'
    text = cell if isinstance(cell, str) else cell_values.number_text(cell)
    return f'<c r="{letter}{_ROW}" t="s"><v>{strings.number(text)}</v></c>' if text else ""


def _column_letters(number: int) -> str:
    """Return A for 1, Z for 26 and AA for 27."""
    before, last = divmod(number - 1, 26)
    return (_column_letters(before) if before else "") + chr(ord("A") + last)


def _is_excel_number(number: Any) -> bool:
    """Return False for a count that Excel's 15 digits would change, or a probability that would become 0."""
    if isinstance(number, int) and number < 10**15:
        return True
    if isinstance(number, int | Fraction):
        return bool(number < 10**300 and Fraction(f"{float(number):.15g}") == number)
    return isinstance(number, float) and math.isfinite(number)
