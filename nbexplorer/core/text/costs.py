"""A study's classifiers, and their validation, under its costs and its threshold."""

from collections.abc import Iterable
from dataclasses import replace

from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.options import FitOptions, costs_with_options
from nbexplorer.core.text.classifier import Classifier, fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Learner, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import cross_validate, hold_out, label_variable
from nbexplorer.core.validation.costs import CostCurve
from nbexplorer.core.validation.results import Validation


def with_stated_costs(study: TextStudy, options: FitOptions) -> TextStudy:
    """The study with the positive class, costs and threshold that a command or a program states."""
    study.corpus.check_labelled()
    classes = label_variable(study.corpus.classes)
    return replace(study, costs=costs_with_options(study.costs, options, classes))


def learns_threshold(study: TextStudy, key: str) -> bool:
    """Whether this classifier's threshold is to be chosen by cross-validation."""
    costs = study.costs
    if costs is None or not study.learner(key).gives_probabilities:
        return False
    return costs.is_threshold_learned and costs.has_threshold(study.corpus.classes)


def cheapest_threshold(corpus: Corpus, options: WordOptions, learner: Learner, trial: Trial, costs: Costs) -> float:
    """The threshold that costs least in cross-validation with the true labels."""
    found = cross_validate(corpus, options, learner, replace(trial, mislabelled=0))
    return CostCurve(found.only, found.target.values, costs).best


def learned_threshold(study: TextStudy, key: str) -> float | None:
    """This classifier's cheapest threshold, if the study asks for that."""
    if study.costs is None or not learns_threshold(study, key):
        return None
    return cheapest_threshold(study.corpus, study.words, study.learner(key), study.trial, study.costs)


def fit_study(study: TextStudy, key: str) -> Classifier:
    """One of the study's classifiers, which predicts as the study's costs call for."""
    classifier = fit(study.corpus, study.words, study.learner(key))
    return classifier.deciding(study.costs, learned_threshold(study, key))


def validate(study: TextStudy, keys: Iterable[str]) -> Validation[Corpus]:
    """These classifiers' held-out predictions under the study's costs: on its test documents, or else in folds."""
    parts = [hold_out(study.corpus, study.words, study.learner(key), study.trial, study.test) for key in keys]
    found = Validation.joined(parts)
    thresholds = {key: learned_threshold(study, key) for key in found.predictions} if study.test else None
    return found.deciding(study.costs, thresholds)
