"""Sheets as CSV, Excel, Markdown, LaTeX, JSON and DataFrames."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text, full_precision
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import edits
from nbexplorer.core.data.schema import VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.escaping import escape, may_need_escaping
from nbexplorer.io.export import cell_values, latex, markup, workbook
from nbexplorer.io.export.lines import blocks_of_lines
from nbexplorer.io.export.printing import json_text
from nbexplorer.io.files import replacing
from nbexplorer.io.tables import count_heading
from nbexplorer.present import listings
from nbexplorer.present.sheet import CodedCells, Column, Exponentials, Kind, Labels, Sheet

if TYPE_CHECKING:
    import pandas as pd

FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel",
    ".md": "Markdown",
    ".tex": "LaTeX",
    ".tsv": "Tab-separated",
    ".json": "JSON",
}
_LARGEST_FLOAT = 10**300  # as an int, with which a Fraction is quickly compared


def counts_sheet(table: CountTable) -> Sheet:
    """Return the counts, headed so that they read back as the same table."""
    written = edits.list_every_value(table)
    return listings.listed_counts(written, count_heading(written))


def save(sheet: Sheet, path: Path, more: Iterable[Sheet] = ()) -> None:
    """Write the format that the path's ending names. The rows of any `more` sheets follow, under the same headings."""
    ending = path.suffix.lower()
    if ending not in FORMATS:
        raise InputError(f"Can't tell the format of {path.name}. End it in {labels.listing(list(FORMATS), 'or')}.")
    with replacing(path) as stream:
        _write_file(sheet, ending, stream, more)


def as_bytes(sheet: Sheet, ending: str) -> bytes:
    """Return what `save` would write."""
    stream = io.BytesIO()
    _write_file(sheet, ending, stream)
    return stream.getvalue()


def _write_file(sheet: Sheet, ending: str, stream: BinaryIO, more: Iterable[Sheet] = ()) -> None:
    if ending == ".xlsx":
        workbook.write(_joined(sheet, more), stream)
        return
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig" if ending in (".csv", ".tsv") else "utf-8", newline="")
    try:
        write(sheet, ending, text, more)
    finally:
        text.detach()


def as_text(sheet: Sheet, ending: str) -> str:
    """Return the sheet for the clipboard, where Excel's format is tab-separated text."""
    if ending == ".xlsx":
        workbook.check_fits(sheet)
        ending = ".tsv"
    text = io.StringIO()
    write(sheet, ending, text)
    return text.getvalue()


def write(sheet: Sheet, ending: str, out: TextIO, more: Iterable[Sheet] = ()) -> None:
    """Write the text format that `ending` names."""
    if ending == ".json":
        _write_json(sheet, more, out)
    elif ending == ".md":
        _write_markdown(sheet, more, out)
    elif ending == ".tex":
        out.write(latex.tables(_joined(sheet, more)))
    else:
        _write_delimited(sheet, more, "\t" if ending == ".tsv" else ",", out)


def to_frame(sheet: Sheet) -> pd.DataFrame:
    """Return a DataFrame in which variables are categoricals, and what is undefined is missing."""
    import pandas as pd

    return pd.DataFrame(dict(zip(_keys(sheet), map(frame_column, sheet.columns), strict=True)))


def _joined(sheet: Sheet, more: Iterable[Sheet]) -> Sheet:
    """Return all the rows as one sheet, for a format that is laid out whole."""
    sheets = [sheet]
    for each in more:
        sheets.append(each)
        limits.check(sum(map(len, sheets)), limits.EXCEL_ROWS, "rows for Excel or LaTeX", "Export CSV instead.")
    if len(sheets) == 1:
        return sheet
    columns = [
        replace(column, cells=[cell for each in sheets for cell in each.columns[at].cells])
        for at, column in enumerate(sheet.columns)
    ]
    return replace(sheet, columns=columns)


def _write_delimited(sheet: Sheet, more: Iterable[Sheet], separator: str, out: TextIO) -> None:
    needs_quotes = re.compile(f'[{separator}"\r\n]' + ("|^$" if len(sheet.columns) == 1 else ""))  # or a blank line

    def field(text: str) -> str:
        text = escape(text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) else text

    def fields(texts: list[str]) -> list[str]:
        are_plain = len(sheet.columns) > 1 and not (needs_quotes.search("".join(texts)) or may_need_escaping(texts))
        return texts if are_plain else list(map(field, texts))

    out.write(separator.join(map(field, cell_values.headings(sheet))) + "\n")
    out.writelines(_text_lines(sheet, more, fields, "", separator, "\n"))
    if sheet.footnote:
        out.write(f"\n{field(sheet.footnote)}\n")


def _write_markdown(sheet: Sheet, more: Iterable[Sheet], out: TextIO) -> None:
    alignments = [":--" if column.kind is Kind.TEXT else "--:" for column in sheet.columns]
    out.write(f"**{markup.markdown(sheet.title)}**\n\n")
    out.write(f"| {' | '.join(map(markup.markdown, cell_values.headings(sheet)))} |\n")
    out.write(f"|{'|'.join(alignments)}|\n")
    out.writelines(_text_lines(sheet, more, lambda texts: list(map(markup.markdown, texts)), "| ", " | ", " |\n"))
    if sheet.footnote:
        out.write(f"\n{markup.markdown(sheet.footnote)}\n")


def _text_lines(
    sheet: Sheet, more: Iterable[Sheet], protect: Callable[[list[str]], list[str]], start: str, separator: str, end: str
) -> Iterator[str]:
    """Yield the rows as text. Users' texts go through `protect`."""

    def texts(cells: list[Any]) -> list[str]:
        if set(map(type, cells)) == {str}:
            return protect(cells)
        return [protect([cell])[0] if isinstance(cell, str) else cell_values.number_text(cell) for cell in cells]

    return blocks_of_lines(chain([sheet], more), texts, [start, *[separator] * (len(sheet.columns) - 1), end])


def _write_json(sheet: Sheet, more: Iterable[Sheet], out: TextIO) -> None:
    """Write a list of objects, with one on each line."""
    first, *others = (f"{json_text(key)}: " for key in _keys(sheet))
    joints = [f",\n {{{first}", *(f", {key}" for key in others), "}"]
    blocks = blocks_of_lines(chain([sheet], more), lambda cells: list(map(json_text, map(_json_cell, cells))), joints)
    out.write("[" + next(blocks, "").removeprefix(",\n "))
    out.writelines(blocks)
    out.write("]\n")


def _json_cell(cell: Any) -> Any:
    """A count that is not whole becomes a Decimal, or a float if its decimals never end."""
    if not isinstance(cell, Fraction):
        return cell
    text = exact_text(cell)
    return full_precision(cell.numerator, cell.denominator) if "/" in text else Decimal(text)


def frame_column(column: Column) -> Any:
    """Return the cells as a DataFrame takes them."""
    import pandas as pd

    if isinstance(column.cells, Labels):
        variable = column.cells.variable
        is_ordered = variable.stated_kind is VariableKind.ORDERED  # numbers and ranges show their order themselves
        return pd.Categorical.from_codes(column.cells.codes, pd.Index(variable.values), is_ordered)
    if isinstance(column.cells, Exponentials):
        return column.cells.floats()
    if isinstance(column.cells, CodedCells) and len(column.cells) != 1:  # a lone cell is quicker in a list
        distinct = frame_column(replace(column, cells=column.cells.distinct))
        return pd.Index(distinct).array.take(column.cells.codes)
    if column.kind is Kind.TEXT:
        return list(column.cells)
    if isinstance(column.cells, Ratios) and _are_floats(column.cells):
        return column.cells.floats()
    return [_frame_number(cell) for cell in cell_values.values(column)]


def _are_floats(ratios: Ratios) -> bool:
    """Return False where all are whole, or where one is a count with more digits than a float has."""
    tops, bottom = ratios.numerators, ratios.denominator
    return any(top % bottom for top in tops) and bool(tops.max() < 2**53 * bottom)


def _frame_number(cell: Any) -> Any:
    if isinstance(cell, str):
        return math.nan
    if isinstance(cell, int) or abs(cell) > _LARGEST_FLOAT:
        return cell
    return float(cell)


def _keys(sheet: Sheet) -> list[str]:
    """Return a name for each column. Programs rely on the fixed keys, so a variable of the same name gives way."""
    fixed = [column.key for column in sheet.columns if column.key]
    headings = [column.heading for column in sheet.columns if not column.key]
    distinct_headings = iter(labels.distinct([*fixed, *headings])[len(fixed) :])
    return [column.key or next(distinct_headings) for column in sheet.columns]
