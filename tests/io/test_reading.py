"""Layouts, roles and values, read from small texts."""

import argparse
import json
from dataclasses import asdict
from fractions import Fraction

import pytest

from nbexplorer.cli.flags import add_reading_flags, reading_options
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.io.tables import ColumnRole, Pasted, ReadError, ReadOptions, read

CLEAN = "Sky,Wind,Count\nsun,low,1200\nsun,high,3.5\nrain,low,0\nrain,high,7\n"
ROWS = {("sun", "low"): 1200, ("sun", "high"): Fraction(7, 2), ("rain", "low"): 0, ("rain", "high"): 7}


def has_counts(reading):
    return any(column.role is ColumnRole.COUNT for column in reading.columns)


def pasted(text, **options):
    return read(Pasted(text), ReadOptions(**options))


def counts(reading):
    table = reading.table
    return {tuple(table.value(r, c) for c in range(len(table.names))): table.count(r) for r in range(len(table))}


def told(reading):
    return "\n".join(map(str, reading.notices))


def records(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def test_a_clean_count_table_has_no_notices():
    reading = pasted(CLEAN)
    assert counts(reading) == ROWS
    assert has_counts(reading)
    assert not reading.notices


GERMAN = "Sky;Wind;Count\nsun;low;{}\nsun;high;3,5\nrain;low;0\nrain;high;7\n"
SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces around": CLEAN.replace(",", " , "),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "double spacing": CLEAN.replace("\n", "\r\r\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n") + ",,,,\n",
    "separators after the data only": CLEAN.replace("\n", ",\n").replace("Count,", "Count"),
    "offset": ",,,\n," + CLEAN.replace("\n", "\n,"),
    "title": "Weather, as observed\n\n" + CLEAN,
    "padded title": "Weather,,\nExported,2020-01-01,\n" + CLEAN,
    "comment": "# Rain, wind, sun, and so on\n" + CLEAN,
    "group names": "Weather,,Days\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN.format("1200"),
    "thousands points": GERMAN.format("1.200"),
    "thousands spaces": GERMAN.format("1\u00a0200,0"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "full-width digits": CLEAN.replace("1200", "\uff11\uff12\uff10\uff10"),
    "total": CLEAN + "Total,,1210.5\n",
    "wrong total": CLEAN + "Grand Total,,99\n",
    "unlabelled total": CLEAN + ",,1210.5\n",
    "margins": CLEAN + "sun,All,1203.5\nrain,All,7\nAll,low,1200\nAll,high,10.5\nAll,All,1210.5\n",
    "subtotals": CLEAN + "sun Total,,1203.5\nrain Total,,7\nTotal,,1210.5\n",
    "footnote": CLEAN + "\nSource: my window\n",
    "padded footnote": CLEAN + "Source: my window,,\n",
    "pivot table": CLEAN.replace("sun,high", ",high").replace("rain,high", ",high")
    + "(blank),(blank),\nGrand Total,,1210.5\n",
    "units": CLEAN.replace("Count\n", "Count\n,,-\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "repeated header": CLEAN.replace("rain,low", "Sky,Wind,Count\nrain,low"),
    "repeated row": CLEAN.replace("1200", "1000") + "sun,low,200\n",
    "letter case": CLEAN + "SUN,low,0\nsun,low,0\n",
    "Markdown": "|Sky|Wind|Count|\n|---|:---|---:|\n" + "".join(f"|{a}|{b}|{n}|\n" for (a, b), n in ROWS.items()),
    "write.csv": records('"","Sky","Wind","Freq"', [(i, *key, n) for i, (key, n) in enumerate(ROWS.items(), 1)]),
    "write.table": '"Sky" "Wind" "Freq"\n'
    + "".join(f'"{i}" {a} {b} {n}\n' for i, ((a, b), n) in enumerate(ROWS.items())),
    "count first": records("n,Sky,Wind", [(n, *key) for key, n in ROWS.items()]),
    "number of": CLEAN.replace("Count", "Number of days"),
    "percentages": records("Sky,Wind,Count,%", [(*key, n, f"{float(n) / 1210.5:.1%}") for key, n in ROWS.items()]),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_other_ways_to_save_the_same_table(text):
    reading = pasted(text)
    assert (reading.table.names, counts(reading)) == (("Sky", "Wind"), ROWS)
    assert read(Pasted(text), reading.options).table.same_as(reading.table)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", ["empty"]),
        ("A,Count\n", ["no rows"]),
        ("A,Count\n\nx,1\ny,-2\n", ["line 4", "Count", "-2"]),
        ('A,Count\n"x\ny",1\nz,many\n', ["line 4", "Count", "many"]),
        ("A,Count\nx,1\ny,\n", ["line 3", "Count", "blank"]),
        ("A,Count\n#1,1\n#2,\n", ["line 3", "Count", "blank"]),
        ("A,Count\nSource B,1\nSource A,\n", ["line 3", "Count", "blank"]),
        ("A,Count\nyes,1\ndid not answer the question,\n", ["line 3", "Count", "blank"]),
        ("A,B,Count,\nx,y,1,200\nx,z,850,\n", ["ragged", "line 2", "“200”"]),
        ("A,B\nx,y\nx\ny,y\n", ["line 3", "“B”"]),
        ("A,B\nx,y\ny,y\nx", ["line 4", "“B”"]),
        ("A,Count\nx,1,5\ny,2,5\n", ["line 2", "“5”"]),
        ('A,B\nx,y\nx,"y\ny,y\n', ["line 3", "quotation mark"]),
        ("A;Count\nx;1,5\ny;2,5\nz;0.25\n", ["line 4", "0.25", "--decimal"]),
    ],
)
def test_errors_name_the_place(text, parts):
    with pytest.raises(ReadError) as error:
        pasted(text)
    assert all(part in str(error.value) for part in parts), error.value
    assert "--" not in error.value.text


@pytest.mark.parametrize(
    "options",
    [
        {"count": "Cuont"},
        {"separator": "ab"},
        {"skip": -1},
        {"skip": 99},
        {"bins": [("Sky", 3)]},
        {"crosstab": ("A", "A")},
        {"roles": [("Sky", "left out"), ("Wind", "left out")]},
    ],
)
def test_unusable_options(options):
    with pytest.raises(InputError):
        pasted(CLEAN, **options)


@pytest.mark.parametrize(
    ("separator", "written", "value"),
    [("\t", "1,234", 1234), (";", "1.234", 1234), ("\t", "1.234", "1.234"), (",", "1.234", "1.234")],
)
def test_an_ambiguous_count_is_pointed_out(separator, written, value):
    text = f"A{separator}Count\nx{separator}5\ny{separator}{written}\n"
    reading = pasted(text)
    assert counts(reading)["y",] == Fraction(value)
    assert any(not n.routine and "line 3" in n.text and "--decimal" in n.flag for n in reading.notices)
    assert counts(pasted(text, decimal=written[1]))["y",] == Fraction("1.234")


def test_counts_are_exact():
    assert pasted("A,Count\nx,0.1\ny,0.2\nz,1/3\nw,1e30\n").table.total == Fraction(19, 30) + 10**30


def test_values_are_as_typed_and_in_order():
    table = pasted(
        "A,B,Count\nNA,10,1\n,9,1\nnull,-1,1\nTRUE,9,1\n007,9,1\n'=x,9,1\ne\u0301,9,1\né,9,1\n", missing_as_value=True
    ).table
    assert table.variables[0].values == ("NA", "null", "TRUE", "007", "=x", "é", "(blank)")
    assert table.variables[1].values == ("-1", "9", "10")


def test_missing_cells_can_be_skipped():
    table = pasted("A,B\nx,-\ny,u\n,u\n", missing=["-"]).table
    assert [column.tolist() for column in table.columns] == [[0, 1, ABSENT], [ABSENT, 0, 0]]


def test_a_count_table_keeps_its_variables():
    reading = pasted(records("Face,Count", [(face, 1) for face in range(1, 1001)]))
    assert reading.table.sizes == (1000,)
    assert not reading.notices


def test_total_can_be_a_value():
    assert pasted("Eclipse,Count\nPartial,5\nTotal,3\n").table.total == 8
    assert pasted("Eclipse,Count\nPartial,5\nTotal,5\n").table.total == 5
    assert pasted("Eclipse,Count\nPartial,5\nTotal,5\n", keep_totals=True).table.total == 10
    assert pasted("Eclipse,Seen\nTotal,1\nPartial,0\nTotal,0\n").table.total == 3


def test_as_typed_makes_no_guesses():
    reading = pasted("id,n,Count (as typed)\n1,Aa,1\n2,aa,1\n3,Total,2\n4,,0\n")
    assert counts(reading) == {("1", "Aa"): 1, ("2", "aa"): 1, ("3", "Total"): 2, ("4", ""): 0}
    assert not reading.notices


@pytest.mark.parametrize(
    "text",
    [
        records("Sex,Number of children", [("mf"[i % 2], i % 3) for i in range(30)]),
        records("ID,Sex,Number of children", [(i + 100, "mf"[i % 2], i % 3) for i in range(8)]),
        records("D,E,F", [(i % 2, i % 3, i % 2) for i in range(6)]),
        records("N,Rain,Crop", [(i * 7 % 90, i * 1.5, "ab"[i % 2]) for i in range(200)]),
    ],
)
def test_a_numeric_variable_is_not_taken_for_counts(text):
    reading = pasted(text)
    assert not has_counts(reading)
    assert "may hold counts" in told(reading)


def test_a_number_of_things_in_wide_records_raises_no_doubt():
    rows = [("ab"[i % 2], i * 37 % 101, i % 3, "uv"[i // 7 % 2], "yn"[i // 3 % 2]) for i in range(100)]
    assert "may hold counts" not in told(pasted(records("Job,Age,number_of_loans,Home,Good", rows)))


def test_the_ways_to_write_a_negative_measurement():
    amounts = [f"{i}.25" for i in range(30)] + ["(12.50)", "($3.00)", '"$(1,200.00)"', "-$7", "8.5-", "\uff0d\uff19"]
    table = pasted(records("Balance,Shop", [(each, "a") for each in amounts]), keep_numbers=True).table
    assert table.numbers[0][-6:].tolist() == [-12.5, -3, -1200, -7, -8.5, -9]


def test_probabilities_can_be_the_counts():
    assert pasted("A,B,P\nx,x,0.1\nx,y,0.2\ny,x,0.3\ny,y,0.4\n").table.total == 1


PEOPLE = records(
    "Row,Name,Age,Zip,Pet", [(i, f"P{i}", i if i % 25 else "NA", f"0{i % 30}", "ab"[i % 2]) for i in range(100)]
)


def test_roles_of_records():
    reading = pasted(PEOPLE + "\nTotal,,4800,,")
    assert [column.role for column in reading.columns] == ["left out", "left out", "binned", "variable", "variable"]
    assert reading.table.variables[0].values == ("<26", "26 to <50", "50 to <76", "≥76")
    assert reading.table.total == 100


def test_roles_and_bins_can_be_set():
    reading = pasted(
        PEOPLE, roles=[("name", ColumnRole.VARIABLE), ("Zip", ColumnRole.LEFT_OUT)], bins=[("Age", (65, 18))]
    )
    assert reading.table.names == ("Name", "Age", "Pet")
    assert reading.columns[2].edges == (18, 65)
    assert reading.table.tally(1).tolist() == [[17, 45, 34]]


def test_text_among_measurements_is_reported():
    reading = pasted(PEOPLE + "\n100,Q,about 5,01,a")
    assert "about 5" in reading.table.variables[0].values
    assert "line 102" in told(reading)


def test_stray_quotation_marks_are_pointed_out():
    assert "line 2, column “B”, joins 3 lines" in told(pasted('A\tB\nx\t"oh\ny\tno\ny\tyes"\nx\tno\n'))


def test_a_crosstab():
    text = "Sky by wind\n,low,high,Total\nsun,1200,3.5,1203.5\nrain,,7,7\nTotal,1200,10.5,1210.5\n"
    assert counts(pasted(text, crosstab=("Sky", "Wind"))) == ROWS
    assert "--crosstab" in told(pasted(text.replace(".5", "")))


def test_every_option_has_a_flag_and_survives_json():
    parser = argparse.ArgumentParser()
    add_reading_flags(parser)
    assert reading_options(parser.parse_args([])) == ReadOptions()
    line = "--crosstab A B --no-header --skip 0 --separator tab --decimal , --encoding cp1252 --sheet 2 --missing ?"
    line += (
        " --missing-as-value --keep-case --keep-totals --variable A --leave-out B --bins C=3 --bins D=-1,2 --bins E=5,"
    )
    line += " --bins 6 --names A,,C --out-of D --weight W --only-empty-missing"
    line += " --date F=year,month --month-first --split G --ordered H=a,b --nominal I --total T"
    options = reading_options(parser.parse_args(line.split()))
    assert reading_options(parser.parse_args(["--unfold", 'G=a,"b,c"'])).unfold == ("G", ("a", "b,c"))
    assert options.names == ("A", "", "C")
    assert options.bins == (("C", 3), ("D", (-1, 2)), ("E", (5,)))
    assert {name for name, value in asdict(options).items() if value == getattr(ReadOptions, name)} == {
        "count",
        "records",
        "unfold",
        "class_variable",
        "keep_numbers",  # which follows from --gaussian and --bins NAME=class
    }
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}


def test_rows_of_units_or_questions_are_left_out():
    assert pasted(PEOPLE.replace("\n", "\n-,-,years,,\n", 1)).table.total == 100
    survey = records("Q1,Q2,Q3", [("Rain?", "Wind?", "Sun?"), ("{1}", "{2}", "{3}"), *["yny", "nny"] * 10])
    assert pasted(survey).table.sizes == (2, 1, 1)
    assert pasted(survey, keep_totals=True).table.total == 22


def test_spellings_merge_under_the_commonest():
    text = "A,B\nyes,2.0\nYes,2\nYes,2\nYES.,1.10\nno,1.1\n"
    assert [variable.values for variable in pasted(text).table.variables] == [("Yes", "no"), ("1.10", "1.1", "2")]
    assert pasted(text, keep_case=True).table.sizes == (4, 4)


def lines(text):
    return pasted(text.replace(" / ", "\n"))


def warned(reading):
    return "\n".join(notice.text for notice in reading.notices if not notice.routine)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("N,P,K,Crop / 90,42,43,rice / 85,58,41,rice / 60,55,44,maize / 74,35,40,maize", "N"),
        ("Crop,P,K,N / rice,42,43,90 / rice,58,41,85 / maize,55,44,60 / maize,35,40,74", "N"),
        ("Cloudy,Rain,F / 0,0,1 / 1,1,0 / 1,0,1 / 1,1,1", "F"),
        ("x,y,f / 0,0,0 / 0,1,1 / 1,0,1 / 1,1,0", "f"),
        ("Sex,Frequency" + " / m,1 / f,2 / m,3" * 5, "Frequency"),
        ("Number of children,Families / 0,10 / 1,20 / 2,30 / 3,5", "Families"),
        ("Name,Sex,Number of children / Al,m,2 / Bo,f,0 / Cy,m,1 / Di,f,3", "Number of children"),
        ("Who,Sex,Number of children / Al,m,2 / Bo,f,0 / Cy,m,1 / Di,f,3", "Number of children"),
        ("Face,Rolls / 1,10 / 2,12 / 3,9 / 4,11 / 5,8 / 6,10", "Rolls"),
        ("Emails,Free,Spam / 20,1,1 / 1,1,0 / 5,0,1 / 74,0,0", "Emails"),
    ],
)
def test_a_doubtful_column_stays_a_variable_and_is_pointed_out(text, column):
    reading = lines(text)
    assert not has_counts(reading)
    assert f"“{column}” may hold counts" in warned(reading)


@pytest.mark.parametrize("heading", ["n", "f", "N", "F"])
@pytest.mark.parametrize("at", range(3))
@pytest.mark.parametrize("labels", ["01", "ny"])
def test_a_letter_names_the_counts_in_any_position(heading, at, labels):
    rows = [["x", "y"], *([a, b] for a in labels for b in labels)]
    for row, count in zip(rows, [heading, "1", "0", "2", "3"], strict=True):
        row.insert(at, count)
    reading = pasted("\n".join(map(",".join, rows)))
    assert (reading.table.names, reading.table.total, reading.notices) == (("x", "y"), 6, ())


@pytest.mark.parametrize(
    ("text", "column", "total"),
    [
        ("Count,Frequency / 0,57 / 1,203 / 2,383 / 3,525", "Frequency", 1168),
        ("Count,Sick,n / 0,y,5 / 0,n,40 / 1,y,12 / 1,n,9", "n", 66),
        ("Count,Sick,n / low,y,5 / low,n,40 / high,y,12 / high,n,9", "n", 66),
        ("Sky,Count,n / sun,1,50 / rain,2,70", "Count", 3),
        ("Number of families,Number of children / 10,0 / 20,1 / 30,2 / 5,3", "Number of families", 65),
        ("Number of children,Number of families / 0,10 / 1,20 / 2,30 / 3,5", "Number of families", 65),
        (records("Day,Heat,count", [(i % 7, i / 3, 2) for i in range(50)]), "count", 100),
    ],
)
def test_a_close_choice_of_counts_is_pointed_out(text, column, total):
    reading = lines(text)
    assert reading.table.total == total
    assert f"Took “{column}” for the counts" in warned(reading)


def test_repeated_configurations_get_a_routine_notice():
    (notice,) = lines("A,Count / x,1 / y,2 / x,3").notices
    assert notice.routine
    assert "Added up" in notice.text


def test_our_own_blank_label_is_missing():
    text = "A,B,Count\nx,u,1\n(blank),v,2\n"
    assert pasted(text, missing_as_value=True).table.variables[0].values == ("x", "(blank)")
    table = pasted(text).table
    assert (table.variables[0].values, table.columns[0].tolist()) == (("x",), [0, ABSENT])


def test_real_blanks_are_not_filled_down():
    assert lines("A,B,Count / x,u,1 / x,v,2 / ,u,3 / ,v,4").table.variables[0].values == ("x", "not ticked")


def test_records_with_cells_after_the_last_heading_are_pointed_out():
    assert "line 2" in warned(lines("A,B, / x,y,oops / x,z,"))


@pytest.mark.parametrize(
    "text",
    ["Play Tennis / not today / yes please", "City / Paris, TX / Rome, NY / Paris, TX", "City / Paris, TX / a / b / c"],
)
def test_one_column_stays_whole(text):
    name, *values = text.split(" / ")
    reading = lines(text)
    assert (reading.table.names, reading.table.total) == ((name,), len(values))
    assert set(reading.table.variables[0].values) == set(values)
    assert "--separator" in told(reading)


@pytest.mark.parametrize("text", ["Sky Count / sun 3 / rain 4", "Weather / Sky, Count / sun, 3 / rain, 4"])
def test_two_columns_are_still_split(text):
    assert counts(lines(text)) == {("sun",): 3, ("rain",): 4}


def test_a_form_with_timestamps_and_prices():
    assert lines("Timestamp,Smokes / 3/1/2024 10:10,y / 3/1/2024 10:12,n").table.names == ("Smokes",)
    prices = pasted(records("Price,Shop", [(f"${i}.50", "ab"[i % 2]) for i in range(40)]))
    assert prices.columns[0].role is ColumnRole.BINNED
