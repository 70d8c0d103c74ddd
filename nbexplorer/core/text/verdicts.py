"""What a classifier makes of new documents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, number_text, probability_text
from nbexplorer.core.basics.numbers import exp
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.classifier import Classifier, difference
from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.core.text.tokens import ngram_ranges, spans, tokenize
from nbexplorer.core.validation.metrics import log_posteriors, winners

IMPOSSIBLE = "With α = 0, every class gives this text probability 0. Raise α above 0 to get an answer."
_TINY = math.log(1e-6)  # a probability this close to 0 or 1 is written with an exponent
_NO_KNOWN_WORD = {
    MULTINOMIAL: "No word is in the vocabulary, so the answer is the prior.",
    BERNOULLI: "No word is in the vocabulary, so only the prior and the absent words count.",
    LINEAR: "No word is in the vocabulary, so only the bias counts.",
}


@dataclass(frozen=True)
class Contribution:
    """What the word at characters `start` to `end` of a message adds to the leading class's lead over the next."""

    start: int
    end: int
    size: float | None  # None for an unknown word


@dataclass(frozen=True, eq=False)
class Verdict:
    """One classifier's answer for one text."""

    classifier: Classifier
    text: str
    scores: Array
    logs: Array  # log posteriors; NaN where undefined
    best: list[str]  # several in a tie, and none where undefined
    has_known_word: bool

    @cached_property
    def ranking(self) -> list[int]:
        """The classes, from the highest score to the lowest."""
        return [int(label) for label in np.argsort(-self.scores, kind="stable")]

    @property
    def headline(self) -> str:
        return labels.listing(self.best, "or") or UNDEFINED

    @property
    def predicted(self) -> int:
        """The first of the predicted classes. Under costs it need not be the most probable."""
        return self.classifier.data.classes.index(self.best[0])

    @property
    def is_overruled(self) -> bool:
        """Whether the costs call for another class than the most probable."""
        return bool(self.best) and not winners(self.logs[None])[0, self.predicted]

    @property
    def decision(self) -> str:
        """A sentence on how the threshold or the costs lead to the prediction. It is empty if there are none."""
        costs, classes = self.classifier.followed_costs, self.classifier.data.classes
        if costs is None or not self.best or len(classes) == 1:
            return ""
        outcome = f"predict {self.best[0]}" if len(self.best) == 1 else "it is a tie"
        if (threshold := self.classifier.threshold) is None:
            expected = np.exp(self.logs) @ costs.matrix(classes)
            cheapest = np.argsort(expected, kind="stable")[:2]
            first, second = (f"{number_text(float(expected[label]))} for {classes[label]}" for label in cheapest)
            return f"The expected cost is {first} and {second}, so {outcome}."
        side = "above" if self.best == [costs.positive] else "below"
        if len(self.best) > 1:
            side = "at"
        p = self.number(classes.index(costs.positive))
        return f"P({costs.positive}) = {p} is {side} the threshold of {number_text(threshold)}, so {outcome}."

    @property
    def note(self) -> str:
        if not self.best:
            return IMPOSSIBLE
        return "" if self.has_known_word else _NO_KNOWN_WORD[self.classifier.model.key]

    def number(self, label: int) -> str:
        """A class's probability or score as text. A probability is never rounded to 0 or 1."""
        if not self.classifier.model.gives_probabilities:
            return f"score {number_text(round(float(self.scores[label]), 3))}"
        if not self.best:
            return UNDEFINED
        own, rest = float(self.logs[label]), float(np.logaddexp.reduce(np.delete(self.logs, label)))
        if -math.inf < own < _TINY:
            return f"{exp(own, 2):e}"
        if -math.inf < rest < _TINY:
            return f"1 − {exp(rest, 2):e}"
        return probability_text(Fraction(math.exp(own)))

    def bar_lengths(self) -> Array:
        """Each class's probability, or its score scaled to lie between −1 and 1."""
        if self.classifier.model.gives_probabilities:
            return np.asarray(np.nan_to_num(np.exp(self.logs)))
        return np.asarray(self.scores / max(1, np.abs(self.scores).max()))

    def contributions(self) -> list[Contribution]:
        """The contribution of each word of the text. That of a known n-gram is shared equally among its words."""
        data, places = self.classifier.data, spans(self.text)
        ranges = ngram_ranges(len(places), data.options.ngrams)
        tokens = zip(ranges, tokenize(self.text, data.options), strict=True)
        known = {words: data.columns[token] for words, token in tokens if token in data.columns}
        sizes: dict[int, float] = {}
        for (first, end), gap in zip(known, self._gaps(list(known.values())), strict=True):
            for word in range(first, end):
                so_far = sizes.get(word, 0.0)
                if not math.isinf(so_far):
                    sizes[word] = so_far + gap / (end - first)
        return [Contribution(start, end, sizes.get(word)) for word, (start, end) in enumerate(places)]

    def _gaps(self, words: list[int]) -> list[float]:
        """Each word's weight for the leading class minus its weight for the runner-up."""
        weights = self.classifier.model.word_weights(np.array(words, dtype=np.intp))
        if len(self.ranking) == 1:
            return [0.0] * len(words)
        return list(difference(weights[:, self.ranking[0]], weights[:, self.ranking[1]]).tolist())


def judge(classifier: Classifier, texts: Sequence[str]) -> list[Verdict]:
    """The classifier's answer for each text."""
    x, classes = classifier.data.vectorize(texts), classifier.data.classes
    scores = classifier.scores(x)
    logs = log_posteriors(scores)
    best = (list(compress(classes, row.tolist())) for row in classifier.choices(logs))
    known = (np.diff(x.indptr) > 0).tolist()
    return [Verdict(classifier, *each) for each in zip(texts, scores, logs, best, known, strict=True)]
