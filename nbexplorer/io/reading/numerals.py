"""Numbers as spreadsheets write them, with either decimal mark and with thousands grouped."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.ratios import Array
from nbexplorer.io.reading.options import ReadOptions

# Groups of two are Indian: 12,34,567.
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}([{other} '’]\d{{2,3}})*[{other} '’]\d{{3}}|(?=[{mark}]\d))"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SAMPLE = 2_000


def plain(text: str, mark: str) -> str | None:
    """The number with a decimal point and no grouping, or None if the text is not a number."""
    text = text.replace("−", "-")
    return text.translate(_PLAIN[mark]) if _WRITTEN[mark].fullmatch(text) else None


def is_number(text: str) -> bool:
    return bool(plain(text, ".") or plain(text, ","))


def decimal_mark(texts: Sequence[str], options: ReadOptions) -> tuple[str, str | None]:
    """A column's decimal mark and, where nothing settles it, a text such as 1,234 that could be read both ways."""
    if options.decimal:
        return options.decimal, None
    marked = [text for text in texts if "." in text or "," in text]
    lead = sum(bool(plain(text, ".")) - bool(plain(text, ",")) for text in marked[:_SAMPLE])
    if lead:
        return "." if lead > 0 else ",", None
    doubt = next(filter(_AMBIGUOUS.fullmatch, marked), None)
    if options.separator is None and not any("," in text or text.endswith("0") for text in marked):
        doubt = None  # the numbers of a sheet or a DataFrame
    # Semicolons are what spreadsheets separate with where the comma is the decimal mark.
    return "," if options.separator == ";" else ".", doubt


def floats(texts: Sequence[str], mark: str) -> Array:
    """Each text's number, or NaN."""
    numbers = np.array([_float(text, mark) for text in texts], dtype=float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _float(text: str, mark: str) -> float:
    if mark == "." and "_" not in text:
        try:
            return float(text)  # ten times as fast as the pattern
        except ValueError:
            pass
    return float(plain(text.strip().strip("$€£ "), mark) or math.nan)


def float_text(number: float) -> str:
    """The shortest text that reads back as this number."""
    return str(number + 0).removesuffix(".0")
