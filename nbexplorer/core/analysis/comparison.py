"""The models' distributions over some variables, cut down to what a plot can show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import size_text
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.schema import Box, Variable
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.restriction import Restriction
from nbexplorer.core.query.answers import Undefined, about, condition, share
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.intervals import Intervals
from nbexplorer.core.query.syntax import Events, events_text, variables_in

SHOW_ALL = 36  # configurations that a plot can hold
SHOW_BEST = 12  # fewer, because their labels don't nest
_RANK_ALL = 5_000
_SHORTLIST = 50
LABELLED = 6  # variables that a plot can name


class Order(StrEnum):
    PROBABLE = "Most probable"
    DISPUTED = "Most disputed"


@dataclass(frozen=True, eq=False)
class Series:
    """One set of bars."""

    title: str
    hue: str
    estimate: Ratios | Undefined


@dataclass(frozen=True, eq=False)
class Comparison:
    title: str
    variables: Sequence[Variable]
    columns: Sequence[Array]
    series: Mapping[str, Series]
    matches: Array  # which configurations satisfy the evidence, where that is worth pointing out
    selection: str  # how they were picked; "" if they are all there
    whiskers: Intervals = field(default_factory=dict)
    note: str = ""  # what the whiskers are, or why there are none
    is_by_group: bool = False

    def __len__(self) -> int:
        return len(self.matches)

    @property
    def defined(self) -> dict[str, Ratios]:
        """The estimates of the series that have one."""
        return {key: each.estimate for key, each in self.series.items() if isinstance(each.estimate, Ratios)}

    def values(self, row: int) -> list[str]:
        return [variable.values[codes[row]] for variable, codes in zip(self.variables, self.columns, strict=True)]

    def name(self, row: int, most: int = 30) -> str:
        names = [variable.name for variable in self.variables]
        return labels.first_few(list(map(labels.assignment, names, self.values(row))), most)


def compare(models: Models, names: Sequence[str], evidence: Events, given: bool, order: Order) -> Comparison:
    """P(names) under each model or, if `given`, P(names | evidence)."""
    found, schema = _distributions(models, tuple(names), evidence if given else (), order), models.schema
    if given or not evidence or not set(variables_in(evidence)) <= set(names):
        return found
    columns = {schema.index[name]: column for name, column in zip(names, found.columns, strict=True)}
    return replace(found, matches=schema.inside(boxes_of(evidence, schema), columns))


@lru_cache(maxsize=1)  # a click seldom changes the bars, only which of them match
def _distributions(models: Models, names: tuple[str, ...], given: Events, order: Order) -> Comparison:
    schema = models.schema
    chosen, boxes = [schema.index[name] for name in names], boxes_of(given, schema)
    mentioned = [*names, *variables_in(given)]
    within = {key: _conditioned(about(model, mentioned), boxes) for key, model in models.items()}
    sizes = [schema.sizes[column] for column in chosen]
    size = math.prod(sizes)
    columns = configurations.every(sizes) if size <= _RANK_ALL else _shortlist(list(within.values()), chosen, sizes)
    estimates = {key: _estimate(models[key], restriction, chosen, columns) for key, restriction in within.items()}

    possible = schema.inside(boxes, dict(zip(chosen, columns, strict=True)))
    rows = np.flatnonzero(possible) if possible.any() else np.arange(len(possible))  # the rest are 0 in every model
    asked = ", ".join(names) if len(names) <= LABELLED else f"{len(names):,} variables"
    title, selection = f"P({asked} | {events_text(given)})" if given else f"P({asked})", ""
    if len(rows) > SHOW_ALL or size > _RANK_ALL:
        if defined := [estimate.take(rows) for estimate in estimates.values() if isinstance(estimate, Ratios)]:
            rows = rows[np.argsort(-ranking_scores(defined, order), kind="stable")]
        rows = rows[:SHOW_BEST]
        title, selection = f"{title}, {len(rows)} of {size_text(size)}", _selection(len(rows), size, order)

    series = {
        key: Series(models[key].title, models[key].hue, each.take(rows) if isinstance(each, Ratios) else each)
        for key, each in estimates.items()
    }
    variables, no_matches = [schema.variables[column] for column in chosen], np.zeros(len(rows), dtype=bool)
    return Comparison(title, variables, configurations.take(columns, rows), series, no_matches, selection)


def _conditioned(model: Model, evidence: Sequence[Box]) -> Restriction | Undefined:
    try:
        return condition(model, evidence)
    except UndefinedError as error:
        return Undefined(str(error))


def _shortlist(within: Sequence[Restriction | Undefined], chosen: Sequence[int], sizes: Sequence[int]) -> list[Array]:
    """The configurations that any model finds most probable, or just the first if no model is defined."""
    lists = [each.candidates(chosen, _SHORTLIST, 0) for each in within if isinstance(each, Restriction)]
    if not lists:
        return [np.zeros(1, dtype=int) for _ in chosen]
    return configurations.distinct(configurations.join(*lists), sizes)


def _selection(shown: int, size: int, order: Order) -> str:
    sentence = f"Showing the {shown} {order.lower()} of {size_text(size)} configurations"
    if order is Order.DISPUTED and size > _RANK_ALL:
        return f"{sentence}, among each model's {_SHORTLIST} most probable."
    return f"{sentence}."


def _estimate(
    model: Model, within: Restriction | Undefined, chosen: Sequence[int], columns: Sequence[Array]
) -> Ratios | Undefined:
    try:
        if isinstance(within, Undefined):
            return within
        return share(model, within.probabilities(chosen, columns), within.total)
    except UndefinedError as error:
        return Undefined(str(error))


def ranking_scores(estimates: Sequence[Ratios], order: Order) -> Array:
    """For each configuration, the highest probability that a model gives it, or the distance from the lowest."""
    common = math.lcm(*(estimate.denominator for estimate in estimates))
    scaled = np.array([(estimate * Fraction(common // estimate.denominator)).numerators for estimate in estimates])
    return np.asarray(scaled.max(axis=0) - (scaled.min(axis=0) if order is Order.DISPUTED else 0))
