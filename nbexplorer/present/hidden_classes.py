"""What is said about a fit by EM, and the table of each number of hidden classes."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress

from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.analysis.hidden_classes import ClassFit
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import UNDEFINED, number_text
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.expected import Em
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.present.sheet import Kind, Sheet, from_rows

_LAYOUT = [
    ("Classes", "classes", Kind.COUNT),
    ("Log-likelihood", "log_likelihood", Kind.NUMBER),
    ("Parameters", "parameters", Kind.COUNT),
    ("BIC", "bic", Kind.NUMBER),
    ("AIC", "aic", Kind.NUMBER),
    ("Entropy", "entropy", Kind.NUMBER),
    ("Starts", "starts", Kind.COUNT),
    ("Reached the best", "reached", Kind.COUNT),
    ("Warning", "warning", Kind.TEXT),
]
_STOPPED = "EM stopped before it had converged, so its numbers may be a little off."


def classes_sheet(fits: Sequence[ClassFit]) -> Sheet:
    def row(fit: ClassFit) -> list[object]:
        figures = [UNDEFINED if math.isnan(each) else each for each in (fit.bic, fit.aic, hidden_classes.entropy(fit))]
        faults = {
            "not identifiable": not fit.is_identifiable,
            "empty class": bool(fit.empty),
            "not converged": not fit.em.has_converged,
        }
        warning = "; ".join(fault for fault, is_there in faults.items() if is_there)
        return [fit.classes, fit.em.log_likelihood, fit.parameters, *figures, fit.em.starts, fit.em.reached, warning]

    note = f"{fits[0].model.title} with each number of values for {fits[0].name}."
    if not math.isnan(fits[0].bic):
        note += f" BIC prefers {hidden_classes.best_of(fits).classes}."
    return from_rows("Hidden classes", _LAYOUT, [row(fit) for fit in fits], note)


def remarks(fit: ClassFit) -> list[str]:
    """Sentences on how the fit was found, and on any reason to doubt it."""
    return [*filter(None, [headline(fit), starts_text(fit), left_out_text(fit)]), *doubts(fit)]


def headline(fit: ClassFit) -> str:
    return f"“{fit.name}” has {classes_text(fit)}, with log-likelihood {number_text(fit.em.log_likelihood)}."


def left_out_text(fit: ClassFit) -> str:
    """Why its figures are not those of the whole model."""
    schema, used = fit.model.schema, fit.model.em.variables if fit.model.em else []
    if not (names := [schema.names[column] for column in schema.observable if column not in used]):
        return ""
    return f"These figures leave out {labels.listing(names, most=3)}, which the model's own parameters and BIC count."


def classes_text(fit: ClassFit) -> str:
    return f"{fit.classes} {'class' if fit.classes == 1 else 'classes'}"


def starts_text(fit: ClassFit) -> str:
    doubt = ", so there may be a better one" if fit.em.reached == 1 else ""
    return f"{fit.em.reached} of {fit.em.starts} random starts reached this fit{doubt}." if fit.em.starts > 1 else ""


def doubts(fit: ClassFit) -> list[str]:
    sentences = _doubts_on_names(fit.model.em)
    if not fit.is_identifiable:
        sentences.append(
            f"It has {labels.counted(fit.parameters, 'parameter')}, and this table can identify at most "
            f"{fit.identifiable:,}, so quite different classes would fit as well. Use fewer classes, or more variables."
        )
    if empty := fit.empty:
        why = "Smoothing does that to classes that the cases don't need. " if fit.model.is_smoothed else ""
        sentences.append(f"No case is in {len(empty)} of the classes. {why}Use fewer.")
    return sentences if fit.em.has_converged else [*sentences, _STOPPED]


def _doubts_on_names(em: Em | None) -> list[str]:
    names = [f"“{name}”" for own in em.doubtful_names.values() for name in own] if em else []
    if not names:
        return []
    return [f"The classes have changed since they were named, and {labels.listing(names)} may no longer suit."]


def what_bic_prefers(fits: Sequence[ClassFit], present: int) -> str:
    best = hidden_classes.best_of(fits)
    if best.classes == hidden_classes.MOST_TRIED >= present:
        return f"BIC is still falling at {classes_text(best)}, and no more were tried."
    if best.classes == present:
        return "BIC is lowest with that number of classes."
    return f"BIC prefers {classes_text(best)}."


def em_note(models: Models) -> str:
    """A line on the models that learn from missing cells by EM, and on any that did not converge. This runs EM."""
    with_gaps = [model for model, em in _fitted_by_em(models) if em.unknown - models.schema.hidden]
    sentences = [f"{model.title} is fitted by EM, as some cells are missing." for model in with_gaps]
    sentences += _not_converged(models)
    sentences += [each for _, em in _fitted_by_em(models) for each in _doubts_on_names(em)]
    return " ".join(dict.fromkeys(sentences))


def em_notices(models: Models, by_bic: Collection[str] = ()) -> list[str]:
    """The remarks on each hidden variable, and a notice for any other fit that did not converge. This runs EM."""
    notices, remarked = [], set()
    for column in sorted(models.schema.hidden):
        try:
            fit = hidden_classes.class_fit(models, models.schema.names[column])
        except UndefinedError as error:
            notices.append(str(error))
        else:
            chosen = [what_bic_prefers([fit], fit.classes)] if labels.match(fit.name, list(by_bic)) else []
            notices.append(" ".join([*remarks(fit), *chosen]))
            remarked.add(fit.model.key)
    return [*notices, *_not_converged(models, but=remarked)]


def _fitted_by_em(models: Models) -> list[tuple[Model, Em]]:
    products = [model for model in models.values() if isinstance(model, ProductOfTables)]
    return [(model, model.em) for model in products if model.em]


def _not_converged(models: Models, but: Collection[str] = ()) -> list[str]:
    sentences = []
    for model, em in _fitted_by_em(models):
        with suppress(UndefinedError):  # its answers give the reason
            if model.key not in but and not em.fit().has_converged:
                sentences.append(f"{model.title}: {_STOPPED}")
    return sentences
