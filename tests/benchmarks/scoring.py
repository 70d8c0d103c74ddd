"""Scoring new records, and validating with normal curves or chosen features, beside scikit-learn."""

import math
import warnings

import numpy as np
import pandas as pd

import nbexplorer
from nbexplorer.core.models import Models
from nbexplorer.core.validation import cross_validation
from tests.benchmarks.measure import in_turn, line, once, process, records, records_file
from tests.benchmarks.reading import measurements

ROWS = 1_000_000
SCORES = ["accuracy", "neg_log_loss", "roc_auc"]
COMMAND = "import sys\nfrom nbexplorer.cli import main\nassert main(sys.argv[1:]) == 0"


def run(folder):
    with warnings.catch_warnings(action="ignore", category=nbexplorer.ReadingNotice):
        yield from in_memory(records(ROWS))
        yield from files(folder)
        yield from curves()
        yield from chosen_features()


def coded(cases):
    """X and y as scikit-learn's classifier takes them. It is not timed for making them."""
    codes = np.column_stack([cases[name].cat.codes for name in cases])
    return codes[:, :-1], codes[:, -1]


def folds(count):
    from sklearn.model_selection import StratifiedKFold

    return StratifiedKFold(count, shuffle=True, random_state=0)


def in_memory(cases):
    from sklearn.naive_bayes import CategoricalNB

    from nbexplorer.sklearn import BayesClassifier

    features, (X, y) = cases.iloc[:, :-1], coded(cases)
    models, theirs = nbexplorer.fit(cases, alpha=1), CategoricalNB().fit(X, y)
    estimator = BayesClassifier().fit(features, cases["label"])
    works = {
        "score": lambda: models.score(features),
        "estimator": lambda: estimator.predict_proba(features),
        "theirs": lambda: theirs.predict_proba(X),
    }
    seconds, results = in_turn(works, rounds=3)
    assert np.allclose(results["score"].filter(like="naive_bayes:"), results["theirs"])
    assert np.allclose(results["estimator"], results["theirs"])
    yield line("`Fit.score` of the large table, three models", seconds["score"], "scikit-learn, one", seconds["theirs"])
    yield line("`BayesClassifier.predict_proba` of it", seconds["estimator"], "scikit-learn", seconds["theirs"])
    yield one_row(models, features, y)


def one_row(models, features, y):
    """A record of strings, which scikit-learn has to encode too."""
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OrdinalEncoder

    row, theirs = features[:1].astype(str), make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(features, y)
    seconds, results = in_turn({"ours": lambda: models.score(row), "theirs": lambda: theirs.predict_proba(row)}, 200)
    assert np.allclose(results["ours"].filter(like="naive_bayes:"), results["theirs"])
    return line("`Fit.score` of one row, three models", seconds["ours"], "scikit-learn, one", seconds["theirs"], "ms")


def files(folder):
    """Whole processes. Scoring reads the file twice: as the table, and as the records."""
    measurements(with_ids := folder / "with_ids.csv", ROWS)
    yield from beside_a_query("`nbexplorer score`, CSV to CSV", records_file(folder, ROWS))
    yield from beside_a_query("The same, with an id and five measurements", with_ids)
    header, rows = with_ids.read_bytes().split(b"\n", 1)
    (twice := folder / "twice.csv").write_bytes(b"".join([header, b"\n", rows, rows.replace(b"C", b"D")]))
    peaks = [process(COMMAND, "score", with_ids, path, "-o", folder / "scored.csv")[1] for path in (twice, with_ids)]
    yield line("Its peak memory for twice the records", peaks[0], "a million", peaks[1], "MiB")


def beside_a_query(work, path):
    scored = path.with_name("scored.csv")
    works = {
        "ours": lambda: process(COMMAND, "score", path, path, "-o", scored),
        "reading": lambda: process(COMMAND, "query", path, "P(label)"),
    }
    seconds, results = in_turn(works, rounds=2)
    written = pd.read_csv(scored, usecols=["label", "Naive Bayes"])
    assert len(written) == ROWS
    assert (written["label"] == written["Naive Bayes"]).mean() > 0.65
    yield line(work, seconds["ours"], "a query of the file", seconds["reading"])
    yield line("Its peak memory", results["ours"][1], "a query of the file", results["reading"][1], "MiB")


def curves():
    from sklearn.model_selection import cross_validate
    from sklearn.naive_bayes import GaussianNB

    random = np.random.default_rng(0)
    y = random.integers(0, 2, ROWS)
    X = (random.normal(size=(ROWS, 5)) + 0.3 * y[:, None]).round(6)
    models = nbexplorer.fit(pd.DataFrame(X).add_prefix("m").assign(label=np.array(["no", "yes"])[y]), gaussian="all")
    alone = Models(models._models.data, models._models.settings, ["naive_bayes"])
    works = {
        "alone": lambda: cross_validation.cross_validate(alone).only.accuracy,
        "ours": lambda: models.cross_validate().loc["naive_bayes", "accuracy"],
        "theirs": lambda: cross_validate(GaussianNB(), X, y, cv=folds(10), scoring=SCORES)["test_accuracy"].mean(),
    }
    seconds, results = in_turn(works, rounds=2)
    assert math.isclose(results["ours"], results["theirs"], abs_tol=0.001)
    assert math.isclose(results["alone"], results["ours"])
    yield line("Validate Naive Bayes with five normal curves", seconds["alone"], "scikit-learn", seconds["theirs"])
    yield line("The same, three models", seconds["ours"], "scikit-learn, one", seconds["theirs"])


def four_features():
    """Each has 50 values, so that nearly all the rows differ, as in the large table. The last is only noise."""
    random, values = np.random.default_rng(0), [f"x{code}" for code in range(50)]
    label, columns = random.integers(0, 2, ROWS), {}
    for at, leaning in enumerate((0.3, 0.2, 0.1, 0)):
        parity = np.where(random.random(ROWS) < leaning, label, random.integers(0, 2, ROWS))
        codes = 2 * random.integers(0, 25, ROWS) + parity
        columns[f"v{at}"] = pd.Categorical.from_codes(codes, values)
    return pd.DataFrame({**columns, "label": pd.Categorical.from_codes(label, ["no", "yes"])})


def chosen_features():
    """Within each of ten folds, both sides choose by forward selection, on five held-out samples of 6,000 cases.

    scikit-learn's folds are all the same work, so one is timed. Choosing among the large table's features would take it
    hours, so there it only validates.
    """
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.model_selection import ShuffleSplit, cross_validate
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.pipeline import make_pipeline

    def timed(cases, estimator, outer_folds, tolerance):
        models, (X, y) = nbexplorer.fit(cases, alpha=1, features="auto"), coded(cases)
        splits = list(folds(10).split(X, y))[:outer_folds]
        works = {
            "ours": lambda: models.cross_validate().loc["naive_bayes", "accuracy"],
            "theirs": lambda: cross_validate(estimator, X, y, cv=splits, scoring=SCORES)["test_accuracy"].mean(),
        }
        seconds, results = once(works)
        assert math.isclose(results["ours"], results["theirs"], abs_tol=tolerance)
        return seconds["ours"], seconds["theirs"] * 10 / outer_folds

    samples = ShuffleSplit(5, test_size=6_000, random_state=0)
    selector = SequentialFeatureSelector(CategoricalNB(), tol=0.0007, scoring="neg_log_loss", cv=samples)
    ours, theirs = timed(four_features(), make_pipeline(selector, CategoricalNB()), 1, 0.02)
    yield line(f"Validate with chosen features, {ROWS:,} × 5", ours, "scikit-learn, 10 × one fold", theirs)
    ours, theirs = timed(records(ROWS), CategoricalNB(), 10, 0.002)
    yield line("The same on the large table", ours, "scikit-learn, choosing nothing", theirs)
