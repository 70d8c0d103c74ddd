"""Choosing the order in which to eliminate variables, so that the factors along the way stay small."""

import heapq
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from nbexplorer.core.basics import budget, progress

_TOO_MANY_NEIGHBOURS = 40  # to be worth counting the links between: their factor could never fit
_LARGE = 10_000  # cells
_ENORMOUS = 2**_TOO_MANY_NEIGHBOURS
_WORKING_COPIES = 4  # of a product, while it is made and summed
_BYTES_PER_CELL = 8
_REMEDY = "The network is too dense for an exact answer: remove some arcs, or ask about less."


@dataclass(frozen=True)
class Plan:
    order: tuple[int, ...]
    widest: int  # the cells of the largest factor
    cells: int  # those of all the factors

    def check_room_for_all(self, sums: int = 1) -> None:
        """Refuse to keep every step of so many sums, as going back through them needs, if those would not fit."""
        _check_held(sums * self.cells * 3 // 2, self.widest)  # a step's result is at most half its product


def _check_held(kept: int, working: int) -> None:
    budget.check(_REMEDY, memory=(kept + _WORKING_COPIES * working) * _BYTES_PER_CELL)


def plan(scopes: Iterable[Sequence[int]], sizes: Sequence[int], keep: Collection[int] = ()) -> Plan:
    """How to eliminate all but `keep` from factors over these variables. Raises LimitError if they would not fit."""
    return _min_fill(frozenset(map(tuple, scopes)), tuple(sizes), frozenset(keep))


@lru_cache(maxsize=256)
def _min_fill(scopes: frozenset[tuple[int, ...]], sizes: tuple[int, ...], keep: frozenset[int]) -> Plan:
    """Always take the variable whose neighbours lack the fewest links, each link weighted by its two sizes."""
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(other for other in scope if other != variable)

    def missing_links(variable: int) -> list[tuple[int, int]]:
        return [(a, b) for a, b in combinations(neighbours[variable], 2) if b not in neighbours[a]]

    def cost(variable: int) -> tuple[int, int, int]:
        if len(neighbours[variable]) > _TOO_MANY_NEIGHBOURS:
            return _ENORMOUS, _ENORMOUS, variable
        cells = sizes[variable] * math.prod(sizes[other] for other in neighbours[variable])
        return sum(sizes[a] * sizes[b] for a, b in missing_links(variable)), cells, variable

    costs = {variable: cost(variable) for variable in neighbours if variable not in keep}
    heap = sorted(costs.values())
    order, cells = list[int](), list[int]()
    waiting: list[tuple[set[int], int]] = []  # the variables and cells of each large result that is not yet used
    while heap:
        _, size, variable = cheapest = heapq.heappop(heap)
        if costs.get(variable) != cheapest:  # it has been priced again since
            continue
        progress.report()
        _check_held(sum(held for _, held in waiting), size)
        waiting = [(among, held) for among, held in waiting if variable not in among]
        if size > _LARGE:
            waiting.append((set(neighbours[variable]), size // sizes[variable]))
        order.append(variable)
        cells.append(size)

        affected = set(neighbours[variable])
        for a, b in missing_links(variable):
            affected |= neighbours[a] & neighbours[b]
            neighbours[a].add(b)
            neighbours[b].add(a)
        for other in neighbours.pop(variable):
            neighbours[other].remove(variable)
        del costs[variable]
        for other in affected & costs.keys():
            costs[other] = cost(other)
            heapq.heappush(heap, costs[other])
    return Plan(tuple(order), max(cells, default=1), sum(cells))
