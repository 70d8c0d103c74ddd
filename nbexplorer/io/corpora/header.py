"""The rules that find where a table starts, how wide it is, and whether its first row names the columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import labels
from nbexplorer.io.cells.sources import Line
from nbexplorer.io.corpora.evidence import is_label_name, is_text_name, repeats
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.tables import Notice

_TITLE_LINES = 10
_SAMPLE = 2_000  # rows
_FENCE = "```"
_LONGEST_NAME = 4  # words


@dataclass(frozen=True)
class Columns:
    """A sample of a table, column by column."""

    header: bool
    headings: list[str]  # as written; all blank if there is no header
    names: list[str]  # distinct, and never blank
    cells: list[list[str]]  # those that are not blank
    height: int  # the number of rows sampled

    def is_filled(self, column: int) -> bool:
        return 2 * len(self.cells[column]) > self.height


def below_title(rows: list[Line], notices: list[Notice]) -> list[Line]:
    """The rows from the table's first on. A title fills one cell where nearly all rows fill more."""
    is_wide = [sum(bool(cell.strip()) for cell in cells) > 1 for _, cells in rows[: 20 * _TITLE_LINES]]
    top = is_wide.index(True) if any(is_wide[:_TITLE_LINES]) else 0
    if top == 0 or sum(is_wide) < 0.7 * (len(is_wide) - top):
        return rows
    title = labels.clean("".join(rows[0][1]))[:60]
    notices.append(Notice(f"Left out {labels.counted(top, 'line')} above the table: “{title}”.", "--skip N"))
    is_fenced = any(cells[0].startswith(_FENCE) for _, cells in rows[:top]) and rows[-1][1] == [_FENCE]
    return rows[top:-1] if is_fenced else rows[top:]


def find_columns(rows: Sequence[Line], options: CorpusOptions, classes: Collection[str] | None) -> Columns:
    first = [labels.clean(cell) for cell in rows[0][1]]
    sample = [cells for _, cells in rows[1 :: 1 + len(rows) // _SAMPLE]] or [first]
    if has_unnamed_row_numbers(first, sample):
        first = ["", *first]
    width = true_width(first, sample, may_be_one=classes is not None)
    header = options.header
    if header is None:
        header = is_header(_padded(first, width), _by_column(sample, width)[0], options, classes)
    if header:  # rows may leave off the cells that are blank
        width = max(width, len(first))
    cells, height = _by_column(sample, width)
    headings = _padded(first if header else [], width)
    if not header:
        _put_on_top(first, cells)
    names = labels.distinct(heading or f"V{number}" for number, heading in enumerate(headings, 1))
    return Columns(header, headings, names, cells, height)


def has_unnamed_row_numbers(first: list[str], sample: list[list[str]]) -> bool:
    """Whether each row starts with a number that has no heading above it, as R's write.table saves them."""
    return len(first) > 1 and all(len(cells) == len(first) + 1 and cells[0].isdecimal() for cells in sample)


def true_width(first: list[str], sample: list[list[str]], may_be_one: bool) -> int:
    """The number of columns. Stray separators only lengthen a row, so the short rows show it."""
    widths = sorted(len(cells) for cells in (first, *sample) if len(cells) > 1 or may_be_one) or [1]
    short = widths[len(widths) // 10]
    return min(len(first), short) if len(first) > 1 else short


def is_header(
    first: list[str], below: list[list[str]], options: CorpusOptions, classes: Collection[str] | None
) -> bool:
    """Whether the first row names the columns, whose other cells are `below`."""
    if _names_a_chosen_column(first, options):
        return True
    if any(is_text_name(cell) and " " not in cell for cell in first):
        return not any(cell in column for cell, column in zip(first, below, strict=True) if repeats(column))
    if any(_is_data(cell, [*column, *(classes or ())]) for cell, column in zip(first, below, strict=True)):
        return False
    return _names_the_labels(first) or _stands_above_labels(below)


def _names_a_chosen_column(first: list[str], options: CorpusOptions) -> bool:
    return any(name and not name.isdecimal() and labels.match(name, first) for name in (options.label, options.text))


def _is_data(cell: str, values: list[str]) -> bool:
    """Whether a cell is too long for a name, or is a value that comes again."""
    return len(cell.split()) > _LONGEST_NAME or cell.casefold() in map(str.casefold, values)


def _names_the_labels(first: list[str]) -> bool:
    return any(is_label_name(cell) and cell.casefold() != "spam" for cell in first)  # spam is more often a label


def _stands_above_labels(below: list[list[str]]) -> bool:
    return len(below) > 1 and any(len(column) > 3 and repeats(column) for column in below)


def _put_on_top(row: list[str], columns: list[list[str]]) -> None:
    for cell, column in zip(row, columns, strict=False):
        if cell:
            column.insert(0, cell)


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def _by_column(sample: list[list[str]], width: int) -> tuple[list[list[str]], int]:
    """What is not blank in each column, and the number of rows used: if possible, those of just this width."""
    even = [cells for cells in sample if len(cells) == width] or sample
    columns: list[list[str]] = [[] for _ in range(width)]
    for cells in even:
        for column, cell in zip(columns, cells, strict=False):
            if cell.strip():
                column.append(cell.strip())
    return columns, len(even)
