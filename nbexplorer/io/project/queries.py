"""Queries as JSON. Unlike a query's text, its record can be unfinished, or name something that is now gone.

A query is {"asked": [names], "event": [events], "given": [events], "top": k or null}. It may have "by": [names] for a
row for each group, "independent_of": [names], and "star": true for `*`. An event is {"variable", "relation", "values"},
{"not": event}, {"and": [events]} or {"or": [events]}. A relation is "in", "not in", "<", "<=", ">" or ">=".
"""

from nbexplorer.core.basics import limits
from nbexplorer.core.query.syntax import COMPARISONS, And, Condition, Event, Events, Not, Or, Query
from nbexplorer.io.project.records import Record, check, optional, required

_RELATIONS = ("in", "not in", *COMPARISONS)
_DEEPEST = 3 * limits.QUERY_DEPTH + 3  # a level of brackets can hold an "or" of "and"s of "not"s


def to_record(query: Query) -> Record:
    return {
        "asked": query.asked,
        "event": events_to_record(query.event),
        "given": events_to_record(query.given),
        "top": query.top,
        "by": query.by,
        "independent_of": query.independent_of,
        "star": query.is_star,
    }


def from_record(record: object) -> Query:
    asked = required(record, "asked", tuple[str, ...])
    check(len(set(asked)) == len(asked), "asked")
    top = optional(record, "top", int)
    check(top is None or 1 <= top <= limits.TOP, "top")
    by = optional(record, "by", tuple[str, ...]) or ()
    check(len({*asked, *by}) == len(asked) + len(by), "by")
    others = optional(record, "independent_of", tuple[str, ...]) or ()
    check(len({*asked, *by, *others}) == len(asked) + len(by) + len(others), "independent_of")
    event, given = events_from(record, "event"), events_from(record, "given")
    is_star = bool(optional(record, "star", bool))
    check(not others or (asked and not (event or top or is_star)), "independent_of")
    return Query(asked, event, given, top, by, others, is_star)


def events_to_record(events: Events) -> list[Record]:
    return [_event_to_record(event) for event in events]


def _event_to_record(event: Event) -> Record:
    if isinstance(event, Condition):
        return {"variable": event.variable, "relation": event.relation, "values": event.values}
    if isinstance(event, Not):
        return {"not": _event_to_record(event.part)}
    word = "and" if isinstance(event, And) else "or"
    return {word: events_to_record(event.parts)}


def events_from(record: object, key: str, depth: int = 0) -> Events:
    return tuple(_event_from_record(each, depth) for each in required(record, key, list))


def _event_from_record(record: object, depth: int) -> Event:
    check(depth <= _DEEPEST, "event")
    if negated := optional(record, "not", dict):
        return Not(_event_from_record(negated, depth + 1))
    for word, kind in (("and", And), ("or", Or)):
        if parts := optional(record, word, list):
            check(len(parts) > 1, word)
            return kind(events_from(record, word, depth + 1))
    relation = required(record, "relation", str)
    check(relation in _RELATIONS, "relation")
    values = required(record, "values", tuple[str, ...])
    check(values, "values")
    return Condition(required(record, "variable", str), relation, values)
