"""From events to disjoint boxes, which is all that a model has to understand."""

import bisect
import math
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from nbexplorer.core.basics import budget, labels, limits, progress
from nbexplorer.core.basics.errors import QueryError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data import bins, ranges, spans
from nbexplorer.core.data.schema import Box, Schema, Variable, VariableKind, only
from nbexplorer.core.query.names import value_named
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
)

_FEW_ALTERNATIVES = 20  # up to here each part of an "or" gets its own term in the working

_BYTES_PER_CONDITION = 80  # in a box, and in the copies that splitting it makes


def allowed_codes(condition: Condition, variable: Variable) -> frozenset[int]:
    """The values that satisfy the condition."""
    if condition.is_comparison:
        return _compared(condition, variable)
    for value in condition.values:
        if value not in variable.codes:
            raise QueryError(f"{variable.name} has no value “{value}”.")
    codes = frozenset(variable.codes[value] for value in condition.values)
    return codes if condition.relation == "in" else frozenset(range(len(variable))) - codes


def _compared(condition: Condition, variable: Variable) -> frozenset[int]:
    """Numbers and ranges compare by size, and other ordered values by their place. A blank is on neither side."""
    holds, text = COMPARISONS[condition.relation], condition.values[0]
    bound = parse_number(text)
    if bound is not None and variable.numbers:
        return _by_size(variable.numbers, variable.alphabetical.tolist(), condition.relation, bound)
    edges = bins.edges_of(variable.values)
    if bound is not None and edges:
        return _whole_bins(condition, variable, edges)
    if bound is not None and variable.ranges:
        return _whole_ranges(condition, variable)
    if variable.numbers or (edges and text not in variable.codes):
        raise QueryError(f"“{condition.relation}” needs a number, not “{text}”.")
    if variable.kind is not VariableKind.ORDERED and not variable.ranges:
        example = Condition(variable.name, "in", variable.values[:1])
        raise QueryError(
            f"“{condition.relation}” needs ordered values. Name them, as in {example}, or make {variable.name} ordered."
        )
    places = {code: place for place, code in enumerate(variable.ranges or variable.known)}
    if variable.codes.get(text) not in places:
        listed = [variable.values[code] for code in places]
        raise QueryError(f"{variable.name} has no value “{text}” to compare with. {labels.suggestion(text, listed)}")
    return frozenset(code for code, place in places.items() if holds(place, places[variable.codes[text]]))


def _by_size(numbers: Sequence[Fraction], ascending: list[int], relation: str, bound: Fraction) -> frozenset[int]:
    search = bisect.bisect_left if relation in ("<", ">=") else bisect.bisect_right
    place = search(ascending, bound, key=numbers.__getitem__)
    return frozenset(ascending[:place] if "<" in relation else ascending[place:])


def _edge(relation: str, number: float) -> float:
    """The least number on the upper side of a comparison."""
    return number if relation in ("<", ">=") else ranges.just_above(number)


def _whole_ranges(condition: Condition, variable: Variable) -> frozenset[int]:
    """The ranges on one side of a number. One that lies on both sides is refused."""
    edge = _edge(condition.relation, bins.number_in(condition.values[0]) or 0)
    for code, (low, high) in variable.ranges.items():
        if low < edge < high:
            example = replace(condition, values=(variable.values[code],))
            raise QueryError(f"{condition} cuts the range “{variable.values[code]}”. Name a range, as in {example}.")
    is_below = "<" in condition.relation
    return frozenset(code for code, numbers in variable.ranges.items() if (numbers.low < edge) == is_below)


def _whole_bins(condition: Condition, variable: Variable, edges: Sequence[float]) -> frozenset[int]:
    """The bins on one side of an edge. The counts can't say how a bin divides, so any other range is refused."""
    bound = bins.number_in(condition.values[0]) or 0
    if bound not in edges or condition.relation not in ("<", ">="):
        listed = labels.listing([bins.float_text(edge) for edge in edges], most=20)
        nearest = bins.float_text(min(edges, key=lambda edge: abs(edge - bound)))
        example = Condition(variable.name, "<" if "<" in condition.relation else ">=", (nearest,))
        cut = f"{condition} cuts the bin “{bins.holding(bound, variable.values)}”."
        more_edges = f"{variable.name}={','.join(map(bins.float_text, sorted({*edges, bound})))}"
        cure = f"Records can be read with an edge there: --bins {shlex.quote(more_edges)}"
        raise QueryError(f"{cut} Use < or >= with an edge of the bins ({listed}), as in {example}. {cure}")
    holds = COMPARISONS[condition.relation]
    return frozenset(code for code, numbers in bins.intervals(variable.values).items() if holds(numbers.low, bound))


def sides_of(condition: Condition, schema: Schema) -> tuple[frozenset[int], frozenset[int]]:
    """What the condition allows its variable, and what it rules out. A measurement's may cut through its bins."""
    column = column_of(condition.variable, schema)
    variable, everything = schema.variables[column], frozenset(range(schema.sizes[column]))
    number = bins.number_in(condition.values[0]) if column in schema.measured else None
    if number is None or not (condition.is_comparison or is_a_number(condition, schema)):
        allowed = allowed_codes(condition, variable)
        return allowed, everything - allowed
    numeric = bins.intervals(variable.values).keys()
    if not condition.is_comparison:
        return spans.within(numeric, number, number, variable.values), everything
    edge = _edge(condition.relation, number)
    sides = [(-math.inf, edge), (edge, math.inf)]
    inside, outside = sides if "<" in condition.relation else reversed(sides)
    return spans.within(numeric, *inside, variable.values), spans.within(everything, *outside, variable.values)


def is_a_number(condition: Condition, schema: Schema) -> bool:
    """Whether it gives a measurement one exact number."""
    if (
        condition.relation != "in"
        or len(condition.values) > 1
        or column_of(condition.variable, schema) not in schema.measured
    ):
        return False
    value = condition.values[0]
    return value not in schema.variable(condition.variable).codes and bins.number_in(value) is not None


def all_in_bins(query: Query, schema: Schema) -> Query:
    """With each exact number of a measurement replaced by its bin."""

    def binned(condition: Condition) -> Condition:
        if condition.variable not in schema.index or not is_a_number(condition, schema):
            return condition
        return replace(condition, values=(value_named(condition.values[0], schema.variable(condition.variable)),))

    return query.rewritten(binned)


def in_bins(query: Query, schema: Schema) -> Query:
    """An exact number has a density but no probability. So unless it is plain evidence, it stands for its bin."""
    if not schema.measured:
        return query
    rewritten = all_in_bins(query, schema)
    plain = [own if isinstance(own, Condition) else new for own, new in zip(query.given, rewritten.given, strict=True)]
    return replace(rewritten, given=tuple(plain))


def boxes_of(events: Events, schema: Schema) -> list[Box]:
    """Disjoint boxes whose union is where all the events hold."""
    splitter = _Splitter(schema)
    boxes: list[Box] = [{}]
    # Plain conditions first: they never add a box, and they cut down what the others must split.
    for event in sorted(events, key=lambda event: not isinstance(event, Condition)):
        boxes, _ = splitter.split(event, boxes)
    return boxes


def enclosing_box(boxes: Sequence[Box]) -> Box:
    """The smallest box that holds them all."""
    shared = [column for column in (boxes[0] if boxes else ()) if all(column in box for box in boxes)]
    return {column: frozenset().union(*(box[column] for box in boxes)) for column in shared}


def intersections(first: Sequence[Box], second: Sequence[Box], schema: Schema) -> Iterator[Box]:
    """The boxes in which two events both hold."""
    for a in first:
        progress.report()
        for b in second:
            shared = {at: spans.common(a[at], b[at], schema.variables[at].values) for at in a.keys() & b.keys()}
            if all(shared.values()):
                yield {**a, **b, **shared}


def column_of(name: str, schema: Schema) -> int:
    """The column of a query's variable, which an edit may have removed since."""
    if name not in schema.index:
        raise QueryError(f"There is no variable “{name}”.")
    return schema.index[name]


def check_names(query: Query, schema: Schema) -> None:
    for name in (*query.asked, *query.independent_of, *query.by):
        column_of(name, schema)
    for condition in conditions_in(query.event + query.given):
        column = column_of(condition.variable, schema)
        if column in schema.measured:
            sides_of(condition, schema)
        else:
            allowed_codes(condition, schema.variables[column])


def _united(alternatives: Events, schema: Schema) -> Events:
    """The parts of a long "or", with those that name values of one variable made into one."""
    if len(alternatives) <= _FEW_ALTERNATIVES:
        return alternatives
    values: dict[str, list[str]] = {}
    others = []
    for part in alternatives:
        if isinstance(part, Condition) and part.relation == "in" and not is_a_number(part, schema):
            values.setdefault(part.variable, []).extend(part.values)
        else:
            others.append(part)
    return (*(Condition(name, "in", tuple(own)) for name, own in values.items()), *others)


def _by_first_value(alternatives: Events, schema: Schema) -> tuple[int, dict[int, Event]] | None:
    """Of a long list such as “(A=x and …) or (A=y and …) or …”: A's column, and for each of its codes what must follow.

    Parts that begin with different values can't overlap, so they need not be tried against each other.
    """
    if len(alternatives) <= _FEW_ALTERNATIVES:
        return None
    name, rests = None, dict[str, list[Event]]()
    for part in alternatives:
        match part:
            case And((Condition(variable, "in", (value,)), *rest)) if name in (None, variable):
                name = variable
                rests.setdefault(value, []).append(combined(And, rest))
            case _:
                return None
    if name is None or (column := column_of(name, schema)) in schema.measured:
        return None
    codes = schema.variables[column].codes
    return (column, {codes[v]: combined(Or, own) for v, own in rests.items()}) if rests.keys() <= codes.keys() else None


def _check_parts(count: int) -> None:
    limits.check(count, limits.EVENT_PARTS, "separate parts in this event", "Simplify it.")


class _Splitter:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def split(self, event: Event, boxes: Sequence[Box]) -> tuple[list[Box], list[Box]]:
        """The parts of the boxes where the event holds, and where it doesn't."""
        progress.report()
        if isinstance(event, Condition):
            return self._split_by(event, boxes)
        if isinstance(event, Not):
            inside, outside = self.split(event.part, boxes)
            return outside, inside
        if isinstance(event, Or) and (cases := _by_first_value(event.parts, self._schema)):
            return self._split_by_cases(*cases, boxes)
        # Each part of an "and" settles some boxes as false, each part of an "or" as true. The rest go on.
        undecided: list[Box] = list(boxes)
        decided: list[Box] = []
        conditions = 0  # in the decided boxes. Each part of an "or" repeats that those before it failed
        for part in event.parts if isinstance(event, And) else _united(event.parts, self._schema):
            inside, outside = self.split(part, undecided)
            undecided, settled = (inside, outside) if isinstance(event, And) else (outside, inside)
            decided += settled
            conditions += sum(map(len, settled))
            budget.check("Simplify the event.", memory=conditions * _BYTES_PER_CONDITION)
            _check_parts(len(decided) + len(undecided))
        return (undecided, decided) if isinstance(event, And) else (decided, undecided)

    def _split_by_cases(
        self, column: int, rests: Mapping[int, Event], boxes: Sequence[Box]
    ) -> tuple[list[Box], list[Box]]:
        """As `split`, where the event holds if the variable has one of some codes, and that code's event holds."""
        inside: list[Box] = []
        outside: list[Box] = []
        for box in boxes:
            codes = self._schema.allowed(box, column)
            for code in sorted(codes & rests.keys()):
                holding, failing = self.split(rests[code], [{**box, column: only(code)}])
                inside += holding
                outside += failing
                _check_parts(len(inside) + len(outside))
            if others := codes.difference(rests):
                outside.append({**box, column: others})
        return inside, outside

    def _split_by(self, condition: Condition, boxes: Sequence[Box]) -> tuple[list[Box], list[Box]]:
        column = column_of(condition.variable, self._schema)
        allowed, ruled_out = sides_of(condition, self._schema)
        values = self._schema.variables[column].values
        everything = frozenset(range(self._schema.sizes[column]))
        inside: list[Box] = []
        outside: list[Box] = []
        for box in boxes:
            codes = box.get(column, everything)
            for side, part in ((inside, allowed), (outside, ruled_out)):
                if part := spans.common(codes, part, values):
                    side.append({**box, column: part})
        return inside, outside
