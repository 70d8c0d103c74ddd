"""Numbers as spreadsheets write them, with either decimal mark and with thousands grouped."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.rows import Cells, PackedTexts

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
# The minus sign, and full-width digits, signs, points and commas.
_ASCII = {ord("−"): "-"} | {ord(character) + 0xFEE0: character for character in "0123456789.,+-"}
_WITHOUT_CURRENCY = str.maketrans("", "", "$€£")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_ONLY_DECIMAL = re.compile(r"-?[0-9]+\.([0-9]{1,2}|[0-9]{4,})")
_MARK = re.compile("[.,]")
_WITH_PERCENTAGE = re.compile(r"([\d., ]*\d) ?\([\d.,]+ ?%\)")
_SAMPLE = 2_000


def plain(text: str, mark: str) -> str | None:
    """The number with a decimal point and no grouping, or None if the text is not a number."""
    if not text.isascii():
        text = text.translate(_ASCII)
    return text.translate(_PLAIN[mark]) if _WRITTEN[mark].fullmatch(text) else None


def is_number(text: str) -> bool:
    return bool(plain(text, ".") or plain(text, ","))


def without_percentage(text: str) -> str:
    """The count in a cell such as "12 (40%)". Any other text comes back as it is."""
    found = _WITH_PERCENTAGE.fullmatch(text.strip())
    return found[1] if found and is_number(found[1]) else text


def decimal_mark(texts: Sequence[str], options: ReadOptions) -> tuple[str, str | None]:
    """A column's decimal mark and, where nothing settles it, a text such as 1,234 that could be read both ways."""
    if options.decimal:
        return options.decimal, None
    if "," not in "".join(texts) and any(map(_ONLY_DECIMAL.fullmatch, texts)):  # the usual case, quickly
        return ".", None
    marked = list(filter(_MARK.search, texts))
    readable = {mark: sum(plain(text, mark) is not None for text in marked[:_SAMPLE]) for mark in ".,"}
    if readable["."] != readable[","]:
        return max(readable, key=readable.__getitem__), None
    doubt = next(filter(_AMBIGUOUS.fullmatch, marked), None)
    if options.separator is None and not any("," in text or text.endswith("0") for text in marked):
        doubt = None  # the numbers of a sheet or a DataFrame
    # Semicolons are what spreadsheets separate with where the comma is the decimal mark.
    return "," if options.separator == ";" else ".", doubt


def floats(texts: Sequence[str], mark: str) -> Array:
    """Each text's number, or NaN."""
    if isinstance(texts, PackedTexts):
        numbers = texts.plain_numbers(mark)
        others = np.flatnonzero(np.isnan(numbers))
        numbers[others] = [_float(texts[at], mark) for at in others.tolist()]
    else:
        numbers = np.array([_float(text, mark) for text in texts], dtype=float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _float(text: str, mark: str) -> float:
    if mark == "." and "_" not in text:
        try:
            return float(text)  # ten times as fast as the pattern
        except ValueError:
            pass
    amount = text.translate(_WITHOUT_CURRENCY).strip()
    if amount.endswith("-") or (amount.startswith("(") and amount.endswith(")")):  # as accountants write a loss
        amount = f"-{amount[:-1].removeprefix('(').strip()}"
    return float(plain(amount, mark) or math.nan)


def amounts(cells: Cells, options: ReadOptions) -> Array:
    """Each row's number as a float, for weighing evidence; 0 where there is none or it is negative."""
    texts = [text.rstrip("% ") for text in cells.texts]
    numbers = floats(texts, decimal_mark(texts, options)[0])
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        numbers[at] = max(0, min(parse_number(texts[at]) or 0, 10**290))  # such as 1/3
    return np.asarray(numbers.clip(0, 1e290)[cells.codes])


def is_amount(text: str) -> bool:
    """Whether the text is a number, a percentage or a fraction."""
    return is_number(text.rstrip("% ")) or parse_number(text) is not None


def rounding_error(texts: Sequence[str], options: ReadOptions) -> float:
    """How far these numbers may be from what they were rounded from: half a unit of their last decimal place."""
    texts = [text.rstrip("% ") for text in texts]
    mark = decimal_mark(texts, options)[0]
    places = max((len((plain(text, mark) or "").partition(".")[2]) for text in texts), default=0)
    return max(0.51 * 10.0**-places, 1e-6)
