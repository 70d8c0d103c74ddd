"""New records: scoring a file of them, and reading a test file in the variables that the table has now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import ranges, spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Renames, Variable, VariableKind
from nbexplorer.core.data.table import CountTable, to_units
from nbexplorer.core.models import REGISTRY, Models
from nbexplorer.core.validation.cross_validation import labelled_cases
from nbexplorer.core.validation.held_out_file import HeldOutFile, Naming, namings_for
from nbexplorer.io.cells import words
from nbexplorer.io.cells.missing import marks_among_numbers
from nbexplorer.io.cells.numerals import decimal_mark, plain
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.file_names import NameChooser, possible_headings, settled_headings
from nbexplorer.io.tables import ReadOptions, Source, encode, read_records
from nbexplorer.io.tables.parts import from_new_records
from nbexplorer.io.tables.records import Records, nearest, numbers_in
from nbexplorer.io.tables.rules.weights import means_weight
from nbexplorer.present.sheet import Column, Sheet
from nbexplorer.present.validation.predictions import predictions


@dataclass(frozen=True, eq=False)
class _Records:
    texts: dict[str, Cells]  # by heading
    cases: CountTable  # the same rows, in the models' variables
    skipped: Array  # for each, the values that the models don't have
    notices: list[str]
    unused: dict[str, Cells]  # the columns that are no variable's
    namings: list[Naming]
    choices: list[str]  # the notices on which names were taken
    weights: Cells | None  # that the file's format gives the rows


def score(models: Models, source: Source, options: ReadOptions) -> tuple[Sheet, list[str]]:
    """The scored records, whose note says how many were right, and notices on what was guessed or skipped."""
    records = _coded(models, source, options)
    cases, target = records.cases, models.class_column
    predicted = predictions(models, cases.columns, cases.numbers)
    note = _agreement(cases.variables[target].labels(cases.columns[target]), predicted)
    columns = [Column(heading, cells) for heading, cells in records.texts.items()]
    skipped = Column("Skipped", records.skipped, key="skipped")
    notices = records.notices
    if (filter_ := models.data.table.filter) and (outside := int(np.count_nonzero(~filter_.rows_in(cases)))):
        others = labels.counted(outside, "record")
        notices = [f"The models learned only from cases with {filter_.text}, unlike {others} here.", *notices]
    return Sheet("Scored records", [*columns, *predicted, skipped], note), notices


def read_test_cases(models: Models, source: Source, options: ReadOptions) -> tuple[CountTable, list[str]]:
    """Records whose class is known, to validate on, and notices. A column may give their counts or their weights."""
    return _test_cases(models, _coded(models, source, options), options)


def _test_cases(
    models: Models, records: _Records, options: ReadOptions, may_be_weighted: bool = True
) -> tuple[CountTable, list[str]]:
    cases, notices = records.cases, records.notices
    if unknown := int(np.count_nonzero(cases.columns[models.class_column] == ABSENT)):
        notices.append(f"Left out {labels.counted(unknown, 'record')} with no known value of {models.class_name}.")
    others = records.unused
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


def _coded(models: Models, source: Source, options: ReadOptions, settled: Sequence[Naming] = ()) -> _Records:
    """The records, read by the `settled` naming of each variable, or else in the names that fit them."""
    schema, target = models.schema, models.class_name
    read, notices, by_position = _records(source, options, models, settled)
    records = read.columns
    chooser = NameChooser(schema, records, options)
    in_file, choices = (settled_headings(settled, records), []) if settled else chooser.headings()
    names = [schema.names[column] for column in schema.observable]  # a column can't hold a hidden variable's truth
    headings = {name: heading for name, heading in in_file.items() if name in names}
    features = [name for name in names if name != target]
    if by_position and list(in_file) == names[:-1] and target in names[:-1]:
        records, headings = dict(zip(features, records.values(), strict=True)), {name: name for name in features}
        notices.append(f"The records are one column short, so they are taken to lack the class, {target}.")
    namings = list(settled)
    for variable in () if settled else schema.variables:
        values, said = chooser.values(variable, records.get(headings.get(variable.name, "")))
        namings.append(Naming(variable.name, (in_file[variable.name],) if variable.name in in_file else (), values))
        choices += said
    notices += choices

    found = {name: records[heading] for name, heading in headings.items()}
    for variable in schema.variables:
        if variable.name not in found and (part := from_new_records(variable, records, options)):
            found[variable.name] = part
    lacking = [name for name in features if name not in found]
    if features and lacking == features:
        raise InputError(f"The records have none of the table's columns: {labels.listing(features, 'or')}.")
    if lacking:
        notices.append(f"The records have no column for {labels.listing(lacking)}, so the models do without.")

    size = len(next(iter(records.values())))
    codes = [np.full(size, ABSENT, dtype=CODE)] * len(schema.variables)
    numbers = dict.fromkeys(schema.measured, np.full(size, np.nan))
    skipped = np.full(size, "", dtype=object)
    for name, texts in found.items():
        column = schema.index[name]
        variable = schema.variables[column]
        codes[column], unseen, moved = _read_values(texts, variable, namings[column].values, options, name != target)
        notices += moved
        if column in numbers:
            numbers[column] = numbers_in(texts, options)
        if unseen and name != target:
            rows = texts.among(unseen)
            separators = np.where(skipped[rows] == "", "", "; ").astype(object)
            skipped[rows] += separators + f"{name}=" + np.array(texts.texts, dtype=object)[texts.codes[rows]]
            notices.append(_skipping(variable, unseen))
    cases = CountTable(schema.variables, tuple(codes), np.ones(size, dtype=np.int64), 1, numbers)
    unused = {heading: cells for heading, cells in records.items() if heading not in headings.values()}
    return _Records(records, cases, skipped, notices, unused, namings, choices, read.weights)


def _records(
    source: Source, options: ReadOptions, models: Models, settled: Sequence[Naming]
) -> tuple[Records, list[str], bool]:
    """The records, notices, and whether they lack a header. They may have one though the table didn't."""
    options = replace(options, header=_expects_header(options, models))
    found = read_records(source, options)
    records, notices = found.columns, [notice.text for notice in found.notices]
    if options.header:
        return found, notices, False
    first_row = [cells[0] for cells in records.values()]
    named = settled_headings(settled, first_row) if settled else possible_headings(models.schema, first_row)
    if 2 * len(named) <= len(records):
        return found, notices, True
    found, notices, _ = _records(source, replace(options, header=True), models, settled)
    return found, ["The first row names the table's variables, so it is taken as the header.", *notices], False


def _expects_header(options: ReadOptions, models: Models) -> bool:
    """Unless a setting says, new records have a header if the table's own file had one, and so no V1, V2, …"""
    if options.header is not None:
        return options.header
    variables = len(models.schema.names)
    return 2 * len(possible_headings(models.schema, [f"V{number + 1}" for number in range(2 * variables)])) <= variables


def _read_values(
    cells: Cells, variable: Variable, names: Renames, options: ReadOptions, is_feature: bool
) -> tuple[Array, Counter[str], list[str]]:
    """Each row's code, the rows with each unknown text, and a notice on numbers that count as the nearest value."""
    meanings = spellings.meanings(names, variable)
    places, unseen = encode(cells, Variable(variable.name, tuple(meanings)), options)
    codes = np.array([*(variable.codes[value] for value in meanings.values()), ABSENT], dtype=CODE)[places]
    if not unseen or variable.stated_kind is VariableKind.NOMINAL:
        return codes, unseen, []
    found = nearest(list(unseen), _in_numbers(meanings, cells), options)
    placed = {text: meanings[name] for text, (name, is_held) in found.items() if is_held or is_feature}
    by_text = np.array([variable.codes.get(placed.get(text, ""), ABSENT) for text in cells.texts], dtype=CODE)
    codes = np.where(codes == ABSENT, by_text[cells.codes], codes)
    rest = Counter({text: rows for text, rows in unseen.items() if text not in placed})
    moved = [text for text in placed if not found[text][1]]
    examples = labels.listing([f"{text} as {placed[text]}" for text in moved], most=4)
    records = labels.counted(sum(unseen[text] for text in moved), "record")
    notice = f"Counted {variable.name} as the nearest value in the table in {records}: {examples}."
    return codes, rest, [notice] if moved else []


def _in_numbers(meanings: dict[str, str], cells: Cells) -> Variable:
    """A variable under the names that the records use, or else under its likeliest names that are numbers."""
    texts = set(cells.texts)
    by_value: dict[str, list[str]] = {}
    for name, value in meanings.items():
        by_value.setdefault(value, []).append(name)
    chosen = []
    for names in by_value.values():
        chosen += [name for name in names if name in texts] or [next(filter(ranges.of_value, names), names[0])]
    return Variable("", tuple(chosen))


def _skipping(variable: Variable, unseen: Counter[str]) -> str:
    values = labels.listing([f"“{value}”" for value, _ in unseen.most_common()], most=5)
    reason = f"the table has no {values}"
    if any(map(variable.alike, unseen)):
        reason = f"the file was attached before the renaming, when there was no {values}"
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
        records = _coded(models, path, options)
        labelled_cases(models, _test_cases(models, records, options)[0])
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error
    header, as_value = _expects_header(options, models), options.missing_as_value is True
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
            records = _coded(models, path, options, namings_for(models.schema, file.namings))
    except OSError as error:
        raise InputError(f"Can't make a temporary copy of {file.name}: {error.strerror or error}.") from error
    cases, notices = _test_cases(models, records, options, file.may_be_weighted)
    return cases, [*file.notices, *notices]
