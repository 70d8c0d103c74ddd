"""Keeping formulas in left-to-right order when their names are in Hebrew or Arabic.

Unicode lays out neighbouring right-to-left words, and the signs between them, as one right-to-left run, which swaps
the sides of P(A | B). Invisible isolates around each name prevent that. They are for display only.
"""

import re

START, END = "\u2067", "\u2069"  # right-to-left isolate, and the end of an isolate

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_SIGNS = "=|≠≤≥<>→"
_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_FORMULA = re.compile(rf"[{_SIGNS}]|P\(")
# From a right-to-left letter to the last such letter or digit before a sign, a bracket or a Latin word.
_NAME = re.compile(rf"[{_RIGHT_TO_LEFT}](?:[^{_SIGNS}(){{}},:;·A-Za-z\n]*[{_RIGHT_TO_LEFT}\d])?")


def for_display(text: str) -> str:
    """Return a formula or an English sentence with its names isolated. Right-to-left prose is left as it is."""
    if text.isascii() or not _LETTER.search(text):
        return text
    is_english = len(_LATIN_LETTER.findall(text)) > len(_LETTER.findall(text))
    if is_english or _FORMULA.search(text) or START in text or END in text:
        return isolated(text)
    return text


def isolated(text: str) -> str:
    """Return the text with isolates around each right-to-left name."""
    return _NAME.sub(rf"{START}\g<0>{END}", plain(text))


def plain(text: str) -> str:
    """Return the text without isolates."""
    return text.replace(START, "").replace(END, "")
