"""A network of over 30 variables is worked in floating-point logarithms, whose rounding must not show."""

from fractions import Fraction

import pytest

from nbexplorer.core.basics.formats import long_fraction_text
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import answer, marginals
from nbexplorer.core.query.parser import parse
from nbexplorer.io.export import solutions
from tests.networks import network_of

COINS = {f"Coin{at}": ("ht", [], ["1/2 1/2"]) for at in range(31)}


def model_of(**nodes):
    model = fit(network_of(**nodes), Settings())["network"]
    assert not model.is_exact
    return model


def asked(model, text):
    return answer(model, parse(text, model.schema))


def working(model, text):
    return solutions.as_text(solve(model, parse(text, model.schema)))


def test_a_tie_survives_a_long_product():
    """The two causes have the same 600 factors, in opposite orders."""
    rare = Fraction(1, 7 * 10**30)
    rows = [f"{rare} {1 - rare}", "1/7 6/7"]
    signs = {f"S{at}": ("yn", ["Cause"], rows if at < 300 else rows[::-1]) for at in range(600)}
    model, evidence = model_of(Cause=("ab", [], ["1/2 1/2"]), **signs), ", ".join(f"{each}=y" for each in signs)
    assert asked(model, f"P(Cause | {evidence})").best() == [0, 1]
    assert len(asked(model, f"argmax P(Cause | {evidence})")) == 2
    (belief,) = marginals(model, [0], parse(f"P(Cause | {evidence})", model.schema).given)
    assert belief[0] == belief[1]


def test_a_float_that_lands_on_a_half_is_not_given_as_a_fraction():
    model = model_of(A=("yn", [], ["1/2 1/2"]), **COINS)
    found = [
        asked(model, "P(A=y)").value,
        asked(model, "P(A | Coin0=h)").probabilities[0],
        asked(model, "P(A=y | Coin0)").probabilities[0],
        marginals(model, [0], ())[0][0],
    ]
    assert found == pytest.approx([0.5] * 4)
    assert [long_fraction_text(each) for each in found] == [None] * 4


def long_chain(row):
    links = {f"V{at}": ("ab", [f"V{at - 1}"], ["0.9 0.1", "0.3 0.7"]) for at in range(1, 40)}
    return model_of(V0=("ab", [], ["0.4 0.6"]), **links, End=("yn", ["V39"], [row, row]))


def test_the_working_of_a_certain_event_ends_in_1():
    assert working(long_chain("1 0"), "P(End=y)").rstrip().endswith(" 1")


@pytest.mark.parametrize(("rare", "ending"), [(0, " 0"), (Fraction(1, 10**30), "e-30")])
def test_the_working_of_a_complement_keeps_a_zero_or_a_tiny_result(rare, ending):
    assert working(long_chain(f"{1 - rare} {rare}"), "P(not End=y)").rstrip().endswith(ending)
