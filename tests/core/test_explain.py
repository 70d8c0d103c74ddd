"""Worked solutions are read as a student would read them: from the printed text."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbexplorer.core.basics.formats import working_text
from nbexplorer.core.explain.notation import Notation
from nbexplorer.core.explain.solution import (
    Gap,
    Number,
    Sigma,
    Sign,
    StatedNumber,
    Symbol,
    WorkedFraction,
    is_zero,
    parts,
)
from nbexplorer.core.explain.solution import sides_of as sides
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import Undefined, answer
from nbexplorer.core.query.parser import parse
from nbexplorer.io.export import solutions
from nbexplorer.present.answers import report
from tests import reference
from tests.tables import cases, queries, random_table, sample, table_of

SMALL_COUNTS = st.sampled_from([0, 1, 1, 2, 3, Fraction(1, 2)]).map(Fraction)


def evaluate(side, model):
    """The value of a side as it is printed. A P(…) is asked as a query; other words have no value."""

    def term(token):
        if isinstance(token, Sign):
            return {"·": "*", "−": "-", "÷": "/", "+": "+", "(": "(", ")": ")"}[token.value]
        if isinstance(token, Symbol):
            return repr(answer(model, parse(token.text, model.schema)).value)
        if isinstance(token, Number | StatedNumber):
            return repr(token.value)
        above, below = (re.sub(r"[\d.]+", r"Fraction('\g<0>')", text).replace("×", "*") for text in parts(token))
        return f"(({above}) / ({below}))"

    words = [token.text for token in side if isinstance(token, Symbol)]
    if any(isinstance(token, Sigma) for token in side):
        return None
    if not all(text.startswith("P(") and "more" not in text and "evidence" not in text for text in words):
        return None
    if any(isinstance(answer(model, parse(text, model.schema)), Undefined) for text in words):
        return None  # a table has rows even for parents that never occur together
    return eval(" ".join(map(term, side)), {"Fraction": Fraction})


@pytest.mark.slow
@settings(max_examples=150)
@given(st.data(), st.sampled_from(["", "", "argmax ", "top 2 "]))
def test_every_step_holds_and_the_last_gives_the_answer(data, ranking):
    case = data.draw(cases(SMALL_COUNTS))
    text, asked, event, evidence = data.draw(queries(case))
    ranking = ranking if asked else ""
    for model, distribution in zip(case.models.values(), case.expected, strict=True):
        query = parse(ranking + text, model.schema)
        solution, expected = solve(model, query), reference.conditional(distribution, asked, event, evidence)
        assert solution.undefined == (expected is None) == isinstance(answer(model, query), Undefined)
        results = []
        for equation in (each for step in solution.steps for each in step.equations):
            values = {evaluate(side, model) for side in sides(equation)} - {None}
            assert len(values) == 1, solutions.inline(equation)
            results += values
            for token in equation:
                if isinstance(token, WorkedFraction):
                    assert (
                        Fraction(
                            int(case.models.table.units[token.rows(case.models.table)].sum()), case.models.table.scale
                        )
                        == token.estimate.count
                    )
        if expected and not asked:
            assert results[-1] == expected[()]
        elif ranking and expected:
            assert results[-len(solution.steps[-1].equations)] == max(expected.values())
        elif expected and len(expected) <= 64:
            assert set(expected.values()) <= set(results)


def worked(table, text, model="naive_bayes", **settings):
    return solve(fit(table, Settings(**settings))[model], parse(text, table))


def test_the_spam_example():
    assert solutions.as_text(worked(sample("spam"), "P(Spam=Y | Free=Y, Caps=N)")).splitlines()[1:] == [
        "P(Spam | evidence) = P(Spam) · P(evidence | Spam) ÷ P(evidence)",
        "1. Score each class: its prior times one factor per feature (chain rule, Naive Bayes assumption)",
        "   P(Spam=Y) · P(Free=Y | Spam=Y) · P(Caps=N | Spam=Y) = 47/100 · 25/47 · 7/47 = 7/188 ≈ 0.03723",
        "   P(Spam=N) · P(Free=Y | Spam=N) · P(Caps=N | Spam=N) = 53/100 · 1/53 · 49/53 = 49/5300 ≈ 0.009245",
        "2. Add the scores (total probability)",
        "   P(Free=Y, Caps=N) = 7/188 + 49/5300 = 5789/124550 ≈ 0.04648",
        "3. Divide (Bayes' rule)",
        "   P(Spam=Y | Free=Y, Caps=N) = (7/188) ÷ (5789/124550) = 1325/1654 ≈ 0.8011",
        "0.03723 > 0.009245, so predict Spam=Y.",
    ]


def test_rules_are_named_and_smoothing_is_visible():
    text = solutions.as_text(worked(sample("spam"), "P(Free=Y or not Caps=Y)", alpha=Fraction(1)))
    for words in ("chain rule", "Naive Bayes assumption", "(union)", "(complement)", "(25 + 1)/(47 + 1 × 2)"):
        assert words in text


def test_folding_keeps_the_zero_that_makes_an_answer_undefined():
    names = [f"F{i}" for i in range(30)]
    table = table_of([*names, "C"], [("a" * 30 + "p", 1), ("a" * 29 + "bp", 0)])
    evidence = ", ".join(f"{name}=a" for name in names[:-1])
    (equation,) = worked(table, f"P(C=p | {evidence}, F29=b)").folded().steps[0].equations
    assert sum(map(is_zero, equation)) == 1
    assert [token.text for token in equation if isinstance(token, Gap)] == ["28 more", "24 more"]


def test_a_sum_over_many_classes_is_lumped_and_still_exact():
    table = random_table(variables=3, rows=2000, values=80)
    model = fit(table, Settings("F0"))["naive_bayes"]
    query = parse("P(F1=v3)", table)
    last = solve(model, query).steps[-1].equations[-1]
    assert evaluate(sides(last)[1], model) == answer(model, query).value


def test_users_text_stays_text():
    solution = worked(table_of(["R&D", "C"], [(("50%_a", "<b>"), 1)]), 'P(C="<b>" | "R&D"="50%_a")')
    latex, markdown = solutions.as_latex(solution), solutions.as_markdown(solution)
    assert not re.search(r"(?<!\\)[&%_<>]", latex)
    assert not re.search(r"(?<!\\)[&_<>]", markdown)
    assert r"50\%\_a" in latex


def test_a_rounded_number_is_never_said_to_be_equal():
    last = worked(sample("titanic"), "P(Survived=Yes | Class=2nd, Sex=Male, Age=Child)").steps[-1].equations[0]
    assert "≈ 0.00221852 ÷ 0.00464257 ≈" in solutions.inline(last)


def lines(table, text, **settings):
    return [line.strip() for line in solutions.as_text(worked(table, text, **settings)).splitlines()[1:]]


def test_an_entry_of_a_table_takes_one_step():
    solution = worked(sample("tennis"), "P(Wind=strong | Play=no)", alpha=Fraction(1))
    ((equation,),) = (step.equations for step in solution.steps)
    assert solutions.inline(equation) == "P(Wind=strong | Play=no) = (3 + 1)/(5 + 1 × 2) = 4/7 ≈ 0.5714"
    assert equation[2].about.endswith("Smoothing adds 1 to the count, and 2 to the total because Wind has 2 values")


def test_evidence_that_the_graph_blocks_is_dropped_first():
    found = lines(sample("tennis"), "P(Wind=strong | Outlook=sunny, Play=no)")
    assert found[1::2] == [
        "P(Wind=strong | Outlook=sunny, Play=no) = P(Wind=strong | Play=no)",
        "P(Wind=strong | Play=no) = 3/5 = 0.6",
    ]


def test_a_sum_over_the_joint_lists_its_terms():
    found = lines(sample("spam"), "P(Free=Y)", model="joint")
    assert found[2] == "P(Free=Y) = 20/100 + 1/100 + 5/100 + 0/100 = 26/100 = 13/50 = 0.26"


def test_a_worked_completion_ranks_by_probability_and_ties_share_a_rank():
    table = table_of("A", [("w", 1), ("x", 3), ("y", 5), ("z", 3)])
    ranks = [line.split(" = ")[0] for line in lines(table, "top 4 P(A)", model="joint")[-4:]]
    assert ranks == ["Rank 1: P(A=y)", "Rank 2: P(A=x)", "Rank 2: P(A=z)", "Rank 4: P(A=w)"]
    assert lines(table, "argmax P(A)")[-1] == "So the answer is A=y."
    assert lines(table, "argmax P(A | A != y)")[-1] == "These are equally probable, so the answer is a tie."


def test_a_value_that_starts_with_a_sign_is_quoted_in_sentences():
    table = table_of(["age", "C"], [(("<=30", "p"), 1), ((">30", "q"), 1)])
    assert 'no case has age="<=30" with C=q' in lines(table, 'P(C=q | age="<=30", C=q)')[-1]


TENNIS = "P(no | sunny, cool, high, strong)"


def test_the_m_estimate_is_worked_in_mitchells_form():
    found = lines(sample("tennis"), TENNIS, m_estimate=Fraction(3))
    assert "= 5/14 · (3 + 3 × 1/3)/(5 + 3) · (1 + 3 × 1/3)/(5 + 3) · (4 + 3 × 1/2)/(5 + 3) ·" in "".join(found)
    no = Fraction(5, 14) * Fraction(4, 8) * Fraction(2, 8) * Fraction(11, 16) * Fraction(9, 16)
    yes = Fraction(9, 14) * Fraction(3, 12) * Fraction(4, 12) * Fraction(9, 24) * Fraction(9, 24)
    assert f"= {no / (no + yes)} ≈" in found[-2]


@pytest.mark.parametrize(
    ("notation", "ending"),
    [
        (Notation.FRACTIONS, "= 5/14 · 3/5 · 1/5 · 4/5 · 3/5 = 18/875"),
        (Notation.BOTH, "= 5/14 · 3/5 · 1/5 · 4/5 · 3/5 = 18/875 ≈ 0.02057"),
        (Notation.DECIMALS, "≈ 0.3571 · 0.6 · 0.2 · 0.8 · 0.6 ≈ 0.02057"),
    ],
)
def test_each_notation(notation, ending):
    table = sample("tennis")
    solution = solve(fit(table, Settings())["naive_bayes"], parse(TENNIS, table), notation)
    assert solutions.inline(solution.steps[0].equations[0]).endswith(ending)
    assert solution.verdict == "0.02057 > 0.005291, so predict Play=no."


def test_a_close_verdict_has_digits_enough_and_a_tie_says_so():
    close = table_of("AC", [("xp", 1_000_000), ("xq", 1_000_001), ("yq", 1)])
    assert worked(close, "P(C | A=x)").verdict == "0.5 > 0.4999995, so predict C=q."
    assert worked(table_of("AC", [("xp", 1), ("xq", 1)]), "P(C | A=x)").verdict.endswith("score 0.5, so it is a tie.")


def test_the_joints_tile_counts_out_of_the_cases_with_the_evidence():
    table = table_of("AB", [("xp", 2), ("xq", 4), ("yp", 3), ("yq", 11)])
    summary = report(fit(table, Settings()), parse("P(B=p | A=x)", table), "joint").summaries["joint"]
    assert (summary.headline, summary.detail) == ("0.3333", "2/6")


def test_features_given_their_class_are_multiplied_and_never_divided_by_its_prior():
    tennis = sample("tennis")
    query = parse("P(Outlook=sunny, Humidity=high | Play=no)", tennis)
    text = solutions.as_text(solve(fit(tennis, Settings())["naive_bayes"], query))
    assert "= 3/5 · 4/5 = 12/25 = 0.48" in text
    assert "5/14" not in text


def test_a_small_number_in_the_working_keeps_four_digits():
    assert [working_text(Fraction(n, 10**10)) for n in (11_972, 11_972_000, 20_000)] == [
        "1.197e-6",
        "0.001197",
        "0.000002",
    ]
