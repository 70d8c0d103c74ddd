"""BIC, which is a sum over families: each variable with its parents."""

import math
from collections.abc import Sequence

from nbexplorer.core.errors import UndefinedError
from nbexplorer.core.graph import Parents
from nbexplorer.core.learning.cases import WeightedRows
from nbexplorer.core.table import CountTable

Edge = tuple[int, int]  # the columns of an arc's source and target
Graph = tuple[tuple[int, ...], ...]  # each variable's parents, in column order


def bic_of(log_likelihood: float, free_parameters: float, n: float) -> float:
    """−2 log-likelihood + parameters · ln N. NaN unless N is over 1: the penalty would vanish, or become a reward."""
    return free_parameters * math.log(n) - 2 * log_likelihood if n > 1 else math.nan


def bic(table: CountTable, parents: Parents) -> float:
    """The BIC of a graph, over the cases with no missing value."""
    complete = table.complete
    if complete.total <= 1:
        return math.nan
    cases, n = WeightedRows(complete), float(complete.total)
    nats = math.fsum(cases.entropy((*own, child)) - cases.entropy(own) for child, own in enumerate(parents))
    return bic_of(-n * nats, sum(parameters(table.sizes, child, own) for child, own in enumerate(parents)), n)


def parameters(sizes: Sequence[int], child: int, parents: Sequence[int]) -> float:
    """The number of free parameters in the child's table."""
    return math.prod((sizes[parent] for parent in parents), start=sizes[child] - 1.0)


def has_cases_to_score(table: CountTable) -> bool:
    """Whether there is more than one case. Refuses a table that has counts but no sample size for BIC."""
    if table.holds_probabilities or 0 < table.total < 1:
        raise UndefinedError(
            "BIC needs a sample size, and these counts add up to 1 or so, like probabilities. "
            "Learn a tree, which needs none, or use counts."
        )
    if table.complete.total <= 1 < table.total:
        raise UndefinedError(
            "BIC needs at least two cases that have no missing value. Learn a tree, which uses every case."
        )
    return table.total > 1
