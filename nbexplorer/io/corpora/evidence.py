"""What the rules look for in a column: its name, how much it repeats, and how many words it has."""

import re
from collections.abc import Collection, Sequence

from nbexplorer.core.text.settings import WordOptions
from nbexplorer.core.text.tokens import tokenize

_LABEL_NAME = re.compile(
    r"(.*[ _.-])?(labels?|class([ _]?(index|name))?|category|sentiment|target|topic|polarity|intent|spam)|y|type", re.I
)
_TEXT_NAME = re.compile(
    r"(.*[ _.-])?(texts?|message|document|review|sentence|body|content|tweet|comment|sms|e-?mail|subject)", re.I
)
_LOOKED_AT = 500  # characters of a cell


def is_label_name(name: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(name))


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name))


def repeats(column: Sequence[str], times: int = 2) -> bool:
    """Whether the column's values occur at least so many times each, on average."""
    return 0 < len(set(column)) * times <= len(column)


def are_classes(column: Sequence[str], classes: Collection[str]) -> bool:
    """Whether at least half of the column's cells name one of the classes."""
    known = {name.casefold() for name in classes}
    return 2 * sum(cell.casefold() in known for cell in column) >= len(column)


def distinct_words(column: Sequence[str]) -> int:
    """The number of different words in a column. Those with digits don't count, or dates would pass for text."""
    words = {word for cell in column for word in cell[:_LOOKED_AT].split()}
    return sum(not any(map(str.isdigit, word[:8])) for word in words)


def word_count(cell: str) -> int:
    """The number of words near the start of a cell."""
    return len(tokenize(cell[:_LOOKED_AT], WordOptions()))
