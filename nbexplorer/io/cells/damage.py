"""Telling a damaged file from a fault in the program, which must not be blamed on the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbexplorer.io.cells.results import ReadError


class DamagedFileError(Exception):
    """What is wrong inside a file, for a message that adds the file's name."""


@contextmanager
def as_damage(*kinds: type[Exception]) -> Iterator[None]:
    """Take these errors for damage. Enclose only the call that parses the bytes, and name only what bad bytes cause."""
    try:
        yield
    except kinds as error:
        raise DamagedFileError(str(error) or "its parts don't fit together") from error


def crashed_on(path: Path) -> ReadError:
    """The message for a compiled library's crash, which does not show whether it or the file is at fault."""
    advice = "If the program that made the file still opens it, save it there as CSV. If not, it is damaged."
    return ReadError(f"The library that reads “{path.name}” crashed. {advice}")
