"""What the study's network believes, given the evidence, and how well its arcs fit the counts."""

import math
from fractions import Fraction

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models import Models, learning
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import answers
from nbexplorer.core.query.syntax import Events

_ROUNDING = 1e-12


def beliefs(models: Models, given: Events) -> list[Array]:
    """The network's P(value | given), in an array for each variable."""
    every, schema = answers.beliefs(network_of(models), given), models.schema
    return [every[start : start + size] for start, size in zip(schema.starts, schema.sizes, strict=True)]


def without_rounding_error(beliefs: Array, code: int) -> Fraction:
    """One of a variable's beliefs, to 12 digits. It is 1 only if no other value is possible."""
    p = float(beliefs[code])
    if p > 1 - _ROUNDING and (beliefs > 0).sum() == 1:
        return Fraction(1)
    return Fraction(f"{min(p, 1 - _ROUNDING):.12g}")


def bic(models: Models) -> float:
    """The BIC that learning goes by, of the tables without smoothing. NaN where there is no sample size."""
    if not models.data.has_whole_cases or not models.data.has_sample_size:
        return math.nan
    return learning.bic(models.table, [table.parents for table in network_of(models).tables])
