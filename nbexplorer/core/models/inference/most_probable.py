"""The most probable configurations of some variables in any network, by exact best-first search."""

import heapq
from collections.abc import Sequence
from typing import Any

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import Arithmetic
from nbexplorer.core.models.inference.best_first import SECONDS_PER_STEP
from nbexplorer.core.models.inference.elimination import Elimination
from nbexplorer.core.models.inference.factor import Factor, pointwise_product

_NODE_BYTES = 300  # apart from its ranks and its bounds


def most_probable(
    schema: Schema, terms: Sequence[Sequence[Factor]], arithmetic: Arithmetic, count: int, ties: int
) -> list[dict[int, int]]:
    """The `count` configurations with the highest sum of the terms, then up to `ties` that tie with the last.

    Each term is a product of factors. Eliminating its variables by maximising tells the best that any partial
    configuration can become in that term, so the search seldom takes a wrong turn, and with one term never.
    """
    plan = ordering.plan((factor.variables for term in terms for factor in term), schema.sizes)
    plan.check_room_for_all(len(terms))
    order = plan.order
    eliminations = [Elimination(order, term, arithmetic, maximise=True) for term in terms]
    products = [{step.variable: step.product for step in elimination.steps()} for elimination in eliminations]
    maxima = [pointwise_product(elimination.finish(), arithmetic) for elimination in eliminations]
    best = np.array([maximum.values[()] for maximum in maxima], arithmetic.dtype)
    turns = [(variable, schema.variables[variable].alphabetical) for variable in reversed(order)]

    # Minus the bound; minus the depth, so that ties finish one by one; the values' ranks; each term's bound.
    heap: list[tuple[Any, int, tuple[int, ...], Any]] = [(-arithmetic.add_up(best, 0)[()], 0, (), best)]
    found: list[dict[int, int]] = []
    last, work = arithmetic.zero, 0
    while heap and len(found) < count + ties:
        negated, _, ranks, bounds = heapq.heappop(heap)
        if len(found) >= count and (arithmetic.is_below(-negated, last) or last == arithmetic.zero):
            break
        chosen = {variable: int(codes[rank]) for (variable, codes), rank in zip(turns, ranks, strict=False)}
        if len(ranks) == len(turns):
            found.append(chosen)
            last = -negated
            continue
        variable, codes = turns[len(ranks)]
        work += len(terms) + (len(ranks) + len(codes)) // 20
        held = len(heap) * (_NODE_BYTES + 8 * (len(ranks) + len(terms)))
        budget.check("Ask about fewer variables.", memory=held, seconds=work * SECONDS_PER_STEP)
        progress.report()
        options = np.array([own[variable].given(chosen).values[codes] for own in products], arithmetic.dtype)
        children = arithmetic.rescaled(bounds[:, None], options, arithmetic.largest(options, 1)[:, None])
        for rank, bound in enumerate(arithmetic.add_up(children, 0)):
            heapq.heappush(heap, (-bound, -len(ranks) - 1, (*ranks, rank), children[:, rank]))
    return found
