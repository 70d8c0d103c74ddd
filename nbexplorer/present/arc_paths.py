"""The path that an arc takes from one node's frame to another's. Every picture of a graph gets its paths here."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.present.diagram import Edge
from nbexplorer.present.graph_layout import CLEARANCE, Pair

_BENDS = np.array([0, 50, -50, 100, -100, 160, -160, 230, -230, 310, -310])  # sideways, to a curve's control point
_ALONG = np.linspace(0, 1, 40)[:, None, None]
_HALVINGS = 12  # in search of the place where a curve leaves a frame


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


class ArcPath(NamedTuple):
    """A quadratic curve. The arrowhead is at its end."""

    start: Pair
    control: Pair
    end: Pair


def routed(frames: Sequence[NodeFrame], edges: Iterable[Edge]) -> dict[Edge, ArcPath]:
    """Paths that keep clear of the other nodes, as far as one bend can. They are for nodes that may be anywhere."""
    centres = np.array([frame.centre for frame in frames])
    sizes = np.array([(frame.width, frame.height) for frame in frames])
    return {
        (source, target): between(frames[source], frames[target], control_point(centres, sizes, source, target))
        for source, target in edges
    }


def control_point(centres: Array, sizes: Array, source: int, target: int) -> Pair:
    """The control point of the gentlest quadratic curve between two boxes that passes behind the fewest others."""
    start, end = centres[source], centres[target]
    middle, (across, down) = (start + end) / 2, end - start
    sideways = np.array([-down, across]) / (math.hypot(across, down) or 1)
    controls = middle + _BENDS[:, None] * sideways
    curves = (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * controls + _ALONG**2 * end

    reach = sizes / 2 + CLEARANCE
    is_near = ((centres + reach > curves.min(axis=(0, 1))) & (centres - reach < curves.max(axis=(0, 1)))).all(axis=1)
    is_near[[source, target]] = False
    x, y = curves[..., 0, None], curves[..., 1, None]
    is_behind = (abs(x - centres[is_near, 0]) < reach[is_near, 0]) & (abs(y - centres[is_near, 1]) < reach[is_near, 1])
    best = controls[np.argmin(is_behind.any(axis=0).sum(axis=1))]
    return float(best[0]), float(best[1])


def between(source: NodeFrame, target: NodeFrame, control: Pair | None = None) -> ArcPath:
    """The part that is outside both frames of the curve between their centres. With no control point it is straight."""
    bend = control or _halfway(source.centre, target.centre)

    def blossom(s: float, t: float) -> Pair:
        """The point at t if s = t, or else the control point of the part from s to t."""
        a, b, c = (1 - s) * (1 - t), (1 - s) * t + s * (1 - t), s * t
        return a * source.x + b * bend[0] + c * target.x, a * source.y + b * bend[1] + c * target.y

    def edge_of(frame: NodeFrame, inside: float, outside: float) -> float:
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if frame.contains(*blossom(middle, middle)) else (inside, middle)
        return outside

    start, end = edge_of(source, 0, 1), edge_of(target, 1, 0)
    return ArcPath(blossom(start, start), blossom(start, end), blossom(end, end))


def straight(start: Pair, end: Pair) -> ArcPath:
    return ArcPath(start, _halfway(start, end), end)


def rightwards(source: NodeFrame, target: NodeFrame) -> ArcPath:
    """From the right end of one frame to the left end of another."""
    return straight((source.x + source.width / 2, source.y), (target.x - target.width / 2, target.y))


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
    return ArcPath(start, (x, y + min(19, 8 + abs(end[0] - start[0]) / 14)), end)


def _halfway(a: Pair, b: Pair) -> Pair:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
