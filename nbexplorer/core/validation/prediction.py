"""Each model's verdict on new records, and the reasons for it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import Numbers
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.models.network import Network
from nbexplorer.core.validation import posteriors
from nbexplorer.core.validation.costs import choices
from nbexplorer.core.validation.cross_validation import learned_thresholds
from nbexplorer.core.validation.metrics import TIE

_IMPOSSIBLE = 1e12  # stands for −ln 0, so that infinite weights can still be put in order


def predict(
    models: Models,
    codes: Sequence[Array],
    numbers: Numbers,
    thresholds: Mapping[str, float] | None = None,
    only_one: bool = False,
) -> Iterator[tuple[Model, Array, Array]]:
    """Each model, with its log posteriors and the classes that it predicts. ABSENT cells are summed out.

    A model that can't learn a hidden class is left out. Pass the `learned_thresholds` to spare learning them again.
    """
    target = models.class_column
    classes = models.schema.variables[target].values
    bytes_per_record = 4 * len(codes) + 8 * (len(models) + 2)  # its texts and codes, and the verdicts on it
    posteriors.check_room(models, len(codes[0]), len(codes[0]) * bytes_per_record, "Score fewer records at once.")
    thresholds = learned_thresholds(models) if thresholds is None else thresholds
    able = [key for key, model in models.items() if target not in model.unlearned] or list(models)
    for key in progress.track([classifier_among(able)] if only_one else able):
        model = models[key]
        model.about([target]).check_can_answer()
        logs = posteriors.room_for(len(codes[0]), len(classes))
        posteriors.fill(logs, model, target, codes, numbers)
        yield model, logs, choices(logs, classes, models.settings.costs, thresholds.get(model.key))


def classifier_among(keys: Collection[str]) -> str:
    """The model to go by where only one is wanted: the network if there is one, or else Naive Bayes."""
    return next(key for key in (Network.key, NaiveBayes.key, *keys) if key in keys)


@dataclass(frozen=True, eq=False)
class Reasons:
    """Records down, and each one's reasons across, the strongest first."""

    features: Array  # ABSENT where a record has no more reasons
    bits: Array  # infinite where the value rules out the record's rival
    rivals: Array  # for each record, the likeliest class that was not predicted


def strongest_reasons(
    model: Model, codes: Sequence[Array], numbers: Numbers, logs: Array, chosen: Array, most: int
) -> Reasons:
    """The values that most raise the odds of each record's predicted class against the likeliest other class.

    A value's weight is how far those odds would fall if it alone were missing. A tie has no reasons.
    Of values that rule the other class out, the likeliest comes first, as it would with a trace of smoothing.
    """
    target = model.settings.class_column(model.schema)
    features = np.array([column for column in model.schema.observable if column != target])
    shape = len(logs), most
    found = Reasons(np.full(shape, ABSENT, dtype=np.int16), np.zeros(shape), np.zeros(len(logs), dtype=np.int32))
    if not len(features):
        return found
    for block in progress.track(list(blocks(len(logs), len(features) + logs.shape[1]))):
        some_codes, some_numbers = configurations.take(codes, block), {at: own[block] for at, own in numbers.items()}
        predicted = chosen[block].argmax(axis=1)
        found.rivals[block] = rivals = _likeliest_other(logs[block], predicted)
        rows, weights = np.arange(len(predicted)), np.zeros((len(predicted), len(features)))
        with np.errstate(invalid="ignore"):
            for at, feature in enumerate(features):
                own = _log_likelihoods(model, target, feature, some_codes, some_numbers, logs[block])
                weights[:, at] = own[rows, predicted] - np.maximum(own[rows, rivals], -_IMPOSSIBLE)
        weights[~(weights > TIE) | (chosen[block].sum(axis=1, keepdims=True) != 1)] = 0
        for rank in range(min(most, len(features))):
            best = weights.argmax(axis=1)
            found.features[block, rank] = np.where(weights[rows, best] > 0, features[best], ABSENT)
            nats = weights[rows, best]
            found.bits[block, rank] = np.where(nats > _IMPOSSIBLE / 2, np.inf, nats / np.log(2))
            weights[rows, best] = 0
    return found


def _likeliest_other(logs: Array, predicted: Array) -> Array:
    others = logs.clip(min=-np.finfo(float).max)  # so that an impossible class still comes before the predicted one
    others[np.arange(len(logs)), predicted] = -np.inf
    return np.asarray(others.argmax(axis=1))


def _log_likelihoods(
    model: Model, target: int, feature: int, codes: Sequence[Array], numbers: Numbers, logs: Array
) -> Array:
    """ln P(a record's value of the feature | class, its other values), up to a constant for each record."""
    if isinstance(model, NaiveBayes):  # where the other values make no difference
        table = model.tables[feature]
        return table.log_likelihoods(codes[feature], numbers.get(feature)) if table.parents else np.zeros_like(logs)
    without = [np.full_like(own, ABSENT) if column == feature else own for column, own in enumerate(codes)]
    other_numbers = {column: own for column, own in numbers.items() if column != feature}
    return np.asarray(logs - model.log_scores(target, without, other_numbers))
