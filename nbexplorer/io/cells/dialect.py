"""The settings that tables and corpora share: separators, encodings and lines to skip."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from nbexplorer.core.basics import limits
from nbexplorer.io.cells.results import ReadError

SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " "}
ENCODINGS = {
    "UTF-8": None,
    "Western (cp1252)": "cp1252",
    "UTF-16": "utf-16",
    "Latin-1": "latin-1",
    "Mac Roman": "mac-roman",
    "Central European (cp1250)": "cp1250",
    "Cyrillic (cp1251)": "cp1251",
    "Greek (cp1253)": "cp1253",
    "Turkish (cp1254)": "cp1254",
    "Japanese (cp932)": "cp932",
    "Chinese (gb18030)": "gb18030",
    "Chinese (big5)": "big5",
    "Korean (cp949)": "cp949",
}


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True  # whether quotation marks enclose cells
    skips_spaces: bool = True  # after a separator. In a sentence they are part of the text

    def reader(self, lines: Iterable[str]) -> Any:
        mark = '"' if self.quoted else None
        return csv.reader(lines, delimiter=self.separator, quotechar=mark, skipinitialspace=self.skips_spaces)


def separator_named(name: str) -> str:
    """The separator that a name such as "tab" stands for. Any other text is returned as it is."""
    return {"\\t": "\t", **{title.lower(): each for title, each in SEPARATORS.items()}}.get(name, name)


def check_separator(separator: str) -> None:
    if len(separator) != 1 or separator in '"\r\n\0':
        raise ReadError("The separator must be one character, and not a quotation mark.", "--separator S")


def check_skip(skip: int | None) -> None:
    if skip is not None:
        limits.check_range("number of lines to skip", skip, 0, limits.SETTING, whole=True)


@contextmanager
def decoding(what: str, encoding: str | None) -> Iterator[str]:
    """The codec to read with. Whatever goes wrong with it gets a message that names the setting."""
    try:
        io.TextIOWrapper(io.BytesIO(), codec := encoding or "utf-8-sig")
    except (LookupError, ValueError):
        raise ReadError(f"There is no encoding “{encoding}”.", "--encoding E") from None
    try:
        yield codec
    except UnicodeEncodeError:  # reading the file only decodes
        raise
    except UnicodeError:
        advice = "Name its encoding: Excel on Windows saves cp1252 or utf-16, and older files are often latin-1."
        raise ReadError(f"{what} is not {encoding or 'UTF-8'} text. {advice}", "--encoding E") from None


def check_is_text(text: str, what: str) -> None:
    if 4 * text.count("\0") > len(text):
        raise ReadError(f"{what} is not text, or its encoding has to be named.", "--encoding E")
