"""Everything that the window shows about one corpus, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, Self

from nbexplorer.core import limits
from nbexplorer.core.costs import Costs
from nbexplorer.core.labels import check_choice
from nbexplorer.core.query.intervals import check_level
from nbexplorer.core.text.corpus import Corpus, HeldOutFile
from nbexplorer.core.text.settings import (
    LINEAR,
    MULTINOMIAL,
    TITLES,
    TUNED_TRAINING,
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
    model: str = MULTINOMIAL
    alpha: Fraction = Fraction(1)
    training: Training = TUNED_TRAINING
    trial: Trial = field(default_factory=Trial)
    features: Features = field(default_factory=Features)
    message: str = ""
    costs: Costs | None = None
    interval: float | None = None  # the level of the accuracy's interval
    test: HeldOutFile | None = None

    def __post_init__(self) -> None:
        check_choice("model", self.model, TITLES)
        check_alpha(self.alpha)
        limits.check(len(self.message), limits.MESSAGE, "characters in a message")
        if self.interval is not None:
            check_level(self.interval)

    @property
    def generative(self) -> str:
        """The Naive Bayes model for views that need one: the chosen model, or multinomial in place of linear."""
        return MULTINOMIAL if self.model == LINEAR else self.model

    def with_stated(self, stated: Mapping[str, Any]) -> Self:
        """With those of these settings that are not None in place of its own. One seed serves training and folds."""

        def among(settings: Any) -> dict[str, Any]:
            return {each.name: stated[each.name] for each in fields(settings) if stated.get(each.name) is not None}

        groups = {name: getattr(self, name) for name in ("words", "training", "trial")}
        changed = {name: replace(group, **among(group)) for name, group in groups.items()}
        changed |= {name: stated[name] for name in ("model", "alpha", "interval") if stated.get(name) is not None}
        return replace(self, **changed)

    def with_query_of(self, other: Self) -> Self:
        return replace(self, message=other.message)

    def with_question_of(self, other: Self) -> Self:
        """Asking what the other asks, and of the same model. A change to anything else is an edit."""
        return replace(self.with_query_of(other), model=other.model)

    def learner(self, key: str) -> Learner:
        return self.training if key == LINEAR else BayesSettings(key, self.alpha)
