"""The columns that scoring adds to new records."""

from collections.abc import Mapping, Sequence

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models import Model, Models
from nbexplorer.core.validation.prediction import Reasons, classifier_among, predict, strongest_reasons
from nbexplorer.present.sheet import CodedCells, Column, Exponentials, Kind

USUAL_REASONS = 3
_MOST_REASONS = 20


def predictions(
    models: Models,
    codes: Sequence[Array],
    numbers: Numbers = NO_NUMBERS,
    reasons: int = 0,
    thresholds: Mapping[str, float] | None = None,
) -> list[Column]:
    """For each model, the class to predict and each class's probability. Then so many of one model's reasons."""
    limits.check_range("number of reasons", reasons, 0, _MOST_REASONS, whole=True)
    variable, columns, verdicts = models.schema.variables[models.class_column], [], {}
    for model, logs, chosen in predict(models, codes, numbers, thresholds):
        verdicts[model.key] = logs, chosen
        columns.append(Column(model.title, _predicted(variable, chosen), key=model.key))
        columns += [
            Column(f"{model.title} P({value})", Exponentials(logs[:, code]), Kind.PROBABILITY, f"{model.key}:{value}")
            for code, value in enumerate(variable.values)
        ]
    if reasons:
        key = classifier_among(verdicts)
        found = strongest_reasons(models[key], codes, numbers, *verdicts[key], reasons)
        columns += _reason_columns(models[key], codes, found)
    return columns


def _predicted(variable: Variable, chosen: Array) -> CodedCells:
    """Every value, and after them whichever ties occur, and "undefined"."""
    codes, texts = chosen.argmax(axis=1), list(variable.values)
    others = np.flatnonzero(chosen.sum(axis=1, dtype=np.int16) != 1)
    if len(others):
        patterns, examples = configurations.group(list(chosen[others].T), [2] * len(variable))
        codes[others] = len(variable) + patterns
        texts += [" or ".join(variable.labels(np.flatnonzero(chosen[row]))) or UNDEFINED for row in others[examples]]
    return CodedCells(texts, codes.astype(np.min_scalar_type(-len(texts))))


def _reason_columns(model: Model, codes: Sequence[Array], found: Reasons) -> list[Column]:
    """A reason is a value, as in Free=Y. For a normal curve it is the measurement's name, since no bin is involved."""
    schema, columns = model.schema, []
    texts = [
        variable.name if column in model.curves else labels.assignment(variable.name, value)
        for column, variable in enumerate(schema.variables)
        for value in variable.values
    ]
    for rank, (features, bits) in enumerate(zip(found.features.T, found.bits.T, strict=True), start=1):
        places = np.full(len(features), len(texts), dtype=np.int32)
        for column in np.unique(features[features != ABSENT]).tolist():
            rows = features == column
            places[rows] = schema.starts[column] + codes[column][rows]
        amounts, amount_codes = np.unique(bits.round(2), return_inverse=True)
        amount_codes[features == ABSENT] = len(amounts)
        title, key = f"{model.title} reason {rank}", f"reason_{rank}"
        columns += [
            Column(title, CodedCells([*texts, ""], places), key=key),
            Column(f"Bits {rank}", CodedCells([*amounts.tolist(), ""], amount_codes), Kind.MEASUREMENT, f"{key}_bits"),
        ]
    return columns
