"""The students' names, typed, pasted or in a file."""

import csv
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.cells.escaping import unescape
from nbexplorer.io.cells.sources import has_cells, read_cells, read_text

_WHOLE_NAME = {"name", "names", "student", "students", "student name", "full name"}
_PART_OF_NAME = {"first name", "given name", "last name", "family name", "surname"}
_NOT_A_STUDENT = "Points Possible"  # the second row of a Canvas gradebook
_LONGEST_NAME = 200
_LONGEST_LINE = 100_000


def read_roster(path: Path) -> list[str]:
    if has_cells(path):
        names = _names(cells for _line, cells in read_cells(path).rows)
    else:
        names = parse_roster(read_text(path, None))
    if not names:
        raise InputError(f"There are no names in “{path.name}”.")
    return names


def parse_roster(text: str) -> list[str]:
    """Return the name on each line. Under a heading such as "Name" or "Surname", other columns are left out."""
    first_line = text.lstrip().partition("\n")[0]
    separator = next((each for each in "\t;" if each in first_line), ",")
    lines = text.splitlines()
    limits.check(max(map(len, lines), default=0), _LONGEST_LINE, "characters in a line of a roster")
    # Each line is read alone, so that a stray quote can't swallow the students after it.
    return _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)


def checked_names(names: Sequence[str]) -> list[str]:
    """Return the names on one line each, with a number after any that repeats."""
    limits.check(len(names), limits.STUDENTS, "students")
    limits.check(max(map(len, names), default=0), _LONGEST_NAME, "characters in a student's name")
    return labels.distinct(map(labels.clean, names))


def _names(lines: Iterable[Sequence[str]]) -> list[str]:
    cleaned = ([unescape(labels.clean(cell)) for cell in line] for line in lines)
    rows = list(islice(filter(any, cleaned), limits.STUDENTS + 3))  # enough to tell that there are too many
    headings = [cell.casefold().replace("_", " ") for cell in rows[0]] if rows else []
    whole = [at for at, heading in enumerate(headings) if heading in _WHOLE_NAME]
    parts = [at for at, heading in enumerate(headings) if heading in _PART_OF_NAME]
    columns = whole[:1] if whole and not parts else sorted(whole + parts)
    if columns:
        names = [" ".join(row[at] for at in columns if at < len(row)).strip() for row in rows[1:]]
    else:
        names = [", ".join(filter(None, row)) for row in rows]
    return checked_names([name for name in names if name and name != _NOT_A_STUDENT])
