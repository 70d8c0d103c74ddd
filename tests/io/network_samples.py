"""Networks for the tests of network files."""

import math
import random
from fractions import Fraction
from itertools import product

from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable

ENDINGS = [".bif", ".bifxml", ".xdsl", ".net"]


def entries(network):
    """Every probability by its variable, value and parents' values, so that no order matters."""
    found = {}
    for variable, parents, rows in zip(network.variables, network.parents, network.tables, strict=True):
        choices = [[(network.names[parent], value) for value in network.variables[parent].values] for parent in parents]
        for given, row in zip(product(*choices), rows, strict=True):
            for value, probability in zip(variable.values, row, strict=True):
                found[variable.name, value, frozenset(given)] = probability
    return found


def random_network(seed, variables=None):
    """Probabilities in thousandths, some of them 0, and parents that may come after their children."""
    chance = random.Random(seed)
    if variables is None:
        sizes = [chance.randint(2, 4) for _ in range(chance.randint(1, 7))]
        variables = [Variable(f"V{at}", tuple(f"s{code}" for code in range(size))) for at, size in enumerate(sizes)]
    order = chance.sample(range(len(variables)), len(variables))
    parents, tables = [], []
    for child, variable in enumerate(variables):
        earlier = order[: order.index(child)]
        parents.append(tuple(chance.sample(earlier, chance.randint(0, min(3, len(earlier))))))
        row_count = math.prod(len(variables[parent]) for parent in parents[-1])
        tables.append(tuple(_random_row(chance, len(variable)) for _ in range(row_count)))
    return GivenNetwork(tuple(variables), tuple(parents), tuple(tables))


def _random_row(chance, size):
    cuts = sorted(chance.choice([0, chance.randint(0, 1000), chance.randint(0, 1000)]) for _ in range(size - 1))
    return tuple(Fraction(high - low, 1000) for low, high in zip([0, *cuts], [*cuts, 1000], strict=True))
