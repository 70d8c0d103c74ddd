"""What every source gives: rows of text cells, and whatever its format declares about the columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from nbexplorer.core.basics import labels, progress
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import Notice
from nbexplorer.io.cells.rows import Rows

Line = tuple[int, list[str]]  # a row's number, as an editor or a spreadsheet shows it, and its cells
SAMPLE = 200  # the rows that the layout is guessed from


@dataclass(frozen=True)
class Lines:
    """A block of rows that may be blank or differ in length."""

    rows: list[Line]
    last: bool  # whether the source ends here


@dataclass(frozen=True)
class Declaration:
    """What a format says about its columns, so that no rule has to guess it."""

    headings: list[str]
    values: Mapping[int, Sequence[str]] = field(default_factory=dict)  # of each nominal column, as far as listed
    ordered: Sequence[int] = ()  # those of them whose values run from least to greatest
    numeric: Sequence[int] = ()  # the columns that are declared to be measured
    not_variables: Sequence[int] = ()  # free text, and what the file says to ignore
    column_labels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # of a cross-tab with several levels
    class_column: int | None = None
    weight_column: int | None = None
    weighted_by: str | None = None  # the heading of an ordinary column that the file is set to be weighted by
    records: bool = False  # each row is a case
    blanks: frozenset[str] = frozenset()  # the format's marks for a missing value


@dataclass
class Shortcuts:
    """Columns whose texts are not needed. The reader lists them once it has seen the first rows."""

    left_out: set[int] = field(default_factory=set)  # these may come with a text for each row, repeats and all
    measured: set[int] = field(default_factory=set)  # these may come as `Cells.measures`
    decimal: str = "."


@dataclass
class Content:
    """An open source. `body(start, width)` gives its rows from `head[start]` on, in blocks, and is called once.

    A block is `Rows` where the source knows that all its rows have the table's `width`.
    """

    options: ReadOptions  # with the separator or the sheet filled in
    body: Callable[[int, int], Iterable[Rows | Lines]]
    head: list[Line] = field(default_factory=list)  # the first rows, if the header has to be found among them
    declared: Declaration | None = None
    unit: str = "row"  # what messages call a row
    escaped: bool = False  # whether an apostrophe may be guarding a formula
    error_texts: set[str] = field(default_factory=set)  # such as #DIV/0!, in the rows of a sheet read so far
    shortcuts: Shortcuts = field(default_factory=Shortcuts)
    hidden_lines: Sequence[int] = ()  # the rows that a sheet hides
    notices: list[Notice] = field(default_factory=list)


def note_hidden_rows(hidden_lines: Sequence[int], below: int) -> list[Notice]:
    """A notice, if a sheet hides any row below this one: who filtered it may expect only what they see."""
    lines = [str(line) for line in hidden_lines if line > below]
    if not lines:
        return []
    found = f"Included {labels.counted(len(lines), 'hidden row')} of the sheet ({labels.listing(lines)})."
    return [Notice(f"{found} To use only what a filter shows, copy the visible rows to a new sheet.", "")]


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def row_by_row(blocks: Iterable[Rows | Lines]) -> Iterator[Line]:
    for block in blocks:
        yield from block.one_by_one() if isinstance(block, Rows) else block.rows


def in_blocks(rows: Iterator[Line], size: int, last_line: int) -> Iterator[Lines]:
    """The rows in blocks of this size, with progress reported."""
    while block := list(islice(rows, size)):
        progress.report(min(1, block[0][0] / (last_line + 1)))
        yield Lines(block, last=len(block) < size)
