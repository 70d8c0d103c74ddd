"""Paths are checked against independence by brute force, and layouts against plain geometry."""

import itertools
import random
from collections import defaultdict

import numpy as np
import pytest

from nbexplorer.core.data import graph
from nbexplorer.core.query import d_separation
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Condition, Or, Query
from nbexplorer.present import graph_layout
from tests.networks import BURGLARY, distribution_of, random_network


def are_independent(distribution, first, second):
    """Whether the weights of the two variables' values are a product."""
    both, rows, columns = defaultdict(int), defaultdict(int), defaultdict(int)
    for x, p in distribution.items():
        both[x[first], x[second]] += p
        rows[x[first]] += p
        columns[x[second]] += p
    total = sum(rows.values())
    return all(both[a, b] * total == rows[a] * columns[b] for a in rows for b in columns)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(14))
def test_the_graph_says_independent_just_when_the_distribution_is(seed):
    # Large, varied weights leave no independence but the graph's.
    network = random_network(seed, 6, most_parents=2, weights=range(1, 10**4), sizes=(3,))
    chance, distribution = random.Random(seed), distribution_of(network)
    a, b, c = chance.sample(range(6), 3)

    def has(column, *values):
        return Condition(f"V{column}", "in", values)

    for given, holds, set_aside in (
        ((), lambda x: True, ()),
        *(((has(v, "a"),), lambda x, v=v: x[v] == "a", (v,)) for v in range(6)),
        ((has(a, "a"), has(b, "c")), lambda x: x[a] == "a" and x[b] == "c", (a, b)),
        ((has(a, "a", "b"), has(c, "b")), lambda x: x[a] != "c" and x[c] == "b", (a, c)),
        ((Or((has(a, "a"), has(b, "a"))),), lambda x: "a" in (x[a], x[b]), ()),
    ):
        within = {x: p for x, p in distribution.items() if holds(x)}
        for first, second in itertools.combinations(set(range(6)) - set(set_aside), 2):
            query = Query((f"V{first}",), given=given, independent_of=(f"V{second}",))
            found = d_separation.asked(network, network.parents, query)
            assert found.is_independent == are_independent(within, first, second), found.sentence
            assert all(source in network.parents[target] for source, target in found.arcs)
            assert len(set(found.arcs)) == len(found.arcs)


@pytest.mark.parametrize(
    ("query", "ending", "blocked_at"),
    [
        ("B ⊥ E", "B → A ← E is blocked, because arcs meet at A, and neither it nor a descendant is given.", 2),
        ("B ⊥ E | A=y", "the path B → A ← E is open, because A is given.", None),
        ("B ⊥ E | J=y", "the path B → A ← E is open, because a descendant of A is given.", None),
        ("J ⊥ M | A=y", "J ← A → M is blocked, because A is given.", 2),
        ("B ⊥ E | A", "the path B → A ← E is open, because A is given.", None),
        ("B ⊥ E | J", "the path B → A ← E is open, because a descendant of A is given.", None),
        ("B ⊥ J | A", "given A: no path is open. B → A → J is blocked, because A is given.", 2),
        ("M ⊥ B", "the path M ← A ← B is open.", None),
    ],
)
def test_the_sentence_names_the_path_and_the_reason(query, ending, blocked_at):
    found = d_separation.asked(BURGLARY, BURGLARY.parents, parse(query, BURGLARY))
    assert found.sentence.endswith(ending)
    assert found.blocked_at == blocked_at


def overlapping(centres, sizes):
    return [
        (a, b)
        for a, b in itertools.combinations(range(len(centres)), 2)
        if all(abs(centres[a][axis] - centres[b][axis]) < (sizes[a][axis] + sizes[b][axis]) / 2 for axis in (0, 1))
    ]


@pytest.mark.parametrize("seed", range(8))
def test_layers_have_every_arc_pointing_down_and_no_overlap(seed):
    parents, chance = random_network(seed, 30, most_parents=seed % 4).parents, random.Random(seed)
    sizes = tuple((chance.randint(150, 250), chance.randint(60, 200)) for _ in parents)
    centres = graph_layout.layered(parents, sizes)
    assert not overlapping(centres, sizes)
    assert all(centres[parent][1] < centres[child][1] for child, own in enumerate(parents) for parent in own)


def test_a_shuffled_tree_is_laid_out_without_crossings():
    order = random.Random(1).sample(range(15), 15)
    arcs = [(order[(place - 1) // 2], order[place]) for place in range(1, 7)]
    arcs += [(order[place], order[place + 4]) for place in range(3, 11)]
    parents = tuple(tuple(source for source, target in arcs if target == child) for child in range(15))
    graph.check_acyclic(parents, [""] * 15)
    assert graph_layout.crossings(np.array(graph_layout.layered(parents, ((100, 50),) * 15)), arcs) == 0
    assert graph_layout.crossings(np.array([(0, 0), (9, 0), (0, 9), (9, 9)]), [(0, 3), (1, 2), (0, 2)]) == 1


def test_placed_variables_keep_their_places_unless_they_overlap():
    parents, sizes = ((), (0,), (0,), ()), [(180, 80)] * 4
    roomy = {0: (0, 0), 1: (-200, 300), 2: (500, 100)}
    centres = graph_layout.arranged(parents, sizes, roomy)
    assert list(centres[:3]) == list(roomy.values())
    assert not overlapping(centres, sizes)

    centres = graph_layout.arranged(parents, sizes, {0: (50, 0), 1: (0, 50), 2: (100, 50), 3: (100, 50)})
    assert not overlapping(centres, sizes)
    assert centres[1][0] < centres[0][0] < centres[2][0]

    side_by_side = graph_layout.arranged(parents, sizes, {0: (0, 0), 1: (100, 0), 2: (0, 150), 3: (100, 150)})
    assert [y for _, y in side_by_side] == [0, 0, 150, 150]
