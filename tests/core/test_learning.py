"""Learning arcs, against brute force over every graph and against scikit-learn."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from graphlib import CycleError
from importlib import import_module
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import mutual_info_score

from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.errors import InputError, LimitError, UndefinedError
from nbexplorer.core.data import graph
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.learning import METHODS, bic, helpful_arcs, learn, reversible_arcs
from nbexplorer.core.models.learning.local_search import Climb
from nbexplorer.core.models.learning.pairwise import pairwise
from nbexplorer.core.models.learning.score import FamilyScores
from tests.tables import sample, table_of

WEIGHTS = {"whole": (1, 1), "fractional": (7, 10), "huge": (10**30, 10**30 + 1)}  # a factor for units, and the scale


def coded(sizes, columns, units=None):
    variables = tuple(Variable(f"V{at}", tuple(map(str, range(size)))) for at, size in enumerate(sizes))
    return CountTable(variables, tuple(columns), np.ones(len(columns[0]), dtype=int) if units is None else units)


def related(sizes, rows, seed, gaps=0.0, weights="whole"):
    """Rows in which each variable leans on up to two others."""
    random = np.random.default_rng(seed)
    columns = {}
    for variable in random.permutation(len(sizes)):
        parents = random.permutation(list(columns))[:2]
        leaning = sum(columns[parent] for parent in parents) // random.integers(1, 3) % sizes[variable]
        noise = random.integers(0, sizes[variable], rows)
        columns[variable] = np.where(random.random(rows) < 0.7, leaning, noise) if len(parents) else noise
    cells = [np.where(random.random(rows) < gaps, ABSENT, columns[variable]) for variable in range(len(sizes))]
    factor, scale = WEIGHTS[weights]
    return replace(coded(sizes, cells, random.integers(0, 4, rows).astype(object) * factor), scale=scale)


def arcs(parents):
    return {(parent, child) for child, own in enumerate(parents) for parent in own}


def with_arcs(variables, wanted):
    return tuple(tuple(sorted(a for a, b in wanted if b == child)) for child in range(variables))


def is_acyclic(parents):
    try:
        graph.parents_first(parents)
    except CycleError:
        return False
    return True


@cache
def every_graph(variables):
    choices = [([], [(a, b)], [(b, a)]) for a, b in combinations(range(variables), 2)]
    graphs = (with_arcs(variables, [arc for some in chosen for arc in some]) for chosen in product(*choices))
    return [parents for parents in graphs if is_acyclic(parents)]


def textbook_bic(table):
    """A function that gives any graph's BIC, by counting the complete rows one at a time."""
    rows = [([column[row] for column in table.columns], float(table.count(row))) for row in range(len(table))]
    rows = [(codes, count) for codes, count in rows if count and ABSENT not in codes]

    @cache
    def family(child, parents):
        cells, totals = Counter(), Counter()
        for codes, count in rows:
            given = tuple(codes[parent] for parent in parents)
            cells[given, codes[child]] += count
            totals[given] += count
        likelihood = sum(count * math.log(count / totals[given]) for (given, _), count in cells.items())
        parameters = (table.sizes[child] - 1) * math.prod(table.sizes[parent] for parent in parents)
        return parameters * math.log(totals.total()) - 2 * likelihood

    return lambda parents: sum(family(child, own) for child, own in enumerate(parents))


def scikit_bits(table, a, b, given=None):
    """I(A; B), or I(A; B | given), over the rows that have them all."""
    repeats = [int(units) for units in table.units]
    layers = np.zeros(len(table), dtype=int) if given is None else table.columns[given]
    rows = np.repeat([table.columns[a], table.columns[b], layers], repeats, axis=1)
    first, second, layers = rows[:, (rows != ABSENT).all(axis=0)]
    nats = [(layers == k).mean() * mutual_info_score(first[layers == k], second[layers == k]) for k in set(layers)]
    return sum(nats) / math.log(2)


def heaviest_tree(bits):
    return bits[minimum_spanning_tree(np.triu(100 - bits, 1)).nonzero()].sum()


# Pairwise information


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("sizes", [(2, 3, 1, 4, 5, 9, 3), (3, 5_000, 2, 300, 2)], ids=["few values", "thousands"])
def test_pairwise_information_matches_scikit_learn(sizes, gaps):
    table, label = related(sizes, 150, seed=1, gaps=gaps), len(sizes) - 1
    found = pairwise(table, label)
    for a, b in combinations(range(len(sizes)), 2):
        assert found.overall[a, b] == found.overall[b, a] == pytest.approx(scikit_bits(table, a, b), abs=1e-10)
        within = math.nan if b == label else scikit_bits(table, a, b, label)
        assert found.within_class[a, b] == pytest.approx(within, abs=1e-10, nan_ok=True)


@pytest.mark.parametrize("weights", ["fractional", "huge"])
def test_information_depends_only_on_the_shares(weights):
    whole, scaled = (related((2, 3, 4, 2), 80, seed=2, gaps=0.1, weights=each) for each in ("whole", weights))
    assert pairwise(scaled, 0).within_class == pytest.approx(pairwise(whole, 0).within_class, nan_ok=True)


def test_information_is_kept_with_its_table_and_class():
    table = related((2, 3, 4), 50, seed=3)
    assert pairwise(table, 0) is pairwise(table, 0)
    assert np.isnan(pairwise(table, 0).within_class[0, 2])
    assert pairwise(table, 1).within_class[0, 2] == pytest.approx(scikit_bits(table, 0, 2, 1))


# Trees


@pytest.mark.parametrize("seed", range(5))
def test_the_tree_is_the_likeliest_of_all_trees_and_hangs_from_the_class(seed):
    table = related((3, 3, 3, 3), 100, seed)  # every tree has as many parameters, so BIC ranks them by likelihood
    trees = [each for each in every_graph(4) if sorted(map(len, each)) == [0, 1, 1, 1]]
    score, found = textbook_bic(table), learn(table, "tree", seed % 4)
    assert found in trees
    assert found[seed % 4] == ()
    assert score(found) == pytest.approx(min(map(score, trees)))


@pytest.mark.parametrize("seed", range(3))
def test_tan_is_naive_bayes_plus_the_heaviest_tree_within_the_class(seed):
    table, features = related((2, 3, 4, 2, 3, 3), 200, seed, gaps=0.05), range(5)
    bits = np.zeros((5, 5))
    for a, b in combinations(features, 2):
        bits[a, b] = bits[b, a] = scikit_bits(table, a, b, 5)
    found, root = learn(table, "tan", 5), max(features, key=lambda feature: scikit_bits(table, feature, 5))
    assert is_acyclic(found)
    assert (found[5], found[root]) == ((), (5,))
    assert all(found[feature][1:] == (5,) for feature in features if feature != root)
    assert sum(bits[arc] for arc in arcs(found) if arc[0] != 5) == pytest.approx(heaviest_tree(bits))


# BIC and the search


def test_bic_is_the_one_that_fit_shows():
    table = sample("titanic")
    label, variables = len(table.variables) - 1, range(len(table.variables))
    shown = {each.model.key: each.bic for each in goodness(fit(table, Settings()))}
    assert bic(table, [() for _ in variables]) == pytest.approx(shown["independent"], rel=1e-12)
    assert bic(table, [*((label,) for _ in range(label)), ()]) == pytest.approx(shown["naive_bayes"], rel=1e-12)
    assert bic(table, [range(variable) for variable in variables]) == pytest.approx(shown["joint"], rel=1e-12)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("sizes", [(2, 2, 2, 2), (3, 2, 4, 2), (2, 1, 3, 3), (2, 3_000, 3, 20)])
@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_of_all_graphs(sizes, seed, weights):
    table = related(sizes, 40 + 200 * seed, seed, weights=weights)
    score, found = textbook_bic(table), learn(table, "search", 0)
    assert found in every_graph(4)
    assert score(found) == pytest.approx(min(map(score, every_graph(4))), rel=1e-12)
    assert bic(table, found) == pytest.approx(score(found), rel=1e-12)


def test_the_search_finds_parents_that_say_nothing_alone():
    parity = coded(
        (2,) * 5, np.array([(*bits, sum(bits) % 2) for bits in product((0, 1), repeat=4)]).T, np.full(16, 50)
    )
    assert learn(parity, "search", 0) == ((), (), (), (), (0, 1, 2, 3))


def test_huge_counts_earn_no_arc_from_rounding_error():
    rows = list(product(range(3), repeat=3))
    units = np.array([(a + 1) * (b + 7) * (c + 3) * 10**40 for a, b, c in rows], dtype=object)
    independent = coded((3, 3, 3), np.array(rows).T, units)
    assert learn(independent, "search", 0) == ((), (), ())
    assert helpful_arcs(independent, ((), (), ()), 5) == []


@pytest.mark.parametrize("seed", range(2))
def test_no_single_move_improves_on_the_local_search(seed):
    table = related((2, 3, 4) * 5, 400, seed)
    score, found = textbook_bic(table), learn(table, "search", 0)
    toggled = [arcs(found) ^ {arc} for arc in permutations(range(15), 2)]
    turned = [arcs(found) ^ {(a, b), (b, a)} for a, b in arcs(found)]
    neighbours = [parents for each in toggled + turned if is_acyclic(parents := with_arcs(15, each))]
    assert is_acyclic(found)
    assert score(found) <= min(map(score, neighbours)) + 1e-6


@pytest.mark.slow
def test_restarts_reach_the_exact_best_where_one_climb_does_not(monkeypatch):
    tables = [related((2, 3, 3) * 3, 1_000, seed) for seed in range(8)]
    exact = np.array([bic(table, learn(table, "search", 0)) for table in tables])
    monkeypatch.setattr(import_module("nbexplorer.core.models.learning.search"), "_EXACT_VARIABLES", 0)
    restarted = np.array([bic(table, learn(table, "search", 0)) for table in tables])
    climbs = [Climb.from_no_arcs(FamilyScores(table)) for table in tables]
    for climb in climbs:
        climb.to_summit()
    climbed = np.array([bic(table, climb.parents) for table, climb in zip(tables, climbs, strict=True)])
    assert (restarted >= exact - 1e-6).all()
    assert (restarted <= climbed + 1e-6).all()
    assert (restarted < exact + 1e-6).sum() >= 7
    assert (climbed < exact + 1e-6).sum() <= 4


@pytest.mark.parametrize("variables", [5, 14])
def test_no_table_of_the_search_is_past_the_limit(monkeypatch, variables):
    table = related((3,) * variables, 600, seed=4)
    assert max(map(len, learn(table, "search", 0))) == 2
    for module in ("score", "dynamic_programming"):
        monkeypatch.setattr(f"nbexplorer.core.models.learning.{module}.MOST_ENTRIES", 9)
    assert max(map(len, learn(table, "search", 0))) == 1


# Ties


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("variables", [4, 8])
def test_the_order_of_rows_and_of_values_changes_nothing(method, variables):
    random, once = np.random.default_rng(5), related((3,) * variables, 200, seed=5, weights="huge")
    table = replace(coded(once.sizes * 2, once.columns * 2, once.units), scale=once.scale)  # twins make ties
    expected = learn(table, method, 1)
    for _ in range(3):
        shuffled = table.take(random.permutation(len(table)))
        recoded = replace(shuffled, columns=tuple(random.permutation(3)[column] for column in shuffled.columns))
        assert learn(recoded, method, 1) == expected


def test_ties_go_to_the_earlier_columns():
    copies = coded((2,) * 4, [np.array([0, 1])] * 4, np.array([30, 70]))
    assert learn(copies, "tree", 2) == ((2,), (2,), (), (2,))
    assert learn(copies, "tan", 2) == ((2,), (0, 2), (), (0, 2))
    assert learn(copies, "search", 2) == ((), (0,), (0,), (0,))
    assert [(arc.source, arc.target) for arc in helpful_arcs(copies, [()] * 4, 4)] == [(0, 1), (0, 2), (0, 3), (1, 2)]
    many = coded((2,) * 14, [np.array([0, 1])] * 14, np.array([30, 70]))
    assert arcs(learn(many, "search", 2)) == {(0, child) for child in range(1, 14)}


# Arcs that could turn, and arcs that would help


def test_reversible_arcs_are_those_that_turn_in_an_equivalent_graph():
    def links_and_v_structures(parents):
        links = frozenset(map(frozenset, arcs(parents)))
        meeting = [(a, b, child) for child, own in enumerate(parents) for a, b in combinations(own, 2)]
        return links, frozenset((a, b, child) for a, b, child in meeting if frozenset((a, b)) not in links)

    arcs_in_class = {}
    for parents in every_graph(4):
        arcs_in_class.setdefault(links_and_v_structures(parents), set()).update(arcs(parents))
    assert len(arcs_in_class) == 185
    for parents in every_graph(4):
        others = arcs_in_class[links_and_v_structures(parents)]
        assert reversible_arcs(parents) == {(a, b) for a, b in arcs(parents) if (b, a) in others}


@pytest.mark.parametrize("sizes", [(2, 3, 2, 3), (2, 40, 30, 3)])
@pytest.mark.parametrize("seed", range(6))
def test_helpful_arcs_are_every_link_that_lowers_bic_best_first(sizes, seed):
    table = related(sizes, 300, seed)
    table = replace(table, units=table.units * 200)
    score, start = textbook_bic(table), every_graph(4)[seed * 17]
    expected = {}
    for arc in set(permutations(range(4), 2)) - arcs(start):
        if is_acyclic(after := with_arcs(4, arcs(start) | {arc})) and score(after) < score(start):
            expected[frozenset(arc)] = max(expected.get(frozenset(arc), 0), score(start) - score(after))
    found = helpful_arcs(table, start, 10)
    assert [arc.gain for arc in found] == pytest.approx(sorted(expected.values(), reverse=True))
    for arc in found:
        after = with_arcs(4, arcs(start) | {(arc.source, arc.target)})
        assert is_acyclic(after)
        assert arc.gain == pytest.approx(score(start) - score(after))
    assert helpful_arcs(table, start, 2) == found[:2]


# Unusual tables, and refusals


@pytest.mark.parametrize("rows", [[], [("xxx", 0)], [("xxx", 1)]], ids=["no rows", "no cases", "one case"])
def test_a_table_that_shows_nothing_gets_the_graph_of_the_tie_rule(rows):
    table = table_of("ABC", rows, ["xy"] * 3)
    assert learn(table, "tree", 2) == ((2,), (2,), ())
    assert learn(table, "tan", 2) == ((2,), (0, 2), ())
    assert learn(table, "search", 2) == ((), (), ())
    assert helpful_arcs(table, ((), (), ()), 3) == []
    assert math.isnan(bic(table, ((), (), ())))


@pytest.mark.parametrize("method", METHODS)
def test_one_variable_has_no_arcs(method):
    assert learn(table_of("A", [("x", 3), ("y", 4)]), method, 0) == ((),)


@pytest.mark.parametrize("last", ["0.4", "0.39", "0.41"])
def test_probabilities_give_a_tree_but_no_bic(last):
    table = table_of("AB", [("xx", Fraction("0.5")), ("xy", Fraction("0.1")), ("yy", Fraction(last))])
    assert learn(table, "tree", 1) == ((1,), ())
    with pytest.raises(UndefinedError, match="sample size"):
        learn(table, "search", 1)
    with pytest.raises(UndefinedError, match="sample size"):
        helpful_arcs(table, ((), ()), 3)


def test_with_no_complete_case_there_are_still_arcs():
    table = coded((2, 2, 2), np.array([[0, 0, ABSENT], [1, 1, ABSENT], [ABSENT, 0, 0], [ABSENT, 1, 1]]).T)
    assert learn(table, "tree", 0) == ((), (0,), (1,))
    found = learn(replace(table, units=table.units * 20), "search", 0)
    assert len(arcs(found)) == 2  # the three are copies, so any tree will do


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"“k2”.*tree, tan or search"):
        learn(related((2, 2), 10, seed=0), "k2", 0)


@pytest.mark.parametrize("method", METHODS)
def test_too_much_work_is_refused_before_it_starts(monkeypatch, method):
    reports = []
    with progress.listening(reports.append):
        with pytest.raises(LimitError, match="variables to learn arcs between"):
            learn(coded((2,) * 1_001, [np.array([0, 1])] * 1_001), method, 0)
        monkeypatch.setattr(budget, "SECONDS", 25e-6)
        for variables in (12, 20):
            with pytest.raises(LimitError, match=r"seconds.*To learn arcs"):
                learn(related((4,) * variables, 500, seed=0), method, 0)
    assert reports == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("variables", [5, 15])
def test_learning_can_be_cancelled(method, variables):
    def cancel(_share):
        raise InterruptedError

    with progress.listening(cancel), pytest.raises(InterruptedError):
        learn(related((3,) * variables, 100, seed=0), method, 0)
