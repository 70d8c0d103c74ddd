"""What reading gives back: a table and what was guessed on the way, or an error."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells.options import ColumnRole, ReadOptions


class Bearing(IntEnum):
    """What a notice bears on, in the order in which notices are listed."""

    ANSWERS = auto()  # which cases, variables or class there are
    FORM = auto()  # only how the file is written
    BIN_EDGES = auto()


@dataclass(frozen=True)
class Notice:
    """A guess or a change. The window shows `text`; the command line adds the `flag` that overrides it."""

    text: str
    flag: str
    routine: bool = False  # too ordinary to open the import dialog for
    rule: str = field(default="", compare=False)  # the name of the rule that gave it, if one did
    bearing: Bearing = Bearing.ANSWERS
    column: str = ""  # that it is about, if it is about one

    def __str__(self) -> str:
        return f"{self.text} (To change this: {self.flag})" if self.flag else self.text


def in_order(notices: Iterable[Notice]) -> list[Notice]:
    """What changes an answer comes first, and bin edges come last."""
    return sorted(notices, key=lambda notice: notice.bearing)


class ReadError(InputError):
    """A source can't be read. The window shows `text`; the command line adds the `flag` that may help."""

    def __init__(self, text: str, flag: str = "") -> None:
        super().__init__(f"{text} (See {flag})" if flag else text)
        self.text, self.flag = text, flag


@dataclass(frozen=True)
class ReadColumn:
    name: str
    role: ColumnRole
    edges: tuple[float, ...] = ()


@dataclass(frozen=True)
class AskedRow:
    """A last row whose class is “?”: the case that an exercise asks to classify."""

    asked: str
    evidence: tuple[tuple[str, str], ...]  # variables and their values, as the table spells them


@dataclass(frozen=True)
class Reading:
    table: CountTable
    notices: tuple[Notice, ...]
    columns: tuple[ReadColumn, ...]
    options: ReadOptions  # with the guesses about the layout filled in
    partial: bool  # a preview that stopped before the end
    declared_class: str | None = None  # the variable that the file's format marks as the class
    question: AskedRow | None = None


def reason(error: InputError) -> str:
    """The error's message for the window, without the command line's flag."""
    return error.text if isinstance(error, ReadError) else str(error)


def flag(name: str, *arguments: str) -> str:
    """A flag with its arguments, ready to paste into a shell."""
    return shlex.join([name, *arguments])


def check_values(name: str, count: int) -> None:
    """Refuse a column with too many values, and name the settings that would help."""
    if count > limits.VALUES:
        text = f"Too many values of “{name}”: the limit is {limits.VALUES:,}. Bin the column or leave it out."
        raise ReadError(text, f"{flag('--bins', f'{name}=4')}, {flag('--leave-out', name)}, --records")
