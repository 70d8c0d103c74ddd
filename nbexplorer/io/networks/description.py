"""A network as a file states it, before any checking. Every format is read into this."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.networks.formats import Position

Numbers = Sequence[str]  # as written
_COORDINATE = re.compile(r"-?\d{1,9}(\.\d*)?", re.ASCII)
_POSITION_PROPERTY = re.compile(r'[\s"]*position[\s"=]*\(([^()]*)\)', re.IGNORECASE)


@dataclass
class DeclaredNode:
    name: str
    values: Sequence[str]
    position: Position | None = None
    own_names: str = ""  # the record of names that were changed for the file; see names.py


@dataclass
class DeclaredTable:
    """A variable's probabilities. A labelled row counts first, then the unlabelled numbers, then the default."""

    child: str
    parents: Sequence[str]
    labelled: list[tuple[Sequence[str], Numbers]] = field(default_factory=list)  # the parents' values, and the row
    unlabelled: Sequence[Numbers] = ()  # in the file's own groups, with the last parent changing faster than the first
    child_slowest: bool = False  # among the unlabelled numbers; otherwise it changes fastest
    default: Numbers | None = None
    outcomes: Sequence[str] = ()  # of a deterministic variable, its value in each row


@dataclass
class Description:
    nodes: list[DeclaredNode] = field(default_factory=list)
    tables: list[DeclaredTable] = field(default_factory=list)
    rows_are_weights: bool = False  # they may add up to anything
    notices: list[str] = field(default_factory=list)


def quoted(text: str) -> str:
    """A file's text as a message shows it: on one line, and cut short."""
    return f"“{labels.clean(text[:60])}{'…' if len(text) > 60 else ''}”"


def refuse_other_nodes(others: Sequence[tuple[str, str]], remedy: str = "") -> None:
    """Raise InputError if there are any `others`: the kinds and names of the nodes that are not plain chance nodes."""
    if others:
        nodes = labels.listing([f"the {kind[:20]} node {quoted(name)}" for kind, name in others])
        fault = f"Only chance nodes with a table of probabilities can be read, and this file has {nodes}."
        raise InputError(f"{fault} {remedy}".strip())


def split_numbers(text: str) -> Numbers:
    return text.replace(",", " ").split()


def coordinates(text: str, count: int) -> list[float] | None:
    """The numbers in the text, if it is just so many. A position that makes no sense is no reason to refuse a file."""
    numbers = split_numbers(text)
    if len(numbers) == count and all(map(_COORDINATE.fullmatch, numbers)):
        return [float(number) for number in numbers]
    return None


def position_among(properties: Sequence[str]) -> Position | None:
    """The position that a BIF or XMLBIF property such as “position = (20, 40)” gives."""
    for text in properties:
        if (found := _POSITION_PROPERTY.match(text)) and (point := coordinates(found[1], 2)):
            return point[0], point[1]
    return None
