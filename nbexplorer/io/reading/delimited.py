"""Delimited text, from a file or the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, TextIO

from nbexplorer.core import limits, progress
from nbexplorer.io.reading import words
from nbexplorer.io.reading.blocks import parse_regular
from nbexplorer.io.reading.grid import SAMPLE, Grid, Line, is_blank
from nbexplorer.io.reading.options import Pasted, ReadOptions
from nbexplorer.io.reading.results import ReadError
from nbexplorer.io.reading.rows import Rows

BLOCK = 2**24  # characters read at a time
SMALL = 2**17  # below this, pandas takes longer to set up than the csv module takes to finish
_BATCH = 5_000  # rows held as Python lists at a time
_TAIL = 2_000
_LONGEST_LINE = 2**23
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_DECLARED = re.compile(rf'"?sep=([^\w"])"?\W*\n|.*([,;|\t])"?{re.escape(words.AS_TYPED)}[ (\d)"]*\n')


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
        grid.chunks = self._chunks("".join(lines[done - skipped :]), done, SMALL if preview else BLOCK)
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

    def _chunks(self, text: str, done: int, size: int) -> Iterator[Rows]:
        grid, seen = self.grid, 0
        text += self._read(size)
        while text:
            progress.report(min(1, seen / self.size) if self.size else None)
            # The last lines wait for the next round, since the end of a file is where blank rows and footnotes are.
            cut = text.rfind("\n", 0, -_TAIL) + 1
            dialect = self._dialect(grid.options.separator)
            if cut > 3 * SMALL and (rows := parse_regular(text[:cut], dialect, len(grid.headings), done)):
                yield rows
                done, seen, text = done + text.count("\n", 0, cut), seen + cut, text[cut:] + self._read(size)
                continue
            lines = io.StringIO(text).readlines()
            parsed = self._parse(lines, done)
            batch = list(islice(parsed, _BATCH))
            while following := list(islice(parsed, _BATCH)):
                progress.report(min(1, seen / self.size) if self.size else None)
                yield self._chunk(batch, last=False)
                batch = following
            done, seen, text = done + len(lines), seen + len(text), self._read(size)
            yield self._chunk(batch, last=not text)

    def _chunk(self, rows: list[Line], last: bool) -> Rows:
        # Two stray quotation marks make one cell of all the rows between them.
        separator, width = self.grid.options.separator or ",", len(self.grid.headings)
        for (line, cells), (following, _) in pairwise([*rows, (-1, [])]):
            parts = [] if following == line + 1 else separator.join(cells).split("\n")
            if min(len(parts), width) > 1 and all(part.count(separator) == width - 1 for part in parts):
                text = f"A quotation mark on line {line} joins {len(parts)} lines into one row."
                self.grid.note(f"{text} If it is part of the text, put the cell in quotes and double the mark.", "")
                break
        return self.grid.chunk(rows, last)
