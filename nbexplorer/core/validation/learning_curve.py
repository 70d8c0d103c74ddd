"""How each model's held-out accuracy grows with the number of cases that it learns from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import measurements
from nbexplorer.core.models import Models
from nbexplorer.core.validation.folds import pick
from nbexplorer.core.validation.posteriors import weight_right
from nbexplorer.core.validation.splits import Splits

_SIZES = 9
_MOST_SCORED = 20_000  # held-out cases per fold


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: Array  # cases learned from
    accuracies: Mapping[str, Array]  # by model key, at each size
    cases: float  # held out in all
    largest: str  # the model with the most parameters, which needs the most cases

    @property
    def rival(self) -> str | None:
        """The best of the other models, with all the cases to learn from."""
        others = [key for key in self.accuracies if key != self.largest]
        return max(others, key=lambda key: self.accuracies[key][-1], default=None)

    def standing(self, rival: str) -> Array:
        """At each size, 1 where the largest model is clearly ahead of the rival, −1 where clearly behind, or else 0."""
        lead = self.accuracies[self.largest] - self.accuracies[rival]
        noise = max(0.005, 0.5 / math.sqrt(self.cases))  # the standard error of an accuracy, at most
        return np.asarray(np.sign(lead) * (abs(lead) > noise))


def learning_curve(models: Models) -> LearningCurve:
    """Each fold is scored by models learned from random parts of the other folds."""
    splits, random = Splits(models), np.random.default_rng(models.settings.seed)
    cases, held_out = splits.cases, splits.stratified_folds(random)
    most = min(int((cases.counts - held).sum()) for held in held_out)
    sizes = np.unique(np.geomspace(min(2, most), most, _SIZES).round().astype(np.int64))
    right, total = {key: np.zeros(len(sizes)) for key in models}, 0.0
    for held in progress.track(held_out):
        scored = cases.table_of(pick(held, _MOST_SCORED, random))
        others = cases.counts - held
        for place, size in enumerate(sizes.tolist()):
            progress.report()
            learned = splits.learn(cases.table_of(pick(others, size, random)))
            binned = measurements.binned_like(scored, learned.table)
            for key, model in learned.items():
                right[key][place] += weight_right(model, learned.class_column, binned)
        total += float(scored.total)
    largest = max(models, key=lambda key: models[key].free_parameters)
    return LearningCurve(sizes, {key: own / total for key, own in right.items()}, total, largest)
