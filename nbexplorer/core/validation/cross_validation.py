"""Validating the models of a table: in folds, or on a test file."""

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import gaps, measurements
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.validation import posteriors
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.core.validation.results import Validation
from nbexplorer.core.validation.splits import Splits


def cross_validate(models: Models) -> Validation[CountTable]:
    """Each fold's cases are predicted by the models as learned from all the counts, less that fold's."""
    splits, target = Splits(models), models.class_column
    whole = splits.cases.table
    logs = {key: posteriors.room_for(splits.most_predictions, whole.sizes[target]) for key in models}
    rows, weights, fold_of = (np.empty(splits.most_predictions, dtype) for dtype in (np.int32, float, np.int8))
    done, held_out = 0, splits.stratified_folds(np.random.default_rng(models.settings.seed))
    for fold, held in enumerate(progress.track(held_out)):
        held_rows, tested = splits.cases.part(held)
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
    found = Validation(whole, whole.variables[target], rows[:done], fold_of[:done], splits.folds, pooled)
    return found.deciding(models.settings.costs) if models.settings.costs else found


def labelled_cases(models: Models, cases: CountTable) -> CountTable:
    """The distinct rows of a test file that have a class. Raises InputError if there are none."""
    gaps.check_has_truth(models.schema, models.class_column)
    cases = cases.take((cases.columns[models.class_column] != ABSENT) & (cases.units > 0))
    cases = cases.at_effective_size() if cases.weighting else cases.merged(models.settings.needs_numbers)
    if not len(cases):
        raise InputError(f"No case in the test file has a known value of {models.class_name}.")
    return cases


def validate_on(models: Models, cases: CountTable) -> Validation[CountTable]:
    """The models as they are, on other cases of the same variables."""
    cases = labelled_cases(models, cases)
    posteriors.check_room_to_validate(models, len(cases), "Use a smaller test file.")
    thresholds = learned_thresholds(models)
    target, rows = cases.variables[models.class_column], np.arange(len(cases))
    found = Validation(cases, target, rows, np.zeros_like(rows), 1, posteriors.predictions_for(models, cases))
    return found.deciding(models.settings.costs, thresholds)


def learned_thresholds(models: Models) -> dict[str, float]:
    """Each model's cheapest threshold in cross-validation, if the costs ask for that. Otherwise there are none."""
    costs, classes = models.settings.costs, models.schema.variables[models.class_column].values
    if not (costs and costs.is_threshold_learned and costs.has_threshold(classes)):
        return {}
    return {key: curve.best for key, curve in cross_validate(models).cost_curves().curves.items()}
