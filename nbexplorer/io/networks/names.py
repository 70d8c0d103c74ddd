"""Changing the names that a format can't hold, and getting them back.

What a format can hold is what pgmpy, pyAgrum and bnlearn read rightly. So BIF and NET keep to ASCII: pyAgrum refuses or
drops other letters.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote_plus, unquote_plus

from nbexplorer.io.networks.description import DeclaredNode

OWN_NAMES = "nbexplorer_names"  # marks the records of changed names, which other programs pass over

# Without these, “<50K” and “>50K” would differ only by a number added to one of them.
_SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "pct", "&": "and"}
_MINUS = re.compile(r"(?<!\w)[-−](?=\d|$)")
_RANGE = re.compile(r"(?<=\d)\s?[-–]\s?(?=\d)")
_LIKENESSES = str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "Ae", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "≤": "<=", "≥": ">=", "–": "-", "−": "-"}
)


@dataclass(frozen=True)
class AllowedNames:
    """The names that a format can hold. Each pattern must allow a plain word such as x_1."""

    variable: re.Pattern[str]
    value: re.Pattern[str]
    ignores_case: bool = False  # whether a program takes the variables Age and age for one


def fitted(names: Sequence[str], allowed: re.Pattern[str], noun: str, ignore_case: bool = False) -> list[str]:
    """The names, with each that is not allowed changed to one that is, and that no other has.

    A name of which nothing is left becomes the `noun` and its number, such as value_2.
    """
    owners = {name.casefold(): name for name in reversed(names) if allowed.fullmatch(name)}
    taken, result = set(owners), []
    for number, name in enumerate(names, 1):
        if not allowed.fullmatch(name) or (ignore_case and owners[name.casefold()] != name):
            stem = _nearest_allowed(name, allowed) or f"{noun}_{number}"
            name = stem
            suffix = number
            while name.casefold() in taken:
                name = f"{stem}_{suffix}"
                suffix += 1
            taken.add(name.casefold())
        result.append(name)
    return result


def record_of(written: Sequence[str], own: Sequence[str]) -> str:
    """A variable's name and then its values, each as “written:own”, in signs that upset no program's parser."""
    pairs = (f"{_escaped(new)}:{_escaped(old)}" for new, old in zip(written, own, strict=True))
    return ",".join(pairs) if list(written) != list(own) else ""


def records_in(text: str) -> dict[str, str]:
    """The records that follow OWN_NAMES in a comment on the whole network, by each variable's name in the file."""
    return {_unescaped(record.partition(":")[0]): record for record in text.partition(OWN_NAMES)[2].split()}


def restored(node: DeclaredNode) -> DeclaredNode:
    """The node under the names in its record. One that another program has changed since stays as it is."""
    pairs = [entry.partition(":") for entry in node.own_names.strip(' "').split(",")]
    name, *values = [(_unescaped(written), _unescaped(own)) for written, _, own in pairs]
    own_values = {written: own for written, own in values if own}
    return replace(
        node,
        name=name[1] if name[0] == node.name and name[1] else node.name,
        values=[own_values.get(value, value) for value in node.values],
    )


def _escaped(name: str) -> str:
    """As in a web address, but with $ for %, which starts a comment in NET."""
    return quote_plus(name).replace("%", "$")


def _unescaped(text: str) -> str:
    return unquote_plus(text.replace("$", "%"))


def _nearest_allowed(name: str, allowed: re.Pattern[str]) -> str | None:
    for spelling in (name, _in_ascii(name)):
        word = _as_word(spelling)
        for candidate in (spelling, word, f"x{word}" if word[:1].isdigit() else f"{word}_", word.upper()):
            if word and allowed.fullmatch(candidate) and allowed.fullmatch(f"{candidate}_2"):
                return candidate
    return None


def _as_word(name: str) -> str:
    """Letters, digits and underscores alone: “18 to <65” becomes 18_to_lt_65."""
    name = _MINUS.sub(" minus ", _RANGE.sub(" to ", name))
    for sign, word in _SIGNS.items():
        name = name.replace(sign, f" {word} ")
    return "_".join(re.findall(r"[^\W_]+", name))


def _in_ascii(name: str) -> str:
    """The name in ASCII: accents are removed, and a character with no likeness there becomes a space."""
    letters = unicodedata.normalize("NFKD", name.translate(_LIKENESSES))
    return "".join(each if each.isascii() else " " for each in letters if not unicodedata.combining(each)).strip()
