"""Earlier runs of Validate. A run is the settings that it had, so all are scored on the same held-out cases."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import REGISTRY, Models, Settings, declarations, title_of
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.costs import cost_of
from nbexplorer.core.validation.cross_validation import Validation
from nbexplorer.present.sheet import UNDEFINED, Kind, Sheet, from_rows


@dataclass(frozen=True, eq=False)
class RunScores:
    """What a comparison needs of one model's validation. It is small, and so can be remembered."""

    accuracy: float
    log_loss: float
    confusion: Array

    @classmethod
    def of(cls, found: Validation, key: str) -> "RunScores":
        own = found.predictions[key]
        return cls(own.accuracy, own.log_loss, own.confusion)


def sheet(models: Models, key: str, runs: Sequence[Settings], outcome_of: Callable[[Settings], RunScores]) -> Sheet:
    """One model's scores with the present settings, and then in each run. Mistakes are priced at the present costs."""
    costs, classes = models.settings.costs, models.schema.variables[models.class_column].values
    layout = [
        ("Run", "run", Kind.TEXT),
        ("Accuracy", "accuracy", Kind.PROBABILITY),
        ("Log loss", "log_loss", Kind.NUMBER),
    ]
    if costs:
        layout.append(("Cost", "cost", Kind.AMOUNT))
    rows = []
    for place, run in enumerate(progress.track([models.settings, *runs])):
        scores: list[object] = ["no model"] * (len(layout) - 1)
        if REGISTRY[key].learn(models.data, run):
            found = outcome_of(run)
            scores = [found.accuracy, UNDEFINED if math.isnan(found.log_loss) else found.log_loss]
            if costs:
                scores.append(cost_of(found.confusion, classes, costs))
        rows.append([f"{place} back" if place else "Now", *scores, description(run, models.schema)])
    note = f"{title_of(key)} in each run, on the same held-out cases."
    return from_rows("Earlier runs", [*layout, ("Settings", "text", Kind.TEXT)], rows, note)


def description(settings: Settings, schema: Schema) -> str:
    """The settings in a line, with the names of the features last, as they may be many."""
    used = [schema.names[column] for column in settings.feature_columns(schema)]
    parts = ["all features"]
    if settings.features is not None:
        parts = [labels.counted(len(used), "chosen feature" if "features" in settings.tuned else "feature")]
    if settings.m_estimate is None:
        parts.append(f"{'chosen α' if 'alpha' in settings.tuned else 'α'} = {count_text(settings.alpha)}")
    parts += declarations.phrases(settings, without=("features", "alpha", "arcs"))
    if settings.arcs is not None and not settings.learn:
        parts.append(labels.counted(len(settings.arcs), "arc"))
    if settings.costs:
        parts += _decision(settings.costs, schema.variables[settings.class_column(schema)].values)
    if settings.features is not None and used:
        return f"{', '.join(parts)}; uses {labels.listing(used)}"
    return ", ".join(parts)


def _decision(costs: Costs, classes: Sequence[str]) -> list[str]:
    if not costs.has_threshold(classes):
        return ["a matrix of costs"]
    miss, false_alarm = costs.miss_and_false_alarm(classes)
    parts = [f"costs {miss:g}:{false_alarm:g} for {costs.positive}"]
    if costs.is_threshold_learned:
        parts.append("learned threshold")
    elif costs.threshold is not None:
        parts.append(f"threshold {costs.threshold:g}")
    return parts
