"""A class's answers, as spreadsheets and forms hold them, marked against sums done here."""

import csv
import datetime
import json
import math
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pandas as pd
import pytest
import xlsxwriter
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice import marking
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.assignment_plan import AssignmentPlan, ExportedSheets
from nbexplorer.io import project
from nbexplorer.io.project.assignment import from_record
from nbexplorer.io.samples import samples
from tests.paper import pages_of
from tests.tables import table_of

SPAM = str(samples()["spam"].path)
QUERIES = ["P(Spam=Y | Free=Y, Caps=N)", "P(Spam=Y | Caps=Y)"]
NAMES = ["Ann Lee", "Bo Wu", "=Cy/Ñ", "Di Ray"]


@cache
def sheets():
    return nbexplorer.fit(SPAM).exercises(QUERIES, students=4, seed=7)


def score(place, label, **evidence):
    """Naive Bayes by hand."""
    rows = sheets()[place]["counts"]

    def count(**values):
        return sum(row["count"] for row in rows if values.items() <= row.items())

    likelihoods = (Fraction(count(Spam=label, **{name: value}), count(Spam=label)) for name, value in evidence.items())
    return Fraction(count(Spam=label), count()) * math.prod(likelihoods)


def right(place):
    evidence = [{"Free": "Y", "Caps": "N"}, {"Caps": "Y"}]
    return [score(place, "Y", **each) / (score(place, "Y", **each) + score(place, "N", **each)) for each in evidence]


def typed(place):
    return [f"{float(each):.4f}" for each in right(place)]


def written(path, rows):
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "default_date_format": "d-mmm"}) as book:
        page = book.add_worksheet()
        for at, row in enumerate(rows):
            page.write_row(at, 0, row)
    return path


@pytest.fixture
def mark(tmp_path, capsys):
    """Returns each student's grades, or None if the command refuses, and what it said."""

    def run(rows, *flags, names=NAMES, ending=".csv", queries=QUERIES):
        who = ["--roster", written(tmp_path / "roster.csv", [[name] for name in names])] if names else ["--students", 4]
        answers = written(tmp_path / f"answers{ending}", rows)
        status = main(
            list(map(str, ["mark", SPAM, *queries, "--seed", 7, *who, "--answers", answers, "--json", *flags]))
        )
        out, said = capsys.readouterr()
        if status:
            return None, said
        grades = {}
        for row in json.loads(out):
            assert row["correct"] == (row["grade"] == "right")
            grades.setdefault(row["student"], []).append(
                row["mistakes"][0]["kind"] if row["mistakes"] else row["grade"]
            )
        return grades, said

    return run


RIGHT, ABSENT, UNMARKED = ["right"] * 2, ["absent"] * 2, ["unmarked"] * 2


def test_rows_come_in_any_order_and_numbers_in_any_form(mark):
    rows = [
        ["Week 3"],
        ["Q2", "Name", "Q1"],
        [f"{float(right(3)[1]):.2%}", "ray, DI", typed(3)[0].replace(".", ",")],
        [f"'{right(0)[1]}", "Ann Lee", f"{float(score(0, 'Y', Free='Y', Caps='N')):.4g}"],
        ["", "Bo Wu", f"{float(1 - right(1)[0]):.4g}"],
    ]
    grades, said = mark(rows)
    expected = [["not_normalised", "right"], ["complement", "blank"], ABSENT, RIGHT]
    assert grades == dict(zip(NAMES, expected, strict=True))
    assert said == "notice: No answers from =Cy/Ñ.\n"


def test_a_google_quiz_is_read_by_its_queries_and_not_by_its_numbering(mark):
    questions = ["2. Find P(Spam=Y|Caps=Y), to 3 digits", "3. On your sheet, what is P(Spam=Y | Caps=N, Free=Y)?"]
    headings = [each + added for each in questions for added in ("", " [Score]", " [Feedback]")]
    rows = [["Timestamp", "Username", "Total score", "1. Your name", *headings]]
    for place, name in enumerate(NAMES):
        cells = [cell for answer in typed(place)[::-1] for cell in (answer, "0.00 / 1", "")]
        rows.append(["2027/01/02 9:15:02 AM GMT", f"s{place}@school.example", "0.00 / 2", name, *cells])
    grades, said = mark(rows)
    assert grades == dict.fromkeys(NAMES, RIGHT)
    assert "as question 1 and “2. Find" in said


def test_microsoft_forms_ids_are_no_sheet_numbers_and_going_by_order_is_said(mark):
    questions = ["How likely is spam, given free and no capitals?", "And given capitals?"]
    headings = [added + each for each in questions for added in ("", "Points - ", "Feedback - ")]
    rows = [["ID", "Start time", "Email", "Name", "Total points", "What is your sheet number?", *headings]]
    for row, place in enumerate([2, 0, 3, 1], start=1):
        cells = [cell for answer in typed(place) for cell in (answer, 0, "")]
        rows.append([row, datetime.datetime(2027, 1, 2, 9, 15), "anonymous", "", 0, place + 1, *cells])
    grades, said = mark(rows, names=None, ending=".xlsx")
    assert grades == dict.fromkeys("1234", RIGHT)
    assert "“And given capitals?” as question 2, going by their order" in said


@pytest.mark.parametrize(
    ("headings", "reason"),
    [
        (["Q2", "Q1"], "“Q1” would be question 1, but it holds the answers to question 2"),
        (["2. First", "3. Second"], "No column is headed as question 1"),
        (["Q1", "Question 1"], "could each be question 1"),
        (["Q1: P(Spam=N | Free=Y, Caps=N)", "Q2"], "No column is headed as question 1"),
    ],
)
def test_columns_that_may_be_other_questions_are_refused(mark, headings, reason):
    grades, said = mark([["Name", *headings], *([name, *typed(place)] for place, name in enumerate(NAMES))])
    assert grades is None
    assert reason in said


def test_a_file_without_headings_or_students_is_refused(mark):
    assert "first row" in mark([[name, *typed(place)] for place, name in enumerate(NAMES)])[1]
    assert "no column of sheet numbers" in mark([["ID", "Q1", "Q2"], [1, *typed(0)]])[1]


def test_nobody_is_guessed(mark):
    rows = [["Name", "Sheet", "Q1", "Q2"], ["Ann Le", "", *typed(0)], ["Bo Wu", "", *typed(1)], ["bo wu", 2, 0.1, 0.2]]
    rows += [["Di Ray", 1, *typed(3)], ["", 9, *typed(3)], ["", 3, *typed(2)[0].split("."), typed(2)[1]]]
    grades, said = mark(rows)
    assert grades == dict(zip(NAMES, [ABSENT, UNMARKED, UNMARKED, ABSENT], strict=True))
    for words in ("“Ann Le” is not on the roster", "rows 3 and 4", "had sheet 4", "no sheet “9”", "too many cells"):
        assert words in said


def test_a_second_column_of_classmates_is_not_taken_for_the_students(mark):
    rows = [[name, NAMES[place - 1], *typed(place)] for place, name in enumerate(["Ann Le", *NAMES[1:]])]
    grades, said = mark([["Name", "Worked with", "Q1", "Q2"], *rows])
    assert grades is None
    assert "“Name” and “Worked with”" in said
    rows = [[name, name.upper(), *typed(place)] for place, name in enumerate(NAMES)]  # an account, and a typed name
    assert mark([["Name", "Your name", "Q1", "Q2"], *rows])[0] == dict.fromkeys(NAMES, RIGHT)


def test_on_a_roster_of_numbers_no_other_number_is_taken_for_a_student(mark):
    numbers = ["4", "7", "1", "3"]
    grades, said = mark([["Student", "Q1", "Q2"], [4, *typed(0)], [2, *typed(1)]], names=numbers)
    assert grades == dict(zip(numbers, [RIGHT, ABSENT, ABSENT, ABSENT], strict=True))
    assert "“2” is not on the roster" in said
    rows = [[place + 1, *typed(place)] for place in range(4)]
    assert mark([["Sheet", "Q1", "Q2"], *rows], names=numbers)[0] == dict.fromkeys(numbers, RIGHT)
    rows = [[place + 1, numbers[place], *typed(place)] for place in range(4)]
    assert "“ID” and “Seat”" in mark([["ID", "Seat", "Q1", "Q2"], *rows], names=numbers)[1]


def test_with_no_roster_one_name_on_two_sheets_is_reported(mark):
    rows = [["Name", "Sheet", "Q1", "Q2"], ["Ann Lee", 1, *typed(0)], ["ann lee", 3, *typed(0)], ["", 2, *typed(1)]]
    assert "“Ann Lee” handed in sheets 1 and 3" in mark([*rows, ["", 4, *typed(3)]], names=None)[1]


def test_a_decimal_comma_that_shifts_a_row_into_a_spare_column_is_noticed(mark):
    headings = ["Name", "Q1", "Q2 on your sheet", "Comments"]
    assert mark([headings, ["Bo Wu", *typed(1)[0].split("."), ""]])[0]["Bo Wu"] == UNMARKED
    assert mark([headings, ["Bo Wu", typed(1)[0], "", ""]])[0]["Bo Wu"] == ["right", "blank"]


def test_namesakes_need_their_sheet_numbers(mark):
    rows = [["Name", "Sheet", "Q1", "Q2"], ["Ann", "", *typed(0)], ["Ann", 2, *typed(1)]]
    grades, said = mark(rows, names=["Ann", "Ann"])
    assert grades == {"Ann": ABSENT, "Ann (2)": RIGHT}
    assert "2 students are called “Ann”" in said


@pytest.mark.parametrize("date", [datetime.date(2027, 3, 4), "4-Mar", "Mar-47", "3/4/2027", "04.03.2027", 46450])
def test_a_fraction_that_became_a_date_is_left_to_the_teacher(mark, date):
    grades, said = mark([["Student", "1", "2"], [1, date, typed(0)[1]]], names=None, ending=".xlsx")
    assert grades["1"] == ["unmarked", "right"]
    assert "turned into a date" in said


def test_the_zero_that_a_spreadsheet_drops_costs_no_mark(mark):
    assert [f"{float(each):.2f}" for each in (right(0)[0], right(1)[1])] == ["0.84", "0.90"]
    grades, _ = mark([["Sheet", "Q1", "Q2"], [1, 0.8, 0.5], [2, 0.5, 0.9]], names=None, ending=".xlsx")
    assert (grades["1"][0], grades["2"][1]) == ("close", "right")


def test_a_name_that_left_the_roster_costs_the_others_no_marks(mark):
    rows = [["Name", "Q1", "Q2"], *([NAMES[place], *typed(place)] for place in (0, 2))]
    grades, said = mark(rows, names=[NAMES[0], *NAMES[2:]])
    assert list(grades.values()) == [RIGHT, UNMARKED, ABSENT]
    assert "fit sheet 3, not 2" in said


def test_accents_a_full_stop_and_the_querys_name_cost_no_mark(mark):
    rows = [["Name", "Q1", "Q2"], ["Jose Garcia", f"{typed(0)[0]}.", f"{QUERIES[1]} = {typed(0)[1]}"]]
    assert mark(rows, names=["José García"])[0] == {"José García": RIGHT}
    assert mark(rows, names=["José García", "Jose García"])[0]["José García"] == ABSENT


def test_a_dropped_zero_is_not_added_to_rounding_on_the_way():
    table = table_of("AC", [("yy", 1), ("ny", 115), ("nn", 1)])
    exercise = count_exercise(fit(table, Settings()), "naive_bayes", parse("P(A=y | C=y)", table))
    assert exercise.check("0.0090").correct  # 1/116, with three decimals kept at each step
    assert marking.mark(exercise, "0.009").grade == "close"


def test_a_project_keeps_the_network_that_its_sheets_were_drawn_from(tmp_path):
    network, path = samples()["sprinkler"].study, tmp_path / "week.nbx"
    plan = AssignmentPlan((parse("P(Rain=yes | Grass=wet)", network.schema),), students=1, seed=7)
    plan = replace(plan, seed=8, exported=ExportedSheets.of(network.models, plan))
    project.save(project.Project(replace(samples()["spam"].study, assignment=plan)), path)
    answers = pd.DataFrame({"Sheet": [1], "Q1": ["0.6555"]})
    with pytest.warns(nbexplorer.ReadingNotice, match="without its later changes"):
        assert nbexplorer.fit(path).mark(answers)[0]["correct"]
    with pytest.warns(nbexplorer.ReadingNotice, match="without its later changes"):
        assert nbexplorer.fit(path).mark(answers, seed=7, multiple_choice=False)[0]["correct"]  # as they were exported
    with (
        pytest.warns(nbexplorer.ReadingNotice, match="not the sheets"),
        pytest.raises(nbexplorer.InputError, match="Rain"),
    ):
        nbexplorer.fit(path, alpha=1).mark(answers)  # a stated setting asks for sheets of the present data


def test_a_project_that_kept_only_the_sheets_answers_opens():
    assert from_record({"questions": [], "seed": 3, "handed_out": [["Ann", "0.5"]]}) == AssignmentPlan(seed=3)


@pytest.mark.parametrize(
    ("values", "answer", "grade"),
    [
        (["Y", "N"], "yes", "right"),
        (["Y", "N"], "C = No.", "wrong"),
        (["T", "F"], "True", "right"),
        (["0", "1"], "no", "right"),
        (["No", "Yes", "Maybe"], "n", "right"),
        (["Sunny", "Rain"], "sun", "right"),
        (["Sunny", "Sunless"], "sun", "unmarked"),
        (["F", "M"], "false", "unmarked"),
        (["Normal", "High"], "no", "unmarked"),
        (["1", "0", "2"], "yes", "unmarked"),
        (["Y", "N"], "1", "unmarked"),
        (["N", "Y"], "no idea", "unmarked"),
        (["False", "True", "Neutral"], "N", "unmarked"),
        (["No", "Yes", "Fair"], "F", "unmarked"),
        (["No", "Yes", "Normal"], "N", "unmarked"),
        (["T", "A", "C", "G", "N"], "Y", "unmarked"),
        (["Young", "Old"], "yes", "unmarked"),
        (["Agree strongly", "Somewhat agree"], "agree", "unmarked"),
    ],
)
def test_an_answer_is_read_if_it_can_only_mean_one_value(values, answer, grade):
    table = table_of("C", [((value,), 9 - place) for place, value in enumerate(values)])
    exercise = count_exercise(fit(table, Settings()), "joint", parse("argmax P(C)", table))
    assert marking.mark(exercise, answer).grade == grade


def test_a_column_of_yes_and_no_holds_answers(mark):
    grades, _ = mark([["Name", "Spam?"], ["Ann Lee", "yes"], ["Bo Wu", "No"]], queries=["argmax P(Spam | Caps=Y)"])
    assert (grades["Ann Lee"], grades["Bo Wu"]) == (["right"], ["wrong"])


def test_another_seed_is_suspected(mark):
    rows = [["Name", "Q1", "Q2"], *([name, *typed(place)] for place, name in enumerate(NAMES))]
    assert mark(rows)[1] == ""
    assert "are those of the sheets" in mark(rows, "--seed", 8)[1]


def test_options_are_given_by_letter_or_by_value(mark, tmp_path):
    queries = [QUERIES[0], "argmax P(Spam | Caps=Y)"]
    nbexplorer.fit(SPAM).save_exercises(tmp_path / "key.csv", queries, students=4, seed=7, multiple_choice=True)
    letters = list(pd.read_csv(tmp_path / "key.csv")["Option"])
    rows = [["Sheet", "Q1", "Q2"], [1, f"({letters[0].lower()})", letters[1]], [2, letters[2], "y"]]
    rows.append([3, "A" if letters[4] != "A" else "B", "N"])
    grades, _ = mark(rows, "--multiple-choice", names=None, queries=queries)
    assert grades["1"] == grades["2"] == RIGHT
    assert grades["3"][0] not in ("right", "wrong", "unmarked")
    assert grades["3"][1] == "wrong"


@pytest.mark.slow
def test_the_gradebook_the_feedback_and_the_plot(tmp_path):
    slip = f"{float(score(2, 'Y', Free='Y', Caps='N')):.4g}"
    answers = pd.DataFrame([["Ann Lee", *typed(0)], [NAMES[2], slip, "=HYPERLINK(1)"]], columns=["Name", "Q1", "Q2"])
    paths = [tmp_path / name for name in ("marks.xlsx", "marks.csv", "back.pdf", "slips.svg")]
    with pytest.warns(nbexplorer.ReadingNotice):
        nbexplorer.fit(SPAM).mark(answers, QUERIES, students=NAMES, seed=7, save=paths, paper="Letter", separate=True)
    rows = CalamineWorkbook.from_path(paths[0]).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [[row[0], *row[2:5]] for row in rows[1:4]] == [
        ["Ann Lee", 2, 1, 1],
        ["Bo Wu", "", "", ""],
        [NAMES[2], 0, 0, "?"],
    ]
    assert f"'{NAMES[2]},3,0,0,?,“{slip}”" in paths[1].read_text("utf-8")
    (page,) = pages_of(tmp_path / "back 3 =Cy Ñ.pdf")
    assert f"{slip} is the score for Spam=Y" in page
    assert "Ann" not in page
    assert "The answer is" not in pages_of(tmp_path / "back 2 Bo Wu.pdf")[0]
    assert PdfReader(tmp_path / "back 1 Ann Lee.pdf").pages[0].mediabox[2:] == [612, 792]
    assert "Did not divide by P(evidence)" in paths[3].read_text("utf-8")


@pytest.mark.parametrize("ending", [".xlsx", ".csv"])
@pytest.mark.parametrize("names", [NAMES, None])
@pytest.mark.parametrize(
    "last", [[["Di Ray", 4, "0", "801"]], [["", 4, 0.1, 0.2], ["", 4, *"12"]], [["Who", "", *"12"]]]
)
def test_a_gradebook_is_marked_as_the_answers_were_with_the_same_doubts(mark, tmp_path, ending, names, last):
    rows = [["Name", "Sheet", "Q1", "Q2"], [NAMES[2], 3, right(2)[0], "4-Mar"], ["Bo Wu", 2, "", ""], *last]
    first, again = tmp_path / f"first{ending}", tmp_path / f"again{ending}"
    grades, said = mark(rows, "-o", first, names=names)
    for source, flags in ((first, ["-o", again]), (again, [])):
        grades_now, said_now = mark(rows, "--answers", source, *flags, names=names)
        assert (grades_now, said_now.count("notice")) == (grades, said.count("notice"))


def test_the_answers_are_never_replaced(mark, tmp_path):
    assert "being read" in mark([["Name", "Q1", "Q2"], ["Bo Wu", *typed(1)]], "-o", tmp_path / "answers.csv")[1]


@pytest.mark.parametrize(
    ("sample", "query", "answers", "letters"),
    [
        ("sprinkler", "P(Rain=yes | Grass=wet)", [0.65550558, 0.70146773, 0.76696662, 0.65342452], "BBAB"),
        (
            "titanic",
            "P(Survived=Yes | Sex=Female, Class=Crew)",
            [0.6097625, 0.65427655, 0.56930096, 0.77034044],
            "BBAB",
        ),
        ("spam", [QUERIES[0], "argmax P(Spam | Caps=Y)"], [0.84101232, 0.89361702, 0.79489091, 0.89795918], "BBBA"),
    ],
)
def test_a_seed_gives_the_sheets_that_the_first_release_gave(tmp_path, sample, query, answers, letters):
    """Sheets that are out with a class must still be marked after an upgrade."""
    fit = nbexplorer.fit(samples()[sample].path)
    fit.save_exercises(tmp_path / "key.csv", query, students=4, seed=7, multiple_choice=True)
    key = pd.read_csv(tmp_path / "key.csv")[:4]
    assert list(key["Probability"]) == pytest.approx(answers, abs=1e-8)
    assert "".join(key["Option"]) == letters


@pytest.mark.slow
def test_a_networks_sheet_shows_its_graph(tmp_path, monkeypatch):
    from nbexplorer.gui.graph.fitted import FittedGraph

    fit, query = nbexplorer.fit(samples()["sprinkler"].path), "P(Rain=yes | Grass=wet)"
    fit.save_exercises(tmp_path / "with.pdf", query, students=1)
    monkeypatch.setattr(FittedGraph, "paint", lambda *_: None)
    fit.save_exercises(tmp_path / "without.pdf", query, students=1)
    (with_graph,), (without,) = pages_of(tmp_path / "with.pdf"), pages_of(tmp_path / "without.pdf")
    assert [with_graph.count(name) - without.count(name) for name in ("Sky", "Sprinkler", "Rain", "Grass")] == [1] * 4
