"""The tables and captions of a validation.

The screen is laid out alike for counts and text. Their exports differ in headings and units, which programs rely on.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Generic

import numpy as np

from nbexplorer.core.basics import budget, labels
from nbexplorer.core.basics.formats import UNDEFINED, p_text, percent_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.costs import cheapest_guess, total_cost
from nbexplorer.core.validation.differences import difference
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.core.validation.results import Cases, RocCurves, Validation
from nbexplorer.present.sheet import Column, Kind, Labels, Sheet, from_rows
from nbexplorer.present.validation.costs import cost_curve_sheet, cost_text

Layout = list[tuple[str, str, Kind]]  # each column's heading, key and kind


class ValidationSheets(ABC, Generic[Cases]):
    noun: str  # what the cases are, in the plural
    scores_without_costs: tuple[str, ...]  # the keys of those that follow the accuracy on screen
    is_weighted = False
    gives_log_odds = False  # whether the ROC table has each threshold as log odds too

    def __init__(self, found: Validation[Cases], titles: Mapping[str, str]) -> None:
        """`titles` are the models', by key."""
        self.found, self.titles = found, titles

    def scores(self, level: float | None = None) -> Sheet:
        """The scores; with the cost if there are costs, and with an interval for the accuracy at any `level`."""
        keys = list(self.found.predictions)
        rows = [self.found.scores(key, self.found.stated_positive, level) for key in keys]
        columns = [
            Column(heading, [_score_cell(row[name], kind) for row in rows], kind, name)
            for heading, name, kind in [*self._score_layout(), ("AUC", "auc", Kind.NUMBER)]
            if name in rows[0]
        ]
        return Sheet("Held-out scores", [self._model_column(keys), *columns])

    def scores_on_screen(self, level: float | None = None) -> Sheet:
        """Shares are percentages, as in the caption. An interval is one column, and costs push other scores out."""
        sheet = self.scores(level)
        columns = {column.key: column for column in in_percent(sheet).columns}
        others = ("cost", "precision", "recall") if self.found.costs else self.scores_without_costs
        shown = [sheet.columns[0], *(columns[key] for key in ("accuracy", "auc", *others))]
        if level:
            ends = zip(columns["low"].cells, columns["high"].cells, strict=True)
            texts = [f"{low:.1f}–{high:.1f}%" for low, high in ends]
            shown.insert(2, Column(f"{100 * level:g}% interval", texts, Kind.NUMBER))
        shown = [replace(each, heading="Undefined") if each.key == "undefined" else each for each in shown]
        return replace(sheet, columns=shown)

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

    def confusion_on_screen(self) -> Sheet:
        sheet = self.confusion()
        models, actual, *predicted = sheet.columns
        return replace(sheet, columns=[models, replace(actual, heading="Actual"), *predicted])

    def mistakes_on_screen(self, key: str) -> tuple[Array, Sheet]:
        """What a model gets wrong, the surest first: which of its predictions those are, and as a sheet."""
        places, about_cases = self._mistaken(key)
        target, each = self.found.target, self.found.predictions[key]
        wrong = each.take(places)
        support = wrong.support.tolist()
        if each.are_probabilities:
            sureness = Column("P(actual)", list(map(from_log, support)), Kind.PROBABILITY, "label_probability")
            note = f"First come the {self.noun} whose actual class got the least probability."
        else:
            sureness = Column("Margin", support, Kind.NUMBER, "margin")
            note = "The margin is the actual class's score less the predicted class's. The lowest comes first."
        if each.undefined:
            note += " Those on which the model was undefined are not listed."
        columns = [
            Column("Actual", Labels(target, wrong.actual), key="actual"),
            Column("Predicted", Labels(target, wrong.votes.argmax(axis=1)), key="predicted"),
            sureness,
        ]
        return places, Sheet(f"Mistakes of {self.titles[key]}", [*columns, *about_cases], note)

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
        """On the best model, the best that needs no model and, at any `level`, whether a lead in accuracy is noise.

        `chosen` is the key of the model whose settings the window has on screen.
        """
        found = self.found
        where = f"In {found.folds} folds" if found.folds > 1 else "On the test file"
        sentences = [f"{where}, {self._on_cost(found.costs) if found.costs else self._on_accuracy()}"]
        if level and (noise := on_noise({self.titles[key]: each for key, each in found.predictions.items()}, level)):
            sentences.append(f"As for accuracy: {noise}" if found.costs else noise)
        return " ".join(filter(None, [*sentences, *self._remarks(chosen)]))

    def on_zero_counts(self, key: str) -> str:
        """How many held-out cases a zero count cost this model, or "" if it did no harm."""
        each = self.found.predictions.get(key)
        if each is None or not each.are_probabilities or not (each.undefined or math.isinf(each.log_loss)):
            return ""
        _, true_class = each.zeros
        harms = [f"{self._heads(each, ~each.defined)} got no answer"] if each.undefined else []
        harms += [f"{self._heads(each, true_class)} had the true class ruled out"] if true_class.any() else []
        lost = self._share_of_heads(each, true_class | ~each.defined)
        return f"Zero counts cost {self.titles[key]} {lost}: {' and '.join(harms)}."

    def on_harmless_zero_counts(self, key: str) -> str:
        each = self.found.predictions.get(key)
        if each is None or not each.are_probabilities or self.on_zero_counts(key) or not each.zeros[0].any():
            return ""
        return f"Zero counts ruled out a class for {self._share_of_heads(each, each.zeros[0])}, but never the true one."

    def _heads(self, predictions: Predictions, among: Array | slice) -> str:
        heads = predictions.weights > 0 if self.is_weighted else predictions.weights
        return f"{heads[among].sum():,.10g}"

    def _share_of_heads(self, predictions: Predictions, among: Array) -> str:
        noun = "respondents" if self.is_weighted else self.noun
        return f"{self._heads(predictions, among)} of the {self._heads(predictions, slice(None))} held-out {noun}"

    def on_rates(self) -> str:
        """Which class the precision and recall on screen are for."""
        if (positive := self.found.stated_positive) is not None:
            return f"Precision and recall are for {self._quoted(positive)}."
        if self.found.costs or "precision" in self.scores_without_costs:
            return "Precision and recall are means over the classes, until you choose a positive one under Costs."
        return ""

    def roc_caption(self, curves: RocCurves) -> str:
        if all(map(math.isnan, curves.areas.values())):
            return f"ROC needs a fold with {self.noun} both in and out of the class. Try fewer folds."
        texts = {key: UNDEFINED if math.isnan(area) else f"{area:.3f}" for key, area in curves.areas.items()}
        return f"Area under the ROC curve: {', '.join(f'{self.titles[key]} {text}' for key, text in texts.items())}."

    @abstractmethod
    def mistakes(self, key: str) -> Sheet:
        """What a model gets wrong, as it is exported."""

    @abstractmethod
    def in_cell(self, key: str, actual: int, predicted: int) -> tuple[Array, Sheet]:
        """What is behind one cell of a confusion matrix: which rows of the cases those are, and as a sheet."""

    @abstractmethod
    def _mistaken(self, key: str) -> tuple[Array, list[Column]]:
        """Which of a model's predictions to list as mistakes, the surest first, and the columns about their cases."""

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

    def _on_accuracy(self) -> str:
        found, best = self.found, self.found.most_accurate()
        highest = percent_text(found.predictions[best[0]].accuracy)
        right = f"{highest} of held-out {self.noun} right"
        if len(found.predictions) > 1:
            right = f"the most held-out {self.noun} right: {highest}"
        commonest, share = found.commonest_class()
        return (
            f"{labels.listing([self.titles[key] for key in best])} got {right}."
            f" Always answering {self._quoted(commonest)} gets {percent_text(share)}."
        )

    def _on_cost(self, costs: Costs) -> str:
        predictions, classes = self.found.predictions, self.found.target.values
        totals = {key: total_cost(each, classes, costs) for key, each in predictions.items()}
        least = min(totals.values())
        best = [key for key, total in totals.items() if math.isclose(total, least)]
        cost = f"the least: {cost_text(least)}" if len(totals) > 1 else cost_text(least)
        guess, cost_of_guess = cheapest_guess(predictions[best[0]].confusion.sum(axis=1), classes, costs)
        return (
            f"{labels.listing([self.titles[key] for key in best])} cost {cost}."
            f" Always answering {self._quoted(guess)} would cost {cost_text(cost_of_guess)}."
        )

    def _quoted(self, code: int) -> str:
        return f"“{shortened(self.found.target.values[code], 32)}”"

    def _points(self, title: str, layout: Layout, curves: Mapping[str, Sequence[Array]]) -> Sheet:
        models = self._model_column([key for key, curve in curves.items() for _ in curve[0]])
        rows = [list(map(_number_cell, point)) for curve in curves.values() for point in np.transpose(curve).tolist()]
        return Sheet(title, [models, *from_rows(title, layout, rows).columns])


def in_percent(scores: Sheet) -> Sheet:
    """With each column of shares as percentages."""

    def converted(column: Column) -> Column:
        cells = [cell if isinstance(cell, str) else 100 * cell for cell in column.cells]
        return replace(column, cells=cells, kind=Kind.PERCENT)

    return replace(scores, columns=[converted(c) if c.kind is Kind.PROBABILITY else c for c in scores.columns])


def on_noise(by_title: Mapping[str, Predictions], level: float) -> str:
    """Whether the most accurate is really ahead of the next."""
    if len(by_title) < 2:
        return ""
    best, second = sorted(by_title, key=lambda title: -by_title[title].accuracy)[:2]
    found = difference(by_title[best], by_title[second], level)
    p = p_text(found.p_value)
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
    "mistakes": lambda sheets, key, _: sheets.mistakes(key),
    "roc": lambda sheets, *_: sheets.roc(sheets.found.positive),
    "costs": lambda sheets, *_: cost_curve_sheet(sheets.found.cost_curves(), sheets.titles),
}
