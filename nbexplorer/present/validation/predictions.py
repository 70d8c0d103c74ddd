"""The columns that scoring adds to new records."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models import Models
from nbexplorer.core.validation.prediction import predict
from nbexplorer.present.sheet import Column, Kind


@dataclass(frozen=True, eq=False)
class Exponentials:
    """A column of probabilities that is held as logarithms, so that none underflows."""

    logs: Array

    def __len__(self) -> int:
        return len(self.logs)

    def __getitem__(self, row: int, /) -> float | Decimal | str:
        return _probability(float(self.logs[row]))

    def __iter__(self) -> Iterator[float | Decimal | str]:
        return map(_probability, self.logs.tolist())


def predictions(models: Models, codes: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> list[Column]:
    """For each model, the class to predict and each class's probability."""
    variable, columns = models.schema.variables[models.class_column], []
    for model, logs, best in predict(models, codes, numbers):
        patterns, examples = configurations.group(list(best.T), [2] * len(variable))
        verdicts = [" or ".join(variable.labels(np.flatnonzero(best[row]))) or UNDEFINED for row in examples]
        columns.append(Column(model.title, np.array(verdicts, dtype=object)[patterns], key=model.key))
        columns += [
            Column(f"{model.title} P({value})", Exponentials(logs[:, code]), Kind.PROBABILITY, f"{model.key}:{value}")
            for code, value in enumerate(variable.values)
        ]
    return columns


def _probability(log: float) -> float | Decimal | str:
    return UNDEFINED if math.isnan(log) else from_log(log)
