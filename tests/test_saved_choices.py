"""A project's own choices hold in the API as they do on the command line, and keywords and flags override them."""

import json
from dataclasses import replace
from fractions import Fraction

import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.models import Settings
from nbexplorer.core.study.assignment_plan import AssignmentPlan
from nbexplorer.core.text.settings import Trial, WordOptions
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.io import project
from nbexplorer.io.samples import first_text, samples
from tests.paper import pages_of

SPAM = samples()["spam"]
TOOTHACHE = "Ache,Catch,Cavity,Probability\n" + "\n".join(
    f"{ache},{catch},{cavity},{p}"
    for (ache, catch, cavity), p in zip(
        ["yyy", "yny", "nyy", "nny", "yyn", "ynn", "nyn", "nnn"],
        [0.2, 0.01, 0.02, 0.1, 0.03, 0.14, 0.2, 0.3],
        strict=True,
    )
)


@pytest.fixture
def saved(tmp_path):
    def save(study=SPAM.study, text=None):
        project.save(project.Project(study, text=text), tmp_path / "work.nbx")
        return tmp_path / "work.nbx"

    return save


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_fit_takes_a_projects_settings_and_keywords_override_them(saved):
    own = Settings("Free", Fraction(2), Fraction(1), smooth_prior=True, arcs=(("Free", "Caps"),))
    path, query = saved(replace(SPAM.study, settings=own)), "P(Free=Y | Caps=N, Spam=Y)"
    stated = {"class_variable": "Free", "alpha": 2, "joint_alpha": 1, "smooth_prior": True, "arcs": "Free->Caps"}
    assert nbexplorer.fit(path).query(query).equals(nbexplorer.fit(SPAM.path, **stated).query(query))
    changes = {"alpha": 0, "smooth_prior": False}
    assert (
        nbexplorer.fit(path, **changes).query(query).equals(nbexplorer.fit(SPAM.path, **stated | changes).query(query))
    )


def test_a_keyword_takes_a_projects_normal_curves_away(saved):
    path = saved(samples()["fruit"].study)
    assert len(nbexplorer.fit(path).table("curves"))
    assert nbexplorer.fit(path, gaussian=[]).table("curves").empty


def test_a_projects_folds_and_test_file_validate_it(saved, printed):
    study = replace(SPAM.study, settings=replace(SPAM.study.settings, folds=3, seed=5))
    expected = nbexplorer.fit(SPAM.path).cross_validate(3, seed=5)
    assert nbexplorer.fit(saved(study)).cross_validate().equals(expected)
    path = saved(replace(study, test_file=HeldOutFile("new.csv", b"Free,Caps,Spam\nY,Y,Y\nN,N,Y\n")))
    found = nbexplorer.fit(path).table("validation")["accuracy"].tolist()
    assert found == [row["accuracy"] for row in printed("export", path, "validation")] == [0.5, 0, 0.5]


def test_fit_text_takes_a_projects_settings_and_keywords_override_them(saved):
    part = first_text()
    study = replace(part.study, model="bernoulli", alpha=Fraction(3), words=WordOptions(ngrams=2), trial=Trial(4, 0, 2))
    path, corpus = saved(text=replace(part, study=study)), nbexplorer.load_sample("subject_lines")
    stated, message = {"model": "bernoulli", "alpha": 3, "ngrams": 2}, "free meeting now"
    own, same = nbexplorer.fit_text(path), nbexplorer.fit_text(corpus, **stated)
    assert own.predict(message).equals(same.predict(message))
    assert own.cross_validate().equals(same.cross_validate(4, seed=2))
    other = nbexplorer.fit_text(corpus, **stated | {"ngrams": 1})
    assert nbexplorer.fit_text(path, ngrams=1).predict(message).equals(other.predict(message))


@pytest.mark.slow
def test_a_projects_assignment_is_set_again_without_naming_anything(saved, printed, tmp_path):
    plan = AssignmentPlan((SPAM.study.query,), "naive_bayes", "Week 3", "A filter.", ("Ann", "Bo"), seed=7)
    path = saved(replace(SPAM.study, assignment=plan))
    query = str(plan.questions[0])
    expected = nbexplorer.fit(SPAM.path).exercises(query, students=2, seed=7)
    assert nbexplorer.fit(path).exercises() == expected == printed("exercises", path)
    assert printed("exercises", path, "--students", 3, "--seed", 1) == printed(
        "exercises", SPAM.path, query, "--students", 3, "--seed", 1
    )
    nbexplorer.fit(path).save_exercises(tmp_path / "week.pdf")
    assert pages_of(tmp_path / "week.pdf")[1].startswith("Week 3 Sheet 2 Bo A filter.")
    (answers := tmp_path / "answers.csv").write_text(
        f"Name,Q1\nBo,{expected[1]['questions'][0]['answer']['probability']}"
    )
    marks = printed("mark", path, "--answers", answers)
    assert [(row["student"], row["correct"]) for row in marks] == [("Ann", False), ("Bo", True)]


def test_an_assignments_questions_follow_renames():
    study = replace(SPAM.study, assignment=AssignmentPlan((SPAM.study.query,)))
    study = study.with_variable_renamed(0, "Gratis").with_value_renamed(0, "Y", "yes")
    assert str(study.assignment.questions[0]) == "P(Spam=Y | Gratis=yes, Caps=N)"


def test_probabilities_are_marked_by_the_model_that_they_are(tmp_path, printed):
    (path := tmp_path / "joint.csv").write_text(TOOTHACHE)
    query, answer = "P(Cavity=y | Ache=y, Catch=y)", "20/23"
    assert printed("check", path, query, answer)["correct"]
    assert not printed("check", path, query, answer, "--model", "naive_bayes")["correct"]
    assert nbexplorer.fit(pd.read_csv(path).rename(columns={"Probability": "Count"})).check(query, answer)["correct"]
    assert printed("check", samples()["alarm"].path, str(samples()["alarm"].study.query), "0.284")["correct"]
