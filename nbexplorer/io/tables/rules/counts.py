"""The rule that guesses which column holds the counts."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, is_number
from nbexplorer.io.tables.draft import Draft, rule
from nbexplorer.io.tables.rules.contents import FEW, MANY
from nbexplorer.io.tables.rules.sample import SIZE, FirstRows
from nbexplorer.io.tables.rules.sums import key_columns

MANY_COLUMNS = 4  # beside one named "count"
_WIDEST_FREQUENCY_TABLE = 8  # columns
_FULL_CROSSING = 8  # rows; fewer records may happen to have every combination once
_PANDAS_SIZE = "0"  # the heading that groupby().size() is saved under
_FEW_CASES = 10  # with fewer, a column may be another's running total by chance
_LARGEST_RATING = 5
_FIRST_YEAR, _LAST_YEAR = 1900, 2100


@rule("Counts", "--count NAME or --records")
def counts(draft: Draft, sample: FirstRows) -> None:
    """The counts are the first of these:

    1. A column headed "Count" or the like, unless it is one more thing that is known of each record.
    2. One whose running total, or product with x, follows.
    3. Numbers under a heading such as "n", "Total" or "Percent", if the other columns seldom repeat and name no one.
    4. Under any heading but a measurement's, whole numbers beside labels that list each combination once.
    """
    if draft.declared.weighted_by and sample.weights:
        return
    named = named_like_counts(draft, sample)
    if named and words.COUNT.match(draft.headings[named[0]]):
        if _is_one_measurement_of_many(sample, named[0]):
            return
        at = next((at for at in named if _counts_values_of(sample, at, named[0])), named[0])
        # SDMX's "freq" holds letters, such as A for annual.
        if at not in sample.columns or not sample.numbers or any(map(is_amount, sample.columns[at].texts)):
            _take(draft, at, is_plain=at == named[0] and not sample.has_measurements(sample.beside(at)))
            return
    if sample.weights:  # then the rows are respondents, unless a column such as "n" counts their combinations
        named = [at for at in named if words.LIKELY_COUNT.match(draft.headings[at]) and sample.is_whole(at)]
        if named and _is_plain_count_table(sample, named[0]):
            _take(draft, named[0], is_plain=True)
    elif (found := _worked_on(draft, sample)) is not None:
        _take(draft, found, is_plain=found in named)
    elif fitting := [at for at in named if at in sample.numbers and _holds_counts(sample, at)]:
        _take(draft, fitting[0], _is_plain_count_table(sample, fitting[0]))
    elif (found := _beside_combinations(draft, sample)) is not None:
        _take(draft, found, is_plain=draft.headings[found] == _PANDAS_SIZE)


def named_like_counts(draft: Draft, sample: FirstRows) -> list[int]:
    """The columns whose headings suggest counts, the likeliest first. Row numbers are no counts, even under "N"."""
    free = [at for at in range(len(draft.names)) if at not in draft.chosen and len(draft.names) > 1]
    if sample.numbering in free and words.NUMBERING.match(draft.headings[sample.numbering]):
        free.remove(sample.numbering)
    named = [at for word in (words.COUNT, words.LIKELY_COUNT) for at in free[::-1] if word.match(draft.headings[at])]
    rest = [at for at in free[::-1] if at != sample.numbering]
    return named + [at for word in (words.POSSIBLE_COUNT, words.SHARE) for at in rest if word.match(draft.headings[at])]


def _take(draft: Draft, at: int, is_plain: bool) -> None:
    """A plain table needs no notice if the heading says what the column is, and otherwise no question."""
    draft.take_counts(at)
    heading = draft.headings[at]
    if words.SHARE.match(heading) and 99 <= draft.amounts(at).sum() <= 101:
        draft.note(f"Took the percentages in “{draft.names[at]}” for probabilities.")
    elif not (is_plain and (words.COUNT.match(heading) or words.LIKELY_COUNT.match(heading))):
        routine = is_plain and (heading == _PANDAS_SIZE or heading.lower().startswith("number of"))
        draft.note(f"Took “{draft.names[at]}” for the counts.", routine=routine)


def _is_one_measurement_of_many(sample: FirstRows, at: int) -> bool:
    """Whether "count" describes each of many-columned records, as the bicycles hired in an hour do."""
    others = sample.beside(at)
    if sample.headings[at].lower() not in ("count", "counts") or len(others) < MANY_COLUMNS:
        return False
    if np.mean(sample.amounts(at) == 1) > 0.5:  # a tally of records, most of which occur once
        return False
    if sample.has_measurements(others, distinct=min(MANY, max(4, 0.7 * len(sample.rows)))):
        return True
    return min(others) < at < max(others) and (sample.distinctness(others) < 0.9 or sample.are_records(others))


def _counts_values_of(sample: FirstRows, at: int, named: int) -> bool:
    """Whether a later column counts the values of one named "Count", as in `Count,Frequency`."""
    fits = at > named and sample.is_scattered(at) and not (sample.is_scattered(named) or sample.is_share(at))
    return fits and sample.distinctness([other for other in sample.beside(at) if other != named]) < 1


def _beside_combinations(draft: Draft, sample: FirstRows) -> int | None:
    """The one column of whole numbers that vary as counts do, if the others list each of their combinations once."""
    found = [at for at in sample.numbers if at not in draft.chosen and _could_count(sample, at)]
    if not found or (sample.is_crosstab and len(sample.numbers) < len(sample.columns)):
        return None
    at, rows = found[-1], len(sample.rows)
    others = sample.beside(at)
    if not others or sample.distinctness(others) < 1 or any(words.PERSON.match(sample.headings[o]) for o in others):
        return None
    is_class = draft.options.class_variable and labels.match(draft.options.class_variable, [draft.names[at]])
    if is_class or any(other in sample.numbers and words.ANY_COUNT.match(sample.headings[other]) for other in others):
        return None
    key = key_columns(sample.rows, others)
    if sample.headings[at] == _PANDAS_SIZE and at > max(others):
        return at
    if sample.has_measurements(others, distinct=rows / 2):
        return None
    if len(key) == 1:  # with more about each, or as numbers, the labels are individuals or measurements
        only_labels = all(len(sample.columns[other].texts) in (1, rows) for other in others)
        is_list = only_labels and len(found) == 1 and key[0] not in sample.numbers and sample.numbering is None
        return at if is_list and at > key[0] else None
    spare = [other for other in others if other not in key and other != sample.numbering]
    if any(_varies_freely(sample, other, key) for other in spare if other < at or other in found):
        return None
    listed = sample.rows.take(slice(-1)) if _ends_in_a_total(sample, at) else sample.rows
    density = max(sample.density(key), len(listed) / math.prod(len(listed.columns[other].texts) for other in key))
    if at < max(key):
        return at if density == 1 and rows >= _FULL_CROSSING else None
    expected_repeats = density * (rows - 1) / 2  # among as many records
    return at if density >= 0.75 or expected_repeats > 7 else None


def _varies_freely(sample: FirstRows, at: int, key: Sequence[int]) -> bool:
    """Whether the column is more than a code or a grouping for one of the `key` columns."""
    return all(sample.rows.distinct([at, other]) > len(sample.columns[other].texts) for other in key)


def _could_count(sample: FirstRows, at: int) -> bool:
    """Whether the column's whole numbers are unlike codes, ratings, years, measurements and row numbers."""
    numbers, heading = sample.numbers[at], sample.headings[at]
    if not sample.is_whole(at) or not all(is_number(text) and text[0].isdecimal() for text in sample.columns[at].texts):
        return False
    if heading == _PANDAS_SIZE:
        return bool(at)
    is_identifier = words.IDENTIFIER.match(heading) and len(heading.split()) < 3  # a pivot table has "Count of ID"
    is_named = any(word.match(heading) for word in (words.CLASS, words.MEASUREMENT, words.DATE))
    if at == sample.numbering or is_identifier or sample.is_share(at):
        return False
    if is_named and not words.ANY_COUNT.match(heading):
        return False
    varied = sample.is_scattered(at) or 2 * len(numbers) > len(sample.rows) or len(numbers) > FEW
    are_years = _FIRST_YEAR <= numbers.min() <= numbers.max() <= _LAST_YEAR
    return bool(varied and numbers.max() > _LARGEST_RATING and not are_years)


def _worked_on(draft: Draft, sample: FirstRows) -> int | None:
    """In a table such as x, f, cf or x, f, fx, the column that the later one is worked out from."""
    if len(sample.columns) > _WIDEST_FREQUENCY_TABLE or len(sample.rows) < 3:
        return None
    for at in sample.numbers:
        labelling = [other for other in sample.columns if other < at]
        is_free = at not in draft.chosen and sample.is_whole(at)
        if is_free and labelling and sample.distinctness(labelling) == 1 and _is_worked_on(sample, at):
            return at
    return None


def _is_worked_on(sample: FirstRows, at: int) -> bool:
    """Whether a later column is this one's running total or, under a count's heading, its product with an earlier."""
    numbers = {other: sample.amounts(other) for other in sample.numbers}
    if len(sample.rows) > 3 and _ends_in_a_total(sample, at):
        numbers = {other: column[:-1] for other, column in numbers.items()}
    counts, named = numbers[at], words.ANY_COUNT.match(sample.headings[at])
    derived = [np.cumsum(counts)]
    if named:
        derived += [counts * numbers[other] for other in numbers if other < at]
    elif counts.max() <= 1 or counts.sum() < _FEW_CASES:
        return False
    later = [numbers[other] for other in numbers if other > at and not np.array_equal(numbers[other], counts)]
    return any(np.allclose(column, each, rtol=1e-9) for column in later for each in derived)


def _ends_in_a_total(sample: FirstRows, at: int) -> bool:
    """Whether the column's last number is the sum of the others, or stands in a row that says so."""
    counts = sample.amounts(at)
    return counts[-1] == counts[:-1].sum() or any(words.TOTAL.match(cells[-1]) for cells in sample.columns.values())


def _holds_counts(sample: FirstRows, at: int) -> bool:
    """Whether the column counts the rows, rather than describing them."""
    others = sample.beside(at)
    if not others:
        return False
    if sample.is_binary(at) and (sample.distinctness(others) < 1 or any(map(sample.is_binary, others))):
        return False
    if words.LIKELY_COUNT.match(sample.headings[at]):
        return _is_frequency(sample, at, others)
    if words.PERCENTAGE.match(sample.headings[at]) and not _makes_up_a_whole(sample, at, others):
        return False
    return not _describes_rows(sample, at, others) and _is_crossing(sample, at, others)


def is_next_letter(sample: FirstRows, at: int) -> bool:
    """Whether the heading is a letter, and another column has the one before it."""
    heading, others = sample.headings[at].lower(), [sample.headings[other].lower() for other in sample.beside(at)]
    return len(heading) == 1 and chr(ord(heading) - 1) in others


def _is_frequency(sample: FirstRows, at: int, others: Sequence[int]) -> bool:
    """Whether "n" or "f" means a count, and is not a letter of a series such as M,F or D,E,F or P,K,N."""
    heading = sample.headings[at]
    letters = [other for other in others if len(sample.headings[other]) == 1]
    if is_next_letter(sample, at) or (len(heading) == 1 and letters and sample.is_crosstab and at > min(others)):
        return False
    trusted = at > max(others) and not (letters and heading.isupper())
    return sample.distinctness([*others, at]) > 0.5 and (trusted or not sample.are_records(others))


def _makes_up_a_whole(sample: FirstRows, at: int, others: Sequence[int]) -> bool:
    """Whether the percentages add up to 100 or to 1, over the table or within the groups of one or two columns."""
    shares = sample.amounts(at)
    if len(sample.rows) == SIZE:  # more rows may follow
        return bool(shares.sum() <= 100)
    sums = [np.array([shares.sum()]), np.array([shares[:-1].sum()])]  # the last row may be the total
    codes = [sample.columns[other].codes for other in others[:_WIDEST_FREQUENCY_TABLE]]
    groups = [*codes, *(first * SIZE + second for first, second in combinations(codes, 2))]
    sums += [np.bincount(np.unique(group, return_inverse=True)[1], shares) for group in groups]
    return any(np.allclose(each, whole, rtol=0.025) for each in sums for whole in (1, 100))


def _describes_rows(sample: FirstRows, at: int, others: Sequence[int]) -> bool:
    """Whether a likelier column counts its values (`Number of children,Families`), or each row is one person."""
    rivals = [other for other in others if other > at or words.ANY_COUNT.match(sample.headings[other])]
    if not sample.is_scattered(at) and any(map(sample.is_scattered, rivals)):
        return True
    has_key = any(len(sample.columns[other].texts) == len(sample.rows) > 2 for other in others)
    return (has_key and len(others) > 1) or any(words.PERSON.match(sample.headings[other]) for other in others)


def _is_crossing(sample: FirstRows, at: int, others: Sequence[int]) -> bool:
    """Whether the other columns list configurations, each about once."""
    if sample.is_crosstab or sample.distinctness(others) < 0.7:
        return False
    return (sample.density(others) >= 0.25 or at > max(others)) and not sample.are_records(others)


def _is_plain_count_table(sample: FirstRows, at: int) -> bool:
    others = sample.beside(at)
    rivals = [other for other in others if other in sample.numbers and words.ANY_COUNT.match(sample.headings[other])]
    return sample.distinctness(others) == 1 and not (rivals or sample.is_binary(at) or sample.are_records(others))
