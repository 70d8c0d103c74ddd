"""The area under the ROC curve among the held-out scores, and what zero counts do to held-out cases."""

import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.core.validation.results import Validation
from nbexplorer.present.report import report
from nbexplorer.present.validation.counts import TableSheets
from tests.tables import sample, table_of


def auc_of(actual, weights, logs, fold_of):
    target = Variable("Class", tuple(map(str, range(logs.shape[1]))))
    held_out = {"model": Predictions(actual, weights, logs)}
    return Validation(None, target, np.arange(len(actual)), fold_of, fold_of.max() + 1, held_out).aucs["model"]


@pytest.mark.parametrize("classes", [2, 3, 12])
def test_auc_is_scikit_learns_with_weights_ties_and_zeros(classes):
    random = np.random.default_rng(classes)
    kinds = random.dirichlet(np.ones(classes), 15) * (random.random((15, classes)) < 0.8) + np.eye(classes)[0] / 9
    p = (kinds / kinds.sum(axis=1, keepdims=True))[random.integers(0, 15, 900)]
    actual = np.array([random.choice(classes, p=0.7 * own + 0.3 / classes) for own in p])
    weights, fold_of = random.lognormal(0, 1, 900), np.arange(900) % 3
    scores = p[:, 1] if classes == 2 else p
    folds = [fold_of == fold for fold in range(3)]
    expected = [roc_auc_score(actual[own], scores[own], sample_weight=weights[own], multi_class="ovr") for own in folds]
    with np.errstate(divide="ignore"):
        assert auc_of(actual, weights, np.log(p), fold_of) == pytest.approx(np.mean(expected))


def test_cases_whose_probabilities_all_round_to_one_are_still_ranked():
    logs = np.array([[0, -90, -95], [0, -80, -99], [0, -50, -70], [0, -60, -40]], float)
    assert auc_of(np.array([0, 0, 1, 2]), np.ones(4), logs, np.zeros(4, int)) == 1
    assert math.isnan(auc_of(np.zeros(4, int), np.ones(4), logs, np.zeros(4, int)))


def test_the_scores_the_curves_and_the_report_give_one_auc():
    models = fit(sample("titanic"), Settings())
    found = cross_validate(models)
    area = found.roc_curves(1).areas["naive_bayes"]
    assert TableSheets(found).scores().columns[-1].cells[2] == pytest.approx(area)
    assert f"Its AUC is {area:.3f}" in report(models).sections[1].text


def test_the_cases_that_a_zero_count_decided_are_counted():
    values = [("a", "b", "c"), ("x", "y"), ("p", "q")]
    models = fit(table_of("ABC", [("axp", 5), ("byq", 5), ("cxp", 1), ("cyp", 1), ("cyq", 1)], values), Settings())
    harmless, harmed = [("axp", 4), ("cyq", 10)], [("bxp", 2), ("byp", 1)]
    sheets = [TableSheets(validate_on(models, table_of("ABC", rows, values))) for rows in (harmless, harmless + harmed)]
    assert [each.on_zero_counts("naive_bayes") for each in sheets] == [
        "",
        "Zero counts cost Naive Bayes 3 of the 17 held-out cases: 2 got no answer and 1 had the true class ruled out.",
    ]
    assert [each.on_harmless_zero_counts("naive_bayes") for each in sheets] == [
        "Zero counts ruled out a class for 4 of the 14 held-out cases, but never the true one.",
        "",
    ]
