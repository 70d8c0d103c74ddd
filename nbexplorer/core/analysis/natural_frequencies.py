"""A question in natural frequencies: out of 10,000 cases, how many fit the evidence, and how they divide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.spans import Span
from nbexplorer.core.models.base import Model
from nbexplorer.core.query.answers import Distribution, Undefined, about, answer, check_asks_probability
from nbexplorer.core.query.boxes import boxes_of, check_names, is_a_number, sides_of
from nbexplorer.core.query.syntax import (
    And,
    Condition,
    Event,
    Events,
    Not,
    Or,
    Query,
    combined,
    conditions_in,
    negation,
)

POPULATION = 10_000
_LARGEST_POPULATION = 10**12
_MOST_EVIDENCE = 2
_MOST_GROUPS = 4
_OTHERS = "all others"


@dataclass(frozen=True)
class Branch:
    """Some of the cases. Those of its own branches add up to its count, and the first of them fits the evidence."""

    label: str
    count: int
    branches: tuple["Branch", ...] = ()
    value: str = field(default="", compare=False)  # a shorter label, if these are the cases with one value

    @property
    def fitting(self) -> "Branch":
        """The branch at the end of the path that follows the evidence."""
        return self.branches[0].fitting if self.branches else self

    @property
    def leaf_count(self) -> int:
        return sum(branch.leaf_count for branch in self.branches) or 1

    @property
    def depth(self) -> int:
        return 1 + max((branch.depth for branch in self.branches), default=0)


@dataclass(frozen=True)
class Frequencies:
    population: int
    groups: tuple[Branch, ...]  # the population, divided by what is asked
    evidence: str
    probability: Fraction  # of the first group, given the evidence

    @property
    def fitting(self) -> list[int]:
        """How many cases of each group fit the evidence."""
        return [group.fitting.count for group in self.groups]


def frequencies(model: Model, query: Query) -> Frequencies:
    """Return the question's tree. The population grows tenfold until no possible group is left without a case."""
    check_asks_probability(query)
    if query.by:
        raise InputError(f"This picture takes one question. Give a value for {labels.listing(query.by)}.")
    check_names(query, model.schema)
    if len(query.given) > _MOST_EVIDENCE:
        raise InputError(f"This picture takes one or two pieces of evidence, and there are {len(query.given)}.")
    for condition in conditions_in(query.event + query.given):
        if is_a_number(condition, model.schema):
            raise InputError(f"Cases can't be counted at an exact number. Give a range in place of {condition}.")
    model = about(model, query.variables)
    groups = _groups(model, query)
    # For each group: its probability, then that of it and the first evidence, and so on.
    paths = [
        [
            model.restrict(boxes_of((event, *query.given[:end]), model.schema)).total
            for end in range(len(query.given) + 1)
        ]
        for event in groups
    ]
    ends = [path[-1] for path in paths]
    population = POPULATION
    while population < _LARGEST_POPULATION and min(filter(None, ends)) * population < 1:
        population *= 10

    counts = _apportioned(population, [path[0] * population for path in paths])
    branches = tuple(
        _branch(event, model.schema, count, _divided(count, [p * population for p in path], query.given, model.schema))
        for event, count, path in zip(groups, counts, paths, strict=True)
    )
    if len(groups) > 2 and isinstance(groups[-1], Not):
        branches = (*branches[:-1], replace(branches[-1], label=_OTHERS))
    if not any(branch.fitting.count for branch in branches):
        raise InputError(f"The evidence is too rare to draw: not one case in {population:,} has it.")
    evidence = " and ".join(_branch(event, model.schema, 0).label for event in query.given)
    return Frequencies(population, branches, evidence, ends[0] / sum(ends))


def _groups(model: Model, query: Query) -> list[Event]:
    """Return the answers that the question may have. Together they cover every case."""
    schema = model.schema
    is_short = math.prod(len(schema.variable(name)) for name in query.asked) <= _MOST_GROUPS
    if query.asked and (query.top or not is_short):
        query = replace(query, top=_MOST_GROUPS)
    found = answer(model, query)
    if isinstance(found, Undefined):
        raise UndefinedError(found.reason)
    if not isinstance(found, Distribution):
        event = combined(And, query.event)
        return [event, negation(event)]

    covers_all = is_short and not query.event
    events: list[Event] = []
    for row in range(len(found) if covers_all else min(len(found), _MOST_GROUPS - 1)):
        values = (Condition(name, "in", (value,)) for name, value in zip(query.asked, found.values(row), strict=True))
        events.append(combined(And, [*values, *query.event]))
    return events if covers_all else [*events, Not(combined(Or, events))]


def _divided(count: int, expected: Sequence[Fraction], evidence: Events, schema: Schema) -> tuple[Branch, ...]:
    """Divide cases by whether they have the first piece of evidence, and those that do by the next.

    `expected` has the cases before rounding: all of them, those with the first piece, and so on.
    """
    if not evidence:
        return ()
    having, lacking = _apportioned(count, [expected[1], max(Fraction(0), expected[0] - expected[1])])
    return (
        _branch(evidence[0], schema, having, _divided(having, expected[1:], evidence[1:], schema)),
        _branch(negation(evidence[0]), schema, lacking),
    )


def _apportioned(total: int, expected: Sequence[Fraction]) -> list[int]:
    """Return whole numbers that add up to `total`, each less than 1 from its share: the largest remainders go up."""
    counts = [math.floor(share) for share in expected]
    by_remainder = sorted(range(len(counts)), key=lambda at: counts[at] - expected[at])
    for at in by_remainder[: total - sum(counts)]:
        counts[at] += 1
    return counts


def _branch(event: Event, schema: Schema, count: int, branches: tuple[Branch, ...] = ()) -> Branch:
    """Return an event's branch. “not Test=positive” is labelled “Test=negative” if there are only those values."""
    condition = event.part if isinstance(event, Not) else event
    if isinstance(condition, Condition):
        variable = schema.variable(condition.variable)
        allowed, ruled_out = sides_of(condition, schema)
        codes = ruled_out if isinstance(event, Not) else allowed
        if len(codes) == 1 and not isinstance(codes, Span):
            value = variable.values[min(codes)]
            return Branch(labels.assignment(variable.name, value), count, branches, value)
    return Branch(str(event), count, branches)
