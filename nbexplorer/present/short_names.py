"""Shortening long names so that they can still be told apart."""

from collections.abc import Sequence

_LONG = 24  # characters


def told_apart(names: Sequence[str]) -> list[str]:
    """Return the names, with dots in place of the first words that a long name shares with another.

    A survey's questions often differ only in a few words in the middle, which are the ones that eliding would drop.
    """
    return [_shortened(name, names) if len(name) > _LONG else name for name in names]


def _shared_words(first: list[str], second: list[str]) -> int:
    """Return how many words the two names start with in common."""
    count = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        count += 1
    return count


def _shortened(name: str, names: Sequence[str]) -> str:
    words = name.split(" ")
    shared = max((_shared_words(words, other.split(" ")) for other in names if other != name), default=0)
    if not 2 < shared < len(words):
        return name
    return "…" + " ".join(words[shared:])
