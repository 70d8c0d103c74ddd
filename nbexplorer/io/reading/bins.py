"""Choosing bins for measurements, and their labels: "<18", "18 to <65", "≥65"."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nbexplorer.core.ratios import Array
from nbexplorer.io.reading.numerals import float_text

DEFAULT = 4
_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[+-]\d+)?)"
_LABEL = re.compile(rf"<{_NUMBER}|{_NUMBER} to <{_NUMBER}|≥{_NUMBER}", re.ASCII)


def choose_edges(numbers: Array, weights: Array, count: int) -> tuple[float, ...]:
    """Round edges that put about the same weight in each bin. Ties can leave fewer than `count` bins."""
    values, places = np.unique(numbers, return_inverse=True)
    cumulative = np.cumsum(np.bincount(places, weights))
    edges = set()
    for step in range(1, count):
        shares = (step + np.array([-0.1, 0, 0.1])) / count
        # An edge at the smallest value would leave the first bin empty.
        at = np.searchsorted(cumulative, shares * cumulative[-1], side="right").clip(1, None).clip(0, len(values) - 1)
        low, ideal, high = values[at].tolist()
        roundings = (float(f"{ideal:.{digits}g}") for digits in range(1, 18))
        edges.add(next(edge for edge in (0.0, *roundings) if low <= edge <= high))
    return tuple(sorted(edges))


def labels_for(edges: Sequence[float]) -> list[str]:
    texts = [float_text(edge) for edge in edges]
    return [f"<{texts[0]}", *(f"{low} to <{high}" for low, high in pairwise(texts)), f"≥{texts[-1]}"]


def bounds(label: str) -> tuple[float, float] | None:
    """The (low, high) of a bin's label, low included; None for any other text."""
    if not (found := _LABEL.fullmatch(label)):
        return None
    below, low, high, least = found.groups()
    return float(low or least or -math.inf), float(high or below or math.inf)
