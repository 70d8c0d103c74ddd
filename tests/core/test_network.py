"""The Bayesian network against brute force, in fractions and in floats."""

import math
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nbexplorer.core.analysis import evidence, goodness_of_fit
from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics import blocks
from nbexplorer.core.basics.errors import InputError, LimitError, UndefinedError
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import ClassSummary
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit, learning
from nbexplorer.core.models.data import engine_of
from nbexplorer.core.models.inference import arithmetic, derivation, engine, network_restriction
from nbexplorer.core.query import answers
from nbexplorer.core.query.answers import Undefined, answer
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.io.export import solutions
from nbexplorer.present import listings
from nbexplorer.present.fit import fit_caption
from tests import reference
from tests.core.test_every_model import SOME_DATA, full_distribution
from tests.networks import BURGLARY, SCREENING, distribution_of, network_of, random_network
from tests.tables import rows_of, sample, table_of

# Each way that the engine can take, forced on networks small enough for brute force.
ROUTES = {
    "fractions": [],
    "fractions by rows": [(network_restriction, "_SMALL_TABLE", 0)],
    "floats": [(engine, "_EXACT_VARIABLES", 0), (arithmetic, "_MANY", 0)],
    "floats with boxes together": [(engine, "_EXACT_VARIABLES", 0), (network_restriction, "_FEW_BOXES", 0)],
    "floats a box to a block": [
        (engine, "_EXACT_VARIABLES", 0),
        (network_restriction, "_FEW_BOXES", 0),
        (blocks, "_CELLS", 1),
    ],
    "floats with no tree": [
        (engine, "_EXACT_VARIABLES", 0),
        (engine, "_TREE_CELLS", 0),
        (network_restriction, "_SMALL_TABLE", 0),
    ],
}


@pytest.fixture(params=ROUTES)
def same(request, monkeypatch):
    """Makes an expected number into what ours must equal: itself, or something near it."""
    for patch in ROUTES[request.param]:
        monkeypatch.setattr(*patch)
    engine_of.cache_clear()
    yield (lambda p: pytest.approx(p, rel=1e-11, abs=0)) if "floats" in request.param else (lambda p: p)
    engine_of.cache_clear()


def random_event(chance, network):
    """Its text, and a test for it: a few conditions, of which two may be joined by "or"."""
    picks = [(i, chance.choice(network.variables[i].values), chance.random() < 0.7) for i in chance.sample(range(6), 3)]
    texts = [f"V{i}{'=' if equal else '!='}{value}" for i, value, equal in picks]
    union, size = chance.random() < 0.5, chance.randint(1, 3)

    def holds(x):
        first, second, third = ((x[i] == value) == equal for i, value, equal in picks)
        return (first or second) and third if union else all([first, second, third][:size])

    return f"({texts[0]} or {texts[1]}), {texts[2]}" if union else ", ".join(texts[:size]), holds


@pytest.mark.slow
def test_random_networks_equal_brute_force(same):
    defined = 0
    for seed in range(60):
        network, chance = random_network(seed, 6), random.Random(seed)
        model, truth = fit(network, Settings())["network"], distribution_of(network)
        (given_text, in_given), (event_text, in_event) = random_event(chance, network), random_event(chance, network)
        asked = chance.sample(range(6), chance.randint(1, 3))
        text = f"P({', '.join(f'V{i}' for i in asked)}, {event_text} | {given_text})"
        found, expected = answer(model, parse(text, network)), reference.conditional(truth, asked, in_event, in_given)
        if expected is None:
            assert isinstance(found, Undefined)
            with pytest.raises(UndefinedError):
                answers.beliefs(model, parse_events(given_text, network))
            continue
        defined += 1
        assert {found.values(row): p for row, p in enumerate(found.probabilities)} == same(expected)

        best = answer(model, parse(f"top 2 {text}", network))
        ranked = sorted(expected.items(), key=lambda item: (-item[1], item[0]))
        ties = [values for values, p in ranked if p >= ranked[:2][-1][1] and p]
        assert [best.values(row) for row, p in enumerate(best.probabilities) if p] == ties

        marginals = [list(reference.conditional(truth, [i], lambda x: True, in_given).values()) for i in range(6)]
        events = parse_events(given_text, network)
        assert [list(each) for each in answers.marginals(model, range(6), events)] == list(map(same, marginals))
        assert answers.beliefs(model, events) == pytest.approx([float(p) for own in marginals for p in own], abs=1e-13)
    assert defined > 25


@pytest.mark.slow
def test_worked_solutions_end_at_the_answer(same, monkeypatch):
    for seed in range(40):
        monkeypatch.setattr(derivation, "_MOST_ENTRIES", [0, 500][seed % 2])  # by elimination, and by enumeration
        network = random_network(seed, 6, weights=(1, 2, 5), sizes=(2, 3))
        text, holds = random_event(random.Random(seed), network)
        expected = reference.conditional(distribution_of(network), [], lambda x: x[0] == "a", holds)[()]
        solution = solve(fit(network, Settings())["network"], parse(f"P(V0=a | {text})", network))
        assert solution.steps[-1].equations[-1][-1].value == same(expected)


def test_what_to_observe_next_equals_brute_force(same):
    truth = distribution_of(BURGLARY)
    found = evidence.information_gain(fit(BURGLARY, Settings())["network"], "B", parse_events("J=y", BURGLARY))
    for name, bits in found.bits:
        p = reference.conditional(truth, [0, BURGLARY.index[name]], lambda x: True, lambda x: x[3] == "y")
        p = np.array(list(p.values()), dtype=float).reshape(2, 2)
        assert bits == pytest.approx(stats.entropy(p.ravel(), np.outer(p.sum(1), p.sum(0)).ravel(), base=2), rel=1e-6)


def test_a_certain_answer_in_floats_is_exactly_one(monkeypatch):
    monkeypatch.setattr(engine, "_EXACT_VARIABLES", 0)
    for seed in range(20):
        network = random_network(seed, 8, weights=(1, 3, 7), sizes=(2,))
        model = fit(network, Settings())["network"]
        assert answer(model, parse("P(V0=a or V1=a or V0=b | V5=a)", network)).value == 1


def test_samples_follow_the_posterior():
    network = random_network(4, 5, weights=(1, 2, 3), sizes=(2, 3))
    drawn = draw_sample(fit(network, Settings())["network"], 30_000, 1, parse_events("V1=a, V3=b or V4!=a", network))
    expected = reference.conditional(
        distribution_of(network), range(5), lambda x: True, lambda x: x[1] == "a" and (x[3] == "b" or x[4] != "a")
    )
    seen, possible = Counter(dict(rows_of(drawn.merged()))), [x for x in expected if expected[x]]
    assert set(seen) <= set(possible)
    assert (
        stats.chisquare([int(seen[x]) for x in possible], [30_000 * float(expected[x]) for x in possible]).pvalue > 0.01
    )


@pytest.mark.slow
@given(SOME_DATA, st.data())
def test_a_counted_network_equals_its_definition(case, data):
    order = data.draw(st.permutations(range(len(case.values))))
    parents = [[other for other in order[: order.index(i)] if data.draw(st.booleans())] for i in range(len(order))]
    arcs = graph.arcs_of(parents, case.models.schema)
    model = fit(case.models.table, replace(case.models.settings, arcs=arcs))["network"]
    expected = reference.network(case.values, case.rows, parents, case.class_index, case.alpha, case.smooth_prior)
    assert full_distribution(model) == expected


@pytest.mark.slow
@given(SOME_DATA.filter(lambda case: len(case.values) > 1))
def test_its_arcs_can_make_it_naive_bayes_or_independent(case):
    settings, name = case.models.settings, case.models.class_name
    for key, arcs in [("independent", ()), ("naive_bayes", tuple((name, to) for to in case.names if to != name))]:
        models = fit(case.models.table, replace(settings, arcs=arcs))
        assert full_distribution(models["network"]) == full_distribution(models[key])


def test_a_row_with_no_cases_is_uniform_and_marked():
    models = fit(sample("titanic"), Settings(arcs=(("Class", "Survived"), ("Age", "Survived"))))
    sheet = listings.probability_tables(models["network"])
    row = sheet.columns[0].cells.index("P(Survived=Yes | Class=Crew, Age=Child)")
    assert [column.text(row) for column in sheet.columns[1:]] == ["", "", "no cases", "", "0.5"]


def test_the_other_models_are_projections_of_given_probabilities():
    models, truth = fit(BURGLARY, Settings("B", alpha=Fraction(1))), distribution_of(BURGLARY)
    projections = reference.distributions(["yn"] * 5, list(truth.items()), 0)
    assert [full_distribution(model) for model in models.values()] == [*projections, truth]
    for result, projection in zip(goodness_of_fit.goodness(models), [*projections, truth], strict=True):
        p, q = (np.array(list(each.values()), dtype=float) for each in (truth, projection))
        assert (result.kl_bits, result.p_value) == (pytest.approx(stats.entropy(p, q, base=2), abs=1e-12), None)
    with pytest.raises(InputError, match="probabilities, not counts"):
        cross_validate(models)


def test_a_table_of_probabilities_has_no_sample_size():
    models = fit(table_of("AB", [("xp", "0.4"), ("xq", "0.1"), ("yp", "0.2"), ("yq", "0.305")]), Settings())
    results = goodness_of_fit.goodness(models)
    assert [(each.p_value, math.isnan(each.bic)) for each in results] == [(None, True)] * 3
    assert "probabilities, not counts" in fit_caption(results)


def test_counts_by_class_can_be_smoothed_and_leave_the_joint_undefined():
    shares = network_of(Long=("yn", "C", ["4/5 1/5", "0 1"]), C=("bo", "", ["5/8 3/8"]))
    summary = ClassSummary(shares.variables, shares.parents, shares.tables, Fraction(800))
    found = answers.answers(fit(summary, Settings(alpha=Fraction(1))), parse("P(Long=y | C=o)", summary))
    assert list(found) == ["joint", "independent", "naive_bayes"]
    assert found["naive_bayes"].value == Fraction(0 + 1, 300 + 2)
    assert "doesn't settle the joint" in found["joint"].reason
    listed = listings.parameters(fit(summary, Settings()).values()).columns[0]
    assert listed.text(0) == "Independent"  # and no counts of 0 for the joint
    assert not len(listings.probability_tables(fit(summary, Settings())["joint"]))


def test_the_textbook_examples_are_worked_with_their_own_numbers():
    def working(network, text):
        return solutions.as_text(solve(fit(network, Settings())["network"], parse(text, network)))

    assert "= 0.01 · 0.8 ÷ (0.01 · 0.8 + 0.99 · 0.096) = 0.008 ÷ 0.10304 ≈ 0.07764" in working(
        SCREENING, "P(D=y | T=p)"
    )
    alarm = working(BURGLARY, "P(B=y | J=y, M=y)")
    assert "P(B=y) · Σ_E P(E) · Σ_A P(A | B=y, E) · P(J=y | A) · P(M=y | A) = 0.001 · (0.002 · (0.95 · 0.9" in alarm
    assert alarm.endswith("≈ 0.0005922 ÷ 0.002084 ≈ 0.2842\n0.001492 > 0.0005922, so predict B=n.\n")


@pytest.mark.slow
def test_three_thousand_pieces_of_evidence_do_not_underflow():
    """The first half make the class overwhelmingly unlikely, and the second half undo that."""
    features = {f"F{i}": ("ab", "C", ["0.9 0.1", "0.1 0.9"]) for i in range(3001)}
    network = network_of(C=("pq", "", ["0.5 0.5"]), **features)
    text = ", ".join(f"F{i}={'a' if i < 1500 else 'b'}" for i in range(3000))
    model = fit(network, Settings())["network"]
    assert answers.beliefs(model, parse_events(text, network))[:2] == pytest.approx([0.5, 0.5])
    assert probability_text(answer(model, parse(f"P({text})", network)).value) == "2.31e-1569"  # 0.09 ** 1500


def test_a_completion_over_a_huge_flat_space_ends():
    network = network_of(
        **{f"V{i}": ("ab", [f"V{i - 1}"] if i else [], ["1/2 1/2"] * (2 if i else 1)) for i in range(80)}
    )
    found = answer(fit(network, Settings())["network"], parse(f"argmax P({', '.join(network.names)})", network))
    assert (found.more_ties, found.probabilities[0]) == (True, pytest.approx(2.0**-80))


@pytest.mark.slow
def test_a_dense_network_is_refused_but_its_easy_questions_are_answered():
    def node(i, j):
        parents = [f"V{a}_{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0]
        return "ab", parents, ["1/4 3/4"] * 2 ** len(parents)

    network = network_of(**{f"V{i}_{j}": node(i, j) for i in range(36) for j in range(36)})
    model = fit(network, Settings())["network"]
    assert answers.marginals(model, [37], parse_events("V2_2=a", network))[0][0] == pytest.approx(0.25)
    with pytest.raises(LimitError, match="too dense"):
        answer(model, parse("P(V35_35=a)", network))


def test_validation_learns_the_arcs_again_in_each_fold(monkeypatch):
    table, seen, learn = sample("titanic"), [], learning.learn
    monkeypatch.setattr(learning, "learn", lambda part, *rest: seen.append(part.total) or learn(part, *rest))
    cross_validate(Study(table, Settings(folds=3)).with_arcs([("Sex", "Survived")], learn="tan").models)
    assert sum(seen) == 2 * table.total


def test_arcs_follow_a_rename_and_go_with_their_variable():
    study = Study.of(sample("spam")).with_arcs(graph.parse_arcs("Spam->Free->Caps"))
    study = replace(study, positions=(("Free", (1.0, 2.0)),)).with_variable_renamed(0, "Gratis")
    assert (study.model, study.settings.arcs) == ("network", (("Spam", "Gratis"), ("Gratis", "Caps")))
    assert study.positions == (("Gratis", (1.0, 2.0)),)
    assert study.with_table(study.table.select([0, 2])).settings.arcs == (("Spam", "Gratis"),)
    assert list(study.without_network().models) == ["joint", "independent", "naive_bayes"]
    with pytest.raises(InputError, match="Gratis → Caps → Spam → Gratis"):
        study.with_arcs([*study.settings.arcs, ("Caps", "Spam")])


def test_arcs_are_read_with_awkward_names():
    assert graph.parse_arcs('cap-shape -> "a, b->c"; x y→z,') == (("cap-shape", "a, b->c"), ("x y", "z"))
    assert graph.parse_arcs("\n  A -> B\r\n  B -> C\n") == (("A", "B"), ("B", "C"))
    with pytest.raises(InputError, match="not an arc"):
        graph.parse_arcs("A->B, C")
