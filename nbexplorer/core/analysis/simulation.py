"""Seeded samples from a model, and how their frequencies approach its probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.analysis.comparison import Comparison, Order, Series, compare
from nbexplorer.core.basics import budget, limits, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations, edits
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import Model
from nbexplorer.core.query.answers import Undefined, about, condition
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, variables_in

_TRACKED = 4
_BYTES_PER_CELL = 6  # of a sample, while its blocks are joined
_BLOCKS = (1_000, 9_000, 90_000)  # then the last size again and again


def most_samples(schema: Schema) -> int:
    return min(limits.ROWS, budget.MEMORY // (len(schema.variables) * _BYTES_PER_CELL))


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
    """One configuration's frequency as the sample grows."""

    name: str
    values: str  # the name without its variables
    probability: float
    frequencies: Array  # at each of the simulation's sizes


@dataclass(frozen=True, eq=False)
class Simulation:
    drawn: CountTable
    bars: Comparison  # frequencies beside probabilities
    sizes: Array
    tracks: Sequence[Track]  # of the most probable configurations
    widest_gap: float

    def counts(self) -> CountTable:
        """The sample as a count table, in the order of the values, none of which is lost."""
        table = edits.list_every_value(self.drawn.merged())
        return table.take(np.lexsort(table.columns[::-1]))


def simulate(models: Models, key: str, names: Sequence[str], given: Events, size: int, seed: int) -> Simulation:
    model = about(models[key], [*names, *variables_in(given)])  # the joint's draws may lack the other variables
    drawn = draw_sample(model, size, seed, given)
    bars = compare(models, names, given, True, Order.PROBABLE)
    probabilities = bars.series[key].estimate
    if isinstance(probabilities, Undefined):
        raise UndefinedError(probabilities.reason)

    # The plotted configurations come first, so each one's number is its place among the bars.
    shown = drawn.select([drawn.index[name] for name in names])
    numbers = configurations.group(configurations.join(bars.columns, shown.columns), shown.sizes)[0][len(bars) :]
    frequencies = Ratios(np.bincount(numbers, minlength=len(bars))[: len(bars)].astype(object), max(size, 1))
    sizes = np.unique(np.geomspace(1, size, 240).round().astype(int)) if size else np.zeros(0, dtype=int)
    p = probabilities.floats()
    tracks = [
        Track(
            bars.name(row),
            ", ".join(bars.values(row)),
            p[row],
            np.searchsorted(np.flatnonzero(numbers == row), sizes) / sizes,
        )
        for row in np.argsort(-p, kind="stable")[:_TRACKED].tolist()
        if p[row]
    ]
    drawn_bars = {"frequency": Series("Drawn", "grey", frequencies)} if size else {}
    bars = replace(bars, series={**drawn_bars, key: bars.series[key]})
    return Simulation(drawn, bars, sizes, tracks, float(np.abs(frequencies.floats() - p).max()))
