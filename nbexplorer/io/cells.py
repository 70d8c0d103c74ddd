"""Keeping users' text from running as a formula when a spreadsheet opens or pastes it."""

import re

_FORMULA = re.compile(r"'*(?:[=@]|[+-](?!\d*\.?\d+(?:[eE][+-]?\d+)?$).)")


def escape(text: str) -> str:
    """An apostrophe goes before what would start a formula. A signed number or a lone sign needs none."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    """The inverse of `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
