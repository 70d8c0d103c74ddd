"""A file, workbook or DataFrame as rows of cells, and a folder as documents.

Text files don't go through the reader of count tables: there a row with a cell too many is an error, and here it is
a sentence with a comma in it.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from nbexplorer.core import labels, limits, progress
from nbexplorer.io.cells import unescape
from nbexplorer.io.reading import Notice, ReadError, ReadOptions
from nbexplorer.io.reading.frames import cell_text
from nbexplorer.io.reading.grid import SAMPLE, Line, is_blank
from nbexplorer.io.reading.sources import open_grid
from nbexplorer.io.reading.spelling import check_is_text, check_separator, decoding
from nbexplorer.io.reading.workbook import WORKBOOKS
from nbexplorer.io.text.options import CorpusOptions

_JSON = re.compile(r'[\s[]*\{\s*"[^"\n]*"\s*:')


def decoded(path: Path, encoding: str | None) -> str:
    try:
        limits.check(path.stat().st_size, limits.CHARACTERS, "bytes in a file")
        with decoding(f"“{path}”", encoding) as codec:
            text = path.read_text(codec)
    except OSError as error:
        raise ReadError(f"Can't read “{path}”: {error.strerror}.") from None
    check_is_text(text, f"“{path}”")
    return text.removeprefix("\ufeff")


def read_rows(
    source: Path | pd.DataFrame, options: CorpusOptions, notices: list[Notice]
) -> tuple[list[Line], CorpusOptions]:
    """The rows that are not blank, and the options with what was guessed about the source."""
    if isinstance(source, pd.DataFrame):
        rows, options = _frame_rows(source), replace(options, header=True, skip=0)
    elif source.suffix.lower() in WORKBOOKS:
        with open_grid(source, ReadOptions(header=False, skip=0, sheet=options.sheet, keep_totals=True)) as grid:
            found: list[Line] = []
            for chunk in grid.chunks:
                columns = ([cells.texts[code] for code in cells.codes.tolist()] for cells in chunk.columns)
                found += zip(chunk.lines.tolist(), map(list, zip(*columns, strict=True)), strict=True)
        notices += grid.notices
        rows, options = iter(found), replace(options, sheet=grid.options.sheet)
    else:
        text = decoded(source, options.encoding)
        if not options.separator and _JSON.match(text):
            raise ReadError(f"“{source.name}” holds JSON. Save its documents as CSV, TSV or Excel.")
        options = replace(options, separator=options.separator or _guess_separator(text))
        rows = _split(text, options.separator or ",")
    kept = list(islice((row for row in rows if not is_blank(row[1])), limits.DOCUMENTS + SAMPLE))
    limits.check(len(kept) - SAMPLE + 1, limits.DOCUMENTS, "documents")
    return [row for row in kept if row[0] > options.skip] if options.skip else kept, options


def read_folder(folder: Path, encoding: str | None, notices: list[Notice]) -> tuple[list[str], list[str]]:
    """Labels and texts: each file is a document, of the class that names its sub-folder."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = sorted(islice((p for p in files if not any(s.startswith(".") for s in p.parts)), limits.DOCUMENTS + 1))
    limits.check(len(paths), limits.DOCUMENTS, "documents")
    inside = [path for path in paths if len(path.parts) > 1]
    if inside and (loose := [path.name for path in paths if len(path.parts) == 1]):
        notices.append(Notice(f"Left out what is in no class's sub-folder: {labels.listing(loose)}.", ""))
    if deep := next((path for path in inside if len(path.parts) > 2), None):
        found = f"Only the first level of sub-folders gives labels, so “{deep}” is labelled “{deep.parts[0]}”."
        notices.append(Notice(f"{found} If the classes are further in, open the folder that holds them.", ""))
    paths, texts, size = inside or paths, [], 0
    for path in progress.track(paths):
        texts.append(decoded(folder / path, encoding).strip())
        limits.check(size := size + len(texts[-1]), limits.CHARACTERS, "characters in a corpus")
    return [path.parts[0] if inside else "" for path in paths], texts


def _frame_rows(frame: pd.DataFrame) -> Iterator[Line]:
    yield 0, list(map(cell_text, frame.columns))
    cells = frame.astype(object).where(frame.notna(), "")
    for number, values in enumerate(cells.itertuples(index=False, name=None), 1):
        yield number, list(map(cell_text, values))


def _split(text: str, separator: str) -> Iterator[Line]:
    """Between tabs a quotation mark is an ordinary character."""
    check_separator(separator)
    lines, start, ended = text.count("\n") + 1, 1, False

    def source() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text)
        ended = True

    reader = csv.reader(source(), delimiter=separator, quotechar=None if separator == "\t" else '"')
    usual = csv.field_size_limit(limits.CHARACTERS)
    try:
        for cells in reader:
            if ended:  # only an open quotation makes the reader look past a row's last line
                raise ReadError(f"On line {start}, a quotation mark is never closed.", "--separator S")
            if start % 1_000 == 0:
                progress.report(start / lines)
            yield start, list(map(unescape, cells))
            start = reader.line_num + 1
    finally:
        csv.field_size_limit(usual)


def _guess_separator(text: str) -> str:
    """Tabs if most lines have one, since sentences don't. Otherwise what splits the most rows, and most evenly."""
    head = "".join(islice(io.StringIO(text[: 2**22]), SAMPLE))
    lines = list(filter(str.strip, head.split("\n")))
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines) and ("\t" in lines[0] or "," not in lines[0]):
        return "\t"

    def merit(separator: str) -> tuple[float, int, int]:
        widths = []
        with suppress(ReadError):  # the sample may end inside a quotation
            for _, cells in _split(head, separator):
                widths += [] if is_blank(cells) else [len(cells)]
        split = Counter(width for width in widths if width > 1)
        as_punctuation = head.count(f"{separator} ") if split else 0
        return split.total() / max(1, len(widths)), max(split.values(), default=0), -as_punctuation

    return max(",\t;|", key=merit)
