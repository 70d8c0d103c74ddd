"""Queries as data, and their text. They hold names, not codes, so they outlive edits to the table."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

_BARE = re.compile(r"[\w.+-]+")
KEYWORDS = ("and", "or", "not", "in")
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    """`variable relation values`, where the relation is "in", "not in", "<", "<=", ">" or ">="."""

    variable: str
    relation: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        name, values = quoted(self.variable), ", ".join(map(quoted, self.values))
        if self.is_comparison:
            return f"{name} {self.relation} {values}"
        if len(self.values) == 1:
            return f"{name}={values}" if self.relation == "in" else f"{name} != {values}"
        return f"{name} {self.relation} {{{values}}}"

    @property
    def is_comparison(self) -> bool:
        return self.relation not in ("in", "not in")


@dataclass(frozen=True)
class Not:
    part: "Event"

    def __str__(self) -> str:
        return f"not {self.part}" if isinstance(self.part, Condition) else f"not ({self.part})"


@dataclass(frozen=True)
class And:
    parts: tuple["Event", ...]

    def __str__(self) -> str:
        return " and ".join(f"({part})" if isinstance(part, Or) else str(part) for part in self.parts)


@dataclass(frozen=True)
class Or:
    parts: tuple["Event", ...]

    def __str__(self) -> str:
        return " or ".join(map(str, self.parts))


Event = Condition | Not | And | Or
Events = tuple[Event, ...]  # all of them hold


@dataclass(frozen=True)
class Query:
    """P(asked, event | given), for each configuration of the asked variables or for the `top` best.

    With `independent_of`, it is the question whether the asked variables are independent of those.
    """

    asked: tuple[str, ...] = ()
    event: Events = ()
    given: Events = ()
    top: int | None = None
    by: tuple[str, ...] = ()  # given each configuration of these variables in turn
    independent_of: tuple[str, ...] = ()
    is_star: bool = False  # written P(* | …): `asked` is every variable that the rest of the query leaves open

    def __str__(self) -> str:
        asked = ["*"] if self.is_star else map(quoted, self.asked)
        left = ", ".join([*asked, *_terms(self.event, alone=not self.asked)])
        conditions = ", ".join([*map(quoted, self.by), *_terms(self.given, alone=not self.by)])
        right = f" | {conditions}" if conditions else ""
        if self.independent_of:
            return f"{left} ⊥ {', '.join(map(quoted, self.independent_of))}{right}"
        prefix = {None: "", 1: "argmax "}.get(self.top, f"top {self.top} ")
        return f"{prefix}P({left or '?'}{right})"

    @property
    def is_blank(self) -> bool:
        """Whether nothing is asked yet."""
        return not self.asked and (not self.event or self.top is not None)

    @property
    def variables(self) -> list[str]:
        return list(
            dict.fromkeys([*self.asked, *self.independent_of, *variables_in(self.event + self.given), *self.by])
        )

    @property
    def listed(self) -> tuple[str, ...]:
        """The variables for whose every configuration the answer has a row."""
        return () if self.independent_of else self.by + self.asked

    @property
    def is_by_group(self) -> bool:
        """Whether the answer has a row for each group."""
        return bool(self.by) and not self.independent_of

    def with_star_among(self, names: Iterable[str]) -> "Query":
        """With any * standing for those of the variables that the query gives no single value."""
        if not self.is_star:
            return self
        plain = [each for each in self.event + self.given if isinstance(each, Condition)]
        fixed = {*self.by, *(each.variable for each in plain if each.relation == "in" and len(each.values) == 1)}
        return replace(self, asked=tuple(name for name in names if name not in fixed))

    def renamed(self, new: Callable[[str], str]) -> "Query":
        """With each variable under its new name."""
        query = self.rewritten(lambda condition: replace(condition, variable=new(condition.variable)))
        asked, by, others = (tuple(map(new, names)) for names in (self.asked, self.by, self.independent_of))
        return replace(query, asked=asked, by=by, independent_of=others)

    def rewritten(self, change: Callable[[Condition], Event | None]) -> "Query":
        """With each condition changed, or dropped where `change` gives None."""
        return replace(self, event=_rewrite_all(self.event, change), given=_rewrite_all(self.given, change))


def quoted(label: str) -> str:
    """The label as a query must spell it."""
    if _BARE.fullmatch(label) and label.casefold() not in KEYWORDS:
        return label
    return '"' + label.replace("\\", "\\\\").replace('"', '\\"') + '"'


def events_text(events: Events) -> str:
    return ", ".join(_terms(events, alone=True))


def conditions_in(events: Iterable[Event]) -> Iterator[Condition]:
    for event in events:
        if isinstance(event, Condition):
            yield event
        else:
            yield from conditions_in([event.part] if isinstance(event, Not) else event.parts)


def variables_in(events: Iterable[Event]) -> list[str]:
    return list(dict.fromkeys(condition.variable for condition in conditions_in(events)))


def negation(event: Event) -> Event:
    return event.part if isinstance(event, Not) else Not(event)


def flattened(kind: type[And] | type[Or], events: Iterable[Event]) -> Events:
    """The events, with any that is itself of this kind replaced by its parts."""
    return tuple(part for event in events for part in (event.parts if isinstance(event, kind) else [event]))


def combined(kind: type[And] | type[Or], events: Iterable[Event]) -> Event:
    parts = flattened(kind, events)
    return parts[0] if len(parts) == 1 else kind(parts)


def _terms(events: Events, alone: bool) -> list[str]:
    """Each event as text. An "or" between commas gets brackets, which it doesn't need but which spare a doubt."""
    bare = alone and len(events) == 1
    return [f"({event})" if isinstance(event, Or) and not bare else str(event) for event in events]


def _rewrite_all(events: Events, change: Callable[[Condition], Event | None]) -> Events:
    return flattened(And, filter(None, (_rewrite(event, change) for event in events)))


def _rewrite(event: Event, change: Callable[[Condition], Event | None]) -> Event | None:
    if isinstance(event, Condition):
        return change(event)
    if isinstance(event, Not):
        part = _rewrite(event.part, change)
        return None if part is None else negation(part)
    parts = list(filter(None, (_rewrite(part, change) for part in event.parts)))
    return combined(type(event), parts) if parts else None
