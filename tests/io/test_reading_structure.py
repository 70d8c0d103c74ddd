"""Totals are arithmetic, counts are a shape, a table is one block, and no record is lost to a guess."""

from itertools import product

import numpy as np
import pytest

from nbexplorer.io.tables import ReadError, read
from tests.io.test_reading_rules import cells, reading, summary


def asked(result):
    return [notice for notice in result.notices if not notice.routine]


WALKS = "sun,hot,no / sun,mild,yes / rain,mild,yes / fog,cool,no / rain,cool,no / sun,cool,yes"
HEADED = f"Sky,Heat,Walk / {WALKS}"
BITS = "1,0,1 / 0,1,0 / 1,1,0 / 1,0,1 / 0,0,0 / 1,0,0 / 0,1,1"
NAMED, NUMBERED = "Sky Heat Walk: 6", "V1 V2 V3: 6"


def beside(text, *notes):
    rows = text.split(" / ")
    width = max(note.count(",") for note in notes)
    notes = [*notes, *[""] * (len(rows) - len(notes))]
    return " / ".join(f"{row},{note}{',' * (width - note.count(','))}" for row, note in zip(rows, notes, strict=True))


HOMEWORK = {
    "words": (WALKS, NUMBERED),
    "tabs": (WALKS.replace(",", "→"), NUMBERED),
    "spaces": (WALKS.replace(",", " "), NUMBERED),
    "spaces under a header": (HEADED.replace(",", "  "), NAMED),
    "bits": (BITS, "V1 V2 V3: 7"),
    "bits under a header": (f"X1,X2,Y / {BITS}", "X1 X2 Y: 7"),
    "bits with spaces": (BITS.replace(",", " "), "V1 V2 V3: 7"),
    "bits under pandas' numbers": (f"0,1,2 / {BITS}", "0 1 2: 7"),
    "letters": ("Y,N,Y / N,N,Y / Y,Y,N / N,Y,N", "V1 V2 V3: 4"),
    "a heading that is also a value": ("X,Y / Y,N / N,Y / Y,Y / N,N / Y,N", "X Y: 5"),
    "tick boxes": ("Cat,Dog,Home / Cat,,in / ,Dog,out / Cat,Dog,in / Cat,,out", "Cat Dog Home: 4"),
    "mixed numbers": ("25,1.8,yes / 31,1.65,no / 47,1.7,yes / 52,1.9,no", "V1 V2 V3: 4"),
    "measurements": ("5.1,3.5,a / 4.9,3.0,a / 6.3,3.3,b / 5.8,2.7,b", "V1 V2 V3: 4"),
    "numbered rows": (" / ".join(f"{i},{row}" for i, row in enumerate(WALKS.split(" / "), 1)), "V2 V3 V4: 6"),
    "the first record recurs": ("1,1,1 / 1,1,1 / 1,2,2 / 2,1,2 / 1,1,1 / 2,2,1", NUMBERED),
    "its words recur only with it": ("fog,icy,no / fog,icy,no / sun,hot,yes / sun,mild,yes", "V1 V2 V3: 4"),
    "it has a new value": (f"snow,cool,no / {WALKS}", "V1 V2 V3: 7"),
    "it has gaps": (f"sun,, / {WALKS}", "V1 V2 V3: 7"),
    "one column": ("heads / tails / heads / heads / tails", "V1: 5"),
    "one column under a header": ("Toss / tails / heads / heads / tails", "Toss: 4"),
    "two records": ("Sky,Walk / sun,yes / rain,no", "Sky Walk: 2"),
    "one record": ("Sky,Walk / sun,yes", "Sky Walk: 1"),
    "counts": ("sun,yes,12 / sun,no,3 / rain,yes,4 / rain,no,9", "V1 V2: 28"),
    "years as headings": ("Town,2019,2020 / Ayr,5,70 / Ely,30,12 / Rye,18,44", "Town 2019 2020: 3"),
    "a title": (f"Homework 3 / {HEADED}", NAMED),
    "a title and no header": (f"Homework 3,, / ,, / {WALKS}", NUMBERED),
    "a question": (f"{HEADED} / rain,hot,?", NAMED),
    "a question and no header": (f"{WALKS} /  / rain,hot,?", NUMBERED),
    "a question in words": (f"{HEADED} / Classify rain, hot", NAMED),
    "workings beside": (beside(HEADED, ",Sky,yes,no", ",sun,2,1", ",rain,1,1", "", ",Prior,0.5,0.5"), NAMED),
    "workings beside and no header": (beside(WALKS, "", ",P(yes),0.5", ",P(no),0.5"), NUMBERED),
    "workings that run on below": (beside(HEADED, ",a,1", ",b,2") + " / ,,,,c,3 / ,,,,d,4", NAMED),
    "a remark next to a row": (beside(HEADED, "", "", "check this"), NAMED),
    "workings below": (f"{HEADED} / ,, / P(yes),0.5, / P(no),0.5,", NAMED),
    "a table of counts below": (f"{HEADED} /  / Sky,yes,no / sun,2,1 / rain,1,1", NAMED),
    "workings below bits": (f"X1,X2,Y / {BITS} /  / P(Y=1),3/7", "X1 X2 Y: 7"),
    "workings right below": (f"{HEADED} / P(yes),0.5,", NAMED),
    "a caption above the question": (f"{HEADED} /  / Classify: / rain,hot,?", NAMED),
    "a record of new values after a blank line": (f"{HEADED} /  / snow,icy,no", "Sky Heat Walk: 7"),
    "notes below": (f"{HEADED} /  / Notes / I used Laplace smoothing", NAMED),
    "more records after a blank line": (f"{HEADED} /  / snow,cool,no / sun,hot,no", "Sky Heat Walk: 8"),
    "a column set apart": (HEADED.replace(",", ",,"), NAMED),
    "German": ("Wetter;Wind;Segeln / Sonne;stark;ja / Regen;stark;nein / Quelle: Übung 2;;", "Wetter Wind Segeln: 2"),
    "Russian": ("солнце;да / дождь;нет / солнце;нет / дождь;да", "V1 V2: 4"),
    "Chinese": ("天气,温度,打球 / 晴,热,否 / 雨,冷,是 / 晴,冷,是 / 雨,热,?", "天气 温度 打球: 3"),
    "Spanish": ("sol→calor→no / lluvia→frío→sí / sol→frío→sí / lluvia→calor→no", "V1 V2 V3: 4"),
}


@pytest.mark.parametrize(("text", "gives"), HOMEWORK.values(), ids=HOMEWORK)
def test_homework_is_read_as_meant(text, gives):
    result = reading(text)
    assert summary(result) == gives
    assert reading(text, **vars(result.options)).table.same_as(result.table)


def test_headings_that_are_also_values_do_not_outweigh_one_that_is_none():
    pairs = list(map(",".join, product(["Smoker", "Non-smoker"], ["Cancer", "Healthy"])))
    counts = " / ".join(f"{pair},{count}" for pair, count in zip(pairs, [10, 12, 3, 30], strict=True))
    assert summary(reading(f"Smoker,Cancer,Frequency / {counts}")) == "Smoker Cancer: 55"
    records = " / ".join(f"{pair},{sex}" for pair in pairs * 25 for sex in "fm")
    assert summary(reading(f"Smoker,Cancer,Sex / {records}")) == "Smoker Cancer Sex: 200"


def test_only_a_close_call_on_the_header_is_asked_about():
    assert not asked(reading(WALKS))
    assert not asked(reading(HEADED))
    assert "--header" in [notice.flag for notice in asked(reading("red,5 / blue,3 / green,7"))]
    assert "--no-header" in [notice.flag for notice in asked(reading("X,Y / Y,N / N,Y / Y,Y / N,N"))]


def test_a_last_record_with_one_known_cell_is_no_note():
    rows = "some college but no degree,f,y / high school,m,n / high school,f,y"
    text = f"School,Sex,Vote / {rows} / some college but no degree,, / high school,,"
    assert summary(reading(text)) == "School Sex Vote: 5"


def test_a_column_that_a_setting_names_is_kept():
    assert summary(reading("Spam,Free / Spam,Free / Spam,Paid / Ham,Free", class_variable="Spam")) == "Spam Free: 3"
    assert summary(reading("y,n / n,y / y,y / n,n", "--names x,y", class_variable="y")) == "x y: 4"
    text = beside(HEADED, ",Mood,Level", ",good,1", ",bad,2")
    assert summary(reading(text)) == NAMED
    assert summary(reading(text, "--variable Mood")) == "Sky Heat Walk Mood Level: 6"


@pytest.mark.parametrize("title", ["", "Survey,,,, / "])
@pytest.mark.parametrize("values", ["uv", "12"])
@pytest.mark.parametrize("gaps", [range(0, 30, 3), range(10), range(20, 30), range(3, 30)])
def test_named_columns_with_gaps_are_kept_past_an_empty_column(title, values, gaps):
    ends = ["," if i in gaps else f"{values[i % 2]},{'yn'[i // 2 % 2]}" for i in range(30)]
    rows = " / ".join(f"{'ab'[i % 2]},{'pqr'[i % 3]},,{end}" for i, end in enumerate(ends))
    result = reading(f"{title}A,B,,C,Class / {rows}")
    assert summary(result) == "A B C Class: 30"
    assert "--leave-out C" in [notice.flag for notice in asked(result)]


def test_a_named_column_that_starts_late_is_kept():
    rows = "a,p,, / b,q,, / " * 150
    assert summary(reading(f"A,B,,Class / {rows}a,p,,y / b,q,,n")) == "A B Class: 302"


@pytest.mark.parametrize(
    "pairs", [(["Smoker", "Non-smoker"], ["Cancer", "Healthy"]), (["Smoker", "Never", "Former"], ["Cancer", "None"])]
)
def test_a_first_row_whose_values_could_name_their_columns_is_asked_about(pairs):
    text = " / ".join(["Smoker,Cancer", *list(map(",".join, product(*pairs))) * 25])
    assert "--header" in [notice.flag for notice in asked(reading(text))]
    assert reading(text, "--header").table.names == ("Smoker", "Cancer")
    assert not asked(reading(" / ".join(["yes,no", "no,no", "no,yes", "yes,yes"] * 25)))


PETS = {"cat in": 30, "cat out": 20, "dog in": 45, "dog out": 5}
RULE = "+-----+------+----+"
BOXED = [f"| {key.replace(' ', ' | ')} | {count} |" for key, count in PETS.items()]


@pytest.mark.parametrize(
    "lines",
    [
        [RULE, "| Pet | Home | n |", RULE, *BOXED, RULE, "4 rows in set (0.01 sec)"],
        [RULE, "| Pet | Home | n |", RULE.replace("-", "="), *(line for row in BOXED for line in (row, RULE))],
        [
            "┌───┬───┬───┐",
            "│ Pet │ Home │ n │",
            "├───┼───┼───┤",
            *(row.replace("|", "│") for row in BOXED),
            "└───┴───┴───┘",
        ],
        [" Pet | Home | n", "-----+------+---", *(row.strip("|") for row in BOXED), "(4 Zeilen)"],
    ],
)
def test_drawn_rules_are_not_rows(lines):
    assert cells(reading("\n".join(lines))) == PETS


def with_totals(label, counts, layers):
    """The counts of Pet by Home as text, with the sums over each of the `layers` of columns."""
    rows = [(*key.split(), count) for key, count in counts.items()]
    for summed in layers:
        sums = {}
        for key, count in counts.items():
            labels = tuple(label if at in summed else text for at, text in enumerate(key.split()))
            sums[labels] = sums.get(labels, 0) + count
        rows += [(*labels, count) for labels, count in sums.items()]
    return "Pet,Home,Count / " + " / ".join(",".join(map(str, row)) for row in rows)


ROLLUP, CUBE = [{1}, {0, 1}], [{0}, {1}, {0, 1}]
UNEVEN = {"cat in": 31, "cat out": 17, "dog in": 45, "dog out": 8}


@pytest.mark.parametrize("label", ["NULL", "", "NA", "T", "Both kinds", "_T", "Kaikki", "99"])
@pytest.mark.parametrize("layers", [[{0}], [{1}], ROLLUP, CUBE])
def test_a_label_whose_rows_are_the_sums_of_their_siblings_is_a_total(label, layers):
    text = with_totals(label, UNEVEN, layers)
    assert cells(reading(text)) == UNEVEN
    assert reading(text, "--keep-totals").table.total == 101 * (len(layers) + 1)


def test_rollup_needs_no_unlikely_numbers():
    assert cells(reading(with_totals("NULL", PETS, ROLLUP))) == PETS
    assert cells(reading(with_totals("NULL", {"cat in": 3, "dog out": 5}, ROLLUP))) == {"cat in": 3, "dog out": 5}


def test_a_true_null_beside_rollups_is_kept():
    text = "Pet,Home,n / cat,in,30 / cat,NULL,4 / cat,NULL,34 / dog,in,45 / dog,out,5 / dog,NULL,50 / NULL,NULL,84"
    assert reading(text).table.total == 84


@pytest.mark.parametrize(
    ("text", "flags", "total"),
    [
        ("Code,Sex,Job,n / 0,Both,y,673 / 0,Both,n,95 / 1,F,y,311 / 1,F,n,40 / 2,M,y,362 / 2,M,n,55", "", 768),
        ("Sex,Job,n / T,y,67.4 / T,n,19.5 / F,y,31.1 / F,n,4.0 / M,y,36.2 / M,n,15.5", "", 86.8),
        ("Sex,Job,n / T,Yes,673 / T,no,95 / F,yes,311 / F,no,40 / M,yes,362 / M,no,55", "", 768),
        ("Sex,y,n / Both,673,95 / F,311,40 / M,362,55", "--crosstab Sex Job", 768),
        ("Job,Both,F,M / y,673,311,362 / n,95,40,55", "--crosstab Job Sex", 768),
        ("A,B,n / x,u,13 / x,v,8 / x,Kaikki,21 / y,u,4 / y,v,15 / y,Kaikki,19 / Kaikki,,40", "", 40),
    ],
)
def test_totals_beside_codes_rounded_or_first(text, flags, total):
    assert float(reading(text, flags).table.total) == total


@pytest.mark.parametrize(
    "rows",
    [
        "AA,x,25 / Aa,x,50 / aa2,x,25 / AA,y,113 / Aa,y,226 / aa2,y,113",
        "a,x,10 / b,x,20 / c,x,30 / a,y,20 / b,y,40 / c,y,60",
        "a,x,1 / b,x,2 / c,x,3 / a,y,2 / b,y,3 / c,y,5",
        "a,x,0.5 / b,x,0.3 / c,x,0.2 / a,y,0.5 / b,y,0.1 / c,y,0.4",
        "control,x,50 / a,x,23 / b,x,27 / control,y,50 / a,y,31 / b,y,19 / control,z,50 / a,z,9 / b,z,41",
        "a,x,137 / b,x,137 / a,y,59 / b,y,59",
        "a,x,41 / b,x,62 / c,x,103",
        "None,x,50 / mild,x,30 / bad,x,20",
        "a,x,311 / b,x,362 / c,x,673 / a,y,40 / b,y,55 / c,y,12",
    ],
)
def test_counts_that_merely_add_up_are_kept(rows):
    assert len(reading(f"A,B,Count / {rows}", "--keep-case").table) == rows.count(" / ") + 1


def test_a_total_in_doubt_is_asked_about():
    (notice,) = asked(reading("Sex,Count / F,310 / M,363 / T,673"))
    assert "“T”" in notice.text
    result = reading("Sex,Count / F,310 / M,363 / T,673", notice.flag)
    assert cells(result) == {"F": 310, "M": 363}
    with pytest.raises(ReadError, match="no totals that are labelled “All”"):
        reading("Sex,Count / F,310 / M,363", "--total All")


@pytest.mark.slow
def test_random_tables_lose_no_row():
    random = np.random.default_rng(0)
    for _ in range(150):
        keys = list(product("abcd"[: random.integers(3, 5)], "xyz"[: random.integers(2, 4)]))
        rows = [f"{a},{b},{random.integers(1, 12)}" for a, b in keys]
        assert len(reading("A,B,Count / " + " / ".join(rows)).table) == len(keys)


def test_a_dash_is_none_only_where_totals_prove_it():
    text = "Sky;a;b;c;Summe / sun;120;30;-;150 / rain;80;–;10;90"
    assert reading(text, "--crosstab Sky Wind").table.total == 240
    for unproven in (text.replace("150", "155"), "Sky;a;b / sun;120;- / rain;80;10"):
        with pytest.raises(ReadError):
            reading(unproven, "--crosstab Sky Wind")


@pytest.mark.parametrize(
    ("text", "gives"),
    [
        ("Pet,Home,0 / cat,in,2 / cat,out,1 / dog,in,1", "Pet Home: 4"),
        ("Pet,0 / cat,14 / dog,3", "Pet: 17"),
        ("Pet,Home,Lukumäärä / cat,in,12 / cat,out,7 / dog,in,9 / dog,out,2", "Pet Home: 30"),
        ("Sex,Job,Personen / F,y,311 / F,n,40 / M,y,362 / M,n,55 / Kaikki,,768", "Sex Job: 768"),
        ("Pet,Anzahl von ID / cat,6 / dog,3", "Pet: 9"),
        ("Free,Spam,Emails / 1,1,20 / 1,0,1 / 0,1,5 / 0,0,74", "Free Spam: 100"),
        ("Code,Pet,Home,Seen / 1,cat,in,12 / 1,cat,out,70 / 2,dog,in,9 / 2,dog,out,2", "Code Pet Home: 93"),
        ("freq,sex,age,OBS_VALUE,OBS_FLAG / A,F,y,12, / A,F,o,70, / A,M,y,9, / A,M,o,2,", "freq sex age: 93"),
    ],
)
def test_counts_under_any_heading(text, gives):
    result = reading(text)
    assert summary(result) == gives
    assert any("--records" in notice.flag for notice in result.notices)


@pytest.mark.parametrize(
    "text",
    [
        "A,B,Y / 0,0,0 / 0,1,1 / 1,0,1 / 1,1,0",
        "Size,Colour,Kind / big,red,1 / big,blue,2 / small,red,3 / small,blue,1",
        "Name,Age / Ann,23 / Bob,41 / Cy,35",
        "Who,Sex,Age / Ann,f,23 / Bob,m,41 / Cy,m,35",
        "Age,Student,Buys / 23,y,y / 41,y,n / 35,n,y / 60,n,n",
        "Make,Year / Fiat,1999 / Audi,2012 / Seat,2020",
        "Hours,Score / 2,50 / 5,71 / 9,88",
        "Sky,Heat,Wind,Hours / sun,hot,y,25 / sun,mild,n,30 / rain,cool,y,46 / fog,hot,n,12 / rain,mild,n,52",
        "Dose,Sex,dead,total / low,f,2,20 / low,m,7,20 / high,f,11,20 / high,m,16,20",
        "Town,Heat / Ayr,-4 / Ely,12 / Rye,30",
        "Sex,Height,Mass / f,1.62,55 / m,1.8,81 / f,1.7,64",
        "X1,X2,Y / a,1,1 / b,1,0 / c,0,1 / a,1,1 / b,0,1 / c,1,0",
    ],
)
def test_records_whose_rows_all_differ_are_still_records(text):
    assert reading(text).table.total == text.count(" / ")


@pytest.mark.parametrize("shares", ["P 1/8 1/8 1/4 1/2", "Percent 12.5% 12.5% 25% 50%", "Percent 12.5 12.5 25 50"])
def test_fractions_and_percentages_are_probabilities(shares):
    labels = ["Rain,Late", "yes,yes", "yes,no", "no,yes", "no,no"]
    table = reading(" / ".join(map(",".join, zip(labels, shares.split(), strict=True)))).table
    assert (table.holds_probabilities, table.weights.tolist()) == (True, [0.125, 0.125, 0.25, 0.5])


def test_many_last_rows_without_a_class_are_records():
    table = reading(" / ".join(["Sky,Walk", *["sun,yes", "rain,no"] * 20, *["fog,?"] * 11])).table
    assert table.total == 51


def test_polars_counts_under_len():
    assert reading("Sky,len / sun,3 / rain,4 / fog,2").table.total == 9


@pytest.mark.parametrize("heading", ["Anzahl", "cnt", "effectif", "observed"])
def test_counts_too_small_to_have_a_shape_are_known_by_their_heading(heading, tmp_path):
    (path := tmp_path / "small.csv").write_text(f"Colour,Kind,{heading}\nred,a,3\nred,b,1\nblue,a,2\nblue,b,5\n")
    assert read(path).table.total == 11


@pytest.mark.parametrize("heading", ["Weight", "Score", "Age (years)", "Mean income"])
def test_a_measurement_is_no_count_where_a_few_records_happen_to_differ(heading):
    rows = " / m,yes,81 / m,no,74 / f,yes,58 / f,no,66"
    result = reading(f"Sex,Smokes,{heading}{rows}")
    assert summary(result) == f"Sex Smokes {heading}: 4"
    assert any(notice.flag.startswith("--count") for notice in asked(result))
    assert summary(reading(f"Sex,Smokes,Count of {heading}{rows}")) == "Sex Smokes: 279"


@pytest.mark.parametrize(
    ("rows", "cases"), [(f"-,-,- / {WALKS}", 6), (f"–,,– / {WALKS}", 6), ("-,-,-" + " / +,+,+" * 6, 7)]
)
def test_dashes_in_place_of_units_are_no_case(rows, cases):
    assert reading(f"Sky,Heat,Walk / {rows}").table.total == cases
