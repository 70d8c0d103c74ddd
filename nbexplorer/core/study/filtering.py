"""A filter: an event that says which cases are learned from. It deletes nothing."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.data.table import NOT_COUNTS, CountTable, Data, Filter
from nbexplorer.core.query.boxes import allowed_codes, boxes_of, column_of
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.query.syntax import (
    COMPARISONS,
    And,
    Condition,
    Event,
    Events,
    Not,
    Or,
    Query,
    combined,
    conditions_in,
    events_text,
)


def parse_filter(text: str, data: Data) -> Events:
    """The filter that a text such as “Sex=female, Age < 18” means. An empty text is no filter."""
    if not text.strip():
        return ()
    if not data.has_whole_cases:
        raise InputError("A filter chooses among cases, and this data lists none. Give it as evidence in the query.")
    if not data.has_sample_size:
        raise InputError(f"{NOT_COUNTS}, so there are no cases to filter. Give it as evidence in the query.")
    where = parse_events(text, data)
    if hidden := [each.variable for each in conditions_in(where) if data.index[each.variable] in data.hidden]:
        raise InputError(f"“{hidden[0]}” is hidden, so no case is known to have it. Give it as evidence in the query.")
    return where


def check_leaves_cases(where: Events, data: Data) -> None:
    if where and not filtered(data, where).total:
        raise InputError(f"No case has {events_text(where)}.")


def filtered(data: Data, where: Events) -> Data:
    """The cases in which the events are known to hold. The variables keep all their values."""
    return _filtered(data.counts(), where) if where else data


@lru_cache(maxsize=2)  # the same table until the data or the filter changes, so that views can tell that nothing did
def _filtered(table: CountTable, where: Events) -> CountTable:
    holds, fails = _truth(And(where), table)
    counts = table.head_count, table.take(~holds & ~fails).head_count
    filter_ = Filter(events_text(where), *counts, partial(rows_where, where), partial(_boxes_where, where))
    return replace(table.take(holds), filter=filter_).at_effective_size()


def chosen_values(where: Events, name: str) -> tuple[str, ...]:
    """The values that the filter lists for a variable."""
    return next((event.values for event in where if isinstance(event, Condition) and _lists(event, name)), ())


def toggled(where: Events, name: str, value: str) -> Events:
    """The filter with one more of a variable's values let in or, if it is listed already, with one fewer."""
    chosen = chosen_values(where, name)
    values = tuple(other for other in chosen if other != value) if value in chosen else (*chosen, value)
    rest = tuple(event for event in where if not _lists(event, name))
    return (*rest, Condition(name, "in", values)) if values else rest


def _lists(event: Event, name: str) -> bool:
    return isinstance(event, Condition) and (event.variable, event.relation) == (name, "in")


def rows_where(where: Iterable[Event], table: CountTable) -> Array:
    """Which rows satisfy all the events."""
    return _truth(And(tuple(where)), table)[0]


def check_still_applies(where: Events, data: Data) -> None:
    """Refuse an edit that takes away what the filter names, since other cases would come in unnoticed."""
    if where and not data.has_whole_cases:
        raise InputError(f"The filter {events_text(where)} needs the cases. Remove the filter first.")
    for condition in conditions_in(where):
        try:
            _truth(condition, data.table.take(slice(0)))
        except QueryError:
            raise _outdated(where) from None


def check_same_cases(where: Events, before: Data, after: Data) -> None:
    """Refuse to merge values that the filter tells apart."""
    if where and before.table.listed_total != after.table.listed_total:
        raise _outdated(where)


def _outdated(where: Events) -> InputError:
    return InputError(f"The filter {events_text(where)} would no longer mean the same cases. Remove the filter first.")


def _truth(event: Event, table: CountTable) -> tuple[Array, Array]:
    """The rows in which the event holds, and those in which it fails. Where a missing cell decides, it does neither."""
    if isinstance(event, Condition):
        return _truth_of_condition(event, table)
    if isinstance(event, Not):
        holds, fails = _truth(event.part, table)
        return fails, holds
    each_holds, each_fails = zip(*(_truth(part, table) for part in event.parts), strict=True)
    if isinstance(event, And):
        return np.logical_and.reduce(each_holds), np.logical_or.reduce(each_fails)
    return np.logical_or.reduce(each_holds), np.logical_and.reduce(each_fails)


def _truth_of_condition(condition: Condition, table: CountTable) -> tuple[Array, Array]:
    column = column_of(condition.variable, table)
    codes, known = table.columns[column], table.columns[column] != ABSENT
    if column not in table.numbers:
        holds = np.isin(codes, list(allowed_codes(condition, table.variables[column])))
    else:
        is_listed = np.logical_or.reduce(
            [_rows_with(table, column, condition.relation, each) for each in condition.values]
        )
        holds = ~is_listed if condition.relation == "not in" else is_listed
        known = ~np.isnan(table.numbers[column]) if condition.is_comparison else known
    return holds & known, ~holds & known


# A measurement is judged by its numbers, so that moving the edges of its bins lets no case in or out.


def _bounds(relation: str, value: str) -> list[tuple[str, float]]:
    """The comparisons that a number must pass to be a value, or on one side of it. A word has none."""
    number, bin_ = bins.number_in(value), bins.interval(value)
    if relation in ("in", "not in"):
        if bin_:
            return [(">=", bin_.low), ("<", bin_.high)]
        return [] if number is None else [(">=", number), ("<=", number)]
    if bin_:
        return [("<" if "<" in relation else ">=", bin_.low if relation in ("<", ">=") else bin_.high)]
    if number is None:
        raise QueryError(f"“{relation}” needs a number, not “{value}”.")
    return [(relation, number)]


def _rows_with(table: CountTable, column: int, relation: str, value: str) -> Array:
    if bounds := _bounds(relation, value):
        return np.asarray(
            np.logical_and.reduce([COMPARISONS[sign](table.numbers[column], end) for sign, end in bounds])
        )
    variable = table.variables[column]
    return np.isin(table.columns[column], list(allowed_codes(Condition(variable.name, "in", (value,)), variable)))


def outliving_bins(query: Query, schema: Schema) -> Query:
    """With any bin that a measurement no longer has put as a range of numbers, so that the query means what it did."""

    def restated(condition: Condition) -> Event:
        if schema.index.get(condition.variable) not in schema.measured:
            return condition
        variable = schema.variable(condition.variable)
        if all(value in variable.codes or not bins.interval(value) for value in condition.values):
            return condition
        if bins.EVERY_NUMBER in condition.values and not condition.is_comparison:  # which no range can say
            words = (value for value in condition.values if not bins.interval(value))
            return replace(condition, values=(*bins.labels_for(bins.edges_of(variable.values)), *words))
        return _by_numbers(condition, schema)

    return query.rewritten(restated).rewritten(lambda condition: condition)  # the second drops needless brackets


def _boxes_where(where: Events, schema: Schema) -> list[Box]:
    return boxes_of(tuple(_by_numbers(event, schema) for event in where), schema)


def _by_numbers(event: Event, schema: Schema) -> Event:
    """The event with the bins that it names, which may be gone by now, as ranges of numbers."""
    if isinstance(event, Not):
        return Not(_by_numbers(event.part, schema))
    if not isinstance(event, Condition):
        return type(event)(tuple(_by_numbers(part, schema) for part in event.parts))
    if column_of(event.variable, schema) not in schema.measured:
        return event
    listed = combined(Or, (_value_by_numbers(event.variable, event.relation, value) for value in event.values))
    return Not(listed) if event.relation == "not in" else listed


def _value_by_numbers(name: str, relation: str, value: str) -> Event:
    if not (bounds := _bounds(relation, value)):
        return Condition(name, "in", (value,))
    if ("<", -math.inf) in bounds or (">=", math.inf) in bounds:
        return Or(())  # which never holds
    return And(tuple(Condition(name, sign, (bins.float_text(end),)) for sign, end in bounds if math.isfinite(end)))
