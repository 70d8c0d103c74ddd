"""Drawing many samples at once: each variable after its parents or, from the joint, a whole row."""

import heapq
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Box
from nbexplorer.core.models import Model
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.sampling.plan import TICKS, interval_ends

LISTED_ROWS = 10_000  # a joint that has no more configurations gives each its own interval
_FEW_VALUES = 6  # comparing with each end is quicker than a search


def drawing_order(tables: Sequence[ProbabilityTable]) -> list[int]:
    """The next variable is always the first in the table whose parents have all been drawn."""
    children = graph.children_of([table.parents for table in tables])
    awaited = [len(table.parents) for table in tables]
    ready, order = [variable for variable, count in enumerate(awaited) if not count], []
    while ready:
        order.append(heapq.heappop(ready))
        for child in children[order[-1]]:
            awaited[child] -= 1
            if not awaited[child]:
                heapq.heappush(ready, child)
    return order


class ByVariable:
    """Forward sampling. With a box of evidence to keep within, it is likelihood weighting."""

    def __init__(self, model: ProductOfTables, box: Box) -> None:
        tables, unlearned = model.tables, model.unlearned
        self.tables, self.box = tables, box
        self.order = [variable for variable in drawing_order(tables) if variable not in unlearned]
        self.children = graph.children_of([() if table.variable in unlearned else table.parents for table in tables])
        self.drawn = [variable for variable in self.order if len(box.get(variable, ())) != 1]
        self.numbers_each = len(self.drawn)
        self._ends: dict[int, Array] = {}
        self._log_weights: dict[int, Array] = {}  # for each row of the table of a variable in the evidence
        for variable, table in enumerate(tables):
            logs = logs_within(table, box)
            if variable in box:
                self._log_weights[variable] = np.logaddexp.reduce(logs, axis=1)
            self._ends[variable] = interval_ends(np.exp(logs))

    def sample(self, numbers: Array) -> tuple[list[Array], Array]:
        """A column of codes for each variable, and the logarithm of each sample's weight."""
        size, own_numbers = len(numbers), dict(zip(self.drawn, numbers.T, strict=True))
        columns: dict[int, Array] = {}
        log_weights = np.zeros(size)
        for variable in self.order:
            table = self.tables[variable]
            rows = _rows(table, columns, size)
            if table.has_empty_row and not table.denominators.astype(bool)[rows].all():
                name = table.schema.names[variable]
                raise UndefinedError(f"“{name}” is missing in every case of a class, so it can't be drawn.")
            if variable in self.box:
                log_weights += self._log_weights[variable][rows]
            if variable in own_numbers:
                codes = _picked(self._ends[variable], rows, np.ascontiguousarray(own_numbers[variable]))
                # Where the evidence is impossible, the weight is 0 and any value that it allows will do.
                columns[variable] = np.maximum(codes, min(self.box[variable])) if variable in self.box else codes
            else:
                columns[variable] = np.full(size, min(self.box[variable]), dtype=CODE)
        unknown = np.full(size, ABSENT, dtype=CODE)
        return [columns.get(variable, unknown) for variable in range(len(self.tables))], log_weights


def logs_within(table: ProbabilityTable, box: Box) -> Array:
    """The table's logarithms, with −∞ for a value that the box rules out, and for a row that has no cases."""
    logs = table.logs[:, :-1]
    is_allowed = configurations.among(np.arange(table.size), table.schema.allowed(box, table.variable), table.size)
    return np.where(is_allowed & ~np.isnan(logs), logs, -np.inf)


def _rows(table: ProbabilityTable, columns: dict[int, Array], size: int) -> Array:
    """Each sample's row of the table."""
    if not table.parents:
        return np.zeros(size, dtype=np.intp)
    first, *others = table.parents
    rows = columns[first].astype(np.intp)
    for parent in others:
        rows *= table.schema.sizes[parent]
        rows += columns[parent]
    return rows


def _picked(ends: Array, rows: Array, numbers: Array) -> Array:
    """The value in whose interval each number lies. An interval includes its start, but not its end."""
    row_count, size = ends.shape
    if size > _FEW_VALUES:  # the rows' intervals are laid end to end, for one search
        in_line = (ends + TICKS * np.arange(row_count)[:, None]).ravel()
        return np.asarray(np.searchsorted(in_line, numbers + TICKS * rows, side="right") - size * rows, dtype=CODE)
    codes = np.zeros(len(rows), dtype=CODE)
    for end in ends.T[:-1]:
        codes += numbers >= end.take(rows)
    return codes


class ByRow:
    """The joint takes one number for a whole row. Rows have their intervals in the table's order."""

    numbers_each = 1

    def __init__(self, joint: Model, seed: int) -> None:
        self._schema, self._random = joint.schema, np.random.default_rng([seed, 1])
        self.spread = Fraction(0)  # the last interval: the pseudo-counts of more configurations than can be listed
        if isinstance(joint, Joint):
            self.columns, self.probabilities = self._counted_rows(joint)
        else:
            self.columns = configurations.every(self._schema.sizes)
            self.probabilities = joint.restrict([{}]).probabilities(range(len(self.columns)), self.columns)
        self._ends = interval_ends(np.append(self.probabilities.floats(), float(self.spread)))

    def rows_picked(self, numbers: Array) -> Array:
        return np.searchsorted(self._ends, numbers[:, 0], side="right")

    def sample(self, numbers: Array) -> tuple[list[Array], Array]:
        rows = self.rows_picked(numbers)
        columns = [np.append(column, 0).astype(CODE)[rows] for column in self.columns]
        is_spread = rows == len(self.probabilities)
        anywhere = self._random.random((np.count_nonzero(is_spread), len(columns))) * self._schema.sizes
        for variable, (column, codes) in enumerate(zip(columns, anywhere.T, strict=True)):
            column[is_spread] = ABSENT if variable in self._schema.hidden else codes
        return columns, np.zeros(len(rows))

    def _counted_rows(self, joint: Joint) -> tuple[list[Array], Ratios]:
        schema = self._schema
        seen = joint.table.take(joint.cases([{}]).rows).merged()
        if joint.beta and schema.configuration_count <= LISTED_ROWS and not seen.with_gaps:
            both = configurations.join(seen.columns, configurations.every(schema.sizes))
            columns = configurations.take(both, configurations.group(both, schema.sizes)[1])
            return columns, joint.restrict([{}]).probabilities(range(len(columns)), columns)
        self.spread = joint.pseudo_total / joint.denominator
        return list(seen.columns), Ratios(seen.units.astype(object), seen.scale) / joint.denominator
