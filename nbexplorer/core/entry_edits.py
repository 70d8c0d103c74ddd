"""Typing given probabilities. Each edit returns a new network whose rows add up to 1, or raises InputError."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from nbexplorer.core.errors import InputError
from nbexplorer.core.given import GivenNetwork, Row
from nbexplorer.core.network_edits import uniform_row
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.present.formats import stated_text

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
        try:
            rows[variable, row] = _filled_in(network.tables[variable][row], entries)
        except InputError as error:
            raise EntryError(str(error), (variable, row, max(entries))) from None
    return _with_rows(network, rows)


def make_uniform(network: GivenNetwork, rows: Iterable[tuple[int, int]]) -> GivenNetwork:
    """Return the network with these rows as they are when new. Each is a variable and a row of its table."""
    return _with_rows(network, {(variable, row): uniform_row(network.sizes[variable]) for variable, row in rows})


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


def _with_rows(network: GivenNetwork, rows: Mapping[tuple[int, int], Row]) -> GivenNetwork:
    """Return the network with these rows, by variable and place. It shares the tables that have none of them."""
    tables = list(network.tables)
    for variable in {variable for variable, _ in rows}:
        tables[variable] = tuple(rows.get((variable, place), old) for place, old in enumerate(tables[variable]))
    return replace(network, tables=tuple(tables))
