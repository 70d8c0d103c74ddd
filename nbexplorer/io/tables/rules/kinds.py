"""Rules on dates and on cells with several answers, and the kinds that the file or the user states."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.data import dates, kinds
from nbexplorer.core.data.schema import VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables import parts
from nbexplorer.io.tables.draft import Draft, rule


def without_times(draft: Draft, blocks: Iterator[Rows]) -> Iterator[Rows]:
    """The blocks without the time of day in the dates that are used, or there would be too many texts to keep."""
    columns = {draft.find(name) for name, _ in draft.options.dates}
    for rows in blocks:
        for at in columns:
            rows = rows.with_column(at, rows.columns[at].map(_day))
        yield rows


def _day(text: str) -> str:
    return dates.from_serial(dates.without_time(text.strip()))


@rule("Parts of a column", "--date NAME=PART")
def parts_of_columns(draft: Draft) -> None:
    """A column gives way to the parts that are asked for: a date's year, month or weekday, or each answer in a list."""
    options = draft.options
    found: dict[int, list[parts.Part]] = {}
    for name, part in dict.fromkeys(options.dates):
        at, cells = _column(draft, name)
        _check_dates(draft, at, cells)
        found.setdefault(at, []).append(parts.date_part(draft.names[at], cells, part, options))
    for name in options.split:
        at, cells = _column(draft, name)
        found[at] = parts.answer_parts(draft.names[at], cells, options)
    for at, own in found.items():
        _replace_column(draft, at, own)


def _column(draft: Draft, name: str) -> tuple[int, Cells]:
    at = draft.find(name)
    if draft.names[at] not in draft.variables:
        raise ReadError(f"“{draft.names[at]}” is no variable, so it has no parts.")
    return at, draft.variables[draft.names[at]]


def _check_dates(draft: Draft, at: int, cells: Cells) -> None:
    known = [text for text in cells.texts if parts.is_known(text, draft.options)]
    if not any(map(dates.is_date, known)):
        raise ReadError(f"“{draft.names[at]}” holds no dates, such as 2024-03-09.")
    if stray := next((text for text in known if not dates.is_date(text)), None):
        raise ReadError(f"“{stray[:60]}” ({draft.place(at, stray)}) is no date.", flag("--missing", stray[:60]))


def _replace_column(draft: Draft, at: int, own: list[parts.Part]) -> None:
    name, variables = draft.names[at], list(draft.variables.items())
    new = {labels.checked(name + part.ending, "variable", taken=draft.variables): part for part in own}
    place = list(draft.variables).index(name)
    variables[place : place + 1] = [(new_name, part.cells) for new_name, part in new.items()]
    draft.variables = dict(variables)
    order = f", with the {own[0].written_as}" if own[0].written_as in (parts.DAY_FIRST, parts.MONTH_FIRST) else ""
    draft.note(f"Made {labels.listing([f'“{each}”' for each in new])} from “{name}”{order}.", "", routine=True)
    draft.parts |= {new_name: (at, part) for new_name, part in new.items()}


@rule("Several answers", "--split NAME")
def several_answers(draft: Draft) -> None:
    """Cells such as Bus;Bike get a notice: each combination is a value of its own until they are split."""
    for at, name in enumerate(draft.names) if not draft.as_typed else ():
        cells = draft.variables.get(name)
        if cells and at not in draft.chosen and not cells.declared and parts.lists_answers(cells.texts):
            separator = parts.separator_in(cells.texts)
            example = next(text for text in cells.texts if separator in text)
            text = f"“{name}” has several answers in a cell, as in “{example[:60]}”, and each combination is a value."
            draft.note(f"{text} It can be split into a yes/no variable for each answer.", flag("--split", name))


def with_kinds(draft: Draft, table: CountTable) -> CountTable:
    """The table with what the format, the parts and then the options say of its variables."""
    ordered = [draft.names[at] for at in draft.declared.ordered if draft.names[at] in table.index]
    for name, (at, part) in draft.parts.items():
        former_name = draft.former_names[at] + part.ending if at in draft.former_names else ""
        variable = replace(table.variable(name), former_name=former_name, written_as=part.written_as)
        table = table.with_variable(table.index[name], variable)
        ordered += [name] if part.is_ordered else []
    for name in ordered:
        table = kinds.with_kind(table, table.index[name], VariableKind.ORDERED)
    for name, values in draft.options.ordered:
        table = kinds.with_order(table, table.find(name), values)
    for name in draft.options.nominal:
        table = kinds.with_kind(table, table.find(name), VariableKind.NOMINAL)
    return table
