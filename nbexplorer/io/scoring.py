"""Scoring a file: its records, with each model's prediction and probabilities."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core import labels
from nbexplorer.core.configurations import ABSENT, CODE
from nbexplorer.core.errors import InputError
from nbexplorer.core.insight.prediction import predictions
from nbexplorer.core.models import REGISTRY, Models
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.present.sheet import Column, Sheet
from nbexplorer.core.ratios import Array
from nbexplorer.core.schema import Schema, Variable
from nbexplorer.core.table import CountTable, to_units
from nbexplorer.io.reading import ReadOptions, Source, encode, read_records, words
from nbexplorer.io.reading.records import numbers_in
from nbexplorer.io.reading.rows import Cells


@dataclass(frozen=True, eq=False)
class _Records:
    texts: dict[str, Cells]  # by heading
    cases: CountTable  # the same rows, in the models' variables
    skipped: Array  # for each, the values that the models don't have
    notices: list[str]


def score(models: Models, source: Source, options: ReadOptions) -> tuple[Sheet, list[str]]:
    """The scored records, whose note says how many were right, and notices on what was guessed or skipped."""
    records = _coded(models, source, options)
    cases, target = records.cases, models.class_column
    predicted = predictions(models, cases.columns, cases.numbers)
    note = _agreement(cases.variables[target].labels(cases.columns[target]), predicted)
    columns = [Column(heading, cells) for heading, cells in records.texts.items()]
    skipped = Column("Skipped", records.skipped, key="skipped")
    return Sheet("Scored records", [*columns, *predicted, skipped], note), records.notices


def read_test_cases(models: Models, source: Source, options: ReadOptions) -> tuple[CountTable, list[str]]:
    """Records whose class is known, to validate on, and notices. A column such as Count or Freq gives their counts."""
    records = _coded(models, source, options)
    cases, notices = records.cases, records.notices
    if unknown := int(np.count_nonzero(cases.columns[models.class_column] == ABSENT)):
        notices.append(f"Left out {labels.counted(unknown, 'record')} with no known value of {models.class_name}.")
    known = _headings(models.schema, records.texts).values()
    others = {heading: cells for heading, cells in records.texts.items() if heading not in known}
    whole = [heading for heading, cells in others.items() if cells.where(str.isdecimal).all()]
    counted = [*filter(words.COUNT.match, others), *filter(words.LIKELY_COUNT.match, whole)]
    if counted:
        units, scale = to_units([parse_count(text) for text in others[counted[0]]])
        cases = replace(cases, units=units, scale=scale)
    elif whole:
        notices.append(f"Counted each test record as one case. If “{whole[-1]}” holds counts, head it Count.")
    return cases, notices


def _coded(models: Models, source: Source, options: ReadOptions) -> _Records:
    schema, target = models.schema, models.class_name
    records, notices = _records(source, options, models)
    headings = _headings(schema, records)
    features = [name for name in schema.names if name != target]
    lacking = [name for name in features if name not in headings]
    if features and lacking == features:
        raise InputError(f"The records have none of the table's columns: {labels.listing(features, 'or')}.")
    if lacking:
        notices.append(f"The records have no column for {labels.listing(lacking)}, so the models do without.")

    size = len(next(iter(records.values())))
    codes = [np.full(size, ABSENT, dtype=CODE)] * len(schema.variables)
    numbers = dict.fromkeys(schema.measured, np.full(size, np.nan))
    skipped = np.full(size, "", dtype=object)
    for name, heading in headings.items():
        column, texts = schema.index[name], records[heading]
        codes[column], unseen = _encode(texts, schema.variables[column], options)
        if column in numbers:
            numbers[column] = numbers_in(texts, options)
        if unseen and name != target:
            rows = texts.among(unseen)
            separators = np.where(skipped[rows] == "", "", "; ").astype(object)
            skipped[rows] += separators + f"{name}=" + np.array(texts.texts, dtype=object)[texts.codes[rows]]
            values = labels.listing([f"“{value}”" for value, _ in unseen.most_common()], most=5)
            notices.append(f"Skipped {name} in {labels.counted(unseen.total(), 'record')}: the table has no {values}.")
    cases = CountTable(schema.variables, tuple(codes), np.ones(size, dtype=np.int64), 1, numbers)
    return _Records(records, cases, skipped, notices)


def _records(source: Source, options: ReadOptions, models: Models) -> tuple[dict[str, Cells], list[str]]:
    """The new records by heading, and notices. They may have a header even if the table's own file had none."""
    found = read_records(source, options)
    records, notices, names = found.columns, [notice.text for notice in found.notices], models.schema.names
    if options.header:
        return records, notices
    if 2 * len(_headings(models.schema, [cells[0] for cells in records.values()])) > len(records):
        records, notices = _records(source, replace(options, header=True), models)
        return records, ["The first row names the table's variables, so it is taken as the header.", *notices]
    by_position = list(_headings(models.schema, records))
    if by_position == list(names[:-1]) and models.class_name != names[-1]:
        records = dict(zip([name for name in names if name != models.class_name], records.values(), strict=True))
        notices.append(f"The records are one column short, so they are taken to lack the class, {models.class_name}.")
    return records, notices


def _headings(schema: Schema, cells: Iterable[str]) -> dict[str, str]:
    """The heading that stands for each variable that has one: its name, or that from before it was renamed."""
    headings, found = list(cells), {}
    for variable in schema.variables:
        if heading := labels.match(variable.name, headings) or labels.match(variable.former_name, headings):
            found[variable.name] = heading
    return found


def _agreement(actual: Array, predicted: list[Column]) -> str:
    """How each model did on the records whose class is given. A tie is not counted as right."""
    right = [f"{c.heading} {np.count_nonzero(actual == c.cells):,}" for c in predicted if c.key in REGISTRY]
    known = labels.counted(int(np.count_nonzero(actual != "")), "record")
    return f"Right, of {known} with a known class: {', '.join(right)}." if any(actual) else ""


def _encode(texts: Cells, variable: Variable, options: ReadOptions) -> tuple[Array, Counter[str]]:
    """The codes, and the unknown texts. A value from before a rename or a merge gets the code of what it became."""
    former = {was: now for was, now in variable.former_values if now in variable.codes and was not in variable.codes}
    codes, unseen = encode(texts, Variable(variable.name, (*variable.values, *former)), options)
    current = [*range(len(variable)), *(variable.codes[now] for now in former.values()), ABSENT]
    return np.array(current, dtype=CODE)[codes], unseen
