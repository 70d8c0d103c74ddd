"""The class's answers: which row is whose. A row that could be anybody else's is reported, and never guessed."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.assignments.answer_columns import AnswerTable

_ABOUT_A_NAME = re.compile(r"name(?![a-z])|^students?$", re.I)
_ABOUT_A_SHEET = re.compile(r"^(?!q(uestion)? ?\d)[^(]*\b(work)?(sheet|variant)(?![a-z])", re.I)
_SHEET_NUMBER = re.compile(r"(?:sheet|student)? ?#?(\d{1,4})", re.I)
_NAMESAKE = re.compile(r" \(\d+\)$")  # as the roster tells two students of one name apart


@dataclass
class Owners:
    """Students are known by their place among the sheets, and rows by their place in the table."""

    columns: list[int]  # that say whose a row is
    names: list[str]  # as each row gives it
    row_of: dict[int, int] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)  # why a student who may have answered is not marked
    unowned: dict[int, str] = field(default_factory=dict)  # why a row is nobody's
    likely: dict[int, int] = field(default_factory=dict)  # whose each row is, or seems to be


class _Roster:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.is_of_numbers = any(name.isdigit() for name in names)  # then a number is a name, and not a sheet's
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_words: dict[str, set[int]] = defaultdict(set)
        for place, name in enumerate(names):
            for spelling in (name, _NAMESAKE.sub("", name)):
                self._by_name[" ".join(spelling.casefold().split())].add(place)
                self._by_words[_words(spelling)].add(place)

    def places(self, name: str) -> set[int]:
        """Return who goes by this name. “Lee, Ann” is Ann Lee, unless someone is called just that."""
        return self._by_name.get(" ".join(name.casefold().split())) or self._by_words.get(_words(name), set())

    def nearest(self, name: str) -> str | None:
        return next(iter(difflib.get_close_matches(name[:200], self.names, n=1)), None)


def _words(name: str) -> str:
    """In any order, and without accents."""
    plain = "".join(each for each in unicodedata.normalize("NFD", name) if not "\u0300" <= each <= "\u036f")
    return " ".join(sorted(plain.casefold().replace(",", " ").replace("’", "'").split()))


def owners_of(table: AnswerTable, names: Sequence[str], sheets: int) -> Owners:
    roster = _Roster(names)
    name_columns = _name_columns(table, roster)
    sheet_column = _sheet_column(table, name_columns)
    written = [_name_in(row, name_columns) for row in table.rows]
    if sheet_column is None and not any(roster.places(name) or _SHEET_NUMBER.fullmatch(name) for name in written):
        by_name = (
            "No name in the answers is on the roster" if names else "The assignment has no roster to find names in"
        )
        raise InputError(f"{by_name}, and no column of sheet numbers is headed “Sheet”.")
    if roster.places(_name_in(table.headings, name_columns)):
        raise InputError("The first row of the answers is a student's. Put headings above it, such as Name, Q1, Q2.")
    columns = [*name_columns, *([] if sheet_column is None else [sheet_column])]
    owners = Owners(columns, ["" if _SHEET_NUMBER.fullmatch(name) else name for name in written])
    claims: dict[int, list[int]] = defaultdict(list)
    for at, (row, name) in enumerate(zip(table.rows, written, strict=True)):
        try:
            claims[_owner(name, "" if sheet_column is None else row[sheet_column], roster, sheets)].append(at)
        except InputError as error:
            owners.unowned[at] = str(error)
            if nearest := roster.nearest(name):
                owners.likely[at] = names.index(nearest)
    for place, claimed in claims.items():
        owners.likely |= dict.fromkeys(claimed, place)
        rows = [at for at in claimed if at not in table.unsettled] or claimed
        lines = labels.listing([str(table.lines[at]) for at in rows])
        if len(rows) > 1:
            owners.doubts[place] = f"The answers were handed in more than once, in rows {lines}."
        elif rows[0] in table.unsettled:
            owners.doubts[place] = f"Row {lines} was left in doubt when the gradebook was written."
        elif _is_shifted(table.rows[rows[0]], len(table.headings), owners.columns):
            owners.doubts[place] = f"Row {lines} seems to have too many cells, perhaps from a decimal comma."
        else:
            owners.row_of[place] = rows[0]
    return owners


def names_on_several_sheets(names: Mapping[int, str]) -> dict[int, str]:
    """Return a sentence by the first of the sheets. With no roster they may be namesakes, so each is marked."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, name in sorted(names.items()):
        places[_words(name)].append(place)
    sheets = {own[0]: [str(place + 1) for place in own] for words, own in places.items() if words and len(own) > 1}
    return {
        first: f"“{labels.shortened(names[first])}” handed in sheets {labels.listing(numbers)}."
        for first, numbers in sheets.items()
    }


def _is_shifted(row: Sequence[str], width: int, student_columns: Sequence[int]) -> bool:
    """Return whether the row runs past the headings, or has an answer such as 0,801 in two cells."""
    pairs = list(pairwise(row))[max(student_columns) :]  # before these, a form has a score of 0 beside a sheet's number
    is_split = any(cell == "0" and re.fullmatch(r"\d{2,}", after) for cell, after in pairs)
    return any(row[width:]) or is_split


def _name_in(row: Sequence[str], columns: Sequence[int]) -> str:
    return " ".join(row[at] for at in columns).strip()


def _name_columns(table: AnswerTable, roster: _Roster) -> list[int]:
    """Return the column, or the two side by side, with most names of the roster. With none, headings decide."""
    width = len(table.headings)
    headed = [[at] for at in range(width) if _ABOUT_A_NAME.search(table.headings[at])]
    pairs = [[at, at + 1] for at in range(width - 1)]
    sheet_column = _sheet_column(table, [at for (at,) in headed])
    candidates = [own for own in (*headed, *([at] for at in range(width)), *pairs) if sheet_column not in own]
    if best := _fullest_of_names(table, candidates, roster):
        return best
    filled = [columns for columns in headed if any(table.column(columns[0]))]
    in_two = [pair for pair in pairs if pair[:1] in filled and pair[1:] in filled]
    is_split = in_two and re.search("first|given|last|family|sur", table.headings[in_two[0][0]], re.I)
    return in_two[0] if is_split else filled[-1] if filled else []  # a form's own question comes after its accounts


def _fullest_of_names(table: AnswerTable, candidates: Sequence[list[int]], roster: _Roster) -> list[int]:
    """Raises InputError if another is nearly as full but names other students, as a column of partners does."""
    named = {tuple(own): [roster.places(_name_in(row, own)) for row in table.rows] for own in candidates}
    best = max(named, key=lambda own: sum(map(bool, named[own])), default=())
    found = sum(map(bool, named.get(best, ())))
    for other, places in named.items() if found else ():
        disagreements = sum(bool(a and b and not a & b) for a, b in zip(named[best], places, strict=True))
        if 2 * disagreements >= found:
            both = labels.listing([table.named(at) for at in sorted({best[0], other[0]})])
            raise InputError(f"{both} each name students on the roster. Delete the one that doesn't say who answered.")
    return list(best) if found else []


def _sheet_column(table: AnswerTable, name_columns: Sequence[int]) -> int | None:
    """A question's heading may speak of the sheet too, so the cells must be mostly sheet numbers."""
    for at, heading in enumerate(table.headings):
        filled = list(filter(None, table.column(at)))
        numbers = [cell for cell in filled if _SHEET_NUMBER.fullmatch(cell)]
        if at not in name_columns and _ABOUT_A_SHEET.search(heading) and 2 * len(numbers) >= max(1, len(filled)):
            return at
    return None


def _owner(name: str, sheet: str, roster: _Roster, sheets: int) -> int:
    """Return the place of a row's student. Where the row has both a name and a sheet number, they must agree."""
    by_name = roster.places(name)
    if not by_name and not sheet and _SHEET_NUMBER.fullmatch(name) and not (roster.is_of_numbers and name.isdigit()):
        name, sheet = "", name
    if name and roster.names and not by_name:
        nearest = roster.nearest(name)
        guess = f" The nearest name is “{nearest}”." if nearest else ""
        raise InputError(f"“{labels.shortened(name)}” is not on the roster.{guess}")
    if sheet:
        number = _SHEET_NUMBER.fullmatch(sheet)
        if not number or not 1 <= int(number[1]) <= sheets:
            raise InputError(f"there is no sheet “{labels.shortened(sheet)}”.")
        if by_name and int(number[1]) - 1 not in by_name:
            raise InputError(f"it gives sheet {number[1]}, but “{name}” had sheet {min(by_name) + 1}.")
        return int(number[1]) - 1
    if len(by_name) > 1:
        raise InputError(f"{len(by_name)} students are called “{name}”, so it needs a sheet number.")
    if not by_name:
        raise InputError("it has no name or sheet number." if roster.names else "it has no sheet number.")
    return min(by_name)
