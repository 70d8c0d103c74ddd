"""With over 100 classes Naive Bayes is worked in floating-point logarithms. Exact arithmetic is the reference."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.basics import budget
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.basics.formats import long_fraction_text
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import Probability, Undefined, answer, answers, condition, marginals
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.io.export import printing, solutions
from tests.tables import table_of

NAMES = ["A", "B", "C", "Third", "Class"]
TINY = Fraction(1, 10**330)
QUERIES = [
    "P(Class=c7 | A=y, B=y, C=n)",
    "P(Class | A=y, B=y)",
    "P(Class, A, B)",
    "P(Third | A=y, B=y, C=y)",
    "P(A | A=y, B=y)",
    "P(A=y or A=n | B=y, C=y)",
    "P(A=y, A=n | B=y)",
    "P(A | B=y or C=y, Class != c3)",
    "top 5 P(Class, C | A=y, B=y)",
    "argmax P(A, B | C=y)",
    "P(A=y | B=y, C)",
    "P(A=y | Class)",
]


def many_classes():
    """120 classes of unlike sizes. In each, a third of the cases have Third=y."""
    random = np.random.default_rng(0)
    return [
        ((*features, third, f"c{label}"), int(count) * times)
        for label in range(120)
        for features, count in zip(product("yn", repeat=3), random.integers(1, 300, 8), strict=True)
        for third, times in (("y", 1), ("n", 2))
    ]


def one_row_each(classes):
    """Each class has one configuration, so most entries are 0 or, if smoothed, as small as α."""
    random = np.random.default_rng(1)
    rows = [((*random.choice(["y", "n"], 4), f"c{at}"), int(random.integers(1, 9))) for at in range(classes)]
    return table_of(NAMES, rows)


ROWS = many_classes()
TABLE = table_of(NAMES, ROWS)


def naive_bayes(table, **settings):
    return fit(table, Settings(**settings))["naive_bayes"]


def asked(model, text):
    return answer(model, parse(text, model.schema))


def posterior_of_first_class():
    """P(Class=c0 | A=y, B=y, C=y), from the definition."""
    scores = []
    for start in range(0, len(ROWS), 16):
        rows = ROWS[start : start + 16]
        total = sum(count for _, count in rows)
        likelihoods = [Fraction(sum(count for x, count in rows if x[at] == "y"), total) for at in range(3)]
        scores.append(total * math.prod(likelihoods))
    return scores[0] / sum(scores)


def assert_close(found, exact):
    """To 11 digits however small, with 0 and 1 kept and no other fraction that could be written out."""
    for p, truth in zip(found, exact, strict=True):
        assert p == truth if truth in (0, 1) else abs(p - truth) * 10**11 < truth
        assert p in (0, 1) or long_fraction_text(p) is None


def assert_answers_agree(table, alpha, texts):
    in_floats, exactly = (naive_bayes(table, alpha=alpha, always_exact=each) for each in (False, True))
    for text in texts:
        found, exact = asked(in_floats, text), asked(exactly, text)
        if isinstance(exact, Probability):
            assert_close([found.value], [exact.value])
        else:
            assert np.array_equal(found.columns, exact.columns), text
            assert_close(found.probabilities, exact.probabilities)


@pytest.mark.parametrize("alpha", [0, Fraction(1, 2)])
def test_answers_agree_with_exact_arithmetic(alpha):
    assert_answers_agree(TABLE, alpha, QUERIES)


@pytest.mark.parametrize("alpha", [0, TINY])
def test_zeros_stay_zeros_and_tiny_probabilities_stay_tiny(alpha):
    texts = [text for text in QUERIES if not text.startswith(("top", "argmax"))]
    assert_answers_agree(one_row_each(101), alpha, texts)


@pytest.mark.slow
def test_ten_thousand_classes():
    assert_answers_agree(one_row_each(10_000), 1, ["P(Class | A=y, B=y)", "P(A, B | C=y)", "top 3 P(Class, A | B=y)"])


@pytest.mark.slow
def test_only_impossible_evidence_is_undefined():
    table = table_of(
        NAMES, [((*"yyyy", f"c{at}"), at + 1) for at in range(101)], [*["yn"] * 4, [f"c{at}" for at in range(101)]]
    )
    text = "P(Class=c0 | A=n, B=n, C=n)"
    assert isinstance(asked(naive_bayes(table), text), Undefined)
    assert_answers_agree(table, TINY, [text])


def test_a_hundred_classes_are_exact():
    assert asked(naive_bayes(table_of(NAMES, ROWS[:1600])), "P(Third=y | A=y, B=y)").value == Fraction(1, 3)


def test_beliefs():
    third, label = marginals(naive_bayes(TABLE), [3, 4], parse_events("A=y, B=y, C=y", TABLE))
    assert_close([*third, label[0]], [Fraction(1, 3), Fraction(2, 3), posterior_of_first_class()])


def test_samples_follow_the_model_within_the_evidence():
    boxes = boxes_of(parse_events("A=y or B=y", TABLE), TABLE)
    a, b, _, third, label = condition(naive_bayes(TABLE), boxes).sample(20_000, np.random.default_rng(0))
    assert not (a & b).any()
    assert np.mean(third == 0) == pytest.approx(1 / 3, abs=0.015)
    exact = asked(naive_bayes(TABLE, always_exact=True), "P(Class | A=y or B=y)").probabilities.floats()
    assert np.bincount(label) / 20_000 == pytest.approx(exact, abs=0.003)


def test_a_float_that_lands_on_a_half_is_not_given_as_a_fraction():
    table = table_of(["A", "Class"], [(("y" if at < 2 else "n", f"c{at}"), 1) for at in range(128)])
    models, query = fit(table, Settings(), without=["joint", "independent"]), parse("P(Class=c0 | A=y)", table)
    results = answers(models, query)
    record, text = str(printing.answer_records(results, {}, {})), printing.answers_text(query, results, {})
    for shown in (record, text, solutions.as_text(solve(models["naive_bayes"], query))):
        assert "0.5" in shown
        assert "1/2" not in shown


def test_a_tie_survives_rounding():
    """The two large classes differ in their scores for A and B, and C makes up for it exactly."""
    big = 10**5
    tied = [((*"yyyy", "one"), 18 * big), ((*"nnny", "one"), 9 * big), ((*"yyyy", "two"), 8 * big)]  # 27 · (2/3)³ = 8
    best = asked(naive_bayes(table_of(NAMES, [*ROWS, *tied])), "argmax P(Class, C | A=y, B=y)")
    assert [best.values(row) for row in best.best()] == [("one", "y"), ("two", "y")]


def test_a_tie_survives_a_long_sum_of_logarithms():
    """Two classes have the same 600 factors in opposite orders, and no other class is possible."""
    features = [f"F{at}" for at in range(600)]
    rows = [((*"y" * 600, name), 1) for name in ("one", "two")]
    rows += [((*"n" * 300, *"y" * 300, "one"), 10**30), ((*"y" * 300, *"n" * 300, "two"), 10**30)]
    rows += [((*"n" * 600, name), 7 * 10**30) for name in ("one", "two", *(f"c{at}" for at in range(100)))]
    model, evidence = naive_bayes(table_of([*features, "Class"], rows)), ", ".join(f"{each}=y" for each in features)
    best = asked(model, f"argmax P(Class | {evidence})")
    assert [best.values(row) for row in best.best()] == [("one",), ("two",)]
    assert asked(model, f"P(F0 | {evidence})").probabilities[0] == 1


@pytest.mark.parametrize("also", ["", ", Class"])
def test_a_completion_among_countless_ties_finds_the_first_in_alphabetical_order(also):
    features = [f"F{at}" for at in range(40)]
    rows = [
        ((*("abc"[code % (2 + at % 2)] for at in range(40)), f"c{label}"), 1)
        for label in range(101)
        for code in range(6)
    ]
    assert_answers_agree(table_of([*features, "Class"], rows), 0, [f"argmax P({', '.join(features)}{also})"])


def test_the_worked_solution_lumps_the_classes_that_it_does_not_show():
    text = solutions.as_text(solve(naive_bayes(TABLE), parse("P(Class=c0 | A=y, B=y, C=y)", TABLE)))
    assert "the other 70 terms" in text
    assert f"{float(posterior_of_first_class()):.4g}" in text


@pytest.mark.parametrize(("alpha", "ending"), [(0, " 0"), (Fraction(1, 10**30), "e-32")])
def test_the_working_of_a_complement_keeps_a_zero_or_a_tiny_result(alpha, ending):
    classes = [f"c{at}" for at in range(101)]
    table = table_of(NAMES, [((*"yyyy", name), at + 1) for at, name in enumerate(classes)], [*["yn"] * 4, classes])
    text = solutions.as_text(solve(naive_bayes(table, alpha=alpha), parse("P(not A=y)", table)))
    assert text.rstrip().endswith(ending)


def leave_room_for_one_part(monkeypatch):
    """Of an event, in logarithms. The model's own tables are not counted."""
    monkeypatch.setattr("nbexplorer.core.models.naive_bayes._BYTES_PER_PARAMETER", 0)
    monkeypatch.setattr(budget, "MEMORY", 10_000)


def test_the_api_is_exact_unless_asked(monkeypatch):
    models = nbexplorer.fit(pd.DataFrame([[*x, count] for x, count in ROWS], columns=[*NAMES, "count"]))
    text, expected = "P(Class=c0 | A=y, B=y, C=y)", posterior_of_first_class()
    assert models.query(text).loc["naive_bayes", "fraction"] == expected

    leave_room_for_one_part(monkeypatch)
    with pytest.raises(LimitError, match="exact sum"):
        models.query(text)
    assert models.query(text, exact=False).loc["naive_bayes", "fraction"] == asked(naive_bayes(TABLE), text).value


def test_too_many_classes_times_parts_are_refused(monkeypatch):
    leave_room_for_one_part(monkeypatch)
    with pytest.raises(LimitError, match=r"memory.*Simplify the event"):
        answers(fit(TABLE, Settings()), parse("P(A=y or B=y)", TABLE))
