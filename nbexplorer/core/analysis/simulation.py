"""Cases drawn from a model, and how a simulation's estimates approach the model's probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.analysis.comparison import Comparison, Order, Series, compare
from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations, edits
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import Model
from nbexplorer.core.query.answers import Undefined, condition
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, Query, events_text
from nbexplorer.core.sampling.plan import Sampler, Sampling
from nbexplorer.core.sampling.samples import MOST_TARGETS, Samples, draw, most_samples

_TRACKED = 4
_BLOCKS = (1_000, 9_000, 90_000)  # then the last size again and again


def draw_sample(model: Model, size: int, seed: int, given: Events = ()) -> CountTable:
    """Cases drawn from P(· | given), one per row. With the same seed, a larger sample continues a smaller one."""
    schema = model.schema
    limits.check(size, most_samples(schema), "cases in a sample of this table")
    evidence, random = condition(model, boxes_of(given, schema)), np.random.default_rng(seed)
    blocks, drawn = [[np.zeros(0, dtype=CODE) for _ in schema.variables]], 0
    while drawn < size:
        progress.report(drawn / size)
        block = _BLOCKS[min(len(blocks), len(_BLOCKS)) - 1]
        blocks.append(configurations.take(evidence.sample(block, random), slice(size - drawn)))
        drawn += block
    columns = configurations.join(*blocks)
    for variable in model.unlearned:
        columns[variable] = np.full(size, ABSENT)
    return CountTable(schema.variables, tuple(columns), np.ones(size, dtype=np.int64))


@dataclass(frozen=True, eq=False)
class Track:
    """One estimate as the sample grows."""

    name: str
    exact: float
    estimates: Array  # at each of the simulation's sizes; NaN until a sample has the evidence


@dataclass(frozen=True, eq=False)
class Simulation:
    samples: Samples
    bars: Comparison  # frequencies beside probabilities
    sizes: Array
    tracks: Sequence[Track]  # of the most probable rows of the answer

    @property
    def has_cases(self) -> bool:
        """Whether the samples can stand for cases, which weighted ones can't."""
        return self.samples.sampling.sampler is not Sampler.WEIGHTING and bool(self.samples.weights.any())

    def counts(self) -> CountTable:
        """The samples that were kept as a count table, in the order of the values, none of which is lost."""
        columns = configurations.take(self.samples.columns, self.samples.weights > 0)
        drawn = CountTable(self.samples.model.schema.variables, tuple(columns), np.ones(len(columns[0]), np.int64))
        table = edits.list_every_value(drawn.merged())
        return table.take(np.lexsort(table.columns[::-1]))


def simulate(models: Models, key: str, names: Sequence[str], query: Query, sampling: Sampling) -> Simulation:
    """The samples, with bars of the named variables. The class stands in for a query that they can't estimate."""
    targets = math.prod(len(models.schema.variable(name)) for name in query.asked)
    if query.is_blank or query.by or query.independent_of or targets > MOST_TARGETS:
        query = Query(asked=(models.class_name,), given=query.given)
    samples = draw(models[key], query, sampling)
    sizes = np.unique(np.geomspace(1, len(samples), 240).round().astype(int)) if len(samples) else np.zeros(0, int)
    rows = samples.likeliest_targets(_TRACKED) if len(samples) else []
    return Simulation(samples, _bars(models, key, names, samples), sizes, [_track(samples, row, sizes) for row in rows])


def _track(samples: Samples, row: int, sizes: Array) -> Track:
    part = np.cumsum(samples.counted * (samples.target_of == row))[sizes - 1]
    whole = np.cumsum(samples.counted)[sizes - 1]
    name = ", ".join(samples.target_values(row)) or events_text(samples.query.event)
    exact = math.nan if samples.exact is None else float(samples.exact[row])
    return Track(name, exact, np.divide(part, whole, out=np.full(len(sizes), np.nan), where=whole > 0))


def _bars(models: Models, key: str, names: Sequence[str], samples: Samples) -> Comparison:
    given = () if samples.sampling.sampler is Sampler.FORWARD else samples.query.given
    bars = compare(models, names, given, True, Order.PROBABLE)
    if isinstance(probabilities := bars.series[key].estimate, Undefined):
        raise UndefinedError(probabilities.reason)
    columns = [samples.columns[models.schema.index[name]] for name in names]
    is_known = np.logical_and.reduce([column != ABSENT for column in columns])  # the joint's rows may have gaps
    series, weights = {key: bars.series[key]}, samples.weights[is_known]
    if weights.any():
        # The plotted configurations come first, so each one's number is its place among the bars.
        both = configurations.join(bars.columns, configurations.take(columns, is_known))
        numbers = configurations.group(both, [len(variable) for variable in bars.variables])[0][len(bars) :]
        drawn = Ratios.of(list(map(Fraction, np.bincount(numbers, weights, len(bars))[: len(bars)].tolist())))
        series = {"frequency": Series("Drawn", "grey", drawn / Fraction(float(weights.sum()))), **series}
    return replace(bars, series=series)
