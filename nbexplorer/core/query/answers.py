"""Answering a query with any model."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, LimitError, QueryError, UndefinedError
from nbexplorer.core.basics.numbers import LONG_TERM, log10
from nbexplorer.core.basics.ratios import Array, Ratios, inexact
from nbexplorer.core.data import bins, configurations
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.schema import Box, Schema, Variable
from nbexplorer.core.data.spans import Span
from nbexplorer.core.data.table import Data
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.inference.arithmetic import Logarithms
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.restriction import Restriction
from nbexplorer.core.query.boxes import boxes_of, check_names, in_bins, intersections, sides_of
from nbexplorer.core.query.independence import Independence, by_graph, by_numbers
from nbexplorer.core.query.syntax import Condition, Events, Query, conditions_in, variables_in

MOST_TIES = 100  # listed after the last place of a `top`


@dataclass(frozen=True)
class Probability:
    value: Fraction
    counts: tuple[Fraction, Fraction] | None = None  # "5 of 5", where the answer is a plain share of the cases
    cases: KnownCases | None = None  # those that it is answered from, where missing cells decide that


@dataclass(frozen=True, eq=False)
class Distribution:
    """Configurations of the asked variables with their probabilities: all of them, or the best first."""

    variables: tuple[Variable, ...]
    columns: Sequence[Array]
    probabilities: Ratios
    more_ties: bool = False
    cases: KnownCases | None = None

    def __len__(self) -> int:
        return len(self.probabilities)

    def values(self, row: int) -> tuple[str, ...]:
        return tuple(v.values[column[row]] for v, column in zip(self.variables, self.columns, strict=True))

    def row_of(self, values: Sequence[str]) -> int | None:
        """The row that has these values, if one does."""
        alike = [codes == v.codes[value] for v, codes, value in zip(self.variables, self.columns, values, strict=True)]
        return next(map(int, np.flatnonzero(np.logical_and.reduce(alike))), None)

    def best(self) -> list[int]:
        """The rows that share the highest probability."""
        numerators = self.probabilities.numerators
        return [int(row) for row in np.flatnonzero(numerators == numerators.max())]


@dataclass(frozen=True)
class Undefined:
    reason: str
    smoothing_helps: bool = False
    cases: ClassVar[None] = None


Answer = Probability | Distribution | Undefined
Answers = dict[str, Answer | Independence]  # by model key


def about(model: Model, names: Iterable[str]) -> Model:
    """The model as it answers a question about the variables of these names."""
    return model.about(model.schema.find(name) for name in names)


def condition(model: Model, given: Sequence[Box]) -> Restriction:
    """The model within the evidence, whose probability is then safe to divide by."""
    check_filter_allows(model, given)
    evidence = restricted(model, given)
    if not given or not evidence.total:
        raise _impossible(model, given)
    return evidence


def is_filtered_out(data: Data, given: Sequence[Box]) -> bool:
    """Whether no case could have both the evidence and what the filter asks for."""
    filter_ = data.table.filter
    if filter_ is None or not any(given):
        return False
    return next(intersections(given, filter_.boxes_in(data), data), None) is None


def check_filter_allows(model: Model, given: Sequence[Box]) -> None:
    """Smoothing would give such evidence an answer, but one that is made up: the model has seen no case like it."""
    if is_filtered_out(model.data, given):
        raise _filtered_out(model)


def _filtered_out(model: Model) -> UndefinedError:
    filter_ = model.data.table.filter
    assert filter_ is not None
    return UndefinedError(f"The filter {filter_.text} rules out this evidence. Remove the filter, or that evidence.")


def restricted(model: Model, boxes: Sequence[Box]) -> Restriction:
    """The model within the boxes, unless they cut through a bin of which the model knows only the count."""
    for column in set(model.schema.measured) - set(model.curves):
        for box in boxes:
            if isinstance(span := box.get(column), Span) and not span.is_point:
                variable = model.schema.variables[column]
                edges = labels.listing([bins.float_text(edge) for edge in bins.edges_of(variable.values)], "or", 12)
                cut = f"{span.text(variable.name)} cuts through a bin, and only whole bins are counted. Add an edge"
                raise UndefinedError(f"{cut} there, or use < or >= with {edges}." if edges else f"{cut} there.")
    return model.restrict(boxes)


def cutting_conditions(query: Query, schema: Schema) -> list[Condition]:
    """The query's comparisons that cut through a measurement's bin."""
    comparisons = (each for each in conditions_in(query.event + query.given) if each.is_comparison)
    return [each for each in comparisons if isinstance(sides_of(each, schema)[0], Span)]


def _impossible(model: Model, given: Sequence[Box]) -> UndefinedError:
    """Why evidence has probability 0, and what to do about it."""
    if not given:
        return UndefinedError("The evidence contradicts itself. Remove some of it.")
    why = model.why_zero(given[0]) if len(given) == 1 else "each way to satisfy it needs an entry that is 0"
    remedy = f"{model.smoothing.remedy}, or remove some evidence." if model.can_be_smoothed else "Remove some of it."
    return UndefinedError(f"The evidence has probability 0: {why}. {remedy}", smoothing_helps=model.can_be_smoothed)


def share(model: Model, parts: Ratios, whole: Fraction) -> Ratios:
    """parts / whole. In floats, a share within rounding of 1 is 1, and no other passes for a short fraction."""
    shares = parts / whole
    if model.is_exact:
        return shares
    # A density has no bound on its logarithm, which then says nothing about rounding.
    arithmetic = Logarithms(operations=0 if model.curves else len(model.schema.variables))
    log = log10(whole) * math.log(10)
    is_all = shares.numerators > shares.denominator - shares.denominator // int(1 / arithmetic.tolerance(log))
    shares = Ratios(np.where(is_all, np.array(shares.denominator, dtype=object), shares.numerators), shares.denominator)
    return shares.inexact()


def answers(models: Models, query: Query, rows: Sequence[Array] | None = None) -> Answers:
    """Each model's answer. Given `rows`, just those configurations of the asked variables are listed."""
    if query.independent_of:
        return {key: independence(model, query) for key, model in models.items()}
    question = _resolved(query, models.schema)
    return {key: _answer(model, question, rows) for key, model in models.items()}


def answer(model: Model, query: Query) -> Answer:
    """The answer to a query that asks for probabilities."""
    check_asks_probability(query)
    return _answer(model, _resolved(query, model.schema), None)


def check_asks_probability(query: Query) -> None:
    if query.independent_of:
        raise QueryError(f"{query} is answered by yes or no, and this needs a probability, such as P(A=x | B=y).")


def independence(model: Model, query: Query) -> Independence | Undefined:
    """The answer to A ⊥ B | C. The joint has no graph, so its numbers decide."""
    question = _resolved(query, model.schema)
    if not question.given:
        return Undefined(str(_impossible(model, question.given)))
    model = model.about(question.variables)
    try:
        check_filter_allows(model, question.given)
        model.check_can_answer()
        if model.key != Joint.key:
            return _by_graph_and_numbers(model, query, question.given)
        return replace(by_numbers(model, query, condition(model, question.given)), cases=model.known_cases)
    except UndefinedError as error:
        return Undefined(str(error), error.smoothing_helps)
    except LimitError as error:  # the graphs still answer
        return Undefined(str(error))


def _by_graph_and_numbers(model: Model, query: Query, given: Sequence[Box]) -> Independence:
    """The graph's answer. An open path only allows dependence, so it is said if the tables' numbers have none."""
    found = by_graph(model, query)
    with suppress(UndefinedError, LimitError):
        if not found.holds and (numbers := by_numbers(model, query, condition(model, given))).holds:
            reason = f"{found.reason} So the graph allows dependence, but these numbers have none: {numbers.reason}"
            return replace(found, reason=reason, holds_in_numbers_only=True)
    return found


@dataclass(frozen=True)
class _Question:
    """A query in a model's terms: columns and boxes in place of names and events."""

    asked: Sequence[int]
    both: Sequence[Box]  # where the event and the evidence both hold
    given: Sequence[Box]
    top: int | None
    groups: Sequence[int]
    variables: Sequence[int]  # all that it mentions


def _resolved(query: Query, schema: Schema) -> _Question:
    if query.is_blank:
        raise QueryError("Nothing is asked yet. Type a query, or choose Ask for a variable.")
    check_names(query, schema)
    query = in_bins(query, schema)
    asked, groups = ([schema.index[name] for name in names] for names in (query.asked, query.by))
    given = boxes_of(query.given, schema)
    both = boxes_of(query.given + query.event, schema) if query.event else given
    return _Question(asked, both, given, query.top, groups, [schema.index[name] for name in query.variables])


def answer_each(models: Models, queries: Sequence[Query]) -> list[tuple[Query, Answers | str]]:
    """Each query with its answers or, if an edit has broken it, with the reason."""
    results: list[tuple[Query, Answers | str]] = []
    for query in progress.track(queries):
        try:
            results.append((query, answers(models, query)))
        except InputError as error:
            results.append((query, str(error)))
    return results


def marginals(model: Model, variables: Sequence[int], given: Events) -> list[Ratios | None] | Undefined:
    """P(variable | given) of each of the variables; None for one whose missing cells leave that undefined."""
    boxes, errors = boxes_of(given, model.schema), []
    found: dict[int, Ratios] = {}
    for columns in _answered_together(model, variables):
        own = about(model, [*variables_in(given), model.schema.names[columns[0]]])
        try:
            found.update(zip(columns, condition(own, boxes).marginals(columns), strict=True))
        except UndefinedError as error:
            errors.append(error)
    return Undefined(str(errors[0])) if errors and not found else [found.get(column) for column in variables]


def _answered_together(model: Model, variables: Sequence[int]) -> list[list[int]]:
    """The variables in groups. One with missing cells is on its own, since its cases are not those of the others."""
    gappy = _variables_with_own_cases(model)
    whole = [variable for variable in variables if variable not in gappy]
    return list(filter(None, [whole, *([variable] for variable in variables if variable in gappy)]))


def _variables_with_own_cases(model: Model) -> frozenset[int]:
    """Those with missing cells. A network fills in rows that have no cases, and answers all that it can at once."""
    return model.unlearned if isinstance(model, Network) else model.data.table.with_gaps


def beliefs(model: Model, given: Events) -> Array:
    """P(value | given) in floats, for every value of every variable, end to end. Raises UndefinedError."""
    if _variables_with_own_cases(model):
        if isinstance(each := marginals(model, range(len(model.schema.variables)), given), Undefined):
            raise UndefinedError(each.reason)
        sized = zip(each, model.schema.sizes, strict=True)
        return np.concatenate([np.full(size, np.nan) if own is None else own.floats() for own, size in sized])
    boxes = boxes_of(given, model.schema)
    check_filter_allows(model, boxes)
    found = restricted(model, boxes).beliefs()
    if found is None:
        raise _impossible(model, boxes)
    return found


def _answer(model: Model, question: _Question, rows: Sequence[Array] | None) -> Answer:
    model = model.about(question.variables)
    found = _divided(model, question, rows)
    return found if isinstance(found, Undefined) else replace(found, cases=model.known_cases)


def _divided(model: Model, question: _Question, rows: Sequence[Array] | None) -> Answer:
    """P(asked, event | given) = P(asked, event, given) / P(given)."""
    try:
        evidence = condition(model, question.given)
        both = evidence if question.both is question.given else restricted(model, question.both)
        if question.groups:
            return _by_group(model, question, both, evidence)
        if not question.asked:
            count, out_of = model.count_of(both.total), model.count_of(evidence.total)
            p = share(model, Ratios.of([both.total]), evidence.total)[0]
            return Probability(p, (count, out_of) if count is not None and out_of else None)

        variables = tuple(model.schema.variables[column] for column in question.asked)
        sizes = [len(variable) for variable in variables]
        if rows:
            columns = rows
        elif question.top and len(sizes) > 1:  # one variable's values are quicker to list than to search
            columns = configurations.distinct(both.candidates(question.asked, question.top, MOST_TIES + 1), sizes)
        else:
            columns = configurations.every(sizes, "Ask for fewer variables, or for the top few.")
        listed = Distribution(
            variables, columns, share(model, both.probabilities(question.asked, columns), evidence.total)
        )
        return _best(listed, question.top) if question.top and not rows else listed
    except UndefinedError as error:
        return Undefined(str(error), error.smoothing_helps)


def _by_group(model: Model, question: _Question, both: Restriction, evidence: Restriction) -> Distribution:
    """P(asked, event | group, given) for each group. One that is impossible, or filtered out, has no row."""
    listed = [*question.groups, *question.asked]
    columns = configurations.every([model.schema.sizes[column] for column in listed], "Use fewer groups.")
    wholes = evidence.probabilities(question.groups, columns[: len(question.groups)])
    rows = np.flatnonzero(wholes.numerators)
    limits.check(len(rows), limits.GROUPS, "rows of groups", "Use fewer groups.")
    rows = _let_in_by_filter(model, question, columns, rows)
    columns = configurations.take(columns, rows)
    parts = both.probabilities(listed, columns)
    shares = [share(model, parts.take(slice(at, at + 1)), wholes[row])[0] for at, row in enumerate(rows.tolist())]
    if not model.is_exact:  # long denominators, one for each group, would have a huge common one
        shares = [p if p.denominator < LONG_TERM else inexact(p) for p in shares]
    return Distribution(tuple(model.schema.variables[column] for column in listed), columns, Ratios.of(shares))


def _let_in_by_filter(model: Model, question: _Question, columns: Sequence[Array], rows: Array) -> Array:
    """Those of the rows whose group the filter allows, together with the evidence."""
    if not (filter_ := model.data.table.filter):
        return rows
    allowed = intersections(question.given, filter_.boxes_in(model.schema), model.schema)
    groups = dict(zip(question.groups, configurations.take(columns, rows), strict=False))
    is_let_in = model.schema.inside(list(allowed), groups)
    if not is_let_in.any():
        raise _filtered_out(model)
    return np.asarray(rows[is_let_in])


def _best(candidates: Distribution, top: int) -> Distribution:
    """The `top` most probable and their ties, in alphabetical order among equals. Zeros only fill up the list."""
    weights = candidates.probabilities.numerators
    ranks = [v.ranks[column] for v, column in zip(candidates.variables, candidates.columns, strict=True)]
    order = np.lexsort([*reversed(ranks), -weights])
    last = weights[order[:top][-1]]
    reach = int(np.count_nonzero(weights >= last)) if last else top
    rows = order[: min(reach, top + MOST_TIES)]
    columns = configurations.take(candidates.columns, rows)
    return Distribution(candidates.variables, columns, candidates.probabilities.take(rows), reach > top + MOST_TIES)
