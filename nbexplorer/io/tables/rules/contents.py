"""The evidence on what a column holds: values, row numbers, identifiers or measurements."""

import re
from collections.abc import Iterable
from itertools import islice
from string import digits

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.data import dates
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import decimal_mark, floats, is_number
from nbexplorer.io.cells.options import ColumnRole, ReadOptions
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Contents, Draft, TableLayout

FEW, MANY = 10, 20  # distinct values: up to FEW make a variable, and over MANY numbers are measurements
_MANY_NUMBERS = 1_000
_DATES_TRIED = 50
_PADDED = re.compile(r"0\d+")
_NUMBERED = re.compile(r"(\D{0,20}?)(\d{1,18})(?:\.0*|[)\]:])?")
ROLES = {Contents.VALUES: ColumnRole.VARIABLE, Contents.MEASUREMENTS: ColumnRole.BINNED}  # the others are left out


def contents_of(draft: Draft, at: int) -> Contents:
    """What the column holds, judged once."""
    if at not in draft.contents:
        judge = contents_of_records if draft.layout is TableLayout.RECORDS else _contents_beside_counts
        draft.contents[at] = judge(draft, at, draft.rows)
    return draft.contents[at]


def early_roles(draft: Draft, first: Rows, sample: Rows) -> dict[int, ColumnRole]:
    """The roles that can't wait for the end of a large file, because keeping every text would fill memory."""
    roles = {}
    for at, cells in enumerate(first.columns):
        crowded = len(cells.texts) > min(limits.VALUES, max(len(sample), 0.9 * len(first)))
        if at not in draft.counts and draft.layout is not TableLayout.CROSSTAB:
            role = _early_role(draft, at, sample, crowded)
            if role is ColumnRole.VARIABLE or (role and crowded):
                roles[at] = role
    if ColumnRole.BINNED in roles.values() and draft.layout is TableLayout.RECORDS:
        # The rows are distinct anyway, so other measurements are quicker to keep as numbers too.
        for at, cells in enumerate(first.columns):
            is_free = at not in (*roles, *draft.counts, *draft.chosen, *draft.declared.not_variables)
            is_varied = is_free and len(cells.texts) > _MANY_NUMBERS
            if is_varied and contents_of_records(draft, at, sample) is Contents.MEASUREMENTS:
                roles[at], draft.contents[at] = ColumnRole.BINNED, Contents.MEASUREMENTS
    return roles


def _early_role(draft: Draft, at: int, sample: Rows, crowded: bool) -> ColumnRole | None:
    if at in draft.chosen:
        return draft.chosen[at]
    if at in draft.declared.not_variables:
        return ColumnRole.LEFT_OUT
    if draft.layout is TableLayout.RECORDS:
        if not crowded:
            return None
        contents = contents_of_records(draft, at, sample)
        if contents is Contents.VALUES and at not in draft.declared.values:
            contents = Contents.IDENTIFIERS
    elif words.SHARE.match(draft.headings[at]) or (at > draft.counts[0] and is_number(sample.columns[at][0])):
        return None  # it may restate the counts
    else:
        contents = _contents_beside_counts(draft, at, sample)
    if crowded:
        draft.contents[at] = contents
    return ROLES.get(contents, ColumnRole.LEFT_OUT)


def contents_of_records(draft: Draft, at: int, rows: Rows) -> Contents:
    """The first that fits: declared values, row numbers, long texts or a form's fields, dates, ids, and the rest."""
    cells, heading = rows.columns[at], draft.headings[at]
    if at in draft.declared.values:
        return Contents.VALUES
    if _is_named_row_numbers(heading, cells, rows) or _numbers_records(draft, at, rows):
        return Contents.ROW_NUMBERS
    values = [text for text in cells.texts if text and text not in draft.options.missing]
    if max(map(len, values), default=0) > limits.LABEL_LENGTH or words.FORM_FIELD.match(heading):
        return Contents.IDENTIFIERS
    if are_dates(values, heading):
        return Contents.DATES
    is_filled = slice(None) if len(values) == len(cells.texts) else cells.among(set(values))
    filled = int(rows.repeats[is_filled].sum())
    if words.IDENTIFIER.match(heading) or words.ROW_NAMES.match(heading):
        return _contents_under_identifier_heading(heading, len(values), filled)
    is_class = labels.match(draft.options.class_variable or "", [draft.names[at]])
    if at in draft.declared.numeric and len(values) > draft.options.default_bins and not is_class:
        return Contents.MEASUREMENTS
    return _contents_by_variety(draft, values, filled)


def is_an_id(heading: str, distinct: int, filled: int) -> bool:
    """Whether a column is headed as one that tells the records apart, and has the values to do so."""
    if distinct <= FEW or not (words.IDENTIFIER.match(heading) or words.ROW_NAMES.match(heading)):
        return False
    return _contents_under_identifier_heading(heading, distinct, filled) is Contents.IDENTIFIERS


def contents_of_feature(values: list[str], filled: int, options: ReadOptions) -> Contents:
    """Of a column that is offered as a feature, and is no id. The order of its rows has no say."""
    if max(map(len, values), default=0) > limits.LABEL_LENGTH:
        return Contents.IDENTIFIERS
    if len(values) > FEW and are_dates(values):
        return Contents.DATES
    return _contents_by_variety(Draft(options), values, filled)


def are_dates(texts: Iterable[str], heading: str = "") -> bool:
    """Whether nearly all of the first texts that are no gaps are dates. Serial numbers need a heading that says so."""
    sample = list(islice((text for text in map(str.strip, texts) if not words.GAP.match(text)), _DATES_TRIED))
    if words.DATE.match(heading):
        sample = list(map(dates.from_serial, sample))
    return sum(map(dates.is_date, sample)) > 0.9 * len(sample)


def _contents_under_identifier_heading(heading: str, distinct: int, filled: int) -> Contents:
    """Such a heading asks less: that the values never repeat, or that many of them occur under ten times each."""
    never_repeats = distinct == filled and filled > (2 if heading.lower().endswith("id") else FEW)
    if never_repeats or distinct > min(limits.VALUES, max(MANY, filled / 10)):
        return Contents.IDENTIFIERS
    return Contents.VALUES


def _contents_by_variety(draft: Draft, values: list[str], filled: int) -> Contents:
    """Texts identify the `filled` rows if over FEW never repeat, or over MANY occur on average less than twice."""
    if len(values) <= FEW:
        return Contents.VALUES
    values = [text for text in values if not words.GAP.match(text) and text not in draft.error_texts]
    if _are_measurements(draft, values, filled):
        return Contents.MEASUREMENTS
    if len(values) == filled or len(values) > min(limits.VALUES, max(MANY, filled / 2)):
        return Contents.IDENTIFIERS
    return Contents.VALUES


def _are_measurements(draft: Draft, values: list[str], filled: int) -> bool:
    """Over MANY distinct numbers, or over FEW that have fractions or seldom repeat. Codes such as 007 are none."""
    numbers = floats(values, decimal_mark(values, draft.options)[0])
    if np.isnan(numbers).sum() > 0.1 * len(values) or any(map(_PADDED.fullmatch, values)):
        return False
    numbers = np.unique(numbers[~np.isnan(numbers)])
    return len(numbers) > MANY or (len(numbers) > FEW and (2 * len(numbers) > filled or bool((numbers % 1).any())))


def _contents_beside_counts(draft: Draft, at: int, rows: Rows) -> Contents:
    """In a count table, 1, 2, 3, … are values, such as a die's faces, unless the rows differ without them."""
    cells = rows.columns[at]
    if _is_named_row_numbers(draft.headings[at], cells, rows):
        return Contents.ROW_NUMBERS
    if len(cells.texts) > MANY and at not in draft.declared.values and are_dates(cells.texts, draft.headings[at]):
        return Contents.DATES
    if at != draft.present[0] or len(rows) < 3 or not counts_up(cells):
        return Contents.VALUES
    others = [other for other in draft.present[1:] if other not in draft.counts]
    labelled = [other for other in others if len(rows.columns[other].texts) < len(rows)]
    if rows.distinct(labelled) == rows.repeats.sum():
        return Contents.ROW_NUMBERS
    return Contents.VALUES


def _numbers_records(draft: Draft, at: int, rows: Rows) -> bool:
    """Whether the column counts up, and is the first, or a long run, or headed as a numbering."""
    cells = rows.columns[at]
    if len(cells.texts) != rows.repeats.sum():
        return False
    long_run = len(rows) > FEW and cells[0].isdecimal()
    placed = at == draft.present[0] or long_run or words.NUMBERING.match(draft.headings[at])
    return bool(placed) and counts_up(cells) and not may_be_a_feature(draft, at, rows)


def may_be_a_feature(draft: Draft, at: int, rows: Rows) -> bool:
    """Whether a column of 1, 2, 3, … is the class, one of a series (x1, x2), or in a short table like the features."""
    heading, others = draft.headings[at], [other for other in draft.present if other != at]
    if draft.options.class_variable and labels.match(draft.options.class_variable, [draft.names[at]]):
        return True
    if words.NUMBERING.match(heading) or words.ROW_NAMES.match(heading) or not rows.columns[at][0].isdecimal():
        return False
    stems = [each.rstrip(digits) for each in draft.headings if each[-1:].isdecimal()]
    if draft.may_have_header and heading[-1].isdecimal() and stems.count(heading.rstrip(digits)) > 1:
        return True
    features = [set(rows.columns[other].texts) for other in others[:-1]]
    return len(rows) <= MANY and all(all(map(is_number, texts)) and texts - {"0", "1"} for texts in features)


def _is_named_row_numbers(heading: str, cells: Cells, rows: Rows) -> bool:
    """Whether the column is headed as row numbers, and holds them in any order."""
    if len(cells.texts) != rows.repeats.sum() or not all(text.isdecimal() and len(text) < 19 for text in cells.texts):
        return False
    numbers = np.array([int(text) for text in cells.texts])
    no_gaps = numbers.min() <= 1 and np.ptp(numbers) == len(numbers) - 1
    return bool(words.ROW_NAMES.match(heading) or (no_gaps and words.IDENTIFIER.match(heading)))


def counts_up(cells: Cells) -> bool:
    """Whether the rows run 1, 2, … or 0, 1, 2, …, perhaps after the same letters, as in D1, D2, …"""
    if len(cells.texts) != len(cells.codes) or not (first := _NUMBERED.fullmatch(cells[0])):
        return False
    start = int(first[2])
    if start > 1 or start + len(cells.codes) < 3:
        return False
    for number, text in enumerate(cells, start):
        found = _NUMBERED.fullmatch(text)
        if not found or (found[1], int(found[2])) != (first[1], number):
            return False
    return True
