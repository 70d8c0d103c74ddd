"""New records: scoring a file of them, and reading a test file in the variables that the table has now."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable, to_units
from nbexplorer.core.models import REGISTRY, Models
from nbexplorer.core.validation.cross_validation import labelled_cases, learned_thresholds
from nbexplorer.core.validation.held_out_file import HeldOutFile, namings_for
from nbexplorer.io.cells import words
from nbexplorer.io.cells.missing import marks_among_numbers
from nbexplorer.io.cells.numerals import decimal_mark, plain
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.new_records import NewRecords, expects_header, read_new_records, stray_notices
from nbexplorer.io.tables import ReadOptions, Source
from nbexplorer.io.tables.rules.weights import means_weight
from nbexplorer.present.sheet import CodedCells, Column, Sheet
from nbexplorer.present.validation.predictions import predictions


def score(models: Models, source: Source, options: ReadOptions, reasons: int = 0) -> tuple[Sheet, list[str]]:
    """The scored records, whose note says how many were right, and notices on what was guessed or skipped."""
    scorer = Scorer(models, reasons)
    sheet = scorer.sheet(read_new_records(models, source, options))
    return replace(sheet, note=scorer.note), scorer.notices


class Scorer:
    """Scores one block of records after another, and keeps count of what there is to say about them all."""

    def __init__(self, models: Models, reasons: int, thresholds: Mapping[str, float] | None = None) -> None:
        self._models, self._reasons, self._thresholds = models, reasons, thresholds
        self._guesses = list[str]()
        self._strays: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._outside = self._known = 0  # records outside the filter, and records with a known class
        self._right = Counter[str]()  # by the model's title

    def added_columns(self, records: NewRecords) -> list[Column]:
        """What scoring adds to the records' own columns."""
        models, cases = self._models, records.cases
        if self._thresholds is None:
            self._thresholds = learned_thresholds(models)
        self._guesses = records.guesses
        for name, strays in records.strays.items():
            self._strays[name].update(strays)
        if filter_ := models.data.table.filter:
            self._outside += int(np.count_nonzero(~filter_.rows_in(cases)))
        predicted = predictions(models, cases.columns, cases.numbers, self._reasons, self._thresholds)
        return [*predicted, Column("Skipped", _skipped(records), key="skipped")]

    def sheet(self, records: NewRecords) -> Sheet:
        added, actual = self.added_columns(records), records.cases.columns[self._models.class_column]
        self._known += int(np.count_nonzero(actual != ABSENT))
        for column in added:
            if column.key in REGISTRY and isinstance(column.cells, CodedCells):
                self._right[column.heading] += int(np.count_nonzero(actual == column.cells.codes))
        own = [Column(heading, CodedCells(list(cells.texts), cells.codes)) for heading, cells in records.texts.items()]
        return Sheet("Scored records", [*own, *added])

    @property
    def notices(self) -> list[str]:
        notices = [*self._guesses, *stray_notices(self._models.schema, self._strays)]
        if self._outside and (filter_ := self._models.data.table.filter):
            others = labels.counted(self._outside, "record")
            notices.insert(0, f"The models learned only from cases with {filter_.text}, unlike {others} here.")
        return notices

    @property
    def note(self) -> str:
        """How each model did on the sheets' records whose class is given. A tie is not counted as right."""
        right = labels.listing([f"{title} gets {count:,} right" for title, count in self._right.items()])
        return f"Of {labels.counted(self._known, 'record')} with a known class, {right}." if self._known else ""


def _skipped(records: NewRecords) -> CodedCells:
    """For each record, the values that the models don't have."""
    if not records.unseen:
        return CodedCells([""], np.zeros(len(records.cases), dtype=np.int8))
    texts = np.full(len(records.cases), "", dtype=object)
    for name, (cells, unseen) in records.unseen.items():
        rows = cells.among(unseen)
        separators = np.where(texts[rows] == "", "", "; ").astype(object)
        texts[rows] += separators + f"{name}=" + np.array(cells.texts, dtype=object)[cells.codes[rows]]
    coded = Cells.of(texts.tolist())
    return CodedCells(coded.texts, coded.codes)


def read_test_cases(models: Models, source: Source, options: ReadOptions) -> tuple[CountTable, list[str]]:
    """Records whose class is known, to validate on, and notices. A column may give their counts or their weights."""
    return _test_cases(models, read_new_records(models, source, options), options)


def _test_cases(
    models: Models, records: NewRecords, options: ReadOptions, may_be_weighted: bool = True
) -> tuple[CountTable, list[str]]:
    cases, notices = records.cases, records.notices
    if unknown := int(np.count_nonzero(cases.columns[models.class_column] == ABSENT)):
        notices.append(f"Left out {labels.counted(unknown, 'record')} with no known value of {models.class_name}.")
    others = {heading: records.texts[heading] for heading in records.texts if heading not in records.used}
    whole = [heading for heading, cells in others.items() if cells.where(str.isdecimal).all()]
    counted = [*filter(words.COUNT.match, others), *filter(words.LIKELY_COUNT.match, whole)]
    weighting = models.data.table.weighting
    named_alike = [labels.match(weighting.column, list(others))] if weighting else []
    weighted = [heading for heading in (*named_alike, *filter(means_weight, others)) if heading]
    if may_be_weighted and records.weights:  # they mean what the table's own do
        cases = _weighted(cases, "weight", records.weights, options, are_counts=not weighting)
        notices.append("Counted each test record by the weight that the file gives it.")
    elif may_be_weighted and weighted and not (weighted[0] in counted and weighted[0] in whole):
        cases = _weighted(cases, weighted[0], others[weighted[0]], options)
        notices.append(f"Weighted the test file's respondents by “{weighted[0]}”.")
    elif counted:
        units, scale = to_units([parse_count(text) for text in others[counted[0]]])
        cases = replace(cases, units=units, scale=scale)
    elif weighting:
        notices.append(f"The test file has no column “{weighting.column}”, so its records are not weighted.")
    elif whole:
        notices.append(f"Counted each test record as one case. If “{whole[-1]}” holds counts, head it Count.")
    if filter_ := models.data.table.filter:
        cases = cases.take(filter_.rows_in(cases)).at_effective_size()
        if not len(cases):
            raise InputError(f"No test record has {filter_.text}, as the filter asks.")
        notices.append(f"Tested only on the {labels.counted(len(cases), 'record')} with {filter_.text}.")
    return cases, notices


def _weighted(
    cases: CountTable, heading: str, cells: Cells, options: ReadOptions, are_counts: bool = False
) -> CountTable:
    """The cases as respondents, unless the weights are counts. One who has no weight counts for nothing."""
    mark = decimal_mark(cells.texts, options)[0]
    lacking = marks_among_numbers(cells.texts, options)
    texts = ["0" if text in lacking else plain(text, mark) or text for text in cells.texts]
    units, scale = to_units([parse_count(text, "weight") for text in texts])
    cases = replace(cases, units=units[cells.codes], scale=scale)
    return cases if are_counts else cases.as_weights(heading)


def take_in(path: Path, options: ReadOptions, models: Models) -> HeldOutFile:
    """Raises InputError for a file that the models can't be tested on."""
    try:
        limits.check(
            path.stat().st_size,
            limits.TEST_FILE_BYTES,
            "bytes in a test file",
            "The command line takes larger ones, with --test.",
        )
        records = read_new_records(models, path, options)
        labelled_cases(models, _test_cases(models, records, options)[0])
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error
    header, as_value = expects_header(options, models), options.missing_as_value is True
    file = HeldOutFile(path.name, content, header, options.encoding, options.missing, as_value)
    return replace(file, namings=tuple(records.namings), notices=tuple(records.choices))


def cases_in(file: HeldOutFile, models: Models) -> tuple[CountTable, list[str]]:
    """The cases, and notices on what was guessed or skipped."""
    options = ReadOptions(
        header=file.header,
        encoding=file.encoding,
        missing=file.missing,
        missing_as_value=file.missing_as_value,
        keep_case=file.keep_case,
    )
    try:
        with TemporaryDirectory() as folder:  # the readers of some formats take only a path
            path = Path(folder, Path(file.name).name)
            path.write_bytes(file.content)
            records = read_new_records(models, path, options, namings_for(models.schema, file.namings))
    except OSError as error:
        raise InputError(f"Can't make a temporary copy of {file.name}: {error.strerror or error}.") from error
    cases, notices = _test_cases(models, records, options, file.may_be_weighted)
    return cases, [*file.notices, *notices]
