"""An assignment: the same questions for every student, each on data of their own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.numbers import significant
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.models import Models
from nbexplorer.core.practice.count_question import posed
from nbexplorer.core.practice.diagnosis import Explanation
from nbexplorer.core.practice.exercise import Exercise, count_exercise
from nbexplorer.core.practice.variants import check_can_vary, variant
from nbexplorer.core.query.syntax import Query

DISTINCT_DIGITS = 3  # two students' answers differ within so many significant digits
_GAP = Fraction(52, 10_000)  # between options: 0.005, even once both are rounded to four digits
_LEAST_DISTRACTORS, _MOST_DISTRACTORS = 3, 4
_DRAWS = 400  # for one sheet, before giving up
_BOLDEST_FROM = 60  # failed draws


@dataclass(frozen=True)
class Distractor:
    """A wrong option: what a slip gives."""

    kind: str
    probability: Fraction
    hint: str


@dataclass(frozen=True, eq=False)
class SheetQuestion:
    """One question on one student's sheet."""

    query: Query
    exercise: Exercise
    distractors: tuple[Distractor, ...]  # none in a completion, whose options are the values

    @property
    def probability(self) -> Fraction:
        """The answer or, in a completion, the probability of the answer."""
        return self.exercise.probability

    @property
    def value(self) -> str | None:
        """The answer to a completion."""
        return next(iter(self.exercise.question.best), None)

    def solution(self) -> Solution:
        return self.exercise.question.solution()


@dataclass(frozen=True, eq=False)
class Worksheet:
    """One student's data, as the models fitted to it, and questions."""

    models: Models
    key: str  # of the model to use
    tasks: tuple[SheetQuestion, ...]


class _UnfitError(Exception):
    """Says why a variant won't do."""


def assignment(models: Models, key: str, queries: Sequence[Query], students: int, seed: int) -> list[Worksheet]:
    """A sheet for each student. With the same seed, more students only add sheets. Raises InputError."""
    limits.check_range("number of students", students, 1, limits.STUDENTS, whole=True)
    limits.check_range("seed", seed, 0, limits.SETTING, whole=True)
    if not queries:
        raise InputError("An assignment needs at least one query.")
    limits.check(len(queries), limits.SHEET_QUESTIONS, "questions in an assignment")
    if not models.data.total:
        raise InputError("The table has no cases to vary. Type some counts.")
    if models.settings.gaussian:
        raise InputError("Variants are drawn as counts, which have no normal curves. Use the measurements' bins.")
    check_can_vary(models.data)
    drawer = _Drawer(models, key, [posed(query, models.schema) for query in queries], seed)
    sheets: list[Worksheet] = []
    while len(sheets) < students:
        try:
            sheets.append(drawer.draw(done=len(sheets) / students))
        except _UnfitError as reason:
            made = f"only {labels.counted(len(sheets), 'sheet')}, not {students:,}" if sheets else "no sheet"
            remedy = "Set fewer students or questions, or use larger counts." if sheets else "Change that question."
            raise InputError(f"This data gives {made}: in most of its variants, {reason}. {remedy}") from None
    return sheets


class _Drawer:
    def __init__(self, models: Models, key: str, queries: Sequence[Query], seed: int) -> None:
        self._models, self._key, self._queries = models, key, queries
        self._random = np.random.default_rng(seed)
        self._taken: list[set[Decimal]] = [set() for _ in queries]  # the answers so far to each

    def draw(self, done: float) -> Worksheet:
        """The next sheet. If no variant will do, raises the commonest reason."""
        models, reasons = self._models, Counter[str]()
        for failures in range(_DRAWS):
            progress.report(done)
            data = variant(models.data, models.class_column, self._random, min(1, failures / _BOLDEST_FROM))
            try:
                sheet = self._sheet(Models(data, models.settings, models.keys()))
            except _UnfitError as reason:
                reasons[str(reason)] += 1
                continue
            for taken, task in zip(self._taken, sheet.tasks, strict=True):
                taken.add(significant(task.probability, DISTINCT_DIGITS))
            return sheet
        raise _UnfitError(reasons.most_common(1)[0][0])

    def _sheet(self, models: Models) -> Worksheet:
        exercises = [self._exercise(models, *each) for each in zip(self._queries, self._taken, strict=True)]
        tasks = []
        for query, exercise in zip(self._queries, exercises, strict=True):
            options = () if query.top else distractors(exercise)
            if query.given and not query.top and len(options) < _LEAST_DISTRACTORS:
                raise _UnfitError(f"too few slips give different wrong answers to {query}")
            tasks.append(SheetQuestion(query, exercise, options))
        return Worksheet(models, self._key, tuple(tasks))

    def _exercise(self, models: Models, query: Query, taken: set[Decimal]) -> Exercise:
        try:
            exercise = count_exercise(models, self._key, query)
        except UndefinedError:
            raise _UnfitError(f"{query} is undefined") from None
        if exercise.flaw:
            raise _UnfitError(f"{exercise.flaw} for {query}")
        if significant(exercise.probability, DISTINCT_DIGITS) in taken:
            raise _UnfitError(f"another student has the same answer to {query}")
        return exercise


def distractors(exercise: Exercise) -> tuple[Distractor, ...]:
    """Wrong options that stand apart, each of which `check` traces to its slip. Different kinds come first."""
    chosen: list[Distractor] = []

    def offer(slip: Explanation) -> None:
        taken = [exercise.probability, *(each.probability for each in chosen)]
        if len(chosen) == _MOST_DISTRACTORS or not 0 < slip.value < 1 - _GAP / 10:
            return
        if any(abs(slip.value - other) < _GAP for other in taken):
            return
        # A student sees four digits, and a program all of them.
        shown, in_full = (exercise.check(f"{significant(slip.value, 4):.3e}"), exercise.check(repr(float(slip.value))))
        kind = slip.slips[0][0]
        if all(each.mistakes and each.mistakes[0].kind == kind for each in (shown, in_full)):
            hint = " ".join(mistake.hint for mistake in slip.mistakes(probability_text(slip.value)))
            chosen.append(Distractor(kind, slip.value, hint))

    singles = exercise.diagnoser.singles
    for slip in singles:
        if all(slip.slips[0][0] != each.kind for each in chosen):
            offer(slip)
    if len(chosen) < _LEAST_DISTRACTORS:
        for slip in chain(singles, exercise.diagnoser.pairs):
            offer(slip)
    return tuple(chosen)
