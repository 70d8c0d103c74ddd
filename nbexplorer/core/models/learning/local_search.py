"""Hill climbing on BIC, an arc at a time; and iterated local search, which disturbs the best graph and climbs again."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.models.learning.cases import TIE, check_steps
from nbexplorer.core.models.learning.score import Edge, FamilyScores, Graph

_STEPS_PER_VARIABLE = 500  # the work of choosing a move, in rows read


@dataclass(eq=False)
class Climb:
    """A graph on its way up. To toggle an arc is to add it if it is absent, and to remove it if it is there."""

    scores: FamilyScores
    parents: list[tuple[int, ...]]
    gains: Array  # of toggling each arc: sources down, targets across

    @classmethod
    def from_no_arcs(cls, scores: FamilyScores) -> "Climb":
        gains = [scores.gains(child, ()) for child in progress.track(range(len(scores.sizes)))]
        return cls(scores, [() for _ in gains], np.column_stack(gains))

    def to_summit(self, forbidden: Collection[Edge] = ()) -> None:
        """Make the best move again and again, until none gains. No move adds a forbidden arc."""
        while move := self._best_move(forbidden):
            progress.report()
            self._set(self.families_after(move))

    def families_after(self, toggles: Iterable[Edge]) -> dict[int, tuple[int, ...]]:
        """The new parents of each variable that toggling these arcs would change."""
        families: dict[int, tuple[int, ...]] = {}
        for source, target in toggles:
            families[target] = tuple(sorted({*families.get(target, self.parents[target])} ^ {source}))
        return families

    def with_families(self, families: dict[int, tuple[int, ...]]) -> "Climb":
        changed = Climb(self.scores, list(self.parents), self.gains.copy())
        changed._set(families)
        return changed

    def gain_over(self, other: "Climb") -> float:
        return math.fsum(
            self.scores.cost(child, theirs) - self.scores.cost(child, ours)
            for child, (ours, theirs) in enumerate(zip(self.parents, other.parents, strict=True))
            if ours != theirs
        )

    def _set(self, families: dict[int, tuple[int, ...]]) -> None:
        for child, own in families.items():
            self.parents[child] = own
            self.gains[:, child] = self.scores.gains(child, own)

    def _best_move(self, forbidden: Collection[Edge]) -> list[Edge]:
        """The arcs to toggle for the greatest gain that makes no cycle. Of tied moves, the first found is kept."""
        self.scores.cases.steps += self.gains.size // 4 + _STEPS_PER_VARIABLE * len(self.parents)
        ancestors = _ancestors(self.parents)
        best: list[Edge] = []
        to_beat = TIE

        cells = np.flatnonzero(self.gains > TIE)
        for cell, gain in zip(cells.tolist(), self.gains.take(cells).tolist(), strict=True):
            if gain > to_beat:
                source, target = divmod(cell, len(self.parents))
                makes_cycle = ancestors[source] & (1 << target)
                if not makes_cycle and (source, target) not in forbidden:
                    best, to_beat = [(source, target)], gain + TIE

        for child, own in enumerate(self.parents):
            for parent in own:
                if (gain := self.gains.item(parent, child) + self.gains.item(child, parent)) > to_beat:
                    makes_cycle = any(ancestors[other] & (1 << parent) for other in own)
                    if not makes_cycle and (child, parent) not in forbidden:
                        best, to_beat = [(parent, child), (child, parent)], gain + TIE
        return best


def _ancestors(parents: list[tuple[int, ...]]) -> dict[int, int]:
    """Each variable's ancestors, as an integer with a bit for each. Every move needs them, and graphlib is too slow."""
    ancestors: dict[int, int] = {}
    waiting = list(range(len(parents)))
    while waiting:
        found = 0
        for parent in parents[waiting[-1]]:
            if parent not in ancestors:
                waiting.append(parent)
                break
            found |= ancestors[parent] | (1 << parent)
        else:
            ancestors[waiting.pop()] = found
    return ancestors


_FAMILIES_PER_VARIABLE = 6  # in the first climb: a generous estimate

# In steps, of which a second holds about 300 million.
_QUICK_CLIMB = 20_000_000
_FRESH_STARTS = 100_000_000
_RESTARTS_AT_LEAST = 300_000_000
_RESTARTS_AT_MOST = 1_500_000_000


class Disturbance(NamedTuple):
    removed: list[Edge]  # these stay out until the climb has reached a summit without them
    added: list[Edge]


def iterated_local_search(scores: FamilyScores) -> Graph:
    """Climb from no arcs. Then disturb the summit and climb again, until that no longer helps or the steps run out."""
    check_steps(_FAMILIES_PER_VARIABLE * len(scores.sizes) * scores.steps_per_family)
    first = Climb.from_no_arcs(scores)
    first.to_summit()
    spent = scores.cases.steps
    most_steps = spent + min(max(2 * spent, _RESTARTS_AT_LEAST), _RESTARTS_AT_MOST)

    best = _round(first, _turn_arcs, most_steps)
    if best is first and spent > _QUICK_CLIMB:  # it has stood the mildest test, and the others take much longer
        return tuple(best.parents)
    best = _improved(best, most_steps)

    # No disturbance around one variable can turn a long chain round, so start afresh with some arcs forbidden at first.
    forwards = set(combinations(range(len(scores.sizes)), 2))
    backwards = {(target, source) for source, target in forwards}
    found = {(parent, child) for child, own in enumerate(best.parents) for parent in own}
    for forbidden in (found, forwards, backwards):
        if scores.cases.steps > _FRESH_STARTS:
            break
        fresh = Climb.from_no_arcs(scores)
        fresh.to_summit(forbidden)
        fresh.to_summit()
        fresh = _improved(fresh, most_steps)
        if fresh.gain_over(best) > TIE:
            best = fresh
    return tuple(best.parents)


def _improved(best: Climb, most_steps: int) -> Climb:
    """Try each kind of disturbance, going back to the mildest after a success, until none helps."""
    kinds = [_turn_arcs, _cut_arcs, _cut_one_arc, _clear_neighbourhood]
    failures = 0
    while failures < len(kinds):
        before, best = best, _round(best, kinds[failures], most_steps)
        failures = failures + 1 if best is before else 0
    return best


def _round(best: Climb, kind: Callable[[Parents, int], Iterator[Disturbance]], most_steps: int) -> Climb:
    """The best graph after disturbing each variable in this way."""
    for variable in range(len(best.parents)):
        start = best
        for removed, added in kind(start.parents, variable):
            if start.scores.cases.steps > most_steps:
                return best
            families = start.families_after(removed + added)
            if removed and all(start.scores.is_affordable(child, own) for child, own in families.items()):
                climb = start.with_families(families)
                climb.to_summit(forbidden=set(removed))
                climb.to_summit()
                if climb.gain_over(best) > TIE:
                    best = climb
    return best


def _cut_arcs(parents: Parents, variable: int) -> Iterator[Disturbance]:
    """Remove all the arcs into the variable, or all those out of it."""
    yield Disturbance([(parent, variable) for parent in parents[variable]], [])
    yield Disturbance([(variable, child) for child in graph.children_of(parents)[variable]], [])


def _turn_arcs(parents: Parents, variable: int) -> Iterator[Disturbance]:
    """Reverse all the arcs into the variable, or all those out of it. Neither can make a cycle."""
    for removed, _ in _cut_arcs(parents, variable):
        yield Disturbance(removed, [(target, source) for source, target in removed])


def _cut_one_arc(parents: Parents, variable: int) -> Iterator[Disturbance]:
    """Remove one of the arcs into the variable."""
    for parent in parents[variable]:
        yield Disturbance([(parent, variable)], [])


def _clear_neighbourhood(parents: Parents, variable: int) -> Iterator[Disturbance]:
    """Remove the arcs into every variable that is within two arcs of this one."""
    children = graph.children_of(parents)
    near = {variable}
    for _ in range(2):
        near |= {neighbour for each in near for neighbour in (*parents[each], *children[each])}
    yield Disturbance([(parent, child) for child in near for parent in parents[child]], [])
