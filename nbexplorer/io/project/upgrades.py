"""Projects of formats 1 and 2, restated so that they give the answers that they gave then."""

from dataclasses import replace

from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.folds import MANY_GROUPS
from nbexplorer.io.project.records import Record, optional, required
from nbexplorer.io.project.text import TextPart

# How a classifier was trained before these could be set, where that is not today's default.
_TRAINING = {"bias_rate": 1.0, "even_batches": False}


def upgraded_record(record: Record, version: int) -> Record:
    """The record with what the older formats left unsaid. What depends on the data follows once that is read."""
    if version == 1:  # the keys of these two sections are at the top
        record = {**record, "table": record, "study": record}
    study = required(record, "study", dict)
    # They chose features and α by accuracy. Each fold must choose as it did, to give the same scores.
    for settings in (study, *(optional(study, "runs", list) or ())):
        if optional(settings, "tuned", list):
            settings["tuned_by_accuracy"] = True
    # A blank was a value unless `ignore_missing` was set, and NA was a value either way.
    if reading := optional(optional(record, "origin", dict) or {}, "options", dict):
        reading["only_empty_missing" if optional(reading, "ignore_missing", bool) else "missing_as_value"] = True
    if test_file := optional(study, "test_file", dict):
        test_file["missing_as_value"] = True  # its blanks follow the table, which has a value for them or not
    if text := optional(record, "text", dict):
        text["training"] = _TRAINING | required(text, "training", dict)
    return record


def upgraded_study(study: Study) -> Study:
    """The joint learned only from the rows that had no missing cell, and all folds were drawn group by group."""
    has_gaps = bool(study.table.with_gaps)
    is_large = 2 * len(study.table) > MANY_GROUPS  # a row may be two groups. With fewer, the folds are the same
    settings, *runs = (
        replace(each, complete_cases=has_gaps, folds_by_group=is_large) for each in (study.settings, *study.runs)
    )
    return replace(study, settings=settings, runs=tuple(runs))


def upgraded_text(part: TextPart) -> TextPart:
    """Copies of one document went into different folds."""
    trial = replace(part.study.trial, splits_copies=part.study.corpus.has_copies)
    return replace(part, study=replace(part.study, trial=trial))
