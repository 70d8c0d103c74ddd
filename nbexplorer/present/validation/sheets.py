"""The tables and captions of a validation. Counts and text differ only in their columns, which programs rely on."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, Generic

import numpy as np

from nbexplorer.core.basics import budget, labels
from nbexplorer.core.basics.formats import percent_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.validation.differences import difference
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.core.validation.results import Cases, RocCurves, Validation
from nbexplorer.present.sheet import UNDEFINED, Column, Kind, Sheet, from_rows
from nbexplorer.present.validation.costs import cost_curve_sheet

Layout = list[tuple[str, str, Kind]]  # each column's heading, key and kind


class ValidationSheets(ABC, Generic[Cases]):
    noun: str  # what the cases are, in the plural
    gives_log_odds = False  # whether the ROC table has each threshold as log odds too

    def __init__(self, found: Validation[Cases], titles: Mapping[str, str], rated: int | None) -> None:
        """`titles` are the models', by key. Precision, recall and F1 are of the class `rated`, or the mean of all."""
        self.found, self.titles, self._rated = found, titles, rated

    def scores(self, level: float | None = None) -> Sheet:
        """The scores; with the cost if there are costs, and with an interval for the accuracy at any `level`."""
        keys = list(self.found.predictions)
        rows = [self.found.scores(key, self._rated, level) for key in keys]
        columns = [
            Column(heading, [_score_cell(row[name], kind) for row in rows], kind, name)
            for heading, name, kind in self._score_layout()
            if name in rows[0]
        ]
        return Sheet("Held-out scores", [self._model_column(keys), *columns])

    def brief_scores(self, level: float | None = None) -> Sheet:
        """The scores as the window has room for them."""
        return self.scores(level)

    def confusion(self) -> Sheet:
        """The confusion matrices, with a row for each model and actual class. A tie is shared between its classes."""
        predictions, classes = self.found.predictions, self.found.target.values
        cells = len(predictions) * len(classes) ** 2
        budget.check("Use a class with fewer values.", memory=cells * 16)  # a float, and its copy in the sheet
        *predicted, undefined = np.concatenate([each.confusion for each in predictions.values()]).T
        columns = [
            self._model_column([key for key in predictions for _ in classes]),
            self._actual_column(classes * len(predictions)),
            *(Column(f"Predicted {name}", cells, Kind.AMOUNT) for name, cells in zip(classes, predicted, strict=True)),
            *self._undefined_column(undefined),
        ]
        return Sheet("Confusion matrices", columns)

    def roc(self, positive: int) -> Sheet:
        """The rates over all the held-out cases, when those at or above each threshold are called positive."""
        self.found.check_can_rank()
        layout = [
            ("Threshold", "threshold", Kind.NUMBER),
            ("As log odds or score", "log_odds", Kind.NUMBER),
            ("False positive rate", "false_positive_rate", Kind.NUMBER),
            ("True positive rate", "true_positive_rate", Kind.NUMBER),
        ]
        curves = {}
        for key, each in self.found.predictions.items():
            false, true = each.roc(positive)
            if len(false):
                thresholds = each.roc_thresholds(positive) if each.are_probabilities else np.full(len(false), np.nan)
                shown = self._roc_points(false, true)
                curves[key] = [own[shown] for own in (thresholds, each.roc_log_odds(positive), false, true)]
        sheet = self._points(f"ROC for {self.found.target.values[positive]}", layout, curves)
        return Sheet(sheet.title, [each for each in sheet.columns if each.key != "log_odds" or self.gives_log_odds])

    def calibration(self, curves: RocCurves) -> Sheet:
        headings = [("Predicted", "predicted"), ("Came true", "observed"), ("Cases", "cases")]
        return self._points("Calibration", [(*each, Kind.NUMBER) for each in headings], curves.calibrations)

    def differences(self, level: float) -> Sheet:
        layout = [
            ("First", "first", Kind.TEXT),
            ("Second", "second", Kind.TEXT),
            ("Difference in accuracy", "difference", Kind.NUMBER),
            ("Low", "low", Kind.NUMBER),
            ("High", "high", Kind.NUMBER),
            ("p", "p_value", Kind.PROBABILITY),
        ]
        predictions, rows = self.found.predictions, []
        for first, second in combinations(predictions, 2):
            gap = difference(predictions[first], predictions[second], level)
            rows.append([first, second, gap.size, gap.low, gap.high, gap.p_value])
        return from_rows("Differences", layout, rows)

    def caption(self, level: float | None = None, chosen: str | None = None) -> str:
        """On the most accurate model, the commonest class and, at any `level`, whether the lead is noise.

        `chosen` is the key of the model whose settings the window has on screen.
        """
        found, best = self.found, self.found.most_accurate()
        highest = percent_text(found.predictions[best[0]].accuracy)
        right = f"{highest} of held-out {self.noun} right"
        if len(found.predictions) > 1:
            right = f"the most held-out {self.noun} right: {highest}"
        where = f"In {found.folds} folds" if found.folds > 1 else "On the test file"
        commonest, share = found.commonest_class()
        sentences = [
            f"{where}, {labels.listing([self.titles[key] for key in best])} got {right}.",
            f"Always answering “{shortened(found.target.values[commonest], 32)}” gets {percent_text(share)}.",
        ]
        if level:
            sentences.append(on_noise({self.titles[key]: each for key, each in found.predictions.items()}, level))
        return " ".join(filter(None, [*sentences, *self._remarks(chosen)]))

    def roc_caption(self, curves: RocCurves) -> str:
        if all(map(math.isnan, curves.areas.values())):
            return f"ROC needs a fold with {self.noun} both in and out of the class. Try fewer folds."
        texts = {key: UNDEFINED if math.isnan(area) else f"{area:.3f}" for key, area in curves.areas.items()}
        return f"Area under the ROC curve: {', '.join(f'{self.titles[key]} {text}' for key, text in texts.items())}."

    @abstractmethod
    def mistakes(self, key: str) -> tuple[Array, Sheet]:
        """What a model gets wrong, the surest first: which rows of the cases those are, and as a sheet."""

    @abstractmethod
    def in_cell(self, key: str, actual: int, predicted: int) -> tuple[Array, Sheet]:
        """What is behind one cell of a confusion matrix: which rows of the cases those are, and as a sheet."""

    @abstractmethod
    def _model_column(self, keys: Sequence[str]) -> Column: ...

    @abstractmethod
    def _score_layout(self) -> Layout:
        """The scores to list, of those that `Validation.scores` has."""

    @abstractmethod
    def _actual_column(self, classes: Sequence[str]) -> Column: ...

    @abstractmethod
    def _undefined_column(self, cases: Array) -> list[Column]:
        """The last column of the confusion matrices, or none."""

    @abstractmethod
    def _roc_points(self, false: Array, true: Array) -> Array:
        """Which points of a curve to list."""

    @abstractmethod
    def _remarks(self, chosen: str | None) -> list[str]:
        """The last sentences of the caption."""

    def _points(self, title: str, layout: Layout, curves: Mapping[str, Sequence[Array]]) -> Sheet:
        models = self._model_column([key for key, curve in curves.items() for _ in curve[0]])
        rows = [list(map(_number_cell, point)) for curve in curves.values() for point in np.transpose(curve).tolist()]
        return Sheet(title, [models, *from_rows(title, layout, rows).columns])


def on_noise(by_title: Mapping[str, Predictions], level: float) -> str:
    """Whether the most accurate is really ahead of the next."""
    if len(by_title) < 2:
        return ""
    best, second = sorted(by_title, key=lambda title: -by_title[title].accuracy)[:2]
    found = difference(by_title[best], by_title[second], level)
    p = f"p = {found.p_value:.2g}" if found.p_value >= 0.001 else "p < 0.001"
    if found.p_value < 1 - level:
        return f"{best} is ahead of {second} by more than noise ({p})."
    return f"The difference between {best} and {second} could be noise ({p})."


def _number_cell(number: float) -> float | str:
    return UNDEFINED if math.isnan(number) else number


def _score_cell(score: float, kind: Kind) -> float | str:
    return _number_cell(100 * score if kind is Kind.PERCENT else score)


# The tables by name. Each takes the key of the model whose mistakes are wanted, and the level of intervals or None.
HELD_OUT_TABLES: dict[str, Callable[[ValidationSheets[Any], str, float | None], Sheet]] = {
    "validation": lambda sheets, _, level: sheets.scores(level),
    "differences": lambda sheets, _, level: sheets.differences(level or USUAL_LEVEL),
    "confusion": lambda sheets, *_: sheets.confusion(),
    "mistakes": lambda sheets, key, _: sheets.mistakes(key)[1],
    "roc": lambda sheets, *_: sheets.roc(sheets.found.positive),
    "costs": lambda sheets, *_: cost_curve_sheet(sheets.found.cost_curves(), sheets.titles),
}
