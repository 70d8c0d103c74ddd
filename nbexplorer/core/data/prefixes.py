"""Working through boxes that begin alike, as those of “A or B or C” do: A; not A, B; not A, not B, C."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, compress, count, pairwise
from operator import ne
from typing import TypeVar

from nbexplorer.core.basics import progress

T = TypeVar("T")


def fold_each(
    boxes: Iterable[Mapping[int, frozenset[int]]], start: T, step: Callable[[T, int, frozenset[int]], T]
) -> Iterator[T]:
    """For each box, what comes of `start` after a `step` with each of its variables and their codes.

    A box takes over the result of the first steps from the box before it, where those are the same.
    """
    done, saved = 0, start
    for conditions, following in pairwise(chain((list(box.items()) for box in boxes), [[]])):
        progress.report()
        differences = compress(count(), map(ne, conditions, following))
        shared = next(differences, min(len(conditions), len(following)))
        first, result = done, saved
        if shared < done:
            done, saved = 0, start
        for place, (variable, codes) in enumerate(conditions[first:], first + 1):
            result = step(result, variable, codes)
            if place == shared:
                done, saved = place, result
        yield result
