"""The probability of each class for many cases, in floats."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.table import CountTable, Numbers
from nbexplorer.core.models import Model, Models
from nbexplorer.core.validation.metrics import TIE, Predictions, log_posteriors, winners

_FEW_CLASSES = 16
_CODES_PER_FLOAT = 4  # in the same memory
_BYTES_PER_POSTERIOR = 9  # a float, and some room to work


def check_room(models: Models, cases: int, other_bytes: int, remedy: str) -> None:
    """Refuse to predict more cases than there is memory for, beside the `other_bytes` that the work needs."""
    classes = models.schema.sizes[models.class_column]
    budget.check(remedy, memory=cases * classes * len(models) * _BYTES_PER_POSTERIOR + other_bytes)


def check_room_to_validate(models: Models, cases: int, remedy: str) -> None:
    """Validation also keeps each case's row, fold and weight, a sorted copy of the table, and confusion matrices."""
    table, classes = models.table, models.schema.sizes[models.class_column]
    confusion = 8 * classes**2 * len(models)
    budget.check("Use a class with fewer values.", memory=confusion)
    two_tables = 2 * len(table) * (2 * len(table.variables) + 8)
    check_room(models, cases, 16 * cases + two_tables + confusion, remedy)


def room_for(cases: int, classes: int) -> Array:
    """An empty matrix. A few classes are stored one after another, which makes sums over them much quicker."""
    return np.empty((cases, classes), order="F" if classes <= _FEW_CLASSES else "C")


def fill(logs: Array, model: Model, target: int, columns: Sequence[Array], numbers: Numbers) -> None:
    """Write the model's log posteriors of the target into `logs`, a block of cases at a time."""
    for block, scores in _log_scores(model, target, columns, numbers):
        logs[block] = scores
        logs[block] = log_posteriors(logs[block])


def weight_right(model: Model, target: int, cases: CountTable) -> float:
    """How many cases have their own class as the likeliest, which needs no posteriors. A tie is shared equally."""
    actual, shares = cases.columns[target], np.zeros(len(cases))
    for block, scores in _log_scores(model, target, cases.columns, cases.numbers):
        own = scores[np.arange(len(scores)), actual[block]]
        right = np.flatnonzero(np.isfinite(own) & (own >= scores.max(axis=1) - TIE))
        shares[block.start + right] = 1 / winners(scores[right]).sum(axis=1)
    return float(shares @ cases.weights)


def _log_scores(model: Model, target: int, columns: Sequence[Array], numbers: Numbers) -> Iterator[tuple[slice, Array]]:
    for block in blocks(len(columns[0]), model.schema.sizes[target] + len(columns) // _CODES_PER_FLOAT):
        some_numbers = {column: own[block] for column, own in numbers.items()}
        yield block, model.log_scores(target, configurations.take(columns, block), some_numbers)


def predictions_for(models: Models, cases: CountTable) -> dict[str, Predictions]:
    """Each model's predictions for cases whose class is known."""
    target, weights, predictions = models.class_column, cases.weights, {}
    for key, model in models.items():
        logs = room_for(len(cases), cases.sizes[target])
        fill(logs, model, target, cases.columns, cases.numbers)
        predictions[key] = Predictions(cases.columns[target], weights, logs)
    return predictions
