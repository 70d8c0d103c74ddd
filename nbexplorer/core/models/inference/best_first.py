"""The most probable configurations of a sum of products, by exact best-first search."""

import heapq
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.inference.arithmetic import Arithmetic

SECONDS_PER_STEP = 20e-6  # of a search; a step is about 100 multiplications
_NODE_BYTES = 2_000  # apart from its path, its products and its bounds

Path = tuple[int, ...]
# Minus the bound; the values chosen; the depth reached; the terms summed; their products so far.
_Node = tuple[Any, Path, int, Array, Array]


def best_first(
    roots: Mapping[Path, Array], weights: Array, steps: Sequence[Array], arithmetic: Arithmetic, count: int, ties: int
) -> list[Path]:
    """The `count` paths of highest Σₜ weights[t] Πᵢ steps[i][t, pathᵢ], then up to `ties` that tie with the last.

    Each root is a path's beginning, with the terms t that it sums over. A partial path is bounded by letting each
    term finish it in its own best way. With one term the bound is exact and nothing is searched in vain.
    """
    held = 0  # bytes

    def kept(numbers: Array) -> Array:
        nonlocal held
        held += numbers.nbytes + (sum(map(sys.getsizeof, numbers)) if numbers.dtype == object else 0)
        budget.check("Ask about fewer variables.", memory=held)
        return numbers

    best_finish = [np.full(len(weights), arithmetic.one, arithmetic.dtype)]
    for step in reversed(steps):
        best_finish.insert(0, kept(arithmetic.times(step.max(axis=1), best_finish[0])))

    def children(ceiling: Any, path: Path, depth: int, terms: Array, products: Array) -> Iterator[_Node]:
        step = steps[depth][terms]
        bounds = kept(arithmetic.dot(arithmetic.times(products, best_finish[depth + 1][terms]), step))
        # Rounding must not part a child from a parent that it ties with, or every tie would be begun and none finished.
        bounds[bounds >= arithmetic.lowest_tie(ceiling)] = ceiling
        for value in np.argsort(-bounds, kind="stable").tolist():
            yield -bounds[value], (*path, value), depth + 1, terms, kept(arithmetic.times(products, step[:, value]))

    root_terms = np.array(list(roots.values()))
    bounds = arithmetic.levelled(arithmetic.add_up(arithmetic.times(weights, best_finish[0])[root_terms], 1))
    # Only the best untried child of each node waits in the heap; paths are unique, so comparison stops there.
    heap: list[tuple[_Node, Iterator[_Node]]] = [
        ((-bound, path, 0, terms, weights[terms]), iter(()))
        for bound, (path, terms) in zip(bounds.tolist(), roots.items(), strict=True)
    ]
    heapq.heapify(heap)
    found: list[Path] = []
    last, work = arithmetic.zero, 0
    while heap and len(found) < count + ties:
        (negated, path, depth, terms, products), siblings = heapq.heappop(heap)
        bound = -negated
        if len(found) >= count and (arithmetic.is_below(bound, last) or bound == arithmetic.zero):
            break
        families = [siblings]
        if depth == len(steps):
            found.append(path)
            last = bound
        else:
            families.append(children(bound, path, depth, terms, products))
            work += 2 + (len(terms) * steps[depth].shape[1] + depth) // 100
            held += _NODE_BYTES + sys.getsizeof(path)
            budget.check("Ask for the class too, or for less.", seconds=work * SECONDS_PER_STEP)
            progress.report()
        for family in families:
            if (node := next(family, None)) is not None:
                heapq.heappush(heap, (node, family))
    return found
