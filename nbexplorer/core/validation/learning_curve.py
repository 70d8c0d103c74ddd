"""How each model's held-out accuracy grows with the number of cases that it learns from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import measurements
from nbexplorer.core.models import Models, title_of
from nbexplorer.core.validation.folds import pick
from nbexplorer.core.validation.posteriors import predictions_for
from nbexplorer.core.validation.splits import Splits
from nbexplorer.present.sheet import Column, Kind, Sheet, model_column

_SIZES = 9
_MOST_SCORED = 20_000  # held-out cases per fold


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: Array  # cases learned from
    accuracies: Mapping[str, Array]  # by model key, at each size
    cases: float  # held out in all
    largest: str  # the model with the most parameters, which needs the most cases

    def sheet(self) -> Sheet:
        curves = [model_column(key, accuracies.tolist()) for key, accuracies in self.accuracies.items()]
        return Sheet("Learning curves", [Column("Training size", self.sizes.tolist(), Kind.COUNT, "size"), *curves])

    def caption(self) -> str:
        """How the model with the most parameters fares against the best of the others."""
        others = [key for key in self.accuracies if key != self.largest]
        if not others:
            return ""
        rival = max(others, key=lambda key: self.accuracies[key][-1])
        lead = self.accuracies[self.largest] - self.accuracies[rival]
        noise = max(0.005, 0.5 / math.sqrt(self.cases))  # the standard error of an accuracy, at most
        large, small, behind = title_of(self.largest), title_of(rival), np.flatnonzero(lead < -noise)
        if lead[-1] < -noise:
            return f"Even with {self.sizes[-1]:,} cases to learn from, {large} trails {small}."
        if len(behind):
            return f"{large} trails {small} at first, and catches up by {self.sizes[behind[-1] + 1]:,} cases."
        if lead[-1] > noise:
            return f"{large} pulls ahead of {small}."
        return f"No size sets {large} clearly apart from {small}."


def learning_curve(models: Models) -> LearningCurve:
    """Each fold is scored by models learned from random parts of the other folds."""
    splits, random = Splits(models), np.random.default_rng(models.settings.seed)
    stacks, held_out = splits.stacks, splits.stacks.deal(models.class_column, splits.folds, random)
    most = min(int((stacks.heights - held).sum()) for held in held_out)
    sizes = np.unique(np.geomspace(min(2, most), most, _SIZES).round().astype(np.int64))
    right, total = {key: np.zeros(len(sizes)) for key in models}, 0.0
    for held in progress.track(held_out):
        scored = stacks.cases(pick(held, _MOST_SCORED, random))
        weight, others = float(scored.total), stacks.heights - held
        for place, size in enumerate(sizes.tolist()):
            progress.report()
            learned = splits.learn(stacks.cases(pick(others, size, random)))
            for key, each in predictions_for(learned, measurements.binned_like(scored, learned.table)).items():
                right[key][place] += each.accuracy * weight
        total += weight
    largest = max(models, key=lambda key: models[key].free_parameters)
    return LearningCurve(sizes, {key: own / total for key, own in right.items()}, total, largest)
