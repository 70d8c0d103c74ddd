"""Rules that find an ordinary header among titles, and mend it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_number
from nbexplorer.io.cells.sources import Line
from nbexplorer.io.tables.draft import Draft, reach, rule

_MARKDOWN_RULE = re.compile(r"[ :=+-]*---[ :=+-]*")


@rule("Title lines", "--skip N")
def title_lines(draft: Draft) -> None:
    """The table starts at the first row that spans the columns in use."""
    filled = [{at for at, cell in enumerate(cells) if cell} for _, cells in draft.head]
    used = _columns_in_use(filled)
    if draft.options.header:
        draft.skip_title(_header_row(draft.head, filled, used))
    else:
        draft.skip_title(next((at for at, row in enumerate(filled) if len(row) >= min(2, len(used))), 0))


@rule("Header", "--no-header")
def first_row(draft: Draft) -> None:
    """The table's first row names the columns."""
    (line, first), below = draft.head[0], [cells for _, cells in draft.head[1:]]
    if not draft.options.header:
        width = len(first)
        if draft.unit == "row" or not first[-1]:  # the row may be padded
            width = min(width, max(map(reach, [first, *below])))
        draft.take_header(0, [f"V{number + 1}" for number in range(width)])
        return
    if not draft.options.crosstab and _looks_like_data(first, below):
        draft.note(f"Took {draft.unit} {line} for the column names, though it looks like data.")
    draft.take_header(1, first)


@rule("Short header", "--skip N")
def short_header(draft: Draft) -> None:
    """R's write.table gives the row names no heading."""
    one_short = all(reach(cells) == len(draft.headings) + 1 for _, cells in draft.head)
    if draft.head and one_short and draft.options.header and draft.options.separator != ",":
        draft.set_headings(["", *draft.headings])
        draft.note("The header is one cell short, so the first column is taken to have no name.")


@rule("Repeated names", "--no-header")
def repeated_names(draft: Draft) -> None:
    """Columns that share a heading are told apart by a number."""
    repeated = [name for name, times in Counter(draft.headings).items() if name and times > 1]
    if repeated and not draft.column_labels:
        names = labels.listing([f"“{name}”" for name in repeated])
        draft.note(f"Numbered the columns that share the {'name' if len(repeated) == 1 else 'names'} {names}.")


@rule("Markdown", "--no-header")
def markdown_rule(draft: Draft) -> None:
    """A row of dashes under the header is no data."""
    if draft.head and draft.options.header:
        line, cells = draft.head[0]
        if all(_MARKDOWN_RULE.fullmatch(cell) for cell in cells if cell):
            draft.header_end = line
            draft.note(f"Left out the dashes under the header, on {draft.unit} {line}.", routine=True)


def _columns_in_use(filled: Sequence[set[int]]) -> list[int]:
    """The columns that most of the later rows fill."""
    body = [row for row in filled[len(filled) // 3 :] if len(row) > 1] or filled
    uses = Counter(at for row in body for at in row)
    return sorted(at for at, times in uses.items() if 2 * times > len(body))


def _header_row(head: Sequence[Line], filled: Sequence[set[int]], used: Sequence[int]) -> int:
    comments = _comments(head)
    # The corner cell may be blank.
    spanning = [at for at, row in enumerate(filled) if row.issuperset(used[1:]) and at not in comments]
    for at in spanning:
        if _follows_details(head, filled, at) or _heads_counts(head, at, spanning[0]):
            return at
    top = spanning[0] if spanning else 0
    gappy_header = top and top - 1 not in comments and 2 * len(filled[top - 1]) > len(used)
    return top - 1 if gappy_header and _starts_the_data(head, top) else top


def _starts_the_data(head: Sequence[Line], at: int) -> bool:
    """Whether this row looks like data, or is row 1 under a header that has no cell for the row numbers."""
    above, row, *below = (cells for _, cells in head[at - 1 :])
    return _looks_like_data(row, below) or (row[0] == "1" and len(above) == len(row) - 1)


def _comments(head: Sequence[Line]) -> set[int]:
    """The rows that start with "# " and differ in length from the next."""
    pairs = pairwise(cells for _, cells in head)
    return {at for at, (row, following) in enumerate(pairs) if row[0].startswith("# ") and len(row) != len(following)}


def _follows_details(head: Sequence[Line], filled: Sequence[set[int]], at: int) -> bool:
    """Whether this row names the counts, a blank line below details such as "Exported, 1 May"."""
    set_apart = at > 0 and head[at][0] > head[at - 1][0] + 1 and max(map(len, filled[:at])) <= 2
    return set_apart and _names_counts(head[at][1]) and not any(_names_counts(cells) for _, cells in head[:at])


def _heads_counts(head: Sequence[Line], at: int, first: int) -> bool:
    """Whether this row has "Count" over a number, just below a `first` row that only names groups of columns."""
    below = head[at + 1][1] if at + 1 < len(head) else []
    over_numbers = [cell for cell, lower in zip(head[at][1], below, strict=False) if is_number(lower)]
    return at == first + 1 and _names_counts(over_numbers) and not _names_counts(head[first][1])


def _names_counts(cells: Sequence[str]) -> bool:
    return any(map(words.COUNT.match, cells))


def _looks_like_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether half of the row's cells are numbers, or turn up again in their columns."""
    others = [other for other in below if other != row]
    alike = [is_number(cell) or recurs(cell, at, others) for at, cell in enumerate(row) if cell]
    return 2 * sum(alike) >= len(alike) and not _names_counts(row)


def recurs(cell: str, at: int, rows: Sequence[Sequence[str]]) -> bool:
    """Whether any of the rows has this cell in this column."""
    return any(at < len(row) and row[at] == cell for row in rows)


def padded(head: Sequence[Line]) -> list[list[str]]:
    """The rows' cells, all as long as the longest."""
    width = max(len(cells) for _, cells in head)
    return [cells + [""] * (width - len(cells)) for _, cells in head]
