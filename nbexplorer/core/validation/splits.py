"""Holding some cases out, and learning the models from the others."""

from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import NOT_COUNTS, CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.validation import posteriors, tuning
from nbexplorer.core.validation.folds import WeightedCases

_SECONDS_PER_ROW = 0.25e-6  # in each fold


class Splits:
    """A table's cases, checked to be fit for splitting into folds."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self.cases = WeightedCases.of(models.table, models.class_column, models.settings.needs_numbers)
        counts, classes = self.cases.counts, models.schema.sizes[models.class_column]
        if models.table.holds_probabilities:
            raise InputError(f"{NOT_COUNTS}, so there are no cases to hold out. Simulate can make some.")
        if classes < 2 or counts.sum() < 2:
            raise InputError("Cross-validation needs a class with two values, and at least two cases.")
        if self.cases.fractional_share > 0.5:
            raise InputError("These counts are mostly fractions of a case, so there are no cases to hold out.")
        self.folds = min(models.settings.folds, int(counts.sum()))
        self.most_predictions = int(np.minimum(counts, self.folds).sum())  # equal cases in a fold share one
        budget.check("Use fewer folds.", seconds=self.folds * len(counts) * _SECONDS_PER_ROW)
        posteriors.check_room_to_validate(models, self.most_predictions, "Use fewer folds, or fewer classes.")

    def stratified_folds(self, random: np.random.Generator) -> list[Array]:
        models = self._models
        return self.cases.stratified_folds(models.class_column, self.folds, random, models.settings.folds_by_group)

    def learn(self, training: CountTable) -> Models:
        """The models, with everything that is chosen from the data chosen again from these cases."""
        training = self._with_unlabelled(training).at_effective_size()
        settings = self._models.settings.forgetting_what_was_learned()
        if settings.tuned and not _has_enough_to_choose_by(training):
            settings = replace(settings, tuned=frozenset())
        return Models(*tuning.settled(training, settings), self._models.keys())

    def _with_unlabelled(self, training: CountTable) -> CountTable:
        """With the cases that have no class, where EM learns from those. They are never held out."""
        whole, settings = self._models.table, self._models.settings
        learns_from_them = settings.use_unlabelled or (settings.has_network and not settings.complete_cases)
        if not learns_from_them or self._models.class_column not in whole.with_gaps:
            return training
        others = whole.take(whole.columns[self._models.class_column] == ABSENT)
        units = others.units
        if training.listed_scale != others.listed_scale:
            units = units.astype(object) * training.listed_scale // others.listed_scale
        return replace(
            training,
            columns=tuple(configurations.join(training.columns, others.columns)),
            units=np.concatenate([training.units, units]),
            numbers={at: np.concatenate([own, others.numbers[at]]) for at, own in training.numbers.items()},
        )


def _has_enough_to_choose_by(table: CountTable) -> bool:
    """Whether there are two whole cases to hold out, and whole cases make up most of the weight."""
    if table.weighting:
        return table.respondents >= 2
    whole_cases = table.total if table.scale == 1 else int((table.units.astype(object) // table.scale).sum())
    return whole_cases >= 2 and 2 * whole_cases >= table.total
