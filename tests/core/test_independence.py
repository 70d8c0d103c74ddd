"""A ⊥ B | C and argmax P(* | …), from the answer to every place that a query goes."""

import itertools
import json
from collections import defaultdict
from dataclasses import replace

import pytest

from nbexplorer.api.answers import answers_frame
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query.answers import Undefined, answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import arc_edits, clicks
from nbexplorer.core.study.state import Study
from nbexplorer.io.project import queries
from nbexplorer.present.answers import kept_sheet
from nbexplorer.present.handout import handout
from nbexplorer.present.practice_subjects import CountSubject
from tests.networks import BURGLARY, distribution_of, random_network
from tests.tables import sample, table_of

SPAM = sample("spam")


def asking(text, data=SPAM):
    return Study.of(data).asking(parse(text, data))


def verdicts(text, data=SPAM):
    return {key: each.holds for key, each in answers(fit(data, Settings()), parse(text, data)).items()}


def are_independent(distribution, first, second, given):
    def summed(*variables):
        sums = defaultdict(int)
        for x, p in distribution.items():
            sums[tuple(x[at] for at in variables)] += p
        return lambda x: sums[tuple(x[at] for at in variables)]

    abc, ac, bc, c = summed(*first, *second, *given), summed(*first, *given), summed(*second, *given), summed(*given)
    return all(abc(x) * c(x) == ac(x) * bc(x) for x in distribution)


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_and_the_numbers_agree_with_brute_force(seed):
    # Large, varied weights leave no independence but the graph's.
    network = random_network(seed, 5, most_parents=2, weights=range(1, 10**4), sizes=(2,))
    distribution, models, seen = distribution_of(network), fit(network, Settings()), set()
    for a, b, c, d in itertools.islice(itertools.permutations(range(5), 4), 0, None, 7):
        for sides in (([a], [b], []), ([a], [b], [c]), ([a, d], [b], [c]), ([a], [b], [c, d])):
            first, second, given = (", ".join(f"V{at}" for at in side) for side in sides)
            found = answers(models, parse(f"{first} ⊥ {second}{' | ' if given else ''}{given}", network))
            assert found["joint"].holds == found["network"].holds == are_independent(distribution, *sides)
            seen.add(found["joint"].holds)
    assert seen == {True, False}


def test_each_model_answers_by_what_it_assumes():
    assert verdicts("Free ⊥ Caps") == {"joint": False, "independent": True, "naive_bayes": False}
    assert verdicts("Free ⊥ Caps | Spam") == {"joint": False, "independent": True, "naive_bayes": True}


def test_the_joint_finds_what_holds_for_one_value_only():
    rows = [((a, b, "p"), 1) for a in "xy" for b in "xy"] + [((a, a, "q"), 1) for a in "xy"]
    table = table_of("ABC", rows)
    assert [verdicts(f"A ⊥ B | {given}", table)["joint"] for given in ("C=p", "C=q", "C")] == [True, False, False]


def test_the_joint_shows_two_probabilities_that_differ():
    study = asking("Free ⊥ Caps | Spam=N")
    note = solve(study.models["joint"], study.query).steps[0].note
    assert note.startswith("P(Free=Y | Caps=Y, Spam=N) = 0.25, but P(Free=Y | Spam=N) = 0.01887.")  # 1/4 and 1/53


def test_an_open_path_does_not_claim_a_dependence_that_the_numbers_lack():
    study = Study.of(table_of("AB", [(key, 5) for key in ("ax", "ay", "bx", "by")]))
    query = parse("A ⊥ B", study.schema)
    assert solve(study.models["joint"], query).verdict == "So they are independent."
    assert solve(study.models["naive_bayes"], query).verdict == "So they are independent only in these numbers."
    study = asking("Free ⊥ Caps")
    assert solve(study.models["naive_bayes"], study.query).verdict == "So they are possibly dependent."


def test_impossible_evidence_is_undefined():
    study = asking("Free ⊥ Caps | Spam=N, Spam=Y")
    assert all(isinstance(each, Undefined) for each in answers(study.models, study.query).values())


def test_independence_is_kept_exported_and_printed_but_not_set_as_an_exercise():
    study = asking("Free ⊥ Caps | Spam")
    row = [column.cells[0] for column in kept_sheet(study.models, [study.query], study.model).columns]
    assert row == ["Free ⊥ Caps | Spam", "dependent", "independent", "independent"]
    assert list(answers_frame(study.models, study.query, 0.95)["independent"]) == [False, True, True]
    assert handout(study, "", "", None).exercises[0].groups is None
    assert CountSubject(study).prompts() == []
    with pytest.raises(InputError, match="yes or no"):
        count_exercise(study.models, study.model, study.query)


@pytest.mark.parametrize("text", ["Free ⊥ Caps | Spam", "argmax P(* | Free=Y)"])
def test_they_are_saved_and_follow_a_rename(text):
    study = asking(text)
    assert queries.from_record(json.loads(json.dumps(queries.to_record(study.query)))) == study.query
    assert study.with_variable_renamed(1, "Big").query.variables.count("Big") == 1


@pytest.mark.parametrize(("column", "left"), [(0, "P(Caps)"), (1, "P(Free)")])
def test_removing_one_side_leaves_the_distribution_of_the_other(column, left):
    assert str(asking("Free ⊥ Caps").with_table(edits.remove_variable(SPAM, column)).query) == left


def test_a_star_follows_clicks_and_edits():
    study = clicks.most_probable_explanation(asking("P(Spam | Free=Y)"))
    assert (str(study.query), study.query.asked) == ("argmax P(* | Free=Y)", ("Caps", "Spam"))
    assert clicks.click(study, 0, 0).query.asked == ("Free", "Caps", "Spam")
    edited = replace(study, kept=(study.query,)).with_table(edits.remove_variable(SPAM, 1))
    assert edited.kept[0].asked == ("Spam",)


def test_the_most_probable_explanation_is_the_best_whole_configuration():
    calls = {x: p for x, p in distribution_of(BURGLARY).items() if x[3:] == ("y", "y")}
    study = asking("argmax P(* | J=y, M=y)", BURGLARY)
    assert answers(study.models, study.query)["network"].values(0) == max(calls, key=calls.get)[:3]


def test_an_arc_that_changes_no_number_is_not_called_dependence():
    study = arc_edits.add(Study.of(BURGLARY), ("B", "E"))
    models, query = fit(study.data, Settings()), parse("B _|_ E", study.data)
    found = answers(models, query)
    assert (found["joint"].holds, found["network"].holds) == (True, False)
    assert "the graph allows dependence, but these numbers have none" in found["network"].reason
    assert solve(models["network"], query).verdict == "So they are independent only in these numbers."
    assert not answers(models, parse("B _|_ A", study.data))["network"].holds_in_numbers_only
