"""Rules that find a column of survey weights. Each row is then one respondent, however much it weighs."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.options import ColumnRole, ReadOptions
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.sample import FirstRows

_WEIGHT = r"[ _.-]?(weights?|wgt|wght|wt)"
_ONLY_A_WEIGHT = re.compile(rf"(survey|svy|sampling|design|raking|post.?strat(ification)?){_WEIGHT}", re.IGNORECASE)
_PERHAPS_A_WEIGHT = re.compile(
    rf"(sample|final|fnl|case|person|respondent|household|hh|per|psp|an|[dp])?{_WEIGHT}", re.IGNORECASE
)
_STRAY_REPEATS = 2  # a table of counts may list this many combinations again by a slip
_LONGEST_TYPED = 30  # rows
_SPARSE = 0.1  # of the possible combinations


def means_weight(heading: str) -> bool:
    """Whether the heading can only be that of survey weights."""
    return bool(_ONLY_A_WEIGHT.fullmatch(heading)) or heading.startswith(words.WEIGHT_AS_TYPED)


def missing_weights(texts: Sequence[str], options: ReadOptions) -> set[str]:
    """The texts that stand where a respondent has no weight."""
    return missing.stated_marks(texts, options).union(filter(words.GAP.match, texts))


@rule("Given weights", "--weight NAME")
def given_weights(draft: Draft, sample: FirstRows) -> None:
    """A setting, an export's heading or an SPSS file says where the weights are."""
    named = [at for at, role in draft.chosen.items() if role is ColumnRole.WEIGHT]
    if len(named) > 1:
        raise ReadError("Only one column can hold the weights.", "--weight NAME")
    if named and _are_counts_given(draft):
        raise ReadError("With weights each row is one respondent, so there can't be counts too.", "--weight NAME")
    if named:
        _take(draft, named[0])
    elif _are_counts_given(draft):
        return
    elif draft.as_typed and means_weight(draft.headings[last := draft.named_width - 1]):
        if last not in draft.chosen:
            _take(draft, last)
    elif draft.declared.weighted_by in draft.headings:
        _take_files_own(draft, sample, draft.headings.index(draft.declared.weighted_by))


def _take_files_own(draft: Draft, sample: FirstRows, at: int) -> None:
    """SPSS has no other way to hold a table of counts, so its weighting is either."""
    if at in draft.chosen:
        return
    if sample.is_whole(at) and not _are_individuals(sample, at) and not means_weight(draft.headings[at]):
        draft.layout, draft.counts = TableLayout.COUNTS, [at]
        draft.note(f"Took “{draft.names[at]}”, by which the file is weighted, for the counts.", routine=True)
    else:
        _take(draft, at)
        _note_taken(draft, at, "the file is weighted by it")


@rule("Named weights", "--weight NAME")
def named_weights(draft: Draft, sample: FirstRows) -> None:
    """Numbers under a heading such as "survey_weight" are weights, unless there is a column of counts."""
    named = [at for at in sample.numbers if means_weight(draft.headings[at]) and at not in draft.chosen]
    has_counts = draft.declared.weight_column is not None or any(map(words.COUNT.match, draft.headings))
    if not named or len(sample.columns) < 2 or has_counts or _are_counts_given(draft):
        return
    likely_counts = [at for at in sample.numbers if words.LIKELY_COUNT.match(draft.headings[at])]
    if any(at not in draft.chosen and _counts_combinations(sample, at, named) for at in likely_counts):
        return
    _take(draft, named[0])
    _note_taken(draft, named[0], "its heading says so")
    if others := named[1:]:
        draft.roles |= dict.fromkeys(others, ColumnRole.LEFT_OUT)
        draft.note(f"Left out {draft.listed(others)}: other weights.", flag("--weight", draft.names[others[0]]))


def _counts_combinations(sample: FirstRows, at: int, weights: list[int]) -> bool:
    """Whether these are whole numbers beside labels that list each combination once."""
    labelling = [other for other in sample.beside(at) if other not in weights]
    if not labelling or not sample.is_whole(at):
        return False
    return sample.distinctness(labelling) == 1 and not sample.are_records(labelling)


@rule("Fractional counts", "")
def fractional_counts(draft: Draft, sample: FirstRows) -> None:
    """Beside rows of individuals, counts are weights if they have fractions or are headed as weights."""
    if draft.weight or draft.as_typed or draft.layout not in (TableLayout.COUNTS, TableLayout.RECORDS):
        return
    for at in draft.counts:
        has_fractions = at in sample.numbers and not sample.is_whole(at) and not sample.is_share(at)
        if means_weight(draft.headings[at]) or (has_fractions and _are_individuals(sample, at)):
            _take(draft, at)
            text = f"Took “{draft.names[at]}” for survey weights, and each row for one respondent."
            draft.note(f"{text} If it does hold counts, head it “{words.AS_TYPED}” and put it last.")


def _are_individuals(sample: FirstRows, count: int) -> bool:
    """Whether the rows repeat, have ids or measurements, or are a few of very many combinations.

    Columns that are left out have a say: a table of counts repeats itself without one of its variables.
    """
    rows, labelling = sample.rows, sample.beside(count)
    every = [at for at in range(len(rows.columns)) if at != count]
    if len(rows) - rows.distinct(every) > _STRAY_REPEATS:
        return True
    if not labelling or np.isclose(sample.amounts(count).sum(), 1, rtol=0.01):  # probabilities
        return False
    if any(words.IDENTIFIER.match(sample.headings[at]) for at in labelling) and sample.are_records(labelling):
        return True
    return len(rows) > _LONGEST_TYPED and (sample.are_records(labelling) or sample.density(labelling) < _SPARSE)


@rule("Possible weights", "--weight NAME")
def possible_weights(draft: Draft, sample: FirstRows) -> None:
    """In records, numbers under a heading such as "weight" may be a body's. They stay, with a notice."""
    if draft.layout is not TableLayout.RECORDS or draft.counts:
        return
    for at in sample.numbers:
        if _PERHAPS_A_WEIGHT.fullmatch(draft.headings[at]) and at not in draft.chosen:
            text = f"Did not weight the rows by “{draft.names[at]}”, which may be a measurement or a survey's weights."
            draft.note(text, flag("--weight", draft.names[at]))
            return


@rule("Respondents", "")
def respondents(draft: Draft) -> None:
    """A respondent who has no weight is left out. Each of the others gets a row, even if two are alike."""
    if not draft.weight:
        return
    rows = draft.rows
    cells = rows.columns[draft.counts[0]]
    lacking = cells.among(missing_weights(cells.texts, draft.options))
    if lacking.all():
        raise ReadError(f"The column “{draft.weight}” holds no weights.", "--weight NAME")
    if lacking.any():
        left_out = labels.counted(int(rows.repeats[lacking].sum()), "respondent")
        draft.note(f"Left out {left_out} with no weight, from {draft.unit} {rows.lines[lacking][0]} on.")
    repeats = np.where(lacking, 0, rows.repeats)
    limits.check(int(repeats.sum()), limits.ROWS, "respondents")
    if (repeats != 1).any():
        rows = rows.take(np.repeat(np.arange(len(rows)), repeats))
        draft.rows = replace(rows, repeats=np.ones(len(rows), dtype=np.int64))


def _are_counts_given(draft: Draft) -> bool:
    options = draft.options
    return replace(options, records=False).layout_is_given or ColumnRole.COUNT in draft.chosen.values()


def _take(draft: Draft, at: int) -> None:
    draft.layout, draft.counts, draft.weight = TableLayout.RECORDS, [at], draft.names[at]


def _note_taken(draft: Draft, at: int, why: str) -> None:
    name = draft.names[at]
    draft.note(f"Weighted the respondents by “{name}”: {why}.", flag("--leave-out", name), routine=True)
