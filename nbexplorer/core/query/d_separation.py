"""Whether a graph makes variables independent given the evidence (d-separation), and the path that shows it."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nbexplorer.core.basics import labels
from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, Query, variables_in

_LONGEST_WRITTEN = 7  # variables of a path that a sentence names


@dataclass(frozen=True)
class Connection:
    is_independent: bool
    arcs: tuple[tuple[int, int], ...]  # along the shortest open path or, if none is open, the shortest path
    blocked_at: int | None
    sentence: str


def asked(schema: Schema, parents: Parents, query: Query) -> Connection:
    """How the graph answers a question of independence, A ⊥ B | C."""
    known = _GraphWithEvidence(schema, parents, query.given, query.by)
    sides = query.asked, query.independent_of
    pair = " and ".join(side[0] if len(side) == 1 else f"{{{labels.first_few(side, 4)}}}" for side in sides)
    given = labels.first_few([*query.by, *map(str, query.given)], 4)
    first, second = ([schema.index[name] for name in side] for side in sides)
    independent, names = f"{pair} are independent{f' given {given}' if given else ''}", known.names
    if path := known.shortest_path(first, second, known.lets_through):
        sentence = f"{pair} can be related: the path {known.written(path)} is open{known.why_open(path)}."
        return Connection(False, known.arcs_along(path), None, sentence)
    if path := known.shortest_path(first, second, lambda _variable, _is_collider: True):
        blocker = next(variable for variable, meets in known.inside(path) if not known.lets_through(variable, meets))
        why = f"{names[blocker]} is given"
        if blocker not in known.observed:
            why = f"arcs meet at {names[blocker]}, and neither it nor a descendant is given"
        sentence = f"{independent}: no path is open. {known.written(path)} is blocked, because {why}."
        return Connection(True, known.arcs_along(path), blocker, sentence)
    return Connection(True, (), None, f"{independent}: no path joins them.")


class _GraphWithEvidence:
    """Only a variable with one value left, or one whose values are taken in turn, is observed and can block a path.

    Any looser evidence, such as “A≠a” or “A=a or B=b”, is added as an observed child of the variables that it names.
    """

    def __init__(self, schema: Schema, parents: Parents, given: Events, by: Sequence[str]) -> None:
        self.names, self.parents, self._variables = list(schema.names), list(parents), len(parents)
        boxes = boxes_of(given, schema)
        named = [schema.index[name] for name in variables_in(given)]
        self.observed = {
            column for column in named if len({code for box in boxes for code in schema.allowed(box, column)}) <= 1
        }
        self.observed.update(schema.index[name] for name in by)
        self._named = set(named)
        for event in given:
            if loose := [
                column for name in variables_in([event]) if (column := schema.index[name]) not in self.observed
            ]:
                self.observed.add(len(self.parents))
                self.names.append("(the evidence)")
                self.parents.append(loose)
        self._children = graph.children_of(self.parents)
        self._above_evidence = graph.ancestors(self.parents, self.observed)

    def lets_through(self, variable: int, is_collider: bool) -> bool:
        """Whether a path is open at a variable. At a collider, both of the path's arcs point to the variable."""
        return variable in self._above_evidence if is_collider else variable not in self.observed

    def shortest_path(
        self, starts: Sequence[int], ends: Sequence[int], may_pass: Callable[[int, bool], bool]
    ) -> list[int]:
        """The variables along the shortest path that may pass each variable inside it; empty if there is none."""
        waiting = deque(([start], False) for start in starts)
        seen = {(start, came_down) for start in starts for came_down in (False, True)}
        while waiting:
            path, came_down = waiting.popleft()
            here = path[-1]
            if here in ends:
                return path
            for goes_down, neighbours in ((True, self._children[here]), (False, self.parents[here])):
                if len(path) == 1 or may_pass(here, came_down and not goes_down):
                    new = [other for other in neighbours if (other, goes_down) not in seen]
                    seen.update((other, goes_down) for other in new)
                    waiting += [([*path, other], goes_down) for other in new]
        return []

    def inside(self, path: Sequence[int]) -> list[tuple[int, bool]]:
        """The variables between a path's ends, each with whether it is a collider."""
        return [
            (variable, before in self.parents[variable] and after in self.parents[variable])
            for before, variable, after in zip(path, path[1:], path[2:], strict=False)
        ]

    def arcs_along(self, path: Sequence[int]) -> tuple[tuple[int, int], ...]:
        """The path's arcs as (source, target), without those to the evidence, which nobody draws."""
        steps = [step for step in pairwise(path) if max(step) < self._variables]
        return tuple((a, b) if a in self.parents[b] else (b, a) for a, b in steps)

    def written(self, path: Sequence[int]) -> str:
        """“A → B ← C”, with dots in place of the middle of a long path."""
        steps = [f"{'→' if a in self.parents[b] else '←'} {self.names[b]}" for a, b in pairwise(path)]
        if len(path) > _LONGEST_WRITTEN:
            steps[2:-2] = ["…"]
        return " ".join([self.names[path[0]], *steps])

    def why_open(self, path: Sequence[int]) -> str:
        """The end of the sentence that says a path is open."""
        if reasons := [self._why_open_at(variable) for variable, is_collider in self.inside(path) if is_collider]:
            return f", because {labels.listing(reasons, most=3)}"
        return ", because nothing along it is given in full" if self._named & set(path[1:-1]) else ""

    def _why_open_at(self, collider: int) -> str:
        if collider >= self._variables:
            return "the evidence ties two variables together"
        if collider in self.observed:
            return f"{self.names[collider]} is given"
        if collider in self._named:
            return f"something is known of {self.names[collider]}"
        return f"a descendant of {self.names[collider]} is given"
