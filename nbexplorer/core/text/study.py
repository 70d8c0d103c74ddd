"""Everything that the window shows about one corpus, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from nbexplorer.core.basics import limits
from nbexplorer.core.data import spellings
from nbexplorer.core.models import declarations
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.declarations import OneOf, Place, PseudoCount, setting
from nbexplorer.core.query.intervals import check_level
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.settings import (
    LINEAR,
    MULTINOMIAL,
    TITLES,
    BayesSettings,
    Features,
    Learner,
    Training,
    Trial,
    WordOptions,
    check_alpha,
)


@dataclass(frozen=True)
class TextStudy:
    corpus: Corpus = field(default_factory=Corpus)
    words: WordOptions = field(default_factory=WordOptions)
    model: str = setting(MULTINOMIAL, OneOf(TITLES), "Model", "The classifier.", places=Place.COMMANDS)
    alpha: Fraction = setting(
        Fraction(1),
        PseudoCount(),
        "Smoothing α",
        "Added to each word's count in each class. 1 is Laplace's rule.",
        places=Place.COMMANDS,
    )
    training: Training = field(default_factory=Training)
    trial: Trial = field(default_factory=Trial)
    features: Features = field(default_factory=Features)
    message: str = ""
    costs: Costs | None = None
    interval: float | None = None  # the level of the accuracy's interval
    test: HeldOutCorpus | None = None

    def __post_init__(self) -> None:
        declarations.check(self)
        check_alpha(self.alpha)
        limits.check(len(self.message), limits.MESSAGE, "characters in a message")
        if self.interval is not None:
            check_level(self.interval)

    @property
    def generative(self) -> str:
        """The Naive Bayes model for views that need one: the chosen model, or multinomial in place of linear."""
        return MULTINOMIAL if self.model == LINEAR else self.model

    def with_stated(self, stated: Mapping[str, Any]) -> Self:
        """With these settings in place of its own. One seed serves both the training and the folds.

        With `plain`, the settings of the training that are not stated are those of the lecture's algorithm.
        """
        training = self.training.as_plain() if stated.get("plain") else self.training
        own = {"words": self.words, "training": training, "trial": self.trial}
        groups: dict[str, Any] = {name: declarations.with_stated(group, stated) for name, group in own.items()}
        return replace(declarations.with_stated(self, stated), **groups)

    def with_query_of(self, other: Self) -> Self:
        return replace(self, message=other.message)

    def with_question_of(self, other: Self) -> Self:
        """Asking what the other asks, and of the same model. A change to anything else is an edit."""
        return replace(self.with_query_of(other), model=other.model)

    def with_corpus(self, corpus: Corpus) -> "TextStudy":
        """With an edited corpus. A label that got a new name everywhere gets it in the test file and the costs."""
        study = replace(self, corpus=corpus)
        if corpus.texts != self.corpus.texts or not (new := spellings.retyped(self.corpus.labels, corpus.labels)):
            return study
        if test := self.test:
            relabelled = Corpus(_renamed_apart(test.corpus.labels, new), test.corpus.texts)
            study = replace(study, test=replace(test, corpus=relabelled))
        return replace(study, costs=self.costs and self.costs.renamed(new))

    def learner(self, key: str) -> Learner:
        return self.training if key == LINEAR else BayesSettings(key, self.alpha)


def _renamed_apart(labels: tuple[str, ...], new: Mapping[str, str]) -> tuple[str, ...]:
    """The labels, renamed. One that the corpus lacks and whose name is taken gets a name that is freed."""
    used = {old: now for old, now in new.items() if old in labels}
    taken = [now for now in used.values() if now not in used]
    freed = [old for old in used if old not in used.values()]
    names = used | dict(zip(taken, freed, strict=True))
    return tuple(names.get(label, label) for label in labels)
