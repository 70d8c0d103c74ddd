"""A network's tables laid end to end in one array, and EM's M step, which fills them in from expected counts.

Such an array has a row for each entry and a column for each *start*, so that many runs of EM take their steps at once.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.ratios import Array

POWERS = 3  # a normal curve needs the sums of 1, x and x², and its log density has a coefficient for each
_TINY = 1e-300  # stands in for a probability of 0, so that every logarithm is a number


@dataclass(frozen=True)
class EntryLayout:
    """Each variable's table has a row for each configuration of its parents, the last of which changes fastest."""

    sizes: tuple[int, ...]
    parents: tuple[tuple[int, ...], ...]
    alphas: tuple[float, ...] = ()  # what any smoothing adds to each count in a variable's table
    curves: Mapping[int, float] = field(default_factory=dict)  # the least variance of each one that has normal curves

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Each table's rows and columns."""
        return [
            (math.prod(self.sizes[parent] for parent in own), POWERS if at in self.curves else self.sizes[at])
            for at, own in enumerate(self.parents)
        ]

    @cached_property
    def offsets(self) -> list[int]:
        """Where each table begins, and then where the last one ends."""
        return [0, *np.cumsum([rows * columns for rows, columns in self.shapes]).tolist()]

    @property
    def entries(self) -> int:
        return self.offsets[-1]

    def table(self, entries: Array, variable: int) -> Array:
        """A view of one variable's table: rows down, columns across, and then any starts."""
        own = entries[self.offsets[variable] : self.offsets[variable + 1]]
        return own.reshape(*self.shapes[variable], *entries.shape[1:])

    def joined(self, tables: Sequence[Array]) -> Array:
        """One start's tables, end to end."""
        return np.concatenate([np.ravel(table) for table in tables]).astype(float)[:, None]

    def row_totals(self, counts: Array) -> Array:
        """Beside each entry, the sum of its row."""
        return np.add.reduceat(counts, np.cumsum(self._widths) - self._widths).repeat(self._widths, axis=0)

    def m_step(self, counts: Array) -> Array:
        """The logarithms of the tables that suit these counts best: each count, with any smoothing, over its total."""
        smoothed = counts + self._pseudo_counts + _TINY  # so that a row with no counts is uniform
        logs = np.log(np.maximum(smoothed / self.row_totals(smoothed), _TINY))
        for variable in self.curves:
            _, means, variances = self.normal_curves(counts, variable)
            constant = -0.5 * (np.log(2 * math.pi * variances) + means**2 / variances)
            self.table(logs, variable)[:] = np.stack([constant, means / variances, -0.5 / variances], axis=1)
        return np.asarray(logs)

    def normal_curves(self, counts: Array, variable: int) -> tuple[Array, Array, Array]:
        """The cases, the mean and the variance in each row of a measurement's table."""
        cases, sums, squares = self.table(counts, variable).swapaxes(0, 1)
        means = sums / (cases + _TINY)
        return cases, means, np.maximum(squares / (cases + _TINY) - means**2, self.curves[variable])

    def log_prior(self, logs: Array) -> Array:
        """What the pseudo-counts add to the log-likelihood. With smoothing, it is the sum of the two that EM raises."""
        return np.asarray(self._pseudo_counts[:, 0] @ logs)

    @cached_property
    def _widths(self) -> Array:
        rows, columns = zip(*self.shapes, strict=True)
        return np.repeat(columns, rows)

    @cached_property
    def _pseudo_counts(self) -> Array:
        return np.repeat(self.alphas or [0.0] * len(self.sizes), np.diff(self.offsets))[:, None]
