"""Rules on what becomes of each column: it is kept, binned or left out."""

import re
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, rounding_error
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Contents, Draft, TableLayout, rule
from nbexplorer.io.tables.rules.contents import contents_of, counts_up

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


@rule("Empty columns", "--variable NAME")
def empty_columns(draft: Draft) -> None:
    """A column with a heading and no values is left out."""
    empty = [at for at in _undecided(draft) if not any(draft.rows.columns[at].texts)]
    _leave_out(draft, empty, "no values", even_the_last=True)


@rule("Row numbers", "--variable NAME")
def row_numbers(draft: Draft) -> None:
    """A column that only numbers the rows is left out."""
    found = [at for at in _undecided(draft) if contents_of(draft, at) is Contents.ROW_NUMBERS]
    headings = [draft.headings[at] for at in found]
    if draft.layout is TableLayout.RECORDS:
        certain = not any(map(words.ANY_COUNT.match, headings))
    else:  # beside counts, a column named "Row" or "Case" could well be a variable
        certain = all(map(words.ROW_NAMES.match, headings))
    _leave_out(draft, found, "row numbers", routine=certain)
    first, undecided = draft.present[0], _undecided(draft)
    is_kept = first in undecided[:-1] and draft.layout is TableLayout.RECORDS and first not in draft.declared.values
    if is_kept and len(draft.rows) > 2 and counts_up(draft.rows.columns[first]):
        name = draft.names[first]
        draft.note(f"Kept “{name}”, though it may only number the rows.", flag("--leave-out", name))


@rule("Restated counts", "--variable NAME")
def restated_counts(draft: Draft) -> None:
    """Beside counts, a column that is worked out from them is left out: shares, running totals, products, sums."""
    if draft.layout is TableLayout.RECORDS:
        return
    numeric = [at for at in _undecided(draft) if all(map(is_amount, draft.rows.columns[at].texts))]
    tests = {
        "each count's share of the total": _is_share,
        "the running total of the counts": _is_running_total,
        "worked out from the counts": _is_sum_or_product,
    }
    counts = draft.weights() / draft.rows.repeats if numeric else np.zeros(0)
    for why, test in tests.items():
        _leave_out(draft, [at for at in numeric if at not in draft.roles and test(draft, at, counts)], why)
    _leave_out(draft, [at for at in _undecided(draft) if _is_tally(draft, at)], "the counts as tally marks")


def _is_tally(draft: Draft, at: int) -> bool:
    """Whether each row has as many strokes as its count."""
    cells = draft.rows.columns[at]
    if draft.layout is not TableLayout.COUNTS or not all(map(_STROKES.fullmatch, cells.texts)):
        return False
    strokes = np.array([len(text.replace("卌", "|||||").replace(" ", "")) for text in cells.texts])[cells.codes]
    return bool(strokes.max() > 3 and np.array_equal(strokes, draft.amounts(draft.counts[0])))


def _is_share(draft: Draft, at: int, counts: Array) -> bool:
    texts = draft.rows.columns[at].texts
    named = bool(words.SHARE.match(draft.headings[at])) or all(text.endswith("%") for text in texts)
    if named and draft.partial:  # the total is not known yet
        return True
    total = (counts * draft.rows.repeats).sum() or 1
    if draft.layout is TableLayout.TRIALS and named:
        return _is_rounded_from(draft, at, draft.amounts(draft.counts[0]) / np.where(counts, counts, 1), named)
    return _is_rounded_from(draft, at, counts / total, named)


def _is_running_total(draft: Draft, at: int, counts: Array) -> bool:
    """Whether the column adds the counts up, downwards or upwards, as they are or as shares."""
    named = bool(words.CUMULATIVE.match(draft.headings[at]))
    if at < draft.counts[0] or not (named or (len(counts) > 2 and np.ptp(counts))):
        return False
    for running in (np.cumsum(counts), np.cumsum(counts[::-1])[::-1]):
        if np.allclose(draft.amounts(at), running, rtol=1e-9):
            return True
        if _is_rounded_from(draft, at, running / (counts.sum() or 1), named):
            return True
    return False


def _is_rounded_from(draft: Draft, at: int, shares: Array, named: bool) -> bool:
    """Whether the column shows these shares, or percentages of them. Whole numbers need a heading that says so."""
    error = rounding_error(draft.rows.columns[at].texts, draft.options)
    has_decimals = error < 0.5
    if not (named or has_decimals):
        return False
    wholes = (1, 100) if has_decimals else (100,)
    return any((np.abs(draft.amounts(at) - whole * shares) <= error).all() for whole in wholes)


def _is_sum_or_product(draft: Draft, at: int, counts: Array) -> bool:
    """Whether the column is the sum of the columns of counts, or is f·x or f·x² for an earlier column x."""
    numbers = draft.amounts(at)
    if draft.layout is not TableLayout.COUNTS:
        failures = counts - draft.amounts(draft.counts[0])
        return np.allclose(numbers, counts) or (draft.layout is TableLayout.TRIALS and np.allclose(numbers, failures))
    if at < draft.counts[0] or len(set(numbers)) < 3 or len(draft.present) > _WIDEST_FREQUENCY_TABLE:
        return False
    earlier = [draft.amounts(other).clip(0, 1e9) for other in draft.present if other < draft.counts[0]]
    return bool(np.ptp(counts)) and any(np.allclose(numbers, counts * x**power) for x in earlier for power in (1, 2))


@rule("Dates", "--variable NAME")
def dates(draft: Draft) -> None:
    """A column of dates is left out, since no new case has an old date. Its year, month or weekday can be asked for."""
    found = [at for at in _undecided(draft) if contents_of(draft, at) is Contents.DATES]
    why = "dates. Their year, month or weekday can be used instead"
    for at in found:
        _leave_out(draft, [at], why, remedy=flag("--date", f"{draft.names[at]}=month"))


@rule("Identifiers", "--variable NAME")
def identifiers(draft: Draft) -> None:
    """In records, a column whose values hardly ever repeat is left out."""
    found = [at for at in _undecided(draft) if contents_of(draft, at) is Contents.IDENTIFIERS]
    _leave_out(draft, found, "identifiers or free text")


@rule("Measurements", "--variable NAME")
def measurements(draft: Draft) -> None:
    """In records, a column of many distinct numbers is binned. The builder's notice gives the bins."""
    for at in _undecided(draft):
        if contents_of(draft, at) is Contents.MEASUREMENTS:
            draft.roles[at] = ColumnRole.BINNED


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
