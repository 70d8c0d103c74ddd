"""Intervals around answers and beliefs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import NOT_COUNTS
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.restriction import Shares
from nbexplorer.core.query.answers import Answers, Distribution, Probability, about
from nbexplorer.core.query.boxes import boxes_of, in_bins
from nbexplorer.core.query.syntax import Query


@dataclass(frozen=True, eq=False)
class Bounds:
    """For each row of an answer; one probability has one row."""

    low: Array
    high: Array

    def text(self, row: int = 0) -> str:
        return f"{self.low[row]:.4g} to {self.high[row]:.4g}"


Intervals = Mapping[str, Bounds]  # by model key. A model that has no answer has no interval


def check_level(level: object) -> None:
    limits.check_range("level of an interval", level, 0.5, 0.999)


def of_answers(models: Models, query: Query, results: Answers, level: float | None) -> Intervals:
    """Each answer's interval at this level. With no level there are none."""
    if level is None:
        return {}
    check_level(level)
    schema, found = models.schema, {}
    query = in_bins(query, schema)
    both, given = boxes_of(query.given + query.event, schema), boxes_of(query.given, schema)
    listed = [schema.index[name] for name in query.listed]
    for key, answer in results.items():
        if isinstance(answer, Probability | Distribution):
            columns = answer.columns if isinstance(answer, Distribution) else ()
            shares = Shares(both, given, listed, columns, len(query.by))
            if bounds := _bounds(about(models[key], query.variables), shares, level):
                found[key] = bounds
    return found


def _bounds(model: Model, shares: Shares, level: float) -> Bounds | None:
    if not model.data.has_sample_size:
        raise UndefinedError(f"{NOT_COUNTS}, so there is no telling how uncertain an answer is.")
    found = model.interval(shares, level)
    return Bounds(*np.broadcast_arrays(*found)) if found else None
