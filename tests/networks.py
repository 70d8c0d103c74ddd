"""Networks for tests: by hand and at random, with their distributions by brute force."""

import itertools
import math
import random
from fractions import Fraction

from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable


def network_of(**nodes):
    """Each node is (its values, its parents' names, its rows as text)."""
    names = list(nodes)
    return GivenNetwork(
        tuple(Variable(name, tuple(values)) for name, (values, _, _) in nodes.items()),
        tuple(tuple(map(names.index, parents)) for _, parents, _ in nodes.values()),
        tuple(tuple(tuple(map(Fraction, row.split())) for row in rows) for _, _, rows in nodes.values()),
    )


BURGLARY = network_of(
    B=("yn", "", ["0.001 0.999"]),
    E=("yn", "", ["0.002 0.998"]),
    A=("yn", "BE", ["0.95 0.05", "0.94 0.06", "0.29 0.71", "0.001 0.999"]),
    J=("yn", "A", ["0.9 0.1", "0.05 0.95"]),
    M=("yn", "A", ["0.7 0.3", "0.01 0.99"]),
)
SCREENING = network_of(D=("yn", "", ["0.01 0.99"]), T=("pn", "D", ["0.8 0.2", "0.096 0.904"]))


def random_network(seed, variables, most_parents=3, weights=(0, 1, 1, 2, 5), sizes=(1, 2, 2, 3)):
    """Its variables are in no particular order, and small weights make zeros and ties."""
    chance = random.Random(seed)
    order = chance.sample(range(variables), variables)
    sizes = [chance.choice(sizes) for _ in order]
    parents, tables = [], []
    for variable in range(variables):
        earlier = order[: order.index(variable)][-8:]
        parents.append(tuple(chance.sample(earlier, min(len(earlier), chance.randint(0, most_parents)))))
        rows = [chance.choices(weights, k=sizes[variable]) for _ in range(math.prod(sizes[p] for p in parents[-1]))]
        rows = [row if any(row) else [1] * len(row) for row in rows]
        tables.append(tuple(tuple(Fraction(weight, sum(row)) for weight in row) for row in rows))
    names = [Variable(f"V{i}", tuple("abcd"[:size])) for i, size in enumerate(sizes)]
    return GivenNetwork(tuple(names), tuple(parents), tuple(tables))


def distribution_of(network):
    """{configuration: probability}, by the chain rule."""
    values = [variable.values for variable in network.variables]
    rows = [
        dict(zip(itertools.product(*(values[parent] for parent in parents)), table, strict=True))
        for parents, table in zip(network.parents, network.tables, strict=True)
    ]
    return {
        x: math.prod(rows[i][tuple(x[p] for p in network.parents[i])][values[i].index(v)] for i, v in enumerate(x))
        for x in itertools.product(*values)
    }
