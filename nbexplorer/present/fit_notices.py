"""What a command, a call or the status bar says about the models that have been fitted."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from nbexplorer.core.basics import labels
from nbexplorer.core.data import gaps
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import NOT_COUNTS, Data
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.models.declarations import AUTO
from nbexplorer.core.study.options import FitOptions
from nbexplorer.present.weights import filter_text

if TYPE_CHECKING:
    from nbexplorer.core.study.state import Study


def fit_notices(models: Models, options: FitOptions) -> list[str]:
    """Notices on any setting that suits the data badly, and on what was chosen from the data."""
    data, settings = models.data, models.settings
    notices = [filter_text(data.table)] if data.table.filter else []
    notices += _smoothing_notices(data, settings, options.settings) + _choices(data, settings, options.settings)
    if options.automatic:
        notices += _tuning_notices(settings, options.automatic)
    if data.hidden or (data.table.with_gaps and (settings.has_network or settings.use_unlabelled)):
        from nbexplorer.present.hidden_classes import em_notices

        notices += em_notices(models, [name for name, classes in options.hidden.items() if classes == AUTO])
    return notices


def chosen_again(before: "Study", data: Data, settings: Settings) -> list[str]:
    """Notices on the automatic choices that have come out otherwise than they were."""
    own, cut = before.settings, map(data.variable, settings.cut_by_class)
    notices = [_cut_notice(variable) for variable in cut if variable not in before.schema.variables]
    if changed := [what for what in sorted(settings.tuned) if getattr(settings, what) != getattr(own, what)]:
        notices += _tuning_notices(settings, changed)
    if own.learn and settings.learn and settings.arcs != own.arcs:
        notices.append("The network's arcs were learned again.")
    return notices


def chosen_again_in_brief(before: "Study", after: "Study") -> str:
    """The same in one short sentence, for the status bar."""
    own, now = before.settings, after.settings
    cut = [name for name in now.cut_by_class if after.schema.variable(name) not in before.schema.variables]
    changes = {
        f"the bins of {labels.listing(cut, most=3)}": bool(cut),
        "α": own.alpha != now.alpha,
        "the features": own.feature_columns(before.schema) != now.feature_columns(after.schema),
        "the arcs": own.arcs != now.arcs,
    }
    changed = [what for what, has_changed in changes.items() if has_changed]
    return f"Chose again: {'; '.join(changed)}." if changed else ""


def not_asked_notice(models: Models) -> str:
    """On a feature that a whole class lacks, if there is one. Smoothing would make up how that class answers it."""
    features = models.settings.feature_columns(models.schema)
    for column, cause in gaps.not_asked(models.table, models.class_column).items():
        if column in features:
            return f"{cause}, so Naive Bayes can't weigh it. Use Data › Count Missing as a Value, or leave it out."
    return ""


def _cut_notice(variable: Variable) -> str:
    return f"Cut “{variable.name}” by the class: {labels.first_few(variable.values, 12)}."


def _tuning_notices(settings: Settings, tuned: Iterable[str]) -> list[str]:
    from nbexplorer.present.validation import features  # a plain query starts sooner without it

    return [features.what_was_chosen(settings, what) for what in sorted(tuned)]


def _smoothing_notices(data: Data, settings: Settings, stated: Mapping[str, Any]) -> list[str]:
    # The models of given probabilities drop their smoothing, so what was stated counts too.
    is_wanted = any(getattr(settings, name) or stated.get(name) for name in ("alpha", "joint_alpha", "m_estimate"))
    if data.has_sample_size or not is_wanted:
        return []
    if data.has_whole_cases:
        return [f"{NOT_COUNTS}. Smoothing takes them for one case in all, and so moves the answers a long way."]
    return [f"{NOT_COUNTS}, so smoothing does not apply."]


def _choices(data: Data, settings: Settings, stated: Mapping[str, Any]) -> list[str]:
    notices = []
    if stated.get("cut_by_class"):
        notices += [_cut_notice(data.variable(name)) for name in settings.cut_by_class]
    if stated.get("gaussian"):
        notices.append(
            f"The independent model and Naive Bayes fit normal curves to {labels.listing(settings.gaussian)}. "
            "The joint and any network count their bins."
        )
    return notices
