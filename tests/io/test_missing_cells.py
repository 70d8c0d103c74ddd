"""Which cells the reader takes for missing, and that new records and exports follow it."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.models import Settings, fit
from nbexplorer.io import export, project, scoring
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.importing import Origin, import_table
from nbexplorer.io.tables import Pasted, ReadOptions, encode, read, read_records

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")


def reading(cells, **options):
    rows = [f"{cell},{'ab'[number % 2]}" for number, cell in enumerate(cells.split(" "))]
    return read(Pasted("\n".join(["Answer,Kind", *rows, *rows])), ReadOptions(**options))


def gaps(table):
    return int((table.columns[0] == ABSENT) @ table.units) // 2


@pytest.mark.parametrize(
    ("cells", "options", "values", "missing"),
    [
        ("yes NA  N/A NULL ? NaN no", {}, ("yes", "no"), 6),
        ("None Na Nan cat", {}, ("None", "Na", "Nan", "cat"), 0),
        ("EU NA AS ?", {}, ("EU", "NA", "AS"), 1),
        ("EU NA AS", {"missing": ["NA"]}, ("EU", "AS"), 1),
        ("YES NA NO", {}, ("YES", "NO"), 1),
        ("A B NA AB O", {}, ("A", "B", "AB", "O"), 1),
        (" Cat  cat ", {}, ("Cat", "not ticked"), 0),
        ("x x  x", {}, ("x", "not ticked"), 0),
        ("UK UK  UK", {}, ("UK",), 1),
        ("EMEA NA APAC", {}, ("EMEA", "NA", "APAC"), 0),
        ("Cat NA  Cat", {}, ("Cat",), 2),
        ("Cat  Cat", {"only_empty_missing": True}, ("Cat",), 1),
        ("yes NA  no", {"only_empty_missing": True}, ("yes", "NA", "no"), 1),
        ("10 NA 9 8", {}, ("8", "9", "10"), 1),
        ("1.0 999.0 2.0 999", {"missing": ["999"]}, ("1.0", "2.0"), 2),
        ("yes  NA - no", {"missing_as_value": True, "missing": ["-"]}, ("yes", "NA", "no", "(blank)"), 0),
        ("yes  no", {"missing_as_value": ["answer"]}, ("yes", "no", "(blank)"), 0),
        ("yes  no", {"missing_as_value": ["Kind"]}, ("yes", "no"), 1),
    ],
)
def test_what_is_missing(cells, options, values, missing):
    table = reading(cells, **options).table
    assert (table.variables[0].values, gaps(table)) == (values, missing)


def test_a_token_covers_its_other_spellings_among_measurements():
    table = reading(" ".join(f"{number}.5" for number in range(30)) + " 999.0", missing=["999"]).table
    assert gaps(table) == 1


def test_a_variable_that_is_to_count_its_gaps_must_exist():
    with pytest.raises(InputError, match="no variable “Answr”"):
        reading("yes  no", missing_as_value=["Answr"])


@pytest.mark.parametrize(
    ("cells", "options", "heading"),
    [
        ("yes NA no", {}, "Count"),
        ("Cat  Cat ", {}, "Count"),
        ("x NA x", {}, "Count (as typed)"),
        ("yes NA  no", {"missing_as_value": True}, "Count (as typed)"),
        ("yes ?  no", {"only_empty_missing": True}, "Count (as typed)"),
    ],
)
@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_exported_counts_read_back_the_same(tmp_path, cells, options, heading, ending):
    table, path = reading(cells, **options).table, tmp_path / f"counts{ending}"
    export.save(sheet := export.counts_sheet(table), path)
    assert sheet.columns[-1].heading == heading
    assert read(path).table.same_as(table)


@pytest.mark.parametrize(
    ("cells", "options", "expected", "unseen"),
    [
        ("yes NA no", {}, ["", "", ""], []),
        ("EU NA AS", {}, ["", "NA", ""], []),
        ("Cat  Cat ", {}, ["not ticked", "", ""], []),
        ("yes  no", {"missing_as_value": ["Answer"]}, ["(blank)"] * 3, []),
        ("yes  no ?", {"missing_as_value": True}, ["(blank)", "", "?"], ["NA"]),
    ],
)
def test_new_records_follow_the_table(cells, options, expected, unseen):
    variable = reading(cells, **options).table.variables[0]
    codes, found = encode(Cells.of(["", "NA", "?"]), variable, ReadOptions(**options).for_new_records())
    assert (list(variable.labels(codes)), list(found)) == (expected, unseen)


def test_in_a_test_file_of_format_2_no_text_is_missing_by_default():
    """There “null” matched the table's value “NULL”, even where empty cells were ignored."""
    file = project.load(Path(__file__).with_name("projects") / "gaps-ignored.nbx").study.test_file
    table = reading("NULL a", only_empty_missing=True).table
    file = replace(file, content=b"Answer,Kind\nnull,a\n,b\n", namings=())
    cases, _ = scoring.cases_in(file, fit(table, Settings("Kind")))
    assert [cases.value(row, 0) for row in (0, 1)] == ["NULL", ""]


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({}, 1 / 2),
        ({"ignore_missing": True}, 1 / 2),
        ({"ignore_missing": False}, 1 / 4),
        ({"missing_as_value": True}, 1 / 4),
        ({"missing_as_value": "A"}, 1 / 4),
    ],
)
def test_the_keywords(keywords, expected):
    frame = pd.DataFrame({"A": ["y", None, "n", None], "B": list("uvuv")})
    for fitted in (nbexplorer.fit(frame, **keywords), nbexplorer.fit(nbexplorer.read_counts(frame, **keywords))):
        assert fitted.query("P(A=y)").probability["independent"] == expected


@pytest.mark.parametrize(
    ("name", "answers", "accuracies", "test_cases"),
    [
        (
            "gaps-as-values",
            ["6/11", "14/31", "567/1094"],
            [0.29661, 0.457627, 0.338983],
            [[2, 8, 10, 7], [21, 6], [12, 5, 8], [7, 13, 7]],
        ),
        ("gaps-ignored", ["4/5", "14/25", "153/263"], [0.53125, 0.5625, 0.4375], [[2, 8, 10], [21], [12, 5], [7, 13]]),
    ],
)
def test_a_project_of_format_2_keeps_its_reading_and_its_answers(tmp_path, name, answers, accuracies, test_cases):
    """The released program saved these projects, and gave these numbers."""
    examples, copy = Path(__file__).with_name("projects"), tmp_path / "again.nbx"
    project.save(project.load(examples / f"{name}.nbx"), copy)
    for path in (examples / f"{name}.nbx", copy):
        fitted, opened = nbexplorer.fit(path), project.load(path)
        assert list(map(str, fitted.query("P(Buys=y | Region=NA)").fraction)) == answers
        assert list(fitted.cross_validate().accuracy) == pytest.approx(accuracies, abs=1e-6)
        cases, _ = scoring.cases_in(opened.study.test_file, opened.study.models)
        assert [cases.tally(column)[0].tolist() for column in range(4)] == test_cases
        assert read(examples / "gaps.csv", opened.origin.options).table.same_as(opened.study.table)


def test_in_a_test_file_of_format_2_a_token_is_missing_only_as_typed():
    file = project.load(Path(__file__).with_name("projects") / "gaps-ignored.nbx").study.test_file
    file = replace(file, content=b"Answer,Kind\n999.0,a\n999,b\n", namings=(), missing=("999",))
    models = fit(reading("1 2 8 9", bins=[("Answer", (5,))]).table, Settings("Kind"))
    for each, expected in ((file, ["≥5", ""]), (replace(file, keep_case=False), ["", ""])):
        cases, _ = scoring.cases_in(each, models)
        assert [cases.value(row, 0) for row in (0, 1)] == expected


def ticks(text, **options):
    return read(Pasted(text.replace(" / ", "\n")), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("A,B,C / ,,x / x,, / ,, / x,x, / ,, / ,x,x", 6),
        ("A,B,C / ,, / ,,x / x,, /  / x,x, / ,x,x / ,, / ,,", 5),
        ("A,B / x, / , / x,x", 3),
        ("Cat food,Hay / Cat food,Hay / ,Hay / , / Cat food,", 4),
        ("A,B,C / ,,u / x,,v / ,, / x,x,u", 3),
        ("Site,B / north, / , / north,x", 2),
    ],
)
def test_a_row_of_separators_among_tick_boxes_is_a_case(text, cases):
    table = ticks(text).table
    assert (table.total, table.with_gaps) == (cases, frozenset())
    assert len(read_records(Pasted(text.replace(" / ", "\n"))).lines) == cases


@pytest.mark.slow
def test_rows_with_no_tick_count_in_a_large_file_unless_there_are_no_tick_boxes():
    text = "Apples,Pears" + " / ticked, / , / ,ticked / ticked,ticked" * 15_000
    result = ticks(text)
    assert result.table.total == 60_000
    assert "A row with no tick is a case too." in result.notices[0].text
    assert ticks(text, only_empty_missing=True).table.total == 45_000


def leavers(stayed=20, reasons=("moved", "price"), header="plan,reason,churn"):
    rows = [f"{'ab'[i % 2]},{reasons[i % len(reasons)]},left" for i in range(20)]
    return Pasted("\n".join([header, *rows, *(f"{'ab'[i % 2]},,stay" for i in range(stayed))]))


def test_a_question_that_one_class_was_not_asked_has_the_gap_as_an_answer():
    result = read(leavers())
    assert (result.table.variables[1].values, result.table.with_gaps) == (("moved", "price", "(blank)"), frozenset())
    notice = result.notices[0]
    assert "“reason” is missing wherever “churn” is “stay”" in notice.text
    assert "give “churn” away" in notice.text
    assert encode(Cells.of([""]), result.table.variables[1])[0].tolist() == [2]


@pytest.mark.parametrize(
    ("header", "stated", "with_gaps"),
    [
        ("plan,reason,churn", "plan", set()),  # as for the class that the file suggests
        ("class,reason,stayed", "stayed", set()),
        ("plan,reason,churn", "reason", {1}),
    ],
)
def test_a_stated_class_has_a_say_too_and_gains_no_blank_value(header, stated, with_gaps):
    assert read(leavers(header=header), ReadOptions(class_variable=stated)).table.with_gaps == with_gaps


def test_measurements_that_one_class_lacks_get_a_value_beside_their_bins():
    source = leavers(reasons=[f"{number * 7 % 20}.5" for number in range(20)])
    table = read(source, ReadOptions(keep_numbers=True)).table
    assert (table.variables[1].values[-1], table.with_gaps) == ("(blank)", frozenset())


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (leavers(stayed=2), {}),
        (leavers(stayed=6, reasons=["moved", "price", *[""] * 18]), {}),
        (leavers(header="class,reason,stayed"), {}),
        (leavers(), {"only_empty_missing": True}),
    ],
)
def test_gaps_that_may_be_an_accident_or_do_not_follow_the_class_stay_missing(source, options):
    assert read(source, ReadOptions(**options)).table.with_gaps == {1}


def test_the_notice_on_gaps_comes_first_and_gives_the_worst_shares():
    rows = [
        [f"{i * 7 % 40}.5", *("NA" if i < lacking else "uv"[i % 2] for lacking in (1, 20, 4, 10, 2)), "yn"[i % 2]]
        for i in range(40)
    ]
    source = Pasted("\n".join(["A survey", "Size,A,B,C,D,E,Class", *map(",".join, rows)]))
    for notices in (read(source).notices, import_table(Origin(source, ReadOptions())).notices):
        assert "50% of “B”, 25% of “D”, 10% of “C” and some of 2 other variables" in notices[0].text
        assert any(notice.text.startswith("Binned") for notice in notices)
