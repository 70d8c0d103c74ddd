"""With over 100 classes Naive Bayes rounds its sums. Nothing that is shown may differ from exact arithmetic."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import answer, answers, marginals
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.io.export import printing, solutions
from tests.tables import table_of

NAMES = ["A", "B", "C", "Third", "Class"]


def many_classes():
    """120 classes of unlike sizes. In each, a third of the cases have Third=y."""
    random = np.random.default_rng(0)
    return [
        ((*features, third, f"c{label}"), int(count) * times)
        for label in range(120)
        for features, count in zip(product("yn", repeat=3), random.integers(1, 300, 8), strict=True)
        for third, times in (("y", 1), ("n", 2))
    ]


ROWS = many_classes()
TABLE = table_of(NAMES, ROWS)


def posterior_of_first_class():
    """P(Class=c0 | A=y, B=y, C=y), from the definition."""
    scores = []
    for start in range(0, len(ROWS), 16):
        rows = ROWS[start : start + 16]
        total = sum(count for _, count in rows)
        likelihoods = [Fraction(sum(count for x, count in rows if x[at] == "y"), total) for at in range(3)]
        scores.append(total * math.prod(likelihoods))
    return scores[0] / sum(scores)


@pytest.mark.parametrize("alpha", [0, Fraction(1, 2)])
@pytest.mark.parametrize(
    "text",
    [
        "P(Class=c7 | A=y, B=y, C=n)",
        "P(Class | A=y, B=y)",
        "P(Class, A, B)",
        "P(Class, A, B, C)",
        "P(Third | A=y, B=y, C=y)",
        "P(Third=y | A=y, B=y, C=y)",
        "P(A=y or A=n | B=y, C=y)",
        "P(A | B=y or C=y, Class != c3)",
        "top 5 P(Class, C | A=y, B=y)",
        "argmax P(A, B | C=y)",
        "P(A=y | B=y, C)",
    ],
)
def test_what_is_printed_is_what_exact_arithmetic_prints(text, alpha):
    def printed(models):
        results = answers(models, query)
        return printing.answer_records(results, {}, {}), printing.answers_text(query, results, {})

    query, models = parse(text, TABLE), fit(TABLE, Settings(alpha=alpha))
    assert printed(models) == printed(models.without_rounding())


def test_beliefs_are_right_to_a_hundred_digits():
    model = fit(TABLE, Settings())["naive_bayes"]
    third, label = marginals(model, [3, 4], parse_events("A=y, B=y, C=y", TABLE))
    assert list(third) == [Fraction(1, 3), Fraction(2, 3)]
    assert 0 < abs(label[0] / posterior_of_first_class() - 1) < Fraction(1, 10**100)


def test_a_tie_survives_rounding():
    """The two large classes differ in their scores for A and B, and C makes up for it exactly."""
    big = 10**5
    tied = [((*"yyyy", "one"), 18 * big), ((*"nnny", "one"), 9 * big), ((*"yyyy", "two"), 8 * big)]  # 27 · (2/3)³ = 8
    table = table_of(NAMES, [*ROWS, *tied])
    best = answer(fit(table, Settings())["naive_bayes"], parse("argmax P(Class, C | A=y, B=y)", table))
    assert best.probabilities.is_rounded
    assert [best.values(row) for row in best.best()] == [("one", "y"), ("two", "y")]


def test_the_worked_solution_lumps_the_classes_that_it_does_not_show():
    text = solutions.as_text(solve(fit(TABLE, Settings())["naive_bayes"], parse("P(Class=c0 | A=y, B=y, C=y)", TABLE)))
    assert "the other 70 terms" in text
    assert f"{float(posterior_of_first_class()):.4g}" in text


def test_the_api_is_exact_unless_asked(monkeypatch):
    models = nbexplorer.fit(pd.DataFrame([[*x, count] for x, count in ROWS], columns=[*NAMES, "count"]))
    text, expected = "P(Class=c0 | A=y, B=y, C=y)", posterior_of_first_class()
    assert models.query(text).loc["naive_bayes", "fraction"] == expected

    monkeypatch.setattr(limits, "EXACT_BITS", 10_000)
    with pytest.raises(LimitError, match="exact sum"):
        models.query(text)
    assert models.query(text, exact=False).loc["naive_bayes", "probability"] == float(expected)


def test_too_many_classes_times_parts_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "TERMS", 200)
    with pytest.raises(LimitError, match="classes times parts"):
        answers(fit(TABLE, Settings()), parse("P(A=y or B=y)", TABLE))
