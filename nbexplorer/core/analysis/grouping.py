"""Which variables are cross-tabulated, and which groups compared. All are named, so that the choice outlives edits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import bins
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.query.syntax import Condition, Query

Named = tuple[str, str]  # a variable and one of its values


class Crossing(NamedTuple):
    """The variables of a cross-tab. None leaves the rows to the data, and the columns to the class."""

    rows: str | None = None
    columns: str | None = None
    stratifier: str | None = None

    def renamed(self, new: Callable[[str], str]) -> "Crossing":
        return Crossing(*(name and new(name) for name in self))

    def within(self, schema: Schema) -> "Crossing":
        """What is left after an edit."""
        return Crossing(*(name if name in schema.index else None for name in self))


@dataclass(frozen=True)
class Grouping:
    outcome: Named
    group: Named  # it is set against all the other values of its variable
    stratifier: str | None = None

    @property
    def crossing(self) -> Crossing:
        return Crossing(self.group[0], self.outcome[0], self.stratifier)

    def between(self, schema: Schema, group: str, outcome: str, stratifier: str | None) -> "Grouping":
        """With these variables. One that was the group's or the outcome's already keeps its value."""
        kept = {named[0]: named for named in (self.outcome, self.group)}
        return Grouping(
            kept.get(outcome, first_value(schema, outcome)), kept.get(group, first_value(schema, group)), stratifier
        )

    def renamed(self, new: Callable[[str], str]) -> "Grouping":
        """With each variable under its new name."""
        outcome, group = ((new(name), value) for name, value in (self.outcome, self.group))
        return Grouping(outcome, group, self.stratifier and new(self.stratifier))

    def with_values_replaced(self, variable: str, new: Mapping[str, str]) -> "Grouping":
        def renamed(name: str, value: str) -> Named:
            return name, new.get(value, value) if name == variable else value

        return replace(self, outcome=renamed(*self.outcome), group=renamed(*self.group))

    def within(self, schema: Schema) -> "Grouping | None":
        """What is left after an edit: nothing if the outcome or the group is gone."""
        outcome, group = _surviving(self.outcome, schema), _surviving(self.group, schema)
        if outcome is None or group is None:
            return None
        return Grouping(outcome, group, self.stratifier if self.stratifier in schema.index else None)


def _surviving(named: Named, schema: Schema) -> Named | None:
    """A bin that a measurement no longer has gives way to the one that holds its middle, or to that at the same end."""
    name, value = named
    if name not in schema.index:
        return None
    variable = schema.variable(name)
    if value not in variable.codes and schema.index[name] in schema.measured and (gone := bins.interval(value)):
        value = bins.holding(float(np.nan_to_num((gone.low + gone.high) / 2)), variable.values) or value
    return (name, value) if value in variable.codes else None


def first_value(schema: Schema, name: str) -> Named:
    return name, schema.variable(name).values[0]


def grouping_asked(schema: Schema, query: Query) -> Grouping | None:
    """The comparison that a query such as P(Admit=Admitted | Gender, Dept) asks for, if it asks for one."""
    if query.given or len(query.by) not in (1, 2):
        return None
    match query.asked + query.event:
        case [str(name)]:
            outcome = first_value(schema, name)
        case [Condition(name, "in", [value])]:
            outcome = name, value
        case _:
            return None
    if outcome[0] in query.by:
        return None
    group, *stratifier = query.by
    return Grouping(outcome, first_value(schema, group), *stratifier).within(schema)


def grouping_named(schema: Schema, outcome: str, group: str, stratifier: str | None) -> Grouping:
    """The comparison of an outcome such as "Admit=Admitted" for a group such as "Gender=Male"."""

    def named(text: str) -> Named:
        boxes = boxes_of(parse_events(text, schema), schema)
        cells = [(column, code) for box in boxes for column, codes in box.items() for code in codes]
        if len(cells) != 1:
            raise InputError(f"“{text}” must give one variable one value, as in Gender=Male.")
        column, code = cells[0]
        return schema.names[column], schema.variables[column].values[code]

    return Grouping(named(outcome), named(group), None if stratifier is None else schema.names[schema.find(stratifier)])


def optional_grouping(
    schema: Schema, outcome: str | None, group: str | None, stratifier: str | None
) -> Grouping | None:
    """The grouping that is named, or None if no part of one is."""
    if (outcome, group, stratifier) == (None, None, None):
        return None
    if outcome is None or group is None:
        raise InputError("To compare groups, give both an outcome and a group.")
    return grouping_named(schema, outcome, group, stratifier)
