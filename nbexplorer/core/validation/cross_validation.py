"""The models as classifiers: their scores on held-out cases, in folds or from a test file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import percent_text, probability_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import measurements
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.models.cost_matrix import Costs, positive_class
from nbexplorer.core.validation import differences, posteriors
from nbexplorer.core.validation.costs import CostCurve, CostCurves, choices, decided, total_cost
from nbexplorer.core.validation.metrics import Predictions, mean_roc
from nbexplorer.core.validation.splits import Splits
from nbexplorer.present.sheet import UNDEFINED, Column, Kind, Sheet, from_rows

_ROC_POINTS = 1_000


@dataclass(frozen=True, eq=False)
class Validation:
    table: CountTable  # distinct rows
    target: Variable
    folds: int  # 1 for a test file
    rows: Array  # each held-out case's row
    fold_of: Array  # and its fold, whose cases are together
    predictions: Mapping[str, Predictions]  # by model key
    is_fractional: bool
    costs: Costs | None = None

    @property
    def positive(self) -> int:
        return self.target.codes[positive_class(self.target.values, self.costs)]

    def deciding(self, costs: Costs | None) -> "Validation":
        """With the predictions that these costs call for. Nothing is learned again."""
        if costs and costs.is_threshold_learned:
            self.check_can_rank()
        predictions = {
            key: decided(each, self.target.values, costs, self.fold_of) for key, each in self.predictions.items()
        }
        return replace(self, predictions=predictions, costs=costs)

    def cost_curves(self) -> CostCurves:
        classes = self.target.values
        costs = replace(self.costs or Costs(""), positive=classes[self.positive])
        if not costs.has_threshold(classes):
            raise InputError("A threshold needs a class with two values.")
        self.check_can_rank()
        curves = {key: CostCurve(each, classes, costs) for key, each in self.predictions.items()}
        return CostCurves(curves, {key: title_of(key) for key in curves})

    def how_the_threshold_is_learned(self) -> str:
        if not (self.costs and self.costs.is_threshold_learned):
            return ""
        if self.folds == 1:
            return "The scores use the threshold that was cheapest in folds of the table."
        return "The scores use, in each fold, the threshold that was cheapest on the other folds."

    def roc_sheet(self, positive: int) -> Sheet:
        """The rates over all the held-out cases, when those at or above each threshold are called positive."""
        self.check_can_rank()
        headings = [
            ("Threshold", "threshold"),
            ("False positive rate", "false_positive_rate"),
            ("True positive rate", "true_positive_rate"),
        ]
        curves = {}
        for key, each in self.predictions.items():
            false, true = each.roc(positive)
            shown = np.unique(np.linspace(0, len(false) - 1, min(len(false), _ROC_POINTS)).astype(int))
            curves[key] = [each.roc_thresholds(positive)[shown], false[shown], true[shown]]
        return _points("ROC", headings, curves)

    def sheet(self, level: float | None = None) -> Sheet:
        """The scores; with the cost if there are costs, and with an interval for the accuracy at any `level`."""
        layout = [
            ("Model", "model", Kind.TEXT),
            ("Accuracy", "accuracy", Kind.PROBABILITY),
            ("Log loss", "log_loss", Kind.NUMBER),
            ("Share undefined", "undefined", Kind.PROBABILITY),
        ]
        rows: list[list[object]] = [
            [key, each.accuracy, UNDEFINED if math.isnan(each.log_loss) else each.log_loss, each.undefined]
            for key, each in self.predictions.items()
        ]
        if level:
            layout += [("Accuracy, low", "low", Kind.PROBABILITY), ("Accuracy, high", "high", Kind.PROBABILITY)]
        if self.costs:
            layout += [
                ("Cost", "cost", Kind.AMOUNT),
                ("Precision", "precision", Kind.PROBABILITY),
                ("Recall", "recall", Kind.PROBABILITY),
            ]
        for row, each in zip(rows, self.predictions.values(), strict=True):
            if level:
                row += differences.accuracy_interval(each, level)
            if self.costs:
                precision, recall, _ = each.rates(self.target.codes.get(self.costs.positive))
                row += [total_cost(each, self.target.values, self.costs), precision, recall]
        return from_rows("Cross-validation" if self.folds > 1 else "Test", layout, rows)

    def brief_sheet(self, level: float | None = None) -> Sheet:
        """The scores for a narrow place: an interval is one column, and those about costs push others out."""
        sheet = self.sheet(level)
        columns = {column.key: column for column in sheet.columns}
        keys = ("cost", "precision", "recall") if self.costs else ("log_loss", "undefined")
        shown = [columns[key] for key in ("model", "accuracy", *keys)]
        if level:
            ends = zip(columns["low"].cells, columns["high"].cells, strict=True)
            texts = ["–".join(probability_text(Fraction(end), 3) for end in pair) for pair in ends]
            shown.insert(2, Column(f"{100 * level:g}% interval", texts, Kind.NUMBER))
        if level and not self.costs:
            shown[-1] = replace(shown[-1], heading="Undefined")
        return replace(sheet, columns=shown)

    def confusion(self) -> Sheet:
        """The confusion matrices, with a row for each model and actual class."""
        values = self.target.values
        limits.check(len(self.predictions) * len(values) ** 2, limits.PREDICTION_CELLS, "cells of confusion to list")
        matrix = np.concatenate([each.confusion for each in self.predictions.values()])
        headings = [*(f"Predicted {value}" for value in values), "Undefined"]
        return Sheet(
            "Confusion matrices",
            [
                Column("Model", [key for key in self.predictions for _ in values], key="model"),
                Column(f"Actual {self.target.name}", values * len(self.predictions), key="actual"),
                *(Column(heading, cells, Kind.AMOUNT) for heading, cells in zip(headings, matrix.T, strict=True)),
            ],
        )

    def curves(self, positive: int) -> "RocCurves":
        """ROC is averaged over the folds: pooled, it would rank cases by their own fold's prior."""
        starts = [0, *(np.flatnonzero(np.diff(self.fold_of)) + 1).tolist(), len(self.fold_of)]
        folds = [slice(start, end) for start, end in pairwise(starts)]
        rocs, areas, calibrations = {}, {}, {}
        for key, each in progress.track(list(self.predictions.items())):
            false, true, areas[key] = mean_roc([each.take(fold).roc(positive) for fold in folds])
            rocs[key], calibrations[key] = (false, true), each.calibration(positive)
        return RocCurves(rocs, areas, calibrations)

    def caption(self, level: float | None = None, chosen: str | None = None) -> str:
        """`chosen` is the key of the model whose smoothing the window has on screen."""
        highest = max(each.accuracy for each in self.predictions.values())
        best = [title_of(key) for key, each in self.predictions.items() if math.isclose(each.accuracy, highest)]
        right = f"{percent_text(highest)} of held-out cases right"
        if len(self.predictions) > 1:
            right = f"the most held-out cases right: {percent_text(highest)}"
        where = f"In {self.folds} folds" if self.folds > 1 else "On the test file"
        sentences = [f"{where}, {labels.listing(best)} got {right}."]
        if level:
            sentences.append(differences.sentence({title_of(key): own for key, own in self.predictions.items()}, level))
        sentences.append(self._zeros(chosen))
        if self.is_fractional:
            sentences.append("The fractional part of a count is one lighter case.")
        elif any((each.confusion % 1).round(6).any() for each in self.predictions.values()):
            sentences.append("A case on which classes tie is shared between them.")
        return " ".join(filter(None, sentences))

    def check_can_rank(self) -> None:
        """Refuse to put more predictions in order than there is memory for."""
        limits.check(len(self.rows), limits.RANKED_CASES, "held-out predictions to put in order", "Use fewer folds.")

    def _zeros(self, chosen: str | None) -> str:
        """What zero counts did to the scores."""
        if undefined := [title_of(key) for key, each in self.predictions.items() if each.undefined]:
            return f"Zero counts left {labels.listing(undefined)} undefined on some, which count as wrong."
        for key, each in self.predictions.items():
            if math.isinf(each.log_loss):
                smoothing = REGISTRY[key].smoothing
                remedy = f"{smoothing.remedy} for {title_of(key)}"
                if chosen and REGISTRY[chosen].smoothing is not smoothing:
                    remedy = f"Choose {title_of(key)} under Model and raise its {smoothing.symbol}"
                return f"Log loss is ∞ where a true class got probability 0. {remedy} to avoid it."
        return ""


@dataclass(frozen=True, eq=False)
class RocCurves:
    """One class against the rest, by model key."""

    rocs: Mapping[str, tuple[Array, Array]]
    areas: Mapping[str, float]
    calibrations: Mapping[str, tuple[Array, Array, Array]]

    def caption(self) -> str:
        if all(map(math.isnan, self.areas.values())):
            return "ROC needs a fold with cases both in and out of the class. Try fewer folds."
        texts = {key: UNDEFINED if math.isnan(area) else f"{area:.3f}" for key, area in self.areas.items()}
        return f"Area under the ROC curve: {', '.join(f'{title_of(key)} {text}' for key, text in texts.items())}."

    def calibration_sheet(self) -> Sheet:
        headings = [("Predicted", "predicted"), ("Came true", "observed"), ("Cases", "cases")]
        return _points("Calibration", headings, self.calibrations)


def _points(title: str, headings: Sequence[tuple[str, str]], curves: Mapping[str, Sequence[Array]]) -> Sheet:
    rows = [[key, *point] for key, curve in curves.items() for point in np.transpose(curve).tolist()]
    return from_rows(title, [("Model", "model", Kind.TEXT), *((*each, Kind.NUMBER) for each in headings)], rows)


def cross_validate(models: Models) -> Validation:
    """Each fold's cases are predicted by the models as learned from all the counts, less that fold's."""
    splits, target = Splits(models), models.class_column
    whole = splits.stacks.table
    logs = {key: posteriors.room_for(splits.most_predictions, whole.sizes[target]) for key in models}
    rows, weights, fold_of = (np.empty(splits.most_predictions, dtype) for dtype in (np.int32, float, np.int8))
    done = 0
    for fold, held in splits.as_dealt():
        held_rows, tested = splits.stacks.part(held)
        place = slice(done, done + len(tested))
        rows[place], weights[place], fold_of[place], done = held_rows, tested.weights, fold, place.stop
        learned = splits.learn(whole.without(held_rows, tested))
        tested = measurements.binned_like(tested, learned.table)
        for key, model in learned.items():
            posteriors.fill(logs[key][place], model, target, tested.columns, tested.numbers)
    actual = whole.columns[target][rows[:done]]
    pooled = {key: Predictions(actual, weights[:done], own[:done]) for key, own in logs.items()}
    for each in pooled.values():
        each.prepare()
    is_fractional = bool(splits.stacks.fractional_share)
    found = Validation(whole, whole.variables[target], splits.folds, rows[:done], fold_of[:done], pooled, is_fractional)
    return found.deciding(models.settings.costs) if models.settings.costs else found


def labelled_cases(models: Models, cases: CountTable) -> CountTable:
    """The distinct rows of a test file that have a class. Raises InputError if there are none."""
    cases = cases.take((cases.columns[models.class_column] != ABSENT) & (cases.units > 0))
    cases = cases.merged(models.settings.needs_numbers)
    if not len(cases):
        raise InputError(f"No case in the test file has a known value of {models.class_name}.")
    return cases


def validate_on(models: Models, cases: CountTable) -> Validation:
    """The models as they are, on other cases of the same variables."""
    cases = labelled_cases(models, cases)
    target, costs = cases.variables[models.class_column], models.settings.costs
    posteriors.check_room_to_validate(models, len(cases), "Use a smaller test file.")
    thresholds = learned_thresholds(models)
    predictions = {
        key: replace(each, chosen=choices(each.logs, target.values, costs, thresholds.get(key)))
        for key, each in posteriors.predictions_for(models, cases).items()
    }
    return Validation(cases, target, 1, np.arange(len(cases)), np.zeros(len(cases), int), predictions, False, costs)


def learned_thresholds(models: Models) -> dict[str, float]:
    """Each model's cheapest threshold in cross-validation, if the costs ask for that. Otherwise there are none."""
    costs, classes = models.settings.costs, models.schema.variables[models.class_column].values
    if not (costs and costs.is_threshold_learned and costs.has_threshold(classes)):
        return {}
    return {key: curve.best for key, curve in cross_validate(models).cost_curves().curves.items()}
