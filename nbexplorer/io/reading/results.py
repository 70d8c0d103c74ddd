"""What reading gives back: a table and what was guessed on the way, or an error."""

import shlex
from dataclasses import dataclass

from nbexplorer.core.errors import InputError
from nbexplorer.core.table import CountTable
from nbexplorer.io.reading.options import ReadOptions, Role


@dataclass(frozen=True)
class Notice:
    """A guess or a change. The window shows `text`; the command line adds the `flag` that overrides it."""

    text: str
    flag: str
    routine: bool = False  # too ordinary to open the import dialog for

    def __str__(self) -> str:
        return f"{self.text} (To change this: {self.flag})" if self.flag else self.text


class ReadError(InputError):
    """A source can't be read. The window shows `text`; the command line adds the `flag` that may help."""

    def __init__(self, text: str, flag: str = "") -> None:
        super().__init__(f"{text} (See {flag})" if flag else text)
        self.text, self.flag = text, flag


@dataclass(frozen=True)
class ReadColumn:
    name: str
    role: Role
    edges: tuple[float, ...] = ()


@dataclass(frozen=True)
class Reading:
    table: CountTable
    notices: tuple[Notice, ...]
    columns: tuple[ReadColumn, ...]
    options: ReadOptions  # with the guesses about the layout filled in
    partial: bool  # a preview that stopped before the end


def reason(error: InputError) -> str:
    """For the window: without the command line's flag."""
    return error.text if isinstance(error, ReadError) else str(error)


def flag(name: str, *arguments: str) -> str:
    """A flag with its arguments, ready to paste into a shell."""
    return shlex.join([name, *arguments])
