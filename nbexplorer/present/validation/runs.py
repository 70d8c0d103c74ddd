"""The table of earlier runs, with each one's settings in words."""

import math
from collections.abc import Callable, Sequence

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, count_text
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import Models, Settings, declarations, title_of
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.runs import RunScores, compare_runs
from nbexplorer.present.sheet import Kind, Sheet, from_rows


def sheet(models: Models, key: str, earlier: Sequence[Settings], scores_of: Callable[[Settings], RunScores]) -> Sheet:
    """One model's scores with the present settings, and then in each earlier run."""
    scored = [("Accuracy", "accuracy", Kind.PROBABILITY), ("Log loss", "log_loss", Kind.NUMBER)]
    if models.settings.costs:
        scored.append(("Cost", "cost", Kind.AMOUNT))
    runs, rows = [models.settings, *earlier], []
    for place, figures in enumerate(compare_runs(models, key, runs, scores_of)):
        cells = [UNDEFINED if math.isnan(figure) else figure for figure in figures] or ["no model"] * len(scored)
        rows.append([f"{place} back" if place else "Now", *cells, description(runs[place], models.schema)])
    layout = [("Run", "run", Kind.TEXT), *scored, ("Settings", "text", Kind.TEXT)]
    return from_rows("Earlier runs", layout, rows, f"{title_of(key)} in each run, on the same held-out cases.")


def description(settings: Settings, schema: Schema) -> str:
    """The settings in a line, with the names of the features last, as they may be many."""
    used = [schema.names[column] for column in settings.feature_columns(schema)]
    parts = ["all features"]
    if settings.features is not None:
        parts = [labels.counted(len(used), "chosen feature" if "features" in settings.tuned else "feature")]
    if settings.m_estimate is None:
        parts.append(f"{'chosen α' if 'alpha' in settings.tuned else 'α'} = {count_text(settings.alpha)}")
    if settings.tuned and settings.tuned_by_accuracy:
        parts.append("tuned by accuracy")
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
