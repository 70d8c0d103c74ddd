"""The result of a validation: each model's predictions for the same held-out cases. For counts and text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models.cost_matrix import Costs, with_positive_class
from nbexplorer.core.validation.costs import CostCurve, CostCurves, check_two_classes, choices, decided, total_cost
from nbexplorer.core.validation.differences import accuracy_interval
from nbexplorer.core.validation.metrics import Predictions, mean_roc

Cases = TypeVar("Cases")  # a CountTable or a Corpus
_BYTES_TO_RANK = 200  # for each held-out prediction, counting what it holds already


@dataclass(frozen=True, eq=False)
class RocCurves:
    """One class against the rest, by model key. A model that gives no probabilities has no calibration."""

    rocs: Mapping[str, tuple[Array, Array]]
    areas: Mapping[str, float]
    calibrations: Mapping[str, tuple[Array, Array, Array]]


@dataclass(frozen=True, eq=False)
class Validation(Generic[Cases]):
    cases: Cases
    target: Variable
    rows: Array  # the row of `cases` that each prediction is for
    fold_of: Array  # and its fold
    folds: int  # 1 for a test file
    predictions: Mapping[str, Predictions]  # by model key
    costs: Costs | None = None
    aucs: Mapping[str, float] = field(default_factory=dict)  # by model key; costs don't change them

    def __post_init__(self) -> None:
        """Ranking takes time, so it is done here, once, and not when a view asks."""
        new = {key: self._auc(each) for key, each in self.predictions.items() if key not in self.aucs}
        object.__setattr__(self, "aucs", {**self.aucs, **new})

    def _auc(self, predictions: Predictions) -> float:
        """Each class's area against the rest is averaged over the folds that have one, and then over the classes."""
        areas = np.array([predictions.areas(self.fold_of == fold) for fold in range(self.folds)])
        of_classes = [np.nanmean(own) for own in areas.T if not np.isnan(own).all()]
        return float(np.mean(of_classes)) if of_classes else math.nan

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of models that were validated one at a time, on the same cases in the same folds."""
        predictions = {key: each for part in parts for key, each in part.predictions.items()}
        aucs = {key: auc for part in parts for key, auc in part.aucs.items()}
        return replace(parts[0], predictions=predictions, aucs=aucs)

    @property
    def only(self) -> Predictions:
        """The predictions, where just one model was validated."""
        (predictions,) = self.predictions.values()
        return predictions

    @property
    def positive(self) -> int:
        return self.target.codes[with_positive_class(self.costs, self.target.values).positive]

    @property
    def stated_positive(self) -> int | None:
        """The class that the costs name, if they name one of these."""
        return self.target.codes.get(self.costs.positive) if self.costs else None

    def deciding(self, costs: Costs | None, thresholds: Mapping[str, float | None] | None = None) -> Self:
        """With the predictions that these costs call for. No model is learned again.

        Where the threshold is to be learned, each fold learns it from the others, and a test file takes `thresholds`.
        """
        if costs and costs.is_threshold_learned and self.folds > 1:
            self.check_can_rank()
        classes, predictions = self.target.values, {}
        for key, each in self.predictions.items():
            followed = costs if each.are_probabilities else None
            if self.folds > 1:
                predictions[key] = decided(each, classes, followed, self.fold_of)
            else:
                threshold = thresholds.get(key) if thresholds else None
                predictions[key] = replace(each, chosen=choices(each.logs, classes, followed, threshold))
        return replace(self, predictions=predictions, costs=costs)

    def scores(self, key: str, label: int | None, level: float | None = None) -> dict[str, float]:
        """One model's scores under their JSON keys, with an interval for the accuracy at any `level`.

        Precision, recall and F1 are those of the class `label` or, with None, the means over the classes.
        """
        each = self.predictions[key]
        rates = dict(zip(("precision", "recall", "f1"), each.rates(label), strict=True))
        scores = {"accuracy": each.accuracy, **rates, "log_loss": each.log_loss, "undefined": each.undefined}
        if level:
            scores["low"], scores["high"] = accuracy_interval(each, level)
        if self.costs:
            scores["cost"] = total_cost(each, self.target.values, self.costs)
        return scores | {"auc": self.aucs[key]}

    def most_accurate(self) -> list[str]:
        highest = max(each.accuracy for each in self.predictions.values())
        return [key for key, each in self.predictions.items() if math.isclose(each.accuracy, highest)]

    def commonest_class(self) -> tuple[int, float]:
        """The class of most held-out cases, and the accuracy of always predicting it."""
        sizes = next(iter(self.predictions.values())).confusion.sum(axis=1).round(9)
        return int(sizes.argmax()), float(sizes.max() / sizes.sum())

    def mistakes(self, key: str) -> Array:
        """Which of a model's predictions are wrong, those that it is surest about first."""
        self.check_can_rank()
        each = self.predictions[key]
        wrong = np.flatnonzero(each.defined & (each.right == 0))
        return np.asarray(wrong[np.lexsort([self.rows[wrong], each.take(wrong).support])])

    def in_cell(self, key: str, actual: int, predicted: int) -> Array:
        """For each row up to the last that was held out, its weight in one cell of a model's confusion matrix."""
        each, weights = self.predictions[key], np.zeros(self.rows.max() + 1)
        for block in blocks(*each.logs.shape):
            some = each.take(block)
            shares = np.where(some.actual == actual, some.shares(predicted), 0)
            np.add.at(weights, self.rows[block], shares * some.weights)
        return weights

    def roc_curves(self, positive: int) -> RocCurves:
        """ROC is averaged over the folds: pooled, it would rank cases by their own fold's prior."""
        rocs, areas, calibrations = {}, {}, {}
        for key, each in progress.track(list(self.predictions.items())):
            in_folds = [each.take(self.fold_of == fold).roc(positive) for fold in range(self.folds)]
            false, true, areas[key] = mean_roc(in_folds)
            rocs[key] = false, true
            if each.are_probabilities:
                calibrations[key] = each.calibration(positive)
        return RocCurves(rocs, areas, calibrations)

    def cost_curves(self) -> CostCurves:
        """The cost against the threshold, for the models that give probabilities."""
        classes = self.target.values
        check_two_classes(classes)
        self.check_can_rank()
        costs = with_positive_class(self.costs, classes)
        curves = {
            key: CostCurve(each, classes, costs) for key, each in self.predictions.items() if each.are_probabilities
        }
        if not curves:
            raise InputError("Hinge loss gives no probabilities, and so has no threshold. Logistic loss does.")
        return CostCurves(curves)

    def check_can_rank(self) -> None:
        """Refuse to put more predictions in order than there is memory for."""
        budget.check("To put the predictions in order, use fewer folds.", memory=len(self.rows) * _BYTES_TO_RANK)
