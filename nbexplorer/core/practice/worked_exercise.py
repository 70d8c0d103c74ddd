"""An exercise from any worked solution: the results that its steps mark are the blanks, and the last is the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import groupby

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.formats import working_text
from nbexplorer.core.explain.results import MarkedResult, Slip
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.practice.attempt import Attempt, read_attempt
from nbexplorer.core.practice.feedback import Feedback, Outcome, if_close, quote
from nbexplorer.core.practice.question import Deed, Hint, Source
from nbexplorer.core.practice.steps import Blank, PracticeStep

_THREE_DIGITS = Fraction(5, 1000)  # as a share of the answer
_FOUR_DIGITS = Fraction(5, 10_000)


@dataclass(frozen=True)
class WorkedQuestion:
    short_text: str
    method: str
    best: Sequence[str]  # the answer, if it is a word
    worked: Solution

    def solution(self) -> Solution:
        return self.worked


class WorkedExercise:
    """It offers Practice what an `Exercise` does. `method` tells the student what is given besides the data."""

    def __init__(self, solution: Solution, method: str) -> None:
        results = _results_of(solution)
        if not results:
            raise UndefinedError("This working has nothing to find by hand.")
        self.steps, self._answer = marked_steps(solution), results[-1]
        text = self._answer.question or f"{self._answer.heading}. {self._answer.name}"
        best = [self._answer.value] if isinstance(self._answer.value, str) else []
        self.question = WorkedQuestion(text, method, best, solution)

    def check(self, text: str) -> Feedback:
        feedback = judged(self._answer, text)
        if feedback.outcome is Outcome.WRONG:
            return replace(feedback, message="Not yet. Go step by step.")
        return (
            replace(feedback, message=f"Not yet. {feedback.message}") if feedback.outcome is Outcome.SLIP else feedback
        )


def marked_steps(solution: Solution) -> tuple[PracticeStep, ...]:
    runs = groupby(_results_of(solution), key=lambda result: result.heading)
    return tuple(PracticeStep(heading, tuple(map(_blank, results))) for heading, results in runs)


def judged(result: MarkedResult, text: str) -> Feedback:
    """A number need only be right to three digits, since it may come from rounded ones. Raises InputError."""
    if isinstance(result.value, str):
        is_right = _choice(text, result.choices) == result.value
        return Feedback(Outcome.RIGHT, "Right.") if is_right else Feedback(Outcome.WRONG, result.advice)
    attempt, truth = read_attempt(text), Fraction(result.value)

    def distance(slip: Slip) -> Fraction:
        return abs(attempt.value - Fraction(slip.value))

    # A slip may lie so near that it fits the answer too, as late in training. Then the nearer one is meant.
    rounding = attempt.last_place / 2 + _FOUR_DIGITS * abs(truth)
    is_nearest = all(distance(slip) + rounding >= abs(attempt.value - truth) for slip in result.slips)
    if is_nearest and _fits(attempt, truth, result.slack):
        return Feedback(Outcome.RIGHT, "Right.")
    if fitting := [slip for slip in result.slips if _fits(attempt, Fraction(slip.value), result.slack)]:
        slip = min(fitting, key=distance)
        hint = (Deed if slip.is_deed else Hint)(slip.finding, slip.advice)
        return Feedback(Outcome.SLIP, hint.about(quote(attempt)))
    close = if_close(attempt, truth) if 0 < attempt.value < 1 else None
    return close or Feedback(Outcome.WRONG, result.advice)


def _results_of(solution: Solution) -> list[MarkedResult]:
    return [replace(each, heading=each.heading or step.rule) for step in solution.steps for each in step.results]


def _blank(result: MarkedResult) -> Blank:
    source, check = Source(result.advice, cell=result.cell), partial(judged, result)
    if isinstance(result.value, str):
        return Blank(result.name, None, result.value, source, check)
    # A float is shown without the noise in its last digits.
    value = result.value if isinstance(result.value, Fraction) else Fraction(f"{round(result.value, 12):.12g}")
    return Blank(result.name, value, f"{'−' if value < 0 else ''}{working_text(abs(value))}", source, check)


def _fits(attempt: Attempt, number: Fraction, slack: float) -> bool:
    unsigned = replace(attempt, value=-attempt.value) if number < 0 else attempt
    is_near = abs(attempt.value - number) <= _THREE_DIGITS * abs(number) + Fraction(slack)
    return is_near or unsigned.matches(abs(number))


def _choice(text: str, choices: Sequence[str]) -> str:
    """The value in “cloudy” or “Sky=cloudy”."""
    limits.check(len(text), limits.ANSWER_LENGTH, "characters in an answer")
    value = labels.match(text, choices) or labels.match(text.partition("=")[2], choices)
    if value is None:
        raise InputError(f"The answer is {labels.listing(choices, 'or', most=6)}.")
    return value
