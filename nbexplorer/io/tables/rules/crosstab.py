"""Rules for the body of a cross-tab: which columns are labels, and which rows hold the counts."""

from collections.abc import Sequence
from itertools import takewhile

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.escaping import split_list
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.contents import counts_up
from nbexplorer.io.tables.rules.crosstab_header import mostly_numbers
from nbexplorer.io.tables.rules.sample import FirstRows


@rule("Cross-tab", "--crosstab ROWS COLUMNS")
def crosstab_columns(draft: Draft, sample: FirstRows) -> None:
    """The leading columns of text are the stubs, and the others hold counts."""
    if not draft.options.crosstab:
        return
    down, across = draft.options.crosstab
    kept = [at for at in draft.present if draft.chosen.get(at) is not ColumnRole.LEFT_OUT]
    draft.stubs = _stubs(draft, sample, kept, wanted=len(split_list(down)))
    body = kept[len(draft.stubs) :]
    draft.counts = _without_percentages(draft, sample, body)
    if not draft.counts:
        raise ReadError("A cross-tab needs a column of labels and columns of counts.", "--separator S")
    _name_stubs(draft, sample, down)
    found = {at: draft.column_labels.get(at, (draft.headings[at],)) for at in draft.counts}
    depth = max(map(len, found.values()))
    draft.new_variables = _names(across, depth, "rows of column labels")
    draft.column_labels = {at: (*names, *[""] * (depth - len(names))) for at, names in found.items()}
    draft.layout = TableLayout.CROSSTAB
    draft.roles = {at: ColumnRole.LEFT_OUT for at in draft.present if at not in (*draft.stub_names, *draft.counts)}
    if percentages := [at for at in body if at not in draft.counts]:
        draft.note(f"Left out {draft.listed(percentages)}: percentages.", "", routine=True)


def _stubs(draft: Draft, sample: FirstRows, kept: list[int], wanted: int) -> list[int]:
    def holds_labels(at: int) -> bool:
        return not draft.headings[at] or not mostly_numbers(list(sample.rows.columns[at]))

    stubs = [*kept[:1], *takewhile(holds_labels, kept[1:-1])]
    # Labels may be numbers, and are needed for as long as the rows can't be told apart.
    while len(stubs) < min(wanted, len(kept) - 1) and _leave_rows_alike(sample, stubs):
        stubs.append(kept[len(stubs)])
    return stubs


def _leave_rows_alike(sample: FirstRows, stubs: Sequence[int]) -> bool:
    return sample.rows.distinct(stubs) < len(sample.rows) or "" in sample.rows.columns[stubs[-1]].texts


def _without_percentages(draft: Draft, sample: FirstRows, body: list[int]) -> list[int]:
    def holds_percentages(at: int) -> bool:
        texts = [text for text in sample.rows.columns[at].texts if text]
        return draft.column_labels.get(at) == () or (bool(texts) and all(text.endswith("%") for text in texts))

    return [at for at in body if not holds_percentages(at)] or body


def _name_stubs(draft: Draft, sample: FirstRows, down: str) -> None:
    """Give the variables' names to the stubs, less any that hold statistics, a variable's name or row numbers."""
    stubs = list(draft.stubs)
    for test in (_names_statistics, _is_caption, counts_up):
        for at in draft.stubs:
            if len(stubs) > max(1, len(split_list(down))) and at in stubs and test(sample.rows.columns[at]):
                stubs.remove(at)
    for at, name in zip(stubs, _names(down, len(stubs), "columns of labels"), strict=True):
        draft.stub_names[at] = labels.checked(name, "variable", taken=draft.stub_names.values())


def _names(text: str, needed: int, what: str) -> list[str]:
    """The variables' names. Where only one is needed, a comma is part of it."""
    names = [text] if needed == 1 else split_list(text)
    if len(names) != needed:
        fault = f"The cross-tab has {needed} {what}. Name a variable for each, with commas between."
        raise ReadError(fault, '--crosstab "A,B" "C,D"')
    return names


def _is_derived(statistic: str) -> bool:
    return "%" in statistic or any(word in statistic.lower() for word in ("expected", "residual"))


def _names_statistics(cells: Cells) -> bool:
    """Whether the column says what each row is: Count, % within Sex, Expected Count."""
    counted = [text for text in cells.texts if not _is_derived(text)]
    return len(counted) == 1 and (len(cells.texts) > 1 or bool(words.COUNT.match(counted[0])))


def _is_caption(cells: Cells) -> bool:
    """Whether the column is blank, apart from a variable's name and the totals' label."""
    texts = [text for text in cells.texts if text and not words.TOTAL.match(text)]
    return not texts or ("" in cells.texts and (len(texts) == 1 or texts[1:] == [cells[-1]]))


@rule("Percentage rows", "")
def percentage_rows(draft: Draft) -> None:
    """SPSS follows each row of counts with rows of percentages or expected counts."""
    for at in draft.stubs:
        cells = draft.rows.columns[at]
        if at not in draft.stub_names and _names_statistics(cells):
            derived = cells.where(_is_derived)
            if derived.any():
                listed = labels.listing([f"“{text}”" for text in cells.texts if _is_derived(text)])
                draft.note(f"Left out the rows of {listed}.", routine=True)
            draft.rows = draft.rows.with_column(at, cells.map(lambda _: "")).take(~derived)
