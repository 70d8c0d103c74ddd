"""Rules on what becomes of each column: it is kept, binned or left out."""

import re
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.numerals import is_amount, rounding_error
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Contents, Draft, TableLayout, rule
from nbexplorer.io.tables.rules.contents import FEW, contents_of, counts_up

_KEPT = (ColumnRole.VARIABLE, ColumnRole.BINNED)
_WIDEST_FREQUENCY_TABLE = 12  # columns
_STROKES = re.compile(r"[|/\\Il卌 ]*")


@rule("Given roles", "--variable NAME")
def given_roles(draft: Draft) -> None:
    """A setting or the format says what a column is."""
    if draft.layout is TableLayout.CROSSTAB:  # its other columns are settled
        draft.roles |= {at: draft.chosen.get(at, ColumnRole.VARIABLE) for at in draft.stub_names}
    else:
        draft.roles |= draft.chosen
    draft.roles |= dict.fromkeys(draft.counts, ColumnRole.WEIGHT if draft.weight else ColumnRole.COUNT)
    if draft.as_typed and draft.counts:
        draft.roles |= {at: ColumnRole.VARIABLE for at in _undecided(draft) if draft.headings[at]}
    marked = [at for at in _undecided(draft) if at in draft.declared.not_variables]
    _leave_out(draft, marked, "the file marks it as text or as no feature", routine=True)


@rule("Restated counts", "--variable NAME")
def restated_counts(draft: Draft) -> None:
    """Beside counts, a column that is worked out from them is left out: shares, running totals, products, sums."""
    if draft.layout is TableLayout.RECORDS:
        return
    counts = draft.weights() / draft.rows.repeats
    for at in _undecided(draft):
        if _is_tally(draft, at):
            _leave_out(draft, [at], "the counts as tally marks")
        elif all(map(is_amount, draft.rows.columns[at].texts)) and _restates_counts(draft, at, counts):
            _leave_out(draft, [at], "worked out from the counts")


def _is_tally(draft: Draft, at: int) -> bool:
    """Whether each row has as many strokes as its count."""
    cells = draft.rows.columns[at]
    if draft.layout is not TableLayout.COUNTS or not all(map(_STROKES.fullmatch, cells.texts)):
        return False
    strokes = np.array([len(text.replace("卌", "|||||").replace(" ", "")) for text in cells.texts])[cells.codes]
    return bool(strokes.max() > 3 and np.array_equal(strokes, draft.amounts(draft.counts[0])))


def _restates_counts(draft: Draft, at: int, counts: Array) -> bool:
    """Whether the column is the counts' sum, running total or product with x or x², or shows shares of them."""
    texts, numbers, first = draft.rows.columns[at].texts, draft.amounts(at), draft.counts[0]
    named = bool(words.SHARE.match(draft.headings[at])) or all(text.endswith("%") for text in texts)
    if named and draft.partial:  # the total is not known yet
        return True
    total = counts @ draft.rows.repeats or 1
    exact, shares = [], [counts / total]
    if at > first and (named or np.ptp(counts)):
        exact += [np.cumsum(counts), np.cumsum(counts[::-1])[::-1]]
        shares += [running / total for running in exact]
    if draft.layout is TableLayout.TRIALS:
        exact += [counts, counts - draft.amounts(first)]
        shares += [draft.amounts(first) / np.where(counts, counts, 1)] if named else []
    elif draft.layout is not TableLayout.COUNTS:
        exact.append(counts)
    elif exact and len(texts) > 2 and len(draft.present) <= _WIDEST_FREQUENCY_TABLE:
        earlier = [draft.amounts(other).clip(0, 1e9) for other in draft.present if other < first]
        exact += [counts * x**power for x in earlier for power in (1, 2)]
    error = rounding_error(texts, draft.options)
    wholes = (1, 100) if error < 0.5 else (100,) * named  # whole percentages need a heading that says so
    is_share = any((np.abs(numbers - whole * each) <= error).all() for each in shares for whole in wholes)
    return is_share or any(np.allclose(numbers, each, rtol=1e-9) for each in exact)


@rule("Contents", "--variable NAME")
def column_contents(draft: Draft) -> None:
    """A column that holds nothing, row numbers, dates or identifiers is left out, and measurements are binned."""
    _leave_out(draft, [at for at in _undecided(draft) if _knows_nothing(draft, at)], "no values", even_the_last=True)
    found = {at: contents_of(draft, at) for at in _undecided(draft)}
    for contents in (Contents.ROW_NUMBERS, Contents.DATES, Contents.IDENTIFIERS):
        columns = [at for at in found if found[at] is contents]
        remedy = flag("--date", f"{draft.names[columns[0]]}=month") if columns and contents is Contents.DATES else ""
        routine = contents is Contents.ROW_NUMBERS and all(_surely_numbers_rows(draft, at) for at in columns)
        _leave_out(draft, columns, contents.value, routine=routine, remedy=remedy)
    draft.roles |= {at: ColumnRole.BINNED for at in found if found[at] is Contents.MEASUREMENTS}
    first = draft.present[0]
    is_kept = first in _undecided(draft)[:-1] and draft.layout is TableLayout.RECORDS
    if is_kept and first not in draft.declared.values and len(draft.rows) > 2 and counts_up(draft.rows.columns[first]):
        name = draft.names[first]
        draft.note(f"Kept “{name}”, though it may only number the rows.", flag("--leave-out", name))


def _knows_nothing(draft: Draft, at: int) -> bool:
    texts, options, gaps = draft.rows.columns[at].texts, draft.options, {""}
    as_value = options.missing_as_value is True or draft.names[at] in (options.missing_as_value or ())
    if not (draft.partial or as_value) and len(texts) <= FEW:
        is_settled = options.only_empty_missing or draft.declared.values.get(at)
        gaps |= missing.stated_marks(texts, options) | (set() if is_settled else missing.usual_marks(texts))
    return gaps.issuperset(texts)


def _surely_numbers_rows(draft: Draft, at: int) -> bool:
    """In records, "N" may be counts. Beside counts, "Row" or "Case" could well be a variable."""
    if draft.layout is TableLayout.RECORDS:
        return not words.ANY_COUNT.match(draft.headings[at])
    return bool(words.ROW_NAMES.match(draft.headings[at]))


@rule("Other columns", "--leave-out NAME")
def other_columns(draft: Draft) -> None:
    """Every other column is a variable, with a notice if it has no heading or is named like counts."""
    for at in _undecided(draft):
        draft.roles[at] = ColumnRole.VARIABLE
        if draft.layout is TableLayout.COUNTS and _rivals_the_counts(draft, at):
            text = f"Took {draft.listed(draft.counts)} for the counts and kept “{draft.names[at]}” as a variable."
            draft.note(text, flag("--leave-out", draft.names[at]))
    for at in range(draft.named_width, len(draft.names)):
        if at not in draft.chosen and draft.roles.get(at) in _KEPT and draft.layout is not TableLayout.CROSSTAB:
            _report_unnamed(draft, at)


def _rivals_the_counts(draft: Draft, at: int) -> bool:
    heading = draft.headings[at]
    if not all(map(is_amount, draft.rows.columns[at].texts)):
        return False
    if words.ANY_COUNT.match(heading) and draft.counts[0] < draft.named_width - 1:
        return True
    named = words.COUNT.match(heading) or (words.SHARE.match(heading) and len(heading) > 1)
    return bool(named) or heading.lower().startswith(("cumul", "total", "frequenc"))


def _report_unnamed(draft: Draft, at: int) -> None:
    name, text = draft.names[at], next(filter(None, draft.rows.columns[at].texts))
    fault = f"“{text[:60]}” ({draft.place(at, text)}) comes after the last named column."
    if draft.counts:  # such as the end of an unquoted 1,200
        raise ReadError(f"A ragged row: {fault}", f"--leave-out {name}, --variable {name}")
    draft.note(fault, flag("--leave-out", name))


@rule("Error cells", "--missing TOKEN")
def error_cells(draft: Draft) -> None:
    """A sheet's error cell in a column that is used is an error. Among measurements, #N/A is a blank."""
    for at, role in sorted(draft.roles.items()) if draft.error_texts else ():
        allowed = set() if role is ColumnRole.COUNT else draft.options.blanks
        if role is ColumnRole.BINNED:
            allowed.add("#N/A")
        found = [text for text in draft.rows.columns[at].texts if text in draft.error_texts - allowed]
        if found and role is not ColumnRole.LEFT_OUT:
            remedy = "" if role is ColumnRole.COUNT else flag("--missing", found[0])
            raise ReadError(f"On {draft.place(at, found[0])}, the sheet has the error {found[0]}.", remedy)


def _undecided(draft: Draft) -> list[int]:
    """The columns that have no role yet. What trailing separators leave behind is not a column at all."""
    columns = enumerate(draft.rows.columns)
    return [at for at, cells in columns if at not in draft.roles and (draft.headings[at] or any(cells.texts))]


def _leave_out(
    draft: Draft,
    columns: Sequence[int],
    why: str,
    *,
    routine: bool = False,
    even_the_last: bool = False,
    remedy: str = "",
) -> None:
    """Leave the columns out, with a notice. Whatever a table's only column looks like, it stays as the variable."""
    if not columns:
        return
    has_variable = draft.new_variables or any(role in _KEPT for role in draft.roles.values())
    whole = words.UNKEPT not in draft.rows.columns[columns[0]].texts
    if not (has_variable or even_the_last) and whole and len(columns) == len(_undecided(draft)):
        draft.roles[columns[0]] = ColumnRole.VARIABLE
        columns = columns[1:]
    if columns:
        draft.roles |= dict.fromkeys(columns, ColumnRole.LEFT_OUT)
        override = flag("--variable", draft.names[columns[0]] if len(columns) == 1 else "NAME")
        draft.note(
            f"Left out {draft.listed(columns)}: {why}.",
            f"{remedy} or {override}" if remedy else override,
            routine=routine,
        )
