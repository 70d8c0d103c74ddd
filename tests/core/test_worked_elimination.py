"""Variable elimination as it is taught, against Russell and Norvig's numbers and brute force."""

import random
from fractions import Fraction

import pytest

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.explain.exact_method import ExactMethod, Inference, names_in_order
from nbexplorer.core.explain.solution import Number, Sign, WorkedFraction, WorkedTable, sides_of
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse
from nbexplorer.io.export import solutions
from nbexplorer.io.samples import samples
from tests import reference
from tests.networks import BURGLARY, distribution_of, random_network


def worked(network, text, order=(), name="elimination"):
    query = parse(text, network)
    return solve(fit(network, Settings())["network"], query, method=ExactMethod.stated(name, order, network, query))


def hub(spokes):
    """H, with children S0, S1, …, each of which has a child T0, T1, …."""
    names = ["H", *(f"{letter}{n}" for letter in "ST" for n in range(spokes))]
    rows = ((Fraction(9, 10), Fraction(1, 10)), (Fraction(1, 5), Fraction(4, 5)))
    parents = ((), *[(0,)] * spokes, *((n + 1,) for n in range(spokes)))
    return GivenNetwork(tuple(Variable(name, ("y", "n")) for name in names), parents, (rows[:1], *[rows] * 2 * spokes))


def test_the_burglary_example_eliminates_once_and_normalises_at_the_end():
    solution = worked(BURGLARY, "P(B | J=y, M=y)", ["A", "E"])
    rules = ["Sum out A", "Sum out E", "Multiply the factors that are left", "Normalise"]
    assert [step.rule for step in solution.steps[1:]] == rules
    assert solution.method == "Elimination: A, E"
    text, brief = (" ".join(solutions.as_text(each).split()) for each in (solution, solution.folded()))
    assert "makes is f₁(B, E), with 4 entries" in text
    assert "y y 0.95 · 0.9 · 0.7 + 0.05 · 0.05 · 0.01 = 0.598525" in text
    assert "B E=y E=n - -------- ------- y 0.598525 0.59223 n 0.183055" in brief
    assert brief.endswith("y 0.2842 n 0.7158")


def test_a_partial_order_is_completed():
    assert worked(BURGLARY, "P(B | J=y, M=y)", ["e"]).method == "Elimination: E, A"
    assert worked(BURGLARY, "P(B | J=y)", ["M"]).method.startswith("Elimination: M, ")  # though it only sums to 1


@pytest.mark.parametrize(
    ("order", "reason"),
    [("A,A", "“A” twice"), ("B", "“B” is asked about"), ("J", "“J” is evidence"), ("Z", "no variable “Z”")],
)
def test_a_bad_order_is_refused(order, reason):
    with pytest.raises(InputError, match=reason):
        worked(BURGLARY, "P(B | J=y)", order.split(","))


def test_an_order_takes_first_letters_as_a_query_does():
    alarm = samples()["alarm"].study.data
    assert worked(alarm, "P(B | J=calls, M=calls)", ["A", "E"]).method == "Elimination: Alarm, Earthquake"


def test_latex_writes_the_variable_of_a_sum_below_the_sign():
    assert r"$\sum_{\mbox{\scriptsize A}}$" in solutions.as_latex(worked(BURGLARY, "P(B | J=y)"))


def test_a_name_in_an_order_may_have_a_comma():
    schema = Schema(tuple(Variable(name, ("y",)) for name in ("Age", "Age, years", "B")))
    assert names_in_order(" b, Age, years,Age,, X", schema) == ["b", "Age, years", "Age", "X"]


def test_an_enormous_factor_is_summarised_and_the_answer_still_comes():
    network = hub(50)
    text = f"P(S0=y | {', '.join(f'T{n}=y' for n in range(50))})"
    worst, best = worked(network, text, ["H"]), worked(network, text)
    assert "1.1e15 entries, too many to list" in worst.steps[1].note
    assert "with 2 entries" in best.steps[0].note
    assert worst.steps[-1].equations[-1][-1].value == pytest.approx(0.9 * 0.9 / (0.9 * 0.9 + 0.1 * 0.2))
    with pytest.raises(InputError, match="Choose elimination"):
        worked(network, text, name="enumeration")


def test_a_long_sum_is_eliminated_unless_enumeration_is_chosen():
    network, text = hub(5), "P(H=y | T0=y, T1=y, T2=n, T3=y, T4=y)"
    usual, chosen = worked(network, text, name=None), worked(network, text, name=Inference.ENUMERATION)
    assert (usual.method[:11], chosen.method) == ("Elimination", "Enumeration")
    assert usual.steps[-1].equations[-1][-1].value == chosen.steps[-1].equations[-1][-1].value


def arithmetic(side):
    """The value of a sum of products, or None if it holds anything else."""
    if not all(isinstance(token, Number | WorkedFraction) or token in (Sign.PLUS, Sign.TIMES) for token in side):
        return None
    total, term = 0, 1
    for token in side:
        if token is Sign.PLUS:
            total, term = total + term, 1
        elif token is not Sign.TIMES:
            term *= token.value
    return total + term


QUERIES = {
    "P(V0=a | V1=a, V2!=a)": (lambda x: x[0] == "a", lambda x: x[1] == "a" and x[2] != "a"),
    "P(V0=a or V1=a | V2=a or V1!=a)": (lambda x: "a" in x[:2], lambda x: x[2] == "a" or x[1] != "a"),
    "P(V0=a, V1=a)": (lambda x: x[0] == x[1] == "a", lambda x: True),
    "P(V0=a | V0=a, V1=a)": (lambda x: x[0] == "a", lambda x: x[0] == x[1] == "a"),
}


@pytest.mark.parametrize("seed", range(8))
def test_in_any_order_every_entry_adds_up_and_the_answer_is_that_of_brute_force(seed):
    network = random_network(seed, 6, weights=(1, 2, 5), sizes=(1, 2, 3) if seed % 2 else (2, 3))
    order, checked = random.Random(seed).sample(["V3", "V4", "V5"], 2 + seed % 2), 0
    for text, (event, evidence) in QUERIES.items():
        expected = reference.conditional(distribution_of(network), [], event, evidence)
        solution = worked(network, text, order)
        assert solution.undefined == (expected is None)
        if expected:
            assert solution.steps[-1].equations[-1][-1].value == expected[()]
            assert any(isinstance(line, WorkedTable) for step in solution.steps for line in step.lines)
        for each in (each for step in solution.steps for each in step.equations):
            values = [value for side in sides_of(each) if (value := arithmetic(side)) is not None]
            assert len(set(values)) <= 1, solutions.inline(each)
            checked += len(values) > 1
    assert checked > 10
