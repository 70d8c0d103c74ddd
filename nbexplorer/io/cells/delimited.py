"""Delimited text, from a file or the clipboard."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from nbexplorer.core.basics import limits, progress
from nbexplorer.io.cells import words
from nbexplorer.io.cells.content import SAMPLE, Content, Line, Lines, is_blank
from nbexplorer.io.cells.dialect import check_is_text, decoding
from nbexplorer.io.cells.options import Pasted, ReadOptions
from nbexplorer.io.cells.read_ahead import ReadAhead
from nbexplorer.io.cells.regular import parse_regular
from nbexplorer.io.cells.results import Notice, ReadError
from nbexplorer.io.cells.rows import Rows
from nbexplorer.io.cells.separators import csv_reader, guess_separator
from nbexplorer.io.cells.streams import open_stream

BLOCK = 2**23  # the most characters read at a time
SMALL = 2**17  # below this, pandas takes longer to set up than the csv module takes to finish
_THREADS = 2
_RECYCLED = 30_000_000  # bytes
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"])"?\W*\n')
_EXPORTED_HEADER = re.compile(rf'.*([,;|\t])"?{re.escape(words.AS_TYPED)}[ (\d)"]*\n')


@contextmanager
def open_delimited(source: Path | Pasted, options: ReadOptions, small_blocks: bool = False) -> Iterator[Content]:
    """The text's rows. With `small_blocks` the first of them come sooner, and the whole takes longer."""
    with decoding("The file", options.encoding) as codec:
        if isinstance(source, Pasted):
            stream: TextIO = io.StringIO(source.text, newline=None)
            size = len(source.text)
        else:
            stream, size = open_stream(source, codec, limits.GZIP_BYTES)
        with stream:
            text = _Text(stream, size, options, small_blocks)
            options = replace(options, separator=text.separator)
            yield Content(options, text.body, text.head, unit="line", escaped=True, notices=text.notices)


class _Text:
    """An open text whose first lines have been read, to find the separator and the header."""

    def __init__(self, stream: TextIO, size: int, options: ReadOptions, small_blocks: bool) -> None:
        self._stream, self._size = stream, size
        self.notices: list[Notice] = []
        self._skipped = sum(1 for _ in islice(self._lines(), options.skip or 0))
        start = self._read(SMALL).removeprefix("\ufeff")
        check_is_text(start, "The file")
        stated = None
        if found := _EXCEL_SEPARATOR_LINE.match(start):
            stated, start = found[1], start[found.end() - 1 :]
        elif found := _EXPORTED_HEADER.match(start):
            stated = found[1]
        self._first_lines = lines = io.StringIO(start).readlines()
        self.separator = options.separator or stated or guess_separator(lines[:SAMPLE], self.notices)
        self.head = list(islice(self._parse(lines, self._skipped, self._lines()), SAMPLE))
        # pandas is quicker with small blocks, as long as they hold enough rows.
        block = min(BLOCK, max(BLOCK // 2, 20_000 * len(start) // max(1, len(lines))))
        self._block = 2 * SMALL if small_blocks else block  # small ones are all left to the csv module

    def body(self, start: int, width: int) -> Iterator[Rows | Lines]:
        done = self._skipped + len(self._first_lines)
        if start < len(self.head):
            done = self.head[start][0] - 1
        first = "".join(self._first_lines[done - self._skipped :])
        parse, seen = partial(parse_regular, separator=self.separator, width=width), 0
        if self._size > BLOCK:
            bytes(_RECYCLED)  # once it has freed this much at a stroke, glibc reuses a block's memory for the next
        with ThreadPoolExecutor(_THREADS) as pool:  # numpy and pandas let go of the interpreter while they work
            ahead = ReadAhead(first, self._read, parse, pool, least=3 * SMALL, most=self._block)
            irregular: list[Line] = []
            while not ahead.is_at_end():
                progress.report(min(1, seen / self._size) if self._size else None)
                text, parsed = ahead.take()
                if parsed and not irregular:
                    rows, length = parsed
                    yield replace(rows, lines=rows.lines + done)
                else:
                    lines = io.StringIO(text).readlines()
                    irregular += self._parse(lines, done, ahead.lines())
                    length, may_end_in_notes = len(lines), width > 1 and is_blank(irregular[-1][1][1:])
                    if ahead.is_at_end() or not may_end_in_notes:  # footnotes are sought in the last block alone
                        yield Lines(irregular, last=ahead.is_at_end())
                        irregular = []
                done, seen = done + length, seen + len(text)

    def _lines(self) -> Iterator[str]:
        while line := self._stream.readline(limits.LINE_LENGTH + 1):
            limits.check(len(line), limits.LINE_LENGTH, "characters in a line")
            yield line

    def _read(self, size: int) -> str:
        """About this many characters, in whole lines."""
        return self._stream.read(size) + next(self._lines(), "")

    def _parse(self, lines: list[str], done: int, further: Iterable[str]) -> Iterator[Line]:
        """The rows that start in `lines`, which follow line `done`. A quoted cell that runs on adds `further` lines."""
        count = len(lines)

        def overrun() -> Iterator[str]:
            for text in further:
                lines.append(text)
                yield text
            raise csv.Error

        reader = csv_reader(chain(lines, overrun()), self.separator)
        while (start := reader.line_num) < count:
            try:
                yield done + start + 1, next(reader)
            except csv.Error:
                fault = "a quotation mark is never closed, or a cell is far too long"
                raise ReadError(f"On line {done + start + 1}, {fault}.") from None
