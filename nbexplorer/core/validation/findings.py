"""What the report says is worked out here: one model's held-out predictions, its baseline, and its drivers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.analysis.drivers import Driver, drivers, features_used
from nbexplorer.core.analysis.two_by_two import Effect
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.costs import cheapest_guess, total_cost
from nbexplorer.core.validation.cross_validation import cross_validate, learned_thresholds, validate_on
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.core.validation.results import Validation


@dataclass(frozen=True, eq=False)
class Findings:
    models: Models  # just the one that is reported on
    validation: Validation[CountTable]
    level: float
    features: Sequence[int]  # those that the model draws on
    drivers: Sequence[Driver]
    likeliest: Predictions  # of the most probable class, whatever the costs

    @classmethod
    def of(cls, models: Models, key: str, level: float, test: CountTable | None) -> "Findings":
        labels.check_choice("model", key, list(models))
        models = Models(models.table, models.settings, [key])
        validation = cross_validate(models) if test is None else validate_on(models, test)
        features = features_used(models[key], models.class_column)
        found = drivers(models.table, models.class_column, features, level)
        return cls(models, validation, level, features, found, replace(validation.only, chosen=None))

    @property
    def model(self) -> Model:
        return next(iter(self.models.values()))

    @property
    def decided(self) -> Predictions:
        """The predictions that the costs call for."""
        return self.validation.only

    @property
    def class_sizes(self) -> Array:
        table = self.models.table
        return np.asarray(table.tally(self.models.class_column)[0] / table.scale, dtype=float)

    @property
    def class_shares(self) -> Array:
        return np.asarray(self.class_sizes / self.class_sizes.sum())

    @property
    def commonest(self) -> int:
        return int(self.class_sizes.argmax())

    @property
    def baseline(self) -> Predictions:
        """Always guessing the commonest class."""
        return self.always(self.commonest)

    @property
    def gain(self) -> differences.Difference:
        """In accuracy, over the baseline."""
        return differences.difference(self.likeliest, self.baseline, self.level)

    def head_count(self, among: Array | slice = slice(None)) -> float:
        """How many held-out cases some of the predictions are for. With weights, these are respondents."""
        weights = self.likeliest.weights[among]
        return float(np.count_nonzero(weights) if self.validation.cases.weighting else weights.sum())

    def always(self, code: int) -> Predictions:
        """The same held-out cases, all predicted to be of one class."""
        logs = np.full(self.likeliest.logs.shape, -np.inf)
        logs[:, code] = 0
        return replace(self.likeliest, logs=logs)

    def accuracy(self, predictions: Predictions) -> Effect:
        return Effect(predictions.accuracy, *differences.accuracy_interval(predictions, self.level))

    def cost(self, predictions: Predictions, costs: Costs) -> float:
        return total_cost(predictions, self.validation.target.values, costs)

    def cheapest_guess(self, costs: Costs) -> int:
        """The class to predict always, for one who has no model."""
        return cheapest_guess(self.class_sizes, self.validation.target.values, costs)[0]

    def learned_threshold(self) -> float:
        """The cheapest in folds of the table."""
        if self.validation.folds == 1:
            return learned_thresholds(self.models)[self.model.key]
        return self.validation.cost_curves().curves[self.model.key].best
