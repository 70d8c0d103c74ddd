"""Which slips give a wrong answer: one alone, or else two together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.practice.attempt import Attempt
from nbexplorer.core.practice.calculation import Calculation
from nbexplorer.core.practice.question import Hint, Question
from nbexplorer.core.practice.slips import OF_ARITHMETIC, Miscalculations

# Takes a question, and yields the other questions or the calculations that it might be taken for.
Misreading = Callable[[Any], Iterator[tuple[Question | Calculation, Hint]]]

KINDS = {  # the simplest first, each with its name for a teacher
    "not_normalised": "Did not divide by P(evidence)",
    "no_prior": "Left out the prior",
    "prior_only": "Left out the evidence",
    "complement": "Answered for the opposite event",
    "inverse": "Turned the condition round",
    "no_smoothing": "Did not smooth",
    "wrong_total": "Divided by the wrong total",
    "repeats_counted_once": "Counted a repeated word once",
    "missed_feature": "Left out a feature",
    "other_model": "Used another model",
    "wrong_vocabulary": "Took the wrong vocabulary",
    "smoothing_denominator": "Smoothed the total wrongly",
    "documents_counted": "Counted documents for words",
    "unknown_words_counted": "Counted an unknown word",
    "smoothed_prior": "Smoothed the prior",
    "prior_from_words": "Took the prior from the words",
}
# An explanation is offered only if a number like the student's is at most this likely to fit one by luck.
_LUCK_OF_ONE_SLIP = Fraction(1, 4)
_LUCK_OF_MORE = Fraction(1, 25)
_MOST_FACTORS = 80  # in a calculation for which pairs of slips are tried
_FEW_FACTORS = 24  # and pairs of misreadings, each of which is worked out afresh


@dataclass(frozen=True)
class Mistake:
    kind: str
    hint: str


@dataclass(frozen=True, eq=False)
class Explanation:
    """One or two slips, and what they lead to."""

    slips: tuple[tuple[str, Hint], ...]  # each with its kind
    calculation: Calculation
    value: Fraction
    question: Question | None = None  # the one that was answered instead, if any

    @property
    def complexity(self) -> list[int]:
        return sorted((list(KINDS).index(kind) for kind, _ in self.slips), reverse=True)

    def mistakes(self, number: str) -> list[Mistake]:
        if len(self.slips) == 1:
            return [Mistake(kind, hint.about(number)) for kind, hint in self.slips]
        turns = [f"Two slips together give {number}. First", "Second"]
        return [Mistake(kind, hint.in_turn(turn)) for (kind, hint), turn in zip(self.slips, turns, strict=True)]


class Diagnoser:
    """What each slip would make of one question. Each list is worked out once, when it is first needed."""

    def __init__(self, question: Question, misreadings: Sequence[Misreading]) -> None:
        self._question, self._misreadings = question, misreadings
        self._size = len(list(question.calculation.factors))

    def explain(self, attempt: Attempt) -> list[Explanation]:
        """Each kind of slip that alone gives the attempt, the simplest first; or else the simplest pair; or none."""
        found = _fitting(attempt, [(each.value, each) for each in self.singles], _LUCK_OF_ONE_SLIP)
        found = found or [each for each in self.singles if attempt.equals(each.value)]
        if found:
            first_of_kind = {each.slips[0][0]: each for each in reversed(found)}
            return [each for each in found if each in first_of_kind.values()]
        for candidates in self._further_candidates(attempt):
            if found := _fitting(attempt, candidates, _LUCK_OF_MORE):
                return [] if self._one_wrong_factor_gives(attempt) else found[:1]
        return []

    def _one_wrong_factor_gives(self, attempt: Attempt) -> bool:
        """Whether taking one number for another does too. That is simpler than two slips, and the steps find it."""
        calculation = self._question.calculation
        for factor in {factor.label: factor for factor in calculation.factors}.values():
            for value, _ in self._question.lookalikes(factor):
                result = calculation.with_value(factor.label, value).value
                if result is not None and attempt.matches(result):
                    return True
        return False

    def _further_candidates(self, attempt: Attempt) -> Iterator[list[tuple[Fraction, Explanation]]]:
        yield [(each.value, each) for each in self.pairs]
        if attempt.is_rounded and self._size <= _MOST_FACTORS:
            yield [(value, each) for each in self.singles for value in each.calculation.commonly_rounded_values]
        yield [(each.value, each) for each in self._misread_twice]

    @cached_property
    def singles(self) -> list[Explanation]:
        found = [*self._misread(self._question), *_miscalculated(self._question.calculation, OF_ARITHMETIC)]
        return self._in_order(found)

    @cached_property
    def pairs(self) -> list[Explanation]:
        """A slip, and then one of the slips of arithmetic that can follow it."""
        if self._size > _MOST_FACTORS:
            return []
        found, names = [], [slip.__name__ for slip in OF_ARITHMETIC]
        for first in self.singles:
            kind = first.slips[0][0]
            later = OF_ARITHMETIC[names.index(kind) + 1 :] if kind in names else OF_ARITHMETIC
            found += _following(first, _miscalculated(first.calculation, later))
        return self._in_order(found)

    @cached_property
    def _misread_twice(self) -> list[Explanation]:
        found = []
        for first in self.singles:
            if first.question and self._size <= _FEW_FACTORS:
                found += _following(first, self._misread(first.question))
        return self._in_order(found)

    def _misread(self, question: Question) -> Iterator[Explanation]:
        for slip in self._misreadings:
            for instead, hint in slip(question):
                progress.report()
                other = instead if isinstance(instead, Question) else None
                try:
                    calculation = instead.calculation if isinstance(instead, Question) else instead
                except InputError:  # that question has no answer, so nobody gave it
                    continue
                if calculation.value is not None:
                    yield Explanation(((slip.__name__, hint),), calculation, calculation.value, other)

    def _in_order(self, explanations: Iterable[Explanation]) -> list[Explanation]:
        """The simplest first, without those that happen to give the right answer."""
        wrong = [each for each in explanations if each.value != self._question.calculation.value]
        return sorted(wrong, key=lambda each: each.complexity)


def _miscalculated(
    calculation: Calculation, slips: Iterable[Callable[[Calculation], Miscalculations]]
) -> Iterator[Explanation]:
    for slip in slips:
        for wrong, hint in slip(calculation):
            if wrong.value is not None:
                yield Explanation(((slip.__name__, hint),), wrong, wrong.value)


def _following(first: Explanation, seconds: Iterable[Explanation]) -> list[Explanation]:
    """The pairs in which the second slip makes a difference."""
    return [
        Explanation(first.slips + second.slips, second.calculation, second.value)
        for second in seconds
        if second.value != first.value
    ]


def _fitting(
    attempt: Attempt, candidates: list[tuple[Fraction, Explanation]], most_luck: Fraction
) -> list[Explanation]:
    """The explanations whose value is the attempt, unless so many lie near it that a fit would mean nothing."""
    if attempt.value <= 0:
        return []
    low, high = attempt.value / 2, min(2 * attempt.value, max(attempt.value, Fraction(1)))
    covered = {round(value / attempt.last_place) for value, _ in candidates if low <= value <= high}
    if len(covered) * attempt.last_place > most_luck * (high - low):
        return []
    return [explanation for value, explanation in candidates if attempt.matches(value)]
