"""The comparison of groups that a query, a command or a program asks for."""

from nbexplorer.core.errors import InputError
from nbexplorer.core.grouping import Grouping, Named, first_value
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.query.syntax import Condition, Query
from nbexplorer.core.schema import Schema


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
