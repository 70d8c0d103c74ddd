"""Earlier runs of Validate. A run is the settings that it had, so all are scored on the same held-out cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models import REGISTRY, Models, Settings
from nbexplorer.core.validation.costs import cost_of
from nbexplorer.core.validation.metrics import Predictions


@dataclass(frozen=True, eq=False)
class RunScores:
    """What a comparison needs of one model's predictions. It is small, and so can be remembered."""

    accuracy: float
    log_loss: float
    confusion: Array

    @classmethod
    def of(cls, held_out: Predictions) -> "RunScores":
        return cls(held_out.accuracy, held_out.log_loss, held_out.confusion)


def compare_runs(
    models: Models, key: str, runs: Sequence[Settings], scores_of: Callable[[Settings], RunScores]
) -> list[list[float]]:
    """For each run, one model's accuracy, log loss and, at any present costs, cost. Empty if it has no such model."""
    costs, classes = models.settings.costs, models.schema.variables[models.class_column].values
    compared = []
    for run in progress.track(runs):
        figures = []
        if REGISTRY[key].learn(models.data, run):
            scores = scores_of(run)
            figures = [scores.accuracy, scores.log_loss]
            if costs:
                figures.append(cost_of(scores.confusion, classes, costs))
        compared.append(figures)
    return compared
