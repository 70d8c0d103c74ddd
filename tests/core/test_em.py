"""EM for gaps, against enumeration and pyAgrum."""

from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from nbexplorer.core.analysis import network as network_analysis
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.data import counting, graph
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.gaps import with_hidden
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.learning import em, em_fit, helpful_arcs, learn
from nbexplorer.core.models.learning.em_steps import e_step, m_step
from nbexplorer.core.models.learning.sparse_sums import Addends, SparseSums
from nbexplorer.core.query.answers import answer
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.core.validation.splits import Splits
from nbexplorer.io.export.solutions import as_text
from nbexplorer.present.fit import fit_caption, fit_sheet
from nbexplorer.present.hidden_classes import em_notices
from tests.gaps import (
    coded,
    completions,
    frame_of,
    from_network,
    learned_by_pyagrum,
    log_likelihood,
    naive_bayes_parents,
    random_tables,
    row_in,
    survey,
    with_gaps,
)

SIZES, PARENTS = (2, 3, 2, 3, 2), ((), (0,), (0,), (1, 2), (0, 3))
BOTH = replace(
    coded((2, 2), [[0, 0, 1, 1, 0, ABSENT], [0, 1, 0, 1, ABSENT, 0]]), units=np.array([40, 10, 10, 40, 100, 100])
)


def gappy(seed, rows=400, share=0.25):
    return with_gaps(from_network(SIZES, PARENTS, rows, seed), share, seed)


def with_network(table, parents=PARENTS, **settings):
    return fit(table, Settings(arcs=graph.arcs_of(parents, table), **settings))


def tables_of(model):
    return [np.exp(table.logs[:, :-1]) for table in model.tables]


def random_problem(seed):
    """Any graph, with its variables in any order, and every third time a hidden one."""
    random = np.random.default_rng(seed)
    sizes, order = random.integers(1, 4, 6).tolist(), random.permutation(6).tolist()
    parents = [tuple(p for p in range(6) if order[p] < order[at] and random.random() < 0.5) for at in range(6)]
    table = with_gaps(coded(sizes, [random.integers(0, size, 30) for size in sizes]), random.random() * 0.6, seed)
    if seed % 3 == 0:
        table = with_hidden(table.select(range(5)), "H", sizes[5])
    table = replace(table, units=random.integers(0, 50, 30), scale=4)
    return table, parents, random_tables(sizes, parents, random)


@pytest.mark.parametrize("seed", range(20))
def test_the_e_step_agrees_with_enumeration(seed):
    table, parents, tables = random_problem(seed)
    found, (every, p) = e_step(table, parents, tables), completions(table, parents, tables)
    assert found.likelihoods == pytest.approx(p.sum(axis=1))
    posterior = p / p.sum(axis=1, keepdims=True)
    for at, own in enumerate(parents):
        below = [each for each in range(6) if at in graph.ancestors(parents, [each])]
        tells = np.logical_or.reduce([table.columns[each] != ABSENT for each in below])
        expected = np.zeros_like(tables[at])
        np.add.at(expected, (row_in(table.sizes, own, every), every[at]), (table.weights * tells) @ posterior)
        assert found.counts[at] == pytest.approx(expected)
    for at, own in found.posteriors.items():
        assert own == pytest.approx(posterior @ (every[at][:, None] == np.arange(table.sizes[at])))


@pytest.mark.parametrize("seed", range(12))
def test_the_log_likelihood_never_falls(seed):
    table, parents, tables = random_problem(seed)
    plain = []
    for _ in range(8):
        plain.append(log_likelihood(table, parents, tables))
        tables = m_step(table, parents, (counts := e_step(table, parents, tables).counts))
    assert np.diff(plain).min() > -1e-9
    assert plain[-1] > plain[0]
    rows = em.EmRows.of(table, parents, [seed % 2] * 6)  # and nor does it with leaps, or with smoothing
    ascent = em.Ascent(rows.layout.joined(counts))
    heights = [em.climb(rows, ascent, -np.inf, rounds).heights[0] for rounds in range(1, 8)]
    assert np.diff(heights).min() > -1e-9


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_network_agrees_with_pyagrum(seed):
    table = gappy(seed, 200, share=0.15)
    theirs = learned_by_pyagrum(table, PARENTS, frame_of(table), 1e-10)
    ours = tables_of(with_network(table)["network"])
    for own, other in zip(ours, theirs, strict=True):
        assert own == pytest.approx(other, abs=2e-3)
    assert log_likelihood(table, PARENTS, ours) >= log_likelihood(table, PARENTS, theirs) - 1e-6


@pytest.mark.parametrize(("parents", "counted"), [([(), (0,)], 0.75), ([(1,), ()], 0.65)])
def test_graphs_that_assume_the_same_answer_the_same(parents, counted):
    query = parse("P(V0=v0)", BOTH)
    assert float(answer(with_network(BOTH, parents)["network"], query).value) == pytest.approx(0.81002, abs=1e-5)
    older = with_network(BOTH, parents, complete_cases=True)["network"]
    assert answer(older, query).value == Fraction(str(counted))


def test_counting_is_kept_where_it_is_right():
    table = from_network(SIZES, PARENTS, 50, 0)
    table = replace(table, columns=(*table.columns[:4], with_gaps(table, 0.5).columns[4]))
    network = with_network(table)["network"]
    assert network.em is None
    assert network.is_exact


def test_the_working_is_in_decimals_and_says_why():
    text = as_text(solve(with_network(BOTH, [(), (0,)])["network"], parse("P(V0=v0 | V1=v0)", BOTH)))
    assert "Where a case lacks V0" in text
    assert "0.81 · 0.930" in text
    assert "/" not in text


def test_the_order_of_rows_changes_nothing():
    table = gappy(0)
    forwards, backwards = (em_fit.fit_by_em(table.take(slice(None, None, way)), PARENTS) for way in (1, -1))
    assert all(map(np.array_equal, forwards.counts, backwards.counts))


def test_a_fit_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(em_fit, "_attempts", {})
    assert em_notices(with_network(gappy(1))) == []
    monkeypatch.setattr(em_fit, "_MOST_ROUNDS", 2)
    models = with_network(gappy(2))
    assert "before it had converged" in em_notices(models)[0]
    assert "before it had converged" in as_text(solve(models["network"], parse("P(V1=v0)", models.schema)))


@pytest.fixture
def rounds(monkeypatch):
    """Nothing is remembered, and each round of EM that is completed is listed."""
    taken, take = [], em._round
    monkeypatch.setattr(em_fit, "_attempts", {})
    monkeypatch.setattr(em, "_round", lambda *arguments: [take(*arguments), taken.append(1)][0])
    return taken


def test_a_fit_that_is_interrupted_goes_on_to_the_same_result(rounds):
    table = survey(60, items=4, classes=2)
    whole, needed = em_fit.fit_by_em(table, parents := naive_bayes_parents(table)), len(rounds)
    em_fit._attempts.clear()
    rounds.clear()

    def cancel(_share):
        if len(rounds) >= limit:
            raise CancelledError

    for limit in range(3, needed, 3):
        with progress.listening(cancel), suppress(CancelledError):
            em_fit.fit_by_em(table, parents)
        assert len(rounds) == limit
    resumed = em_fit.fit_by_em(table, parents)
    assert (len(rounds), resumed.reached) == (needed, whole.reached)
    assert all(map(np.array_equal, resumed.counts, whole.counts))


def test_two_threads_share_one_fit(rounds):
    table = survey(60, items=4, classes=2)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(em_fit.fit_by_em, [table] * 2, [naive_bayes_parents(table)] * 2)
    assert first is second


def test_the_oldest_fits_are_forgotten_when_they_take_too_much_memory(rounds, monkeypatch):
    monkeypatch.setattr(em_fit, "_REMEMBERED_BYTES", 400)  # one fit takes 336
    fits = [em_fit.fit_by_em(gappy(seed, 30), PARENTS) for seed in range(4)]
    assert [each.fit for each in em_fit._attempts.values()] == fits[2:]


def test_a_clicked_arc_points_the_way_that_suits_every_known_cell():
    random = np.random.default_rng(0)
    a, b = random.integers(0, 2, (2, 600))
    effect = np.where(random.random(600) < 0.9, a & b, 1)
    other = np.full(600, ABSENT)  # so that no row is complete
    study = Study.of(coded([2] * 4, [a, b, effect, other])).with_arcs([("V0", "V2")])
    assert arc_edits.better_direction(study, "V2", "V1") == ("V1", "V2")
    assert arc_edits.better_direction(study.with_arcs([]), "V2", "V1") == ("V2", "V1")


def test_records_with_many_patterns_of_gaps_are_scored_as_by_enumeration():
    wide = with_gaps(from_network([2] * 7, chain := [(), *((at,) for at in range(6))], 200, 0), 0.4)
    network = with_network(wide, chain)["network"]
    every, p = completions(replace(wide, columns=(np.full(200, ABSENT), *wide.columns[1:])), chain, tables_of(network))
    assert np.exp(network.log_scores(0, wide.columns)) == pytest.approx(p @ (every[0][:, None] == [0, 1]))


def test_fit_compares_the_models_on_every_known_cell():
    table = gappy(4)
    models = with_network(table)
    joint, *others = results = goodness(models)
    for each in others:
        parents = [each.model.parents(at) for at in range(5)]
        assert each.log_likelihood == pytest.approx(log_likelihood(table, parents, tables_of(each.model)))
        assert each.log_likelihood < joint.log_likelihood
    assert network_analysis.bic(models) == pytest.approx(others[-1].bic)
    assert [each.g_squared for each in results] == [each.g_squared for each in goodness(with_network(table.complete))]
    assert "but not of the log-likelihood and BIC" in fit_caption(results)


def test_fit_needs_no_complete_case_and_says_what_it_lacks():
    table = BOTH.take(slice(4, None))
    results = goodness(fit(table, Settings(joint_alpha=Fraction(1))))
    columns = {column.key: list(column.cells) for column in fit_sheet(results).columns}
    assert columns["log_likelihood"][:2] == ["undefined", 0]
    assert set(columns["g_squared"]) == {"undefined"}
    assert "The joint has neither" in fit_caption(results)


@pytest.mark.slow
def test_arcs_are_found_where_no_row_is_complete():
    chain = [(), (0,), (1,), (2,), ()]
    random, columns = np.random.default_rng(0), []
    for own in chain:
        noise = random.integers(0, 3, 1_500)
        columns.append(np.where(random.random(1_500) < 0.6, columns[own[0]], noise) if own else noise)
    lacking = random.integers(0, 5, 1_500)
    table = coded([3] * 5, [np.where(lacking == at, ABSENT, column) for at, column in enumerate(columns)])
    found = learn(table, "search", 0)
    assert {frozenset((a, b)) for b, own in enumerate(found) for a in own} == set(
        map(frozenset, [(0, 1), (1, 2), (2, 3)])
    )
    best, *_ = helpful_arcs(table, [(), (0,), (), (2,), ()], 3)
    assert {best.source, best.target} == {1, 2}


def few_labels():
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 600)
    features = [np.where(random.random(600) < 0.5, label, random.integers(0, 3, 600)) for _ in range(6)]
    return coded([*[3] * 6, 2], [*features, np.where(np.arange(600) < 30, label, ABSENT)])


def test_unlabelled_cases_teach_naive_bayes_only_on_request_and_in_each_fold_too():
    table, parents = few_labels(), [*[(6,)] * 6, ()]
    usual, taught = (fit(table, Settings(use_unlabelled=each, alpha=Fraction(1), folds=3)) for each in (False, True))
    assert usual["naive_bayes"].em is None
    network = with_network(table, parents, alpha=Fraction(1))["network"]
    assert np.concatenate(tables_of(taught["naive_bayes"]), None) == pytest.approx(
        np.concatenate(tables_of(network), None)
    )
    splits = Splits(taught)
    assert splits.learn(splits.cases.table).table.total == 600
    losses = [cross_validate(each).predictions["naive_bayes"].log_loss for each in (usual, taught)]
    assert losses[1] < losses[0]


def test_unlabelled_cases_alone_teach_nothing():
    table = few_labels().take(slice(30, None))
    with pytest.raises(UndefinedError, match="missing in every case"):
        fit(table, Settings(use_unlabelled=True))["naive_bayes"].restrict([{}])


def test_long_weights_are_validated_in_machine_integers_with_the_same_scores():
    table = few_labels()
    weights = np.random.default_rng(0).integers(10**5, 10**6, 600).astype(object)
    short = replace(table, units=weights, scale=10**6).as_weights("w")
    long = replace(table, units=weights * 10**13 + 1, scale=10**19).as_weights("w")
    both = [fit(each, Settings(use_unlabelled=True, folds=3)) for each in (short, long)]
    assert Splits(both[1]).cases.table.units.dtype == np.int64
    first, second = (cross_validate(models).predictions["naive_bayes"].logs for models in both)
    assert np.exp(second) == pytest.approx(np.exp(first), abs=1e-4, nan_ok=True)


def test_ruling_rows_out_by_a_hash_loses_none_that_agree(monkeypatch):
    table = with_gaps(from_network([2] * 14, [(), *((at,) for at in range(13))], 2_000, 0), 0.2)
    monkeypatch.setattr(counting, "_FEW_PAIRS", 0)
    records, cells = [column[:100] for column in table.columns], np.column_stack(table.columns)
    agrees = ((cells[:100, None, 1:] == cells[:, 1:]) | (cells[:100, None, 1:] == ABSENT)).all(axis=2)
    expected = agrees.astype(int) @ (cells[:, :1] == [0, 1])
    assert expected.any()
    assert (counting.units_agreeing(table, 0, range(1, 14), records) == expected).all()


def test_sums_through_shared_subtotals_equal_those_of_a_plain_matrix():
    random, sums, numbers = np.random.default_rng(0), 3_000, 400
    parts, plain = [], np.zeros((sums, numbers))
    for share, values in [(1, 3), (0.9, 4), (0.2, 2), (1, 5), (1, 400), (0.7, 3), (1, 2), (1, 4)]:
        rows = np.flatnonzero(random.random(sums) < share)
        places = random.choice(random.permutation(numbers)[:values], len(rows))
        parts.append(Addends(rows, places, random.random(len(rows)) if values == 5 else None))
        plain[rows, places] += parts[-1].times if values == 5 else 1
    sparse, x, y = SparseSums(parts, sums, numbers), random.random((numbers, 2)), random.random((sums, 2))
    assert sum(matrix.nnz for matrix in sparse._matrices) < np.count_nonzero(plain)
    assert sparse.of(x) == pytest.approx(plain @ x, rel=1e-12)
    assert sparse.shared_out(y) == pytest.approx(plain.T @ y, rel=1e-12)
