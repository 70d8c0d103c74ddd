"""Each quicker way for large input gives what the plain way gives."""

import tracemalloc
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from nbexplorer.core.analysis.dependence import dependence
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.basics import factorize
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.counting import Cases
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.data.tallies import Tallies
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.parser import parse
from nbexplorer.core.validation.folds import WeightedCases
from tests.tables import random_table, table_of


@pytest.mark.parametrize("alpha", [0, 1])
def test_statistics_summed_in_floats_are_the_exact_ones(alpha, monkeypatch):
    table = random_table(variables=5, rows=300)
    arcs = ((table.names[0], table.names[2]), (table.names[1], table.names[2]))
    models = fit(table, Settings(alpha=Fraction(alpha), joint_alpha=Fraction(alpha, 3), arcs=arcs))
    exact = goodness(models)
    monkeypatch.setattr("nbexplorer.core.analysis.goodness_of_fit._EXACT_ROWS", 0)
    for one, other in zip(exact, goodness(models), strict=True):
        for statistic in ("log_likelihood", "g_squared", "pearson", "small_counts"):
            assert getattr(other, statistic) == pytest.approx(getattr(one, statistic), rel=1e-9, abs=0)


@pytest.mark.parametrize("most", [4, 6])
def test_all_pairs_at_once_are_the_pairs_one_by_one(most, monkeypatch):
    table = random_table(variables=6, rows=300)
    one_by_one = dependence(table, 2, most)
    monkeypatch.setattr("nbexplorer.core.analysis.dependence._FEW_ROWS", 0)
    at_once = dependence(table, 2, most)
    np.testing.assert_allclose(at_once.overall, one_by_one.overall, atol=1e-12)
    np.testing.assert_allclose(at_once.within_class, one_by_one.within_class, atol=1e-12)


def test_a_long_or_is_one_box_for_each_variable():
    rows = [((f"a{n}", f"b{n % 7}"), n + 1) for n in range(60)]
    table = table_of("AB", rows)
    query = parse(f"P(B=b0 or {' or '.join(f'A=A{n}' for n in range(30))})", table)
    assert len(boxes_of(query.event, table)) == 2
    inside = sum(count for n, (_, count) in enumerate(rows) if n < 30 or n % 7 == 0)
    assert answers(fit(table, Settings()), query)["joint"].value == inside / table.total


@pytest.mark.parametrize("bits", [1, 8])
def test_the_joint_scores_alike_whichever_rows_are_sifted_out(bits, monkeypatch):
    table = random_table(variables=6, rows=400)
    learned, asked = table.take(slice(300)), table.take(slice(250, None)).columns
    whole = fit(learned, Settings())["joint"].log_scores(5, asked)
    monkeypatch.setattr("nbexplorer.core.basics.factorize._HASH_BITS", bits)
    joint = fit(learned, Settings())["joint"]  # since a joint keeps its rows' hashes
    assert np.isfinite(whole).any()
    np.testing.assert_array_equal(joint.log_scores(5, asked), whole)
    for row in range(0, len(whole), 5):  # alone, it may match no row at all
        np.testing.assert_array_equal(joint.log_scores(5, [column[[row]] for column in asked])[0], whole[row])


@pytest.mark.parametrize("parents", [(), (2,), (3,), (9,)])
def test_variables_counted_in_one_pass_have_their_own_counts(parents, monkeypatch):
    monkeypatch.setattr("nbexplorer.core.data.tallies.MANY_ROWS", 0)
    table = random_table(variables=10, rows=300)
    columns = list(table.columns)
    columns[3] = np.where(np.arange(len(table)) % 5, columns[3], ABSENT)
    table = replace(table, columns=tuple(columns))
    for variable in sorted(set(range(10)) - set(parents)):
        counts = Counter()
        for row, units in enumerate(table.units):
            counts[columns[parents[0]][row] if parents else 0, columns[variable][row]] += units
        tally = table.tally(variable, *parents)
        assert tally.tolist() == [[counts[row, code] for code in range(tally.shape[1])] for row in range(len(tally))]


@pytest.mark.parametrize("repeats", [0, 5, 2_000])
def test_far_apart_keys_are_numbered_in_order_of_appearance(repeats, monkeypatch):
    monkeypatch.setattr(factorize, "_FEW_KEYS", 0)
    monkeypatch.setattr(factorize, "_HASH_BITS", 6)
    random = np.random.default_rng(0)
    keys = random.integers(-(2**61), 2**61, 300)
    keys = random.permutation(np.append(keys, random.choice(keys, repeats)))
    distinct = list(dict.fromkeys(keys.tolist()))
    numbers, first = factorize.number(keys)
    assert numbers.tolist() == [distinct.index(key) for key in keys]
    assert first.tolist() == [keys.tolist().index(key) for key in distinct]


def test_a_lone_record_with_gaps_scores_as_it_does_among_others():
    random = np.random.default_rng(0)
    variables = tuple(Variable(f"V{at}", ("a", "b")) for at in range(10))
    table = CountTable(variables, tuple(random.choice([0, 0, 0, 1, ABSENT], (10, 2_000))), random.integers(0, 4, 2_000))
    joint, records = fit(table, Settings())["joint"], table.take(slice(30)).columns
    alone = [joint.log_scores(9, [column[[row]] for column in records])[0] for row in range(30)]
    np.testing.assert_array_equal(alone, joint.log_scores(9, records))


def respondents(size=200):
    """With two measurements, which often tie and are sometimes missing."""
    random = np.random.default_rng(0)
    variables = (Variable("A", ("<9", "≥9")), Variable("B", ("<9", "≥9")), Variable("Class", ("x", "y")))
    numbers = {at: random.choice([1, 2, 3, np.nan], size) for at in (0, 1)}
    columns = (*(np.where(np.isnan(own), ABSENT, 0) for own in numbers.values()), random.integers(0, 2, size))
    return CountTable(variables, columns, random.integers(1, 5, size), 1, numbers).as_weights("weight")


def test_ties_among_cases_go_by_each_measurement_and_then_by_weight():
    table = respondents()
    ordered = WeightedCases.of(table, 2, keep_numbers=True).table
    expected = table.take(np.lexsort([table.units, table.numbers[0], table.numbers[1], table.columns[2]]))
    assert ordered.same_as(expected)


def test_respondents_less_a_fold_are_tallied_by_subtraction_but_keep_their_own_scale(monkeypatch):
    monkeypatch.setattr("nbexplorer.core.data.tallies.MANY_ROWS", 0)
    whole, rows = respondents(), np.arange(50)
    rest, counted = whole.without(rows, whole.take(rows)).at_effective_size(), whole.take(slice(50, None))
    np.testing.assert_allclose(rest.moments(0, 2).cases, counted.at_effective_size().moments(0, 2).cases)
    np.testing.assert_array_equal(rest.tally(0, 2), counted.tally(0, 2))
    assert (0, 2) in whole._tallies


@pytest.mark.parametrize(
    "event", ["{0}=v0", "{0}=v0 or {2}!=v1", "{1}=v1", "{1}=v1 or {2}=v0", "{0}=v1, {1}!=v0", "{0}=v0, {0}=v1"]
)
@pytest.mark.parametrize("known", [(), (1,)])
def test_cases_from_a_tally_are_those_of_the_rows(event, known, monkeypatch):
    table = random_table(variables=4, rows=300)
    columns = list(table.columns)
    columns[1] = np.where(np.arange(len(table)) % 5, columns[1], ABSENT)
    table = replace(table, columns=tuple(columns))
    boxes = boxes_of(parse(f"P({event.format(*table.names)})", table).event, table)

    def counted(table):
        cases, both = Cases(table, boxes, known), [np.array([0, 1, 1]), np.array([1, 0, 1])]
        return cases.count, list(cases.counts([3, 0], both)), list(map(list, cases.counts_of_each([3, 2])))

    def edited():
        return table.with_listed(np.array([5, 6, 7]), [Fraction(40), Fraction(0), Fraction(9)])

    expected = counted(table), counted(edited())
    monkeypatch.setattr("nbexplorer.core.data.tallies.MANY_ROWS", 0)
    assert (counted(table), counted(edited())) == expected


def test_after_an_edited_count_the_joint_searches_and_counts_no_rows(monkeypatch):
    monkeypatch.setattr("nbexplorer.core.data.tallies.MANY_ROWS", 0)
    table = random_table(variables=4, rows=300)
    query = parse(f"P({table.names[3]} | {table.names[0]}=v0)", table)
    answers(fit(table, Settings()), query)
    edited = table.with_listed(np.array([5]), [Fraction(40)])
    expected = answers(fit(edited.take(slice(None)), Settings()), query)["joint"]
    monkeypatch.delattr(CountTable, "matching")
    monkeypatch.delattr(Tallies, "_count")
    assert list(answers(fit(edited, Settings()), query)["joint"].probabilities) == list(expected.probabilities)


def test_counts_edited_one_by_one_are_those_of_a_plain_list(monkeypatch):
    monkeypatch.setattr("nbexplorer.core.data.units._FEW_EDITS", 3)
    table = random_table(variables=4, rows=300)
    counts, history = table.units.tolist(), []
    for row, count in [(5, 40), (6, 0), (5, 7), (7, 2), (8, 3), (9, 2**62), (1, 10**30), (1, 1), (9, 1), (2, 6)]:
        table, counts = table.with_listed(np.array([row]), [Fraction(count)]), counts.copy()
        counts[row] = count
        assert ([table.listed(at) for at in range(len(table))], table.total) == (counts, sum(counts))
        history.append((table, counts))
    for table, counts in history:
        assert (table.units.tolist(), table.units.flags.writeable) == (counts, False)
        assert sum(table.tally(0).ravel().tolist()) == sum(counts)


def test_an_edited_count_copies_no_others():
    table = random_table(variables=12, rows=20_000)
    table.tally(0, 11)
    tracemalloc.start()
    edited = table.with_listed(np.array([5]), [Fraction(40)])
    assert (edited.listed(5), edited.tally(0, 11).sum(), edited.same_as(table)) == (40, edited.total, False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < table.units.nbytes / 4
