"""The two lines that frame a worked solution: the rule in symbols, and the verdict."""

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.models import Model
from nbexplorer.core.query.answers import Answer, Distribution
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, Query, quoted


def rule(model: Model, cause: int | None, has_evidence: bool) -> str:
    """Bayes' rule if the question is about a `cause` of the evidence, or else the rule that the steps do use."""
    if cause is not None:
        name = quoted(model.schema.names[cause])
        return f"P({name} | evidence) = P({name}) · P(evidence | {name}) ÷ P(evidence)"
    return "P(event | evidence) = P(event, evidence) ÷ P(evidence)" if has_evidence else model.formula


def verdict(model: Model, query: Query, result: Answer, cause: int | None, given: Events) -> str:
    """What the working decides, if it compares the values of a cause or looks for the best completion."""
    if cause is not None and not (query.top and query.event):
        return _compared(model, cause, given)
    if query.top != 1 or not isinstance(result, Distribution):
        return ""
    if len(result) > 1:
        return "These are equally probable, so the answer is a tie."
    return f"So the answer is {labels.assignments(query.asked, result.values(0))}."


def _compared(model: Model, cause: int, given: Events) -> str:
    """“0.02057 > 0.005291, so predict Play=no”: the two highest scores, with digits enough to differ."""
    variable = model.schema.variables[cause]
    scores = model.restrict(boxes_of(given, model.schema)).probabilities([cause], [variable.alphabetical])
    ranked = np.argsort(-scores.numerators, kind="stable").tolist()
    if len(ranked) == 1:
        return ""
    best, second = (scores[place] for place in ranked[:2])
    first, other = (labels.assignment(variable.name, variable.values[variable.alphabetical[at]]) for at in ranked[:2])
    if best == second:
        return f"{first} and {other} both score {probability_text(best)}, so it is a tie."
    digits = next(
        (digits for digits in range(4, 16) if probability_text(best, digits) != probability_text(second, digits)), 16
    )
    return f"{probability_text(best, digits)} > {probability_text(second, digits)}, so predict {first}."
