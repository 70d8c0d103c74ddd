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


def effective_cases(sums: Array, squares: Array) -> Array:
    """For each weighted rate, how many unweighted cases would make it as sure (Korn and Graubard's effective size).

    The last axis has the hits and the misses: the sums of their weights, and of their squared weights. The size is
    p(1 − p) over the sandwich variance of p or, where p is 0 or 1 and so has no variance, Kish's.
    """
    total, hits, misses = sums.sum(axis=-1), sums[..., 0], sums[..., 1]
    with np.errstate(invalid="ignore", divide="ignore"):
        sandwich = total**2 / (squares[..., 0] * misses / hits + squares[..., 1] * hits / misses)
        kish = total**2 / squares.sum(axis=-1)
    return np.asarray(np.nan_to_num(np.where(sums.all(axis=-1), sandwich, kish)))


def small_sample_factor(weights: Array, level: float) -> float:
    """What a variance is multiplied by, as unequal weights leave it fewer degrees of freedom (Korn and Graubard)."""
    from scipy.special import stdtrit

    if len(weights) < 2:
        return 1.0
    kish, share = weights.sum() ** 2 / (weights**2).sum(), (1 + level) / 2
    return float(stdtrit(max(1, kish - 1), share) / stdtrit(len(weights) - 1, share)) ** 2


def z_of(level: float) -> float:
    """How many standard errors an interval of this level reaches to each side."""
    from scipy.special import ndtri

    return float(ndtri((1 + level) / 2))
