"""The slips of reading a query or its table. A slip's name is its kind.

Each yields what a student who makes it works out instead, with a hint: another question, or another calculation.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from nbexplorer.core.basics.formats import count_text, probability_text
from nbexplorer.core.data.schema import Box
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, WorkedScore
from nbexplorer.core.practice.count_question import CountQuestion
from nbexplorer.core.practice.question import Deed, Hint, Question
from nbexplorer.core.practice.slips import MOST_RIVALS, Miscalculations, all_scores, in_each_factor, unsmoothed
from nbexplorer.core.practice.wording import named
from nbexplorer.core.query.answers import Probability, answer
from nbexplorer.core.query.syntax import Condition, Events, Query, variables_in

Misreadings = Iterator[tuple[Question | Calculation, Hint]]
MOST_FEATURES = 30  # with more, leaving one out would fit almost any number near the answer


def not_normalised(question: CountQuestion) -> Misreadings:
    """For an answer that needs no division, having been read from a table."""
    event, given = question.query.event, question.query.given
    if given and not question.calculation.divides:
        advice = f"Divide it by P({named(given)}), which is {probability_text(_probability(question, given))}."
        yield question.asking(event + given), Hint(f"is P({named(event + given)})", advice)


def no_prior(question: CountQuestion) -> Misreadings:
    """For a calculation in which the prior is no factor of its own: the likelihoods alone are compared."""
    event, given = question.query.event, question.query.given
    if not given or len(event) != 1 or not isinstance(event[0], Condition) or event[0].relation != "in":
        return
    variable = question.schema.variable(event[0].variable)
    if len(variable) > MOST_RIVALS or any(factor.is_prior for factor in question.calculation.factors):
        return
    scores = []
    for value in variable.values:
        condition = Condition(variable.name, "in", (value,))
        likelihood = Multiplicand(f"P(evidence | {condition})", Estimate(_probability(question, given, (condition,))))
        scores.append(WorkedScore(str(condition), ((likelihood,),), value in event[0].values, in_denominator=True))
    if len({score.value for score in scores}) > 1:
        value = next((score for score in scores if score.in_numerator), scores[0]).name
        advice = f"Multiply P({named(given)} | {value}) by P({value}), and likewise for each value of {variable.name}."
        yield Calculation(tuple(scores)), Deed("left out the priors", advice)


def prior_only(question: CountQuestion) -> Misreadings:
    event, given = question.query.event, question.query.given
    if given:
        finding = f"is P({named(event)}), before any evidence"
        yield question.asking(event), Hint(finding, f"Now take {named(given)} into account.")


def inverse(question: CountQuestion) -> Misreadings:
    event, given = question.query.event, question.query.given
    if given:
        advice = "The question asks the reverse. Bayes' rule turns it round."
        yield question.asking(given, event), Hint(f"is P({named(given)} | {named(event)})", advice)


def wrong_total(question: CountQuestion) -> Misreadings:
    yield from _counts_over_wrong_totals(question)
    if question.calculation.is_bayes_rule:
        yield from _score_over_wrong_evidence(question)


def _counts_over_wrong_totals(question: CountQuestion) -> Misreadings:
    calculation, all_cases = question.calculation, _cases_text(question, {})
    if any(map(_is_likelihood, calculation.factors)):
        slips = [*_dividing_by(question, lambda _factor: {}), *_dividing_by(question, _own_value)]
        if len(slips) == 2 and slips[0][0].value == slips[1][0].value:  # in Bayes' rule, either total cancels
            own = slips[1][1]
            finding = f"{own.finding}, or by {all_cases}"
            slips = [(wrong, replace(hint, finding=finding, advice=own.advice)) for wrong, hint in slips]
        yield from slips
    elif calculation.divides and all(factor.source and factor.source.is_counted for factor in calculation.factors):
        evidence = (factor for score in calculation.scores if score.in_denominator for factor in score.factors)
        cases = count_text(sum((factor.estimate.count for factor in evidence), Fraction(0)))
        advice = f"Divide by only the cases with {named(question.query.given)} ({cases})."
        if known := question.model.known_cases:
            all_cases = str(known)
        yield calculation.undivided(), Deed(f"divided by {all_cases}", advice)


def _dividing_by(question: CountQuestion, cases: Callable[[Multiplicand], Box]) -> Miscalculations:
    def change(factor: Multiplicand) -> Multiplicand:
        return factor.changed(total=question.cases_with(cases(factor))) if _is_likelihood(factor) else factor

    def for_factor(factor: Multiplicand) -> Hint:
        total = f"{question.schema.box_text(factor.source.given)} ({count_text(factor.estimate.total)})"
        smoothing = ", plus the smoothing" if factor.estimate.alpha else ""
        return Deed(f"divided by {_cases_text(question, cases(factor))}", f"Divide by {total}{smoothing}.")

    return in_each_factor(question.calculation, change, for_factor)


def _own_value(factor: Multiplicand) -> Box:
    variable, codes = next(iter(factor.source.event.items()))
    return {variable: codes}


def _cases_text(question: CountQuestion, box: Box) -> str:
    """Such as “Free=Y (26)”."""
    return f"{question.schema.box_text(box) if box else 'all the cases'} ({count_text(question.cases_with(box))})"


def _score_over_wrong_evidence(question: CountQuestion) -> Misreadings:
    calculation, given = question.calculation, question.query.given
    for key, model in question.models.items():
        if key != question.key:
            evidence = Multiplicand("P(evidence)", Estimate(_probability(replace(question, key=key), given)))
            scores = (*calculation.undivided().scores, WorkedScore(named(given), ((evidence,),), False, True))
            finding = f"divided by the {model.title} model's P({named(given)}), {probability_text(evidence.value)}"
            yield Calculation(scores), Deed(finding, f"Divide by the sum of {all_scores(calculation)} instead.")


def missed_feature(question: CountQuestion) -> Misreadings:
    event, given = question.query.event, question.query.given
    features = given or event
    if not 1 < len(features) <= MOST_FEATURES:
        return
    for missed in features:
        rest = tuple(feature for feature in features if feature is not missed)
        without = question.asking(event, rest) if given else question.asking(rest)
        name = ", ".join(variables_in([missed]))
        yield without, Deed(f"left out {missed}", f"Take {name} into account too.")


def other_model(question: CountQuestion) -> Misreadings:
    for key, model in question.models.items():
        if key != question.key:
            advice = f"The question is for the {question.model.title} model ({question.model.assumption})."
            yield replace(question, key=key), Deed(f"used the {model.title} model", advice)


def no_smoothing(question: CountQuestion) -> Misreadings:
    model = question.model
    if model.is_smoothed:
        plain = question.models.with_settings(model.settings.unsmoothed())
        yield replace(question, models=plain), unsmoothed(question.calculation)


def _is_likelihood(factor: Multiplicand) -> bool:
    """Whether the factor is counted within just some of the cases."""
    return factor.source is not None and factor.source.is_counted and bool(factor.source.given)


def _probability(question: CountQuestion, event: Events, given: Events = ()) -> Fraction:
    """By the question's model; 0 where it is undefined."""
    result = answer(question.model, Query(event=event, given=given))
    return result.value if isinstance(result, Probability) else Fraction(0)


MISREADINGS = (not_normalised, no_prior, prior_only, inverse, wrong_total, missed_feature, other_model, no_smoothing)
