"""Where a graph's variables are drawn. Each is a box, given by its centre and its size."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Parents
from nbexplorer.present.diagram import Edge, edges_of

Pair = tuple[float, float]  # across, and then down

GAP = (24, 30)  # the least room between the boxes of a row, and between rows
CLEARANCE = 8  # the least room around a box that the user or a file has placed
ROOM, ROOM_BESIDE_DATA = (1000, 570), (700, 570)  # what a laptop's window has for a network
_WIDEST_GAP = (72, 150)
_LANE = 12  # the room in a row for an arc that passes through it
_FAN_OUT = (1.2, 8)  # the least and the most room between two rows for each arc there, after the first few
_FEW_ARCS = 3
_WRAPS = (math.inf, 12, 8, 6, 4, 3, 2.5, 2, 1.7, 1.45, 1.25, 1.1, 1, 0.85)  # widths to try, over the room's
_GOOD_ZOOM = 0.85  # a drawing that fits at this is not wrapped any further
_SWEEPS, _MOST_STARTS = 9, 8  # from each order that is started from
_SWEEP_BUDGET = 4_000  # sweeps times arcs, since counting crossings is slow in a large graph
_MOST_SPREAD = 4.0


def can_be_drawn(parents: Parents) -> bool:
    return len(parents) <= limits.DRAWN_VARIABLES and sum(map(len, parents)) <= limits.DRAWN_ARCS


@lru_cache(maxsize=4)
def layered(parents: tuple[tuple[int, ...], ...], sizes: tuple[Pair, ...], room: Pair = ROOM) -> tuple[Pair, ...]:
    """Centres in rows, so that every arc points down and few arcs cross (Sugiyama's method).

    Long rows are wrapped, as far as that lets the drawing be larger in the room.
    """
    extents, arcs = np.array(sizes, dtype=float), edges_of(parents)
    wrapped = (_Rows(_row_numbers(parents, extents[:, 0], room[0] * wrap), extents, arcs, room) for wrap in _WRAPS)
    rows = max(wrapped, key=_Rows.fit)

    def untidiness(centres: Array) -> tuple[int, int]:
        faults = crossings(centres, arcs) + _boxes_in_the_way(centres, extents, arcs)
        return faults, round(10 * math.log1p(_total_length(centres, arcs)))  # roughly, so that the first order can win

    return _as_pairs(min(rows.placings(), key=untidiness))


class _Rows:
    """Variables that have been given rows, and are yet to be put in order."""

    def __init__(self, row_of: list[int], sizes: Array, arcs: Sequence[Edge], room: Pair) -> None:
        self._row_of, self._sizes, self._arcs, self._room = np.array(row_of), sizes, arcs, room
        count = max(row_of) + 1
        lanes, leaving, heights = np.zeros((3, count))
        for source, target in arcs:
            lanes[row_of[source] + 1 : row_of[target]] += 1
            leaving[row_of[source]] += 1
        np.maximum.at(heights, self._row_of, sizes[:, 1])
        many = np.maximum(leaving + lanes - _FEW_ARCS, 0)  # the arcs below each row
        spare = room[1] - heights.sum() - GAP[1] * count
        gaps = np.minimum(GAP[1] + many * np.clip(spare / (many.sum() or 1), *_FAN_OUT), _WIDEST_GAP[1])
        self._tops = np.cumsum(heights + gaps) - heights - gaps
        self._widths = np.bincount(row_of, sizes[:, 0] + GAP[0]) + _LANE * lanes
        self._height = self._tops[-1] + heights[-1]

    def fit(self) -> float:
        """How well they suit the room. Width counts for a little more than height, since names need it."""
        across = min(self._room[0] / self._widths.max(), _GOOD_ZOOM)
        return float(min(across, self._room[1] / self._height) + across / 4)

    def placings(self) -> Iterator[Array]:
        """Centres after each sweep, in which every row in turn moves towards the mean of its neighbours."""
        variables, width = len(self._sizes), self._room[0]
        spare = ((width - self._widths) / np.bincount(self._row_of)).min()
        row_of, uppers, lowers = self._with_lanes()
        widths = np.full(len(row_of), float(_LANE))
        widths[:variables] = self._sizes[:, 0] + np.clip(GAP[0] + spare, GAP[0], _WIDEST_GAP[0])
        width, y = max(width, self._widths.max()), self._tops[self._row_of] + self._sizes[:, 1] / 2
        rows = [np.flatnonzero(row_of == row) for row in range(len(self._tops))]
        both_ways = np.concatenate([lowers, uppers]), np.concatenate([uppers, lowers])
        directions = [(rows, lowers, uppers), (rows[::-1], uppers, lowers), (rows, *both_ways)]

        chance, x = np.random.default_rng(0), np.zeros(len(row_of))
        for sweep in range(min(_SWEEPS * _MOST_STARTS, 3 + _SWEEP_BUDGET // (len(self._arcs) + 1))):
            if sweep % _SWEEPS == 0:  # the first start is from the order of the variables
                for row in rows:
                    order = chance.permutation(row) if sweep else row
                    x[order] = _packed(np.zeros(len(row)), widths[order], width)
            in_turn, pulled, pulling = directions[sweep % len(directions)]
            pulls = np.bincount(pulled, minlength=len(x))
            for row in in_turn:
                sums = np.bincount(pulled, x[pulling], minlength=len(x))[row]
                wanted = np.where(pulls[row], sums / np.maximum(pulls[row], 1), x[row])
                order = np.lexsort((x[row], wanted.round()))
                x[row[order]] = _packed(wanted[order], widths[row[order]], width)
            if sweep % len(directions) == len(directions) - 1:
                yield np.column_stack([x[:variables], y])

    def _with_lanes(self) -> tuple[Array, Array, Array]:
        """Each long arc as a chain of lanes, one in each row that it passes, numbered after the variables.

        Return everything's row, and the upper and the lower end of every link.
        """
        row_of, links = self._row_of.tolist(), []
        for source, target in self._arcs:
            passed = range(row_of[source] + 1, row_of[target])
            links += list(pairwise([source, *range(len(row_of), len(row_of) + len(passed)), target]))
            row_of += passed
        uppers, lowers = np.array(links, dtype=int).reshape(-1, 2).T
        return np.array(row_of), uppers, lowers


def _boxes_in_the_way(centres: Array, sizes: Array, arcs: Sequence[Edge]) -> int:
    """How often a straight line from the foot of an arc's source to the top of its target meets another box."""
    if not arcs:
        return 0
    sources, targets = np.array(arcs).T
    (x, y), (half_width, half_height) = centres.T, sizes.T / 2
    top, bottom = (y + half_height)[sources, None], (y - half_height)[targets, None]
    slope = (x[targets] - x[sources])[:, None] / (bottom - top)
    aside = abs(x[sources, None] + slope * (y - top) - x)
    return int(np.count_nonzero((top < y) & (y < bottom) & (aside < half_width + abs(slope) * half_height)))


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


def arranged(
    parents: Parents, sizes: Sequence[Pair], placed: Mapping[int, Pair], room: Pair = ROOM
) -> tuple[Pair, ...]:
    """Centres for all the variables. Those that are `placed` keep their arrangement, and the rest go below them."""
    if not placed:
        return layered(tuple(map(tuple, parents)), tuple(sizes), room)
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


def _row_numbers(parents: Parents, widths: Array, longest: float) -> list[int]:
    """Each variable's row: its layer or, if that is full, a later one. Those with most below them get room first."""
    layer, children = layers(parents), graph.children_of(parents)
    below = [0] * len(parents)
    for variable in reversed(graph.parents_first(parents)):
        below[variable] = max((below[child] + 1 for child in children[variable]), default=0)
    row_of, filled = [0] * len(parents), [0.0] * (2 * len(parents))
    for variable in sorted(range(len(parents)), key=lambda each: (-below[each], layer[each])):
        row = max([layer[variable], *(row_of[parent] + 1 for parent in parents[variable])])
        while filled[row] and filled[row] + widths[variable] > longest:
            row += 1
        row_of[variable] = row
        filled[row] += widths[variable] + GAP[0]
    return [int(row) for row in np.unique(row_of, return_inverse=True)[1]]


def _packed(wanted: Array, widths: Array, room: float) -> Array:
    """Places along a row, in order and near those wanted, that are within the room and don't overlap."""
    tightest = np.cumsum(widths) - widths / 2
    slack = wanted - tightest
    pushed_right, pushed_left = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return np.asarray(tightest + np.clip((pushed_right + pushed_left) / 2, -room / 2, room / 2 - widths.sum()))


def _total_length(centres: Array, arcs: Sequence[Edge]) -> float:
    return math.fsum(math.dist(centres[source], centres[target]) for source, target in arcs)


def _spread(centres: Array, sizes: Array) -> Array:
    """The centres, moved apart until arcs can pass between the boxes. Other programs place much smaller ones."""
    apart = abs(centres[:, None] - centres)
    touching = (sizes[:, None] + sizes) / 2
    overlaps = np.triu((apart < touching + CLEARANCE).all(axis=2), 1)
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
