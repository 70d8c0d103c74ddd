"""What the window starts with: the kind of data, the models in sight, and each variable at a glance."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.stats.contingency import association

from nbexplorer.core.analysis.variables import summaries
from nbexplorer.core.data import edits
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.measurements import as_measurement
from nbexplorer.core.data.schema import BLANK, Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.study.first_look import DataKind, first_study, kind_after_edit, kind_of
from nbexplorer.io.samples import samples
from nbexplorer.present.variables import parameters_counted, variable_lines
from tests.tables import table_of


def binary(variables, rows, cases):
    """So many distinct rows, whose counts add up to `cases`."""
    columns = [(np.arange(rows) >> bit) & 1 for bit in range(variables)]
    counts = [Fraction(cases - rows + 1), *[Fraction(1)] * (rows - 1)]
    return CountTable.from_counts([Variable(f"V{at}", ("a", "b")) for at in range(variables)], columns, counts)


@pytest.mark.parametrize(
    ("table", "kind", "models"),
    [
        (binary(6, 10, 10), DataKind.COUNTS, 3),  # as in tennis, the sparse joint is the lesson
        (binary(7, 10, 126), DataKind.RECORDS, 1),
        (binary(7, 10, 127), DataKind.RECORDS, 3),  # the joint has 127 parameters
        (binary(2, 101, 101), DataKind.RECORDS, 3),
        (edits.new_table(binary(7, 1, 1).variables), DataKind.COUNTS, 3),  # it waits for its counts
        (samples()["alarm"].study.data, DataKind.NETWORK, 1),
    ],
)
def test_the_kind_of_data_and_the_models_in_sight(table, kind, models):
    assert (kind_of(table), len(first_study(table).models)) == (kind, models)


def test_an_edit_changes_the_kind_only_between_cases_and_probabilities():
    small, wide, network = binary(2, 4, 4), binary(7, 10, 10), samples()["alarm"].study.data
    assert kind_after_edit(DataKind.RECORDS, small) is DataKind.RECORDS
    assert kind_after_edit(DataKind.COUNTS, wide) is DataKind.COUNTS
    assert kind_after_edit(DataKind.NETWORK, wide) is DataKind.RECORDS
    assert kind_after_edit(DataKind.RECORDS, network) is DataKind.NETWORK


def test_links_are_cramers_v_over_the_known_cases_and_the_strongest_comes_first():
    table = edits.set_cells(samples()["titanic"].study.table, [0, 2, 9], {0: [""] * 3})
    found = summaries(table, 3)
    assert [table.names[each.column] for each in found] == ["Survived", "Class", "Sex", "Age"]
    assert found[1].link > found[2].link > found[3].link
    for each in found[1:]:
        codes, known = table.columns[each.column], table.columns[each.column] != ABSENT
        counts = np.zeros((table.sizes[each.column], 2), dtype=int)
        np.add.at(counts, (codes[known], table.columns[3][known]), table.units[known])
        assert each.link == pytest.approx(association(counts))
        assert each.missing == pytest.approx(table.units[~known].sum() / 2201)
    assert found[1].missing > 0


def test_a_variable_that_never_varies_has_no_link_and_one_gap_is_not_rounded_away():
    table = table_of(["A", "Class"], [(("a", "y"), 500), (("a", "n"), 499), (("a", "n"), 1)])
    _, line = variable_lines(edits.set_cells(table, [2], {0: [""]}), "Class")
    assert (line.about, line.link) == ("1 value · under 1% missing", None)


def test_an_emptied_cell_is_missing_unless_blanks_are_a_value():
    table = as_measurement(table_of(["X", "B"], [(("1", "b"), 1), (("2", BLANK), 1), (("3", "b"), 1)]), 0)
    emptied = edits.set_cells(table, [0], {0: [" "], 1: [""]})
    assert (emptied.columns[0][0], np.isnan(emptied.numbers[0][0]), emptied.value(0, 1)) == (ABSENT, True, BLANK)


def test_the_parameters_are_counted_table_by_table():
    models = samples()["spam"].study.models
    assert parameters_counted(models["joint"]).endswith("2 × 2 × 2 − 1 = 7")
    assert parameters_counted(models["naive_bayes"]).splitlines()[1:] == [
        "P(Free | Spam): 2 rows × (2 − 1) = 2",
        "P(Caps | Spam): 2 rows × (2 − 1) = 2",
        "P(Spam): 1 row × (2 − 1) = 1",
        "In all: 5",
    ]
    assert "2 rows × (a mean and a variance) = 4" in parameters_counted(samples()["fruit"].study.chosen_model)
    assert "2 more tables: 2\nIn all: 10" in parameters_counted(first_study(binary(10, 4, 9999)).models["independent"])
