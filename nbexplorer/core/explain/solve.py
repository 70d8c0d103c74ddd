"""The worked solution of a whole query."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.schema import Box
from nbexplorer.core.explain import cautions, conclusions
from nbexplorer.core.explain.derivation import Derivation, Worked
from nbexplorer.core.explain.elimination import WorkedElimination
from nbexplorer.core.explain.exact_method import ExactMethod, Inference, fits_one_table, kept_in
from nbexplorer.core.explain.notation import Notation, as_m_estimates, natural_notation, written_in
from nbexplorer.core.explain.relevance import asked_in, with_evidence
from nbexplorer.core.explain.sampling import worked_samples
from nbexplorer.core.explain.solution import (
    NEVER_FOLDED,
    Equation,
    Sign,
    Solution,
    StatedNumber,
    Step,
    Symbol,
    equation,
    joined,
)
from nbexplorer.core.explain.worked_fractions import formula, fraction
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.entries import Entry, LongSum
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.one_parent import OneParent
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.query.answers import (
    Answer,
    Distribution,
    Undefined,
    about,
    answer,
    independence,
    restricted,
    share,
)
from nbexplorer.core.query.boxes import boxes_of, in_bins, is_a_number
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.syntax import Condition, Events, Query, quoted, variables_in
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.sampling.samples import draw

_EVERY_RIVAL = 12  # a completion among this few shows all that it beat
_MOST_ROWS = 64
_MOST_GROUPS = 4
_ONE_LINE = 6  # entries

Method = ExactMethod | Sampling


def solve(model: Model, query: Query, notation: Notation | None = None, method: Method | None = None) -> Solution:
    """How the model's answer follows from its entries. By default, it is written as those are.

    Only a network has a choice of exact methods.
    """
    if query.independent_of:
        return _independence(model, query)
    if isinstance(method, Sampling):
        samples = draw(model, query, method)
        model, query, solution = samples.model, samples.query, worked_samples(samples)
        solution = written_in(solution, notation or natural_notation(solution))
    else:
        result, query = answer(model, query), in_bins(query, model.schema)
        model = about(model, query.variables)
        method = method if method and isinstance(model, Network) else ExactMethod()
        solution = _working(model, query, result, notation, method)
        if isinstance(result, Undefined):
            return solution
    no_cases, untyped = cautions.rows_without_cases(model, query), cautions.untyped_entries(model, query)
    return replace(
        solution,
        steps=(*filter(None, [cautions.cases_used(model), no_cases, untyped]), *solution.steps),
        offers_smoothing=no_cases is not None and model.can_be_smoothed and not model.is_smoothed,
    )


def _independence(model: Model, query: Query) -> Solution:
    found = independence(model, query)
    if isinstance(found, Undefined):
        return Solution(str(query), model.title, (Step("Undefined", (), found.reason),), undefined=True)
    rule = "Look for an open path in the graph (d-separation)" if found.is_by_graph else "Compare the probabilities"
    note = found.reason
    if not (found.holds or found.is_by_graph) and model.data.has_sample_size:
        note += " Counts seldom agree exactly: a cross-tab tests whether the difference could be chance."
    steps = (cautions.cases_used(about(model, query.variables)), Step(rule, (), note))
    return Solution(str(query), model.title, tuple(filter(None, steps)), verdict=f"So they are {found}.")


def _working(model: Model, query: Query, result: Answer, notation: Notation | None, method: ExactMethod) -> Solution:
    if query.by and isinstance(result, Distribution):
        return _group_by_group(model, query, result, notation, method)
    try:
        solution = _solve(model, query, result, method)
    except ZeroDivisionError:  # with missing cells, a step can need a 0/0 that the answer does without
        return Solution(str(query), model.title, (Step("No working", (), "A step needs a table that has no cases."),))
    if model.smoothing.m_estimate(model.settings):
        solution = as_m_estimates(solution)
    return written_in(solution, notation or natural_notation(solution))


def _group_by_group(
    model: Model, query: Query, result: Distribution, notation: Notation | None, method: ExactMethod
) -> Solution:
    """The working for each of the first few groups, as if its values were evidence."""
    groups = list(dict.fromkeys(result.values(row)[: len(query.by)] for row in range(len(result))))
    steps = []
    for values in groups[:_MOST_GROUPS]:
        in_group = replace(query, by=(), given=_conditions(query.by, values) + query.given)
        own = _working(model, in_group, answer(model, in_group), notation, method)
        steps += [replace(step, rule=f"{labels.assignments(query.by, values)}: {step.rule}") for step in own.steps]
    if others := len(groups[_MOST_GROUPS:]):
        steps[-1] = replace(steps[-1], note=f"The same goes for {labels.counted(others, 'other group')}.")
    return Solution(str(query), model.title, tuple(steps), method=own.method)


def _solve(model: Model, query: Query, result: Answer, method: ExactMethod) -> Solution:
    title = str(query)
    query, steps = _numbers_in_their_bins(model, query)
    derivation = Derivation(model, query.given, asked_in(model.schema, query), method)
    if isinstance(result, Undefined):
        steps += _why_undefined(model, query, derivation, result)
        return Solution(
            title, model.title, tuple(steps), undefined=True, method=_method_used(model, method, derivation)
        )

    targets, note = _targets(query, result)
    insists = method.inference is Inference.ELIMINATION  # on every step, though there may be a short cut
    given = query.given if insists else relevant_evidence(model, query)
    if given != query.given:
        dropped = (derivation.symbol(targets[0], query.given), Sign.EQUALS, derivation.symbol(targets[0], given))
        steps.append(Step(f"Drop the evidence that makes no difference here ({model.assumption})", (dropped,)))
    looked_up = [] if insists else _looked_up(model, derivation, targets, given)
    shortened, elimination = replace(query, given=given), None
    if not looked_up and isinstance(model, ProductOfTables) and _eliminates_once(model, shortened, targets, method):
        elimination = WorkedElimination.for_query(model, method, shortened)
        steps += _eliminated(model, shortened, targets, derivation, elimination)
    else:
        steps += looked_up or _worked_out(model, derivation, targets, given)
    if query.top and isinstance(result, Distribution):
        steps.append(_ranking(query, result, derivation))
    steps[-1] = replace(steps[-1], note=note or steps[-1].note)

    cause = min(asked_in(model.schema, query)) if given and derivation.is_split_by_asked else None
    rule = "" if looked_up or elimination else conclusions.rule(model, cause, bool(given))
    return Solution(
        title,
        model.title,
        tuple(steps),
        rule=rule,
        verdict=conclusions.verdict(model, query, result, cause, given),
        method=_method_used(model, method, derivation, elimination.order if elimination else ()),
        largest_factor=elimination.largest_size if elimination else 0,
    )


def _method_used(model: Model, method: ExactMethod, derivation: Derivation, order: Sequence[str] = ()) -> str:
    if not isinstance(model, Network):
        return ""
    if order:
        return f"Elimination: {labels.first_few(order, 4)}"
    return "Elimination" if derivation.eliminations or method.inference is Inference.ELIMINATION else "Enumeration"


def _eliminates_once(model: Model, query: Query, targets: Sequence[Events], method: ExactMethod) -> bool:
    """Whether elimination is chosen or needed, and can keep all that is asked about until the end."""
    if method.inference is None:
        asked = asked_in(model.schema, query)
        boxes = (box for events in (query.given, targets[0] + query.given) for box in boxes_of(events, model.schema))
        is_wanted = not isinstance(model, OneParent) and any(
            isinstance(model.derive(box, asked), LongSum) for box in boxes if box
        )
    else:
        is_wanted = method.inference is Inference.ELIMINATION
    return is_wanted and fits_one_table(model.schema, query)


def _eliminated(
    model: Model, query: Query, targets: Sequence[Events], derivation: Derivation, elimination: WorkedElimination
) -> list[Step]:
    """The steps of one elimination that serves every target."""
    schema = model.schema
    kept = [schema.names[column] for column in kept_in(schema, query)]
    name = Symbol(f"P({', '.join(map(quoted, kept))}{', evidence' if query.given else ''})")
    is_the_table = not query.event and set(kept) == set(query.asked)
    events = [(derivation.symbol(target, query.given), boxes_of(target, schema)) for target in targets]
    last = elimination.normalised(name, boxes_of(query.given, schema), [] if is_the_table else events)
    return [*elimination.summing_out(name), *last]


def _numbers_in_their_bins(model: Model, query: Query) -> tuple[Query, list[Step]]:
    """The query with a bin for each exact number that the model has no curve for, and a step that says so."""
    schema, sentences = model.schema, []

    def binned(condition: Condition) -> Condition:
        if not is_a_number(condition, schema) or schema.index[condition.variable] in model.curves:
            return condition
        name = value_named(condition.values[0], schema.variable(condition.variable))
        sentences.append(f"{condition} is in the bin {name}.")
        return replace(condition, values=(name,))

    query = query.rewritten(binned)
    if not sentences:
        return query, []
    return query, [Step("Put each number in its bin", (), " ".join(sentences))]


def relevant_evidence(model: Model, query: Query) -> Events:
    """The evidence that the model's graph does not separate from what is asked."""
    schema = model.schema
    asked = asked_in(schema, query)
    if model.assumes_nothing or any(schema.index[name] in asked for name in variables_in(query.given)):
        return query.given
    own = [model.parents(column) for column in range(len(schema.variables))]
    parents, nodes = with_evidence(schema, own, query.given)
    reached = graph.reached(parents, asked, set(nodes))
    return tuple(event for event, node in zip(query.given, nodes, strict=True) if node in reached)


def _looked_up(model: Model, derivation: Derivation, targets: Sequence[Events], given: Events) -> list[Step]:
    """One step, if each answer is an entry of one of the model's tables, or a product of such. Otherwise none."""
    schema, equations, rule = model.schema, [], "Read it from the model's table"
    evidence = boxes_of(given, schema)
    for target in targets:
        event = boxes_of(target, schema)
        entries = _entries_of(model, event[0], evidence[0]) if given and len(event) == len(evidence) == 1 else []
        if not entries:
            return []
        sides = [joined(Sign.TIMES, [write(schema, entry) for entry in entries]) for write in (formula, fraction)]
        if len(entries) > 1:
            sides.insert(0, [derivation.symbol(target, given)])
            rule = "Multiply the entries (the variables are independent given this evidence)"
        product = Fraction(math.prod(entry.value for entry in entries))
        equations.append(equation(*sides, result=product, decimal=True))
    return [Step(rule, tuple(equations))]


def _entries_of(model: Model, event: Box, given: Box) -> list[Entry]:
    """An entry for each variable of the event, if what is given is just the parents of each. Otherwise none."""
    found = [model.look_up({variable: codes}, given) for variable, codes in event.items()]
    entries = [entry for entry in found if entry and entry.is_defined and not entry.normal]
    return entries if len(entries) == len(event) else []


def _worked_out(model: Model, derivation: Derivation, targets: Sequence[Events], given: Events) -> list[Step]:
    """P(target, given) for each target and, if there is evidence, its division by P(given)."""
    evidence = derivation.probability(given)
    by_bayes = derivation.is_split_by_asked
    quotients = []
    for target in targets:
        both = derivation.probability(target + given)
        rule: Equation = (derivation.symbol(target + given), Sign.OVER, derivation.symbol(given))
        if by_bayes:
            rule = _in_one_line(both, evidence)
        numbers, p = (both.term, Sign.OVER, evidence.term), share(model, Ratios.of([both.value]), evidence.value)[0]
        quotients.append(equation([derivation.symbol(target, given)], rule, numbers, result=p, decimal=True))
    if not given:
        return derivation.steps()
    divide = "Divide (Bayes' rule)" if by_bayes else "Divide (conditional probability)"
    return [*derivation.steps(), Step(divide, tuple(quotients))]


def _in_one_line(both: Worked, evidence: Worked) -> Equation:
    """Bayes' rule as a book prints it, 0.01 · 0.8 ÷ (0.01 · 0.8 + 0.99 · 0.096), if its entries are given and few."""
    entries = [token for token in evidence.spelled if not isinstance(token, Sign)]
    if both.spelled and 0 < len(entries) <= _ONE_LINE and all(isinstance(entry, StatedNumber) for entry in entries):
        return (*both.spelled, Sign.OVER, *evidence.spelled)
    return ()


def _targets(query: Query, result: Answer) -> tuple[list[Events], str]:
    """The events to work out, and a note if they are not all. Of many, the most probable come first."""
    if not isinstance(result, Distribution):
        return [query.event], ""
    sizes = [len(variable) for variable in result.variables]
    rows, note = result, ""
    if query.top and math.prod(sizes) <= _EVERY_RIVAL:
        rows = replace(result, columns=configurations.every(sizes))
    elif query.top:
        note = "An exact search found no other configuration that is more probable."
    count = len(rows.columns[0])
    shown = min(count, _MOST_ROWS, max(1, 2_000 // len(query.variables)))
    if shown < count:
        note = f"{note} The other {labels.counted(count - shown, 'configuration')} are worked the same way.".strip()
    order = np.arange(count)
    if not query.top and (shown < count or max(sizes) > NEVER_FOLDED):  # a ranking is in order already
        order = np.argsort(-result.probabilities.numerators, kind="stable")
    return [_conditions(query.asked, rows.values(row)) + query.event for row in order[:shown]], note


def _conditions(names: Sequence[str], values: Sequence[str]) -> Events:
    return tuple(Condition(name, "in", (value,)) for name, value in zip(names, values, strict=True))


def _ranking(query: Query, result: Distribution, derivation: Derivation) -> Step:
    """The last step of a completion. Configurations that are equally probable share a rank."""
    weights, lines = result.probabilities.numerators, []
    for row, p in enumerate(result.probabilities):
        name = derivation.symbol(_conditions(query.asked, result.values(row)) + query.event, query.given)
        rank = 1 + int((weights > weights[row]).sum())
        label = [] if query.top == 1 else [Symbol(f"Rank {rank}:")]
        lines.append(equation([*label, name], result=p, decimal=True))
    return Step("Pick the most probable" if query.top == 1 else "Rank by probability", tuple(lines))


def _why_undefined(model: Model, query: Query, derivation: Derivation, result: Undefined) -> tuple[Step, ...]:
    """The working of the evidence down to its zero, if the model has anything to work with, and the reason."""
    try:
        boxes = boxes_of(query.given, model.schema)
        impossible = bool(boxes) and not restricted(model, boxes).total
    except UndefinedError:
        impossible = False
    if not impossible:
        return (Step("Undefined", (), result.reason),)
    derivation.probability(query.given)
    return (*derivation.steps(), Step("Undefined: this would divide by 0", (), result.reason))
