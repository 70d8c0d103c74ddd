"""Cross-validation and its metrics, against scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.naive_bayes import CategoricalNB

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.core.validation.folds import WeightedCases
from nbexplorer.core.validation.learning_curve import learning_curve
from nbexplorer.core.validation.metrics import Predictions, area_under, log_posteriors
from nbexplorer.present.validation.counts import TableSheets
from tests import reference
from tests.tables import cases, random_table, rows_of, sample, table_of


def test_metrics_equal_scikit_learns():
    random = np.random.default_rng(0)
    p = random.dirichlet(np.ones(3), 40)[random.integers(0, 40, 300)]  # repeats give the ROC curve ties
    actual, weights = random.integers(0, 3, 300), random.integers(1, 5, 300)
    ours, weighted = Predictions(actual, weights.astype(float), np.log(p)), {"sample_weight": weights}
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(actual, p.argmax(axis=1), **weighted))
    assert ours.log_loss == pytest.approx(metrics.log_loss(actual, p, **weighted))
    assert ours.confusion[:, :3] == pytest.approx(metrics.confusion_matrix(actual, p.argmax(axis=1), **weighted))
    assert area_under(*ours.roc(1)) == pytest.approx(metrics.roc_auc_score(actual == 1, p[:, 1], **weighted))
    false, true, _ = metrics.roc_curve(actual == 1, p[:, 1], drop_intermediate=False, **weighted)
    assert np.array(ours.roc(1)) == pytest.approx(np.array([false, true]))
    observed, predicted = calibration_curve(
        np.repeat(actual == 1, weights), np.repeat(p[:, 1], weights), n_bins=10, strategy="uniform"
    )
    assert np.array(ours.calibration(1)[:2]) == pytest.approx(np.array([predicted, observed]))


def test_ties_are_shared_and_undefined_cases_are_not_right():
    scores = np.array([[0.0, 0.0], [-np.inf, -np.inf], [0.0, -np.inf]])
    ours = Predictions(np.array([0, 0, 1]), np.array([2.0, 1.0, 1.0]), log_posteriors(scores))
    assert (ours.confusion.tolist(), ours.accuracy, ours.undefined) == ([[1, 1, 1], [1, 0, 0]], 0.25, 0.25)
    assert ours.log_loss == np.inf


@pytest.mark.slow
@given(cases())
def test_float_posteriors_equal_brute_force_with_cells_absent(case):
    target = case.class_index
    rows = [[0 if (i + shift) % 3 else -1 for i in range(len(case.values))] for shift in range(3)]
    for model, distribution in zip(case.models.values(), case.expected, strict=True):
        found = np.exp(log_posteriors(model.log_scores(target, np.array(rows).T)))
        for row, ours in zip(rows, found, strict=True):
            known = [i for i, code in enumerate(row) if code == 0 and i != target]

            def agrees(x, known=known):
                return all(x[i] == case.values[i][0] for i in known)

            if expected := reference.conditional(distribution, [target], lambda x: True, agrees):
                assert ours == pytest.approx([float(expected[value,]) for value in case.values[target]])
            else:
                assert np.isnan(ours).all()


def test_folds_split_observations_and_are_stratified():
    observations = WeightedCases.of(table_of("AC", [("xp", 1003), ("yp", Fraction(5, 2)), ("xq", 17)]), 1)
    folds = [observations.table_of(held) for held in observations.stratified_folds(1, 10, np.random.default_rng(0))]
    assert sum(fold.total for fold in folds) == Fraction(2045, 2)
    assert {int(fold.tally(1)[0, 1]) // fold.scale for fold in folds} == {1, 2}
    assert all(99 <= fold.total <= 103 for fold in folds)


def test_leave_one_out_equals_scikit_learns():
    table = random_table(variables=4, rows=60, values=3)
    *features, label = (np.repeat(column, table.units) for column in table.columns)
    x, others = np.column_stack(features), ~np.eye(60, dtype=bool)
    p = [CategoricalNB(min_categories=3).fit(x[rest], label[rest]).predict_proba(x[~rest])[0] for rest in others]
    ours = cross_validate(fit(table, Settings(alpha=Fraction(1), folds=60))).predictions["naive_bayes"]
    assert ours.log_loss == pytest.approx(metrics.log_loss(label, p))


def test_results_follow_the_seed_and_not_the_order_of_rows_or_columns():
    table = sample("titanic")
    shuffled = table_of(table.names[::-1], [(x[::-1], count) for x, count in reversed(rows_of(table))])
    first, second, other = (
        cross_validate(fit(each, Settings("Survived", seed=seed))).predictions["naive_bayes"].log_loss
        for each, seed in ((table, 1), (shuffled, 1), (table, 2))
    )
    assert first == pytest.approx(second, rel=1e-12)
    assert first != pytest.approx(other, rel=1e-7)


def test_huge_counts_are_not_expanded():
    table = table_of("AC", [("xp", 3 * 10**14), ("xq", 10**14), ("yq", 4 * 10**14)])
    assert cross_validate(fit(table, Settings())).predictions["joint"].accuracy == pytest.approx(7 / 8)


def test_the_joint_loses_with_little_data_and_catches_up():
    joint, _, naive_bayes = learning_curve(fit(random_table(variables=5, rows=20_000), Settings())).accuracies.values()
    assert joint[3] < naive_bayes[3] - 0.2
    assert joint[-1] == pytest.approx(naive_bayes[-1], abs=0.01)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="two values"):
        cross_validate(fit(table_of("AC", [("xp", 5)]), Settings()))


@pytest.mark.parametrize("name", ["tennis", "spam"])
def test_a_model_that_ignores_the_features_has_the_area_of_chance(name):
    assert cross_validate(fit(sample(name), Settings())).roc_curves(0).areas["independent"] == 0.5


def test_long_decimals_work_and_proportions_are_refused():
    table = table_of("AC", [("xp", 3 + Fraction(1, 10**20)), ("yq", 4)])
    assert "lighter" in TableSheets(cross_validate(fit(table, Settings()))).caption()
    for other, reason in [(Fraction(3, 5), "probabilities, not counts"), (Fraction(4, 5), "fractions")]:
        with pytest.raises(InputError, match=reason):
            cross_validate(fit(table_of("AC", [("xp", Fraction(2, 5)), ("yq", other)]), Settings()))


def test_a_learning_curve_never_learns_from_the_cases_that_it_scores():
    """Every case has a name of its own, so the joint can be right only about one that it has seen."""
    table = table_of(["Name", "C"], [((f"n{case}", "pq"[case % 2]), 1) for case in range(60)])
    assert not learning_curve(fit(table, Settings())).accuracies["joint"].any()


def test_a_smoothed_prior_reaches_the_folds():
    table = table_of("C", [("p", 3), ("q", 1)])
    models = fit(table, Settings(alpha=Fraction(1), smooth_prior=True, folds=4))
    loss = cross_validate(models).predictions["naive_bayes"].log_loss
    assert loss == pytest.approx(-(3 * np.log(3 / 5) + np.log(1 / 5)) / 4)


def test_the_caption_names_the_most_accurate_model():
    caption = TableSheets(cross_validate(fit(sample("xor"), Settings()))).caption()
    assert caption.startswith("In 10 folds, Joint got the most held-out cases right: 100%.")
