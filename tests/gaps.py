"""Tables with gaps and hidden classes, and references for what EM should make of them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.gaps import with_hidden
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable


def coded(sizes, columns):
    variables = tuple(Variable(f"V{at}", tuple(f"v{code}" for code in range(size))) for at, size in enumerate(sizes))
    return CountTable(variables, tuple(columns), np.ones(len(columns[0]), dtype=int))


def draw(probabilities, random):
    return (probabilities.cumsum(axis=1)[:, :-1] < random.random((len(probabilities), 1))).sum(axis=1)


def with_gaps(table, share, seed=0):
    random = np.random.default_rng(seed)
    columns = tuple(np.where(random.random(len(table)) < share, ABSENT, column) for column in table.columns)
    return replace(table, columns=columns)


def survey(rows, items, classes, gaps=0.0, seed=1):
    """Items of four values, which are independent within each hidden class. That comes last."""
    random = np.random.default_rng(seed)
    label = random.choice(classes, rows, p=random.dirichlet([5] * classes))
    columns = [draw(random.dirichlet([2] * 4, classes)[label], random) for _ in range(items)]
    return with_hidden(with_gaps(coded([4] * items, columns), gaps), "Type", classes)


def naive_bayes_parents(table):
    last = len(table.variables) - 1
    return [*[(last,)] * last, ()]


def random_tables(sizes, parents, random):
    return [
        random.dirichlet([2] * size, np.prod([sizes[p] for p in own], dtype=int))
        for size, own in zip(sizes, parents, strict=True)
    ]


def row_in(sizes, parents, columns):
    return np.ravel_multi_index([columns[p] for p in parents], [sizes[p] for p in parents]) if parents else 0


def from_network(sizes, parents, rows, seed):
    """Cases from random tables. Each variable's parents come before it."""
    random, columns = np.random.default_rng(seed), []
    for own, table in zip(parents, random_tables(sizes, parents, random), strict=True):
        columns.append(draw(table[row_in(sizes, own, columns) + np.zeros(rows, dtype=int)], random))
    return coded(sizes, columns)


def completions(table, parents, tables):
    """Every configuration, and its probability in each row: 0 where it differs from a known cell."""
    every = np.array(list(product(*map(range, table.sizes)))).T
    p = np.ones((len(table), every.shape[1]))
    for at, (own, column) in enumerate(zip(parents, table.columns, strict=True)):
        agrees = (column[:, None] == every[at]) | (column[:, None] == ABSENT)
        p *= tables[at][row_in(table.sizes, own, every), every[at]] * agrees
    return every, p


def log_likelihood(table, parents, tables):
    return table.weights @ np.log(completions(table, parents, tables)[1].sum(axis=1))


def frame_of(table):
    """One row for each case, with ? in the gaps."""
    cells = {
        v.name: v.labels(column).repeat(table.units) for v, column in zip(table.variables, table.columns, strict=True)
    }
    return pd.DataFrame(cells).replace("", "?")


def learned_by_pyagrum(table, parents, frame, tolerance):
    import pyagrum as gum

    network = gum.BayesNet()
    for variable in table.variables:
        network.add(gum.LabelizedVariable(variable.name, "", list(variable.values)))
    for child, own in enumerate(parents):
        for parent in reversed(own):
            network.addArc(parent, child)
    learner = gum.BNLearner(frame, network, ["?"])
    learner.useSmoothingPrior(1e-9)
    learner.useEMWithRateCriterion(tolerance, 0.0)
    learned = learner.learnParameters(network.dag())
    tables = []
    for child, own in enumerate(parents):
        order = [table.names[each] for each in (child, *reversed(own))]
        tables.append(learned.cpt(table.names[child]).reorganize(order).toarray().reshape(-1, table.sizes[child]))
    return tables
