"""The worked solution of a whole query."""

import math
from collections.abc import Sequence
from dataclasses import replace

from nbexplorer.core import configurations, labels
from nbexplorer.core.errors import UndefinedError
from nbexplorer.core.explain.derivation import Derivation
from nbexplorer.core.explain.solution import Equation, Sign, Solution, Step, Symbol, equation
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.factored import Independent, NaiveBayes
from nbexplorer.core.query.answers import Answer, Distribution, Undefined, answer
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Condition, Events, Query, variables_in

_EVERY_RIVAL = 12  # a completion among this few shows all that it beat
_MOST_ROWS = 64


def solve(model: Model, query: Query) -> Solution:
    result = answer(model, query)
    try:
        return _solve(model, query, result)
    except ZeroDivisionError:  # with skipped blanks, a step can need a 0/0 that the answer does without
        return Solution(
            str(query), model.title, (Step("No working", (), "A step needs a table with no observations."),)
        )


def _solve(model: Model, query: Query, result: Answer) -> Solution:
    derivation = Derivation(model, query.given)
    if isinstance(result, Undefined):
        return Solution(str(query), model.title, _why_undefined(model, query, derivation, result), undefined=True)

    targets, note = _targets(query, result)
    asked = [*query.asked, *variables_in(query.event)]
    given = query.given
    steps = []
    if given and isinstance(model, Independent) and not set(asked) & set(variables_in(given)):
        dropped = (derivation.symbol(targets[0], given), Sign.EQUALS, derivation.symbol(targets[0]))
        steps.append(Step("Drop the evidence, which is about other variables (independence)", (dropped,)))
        given = ()
    evidence = derivation.probability(given)
    by_bayes = isinstance(model, NaiveBayes) and asked == [model.table.names[model.class_column]]
    quotients = []
    for target in targets:
        both = derivation.probability(target + given)
        formula: Equation = () if by_bayes else (derivation.symbol(target + given), Sign.OVER, derivation.symbol(given))
        numbers, p = (both.term, Sign.OVER, evidence.term), both.value / evidence.value
        quotients.append(equation([derivation.symbol(target, given)], formula, numbers, result=p, decimal=True))
    steps += derivation.steps()
    if given:
        steps.append(Step("Divide (Bayes' rule)" if by_bayes else "Divide (conditional probability)", tuple(quotients)))
    if query.top and isinstance(result, Distribution):
        steps.append(_verdict(query, result))
    steps[-1] = replace(steps[-1], note=note)
    return Solution(str(query), model.title, tuple(steps))


def _targets(query: Query, result: Answer) -> tuple[list[Events], str]:
    """The events to work out, and a note if they are not all."""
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
    return [_conditions(query.asked, rows.values(row)) + query.event for row in range(shown)], note


def _conditions(names: Sequence[str], values: Sequence[str]) -> Events:
    return tuple(Condition(name, "in", (value,)) for name, value in zip(names, values, strict=True))


def _verdict(query: Query, result: Distribution) -> Step:
    lines = []
    for row, p in enumerate(result.probabilities):
        place = 1 + int((result.probabilities.numerators > result.probabilities.numerators[row]).sum())
        name = ", ".join(map(str, _conditions(query.asked, result.values(row))))
        rank = "Best" if query.top == 1 else f"No. {place}"
        lines.append(equation([Symbol(f"{rank}: {name}, with probability")], result=p, decimal=True))
    tie = ", which tie" if query.top == 1 and len(result) > 1 else ""
    return Step(f"Pick the most probable{tie}" if query.top == 1 else "Rank by probability", tuple(lines))


def _why_undefined(model: Model, query: Query, derivation: Derivation, result: Undefined) -> tuple[Step, ...]:
    """Work out the evidence down to its zero, if the model has anything to work with."""
    try:
        boxes = boxes_of(query.given, model.table)
        impossible = bool(boxes) and not model.restrict(boxes).total
    except UndefinedError:
        impossible = False
    if not impossible:
        return (Step("Undefined", (), result.reason),)
    derivation.probability(query.given)
    return (*derivation.steps(), Step("Undefined: this would divide by 0", (), result.reason))
