"""Learning the models from some cases, and predicting the class of others."""

from dataclasses import replace

import numpy as np

from nbexplorer.core import limits, measurements
from nbexplorer.core.errors import InputError
from nbexplorer.core.insight import tuning
from nbexplorer.core.insight.folds import Stacks
from nbexplorer.core.insight.metrics import Predictions, log_posteriors
from nbexplorer.core.models import Models
from nbexplorer.core.models.data import NOT_COUNTS
from nbexplorer.core.ratios import Array
from nbexplorer.core.table import CountTable


class Splits:
    """A table's cases dealt into folds. A set of cases is an array that says how many it has from each stack."""

    def __init__(self, models: Models) -> None:
        self._models, self._target = models, models.class_column
        self.stacks = Stacks.of(models.table, self._target, models.settings.needs_numbers)
        self.all, self.random = self.stacks.heights, np.random.default_rng(models.settings.seed)
        classes = models.schema.sizes[self._target]
        if models.table.holds_probabilities:
            raise InputError(f"{NOT_COUNTS}, so there are no cases to hold out. Simulate can make some.")
        if classes < 2 or self.all.sum() < 2:
            raise InputError("Cross-validation needs a class with two values, and at least two cases.")
        if self.stacks.fractional_share > 0.5:
            raise InputError("These counts are mostly fractions of a case, so there are no cases to hold out.")
        folds = min(models.settings.folds, int(self.all.sum()))
        cases = int(np.minimum(self.all, folds).sum())
        cells = max(cases * classes, classes**2, folds * len(self.all))
        remedy = "Use fewer folds, or a class with fewer values."
        limits.check(cells, limits.PREDICTION_CELLS, "predictions to make", remedy)
        self.held_out = list(self.stacks.deal(self._target, folds, self.random))

    def predict(self, training: Array, held: Array) -> tuple[Array, dict[str, Predictions]]:
        """The rows that are held out, and each model's predictions for them."""
        learned, tested = self.stacks.cases(training), self.stacks.counts(held)
        settings = self._models.settings.forgetting_what_was_learned()
        if settings.tuned and not _has_enough_to_choose_by(learned):
            settings = replace(settings, tuned=frozenset())
        models = Models(*tuning.settled(learned, settings), self._models.keys())
        rows = np.flatnonzero(tested.units)
        return rows, predictions_for(models, measurements.binned_like(tested.take(rows), models.table))


def _has_enough_to_choose_by(table: CountTable) -> bool:
    """Whether there are two whole cases to hold out, and whole cases make up most of the weight."""
    whole_cases = int((table.units.astype(object) // table.scale).sum())
    return whole_cases >= 2 and 2 * whole_cases >= table.total


def predictions_for(models: Models, cases: CountTable) -> dict[str, Predictions]:
    """Each model's predictions for cases whose class is known."""
    target = models.class_column
    return {
        key: Predictions(
            cases.columns[target], cases.weights, log_posteriors(model.log_scores(target, cases.columns, cases.numbers))
        )
        for key, model in models.items()
    }
