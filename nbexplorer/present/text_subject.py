"""What there is to practise on in the Text workspace: messages, and the steps of training."""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self, cast

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.practice.exercise import Exercise, text_exercise
from nbexplorer.core.practice.text_question import TextQuestion
from nbexplorer.core.practice.worked_exercise import WorkedExercise
from nbexplorer.core.text import classifier
from nbexplorer.core.text.dataset import Dataset, dataset
from nbexplorer.core.text.settings import LINEAR, MULTINOMIAL, TITLES
from nbexplorer.core.text.step_solution import shown, solve_step, training_steps
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.wording import question_about
from nbexplorer.present import text_handout
from nbexplorer.present.practice_data import CorpusListing, Listing, StepListing
from nbexplorer.present.practice_subjects import TYPED_STEP, AnyExercise, StepNumber, Subject
from nbexplorer.present.training import training_text

_EASILY_COUNTED = 10  # documents; of more, the student is told the totals
_PROBABILITY_OF_A_CLASS = re.compile(r"P\((?P<label>[^|]+)\|(?P<message>.*)\)", re.IGNORECASE)


class Message(NamedTuple):
    text: str
    label: str | None  # None asks for the class

    def __str__(self) -> str:
        return question_about(self.text, self.label)


@dataclass(frozen=True, eq=False)
class TextSubject(Subject[Message | StepNumber]):
    """Naive Bayes is practised on messages, and the linear classifier on the steps of its training."""

    study: TextStudy
    step: int | None = None  # the one that the Train view shows, if it is open
    example = "A message to classify, or P(class | message)"

    @classmethod
    def in_training(cls, study: TextStudy, steps: int) -> Self:
        """After so many steps in the Train view. Those of batches are not the ones that Practice takes."""
        return cls(replace(study, model=LINEAR), max(1, steps) if study.training.batch_size == 1 else 1)

    @property
    def in_sight(self) -> Hashable:
        return self.step

    def prompts(self) -> list[Message | StepNumber]:
        return [StepNumber(self.step or 1)] if self.model == LINEAR else self._about(labels.clean(self.study.message))

    def read(self, text: str) -> list[Message | StepNumber]:
        text, classes = labels.clean(text), self.study.corpus.classes
        if self.model == LINEAR:
            if step := TYPED_STEP.fullmatch(text):
                return [StepNumber(int(step[1]))]
            raise InputError("Type a step of training, such as “step 3”. For a message, choose a Naive Bayes model.")
        if not text:
            raise InputError("Type a message.")
        if not classes:
            raise InputError("The corpus has no labelled documents to learn from. Add some in Explore.")
        found = _PROBABILITY_OF_A_CLASS.fullmatch(text)
        if found is None:
            return self._about(text)
        name = found["label"].strip()
        label = labels.match(name, classes)
        if label is None:
            raise InputError(f"There is no class “{name[:60]}”. {labels.suggestion(name, classes)}")
        return [Message(found["message"].strip(' "“”'), label)]

    def exercise(self, prompt: Message | StepNumber) -> AnyExercise:
        study = self.study
        if isinstance(prompt, StepNumber):
            (step,) = training_steps(self._one_at_a_time, prompt.number, prompt.number)
            method = f"Step {prompt.number:,} of SGD, {step.training.loss} loss, η = {shown(step.update.rate)}"
            return WorkedExercise(solve_step(step), method)
        learned = classifier.fit(study.corpus, study.words, study.learner(study.model))
        return text_exercise(learned, prompt.text, prompt.label)

    def another(self, prompt: Message | StepNumber, seed: int, seen: Collection[str]) -> Message | StepNumber:
        if isinstance(prompt, StepNumber):
            try:
                training_steps(self._one_at_a_time, prompt.number + 1, prompt.number + 1)
            except InputError:
                raise InputError("That was the last step of training.") from None
            return StepNumber(prompt.number + 1)
        question = cast(TextQuestion, cast(Exercise, self.exercise(prompt)).another(seed, seen).question)
        return Message(question.message, None if question.label is None else question.data.classes[question.label])

    def value_wanted(self, prompt: Message | StepNumber) -> str:
        return labels.listing(self.study.corpus.classes, "or", most=4)

    def listing(self) -> Listing:
        return CorpusListing(self.study.corpus)

    def listing_for(self, prompt: Message | StepNumber) -> Listing | None:
        if isinstance(prompt, Message):
            return None
        return StepListing(*training_steps(self._one_at_a_time, prompt.number, prompt.number))

    def facts(self) -> str:
        if self.model == LINEAR:
            return training_text(self._one_at_a_time.training)
        data = dataset(self.study.corpus, self.study.words)
        sentences = []
        if len(data.rows) > _EASILY_COUNTED:
            sentences = [self._size_of_class(data, label) for label in range(len(data.classes))]
        sentences.append(text_handout.settings_text(self.study, data, [self.model]))
        return " ".join(sentences)

    @property
    def model(self) -> str:
        return self.study.model

    @property
    def model_titles(self) -> Mapping[str, str]:
        return TITLES

    @property
    def can_be_smoothed(self) -> bool:
        return self.model != LINEAR

    def using(self, model: str, alpha: Fraction | None) -> Self:
        return replace(self, study=replace(self.study, model=model, alpha=self.study.alpha if alpha is None else alpha))

    @property
    def _one_at_a_time(self) -> TextStudy:
        """Nobody works a batch by hand, so for batches the lecture's algorithm stands in."""
        training = self.study.training
        return self.study if training.batch_size == 1 else replace(self.study, training=training.as_plain())

    def _size_of_class(self, data: Dataset, label: int) -> str:
        size = labels.counted(int((data.y == label).sum()), "document")
        if self.model == MULTINOMIAL:
            size += f", {labels.counted(int(data.counts[:, label].sum()), 'word')}"
        return f"{data.classes[label]}: {size}."

    def _about(self, text: str) -> list[Message | StepNumber]:
        """A message makes two questions. The first is about the first class, so as not to tell which one wins."""
        classes = self.study.corpus.classes
        return [Message(text, classes[0]), Message(text, None)] if text and classes else []
