"""What the missing cells of the finished table show: an answer, or how much is unknown."""

import math

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import whole_percent_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.gaps import missing_as_value
from nbexplorer.core.data.schema import BLANK
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.results import Notice, flag
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.values import missing_cells

_FEWEST_CASES = 5  # in a class whose gaps are to mean something
_ACCIDENT = 0.01  # the chance, over all classes, below which gaps are no accident
_WORST = 3  # variables whose shares are given


@rule("Gaps by class", "--only-empty-missing")
def gaps_by_class(draft: Draft, class_name: str) -> None:
    """A question that a whole class was not asked has the gap as an answer. Else that class could not be scored.

    This goes by the class that the file itself suggests, so that the table is the same whichever class is then chosen.
    Going by every variable would turn each follow-up question of a survey into one that all were asked.
    """
    table = draft.table
    if table is None or not table.with_gaps or draft.as_typed or draft.options.only_empty_missing:
        return
    target, cases = table.index[class_name], _cases(table)
    for column in sorted(table.with_gaps - {target}):
        if unasked := _classes_not_asked(table, column, target, cases):
            draft.table = table = missing_as_value(table, column)
            classes = labels.listing([f"“{value}”" for value in unasked], "or")
            draft.note(
                f"“{table.names[column]}” is missing wherever “{class_name}” is {classes}, so a gap counts as a value, "
                f"“{BLANK}”. It may give “{class_name}” away: to predict that, leave it out unless it is known first."
            )


def _classes_not_asked(table: CountTable, column: int, target: int, cases: Array) -> list[str]:
    values, classes = table.variables[target].values, table.columns[target]
    has_class = classes != ABSENT
    is_known = has_class & (table.columns[column] != ABSENT)
    sizes, known = (np.bincount(classes[rows], cases[rows], len(values)) for rows in (has_class, is_known))
    return [
        values[code]
        for code in np.flatnonzero((known == 0) & (sizes >= _FEWEST_CASES)).tolist()
        if _log_chance_of_none(sizes[code], known.sum(), sizes.sum()) < math.log(_ACCIDENT / len(values))
    ]


def _log_chance_of_none(size: float, known: float, total: float) -> float:
    """That a class of this size gets none of the known cells if they fall at random, as in Fisher's exact test."""
    others = total - size
    spare = max(0, others - known)
    return math.lgamma(others + 1) - math.lgamma(spare + 1) + math.lgamma(spare + size + 1) - math.lgamma(total + 1)


def _cases(table: CountTable) -> Array:
    """Roughly how many cases each row stands for. A respondent is one, whatever the weight."""
    if table.weighting:
        return np.ones(len(table))
    return np.asarray(table.units if table.scale == 1 else table.units.astype(object) / table.scale, dtype=float)


def notices_on_gaps(draft: Draft, table: CountTable) -> list[Notice]:
    """A notice with the share of the cases that is missing, for the variables that lack the most."""
    if draft.as_typed or not table.with_gaps:
        return []
    cases = _cases(table)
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
