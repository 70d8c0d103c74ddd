"""Rules that find an ordinary header among titles, and mend it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import floats, is_number
from nbexplorer.io.cells.results import Bearing
from nbexplorer.io.cells.sources import Line
from nbexplorer.io.tables.draft import Draft, quoted, reach, rule

_SURE = 20  # odds at which the other reading is not worth a question
_ANSWERS = ("yes", "no", "true", "false")  # which name no column


@rule("Title lines", "--skip N")
def title_lines(draft: Draft) -> None:
    """The table starts at the first row that spans the columns in use."""
    filled = [{at for at, cell in enumerate(cells) if cell} for _, cells in draft.head]
    used = _columns_in_use(filled)
    if draft.may_have_header:
        draft.skip_title(_header_row(draft.head, filled, used))
    else:
        draft.skip_title(next((at for at, row in enumerate(filled) if len(row) >= min(2, len(used))), 0))


@rule("Header", "--header or --no-header")
def first_row(draft: Draft) -> None:
    """The table's first row names the columns, unless it looks like data."""
    first, *below = (cells for _, cells in draft.head)
    if draft.options.header is None:
        _guess_header(draft, first, below)
    if draft.options.header:
        if below and draft.options.separator != "," and all(reach(cells) == len(first) + 1 for cells in below):
            first = ["", *first]  # R's write.table gives the row names no heading
            draft.note("The header is one cell short, so the first column is taken to have no name.", "--skip N")
        draft.take_header(1, first)
        if repeated := [name for name, times in Counter(first).items() if name and times > 1]:
            draft.note(f"Numbered the columns that share a name: {quoted(repeated)}.", "--no-header")
        return
    width = len(first)
    if draft.unit == "row" or not first[-1]:  # the row may be padded
        width = min(width, max(map(reach, [first, *below])))
    draft.take_header(0, [f"V{number + 1}" for number in range(width)])


def _guess_header(draft: Draft, first: Sequence[str], below: Sequence[Sequence[str]]) -> None:
    options, place = draft.options, f"{draft.unit} {draft.head[0][0]}"
    headings = [name for name in options.named_columns if not labels.match(name, options.names)]
    named = options.crosstab or any(labels.match(name, first) for name in headings)
    odds = 0 if named else _odds_of_data(first, below)
    draft.options = replace(options, header=odds <= 1)
    if odds > 1:
        text = f"Took {place} for a case, since it looks like the other rows. The columns are V1, V2, …"
        draft.note(
            text, "--header", routine=odds > _SURE and not _could_be_names(first, below), bearing=Bearing.ANSWERS
        )
    elif odds > 1 / _SURE and any(is_number(cell) or recurs(cell, at, below) for at, cell in enumerate(first) if cell):
        draft.note(f"Took {place} for the column names, though it may be a case.", "--no-header")


def _could_be_names(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether each column may be named after one of its values, as Smoker is. That they recur then proves nothing."""
    if any(len(cell) < 2 or is_number(cell) or cell.casefold() in _ANSWERS for cell in row):
        return False
    for at, cell in enumerate(row):
        others = {other[at].casefold() for other in below if at < len(other)} - {"", cell.casefold()}
        if len(row) > 2 and len(others) > 1 and not any(cell.casefold() in other for other in others):
            return False
    return True


def _columns_in_use(filled: Sequence[set[int]]) -> list[int]:
    """The columns that most of the later rows fill."""
    body = [row for row in filled[len(filled) // 3 :] if len(row) > 1] or filled
    uses = Counter(at for row in body for at in row)
    return sorted(at for at, times in uses.items() if 2 * times > len(body))


def _header_row(head: Sequence[Line], filled: Sequence[set[int]], used: Sequence[int]) -> int:
    comments = _comments(head)
    # The corner cell may be blank.
    spanning = [at for at, row in enumerate(filled) if row.issuperset(used[1:]) and at not in comments]
    named = next((at for at in spanning if _names_counts(head[at][1])), None)
    if named is not None and _heads_counts(head, named, spanning[0]):
        return named
    top = spanning[0] if spanning else 0
    gappy_header = top and top - 1 not in comments and 2 * len(filled[top - 1]) > len(used)
    if gappy_header and _starts_the_data(head, top):
        return top - 1
    while top and _is_a_case_with_gaps(head[top - 1][1], [cells for _, cells in head[top:]]):
        top -= 1
    return top


def _is_a_case_with_gaps(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    known = all(recurs(cell, at, below[1:]) for at, cell in enumerate(row) if cell)
    return known and len(row) == len(below[0]) and _odds_of_data(below[0], below[1:]) > 1


def _starts_the_data(head: Sequence[Line], at: int) -> bool:
    """Whether this row looks like data, or is row 1 under a header that has no cell for the row numbers."""
    above, row, *below = (cells for _, cells in head[at - 1 :])
    return _odds_of_data(row, below) > 1 or (row[0] == "1" and len(above) == len(row) - 1)


def _comments(head: Sequence[Line]) -> set[int]:
    """The rows that start with "# " and differ in length from the next."""
    pairs = pairwise(cells for _, cells in head)
    return {at for at, (row, following) in enumerate(pairs) if row[0].startswith("# ") and len(row) != len(following)}


def _heads_counts(head: Sequence[Line], at: int, first: int) -> bool:
    """Whether this row has "Count" over a number, and is set apart or just below the `first` that spans the table."""
    below = head[at + 1][1] if at + 1 < len(head) else []
    over_numbers = [cell for cell, lower in zip(head[at][1], below, strict=False) if is_number(lower)]
    return _names_counts(over_numbers) and (at <= first + 1 or head[at][0] > head[at - 1][0] + 1)


def _names_counts(cells: Sequence[str]) -> bool:
    return any(map(words.COUNT.match, cells))


def _odds_of_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> float:
    """The odds that the row is a case and not a header, by Naive Bayes on its cells."""
    # Files that were joined repeat their header, but seldom, and never at once.
    others = below if len(row) == 1 or row in below[:1] else [other for other in below if other != row]
    columns = [[other[at] for other in others if at < len(other) and other[at]] for at in range(len(row))]
    if not others or _names_counts(row) or _is_numbered_header(row, columns):
        return 0
    ratios = [_likelihood_ratio(cell, column, len(others)) for cell, column in zip(row, columns, strict=True)]
    # Whoever names one column after a value, as in Smoker and Non-smoker, is likely to name the next one so too.
    *others_for, strongest = sorted(ratios)
    ratios = [strongest, *(min(ratio, 10) for ratio in others_for)]
    ratios.append(max(1, 100 * (1 - len(others) / len(below))))
    return math.exp(min(sum(map(math.log, ratios)), 100)) / 4  # four files in five have a header


def _likelihood_ratio(cell: str, column: Sequence[str], rows: int) -> float:
    """How much likelier this cell is in a case than in a header, given the filled cells in the rows under it."""
    if not column or words.GAP.match(cell):
        return 1
    if cell in column and len(set(column)) == 1:  # a tick box repeats its heading
        return 1 if len(column) < rows else 10
    if cell in column:
        return 10 if len(cell) == 1 and cell.isupper() else 100  # Y may be a name as well as a value
    if 2 * sum(map(is_number, column)) > len(column):
        return 10 if is_number(cell) else 0.001
    # A new value is about as likely as the values that occur once are common (Good and Turing).
    once = sum(times == 1 for times in Counter(column).values())
    return (once + 0.5) / (len(column) + 1)


def _is_numbered_header(row: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether the row's numbers are headings: over a blank corner, a run such as years, or pandas' 0 for counts."""
    if not row[0] and len(columns[0]) == max(map(len, columns)):
        return not all(cell in column for cell, column in zip(row[1:], columns[1:], strict=True))
    numbered = [at for at, cell in enumerate(row) if is_number(cell)]
    numbers = floats([row[at] for at in numbered], ".").tolist()
    if any(cell in column for cell, column in zip(row, columns, strict=True) if not is_number(cell)):
        return False
    if all(row[at] in columns[at] for at in numbered):
        return False
    if len(numbers) == 1:
        return len(row) > 1 and row[-1] == "0"
    is_run = all(later == earlier + 1 for earlier, later in pairwise(numbers))
    return is_run and (numbers[0] > 1000 or (len(numbers) > 2 and (numbers[0] == 0 or numbered[0] > 0)))


def recurs(cell: str, at: int, rows: Sequence[Sequence[str]]) -> bool:
    """Whether any of the rows has this cell in this column."""
    return any(at < len(row) and row[at] == cell for row in rows)


def padded(head: Sequence[Line]) -> list[list[str]]:
    """The rows' cells, all as long as the longest."""
    width = max(len(cells) for _, cells in head)
    return [cells + [""] * (width - len(cells)) for _, cells in head]
