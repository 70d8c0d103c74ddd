"""What there is to practise on, with the subjects of the Counts workspace.

A subject is immutable and holds no Qt, so the worker may use it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Generic, Self, TypeVar, cast

from nbexplorer.core.analysis.em_by_hand import MOST_STEPS, EmRun, em_run
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.explain.solve import Method
from nbexplorer.core.models import Models, fit, title_of
from nbexplorer.core.practice.count_question import CountQuestion, posed
from nbexplorer.core.practice.exercise import Exercise, count_exercise, sampling_exercise
from nbexplorer.core.practice.worked_exercise import WorkedExercise
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.study.state import Study
from nbexplorer.present import em_by_hand
from nbexplorer.present.practice_data import CountListing, EmListing, Listing, ProbabilityListing
from nbexplorer.present.printed import settings_text

P = TypeVar("P")
AnyExercise = Exercise | WorkedExercise
TYPED_STEP = re.compile(r"step ([1-9]\d{0,8})", re.IGNORECASE)


class Subject(ABC, Generic[P]):
    """Some data and a model of it. A prompt, of type P, says what is asked, whichever the model."""

    example: str  # how to type a question

    @property
    @abstractmethod
    def in_sight(self) -> Hashable:
        """What the workspace was working out besides its study, such as a method or a step of training."""

    @abstractmethod
    def prompts(self) -> list[P]:
        """Return what the workspace is asking."""

    @abstractmethod
    def read(self, text: str) -> list[P]:
        """Return what a typed question asks. Raises InputError."""

    @abstractmethod
    def exercise(self, prompt: P) -> AnyExercise:
        """Raises InputError, with the reason, if the prompt has no answer that can be worked out by hand."""

    @abstractmethod
    def another(self, prompt: P, seed: int, seen: Collection[str]) -> P:
        """Return a prompt like this one, if possible one whose text is not in `seen`. Raises InputError."""

    @abstractmethod
    def value_wanted(self, prompt: P) -> str:
        """Return what to type in answer to a completion, such as “A value of Play”."""

    @abstractmethod
    def listing(self) -> Listing: ...

    def listing_for(self, prompt: P) -> Listing | None:
        """Return the data of a prompt that has its own."""
        return None

    @abstractmethod
    def facts(self) -> str:
        """Return sentences on what a student must know besides the data."""

    @property
    @abstractmethod
    def model(self) -> str: ...

    @property
    @abstractmethod
    def model_titles(self) -> Mapping[str, str]:
        """The models to choose from, by key."""

    @property
    def can_be_smoothed(self) -> bool:
        return True

    @abstractmethod
    def using(self, model: str, alpha: Fraction | None) -> Self:
        """With another model and, unless `alpha` is None, that smoothing."""


@dataclass(frozen=True, eq=False)
class CountSubject(Subject[Query]):
    study: Study
    method: Method | None = None
    example = "P(A=x | B=y), or argmax P(A | B=y)"

    @cached_property
    def _models(self) -> Models:
        """Hidden models too, since using another model is one of the slips."""
        return fit(self.study.cases, self.study.settings)

    @property
    def in_sight(self) -> Hashable:
        return self.method

    def prompts(self) -> list[Query]:
        queries = list(dict.fromkeys(map(self._posed, self.study.queries_to_set)))
        return [Query()] if self._sampling and not queries else queries  # samples can be drawn with no query

    def read(self, text: str) -> list[Query]:
        query = parse(text, self.study.schema)
        if query.is_blank:
            raise InputError(f"That asks nothing yet. A question looks like {self.example}.")
        return [self._posed(query)]

    def exercise(self, prompt: Query) -> AnyExercise:
        if self._sampling and not prompt.top:
            return sampling_exercise(self._models, self.model, prompt, self._sampling)
        return count_exercise(
            self._models, self.model, prompt, None if isinstance(self.method, Sampling) else self.method
        )

    def another(self, prompt: Query, seed: int, seen: Collection[str]) -> Query:
        if prompt.is_blank:
            raise InputError("For other samples, type other random numbers in Explore.")
        other = count_exercise(self._models, self.model, prompt).another(seed, seen)
        return cast(CountQuestion, other.question).query

    def value_wanted(self, prompt: Query) -> str:
        if prompt.is_blank:
            return "A value"
        if len(prompt.asked) == 1:
            return f"A value of {prompt.asked[0]}"
        return f"Values of {', '.join(prompt.asked)}"

    def listing(self) -> Listing:
        data = self.study.cases
        if isinstance(data, GivenNetwork):
            return ProbabilityListing(data)
        return CountListing(data.counts(), self.study.class_name)

    def facts(self) -> str:
        return settings_text(self._models, [self.model])

    @property
    def model(self) -> str:
        return self.study.model

    @property
    def model_titles(self) -> Mapping[str, str]:
        return {key: title_of(key) for key in self.study.available}

    @property
    def can_be_smoothed(self) -> bool:
        return self.study.data.has_sample_size

    def using(self, model: str, alpha: Fraction | None) -> Self:
        settings = self.study.settings
        if alpha is not None:
            settings = replace(settings, alpha=alpha, joint_alpha=alpha, m_estimate=None)
        return replace(self, study=replace(self.study, model=model, settings=settings))

    @property
    def _sampling(self) -> Sampling | None:
        """A student can follow given numbers, but not a seed's."""
        return self.method if isinstance(self.method, Sampling) and self.method.numbers else None

    def _posed(self, query: Query) -> Query:
        try:
            return posed(query, self.study.schema)
        except InputError:  # a kept query may name what is gone, and says so when its turn comes
            return query


@dataclass(frozen=True)
class StepNumber:
    number: int
    algorithm: str = "gradient descent"

    def __str__(self) -> str:
        return f"Step {self.number:,} of {self.algorithm}"


@dataclass(frozen=True, eq=False)
class EmSubject(Subject[StepNumber]):
    """The steps of EM by hand, from the one in sight."""

    study: Study
    hidden: str | None
    step: int
    example = "step 3"

    @property
    def in_sight(self) -> Hashable:
        return self.hidden, self.step

    def prompts(self) -> list[StepNumber]:
        return [StepNumber(max(1, self.step), "EM")]

    def read(self, text: str) -> list[StepNumber]:
        if step := TYPED_STEP.fullmatch(labels.clean(text)):
            return [StepNumber(int(step[1]), "EM")]
        raise InputError("Type a step of EM, such as “step 3”. For a query, leave EM by hand in Explore.")

    def exercise(self, prompt: StepNumber) -> WorkedExercise:
        run = self._run(prompt.number)
        smoothing = f"smoothed with α = {count_text(max(run.alphas))}" if any(run.alphas) else "no smoothing"
        return WorkedExercise(em_by_hand.worked_step(run, prompt.number), f"{run.title}, {smoothing}")

    def another(self, prompt: StepNumber, seed: int, seen: Collection[str]) -> StepNumber:
        return replace(prompt, number=prompt.number + 1)

    def value_wanted(self, prompt: StepNumber) -> str:
        return ""

    def listing(self) -> Listing:
        return EmListing(self._run(0), 1)

    def listing_for(self, prompt: StepNumber) -> Listing:
        return EmListing(self._run(prompt.number - 1), prompt.number)

    def facts(self) -> str:
        return ""

    @property
    def model(self) -> str:
        return self.study.model

    @property
    def model_titles(self) -> Mapping[str, str]:
        return {self.model: title_of(self.model)}

    @property
    def can_be_smoothed(self) -> bool:
        return False

    def using(self, model: str, alpha: Fraction | None) -> Self:
        return self

    def _run(self, steps: int) -> EmRun:
        limits.check(steps, MOST_STEPS, "steps of EM by hand")
        return em_run(self.study.models, self.hidden, self.study.em_start, steps)
