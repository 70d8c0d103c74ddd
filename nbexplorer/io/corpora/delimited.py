"""A corpus whose cells have a separator between them. A row with a cell too many may be a sentence with a comma."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from nbexplorer.core.basics import limits
from nbexplorer.io.cells import splitting
from nbexplorer.io.cells.content import SAMPLE, Line, is_blank, row_by_row
from nbexplorer.io.cells.dialect import Dialect
from nbexplorer.io.cells.escaping import unescape
from nbexplorer.io.cells.separators import likeliest_separator
from nbexplorer.io.cells.unread import UnreadText
from nbexplorer.io.corpora.evidence import repeats
from nbexplorer.io.corpora.quoting import is_well_quoted
from nbexplorer.io.tables import ReadError

_HEAD = 2**22  # characters, of which the first SAMPLE lines are used for guessing
_MOST = 0.7


def dialect_of(text: str, separator: str | None) -> Dialect:
    """How the text is divided, with this separator or else the likeliest."""
    if separator is None:
        head = _head(text)
        separator, _ = likeliest_separator(head, [dialect_of("".join(head), each) for each in "\t,;|"])
    # Tab-separated corpora often have no quoting at all, so there the marks count only if well formed.
    return Dialect(separator, quoted=separator != "\t" or is_well_quoted(text, separator), skips_spaces=False)


def split_rows(text: str, dialect: Dialect) -> Iterator[Line]:
    """The rows of a text, each with the number of its first line."""
    usual_limit = csv.field_size_limit(limits.CHARACTERS)
    try:
        for line, cells in _rows(text.encode(), dialect):
            yield line, list(map(unescape, cells))
    except ReadError as error:
        raise ReadError(error.text, "--separator S") from None
    finally:
        csv.field_size_limit(usual_limit)


def _rows(data: bytes, dialect: Dialect) -> Iterator[Line]:
    """The first rows show how many cells to expect in the rest."""
    text = UnreadText(io.TextIOWrapper(io.BytesIO(data), "utf-8"), len(data), limits.CHARACTERS)
    splitter, widths = splitting.RowSplitter(text, dialect), Counter[int]()
    for line, cells in splitter.next_rows(splitting.SMALL):
        widths[len(cells) or 1] += 1
        yield line, cells
    yield from row_by_row(splitter.blocks(max(widths, key=widths.__getitem__, default=1), splitting.BLOCK))


def first_rows(text: str, dialect: Dialect, skip: int) -> list[list[str]]:
    """The first rows that are neither skipped nor blank."""
    rows = []
    with suppress(ReadError):  # the head may end inside a quotation
        for _, cells in split_rows("".join(_head(text, skip)), dialect):
            if not is_blank(cells):
                rows.append(cells)
    return rows


def makes_a_table(text: str, dialect: Dialect, skip: int) -> bool:
    """Whether the separator divides most rows, and is more than the punctuation of their sentences."""
    rows = first_rows(text, dialect, skip)
    divided = [cells for cells in rows if len(cells) > 1]
    if dialect.separator == "\t" and 2 * len(divided) > len(rows):  # sentences have no tabs
        return True
    if not divided or len(divided) < _MOST * len(rows):
        return False
    head = "".join(_head(text, skip))
    is_punctuation = 2 * head.count(f"{dialect.separator} ") > head.count(dialect.separator)
    return not is_punctuation or any(repeats([cells[at].strip() for cells in divided]) for at in (0, -1))


def _head(text: str, skip: int = 0) -> list[str]:
    return list(islice(io.StringIO(text[:_HEAD]), skip, skip + SAMPLE))
