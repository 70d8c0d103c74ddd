"""An exercise as steps of blanks, for finding the first wrong number when no slip explains an answer."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.practice.attempt import Attempt, read_attempt
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, WorkedScore
from nbexplorer.core.practice.diagnosis import Diagnoser
from nbexplorer.core.practice.feedback import Feedback, Outcome, if_close, if_right, quote
from nbexplorer.core.practice.question import Hint, Question, Source
from nbexplorer.core.practice.slips import all_scores

Check = Callable[[str], Feedback]
Lookalikes = Callable[[], Iterator[tuple[Fraction, Hint]]]


@dataclass(frozen=True)
class Blank:
    label: str  # such as P(Strong | No)
    value: Fraction | None  # None for a word
    shown: str  # what fills it when the student gives up, such as 3/5
    source: Source
    check: Check  # raises InputError for what is no number
    times: int = 1  # how often its product has it, as for a repeated word


@dataclass(frozen=True)
class PracticeStep:
    title: str
    blanks: tuple[Blank, ...]


def steps_of(question: Question, diagnoser: Diagnoser, check: Check) -> tuple[PracticeStep, ...]:
    """A step for each score, and one that combines them. `check` judges the last blank, which is the answer."""
    calculation = question.calculation
    scores = list(calculation.scores)
    if not question.best:  # in a completion, the order must not tell which is wanted
        scores.sort(key=lambda score: not score.in_numerator)
    steps = [_score_step(question, diagnoser, score) for score in scores if any(score.terms)]
    answer = answer_blank(question, check)
    if question.best:
        return (*(steps if calculation.is_bayes_rule else []), PracticeStep("Pick the most probable", (answer,)))
    if calculation.is_bayes_rule:
        advice = f"Add {all_scores(calculation)}."
        total = _result("Sum of the scores", calculation.wanting(*calculation.scores).undivided(), advice)
        return (*steps, PracticeStep(f"Divide by the sum of {all_scores(calculation)}", (total, answer)))
    if calculation.divides:
        return (*steps, PracticeStep("Divide by the probability of the evidence", (answer,)))
    return tuple(steps) if len(steps) == 1 else (*steps, PracticeStep("Add up the parts", (answer,)))


def answer_blank(question: Question, check: Check) -> Blank:
    value = question.calculation.value or Fraction(0)
    if question.best:
        shown, advice = " or ".join(question.best), "Name the most probable value."
    else:
        shown, advice = probability_text(value), "Combine the results above."
    return Blank(question.short_text, value, shown, Source(advice), check)


def _score_step(question: Question, diagnoser: Diagnoser, score: WorkedScore) -> PracticeStep:
    factors = {factor.label: factor for factor in score.factors}
    times = Counter(factor.label for term in score.terms[:1] for factor in term)
    blanks = [_factor(question, diagnoser, factor, times[label] or 1) for label, factor in factors.items()]
    is_score = question.calculation.is_bayes_rule
    if len(list(score.factors)) > 1:
        advice = "Multiply the factors above."
        if len(score.terms) > 1:
            advice = f"There are {len(score.terms):,} ways for it to happen. Multiply the factors of each, and add."
        alone = Calculation((WorkedScore(score.name, score.terms),))
        blanks.append(_result("Score" if is_score else f"P({score.name})", alone, advice, partial(_without_one, score)))
    return PracticeStep(f"Score for {score.name}" if is_score else f"Find P({score.name})", tuple(blanks))


def _factor(question: Question, diagnoser: Diagnoser, factor: Multiplicand, times: int) -> Blank:
    source = question.source(factor)

    def lookalikes() -> Iterator[tuple[Fraction, Hint]]:
        for slipped in diagnoser.singles:  # one that changed this factor explains it alone, too
            for other in slipped.calculation.factors:
                if other.label == factor.label and other.estimate.is_defined and other.value != factor.value:
                    hint = slipped.slips[0][1]
                    yield other.value, hint.for_factor(factor) if hint.for_factor else hint
        yield from question.lookalikes(factor)
        if source.among:
            yield factor.estimate.count, Hint("is only the count", f"Divide it by the number of {source.among}.")

    def check(text: str) -> Feedback:
        attempt = read_attempt(text)
        return _judged(attempt, Calculation.of(factor), lookalikes, _advice(attempt, factor, source))

    return Blank(factor.label, factor.value, factor.text, source, check, times)


def _advice(attempt: Attempt, factor: Multiplicand, source: Source) -> str:
    """Which half of a typed fraction is wrong, where the other is right."""
    if attempt.fraction and source.among:
        smoothing = ", and add the smoothing" if factor.estimate.alpha else ""
        if attempt.fraction[1] == factor.estimate.denominator:
            return f"The total is right. Count the {source.counted} again{smoothing}."
        if attempt.fraction[0] == factor.estimate.numerator:
            return f"The top is right. For the total, count the {source.among}{smoothing}."
    return source.advice


def _result(label: str, calculation: Calculation, advice: str, lookalikes: Lookalikes | None = None) -> Blank:
    """A blank for a number that follows from those above it."""

    def check(text: str) -> Feedback:
        return _judged(read_attempt(text), calculation, lookalikes, advice)

    value = calculation.value or Fraction(0)
    return Blank(label, value, probability_text(value), Source(advice), check)


def _without_one(score: WorkedScore) -> Iterator[tuple[Fraction, Hint]]:
    if len(score.terms) == 1 and score.value:
        for factor in score.factors:
            yield score.value / factor.value, Hint(f"lacks a factor {factor.label}", "Multiply by that too.")


def _judged(attempt: Attempt, calculation: Calculation, lookalikes: Lookalikes | None, advice: str) -> Feedback:
    if right := if_right(attempt, calculation):
        return right
    for value, hint in lookalikes() if lookalikes else ():
        if attempt.matches(value):
            return Feedback(Outcome.SLIP, hint.about(quote(attempt)))
    return if_close(attempt, calculation.value or Fraction(0)) or Feedback(Outcome.WRONG, advice)
