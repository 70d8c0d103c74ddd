"""Rows are sorted to look records up and to draw folds. Both are set beside plain comparisons."""

import numpy as np
import pytest

from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.validation.folds import WeightedCases


@pytest.mark.parametrize("features", [0, 3, 90], ids=["none", "few", "too many for one key"])
def test_the_index_finds_the_rows_that_comparing_every_cell_does(features):
    random = np.random.default_rng(0)
    cells = random.integers(0, 3, (20, features + 1))[random.integers(0, 20, 200)]
    cells[:, 0], asked = random.integers(-1, 3, 200), cells[:100].copy()
    cells[np.arange(50), random.integers(0, features + 1, 50)] = -1
    asked[np.arange(50), random.integers(0, features + 1, 50)] = 2
    variables = tuple(Variable(f"v{at}", ("a", "b", "c")) for at in range(features + 1))
    whole, held = CountTable(variables, tuple(cells.T), random.integers(0, 5, 200)), np.arange(0, 200, 3)
    for table in (whole, whole.without(held, whole.take(held))):
        expected = (asked[:, None, 1:] == cells[:, 1:]).all(axis=2) * table.units @ (cells[:, :1] == [0, 1, 2])
        assert expected.any()
        assert (table.units_of(list(asked.T), 0, range(1, features + 1)) == expected).all()


def test_cases_with_equal_values_are_in_the_order_of_their_numbers_with_gaps_last():
    random = np.random.default_rng(0)
    variables = tuple(Variable(name, ("b", "a")) for name in "ABCD")
    columns = np.full(150, ABSENT), *random.integers(0, 2, (3, 150))
    sizes = random.choice([1.5, -2, 0.25, np.nan], 150)
    table = CountTable(variables, columns, random.integers(0, 3, 150), 1, {0: sizes})
    found = WeightedCases.of(table, 3, keep_numbers=True).table

    def rows(each):
        numbers = np.nan_to_num(each.numbers[0], nan=9)
        return [(*(each.value(row, at) for at in (3, 2, 1)), numbers[row]) for row in np.flatnonzero(each.units)]

    assert rows(found) == sorted(set(rows(table)))
    assert found.total == table.total
