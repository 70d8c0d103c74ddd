"""What the missing cells of the finished table show: an answer, or how much is unknown."""

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import whole_percent_text
from nbexplorer.core.data import gaps
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import BLANK
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.results import Notice, flag
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.values import missing_cells

_WORST = 3  # variables whose shares are given


@rule("Gaps by class", "--only-empty-missing")
def gaps_by_class(draft: Draft, class_name: str) -> None:
    """A question that a whole class was not asked has the gap as an answer. Else that class could not be scored.

    This goes by the class that the file itself suggests, so that the table seldom depends on the one that is chosen,
    and then by any class that is stated, whose own gaps stay cases without a class.
    Going by every variable would turn each follow-up question of a survey into one that all were asked.
    """
    table = draft.table
    if table is None or not table.with_gaps or draft.as_typed or draft.options.only_empty_missing:
        return
    stated = labels.match(draft.options.class_variable or "", table.names) or class_name
    for name in dict.fromkeys([class_name, stated]):
        for column, cause in gaps.not_asked(table, table.index[name]).items():
            if table.names[column] != stated:
                draft.table = table = gaps.missing_as_value(table, column)
                draft.note(
                    f"{cause}, so a gap counts as a value, “{BLANK}”. "
                    f"It may give “{name}” away: to predict that, leave it out unless it is known first."
                )


def notices_on_gaps(draft: Draft, table: CountTable) -> list[Notice]:
    """A notice with the share of the cases that is missing, for the variables that lack the most."""
    if draft.as_typed or not table.with_gaps:
        return []
    cases = gaps.rough_cases(table)
    shares = {at: cases[table.columns[at] == ABSENT].sum() / (cases.sum() or 1) for at in sorted(table.with_gaps)}
    worst = sorted(shares, key=lambda at: -shares[at])[:_WORST]
    parts = [f"{whole_percent_text(shares[at])} of “{table.names[at]}”" for at in worst]
    if rest := len(shares) - len(worst):
        parts.append(f"some of {labels.counted(rest, 'other variable')}")
    marks = labels.listing([f"“{mark}”" for mark in sorted(draft.missing_marks)])
    text = f"Some cells are missing{f' ({marks})' if marks else ''}: {labels.listing(parts)}."
    text += " Their rows are kept."
    remedy = f"{missing_cells.setting} or {flag('--missing-as-value-in', table.names[worst[0]])}"
    return [Notice(text, remedy, draft.layout is TableLayout.RECORDS, missing_cells.name)]
