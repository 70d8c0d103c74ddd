"""Measurements, costs and test files on odd data: other units, far numbers, merged classes and other headings."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study import measurement_edits
from nbexplorer.core.study.options import FitOptions, fit_with_options
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.learning_curve import learning_curve
from nbexplorer.core.validation.mistakes import matching_rows
from tests.core.test_measurements import IRIS, fit

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")


def measured(rows=60):
    random = np.random.default_rng(0)
    label = random.integers(2, size=rows)
    x, z = ((random.normal(size=rows) + label).round(2) for _ in range(2))
    return pd.DataFrame({"x": x, "z": z, "c": np.where(label, "b", "a")})


def table_from(data, **settings):
    return fit(data, **settings)._models.table


@pytest.mark.parametrize("how", ["gaussian", "cut_by_class"])
def test_a_change_of_unit_changes_no_fold(how):
    data = measured()
    before, after = (
        fit(each, alpha=1, **{how: "all"}).cross_validate().loc["naive_bayes", "log_loss"]
        for each in (data, data.assign(x=data.x * 2.54, z=data.z * 1.8 + 32))
    )
    assert after == pytest.approx(before)


def test_a_constant_measurement_drowns_no_other_feature():
    data, new = measured().assign(x=0.0), pd.DataFrame({"x": [0, 1e9], "z": 2.0})
    expected = fit(data[["z", "c"]], gaussian="z").score(new)["naive_bayes:b"].tolist()
    assert fit(data, gaussian=["x", "z"]).score(new)["naive_bayes:b"].tolist() == pytest.approx(expected)


def test_a_constant_measurement_favours_no_class_that_lacks_it():
    data = measured().assign(x=lambda own: np.where(own.c == "a", 7.0, np.nan))
    found = fit(data, gaussian="x").query("P(c=a | x=7)").loc["naive_bayes", "probability"]
    assert found == pytest.approx((data.c == "a").mean())


@pytest.mark.slow
def test_a_far_number_leaves_the_independent_models_interval_alone():
    model = fit(measured(), gaussian="all")
    near, far = (model.query(f"P(c=a | x={x})", interval=0.95).loc["independent"] for x in (1, 1e9))
    assert (far.low, far.high) == pytest.approx((near.low, near.high))


def test_the_answer_for_a_far_number_can_be_printed():
    found = fit(IRIS, gaussian="all").query("P(kind | a=70)")
    assert "e-5330" in found.to_string()
    assert list(map(float, found.loc["naive_bayes", "fraction"])) == [0, 0, 1]


@pytest.mark.parametrize("unit", [1e200, 1e-200])
def test_a_curve_is_refused_where_its_variance_is_no_float(unit):
    data = measured().assign(x=lambda own: own.x * unit)
    with pytest.raises(InputError, match="another unit"):
        fit(data, gaussian="x")
    with pytest.raises(InputError, match="another unit"):
        measurement_edits.with_curves(Study.of(table_from(data, cut_by_class="x")), [0], wanted=True)


def test_the_scores_of_each_alpha_use_no_cut_that_a_held_out_case_chose():
    # A cut made from all the cases parts the classes perfectly. One made without the case at 9.5 lies below it.
    data = pd.DataFrame({"x": [*np.arange(9) / 10, 9.5, *(10 + np.arange(10) / 10)], "c": ["a"] * 10 + ["b"] * 10})
    model = fit(data, cut_by_class="x")

    assert model.table("smoothing").accuracy.max() == pytest.approx(19 / 20)


def test_another_class_takes_over_no_costs_or_features():
    table = table_from(pd.DataFrame({"ill": ["y", "n", "y"], "old": ["y", "n", "n"], "fat": ["n", "y", "n"]}))
    own = Settings("ill", Fraction(1), features=("old",), costs=Costs.of_one_class("y", "yn", 5, 1))
    set_aside = Settings("old", Fraction(1), former_features=(("ill", ("old",)),))
    assert fit_with_options(table, own, FitOptions({"class_variable": "old"})).settings == set_aside
    assert fit_with_options(table, own, FitOptions({"class_variable": "ILL"})).settings == own
    assert Study(table, own).with_table(table.select([1, 2])).settings == Settings("fat", Fraction(1))


@pytest.mark.parametrize("heading", ["Count", "Frequency", "n"])
def test_a_test_files_counts_are_found_as_the_tables_are(heading):
    data = pd.DataFrame({"f": list("ppqq"), "c": list("abab"), heading: [8, 2, 1, 9]})
    assert fit(data).table("validation", test=data).accuracy.tolist()[-1] == pytest.approx(17 / 20)


def test_a_test_file_says_when_it_leaves_a_column_of_numbers_unused():
    data = pd.DataFrame({"f": list("ppqq"), "c": list("abab"), "People": [8, 2, 1, 9]})
    model = fit(data.rename(columns={"People": "Count"}))
    with pytest.warns(nbexplorer.ReadingNotice, match="as one case. If “People” holds counts, head it Count"):
        model.table("validation", test=data)


@pytest.mark.parametrize("key", ["naive_bayes", "network"])
def test_an_interval_holds_its_answer_where_a_count_is_zero(key):
    data = pd.DataFrame({"f": list("pppqqq"), "c": list("aaaabb")})
    found = fit(data, arcs="c->f").query("P(c | f=p)", interval=0.95).loc[key]
    assert found.probability.tolist() == [1, 0]
    assert (found.high.iloc[0], found.low.iloc[1]) == (1, 0)
    assert 0.2 < found.low.iloc[0] < 0.8


@pytest.mark.slow
def test_a_learning_curve_of_fractional_counts_chooses_only_where_it_can():
    data = pd.DataFrame({"f": list("ppqq"), "c": list("abab"), "Count": [4.9, 0.9, 0.9, 5.9]})
    curve = learning_curve(fit(data, alpha="auto", features="auto")._models)
    assert 0.5 < curve.accuracies["naive_bayes"][-1] <= 1


def test_a_change_of_currency_changes_no_learned_threshold():
    dear, cheap = (
        fit(measured(), gaussian="all", positive="b", costs=(5 * unit, unit), threshold="auto").cross_validate()
        for unit in (1, 1e-8)
    )
    assert cheap.accuracy.tolist() == dear.accuracy.tolist()


def test_merged_classes_keep_the_dearer_mistake_in_any_order():
    mistakes = (("a", "b", 5.0), ("a", "c", 2.0), ("b", "c", 9.0))
    for listed in (mistakes, mistakes[::-1]):
        merged = Costs("a", listed).renamed({"b": "bc", "c": "bc"})
        assert merged.matrix(["a", "bc"]).tolist() == [[0, 5], [1, 0]]


def test_the_rows_behind_a_cell_are_matched_by_their_numbers():
    table = table_from(measured(), gaussian="all")
    rows = np.flatnonzero(table.columns[0] == 0)[::2]
    assert np.flatnonzero(matching_rows(table, table.take(rows))).tolist() == rows.tolist()


def test_groups_refuse_an_interval_of_zero(tmp_path, capsys):
    (tmp_path / "cases.csv").write_text("f,c\np,a\np,b\nq,a\nq,b\n", "utf-8")
    assert main(["groups", str(tmp_path / "cases.csv"), "c=a", "f=p", "--interval", "0"]) != 0
    assert "level of an interval" in capsys.readouterr().err
