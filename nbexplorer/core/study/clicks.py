"""What clicking on the variables' cards does to the query, and how the cards reflect it."""

from dataclasses import replace
from enum import Enum, StrEnum, auto

from nbexplorer.core.data import bins, measurements
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.boxes import boxes_of, in_bins, is_a_number
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.syntax import Condition, Events, Query, variables_in
from nbexplorer.core.study.state import Study, Task


class Role(StrEnum):
    ASK = "Ask"
    GIVEN = "Given"
    IGNORE = "Ignore"


class Mark(Enum):
    """The part that one value plays in the query."""

    NONE = auto()
    ASKED = auto()
    OBSERVED = auto()
    EXCLUDED = auto()  # by another value being observed
    RULED_OUT = auto()


def role_of(query: Query, name: str) -> Role:
    if name in (*query.asked, *query.independent_of, *variables_in(query.event)):
        return Role.ASK
    return Role.GIVEN if name in (*variables_in(query.given), *query.by) else Role.IGNORE


def marks(study: Study, column: int) -> list[Mark]:
    schema, name = study.schema, study.schema.names[column]
    given, event = _own(study.query.given, name), _own(study.query.event, name)
    possible, asked = _allowed(given, schema, column), _allowed(event, schema, column)

    def mark(code: int) -> Mark:
        if code not in possible:
            return Mark.EXCLUDED if _picked(given) else Mark.RULED_OUT
        if event and code in asked:
            return Mark.ASKED
        if event:
            return Mark.NONE if _picked(event) else Mark.RULED_OUT
        return Mark.OBSERVED if _picked(given) else Mark.NONE

    return [mark(code) for code in range(schema.sizes[column])]


def click(study: Study, column: int, code: int, rule_out: bool = False) -> Study:
    """Pick a value or rule it out; doing so again takes it back. An asked variable's value is asked, not observed."""
    name = study.schema.names[column]
    query = _ungrouped(study.query, name)
    role = role_of(query, name)
    if role is Role.ASK:
        query = replace(query, independent_of=())  # a value is asked for its probability
    asks = study.task is Task.EVALUATE or (study.task is Task.CONDITION and role is Role.ASK)
    events = query.event if asks else query.given
    toggled = _toggled(_own(events, name), study.schema, column, code, rule_out)
    events = _in_table_order(tuple(e for e in events if e not in _own(events, name)) + toggled, study.schema)
    asked = tuple(other for other in query.asked if other != name)
    if not asks:
        still_open = rule_out or not toggled
        if query.top and not asked:  # a completion needs something to complete
            asked = tuple(other for other in study.schema.names if other not in variables_in(events))[:1]
        return replace(study, query=replace(query, asked=query.asked if still_open else asked, given=events))
    if not toggled and (study.task is Task.CONDITION or not (asked or events)):
        asked = _names_in_order({*asked, name}, study.schema)
    return replace(study, query=replace(query, asked=asked, event=events))


def click_node(study: Study, column: int, code: int, rule_out: bool = False) -> Study:
    """A click in the graph is always evidence. If that settles all that was asked, another variable is asked about."""
    if study.task is Task.COMPLETE:
        return click(study, column, code, rule_out)
    query, names, name = study.query, study.schema.names, study.schema.names[column]
    if role_of(query, name) is Role.ASK:
        asked = tuple(other for other in (*query.asked, *query.independent_of) if other != name)
        event = tuple(each for each in query.event if name not in variables_in([each]))
        query = replace(query, asked=asked, event=event, independent_of=())
    study = click(replace(study, task=Task.CONDITION, query=query), column, code, rule_out)
    if study.query.asked or study.query.event:
        return study
    settled = {*study.query.by, *(other for other in names if _picked(_own(study.query.given, other)))}
    still_open = tuple(other for other in (name, study.class_name, *reversed(names)) if other not in settled)
    return replace(study, query=replace(study.query, asked=still_open[:1]))


def ask_about(study: Study, column: int, also: bool = False) -> Study:
    """Ask about one variable, given the evidence on the others. With `also`, it joins or leaves those asked about."""
    name = study.schema.names[column]
    if also:
        return set_role(study, column, Role.IGNORE if role_of(study.query, name) is Role.ASK else Role.ASK)
    given = tuple(event for event in study.query.given if name not in variables_in([event]))
    return replace(study, task=Task.CONDITION, query=Query((name,), given=given))


def number_of(study: Study, column: int) -> float | None:
    """The exact number that the evidence gives a measurement, if it does."""
    own = _own(study.query.given, study.schema.names[column])
    if len(own) == 1 and isinstance(own[0], Condition) and is_a_number(own[0], study.schema):
        return bins.number_in(own[0].values[0])
    return None


def set_number(study: Study, column: int, number: float | None) -> Study:
    """Give a measurement a number as evidence, or take its evidence back. If it is asked, ask for the number's bin."""
    schema, variable = study.schema, study.schema.variables[column]
    if number is None:
        return set_role(study, column, Role.IGNORE) if _own(study.query.given, variable.name) else study
    value = value_named(bins.float_text(number), variable)
    if study.task is Task.EVALUATE or role_of(study.query, variable.name) is Role.ASK:
        is_picked = _picked(_own(study.query.event, variable.name)) == (value,)
        if study.task is not Task.COMPLETE:
            return study if is_picked else click(study, column, variable.codes[value])
        study = click(study, column, variable.codes[value])  # it stops being completed
    query = _ungrouped(study.query, variable.name)
    others = tuple(event for event in query.given if event not in _own(query.given, variable.name))
    exact = Condition(variable.name, "in", (bins.float_text(number),))
    return replace(study, query=replace(query, given=_in_table_order((*others, exact), schema)))


def set_typed(study: Study, column: int, text: str) -> Study:
    """Act on what was typed into a measurement's box: a number, nothing, or one of its values, such as a bin."""
    number, variable = bins.number_in(text), study.schema.variables[column]
    if number is not None or not text.strip():
        return set_number(study, column, number)
    return click(study, column, variable.codes[value_named(text.strip(), variable)])


def set_role(study: Study, column: int, role: Role) -> Study:
    """Have a variable asked, given or ignored. A value that is picked moves with it."""
    query, schema, name = study.query, study.schema, study.schema.names[column]
    if role is role_of(query, name):
        return study
    if query.independent_of and Role.ASK not in (role, role_of(query, name)):
        by = (*query.by, name) if role is Role.GIVEN else _ungrouped(query, name).by
        given = tuple(event for event in query.given if name not in variables_in([event]))
        return replace(study, query=replace(query, by=by, given=given))
    own = _own(query.event, name) or _own(query.given, name)
    asked = tuple(other for other in query.asked if other != name)
    event, given = (tuple(e for e in side if name not in variables_in([e])) for side in (query.event, query.given))
    if role is Role.GIVEN:
        given += own or (Condition(name, "in", (_first_guess(study, column),)),)
    elif role is Role.ASK and own and study.task is not Task.COMPLETE:
        event += own
    elif role is Role.ASK:
        asked = _names_in_order({*asked, name}, schema)
    task = Task.CONDITION if given and study.task is Task.EVALUATE else study.task
    event, given = _in_table_order(event, schema), _in_table_order(given, schema)
    is_star = query.is_star and role is not Role.IGNORE
    query = Query(asked, event, given, query.top, _ungrouped(query, name).by, is_star=is_star)
    return replace(study, task=task, query=in_bins(query, schema))


def set_task(study: Study, task: Task) -> Study:
    """Turn the query into the nearest one of another kind, keeping the values that are picked."""
    query, schema = study.query, study.schema
    if task is study.task:
        return study
    asked, event, given = query.asked, query.event, query.given
    if query.is_star:  # a distribution over all of them would be too long to list
        asked = (study.class_name,) if study.class_name in asked else asked[:1]
    if task is Task.EVALUATE:
        event, given = _in_table_order(event + given, schema), ()
    elif study.task is Task.EVALUATE:
        # What was evaluated becomes the evidence, except for the target.
        asked = asked or (study.class_name,)
        given = tuple(e for e in event if not set(variables_in([e])) & set(asked))
        event = tuple(e for e in event if e not in given)
        asked = tuple(name for name in asked if name not in variables_in(event))
    if task is Task.COMPLETE:
        asked, event = _names_in_order({*asked, *variables_in(event)}, schema), ()
    query = Query(asked, event, given, 1 if task is Task.COMPLETE else None)
    return replace(study, task=task, query=in_bins(query, schema))


def most_probable_explanation(study: Study) -> Study:
    """Ask for the most probable values of all the variables that the evidence leaves open."""
    return study.asking(Query(given=study.query.given, top=1, is_star=True))


def clear(study: Study) -> Study:
    """Take back every value, and ask about the class."""
    return replace(study, query=Query((study.class_name,), top=study.query.top))


def _first_guess(study: Study, column: int) -> str:
    """The value that a variable takes when it is made given: its first, or a measurement's median."""
    if column in study.schema.measured and (median := measurements.median(study.cases.table, column)) is not None:
        return bins.float_text(median)
    return study.schema.variables[column].values[0]


def _ungrouped(query: Query, name: str) -> Query:
    return replace(query, by=tuple(other for other in query.by if other != name))


def _own(events: Events, name: str) -> Events:
    """The events that are about this variable alone."""
    return tuple(event for event in events if variables_in([event]) == [name])


def _allowed(own: Events, schema: Schema, column: int) -> frozenset[int]:
    """The codes of a variable that satisfy the events about it."""
    return frozenset().union(*(schema.allowed(box, column) for box in boxes_of(own, schema)))


def _picked(own: Events) -> tuple[str, ...]:
    """The values, if the events name those that hold rather than rule others out."""
    return own[0].values if len(own) == 1 and isinstance(own[0], Condition) and own[0].relation == "in" else ()


def _toggled(own: Events, schema: Schema, column: int, code: int, rule_out: bool) -> Events:
    """What is said of one variable after a click on one of its values."""
    variable = schema.variables[column]
    value = variable.values[code]
    ruled_out = set() if len(_picked(own)) == 1 else set(range(len(variable))) - _allowed(own, schema, column)
    if not rule_out and (_picked(own) or code not in ruled_out):
        return () if _picked(own) == (value,) else (Condition(variable.name, "in", (value,)),)
    values = tuple(variable.values[other] for other in sorted(ruled_out ^ {code}))
    return (Condition(variable.name, "not in", values),) if values else ()


def _in_table_order(events: Events, schema: Schema) -> Events:
    return tuple(sorted(events, key=lambda event: schema.index[variables_in([event])[0]]))


def _names_in_order(names: set[str], schema: Schema) -> tuple[str, ...]:
    return tuple(sorted(names, key=schema.index.__getitem__))
