"""An exercise: a question whose answer can be checked, taken step by step, or asked afresh."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.formats import stated_text
from nbexplorer.core.explain.exact_method import ExactMethod
from nbexplorer.core.explain.notation import Notation
from nbexplorer.core.explain.results import MarkedResult
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.practice import count_slips, text_slips
from nbexplorer.core.practice.attempt import LEAST_DIGITS, read_attempt
from nbexplorer.core.practice.count_question import CountQuestion, posed
from nbexplorer.core.practice.diagnosis import Diagnoser, Misreading
from nbexplorer.core.practice.feedback import Feedback, Outcome, if_close, if_right, quote
from nbexplorer.core.practice.question import Question
from nbexplorer.core.practice.steps import PracticeStep, answer_blank, steps_of
from nbexplorer.core.practice.text_question import TextQuestion
from nbexplorer.core.practice.worked_exercise import WorkedExercise, judged, marked_steps
from nbexplorer.core.query.syntax import Query, events_text
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.text.classifier import Classifier

_DRAWS = 120  # for another question; the second half are drawn freely
_ALMOST_ONE = Fraction(9995, 10_000)  # from here on, an answer is 1.00 to three digits
_MOST_NUMBERS = 200


class Exercise:
    """Get one from `count_exercise` or `text_exercise`. They raise InputError if the question has no answer."""

    def __init__(self, question: Question, misreadings: Sequence[Misreading]) -> None:
        if question.calculation.value is None:
            raise UndefinedError(f"{question.text} can't be worked out by hand: a step would divide by 0.")
        self.question = question
        self.probability: Fraction = question.calculation.value
        self.diagnoser = Diagnoser(question.of_probability, misreadings)
        self._misreadings = misreadings

    def check(self, text: str) -> Feedback:
        """Raises InputError for what is no number or sum or, in a completion, no value."""
        if self.question.best:
            return self._check_value(self.question.read_value(text))
        attempt = read_attempt(text)
        if right := if_right(attempt, self.question.calculation):
            return right
        explanations, close = self.diagnoser.explain(attempt), if_close(attempt, self.probability)
        together = any(len(each.slips) > 1 for each in explanations)
        if explanations and not (close and together):
            mistakes = tuple(mistake for each in explanations for mistake in each.mistakes(quote(attempt)))
            hints = [mistake.hint for mistake in (mistakes if together else mistakes[:1])]
            is_sure = attempt.digits != LEAST_DIGITS or attempt.equals(explanations[0].value)
            opening = "Not yet." if is_sure else "Not yet. From two digits this is only a guess:"
            return Feedback(Outcome.SLIP, " ".join([opening, *hints]), mistakes, together)
        if close:
            return close
        if not 0 <= attempt.value <= 1:
            return Feedback(
                Outcome.WRONG, f"Not yet. A probability lies between 0 and 1, and {quote(attempt)} doesn't."
            )
        return Feedback(Outcome.WRONG, f"Not yet. No common slip gives {quote(attempt)}, so go factor by factor.")

    def _check_value(self, value: str) -> Feedback:
        """A wrong value gets no diagnosis: among so few, nearly any slip could be made to fit."""
        if value not in self.question.best:
            return Feedback(Outcome.WRONG, f"Not yet. {value} is not the most probable, so go factor by factor.")
        return Feedback(Outcome.RIGHT, "Right." if len(self.question.best) == 1 else "Right, though it is a tie.")

    @cached_property
    def steps(self) -> tuple[PracticeStep, ...]:
        if self.question.follows_its_solution and (marked := marked_steps(solution := self.question.solution())):
            answer = answer_blank(self.question, self._check_after_rounding)
            return (*marked, PracticeStep(solution.steps[-1].rule, (answer,)))
        return steps_of(self.question, self.diagnoser, self.check)

    def _check_after_rounding(self, text: str) -> Feedback:
        """For an answer that comes from a solution's results, each of which may have been rounded."""
        if not self.question.best and (feedback := judged(MarkedResult("", self.probability, ""), text)).correct:
            return feedback
        return self.check(text)

    @property
    def flaw(self) -> str | None:
        """Why this would be a poor question to set, if it would."""
        calculation = self.question.calculation
        if not 0 < self.probability < _ALMOST_ONE:
            return "the answer is 0 or 1"
        rivals = [score.value for score in calculation.scores if not score.in_numerator and calculation.is_bayes_rule]
        is_level = any(score.value in rivals for score in calculation.wanted)
        if len(self.question.best) > 1 or is_level or self.probability == Fraction(1, 2):
            return "the answer is a tie"
        return None

    def another(self, seed: int, seen: Collection[str] = ()) -> "Exercise":
        """A new question of the same shape, with no flaw. One whose text is in `seen` is the last resort."""
        random, repeat = np.random.default_rng(seed), None
        for draw in progress.track(range(_DRAWS)):
            try:
                other = Exercise(self.question.redrawn(random, freely=2 * draw >= _DRAWS), self._misreadings)
            except InputError:
                continue
            if other.question.text != self.question.text and not other.flaw:
                if other.question.text not in seen:
                    return other
                repeat = repeat or other
        if repeat is None:
            raise InputError("There is no other question like this whose answer is not 0, 1, tied or undefined.")
        return repeat


def count_exercise(models: Models, key: str, query: Query, method: ExactMethod | None = None) -> Exercise:
    """The exercise of answering a query with the model of this key. The other models serve to explain slips."""
    _check_model(models, key)
    return Exercise(CountQuestion(models, key, posed(query, models.schema), method), count_slips.MISREADINGS)


def sampling_exercise(models: Models, key: str, query: Query, sampling: Sampling) -> WorkedExercise:
    """The exercise of drawing samples with the given random numbers, and of estimating the query if there is one."""
    _check_model(models, key)
    limits.check(len(sampling.numbers), _MOST_NUMBERS, "random numbers for an exercise")
    query = posed(query, models.schema)
    solution = solve(models[key], query, Notation.BOTH, replace(sampling, size=None))  # the seed adds no samples
    start = f" from {events_text(sampling.start)}" if sampling.start else ""
    numbers = f"with the random numbers {', '.join(map(stated_text, sampling.numbers))}"
    return WorkedExercise(solution, f"{solution.model}. {sampling.sampler.full_name}{start}, {numbers}")


def _check_model(models: Models, key: str) -> None:
    if key in REGISTRY and key not in models:
        raise InputError(f"There is no {title_of(key).lower()} yet. Give it arcs, or a method to learn them.")
    labels.check_choice("model", key, models)
    if isinstance(model := models[key], ProductOfTables) and model.em:
        raise InputError(
            f"The {model.title} model's tables are learned by EM here, so its answers can't be worked out from the "
            "counts by hand. Set the question on another model, or on its tables saved as a network file."
        )


def text_exercise(classifier: Classifier, message: str, label: str | None = None) -> Exercise:
    """The exercise of finding P(label | message) or, with no label, the message's class."""
    return Exercise(TextQuestion.about(classifier, message, label), text_slips.MISREADINGS)
