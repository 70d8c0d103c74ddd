"""The most probable configurations of a sum of products, by exact best-first search."""

import heapq
import sys
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.ratios import TRUSTED_BITS, Array, Ratios

Path = tuple[int, ...]
# Minus the bound; the values chosen; the depth reached; the terms summed; their products so far.
_Node = tuple[int, Path, int, Array, Array]


def best_first(
    roots: Mapping[Path, Array], weights: Ratios, steps: Sequence[Array], count: int, ties: int
) -> list[Path]:
    """The `count` paths of highest Σₜ weights[t] Πᵢ steps[i][t, pathᵢ], then up to `ties` that tie with the last.

    Each root is a path's beginning, with the terms t that it sums over. A partial path is bounded by letting each
    term finish it in its own best way. With one term the bound is exact and nothing is searched in vain.
    """
    held = 0  # bytes

    def kept(integers: Array) -> Array:
        nonlocal held
        held += integers.nbytes + sum(map(sys.getsizeof, integers))
        limits.check(held, limits.SEARCH_BYTES, "bytes in an exact search", "Ask about fewer variables.")
        return integers

    best_finish = [np.ones(len(weights), dtype=object)]
    for step in reversed(steps):
        best_finish.insert(0, kept(step.max(axis=1) * best_finish[0]))

    def children(path: Path, depth: int, terms: Array, products: Array) -> Iterator[_Node]:
        step = steps[depth][terms]
        bounds = (products * best_finish[depth + 1][terms]) @ step
        for value in np.argsort(-bounds, kind="stable").tolist():
            yield -bounds[value], (*path, value), depth + 1, terms, kept(products * step[:, value])

    # Only the best untried child of each node waits in the heap; paths are unique, so comparison stops there.
    heap: list[tuple[_Node, Iterator[_Node]]] = []
    for path, terms in roots.items():
        products = weights.numerators[terms]
        heap.append(((-int(products @ best_finish[0][terms]), path, 0, terms, products), iter(())))
    heapq.heapify(heap)
    found: list[Path] = []
    last, work = 0, 0
    while heap and len(found) < count + ties:
        (bound, path, depth, terms, products), siblings = heapq.heappop(heap)
        rounding = -last >> TRUSTED_BITS if weights.is_rounded else 0
        if len(found) >= count and (bound > last + rounding or bound == 0):
            break
        families = [siblings]
        if depth == len(steps):
            found.append(path)
            last = bound
        else:
            families.append(children(path, depth, terms, products))
            work += 2 + (len(terms) * steps[depth].shape[1] + depth) // 100
            limits.check(work, limits.SEARCH_STEPS, "steps in an exact search", "Ask for the class too, or for less.")
            progress.report()
        for family in families:
            if (node := next(family, None)) is not None:
                heapq.heappush(heap, (node, family))
    return found
