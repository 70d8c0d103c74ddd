"""Hidden classes: published fits, the other models, edits, saving, and the commands."""

import json
import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from sklearn.metrics import mutual_info_score
from sklearn.mixture import GaussianMixture

import nbexplorer
from nbexplorer import cli
from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.analysis.cross_tab import cross_tab_of
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.analysis.hidden_classes import class_fit, class_fits, entropy, filled_in
from nbexplorer.core.analysis.histogram import histograms
from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.data.gaps import with_hidden
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.learning import em_fit
from nbexplorer.core.query.answers import Undefined, answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import hidden_edits
from nbexplorer.core.study.state import Study
from nbexplorer.io import project, scoring
from nbexplorer.io.export import catalog
from nbexplorer.io.tables import ReadOptions, read
from nbexplorer.present.hidden_classes import em_note, em_notices, remarks
from nbexplorer.present.variables import lines_with_hidden
from tests.gaps import frame_of, log_likelihood, survey
from tests.tables import table_of

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")


def four_items(counts):
    return table_of("ABCD", list(zip(product("yn", repeat=4), counts, strict=True)))


# Stouffer and Toby's role conflict, as in Goodman (1974)
ROLES = four_items([42, 23, 6, 25, 6, 24, 7, 38, 1, 4, 1, 6, 2, 9, 2, 20])


def classes(table, number, **settings):
    return fit(with_hidden(table, "Type", number), Settings("Type", **settings))


def ask(models, text):
    return answers(models, parse(text, models.schema))


@pytest.mark.parametrize("seed", range(3))
def test_goodmans_two_classes(seed):
    models = classes(ROLES, 2, seed=seed)
    found, tested = class_fit(models), goodness(models)[2]
    assert (found.em.log_likelihood, found.bic) == pytest.approx((-504.4677, 1057.3128), abs=1e-3)
    assert (tested.log_likelihood, tested.bic) == pytest.approx((found.em.log_likelihood, found.bic))
    assert (tested.g_squared, tested.df) == pytest.approx((2.72, 6), abs=0.005)
    assert float(ask(models, "P(Type=1)")["naive_bayes"].value) == pytest.approx(0.721, abs=1e-3)
    assert found.is_identifiable
    assert found.em.reached > 100


def test_three_classes_of_four_items_are_not_identifiable_though_they_have_fewer_parameters_than_cells():
    fits = class_fits(classes(ROLES, 1))
    assert [(each.parameters, each.identifiable) for each in fits] == [(4, 4), (9, 9), (14, 13)]
    assert "14 parameters, and this table can identify at most 13" in " ".join(remarks(fits[2]))
    assert class_fit(classes(ROLES, 4)).identifiable == 15


def test_more_classes_than_distinct_rows_are_not_identifiable():
    table = survey(4, items=12, classes=1).select(range(12))
    assert [class_fit(classes(table, number)).is_identifiable for number in (4, 5)] == [True, False]


def test_classes_that_smoothing_empties_are_said_to_be_empty():
    assert class_fit(classes(ROLES, 2, alpha=Fraction(1))).empty == []
    found = class_fit(classes(ROLES, 4, alpha=Fraction(5)))
    assert found.empty == [2, 3]
    assert "No case is in 2 of the classes" in " ".join(remarks(found))


@pytest.mark.slow
def test_no_number_is_tried_after_one_that_is_no_better_and_did_not_converge(monkeypatch):
    models = fit(survey(200, items=5, classes=1), Settings("Type"))
    assert len(class_fits(models)) == 3
    monkeypatch.setattr(em_fit, "_attempts", {})
    monkeypatch.setattr(em_fit, "_CONVERGED", -1)
    monkeypatch.setattr(em_fit, "_MOST_ROUNDS", 30)
    assert len(class_fits(models)) == 2


def test_very_many_classes_are_listed_without_fitting_every_number_below(monkeypatch):
    monkeypatch.setattr(hidden_classes, "MOST_TRIED", 2)
    assert [each.classes for each in class_fits(classes(ROLES, 4))] == [1, 2, 4]


def test_tables_too_large_to_start_many_times_are_refused_at_once():
    table = survey(20, items=11, classes=2)
    arcs = tuple((name, "V0") for name in [*table.names[1:9], "Type"])
    found = ask(fit(table, Settings("V1", arcs=arcs)), "P(Type=1)")["network"]
    assert "fewer parents" in found.reason


@pytest.mark.parametrize("beta", [0, 1])
def test_a_model_that_cannot_learn_it_says_so_and_is_otherwise_unchanged(beta):
    settings = {"alpha": Fraction(beta), "joint_alpha": Fraction(beta), "arcs": (("A", "B"),)}
    before, after = fit(ROLES, Settings(**settings)), classes(ROLES, 2, **settings)
    for key in ("joint", "independent", "network"):
        assert after[key].free_parameters == before[key].free_parameters
        assert ask(after, "P(A=y | B=n)")[key].value == ask(before, "P(A=y | B=n)")[key].value
        assert len(list(after[key].entries())) == len(list(before[key].entries()))
        assert draw_sample(after[key], 5, 0).hidden == {4}
        for text in ("P(Type)", "P(A=y | Type=1)", "A ⊥ B | Type"):
            assert isinstance(found := ask(after, text)[key], Undefined)
            assert "“Type” is hidden" in found.reason
    assert goodness(after)[0].bic == goodness(before)[0].bic


def test_it_may_stand_in_the_middle_of_a_network():
    random = np.random.default_rng(0)
    cause = random.integers(0, 2, 3_000)
    middle = np.where(random.random(3_000) < 0.8, cause, 0)
    signs = {name: np.where(random.random(3_000) < 0.9, middle, 1 - middle) for name in "XYZ"}
    learned = nbexplorer.fit(
        pd.DataFrame({**signs, "C": cause}), hidden={"H": "auto"}, class_variable="C", arcs="C->H->X, H->Y, H->Z"
    )
    found = learned.query(["P(H=2 | C=1)", "P(X=1 | H=2)"])
    assert list(found.xs("network", level=1).probability) == pytest.approx([0.8, 0.9], abs=0.03)
    assert found.xs("naive_bayes", level=1).undefined.str.contains("only as the class").all()
    assert learned.cross_validate(2).accuracy["network"] > 0.8


@pytest.mark.slow
def test_normal_curves_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    label = random.random(300) < 0.3
    frame = pd.DataFrame({"x": random.normal(1e6 + 30 * label, 10), "y": random.normal(-2.0 * label, 1 - label / 2)})
    theirs = GaussianMixture(2, covariance_type="diag", tol=1e-12, max_iter=999, reg_covar=0, random_state=0)
    theirs.fit(centred := frame - frame.mean())
    learned, order = nbexplorer.fit(frame, hidden={"Type": 2}, gaussian="all"), np.argsort(-theirs.weights_)
    assert class_fit(learned._models).bic == pytest.approx(theirs.bic(centred), abs=1e-4)
    assert learned.score(frame)["naive_bayes:1"].to_numpy() == pytest.approx(
        theirs.predict_proba(centred)[:, order[0]], abs=1e-3
    )


@pytest.mark.parametrize("far", [9_999.0, -9_999.0])
def test_an_outlier_widens_no_curve_of_the_other_cases(far):
    random = np.random.default_rng(0)
    low, high = random.normal(10, 1, 40).round(2), random.normal(30, 2, 20).round(2)
    curves = nbexplorer.fit(pd.DataFrame({"x": [*low, *high, far], "k": "c"}), hidden={"Type": 3}, gaussian="x")
    assert list(curves.table("curves").variance[1:3]) == pytest.approx([low.var(), high.var()], rel=1e-4)


def test_a_weight_counts_like_so_many_cases_and_gaps_are_summed_out():
    table = survey(150, items=5, classes=2, gaps=0.2)
    weights = np.random.default_rng(0).integers(1, 4, 150)
    counted = replace(table, units=weights)
    models = [fit(each, Settings("Type")) for each in (counted, counted.as_weights("w"))]
    first, second = ([np.exp(own.logs[:, :-1]) for own in each["naive_bayes"].tables] for each in models)
    assert np.concatenate(second, None) == pytest.approx(np.concatenate(first, None), abs=1e-3)
    parents = [*[(5,)] * 5, ()]
    assert class_fit(models[0]).em.log_likelihood == pytest.approx(log_likelihood(counted, parents, first))
    assert class_fit(models[1]).cases == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


@pytest.mark.slow
def test_starts_on_a_sample_find_the_fit_of_the_whole_table(monkeypatch):
    table = survey(1_500, items=8, classes=3)
    whole = class_fit(fit(table, Settings("Type")))
    monkeypatch.setattr(em_fit, "_SAMPLE", 400)
    assert class_fit(fit(table, Settings("Type", seed=1))).bic == pytest.approx(whole.bic, abs=0.01)


def test_a_variable_is_set_against_the_classes_by_expected_counts():
    table = survey(200, items=5, classes=2)
    models = fit(table, Settings("Type", features=table.names[:4]))
    scored = nbexplorer.fit(frame := frame_of(table.select(range(4))), hidden={"Type": 2}).score(frame)
    p = scored[["naive_bayes:1", "naive_bayes:2"]].to_numpy(dtype=float)
    filled = filled_in(models, ["V3", "Type"])
    assert filled.tally(5, 3) / filled.scale == pytest.approx((table.columns[3] == np.c_[:4]) @ p, abs=0.01)
    assert filled_in(models, ["V4", "V0"]) is table
    assert entropy(class_fit(models)) == pytest.approx(1 + (p * np.log2(p + 1e-300)).sum() / 200, abs=1e-3)


@pytest.mark.parametrize("churn", [(0.1, 0.6), (0.3, 0.3)])
def test_the_link_with_a_variable_that_was_left_out_is_not_blurred(churn):
    # Exact counts of a population, whose four items tell its two kinds apart only roughly.
    kinds = [(6_000_000, 0.3, churn[0]), (4_000_000, 0.7, churn[1])]
    rows = [
        (row, round(sum(size * chance(row[:4], yes) * chance(row[4:], rate) for size, yes, rate in kinds)))
        for row in product("yn", repeat=5)
    ]
    table = with_hidden(table_of(["A", "B", "C", "D", "Churn"], rows), "Type", 2)
    models = fit(table, Settings("Type", features=tuple("ABCD")))
    counts = cross_tab_of(models, "Type", "Churn").pooled.observed
    assert counts[:, 0] / counts.sum(axis=1) == pytest.approx(churn, abs=0.002)
    link = {line.name: line.link for line in lines_with_hidden(models)}["Churn"]
    assert link == pytest.approx(association(counts.round().astype(int)), abs=1e-4)
    found = hidden_classes.dependence_with_hidden(models)
    assert found.overall[4, 5] == found.overall[5, 4] == pytest.approx(bits_in(counts), abs=1e-4)
    assert found.within_class[4, :4] == pytest.approx(0, abs=1e-5)  # Churn goes with the items only through the kind


def bits_in(counts):
    return mutual_info_score(None, None, contingency=counts.round().astype(int)) / math.log(2)


@pytest.mark.parametrize("curves", [(), ("Length",)])
def test_a_histogram_shows_the_hidden_classes(curves):
    random = np.random.default_rng(0)
    kind = np.repeat([0, 1], [90, 30])
    frame = pd.DataFrame({name: 10 * kind + random.normal(size=120) for name in ("Length", "Width", "Depth")})
    table = nbexplorer.fit(frame.assign(Tag=np.where(kind, "b", "a")), gaussian="all")._models.table
    table = with_hidden(table, "Type", 2)
    settings = Settings("Type", features=("Length", "Width", "Tag"), gaussian=curves)
    drawn = histograms(table, settings, (0, 2))
    for each in drawn.values():
        assert [layer.counts.sum() for layer in each.layers] == pytest.approx([90, 30], abs=0.1)
    if curves:
        assert drawn[0].curves.means == pytest.approx(frame["Length"].groupby(kind).mean(), abs=0.01)
    (everyone,) = histograms(table, replace(settings, features=()), (0,))[0].layers
    assert everyone.counts.sum() == 120


def chance(answers, of_yes):
    return math.prod(of_yes if answer == "y" else 1 - of_yes for answer in answers)


def test_edits_names_and_saving_fit_nothing_again(monkeypatch, tmp_path):
    study = hidden_edits.with_hidden(Study.of(ROLES), "Type", "auto")
    assert (study.class_name, str(study.query), study.schema.variable("Type").values) == ("Type", "P(Type)", ("1", "2"))
    share = ask(study.models, "P(Type=2)")["naive_bayes"].value
    monkeypatch.setattr(em_fit, "_fit", None)
    study = study.with_value_renamed(4, "2", "strict").with_variable_renamed(4, "Kind")
    project.save(project.Project(study), tmp_path / "work.nbx")
    opened = project.load(tmp_path / "work.nbx").study
    assert ask(opened.models, "P(Kind=strict)")["naive_bayes"].value == share
    assert hidden_edits.with_hidden(opened, "kind", 2) == opened
    assert hidden_edits.with_hidden(opened, "Kind", 7).models["naive_bayes"].free_parameters == 34
    assert hidden_edits.without_hidden(opened, "Kind").table.same_as(ROLES)


def named(study, column=4):
    """With the class that is likelier to say yes called “keen”, and the other “cool”."""
    for old, new in zip("12", ["cool", "keen"], strict=True):
        study = hidden_edits.with_class_renamed(study, column, old, new)
    return study


def test_a_name_follows_its_class_when_the_sizes_change_places(tmp_path):
    study = named(hidden_edits.with_hidden(Study.of(ROLES), "Type", 2))
    study = study.with_variable_renamed(1, "Second").with_value_renamed(2, "y", "yes")
    project.save(project.Project(study.with_table(edits.set_cells(study.table, [0], {5: ["400"]}))), tmp_path / "a.nbx")
    for each, share in ((study, 0.28), (project.load(tmp_path / "a.nbx").study, 0.72)):
        assert float(ask(each.models, "P(Type=keen)")["naive_bayes"].value) == pytest.approx(share, abs=0.1)
        assert ask(each.models, "P(Second=y | Type=keen)")["naive_bayes"].value > 0.9
    assert "named" not in " ".join(remarks(class_fit(study.models)))


def test_a_name_follows_its_normal_curve():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal([0] * 60 + [9] * 40).round(2), "half": ["a", "b", "b"] * 20 + ["a"] * 40})
    study = Study.of(read(frame, ReadOptions(keep_numbers=True)).table)
    study = hidden_edits.with_hidden(study, "Type", 2, features=["x"])
    study = named(replace(study, settings=replace(study.settings, gaussian=("x",))), column=2).with_filter("half=a")
    assert study.chosen_model.tables[0].curves.means == pytest.approx([0, 9], abs=0.5)
    assert "leave out half" in " ".join(remarks(class_fit(study.models)))


def test_names_that_no_longer_suit_are_doubted_until_they_are_given_again():
    study = named(hidden_edits.with_hidden(Study.of(ROLES), "Type", 2)).with_filter("B=n, C=n or D=n")
    assert "“keen” may no longer suit" in " ".join(em_notices(study.models))
    assert "“keen” may no longer suit" in em_note(study.models)
    assert not em_note(hidden_edits.with_class_renamed(study, 4, "keen", "mild").models).startswith("The classes")


def test_names_come_back_with_their_number_of_classes():
    study = named(hidden_edits.with_hidden(Study.of(ROLES), "Type", 2))
    three = hidden_edits.with_hidden(study, "Type", 3)
    assert three.schema.variables[4].values == ("1", "2", "3")
    assert hidden_edits.with_hidden(three, "Type", 2).schema.variables == study.schema.variables


def test_editing_the_table_keeps_it_hidden():
    table = with_hidden(ROLES.take(slice(15)), "Type", 2)
    for edit in (edits.add_row, edits.list_missing_combinations):
        assert (len(edit(table)), edit(table).hidden) == (16, {4})
    assert edits.list_every_value(table) is table
    with pytest.raises(InputError, match="is hidden"):
        edits.set_cells(table, [0], {4: ["1"]})
    with pytest.raises(InputError, match="the largest first"):
        edits.reorder_values(table, 4, ["2", "1"])


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"learn": "tan"}])
def test_every_table_is_exported_or_refused_for_want_of_a_true_class(settings):
    models, refused = classes(ROLES, 2, **settings), {}
    for name in catalog.NAMES:
        try:
            catalog.table_named(name, models)
        except InputError as error:
            refused[name] = str(error)
    assert all("no true class" in text for name, text in refused.items() if name != "arcs"), refused
    assert "validation" in refused
    assert not refused.keys() & {"fit", "classes", "dependence", "parameters"}


def test_a_column_of_the_same_name_is_no_truth_and_no_exercise_is_set():
    learned = nbexplorer.fit(frame := frame_of(ROLES), hidden={"Type": 2})
    sheet, notices = scoring.score(learned._models, frame.assign(Type="2"), ReadOptions())
    assert (sheet.note, notices) == ("", [])
    with pytest.raises(InputError, match="can't be worked out from the counts"):
        learned.check("P(Type=1)", "0.72")


def test_the_command(tmp_path, capsys):
    frame_of(ROLES).to_csv(path := tmp_path / "roles.csv", index=False)
    cli.main(["export", str(path), "classes", "--hidden", "Type=auto", "--class", "type", "--json"])
    printed = capsys.readouterr()
    one, two, three = json.loads(printed.out)
    assert (one["classes"], two["aic"]) == (1, pytest.approx(18 - 2 * two["log_likelihood"]))
    assert math.isclose(two["entropy"], 0.72, abs_tol=0.01)
    assert three["warning"] == "not identifiable"
    assert "“Type” has 2 classes" in printed.err
    assert "random starts reached this fit" in printed.err


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"hidden": {"a": 2}}, "has a variable “A” already"),
        ({"hidden": {"Type": 0}}, "whole number from 1 to 100"),
        ({"hidden": {"Type": 2.5}}, "whole number"),
        ({"hidden": "Type"}, "a dict such as"),
        ({"hidden": {"Type": 2}, "alpha": "auto"}, "no true class"),
        ({"hidden": {"Type": "auto"}, "class_variable": "A"}, "No known variable depends on “Type”"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises((InputError, TypeError), match=message):
        nbexplorer.fit(frame_of(ROLES), **keywords)


def test_an_item_called_f_is_not_said_to_hold_counts():
    ratings = pd.DataFrame(np.random.default_rng(0).integers(1, 3, (118, 7)), columns=list("ABCDEFG"))
    assert not any("may hold counts" in notice.text for notice in read(ratings, ReadOptions()).notices)
