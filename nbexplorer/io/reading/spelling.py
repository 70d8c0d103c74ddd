"""The separators and encodings that users can name, for tables and for corpora."""

from nbexplorer.io.reading.results import ReadError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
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


def separator_named(name: str) -> str:
    """A character stands for itself."""
    return {**SEPARATORS, "\\t": "\t"}.get(name, name)


def check_separator(separator: str) -> None:
    if len(separator) != 1 or separator in '"\r\n\0':
        raise ReadError("The separator must be one character, and not a quotation mark.", "--separator S")
