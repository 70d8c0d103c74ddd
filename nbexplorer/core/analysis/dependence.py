"""How much one variable says about another in the data."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import point
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models.base import NO_DATA
from nbexplorer.core.models.data import engine_of, marginal, pairs_with
from nbexplorer.core.models.inference.elimination import check_sums
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.learning.pairwise import pairwise
from nbexplorer.core.models.probability_table import GivenTable

MOST_EXPORTED = 200  # variables
MOST_SHOWN = 24  # variables in a heat map
_NOTHING = 1e-12  # bits: rounding error
_FEW_ROWS = 1_000  # up to here each of a heat map's pairs is summed on its own, which rounds least
_TREE_STEPS = 1_000_000_000  # boxes times the cells of the junction tree
_QUICK_STEPS = 30_000_000  # up to here, compiling a smaller tree would not pay
_SHARE_AT_ONCE = 0.1  # of the features that are left, until the rest are quick
_HELD_CELLS = 20_000_000  # in the tables of all the pairs


def shares(units: Array) -> Array:
    """Counts as floats that add up to 1, or are all 0."""
    return np.asarray(units / (units.sum() or 1), dtype=float)


def mutual_information(p: Array) -> float:
    """I(row; column) of a two-way distribution, in bits."""
    rows, columns = np.nonzero(p)
    logs = np.log2(p[rows, columns]) - np.log2(p.sum(axis=1)[rows]) - np.log2(p.sum(axis=0)[columns])
    return _bits(math.fsum(p[rows, columns] * logs))


def by_relevance(data: Data, class_column: int) -> list[int]:
    """The class, then the other variables by how much they say about it."""
    features = [column for column in range(len(data.variables)) if column != class_column]
    if data.sizes[class_column] * sum(data.sizes[column] for column in features) > _HELD_CELLS:
        return [class_column, *features]
    tables = pairs_with(data, class_column, features)
    bits = {column: mutual_information(shares(table)) for column, table in zip(features, tables, strict=True)}
    return [class_column, *sorted(features, key=lambda column: -bits[column])]


@dataclass(frozen=True, eq=False)
class Dependence:
    """Mutual information in bits between pairs of variables. The class comes last."""

    names: Sequence[str]
    overall: Array
    within_class: Array  # NaN for pairs that include the class
    left_out: int  # variables with no room

    def strongest(self, within_class: bool) -> tuple[int, int] | None:
        """The pair that is most related, if any is."""
        bits = np.triu(np.nan_to_num(self.within_class if within_class else self.overall), 1)
        a, b = np.unravel_index(np.argmax(bits), bits.shape)
        return (int(a), int(b)) if bits[a, b] > _NOTHING else None


def dependence(data: Data, class_column: int, most: int = MOST_SHOWN) -> Dependence:
    """Between every pair of variables or, past `most` of them, of those that say most about the class."""
    if not data.total:
        raise UndefinedError(NO_DATA)
    columns = [*sorted(by_relevance(data, class_column)[1:most]), class_column]
    names, left_out = [data.names[column] for column in columns], len(data.variables) - len(columns)
    return Dependence(names, *_information(data, columns), left_out)


def _information(data: Data, columns: Sequence[int]) -> tuple[Array, Array]:
    """The information overall and within the class, which is the last of the columns, by the quickest way."""
    if data.has_whole_cases:
        if len(data.counts()) > _FEW_ROWS or len(columns) > MOST_SHOWN:
            with suppress(LimitError):  # too much to work out at once, though not a pair at a time
                return _all_at_once(data.counts(), columns)
    elif isinstance(data, GivenNetwork) and data.is_network:
        engine = engine_of(data)
        if _suits_the_tree(engine, columns):
            return _over_the_tree(data, columns)
        check_sums(math.comb(len(columns), 2), len(engine.relevant([], columns)), "Remove some arcs.")
    return _pair_by_pair(data, columns)


def _all_at_once(table: CountTable, columns: Sequence[int]) -> tuple[Array, Array]:
    """From a few passes over the rows, which learning arcs shares."""
    if len(columns) < len(table.variables):
        table, columns = table.select(columns), range(len(columns))
    found, chosen = pairwise(table, columns[-1]), np.ix_(columns, columns)
    return found.overall[chosen], found.within_class[chosen]


def _suits_the_tree(engine: Engine, columns: Sequence[int]) -> bool:
    *sizes, classes = (engine.schema.sizes[column] for column in columns)
    boxes = classes * sum(sizes)
    fits = boxes * engine.tree_cells <= _TREE_STEPS and boxes * sum(sizes) <= _HELD_CELLS
    return bool(sizes) and engine.has_light_tree and fits


def _over_the_tree(network: GivenNetwork, columns: Sequence[int]) -> tuple[Array, Array]:
    """From one array that has the distribution of every pair with the class."""
    *features, class_column = columns
    p = _pairs_with_class(network, features, class_column)
    starts = np.cumsum([0, *(network.sizes[feature] for feature in features[:-1])])

    def entropies(joint: Array) -> Array:
        """H(A, B) for every pair of features, from P(a, b). The diagonal has H(A)."""
        terms = -joint * np.log2(np.where(joint > 0, joint, 1))
        return np.asarray(np.add.reduceat(np.add.reduceat(terms, starts, axis=0), starts, axis=1))

    h_ab, h_abc = entropies(p.sum(axis=0)), np.sum([entropies(own) for own in p], axis=0)
    h_a, h_ac, h_c = h_ab.diagonal(), h_abc.diagonal(), _entropy(marginal(network, [class_column]), 0)
    bits = np.full((2, len(columns), len(columns)), np.nan)
    bits[0, :-1, :-1] = h_a[:, None] + h_a - h_ab
    bits[0, :-1, -1] = h_a + h_c - h_ac
    bits[1, :-1, :-1] = h_ac[:, None] + h_ac - h_abc - h_c
    bits[bits <= _NOTHING] = 0
    return _mirrored(bits[0]), _mirrored(bits[1])


def _pairs_with_class(network: GivenNetwork, features: Sequence[int], class_column: int) -> Array:
    """P(c, a, b), where a and b each run through the values of all the features.

    With c and a as evidence, the beliefs have every b. Features with many ancestors go first, since the network
    that the others need is often far less dense.
    """
    engine, sizes = engine_of(network), [network.sizes[feature] for feature in features]
    owners, codes = np.repeat(features, sizes), np.concatenate([np.arange(size) for size in sizes])
    places, is_last = np.take(network.starts, owners) + codes, codes == np.repeat(sizes, sizes) - 1
    p = np.zeros((network.sizes[class_column], len(owners), len(owners)))
    left = sorted(features, key=lambda feature: -len(engine.relevant([], [feature, class_column])))
    while left:
        is_quick = len(p) * np.isin(owners, left).sum() * engine.tree_cells <= _QUICK_STEPS
        some = left if is_quick else left[: math.ceil(len(left) * _SHARE_AT_ONCE)]
        a, b = np.flatnonzero(np.isin(owners, some)), np.flatnonzero(np.isin(owners, left))
        asked = a[~is_last[a]]  # a last value has what the others leave, which saves a pass
        for c, own in enumerate(p):
            boxes = [point([class_column, owners[at].item()], [c, codes[at]]) for at in asked]
            joints = np.exp(engine.log_joints([point([class_column], [c]), *boxes], places[b]))
            rows = np.zeros((len(a), len(b)))
            rows[~is_last[a]] = joints[1:]
            rows[is_last[a]] = joints[0] - np.add.reduceat(rows, np.flatnonzero(codes[a] == 0), axis=0)
            own[np.ix_(b, a)], own[np.ix_(a, b)] = rows.T, rows
        if left := left[len(some) :]:
            engine = min(engine, _engine_for(network, [*left, class_column]), key=lambda each: each.tree_cells)
    return p


def _engine_for(network: GivenNetwork, variables: Sequence[int]) -> Engine:
    """One that is right about these variables. Any that is not their ancestor has lost its arcs."""
    needed = graph.ancestors(network.parents, variables)
    parents = tuple(own if at in needed else () for at, own in enumerate(network.parents))
    tables = tuple(rows if at in needed else rows[:1] for at, rows in enumerate(network.tables))
    part = replace(network, parents=parents, tables=tables, marks=())
    return Engine(part, [GivenTable(part, at) for at in range(len(tables))])


def _mirrored(square: Array) -> Array:
    """What is above the diagonal, on both sides of it. The diagonal is NaN."""
    above = np.triu(square, 1)
    return np.asarray(above + above.T + np.diag(np.full(len(square), np.nan)))


def _pair_by_pair(data: Data, columns: Sequence[int]) -> tuple[Array, Array]:
    """From each pair's own marginal, which any data has."""
    class_column = columns[-1]
    overall, within = np.full((2, len(columns), len(columns)), np.nan)
    for a, b in progress.track(list(combinations(range(len(columns)), 2))):
        # I(A; B | C) = H(A, C) + H(B, C) − H(A, B, C) − H(C), over the rows where all three are present.
        merged = marginal(data, list(dict.fromkeys([columns[a], columns[b], class_column]))).merged()
        pair = merged.select([0, 1]).complete
        overall[a, b] = overall[b, a] = _bits(_entropy(pair, 0) + _entropy(pair, 1) - _entropy(pair, 0, 1))
        if columns[b] != class_column:
            trio = merged.complete
            bits = _entropy(trio, 0, 2) + _entropy(trio, 1, 2) - _entropy(trio, 0, 1, 2) - _entropy(trio, 2)
            within[a, b] = within[b, a] = _bits(bits)
    return overall, within


def _entropy(table: CountTable, *variables: int) -> float:
    p = shares(table.select(variables).merged().units)
    return -math.fsum(p[p > 0] * np.log2(p[p > 0]))


def _bits(difference: float) -> float:
    """A difference of entropies, with rounding error taken for the 0 that it is."""
    return difference if difference > _NOTHING else 0.0
