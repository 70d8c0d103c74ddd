"""From the grammar's tree to a query, in the schema's own spelling."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lark import Token, Transformer_NonRecursive, v_args

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.query import names
from nbexplorer.core.query.boxes import in_bins, is_a_number, sides_of
from nbexplorer.core.query.syntax import And, Condition, Event, Events, Or, Query, combined, flattened, negation, quoted

Term = Event | Token  # a word on its own is a Token until its place tells what it means


@v_args(inline=True)
class Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self._schema = schema
        self._names_are_events = False  # whether the query has used a yes/no variable's name for its "yes"

    def query(self, top: int | None, terms: Sequence[Term], conditions: Sequence[Term] | None) -> Query:
        groups = [term for term in conditions or () if isinstance(term, Token) and self._is_a_group(term)]
        given = self.events(*(term for term in conditions or () if not any(term is group for group in groups)))
        terms = [term if self._is_variable(term) else self._event(term) for term in terms]
        asked, events = list[str](), list[Event]()
        for term in terms:
            if not isinstance(term, Token) or (top is None and self._means_yes(term)):
                events.append(self._event(term))
            elif (name := self._variable(term).name) in asked:
                raise QueryError(f"“{name}” is asked twice.", *span(term))
            else:
                asked.append(name)
        if top is not None and not asked:
            example = quoted(self._schema.names[-1])
            raise QueryError(f"A completion needs a variable without a value, as in argmax P({example}).")
        query = Query(tuple(asked), flattened(And, events), given, top)
        for token in groups:
            name = self._variable(token).name
            if top is not None or name in (*query.asked, *query.by):
                raise QueryError(f"“{name}” needs a value here.", *span(token))
            query = replace(query, by=(*query.by, name))
        return in_bins(query, self._schema)

    def evidence(self, events: Events) -> Events:
        return in_bins(Query(given=events), self._schema).given

    def argmax(self) -> int:
        return 1

    def top(self, count: Token) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", count) or not 1 <= int(count) <= limits.TOP:
            raise QueryError(f"“top” takes a whole number from 1 to {limits.TOP:,}.", *span(count))
        return int(count)

    def terms(self, *terms: Term) -> Sequence[Term]:
        return terms

    def events(self, *terms: Term) -> Events:
        return flattened(And, map(self._event, terms))

    def any_of(self, *terms: Term) -> Term:
        return terms[0] if len(terms) == 1 else combined(Or, map(self._event, terms))

    def all_of(self, *terms: Term) -> Term:
        return terms[0] if len(terms) == 1 else combined(And, map(self._event, terms))

    def bracketed(self, events: Events) -> Event:
        return combined(And, events)

    def negated(self, term: Term) -> Event:
        return negation(self._event(term))

    def alone(self, word: Token) -> Token:
        return word

    def among(self, name: Token, *values: Token) -> Event:
        return self._condition(name, "in", values)

    def outside(self, name: Token, *values: Token) -> Event:
        return self._condition(name, "not in", values)

    def compared(self, name: Token, relation: Token, bound: Token) -> Condition:
        variable, text = self._variable(name), _unquoted(bound)
        value = text if variable.ranges and parse_number(text) is not None else variable.value_like(text) or text
        condition = Condition(variable.name, relation.replace("≤", "<=").replace("≥", ">="), (value,))
        with _located(relation, bound):
            sides_of(condition, self._schema)
        return condition

    def _condition(self, name: Token, relation: str, tokens: Sequence[Token]) -> Event:
        if name.startswith("¬") and not self._is_variable(name):
            return negation(self._condition(name.update(value=name[1:]), relation, tokens))
        variable, values = self._variable(name), []
        exact = Condition(variable.name, relation, tuple(map(_unquoted, tokens)))
        if is_a_number(exact, self._schema):
            return exact
        for token in tokens:
            with _located(token):
                values.append(names.value_named(_unquoted(token), variable))
        return Condition(variable.name, relation, tuple(dict.fromkeys(values)))

    def _event(self, term: Term) -> Event:
        if not isinstance(term, Token):
            return term
        text = _unquoted(term)
        is_negated = term.startswith("¬") and not names.meanings(text, self._schema)
        with _located(term):
            condition = names.condition_named(text[1:] if is_negated else text, self._schema)
        self._names_are_events |= labels.match(text.lstrip("¬"), [condition.variable]) is not None
        return negation(condition) if is_negated else condition

    def _means_yes(self, name: Token) -> bool:
        """As in the textbooks, P(cavity | toothache) is one number, and P(Cavity | toothache) a distribution."""
        return self._names_are_events and name[0].islower() and names.yes_of(self._variable(name)) is not None

    def _is_a_group(self, name: Token) -> bool:
        """Whether a word after the bar asks for an answer for each value of a variable."""
        return self._is_variable(name) and not (name[0].islower() and names.yes_of(self._variable(name)))

    def _is_variable(self, term: Term) -> bool:
        return isinstance(term, Token) and labels.match(_unquoted(term), self._schema.names) is not None

    def _variable(self, token: Token) -> Variable:
        with _located(token):
            return names.variable_named(_unquoted(token), self._schema)


def span(token: Token) -> tuple[int, int]:
    return token.start_pos or 0, token.end_pos or 0


@contextmanager
def _located(first: Token, last: Token | None = None) -> Iterator[None]:
    """Have a mistake point at these tokens."""
    try:
        yield
    except InputError as error:
        raise QueryError(str(error), span(first)[0], span(last or first)[1]) from None


def _unquoted(token: Token) -> str:
    if token.type != "QUOTED":
        return str(token)
    return token[1:-1] if token[0] == "“" else re.sub(r"""\\([\\"'])""", r"\1", token[1:-1])
