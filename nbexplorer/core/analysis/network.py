"""What the study's network believes, given the evidence, and how well its arcs fit the counts."""

import math
from dataclasses import replace
from fractions import Fraction

from nbexplorer.core.analysis.goodness_of_fit import observed_log_likelihood
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.models import Models, learning
from nbexplorer.core.models.learning.em import cases_known
from nbexplorer.core.models.learning.score import bic_of
from nbexplorer.core.models.network import Network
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
    models = models.on_values_in_use()
    table, network = models.table, network_of(models)
    parents = [own.parents for own in network.tables]
    if not table.with_gaps or not network.learns_from_gaps or not table.total:
        return learning.bic(table, parents)
    unsmoothed = Network(table, replace(models.settings.unsmoothed(), arcs=graph.arcs_of(parents, table)))
    return bic_of(observed_log_likelihood(unsmoothed), network.free_parameters, cases_known(table))
