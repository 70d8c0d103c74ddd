"""A query as a question: its calculation comes from the model's own recipes, as the worked solution does."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.counting import where_known
from nbexplorer.core.data.schema import Box, Schema, Variable, only
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.explain.worked_fractions import fraction
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.data import marginal
from nbexplorer.core.models.network import Network
from nbexplorer.core.practice.calculation import Calculation, Multiplicand
from nbexplorer.core.practice.count_working import calculation_of, comparison_of
from nbexplorer.core.practice.question import CountedRows, Hint, Question, Source
from nbexplorer.core.practice.slips import MOST_RIVALS
from nbexplorer.core.practice.wording import in_words, short_events
from nbexplorer.core.query.answers import Distribution, Undefined, about, answer, check_asks_probability
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.query.names import value_meant
from nbexplorer.core.query.syntax import Condition, Events, Query


def posed(query: Query, schema: Schema) -> Query:
    """The query as one with a single answer: a distribution's first probability, or a ranking's first place."""
    check_asks_probability(query)
    check_names(query, schema)
    first_group = (Condition(name, "in", schema.variable(name).values[:1]) for name in query.by)
    query = replace(query, given=(*first_group, *query.given), by=())
    if query.top:
        return replace(query, top=1)
    return _about(query, [schema.variable(name).values[0] for name in query.asked])


def _about(query: Query, values: Sequence[str]) -> Query:
    """The query for the probability that the asked variables have these values."""
    conditions = (Condition(name, "in", (value,)) for name, value in zip(query.asked, values, strict=True))
    return Query(event=(*conditions, *query.event), given=query.given)


@dataclass(frozen=True, eq=False)
class CountQuestion(Question):
    models: Models
    key: str
    query: Query  # posed
    worked_by: ExactMethod | None = None

    @property
    def model(self) -> Model:
        return about(self.models[self.key], self.query.variables)

    @property
    def schema(self) -> Schema:
        return self.models.schema

    @property
    def text(self) -> str:
        return str(self.query)

    @property
    def short_text(self) -> str:
        if not self.query.given:
            return self.text
        return (
            f"{str(replace(self.query, given=())).removesuffix(')')} | {short_events(self.schema, self.query.given)})"
        )

    @property
    def follows_its_solution(self) -> bool:
        eliminates = self.worked_by is not None and self.worked_by.inference is Inference.ELIMINATION
        return eliminates and isinstance(self.model, Network)

    @property
    def method(self) -> str:
        return f"{self._model_text}. {self.solution().method}" if self.follows_its_solution else self._model_text

    @property
    def _model_text(self) -> str:
        model = self.model
        if not model.can_be_smoothed:
            return model.title
        cases = model.known_cases
        title = f"{model.title} of the cases {where_known(cases.names)}" if cases and cases.names else model.title
        if not model.is_smoothed:
            return f"{title}, no smoothing"
        amount = f"{model.smoothing.symbol_in(model.settings)} = {count_text(model.smoothing.amount(model.settings))}"
        has_smoothed_prior = any(factor.is_prior and factor.estimate.alpha for factor in self.calculation.factors)
        return f"{title}, smoothed with {amount}{', the prior too' if has_smoothed_prior else ''}"

    @cached_property
    def _winners(self) -> list[tuple[str, ...]]:
        result = answer(self.model, self.query)
        if isinstance(result, Undefined):
            raise UndefinedError(f"{self.query} is undefined. {result.reason}", result.smoothing_helps)
        return [result.values(row) for row in result.best()] if isinstance(result, Distribution) else []

    @property
    def best(self) -> list[str]:
        return [", ".join(values) for values in self._winners]

    @property
    def of_probability(self) -> Self:
        return replace(self, query=_about(self.query, self._winners[0])) if self._winners else self

    @cached_property
    def calculation(self) -> Calculation:
        query = self.of_probability.query
        values = [self.schema.variable(name).values for name in self.query.asked]
        if self.best and not self.query.event and math.prod(map(len, values)) <= MOST_RIVALS:
            return comparison_of(self.model, [_about(self.query, each) for each in product(*values)], query)
        return calculation_of(self.model, query)

    def asking(self, event: Events, given: Events = ()) -> Self:
        return replace(self, query=Query(event=event, given=given))

    def read_value(self, text: str) -> str:
        limits.check(len(text), limits.ANSWER_LENGTH, "characters in an answer")
        variables = [self.schema.variable(name) for name in self.query.asked]
        parts = next(csv.reader([labels.clean(text)], skipinitialspace=True)) if len(variables) > 1 else [text]
        if len(parts) != len(variables):
            advice = f"Give a value for each of {labels.listing(self.query.asked)}, with commas between."
            if any("," in value for variable in variables for value in variable.values):
                advice += " Put a value that has a comma in quotes."
            raise InputError(advice)
        return ", ".join(map(_value_named, _in_order(parts, self.query.asked), variables))

    def solution(self) -> Solution:
        return solve(self.model, self.query, method=self.worked_by)

    @cached_property
    def _unit(self) -> str:
        """What a student counts: the rows themselves, where each is one case."""
        data = self.models.data
        return "rows" if data.has_whole_cases and data.table.has_one_case_per_row else "cases"

    def source(self, factor: Multiplicand) -> Source:
        entry, data, unit = factor.source, self.models.data, self._unit
        if entry is None:
            return Source("Sum out the other variables, one at a time.")
        summary = fraction(self.schema, entry).about
        event, given = in_words(self.schema, entry.event), in_words(self.schema, entry.given)
        if normal := entry.normal:
            curve = f"mean {normal.mean:.6g} and variance {normal.variance:.6g}"
            return Source(f"Work out {event} from the normal curve with {curve}.", summary)
        if not entry.is_counted:
            advice = f"Look up the probability of {event}{f' given {given}' if given else ''}."
            return Source(advice, summary, cell=entry.box)
        counted, among = f"{unit} with {event}", f"{unit} in all"
        advice = f"Of all the {unit}, find the share with {event}."
        caption = f"The highlighted rows have {self.schema.box_text(entry.event)}."
        if given:
            counted, among = f"{unit} with {event} and {given}", f"{unit} with {given}"
            advice = f"Of the {among}, find the share with {event}."
            caption = f"Of the tinted rows with {given}, the highlighted ones have {self.schema.box_text(entry.event)}."
        if known := [self.schema.names[column] for column in sorted(entry.known - entry.given.keys())]:
            among = f"{among if given else unit} {where_known(known)}"
            advice = f"Of the {among}, find the share with {event}."
        if entry.alpha:
            advice += " Add the smoothing to the count and to the total."
        if not data.has_whole_cases:
            return Source(advice, summary, counted, among, cell=entry.box)
        # A row with a gap in the event's variables is not in the total either.
        whole = replace(entry, event={at: self.schema.allowed({}, at) for at in entry.event})
        rows = data.counts()
        return Source(advice, summary, counted, among, caption, lambda: CountedRows(entry.rows(rows), whole.rows(rows)))

    def lookalikes(self, factor: Multiplicand) -> Iterator[tuple[Fraction, Hint]]:
        entry, unit = factor.source, self._unit
        if entry is None:
            return
        event, given = in_words(self.schema, entry.event), in_words(self.schema, entry.given)
        what, look = ("share", f"Count the {unit} with") if entry.is_counted else ("probability", "Look up")
        for box in _one_value_changed(self.schema, entry.event):
            if (other := self.model.look_up(box, entry.given)) and other.is_defined:
                yield other.value, Hint(f"is the {what} of {in_words(self.schema, box)}", f"{look} {event}.")
        for box in _one_value_changed(self.schema, entry.given):
            if (other := self.model.look_up(entry.event, box)) and other.is_defined:
                yield other.value, Hint(f"is for {in_words(self.schema, box)}", f"This factor is for {given}.")
        if entry.is_counted and entry.given and (everything := self.cases_with({})):
            hint = Hint(f"is the share of {event} in all the {unit}", f"Look only at the {unit} with {given}.")
            yield self.cases_with(entry.event) / everything, hint

    def cases_with(self, box: Box) -> Fraction:
        """The number of cases that have the values of one variable or, for an empty box, any."""
        variable = next(iter(box), self.models.class_column)
        table = marginal(self.models.data, [variable])
        return Fraction(int(table.tally(0)[0, list(self.schema.allowed(box, variable))].sum()), table.scale)

    def redrawn(self, random: np.random.Generator, freely: bool) -> Self:
        """The same variables with other values. Drawn freely, the evidence may be about other variables."""
        names = {name: name for name in self.query.variables}
        if freely:
            kept = replace(self.query, given=()).variables if self.query.given else self.query.asked
            moving = [name for name in names if name not in kept]
            free = [name for name in self.schema.names if name not in kept]
            names.update(zip(moving, (free[at] for at in random.permutation(len(free))), strict=False))

        def other(condition: Condition) -> Condition:
            variable = self.schema.variable(names[condition.variable])
            if condition.is_comparison and (variable.numbers is None or variable.name != condition.variable):
                return condition
            codes = sorted(random.permutation(len(variable))[: len(condition.values)])
            return Condition(variable.name, condition.relation, tuple(variable.values[code] for code in codes))

        return replace(self, query=self.query.rewritten(other))


def _one_value_changed(schema: Schema, box: Box) -> Iterator[Box]:
    for variable, codes in box.items():
        if schema.sizes[variable] <= MOST_RIVALS:
            yield from ({**box, variable: only(code)} for code in range(schema.sizes[variable]) if code not in codes)


def _in_order(parts: Sequence[str], names: Sequence[str]) -> list[str]:
    """A part for each variable. One such as “Play=No” goes to the variable that it names, and the rest keep order."""
    named, others = {}, []
    for part in parts:
        name = labels.match(part.partition("=")[0], names) if "=" in part else None
        if name and name not in named:
            named[name] = part
        else:
            others.append(part)
    return [named[name] if name in named else others.pop(0) for name in names]


def _value_named(text: str, variable: Variable) -> str:
    """The value in “No” or “Play=No”."""
    name, _, rest = text.partition("=")
    value = value_meant(text, variable)
    if value is None and labels.match(name, [variable.name]):
        value = value_meant(rest.strip().strip('"'), variable)
    if value is None:
        advice = labels.suggestion(text.strip(), variable.values)
        raise InputError(f"The answer is a value of {variable.name}, which “{text.strip()[:60]}” is not. {advice}")
    return value
