"""The models against brute force, scikit-learn and published answers."""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.naive_bayes import CategoricalNB

from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics import budget
from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query import answers
from nbexplorer.core.query.answers import MOST_TIES, Undefined
from nbexplorer.core.query.parser import parse, parse_events
from tests import reference
from tests.tables import ask, cases, events, queries, random_table, rows_of, sample, table_of


def listed(answer):
    return [(answer.values(row), p) for row, p in enumerate(answer.probabilities)]


@pytest.mark.slow
@settings(max_examples=200)
@given(st.data())
def test_every_query_equals_brute_force(data):
    case = data.draw(cases())
    text, asked, event, evidence = data.draw(queries(case))
    models = case.models
    for answer, distribution in zip(
        answers.answers(models, parse(text, models.table)).values(), case.expected, strict=True
    ):
        expected = reference.conditional(distribution, asked, event, evidence)
        if expected is None:
            assert isinstance(answer, Undefined)
        else:
            assert (dict(listed(answer)) if asked else {(): answer.value}) == expected


@pytest.mark.slow
@given(st.data())
def test_beliefs_equal_brute_force(data):
    case = data.draw(cases())
    text, evidence = data.draw(events(case))
    for model, distribution in zip(case.models.values(), case.expected, strict=True):
        found = answers.marginals(model, range(len(case.values)), parse_events(text, model.schema))
        for column, values in enumerate(case.values):
            expected = reference.conditional(distribution, [column], lambda x: True, evidence)
            assert (
                list(found[column]) == [expected[value,] for value in values]
                if expected
                else isinstance(found, Undefined)
            )


@pytest.mark.slow
@settings(max_examples=200)
@given(st.data(), st.integers(1, 5))
def test_completions_equal_brute_force_with_ties_in_alphabetical_order(data, top):
    case = data.draw(cases())
    text, asked, event, evidence = data.draw(queries(case).filter(lambda query: query[1]))
    models = case.models
    results = answers.answers(models, parse(f"top {top} {text}", models.table))
    for answer, distribution in zip(results.values(), case.expected, strict=True):
        expected = reference.conditional(distribution, asked, event, evidence)
        if expected is None:
            assert isinstance(answer, Undefined)
        else:
            ranked = sorted(expected.items(), key=lambda item: (-item[1], item[0]))
            best = ranked[:top] + [row for row in ranked[top:] if row[1] == ranked[top - 1][1] != 0]
            assert [row for row in listed(answer) if row[1]] == [row for row in best if row[1]]
            assert len(dict(listed(answer))) == len(best)
            assert set(listed(answer)) <= set(ranked)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("spam", "P(Free=Y, Caps=N, Spam=N)", ["0", "0.077168", "0.009245"]),
        ("spam", "P(Spam=Y | Free=Y, Caps=N)", ["1", "0.47", "0.8011"]),
        ("titanic", "P(Survived=Yes | Class=2nd, Sex=Male, Age=Child)", ["1", "0.323", "0.4779"]),
        ("berkeley", "P(Admitted=Yes | Gender=Female, Department=A)", ["0.8241", "0.3878", "0.5547"]),
        ("xor", "P(XOR=1 | A=1, B=0)", ["1", "0.5", "0.5"]),
    ],
)
def test_published_answers(name, text, expected):
    assert [probability_text(answer.value) for answer in ask(sample(name), text)] == expected


def test_add_one_smoothing_agrees_with_scikit_learn():
    table = random_table(variables=6, rows=200)
    *features, label = table.columns
    peer = CategoricalNB(alpha=1).fit(np.column_stack(features), label, sample_weight=table.units)
    ours = ask(table, "P(Class=q | F0=v0, F1=v1, F2=v2, F3=v3, F4=v0)", alpha=Fraction(1))[2]
    assert float(ours.value) == pytest.approx(peer.predict_proba([[0, 1, 2, 3, 0]])[0, 1], rel=1e-12)


def test_free_parameters():
    assert [model.free_parameters for model in fit(sample("titanic"), Settings()).values()] == [31, 6, 11]


def test_impossible_evidence_gives_the_reason_and_the_remedy():
    joint, independent, _ = ask(sample("titanic"), "P(Survived=Yes | Class=Crew, Age=Child)")
    assert "no case has Class=Crew, Age=Child" in joint.reason
    assert "β" in joint.reason
    assert independent.value == Fraction(711, 2201)
    naive_bayes = ask(sample("tennis"), "P(Wind=weak | Outlook=overcast, Play=no)")[2]
    assert "Outlook=overcast with Play=no" in naive_bayes.reason


@pytest.mark.slow
def test_two_thousand_observations_do_not_underflow():
    names = [f"F{i}" for i in range(2000)]
    table = table_of(
        [*names, "C"], [("a" * 2000 + "p", 1), ("b" * 2000 + "p", 2), ("a" * 2000 + "q", 3), ("b" * 2000 + "q", 6)]
    )
    evidence = ", ".join(f"{name}=a" for name in names)
    assert [answer.value for answer in ask(table, f"P(C=p | {evidence})")] == [Fraction(1, 4)] * 3
    assert probability_text(ask(table, f"P({evidence})")[2].value) == "5.72e-955"
    assert ask(table, f"argmax P({', '.join(names)})")[2].values(0) == ("b",) * 2000


def test_completion_over_a_huge_space_is_exact():
    table = random_table(variables=30, rows=500)
    features = ", ".join(table.names[:-1])
    best = ask(table, f"top 3 P({features})")[2]
    assert best.values(0) in (("v0",) * 29, ("v1",) * 29)
    event = ", ".join(map("{}={}".format, table.names, best.values(2)))
    assert ask(table, f"P({event})")[2].value == best.probabilities[2]


def test_ties_past_the_limit_are_flagged_and_do_not_depend_on_order():
    def best(values):
        table = table_of("ABC", [(x, 1) for x in itertools.product(values, repeat=3)])
        return ask(table, "argmax P(A, B, C)")

    for one, other in zip(best("abcdef"), best("fedcba"), strict=True):
        assert len(one) == 1 + MOST_TIES
        assert one.more_ties
        assert listed(one) == listed(other)


def test_a_search_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0.0004)
    table = random_table(variables=30, rows=100)
    with pytest.raises(LimitError, match=r"seconds.*Ask for the class too"):
        ask(table, f"argmax P({', '.join(table.names[:-1])})")


def test_listing_too_many_configurations_is_refused():
    table = random_table(variables=30, rows=10)
    with pytest.raises(LimitError, match="1,000,000"):
        ask(table, f"P({', '.join(table.names)})")


def test_absent_cells_are_skipped_table_by_table():
    variables = [Variable("A", ("x", "y")), Variable("C", ("p", "q"))]
    table = CountTable(tuple(variables), ([0, 1, -1, 0, 0], [0, 0, 0, 1, -1]), np.array([1, 3, 4, 2, 5]))
    assert [answer.value for answer in ask(table, "P(A=x, C=p)")] == [
        Fraction(1, 6),
        Fraction(8, 11) * Fraction(8, 10),
        Fraction(8, 10) * Fraction(1, 4),
    ]


@pytest.mark.parametrize("index", range(3))
def test_samples_follow_the_model_and_the_seed(index):
    table = sample("spam")
    model = list(fit(table, Settings(alpha=Fraction(1), joint_alpha=Fraction(5))).values())[index]
    evidence = parse_events("Free=Y or Caps=Y", table)
    drawn = draw_sample(model, 20_000, seed=1, given=evidence)
    assert drawn.same_as(draw_sample(model, 20_000, seed=1, given=evidence))
    assert not drawn.same_as(draw_sample(model, 20_000, seed=2, given=evidence))

    distribution = reference.distributions(["YN"] * 3, rows_of(table), 2, alpha=1, beta=5)[index]
    expected = reference.conditional(distribution, range(3), lambda x: True, lambda x: "Y" in x[:2])
    seen = Counter(dict(rows_of(drawn.merged())))
    possible = [x for x in expected if expected[x]]
    assert set(seen) == set(possible)
    assert (
        stats.chisquare([int(seen[x]) for x in possible], [20_000 * float(expected[x]) for x in possible]).pvalue > 0.01
    )


def test_sampling_from_impossible_evidence_is_refused():
    table = sample("titanic")
    with pytest.raises(UndefinedError):
        draw_sample(fit(table, Settings())["joint"], 1, 0, parse_events("Class=Crew, Age=Child", table))
