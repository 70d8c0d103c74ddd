"""A message to classify as a question. Its factors are those of the worked solution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.explain.solution import Number, Solution, WorkedFraction
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, WorkedScore
from nbexplorer.core.practice.question import CountedRows, Hint, Question, Source
from nbexplorer.core.query.names import value_meant
from nbexplorer.core.text.bayes import Multinomial, TextNaiveBayes
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.dataset import Dataset
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.solution import CorpusFraction, factors_of, known_words, solve
from nbexplorer.core.text.tokens import tokenize
from nbexplorer.core.text.verdicts import IMPOSSIBLE
from nbexplorer.core.text.wording import question_about, quoted


class WordCell(NamedTuple):
    """Where a factor comes from."""

    label: int
    word: int | None  # None for the prior, and for absent words
    number: WorkedFraction | Number


@dataclass(frozen=True, eq=False)
class TextQuestion(Question):
    data: Dataset
    model: TextNaiveBayes
    message: str
    words: tuple[int, ...]  # those of the message that count
    label: int | None  # None asks for the class

    @classmethod
    def about(cls, classifier: Classifier, message: str, label: str | None) -> Self:
        data, model = classifier.data, classifier.model
        if not isinstance(model, TextNaiveBayes):
            raise InputError("A linear classifier's weights can't be worked out by hand. Practise with Naive Bayes.")
        limits.check(len(message), limits.MESSAGE, "characters in the message")
        code = None if label is None else data.classes.index(_class_named(label, data))
        return cls(data, model, message, tuple(known_words(classifier, message)), code)

    @property
    def counts_words(self) -> bool:
        """Whether a factor is a share of a class's words, and not of its documents."""
        return isinstance(self.model, Multinomial)

    @property
    def text(self) -> str:
        return question_about(labels.clean(self.message), None if self.label is None else self.data.classes[self.label])

    @property
    def method(self) -> str:
        smoothing = f"smoothed with α = {count_text(self.model.alpha)}" if self.model.alpha else "no smoothing"
        return f"{TITLES[self.model.key]} Naive Bayes, {smoothing}"

    @cached_property
    def calculation(self) -> Calculation:
        size = (len(self.words) + 1) * len(self.data.classes)
        limits.check(size, limits.FACTORS, "factors for an exercise", "Take a shorter message.")
        scores = [self._score(label) for label in range(len(self.data.classes))]
        if not any(score.value for score in scores):
            raise UndefinedError(IMPOSSIBLE)
        wanted = max(scores, key=lambda score: score.value) if self.label is None else scores[self.label]
        return Calculation(tuple(scores)).wanting(wanted)

    def _score(self, label: int) -> WorkedScore:
        factors = []
        words = dict(enumerate(self.words, start=1))  # the prior comes first
        for place, (symbol, number) in enumerate(factors_of(self.data, self.model, label, list(self.words))):
            estimate = number.estimate if isinstance(number, WorkedFraction) else Estimate(number.value)
            factors.append(Multiplicand(symbol.text, estimate, place == 0, WordCell(label, words.get(place), number)))
        return WorkedScore(self.data.classes[label], (tuple(factors),), in_denominator=True)

    @property
    def best(self) -> list[str]:
        if self.label is not None:
            return []
        return [score.name for score in self.calculation.scores if score.value == self.calculation.wanted[0].value]

    def read_value(self, text: str) -> str:
        limits.check(len(text), limits.ANSWER_LENGTH, "characters in an answer")
        return _class_named(text, self.data)

    def solution(self) -> Solution:
        return solve(Classifier(self.data, self.model), self.message)

    def source(self, factor: Multiplicand) -> Source:
        label, word, number = factor.source
        if not isinstance(number, CorpusFraction):
            return Source("Multiply the factors of these words.")
        documents = f"documents labelled {self.data.classes[label]}"
        if factor.is_prior:
            counted, among, caption = documents, "documents in all", f"The highlighted rows are the {documents}."
        elif word is None:
            counted, among = f"{documents} that lack the word", documents
            caption = f"Of the tinted {documents}, the highlighted ones lack the word."
        else:
            text = quoted(self.data.words[word])
            counted, among = f"{documents} that have {text}", documents
            caption = f"Of the tinted {documents}, the highlighted ones have {text}."
            if self.counts_words:
                counted, among = f"uses of {text} in {documents}", f"words in {documents}"
        advice = f"Count the {counted}, and divide by the number of {among}."
        if factor.estimate.alpha:
            outcomes = "each word of the vocabulary" if self.counts_words else "present and for absent"
            advice += f" Add α to the count and, to the total, α for {outcomes}."

        def rows() -> CountedRows:
            classes = range(len(self.data.classes)) if factor.is_prior else [label]
            return CountedRows(number.documents(), np.logical_or.reduce([self.data.rows_of(each) for each in classes]))

        return Source(advice, number.about, counted, among, caption, rows)

    def lookalikes(self, factor: Multiplicand) -> Iterator[tuple[Fraction, Hint]]:
        label, word, _ = factor.source
        for other in self.calculation.factors:
            is_alike = other.is_prior if factor.is_prior else word is not None and other.source.word == word
            if is_alike and other.source.label != label:
                advice = f"Count in the documents labelled {self.data.classes[label]}."
                yield other.value, Hint(f"is for {self.data.classes[other.source.label]}", advice)

    def redrawn(self, random: np.random.Generator, freely: bool) -> Self:
        """As many words, repeated in the same places. Common words are likelier, unless drawn freely."""
        data = self.data
        tokens = tokenize(self.message, replace(data.options, ngrams=1)) or [""]
        single = [word for word, text in enumerate(data.words) if " " not in text]
        weights = np.ones(len(single)) if freely else data.counts.sum(axis=1)[single]
        distinct = list(dict.fromkeys(tokens))
        drawn = random.choice(single, len(distinct), replace=len(distinct) > len(single), p=weights / weights.sum())
        new = dict(zip(distinct, drawn, strict=True))
        message = " ".join(data.words[new[token]] for token in tokens)
        return replace(self, message=message, words=tuple(known_words(Classifier(data, self.model), message)))


def _class_named(text: str, data: Dataset) -> str:
    name = value_meant(text, Variable("class", tuple(data.classes)))
    if name is None:
        raise InputError(f"There is no class “{text.strip()[:60]}”. {labels.suggestion(text, data.classes)}")
    return name
