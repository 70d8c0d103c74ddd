"""What each feature is worth to Naive Bayes, and the steps of choosing among them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from nbexplorer.core.analysis.dependence import mutual_information, shares
from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.validation import tuning
from nbexplorer.core.validation.tuning import Terms
from nbexplorer.present.sheet import Kind, Sheet, from_rows


def criterion(settings: Settings) -> str:
    """What the choices make least on held-out cases."""
    return "cost" if tuning.costs_to_go_by(settings) else "log loss"


def on_close_costs(settings: Settings) -> str:
    return (
        "Log loss decides between sets whose costs are too close to tell apart."
        if criterion(settings) == "cost"
        else ""
    )


def caption(settings: Settings) -> str:
    changes = (
        f"The changes are in Naive Bayes's held-out {criterion(settings)} with the ticked features: lower is better."
    )
    return _sentences("Bits are information about the class.", changes, _on_hindsight(settings))


def picked(settings: Settings, schema: Schema, names: Collection[str]) -> Settings:
    """With the features that a person has picked, which every fold then uses as they are."""
    every = [schema.names[column] for column in replace(settings, features=None).feature_columns(schema)]
    used = tuple(name for name in every if name in names)
    return replace(settings, features=None if len(used) == len(every) else used, tuned=settings.tuned - {"features"})


def chosen(models: Models, what: str) -> Settings:
    """With "features" or "alpha" chosen by cross-validation, as it will be again in each fold."""
    return tuning.settled(models.table, replace(models.settings, tuned=models.settings.tuned | {what}))[1]


def what_was_chosen(settings: Settings, what: str) -> str:
    how = f"by held-out {criterion(settings)}"
    if what == "alpha":
        return f"Chose α = {count_text(settings.alpha)}, {how}."
    return _sentences(f"Chose the features {labels.listing(settings.features or ())}, {how}.", on_close_costs(settings))


def how_they_were_chosen(settings: Settings) -> str:
    """A sentence on what the features and α were chosen by; "" where neither was."""
    if not settings.tuned:
        return ""
    sentence = f"The program chose the model's {_tuned(settings)} by {criterion(settings)}."
    return _sentences(sentence, on_close_costs(settings) if "features" in settings.tuned else "")


def how_they_are_validated(settings: Settings) -> str:
    """Whether the held-out cases had any part in choosing the features and α; "" where nothing was chosen."""
    sentences = []
    if settings.tuned:
        choice = f"{_tuned(settings)} by {criterion(settings)}"
        sentences.append(f"Each fold chooses its own {choice}, without its held-out cases.")
    if settings.features and "features" not in settings.tuned:
        sentences.append("Features that are picked by their scores here may do a little worse on new cases.")
    return " ".join(sentences)


def worth(models: Models) -> Sheet:
    """Each feature's information about the class, and how the held-out scores change if it is dropped, or put back."""
    table, settings = models.table, models.settings
    pairs = [
        (tuning.with_cuts(learned, settings), tested)
        for learned, tested in tuning.folds_of(table, settings, settings.folds, settings.seed)
    ]
    terms, used = tuning.held_out_terms(pairs, settings), set(settings.feature_columns(table))
    now, rows = _figures(terms, sorted(used), models), list[tuple[Any, ...]]()
    for column in progress.track(replace(settings, features=None).feature_columns(table)):
        bits = mutual_information(shares(table.tally(column, models.class_column)))
        switched = _figures(terms, sorted(used ^ {column}), models)
        changes = [0.0 if math.isclose(a, b) else round(a - b, 12) for a, b in zip(switched, now, strict=True)]
        rows.append((table.names[column], "yes" if column in used else "no", bits, *changes))
    layout = [
        ("Feature", "feature", Kind.TEXT),
        ("Used", "used", Kind.TEXT),
        ("Bits about the class", "bits", Kind.NUMBER),
        *((f"Change in {heading.lower()}", f"{key}_change", Kind.NUMBER) for heading, key, _ in _layout(settings)),
    ]
    note = "The changes are in Naive Bayes's held-out scores, if a used feature is dropped or an unused one added."
    return from_rows("Features", layout, sorted(rows, key=lambda row: -row[2]), note)


def selection(models: Models) -> Sheet:
    """Forward selection, step by step.

    The features are those chosen from all the cases. Each score is what so many features are worth when they are
    chosen again inside each fold, so that no case has helped to choose the features that it is scored with.
    """
    table, settings = models.table, models.settings
    path = tuning.ranked_features(table, settings)
    parts = []
    for learned, tested in progress.track(tuning.folds_of(table, settings, settings.folds, settings.seed)):
        learned, own = tuning.settled(learned, replace(settings, tuned=settings.tuned - {"features"}, features=None))
        own_path, terms = tuning.ranked_features(learned, own, len(path)), Terms.of(learned, tested, own)
        parts.append(replace(terms, features=terms.features[own_path]))
    in_turn = Terms.joined(parts)
    layout = [("Step", "step", Kind.COUNT), ("Added", "added", Kind.TEXT), *_layout(settings)]
    rows = [[step, table.names[column], *_figures(in_turn, range(step), models)] for step, column in enumerate(path, 1)]
    note = f"Each fold chose its own features by {criterion(settings)}, without its held-out cases."
    return from_rows(
        "Forward selection", layout, rows, _sentences(note, on_close_costs(settings), _on_hindsight(settings))
    )


def smoothing(models: Models) -> Sheet:
    """Naive Bayes's held-out scores for each α that is tried."""
    table, settings = models.table, models.settings
    if "features" in settings.tuned:  # α is chosen before them
        settings = replace(settings, features=None)
    columns = settings.feature_columns(table)
    rows = [[alpha, *_figures(terms, columns, models)] for alpha, terms in tuning.alpha_terms(table, settings)]
    note = _sentences(f"The best α has the least {criterion(settings)}.", _on_hindsight(settings))
    return from_rows("Choosing α", [("α", "alpha", Kind.COUNT), *_layout(settings)], rows, note)


def in_brief(steps: Sheet) -> Sheet:
    """A table from `selection` or `smoothing` for a narrow place: of its scores, only the criterion."""
    *others, last = steps.columns
    return replace(steps, columns=[*(each for each in others if each.key not in ("accuracy", "log_loss")), last])


def _layout(settings: Settings) -> list[tuple[str, str, Kind]]:
    """The columns of `_figures`. The last is the criterion."""
    layout = [("Accuracy", "accuracy", Kind.PROBABILITY), ("Log loss", "log_loss", Kind.NUMBER)]
    return [*layout, ("Cost", "cost", Kind.AMOUNT)] if tuning.costs_to_go_by(settings) else layout


def _figures(terms: Terms, columns: Sequence[int], models: Models) -> list[float]:
    """The cost is that of all the table's cases, as in validation, though only a sample may have been scored."""
    score, table = terms.score(columns), models.table
    figures, cases = (
        [terms.accuracy(columns), score.log_loss],
        int(table.tally(models.class_column).sum()) / table.scale,
    )
    return [*figures, float(f"{score.cost * cases:.9g}")] if terms.costs else figures


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _tuned(settings: Settings) -> str:
    return labels.listing([text for what, text in (("features", "features"), ("alpha", "α")) if what in settings.tuned])


def _on_hindsight(settings: Settings) -> str:
    is_learned = settings.costs and settings.costs.is_threshold_learned
    return "Each cost is at the threshold that was cheapest in hindsight." if is_learned else ""
