"""What calamine does not tell about a workbook's sheets, found before it loads them.

It knows neither hidden rows nor the merged cells of an .ods, and it allocates a sheet's whole rectangle however few
cells are filled.
"""

import io
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from nbexplorer.core.basics import limits, progress
from nbexplorer.io.cells.damage import DamagedFileError, as_damage

_REMEDY = "Save the table as CSV."
_COLUMNS = 16_384
# zipfile raises a RuntimeError for a password or an unknown compression, and an OSError for a wrong offset.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeDecodeError)
_BAD_XML = (ElementTree.ParseError, expat.ExpatError, LookupError, ValueError)  # the last two, for a wrong encoding


@dataclass
class SheetFacts:
    """Rows and columns are counted from 0."""

    hidden_rows: set[int] = field(default_factory=set)  # by a filter or by hand
    merged: dict[tuple[int, int], int] = field(default_factory=dict)  # of an .ods: bottom rows, by top row and column
    height: int = 0
    width: int = 0

    def reach(self, row: int, column: int) -> None:
        """Take in a filled cell, and refuse a sheet that then spans too many."""
        if column >= _COLUMNS:
            raise DamagedFileError("a cell lies beyond the last column that a sheet can have")
        if row >= self.height or column >= self.width:
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            cells = self.height * self.width
            limits.check(cells, limits.LOADED_CELLS, "cells in the range that a sheet spans", _REMEDY)


def inspect_sheets(path: Path) -> dict[str, SheetFacts]:
    """The facts of each sheet, by its name."""
    if not zipfile.is_zipfile(path):
        return _inspect_xls(path)
    with _open_archive(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return {name: _inspect_xlsx(_blocks(archive, part)) for name, part in _xlsx_parts(archive)}
        if "xl/workbook.bin" in archive.namelist():
            return {name: _inspect_xlsb(_read(archive, part)) for name, part in _xlsb_parts(archive)}
        return _OpenDocument().inspect(_blocks(archive, "content.xml"))


def is_open_document(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with _open_archive(path) as archive:
        return "content.xml" in archive.namelist()


# Every format but .xls is a zip archive.


@contextmanager
def _open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with as_damage(*_BAD_ZIP):
        archive = zipfile.ZipFile(path)
    with archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.ARCHIVE_BYTES, "bytes in the unpacked workbook", _REMEDY)
        yield archive


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A member of the archive, a few megabytes at a time."""
    if name not in archive.namelist():
        raise DamagedFileError(f"it has no part {name}")
    with as_damage(*_BAD_ZIP), archive.open(name) as stream:
        while block := stream.read(2**22):
            yield block


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    return b"".join(_blocks(archive, name))


def _xml(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    data = _read(archive, name)
    with as_damage(*_BAD_XML):
        return ElementTree.fromstring(data)


def _parts_by_id(archive: zipfile.ZipFile, relationships: str) -> dict[str, str]:
    """The members of an Excel archive, by the identifiers that its list of sheets uses."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    parts = {}
    for link in _xml(archive, members.get(relationships, relationships)):
        target = "xl/" + link.get("Target", "").lower().removeprefix("/").removeprefix("xl/")
        if target in members:
            parts[link.get("Id", "")] = members[target]
    return parts


# .xlsx

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row\s(?=[^<>]*hidden=["'](?:1|true)["'])[^<>]*?\br=["'](\d{1,12})["']""")
_OVERLAP = 2**14  # bytes; longer than any tag


def _xlsx_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    parts = _parts_by_id(archive, "xl/_rels/workbook.xml.rels")
    for sheet in _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
        for attribute, identifier in sheet.attrib.items():
            if attribute.endswith("}id") and identifier in parts:
                yield sheet.get("name", ""), parts[identifier]


def _inspect_xlsx(blocks: Iterator[bytes]) -> SheetFacts:
    facts, block = SheetFacts(), b""
    for more in blocks:
        progress.report()
        block = block[-_OVERLAP:] + more
        if found := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*found, strict=True))
            facts.reach(max(map(int, numbers)) - 1, max(map(_column_number, letters)))
        facts.hidden_rows.update(int(number) - 1 for number in _HIDDEN_ROW.findall(block))
    return facts


def _column_number(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number - 1


# .xlsb, whose record types are these

_ROW, _SHEET, _FILLED_CELLS = 0, 156, range(2, 12)
_IS_HIDDEN = 0x10  # among the flags in the twelfth byte of a row's record


def _xlsb_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    parts = _parts_by_id(archive, "xl/_rels/workbook.bin.rels")
    for kind, record in _records(_read(archive, "xl/workbook.bin")):
        if kind == _SHEET:
            fields = io.BytesIO(record[8:])
            identifier, name = _wide_text(fields), _wide_text(fields)
            if identifier in parts:
                yield name, parts[identifier]


def _wide_text(fields: io.BytesIO) -> str:
    length = int.from_bytes(fields.read(4), "little", signed=True)
    return fields.read(2 * max(0, length)).decode("utf-16-le", errors="replace")


def _inspect_xlsb(data: bytes) -> SheetFacts:
    facts, row = SheetFacts(), 0
    for kind, record in _records(data):
        if kind in _FILLED_CELLS:
            facts.reach(row, column=int.from_bytes(record[:4], "little"))
        elif kind == _ROW:
            with as_damage(struct.error):
                row, flags = struct.unpack_from("<I7xB", record)
            if flags & _IS_HIDDEN:
                facts.hidden_rows.add(row)
            if row % 10_000 == 0:
                progress.report()
    return facts


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each record's type and contents."""
    at = 0
    while at < len(data):
        kind, at = _packed_number(data, at)
        size, at = _packed_number(data, at)
        yield kind, data[at : at + size]
        at += size


def _packed_number(data: bytes, at: int) -> tuple[int, int]:
    """A number written seven bits to the byte, and where it ends."""
    number = 0
    for shift in (0, 7, 14, 21):
        if at >= len(data):
            raise DamagedFileError("a record is cut short")
        number |= (data[at] & 0x7F) << shift
        at += 1
        if data[at - 1] < 0x80:
            break
    return number, at


# .xls


def _inspect_xls(path: Path) -> dict[str, SheetFacts]:
    import xlrd

    data, sheets = path.read_bytes(), {}
    settings = {"logfile": io.StringIO(), "ragged_rows": True, "ignore_workbook_corruption": True}
    refusals = (xlrd.XLRDError, xlrd.compdoc.CompDocError, zipfile.BadZipFile)
    stumbles = (AssertionError, LookupError, UnicodeDecodeError, struct.error)  # xlrd checks little of what it reads
    with as_damage(*refusals, *stumbles):
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, **settings)
    with book:
        for sheet in book.sheets():
            facts = sheets[sheet.name] = SheetFacts({row for row, info in sheet.rowinfo_map.items() if info.hidden})
            facts.reach(sheet.nrows - 1, sheet.ncols - 1)
    return sheets


# .ods


class _OpenDocument:
    """Follows the rows and cells of content.xml, where one element may stand for millions of them."""

    _CELLS = ("table:table-cell", "table:covered-table-cell")

    def __init__(self) -> None:
        self._sheets: dict[str, SheetFacts] = {}
        self._facts = SheetFacts()
        self._rows = self._columns = range(0)  # those that the current elements stand for
        self._is_hidden = False

    def inspect(self, blocks: Iterator[bytes]) -> dict[str, SheetFacts]:
        for tag, attributes in _start_tags(blocks):
            self._start(tag, attributes)
        cells = sum(facts.height * facts.width for facts in self._sheets.values())
        limits.check(cells, limits.LOADED_CELLS, "cells in the ranges that the sheets span", _REMEDY)
        return self._sheets

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._facts = self._sheets.setdefault(attributes.get("table:name", ""), SheetFacts())
            self._rows = range(0)
        elif tag == "table:table-row":
            self._rows = _following(self._rows, attributes.get("table:number-rows-repeated", "1"))
            self._columns = range(0)
            self._is_hidden = attributes.get("table:visibility") in ("filter", "collapse")
        elif tag in self._CELLS:
            self._columns = _following(self._columns, attributes.get("table:number-columns-repeated", "1"))
            self._cell(attributes)

    def _cell(self, attributes: dict[str, str]) -> None:
        if any(name.startswith("office:") or name == "table:formula" for name in attributes):
            self._facts.reach(self._rows.stop - 1, self._columns.stop - 1)
            if self._is_hidden:
                self._facts.hidden_rows.update(self._rows)
        if spanned := attributes.get("table:number-rows-spanned"):
            self._facts.merged[self._rows.start, self._columns.start] = self._rows.start + _count(spanned) - 1


def _start_tags(blocks: Iterator[bytes]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each element's name and attributes."""
    tags: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: tags.append((tag, attributes))
    for block in chain(blocks, [b""]):
        progress.report()
        with as_damage(*_BAD_XML):
            parser.Parse(block, not block)  # the end is checked, as calamine never returns from a file cut short
        yield from tags
        tags.clear()


def _following(previous: range, repeated: str) -> range:
    return range(previous.stop, previous.stop + _count(repeated))


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20):
        raise DamagedFileError(f"“{text[:60]}” is not a number of rows or columns")
    return max(1, int(text))
