"""The public API for count tables: `fit`, and the `Fit` that it gives."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbexplorer.api import window
from nbexplorer.api.analysing import Analysing
from nbexplorer.api.arguments import (
    Data,
    optional_string,
    source_of,
    true_or_false,
    warn,
)
from nbexplorer.api.asking import Asking
from nbexplorer.api.class_types import class_examples
from nbexplorer.api.display import SvgText, summary_html
from nbexplorer.api.reading import READING, reading_options
from nbexplorer.api.settings import CostMatrix, Keywords, hidden_variables
from nbexplorer.api.teaching import Teaching
from nbexplorer.core import models
from nbexplorer.core.analysis.grouping import Crossing, grouping_asked
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models.declarations import Auto
from nbexplorer.io import loading
from nbexplorer.io.tables import Notice
from nbexplorer.present.fit_notices import fit_notices

_KEYWORDS = Keywords(models.Settings, passing_on_to=reading_options)


@_KEYWORDS.shown_in
def fit(
    data: Data,
    *,
    where: str | None = None,
    hidden: Mapping[str, int | Auto] | None = None,
    by_class: bool = False,
    positive: str | None = None,
    costs: CostMatrix | None = None,
    threshold: float | Auto | None = None,
    **keywords: Any,
) -> "Fit":
    """Learn the models from a count table, from one row per case, a network file or a project.

    A project brings its own settings, which the keywords override. Only known cells are counted, but for the variables
    in `missing_as_value`, or all if it is True. `costs` are those of missing the `positive` class and of a false alarm,
    or a matrix with the actual classes down; a DataFrame is read by its labels. `alpha`, `features` and `threshold` may
    be "auto", and `gaussian` and `cut_by_class` may be "all". `weight` names a column of survey weights.
    `where` is a filter, such as "Sex=female, Age < 18". `hidden` adds a hidden class, as in {"Type": 3} or, for BIC to
    choose the number of classes, {"Type": "auto"}.
    `arcs` may also be pairs of names. A project's folds, test file and assignment are the defaults of the methods.
    The keywords for reading a table, such as `bins` and `leave_out`, are those of `read_counts`.
    """
    stated, reading = _KEYWORDS.options(keywords, positive, costs, threshold), _KEYWORDS.passed_on(keywords)
    stated = replace(stated, where=optional_string("where", where), hidden=hidden_variables(hidden))
    source, options = source_of(data), reading_options(**reading)
    for_table = replace(options, day_first=None)  # the order of dates is for new records too
    loading.check_options_apply(source, for_table, by_class, scores_records=not reading.get("ignore_missing", True))
    learned, loaded = loading.load_and_fit(source, options, stated, true_or_false("by_class", by_class))
    warn(map(_notice_text, loaded.notices_about(learned, fit_notices(learned, stated))), depth=1)
    return Fit(learned, options.for_new_records(), loaded, class_examples(source, learned.class_name))


class Fit(Asking, Analysing, Teaching):
    """The models of one table. Get one from `fit`."""

    def __repr__(self) -> str:
        schema = self._models.schema
        kind = "hidden class" if self._models.class_column in schema.hidden else "class"
        return f"<Fit of {labels.listing(schema.names)}; {kind} {self._models.class_name}>"

    def _repr_html_(self) -> str:
        return summary_html(self._models)

    def plot(self, name: str, query: str | None = None, *, model: str | None = None) -> str:
        """One of the window's plots, as the text of an SVG file, which Jupyter shows as a picture.

        These follow the `query`, which by default asks for the class: "compare", "waterfall", "observe_next",
        "smoothing" and "network"; and "mosaic" and "forest", for a query by groups such as "P(Survived | Sex)".
        The others are "dependence", "roc", "calibration", "costs" and "learning_curve"; and, for hidden classes,
        "profiles" and "bic".
        """
        study = replace(window.study_of(self._models, self._loaded), unshown=frozenset())
        if query is not None:  # it takes the place of whatever a project compares
            study = replace(study.asking(self._parsed(query)), grouping=None, crossing=Crossing())
            if name == "mosaic" and not grouping_asked(study.schema, study.query):
                raise InputError('A mosaic needs a query by groups, such as "P(Admitted | Gender, Department)".')
        if model is not None:
            study = study.with_model(self._model(model).key)
        return SvgText(window.plot_of(study, name))


def show(data: "Data | Fit", *, class_variable: str | None = None, **keywords: Any) -> None:
    """Open the window on a DataFrame, a file or a `Fit`, and return. The window has a copy, and outlives the notebook.

    The keywords are those of `read_counts`.
    """
    if isinstance(data, Fit):
        if keywords or class_variable is not None:
            raise InputError("A Fit has its class and its table already, so `show` takes no keywords with it.")
        window.open_window(window.study_of(data._models, data._loaded), "Fit")
        return
    source, options = source_of(data), reading_options(**READING.passed_on(keywords))
    loading.check_options_apply(source, options)
    stated = _KEYWORDS.options({"class_variable": class_variable}, None, None, None)
    learned, loaded = loading.load_and_fit(source, replace(options, keep_numbers=True), stated)
    warn(map(_notice_text, loaded.notices), depth=1)
    window.open_window(window.study_of(learned, loaded), source.name if isinstance(source, Path) else "DataFrame")


def _notice_text(notice: Notice) -> str:
    """A notice without the command line's flag."""
    return f"{notice.text} To choose another, pass `class_variable`." if "--class" in notice.flag else notice.text
