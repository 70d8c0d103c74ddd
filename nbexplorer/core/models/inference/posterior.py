"""How uncertain an answer is: the same question, asked of many sets of tables drawn from their posterior."""

import math
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.schema import Box
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import LOGARITHMS
from nbexplorer.core.models.inference.elimination import sum_out
from nbexplorer.core.models.inference.factor import ROW, Factor, pointwise_product
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.restriction import Shares

_DRAWS, _LEAST_DRAWS = 4_000, 400
_DRAWN_CELLS = 20_000_000  # larger tables are drawn fewer times, to keep within this
_BYTES_PER_DRAWN_CELL = 32


def interval(tables: Sequence[ProbabilityTable], shares: Shares, level: float) -> tuple[Array, Array]:
    """The central interval of each share, widened if need be to hold the model's own answer, such as a 0.

    A variable's draws are seeded by its column, so they never change.
    """
    mentioned = set(shares.variables).union(*shares.both, *shares.given)
    relevant = [tables[variable] for variable in sorted(graph.ancestors([each.parents for each in tables], mentioned))]
    sizes = tables[0].schema.sizes
    plan = ordering.plan(([*each.parents, each.variable] for each in relevant), sizes, shares.variables)
    rows = len(shares.columns[0]) if shares.columns else 1
    entries = sum(each.row_count * each.size for each in relevant)
    cells = max(plan.widest, entries, math.prod(sizes[variable] for variable in shares.variables))
    draws = max(_LEAST_DRAWS, min(_DRAWS, _DRAWN_CELLS // cells))
    budget.check("Ask without the interval, or about fewer variables.", memory=cells * draws * _BYTES_PER_DRAWN_CELL)

    def logs(boxes: Sequence[Box], listed: int) -> Array:
        """ln P(the first `listed` variables, boxes), with rows down; across, the model's own and then the draws."""
        kept, total = shares.variables[:listed], np.full((rows, 1 + draws), -np.inf)
        hidden = [*plan.order, *shares.variables[listed:]]
        for box in boxes:
            factors = [_drawn(table, box, draws) for table in relevant]
            product = pointwise_product(sum_out(hidden, factors, LOGARITHMS), LOGARITHMS)
            places = tuple(shares.columns[kept.index(variable)] for variable in product.variables[1:])
            total = np.logaddexp(total, np.moveaxis(product.values, 0, -1)[places])
        return total

    with np.errstate(invalid="ignore"):  # the model's own answer may be 0/0
        found = np.exp(logs(shares.both, len(shares.variables)) - logs(shares.given, shares.groups)).clip(0, 1)
    own, drawn = found[:, 0], found[:, 1:]
    low, high = np.quantile(drawn, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return np.fmin(low, own), np.fmax(high, own)


def _drawn(table: ProbabilityTable, box: Box, draws: int) -> Factor:
    """The table and then its draws, along ROW, with the values that the box rules out made impossible."""
    family, schema = [*table.parents, table.variable], table.schema
    codes = schema.allowed(box, table.variable)
    narrowed = table.within(codes)
    own = np.where(np.isnan(narrowed.logs), -np.inf, narrowed.logs)[None, :, :-1]
    logs = np.concatenate([own, narrowed.draw_logs(draws, np.random.default_rng(table.variable))])
    logs = logs + LOGARITHMS.indicator(configurations.among(np.arange(table.size), codes, table.size))
    return Factor.of([ROW, *family], logs.reshape(1 + draws, *(schema.sizes[variable] for variable in family)))
