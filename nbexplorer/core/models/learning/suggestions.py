"""The arcs that would do a network most good."""

from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.data import graph
from nbexplorer.core.data.edits import with_values_in_use
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.cases import TIE, first_best
from nbexplorer.core.models.learning.score import FamilyScores, has_cases_to_score
from nbexplorer.core.models.learning.structural_em import filled_at_random


@dataclass(frozen=True)
class HelpfulArc:
    source: int
    target: int
    gain: float  # how far BIC falls when this arc alone is added; with gaps, an estimate


def helpful_arcs(table: CountTable, parents: Parents, most: int) -> list[HelpfulArc]:
    """The arcs that would lower BIC and make no cycle, best first. A pair is listed once, in its better direction."""
    if not has_cases_to_score(table):
        return []
    table = with_values_in_use(table)
    scores = FamilyScores(filled_at_random(table, parents) if table.with_gaps else table)
    gains = np.column_stack(
        [scores.gains(child, tuple(parents[child])) for child in progress.track(range(len(parents)))]
    )
    for variable, own in enumerate(parents):
        gains[list(own), variable] = -np.inf
        gains[variable, list(graph.ancestors(parents, [variable]))] = -np.inf
    arcs: list[HelpfulArc] = []
    while len(arcs) < most and gains.max() > TIE:
        source, target = divmod(first_best(gains), len(parents))
        arcs.append(HelpfulArc(source, target, 2 * scores.n * float(gains[source, target])))
        gains[source, target] = gains[target, source] = -np.inf
    return arcs
