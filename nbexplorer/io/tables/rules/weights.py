"""Rules that find a column of survey weights. Each row is then one respondent, however much it weighs."""

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.io.cells import words
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import Bearing, flag
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.sample import FirstRows

_STRAY_REPEATS = 2  # a table of counts may list this many combinations again by a slip
_LONGEST_TYPED = 30  # rows
_SPARSE = 0.1  # of the possible combinations


def means_weight(heading: str) -> bool:
    """Whether the heading can only be that of survey weights."""
    return bool(words.WEIGHT.match(heading))


def take_weights(draft: Draft, at: int) -> None:
    draft.layout, draft.counts, draft.weight = TableLayout.RECORDS, [at], draft.names[at]


@rule("Weights", "--weight NAME")
def weights(draft: Draft, sample: FirstRows) -> None:
    """Numbers beside rows of individuals are weights if the file or their heading says so, or if they are fractions."""
    if draft.as_typed or draft.new_variables:
        return
    if not draft.counts and sample.weights:
        _take_named(draft, sample, *sample.weights)
    elif draft.counts and not draft.weight:
        _check_counts(draft, sample, draft.counts[0])
    possible = [at for at in sample.numbers if words.POSSIBLE_WEIGHT.match(draft.headings[at])]
    design = [at for at in sample.columns if words.SURVEY_DESIGN.match(draft.headings[at]) and at not in draft.chosen]
    design = [at for at in design if not labels.match(draft.options.class_variable or "", [draft.names[at]])]
    if draft.weight and design:
        draft.roles |= dict.fromkeys(design, ColumnRole.LEFT_OUT)
        draft.note(f"Left out {draft.listed(design)}: the survey's design.", flag("--variable", draft.names[design[0]]))
    elif not draft.counts:
        if name := next((draft.names[at] for at in possible if at not in draft.chosen), None):
            text = f"Did not weight the rows by “{name}”, which may be a measurement or a survey's weights."
            draft.note(text, flag("--weight", name), column=name)
        if design and (name or len(design) > 1):
            text = f"Kept {draft.listed(design)}, which may only say how a survey's sample was drawn."
            draft.note(text, flag("--leave-out", draft.names[design[0]]))


def _take_named(draft: Draft, sample: FirstRows, at: int, *others: int) -> None:
    name, is_headed = draft.names[at], means_weight(draft.headings[at])
    if not is_headed and sample.is_whole(at) and not (_are_individuals(sample, at) or _are_few_of_many(sample, at)):
        draft.take_counts(at)  # SPSS has no other way to hold a table of counts
        draft.note(f"Took “{name}”, by which the file is weighted, for the counts.", routine=True)
        return
    take_weights(draft, at)
    why = "its heading says so" if is_headed else "the file is weighted by it"
    text = f"Weighted the respondents by “{name}”: {why}."
    draft.note(text, flag("--leave-out", name), routine=True, bearing=Bearing.ANSWERS, column=name)
    if others:
        draft.roles |= dict.fromkeys(others, ColumnRole.LEFT_OUT)
        draft.note(f"Left out {draft.listed(others)}: other weights.", flag("--weight", draft.names[others[0]]))


def _check_counts(draft: Draft, sample: FirstRows, at: int) -> None:
    """Counts that the user names stay counts, unless headed as weights, or fractions beside many individuals.

    Then they are weights by another name. As counts, one respondent would be many cases, and in several folds.
    """
    name = draft.names[at]
    has_fractions = at in sample.numbers and not sample.is_whole(at) and not sample.is_share(at)
    are_individuals = has_fractions and _are_individuals(sample, at)
    are_sure = means_weight(draft.headings[at]) or (are_individuals and len(sample.rows) > _LONGEST_TYPED)
    are_likely = are_individuals or (has_fractions and _are_few_of_many(sample, at))
    if are_sure or (are_likely and at not in draft.chosen):
        take_weights(draft, at)
        text = f"Took “{name}” for survey weights, and each row for one respondent."
        if are_sure:
            draft.note(f"{text} If it does hold counts, head it “{words.AS_TYPED}” and put it last.", "")
        else:
            draft.note(text, flag("--count", name))
    elif are_likely:
        draft.note(f"Kept “{name}” as the counts, though they may be a survey's weights.", flag("--weight", name))


def _are_individuals(sample: FirstRows, count: int) -> bool:
    """Whether the rows repeat, or have ids or measurements.

    Columns that are left out have a say: a table of counts repeats itself without one of its variables.
    """
    rows, labelling = sample.rows, sample.beside(count)
    every = [at for at in range(len(rows.columns)) if at != count]
    if len(rows) - rows.distinct(every) > _STRAY_REPEATS:
        return True
    if not labelling or _are_probabilities(sample, count):
        return False
    has_ids = any(words.IDENTIFIER.match(sample.headings[at]) for at in labelling)
    return (has_ids or len(rows) > _LONGEST_TYPED) and sample.are_records(labelling)


def _are_few_of_many(sample: FirstRows, count: int) -> bool:
    """Whether the rows are a few of very many combinations, as respondents are. A table of counts may be so too."""
    is_sparse = len(sample.rows) > _LONGEST_TYPED and sample.density(sample.beside(count)) < _SPARSE
    return is_sparse and not _are_probabilities(sample, count)


def _are_probabilities(sample: FirstRows, at: int) -> bool:
    return bool(np.isclose(sample.amounts(at).sum(), 1, rtol=0.01))
