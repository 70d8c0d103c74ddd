"""Conditions in few words: a value stands alone where that can't be misread."""

from collections import Counter
from functools import lru_cache

from nbexplorer.core.basics import labels
from nbexplorer.core.data.schema import Box, Schema, Variable
from nbexplorer.core.explain.worked_fractions import box_events
from nbexplorer.core.query.syntax import Condition, Event, Events, Or, quoted

_MOST_NAMED = 6
_SAY_NOTHING_ALONE = frozenset({"yes", "no", "true", "false", "none"})  # as in “the rows with no”


def short_events(schema: Schema, events: Events) -> str:
    """Such as “Sunny, Cool”."""
    return ", ".join(_bare_value(schema, event) or _in_full(event, len(events)) for event in events)


def named(events: Events) -> str:
    """Such as “Free=Y, Caps=N”, cut short where there are many."""
    return labels.first_few([_in_full(event, len(events)) for event in events], _MOST_NAMED)


def in_symbols(schema: Schema, box: Box) -> str:
    """A box as it stands inside P(…)."""
    return short_events(schema, box_events(schema, box))


def in_words(schema: Schema, box: Box) -> str:
    """A box as it stands in a sentence."""
    words = []
    for event in box_events(schema, box):
        value = _bare_value(schema, event)
        words.append(value if value and value.casefold() not in _SAY_NOTHING_ALONE else str(event))
    return ", ".join(words)


def _in_full(event: Event, among: int) -> str:
    return f"({event})" if isinstance(event, Or) and among > 1 else str(event)


def _bare_value(schema: Schema, event: Event) -> str | None:
    """The event's one value, if it is a word that no other variable has."""
    if isinstance(event, Condition) and event.relation == "in" and len(event.values) == 1:
        return quoted(event.values[0]) if event.values[0] in _telling_values(schema.variables) else None
    return None


@lru_cache(maxsize=1)
def _telling_values(variables: tuple[Variable, ...]) -> frozenset[str]:
    owners = Counter(value for variable in variables for value in variable.values)
    return frozenset(value for value, count in owners.items() if count == 1 and len(value) > 1 and value[0].isalpha())
