"""BayesClassifier, beside scikit-learn's own classifiers and under its checks."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import nbexplorer
from nbexplorer import InputError, ReadingNotice
from nbexplorer.sklearn import BayesClassifier, _warn_once

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(0, 3, 120)
CODES = (RANDOM.integers(0, 3, (120, 3)) + Y[:, None] * [1, 0, 1]) % 4
NUMBERS = RANDOM.normal(Y[:, None], 1, (120, 2))
RAW = pd.DataFrame(
    {
        "Town": np.where(np.arange(120) % 9, np.array(list("abcd"), dtype=object)[CODES[:, 0]], None),
        "Age": np.where(np.arange(120) % 7, NUMBERS[:, 0], np.nan),
        "Member": CODES[:, 2] > 1,
    },
    index=pd.Index(np.arange(120)[::-1], name="person"),
)


@pytest.fixture(autouse=True)
def nothing_warned_of_yet():
    _warn_once.cache_clear()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(BayesClassifier(), on_fail=None)
    assert len(results) > 50
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


@pytest.mark.parametrize(
    "weights", [None, RANDOM.integers(0, 4, 120), RANDOM.random(120)], ids=["none", "whole", "any"]
)
def test_it_agrees_with_scikit_learn(weights):
    for ours, theirs, X in (
        (BayesClassifier(), CategoricalNB(), CODES),
        (BayesClassifier(gaussian="all"), GaussianNB(var_smoothing=0), NUMBERS),
    ):
        assert ours.fit(X, Y, weights).predict_proba(X) == pytest.approx(theirs.fit(X, Y, weights).predict_proba(X))


@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
@pytest.mark.parametrize(
    "keywords", [{"bins": 3}, {"learn": "tan"}, {"cut_by_class": "Age", "leave_out": "Town"}, {"arcs": "Town->y"}]
)
def test_a_raw_frame_is_predicted_as_by_fit_and_survives_pickling(keywords):
    ours = pickle.loads(pickle.dumps(BayesClassifier(**keywords).fit(RAW, pd.Series(Y, name="y"))))
    cases = RAW.reset_index(drop=True)
    scored = nbexplorer.fit(cases.assign(y=Y), alpha=1, class_variable="y", **keywords).score(cases)
    model = "network" if keywords.keys() & {"learn", "arcs"} else "naive_bayes"
    assert ours.predict_proba(RAW) == pytest.approx(scored[[f"{model}:{y}" for y in range(3)]].to_numpy(), abs=1e-5)
    assert "P(y=1 | Member=True)" in ours.models_.explain("P(y=1 | Member=True)")


@pytest.mark.parametrize(
    "labels", [["NA", "a", "A"], ["", "Total", "?"], [-1, 7, 10], [1.0, 2.0, 3.0], [True, False, True]]
)
def test_the_labels_are_the_callers_own(labels):
    y = np.array(labels)[Y]
    ours, theirs = BayesClassifier().fit(CODES, y), CategoricalNB().fit(CODES, y)
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    assert ours.predict(CODES).dtype == y.dtype
    assert ours.predict(CODES).tolist() == theirs.predict(CODES).tolist()


@pytest.mark.parametrize("name", ["Count", "weight", "Total", "id", "class", "Timestamp", "sample_weight"])
@pytest.mark.parametrize("weights", [None, [1] * 4])
def test_every_column_is_a_feature_and_every_row_a_case(name, weights):
    X = pd.DataFrame({"Kind": ["a", "b", "Total", "Kind"], name: [1, 2, 3, 4]})
    counts = BayesClassifier().fit(X, list("xxxy"), weights).models_.table("counts")
    assert list(counts.columns[:2]) == ["Kind", name]
    assert counts.iloc[:, -1].tolist() == [1, 1, 1, 1]


def test_names_are_left_out_and_unseen_values_skipped_with_a_warning():
    with pytest.warns(ReadingNotice, match="Left out “Name”: identifiers"):
        ours = BayesClassifier().fit(RAW.assign(Name=[f"p{row}" for row in range(120)]), Y)
    with pytest.warns(ReadingNotice, match="Skipped Town"):
        unseen = ours.predict_proba(RAW.assign(Town="z", Name="q"))
    assert (unseen == ours.predict_proba(RAW.assign(Town=None, Name="q"))).all()
    with pytest.raises(InputError, match="missing labels"):
        ours.fit(RAW, [None, *"a" * 119])


def test_an_id_is_left_out_of_any_fold_and_warned_of_once():
    with_ids = RAW.assign(PassengerId=RANDOM.permutation(900)[:120])
    with pytest.warns(ReadingNotice) as caught:
        fits = [BayesClassifier().fit(with_ids[start:], Y[start:]) for start in (0, 20, 40)]
    assert [str(each.message).partition(":")[0] for each in caught] == ["Left out “PassengerId”"]
    assert caught[0].filename == __file__
    assert all("PassengerId" in fit.notices_[0] for fit in fits)
    assert (fits[0].predict_proba(with_ids) == BayesClassifier().fit(RAW, Y).predict_proba(RAW)).all()


def test_an_impossible_row_gets_the_prior_and_a_threshold_moves_the_answer():
    X, y = [["a", "p"], ["a", "p"], ["b", "q"]], [0, 0, 1]
    assert BayesClassifier(alpha=0).fit(X, y).predict_proba([["a", "q"]])[0] == pytest.approx([2 / 3, 1 / 3])
    assert BayesClassifier().fit(X, y).predict([["a", "p"]]).tolist() == [0]
    assert BayesClassifier(positive=1, threshold=0.05).fit(X, y).predict([["a", "p"]]).tolist() == [1]


@pytest.mark.parametrize("dtype", ["float64", "Int64", "boolean"])
def test_costs_and_predictions_have_the_callers_labels(dtype):
    y = pd.Series([0, 0, 1]).astype(dtype)
    no, yes = y.unique().tolist()
    costs = pd.DataFrame([[0, 99], [1, 0]], index=[yes, no], columns=[yes, no])
    (predicted,) = BayesClassifier(costs=costs).fit([["a"], ["a"], ["b"]], y).predict([["a"]]).tolist()
    assert repr(predicted) == repr(yes)


def test_a_fit_that_fails_leaves_nothing_to_predict_with():
    ours = BayesClassifier().fit([["a"], ["b"]], [0, 1])
    with pytest.raises(InputError):
        ours.set_params(gaussian="none such").fit([["a"], ["b"]], ["y", "n"])
    with pytest.raises(NotFittedError):
        ours.predict([["a"]])


@pytest.mark.slow
def test_in_a_pipeline_in_a_grid_search():
    chosen = make_column_transformer(("passthrough", ["Town", "Age"])).set_output(transform="pandas")
    grid = {"bayesclassifier__alpha": [1, 10_000], "bayesclassifier__learn": [None, "tan"]}
    search = GridSearchCV(make_pipeline(chosen, BayesClassifier()), grid, cv=2, error_score="raise").fit(RAW, Y)
    assert search.best_params_["bayesclassifier__alpha"] == 1
    assert search.score(RAW, Y) > 0.6
