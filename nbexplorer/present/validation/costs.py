"""The tables and sentences about costs and thresholds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.costs import CostCurves
from nbexplorer.core.validation.results import Validation
from nbexplorer.present.sheet import Column, Kind, Sheet

NO_PROBABILITIES = (
    "Hinge loss gives no probabilities, so the linear classifier takes the highest score whatever the costs and the"
    " threshold. With logistic loss it follows them."
)


def cost_sheet(costs: Costs, classes: Sequence[str]) -> Sheet:
    limits.check(len(classes), limits.COST_CLASSES, "classes for a matrix of costs")
    columns = [
        Column(f"Predicted {name}", cells.tolist(), Kind.MEASUREMENT)
        for name, cells in zip(classes, costs.matrix(classes).T, strict=True)
    ]
    return Sheet("Costs of mistakes", [Column("Actual", classes, key="actual"), *columns])


def cost_curve_sheet(found: CostCurves, titles: Mapping[str, str]) -> Sheet:
    thresholds = found.thresholds
    costs = [Column(titles[key], own.at(thresholds).tolist(), Kind.AMOUNT, key) for key, own in found.curves.items()]
    return Sheet("Cost by threshold", [Column("Threshold", thresholds.tolist(), Kind.NUMBER, "threshold"), *costs])


def cost_curve_caption(found: CostCurves, titles: Mapping[str, str]) -> str:
    """What the model with the lowest minimum costs at the usual thresholds, and at that minimum."""
    key = found.cheapest
    curve = found.curves[key]
    costs = Column("", curve.at(np.array([0.5, found.textbook, curve.best])).tolist(), Kind.AMOUNT)
    usual = f"{costs.text(1)} at the textbook's threshold of {found.textbook:.3g}"
    if found.textbook != 0.5:
        usual = f"{costs.text(0)} at 0.5 and {usual}"
    return f"{titles[key]} costs {usual}. Its minimum, in hindsight, is {costs.text(2)} at {curve.best:.3g}."


def how_costs_are_followed(found: Validation[Any]) -> list[str]:
    """Sentences on a threshold that is learned, and on a model that can follow no costs."""
    sentences = []
    if found.costs and found.costs.is_threshold_learned and found.costs.has_threshold(found.target.values):
        if found.folds == 1:
            sentences.append("The scores use the threshold that was cheapest in folds of the training data.")
        else:
            sentences.append("The scores use, in each fold, the threshold that was cheapest on the other folds.")
    if not all(each.are_probabilities for each in found.predictions.values()):
        sentences.append(NO_PROBABILITIES)
    return sentences
