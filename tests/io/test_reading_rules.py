"""Each rule on a table where it fires, on a like one where it must not, and with the setting that overrides it."""

import argparse
import shlex
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import pytest

from nbexplorer.cli.flags import add_reading_flags, reading_options
from nbexplorer.io.tables import AskedRow, ColumnRole, Pasted, ReadError, read, rules


def reading(text, flags="", **settings):
    """Rows are separated by " / " here, and → is a tab."""
    parser = argparse.ArgumentParser()
    add_reading_flags(parser)
    options = replace(reading_options(parser.parse_args(shlex.split(flags))), **settings)
    return read(Pasted(text.replace(" / ", "\n").replace("→", "\t")), options)


def summary(result):
    """As in "Sky Wind: 12": the variables and the total."""
    return f"{' '.join(result.table.names)}: {float(result.table.total):g}"


def cells(result):
    table = result.table
    rows = range(len(table))
    return {" ".join(table.value(r, c) for c in range(len(table.names))): table.count(r) for r in rows}


def fired(result):
    return {notice.rule for notice in result.notices}


@dataclass
class Case:
    """`gives` and `overridden` are summaries. The rule must leave `spared` alone."""

    text: str
    gives: str
    spared: str
    override: str = ""
    overridden: str = ""
    flags: str = ""


CROSS = "--crosstab Sky Wind"
KEEP = "--keep-totals"
PETS = "cat,in / dog,out / cat,out / cat,in"
CASES = {
    "Orange's header": Case(
        "Pet→Home / d→d / class→ / cat→in / dog→out",
        "Pet Home: 2",
        "Cap→Gill / d→c / c→ / d→c / c→d",
        KEEP,
        "Pet Home: 4",
    ),
    "Survey header": Case(
        "Respondent ID,Pet,Home / ,Response,Response / 71,cat,in / 78,dog,out / 90,cat,out",
        "Pet Home: 3",
        "Respondent ID,Pet,Home / ,cat,in / 71,cat,in / 78,dog,out / 90,cat,out",
        KEEP,
        "Pet Home: 4",
    ),
    "SPSS cross-tab": Case(
        "Sky * Wind Crosstabulation,,, / ,,low,high / Sky,sun,1,2 / ,rain,3,4",
        "Sky Wind: 10",
        "Sky and wind,, / Sky,Wind,Count / sun,low,1 / rain,low,2",
        "--records --skip 2 --no-header",
        "V1 V2 V3 V4: 2",
    ),
    "Cross-tab header": Case(
        ",,Wind,,Total / ,,low,high, / Sky,sun,1,2,3 / ,rain,3,4,7",
        "Sky Wind: 10",
        "Sky,1,2 / sun,1,2 / rain,3,4",
        flags=CROSS,
    ),
    "Title lines": Case(
        f"Our pets, / Pet,Home / {PETS}", "Pet Home: 4", f"Pet,Home / {PETS}", "--skip 0", "Our pets V2: 5"
    ),
    "Header": Case("cat,in / dog,in / cat,out / dog,out", "V1 V2: 4", f"Pet,Home / {PETS}", "--header", "cat in: 3"),
    "Orange's header: prefixes": Case(
        f"cD#Pet,D#Home / {PETS}", "Pet Home: 4", f"C#,C#Home / {PETS}", KEEP, "cD#Pet D#Home: 4"
    ),
    "Header: short": Case("Pet→Home / 1→cat→in / 2→dog→out", "Pet Home: 2", "Pet→Home / cat→in→ / dog→out→"),
    "Header: repeated names": Case(f"A,A / {PETS}", "A A (2): 4", f"A,a / {PETS}", "--no-header", "V1 V2: 5"),
    "One block": Case("Pet|Home / ---|:--- / cat|in", "Pet Home: 1", "Pet|Home / -|- / cat|in", KEEP, "Pet Home: 2"),
    "Notes below": Case(
        f"Pet,Home / {PETS} / Source: a vet,", "Pet Home: 4", f"Pet,Home / {PETS} / guinea pig,", KEEP, "Pet Home: 5"
    ),
    "Stray quotation marks": Case('A,B / x,"oh / y,no" / x,no', "A B: 2", 'A,B / x,"oh / no" / x,no'),
    "SPSS frequencies": Case(
        "Pet,,,,, / ,,Frequency,Percent,Valid Percent,Cumulative Percent / Valid,cat,3,75.0,75.0,75.0"
        " / ,dog,1,25.0,25.0,100.0 / ,Total,4,100.0,100.0,",
        "Pet: 4",
        ",,Frequency,Height,Weight / a,cat,3,20,75 / a,dog,1,60,100",
        f"{KEEP} --leave-out Percent --leave-out 'Valid Percent' --leave-out 'Cumulative Percent' --count Frequency",
        "V1 V2: 8",
    ),
    "Counts with percentages": Case(
        "Sky,low,high / sun,12 (40%),18 (60%) / rain,0,5(100.0 %)",
        "Sky Wind: 35",
        "Sky,low,high / fog (5%),12,18 / 2 (40%),0,5",
        flags=CROSS,
    ),
    "Compact pivot table": Case(
        "Row Labels,Count of x / sun,7 / low,3 / high,4 / rain,3 / low,1 / high,2 / Grand Total,10",
        "Level 1 Level 2: 10",
        "Colour,Count / red,10 / blue,4 / green,6 / grey,5 / pink,5",
        f"{KEEP} --count 'Count of x'",
        "Row Labels: 30",
    ),
    "Cross-tab": Case(
        "Sky,low,high,Share / sun,1,2,30% / rain,3,4,70%", "Sky Wind: 10", "Sky,low,high / sun,1,2", flags=CROSS
    ),
    "Records: a count among measurements": Case(
        "Hour,Day,Heat,Wet,count" + "".join(f" / {i % 3},{i % 2},{i}.5,{i % 4},{i * 7 + 2}" for i in range(8)),
        "Hour Day Heat Wet count: 8",
        "Hour,Day,Age,Wet,count" + "".join(f" / {i % 3},{i % 2},{i * 3},{i % 4},{i * 7 + 2}" for i in range(40)),
        "--count count",
        "Hour Day Heat Wet: 212",
    ),
    "Counts": Case(
        "Pet,Percent / cat,60 / dog,40", "Pet: 1", "Wine,Percent / red,13.5 / white,12", "--records", "Pet Percent: 2"
    ),
    "Records": Case("Legs,Seen / 4,60 / 2,4", "Legs Seen: 2", "Legs,Count / 4,60 / 2,4", "--count Seen", "Legs: 64"),
    "Repeated header": Case(
        f"Pet,Home / {PETS} / Pet,Home / {PETS}", "Pet Home: 8", f"Pet,Home / {PETS} / Pet,in", KEEP, "Pet Home: 9"
    ),
    "Question": Case(
        f"Pet,Home / {PETS} / dog,?", "Pet Home: 4", f"Pet,Home / cat,? / {PETS} / dog,?", KEEP, "Pet Home: 5"
    ),
    "Percentage rows": Case(
        "Sky,,low,high / sun,Count,1,3 / ,% within Sky,25.0%,75.0% / rain,Count,2,2 / ,% within Sky,50.0%,50.0%",
        "Sky Wind: 8",
        "Sky,low,high / 50% cloud,1,3 / clear,2,2",
        flags=CROSS,
    ),
    "Blank counts": Case("Sky,low,high / sun,1, / rain,3,4", "Sky Wind: 8", "Sky,low,high / sun,1,0", flags=CROSS),
    "Totals: margins": Case(
        ",low,high,Yhteensä / sun,1,2,3 / rain,3,5,8 / Yhteensä,4,7,11",
        "Sky Wind: 11",
        ",low,mid,high / sun,10,20,30 / rain,20,40,60 / fog,5,10,15",
        KEEP,
        "Sky Wind: 44",
        CROSS,
    ),
    "Totals": Case(
        "Pet,Count / cat,12 / dog,7 / fish,11 / Yhteensä,30",
        "Pet: 30",
        "Pet,Count / cat,10 / dog,20 / fish,30 / bird,60",
        KEEP,
        "Pet: 60",
    ),
    "Units": Case(
        "Age,Mass / years,kg" + " / 3,4 / 5,4" * 3,
        "Age Mass: 6",
        "Age,Mass / unknown,4" + " / 3,4 / 5,4" * 3,
        KEEP,
        "Age Mass: 7",
    ),
    "Outer labels": Case(
        "A,B,Count / x,u,1 / ,v,2 / y,u,3 / ,v,4",
        "A B: 10",
        "A,B,Count / x,u,1 / x,v,2 / ,u,3",
        "--variable A",
        "A B: 10",
    ),
    "Given roles": Case(
        "Name→Pet / s→d / meta→ / Tom→cat / Rex→dog",
        "Pet: 2",
        "Name→Pet / d→d / class→ / Tom→cat / Rex→dog",
        "--variable Name",
        "Name Pet: 2",
    ),
    "Contents: empty": Case(
        "Pet,Note / cat, / dog,", "Pet: 2", "Pet,Note / cat, / dog,old", "--variable Note", "Pet Note: 2"
    ),
    "Contents: row numbers": Case(
        "Day,Pet / D1,cat / D2,dog / D3,cat",
        "Pet: 3",
        "Day,Pet / D1,cat / D3,dog / D2,cat",
        "--variable Day",
        "Day Pet: 3",
    ),
    "Restated counts": Case(
        "Pet,Count,Kumuliert / cat,4,4 / dog,7,11 / fish,2,13",
        "Pet: 13",
        "Pet,Count,Legs / cat,4,4 / dog,7,4 / fish,2,0",
        "--variable Kumuliert",
        "Pet Kumuliert: 13",
    ),
    "Contents: dates": Case(
        "Seen,Pet / 2024-03-09,cat / 2024-03-09 14:30,dog",
        "Pet: 2",
        "Version,Pet / 1.2.10,cat / 1.3.11,dog",
        "--variable Seen",
        "Seen Pet: 2",
    ),
    "Several answers": Case(
        "Food,Pet / fish;meat,cat / meat,dog",
        "Food Pet: 2",
        'Town,Pet / "Paris, TX",cat / "Rome, GA",dog / "Waco, TX",dog',
        "--split Food",
        "Food: fish Food: meat Pet: 2",
    ),
    "Contents: identifiers": Case(
        "Pet,Chip ID / cat,71 / dog,78 / cat,90",
        "Pet: 3",
        "Pet,Vet ID / cat,71 / dog,78 / cat,71",
        "--variable 'Chip ID'",
        "Pet Chip ID: 3",
    ),
    "Other columns": Case(
        "Pet,Count,Total / cat,4,9 / dog,7,8",
        "Pet Total: 11",
        "Pet,Count,Legs / cat,4,4",
        "--leave-out Total",
        "Pet: 11",
    ),
    "Decimal commas": Case(
        "Dose;Pet / 0,5;cat / 1,5;dog", "Dose Pet: 2", "Dose;Pet / 0,5;cat / a,b;dog", "--decimal .", "Dose Pet: 2"
    ),
    "Spellings": Case("Pet,Count / cat,1 / Cat,2", "Pet: 3", "Pet,Count / cat,1 / cats,2", "--keep-case", "Pet: 3"),
    "Tick boxes": Case(
        "Pet,Home / cat, / dog,in", "Pet Home: 2", "Pet,Home / cat,NA / dog,in", "--only-empty-missing", "Pet Home: 2"
    ),
    "Missing cells": Case(
        "Pet,Home / cat,NA / dog,in", "Pet Home: 2", "Pet,Home / cat,None / dog,in", "--missing-as-value", "Pet Home: 2"
    ),
    "Gaps by class": Case(
        "Why,Left" + " / cost,y / far,y / ,n / ,n" * 5,
        "Why Left: 20",
        "Why,Left / cost,y / far,y / ,n / ,n",
        "--only-empty-missing",
        "Why Left: 20",
    ),
    "Contents: nothing known": Case(
        "Pet,Home / cat,NA / dog,NA", "Pet: 2", "Pet,Home / cat,NA / dog,in", "--variable Home", "Pet Home: 2"
    ),
    "Missing cells: unused token": Case(
        "Pet,Legs / cat,4 / hen,2", "Pet Legs: 2", "Pet,Legs / cat,4 / hen,9.0", flags="--missing 9"
    ),
}
# These give no notice of their own. They are tested below, and error cells with the workbooks.
SILENT = {"Parts of a column", "Given counts", "Error cells"}
WEIGHTS = {"Weights"}  # tested in tests/test_weights.py
RULES = [rule for step in rules.STEPS for rule in step.rules]


def rule_of(case):
    return case.partition(":")[0]


@pytest.mark.parametrize("name", CASES)
def test_a_rule_fires_on_its_evidence(name):
    case = CASES[name]
    result = reading(case.text, case.flags)
    assert (rule_of(name) in fired(result), summary(result)) == (True, case.gives)


@pytest.mark.parametrize("name", CASES)
def test_a_rule_spares_a_table_without_its_evidence(name):
    assert rule_of(name) not in fired(reading(CASES[name].spared, CASES[name].flags))


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.override])
def test_a_setting_overrides_a_rule(name):
    case = CASES[name]
    result = reading(case.text, f"{case.flags} {case.override}")
    assert (rule_of(name) in fired(result), summary(result)) == (False, case.overridden)
    assert not result.table.same_as(reading(case.text, case.flags).table)


@pytest.mark.parametrize("name", CASES)
def test_the_guessed_settings_give_the_same_table_again(name):
    case = CASES[name]
    result = reading(case.text, case.flags)
    assert reading(case.text, **vars(result.options)).table.same_as(result.table)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.override])
def test_a_notice_names_the_flag_that_overrides_its_rule(name):
    case = CASES[name]
    flags = [notice.flag for notice in reading(case.text, case.flags).notices if notice.rule == rule_of(name)]
    assert case.override.split()[0] in " ".join(flags).split()


def test_every_rule_is_tested_and_documented_in_order():
    assert sorted(rule.name for rule in RULES) == sorted({*map(rule_of, CASES), *SILENT, *WEIGHTS})
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    _headings, *rows = [line for line in page.partition("\n## Rules\n")[2].splitlines() if line.startswith("| ")]
    assert [row.split("|")[1].strip() for row in rows] == [rule.name for rule in RULES]


# Row numbers


@pytest.mark.parametrize("heading", ["N", "n", "Number", "Tid", "Record", "Пример", ""])
@pytest.mark.parametrize("rows", [3, 14, 40])
@pytest.mark.parametrize("number", ["{}", "D{}", "{}.", "{}.0", "({})"])
def test_row_numbers_go_at_any_size_and_under_any_heading(heading, rows, number):
    body = "".join(f" / {number.format(i + 1)},{'ab'[i % 2]},{i // 2 % 2}" for i in range(rows))
    result = reading(f"{heading},Pet,Old{body}")
    assert summary(result) == f"Pet Old: {rows}"
    assert not any("counts." in notice.text and not notice.routine for notice in result.notices)


@pytest.mark.parametrize(
    ("text", "gives"),
    [
        ("Face / 1 / 2 / 3", "Face: 3"),
        ("N,Count / 1,5 / 2,7 / 3,2", "N: 14"),
        ("Face,f / 1,5 / 2,7 / 3,2", "Face: 14"),
        ("Face,Parity,Count / 1,odd,5 / 2,even,7 / 3,odd,2", "Face Parity: 14"),
        ("Face,Word,Count / 1,one,5 / 2,two,7 / 3,three,2", "Face Word: 14"),
        ("Face,Rolls / 1,5 / 2,7 / 3,2", "Face Rolls: 3"),
        ("Tid,Sky,Wind,Count / 1,sun,low,5 / 2,sun,high,7 / 3,rain,low,2", "Sky Wind: 14"),
        ("Tid,Score / 1,50 / 2,71 / 3,22", "Score: 3"),
        ("Example,A,B,C / 1,0,1,1 / 2,1,1,0 / 3,0,0,1", "A B C: 3"),
        ("Pet,Record / cat,1 / dog,2 / cat,3", "Pet: 3"),
        ("Tid,Age,Pet / -,years,- / 1,3,cat / 2,5,dog / 3,3,cat / 4,3,dog", "Age Pet: 4"),
        ("Frequency,Pet / 1,cat / 2,dog / 3,fish", "Pet: 6"),
        ("Tid,Pet / 1,cat / 2,dog", "Pet: 2"),
        ("N,Pet,Home / 1,cat,in / 2,dog,out / 3,cat,out / X,dog,?", "Pet Home: 3"),
    ],
)
def test_numbers_from_one_stay_where_they_are_values(text, gives):
    result = reading(text)
    assert summary(result) == gives
    told = " ".join(notice.text for notice in result.notices)
    assert not ("row numbers" in told and ("may hold counts" in told or "cross-tab" in told))


@pytest.mark.parametrize(
    "text",
    [
        "x1,x2,y / 1,a,0 / 2,a,0 / 3,b,1 / 4,b,1",
        "Hours,Passed / 1,no / 2,no / 3,yes / 4,yes",
        "Hours,Sleep,Passed / 1,8,no / 2,6,no / 3,8,yes / 4,7,yes",
    ],
)
def test_a_feature_that_runs_from_one_is_kept_and_pointed_out(text):
    result, names = reading(text), text.partition(" / ")[0].split(",")
    assert list(result.table.names) == names
    assert f"--leave-out {names[0]}" in [notice.flag for notice in result.notices if not notice.routine]


def test_the_class_is_never_row_numbers():
    assert (
        summary(reading("Rank,Pet,Home / 1,cat,in / 2,dog,in / 3,cat,out", class_variable="rank")) == "Rank Pet Home: 3"
    )


# Cross-tabs

SKY = {"sun low": 1, "sun high": 2, "rain low": 3, "rain high": 5}


@pytest.mark.parametrize(
    "text",
    [
        *(
            f",low,high,{word} / sun,1,2,3 / rain,3,5,8 / {word},4,7,11"
            for word in ("Σ", "Итого", "合計", "مجموع", "T")
        ),
        ",low,high,Σ / sun,1,2,3 / rain,3,5,8",
        ",low,high / sun,1,2 / rain,3,5 / Итого,4,7",
        ",low,high,Összesen / sun,1,2,3 / rain,3,5,8 / ,4,7,",
        "Count of x,Column Labels,, / Row Labels,low,high,Grand Total / sun,1,2,3 / rain,3,5,8 / Grand Total,4,7,11",
        "Sky * Wind Kreuztabelle;;;; / Anzahl;;;; / ;;Wind;;Kaikki / ;;low;high; / Sky;sun;1;2;3 / ;rain;3;5;8"
        " / Kaikki;;4;7;11",
        "Sky * Wind Crosstabulation,,,,, / ,,,Wind,,Total / ,,,low,high, / Sky,sun,Count,1,2,3"
        " / ,,Expected Count,1.1,1.9,3.0 / ,,% within Sky,33.3%,66.7%,100.0% / ,rain,Count,3,5,8"
        " / ,,Expected Count,2.9,5.1,8.0 / ,,% within Sky,37.5%,62.5%,100.0% / Total,,Count,4,7,11"
        " / ,,Expected Count,4.0,7.0,11.0 / ,,% within Sky,36.4%,63.6%,100.0%",
        ",,Wind,,,,, / ,,low,,high,,Total, / ,,N,%,N,%,N,% / Sky,sun,1,25.0%,2,28.6%,3,27.3%"
        " / ,rain,3,75.0%,5,71.4%,8,72.7% / Total,,4,100.0%,7,100.0%,11,100.0%",
        "rownames,Sky,low,high / 1,sun,1,2 / 2,rain,3,5",
        ",Total,low,high / sun,3,1,2 / rain,8,3,5",
    ],
)
def test_other_ways_to_lay_out_a_crosstab(text):
    assert cells(reading(text, CROSS)) == SKY


def test_margins_of_rounded_probabilities():
    text = ",a,b,c,P / x,0.17,0.17,0.17,0.50 / y,0.10,0.20,0.20,0.50 / P,0.27,0.37,0.37,1.00"
    assert reading(text, CROSS).table.sizes == (2, 3)


def test_a_total_that_is_not_the_sum_is_an_error():
    text = "Fruit,Long,Sweet,Total / Banana,400,350,500 / Orange,0,150,300"
    with pytest.raises(ReadError, match=r"line 2, “Total” is 500, but the row adds up to 750"):
        reading(text, CROSS)
    assert reading(text, f"{CROSS} --leave-out Total").table.total == 900
    assert reading(",a,b,c,Total / x,1,2,4,7 / y,1,1,1,3", f"{CROSS} --leave-out c").table.total == 5
    with pytest.raises(ReadError, match="is 21"):
        reading(",a,b,Total / x,7,13,21 / y,1,1,2", CROSS)


def test_a_mistyped_margin_in_any_language_is_an_error():
    text = ",a,b,Yhteensä / x,3,4,7 / y,5,6,12 / z,1,1,2 / Yhteensä,9,11,20"
    for corner in ("20", "21"):
        with pytest.raises(ReadError, match="line 3, “Yhteensä” is 12, but the row adds up to 11"):
            reading(text.removesuffix("20") + corner, CROSS)
    assert reading(",low,mid,high / low,1,2,4 / mid,2,3,1 / high,3,5,9", CROSS).table.total == 30


def test_a_last_column_that_is_the_sum_in_just_two_rows_is_pointed_out():
    result = reading(",a,b,Suma / x,3,4,7 / y,5,6,11", CROSS)
    assert (result.table.total, [notice.flag for notice in result.notices]) == (36, ["--total Suma"])
    assert reading(",a,b,Suma / x,3,4,7 / y,5,6,11", f"{CROSS} --total Suma").table.total == 18


@pytest.mark.parametrize("title", ["Sky * Wind Kreuztabelle", "Tableau croisé Sky * Wind", "Tabla cruzada Sky*Wind"])
def test_an_spss_crosstab_in_any_language(title):
    result = reading(
        f"{title};;;; / Anzahl;;;; / ;;Wind;;Alle / ;;low;high; / Sky;sun;1;2;3 / ;rain;3;5;8 / Alle;;4;7;11"
    )
    assert (result.table.names, cells(result)) == (("Sky", "Wind"), SKY)


def test_a_title_with_a_star_is_not_enough_for_an_spss_crosstab():
    assert summary(reading("Table of Sky * Wind,, / Sky,Wind,Count / sun,low,1 / rain,low,2")) == "Sky Wind: 3"


NESTED = {"x a u": 1, "x a v": 2, "x b u": 3, "x b v": 4, "y a u": 5, "y a v": 6, "y b u": 7, "y b v": 9}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,,b, / ,u,v,u,v / x,1,2,3,4 / y,5,6,7,9", "A B,C"),
        ("Our table,,,, / ,a,,b, / A,u,v,u,v / x,1,2,3,4 / y,5,6,7,9", "A B,C"),
        ("B,a,a,b,b / C,u,v,u,v / A,,,, / x,1,2,3,4 / y,5,6,7,9", "A B,C"),
        (",a,,b,,Total / ,u,v,u,v, / x,1,2,3,4,10 / y,5,6,7,9,27 / Total,6,8,10,13,37", "A B,C"),
        (",a,,,b,, / ,u,v,Total,u,v,Total / x,1,2,3,3,4,7 / y,5,6,11,7,9,16", "A B,C"),
        (",a,,a Total,b,,b Total,Grand Total / ,u,v,,u,v,, / x,1,2,3,3,4,7,10 / y,5,6,11,7,9,16,27", "A B,C"),
        ("A,B,u,v / x,a,1,2 / x,b,3,4 / y,a,5,6 / y,b,7,9", "A,B C"),
        (",,u,v / x,a,1,2 / ,b,3,4 / ,Total,4,6 / y,a,5,6 / ,b,7,9 / ,Total,12,15 / Total,,16,21", "A,B C"),
        ("A,B,u,v / x,a,1,2 / ,b,3,4 / x Total,,4,6 / y,a,5,6 / ,b,7,9 / y Total,,12,15", "A,B C"),
        (
            "Count of n,Column Labels,, / Row Labels,u,v,Grand Total / x,4,6,10 / a,1,2,3 / b,3,4,7 / y,12,15,27"
            " / a,5,6,11 / b,7,9,16 / Grand Total,16,21,37",
            "A,B C",
        ),
        (
            "B * C * A Crosstabulation,,,,, / Count,,,,, / A,,,C,,Total / ,,,u,v, / x,B,a,1,2,3 / ,,b,3,4,7"
            " / ,Total,,4,6,10 / y,B,a,5,6,11 / ,,b,7,9,16 / ,Total,,12,15,27 / Total,B,a,6,8,14 / ,,b,10,13,23"
            " / ,Total,,16,21,37",
            "",
        ),
    ],
)
def test_a_crosstab_with_several_header_rows_or_stubs(text, names):
    flags = f"--crosstab {names}" if names else ""
    result = reading(text, flags)
    assert (result.table.names, cells(result)) == (("A", "B", "C"), NESTED)
    assert reading(text, **vars(result.options)).table.same_as(result.table)


def test_a_crosstab_whose_labels_are_numbers():
    result = reading(",,0,,1, / Sex,Dose,0,1,0,1 / m,1,1,2,3,4 / ,2,5,6,7,8 / f,1,9,1,2,3", "--crosstab Sex,Dose A,B")
    assert (result.table.sizes, cells(result)["m 2 1 0"], result.table.total) == ((2, 2, 2, 2), 7, 51)


def test_a_name_may_hold_a_comma_where_the_table_has_one_level():
    assert reading(",low,high / sun,1,2 / rain,3,5", "--crosstab 'Sky, today' 'Wind, at noon'").table.names == (
        "Sky, today",
        "Wind, at noon",
    )


@pytest.mark.parametrize("text", [",a,,b, / ,u,v,u,v / x,1,2,3,4", "A,B,u,v / x,a,1,2 / x,b,3,4"])
def test_too_few_names_for_a_crosstab(text):
    with pytest.raises(ReadError, match=r"has 2 .* Name a variable for each"):
        reading(text, CROSS)


# Reports


def test_spss_missing_values_are_blanks():
    text = (
        "Pet→→→→→ / →→Häufigkeit→Prozent→Gültige Prozente→Kumulierte Prozente / Gültig→cat→6→60,0→75,0→75,0"
        " / →dog→2→20,0→25,0→100,0 / →Gesamt→8→80,0→100,0→ / Fehlend→99→1→10,0→→ / →System→1→10,0→→"
        " / →Gesamt→2→20,0→→ / Gesamt→→10→100,0→→"
    )
    assert cells(reading(text)) == {"cat": 6, "dog": 2, "": 2}


def test_a_compact_pivot_table_of_three_levels():
    text = "x,10 / a,3 / u,1 / v,2 / b,7 / u,3 / v,4 / y,27 / a,11 / u,5 / v,6 / b,16 / u,7 / v,9 / Grand Total,37"
    result = reading(f"Row Labels,Count of id / {text}", "--names A,B,C,")
    assert (result.table.names, cells(result)) == (("A", "B", "C"), NESTED)


@pytest.mark.parametrize(
    "text",
    [
        "x,f,cf / 0,4,4 / 1,7,11 / 2,9,20 / Total,20,",
        "x,f,fx / 0,4,0 / 1,7,7 / 2,9,18",
        "x,Frequency,Relative frequency,Cumulative frequency,Cumulative %"
        " / 0,4,0.2,4,20 / 1,7,0.35,11,55 / 2,9,0.45,20,100",
        "x,Frequency (f) / 0,4 / 1,7 / 2,9",
        "x,No. of days / 0,4 / 1,7 / 2,9",
        "x,ni,Ni / 0,4,4 / 1,7,11 / 2,9,20",
    ],
)
def test_frequency_tables(text):
    assert cells(reading(text)) == {"0": 4, "1": 7, "2": 9}


@pytest.mark.parametrize("heading", ["Anzahl von ID", "Lukumäärä"])
def test_a_compact_pivot_tables_numbers_are_its_counts_in_any_language(heading):
    assert cells(reading(f"Rivit,{heading} / sun,3 / low,1 / high,2 / rain,8 / low,3 / high,5 / Kaikki,11")) == SKY


def test_a_compact_pivot_table_with_several_columns_points_to_the_crosstab_flag():
    result = reading("Row Labels,u,v / x,4,6 / a,1,2 / b,3,4 / y,12,15 / a,5,6 / b,7,9")
    assert "--crosstab ROWS COLUMNS" in [notice.flag for notice in result.notices]


@pytest.mark.parametrize(
    ("text", "gives"),
    [
        ("Colour,Count / red,5 / blue,2 / green,3 / pink,4 / cyan,1 / grey,3 / black,9", "Colour: 27"),
        ("Name,Q1,Q2 / Ann,2,2 / Bob,0,2 / Cy,1,3", "Name Q1 Q2: 3"),
        ("Name,Q1,Q2 / Ann,7,7 / Bob,2,9 / Cy,1,10 / Di,6,4", "Name Q1 Q2: 4"),
    ],
)
def test_small_numbers_that_add_up_by_chance_change_nothing(text, gives):
    assert summary(reading(text)) == gives


def test_tally_marks_are_no_variable():
    assert summary(reading("Pet,Tally,Count / cat,|||,3 / dog,卌 ||,7")) == "Pet: 10"
    assert summary(reading("Pet,Stage,Count / cat,I,1 / dog,II,2 / fish,III,3")) == "Pet Stage: 6"


def test_percentages_taken_for_probabilities_get_a_notice():
    (notice,) = reading("Ill,Test,Percent / y,+,0.8% / y,-,0.2% / n,+,9.5% / n,-,89.5%").notices
    assert "for probabilities" in notice.text


def test_a_question_with_parts_in_a_survey():
    text = "ID,Pets,,Home / ,Cat,Dog,Response / 71,Cat,,in / 78,,Dog,out / 90,Cat,Dog,in"
    assert summary(reading(text)) == "Pets: Cat Pets: Dog Home: 3"
    text = 'Q1,Q2 / Your pet,Its home / "{""ImportId"":""QID1""}","{""ImportId"":""QID2""}" / cat,in / dog,out'
    assert summary(reading(text)) == "Q1 Q2: 2"
    assert summary(reading(f"Q1,Q2 / Which pet?,Where is it? / {PETS}")) == "Q1 Q2: 4"


def test_what_orange_declares():
    text = "Pet→Home→w→Note / dog cat guinea\\ pig→d→c→s / class→→weight→ / cat→in→2→hi / dog→?→0.5→ho"
    result = reading(text)
    assert cells(result) == {"cat in": 2, "dog ": Fraction(1, 2)}
    assert result.table.variables[0].values == ("dog", "cat", "guinea pig")
    assert result.declared_class == "Pet"
    assert cells(reading(text.replace("?", "~"))) == cells(result)
    assert summary(reading("Our pets /  / Pet→Home / d→d /  / →class / cat→in / dog→out")) == "Pet Home: 2"
    assert summary(reading("Pet→Home / discrete→discrete / → / cat→in / dog→out")) == "Pet Home: 2"


def test_names_of_groups_above_a_header():
    assert summary(reading("Labels,Values / Pet,Count / cat,2 / dog,5")) == "Pet: 7"


# Counts


def test_counts_in_several_columns():
    text = "Smokes,cases,controls,all / yes,12,30,42 / no,3,60,63 / Total,15,90,105"
    result = reading(text, "--unfold Group=cases,controls")
    assert result.table.names == ("Smokes", "Group")
    assert cells(result) == {"yes cases": 12, "yes controls": 30, "no cases": 3, "no controls": 60}


def test_successes_out_of_trials():
    result = reading("Dose,dead,total,% / 1,4,20,20 / 2,0.5,2,25 / 3,5,5,100", "--count dead --out-of total")
    assert result.table.names == ("Dose", "dead")
    assert cells(result) == {"1 yes": 4, "1 no": 16, "2 yes": 0.5, "2 no": 1.5, "3 yes": 5, "3 no": 0}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--count total --out-of dead", r"line 2, “total” \(20\) is more than “dead” \(4\)"),
        ("--out-of total", "column of successes"),
        ("--unfold G=dead", "two or more"),
        ("--unfold Dose=dead,total", "already a variable “Dose”"),
        ("--unfold G=dead,totl", "Did you mean “total”"),
        ("--names a,b", "3 columns, and the list of names has 2"),
        ("--names total,,", "both be named"),
    ],
)
def test_settings_that_do_not_fit_the_table(flags, message):
    with pytest.raises(ValueError, match=message):
        reading("Dose,dead,total / low,4,20", flags)


def test_percentages_within_groups_are_counts():
    assert summary(reading("Sex,Pet,pct / m,cat,30 / m,dog,70 / f,cat,55 / f,dog,45")) == "Sex Pet: 200"


def test_measurements_are_binned_unless_they_are_few_or_kept():
    many = "Mass,Pet" + "".join(f" / {i * 3 % 31},{'ab'[i % 2]}" for i in range(62))
    assert reading(many).columns[0].role is ColumnRole.BINNED
    assert reading(many, "--bins 2").table.sizes == (2, 2)
    assert reading(many, "--variable Mass").table.sizes == (31, 2)
    assert reading("Mass,Pet" + " / 1.5,a / 2.5,b" * 31).table.sizes == (2, 2)


# Names, the class and the question


def test_naming_the_columns_of_a_file_without_a_header():
    result = reading("cat,in,3 / dog,out,2", "--no-header --names Pet,,Count")
    assert summary(result) == "Pet V2: 5"
    assert result.table.variables[0].former_name == "V1"
    assert summary(reading("a,b,Freq / cat,in,3", "--names Pet,Home,Seen --leave-out Home")) == "Pet: 3"


def test_the_question_is_in_the_tables_own_values():
    body = "".join(f" / {i + 1},{i * 3},{('Sun', 'Rain')[i % 2]},low,{'ny'[i % 2]}" for i in range(30))
    result = reading(f"Day,Age,Sky,Wind,Play{body} / 31,33,sun,gale,?", "--bins Age=20,40")
    assert result.question == AskedRow("Play", (("Age", "20 to <40"), ("Sky", "Sun")))
    assert (result.table.total, result.table.variables[-1].values) == (30, ("n", "y"))
    assert any("Wind = gale" in notice.text for notice in result.notices)


def test_only_the_class_can_be_asked():
    text = f"Pet,Home / {PETS} / ?,in"
    assert reading(text).question is None
    assert "--class Pet" in [notice.flag for notice in reading(text).notices]
    assert "--class Pet" in [notice.flag for notice in reading(text, class_variable="Home").notices]
    assert reading(text, class_variable="pet").question == AskedRow("Pet", (("Home", "in"),))
    assert reading(text.replace("Pet", "Label")).question == AskedRow("Label", (("Home", "in"),))
    assert reading("Pet,Home,Count / cat,in,2 / dog,out,1 / dog,?,5").table.total == 8
    assert reading("Pet,Home,Count / cat,in,2 / dog,out,1 / dog,?,").question.asked == "Home"
