"""Cross-tabs against scipy and statsmodels, in words, and through the command line, the API and the exports."""

import json
from fractions import Fraction
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table

import nbexplorer
from nbexplorer import cli
from nbexplorer.core.analysis import chi_squared
from nbexplorer.core.analysis.cross_tab import MOST_VALUES, cross_tab
from nbexplorer.core.analysis.cross_tab_solution import cross_tab_solution
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.io import export
from nbexplorer.io.export import solutions
from nbexplorer.present.cross_tab.records import cells_sheet
from nbexplorer.present.cross_tab.sentences import caution, headline, summary
from nbexplorer.present.cross_tab.table import Shown, cross_tab_sheet
from tests.tables import sample, table_of

WOMEN = [[3, 91], [6, 70], [72, 72]]  # of the Titanic: who died and who lived, in each class


def table_with(counts):
    rows = [((f"a{row}", f"b{column}"), count) for (row, column), count in np.ndenumerate(np.array(counts, object))]
    return table_of("AB", rows)


def crossed(counts):
    return cross_tab(table_with(counts), "A", "B")


@pytest.mark.parametrize("seed", range(6))
def test_the_statistics_are_those_of_scipy_and_statsmodels(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 40, random.integers(2, 6, 2))
    found, reference = crossed(np.pad(counts, (0, 1)).tolist()).pooled, stats.chi2_contingency(counts, correction=False)
    assert (found.test.statistic, found.test.p_value, found.test.df) == pytest.approx(reference[:3])
    assert found.expected == pytest.approx(reference.expected_freq)
    assert found.cramers_v == pytest.approx(stats.contingency.association(counts))
    assert found.residuals == pytest.approx(Table(counts).standardized_resids)


def test_fishers_test_is_scipys():
    tables = [*np.random.default_rng(0).integers(1, 12, (40, 2, 2)), [[5, 0], [0, 5]], [[3, 3], [3, 3]]]
    for counts in [*tables, [[51_200, 31_300], [50_900, 31_900]]]:
        assert chi_squared.fisher_p(np.array(counts, float)) == pytest.approx(stats.fisher_exact(counts).pvalue)
    assert chi_squared.fisher_p(np.array([[1.5, 2], [3, 4]])) is None


@pytest.mark.parametrize(
    ("counts", "sentence", "warning"),
    [
        (WOMEN, "B depends strongly on A.", ""),
        ([[5200, 4800], [4800, 5200]], "B depends weakly on A.", ""),
        ([[12, 10], [10, 12]], "There is no clear sign that B depends on A.", ""),
        ([[10, 30], [70, 210]], "B is independent of A in these cases.", ""),
        ([[3, 0], [0, 3]], "There is no clear sign that B depends on A.", "Go by Fisher's test."),  # χ² has p = 0.014
        ([[6, 0], [0, 6], [1, 0]], "B seems to depend strongly on A.", "6 of the 6 expected counts are under 5, and"),
        ([[4, 0], [9, 0]], "B has only one value in these cases.", ""),
    ],
)
def test_the_sentence_says_no_more_than_the_test(counts, sentence, warning):
    found = crossed(counts)
    assert headline(found) == sentence
    assert warning in caution(found)
    assert bool(warning) == bool(caution(found))


def test_strata_are_tested_apart_and_together():
    found = cross_tab(sample("berkeley"), "Gender", "Admitted", "Department")
    tests = [stats.chi2_contingency(each.units.astype(int), correction=False).statistic for each in found.strata]
    assert [each.test.statistic for each in found.strata] == pytest.approx(tests)
    assert (found.test.statistic, found.test.df) == (pytest.approx(sum(tests)), 6)
    assert found.strata[0].units.tolist() == [[512, 313], [89, 19]]
    assert "χ² ≈ 17.25 + 0.2537 + " in solutions.as_text(cross_tab_solution(found))


def test_probabilities_are_not_tested():
    found = crossed([[Fraction(4, 10), Fraction(1, 10)], [Fraction(2, 10), Fraction(3, 10)]])
    assert (found.test, headline(found)) == (None, "B depends on A.")
    assert found.pooled.leanings.tolist() == [[1, -1], [-1, 1]]
    assert [column.text(0) for column in cells_sheet(found).columns[-2:]] == ["0.4", "0.3"]


def test_the_rows_are_not_by_default_a_variable_that_is_mostly_missing():
    label = np.arange(40) % 2
    rare, common = np.where(np.arange(40) < 4, label, -1), np.where(np.arange(40) < 6, 1 - label, label)
    variables = tuple(Variable(name, ("y", "n")) for name in ("Rare", "Common", "Class"))
    assert (
        cross_tab(CountTable(variables, (rare, common, label), np.ones(40, int)), None, "Class").rows.name == "Common"
    )


def test_the_rarest_of_very_many_values_are_made_one():
    found = crossed([[1 + row, 2] for row in range(MOST_VALUES + 5)])
    assert (found.rows.values[0], found.rows.values[-1]) == ("a6", "(6 others)")
    assert found.pooled.units[-1].tolist() == [21, 12]
    assert "values of A are made one" in summary(found)


@pytest.mark.parametrize(
    ("names", "message"), [(("A", "A"), "different variables"), (("A", "B", "B"), "different"), (("A", "Z"), "“Z”")]
)
def test_bad_choices_are_refused(names, message):
    with pytest.raises(InputError, match=message):
        cross_tab(table_with(WOMEN), *names)


def test_the_working_goes_from_the_totals_to_p():
    text = solutions.as_text(cross_tab_solution(crossed(WOMEN)))
    for line in ("94 · 81 ÷ 314 ≈ 24.25", "≈ 81.89", "df = (3 − 1) · (2 − 1) = 2", "≈ 1.65e-18", "≈ 0.5107"):
        assert line in text


# Weights


def respondents(codes, weights):
    variables = [Variable(name, tuple(map(str, range(own.max() + 1)))) for name, own in zip("AB", codes, strict=True)]
    return CountTable(tuple(variables), tuple(codes), weights).as_weights("w")


def test_equal_weights_are_no_weights():
    codes = np.random.default_rng(0).integers(0, [[3], [4]], (2, 90))
    found = cross_tab(respondents(codes, np.full(90, 250)), "A", "B").pooled
    counts = pd.crosstab(*codes).to_numpy()
    assert (found.test.statistic, found.test.p_value, found.test.df) == pytest.approx(
        stats.chi2_contingency(counts)[:3]
    )
    assert found.residuals == pytest.approx(Table(counts).standardized_resids)


def test_percentages_are_weighted_and_cases_are_respondents():
    found = cross_tab(
        respondents(np.array([[0, 0, 0, 1, 1, 1], [0, 1, 1, 0, 1, 1]]), np.array([6, 1, 1, 2, 2, 0])), "A", "B"
    )
    assert [column.text(0) for column in cross_tab_sheet(found, Shown.ROWS).columns] == [
        "0",
        "1 (75.0%)",
        "2 (25.0%)",
        "3",
    ]
    assert summary(found).startswith("Rao–Scott χ²")
    assert "5 weighted respondents" in summary(found)
    assert found.pooled.fisher_p is None


@pytest.mark.parametrize("oversampled", [np.s_[0], np.s_[0, 0], np.s_[:]], ids=["a row", "a cell", "nothing"])
def test_the_weighted_test_rejects_a_true_independence_one_time_in_twenty(oversampled):
    random, truth = np.random.default_rng(0), np.outer([0.4, 0.3, 0.3], [0.3, 0.3, 0.4])
    chances = truth.copy()
    chances[oversampled] *= 6
    cells = random.choice(9, (1500, 300), p=chances.ravel() / chances.sum())
    weights = (truth / chances).ravel()[cells] * random.lognormal(0, 0.6, cells.shape)
    tables = (
        [np.bincount(own, w**power, 9).reshape(3, 3) for power in (1, 2)] for own, w in zip(cells, weights, strict=True)
    )
    assert np.mean([chi_squared.chi_squared(*each).p_value < 0.05 for each in tables]) == pytest.approx(0.05, abs=0.017)


# Outside the window


@pytest.fixture
def women(tmp_path):
    export.save(export.counts_sheet(table_with(WOMEN)), tmp_path / "women.csv")
    return tmp_path / "women.csv"


def test_the_command_and_the_method_agree(women, capsys):
    assert cli.main(["crosstab", str(women), "A", "B", "--where", "A!=a1", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    with pytest.warns(nbexplorer.ReadingNotice, match="238 of 314"):
        assert record == nbexplorer.fit(women, where="A!=a1").crosstab("A", "B")
    assert (record["cases"], record["df"], len(record["cells"])) == (238, 1, 4)
    assert record["fisher_p"] == pytest.approx(stats.fisher_exact(WOMEN[::2]).pvalue, rel=1e-9, abs=0)
    assert pd.DataFrame(record["cells"]).iloc[2][["row", "column", "count", "row_percent"]].tolist() == [
        "a2",
        "b0",
        72,
        50,
    ]


def test_a_hidden_class_has_expected_counts_and_no_test(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("A,B,C,Count\ny,y,y,30\nn,n,n,20\n")
    assert cli.main(["crosstab", str(tmp_path / "a.csv"), "A", "Type", "--hidden", "Type=2", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert sorted(cell["count"] for cell in record["cells"]) == pytest.approx([0, 0, 20, 30], abs=1e-3)
    assert (record["p_value"], record["cramers_v"]) == (None, pytest.approx(1, abs=1e-3))


def test_the_command_prints_a_sentence_a_table_and_the_working(women, capsys):
    assert cli.main(["crosstab", str(women), "A", "B", "--show", "columns", "--explain"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[3].split()) == ("B depends strongly on A.", ["a0", "3", "(3.7%)", "91", "(39.1%)", "94"])
    assert "1. Compare each count with what independence predicts" in lines


@pytest.mark.parametrize("ending", [".csv", ".md", ".tex", ".xlsx"])
def test_every_export_has_the_totals_and_the_test(women, ending):
    path = women.with_name(f"table{ending}")
    assert cli.main(["crosstab", str(women), "A", "B", "-o", str(path)]) == 0
    text = (
        str(ZipFile(path).read("xl/worksheets/sheet1.xml"), "utf-8") if ending == ".xlsx" else path.read_text("utf-8")
    )
    for part in ("233 (74.2", "= 81.9 on 2 degrees of freedom", "V = 0.51. 314 cases"):
        assert part in text


def test_the_commands_tables_say_that_a_filter_applied(women, tmp_path, capsys):
    assert cli.main(["crosstab", str(women), "A", "B", "--where", "A!=a1"]) == 0
    assert capsys.readouterr().out.endswith("are used: 238 of 314.\n")
    assert cli.main(["export", str(women), "parameters", "--where", "A=a0", "-o", str(tmp_path / "out.md")]) == 0
    assert (tmp_path / "out.md").read_text("utf-8").splitlines()[0].endswith(", where A=a0**")
