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


def cost_text(cost: float) -> str:
    return Column("", [cost], Kind.AMOUNT).text(0)


def cost_curve_caption(found: CostCurves, titles: Mapping[str, str], chosen: str) -> str:
    """What the chosen model costs at the usual thresholds and at its minimum; if it has no curve, the cheapest."""
    key = chosen if chosen in found.curves else found.cheapest
    curve = found.curves[key]
    at_half, at_textbook, least = map(cost_text, curve.at(np.array([0.5, found.textbook, curve.best])).tolist())
    usual = f"{at_textbook} at the textbook's threshold of {found.textbook:.3g}"
    if found.textbook != 0.5:
        usual = f"{at_half} at 0.5 and {usual}"
    return f"{titles[key]} costs {usual}. Its minimum, in hindsight, is {least} at {curve.best:.3g}."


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
