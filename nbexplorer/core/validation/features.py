"""What each feature is worth to Naive Bayes, and the held-out scores at each step of choosing features and α."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from nbexplorer.core.analysis.dependence import mutual_information, shares
from nbexplorer.core.basics import progress
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.validation import tuning
from nbexplorer.core.validation.tuning import Terms

Figures = dict[str, float]  # the "accuracy", the "log_loss" and, where there are costs to go by, the "cost"


@dataclass(frozen=True)
class FeatureWorth:
    name: str
    is_used: bool
    bits: float  # about the class
    changes: Figures  # if it is dropped or, being unused, added


def picked(settings: Settings, schema: Schema, names: Collection[str]) -> Settings:
    """With the features that a person has picked, which every fold then uses as they are."""
    every = [schema.names[column] for column in settings.possible_features(schema)]
    used = tuple(name for name in every if name in names)
    return replace(settings, features=None if len(used) == len(every) else used, tuned=settings.tuned - {"features"})


def worth(models: Models) -> list[FeatureWorth]:
    """The most informative feature comes first."""
    table, settings = models.table, models.settings
    pairs = tuning.cut_folds(table, settings, settings.folds, settings.seed)
    terms, used = tuning.held_out_terms(pairs, settings), set(settings.feature_columns(table))
    now, features = _figures(terms, sorted(used), models), []
    for column in progress.track(settings.possible_features(table)):
        bits = mutual_information(shares(table.tally(column, models.class_column)))
        switched = _figures(terms, sorted(used ^ {column}), models)
        changes = {key: _change(now[key], switched[key]) for key in now}
        features.append(FeatureWorth(table.names[column], column in used, bits, changes))
    return sorted(features, key=lambda feature: -feature.bits)


def selection(models: Models) -> dict[str, Figures]:
    """Forward selection: each feature in the order that it is added, with the scores once it is.

    The log loss and any cost are those that the choice went by. The accuracy is a check on it: that of so many
    features when each fold chooses its own, so that no case has helped to choose the features that it is scored with.
    """
    table, settings = models.table, models.settings
    terms = tuning.feature_terms(table, settings)
    path = tuning.ranked_features(terms, table, settings)
    in_turn = _chosen_in_each_fold(models, len(path))
    return {
        table.names[column]: _figures(terms, path[:step], models) | {"accuracy": in_turn.accuracy(range(step))}
        for step, column in enumerate(path, 1)
    }


def _chosen_in_each_fold(models: Models, steps: int) -> Terms:
    """The terms of each fold's own first feature, second feature and so on."""
    settings, parts = models.settings, []
    for learned, tested in progress.track(tuning.folds_of(models.table, settings, settings.folds, settings.seed)):
        learned, own = tuning.settled(learned, replace(settings, tuned=settings.tuned - {"features"}, features=None))
        own = replace(own, tuned=settings.tuned)
        path = tuning.ranked_features(tuning.feature_terms(learned, own), learned, own, steps)
        terms = Terms.of(learned, tested, own)
        parts.append(replace(terms, features=terms.features[path]))
    return Terms.joined(parts)


def smoothing(models: Models) -> dict[Fraction, Figures]:
    """The scores for each α that is tried."""
    table, settings = models.table, models.settings
    if "features" in settings.tuned:  # α is chosen before them
        settings = replace(settings, features=None)
    columns = settings.feature_columns(table)
    return {alpha: _figures(terms, columns, models) for alpha, terms in tuning.alpha_terms(table, settings)}


def _figures(terms: Terms, columns: Sequence[int], models: Models) -> Figures:
    """The cost is that of all the table's cases, as in validation, though only a sample may have been scored."""
    score, table = terms.score(columns), models.table
    figures = {"accuracy": terms.accuracy(columns), "log_loss": score.log_loss}
    if terms.costs:
        cases = int(table.tally(models.class_column).sum()) / table.scale
        figures["cost"] = float(f"{score.cost * cases:.9g}")
    return figures


def _change(before: float, after: float) -> float:
    return 0.0 if math.isclose(before, after) else round(after - before, 12)
