"""Choosing bins, reading their labels back, and numbers in queries on them."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nbexplorer
from nbexplorer.core.basics.errors import QueryError
from nbexplorer.core.data import bins
from nbexplorer.core.data.binning import choose_edges
from nbexplorer.io.tables import ReadOptions, read

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
finite = st.floats(allow_nan=False, allow_infinity=False)


@seeded
@given(st.sets(finite, min_size=1, max_size=5).map(sorted), finite)
def test_labels_read_back_as_their_edges(edges, number):
    labels = bins.labels_for(edges)
    assert bins.edges_of([*labels, "(blank)"]) == edges
    assert bins.holding(number, labels) == labels[sum(edge <= number for edge in edges)]


@pytest.mark.parametrize("values", [("<38", ">38"), ("young", "20 to <40", "≥40"), ("<20", "≥40"), ("1", "2")])
def test_bins_that_leave_a_gap_have_no_edges(values):
    assert bins.edges_of(values) == []


@pytest.mark.parametrize(("usual", "rest"), [(0, (100, 9_000)), (40, (1, 99)), (100, (0, 99)), (0.25, (0, 50))])
@pytest.mark.parametrize("count", [3, 4, 10])
def test_a_number_that_most_cases_have_gets_its_own_bin(usual, rest, count):
    others = np.random.default_rng(0).integers(*rest, 300)
    numbers = np.append(np.full(900, usual), others[others != usual]).astype(float)
    places = np.searchsorted(choose_edges(numbers, np.ones(len(numbers)), count), numbers, side="right")
    assert set(numbers[places == places[0]]) == {usual}
    assert set(places) == set(range(count))
    assert np.bincount(places[900:]).max() < 1.8 * 300 / (count - 1) or usual == 0.25


@seeded
@given(st.lists(st.tuples(finite | st.integers(0, 3), st.sampled_from([0, 1, 50])), min_size=1), st.integers(2, 6))
def test_any_numbers_give_at_most_the_bins_asked_for(cases, count):
    numbers, weights = np.array(cases, dtype=float).T
    edges = choose_edges(numbers, weights, count)
    assert 0 < len(edges) < count
    assert all(map(math.isfinite, edges))


def test_a_preview_has_the_edges_of_the_whole():
    frame = pd.DataFrame({"Mass": np.arange(1_000) * 1.5, "Kind": ["a", "b"] * 500})
    assert read(frame, preview=100).columns == read(frame).columns
    assert read(frame, ReadOptions(bins=[("Mass", (30,))]), preview=100).partial


AGES = pd.DataFrame({"Age": [*range(2, 62, 2), None], "Fit": ["y", "n", "n"] * 10 + ["y"]})


@pytest.fixture(scope="module")
def fitted():
    with pytest.warns(nbexplorer.ReadingNotice):
        return nbexplorer.fit(nbexplorer.read_counts(AGES, bins={"Age": [20, 40.1]}))


@pytest.mark.parametrize(
    ("event", "holds"),
    [
        ("Age=33", AGES.Age.between(20, 40)),
        ("Age=20", AGES.Age.between(20, 40)),
        ("Age=40.1", AGES.Age > 40),
        ("Age!=-5", ~(AGES.Age < 20)),
        ("Age in {1, 1e999}", (AGES.Age < 20) | (AGES.Age > 40)),
        ("Age<20", AGES.Age < 20),
        ("Age<40.1", AGES.Age < 40.1),
        ("Age>=20", AGES.Age >= 20),
        ("not Age<20", ~(AGES.Age < 20)),
    ],
)
def test_numbers_in_a_query(fitted, event, holds):
    assert fitted.query(f"P({event})").fraction["joint"] * AGES.Age.count() == holds[AGES.Age.notna()].sum()


@pytest.mark.parametrize("event", ["Age<30", "Age<=20", "Age>20", "Age>=39"])
def test_a_range_that_cuts_a_bin_names_the_edges(fitted, event):
    with pytest.raises(QueryError, match=r"cuts the bin “20 to <40.1”.*\(20 and 40.1\)"):
        fitted.query(f"P({event})")


def test_what_arff_declares_numeric_is_binned_unless_it_has_few_numbers(tmp_path):
    rows = "".join(f"{35 + i * 5 % 7},{i % 2},{'ab'[i % 2]}\n" for i in range(30))
    path = tmp_path / "work.arff"
    path.write_text(f"@relation r\n@attribute hours real\n@attribute paid real\n@attribute c {{a,b}}\n@data\n{rows}")
    assert [column.role for column in read(path).columns] == ["binned", "variable", "variable"]
