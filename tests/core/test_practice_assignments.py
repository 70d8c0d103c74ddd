"""Assignments, and the two commands."""

import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.given import ClassSummary, GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.assignment import assignment
from nbexplorer.core.query.parser import parse
from tests.tables import random_table, rows_of, sample, table_of

SPAM = str(Path(__file__).parents[2] / "sample_datasets" / "spam.csv")
QUERY = "P(Spam=Y | Free=Y, Caps=N)"
SCREENING = (
    (Variable("Ill", ("yes", "no")), Variable("Test", ("positive", "negative"))),
    ((), (0,)),
    (
        ((Fraction(1, 10), Fraction(9, 10)),),
        ((Fraction(4, 5), Fraction(1, 5)), (Fraction(1, 9), Fraction(8, 9))),
    ),
)


def sheets_of(data, *texts, model="naive_bayes", students=12, seed=1, **settings):
    return assignment(fit(data, Settings(**settings)), model, [parse(text, data) for text in texts], students, seed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "query", "model", "alpha"),
    [
        ("spam", QUERY, "naive_bayes", 0),
        ("spam", QUERY, "joint", 0),  # whose answer is 1 until a zero is filled
        ("spam", QUERY, "independent", 0),
        ("tennis", "P(Play=no | Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong)", "naive_bayes", 0),
        ("tennis", "P(Play=no | Outlook=overcast, Wind=strong)", "naive_bayes", 1),
    ],
)
@pytest.mark.filterwarnings("ignore:Added up the counts of repeated")
def test_each_sheet_stands_alone(name, query, model, alpha):
    """What is printed for a student is enough to get the answer, and to have each distractor recognised."""
    original = nbexplorer.fit(nbexplorer.load_sample(name), alpha=alpha)
    sheets, size = original.exercises(query, students=12, seed=3, model=model), sample(name).total
    assert len({f"{sheet['questions'][0]['answer']['probability']:.3g}" for sheet in sheets}) == 12
    for sheet in sheets:
        counts, (question,) = pd.DataFrame(sheet["counts"]), sheet["questions"]
        assert 0.65 * size <= counts["count"].sum() <= 1.35 * size
        own, truth = nbexplorer.fit(counts, class_variable=counts.columns[-2], alpha=alpha), question["answer"]
        assert own.query(query).loc[model, "fraction"] == Fraction(truth["fraction"]) not in (0, 1, Fraction(1, 2))
        options = [truth["probability"], *(each["probability"] for each in question["distractors"])]
        assert len(options) >= 4
        assert all(abs(a - b) >= 0.005 for a, b in combinations(options, 2))
        for each in question["distractors"]:
            assert own.check(query, each["probability"], model=model)["mistakes"][0]["kind"] == each["kind"]


def test_a_count_table_keeps_its_rows_and_a_list_stays_a_list():
    for sheet in sheets_of(sample("spam"), QUERY):
        assert [row for row, _ in rows_of(sheet.models.data)] == [row for row, _ in rows_of(sample("spam"))]
    for sheet in sheets_of(sample("tennis"), "P(Play | Outlook=sunny, Wind=strong)"):
        assert {count for _, count in rows_of(sheet.models.data)} == {1}
        assert [len(set(column)) for column in sheet.models.data.columns] == [3, 3, 2, 2, 2]


def test_probabilities_stay_round_and_add_up():
    for sheet in sheets_of(GivenNetwork(*SCREENING), "P(Ill=yes | Test=positive)", model="network"):
        (prior,), (ill, well) = sheet.models.data.tables
        assert all(sum(row) == 1 and (1_000 * row[0]).denominator == 1 for row in (prior, ill, well))
        assert sheet.tasks[0].probability == prior[0] * ill[0] / (prior[0] * ill[0] + prior[1] * well[0])
    joint = table_of("AB", [(("x", "u"), "3/8"), (("x", "v"), "1/8"), (("y", "u"), "1/4"), (("y", "v"), "1/4")])
    assert {sheet.models.data.total for sheet in sheets_of(joint, "P(A=x | B=u)", model="joint")} == {1}


def test_counts_by_class_stay_whole():
    summary = ClassSummary(*SCREENING, Fraction(100))
    for sheet in sheets_of(summary, "P(Ill=yes | Test=positive)", class_variable="Ill"):
        assert all(entry.count.denominator == 1 for entry in sheet.models["naive_bayes"].entries())


def test_the_seed_settles_the_sheets():
    def answers(students, seed):
        sheets = sheets_of(sample("spam"), QUERY, "argmax P(Spam | Caps=Y)", students=students, seed=seed)
        return [(task.probability, task.value) for sheet in sheets for task in sheet.tasks]

    assert answers(5, 1)[:6] == answers(3, 1) != answers(3, 2)
    assert [value for _, value in answers(1, 1)] == [None, "Y"]


@pytest.mark.slow
def test_what_cannot_be_set_says_why():
    with pytest.raises(InputError, match=r"only \d+ sheets, not 30: .* same answer"):
        sheets_of(table_of("A", [(("x",), 3), (("y",), 2)]), "P(A=x)", students=30)
    with pytest.raises(InputError, match=r"no sheet: .* 0 or 1"):
        sheets_of(sample("spam"), "P(Spam=Y | Spam=Y)")
    with pytest.raises(LimitError, match="rows"):
        sheets_of(random_table(9, 2_000), "P(Class=p)")
    with pytest.raises(InputError, match="number of students"):
        sheets_of(sample("spam"), QUERY, students=0)


def test_the_check_command(capsys):
    assert main(["check", SPAM, QUERY, "0.0372", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["correct"], printed["mistakes"][0]["kind"]) == (False, "not_normalised")
    assert printed == nbexplorer.fit(SPAM).check(QUERY, 0.0372)
    assert main(["check", SPAM, "P(Spam | Free=Y, Caps=N)", "1", "--model", "joint"]) == 0
    out, err = capsys.readouterr()
    assert out == "Right.\n"
    assert f"the question is {QUERY}" in err
    assert main(["check", SPAM, QUERY, "open('x')"]) == 1
    assert main(["check", SPAM, QUERY, "0.5", "--model", "network"]) == 1
    assert "no network yet" in capsys.readouterr().err


def test_the_exercises_command(capsys):
    arguments = ["exercises", SPAM, QUERY, "P(Free=Y)", "--students", "3", "--seed", "7"]
    assert main([*arguments, "--json"]) == 0
    sheets = json.loads(capsys.readouterr().out)
    assert sheets == nbexplorer.fit(SPAM).exercises([QUERY, "P(Free=Y)"], students=3, seed=7)
    assert main(arguments) == 0
    last = capsys.readouterr().out.split("Student 3\n")[1]
    assert f"{QUERY}: {sheets[2]['questions'][0]['answer']['probability']:.4g}" in last
