"""Scoring in arrays gives what scoring cell by cell would, and so does writing in blocks. And each row's reasons."""

import csv
import io
import json
import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.basics.ratios import Ratios, ln
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.validation import tuning
from nbexplorer.io import export
from nbexplorer.io.tables import read
from nbexplorer.present.sheet import CodedCells, Column, Exponentials, Kind, Labels, Sheet
from tests.benchmarks.measure import records

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
TENNIS = nbexplorer.load_sample("tennis")


def test_probabilities_are_rounded_all_at_once_as_they_are_one_by_one():
    random = np.random.default_rng(0)
    logs = np.concatenate([np.log(random.random(3000)), -random.random(500) * 40, np.log(0.1 ** np.arange(12.0))])
    assert Exponentials(logs).floats().tolist() == pytest.approx(list(map(from_log, logs)), rel=2e-14)
    assert all(p == float(f"{p:.15g}") for p in Exponentials(logs))
    odd = list(Exponentials(np.tile([-np.inf, np.nan, -2000.0, math.log(0.47)], 50)))
    assert odd[:4] == [0, "undefined", Decimal("2.57653587296e-869"), 0.47]


@pytest.mark.parametrize("largest", [10**30, 10**400], ids=["fits a float", "does not"])
def test_the_logarithms_of_many_integers_are_those_of_each(largest):
    integers = np.array([0, *range(1, 20_000), largest], dtype=object)
    assert np.allclose(ln(integers), [-math.inf, *map(math.log, integers[1:])], rtol=1e-14)


@pytest.fixture
def awkward(monkeypatch):
    """A sheet of several blocks, and each of its rows."""
    monkeypatch.setattr("nbexplorer.io.export.lines._BLOCK_CELLS", 1500)
    monkeypatch.setattr("nbexplorer.io.export.lines._MANY_FLOATS", 100)
    random, size = np.random.default_rng(0), 700
    texts = ["=1+1", 'say "a,b"', "-5", "é\nb"]
    floats = [*(random.normal(size=size - 4) * 10.0 ** random.integers(-9, 18, size - 4)).tolist(), 1.0, 0.0, 1e-4, "x"]
    columns = [
        Column("A", Labels(Variable("A", tuple(texts)), random.integers(-1, 4, size))),
        Column("B", CodedCells(["y", "n"], random.integers(0, 2, size))),
        Column("C", [f"@{row % 300}" for row in range(size)]),
        Column("D", floats, Kind.NUMBER),
        Column("E", Ratios(random.integers(0, 9, size).astype(object) + ([0] * (size - 1) + [10**30]), 1), Kind.COUNT),
    ]
    return Sheet("", columns), list(zip(*(column.cells for column in columns), strict=True))


def test_csv_in_blocks_is_what_the_csv_module_writes(awkward):
    sheet, rows = awkward
    expected = io.StringIO()
    guarded = [[f"'{c}" if str(c)[:1] in ("=", "@") else str(c).removesuffix(".0") for c in row] for row in rows]
    csv.writer(expected, lineterminator="\n").writerows([list("ABCDE"), *guarded])
    assert export.as_text(sheet, ".csv") == expected.getvalue()
    assert export.as_text(Sheet("", [Column("A", ["", "a"])]), ".csv") == 'A\n""\na\n'


def test_json_in_blocks_is_what_the_json_module_writes(awkward):
    sheet, rows = awkward
    objects = [dict(zip("ABCDE", [*row[:4], int(row[4])], strict=True)) for row in rows]
    assert (
        export.as_text(sheet, ".json") == "[" + ",\n ".join(json.dumps(o, ensure_ascii=False) for o in objects) + "]\n"
    )
    assert export.as_text(Sheet("", [Column("A", [])]), ".json") == "[]\n"


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float32", "Int64"])
@pytest.mark.parametrize("keywords", [{}, {"gaussian": "x"}, {"missing_as_value": True}])
def test_a_column_of_numbers_is_scored_as_its_text_would_be(dtype, keywords):
    cases = pd.DataFrame({"x": [1, 2, 2.8, 3, 5, 9, None], "y": list("aaabbbb")})
    models = nbexplorer.fit(cases, records=True, alpha=1, bins={"x": [2.8, 5]}, **keywords)
    numbers = pd.DataFrame({"x": [-4, 2.8 if dtype != "Int64" else 3, 5, None, 70]}).astype(dtype)
    texts = pd.DataFrame({"x": ["-4", "2.8" if dtype != "Int64" else "3", "5", "", "70"]})
    pd.testing.assert_frame_equal(models.score(numbers).iloc[:, 1:], models.score(texts).iloc[:, 1:])


@pytest.mark.parametrize("variables", [3, 9])
def test_one_record_is_scored_as_it_is_among_many(variables):
    cases = records(400, variables)
    models = nbexplorer.fit(cases[:300], alpha=1)
    scored = models.score(cases)
    for row in (0, 7, 399):
        pd.testing.assert_frame_equal(models.score(cases[row : row + 1]), scored[row : row + 1])
    alike = cases[:300][(cases[:300].iloc[:, :-1] == cases.iloc[7, :-1]).all(axis=1)]
    assert scored["joint:alpha"][7] == pytest.approx((alike["label"] == "alpha").mean())


def test_the_costs_of_three_classes_are_refused_before_any_fold_is_drawn(monkeypatch):
    monkeypatch.delattr("nbexplorer.core.validation.cross_validation.Splits")
    with pytest.raises(nbexplorer.InputError, match="two values"):
        nbexplorer.fit(TENNIS, class_variable=TENNIS.columns[0]).table("costs")


def test_the_reasons_of_naive_bayes_are_its_likelihood_ratios():
    new = pd.DataFrame(
        [["sunny", "cool", "high", "strong"], ["overcast", "hot", None, "strong"]], columns=TENNIS.columns[:4]
    )
    scored = nbexplorer.fit(TENNIS).score(new, reasons=4)
    outlook, _, humidity, wind = TENNIS.columns[:4]
    assert scored.filter(regex=r"^reason_\d$").to_numpy().tolist() == [
        [f"{outlook}=sunny", f"{humidity}=high", f"{wind}=strong", ""],
        [f"{outlook}=overcast (rules out no)", "", "", ""],
    ]
    ratios = [Fraction(3, 5) / Fraction(2, 9), Fraction(4, 5) / Fraction(3, 9), Fraction(3, 5) / Fraction(3, 9)]
    bits = [[*(round(math.log2(ratio), 2) for ratio in ratios), np.nan], [np.nan] * 4]
    np.testing.assert_array_equal(scored.filter(like="_bits"), bits)
    with pytest.raises(nbexplorer.InputError, match="number of reasons"):
        nbexplorer.fit(TENNIS).score(new, reasons=-1)


@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
def test_reasons_come_with_one_model_and_the_likeliest_decisive_value_first():
    cases = pd.DataFrame({"Rare": list("abbbcc"), "Age": [70, 71, 72, 73, 30, 31], "C": list("yyyynn")})
    scored = nbexplorer.fit(cases, records=True, bins={"Age": [18, 65]}).score(cases[:5:4], reasons=2)
    assert not scored.filter(regex="joint|independent").columns.size
    assert scored[["reason_1", "reason_2"]].to_numpy().tolist() == [
        ["Age ≥65 (rules out n)", "Rare=a (rules out n)"],
        ["Rare=c (rules out y)", "Age 18 to <65 (rules out y)"],
    ]


def test_a_reason_of_a_network_is_what_the_odds_lose_without_it():
    models = nbexplorer.fit(nbexplorer.load_sample("spam"), arcs="Spam->Free, Spam->Caps, Free->Caps", alpha=1)

    def bits(evidence):
        p = models.query(f"P(Spam=Y | {evidence})").loc["network", "probability"]
        return math.log2(p / (1 - p))

    (scored,) = models.score(pd.DataFrame({"Free": ["Y"], "Caps": ["N"]}), reasons=True).to_dict("records")
    assert (scored["reason_1"], scored["reason_1_bits"]) == (
        "Free=Y",
        round(bits("Free=Y, Caps=N") - bits("Caps=N"), 2),
    )


def test_the_command_gives_the_same_reasons_and_a_tie_has_none(tmp_path, capsys):
    (tmp_path / "old.csv").write_text("A,B,C\na,p,y\na,q,y\nb,p,n\nb,q,n\n")
    (tmp_path / "new.csv").write_text("A,B\nb,p\n,q\n")
    assert main(["score", str(tmp_path / "old.csv"), str(tmp_path / "new.csv"), "--alpha", "1", "--reasons", "1"]) == 0
    rows = [row[-3:-1] for row in csv.reader(capsys.readouterr().out.splitlines())]
    assert rows == [["Naive Bayes reason 1", "Bits 1"], ["A=b", "1.58"], ["", ""]]


@pytest.mark.parametrize("held_out", [1e6, 1e15], ids=["usual", "all the spread"])
def test_the_moments_of_a_fold_are_those_of_its_own_cases(monkeypatch, held_out):
    monkeypatch.setattr("nbexplorer.core.data.tallies.MANY_ROWS", 10)
    numbers, classes = np.random.default_rng(0).normal(1e6, size=60), np.arange(60) % 2
    numbers[0], numbers[30] = held_out, np.nan
    variables = Variable("x", ("any number",)), Variable("y", ("a", "b"))
    whole = CountTable(variables, (np.zeros(60), classes), np.full(60, 3), 1, {0: numbers})
    rows = np.arange(10)
    found = whole.without(rows, replace(whole.take(rows), units=np.full(10, 3))).moments(0, 1)
    rest = pd.Series(numbers[10:]).groupby(classes[10:])
    assert found.cases.tolist() == (3 * rest.count()).tolist()
    assert found.means - 1e6 == pytest.approx(rest.mean().to_numpy() - 1e6)
    assert found.variances(of_a_sample=False) == pytest.approx(rest.var(ddof=0).to_numpy())


def test_a_lone_record_with_a_gap_is_scored_as_it_is_among_many():
    cases = records(400, 5)
    models, new = nbexplorer.fit(cases), cases[:2].assign(v1=None)
    pd.testing.assert_frame_equal(models.score(new[:1]), models.score(new)[:1])


def test_a_long_frame_of_numbers_is_read_as_its_file_is(tmp_path):
    numbers = np.random.default_rng(0).normal(size=21_000).round(6)
    numbers[[5, 20_500]], numbers[20_600] = np.nan, 999
    cases = pd.DataFrame({"x": numbers, "y": np.where(numbers > 0, "a", "b")})
    cases.to_csv(tmp_path / "cases.csv", index=False)
    counts = [nbexplorer.read_counts(source, missing=["999"]) for source in (cases, tmp_path / "cases.csv")]
    pd.testing.assert_frame_equal(*counts)
    assert cases["x"][20_600] == 999


def test_features_are_chosen_on_a_sample_that_is_not_learned_from(monkeypatch):
    monkeypatch.setattr(tuning, "_MANY_ROWS", 100)
    monkeypatch.setattr(tuning, "_MOST_SCORED", 200)
    table = read(records(1000, 8)).table
    folds = tuning.folds_of(table, Settings(), 5)
    assert [(learned.total, tested.total) for learned, tested in folds] == [(960, 40)] * 5
    for learned, tested in folds:
        assert (replace(learned).tally(6, 7) + tested.tally(6, 7) == table.tally(6, 7)).all()
