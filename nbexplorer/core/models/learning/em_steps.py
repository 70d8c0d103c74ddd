"""One plain E step and one plain M step, as a textbook takes them, from tables that are given.

A table is an array with a column for each value, and a row for each configuration of the parents.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.expectation import IMPOSSIBLE, Expectation, log_joints
from nbexplorer.core.models.learning.parameters import EntryLayout

Start = tuple[tuple[tuple[Fraction, ...], ...], ...]  # the rows of each variable's table, as they were typed


def start_from(texts: Sequence[Sequence[Sequence[str]]]) -> Start:
    start = tuple(tuple(tuple(parse_count(text, "probability") for text in row) for row in rows) for rows in texts)
    if any(sum(row) != 1 for rows in start for row in rows):
        raise InputError("Each row of EM's starting values must add up to 1.")
    return start


@dataclass(frozen=True, eq=False)
class EStep:
    """The rows are the table's own, in its order."""

    likelihoods: Array  # P(the cells that a row has)
    posteriors: Mapping[int, Array]  # for each hidden variable, P(value | row), with rows down
    counts: Sequence[Array]  # expected, in each table. A gap with nothing known below it adds to none
    log_likelihood: float


def e_step(table: CountTable, parents: Parents, tables: Sequence[Array]) -> EStep:
    layout = EntryLayout(table.sizes, tuple(map(tuple, parents)))
    with np.errstate(divide="ignore"):
        logs = np.maximum(np.log(layout.joined(tables)), IMPOSSIBLE)
    expectation = Expectation(layout, table.columns)
    by_row = expectation.log_likelihoods(logs)
    if np.isneginf(by_row[table.units > 0]).any():
        raise UndefinedError("These tables give probability 0 to a case that occurs. Start with no entry at 0.")
    counts, (log_likelihood,) = expectation.e_step(logs, expectation.weighted(table.weights))
    with np.errstate(invalid="ignore"):  # a row with no cases may be impossible
        posteriors = {at: np.exp(log_joints(layout, logs, table.columns, at) - by_row) for at in table.hidden}
    by_table = [layout.table(counts[:, 0], variable) for variable in range(len(parents))]
    return EStep(np.exp(by_row[:, 0]), posteriors, by_table, float(log_likelihood))


def m_step(table: CountTable, parents: Parents, counts: Sequence[Array], alphas: Sequence[float] = ()) -> list[Array]:
    """The next tables: each expected count, with any smoothing of its variable, over the total of its row."""
    layout = EntryLayout(table.sizes, tuple(map(tuple, parents)), tuple(alphas))
    entries = np.exp(layout.m_step(layout.joined(counts))[:, 0])
    return [layout.table(entries, variable) for variable in range(len(parents))]
