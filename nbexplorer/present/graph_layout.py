"""Where a graph's variables are drawn. Each is a box, given by its centre and its size."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Parents
from nbexplorer.present.diagram import Edge, edges_of

Pair = tuple[float, float]  # across, and then down

GAP = (36, 46)  # between the boxes of a row, and between rows
CLEARANCE = 6  # the least room around a box
_SHORTEST_ROW = 5  # a layer of up to this many variables is never wrapped
_MOST_SWEEPS = 24
_SWEEP_BUDGET = 3_000  # sweeps times arcs, since counting crossings is slow in a large graph
_MOST_SPREAD = 4.0


def can_be_drawn(parents: Parents) -> bool:
    return len(parents) <= limits.DRAWN_VARIABLES and sum(map(len, parents)) <= limits.DRAWN_ARCS


@lru_cache(maxsize=4)
def layered(parents: tuple[tuple[int, ...], ...], sizes: tuple[Pair, ...]) -> tuple[Pair, ...]:
    """Centres in rows, so that every arc points down and few arcs cross (Sugiyama's barycentre method)."""
    widths, heights = np.array(sizes, dtype=float).T
    children, rows = graph.children_of(parents), _rows(parents, (heights + GAP[1]).sum() / (widths + GAP[0]).sum())
    arcs = edges_of(parents)
    centres, top = np.zeros((len(parents), 2)), 0.0
    x = centres[:, 0]
    for row in rows:
        centres[row, 1] = top + heights[row] / 2
        x[row] = _packed(np.zeros(len(row)), widths[row])
        top += heights[row].max() + GAP[1]

    both = [[*own, *below] for own, below in zip(parents, children, strict=True)]
    sweeps: list[tuple[list[list[int]], Parents]] = [(rows, parents), (rows[::-1], children), (rows, both)]
    tried = []
    for sweep in range(min(_MOST_SWEEPS, 3 + _SWEEP_BUDGET // (len(arcs) + 1))):
        ordered_rows, neighbours = sweeps[sweep % len(sweeps)]
        for row in ordered_rows:
            wanted = {variable: x[list(neighbours[variable]) or [variable]].mean() for variable in row}
            row.sort(key=wanted.__getitem__)
            x[row] = _packed(np.array([wanted[variable] for variable in row]), widths[row])
        tried.append(centres.copy())
    best = min(tried, key=lambda each: (crossings(each, arcs), round(_total_length(each, arcs))))
    return _as_pairs(best)


def crossings(centres: Array, arcs: Sequence[Edge]) -> int:
    """The number of pairs of arcs that cross, if they are drawn straight."""
    if not arcs:
        return 0
    starts, ends = centres[np.array(arcs).T]
    across, down = (ends - starts).T

    def sides(points: Array) -> Array:
        """For each arc and each point: positive on one side of the arc, negative on the other."""
        return np.asarray(
            across[:, None] * (points[:, 1] - starts[:, 1, None]) - down[:, None] * (points[:, 0] - starts[:, 0, None])
        )

    straddles = sides(starts) * sides(ends) < -1e-6
    return int(np.count_nonzero(straddles & straddles.T)) // 2


def arranged(parents: Parents, sizes: Sequence[Pair], placed: Mapping[int, Pair]) -> tuple[Pair, ...]:
    """Centres for all the variables. Those that are `placed` keep their arrangement, and the rest go below them."""
    if not placed:
        return layered(tuple(map(tuple, parents)), tuple(sizes))
    known, extents = list(placed), np.array(sizes, dtype=float)
    centres = np.zeros((len(sizes), 2))
    centres[known] = _spread(np.array(list(placed.values()), dtype=float), extents[known])
    if rest := [variable for variable in range(len(sizes)) if variable not in placed]:
        rows = np.array(layered(((),) * len(rest), tuple(sizes[variable] for variable in rest)))
        bottom = (centres[known, 1] + extents[known, 1] / 2).max()
        centres[rest] = rows + np.array([centres[known, 0].mean(), bottom + GAP[1]])
    return _as_pairs(centres)


def free_place(centres: Array, sizes: Array, variable: int, steps: Sequence[Pair]) -> Pair:
    """The nearest centre at which the variable's box covers no other, going by any one of the steps."""
    others = np.arange(len(centres)) != variable
    reach, count = (sizes[others] + sizes[variable]) / 2 + CLEARANCE, 0
    while True:
        for place in centres[variable] + count * np.array(steps):
            if not (abs(centres[others] - place) < reach).all(axis=1).any():
                return float(place[0]), float(place[1])
        count += 1


def layers(parents: Parents) -> list[int]:
    """Each variable's layer, from 0 at the top. One with more children than parents sinks to just above them."""
    order, children = graph.parents_first(parents), graph.children_of(parents)
    layer = [0] * len(parents)
    for variable in order:
        layer[variable] = max((layer[parent] + 1 for parent in parents[variable]), default=0)
    for variable in reversed(order):
        if len(children[variable]) > len(parents[variable]):
            layer[variable] = min(layer[child] for child in children[variable]) - 1
    return layer


def _rows(parents: Parents, shape: float) -> list[list[int]]:
    """The layers from top to bottom. A long one is wrapped, with the variables that have children last.

    `shape` is the height of a typical box over its width.
    """
    layer, children = layers(parents), graph.children_of(parents)
    square = math.sqrt(len(parents) * shape)  # rows of this many variables would fill a square
    longest = max(_SHORTEST_ROW, math.ceil(1.6 * square)) if any(parents) else math.ceil(square)
    rows: list[list[int]] = []
    for depth in sorted(set(layer)):
        members = [variable for variable in range(len(parents)) if layer[variable] == depth]
        if len(members) > longest:
            members.sort(key=lambda variable: bool(children[variable]))
        rows += [part.tolist() for part in np.array_split(members, math.ceil(len(members) / longest))]
    return rows


def _packed(wanted: Array, widths: Array) -> Array:
    """Places along a row, in order and near those wanted, that leave a gap between neighbours."""
    tightest = np.cumsum(widths + GAP[0]) - widths / 2
    slack = wanted - tightest
    pushed_right, pushed_left = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return np.asarray(tightest + (pushed_right + pushed_left) / 2)


def _total_length(centres: Array, arcs: Sequence[Edge]) -> float:
    return math.fsum(math.dist(centres[source], centres[target]) for source, target in arcs)


def _spread(centres: Array, sizes: Array) -> Array:
    """The centres, moved apart until no boxes overlap. Other programs' files place much smaller boxes."""
    apart = abs(centres[:, None] - centres)
    touching = (sizes[:, None] + sizes) / 2
    overlaps = np.triu((apart < touching).all(axis=2), 1)
    if not overlaps.any():
        return centres
    # Each pair is parted across or down, whichever takes less stretching.
    needed = (touching[overlaps] + GAP) / np.maximum(apart[overlaps], 1)
    factors = np.where(needed == needed.min(axis=1, keepdims=True), needed, 1).max(axis=0)
    spread = centres * np.minimum(factors, _MOST_SPREAD)
    for variable in reversed(range(len(spread))):
        spread[variable] = free_place(spread, sizes, variable, [(GAP[0], 0), (0, GAP[1])])
    return np.asarray(spread)


def _as_pairs(centres: Array) -> tuple[Pair, ...]:
    return tuple((x, y) for x, y in centres.round().tolist())
