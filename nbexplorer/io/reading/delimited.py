"""Delimited text, from a file or the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from nbexplorer.core import limits, progress
from nbexplorer.io.reading import words
from nbexplorer.io.reading.grid import SAMPLE, Grid, Line, is_blank
from nbexplorer.io.reading.options import Pasted, ReadOptions
from nbexplorer.io.reading.results import ReadError
from nbexplorer.io.reading.rows import Cells, Rows

BLOCK = 2**23  # characters read at a time
SMALL = 2**17  # below this, pandas takes longer to set up than the csv module takes to finish
_LONGEST_LINE = 2**23
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_DECLARED = re.compile(rf'"?sep=([^\w"])"?\W*\n|.*([,;|\t])"?{re.escape(words.AS_TYPED)}"?(?:\n|\Z)')


@contextmanager
def open_text(source: Path | Pasted, options: ReadOptions, preview: int | None, quotes: bool) -> Iterator[Grid]:
    stream: TextIO
    if isinstance(source, Pasted):
        stream, size = io.StringIO(source.text, newline=None), len(source.text)
    else:
        try:
            size, stream = source.stat().st_size, source.open(encoding=options.encoding or "utf-8-sig")
        except (LookupError, ValueError):
            raise ReadError(f"There is no encoding “{options.encoding}”.", "--encoding E") from None
    with stream:
        try:
            yield _Text(stream, size, quotes, Grid(options, escaped=True)).open(preview)
        except UnicodeError:
            advice = "Name its encoding: Excel on Windows saves cp1252, or utf-16 as “Unicode text”."
            raise ReadError(f"The file is not {options.encoding or 'UTF-8'} text. {advice}", "--encoding E") from None


@dataclass
class _Text:
    stream: TextIO
    size: int
    quotes: bool
    grid: Grid

    def open(self, preview: int | None) -> Grid:
        grid, skip, separator = self.grid, self.grid.options.skip or 0, self.grid.options.separator
        skipped = sum(1 for _ in islice(self._lines(), skip))
        head = self._read(SMALL).removeprefix("\ufeff")
        if 4 * head.count("\0") > len(head):
            raise ReadError("This is not text, or its encoding has to be named.", "--encoding E")
        if declared := _DECLARED.match(head):
            separator = separator or declared[1] or declared[2]
            if declared[1]:  # Excel's "sep=;" line
                head = head[declared.end() - 1 :]
        lines = io.StringIO(head).readlines()
        if not separator:
            separator = self._guess_separator(lines[:SAMPLE])
            if separator != ",":
                grid.note(f"Cells are separated by {_SEPARATORS[separator]}.", "--separator S", separator != " ")
        grid.options = replace(grid.options, separator=separator)
        sample = list(islice(self._parse(lines, skipped), SAMPLE))
        top = grid.take_header(sample)
        done = sample[top][0] - 1 if top < len(sample) else skipped + len(lines)
        grid.chunks = self._chunks("".join(lines[done - skipped :]), done, preview)
        return grid

    def _dialect(self, separator: str | None) -> dict[str, Any]:
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return {"delimiter": separator, "quoting": quoting, "skipinitialspace": True}

    def _guess_separator(self, lines: list[str]) -> str:
        """The one that splits the most rows into the same number of cells."""
        scores: dict[str, tuple[int, int]] = {}
        for separator in _SEPARATORS:
            widths = []
            with suppress(csv.Error):  # reported when the rows are read
                for cells in csv.reader((line.strip(" \n") for line in lines), **self._dialect(separator)):
                    widths += [] if is_blank(cells) else [len(cells)]
            for width, rows in Counter(width for width in widths if width > 1).most_common(1):
                if separator == " ":  # common inside values, so it has to fit every row and have no rival
                    likely = not scores and min(widths) > 1 and rows >= max(2, len(widths) - 1)
                else:
                    likely = widths[0] > 1 or 4 * rows > len(widths)
                if likely:
                    scores[separator] = (rows, width)
        return max(scores, key=scores.__getitem__, default=",")

    def _lines(self) -> Iterator[str]:
        while line := self.stream.readline(_LONGEST_LINE + 1):
            limits.check(len(line), _LONGEST_LINE, "characters in a line")
            yield line

    def _read(self, size: int) -> str:
        """About this many characters, in whole lines."""
        return self.stream.read(size) + next(self._lines(), "")

    def _parse(self, lines: list[str], done: int) -> Iterator[Line]:
        """The rows that start in `lines`, which follow line `done`. If a quoted cell runs on, `lines` grows."""
        count = len(lines)

        def overrun() -> Iterator[str]:
            for text in self._lines():
                lines.append(text)
                yield text
            raise csv.Error

        reader = csv.reader(chain(lines, overrun()), **self._dialect(self.grid.options.separator))
        while (start := reader.line_num) < count:
            try:
                yield done + start + 1, next(reader)
            except csv.Error:
                fault = "a quotation mark is never closed, or a cell is far too long"
                raise ReadError(f"On line {done + start + 1}, {fault}.") from None

    def _chunks(self, start: str, done: int, preview: int | None) -> Iterator[Rows]:
        seen, crowded = 0, set[int]()
        text = start + self._read(SMALL if preview else BLOCK)
        while text:
            progress.report(min(1, seen / self.size) if self.size else None)
            rows = self._regular(text, done, crowded) if len(text) > 3 * SMALL else None
            if rows is not None:
                done, following = done + len(rows), self._read(SMALL if preview else BLOCK)
                crowded = {at for at, cells in enumerate(rows.columns) if 20 * len(cells.texts) > len(rows)}
            else:
                lines = io.StringIO(text).readlines()
                parsed = list(self._parse(lines, done))
                done, following = done + len(lines), self._read(SMALL if preview else BLOCK)
                rows = self.grid.chunk(parsed, last=not following)
            yield rows
            seen, text = seen + len(text), following

    def _regular(self, text: str, done: int, crowded: set[int]) -> Rows | None:
        """The text parsed at C speed, if each line is one full row. pandas would pad short rows unannounced."""
        separator, width = self.grid.options.separator or ",", len(self.grid.headings)
        if "\0" in text or not separator.isascii():
            return None
        data = text.encode(errors="replace")
        # A categorical sorts its texts, which is slow where there are many.
        kinds: dict[Any, Any] = {at: object if at in crowded else "category" for at in range(width)}
        try:
            frame = pd.read_csv(
                io.BytesIO(data),
                header=None,
                dtype=kinds,
                na_filter=False,
                low_memory=False,
                **self._dialect(separator),
            )
        except ValueError:
            return None
        columns = [_cells(frame[at]) for at in frame.columns]
        octets = np.frombuffer(data, np.uint8)
        separators = np.count_nonzero(octets == ord(separator))
        for cells in columns if '"' in text else ():
            if separator in "".join(cells.texts):
                separators -= np.array([cell.count(separator) for cell in cells.texts])[cells.codes].sum()
        lines = np.count_nonzero(octets[:-1] == ord("\n")) + 1
        if frame.shape != (lines, width) or separators != lines * (width - 1):
            return None
        if all(not all(map(str.strip, cells.texts)) for cells in columns) and not np.all(
            np.logical_or.reduce([cells.where(str.strip) for cells in columns])
        ):
            return None
        return Rows.on(np.arange(done + 1, done + 1 + lines), columns)


def _cells(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Cells(column.cat.codes.to_numpy(), column.cat.categories.tolist())
    codes, texts = pd.factorize(column.to_numpy())
    return Cells(codes, texts.tolist())
