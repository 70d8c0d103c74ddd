"""The validation curve: how the strength of the penalty changes training and held-out accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.classifier import learn
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.descent import train
from nbexplorer.core.text.settings import BayesSettings, Training, Trial, WordOptions
from nbexplorer.core.text.split import FEWEST, TrainTestSplit

_STRENGTHS = [10 ** (half / 2) for half in range(-12, -1)]  # from 1e-6 to 0.1


class AtStrength(NamedTuple):
    strength: float
    training: float
    held_out: float


@dataclass(frozen=True, eq=False)
class Overfitting:
    """The linear classifier's accuracy, in percent, at each strength of the penalty."""

    penalty: str
    points: Sequence[AtStrength]
    baselines: dict[str, float]  # Naive Bayes, held out
    is_mislabelled: bool


def overfitting(
    corpus: Corpus, options: WordOptions, training: Training, others: Sequence[BayesSettings], trial: Trial
) -> Overfitting:
    split = TrainTestSplit(corpus, options, trial)
    if not split.holds_out:
        raise InputError(f"This needs at least {FEWEST} labelled documents. Add some, or open a larger sample.")
    penalty = "l1" if training.penalty == "l1" else "l2"
    classes, points = len(split.classes), []
    for done, strength in enumerate(_STRENGTHS):
        with progress.portion(done, len(_STRENGTHS)):
            penalised = replace(training, penalty=penalty, strength=strength)
            model = train(split.x, split.y, classes, penalised, split.outset(training))
        points.append(AtStrength(strength, 100 * split.training_accuracy(model), 100 * split.held_accuracy(model)))
    baselines = {other.key: 100 * split.held_accuracy(learn(split.x, split.y, classes, other)) for other in others}
    return Overfitting(penalty.upper(), points, baselines, trial.mislabelled > 0)
