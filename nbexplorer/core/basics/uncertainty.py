"""Intervals for a share of some cases."""

import numpy as np

from nbexplorer.core.basics.ratios import Array

USUAL_LEVEL = 0.95  # of an interval, unless another is asked for


def jeffreys(hits: Array, cases: Array, level: float) -> tuple[Array, Array]:
    """The central interval of Beta(hits + ½, misses + ½). It reaches 0 where none hit, and 1 where all did."""
    from scipy.special import betaincinv

    tail, misses = (1 - level) / 2, cases - hits
    low, high = (betaincinv(hits + 0.5, misses + 0.5, share) for share in (tail, 1 - tail))
    return np.where(hits > 0, low, 0.0), np.where(misses > 0, high, 1.0)


def z_of(level: float) -> float:
    """How many standard errors an interval of this level reaches to each side."""
    from scipy.special import ndtri

    return float(ndtri((1 + level) / 2))
