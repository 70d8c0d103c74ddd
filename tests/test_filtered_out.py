"""Evidence that the filter rules out has no answer, however the models are smoothed."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.analysis.network import beliefs
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.settings import BETA
from nbexplorer.core.query.answers import Undefined, answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.state import Study
from nbexplorer.io.tables import ReadOptions, read
from nbexplorer.present.answers import report

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
REASON = "The filter Sex=f rules out this evidence. Remove the filter, or that evidence."


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(1)
    values = {"Sex": ["f", "m"], "Town": ["east", "west", "north"], "Ill": ["yes", "no"]}
    frame = pd.DataFrame({name: random.choice(own, 200) for name, own in values.items()})
    return frame.assign(Age=random.uniform(1, 80, 200).round(1))


def study_of(people, where, smoothing=1):
    study = Study.of(read(people, ReadOptions(keep_numbers=True)).table, "Ill")
    amount = Fraction(smoothing)
    settings = replace(BETA.set_to(study.settings, amount), alpha=amount, arcs=(("Sex", "Ill"),))
    return replace(study, settings=settings, unshown=frozenset()).with_filter(where)


@pytest.mark.parametrize("smoothing", [0, 1])
@pytest.mark.parametrize("text", ["P(Ill | Sex=m)", "argmax P(* | Sex != f)", "Ill _|_ Town | Sex=m"])
def test_every_model_gives_the_filter_as_its_reason_and_offers_no_smoothing(people, smoothing, text):
    study = study_of(people, "Sex=f", smoothing)
    query = parse(text, study.schema)
    assert list(answers(study.models, query).values()) == [Undefined(REASON)] * 4
    found = report(study.models, query, "joint")
    assert (found.notes, found.remedies) == (REASON, [])
    for model in study.models.values():
        solution = solve(model, query)
        assert (solution.steps[-1].note, solution.offers_smoothing) == (REASON, False)
    with pytest.raises(UndefinedError, match=REASON):
        beliefs(study.models, query.given)


@pytest.mark.parametrize(
    ("where", "ruled_out", "allowed"),
    [
        ("Sex=f or Town=east", "Sex=m, Town=west", "Sex=m"),
        ("Sex=f, Town != east", "Sex=m or Town=east", "Sex=m or Town=west"),
        ("Age < 18", "Age=18", "Age=17.9"),
        ("Age < 18", "Age > 40.5", "Age=3"),
        ("Age != 30", "Age=30", "Age=70"),
        ("not (Age >= 18 and Sex=m)", "Age=50, Sex=m", "Age=50"),
    ],
)
def test_only_what_no_case_could_have_is_ruled_out(people, where, ruled_out, allowed):
    study = study_of(people, where)
    found = report(study.models, parse(f"P(Ill | {ruled_out})", study.schema), "joint")
    assert (found.notes.startswith("The filter"), found.cuts_bins) == (True, False)
    assert not report(study.models, parse(f"P(Ill | {allowed})", study.schema), "joint").notes


def test_a_filter_keeps_its_meaning_when_its_bin_is_gone(people):
    study = study_of(people, "")
    gone = parse("P(Ill | Age=1)", study.schema).given[0]
    study = replace(study, where=(replace(gone, values=("11 to <33",)),))
    results = [answers(study.models, parse(f"P(Ill | Age={age})", study.schema)) for age in (10, 11, 32, 33)]
    assert [isinstance(each["naive_bayes"], Undefined) for each in results] == [True, False, False, True]


def test_a_group_that_is_filtered_out_has_no_row(people):
    study = study_of(people, "Town != east")
    for answer in answers(study.models, parse("P(Ill=yes | Town)", study.schema)).values():
        assert {answer.values(row) for row in range(len(answer))} == {("west",), ("north",)}


def test_the_command_line_and_the_api_say_so(people, tmp_path, capsys):
    from nbexplorer.cli import main

    people.to_csv(path := tmp_path / "people.csv", index=False)
    main(["query", str(path), "P(Ill=yes | Sex=m)", "--where", "Sex=f", "--alpha", "1"])
    assert REASON in " ".join("".join(capsys.readouterr()).split())
    result = nbexplorer.fit(people, where="Sex=f", class_variable="Ill", alpha=1).query("P(Ill=yes | Sex=m)")
    assert list(result.undefined) == [REASON] * 3
