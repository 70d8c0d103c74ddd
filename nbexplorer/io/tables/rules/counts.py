"""Rules that find the column of counts. The first that finds one settles the layout."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_amount, is_number
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Contents, Draft, TableLayout, rule
from nbexplorer.io.tables.rules.contents import FEW, MANY, contents_of_records
from nbexplorer.io.tables.rules.sample import SIZE, FirstRows
from nbexplorer.io.tables.rules.sums import key_columns

_OVERRIDE = "--count NAME or --records"
_MANY_COLUMNS = 4  # beside one named "count"
_WIDEST_FREQUENCY_TABLE = 8  # columns
_FULL_CROSSING = 8  # rows; fewer records may happen to have every combination once
_PANDAS_SIZE = "0"  # the heading that groupby().size() is saved under
_FEW_CASES = 10  # with fewer, a column may be another's running total by chance


@rule("Given counts", _OVERRIDE)
def given_counts(draft: Draft, _sample: FirstRows) -> None:
    """A setting, the format or a pivot table's subtotals say where the counts are."""
    options = draft.options
    named = [at for at, role in draft.chosen.items() if role is ColumnRole.COUNT]
    if options.unfold:
        _unfold(draft, options.unfold[0], list(map(draft.find, options.unfold[1])))
    elif len(named) > 1:
        raise ReadError("Only one column can hold the counts.", "--count NAME, --unfold NAME=A,B")
    elif options.out_of is not None:
        _trials(draft, named, draft.find(options.out_of))
    elif named:
        _take(draft, named[0])
    elif options.records or draft.declared.records:
        _take_records(draft)
    elif draft.as_typed:
        _take(draft, draft.named_width - 1)
    else:
        draft.counts = [at for at in draft.counts if at not in draft.chosen]
        if draft.counts:
            draft.layout = TableLayout.COUNTS


def _take_records(draft: Draft) -> None:
    draft.layout, weights = TableLayout.RECORDS, draft.declared.weight_column
    if weights is not None and weights not in draft.chosen:
        draft.counts = [weights]


def _unfold(draft: Draft, name: str, columns: list[int]) -> None:
    if len(columns) < 2 or len(set(columns)) < len(columns):
        raise ReadError("Unfolding takes two or more different columns of counts.", "--unfold NAME=A,B")
    draft.layout, draft.counts, draft.new_variables = TableLayout.UNFOLD, columns, [name]
    draft.column_labels = {at: (draft.names[at],) for at in columns}


def _trials(draft: Draft, named: list[int], trials: int) -> None:
    if named in ([], [trials]):
        raise ReadError("Name the column of successes, as well as that of trials.", "--count NAME --out-of NAME")
    draft.layout, draft.counts, draft.new_variables = TableLayout.TRIALS, [named[0], trials], [draft.names[named[0]]]
    draft.column_labels = {named[0]: ("yes",), trials: ("no",)}


@rule("Column named Count", _OVERRIDE)
def column_named_count(draft: Draft, sample: FirstRows) -> None:
    """It holds the counts, unless a later column counts its values or it is one measurement among many."""
    candidates = _named_like_counts(draft, sample)
    if not candidates or not words.COUNT.match(draft.headings[candidates[0]]):
        return
    named = candidates[0]
    if _is_one_measurement_of_many(sample, named):
        draft.layout = TableLayout.RECORDS
        _note_doubt(draft, named)
        return
    count = next((at for at in candidates if _counts_values_of(sample, at, named)), named)
    if count in sample.columns and sample.numbers and not any(map(is_amount, sample.columns[count].texts)):
        return  # such as SDMX's "freq", which is A for annual
    _take(draft, count)
    if count != named or sample.has_measurements(sample.beside(count)):
        draft.note(f"Took “{draft.names[count]}” for the counts.")


def _is_one_measurement_of_many(sample: FirstRows, at: int) -> bool:
    """Whether "count" describes each of many-columned records, as the bicycles hired in an hour do."""
    others = sample.beside(at)
    if sample.headings[at].lower() not in ("count", "counts") or len(others) < _MANY_COLUMNS:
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


@rule("Shaped like counts", _OVERRIDE)
def shaped_like_counts(draft: Draft, sample: FirstRows) -> None:
    """Numbers beside labels that list each combination once are counts. A heading such as "n" asks for less."""
    if (at := _worked_on(draft, sample)) is not None:
        routine = bool(words.ANY_COUNT.match(draft.headings[at]))
    elif (at := _named_and_fitting(draft, sample)) is not None:
        _take_named(draft, sample, at)
        return
    elif (at := _beside_combinations(draft, sample)) is not None:
        routine = draft.headings[at] == _PANDAS_SIZE
    else:
        return
    _take(draft, at)
    draft.note(f"Took “{draft.names[at]}” for the counts.", routine=routine)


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
    if len(key) == 1:  # with more about each, or as numbers, the labels are individuals or measurements
        only_labels = all(len(sample.columns[other].texts) in (1, rows) for other in others)
        is_list = only_labels and len(found) == 1 and key[0] not in sample.numbers and sample.numbering is None
        return at if is_list and at > key[0] and not sample.has_fractions else None
    spare = [other for other in others if other not in key and other != sample.numbering]
    if sample.has_fractions or any(
        _varies_freely(sample, other, key) for other in spare if other < at or other in found
    ):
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
    """Whether the column's whole numbers are unlike codes, ratings, years and row numbers."""
    numbers, heading = sample.numbers[at], sample.headings[at]
    if not sample.is_whole(at) or not all(is_number(text) and text[0].isdecimal() for text in sample.columns[at].texts):
        return False
    if heading == _PANDAS_SIZE:
        return bool(at)
    is_identifier = words.IDENTIFIER.match(heading) and len(heading.split()) < 3  # a pivot table has "Count of ID"
    if at == sample.numbering or is_identifier or words.CLASS.match(heading) or sample.is_share(at):
        return False
    varied = sample.is_scattered(at) or 2 * len(numbers) > len(sample.rows) or len(numbers) > FEW
    return bool(varied and numbers.max() > 5 and not 1900 <= numbers.min() <= numbers.max() <= 2100)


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


def _named_and_fitting(draft: Draft, sample: FirstRows) -> int | None:
    """A numeric column such as "n", "Number of days" or "Percent", if the table is shaped for it."""
    named = _named_like_counts(draft, sample)
    return next((at for at in named if at in sample.numbers and _holds_counts(sample, at)), None)


def _take_named(draft: Draft, sample: FirstRows, at: int) -> None:
    _take(draft, at)
    heading, plain = draft.headings[at], _is_plain_count_table(sample, at)
    if sample.is_share(at) and 99 <= sample.amounts(at).sum() <= 101:
        draft.note(f"Took the percentages in “{draft.names[at]}” for probabilities.")
    elif not (plain and words.LIKELY_COUNT.match(heading)):
        routine = plain and heading.lower().startswith("number of")
        draft.note(f"Took “{draft.names[at]}” for the counts.", routine=routine)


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


def _is_frequency(sample: FirstRows, at: int, others: Sequence[int]) -> bool:
    """Whether "n" or "f" means a count, and is not a letter of a series such as M,F or D,E,F or P,K,N."""
    heading = sample.headings[at]
    letters = [sample.headings[other].lower() for other in others if len(sample.headings[other]) == 1]
    if len(heading) == 1 and letters:
        in_crosstab = sample.is_crosstab and at > min(others)
        if in_crosstab or chr(ord(heading.lower()) - 1) in letters:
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


@rule("Records", "--count NAME")
def records(draft: Draft, sample: FirstRows) -> None:
    """With no column of counts, each row is one case. A notice points out what may be counts all the same."""
    draft.layout = TableLayout.RECORDS
    doubted = [at for at in _named_like_counts(draft, sample) if at in sample.numbers and not sample.is_share(at)]
    crosstab = False
    if sample.numbering is None or sample.numbering_may_be_values:
        doubted, crosstab = [*_numbers_beside_labels(sample), *doubted], sample.is_crosstab
    if sample.numbering is not None and sample.numbering_may_be_values and (doubted or crosstab):
        draft.contents[sample.numbering] = Contents.VALUES  # as they would be beside counts
    _note_records(draft, sample, doubted, crosstab)


def _note_records(draft: Draft, sample: FirstRows, doubted: Sequence[int], crosstab: bool) -> None:
    doubted = [at for at in doubted if contents_of_records(draft, at, sample.rows) is not Contents.ROW_NUMBERS]
    if crosstab:
        text = "Counted each row as one case, but this looks like a cross-tab, which can be unfolded."
        draft.note(text, "--crosstab ROWS COLUMNS")
    if doubted and (not crosstab or min(sample.columns) in sample.numbers):
        _note_doubt(draft, doubted[0])
    elif not crosstab:
        draft.note("Counted each row as one case, since no column holds counts.", routine=True)


def _numbers_beside_labels(sample: FirstRows) -> Iterator[int]:
    """Columns of numbers beside labels that hardly ever repeat, whatever their headings."""
    numeric = [
        at for at in sample.numbers if at != sample.numbering and not words.IDENTIFIER.match(sample.headings[at])
    ]
    scattered = list(filter(sample.is_scattered, numeric))
    for at in [*scattered[-1:], *scattered[:1], *numeric[-1:]]:
        others = sample.beside(at)
        stands_out = [at] in (numeric, scattered) or sample.density(others) >= 0.25
        if stands_out and not sample.is_binary(at) and _are_labels(sample, others):
            yield at


def _are_labels(sample: FirstRows, columns: Sequence[int]) -> bool:
    if not columns or sample.distinctness(columns) < 0.9:
        return False
    return len(columns) == 1 or not sample.are_records(columns)


def _named_like_counts(draft: Draft, sample: FirstRows) -> list[int]:
    """The columns whose headings suggest counts, the likeliest first. Row numbers are no counts, even under "N"."""
    free = [at for at in range(len(draft.names)) if at not in draft.chosen and len(draft.names) > 1]
    patterns = (words.COUNT, words.LIKELY_COUNT, words.POSSIBLE_COUNT, words.SHARE)
    named = [at for pattern in patterns for at in reversed(free) if pattern.match(draft.headings[at])]
    return [at for at in named if at != sample.numbering or _never_heads_row_numbers(draft.headings[at])]


def _never_heads_row_numbers(heading: str) -> bool:
    """Whether the heading is one such as "Count" or "Frequency", and unlike "N" or "Number"."""
    return bool(words.COUNT.match(heading) or words.LIKELY_COUNT.match(heading)) and not words.NUMBERING.match(heading)


def _take(draft: Draft, at: int) -> None:
    draft.layout, draft.counts = TableLayout.COUNTS, [at]


def _note_doubt(draft: Draft, at: int) -> None:
    name = draft.names[at]
    draft.note(f"Counted each row as one case, but “{name}” may hold counts.", flag("--count", name))
