"""Delimited text, from a file or the clipboard."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

from nbexplorer.core.basics import limits
from nbexplorer.io.cells import splitting, words
from nbexplorer.io.cells.content import SAMPLE, Content, Lines, Shortcuts
from nbexplorer.io.cells.dialect import Dialect, check_is_text, decoding
from nbexplorer.io.cells.options import Pasted, ReadOptions
from nbexplorer.io.cells.results import Notice
from nbexplorer.io.cells.rows import Rows
from nbexplorer.io.cells.separators import guess_separator
from nbexplorer.io.cells.streams import open_stream
from nbexplorer.io.cells.unread import UnreadText

_BLOCK_ROWS = 20_000  # enough for the first block to show which columns are identifiers
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"])"?\W*\n')
_AS_TYPED = "|".join(map(re.escape, (words.AS_TYPED, words.WEIGHT_AS_TYPED)))
_EXPORTED_HEADER = re.compile(rf'.*([,;|\t])"?(?:{_AS_TYPED})[ (\d)"]*\n')


@contextmanager
def open_delimited(source: Path | Pasted, options: ReadOptions, small_blocks: bool = False) -> Iterator[Content]:
    """The text's rows. With `small_blocks` the first of them come sooner, and the whole takes longer."""
    with decoding("The file", options.encoding) as codec:
        if isinstance(source, Pasted):
            stream: TextIO = io.StringIO(source.text)
            size = len(source.text)
        else:
            stream, size = open_stream(source, codec, limits.GZIP_BYTES)
        with stream:
            yield _content(UnreadText(stream, size, limits.LINE_LENGTH), options, small_blocks)


def _content(text: UnreadText, options: ReadOptions, small_blocks: bool) -> Content:
    """Read the first lines, to find the separator and the rows among which the header is."""
    skipped = sum(1 for _ in islice(iter(text.next_line, ""), options.skip or 0))
    start = text.take(splitting.SMALL).lstrip("\ufeff")
    check_is_text(start, "The file")
    stated = None
    if found := _EXCEL_SEPARATOR_LINE.match(start):
        stated, start = found[1], start[found.end() - 1 :]
    elif found := _EXPORTED_HEADER.match(start):
        stated = found[1]
    lines = io.StringIO(start).readlines()
    notices: list[Notice] = []
    dialect = Dialect(options.separator or stated or guess_separator(lines[:SAMPLE], notices))
    head = list(islice(splitting.RowSplitter(text, dialect, skipped).rows_starting_in(lines), SAMPLE))
    size = min(max(splitting.BLOCK, _BLOCK_ROWS * len(start) // max(1, len(lines))), 2 * splitting.BLOCK)
    shortcuts = Shortcuts()

    def body(first: int, width: int) -> Iterator[Rows | Lines]:
        done = head[first][0] - 1 if first < len(head) else skipped + len(lines)
        text.put_back("".join(lines[done - skipped :]).encode())
        splitter = splitting.RowSplitter(text, dialect, done, shortcuts)
        return splitter.blocks(width, 2 * splitting.SMALL if small_blocks else size)

    options = replace(options, separator=dialect.separator)
    return Content(options, body, head, unit="line", escaped=True, shortcuts=shortcuts, notices=notices)
