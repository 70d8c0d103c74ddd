"""Typing given probabilities. Each edit returns a new network whose rows add up to 1, or raises InputError."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import stated_text
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.data.given import GivenNetwork, MarkedRow, Provenance, Row

Cell = tuple[int, int, int]  # a variable, a row of its table, and the code of a value
_ROUNDING = Fraction(1, 100)  # how far from 1 a row may be when all of it is typed, as in 0.33, 0.33, 0.33


class EntryError(InputError):
    """A bad entry, with the cell that it was meant for."""

    def __init__(self, message: str, cell: Cell) -> None:
        super().__init__(message)
        self.cell = cell


def parse_probability(text: str) -> Fraction:
    """Return the exact value of "0.9", "0,9", "90%" or "9/10"."""
    text = text.strip()
    number = text.removesuffix("%")
    top, slash, bottom = number.partition("/")
    if not slash:
        p = parse_count(number.replace(",", "."), "probability")
    elif total := parse_count(bottom, "total"):  # only in a fraction can a comma group thousands
        p = parse_count(top) / total
    else:
        raise InputError(f"“{text[:60]}” is not a number: it divides by 0.")
    if text.endswith("%"):
        p /= 100
    if p > 1:
        hint = f" For a percentage, type {text}%." if p <= 100 and text.replace(".", "").isdigit() else ""
        raise InputError(f"A probability can't be more than 1.{hint}")
    return p


def set_entries(network: GivenNetwork, texts: Mapping[Cell, str]) -> GivenNetwork:
    """Return the network with these entries typed in. The last entry of each row takes what the others leave."""
    typed: dict[tuple[int, int], dict[int, Fraction]] = defaultdict(dict)
    for (variable, row, code), text in texts.items():
        try:
            typed[variable, row][code] = parse_probability(text)
        except InputError as error:
            raise EntryError(str(error), (variable, row, code)) from None
    rows = {}
    for (variable, row), entries in typed.items():
        before = network.marked_row(variable, row)
        try:
            rows[variable, row] = _marked(_filled_in(before.entries, entries), before, entries)
        except InputError as error:
            raise EntryError(str(error), (variable, row, max(entries))) from None
    return _with_rows(network, rows)


def make_uniform(network: GivenNetwork, rows: Iterable[tuple[int, int]]) -> GivenNetwork:
    """Return the network with these rows as they are when new. Each is a variable and a row of its table."""
    return _with_rows(network, {(variable, row): MarkedRow.uniform(network.sizes[variable]) for variable, row in rows})


def _filled_in(row: Row, typed: Mapping[int, Fraction]) -> Row:
    """Return the row with the typed entries, by code, and with one other entry making it add up to 1."""
    entries = [typed.get(code, p) for code, p in enumerate(row)]
    last = len(row) - 1
    if last in typed and len(typed) == 1 and len(row) == 2:
        return 1 - typed[last], typed[last]
    total = sum(entries, Fraction(0))
    if last in typed and abs(total - 1) > _ROUNDING:
        raise InputError(f"This row would add up to {stated_text(total)}, not 1. Its last entry fills itself in.")
    if sum(entries[:last]) > 1:  # entries further on that are still as they began give way
        for code in range(max(typed) + 1, last):
            if entries[code] == Fraction(1, len(row)):
                entries[code] = Fraction(0)
    total_of_others = sum(entries[:last], Fraction(0))
    if total_of_others > 1:
        raise InputError(f"This row would add up to {stated_text(total_of_others)}. Lower another entry first.")
    return *entries[:last], 1 - total_of_others


def _marked(row: Row, before: MarkedRow, typed: Mapping[int, Fraction]) -> MarkedRow:
    """Return the row with its marks after typing. The entry that fills itself in is as good as the rest."""
    marks = list(before.marks)
    for code, p in enumerate(row):
        if p == typed.get(code):
            marks[code] = Provenance.GIVEN
        elif p != before.entries[code]:  # it gave way
            marks[code] = Provenance.PLACEHOLDER
    last = len(row) - 1
    if len(row) == 2:  # either entry settles the other
        marks = [Provenance.GIVEN] * 2
    elif row[last] != typed.get(last):
        weakest_first = Provenance.PLACEHOLDER, Provenance.COMPUTED
        marks[last] = next((mark for mark in weakest_first if mark in marks[:last]), Provenance.GIVEN)
    return MarkedRow(row, "".join(marks))


def _with_rows(network: GivenNetwork, rows: Mapping[tuple[int, int], MarkedRow]) -> GivenNetwork:
    """Return the network with these rows, by variable and place. It shares the tables that have none of them."""
    tables = {variable: network.marked_rows(variable) for variable in {variable for variable, _ in rows}}
    for (variable, place), row in rows.items():
        tables[variable][place] = row
    return network.with_tables(tables)
