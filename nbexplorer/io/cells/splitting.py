"""Splitting delimited text into cells, for tables and corpora alike.

pyarrow splits the long regular stretches. The csv module splits a short text, the head and foot of a long one, and any
stretch that pyarrow can't take, where it finds the line that is at fault.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.io.cells.content import Line, Lines, Shortcuts, is_blank
from nbexplorer.io.cells.dialect import Dialect
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.cells.rows import Rows
from nbexplorer.io.cells.unread import UnreadText

# Sizes are in bytes.
BLOCK = 2**22
SMALL = 2**17  # up to three times this, the csv module has finished before pyarrow is imported
_FOOT = 2_000  # a file ends in blank rows and footnotes
_AT_ONCE = 4  # blocks, which pyarrow shares among the cores


class RowSplitter:
    """Gives the rows of a text, each with the number of its first line."""

    def __init__(self, text: UnreadText, dialect: Dialect, done: int = 0, shortcuts: Shortcuts | None = None) -> None:
        """`done` is the number of lines that came before."""
        self._text, self._dialect, self._done = text, dialect, done
        self._shortcuts = shortcuts or Shortcuts()

    def rows_starting_in(self, lines: list[str]) -> Iterator[Line]:
        """The rows of lines just taken from the text. A quoted cell that runs on adds more lines to the list."""
        count, done = len(lines), self._done

        def further() -> Iterator[str]:
            for line in iter(self._text.next_line, ""):
                lines.append(line)
                yield line
            raise ReadError(f"On line {done + start + 1}, a quotation mark is never closed.")

        reader = self._dialect.reader(chain(lines, further()))
        while (start := reader.line_num) < count:
            try:
                yield done + start + 1, next(reader)
            except csv.Error:
                fault = "a quotation mark is never closed, or a cell is far too long"
                raise ReadError(f"On line {done + start + 1}, {fault}.") from None
        self._done += len(lines)

    def next_rows(self, size: int) -> Iterator[Line]:
        """The rows of about this much of the text, whatever their lengths."""
        return self.rows_starting_in(io.StringIO(self._text.take(size)).readlines())

    def blocks(self, width: int, size: int) -> Iterator[Rows | Lines]:
        """The rest of the text in blocks of about this size. Those in which every row has `width` cells are `Rows`."""
        irregular: list[Line] = []
        at_once = _AT_ONCE // 2  # at first, so that the shortcuts are known sooner
        while self._text.available(1):
            progress.report(self._text.share_taken)
            if not irregular and (regular := self._regular(width, size, at_once) or self._regular(width, size, 1)):
                yield from regular
                at_once = _AT_ONCE
                continue
            irregular += self.next_rows(size)
            is_last = not self._text.available(1)
            may_end_in_notes = width > 1 and is_blank(irregular[-1][1][1:])
            if is_last or not may_end_in_notes:  # footnotes are sought in the last block alone
                yield Lines(irregular, is_last)
                irregular = []

    def _regular(self, width: int, size: int, blocks: int) -> list[Rows]:
        """The next blocks, if they are worth pyarrow's while and have no ragged row."""
        before_foot = self._text.available(blocks * size + _FOOT) - _FOOT
        if min(size, before_foot) < 3 * SMALL:
            return []
        from nbexplorer.io.cells.regular import split_regular

        data = self._text.take_bytes(before_foot)
        end = _end_of_last_row(data) if self._dialect.quoted else len(data)
        self._text.put_back(data[end:])
        del data[end:]
        if len(data) < SMALL or not (found := split_regular(data, self._dialect, width, size, self._shortcuts)):
            self._text.put_back(data)
            return []
        parts, lines = found
        parts = [replace(rows, lines=rows.lines + self._done) for rows in parts]
        self._done += lines
        return parts


def _end_of_last_row(data: bytearray) -> int:
    """Where to cut these lines so as not to end inside a quoted cell, judging by the number of quotation marks."""
    if b'"' not in data or np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"')) % 2 == 0:
        return len(data)
    end, marks = len(data), 0
    while marks % 2 == 0 and len(data) - end < SMALL:
        start = data.rfind(b"\n", 0, max(0, data.rfind(b'"', 0, end))) + 1
        marks, end = marks + data.count(b'"', start, end), start
    return end if len(data) - end < SMALL else len(data)  # a mark so far back is part of the text, as in 6"
