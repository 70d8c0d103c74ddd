"""The working says where an answer rests on a row with no cases, or on entries that were not given."""

import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

from nbexplorer.core.explain.solution import StatedNumber
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import entry_edits, network_edits
from nbexplorer.core.study.state import Study
from nbexplorer.io.export import solutions
from tests.networks import BURGLARY, distribution_of, network_of, random_network
from tests.tables import table_of

# No case has A=n with B=n.
UNSEEN = table_of("ABCD", [(tuple(x), 2) for x in ("yyyy", "yynn", "ynyn", "nyny", "nyyy")])
STUDY = Study.of(UNSEEN).with_arcs([("A", "C"), ("B", "C"), ("C", "D")])


def working(study, text, model="network"):
    return solve(study.models[model], parse(text, study.schema))


@pytest.mark.parametrize(
    "query", ["P(C=y | A=n, B=n)", "P(D=y)", "P(A | D=y)", "P(C | A, B)", "argmax P(A, B | C=y)", "P(A=y | B=n, C=y)"]
)
def test_a_row_with_no_cases_is_named_and_smoothing_offered(query):
    solution = working(STUDY, query)
    assert solution.steps[0].note.startswith("P(C | A=n, B=n) has no cases")
    assert "Set smoothing α above 0" in solution.steps[0].note
    assert solution.offers_smoothing
    assert all("has no cases" in write(solution) for write in solutions.FORMATS.values())


@pytest.mark.parametrize("query", ["P(C | A=y)", "P(A)", "P(C=y, B=y)", "P(D | C=y)", "P(D | C, A=n, B=n)"])
def test_a_row_that_makes_no_difference_is_passed_over(query):
    solution = working(STUDY, query)
    assert "no cases" not in solutions.as_text(solution)
    assert not solution.offers_smoothing


def test_a_smoothed_row_still_has_no_cases():
    solution = working(replace(STUDY, settings=replace(STUDY.settings, alpha=F(1))), "P(D=y)")
    assert "has no cases, so the smoothing alone" in solution.steps[0].note
    assert not solution.offers_smoothing


def test_an_elimination_counts_its_rows_with_no_cases():
    table = table_of("ABCDEFG", [(tuple("yyyyyyy"), 1), (tuple("nnnnnnn"), 1)])
    text = solutions.as_text(working(Study.of(table).with_arcs([(name, "G") for name in "ABCDEF"]), "P(G=y)"))
    assert "variable elimination" in text
    assert "and 59 more rows have no cases" in text


@pytest.mark.parametrize("seed", range(25))
def test_a_placeholder_that_changes_the_answer_is_always_named(seed):
    network, chance = random_network(seed, 5, weights=range(1, 100), sizes=(2,)), random.Random(seed)
    asked, first, second = chance.sample(range(5), 3)

    def by_brute_force(network):
        within = {x: p for x, p in distribution_of(network).items() if (x[first], x[second]) == ("a", "b")}
        return sum(p for x, p in within.items() if x[asked] == "a") / sum(within.values())

    for variable, rows in enumerate(network.tables):
        blank = entry_edits.make_uniform(network, [(variable, chance.randrange(len(rows)))])
        text = solutions.as_text(working(Study.of(blank), f"P(V{asked}=a | V{first}=a, V{second}=b)"))
        assert f"typed over in the table of V{variable}." in text or by_brute_force(blank) == by_brute_force(network)


def test_computed_entries_are_not_called_given():
    study = Study.of(network_edits.reverse_arc(BURGLARY, 2, 3))
    solution = working(study, "P(B=y | J=y, M=y)")
    tokens = [token for step in solution.steps for line in step.equations for token in line]
    as_given = {
        BURGLARY.names[each.variable] for each in tokens if isinstance(each, StatedNumber) and "as given" in each.about
    }
    assert as_given == {"B", "E", "M"}
    for model in study.models:
        assert "not typed, in the tables of A and J." in working(study, "P(B=y | M=y)", model).steps[0].note
    assert "not typed" not in solutions.as_text(working(study, "P(M=y | A=y)"))


def test_a_placeholder_in_a_row_that_cannot_occur_is_passed_over():
    either = network_of(
        T=("yn", "", ["0.1 0.9"]),
        L=("yn", "", ["0.2 0.8"]),
        E=("yn", "TL", ["1 0", "1 0", "1 0", "0 1"]),
        X=("yn", "E", ["0.9 0.1", "0.2 0.8"]),
    )
    turned = network_edits.reverse_arc(either, 1, 2)
    assert "p" in turned.marks[1]  # for T=y with E=n
    study = Study.of(turned)
    for model in study.models:
        assert "Placeholders" not in solutions.as_text(working(study, "P(L=y | X=y)", model))
    possible = entry_edits.set_entries(turned, {(2, 0, 0): "0.9"})
    assert "typed over in the table of L" in solutions.as_text(working(Study.of(possible), "P(L=y | X=y)"))
