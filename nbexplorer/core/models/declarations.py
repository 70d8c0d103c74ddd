"""Declaring a setting once, as a field of a frozen dataclass.

Its flag, its keyword, its control, its key in a project, its description and what a rename does to it all follow.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Flag, auto
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeVar

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.schema import Schema

T = TypeVar("T")
Auto = Literal["auto"]
AUTO: Auto = "auto"  # in place of a value: choose it by cross-validation
ALL = "all"  # in place of the name of a measurement
Rename = Callable[[str], str]


class Place(Flag):
    """Where a setting is offered without any code of its own."""

    NOWHERE = 0
    FLAG = auto()
    KEYWORD = auto()
    PANEL = auto()
    COMMANDS = FLAG | KEYWORD
    EVERYWHERE = COMMANDS | PANEL


class SettingType:
    """What a setting holds. This base is for what the program works out, and nobody types."""

    may_be_auto: bool = False

    def check(self, value: Any, noun: str) -> None:
        """Raise InputError for a value that is out of range."""

    def text(self, value: Any) -> str:
        return str(value)

    def renamed(self, value: Any, new: Rename) -> Any:
        return value

    def within(self, value: Any, schema: Schema) -> Any:
        """What is left of the value after an edit to the variables."""
        return value


class Switch(SettingType):
    def text(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Bounded(SettingType):
    """A number within a range."""

    low: float
    high: float = limits.SETTING
    whole: bool = False
    zero: str = ""  # a word to show for 0

    def check(self, value: Any, noun: str) -> None:
        limits.check_range(noun, value, self.low, self.high, self.whole)

    def text(self, value: float) -> str:
        return f"{value:g}"


@dataclass(frozen=True)
class PseudoCount(SettingType):
    """An exact number that is not negative."""

    may_be_auto: bool = False

    def text(self, value: Fraction) -> str:
        return count_text(value)


@dataclass(frozen=True)
class OneOf(SettingType):
    options: Mapping[str, str]  # each one's title, by its key

    def check(self, value: Any, noun: str) -> None:
        labels.check_choice(noun, value, self.options)


@dataclass(frozen=True)
class Typed(SettingType):
    """Text in a form of its own. `read` raises InputError for any other."""

    read: Callable[[str], object]
    example: str

    def check(self, value: Any, noun: str) -> None:
        if not isinstance(value, str):
            raise InputError(f"Give the {noun} as text, such as “{self.example}”.")
        self.read(value)


class OneVariable(SettingType):
    def renamed(self, value: str, new: Rename) -> str:
        return new(value)

    def within(self, value: str, schema: Schema) -> str | None:
        return value if value in schema.index else None


@dataclass(frozen=True)
class Variables(SettingType):
    may_be_auto: bool = False

    def text(self, value: tuple[str, ...]) -> str:
        return labels.listing(value) or "none"

    def renamed(self, value: tuple[str, ...], new: Rename) -> tuple[str, ...]:
        return tuple(map(new, value))

    def within(self, value: tuple[str, ...], schema: Schema) -> tuple[str, ...]:
        return tuple(name for name in value if name in schema.index)


class Measurements(Variables):
    """Variables whose numbers are kept."""

    def within(self, value: tuple[str, ...], schema: Schema) -> tuple[str, ...]:
        return tuple(name for name in value if schema.index.get(name) in schema.measured)


class Arcs(SettingType):
    def renamed(self, value: tuple[tuple[str, str], ...], new: Rename) -> tuple[tuple[str, str], ...]:
        return tuple((new(source), new(target)) for source, target in value)

    def within(self, value: tuple[tuple[str, str], ...], schema: Schema) -> tuple[tuple[str, str], ...]:
        return tuple(arc for arc in value if schema.index.keys() >= set(arc))


@dataclass(frozen=True)
class Setting:
    default: Any
    type: SettingType
    label: str  # beside its control
    about: str = ""  # its tooltip, and its line in --help
    places: Place = Place.EVERYWHERE
    noun: str = ""  # in an error message, if the label won't do
    alias: str = ""  # for its flag and its key in a project, if its name won't do
    phrase: str | None = None  # how it is described when it is not the default; {} is its value, and "" says nothing
    name: str = ""  # of its field

    @property
    def key(self) -> str:
        return self.alias or self.name

    @property
    def flag(self) -> str:
        return f"--{self.key.replace('_', '-')}"

    def check(self, value: Any) -> None:
        if value is not None or self.default is not None:
            self.type.check(value, self.noun or self.label.lower())

    def described(self, value: Any) -> str:
        if value == self.default:
            return ""
        text = self.type.text(value)
        return f"{self.label.lower()}: {text}" if self.phrase is None else self.phrase.format(text)


def setting(default: T, type: SettingType, label: str, about: str = "", **details: Any) -> T:
    """A dataclass's field. The `details` are the other fields of `Setting`."""
    return field(default=default, metadata={"setting": Setting(default, type, label, about, **details)})


@cache
def declared(group: type, place: Place = Place.NOWHERE) -> dict[str, Setting]:
    """The settings of a dataclass by name: all of them, or those that are offered in this place."""
    every = (replace(each.metadata["setting"], name=each.name) for each in fields(group) if "setting" in each.metadata)
    return {each.name: each for each in every if place in each.places}


def check(group: Any) -> None:
    for name, each in declared(group.__class__).items():
        each.check(getattr(group, name))


def with_stated(group: T, stated: Mapping[str, Any]) -> T:
    """With those of the stated values that are this group's in place of its own."""
    own: Any = group
    changed: T = replace(own, **{name: stated[name] for name in declared(own.__class__) if name in stated})
    return changed


def renamed(group: T, new: Rename) -> T:
    """With each variable under its new name."""
    return with_stated(group, {each.name: each.type.renamed(value, new) for each, value in _values(group)})


def within(group: T, schema: Schema) -> T:
    """Without the variables that an edit has removed, or whose numbers it has dropped."""
    return with_stated(group, {each.name: each.type.within(value, schema) for each, value in _values(group)})


def phrases(group: Any, without: Collection[str] = ()) -> list[str]:
    """A few words on each setting that is not at its default."""
    every = (each.described(value) for each, value in _values(group) if each.name not in without)
    return [phrase for phrase in every if phrase]


def _values(group: Any) -> list[tuple[Setting, Any]]:
    every = ((each, getattr(group, name)) for name, each in declared(group.__class__).items())
    return [(each, value) for each, value in every if value is not None]
