"""Each model's verdict on new records."""

from collections.abc import Iterator, Sequence

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import Numbers
from nbexplorer.core.models import Model, Models
from nbexplorer.core.validation import posteriors
from nbexplorer.core.validation.costs import choices
from nbexplorer.core.validation.cross_validation import learned_thresholds


def predict(models: Models, codes: Sequence[Array], numbers: Numbers) -> Iterator[tuple[Model, Array, Array]]:
    """Each model, with its log posteriors and the classes that it predicts. ABSENT cells are summed out.

    A model that can't learn a hidden class is left out.
    """
    target = models.class_column
    classes = models.schema.variables[target].values
    bytes_per_record = 4 * len(codes) + 8 * (len(models) + 2)  # its texts and codes, and the verdicts on it
    posteriors.check_room(models, len(codes[0]), len(codes[0]) * bytes_per_record, "Score fewer records at once.")
    thresholds = learned_thresholds(models)
    able = [model for model in models.values() if target not in model.unlearned]
    for model in progress.track(able or list(models.values())):
        model.about([target]).check_can_answer()
        logs = posteriors.room_for(len(codes[0]), len(classes))
        posteriors.fill(logs, model, target, codes, numbers)
        yield model, logs, choices(logs, classes, models.settings.costs, thresholds.get(model.key))
