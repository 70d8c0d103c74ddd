"""What each feature is worth to Naive Bayes, and the steps of choosing among them."""

from collections.abc import Collection
from dataclasses import replace

from nbexplorer.core import labels, progress
from nbexplorer.core.insight import tuning
from nbexplorer.core.insight.dependence import mutual_information, shares
from nbexplorer.core.insight.tuning import Terms
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.present.formats import count_text
from nbexplorer.core.present.sheet import Kind, Sheet, from_rows
from nbexplorer.core.schema import Schema

CAPTION = (
    "Bits are information about the class. The changes are in Naive Bayes's held-out accuracy with the ticked features."
)


def picked(settings: Settings, schema: Schema, names: Collection[str]) -> Settings:
    """With the features that a person has picked, which every fold then uses as they are."""
    every = [schema.names[column] for column in replace(settings, features=None).feature_columns(schema)]
    used = tuple(name for name in every if name in names)
    return replace(settings, features=None if len(used) == len(every) else used, tuned=settings.tuned - {"features"})


def chosen(models: Models, what: str) -> Settings:
    """With "features" or "alpha" chosen by cross-validation, as it will be again in each fold."""
    return tuning.settled(models.table, replace(models.settings, tuned=models.settings.tuned | {what}))[1]


def what_was_chosen(settings: Settings, what: str) -> str:
    if what == "alpha":
        return f"Chose α = {count_text(settings.alpha)}."
    return f"Chose the features {labels.listing(settings.features or ())}."


def how_they_are_validated(settings: Settings) -> str:
    """Whether the held-out cases had any part in choosing the features and α; "" where nothing was chosen."""
    sentences = []
    if tuned := [text for what, text in (("features", "features"), ("alpha", "α")) if what in settings.tuned]:
        sentences.append(f"Each fold chooses its own {labels.listing(tuned)}, without its held-out cases.")
    if settings.features and "features" not in settings.tuned:
        sentences.append("Features that are picked by their scores here may do a little worse on new cases.")
    return " ".join(sentences)


def worth(models: Models) -> Sheet:
    """Each feature's information about the class, and how held-out accuracy changes if it is dropped, or put back."""
    table, settings = models.table, models.settings
    pairs = [
        (tuning.with_cuts(learned, settings), tested)
        for learned, tested in tuning.folds_of(table, settings, settings.folds, settings.seed)
    ]
    terms, used = tuning.held_out_terms(pairs, settings), set(settings.feature_columns(table))
    now, rows = terms.score(sorted(used)).accuracy, []
    for column in progress.track(replace(settings, features=None).feature_columns(table)):
        bits = mutual_information(shares(table.tally(column, models.class_column)))
        change = terms.score(sorted(used ^ {column})).accuracy - now
        rows.append((table.names[column], "yes" if column in used else "no", bits, round(change, 12)))
    layout = [
        ("Feature", "feature", Kind.TEXT),
        ("Used", "used", Kind.TEXT),
        ("Bits about the class", "bits", Kind.NUMBER),
        ("Change in accuracy", "accuracy_change", Kind.NUMBER),
    ]
    note = "The change is in Naive Bayes's held-out accuracy, if a used feature is dropped or an unused one added."
    return from_rows("Features", layout, sorted(rows, key=lambda row: -row[2]), note)


def selection(models: Models) -> Sheet:
    """Forward selection, step by step.

    The features are those chosen from all the cases. Each accuracy is what so many features are worth when they are
    chosen again inside each fold, so that no case has helped to choose the features that it is scored with.
    """
    table, settings = models.table, models.settings
    path = tuning.ranked_features(table, settings)
    right, total = [0.0] * len(path), 0.0
    for learned, tested in progress.track(tuning.folds_of(table, settings, settings.folds, settings.seed)):
        learned, own = tuning.settled(learned, replace(settings, tuned=settings.tuned - {"features"}, features=None))
        own_path, terms = tuning.ranked_features(learned, own, len(path)), Terms.of(learned, tested, own)
        for step in range(len(path)):
            right[step] += terms.score(own_path[: step + 1]).accuracy * terms.weights.sum()
        total += terms.weights.sum()
    layout = [("Step", "step", Kind.COUNT), ("Added", "added", Kind.TEXT), ("Accuracy", "accuracy", Kind.PROBABILITY)]
    rows = [[step + 1, table.names[column], float(right[step] / total)] for step, column in enumerate(path)]
    return from_rows("Forward selection", layout, rows, "Each fold chose its own features, so the accuracies are fair.")


def smoothing(models: Models) -> Sheet:
    """Naive Bayes's held-out accuracy and log loss for each α that is tried."""
    layout = [
        ("α", "alpha", Kind.COUNT),
        ("Accuracy", "accuracy", Kind.PROBABILITY),
        ("Log loss", "log_loss", Kind.NUMBER),
    ]
    settings = models.settings
    if "features" in settings.tuned:  # α is chosen before them
        settings = replace(settings, features=None)
    scores = tuning.alpha_scores(models.table, settings)
    return from_rows("Choosing α", layout, [[alpha, each.accuracy, -each.mean_log] for alpha, each in scores.items()])
