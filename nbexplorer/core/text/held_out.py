"""What held-out predictions show beyond the scores: mistakes, ROC, costs and differences. Each is a table by name."""

from collections.abc import Callable, Sequence

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text import validation
from nbexplorer.core.text.deciding import learned_threshold
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import Validation
from nbexplorer.core.text.wording import quoted
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.costs import CostCurve, CostCurves
from nbexplorer.present.sheet import UNDEFINED, Column, Kind, Sheet, from_rows


def validate(study: TextStudy, key: str) -> Validation:
    """One classifier's held-out predictions under the study's costs: on its test documents, or else in folds."""
    found = validation.hold_out(study.corpus, study.words, study.learner(key), study.trial, study.test)
    return found.deciding(study.costs, learned_threshold(study, key) if study.test else None)


def mistakes(found: Validation) -> tuple[Array, Sheet]:
    """The documents that are predicted wrongly, the most confident mistake first: their rows, and a sheet."""
    each = found.held_out
    wrong = np.flatnonzero(each.defined & (each.right == 0))
    predicted = each.votes[wrong].argmax(axis=1)
    own = each.logs[wrong, each.actual[wrong]]
    if found.gives_probabilities:
        order = np.lexsort([found.rows[wrong], own])
        sureness = Column("P(label)", list(map(from_log, own[order].tolist())), Kind.PROBABILITY, "label_probability")
    else:
        margins = own - each.logs[wrong, predicted]
        order = np.lexsort([found.rows[wrong], margins])
        sureness = Column("Margin", margins[order].tolist(), Kind.NUMBER, "margin")
    rows = found.rows[wrong[order]]
    columns = [
        Column("Number", (rows + 1).tolist(), Kind.COUNT, "number"),
        Column("Label", [found.corpus.labels[row] for row in rows], key="label"),
        Column("Predicted", [found.classes[label] for label in predicted[order]], key="predicted"),
        sureness,
        Column("Text", [found.corpus.texts[row] for row in rows], key="text"),
    ]
    measure = "P(label) is what the true label got."
    if not found.gives_probabilities:
        measure = "The margin is the true label's score less the predicted class's."
    note = f"{labels.counted(len(rows), 'mistake')} in {len(found.rows):,}, the most confident first. {measure}"
    return rows, Sheet(f"Mistakes of {TITLES[found.key]}", columns, note)


def roc_sheet(found: Sequence[Validation], positive: int) -> Sheet:
    """The corners of each ROC curve: the rates when documents at or above a threshold are called positive.

    Many probabilities round to 1, so each threshold is also given as log odds. For hinge loss there is only that
    column, which then holds the class's lead in score.
    """
    layout = [
        ("Classifier", "classifier", Kind.TEXT),
        ("Threshold", "threshold", Kind.NUMBER),
        ("As log odds or score", "log_odds", Kind.NUMBER),
        ("False positive rate", "false_positive_rate", Kind.NUMBER),
        ("True positive rate", "true_positive_rate", Kind.NUMBER),
    ]
    rows = []
    for own in found:
        each = own.held_out
        false, true = each.roc(positive)
        if not len(false):
            continue
        thresholds = each.roc_thresholds(positive).tolist()
        log_odds = [np.inf, *np.unique(each.log_odds(positive)[each.defined])[::-1].tolist()]
        for at in _corners(false, true):
            threshold = thresholds[at] if own.gives_probabilities else UNDEFINED
            rows.append([TITLES[own.key], threshold, log_odds[at], float(false[at]), float(true[at])])
    return from_rows(f"ROC for {found[0].classes[positive]}", layout, rows)


def _corners(false: Array, true: Array) -> list[int]:
    """The points of a curve, without those in the middle of a level or upright stretch."""
    is_inside = (false[:-2] == false[2:]) | (true[:-2] == true[2:])
    return [0, *(np.flatnonzero(~is_inside) + 1).tolist(), len(false) - 1]


def cost_curves(found: Sequence[Validation]) -> CostCurves:
    """The cost against the threshold, for those of the classifiers that give probabilities."""
    classes = found[0].classes
    costs = found[0].costs or Costs(classes[-1])
    if len(classes) != 2:
        raise InputError("A threshold needs two classes.")
    if costs.positive not in classes:
        raise InputError(f"No document is labelled {quoted(costs.positive)} any more. Choose the positive class again.")
    curves = {each.key: CostCurve(each.held_out, classes, costs) for each in found if each.gives_probabilities}
    if not curves:
        raise InputError(validation.NO_PROBABILITIES)
    return CostCurves(curves, TITLES)


def differences_sheet(found: Sequence[Validation], level: float | None) -> Sheet:
    return differences.sheet({each.key: each.held_out for each in found}, level or USUAL_LEVEL)


def _positive(found: Validation) -> int:
    """The class that the costs are about, or else the last."""
    return len(found.classes) - 1 if found.positive is None else found.positive


TABLES: dict[str, Callable[[Sequence[Validation], float | None], Sheet]] = {
    "validation": lambda found, level: validation.scores_sheet(found, found[0].positive, level),
    "confusion": lambda found, _: validation.confusion_sheet(found),
    "mistakes": lambda found, _: mistakes(found[0])[1],
    "roc": lambda found, _: roc_sheet(found, _positive(found[0])),
    "costs": lambda found, _: cost_curves(found).sheet(),
    "differences": differences_sheet,
}


def table_named(name: str, study: TextStudy) -> Sheet:
    """A table about the study's chosen classifier. The `differences` are between all three."""
    labels.check_choice("table", name, TABLES)
    keys = list(TITLES) if name == "differences" else [study.model]
    return TABLES[name]([validate(study, key) for key in keys], study.interval)
