"""The ways to fit a diagram's nodes, as pills, into a given room. The room's top left corner is at (0, 0)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Parents
from nbexplorer.present import arc_paths, graph_layout
from nbexplorer.present.arc_paths import ArcPath, NodeFrame
from nbexplorer.present.diagram import Edge, edges_of
from nbexplorer.present.graph_layout import Pair

MOST_IN_MINIATURE = 40  # more dots would run together
_FAN_PILL_HEIGHT, _TALLEST_FAN, _FAN_GAP = 22, 96, 4
_UNDER_ROW = 10  # the room for arcs that pass below a fan's row
_SMALL_PILL_HEIGHT, _LEAST_SMALL_PILL, _WIDEST_SMALL_PILL = 18, 44, 84
_ARROW = 18  # the room for one between two small pills
_MARGIN = (6, 1)  # around a miniature
_SMALL_GAP, _LARGEST_DOT = 4, 9
_LARGE_PILL_HEIGHT = 28
_USUAL_SHAPE = 0.7  # the height of the room on a slide or on paper, over its width
_WORTH_TURNING = 1.15  # how much larger a drawing must be for running sideways


@dataclass(frozen=True)
class Arrangement:
    frames: Sequence[NodeFrame]  # one for each node
    paths: Mapping[Edge, ArcPath]
    has_names: bool = True  # or else the nodes are dots


@lru_cache(maxsize=2)
def fan(parents: tuple[tuple[int, ...], ...], top: int, widths: tuple[float, ...], room: Pair) -> Arrangement:
    """One node above a row of the others, as textbooks draw Naive Bayes."""
    (width, height), edges = room, edges_of(parents)
    row = {node: wanted for node, wanted in enumerate(widths) if node != top}
    while sum(row.values()) > width - _FAN_GAP * (len(row) + 1) > 0:  # trim the widest first
        row[max(row, key=row.__getitem__)] -= 2
    reach = (min(height - 2, _TALLEST_FAN) - _FAN_PILL_HEIGHT) / 2 if row else 0  # from the middle to either level
    lift = _UNDER_ROW if any(top not in edge for edge in edges) else 0

    frames = {top: NodeFrame.pill(width / 2, height / 2 - reach, min(widths[top], width), _FAN_PILL_HEIGHT)}
    left = gap = (width - sum(row.values())) / (len(row) + 1)
    for node, own in row.items():
        frames[node] = NodeFrame.pill(left + own / 2, height / 2 + reach - lift, own, _FAN_PILL_HEIGHT)
        left += own + gap

    def path(source: int, target: int) -> ArcPath:
        if top in (source, target):
            return arc_paths.fanned(frames[source], frames[target], width)
        return arc_paths.under_row(frames[source], frames[target])

    return Arrangement([frames[node] for node in sorted(frames)], {edge: path(*edge) for edge in edges})


@lru_cache(maxsize=2)
def miniature(parents: tuple[tuple[int, ...], ...], room: Pair) -> Arrangement:
    """Layers from left to right, for a room that is wide and low. Where pills would overlap, the nodes are dots."""
    width, height = room[0] - 2 * _MARGIN[0], room[1] - 2 * _MARGIN[1]
    sizes = ((_SMALL_PILL_HEIGHT, _LEAST_SMALL_PILL),) * len(parents)
    down, across = np.array(graph_layout.layered(parents, sizes, (2 * height, width))).T
    if not any(parents):  # columns of a few
        across, down = np.divmod(np.arange(len(parents), dtype=float), 1 + math.isqrt(len(parents) // 2))
    nearest = min(np.diff(np.sort(down[across == layer])).min(initial=math.inf) for layer in set(across))
    tallest = 1 + np.ptp(down) / nearest  # in nodes
    across = np.unique(across, return_inverse=True)[1]
    layers = across.max() + 1
    pill_width = min(_WIDEST_SMALL_PILL, (width + _ARROW) / layers - _ARROW)
    has_names = bool(pill_width >= _LEAST_SMALL_PILL and tallest * (_SMALL_PILL_HEIGHT + _SMALL_GAP) <= room[1])
    if has_names:
        size: Pair = pill_width, _SMALL_PILL_HEIGHT
        height = min(height, max(_SMALL_PILL_HEIGHT + 30 * (tallest - 1), np.ptp(down) + _SMALL_PILL_HEIGHT))
    elif max(graph_layout.layers(parents)) == 1:
        across, down = _in_two_rows(parents)
        size = _dot(width / len(parents))
    else:
        size = _dot(min(height / tallest, width / layers))
    xs, ys = _stretched(across, room[0] / 2, width - size[0]), _stretched(down, room[1] / 2, height - size[1])
    frames = [NodeFrame.pill(x, y, *size) for x, y in zip(xs, ys, strict=True)]
    return Arrangement(frames, arc_paths.routed(frames, edges_of(parents)), has_names)


def layered(parents: tuple[tuple[int, ...], ...], widths: Sequence[float], room_width: float) -> Arrangement:
    """Layers that run downwards or, if that fits better, from left to right. It is left to be scaled into the room."""
    widest, height, room = max(widths), _LARGE_PILL_HEIGHT, (room_width, _USUAL_SHAPE * room_width)
    downwards = graph_layout.layered(parents, tuple((width, height) for width in widths), room)
    sideways = [(x, y) for y, x in graph_layout.layered(parents, ((height, widest),) * len(widths), room[::-1])]

    def scale(centres: Sequence[Pair]) -> float:
        return float(min(1, *(room / (np.ptp(centres, axis=0) + np.array([widest, height])))))

    centres = sideways if scale(sideways) > _WORTH_TURNING * scale(downwards) else downwards
    frames = [NodeFrame.pill(x, y, width, height) for (x, y), width in zip(centres, widths, strict=True)]
    return Arrangement(frames, arc_paths.routed(frames, edges_of(parents)))


def _dot(room: float) -> Pair:
    diameter = min(_LARGEST_DOT, 0.65 * room)
    return diameter, diameter


def _in_two_rows(parents: Parents) -> tuple[Array, Array]:
    """Places across and down with the parents above their children. Wrapped, a fan would look like chains."""
    down = np.array(graph_layout.layers(parents))
    across = np.zeros(len(parents))
    for row in (down == 0, down == 1):
        across[row] = (np.arange(row.sum()) + 0.5) / row.sum()
    return across, down


def _stretched(places: Array, middle: float, length: float) -> list[float]:
    shares = (places - (places.min() + places.max()) / 2) / (np.ptp(places) or 1)
    return [middle + length * share for share in shares.tolist()]
