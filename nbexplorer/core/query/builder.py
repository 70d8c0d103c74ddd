"""From the grammar's tree to a query, in the schema's own spelling."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lark import Token, Transformer_NonRecursive, v_args

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.query import names
from nbexplorer.core.query.boxes import in_bins, is_a_number, sides_of
from nbexplorer.core.query.syntax import (
    And,
    Condition,
    Event,
    Events,
    Or,
    Query,
    combined,
    flattened,
    negation,
    quoted,
    variables_in,
)

Term = Event | Token  # a word on its own is a Token until its place tells what it means


@v_args(inline=True)
class Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self._schema = schema
        self._names_are_events = False  # whether the query has used a yes/no variable's name for its "yes"

    def query(self, top: int | None, terms: Sequence[Term], conditions: Sequence[Term] | None) -> Query:
        groups, given = self._after_the_bar(conditions, is_a_group=lambda name: not self._stands_for_yes(name))
        is_star = any(map(_is_star, terms))
        terms = [term if self._is_variable(term) else self._event(term) for term in terms if not _is_star(term)]
        asked, events = list[str](), list[Event]()
        for term in terms:
            # As in the textbooks, P(cavity | toothache) is one number, and P(Cavity | toothache) a distribution.
            if not isinstance(term, Token) or (top is None and self._names_are_events and self._stands_for_yes(term)):
                events.append(self._event(term))
            elif (name := self._variable(term).name) in asked:
                raise QueryError(f"“{name}” is asked twice.", *span(term))
            else:
                asked.append(name)
        if top is not None and not (asked or is_star):
            example = quoted(self._schema.names[-1])
            raise QueryError(f"A completion needs a variable without a value, as in argmax P({example}).")
        query = Query(tuple(asked), flattened(And, events), given, top, is_star=is_star)
        for token in groups:
            name = self._variable(token).name
            if top is not None or name in (*query.asked, *query.by):
                raise QueryError(f"“{name}” needs a value here.", *span(token))
            query = replace(query, by=(*query.by, name))
        query = query.with_star_among(self._schema.names)
        if is_star and not query.asked:
            raise QueryError("Every variable has a value, so * stands for none. Take one away.")
        return in_bins(query, self._schema)

    def independence(self, first: Sequence[Token], second: Sequence[Token], conditions: Sequence[Term] | None) -> Query:
        groups, given = self._after_the_bar(conditions, is_a_group=lambda _name: True)
        taken = set(variables_in(given))
        for token in (*groups, *first, *second):
            if (name := self._variable(token).name) in taken:
                raise QueryError(f"“{name}” can stand in only one place of A ⊥ B | C.", *span(token))
            taken.add(name)
        asked, others, by = (tuple(self._variable(token).name for token in side) for side in (first, second, groups))
        return in_bins(Query(asked, given=given, by=by, independent_of=others), self._schema)

    def variables(self, *tokens: Token) -> Sequence[Token]:
        return tokens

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

    def parity(self, name: Token, word: Token) -> Condition:
        variable = self._variable(name)
        with _located(word):
            return names.of_parity(word.casefold(), variable)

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
        with _located(term):
            is_negated = term.startswith("¬") and not names.meanings(text, self._schema)
            word = text[1:] if is_negated else text
            condition = names.condition_named(word, self._schema)
        self._names_are_events |= names.is_a_name(word, self._schema)
        return negation(condition) if is_negated else condition

    def _after_the_bar(
        self, terms: Sequence[Term] | None, is_a_group: Callable[[Token], bool]
    ) -> tuple[list[Token], Events]:
        """The names of the variables that are given each value in turn, and the evidence."""
        groups, evidence = list[Token](), list[Term]()
        for term in terms or ():
            if isinstance(term, Token) and self._is_variable(term) and is_a_group(term):
                groups.append(term)
            else:
                evidence.append(term)
        return groups, self.events(*evidence)

    def _stands_for_yes(self, name: Token) -> bool:
        """Whether a yes/no variable that has a capital is written with a small letter, as cavity is for Cavity=yes."""
        variable = self._variable(name)
        return name[0].islower() and not variable.name[0].islower() and names.yes_of(variable) is not None

    def _is_variable(self, term: Term) -> bool:
        return isinstance(term, Token) and names.is_a_name(_unquoted(term), self._schema)

    def _variable(self, token: Token) -> Variable:
        with _located(token):
            return names.variable_named(_unquoted(token), self._schema)


def _is_star(term: Term) -> bool:
    return isinstance(term, Token) and term == "*"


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
