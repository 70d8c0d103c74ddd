"""New records, read in the variables and the values that the models have."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins, ranges, spellings
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Renames, Variable, VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.validation.held_out_file import Naming
from nbexplorer.io.cells.frames import FrameColumns
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.file_names import NameChooser, possible_headings, settled_headings
from nbexplorer.io.tables import Pasted, ReadOptions, Source, encode, read_records
from nbexplorer.io.tables.parts import from_new_records
from nbexplorer.io.tables.records import Records, encode_numbers, nearest, numbers_in


@dataclass(frozen=True, eq=False)
class NewRecords:
    texts: Mapping[str, Cells]  # by heading
    cases: CountTable  # the same rows, in the models' variables
    unseen: Mapping[str, tuple[Cells, Collection[str]]]  # by feature: its column, and the values that the models lack
    notices: list[str]
    used: Collection[str]  # the headings of the variables' columns
    namings: list[Naming]
    choices: list[str]  # the notices on which names were taken
    weights: Cells | None  # that the file's format gives the rows


def read_new_records(
    models: Models, source: Source, options: ReadOptions, settled: Sequence[Naming] = ()
) -> NewRecords:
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

    measured = _measurements(models, records, headings, options)
    found = {name: records[heading] for name, heading in headings.items() if name not in measured}
    namings = list(settled)
    for variable in () if settled else schema.variables:
        values, said = chooser.values(variable, found.get(variable.name))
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

    size, skipped = len(read.lines), {}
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
            codes[column], unseen, moved = _read_values(
                texts, variable, namings[column].values, options, name != target
            )
            notices += moved
            if column in numbers:
                numbers[column] = numbers_in(texts, options)
            if unseen and name != target:
                skipped[name] = texts, unseen.keys()
                notices.append(_skipping(variable, unseen))
    cases = CountTable(schema.variables, tuple(codes), np.ones(size, dtype=np.int64), 1, numbers)
    return NewRecords(records, cases, skipped, notices, headings.values(), namings, choices, read.weights)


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


def _records(
    source: Source, options: ReadOptions, models: Models, settled: Sequence[Naming]
) -> tuple[Records, list[str], bool]:
    """The records, notices, and whether they lack a header. They may have one though the table didn't."""
    notices, has_header = [], not isinstance(source, Path | Pasted) or expects_header(options, models)
    if not has_header:
        first = read_records(source, replace(options, header=False), preview=1)
        first_row = [cells[0] for cells in first.columns.values()]
        named = settled_headings(settled, first_row) if settled else possible_headings(models.schema, first_row)
        if has_header := 2 * len(named) > len(first_row):
            notices.append("The first row names the table's variables, so it is taken as the header.")
    found = read_records(source, replace(options, header=has_header))
    return found, [*notices, *(notice.text for notice in found.notices)], not has_header


def expects_header(options: ReadOptions, models: Models) -> bool:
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
    if tuple(meanings) == tuple(meanings.values()) == variable.values:  # nothing has been renamed
        codes, unseen = encode(cells, variable, options)
    else:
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
