"""What holds for any input."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.io import export
from nbexplorer.io.tables import Pasted, ReadOptions, count_heading, read, read_records

EXAMPLES = 150
seeded = settings(derandomize=True, max_examples=EXAMPLES, deadline=None, database=None)

WORDS = [
    "Count",
    "n",
    "F",
    "P",
    "%",
    "id",
    "rownames",
    "Number of x",
    "Total",
    "All",
    "a",
    "A",
    "=b",
    "'-b",
    "a;b",
    "a b",
]
WORDS += ["0", "1", "2", "1.0", "0.5", "50%", "1,5", "1,234", "1.234", "1/3", "-1", "1e308", "1e999", "NA", "<1", "≥1"]
WORDS += ["(blank)", "Count (as typed)", "---", "#", '"', "sep=;", "²", "_x000D_"]

options = st.builds(
    ReadOptions,
    count=st.sampled_from([None, None, None, "a", "V2"]),
    records=st.booleans(),
    crosstab=st.sampled_from([None, None, ("R", "C")]),
    header=st.sampled_from([True, True, False]),
    skip=st.sampled_from([None, None, 1]),
    decimal=st.sampled_from([None, None, ","]),
    missing=st.sampled_from([(), ("1", "a")]),
    missing_as_value=st.booleans(),
    only_empty_missing=st.booleans(),
    keep_totals=st.booleans(),
    bins=st.sampled_from([(), (), (("V1", 3),), (("a", (1,)),)]),
)
cells = st.sampled_from([*WORDS, "", "", "", " ", "\0"])
grids = st.integers(1, 4).flatmap(lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), max_size=8))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@seeded
@given(st.binary() | st.text('a1,;\t" \r\n\0').map(str.encode), st.sampled_from([".csv", ".csv", ".xlsx", ".xls"]))
def test_any_bytes_give_a_table_or_an_input_error(folder, data, ending):
    path = folder / f"any{ending}"
    path.write_bytes(data)
    with suppress(InputError):
        read(path)


@seeded
@given(grids, st.sampled_from(",;\t"), options | st.just(ReadOptions()))
def test_any_cells_give_a_table_or_an_input_error(grid, separator, options):
    source = Pasted("\n".join(separator.join(row) for row in grid))
    with suppress(InputError):
        read(source, options)
    with suppress(InputError):
        read_records(source, options)


@st.composite
def tables(draw):
    label = st.sampled_from(WORDS) | st.text(min_size=1, max_size=4).map(labels.clean).filter(bool)
    names = draw(st.lists(label, min_size=1, max_size=3, unique=True))
    variables = [Variable(name, tuple(draw(st.lists(label, min_size=1, max_size=3, unique=True)))) for name in names]
    lowest = draw(st.sampled_from([0, 0, ABSENT]))
    rows = draw(st.lists(st.tuples(*(st.integers(lowest, len(v) - 1) for v in variables)), min_size=1, unique=True))
    count = st.integers(0, 3).map(Fraction) | st.fractions(0, 10**20, max_denominator=1000) | st.just(Fraction("1.234"))
    return CountTable.from_counts(variables, np.array(rows).T, [draw(count) for _ in rows])


def contents(table):
    columns, rows = range(len(table.names)), np.flatnonzero(table.units)
    counts = [([table.value(row, column) for column in columns], table.count(row)) for row in rows]
    return [(variable.name, set(variable.values)) for variable in table.variables], counts


@pytest.mark.slow
@seeded
@given(tables(), st.sampled_from([".csv", ".csv", ".tsv", ".xlsx"]))
def test_exported_counts_read_back_the_same(folder, table, ending):
    export.save(export.counts_sheet(table), folder / f"counts{ending}")
    assert contents(read(folder / f"counts{ending}").table) == contents(table)


@pytest.mark.parametrize(
    ("values", "heading"), [("1 2 3", "Count"), ("AA aa Aa", "Count (as typed)"), ("x y Total", "Count (as typed)")]
)
def test_the_heading_is_plain_unless_the_reader_would_guess(values, heading):
    table = CountTable((Variable("V", tuple(values.split())),), (np.arange(3),), np.array([1, 2, 3]))
    assert count_heading(table) == heading


def test_repeated_configurations_keep_the_plain_heading():
    table = CountTable((Variable("V", ("a", "b")),), (np.array([0, 1, 0]),), np.array([1, 2, 3]))
    assert count_heading(table) == "Count"
