"""Forward, rejection, weighting and Gibbs sampling, against examples worked by hand and brute force."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampler, Sampling, read_numbers
from nbexplorer.core.sampling.samples import draw
from nbexplorer.io.export import simulation, solutions
from tests import reference
from tests.networks import distribution_of, random_network
from tests.tables import sample, table_of


def given(**tables):
    """Variables with the values t and f, each given as (its parents, P(t) in each row)."""
    names = list(tables)
    parents = tuple(tuple(map(names.index, own)) for own, _ in tables.values())
    rows = tuple(tuple((Fraction(p), 1 - Fraction(p)) for p in ps.split()) for _, ps in tables.values())
    return GivenNetwork(tuple(Variable(name, ("t", "f")) for name in names), parents, rows)


SPRINKLER = given(C=("", ".5"), S=("C", ".1 .5"), R=("C", ".8 .2"), W=("SR", ".99 .9 .9 0"))


def run(data, text="", sampler="forward", numbers="", key="network", settings=None, **stated):
    """The samples, each as a word, and their working with its spaces closed up."""
    model, query = fit(data, settings or Settings())[key], parse(text, data) if text else Query()
    sampling = Sampling(Sampler(sampler), numbers=read_numbers(numbers), **stated)
    samples = draw(model, query, sampling)
    words = ["".join(each["values"].values()) for each in simulation.sample_records(samples)[:200]]
    return samples, words, " ".join(solutions.as_text(solve(model, query, method=sampling)).split())


def test_parents_come_first_and_otherwise_the_tables_order_holds():
    _, words, working = run(given(A=("B", ".9 .1"), B=("", ".5"), C=("", ".3")), numbers="0.6 0.2 0.25")
    assert words == ["fft"]
    assert "P(B) t [0, 0.5), f [0.5, 1) 0.6 f P(A | B=f) t [0, 0.1), f [0.1, 1) 0.2 f P(C)" in working


@pytest.mark.parametrize("others", [0, 10])  # few values are compared, and many are searched
def test_an_interval_includes_its_start_and_an_impossible_value_has_none(others):
    rows = [("a", 0), ("b", 1), ("c", 2), ("d", 0), ("e", 7), *((letter, 0) for letter in "fghijklmno"[:others])]
    for key in ("independent", "joint"):
        assert run(table_of("X", rows), numbers="0 .1 .29 .3 .9999999999999", key=key)[1] == list("bccee")


def test_rejection_finishes_a_sample_before_judging_it():
    numbers = "0.3,0.6,0.5,0.95, 0.7,0.2,0.1,0.5, 0.7,0.4,0.9,0.3"
    samples, words, working = run(SPRINKLER, "P(R=t | S=t)", "rejection", numbers)
    assert (words, list(samples.weights)) == (["tftf", "fttt", "ftft"], [0, 1, 1])
    assert "0.95 f Rejected: S is f." in working
    assert "Estimate of P(R=t | S=t) = 1 ÷ 2 = 0.5 The exact answer is 0.3." in working


def test_weighting_spends_no_number_on_evidence():
    samples, words, working = run(SPRINKLER, "P(R=t | S=t, W=t)", "weighting", "0.3 0.5 0.8 0.6 0.1")
    assert words == ["tttt", "ftft"]
    assert [each["weight"] for each in simulation.sample_records(samples)] == [0.099, 0.45]
    assert "weight = P(S=t | C=t) · P(W=t | S=t, R=t) = 0.1 · 0.99 = 0.099" in working
    assert "0.099 + 0.45 = 0.549" in working
    assert "= 0.099 ÷ 0.549 ≈ 0.1803 The samples use 4 of the 5 given numbers." in working


def test_gibbs_draws_each_variable_given_its_markov_blanket():
    # From C=t, R=f: P(C=t | S=t, R=f) = 0.01 / 0.21, and then P(R=t | C=f, S=t, W=t) = 0.198 / 0.918.
    _, words, working = run(SPRINKLER, "P(R=t | S=t, W=t)", "gibbs", "0.1 0.9  0.05 0.21  0.44 0.82")
    assert words == ["fttt", "ttft"]
    assert (
        "C=t 0.5 · 0.1 · 0.2 = 0.01 0.04762 [0, 0.04762) C=f 0.5 · 0.5 · 0.8 = 0.2 0.9524 [0.04762, 1) 0.05" in working
    )
    assert "R=t 0.2 · 0.99 = 0.198 0.2157 [0, 0.2157) 0.21" in working


def test_a_trap_is_reported_only_where_zeros_cut_the_states_apart():
    copies = given(A=("", ".5"), B=("A", "1 0"), C=("B", ".7 .4"))
    samples, words, working = run(copies, "P(A=t | C=t)", "gibbs", size=200)
    assert len(set(words)) == 1
    assert "Zeros in the table of B trap Gibbs" in samples.trap
    assert samples.trap in working
    assert not run(SPRINKLER, "P(R=t | W=t)", "gibbs", size=1)[0].trap  # it has a zero, and a way round it


def test_what_em_leaves_of_a_zero_traps_as_a_zero_does():
    nearly = given(A=("", ".5"), B=("A", ".9999999999 1e-10"), C=("B", ".7 .4"))
    samples, words, _ = run(nearly, "P(A=t | C=t)", "gibbs", size=200)
    assert len(set(words)) == 1
    assert "Zeros in the table of B trap Gibbs" in samples.trap
    assert not run(given(A=("", ".5"), B=("A", "1e-9 2e-9"), C=("A", ".7 .4")), "P(A | B=t)", "gibbs", size=1)[0].trap


def test_a_typed_number_is_shown_as_it_was_typed():
    assert "1) 0.73259 f" in run(given(A=("", ".5")), numbers="0.73259")[2]


def test_gibbs_starts_from_a_possible_state():
    rare = given(A=("", ".001"), B=("A", "1 0"))
    assert run(rare, "P(A | B=t)", "gibbs", size=3)[1] == ["tt"] * 3
    with pytest.raises(InputError, match="rules out the first state"):
        run(rare, "P(A | B=t)", "gibbs", "0.5 0.5")


@pytest.mark.parametrize("sampler", Sampler)
@pytest.mark.parametrize("seed", range(3))
def test_every_sampler_approaches_brute_force(sampler, seed):
    network = random_network(seed, 5, weights=(1, 2, 5), sizes=(3,))
    text, holds = "V1=a, V2!=a, V3=b or V4!=a", lambda x: x[1] == "a" and x[2] != "a" and (x[3] == "b" or x[4] != "a")
    expected = reference.conditional(distribution_of(network), [0], lambda _: True, holds)
    model, query = fit(network, Settings())["network"], parse(f"P(V0 | {text})", network)
    samples = draw(model, query, Sampling(sampler, 15_000 if sampler.fixes_evidence else 150_000, seed))
    assert list(samples.estimates) == pytest.approx([float(expected[value,]) for value in "abc"], abs=0.02)
    fewer = draw(model, query, Sampling(sampler, 7, seed))
    assert np.array_equal(np.array(samples.columns)[:, :7], fewer.columns)


@pytest.mark.parametrize("variables", [2, 20])  # listed, and too many to list
def test_the_joints_smoothing_is_drawn_too(variables):
    names = "ABCDEFGHIJKLMNOPQRST"[:variables]
    table = table_of(names, [("x" * variables, 3), ("y" * variables, 1)])
    smoothed = Settings(joint_alpha=Fraction(4, 2**variables))
    samples, _, _ = run(table, "P(A=x, B=x)", key="joint", settings=smoothed, size=20_000)
    assert samples.estimates[0] == pytest.approx(3 / 8 + 1 / 8, abs=0.015)


def test_tiny_weights_do_not_pass_for_zero():
    many = given(A=("", ".5"), **{f"E{n}": ("A", ".001 .001") for n in range(120)})
    samples, _, working = run(many, f"P(A=t | {', '.join(f'E{n}=t' for n in range(120))})", "weighting", size=400)
    assert math.isclose(samples.estimates[0], 0.5, abs_tol=0.1)
    assert all(each["weight"] > 0 for each in simulation.sample_records(samples))
    assert "e-360" in working


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        ({"numbers": "0.5 1"}, "“1” is not"),
        ({"numbers": "0.5 x"}, "“x” is not"),
        ({"numbers": "0.5 0.2"}, "takes 4 random numbers, but there are only 2"),
        ({"size": -1}, "size must be"),
        ({"text": "P(C | S=f, R=f, W=t)"}, "probability 0"),
    ],
)
def test_bad_input_is_refused(stated, reason):
    with pytest.raises(InputError, match=reason):
        run(SPRINKLER, **stated)


@pytest.mark.slow
def test_a_network_too_dense_for_an_exact_answer_is_still_estimated():
    causes = [f"C{n}" for n in range(30)]
    effects = {f"{a}{b}": ((a, b), ".5 .5 .5 .5") for a, b in combinations(causes, 2)}
    dense = given(**dict.fromkeys(causes, ("", ".3")), **effects)
    samples, _, _ = run(dense, f"P(C0=t | {', '.join(f'{name}=t' for name in effects)})", "weighting", size=3_000)
    assert simulation.estimate_record(samples) == {"estimate": pytest.approx(0.3, abs=0.03), "exact": None}


def test_the_counted_joint_has_no_tables_to_weigh_by():
    with pytest.raises(InputError, match="Use rejection sampling"):
        run(sample("spam"), "P(Spam | Free=Y)", "weighting", key="joint")


def test_a_sample_that_does_not_count_says_what_it_has_instead():
    _, _, working = run(SPRINKLER, "P(R | S=t, W=t)", numbers="0.4 0.6 0.7 0.5")
    assert "Not counted: S is f." in working


def gibbs_from(start, query="P(R=t | S=t, W=t)"):
    return run(SPRINKLER, query, "gibbs", "0.44 0.8 0.45 0.22", start=parse_events(start, SPRINKLER))


def test_gibbs_spends_no_number_on_a_stated_start():
    """P(C=t | R=t, S=t) = 4/9, P(R=t | C=t, …) = 22/27, P(R=t | C=f, …) = 11/51."""
    samples, words, working = gibbs_from("C=f, R=t")
    assert (words, samples.remarks) == (["tttt", "ftft"], [])
    assert "Start from the given state C=f, S=t, R=t, W=t" in working
    assert gibbs_from("C=f, R=f, W=t")[1][0] == "ftft"


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("C=t, R=t", "needs a value for S"),
        ("C=t, S=t, R=t, W=f", "W=f, which the evidence rules out"),
        ("C=t, S=f, R=f", r"P\(W=t \| S=f, R=f\) is 0"),
        ("C=t, S=t or R=t", "one value"),
    ],
)
def test_a_start_that_is_no_possible_state_is_refused(start, reason):
    with pytest.raises(InputError, match=reason):
        gibbs_from(start, "P(R | W=t)")
