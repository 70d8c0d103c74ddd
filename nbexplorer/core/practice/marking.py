"""Marking an answer that was handed in, by the rules of Practice, and counting a class's slips."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.practice.attempt import read_attempt
from nbexplorer.core.practice.diagnosis import KINDS, Mistake
from nbexplorer.core.practice.exercise import Exercise

_DRESSING = re.compile(r"^P ?(\(.*\))? ?[=≈] ?|\.$", re.I)  # as in “P(A | B) = 0.18.”
_ONE_DIGIT = re.compile(r"0?[.,]0{0,20}[1-9]")
# What a spreadsheet makes of 3/4 or 3/47. Several of these would pass for sums.
_DATE = re.compile(
    r"""\d{4}[-/.]\d\d?[-/.]\d\d?([ T].*)?            # 2027-03-04
      | \d\d?[-/.]\d\d?[-/.](19|20)?\d\d([ ]\d\d?:.*)?  # 04/03/2027
      | \d\d?[-. ]+[^\W\d]{3,9}\.?([-. ]+\d{2,4})?    # 4-Mar
      | [^\W\d]{3,9}[-. ]+\d{2,4}                     # Mar-47
      | [1-5]\d{4}                                    # a date's number of days since 1900
    """,
    re.VERBOSE,
)


class Grade(StrEnum):
    RIGHT = "right"
    CLOSE = "close"
    SLIP = "slip"
    WRONG = "wrong"
    BLANK = "blank"
    ABSENT = "absent"  # the student handed nothing in
    UNMARKED = "unmarked"  # the teacher has to look


_GRADE_TITLES = {
    Grade.CLOSE: "Rounding, few digits or no % sign",
    Grade.WRONG: "Wrong, by no known slip",
    Grade.BLANK: "Left blank",
}


@dataclass(frozen=True)
class MarkedAnswer:
    answer: str  # as it was handed in
    grade: Grade
    comment: str  # for the student
    mistakes: tuple[Mistake, ...] = ()  # the simplest first
    together: bool = False  # whether it takes all the mistakes to give the answer, and not any one of them

    @property
    def correct(self) -> bool:
        return self.grade is Grade.RIGHT

    @property
    def slips(self) -> list[str]:
        """What went wrong, in a few words: the simplest slip, or the two that were made together."""
        named = [KINDS[mistake.kind] for mistake in (self.mistakes if self.together else self.mistakes[:1])]
        return named or ([_GRADE_TITLES[self.grade]] if self.grade in _GRADE_TITLES else [])


def mark(exercise: Exercise, answer: str) -> MarkedAnswer:
    marked = _as_typed(exercise, answer)
    if marked.grade is Grade.UNMARKED and (bare := _DRESSING.sub("", answer)) not in ("", answer):
        return replace(_as_typed(exercise, bare), answer=answer)
    return marked


def _as_typed(exercise: Exercise, answer: str) -> MarkedAnswer:
    if not answer:
        return MarkedAnswer(answer, Grade.BLANK, "No answer was given.")
    is_number = not exercise.question.best
    if is_number and _DATE.fullmatch(answer) and not _is_right(exercise, answer):
        return MarkedAnswer(
            answer, Grade.UNMARKED, f"“{answer}” looks like a fraction that a spreadsheet turned into a date."
        )
    is_one_digit = is_number and _ONE_DIGIT.fullmatch(answer)
    if is_one_digit and read_attempt(f"{answer}0").matches(exercise.probability):
        return MarkedAnswer(answer, Grade.RIGHT, "Right.")  # a spreadsheet turns 0.80 and 80% into 0.8
    try:
        feedback = exercise.check(answer)
    except InputError as error:
        reason = f"“{answer[:60]}” can't be read as a number." if is_number else str(error)
        return MarkedAnswer(answer, Grade.UNMARKED, reason)
    comment = feedback.message.removeprefix("Not yet. ")
    return MarkedAnswer(answer, Grade(feedback.outcome), comment, feedback.mistakes, feedback.together)


def _is_right(exercise: Exercise, answer: str) -> bool:
    try:
        return exercise.check(answer).correct
    except InputError:
        return False


@dataclass(frozen=True)
class SlipCount:
    title: str
    answers: int
    is_slip: bool  # and not a blank, or a wrong answer that nothing explains


def commonest_slips(marks: Iterable[MarkedAnswer]) -> list[SlipCount]:
    """How many answers show each slip, the commonest first. The other ways to lose a mark come last."""
    counts = Counter(slip for each in marks for slip in dict.fromkeys(each.slips))
    found = [SlipCount(title, count, title in KINDS.values()) for title, count in counts.most_common()]
    return sorted(found, key=lambda each: not each.is_slip)
