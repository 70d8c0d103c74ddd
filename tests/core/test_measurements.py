"""Normal curves and cuts by the class, against scikit-learn, SciPy and the textbooks."""

import math
import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.metrics import log_loss
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import nbexplorer
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits, measurements
from nbexplorer.core.data.binning import edges_by_class
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import measurement_edits
from nbexplorer.core.study.assignment_plan import AssignmentPlan
from nbexplorer.core.study.state import Study
from nbexplorer.io.samples import samples
from tests.tables import table_of

IRIS = pd.DataFrame(load_iris().data, columns=list("abcd")).assign(kind=[f"k{k}" for k in load_iris().target])
PEER = GaussianNB(var_smoothing=0).fit(IRIS[list("abcd")], IRIS["kind"])


def fit(data, **settings):
    with warnings.catch_warnings(action="ignore", category=nbexplorer.ReadingNotice):
        return nbexplorer.fit(data, **settings)


def bayes(model, text):
    return model.query(text).loc[["naive_bayes"], "probability"].tolist()


def test_queries_and_scores_equal_scikit_learns():
    model, new = fit(IRIS, gaussian="all"), IRIS.iloc[[0, 70, 83, 133], :4] + 0.013
    expected = PEER.predict_proba(new)
    assert model.score(new).filter(like="naive_bayes:").to_numpy() == pytest.approx(expected, rel=1e-9, abs=0)
    for row, own in zip(new.to_dict("records"), expected, strict=True):
        evidence = ", ".join(f"{name}={number!r}" for name, number in row.items())
        assert bayes(model, f"P(kind | {evidence})") == pytest.approx(own, rel=1e-9, abs=0)


def test_leave_one_out_equals_scikit_learns():
    some = IRIS.iloc[::3]
    x, y, others = some[list("abcd")].to_numpy(), some["kind"].to_numpy(), ~np.eye(50, dtype=bool)
    p = [GaussianNB(var_smoothing=0).fit(x[rest], y[rest]).predict_proba(x[~rest])[0] for rest in others]
    assert fit(some, gaussian="all").cross_validate(50).loc["naive_bayes", "log_loss"] == pytest.approx(log_loss(y, p))


def test_measurements_mix_with_categories():
    mixed = IRIS.assign(b=np.where(IRIS["b"] > 3, "wide", "narrow"))[["a", "b", "kind"]]
    curve = GaussianNB(var_smoothing=0).fit(mixed[["a"]].to_numpy(), mixed["kind"]).predict_proba([[6]])[0]
    table = CategoricalNB().fit((mixed[["b"]] == "wide").to_numpy(), mixed["kind"]).predict_proba([[1]])[0]
    found = bayes(fit(mixed, gaussian="a", alpha=1), "P(kind | a=6, b=wide)")
    assert found == pytest.approx(curve * table / (curve @ table))


@pytest.mark.parametrize(
    ("event", "area"),
    [
        ("a > 5.55", lambda cdf: 1 - cdf(5.55)),
        ("a >= 5, a <= 6.25", lambda cdf: cdf(6.25) - cdf(5)),
        ("a < 4.9 or a > 7", lambda cdf: cdf(4.9) + 1 - cdf(7)),
        ("not a < 6.1", lambda cdf: 1 - cdf(6.1)),
        ("a > 6, a < 5.9", lambda cdf: 0),
    ],
)
def test_a_range_is_an_area_under_the_curve(event, area):
    numbers = IRIS.loc[IRIS["kind"] == "k1", "a"]
    model = fit(IRIS, gaussian="a", sample_variance=True)
    assert bayes(model, f"P({event} | kind=k1)") == pytest.approx([area(stats.norm(numbers.mean(), numbers.std()).cdf)])


def test_a_measurements_bins_follow_a_range_that_cuts_them():
    numbers = IRIS.loc[IRIS["kind"] == "k1", "a"]
    curve, found = (
        stats.norm(numbers.mean(), numbers.std(ddof=0)),
        bayes(fit(IRIS, gaussian="a"), "P(a | kind=k1, a > 6)"),
    )
    assert found == pytest.approx([0, 0, 1 - curve.sf(6.4) / curve.sf(6), curve.sf(6.4) / curve.sf(6)])


def test_the_joint_counts_bins_and_says_so():
    model = fit(IRIS, gaussian="a")
    in_bin = IRIS[(IRIS["a"] >= 5.8) & (IRIS["a"] < 6.4)]
    assert model.query("P(kind=k1 | a=6)").loc["joint", "probability"] == pytest.approx((in_bin["kind"] == "k1").mean())
    assert "with 5.1, 5.8 or 6.4" in model.query("P(kind=k1 | a > 6)").loc["joint", "undefined"]


def test_a_change_of_unit_changes_no_answer_even_with_a_variance_of_zero():
    def answer(unit):
        data = pd.DataFrame({"x": np.array([2, 2, 2, 1, 3, 8]) * unit, "c": list("pppqqq")})
        model = fit(data, gaussian="x")
        assert model.table("curves")["floored"].tolist() == ["no", "yes", "no"]
        assert "its floor" in model.explain(f"P(c=p | x={2.05 * unit})")
        return bayes(model, f"P(c=p | x={2.05 * unit})")[0]

    assert 0.5 < answer(1) < 1
    assert [answer(1e-6), answer(1e6)] == pytest.approx([answer(1)] * 2)


@pytest.mark.slow
def test_a_far_outlier_still_has_an_answer():
    assert bayes(fit(IRIS, gaussian="all"), "P(kind | c=1e9)") == [0, 0, 1]  # the widest curve wins


def test_a_blank_favours_no_class():
    gappy = IRIS.assign(a=IRIS["a"].where(IRIS.index > 20))
    assert bayes(fit(gappy, gaussian="a", missing_as_value=True), 'P(kind | a="(blank)")') == pytest.approx([1 / 3] * 3)


def test_the_cuts_of_iris_are_wekas():
    found = [edges_by_class(IRIS[name].to_numpy(), load_iris().target, np.ones(150)) for name in "abcd"]
    assert found == [(5.55, 6.15), (2.95, 3.35), (2.45, 4.75), (0.8, 1.75)]


@pytest.mark.slow
def test_noise_gets_no_cut_and_no_lift():
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(80, 150))).assign(c=list("pq") * 40)
    assert edges_by_class(noise[0].to_numpy(), np.arange(80) % 2, np.ones(80)) == ()
    accuracy = fit(noise, cut_by_class="all", alpha=1).cross_validate(5).loc["naive_bayes", "accuracy"]
    assert accuracy < 0.5 + 2 * math.sqrt(0.25 / 80)


def test_cuts_are_learned_again_in_each_fold(monkeypatch):
    model, seen, cut = fit(IRIS, cut_by_class="c"), [], measurements.cut_by_class
    monkeypatch.setattr(
        measurements, "cut_by_class", lambda table, *rest: seen.append(table.total) or cut(table, *rest)
    )
    model.cross_validate(3)
    assert seen == [100] * 3


def test_edits_keep_each_number_with_its_row():
    table = measurements.as_measurement(table_of("XC", [(("1", "p"), 1), (("5", "q"), 2), (("9", "q"), 1)]), 0)
    table = measurements.with_edges(table, 0, [4])
    table = edits.set_cells(edits.sort_rows(table, 1, descending=True), [0], {0: ["3.5"]})
    table = edits.remove_variable(edits.add_variable(table, edits.new_variable("N", ["n"]), 0), 2)
    rows = [(table.numbers[1][row], table.value(row, 1), table.count(row)) for row in np.flatnonzero(table.units)]
    assert rows == [(3.5, "<4", Fraction(2)), (9, "≥4", 1), (1, "<4", 1)]
    with pytest.raises(InputError, match="takes a number"):
        edits.set_cells(table, [0], {1: ["many"]})


def test_the_working_names_the_bin_that_a_number_is_counted_in():
    fitted = fit(pd.DataFrame({"Height": [1.0, 3.0, 4.0, 8.0], "Sex": list("ffmm")}), gaussian="Height")
    by_bins, by_curves = (fitted.explain("P(Sex=f | Height=3.5)", model=key) for key in ("joint", "naive_bayes"))
    assert "Height=3.5 is in the bin 3 to <4." in by_bins
    assert 'P(Height="3 to <4")' in by_bins
    assert "bin" not in by_curves


@pytest.mark.parametrize("evidence", ["x=1e300", "x=-1e20", "x > 1e20"])
def test_a_number_too_far_for_floats_is_undefined_and_not_the_prior(evidence):
    same_spread = pd.DataFrame({"x": [0.5, 1.5, 10.5, 11.5] * 2, "kind": ["low", "low", "high", "high"] * 2})
    model = fit(same_spread, gaussian="x")
    assert "too far" in model.query(f"P(kind=high | {evidence})").loc["naive_bayes", "undefined"]
    assert bayes(model, "P(kind=high | x=1e10)") == [1]
    scored = model.score(pd.DataFrame({"x": [1e20, 1e10]}))
    assert scored["naive_bayes:high"].isna().tolist() == [True, False]


def test_a_huge_number_under_a_curve_is_named():
    models = fit(IRIS, gaussian="all")._models
    edited = models.learned_from(edits.set_cells(models.table, [0], {0: ["1e200"]}))
    found = answers(edited, parse("P(kind | a=5)", edited.schema))
    assert "reaches 1e+200" in found["naive_bayes"].reason


def test_only_a_measurement_takes_a_normal_curve():
    with pytest.raises(InputError, match="“Free” holds no numbers"):
        measurement_edits.with_curves(samples()["spam"].study, [0], True)


def test_only_a_measurement_takes_edges():
    with pytest.raises(InputError, match="“Free” is not a measurement"):
        measurement_edits.with_typed_edges(samples()["spam"].study, 0, "1")


def test_all_means_the_same_measurements_in_the_api_and_in_the_window():
    rows = np.arange(30)
    columns = {
        "mass": rows * 1.5,
        "year": 2007 + rows % 3,
        "size": 36 + rows % 8,
        "dose": rows % 3 / 2,
        "zip": rows % 9,
    }
    data = pd.DataFrame(columns).assign(kind=["a", "b"] * 15)
    assert fit(data, gaussian="all", nominal=["zip"])._models.settings.gaussian == ("mass", "size", "dose")
    assert fit(data, gaussian="year")._models.settings.gaussian == ("year",)
    study = Study.of(fit(data, gaussian="mass", nominal=["zip"])._models.table)
    curved = measurement_edits.with_curves(study, measurements.numeric_columns(study.table), wanted=True)
    assert curved.settings.gaussian == ("mass", "size", "dose")


def test_all_takes_in_the_whole_numbers_of_a_textbooks_short_table():
    people = pd.DataFrame({"pounds": [180, 190, 170, 100, 150, 130], "foot": [12, 11, 12, 6, 8, 7], "sex": [*"mmmfff"]})
    assert fit(people, gaussian="all")._models.settings.gaussian == ("pounds", "foot")


def test_an_assignment_and_the_costs_follow_a_bin_that_is_merged_or_moved():
    study = fruit_cut_at(140, 160, 180)
    name, values = study.schema.names[0], study.schema.variables[0].values
    query = parse(f'P({name}="<140")', study.schema)
    settings = replace(study.settings, class_variable=name, costs=Costs.of_one_class("<140", values, 9, 1))
    study = replace(study, settings=settings, kept=(query,), assignment=AssignmentPlan((query,)))
    merged = measurement_edits.with_bins_merged(study, 0, values[:2])
    for edited in (merged, measurement_edits.with_edges(study, 0, (150, 160, 180))):
        assert edited.assignment.questions == edited.kept
        assert edited.settings.costs.matrix(edited.schema.variables[0].values)[0, 1] == 9


def fruit_cut_at(*edges):
    return measurement_edits.with_edges(samples()["fruit"].study, 0, edges)


@pytest.mark.parametrize(
    ("values", "left"),
    [
        (["<140", "140 to <160"], ("<160", "160 to <180", "≥180")),
        (["160 to <180", "140 to <160"], ("<140", "140 to <180", "≥180")),
        (["<140", "140 to <160", "160 to <180", "≥180"], ("any number",)),
    ],
)
def test_merging_neighbouring_bins_keeps_the_numbers_the_curve_and_the_filtered_cases(values, left):
    study = fruit_cut_at(140, 160, 180).with_filter('Weight="140 to <160"')
    study = study.asking(parse('P(Fruit | Weight="140 to <160")', study.schema))
    merged = measurement_edits.with_bins_merged(study, 0, values)
    assert (merged.schema.variables[0].values, merged.settings.gaussian) == (left, study.settings.gaussian)
    assert np.array_equal(merged.cases.numbers[0], study.cases.numbers[0])
    assert merged.query.given[0].values == tuple(set(left) - set(study.schema.variables[0].values))


def test_no_merge_drops_a_measurements_numbers():
    study = fruit_cut_at(140, 160, 180)
    with pytest.raises(InputError, match="next to each other"):
        measurement_edits.with_bins_merged(study, 0, ["<140", "≥180"])
    with pytest.raises(InputError, match="is a bin of the measurement"):
        study.with_values_merged(0, ["<140", "≥180"], "odd")
    worded = edits.add_value(edits.add_value(study.table, 0, "lost"), 0, "eaten")
    assert 0 in edits.merge_values(worded, 0, ["lost", "eaten"], "gone").measured


@pytest.mark.parametrize(
    ("edges", "before", "after"),
    [
        ([140, 160], 'Weight="140 to <160"', "Weight >= 140, Weight < 160"),
        ([140, 160], 'Weight != "<140"', "not Weight < 140"),
        ([140, 160], 'Weight in {"<140", "≥160"}', "Weight < 140 or Weight >= 160"),
        ([140, 160], 'Weight > "140 to <160"', "Weight >= 160"),
        ([], 'Weight="any number"', 'Weight in {"<150", "≥150"}'),
    ],
)
def test_whatever_names_a_bin_that_goes_keeps_its_meaning(edges, before, after):
    study = fruit_cut_at(*edges).with_filter(before)
    query = parse(f"P(Fruit | {before})", study.schema)
    study = replace(study, query=query, kept=(query,), assignment=AssignmentPlan((query,)))
    cut = study.with_table(measurements.with_edges(study.table, 0, [150]))
    assert {cut.query, *cut.kept, *cut.assignment.questions} == {parse(f"P(Fruit | {after})", cut.schema)}
    assert (cut.where, cut.cases.total) == (cut.with_filter(after).where, study.cases.total)


@pytest.mark.parametrize(("gone", "taken"), [("<140", "<145"), ("140 to <160", "≥145"), ("≥160", "≥145")])
def test_a_compared_group_goes_over_to_the_nearest_bin(gone, taken):
    study = replace(fruit_cut_at(140, 160), grouping=Grouping(("Fruit", "apple"), ("Weight", gone)))
    assert measurement_edits.with_edges(study, 0, [145]).grouping.group == ("Weight", taken)
