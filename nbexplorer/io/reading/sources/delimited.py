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

from nbexplorer.core import limits, progress
from nbexplorer.io.reading import words
from nbexplorer.io.reading.dialect import check_is_text, decoding
from nbexplorer.io.reading.options import Pasted, ReadOptions
from nbexplorer.io.reading.results import Notice, ReadError
from nbexplorer.io.reading.rows import Rows
from nbexplorer.io.reading.sources.content import SAMPLE, Content, Line, Lines
from nbexplorer.io.reading.sources.regular import parse_regular
from nbexplorer.io.reading.sources.separators import csv_reader, guess_separator
from nbexplorer.io.reading.sources.streams import open_stream

BLOCK = 2**24  # the most characters read at a time
SMALL = 2**17  # below this, pandas takes longer to set up than the csv module takes to finish
_PARTS = 2  # of a block, parsed side by side
_RECYCLED = 30_000_000  # bytes
_TAIL = 2_000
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
        self.head = list(islice(self._parse(lines, self._skipped), SAMPLE))
        # pandas is quicker with small blocks, as long as they hold enough rows.
        block = min(BLOCK, max(BLOCK // 2, 40_000 * len(start) // max(1, len(lines))))
        self._block = SMALL if small_blocks else block

    def body(self, start: int, width: int) -> Iterator[Rows | Lines]:
        done = self._skipped + len(self._first_lines)
        if start < len(self.head):
            done = self.head[start][0] - 1
        text = "".join(self._first_lines[done - self._skipped :]) + self._read(self._block)
        parse, seen = partial(parse_regular, separator=self.separator, width=width), 0
        if self._size > BLOCK:
            bytes(_RECYCLED)  # once it has freed this much at a stroke, glibc reuses a block's memory for the next
        with ThreadPoolExecutor(_PARTS) as pool:  # numpy and pandas let go of the interpreter while they work
            while text:
                progress.report(min(1, seen / self._size) if self._size else None)
                parts, rest = _split(text)
                parsing = pool.map(parse, parts)
                following = self._read(self._block)  # while the pool is at work
                for parsed in parsing:
                    if parsed is None:
                        break
                    rows, length = parsed
                    yield replace(rows, lines=rows.lines + done)
                    done, seen = done + length, seen + len(parts.pop(0))
                if parts or len(rest) == len(text):
                    lines, ahead = io.StringIO("".join([*parts, rest])).readlines(), io.StringIO(following)
                    irregular = list(self._parse(lines, done, ahead))
                    done, seen = done + len(lines), seen + sum(map(len, lines))
                    text = ahead.read() or self._read(self._block)
                    yield Lines(irregular, last=not text)
                else:
                    text = rest + following

    def _lines(self) -> Iterator[str]:
        while line := self._stream.readline(limits.LINE_LENGTH + 1):
            limits.check(len(line), limits.LINE_LENGTH, "characters in a line")
            yield line

    def _read(self, size: int) -> str:
        """About this many characters, in whole lines."""
        return self._stream.read(size) + next(self._lines(), "")

    def _parse(self, lines: list[str], done: int, ahead: Iterable[str] = ()) -> Iterator[Line]:
        """The rows that start in `lines`, which follow line `done`.

        If a quoted cell runs on, `lines` grows: first by the lines that have been read `ahead`.
        """
        count = len(lines)

        def overrun() -> Iterator[str]:
            for text in chain(ahead, self._lines()):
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


def _split(text: str) -> tuple[list[str], str]:
    """Parts worth giving to pandas, and the last lines, which wait: a file ends in blank rows and footnotes."""
    count = min(_PARTS, len(text) // (3 * SMALL + _TAIL))
    parts, start = [], 0
    for part in range(1, count + 1):
        cut = text.rfind("\n", start, (len(text) - _TAIL) * part // count) + 1
        if '"' in text and text.count('"', start, cut) % 2:  # inside a cell of several lines
            cut = text.rfind("\n", start, text.rfind('"', start, cut)) + 1
        if cut > start + SMALL:
            parts.append(text[start:cut])
            start = cut
    return parts, text[start:]
