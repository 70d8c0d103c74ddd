"""Ordered values, dates, lists of answers and spellings: from a file to queries, new records and predictions."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import dates
from nbexplorer.core.data.schema import Variable, VariableKind
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.measurement_edits import with_kind
from nbexplorer.core.study.state import Study
from nbexplorer.io import project
from nbexplorer.io.project import table as saved_table
from nbexplorer.io.project.saved import Saved
from nbexplorer.io.tables import Pasted, ReadOptions, read
from nbexplorer.io.tables.parts import lists_answers

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
AGES = ["65+", "18-29", "Under 18", "30-64", "30-64", "18-29", "30-64", "65+"]


def fit(keywords=None, **columns):
    return nbexplorer.fit(pd.DataFrame(columns), **keywords or {})


def share(fitted, event):
    return fitted.query(f"P({event})").probability["joint"]


@pytest.mark.parametrize(
    "values",
    [
        ["Under 18", "18-29", "30 to 64", "65+"],
        ["<=30", "31...40", ">40"],
        ["0", "1", "2", "3 or more"],
        ["Less than $10,000", "$10,000 - $49,999", "$50K+"],
        ["(-5.0, 0.0]", "(0.0, 10.0]", "(10.0, 20.5]"],
        ["0-5 years", "5-10 years", "over 10 years"],
    ],
)
def test_ranges_are_ordered_and_sorted(values):
    variable = read(Pasted("\n".join(["A\tB", *(f"{value}\tx" for value in values[::-1] * 2)]))).table.variables[0]
    assert (variable.values, variable.kind) == (tuple(values), VariableKind.ORDERED)


@pytest.mark.parametrize("values", [("1-2", "1-3"), ("2-1", "3-0"), ("1", "2", "many"), ("2024-01", "2024-02")])
def test_scores_and_words_are_no_ranges(values):
    assert Variable("A", values).kind is VariableKind.NOMINAL


@pytest.mark.parametrize(
    ("event", "cases"),
    [
        ("Age<30", 3),
        ("Age<=29", 3),
        ("Age>=65", 2),
        ("Age>64", 2),
        ('Age>="30-64"', 5),
        ('Age<"18-29"', 1),
        ("Age=25", 2),
    ],
)
def test_ranges_take_comparisons(event, cases):
    assert share(fit(Age=AGES), event) == cases / 8


def test_no_answer_among_ranges_leaves_them_ordered():
    fitted = fit(Age=["30-44", "Refused", "18-29", "45+", "Don't know", "30-44", "45+", "45+"])
    assert (share(fitted, "Age<30"), share(fitted, "Age>=30"), share(fitted, "Age=Refused")) == (1 / 8, 5 / 8, 1 / 8)
    frame = nbexplorer.read_counts(pd.DataFrame({"Age": ["30-44", "Refused", "18-29"]}))
    assert list(frame.Age.cat.categories) == ["18-29", "30-44", "Refused"]
    with pytest.raises(InputError, match="needs ordered values"):
        share(fit(Seats=["2", "4", "more"]), "Seats>=4")


def test_a_comparison_that_the_values_cannot_answer_is_refused():
    with pytest.raises(InputError, match="cuts the range “18-29”"):
        share(fit(Age=AGES), "Age<25")
    with pytest.raises(InputError, match="needs ordered values"):
        share(fit(Size=list("SML")), "Size<M")


def test_an_order_is_declared_or_stated_and_outlives_read_counts():
    sizes = pd.DataFrame({"Size": list("LSML")})
    declared = sizes.astype(pd.CategoricalDtype(list("SML"), ordered=True))
    stated = {"ordered": {"size": ["XS", "S", "M", "L"]}}
    for fitted in (
        nbexplorer.fit(declared),
        nbexplorer.fit(sizes, **stated),
        nbexplorer.fit(nbexplorer.read_counts(sizes, **stated)),
    ):
        assert (share(fitted, "Size>=m"), fitted.table("variables").kind[0]) == (0.75, "ordered")
    with pytest.raises(InputError, match="lacks “L”"):
        nbexplorer.fit(sizes, ordered={"Size": ["S", "M"]})


def test_the_kinds_are_listed():
    frame = pd.DataFrame(
        {"Day": ["2024-03-09", "2024-03-10"] * 20, "Size": np.arange(40) * 1.5, "Age": AGES * 5, "Pet": list("ab") * 20}
    )
    listed = nbexplorer.fit(nbexplorer.read_counts(frame, variables="Day")).table("variables")
    assert list(listed.kind) == ["date", "measurement", "ordered", "nominal"]


@pytest.mark.slow
def test_labelled_spss_codes_are_ordered(tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    frame, names = pd.DataFrame({"mood": [3.0, 1, 2, 3]}), {"mood": {1: "low", 2: "fair", 3: "high"}}
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels=names)
    assert share(nbexplorer.fit(tmp_path / "a.sav"), "mood>=fair") == 0.75


def test_a_kind_is_saved_and_a_comparison_follows_a_rename(tmp_path):
    study = with_kind(Study.of(read(Pasted("Size\nS\nM\nL")).table), 0, VariableKind.ORDERED)
    study = study.asking(parse("P(Size >= M)", study.schema)).with_value_renamed(0, "M", "mid")
    project.save(project.Project(study, "Sizes"), tmp_path / "a.nbx")
    opened = project.load(tmp_path / "a.nbx").study
    assert (str(opened.query), opened.schema.kind_of(0)) == ("P(Size >= mid)", VariableKind.ORDERED)


def test_a_csv_file_cannot_hold_a_changed_kind():
    study = Study.of(read(Pasted("Size\nS\nM\nL")).table)
    assert Saved(study=study).needs_project(with_kind(study, 0, VariableKind.ORDERED))


def test_numbers_in_a_project_from_before_kinds_stay_nominal():
    table = read(Pasted("Calls,Left\n5,y\n2,n\n2,y")).table
    record = saved_table.to_record(table)
    members = {name: b"".join(pieces) for name, pieces in saved_table.to_members(table).items()}
    assert saved_table.from_record(record, members).kind_of(0) is VariableKind.ORDERED
    del record["variables"][0]["stated_kind"]
    assert saved_table.from_record(record, members).kind_of(0) is VariableKind.NOMINAL


def test_an_unseen_number_counts_as_the_nearest_unless_it_is_a_code_or_the_class():
    columns = {"Calls": [1, 1, 1, 5, 5, 9], "Left": [0, 0, 0, 1, 1, 2]}
    new = pd.DataFrame({"Calls": [-3, 3, 4, 40], "Left": [7] * 4})
    with pytest.warns(
        nbexplorer.ReadingNotice, match="nearest value .* 4 records: -3 as 1, 3 as 1, 4 as 5 and 40 as 9"
    ):
        assert list(fit(**columns).score(new).naive_bayes) == [0, 0, 1, 2]
    assert list(fit({"nominal": "Calls"}, **columns).score(new).naive_bayes) == [0] * 4
    with pytest.raises(InputError):
        fit(**columns).table("validation", test=new)
    by_age = fit(Age=AGES, Group=AGES).score(pd.DataFrame({"Age": [3, 29, 64.2, 90]}))
    assert list(by_age.naive_bayes) == ["Under 18", "18-29", "30-64", "65+"]


def test_spellings_match_in_queries_and_in_test_records():
    fitted = fit(Dose=["1.50", "1.50", "5E-01", "2.0"], Pay=[">40K", ">40K", "<=40K", "<=40K"])
    assert [share(fitted, f"Dose={dose}") for dose in ("15e-1", "0.5", "2")] == [0.5, 0.25, 0.25]
    test = pd.DataFrame({"Dose": [1.5, 0.5], "Pay": [">40K.", "<=40k."]})
    assert fitted.table("validation", test=test).accuracy.iloc[-1] == 1


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %I:%M %p", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_the_parts_of_dates_agree_with_pandas(form):
    chance = random.Random(1)
    days = pd.Series(pd.to_datetime([date(2022, 1, 1) + timedelta(chance.randrange(900)) for _ in range(60)]))
    frame = pd.DataFrame({"Day": days.dt.strftime(form), "Left": ["y", "n"] * 30})
    assert list(nbexplorer.read_counts(frame)) == ["Left", "Count"]
    counts = nbexplorer.read_counts(frame, dates={"Day": dates.PARTS})
    for part, code in zip(dates.PARTS, ("%Y", "%b", "%a"), strict=True):
        found = counts.groupby(f"Day_{part}", observed=False)[counts.columns[-1]].sum()
        assert found.to_dict() == days.dt.strftime(code).value_counts().to_dict()
    assert tuple(counts.Day_weekday.cat.categories) == dates.WEEKDAYS


def test_day_or_month_first_is_never_guessed_and_new_records_follow():
    unclear = {"Day": ["03/04/2024", "04/03/2024"], "Left": ["y", "n"]}
    with pytest.raises(InputError, match="--day-first"):
        fit({"dates": {"Day": "month"}}, **unclear)
    assert share(fit({"dates": {"Day": "year"}}, **unclear), "Day_year=2024") == 1
    assert share(fit({"dates": {"Day": "month"}, "day_first": False}, **unclear), "Day_month=Mar, Left=y") == 0.5
    shown = fit({"dates": {"Day": "month"}}, Day=["25/03/2024", "01/04/2024"], Left=["march", "april"])
    scored = shown.score(pd.DataFrame({"Day": ["03/04/2025", "04/03/2025", "soon"]}))
    assert (list(scored.naive_bayes[:2]), scored.skipped[2]) == (["april", "march"], "Day_month=soon")
    with pytest.raises(InputError, match=r"“soon” .* is no date"):
        fit({"dates": {"Day": "month"}}, Day=["2024-03-25", "soon"])


def test_many_moments_make_few_weekdays():
    moments = pd.date_range("2024-01-01", periods=7 * 7200, freq="12s")
    table = read(
        pd.DataFrame({"At": moments, "Left": ["y", "n"] * 25200}), ReadOptions(dates=[("At", "weekday")])
    ).table
    assert list(table.tally(0)[0]) == [7200] * 7


@pytest.mark.parametrize(
    ("texts", "is_a_list"),
    [
        (["Bus;Bike", "Walk"], True),
        (["Bus, Bike", "Bus", "Bike, Walk", "Walk"], True),
        (["Yes, often", "Yes, rarely", "No"], False),
        (["Yes", "Yes, often", "No", "No, never"], False),
        (["Paris, TX", "Rome, GA"], False),
        (["1,5", "5,1", "1", "5"], False),
    ],
)
def test_lists_are_told_from_phrases(texts, is_a_list):
    assert lists_answers(texts) == is_a_list


def test_answers_are_split_and_new_records_follow(tmp_path, capsys):
    (table := tmp_path / "a.csv").write_text("Go,Fit\nBus;Bike,y\nbike,y\nBus,n\n,n\nNA,y\n")
    (new := tmp_path / "b.csv").write_text("Go,Id\nTram; Bike,a\nBus,b\n")
    counts = nbexplorer.read_counts(table, split="Go")
    assert counts.iloc[:, 0].astype(object).fillna("?").tolist() == ["yes", "yes", "no", "no", "?"]
    main(["score", str(table), str(new), "--split", "Go", "--json"])
    assert [row["naive_bayes"] for row in json.loads(capsys.readouterr().out)] == ["y", "n"]
    assert list(nbexplorer.fit(counts).score(new).naive_bayes) == ["y", "n"]


def test_the_flags_give_dates_and_orders(tmp_path, capsys):
    (table := tmp_path / "a.csv").write_text("Day,Size\n03/04/2024,L\n04/03/2024,S\n04/03/2024,M\n05/04/2024,S\n")
    flags = ["--date", "Day=month", "--day-first", "--ordered", "Size=S,M,L", "--json"]
    main(["query", str(table), "P(Size>S, Day_month>=Apr)", *flags])
    assert json.loads(capsys.readouterr().out)[0]["joint"]["probability"] == 0.25


@pytest.mark.parametrize("dtype", ["int64", "float32", "bool", "Int64", "boolean", "category", "string", "object"])
def test_predictions_have_the_class_columns_type(dtype):
    frame = pd.DataFrame({"A": list("aabbcc"), "Won": pd.Series([1, 1, 0, 0, 0, 1]).astype(dtype)})
    fitted = nbexplorer.fit(frame)
    for records in (frame[:4], frame[["A"]][:4]):
        pd.testing.assert_series_equal(fitted.score(records).naive_bayes, frame.Won[:4], check_names=False)
    with_ties = fitted.score(frame).naive_bayes
    assert with_ties.isna().tolist() == [False] * 4 + [True] * 2
    assert np.count_nonzero((with_ties == frame.Won).fillna(False)) == 4


def test_a_class_that_the_scored_records_lack_has_their_type_too():
    counts = nbexplorer.read_counts(pd.DataFrame({"A": list("aabb"), "Won": [1, 1, 0, 0]}))
    assert nbexplorer.fit(counts).score(pd.DataFrame({"A": list("ab"), "Won": [1, 1]})).naive_bayes.tolist() == [1, 0]


def test_a_format_2_project_keeps_its_figures_on_a_test_file_with_unseen_values():
    """The release saved it, skipping 9 calls and the labels “a.” and “no.”, and gave these figures."""
    found = nbexplorer.fit(Path(__file__).parent / "projects" / "unseen-values-2.nbx").table("validation").iloc[-1]
    assert (found.accuracy, found.log_loss) == pytest.approx((2 / 3, 0.501359132258758))


@pytest.mark.parametrize("heading", ["Date", "Start date", "OrderDate"])
def test_a_spreadsheets_serial_numbers_are_dates_under_such_a_heading(heading):
    columns = {heading: [45000, 45016.75, 45017, 45351], "Pay to date": [45000, 31000] * 2, "Ill": list("yynn")}
    assert read(pd.DataFrame(columns)).table.names == ("Pay to date", "Ill")
    fitted = fit({"dates": {heading: "month"}}, **columns)
    assert fitted.table("counts")[f"{heading}_month"].tolist() == ["Mar", "Mar", "Apr", "Feb"]
    scored = fitted.score(pd.DataFrame({heading: [45001, 45020]}))
    assert list(scored.naive_bayes) == ["y", "n"]
