"""What a command or a call says about the models that it has fitted."""

from collections.abc import Mapping
from typing import Any

from nbexplorer.core.basics import labels
from nbexplorer.core.data.table import NOT_COUNTS, Data
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.models.declarations import AUTO
from nbexplorer.core.study.options import FitOptions
from nbexplorer.present.weights import filter_text


def fit_notices(models: Models, options: FitOptions) -> list[str]:
    """Notices on any setting that suits the data badly, and on what was chosen from the data."""
    data, settings = models.data, models.settings
    notices = [filter_text(data.table)] if data.table.filter else []
    notices += _smoothing_notices(data, settings, options.settings) + _choices(data, settings, options.settings)
    if options.automatic:
        from nbexplorer.present.validation import features  # a plain query starts sooner without it

        notices += [features.what_was_chosen(settings, what) for what in sorted(options.automatic)]
    if data.hidden or (data.table.with_gaps and (settings.has_network or settings.use_unlabelled)):
        from nbexplorer.present.hidden_classes import em_notices

        notices += em_notices(models, [name for name, classes in options.hidden.items() if classes == AUTO])
    return notices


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
        for name in settings.cut_by_class:
            notices.append(f"Cut “{name}” by the class: {labels.first_few(data.variable(name).values, 12)}.")
    if stated.get("gaussian"):
        notices.append(
            f"The independent model and Naive Bayes fit normal curves to {labels.listing(settings.gaussian)}. "
            "The joint and any network count their bins."
        )
    return notices
