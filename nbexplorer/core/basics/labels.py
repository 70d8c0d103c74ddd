"""Names and values as users write them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError

_BREAKS = re.compile("[\x00-\x1f\x7f-\xa0\u2028\u2029\u202f]+")
_IDLE_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w)\.$")
_INVISIBLE = re.compile("[\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


def clean(text: str) -> str:
    """One line with no spaces around it and accents composed, so that what looks the same is the same."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _BREAKS.sub(" ", _INVISIBLE.sub("", text)))
    return text.strip()


def loosely(text: str) -> str:
    """A spelling that "Yes", "yes" and "Yes." have in common, as do "2" and "2.0"."""
    return _IDLE_ENDING.sub("", unicodedata.normalize("NFKC", text)).casefold()


def checked(text: str, what: str, taken: Iterable[str] = ()) -> str:
    """The cleaned text, if it can name a new `what`: "variable" or "value"."""
    label = clean(text)
    if not label:
        raise InputError(f"A {what} needs a name.")
    limits.check(len(label), limits.LABEL_LENGTH, f"characters in a {what}")
    if label in taken:
        raise InputError(f"There is already a {what} “{label}”.")
    return label


def match(text: str, labels: Sequence[str]) -> str | None:
    """The label that `text` means. Letter case is ignored where that is unambiguous."""
    if text in labels:
        return text
    folded = clean(text).casefold()
    alike = [label for label in labels if label.casefold() == folded]
    if clean(text) in alike:
        return clean(text)
    return alike[0] if len(alike) == 1 else None


def suggestion(text: str, labels: Sequence[str], most: int = 8) -> str:
    """A sentence that offers the nearest label, or else lists some."""
    folded = text.casefold()
    alike = [label for label in labels if label.casefold() == folded]
    if alike:
        return f"Letter case matters here: {listing(alike, 'or')}."
    by_fold = {label.casefold(): label for label in labels}
    nearest = difflib.get_close_matches(folded[: limits.LABEL_LENGTH], by_fold, n=1)
    return f"Did you mean “{by_fold[nearest[0]]}”?" if nearest else f"Choose from {listing(labels, 'or', most)}."


def check_choice(what: str, name: object, choices: Collection[str]) -> None:
    """The choices are the program's own names, which can't be seen in the data, so the error lists them all."""
    if not (isinstance(name, str) and name in choices):
        raise InputError(f"There is no {what} “{name}”. {suggestion(str(name), list(choices), len(choices))}")


def listing(items: Sequence[str], word: str = "and", most: int = 8) -> str:
    """“a, b and c”, cut short when there are many."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def assignment(name: str, value: str) -> str:
    """“Outlook=sunny”. A value that starts with a sign is quoted, or age=<=30 would puzzle."""
    return f'{name}="{value}"' if value.startswith(tuple("<>=≤≥≠!")) else f"{name}={value}"


def assignments(names: Sequence[str], values: Sequence[str]) -> str:
    """“Outlook=sunny, Wind=weak”."""
    return ", ".join(map(assignment, names, values))


def first_few(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """“a, b, …”: the first `most` items, with dots in place of any others."""
    return separator.join([*items[:most], "…"] if len(items) > most else items)


def shortened(name: str, most: int = 48) -> str:
    """The name, with dots in its middle if it is too long for a sentence. A value stands at its end."""
    return name if len(name) <= most else f"{name[: most // 2].rstrip()}…{name[1 - most // 2 :].lstrip()}"


def counted(number: int, noun: str) -> str:
    """“1 row”, “2,000 rows”."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def distinct(headings: Iterable[str]) -> list[str]:
    """The headings, with a number added to any that repeats an earlier one."""
    seen: dict[str, None] = {}
    for heading in headings:
        candidate, number = heading, 1
        while candidate in seen:
            number += 1
            candidate = f"{heading} ({number})"
        seen[candidate] = None
    return list(seen)
