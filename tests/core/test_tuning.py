"""What the automatic choices of features and α go by."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB

from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.automatic_edits import with_tuned
from nbexplorer.core.study.options import FitOptions, fit_with_options
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import tuning
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.io import project
from nbexplorer.present.fit_notices import fit_notices
from nbexplorer.present.report import report
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.features import in_brief, selection, smoothing
from tests.core import test_measurements
from tests.tables import random_table, table_of

# Wide goes off at every fire, and often for nothing. Sharp has the better log loss, but misses a tenth of the fires.
ALARMS = table_of(
    ["Sharp", "Wide", "Fire"], [("yyy", 1_800), ("nyy", 200), ("yyn", 2_000), ("nyn", 2_000), ("nnn", 16_000)]
)
DEAR_MISSES = Costs.of_one_class("y", "yn", 15, 1)


def chosen(table, what="features", **settings):
    return with_tuned(Study(table, Settings(**settings)), what).settings


def column(sheet, key):
    return list(next(each for each in sheet.columns if each.key == key).cells)


def rare_class(rows, seed):
    """Each of five features says a little about a class of 5%, but none makes it the more probable."""
    random = np.random.default_rng(seed)
    label = random.random(rows) < 0.05
    columns = {f"f{at}": random.random(rows) < np.where(label, 0.6, 0.35) for at in range(5)}
    return pd.DataFrame({name: np.where(own, "y", "n") for name, own in {**columns, "c": label}.items()})


def test_a_rare_class_is_not_given_up_for_accuracy():
    data, test = rare_class(3_000, 0), rare_class(3_000, 1)
    every, auto = (
        metrics.roc_auc_score(test["c"], test_measurements.fit(data, features=each).score(test)["naive_bayes:y"])
        for each in (None, "auto")
    )
    assert auto > every - 0.01


@pytest.mark.parametrize(
    "costs", [DEAR_MISSES, replace(DEAR_MISSES, threshold=0.07), replace(DEAR_MISSES, is_threshold_learned=True)]
)
def test_with_costs_the_cheaper_set_is_chosen_in_each_fold(costs):
    settings = chosen(ALARMS, costs=costs)
    assert "Wide" in settings.features
    assert column(TableSheets(cross_validate(fit(ALARMS, settings))).scores(), "cost")[-1] == 4_000


def test_the_set_with_the_best_log_loss_gives_way_to_one_that_is_clearly_cheaper():
    assert chosen(ALARMS).features == ("Sharp",)
    assert chosen(ALARMS, costs=DEAR_MISSES).features == ("Wide",)


def test_a_positive_class_alone_is_no_costs():
    for costs in (Costs("y"), Costs.of_one_class("y", "yn", 1, 1)):
        assert tuning.criterion(Settings(costs=costs)) == "log loss"
        assert chosen(ALARMS, costs=costs).features == chosen(ALARMS).features


def test_the_chosen_alpha_is_the_cheapest():
    table, costs = random_table(8, 150, values=9), Costs.of_one_class("p", "pq", 6, 1)
    tried = smoothing(fit(table, Settings(costs=costs)))
    cheapest = min(zip(*(column(tried, key) for key in ("cost", "log_loss", "alpha")), strict=True))[-1]
    assert chosen(table, "alpha", costs=costs).alpha == cheapest != chosen(table, "alpha").alpha


def test_a_zero_count_does_not_hide_the_best_feature():
    rows = [("aay", 20), ("bay", 20), ("abn", 20), ("bbn", 20), ("acy", 1), ("aan", 1)]
    assert chosen(table_of(["Noise", "Sign", "C"], rows)).features == ("Sign",)


def test_the_scores_are_scikit_learns():
    learned, tested = random_table(4, 300), random_table(4, 200, seed=1)
    settings = Settings(alpha=Fraction(1), costs=Costs.of_one_class("q", "pq", 3, 1))
    peer = CategoricalNB().fit(np.transpose(learned.columns[:2]), learned.columns[-1], learned.weights)
    p, actual = peer.predict_proba(np.transpose(tested.columns[:2]))[:, 1], tested.columns[-1]
    score = tuning.Terms.of(learned, tested, settings).score([0, 1])
    assert score.log_loss == pytest.approx(metrics.log_loss(actual, p, sample_weight=tested.weights))
    assert score.cost == pytest.approx(np.average(np.where(actual, 3 * (p < 0.25), p > 0.25), weights=tested.weights))


def test_ties_and_undefined_cases_cost_what_they_do_in_validation():
    values = [tuple("abcd"), tuple("pqr")]
    learned = table_of("XC", [("ap", 2), ("bq", 1), ("br", 1), ("cr", 1)], values)
    tested = table_of("XC", [("aq", 1), ("bp", 2), ("bq", 3), ("dp", 5)], values)
    settings = Settings(costs=Costs("p", (("p", "q", 7.0), ("p", "r", 2.0))))
    expected = column(TableSheets(validate_on(fit(learned, settings), tested)).scores(), "cost")[-1]
    assert 11 * tuning.Terms.of(learned, tested, settings).score([0]).cost == pytest.approx(expected)


@pytest.mark.parametrize(("costs", "criterion"), [(None, "log loss"), (DEAR_MISSES, "cost")])
def test_the_notices_and_the_report_name_the_criterion(costs, criterion):
    options = FitOptions({"alpha": "auto", "features": "auto"})
    models = fit_with_options(ALARMS, Settings(costs=costs), options)
    assert [f"by held-out {criterion}." in notice for notice in fit_notices(models, options)] == [True, True]
    assert f"features and α by {criterion}." in repr(report(models, "naive_bayes", None, None, None))


def test_a_project_keeps_what_was_chosen(tmp_path):
    settings = Settings("Fire", Fraction(5), features=("Sharp",), tuned=frozenset({"features", "alpha"}))
    project.save(project.Project(Study(ALARMS, settings)), tmp_path / "work.nbx")
    study = project.load(tmp_path / "work.nbx").study
    assert study.models.settings == fit_with_options(study.data, study.settings, FitOptions()).settings == settings


def saved_by_the_release():
    """Format 2, with α and the features chosen by accuracy, a miss at 3, and one earlier run with α = 1."""
    return project.load(Path(__file__).parents[1] / "io/projects/version-2-tuned.nbx").study


def figures(table, settings):
    scores = cross_validate(fit(table, settings)).scores("naive_bayes", None)
    return [scores[name] for name in ("accuracy", "log_loss", "cost")]


@pytest.mark.slow
def test_a_project_that_was_tuned_by_accuracy_gives_the_figures_of_the_release(tmp_path):
    project.save(project.Project(saved_by_the_release()), tmp_path / "again.nbx")
    for study in (saved_by_the_release(), project.load(tmp_path / "again.nbx").study):
        assert figures(study.table, study.settings) == pytest.approx([0.73, 0.48347445345581236, 74])
        assert figures(study.table, study.runs[0]) == pytest.approx([0.73, 0.44113159992877515, 74])
        steps = selection(study.models)
        assert (column(steps, "added"), column(steps, "accuracy")) == (["A", "B"], [0.735, 0.76])
        assert "by accuracy" in steps.note


def test_choosing_afresh_ends_the_choice_by_accuracy():
    study = saved_by_the_release()
    never_saved = with_tuned(Study(study.table, replace(study.settings, tuned_by_accuracy=False)), "alpha").settings
    by_flag = fit_with_options(study.data, study.settings, FitOptions({"alpha": "auto"})).settings
    assert with_tuned(study, "alpha").settings == by_flag == never_saved != study.settings
    assert tuning.criterion(by_flag) == "cost"


def measured_noise(seed):
    """Sign tells the class, and of twelve measurements some have a lucky cut."""
    random = np.random.default_rng(seed)
    label = np.arange(40) % 2 == 0
    noise = pd.DataFrame(random.normal(size=(40, 12))).add_prefix("x")
    return noise.assign(Sign=np.where(label ^ (np.arange(40) < 8), "y", "n"), c=np.where(label, "y", "n"))


@pytest.mark.slow
def test_features_are_chosen_in_bins_that_the_held_out_cases_had_no_part_in():
    models = test_measurements.fit(measured_noise(2), cut_by_class="all", features="auto", alpha=1)._models
    assert any(size > 1 for size in models.schema.sizes[:12])
    assert models.settings.features == ("Sign",)


def test_each_step_that_is_kept_lowers_the_log_loss_in_its_table():
    models = fit(table := random_table(12, 150), settings := chosen(table, folds=3))
    steps = selection(models)
    losses = column(steps, "log_loss")
    assert tuple(column(steps, "added")) == settings.features
    assert len(losses) > 2
    assert losses == sorted(losses, reverse=True)


def test_with_costs_the_steps_in_brief_have_the_log_loss_that_may_have_decided():
    settings = chosen(ALARMS, costs=DEAR_MISSES, folds=2)
    brief = in_brief(selection(fit(ALARMS, settings)), settings)
    assert [each.key for each in brief.columns] == ["added", "log_loss", "cost"]
