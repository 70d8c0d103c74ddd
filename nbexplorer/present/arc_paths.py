"""The path that an arc takes from one node's frame to another's. Every picture of a graph gets its paths here."""

import heapq
import math
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nbexplorer.present.diagram import Edge
from nbexplorer.present.graph_layout import Pair

# A chain of quadratic curves: the start, and then a control point and an end for each. The arrowhead is at the last.
ArcPath = tuple[Pair, ...]

MOST_MARGIN = 24  # around a node, for arcs to turn in. Between near neighbours, each has half of the gap
_KEPT_CLEAR = 0.42  # the share of the margin that no arc enters
_LANES = (0.74, 0.97, 0.52, 0.86, 0.63)  # how far out in the margin each arc turns, so that they stay apart
_TURN, _SHARED_TURN = 10, 8  # the detour that is worth making to avoid a turn, and another arc's turn
_HASTE = 1.15  # above 1, the search tries far fewer ways, and may settle for a slightly longer one
_ROUNDINGS = (64, 32, 16, 8, 4)  # how long before a turn the curve may begin
_HALVINGS = 12  # in search of the place where a line leaves a frame


class NodeFrame(NamedTuple):
    """A box with round corners, around a centre."""

    x: float
    y: float
    width: float = 0
    height: float = 0
    radius: float = 0

    @classmethod
    def pill(cls, x: float, y: float, width: float, height: float) -> "NodeFrame":
        return cls(x, y, width, height, height / 2)

    @property
    def centre(self) -> Pair:
        return self.x, self.y

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        across = max(0, abs(x - self.x) - self.width / 2 + self.radius)
        down = max(0, abs(y - self.y) - self.height / 2 + self.radius)
        return math.hypot(across, down) <= self.radius


def routed(frames: Sequence[NodeFrame], edges: Iterable[Edge]) -> dict[Edge, ArcPath]:
    """Paths that pass behind no node, wherever the nodes are, so long as they don't touch each other."""
    router = _Router(frames)
    return {edge: router.path(*edge) for edge in edges}


class _Router:
    """Finds short ways that turn only at the corners of nodes, and rounds the turns."""

    def __init__(self, frames: Sequence[NodeFrame]) -> None:
        self._frames, self._margins = frames, _margins(frames)
        self._turns: Counter[tuple[int, int, int]] = Counter()  # how many arcs turn at each corner of each node
        # From top to bottom: the centre, half the width and half the height of what must be kept clear, and the node.
        self._boxes = sorted(
            (frame.y, frame.x, frame.width / 2 + beside * _KEPT_CLEAR, frame.height / 2 + above * _KEPT_CLEAR, node)
            for node, (frame, (beside, above)) in enumerate(zip(frames, self._margins, strict=True))
        )
        self._levels, self._tallest = [box[0] for box in self._boxes], max(box[3] for box in self._boxes)

    def path(self, source: int, target: int) -> ArcPath:
        first, last = self._frames[source], self._frames[target]
        points = self._way(source, target, _anchor(first, last), _anchor(last, first))
        points[0], points[-1] = _exit(first, points[0], points[1]), _exit(last, points[-1], points[-2])
        path = [points[0]]
        for before, turn, after in zip(points, points[1:], points[2:], strict=False):
            start, end = self._rounding(before, turn, after)
            path += [_halfway(path[-1], start), start, turn, end]
        return *path, _halfway(path[-1], points[-1]), points[-1]

    def _way(self, source: int, target: int, start: Pair, end: Pair) -> list[Pair]:
        """An A* search. It heads for the end and, where a node is in the way, for that node's corners instead."""
        covering = {*self._covering(start), *self._covering(end)} - {source, target}  # only while one is dragged
        came_from, corner_at = {start: start}, {}
        waiting, tried = [(0.0, 0.0, 0.0, start, end)], set()
        while waiting and end not in came_from:
            _, so_far, in_all, here, there = heapq.heappop(waiting)
            if there in came_from:
                continue
            own = [node for node, point in ((source, start), (target, end)) if point in (here, there)]
            node = self._in_the_way(here, there, covering.union(own))
            if node is None:
                came_from[there] = here
                heapq.heappush(waiting, (in_all + math.dist(there, end), in_all, in_all, there, end))
            elif (here, node) not in tried:
                tried.add((here, node))
                for corner in ((node, across, down) for across in (-1, 1) for down in (-1, 1)):
                    corner_at[point := self._place_of(*corner)] = corner
                    cost = so_far + math.dist(here, point) + _TURN + _SHARED_TURN * self._turns[corner]
                    heapq.heappush(waiting, (cost + _HASTE * math.dist(point, end), so_far, cost, here, point))
        way = [end]
        while way[-1] != start:
            way.append(came_from.get(way[-1], start))
        self._turns.update(corner_at[point] for point in way[1:-1])
        return way[::-1] if len(way) > 1 else [start, end]

    def _place_of(self, node: int, across: int, down: int) -> Pair:
        """Where the next arc turns around one of a node's corners."""
        frame, (beside, above) = self._frames[node], self._margins[node]
        out = _LANES[self._turns[node, across, down] % len(_LANES)]
        return frame.x + across * (frame.width / 2 + out * beside), frame.y + down * (frame.height / 2 + out * above)

    def _covering(self, point: Pair) -> list[int]:
        x, y = point
        return [node for cy, cx, wide, high, node in self._between(y, y) if abs(cx - x) < wide and abs(cy - y) < high]

    def _between(self, top: float, bottom: float) -> list[tuple[float, float, float, float, int]]:
        return self._boxes[bisect(self._levels, top - self._tallest) : bisect(self._levels, bottom + self._tallest)]

    def _in_the_way(self, start: Pair, end: Pair, ignored: Collection[int] = ()) -> int | None:
        """A node that the line meets, from the nearest level that has one. They meet if no axis separates them."""
        (x, y), across, down = _halfway(start, end), (end[0] - start[0]) / 2, (end[1] - start[1]) / 2
        reach_x, reach_y = abs(across), abs(down)
        boxes = self._between(y - reach_y, y + reach_y)
        for cy, cx, wide, high, node in boxes if down > 0 else reversed(boxes):
            if (
                abs(across * (cy - y) - down * (cx - x)) < wide * reach_y + high * reach_x
                and abs(cx - x) < wide + reach_x
                and abs(cy - y) < high + reach_y
                and node not in ignored
            ):
                return node
        return None

    def _rounding(self, before: Pair, turn: Pair, after: Pair) -> tuple[Pair, Pair]:
        """The ends of the widest curve that can take the place of a turn."""
        for length in _ROUNDINGS:
            start, end = _towards(turn, before, length), _towards(turn, after, length)
            middle = _halfway(turn, _halfway(start, end))
            if self._in_the_way(start, middle) is None and self._in_the_way(middle, end) is None:
                return start, end
        return turn, turn


def _margins(frames: Sequence[NodeFrame]) -> list[list[float]]:
    """The room beside each node, and the room above and below it, that is no other node's."""
    numbers = np.array(frames, dtype=float).T
    centres, sizes = numbers[:2], numbers[2:4]
    gaps = abs(centres[:, :, None] - centres[:, None]) - (sizes[:, :, None] + sizes[:, None]) / 2
    gaps[gaps < gaps[::-1]] = math.inf  # two nodes are kept apart across or down, whichever has more room
    gaps[:, np.eye(len(frames), dtype=bool)] = math.inf
    return list(np.clip(gaps.min(axis=2) / 2, 0.01, np.minimum(MOST_MARGIN, sizes[1])).T.tolist())


def _anchor(frame: NodeFrame, other: NodeFrame) -> Pair:
    """The point inside a frame that an arc aims at. It is near the side that faces the arc's other end.

    The further off that end is, the further along the side, so that a node's arcs don't all meet in one place.
    """
    across, down = other.x - frame.x, other.y - frame.y
    inset = max(frame.radius, min(frame.width, frame.height) / 8)
    wide, high = frame.width / 2 - inset, frame.height / 2 - inset
    if abs(down) > (frame.height + other.height) / 2:
        return frame.x + wide * across / (abs(across) + frame.width / 2), frame.y + math.copysign(high, down)
    return frame.x + math.copysign(wide, across), frame.y + high * down / (abs(down) + frame.height / 2)


def _exit(frame: NodeFrame, inside: Pair, outside: Pair) -> Pair:
    """Where the line between two points crosses the frame."""
    for _ in range(_HALVINGS):
        middle = _halfway(inside, outside)
        inside, outside = (middle, outside) if frame.contains(*middle) else (inside, middle)
    return outside


def direct(source: NodeFrame, target: NodeFrame) -> ArcPath:
    """Straight from one frame to another, whatever is between them."""
    return straight(_exit(source, source.centre, target.centre), _exit(target, target.centre, source.centre))


def straight(start: Pair, end: Pair) -> ArcPath:
    return start, _halfway(start, end), end


def fanned(source: NodeFrame, target: NodeFrame, row_width: float) -> ArcPath:
    """Between a node and one in the row below it, either way. The arcs spread out along the upper node."""
    upper, lower = (source, target) if source.y < target.y else (target, source)
    lean = (lower.x - upper.x) / (row_width / 2)
    high, low = (upper.x + lean * (upper.width / 2 - 6), upper.bottom), (lower.x, lower.top)
    return straight(high, low) if source is upper else straight(low, high)


def under_row(source: NodeFrame, target: NodeFrame) -> ArcPath:
    """Between two nodes of a row, passing below it."""
    start, end = (source.x + 6, source.bottom), (target.x - 6, target.bottom)
    x, y = _halfway(start, end)
    return start, (x, y + min(19, 8 + abs(end[0] - start[0]) / 14)), end


def _towards(start: Pair, end: Pair, length: float) -> Pair:
    """The point that is so far along a line, or at most half way."""
    share = length / max(math.dist(start, end), 2 * length)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _halfway(a: Pair, b: Pair) -> Pair:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
