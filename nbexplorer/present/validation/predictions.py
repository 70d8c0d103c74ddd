"""The columns that scoring adds to new records."""

from collections.abc import Mapping, Sequence

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins, configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models import Model, Models
from nbexplorer.core.validation.prediction import Reasons, predict, strongest_reasons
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
    """For each model, the class to predict and each class's probability. Reasons come with only their own model."""
    limits.check_range("number of reasons", reasons, 0, _MOST_REASONS, whole=True)
    variable, columns = models.schema.variables[models.class_column], []
    for model, logs, chosen in predict(models, codes, numbers, thresholds, only_one=bool(reasons)):
        columns.append(Column(model.title, _predicted(variable, chosen), key=model.key))
        columns += [
            Column(f"{model.title} P({value})", Exponentials(logs[:, code]), Kind.PROBABILITY, f"{model.key}:{value}")
            for code, value in enumerate(variable.values)
        ]
        if reasons:
            found = strongest_reasons(model, codes, numbers, logs, chosen, reasons)
            columns += _reason_columns(model, codes, found, variable.values)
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


def _value_texts(model: Model, column: int) -> list[str]:
    """“Free=Y” or “Age 20 to <28”. For a normal curve it is the measurement's name, since no bin is involved."""
    name, values = model.schema.names[column], model.schema.variables[column].values
    if column in model.curves:
        return [name] * len(values)
    are_bins = bool(bins.edges_of(values))
    return [f"{name} {value}" if are_bins else labels.assignment(name, value) for value in values]


def _reason_columns(model: Model, codes: Sequence[Array], found: Reasons, classes: Sequence[str]) -> list[Column]:
    """A value that makes the rival class impossible says so, and has no number of bits."""
    schema, columns = model.schema, []
    values = [text for column in range(len(schema.variables)) for text in _value_texts(model, column)]
    for rank, (features, bits) in enumerate(zip(found.features.T, found.bits.T, strict=True), start=1):
        texts, is_decisive = [*values, ""], np.isinf(bits)
        places = np.full(len(features), len(values), dtype=np.int32)
        for column in np.unique(features[features != ABSENT]).tolist():
            rows = features == column
            places[rows] = schema.starts[column] + codes[column][rows]
        pairs = places[is_decisive].astype(np.int64) * len(classes) + found.rivals[is_decisive]
        pairs, pair_codes = np.unique(pairs, return_inverse=True)
        places[is_decisive] = len(texts) + pair_codes
        texts += [f"{values[pair // len(classes)]} (rules out {classes[pair % len(classes)]})" for pair in pairs]
        amounts, amount_codes = np.unique(np.where(is_decisive, 0, bits).round(2), return_inverse=True)
        amount_codes[(features == ABSENT) | is_decisive] = len(amounts)
        title, key = f"{model.title} reason {rank}", f"reason_{rank}"
        columns += [
            Column(title, CodedCells(texts, places), key=key),
            Column(f"Bits {rank}", CodedCells([*amounts.tolist(), ""], amount_codes), Kind.MEASUREMENT, f"{key}_bits"),
        ]
    return columns
