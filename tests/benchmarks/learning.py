"""Learning arcs, beside pyAgrum. Each side starts from rows that it has already loaded and coded."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from nbexplorer.core.models.learning import bic, learn
from nbexplorer.io.tables import read
from tests.benchmarks.measure import in_turn, line, records_file

ROWS = 100_000
ROUNDS = 3


def run(folder):
    path = records_file(folder, ROWS)
    yield tan(path)
    yield search(path, "Search on 100,000 rows of 20 variables")
    yield search(records_file(folder, ROWS, variables=12), "Exact search on 100,000 rows of 12 variables")


def race(path, method, their_way):
    """The table, and each side's seconds and result. Every round starts afresh, since both sides keep their counts."""
    import pyagrum as gum

    table = read(path).table
    learners = iter([gum.BNLearner(str(path)) for _ in range(ROUNDS + 1)])
    works = {
        "ours": lambda: learn(replace(table), method, len(table.variables) - 1),
        "theirs": lambda: their_way(next(learners)),
    }
    return table, *in_turn(works, ROUNDS)


def tan(path):
    def their_way(learner):
        """The tree over pyAgrum's mutual information. This counts less than its own BNClassifier does."""
        *features, label = learner.names()
        bits = np.zeros((len(features), len(features)))
        for a, b in combinations(range(len(features)), 2):
            bits[a, b] = learner.mutualInformation(features[a], features[b], [label])
        return bits, minimum_spanning_tree(np.triu(bits.max() + 1 - bits, 1)).nonzero()

    table, seconds, results = race(path, "tan", their_way)
    (bits, their_links), label = results["theirs"], len(table.variables) - 1
    ours = [(parent, child) for child, own in enumerate(results["ours"]) for parent in own if parent != label]
    assert math.isclose(sum(bits[min(arc), max(arc)] for arc in ours), bits[their_links].sum(), rel_tol=1e-6)
    return line("TAN on 100,000 rows of 20 variables", seconds["ours"], "pyAgrum", seconds["theirs"])


def search(path, work):
    def their_way(learner):
        learner.useGreedyHillClimbing()
        learner.useScoreBIC()
        learner.useNoPrior()
        return learner.learnDAG()

    table, seconds, results = race(path, "search", their_way)
    theirs = [sorted(results["theirs"].parents(column)) for column in range(len(table.variables))]
    assert bic(table, results["ours"]) <= bic(table, theirs) + 1e-6
    return line(work, seconds["ours"], "pyAgrum's hill climbing", seconds["theirs"])
