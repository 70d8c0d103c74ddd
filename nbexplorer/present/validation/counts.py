"""What is particular to validating the models of a table: its columns, its rows, and learning curves."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.analysis.drivers import features_used
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import percent_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.learning_curve import LearningCurve
from nbexplorer.core.validation.mistakes import mistakes_by_row
from nbexplorer.core.validation.results import Validation
from nbexplorer.present.sheet import Column, Kind, Sheet, case_columns, model_column
from nbexplorer.present.validation.sheets import Layout, ValidationSheets
from nbexplorer.present.weights import weighting_text

_ROC_POINTS = 1_000


class TableSheets(ValidationSheets[CountTable]):
    noun = "cases"
    scores_without_costs = ("log_loss", "undefined")

    def __init__(self, found: Validation[CountTable], models: Models | None = None) -> None:
        """Given the `models`, a list of mistakes marks the variables that its model does not use."""
        super().__init__(found, {key: title_of(key) for key in found.predictions})
        self._models, self.is_weighted = models, found.cases.weighting is not None

    def mistakes(self, key: str) -> Sheet:
        """Its probability is that of the predicted class."""
        places, sheet = self.mistakes_on_screen(key)
        actual, predicted, _, *others = sheet.columns
        wrong = self.found.predictions[key].take(places)
        logs = wrong.logs[np.arange(len(places)), wrong.votes.argmax(axis=1)]
        probability = Column("Probability", np.exp(logs).tolist(), Kind.PROBABILITY, "probability")
        actual = replace(actual, heading=f"Actual {self.found.target.name}")
        return replace(sheet, columns=[actual, predicted, probability, *others])

    def in_cell(self, key: str, actual: int, predicted: int) -> tuple[Array, Sheet]:
        """The most frequent row comes first."""
        target, weights = self.found.target, self.found.in_cell(key, actual, predicted)
        rows = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        counts = Column("Cases", weights[rows].tolist(), Kind.AMOUNT, "cases")
        verdict = f"predicted {target.values[predicted]}" if predicted < len(target) else "was undefined"
        title = f"{labels.assignment(target.name, target.values[actual])}, where {title_of(key)} {verdict}"
        return rows, Sheet(title, [*case_columns(self.found.cases.take(rows)), counts])

    def _mistaken(self, key: str) -> tuple[Array, list[Column]]:
        surest, cases = mistakes_by_row(self.found, key)
        table = self.found.cases.take(self.found.rows[surest])
        values = dict(enumerate(case_columns(table)))
        del values[table.index[self.found.target.name]]
        used = set(features_used(self._models[key], self._models.class_column) if self._models else values)
        columns = [Column("Cases", cases.tolist(), Kind.AMOUNT, "cases")]
        columns += [column for at, column in values.items() if at in used]
        columns += [replace(own, heading=f"{own.heading} (unused)") for at, own in values.items() if at not in used]
        return surest, columns

    def _model_column(self, keys: Sequence[str]) -> Column:
        return Column("Model", keys, key="model")

    def _score_layout(self) -> Layout:
        layout = [
            ("Accuracy", "accuracy", Kind.PROBABILITY),
            ("Log loss", "log_loss", Kind.NUMBER),
            ("Share undefined", "undefined", Kind.PROBABILITY),
            ("Accuracy, low", "low", Kind.PROBABILITY),
            ("Accuracy, high", "high", Kind.PROBABILITY),
        ]
        if self.found.costs:
            layout += [
                ("Cost", "cost", Kind.AMOUNT),
                ("Precision", "precision", Kind.PROBABILITY),
                ("Recall", "recall", Kind.PROBABILITY),
            ]
        return layout

    def _actual_column(self, classes: Sequence[str]) -> Column:
        return Column(f"Actual {self.found.target.name}", classes, key="actual")

    def _undefined_column(self, cases: Array) -> list[Column]:
        return [Column("Undefined", cases, Kind.AMOUNT)]

    def _roc_points(self, false: Array, true: Array) -> Array:
        return np.unique(np.linspace(0, len(false) - 1, min(len(false), _ROC_POINTS)).astype(int))

    def _remarks(self, chosen: str | None) -> list[str]:
        found, sentences = self.found, [self._on_undefined(), self._on_infinite_loss(chosen)]
        if found.cases.weighting:
            sentences.append(weighting_text(found.cases))
        elif found.folds > 1 and found.cases.scale > 1 and (next(iter(found.predictions.values())).weights % 1).any():
            sentences.append("The fractional part of a count is one lighter case.")
        elif any((each.confusion % 1).round(6).any() for each in found.predictions.values()):
            sentences.append("A case on which classes tie is shared between them.")
        return sentences

    def _on_undefined(self) -> str:
        shares = {title_of(key): each.undefined for key, each in self.found.predictions.items() if each.undefined}
        if not shares:
            return ""
        (title, share), *others = shares.items()
        parts = [f"{title} undefined on {percent_text(share)} of cases"]
        parts += [f"{title} on {percent_text(share)}" for title, share in others]
        loss = ", and AUC leaves them out" if self.found.costs else ", and AUC and log loss leave them out"
        return f"Zero counts left {labels.listing(parts)}. Those count as wrong{loss}."

    def _on_infinite_loss(self, chosen: str | None) -> str:
        """The remedy for every such model. Only the `chosen` model's smoothing is on screen."""
        infinite = [key for key, each in self.found.predictions.items() if math.isinf(each.log_loss)]
        if not infinite or self.found.costs:  # the cost takes the place of log loss
            return ""
        remedies = []
        for smoothing in dict.fromkeys(REGISTRY[key].smoothing for key in infinite):
            titles = labels.listing([title_of(key) for key in infinite if REGISTRY[key].smoothing is smoothing])
            is_out_of_sight = chosen and REGISTRY[chosen].smoothing is not smoothing
            remedies.append(f"{smoothing.symbol} for {titles}{' (choose it under Model)' if is_out_of_sight else ''}")
        return f"Log loss is ∞ where a true class got probability 0. To avoid it, raise {', and '.join(remedies)}."


def on_the_test_file(study: Study) -> str:
    """For a page that keeps to folds, so that the file has no part in any choice."""
    return (
        f"This page uses {study.settings.folds} folds of the table, and not the test file." if study.test_file else ""
    )


def learning_sheet(curve: LearningCurve) -> Sheet:
    curves = [model_column(key, accuracies.tolist()) for key, accuracies in curve.accuracies.items()]
    return Sheet("Learning curves", [Column("Training size", curve.sizes.tolist(), Kind.COUNT, "size"), *curves])


def learning_caption(curve: LearningCurve) -> str:
    """How the model with the most parameters fares against the best of the others."""
    if curve.rival is None:
        return ""
    standing = curve.standing(curve.rival)
    large, small, behind = title_of(curve.largest), title_of(curve.rival), np.flatnonzero(standing < 0)
    if standing[-1] < 0:
        return f"Even with {curve.sizes[-1]:,} cases to learn from, {large} trails {small}."
    if len(behind):
        return f"{large} trails {small} at first, and catches up by {curve.sizes[behind[-1] + 1]:,} cases."
    if standing[-1] > 0:
        return f"{large} pulls ahead of {small}."
    return f"No size sets {large} clearly apart from {small}."
