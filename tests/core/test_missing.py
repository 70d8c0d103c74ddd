"""Tables with missing cells, against pandas' `dropna` and sums done by hand."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta as beta_distribution
from sklearn.metrics import mutual_info_score

from nbexplorer.core.analysis.comparison import Order, compare
from nbexplorer.core.analysis.cross_tab import cross_tab
from nbexplorer.core.analysis.evidence import information_gain
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.analysis.natural_frequencies import frequencies
from nbexplorer.core.analysis.simulation import simulate
from nbexplorer.core.data import counting, gaps
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.count_question import CountQuestion
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import Undefined, answer, answers, beliefs, marginals
from nbexplorer.core.query.parser import parse
from nbexplorer.core.sampling.plan import Sampler, Sampling
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.core.validation.prediction import predict
from nbexplorer.io.export import printing, solutions
from nbexplorer.present.cross_tab.sentences import summary
from nbexplorer.present.groups import groups_caption
from nbexplorer.present.report import report

SIZES = {"A": 2, "B": 3, "C": 2, "D": 2}
SEEDS = range(12)


def records(seed, size=80):
    """Codes with NaN for a gap, and a count `n`. Some columns have no gap, and some a great many."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.integers(0, values, size) for name, values in SIZES.items()})
    frame = frame.mask(random.random(frame.shape) < random.permutation([0, 0.1, 0.2, 0.4]))
    return frame.assign(n=random.integers(1, 4, size))


def table_of(frame):
    variables = [Variable(name, tuple(f"v{code}" for code in range(size))) for name, size in SIZES.items()]
    return CountTable(tuple(variables), tuple(frame[name].fillna(ABSENT) for name in SIZES), frame.n.to_numpy())


def count(frame, **codes):
    return int(frame.n[(frame[list(codes)] == pd.Series(codes)).all(axis=1)].sum())


def joint_by_hand(frame, event, given, beta=0):
    known = frame.dropna(subset=[*event, *given])

    def smoothed(codes):
        return count(known, **codes) + beta * math.prod(size for name, size in SIZES.items() if name not in codes)

    return Fraction(smoothed(event | given)) / smoothed(given)


def text_of(event, given):
    left, right = (", ".join(f"{name}=v{code}" for name, code in side.items()) for side in (event, given))
    return f"P({left} | {right})" if right else f"P({left})"


def question(seed):
    """A variable to ask about, and evidence on up to two others."""
    asked, *others = np.random.default_rng(seed).permutation(list(SIZES)).tolist()
    return asked, dict.fromkeys(others[: seed % 3], 1)


@pytest.mark.parametrize("beta", [0, Fraction(1, 2)])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_view_of_the_joint_counts_the_cases_that_have_the_questions_variables(seed, beta):
    frame, (asked, given) = records(seed), question(seed)
    models = fit(table := table_of(frame), Settings(asked, joint_alpha=Fraction(beta)))
    joint, column = models["joint"], table.index[asked]
    expected = [joint_by_hand(frame, {asked: code}, given, beta) for code in range(SIZES[asked])]
    query = parse(text_of({asked: 0}, given), table)
    evidence = query.given

    found = answer(joint, query)
    assert (found.value, found.cases.count) == (expected[0], frame.dropna(subset=[asked, *given]).n.sum())
    assert list(marginals(joint, range(4), evidence)[column]) == expected
    start = sum(table.sizes[:column])
    assert beliefs(joint, evidence)[start : start + SIZES[asked]] == pytest.approx(expected)
    assert list(compare(models, [asked], evidence, True, Order.PROBABLE).defined["joint"]) == expected
    best = answer(joint, parse("argmax " + str(query).replace(f"{asked}=v0", asked), table))
    assert best.probabilities[0] == max(expected)
    assert CountQuestion(models, "joint", query).calculation.value == expected[0]
    drawn = simulate(models, "joint", [asked], query, Sampling(Sampler.REJECTION, 100_000, seed)).bars
    assert drawn.defined["frequency"].floats() == pytest.approx(expected, abs=0.015)
    if given:
        assert frequencies(joint, query).probability == expected[0]

    codes = [np.array([given.get(name, ABSENT)]) for name in SIZES]
    _, logs, _ = next(predict(models, codes, {}))
    assert np.exp(logs[0]) == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_working_and_the_interval_rest_on_the_same_cases(seed):
    frame, (asked, given) = records(seed), question(seed)
    models, known = fit(table := table_of(frame), Settings()), frame.dropna(subset=[asked, *given])
    query = parse(text_of({asked: 0}, given), table)
    hits, out_of = count(known, **{asked: 0}, **given), count(known, **given)

    results = answers(models, query)
    bounds = intervals.of_answers(models, query, {"joint": results["joint"]}, 0.9)["joint"]
    assert bounds.high[0] == pytest.approx(beta_distribution.ppf(0.95, hits + 0.5, out_of - hits + 0.5))
    working = solutions.as_text(solve(models["joint"], query))
    assert f"{hits}/{known.n.sum()}" in working
    assert (f"the {known.n.sum()} of {frame.n.sum()} cases" in working) == (len(known) < len(frame))
    assert printing.answer_records(results, {}, {})["joint"]["cases"] == known.n.sum()
    assert f" {known.n.sum()} " in printing.answers_text(query, results, {}).splitlines()[2]

    practice = CountQuestion(models, "joint", query)
    lit = practice.source(next(iter(practice.calculation.factors))).rows()
    assert [int(table.units[rows].sum()) for rows in lit] == [hits, known.n.sum()]


@pytest.mark.parametrize("seed", SEEDS)
def test_naive_bayes_and_the_independent_model_count_the_known_cells(seed):
    frame = records(seed)
    models = fit(table := table_of(frame), Settings("D"))
    scores = [
        joint_by_hand(frame, {"D": code}, {}) * math.prod(joint_by_hand(frame, {name: 1}, {"D": code}) for name in "AB")
        for code in range(2)
    ]
    assert answer(models["naive_bayes"], parse("P(D=v0 | A=v1, B=v1)", table)).value == scores[0] / sum(scores)
    product = math.prod(joint_by_hand(frame, {name: 1}, {}) for name in "AB")
    assert answer(models["independent"], parse("P(A=v1, B=v1)", table)).value == product


@pytest.mark.parametrize("seed", range(4))
def test_groups_pairs_and_cross_tabs_use_the_cases_that_have_their_variables(seed):
    frame = records(seed)
    joint, known = fit(table := table_of(frame), Settings())["joint"], frame.dropna(subset=["A", "B"])
    by_group = answer(joint, parse("P(A=v0 | B)", table))
    assert list(by_group.probabilities) == [joint_by_hand(frame, {"A": 0}, {"B": code}) for code in range(3)]
    counts = pd.crosstab(known.A, known.B, known.n, aggfunc="sum").fillna(0).to_numpy()
    bits = dict(information_gain(joint, "A", ()).bits)
    assert bits["B"] == pytest.approx(mutual_info_score(None, None, contingency=counts) / math.log(2))
    found = cross_tab(table, "A", "B")
    assert found.pooled.units.tolist() == counts.tolist()
    assert f"{known.n.sum()} cases, leaving out {frame.n.sum() - known.n.sum()} with no A or B" in summary(found)


@pytest.mark.parametrize("at_once", [5, 10_000])
@pytest.mark.parametrize("seed", range(4))
def test_the_joint_predicts_each_record_from_the_cases_that_have_its_features(monkeypatch, seed, at_once):
    monkeypatch.setattr(counting, "_MOST_AGREEING", at_once)
    frame, new, beta = records(seed), records(seed + 100, 15), Fraction(1, 3)
    _, logs, _ = next(predict(fit(table_of(frame), Settings("D", joint_alpha=beta)), table_of(new).columns, {}))
    expected = [joint_by_hand(frame, {"D": 0}, row.dropna().to_dict(), beta) for _, row in new[list("ABC")].iterrows()]
    assert np.exp(logs[:, 0]) == pytest.approx(expected)


def test_variables_that_are_never_known_together_cost_only_their_own_answers():
    frame = pd.DataFrame({"A": [0, 1, None], "B": [None, None, 2], "C": [0, 1, 1], "D": 0, "n": 1})
    joint = fit(table := table_of(frame), Settings())["joint"]
    query = parse("P(B=v2 | A=v0)", table)
    assert answer(joint, query) == Undefined("There is no case in which A and B are known. Set smoothing β above 0.")
    of_b, of_c = marginals(joint, [1, 2], query.given)
    assert (of_b, list(of_c)) == (None, [1, 0])
    assert dict(information_gain(joint, "A", ()).bits) == pytest.approx({"B": 0, "C": 1, "D": 0})


def test_a_variable_that_one_class_never_has_costs_naive_bayes_only_its_own_card():
    frame = pd.DataFrame({"A": [0, 1, 0], "B": [0, 1, None], "C": 0, "D": [0, 0, 1], "n": 1})
    of_a, of_b = marginals(fit(table_of(frame), Settings())["naive_bayes"], [0, 1], ())
    assert (list(of_a), of_b) == ([Fraction(2, 3), Fraction(1, 3)], None)


def test_rows_with_no_class_change_no_prediction_and_no_score():
    frame = records(3, 200)
    frame.loc[::5, "D"] = None
    both = [fit(table_of(each), Settings("D", Fraction(1))) for each in (frame, frame.dropna(subset=["D"]))]
    with_them, without = map(cross_validate, both)
    for key, own in with_them.predictions.items():
        assert own.weights.sum() == frame.n[frame.D.notna()].sum()
        assert own.accuracy == pytest.approx(without.predictions[key].accuracy)
    found = report(both[0])
    assert found.summary == report(both[1]).summary
    assert f"Only the {frame.n[frame.D.notna()].sum()} of {frame.n.sum()} cases" in found.sections[0].text


@pytest.mark.parametrize("is_weighted", [False, True])
def test_each_result_says_how_many_cases_or_respondents_it_rests_on(is_weighted):
    frame = records(1)
    table, sizes = (table_of(frame).as_weights("w"), frame.n > 0) if is_weighted else (table_of(frame), frame.n)
    known = frame.A.notna() & frame.B.notna()
    said = f"the {sizes[known].sum()} of {sizes.sum()} {'respondents' if is_weighted else 'cases'}"
    found = answer(fit(table, Settings())["joint"], parse("P(A=v0 | B=v1)", table))
    assert found.value == joint_by_hand(frame, {"A": 0}, {"B": 1})
    assert said in str(found.cases)
    assert said in str(cross_tab(table, "A", "B").known)
    assert said in groups_caption(compare_groups(table, Grouping(("A", "v0"), ("B", "v1"), None)))
    assert cross_tab(table, "A", "B", "C").strata[0].head_count() == sizes[known & (frame.C == 0)].sum()


def test_missing_cells_become_a_value_and_go_back():
    frame = records(0)
    table, column = table_of(frame), int(frame.isna().sum().argmax())
    counted = gaps.missing_as_value(table, column)
    assert counted.tally(column)[0, -1] == frame.n[frame.iloc[:, column].isna()].sum()
    assert gaps.value_as_missing(counted, column, "(blank)").same_as(table)
