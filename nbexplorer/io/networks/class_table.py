"""The cells of a table by class, as labelled rows and columns of exact numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile, zip_longest

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.io.cells import numerals
from nbexplorer.io.cells.results import flag
from nbexplorer.io.cells.rows import Rows
from nbexplorer.io.cells.sources import is_blank, open_source
from nbexplorer.io.networks.description import quoted
from nbexplorer.io.tables import ColumnRole, Notice, ReadError, ReadOptions, Source


@dataclass(eq=False)
class ClassColumn:
    name: str
    numbers: list[Fraction]  # one for each row; 80% is 0.8
    percentages: bool  # whether they were written with a percent sign


@dataclass
class ClassTable:
    class_name: str
    classes: list[str]  # the rows' labels
    columns: list[ClassColumn]
    notices: list[Notice]

    def find(self, name: str) -> ClassColumn:
        """The column that a user's `name` means."""
        names = [column.name for column in self.columns]
        return self.columns[names.index(_meant(name, names, "column of numbers"))]

    def checked_classes(self) -> tuple[str, ...]:
        """The rows' labels, if they can be the values of a variable."""
        seen: dict[str, None] = {}
        for name in self.classes:
            if name in seen:
                raise ReadError(f"The class {quoted(name)} has two rows. A table by class has one for each.")
            seen[labels.checked(name, "class")] = None
        return tuple(seen)

    def note(self, text: str, flag: str = "", routine: bool = False) -> None:
        self.notices.append(Notice(text, flag, routine))


def read_class_table(source: Source, options: ReadOptions) -> ClassTable:
    _check_settings(options)
    rows, options, notices = _cells(source, options)
    rows = _without_title_and_notes(rows, notices)
    rows = [[numerals.without_percentage(cell) for cell in row] for row in rows]
    columns = [column for column in zip_longest(*rows, fillvalue="") if not is_blank(column)]
    if len(rows) < 2:
        raise ReadError("A table by class needs a header, then a row for each class with its name and its counts.")
    limits.check(len(columns), 2 * limits.VARIABLES, "columns")
    (class_name, *classes), *numeric = _without_left_out(columns, options)
    mark, _ = numerals.decimal_mark([text.rstrip("% ") for column in numeric for text in column[1:]], options)
    names = labels.distinct(labels.checked(column[0] or "Total", "column") for column in numeric)
    table = ClassTable(labels.checked(class_name or "Class", "column"), classes, [], notices)
    for name, (_, *texts) in zip(names, numeric, strict=True):
        table.columns.append(_column(name, texts, classes, mark))
    return table


def _check_settings(options: ReadOptions) -> None:
    """Refuse the settings that only other tables have a use for, so that none is passed over in silence."""
    settings = {
        "--records": options.records,
        "--crosstab": options.crosstab,
        "--unfold": options.unfold,
        "--out-of": options.out_of,
        "--no-header": options.header is False,
        "--names": options.names,
        "--bins": options.bins,
        "--weight": options.weight,
        "--total": options.totals,
        "--date": options.dates,
        "--split": options.split,
        "--ordered": options.ordered,
    }
    if given := [flag for flag, value in settings.items() if value]:
        raise ReadError(f"A table by class can't be read with {labels.listing(given, 'or')}.")


def _without_left_out(columns: list[tuple[str, ...]], options: ReadOptions) -> list[tuple[str, ...]]:
    """The columns, each with its heading first, that the user has not left out."""
    headings = [column[0] for column in columns]
    unwanted = {_meant(name, headings, "column") for name, role in options.roles if role is ColumnRole.LEFT_OUT}
    kept = [column for column in columns if column[0] not in unwanted]
    if len(kept) < 2:
        raise ReadError("A table by class needs a column of classes, and columns of counts.", "--leave-out NAME")
    return kept


def _meant(name: str, names: Sequence[str], noun: str) -> str:
    """The one of the names that a user's `name` means."""
    found = labels.match(name, names)
    if found is None:
        raise ReadError(f"There is no {noun} {quoted(name)}. {labels.suggestion(name, names)}")
    return found


def _cells(source: Source, options: ReadOptions) -> tuple[list[list[str]], ReadOptions, list[Notice]]:
    """The rows that are not blank, the options with the separator filled in, and the source's notices."""
    rows: list[Sequence[str]] = []
    with open_source(source, options, small_blocks=True) as content:
        if content.declared:
            rows.append(content.declared.headings)
        for block in content.body(0, 0):
            if isinstance(block, Rows):
                rows += zip(*block.columns, strict=True)
            else:
                rows += [cells for _, cells in block.rows if not is_blank(cells)]
            size = len(rows) * max(map(len, rows), default=0)
            limits.check(len(rows), limits.VALUES, "rows in a table by class")
            # A cell gives up to two entries of a network: those with the feature, and those without.
            limits.check(size, limits.NETWORK_ENTRIES // 2, "cells in a table by class")
    return [[labels.clean(cell) for cell in row] for row in rows], content.options, list(content.notices)


def _without_title_and_notes(rows: list[list[str]], notices: list[Notice]) -> list[list[str]]:
    """The rows from the first to the last that has more than one cell, less the rule of a Markdown table."""

    def is_remark(row: Sequence[str]) -> bool:
        return sum(map(bool, row)) < 2

    body = list(dropwhile(is_remark, rows))
    while body and is_remark(body[-1]):
        notices.append(Notice(f"Left out {quoted(''.join(body.pop()))}, which has no counts.", ""))
    return [row for row in body if "".join(row).strip(" :-")]


def _column(name: str, texts: Sequence[str], classes: Sequence[str], mark: str) -> ClassColumn:
    percentages = any(text.endswith("%") for text in texts)
    numbers = []
    for class_name, text in zip(classes, texts, strict=True):
        digits = text.rstrip("% ")
        try:
            number = parse_count(numerals.plain(digits, mark) or digits)
        except InputError as error:
            fault = f"In the row {quoted(class_name)}, column {quoted(name)}: {error}"
            raise ReadError(fault, flag("--leave-out", name)) from None
        if percentages and number and not text.endswith("%"):
            raise ReadError(f"The column {quoted(name)} mixes percentages with {quoted(text)}.")
        numbers.append(number / 100 if percentages else number)
    return ClassColumn(name, numbers, percentages)
