"""The models as a scikit-learn classifier. This module needs scikit-learn, which is an optional extra."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError('nbexplorer.sklearn needs scikit-learn 1.8 or later: pip install "scikit-learn>=1.8"') from error

from nbexplorer.api.arguments import in_pandas, warn
from nbexplorer.api.counts import Fit
from nbexplorer.api.features import as_names, load_features
from nbexplorer.api.reading import Names, reading_options
from nbexplorer.api.settings import CostMatrix, Keywords
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.models.declarations import Auto
from nbexplorer.core.study.options import fit_with_options
from nbexplorer.core.validation import posteriors
from nbexplorer.core.validation.costs import choices
from nbexplorer.core.validation.cross_validation import learned_thresholds
from nbexplorer.core.validation.metrics import log_posteriors
from nbexplorer.core.validation.prediction import classifier_among
from nbexplorer.io.cells.results import Bearing
from nbexplorer.io.new_records import read_new_records
from nbexplorer.present.fit_notices import fit_notices

__all__ = ["BayesClassifier"]
_KEYWORDS = Keywords(Settings, passing_on_to=reading_options)


@dataclass(kw_only=True, eq=False, repr=False)
class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]  # scikit-learn ships no types
    """Naive Bayes or, given `arcs` or a way to `learn` them, a Bayesian network: `learn="tan"` is tree-augmented.

    X may have strings, gaps and measurements. The parameters are the keywords of `nbexplorer.fit`, with its defaults,
    but for `alpha`. That is 1, since without smoothing a row can have probability 0 in every class, and a classifier
    has to answer. An array's columns are called x0, x1, …, and the class has the name of y, or else "class".

    No column is taken for counts, totals or weights. Ids, dates and text that hardly repeats are left out, with a
    warning, unless `variables` or `dates` names them. With `alpha=0`, a row that no class can have gets the prior.

    Once fitted it has `classes_`, the `notices_` on how X was read, and `models_`, a `nbexplorer.Fit` that can
    `explain` and `plot`. Of a notice that matters, only the first fit to meet it warns.
    """

    alpha: float | Auto = 1
    m_estimate: float | None = None  # which takes the place of alpha
    smooth_prior: bool = False
    features: Names | None = None
    gaussian: Names = ()
    sample_variance: bool = False
    cut_by_class: Names = ()
    arcs: str | Sequence[tuple[str, str]] | None = None
    learn: str | None = None
    positive: object = None
    costs: CostMatrix | None = None
    threshold: float | Auto | None = None
    bins: int | Mapping[str, int | Sequence[float]] | None = None
    variables: Names = ()
    leave_out: Names = ()
    missing: Names = ()
    missing_as_value: bool | Names = False
    only_empty_missing: bool = False
    keep_case: bool = False
    dates: Mapping[str, Names] | None = None
    day_first: bool | None = None
    split: Names = ()
    ordered: Mapping[str, Sequence[object]] | None = None
    nominal: Names = ()

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from every row. One whose `sample_weight` is 2 counts as two cases: it is no survey weight."""
        self.__dict__.pop("models_", None)  # or a fit that fails would leave the old model with the new labels
        features = _as_frame(X)
        validate_data(self, features, y, skip_check_array=True)
        self.classes_, classes = _classes(y)
        counts = None if sample_weight is None else _counts(sample_weight)
        check_consistent_length(features, classes, counts)
        is_unnamed = not hasattr(self, "feature_names_in_")
        self._headings = [f"x{at}" for at in range(features.shape[1])] if is_unnamed else as_names(features.columns)
        name = getattr(y, "name", None)
        (class_name,) = as_names([name if name and isinstance(name, str) else "class"], taken=self._headings)
        target = Variable(class_name, tuple(as_names(self.classes_)))

        keywords = self.get_params() | {"class_variable": class_name}
        if self.m_estimate is not None:
            del keywords["alpha"]
        positive, costs, threshold = (keywords.pop(each) for each in ("positive", "costs", "threshold"))
        names = dict(zip(self.classes_.tolist(), target.values, strict=True))
        if isinstance(costs, pd.DataFrame):
            costs = costs.rename(index=names, columns=names)
        stated = _KEYWORDS.options(keywords, names.get(positive, positive), costs, threshold)
        options = reading_options(**_KEYWORDS.passed_on(keywords))
        loaded = load_features(self._headed(features), target, classes, counts, options, stated)
        learned = fit_with_options(loaded.data, loaded.settings, stated)

        self._options = options.for_new_records()
        self._models = Models(learned.data, learned.settings, [key := classifier_among(learned)])
        self._model, self._threshold = self._models[key], learned_thresholds(self._models).get(key)
        nothing_known = [np.array([ABSENT], dtype=CODE)] * len(learned.schema.variables)
        self._prior = log_posteriors(self._model.log_scores(learned.class_column, nothing_known))[0]
        self.models_ = Fit(learned, self._options, loaded, None)
        self.notices_ = [each.text for each in loaded.notices_about(learned, fit_notices(self._models, stated))]
        for notice in loaded.notices:
            if not (notice.routine or notice.bearing is Bearing.BIN_EDGES):
                _warn_once(notice.text)
        return self

    def predict(self, X: Any) -> Array:
        """The most probable class, or the one that `costs` or a `threshold` call for. Of a tie, the first."""
        logs = self._logs(X)
        classes = self._models.schema.variables[self._models.class_column].values
        chosen = choices(logs, classes, self._models.settings.costs, self._threshold)
        return np.asarray(self.classes_[chosen.argmax(axis=1)])

    def predict_proba(self, X: Any) -> Array:
        """With a column for each of `classes_`. A gap, or a value that was never seen, is summed out."""
        return np.asarray(np.exp(self._logs(X)))

    def predict_log_proba(self, X: Any) -> Array:
        return self._logs(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "models_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _logs(self, X: Any) -> Array:
        check_is_fitted(self)
        features = _as_frame(X)
        validate_data(self, features, skip_check_array=True, reset=False)
        records = read_new_records(self._models, self._headed(features), self._options)
        warn(records.notices, depth=2)
        cases = records.cases
        logs = posteriors.room_for(len(cases), len(self.classes_))
        posteriors.fill(logs, self._model, self._models.class_column, cases.columns, cases.numbers)
        logs[np.isnan(logs[:, 0])] = self._prior  # where the row is impossible in every class
        return logs

    def _headed(self, features: pd.DataFrame) -> pd.DataFrame:
        """An index is no feature, even if it has a name."""
        return features.set_axis(self._headings, axis="columns").reset_index(drop=True)


@cache
def _warn_once(text: str) -> None:
    """A search fits many times over, and scikit-learn makes Python forget which warnings it has shown."""
    warn([text], depth=2)


def _as_frame(X: Any) -> pd.DataFrame:
    X = in_pandas(X) if hasattr(X, "columns") else X
    if isinstance(X, pd.DataFrame) and not X.empty:
        return X
    rows = np.array(X, dtype=object) if isinstance(X, list) else X  # or numbers beside strings would become strings
    return pd.DataFrame(check_array(rows, dtype=None, ensure_all_finite=False, input_name="X")).infer_objects()


def _classes(y: Any) -> tuple[Array, Array]:
    """The distinct labels in order, and each row's place among them."""
    y = y.to_numpy() if isinstance(y, pd.Series) else y  # scikit-learn would make floats of Int64 and boolean
    y = column_or_1d(y, warn=True)
    if pd.isna(y).any():
        raise InputError("y has missing labels, such as NaN. Leave those rows out, or give them a label.")
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def _counts(sample_weight: Any) -> Array:
    counts = check_array(sample_weight, dtype=float, ensure_2d=False, input_name="sample_weight")
    if counts.ndim != 1 or (counts < 0).any() or not counts.any():
        raise InputError("sample_weight needs one number for each row: none negative, and not all zero.")
    return np.asarray(counts)
