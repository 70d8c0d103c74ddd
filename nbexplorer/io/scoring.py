"""New records: scoring a file of them, and reading a test file in the variables that the table has now."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.data.spellings import Spelling
from nbexplorer.core.data.table import CountTable, to_units
from nbexplorer.core.models import REGISTRY, Models
from nbexplorer.core.validation.cross_validation import labelled_cases
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.io.cells import words
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables import ReadOptions, Source, encode, read_records
from nbexplorer.io.tables.records import numbers_in
from nbexplorer.present.sheet import Column, Sheet
from nbexplorer.present.validation.predictions import predictions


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
    headings, doubtful = _read_headings(schema, records)
    notices += _taken_as_before("The records' headings", doubtful)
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
        variable = schema.variables[column]
        codes[column], unseen, doubtful = _read_values(texts, variable, options)
        notices += _taken_as_before(f"The records' values of {name}", doubtful)
        if column in numbers:
            numbers[column] = numbers_in(texts, options)
        if unseen and name != target:
            rows = texts.among(unseen)
            separators = np.where(skipped[rows] == "", "", "; ").astype(object)
            skipped[rows] += separators + f"{name}=" + np.array(texts.texts, dtype=object)[texts.codes[rows]]
            notices.append(_skipping(variable, unseen))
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
    return _read_headings(schema, cells)[0]


def _read_headings(schema: Schema, cells: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The heading of each variable that has one, and what the doubtful headings are taken for."""
    headings = list(cells)
    match = cache(partial(labels.match, labels=headings))

    def reading(spelling: Spelling) -> Array:
        exact_last = sorted(spelling, key=lambda name: match(name) == name)
        columns = {match(name): spelling[name] for name in exact_last}
        return np.array([columns.get(heading, ABSENT) for heading in headings])

    columns, doubtful = spellings.best_reading([reading(each) for each in spellings.of_names(schema)])
    found = {schema.names[columns[at]]: headings[at] for at in np.argsort(columns) if columns[at] != ABSENT}
    return found, {headings[at]: schema.names[columns[at]] for at in np.flatnonzero(doubtful)}


def _read_values(cells: Cells, variable: Variable, options: ReadOptions) -> tuple[Array, Counter[str], dict[str, str]]:
    """Each row's code, the rows with each unknown text, and what the doubtful texts are taken for."""
    rows = np.bincount(cells.codes, minlength=len(cells.texts))
    distinct, not_blank = Cells(np.arange(len(rows)), cells.texts), set[str]()

    def reading(spelling: Spelling) -> Array:
        places, unseen = encode(distinct, Variable(variable.name, tuple(spelling)), options)
        not_blank.update(unseen)
        return np.array([*spelling.values(), ABSENT], dtype=CODE)[places]

    codes, doubtful = spellings.best_reading([reading(each) for each in spellings.of_values(variable)])
    unknown = {cells.texts[at]: int(rows[at]) for at in np.flatnonzero((codes == ABSENT) & (rows > 0)).tolist()}
    unseen = Counter({text: count for text, count in unknown.items() if text in not_blank})
    taken_for = {cells.texts[at]: variable.values[codes[at]] for at in np.flatnonzero(doubtful).tolist()}
    return codes[cells.codes], unseen, taken_for


def _taken_as_before(what: str, doubtful: dict[str, str]) -> list[str]:
    """A notice, if a file fits both the present names and earlier ones, as it does after a swap."""
    meanings = labels.listing([f"“{text}” is now “{name}”" for text, name in doubtful.items()], most=3)
    return [f"{what} are taken to be from before the renaming: {meanings}."] if doubtful else []


def _skipping(variable: Variable, unseen: Counter[str]) -> str:
    values = labels.listing([f"“{value}”" for value, _ in unseen.most_common()], most=5)
    reason = f"the table has no {values}"
    if any(map(variable.alike, unseen)):
        reason = f"the others use the names from before the renaming, when there was no {values}"
    return f"Skipped {variable.name} in {labels.counted(unseen.total(), 'record')}: {reason}."


def _agreement(actual: Array, predicted: list[Column]) -> str:
    """How each model did on the records whose class is given. A tie is not counted as right."""
    right = [f"{c.heading} {np.count_nonzero(actual == c.cells):,}" for c in predicted if c.key in REGISTRY]
    known = labels.counted(int(np.count_nonzero(actual != "")), "record")
    return f"Right, of {known} with a known class: {', '.join(right)}." if any(actual) else ""


def take_in(path: Path, options: ReadOptions, models: Models) -> HeldOutFile:
    """Raises InputError for a file that the models can't be tested on."""
    try:
        limits.check(
            path.stat().st_size,
            limits.TEST_FILE_BYTES,
            "bytes in a test file",
            "The command line takes larger ones, with --test.",
        )
        labelled_cases(models, read_test_cases(models, path, options)[0])
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error
    as_value = options.missing_as_value is True
    return HeldOutFile(path.name, content, options.header, options.encoding, options.missing, as_value)


def cases_in(file: HeldOutFile, models: Models) -> tuple[CountTable, list[str]]:
    """The cases, and notices on what was guessed or skipped."""
    options = ReadOptions(
        header=file.header, encoding=file.encoding, missing=file.missing, missing_as_value=file.missing_as_value
    )
    try:
        with TemporaryDirectory() as folder:  # the readers of some formats take only a path
            path = Path(folder, Path(file.name).name)
            path.write_bytes(file.content)
            return read_test_cases(models, path, options)
    except OSError as error:
        raise InputError(f"Can't make a temporary copy of {file.name}: {error.strerror or error}.") from error
