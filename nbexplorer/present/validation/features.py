"""The tables and sentences about choosing features and α."""

from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.validation import features
from nbexplorer.core.validation.tuning import afresh, costs_to_go_by, criterion
from nbexplorer.present.sheet import Kind, Sheet, from_rows


def on_close_costs(settings: Settings) -> str:
    if criterion(settings) != "cost":
        return ""
    return "Log loss decides between sets whose costs are too close to tell apart."


def caption(settings: Settings) -> str:
    score = criterion(afresh(settings))
    changes = f"The changes are in Naive Bayes's held-out {score} with the ticked features: lower is better."
    zeros = "In these lists a probability of 0 counts as one in a million, so log loss is never ∞."
    return _sentences(
        "Bits are information about the class.", changes, zeros if score == "log loss" else "", _on_hindsight(settings)
    )


def what_was_chosen(settings: Settings, what: str) -> str:
    how = f"by held-out {criterion(settings)}"
    if what == "alpha":
        return f"Chose α = {count_text(settings.alpha)}, {how}."
    names = [f"“{name}”" for name in settings.features or ()]
    which = f"the features {labels.listing(names)}" if len(names) > 1 else f"one feature, {labels.listing(names)}"
    return _sentences(f"Chose {which if names else 'no feature'}, {how}.", on_close_costs(settings))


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
    figures = _layout(models.settings)
    layout = [
        ("Feature", "feature", Kind.TEXT),
        ("Used", "used", Kind.TEXT),
        ("Bits about the class", "bits", Kind.NUMBER),
        *((f"Change in {heading.lower()}", f"{key}_change", Kind.NUMBER) for heading, key, _ in figures),
    ]
    rows = [
        [each.name, "yes" if each.is_used else "no", each.bits, *each.changes.values()]
        for each in features.worth(models)
    ]
    note = "The changes are in Naive Bayes's held-out scores, if a used feature is dropped or an unused one added."
    return from_rows("Features", layout, rows, note)


def selection(models: Models) -> Sheet:
    """Forward selection, step by step."""
    settings, steps = models.settings, features.selection(models)
    layout = [("Step", "step", Kind.COUNT), ("Added", "added", Kind.TEXT), *_layout(settings)]
    rows = [[step, name, *steps[name].values()] for step, name in enumerate(steps, 1)]
    how = f"The features were chosen by {criterion(settings)}."
    check = "For the accuracy each fold chose its own, without its held-out cases. The other scores flatter the choice."
    note = _sentences(how, on_close_costs(settings), check, _on_hindsight(settings))
    return from_rows("Forward selection", layout, rows, note)


def smoothing(models: Models) -> Sheet:
    """Naive Bayes's held-out scores for each α that is tried."""
    settings = models.settings
    rows = [[alpha, *figures.values()] for alpha, figures in features.smoothing(models).items()]
    note = _sentences(f"The best α is chosen by {criterion(settings)}.", _on_hindsight(settings))
    return from_rows("Choosing α", [("α", "alpha", Kind.COUNT), *_layout(settings)], rows, note)


def in_brief(steps: Sheet, settings: Settings) -> Sheet:
    """A table from `selection` or `smoothing` for a narrow place: of its scores, only those that decide."""
    others = {key for heading, key, _ in _layout(settings) if heading.lower() != criterion(settings)}
    if on_close_costs(settings) and steps.columns[0].key == "step":
        others = {"step", "accuracy"}
    return replace(steps, columns=[column for column in steps.columns if column.key not in others])


def _layout(settings: Settings) -> list[tuple[str, str, Kind]]:
    """The columns of `Figures`. The last is what a new choice goes by."""
    layout = [("Accuracy", "accuracy", Kind.PROBABILITY), ("Log loss", "log_loss", Kind.NUMBER)]
    return [*layout, ("Cost", "cost", Kind.AMOUNT)] if costs_to_go_by(settings) else layout


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _tuned(settings: Settings) -> str:
    return labels.listing([text for what, text in (("features", "features"), ("alpha", "α")) if what in settings.tuned])


def _on_hindsight(settings: Settings) -> str:
    is_learned = settings.costs and settings.costs.is_threshold_learned
    return "Each cost is at the threshold that was cheapest in hindsight." if is_learned else ""
