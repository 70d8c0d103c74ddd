"""New records, read in the variables and the values that the models have."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins, ranges, spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Renames, Schema, Variable, VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.validation.held_out_file import Naming
from nbexplorer.io.cells.frames import FrameColumns
from nbexplorer.io.cells.numerals import decimal_mark
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.cells.streams import as_read_error
from nbexplorer.io.file_names import NameChooser, possible_headings, settled_headings
from nbexplorer.io.tables import Pasted, ReadOptions, Source, encode, read_records
from nbexplorer.io.tables.parts import from_new_records, may_be_a_part
from nbexplorer.io.tables.records import Records, encode_numbers, nearest, numbers_in, records_in_blocks, sample_of

_BLOCK_CELLS = 3_000_000  # in smaller blocks, a large joint would be searched more often for the records with gaps
Strays = Mapping[tuple[str, str], int]  # rows, by a text that a variable lacks and the value that it counts as, if any


@dataclass(frozen=True, eq=False)
class NewRecords:
    texts: Mapping[str, Cells]  # by heading
    cases: CountTable  # the same rows, in the models' variables
    unseen: Mapping[str, tuple[Cells, Collection[str]]]  # by feature: its column, and the values that the models lack
    strays: Mapping[str, Strays]  # by feature
    guesses: list[str]  # the notices on all but the strays
    used: Collection[str]  # the headings of the variables' columns
    namings: list[Naming]
    choices: list[str]  # the notices on which names were taken
    weights: Cells | None  # that the file's format gives the rows

    @property
    def notices(self) -> list[str]:
        return [*self.guesses, *stray_notices(self.cases, self.strays)]


def read_new_records(
    models: Models, source: Source, options: ReadOptions, settled: Sequence[Naming] = ()
) -> NewRecords:
    """The records, read by the `settled` naming of each variable, or else in the names that fit them."""
    options, notices = _with_header_settled(source, options, models, settled)
    read = read_records(source, options)
    return _in_variables(models, read, read.columns, options, notices, settled)


def new_records_in_blocks(models: Models, path: Path, options: ReadOptions) -> Iterator[NewRecords]:
    """The same records, a block at a time. What a block alone leaves in doubt is settled by all of the file."""
    options, notices = _with_header_settled(path, options, models, ())
    size = _BLOCK_CELLS if path.is_file() else math.inf  # a pipe can't be read twice
    blocks, sample = partial(records_in_blocks, path, options, size), dict[str, Cells]()
    with as_read_error(path):
        for read in blocks():
            if not (sample or read.is_whole) and _is_in_doubt(models, read.columns, options):
                sample = sample_of(blocks())
            if sample:  # its texts are listed, in no row, so that they have their say in how the others are read
                unused = {heading: replace(cells, codes=cells.codes[:0]) for heading, cells in sample.items()}
                read = replace(read, columns={h: Cells.joined([cells, unused[h]]) for h, cells in read.columns.items()})
            yield _in_variables(models, read, sample or read.columns, options, notices, ())


def _is_in_doubt(models: Models, records: Mapping[str, Cells], options: ReadOptions) -> bool:
    """Whether other rows could change how these are read: by their names, their dates or their decimal mark."""
    headings = possible_headings(models.schema, records)
    if any(variable.former_name or variable.former_values for variable in models.schema.variables):
        return True
    if any(may_be_a_part(name) for name in models.schema.names if name not in headings):
        return True
    as_text = replace(options, separator=",")  # in which 1.234 is never taken for granted
    return any(decimal_mark(records[heading].texts, as_text)[1] for heading in headings.values())


def _in_variables(
    models: Models,
    read: Records,
    sample: Mapping[str, Cells],
    options: ReadOptions,
    notices: list[str],
    settled: Sequence[Naming],
) -> NewRecords:
    """The names are chosen by the `sample`, which has the same headings as the records."""
    schema, target, records = models.schema, models.class_name, read.columns
    notices = [*notices, *(notice.text for notice in read.notices)]
    chooser = NameChooser(schema, sample, options)
    in_file, choices = (settled_headings(settled, records), []) if settled else chooser.headings()
    names = [schema.names[column] for column in schema.observable]  # a column can't hold a hidden variable's truth
    headings = {name: heading for name, heading in in_file.items() if name in names}
    features = [name for name in names if name != target]
    if not options.header and list(in_file) == names[:-1] and target in names[:-1]:
        records, sample = (dict(zip(features, each.values(), strict=True)) for each in (records, sample))
        headings = {name: name for name in features}
        notices.append(f"The records are one column short, so they are taken to lack the class, {target}.")

    measured = _measurements(models, records, headings, options)
    found = {name: records[heading] for name, heading in headings.items() if name not in measured}
    namings = list(settled)
    for variable in () if settled else schema.variables:
        values, said = chooser.values(variable, sample[headings[variable.name]] if variable.name in found else None)
        namings.append(Naming(variable.name, (in_file[variable.name],) if variable.name in in_file else (), values))
        choices += said
    notices += choices

    for variable in schema.variables:
        if variable.name not in headings and (part := from_new_records(variable, records, options)):
            found[variable.name] = part
    lacking = [name for name in features if name not in found and name not in measured]
    if features and lacking == features:
        raise InputError(f"The records have none of the table's columns: {labels.listing(features, 'or')}.")
    if lacking:
        notices.append(f"The records have no column for {labels.listing(lacking)}, so the models do without.")

    size, skipped, strays = len(read.lines), {}, {}
    codes = [np.full(size, ABSENT, dtype=CODE)] * len(schema.variables)
    numbers = dict.fromkeys(schema.measured, np.full(size, np.nan))
    for column, variable in enumerate(schema.variables):
        name = variable.name
        if name in measured:
            codes[column] = encode_numbers(measured[name], variable)
            if column in numbers:
                numbers[column] = measured[name]
        elif name in found:
            texts = found[name]
            codes[column], lacked = _read_values(texts, variable, namings[column].values, options, name != target)
            if column in numbers:
                numbers[column] = numbers_in(texts, options)
            if lacked and name != target:
                strays[name] = lacked
                if unseen := {text for text, value in lacked if not value}:
                    skipped[name] = texts, unseen
    cases = CountTable(schema.variables, tuple(codes), np.ones(size, dtype=np.int64), 1, numbers)
    return NewRecords(records, cases, skipped, strays, notices, headings.values(), namings, choices, read.weights)


def _measurements(
    models: Models, records: Mapping[str, Cells], headings: Mapping[str, str], options: ReadOptions
) -> dict[str, Array]:
    """By variable, a DataFrame's columns of numbers that can go straight into bins, and need not become text."""
    if not isinstance(records, FrameColumns) or options.missing:
        return {}
    found = {}
    for name, heading in headings.items():
        if (numbers := records.numbers(heading)) is not None and _is_all_bins(models.schema.variable(name)):
            found[name] = numbers
    return found


def _is_all_bins(variable: Variable) -> bool:
    values = list(variable.known.values())
    return not variable.former_values and len(bins.edges_of(values)) + 1 == len(bins.intervals(values)) == len(values)


def _with_header_settled(
    source: Source, options: ReadOptions, models: Models, settled: Sequence[Naming]
) -> tuple[ReadOptions, list[str]]:
    """The options, and notices. The records may have a header though the table didn't."""
    notices, has_header = [], not isinstance(source, Path | Pasted) or expects_header(options, models)
    if not has_header:
        first = read_records(source, replace(options, header=False), preview=1)
        first_row = [cells[0] for cells in first.columns.values()]
        named = settled_headings(settled, first_row) if settled else possible_headings(models.schema, first_row)
        if has_header := 2 * len(named) > len(first_row):
            notices.append("The first row names the table's variables, so it is taken as the header.")
    return replace(options, header=has_header), notices


def expects_header(options: ReadOptions, models: Models) -> bool:
    """Unless a setting says, new records have a header if the table's own file had one, and so no V1, V2, …"""
    if options.header is not None:
        return options.header
    variables = len(models.schema.names)
    return 2 * len(possible_headings(models.schema, [f"V{number + 1}" for number in range(2 * variables)])) <= variables


def _read_values(
    cells: Cells, variable: Variable, names: Renames, options: ReadOptions, is_feature: bool
) -> tuple[Array, Strays]:
    """Each row's code, and the texts that are skipped or count as the nearest value."""
    meanings = spellings.meanings(names, variable)
    if tuple(meanings) == tuple(meanings.values()) == variable.values:  # nothing has been renamed
        codes, unseen = encode(cells, variable, options)
    else:
        places, unseen = encode(cells, Variable(variable.name, tuple(meanings)), options)
        codes = np.array([*(variable.codes[value] for value in meanings.values()), ABSENT], dtype=CODE)[places]
    if not unseen:
        return codes, {}
    if variable.stated_kind is VariableKind.NOMINAL:
        return codes, {(text, ""): rows for text, rows in unseen.items()}
    found = nearest(list(unseen), _in_numbers(meanings, cells), decimal_mark(cells.texts, options)[0], options)
    placed = {text: meanings[name] for text, (name, is_held) in found.items() if is_held or is_feature}
    by_text = np.array([variable.codes.get(placed.get(text, ""), ABSENT) for text in cells.texts], dtype=CODE)
    codes = np.where(codes == ABSENT, by_text[cells.codes], codes)
    held = {text for text, (_, is_held) in found.items() if is_held}
    return codes, {(text, placed.get(text, "")): rows for text, rows in unseen.items() if text not in held}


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


def stray_notices(schema: Schema, strays: Mapping[str, Strays]) -> list[str]:
    notices = []
    for name in sorted(strays, key=schema.index.__getitem__):
        if moved := {f"{text} as {value}": rows for (text, value), rows in strays[name].items() if value}:
            records, examples = labels.counted(sum(moved.values()), "record"), labels.listing(list(moved), most=4)
            notices.append(f"Counted {name} as the nearest value in the table in {records}: {examples}.")
        if unseen := Counter({text: rows for (text, value), rows in strays[name].items() if not value}):
            notices.append(_skipping(schema.variable(name), unseen))
    return notices


def _skipping(variable: Variable, unseen: Counter[str]) -> str:
    values = labels.listing([f"“{value}”" for value, _ in unseen.most_common()], most=5)
    reason = f"the table has no {values}"
    if any(map(variable.alike, unseen)):
        reason = f"the file was attached before the renaming, when there was no {values}"
    return f"Skipped {variable.name} in {labels.counted(unseen.total(), 'record')}: {reason}."
