"""When an answer is right, and what the student is told."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.practice.attempt import Attempt
from nbexplorer.core.practice.calculation import Calculation
from nbexplorer.core.practice.diagnosis import Mistake

_LONGEST_QUOTE = 16


class Outcome(StrEnum):
    RIGHT = "right"
    CLOSE = "close"  # too few digits, or rounded the wrong way
    SLIP = "slip"
    WRONG = "wrong"  # for no known reason, so it is time to go step by step


@dataclass(frozen=True)
class Feedback:
    outcome: Outcome
    message: str
    mistakes: tuple[Mistake, ...] = ()  # the simplest first
    together: bool = False  # whether it takes all the mistakes to give the answer, and not any one of them

    @property
    def correct(self) -> bool:
        return self.outcome is Outcome.RIGHT


def quote(attempt: Attempt) -> str:
    """The student's number, for a sentence: as typed, unless that is a long sum."""
    if len(attempt.text) <= _LONGEST_QUOTE or attempt.value <= 0:
        return attempt.text[: 2 * _LONGEST_QUOTE]
    return probability_text(attempt.value)


def if_right(attempt: Attempt, calculation: Calculation) -> Feedback | None:
    truth = calculation.value or Fraction(0)
    if attempt.matches(truth):
        return Feedback(Outcome.RIGHT, "Right.")
    if attempt.digits and any(attempt.is_rounded and attempt.matches(each) for each in calculation.rounded_values):
        return Feedback(Outcome.RIGHT, f"Right. With no rounding on the way, it is {probability_text(truth)}.")
    return None


def if_close(attempt: Attempt, truth: Fraction) -> Feedback | None:
    if attempt.rounds_from(truth):
        return Feedback(
            Outcome.CLOSE, f"{quote(attempt)} is right as far as it goes. Give at least two significant digits."
        )
    if attempt.is_rounded and abs(attempt.value - truth) < attempt.last_place:
        return Feedback(Outcome.CLOSE, f"{quote(attempt)} is very close. Check how you rounded the last digit.")
    if attempt.value > 1 and Attempt(attempt.text, attempt.value / 100, attempt.digits).matches(truth):
        return Feedback(
            Outcome.CLOSE, f"A probability is at most 1. If {quote(attempt)} is a percentage, add the % sign."
        )
    return None
