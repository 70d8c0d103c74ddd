"""Rules that find the labels along the top of a cross-tab, which may take several rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nbexplorer.io.cells import words
from nbexplorer.io.cells.escaping import join_list, split_list
from nbexplorer.io.cells.numerals import is_amount, without_percentage
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.tables.draft import Draft, reach, rule
from nbexplorer.io.tables.rules.header import padded

_SPSS_TITLE = re.compile(r"(.+ \* .+) Crosstabulation")
_DEEPEST = 20  # the row by which the header has ended


@rule("SPSS cross-tab", "--records")
def spss_crosstab(draft: Draft) -> None:
    """The title "Rows * Columns * Layers Crosstabulation" names the variables."""
    names = _names_in_title([cells for _, cells in draft.head[:_DEEPEST]])
    if names and not draft.options.layout_is_given:
        down, across, *layers = names
        stubs = join_list([*reversed(layers), down]) if layers else down
        draft.options = replace(draft.options, crosstab=(stubs, across))
        draft.note(f"Unfolded a cross-tab of “{stubs}” by “{across}”.")


def _names_in_title(rows: Sequence[Sequence[str]]) -> list[str]:
    """The variables in SPSS's title. In other languages, they are its parts that turn up again as cells."""
    for cells in rows:
        if title := _SPSS_TITLE.fullmatch(" ".join(filter(None, cells))):
            return title[1].split(" * ")
    if any(rows[0][1:]) or "*" not in rows[0][0]:
        return []
    first, *middle, last = (part.strip() for part in rows[0][0].split("*"))
    below = sorted({cell for cells in rows[1:] for cell in cells if cell}, key=len, reverse=True)
    down = next((cell for cell in below if f" {first}".endswith(f" {cell}")), "")
    across = next((cell for cell in below if f"{last} ".startswith(f"{cell} ")), "")
    names = [down, *middle, across]
    has_own_word = (down, across) != (first, last)  # such as Kreuztabelle
    is_plain_header = any(set(names) <= set(cells) for cells in rows)
    return names if has_own_word and set(names) <= set(below) and not is_plain_header else []


@rule("Cross-tab header", "--skip N")
def crosstab_header(draft: Draft) -> None:
    """The header is the row that labels every column of counts, with as many more as tell the columns apart."""
    if not draft.options.crosstab or not draft.may_have_header:
        return
    stubs, wanted = (len(split_list(names)) for names in draft.options.crosstab)
    table = _Crosstab(padded(draft.head))
    full = table.first_full_row(stubs)
    levels = [] if full is None else table.levels(full, wanted)
    if not levels or (len(levels) == 1 and table.looks_like_data(levels[0])):
        return  # it has an ordinary header
    top, end = table.extent(levels)
    headings, column_labels = table.labels(levels, top, end)
    _check_depth(column_labels, wanted)
    lines = len(draft.head)
    draft.skip_title(top)
    draft.take_header(end - (lines - len(draft.head)), headings)
    draft.column_labels = column_labels
    if end - top > 1:
        draft.note(f"Read the cross-tab's column labels from {end - top} {draft.unit}s.", routine=True)


def _check_depth(column_labels: dict[int, tuple[str, ...]], wanted: int) -> None:
    depth = max(map(len, column_labels.values()))
    if depth not in (1, wanted):
        text = f"The cross-tab has {depth} rows of column labels. Name a variable for each, with commas between."
        raise ReadError(text, '--crosstab ROWS "UPPER,LOWER"')


class _Crosstab:
    """The first rows of a cross-tab. `body` is the columns from the first that holds numbers."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        data = [row for row in rows[len(rows) // 3 :] if is_amount(without_percentage(row[reach(row) - 1]))]
        used = [at for at in range(len(rows[0])) if any(row[at] for row in data)]
        start = next((at for at in used[1:] if mostly_numbers([row[at] for row in data])), len(rows[0]))
        self.body = [at for at in used if at >= start]

    def first_full_row(self, stubs: int) -> int | None:
        """The first row with a label for each column, apart from totals that are labelled higher up."""
        for number, row in enumerate(self.rows[:-1][:_DEEPEST]):
            higher = self.rows[max(0, number - 4) : number]
            own = [at for at in self.body if row[at]]
            lacking = [at for at in self.body if not row[at] and not any(each[at] for each in higher)]
            numbered_stubs = self.body[: min(len(lacking), stubs)]
            if len(own) > 1 and lacking == numbered_stubs and not row[0].startswith("# "):
                return number
        return None

    def levels(self, full: int, wanted: int) -> list[int]:
        """The rows of labels, from the top."""
        levels = [full]
        if self.looks_like_data(full) and wanted == 1:
            return levels
        above = [number for number in range(full) if len(self._labelled(number)) > 1]
        while above and (len(levels) < wanted or self._repeats(levels)):
            levels.insert(0, above.pop())
        for number in range(full + 1, len(self.rows) - 1):
            if not self._repeats(levels) or (len(levels) >= wanted and self.looks_like_data(number)):
                break
            levels.append(number)
        return levels

    def extent(self, levels: list[int]) -> tuple[int, int]:
        """The header's first row, and the row after its last."""
        top, end = levels[0], levels[-1] + 1
        if top and any(self.rows[top - 1][at] and not self.rows[top][at] for at in self.body):
            top -= 1  # a caption, beside which "Total" stands
        if len(levels) > 1 and end + 1 < len(self.rows) and not any(self.rows[end][self.body[0] :]):
            end += 1  # pandas puts the names of the stubs on a row of their own
        return top, end

    def labels(self, levels: list[int], top: int, end: int) -> tuple[list[str], dict[int, tuple[str, ...]]]:
        """Every column's heading, and the labels of each column of counts."""
        header = self.rows[top:end]
        headings = [next(filter(None, reversed(column)), "") for column in zip(*header, strict=True)]
        column_labels = self._labels(levels)
        for at in self.body:
            if headings[at] and at not in column_labels:
                column_labels[at] = (headings[at],)
        for at, names in column_labels.items():
            headings[at] = ", ".join(filter(None, names))
        return headings, _without_statistics(column_labels)

    def looks_like_data(self, number: int) -> bool:
        row = self.rows[number]
        return any(row[: self.body[0]]) and mostly_numbers([row[at] for at in self.body])

    def _labelled(self, number: int) -> list[int]:
        row = self.rows[number]
        return [at for at in range(self.body[0], len(row)) if row[at] and not words.TOTAL.match(row[at])]

    def _labels(self, levels: list[int]) -> dict[int, tuple[str, ...]]:
        """The labels of the columns that have one in the lowest row. An upper label holds until the next."""
        start, lowest = self.body[0], self.rows[levels[-1]]
        upper = [_filled_rightwards(self.rows[number][start:]) for number in levels[:-1]]
        columns = [at for at in range(start, len(lowest)) if lowest[at] and all(row[at - start] for row in upper)]
        return {at: (*(row[at - start] for row in upper), lowest[at]) for at in columns}

    def _repeats(self, levels: list[int]) -> bool:
        found = list(self._labels(levels).values())
        return len(set(found)) < len(found)


def _filled_rightwards(cells: list[str]) -> list[str]:
    filled, last = [], ""
    for cell in cells:
        last = cell or last
        filled.append(last)
    return filled


def _without_statistics(column_labels: dict[int, tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
    """Where each label stands over "N" and "%", those are no variable's values, and the percentages get no label."""
    lowest = {names[-1] for names in column_labels.values() if len(names) > 1}
    counted = {name for name in lowest if not words.PERCENTAGE.match(name)}
    if len(counted) != 1 or counted == lowest or not words.ANY_COUNT.match(min(counted)):
        return column_labels
    return {at: names[:-1] if names[-1] in counted else () for at, names in column_labels.items()}


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells that say anything are numbers."""
    filled = [cell for cell in cells if cell and not cell.startswith("#") and not words.GAP.match(cell)]
    return 2 * sum(is_amount(without_percentage(cell)) for cell in filled) >= len(filled)
