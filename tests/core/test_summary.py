"""What a tile says of an answer."""

from fractions import Fraction

import pytest

from nbexplorer.core.basics.errors import QueryError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse
from nbexplorer.present.answers import report
from tests.tables import table_of


def on_joint_tile(rows, text):
    table = table_of("GC", rows)
    return report(fit(table, Settings()), parse(text, table), "joint").summaries["joint"]


@pytest.mark.parametrize(
    ("counts", "detail"),
    [((5, 5), "5/10"), ((112_471, 1_198_119_099), ""), ((Fraction("12.34567891"), Fraction("7.1234")), "")],
)
def test_a_tile_has_a_fraction_only_if_someone_might_write_it(counts, detail):
    assert on_joint_tile(list(zip(("ap", "aq"), counts, strict=True)), "P(C=p)").detail == detail


def test_a_range_that_ends_near_one_is_no_arrow():
    summary = on_joint_tile([("ap", 515), ("aq", 485), ("bp", 9_996), ("bq", 4)], "P(C=p | G)")
    assert summary.alone == "0.515 to 0.9996"


def test_a_few_groups_are_shown_row_by_row():
    rows = on_joint_tile([("ap", 1), ("aq", 3), ("bq", 1)], "P(G | C)").rows
    assert [(row.label, row.text) for row in rows] == [
        ("p, a", "1.000"),
        ("p, b", "0.000"),
        ("q, a", "0.750"),
        ("q, b", "0.250"),
    ]


def test_a_range_that_cuts_a_bin_names_the_flag_that_adds_its_edge():
    table = table_of(["Age"], [((label,), 1) for label in ("<20", "20 to <40", "≥40")])
    with pytest.raises(QueryError, match=r"--bins Age=18,20,40$"):
        parse("P(Age < 18)", table)
