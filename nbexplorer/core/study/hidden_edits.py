"""Adding, resizing and removing a hidden variable. Each returns a new study, or raises InputError with the reason."""

from collections.abc import Collection
from dataclasses import replace

from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import gaps
from nbexplorer.core.models import DEFAULT
from nbexplorer.core.models.declarations import Auto
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.state import Study


def with_hidden(
    study: Study, name: str, classes: int | Auto, as_class: bool = True, features: Collection[str] | None = None
) -> Study:
    """With a hidden variable of so many values. A new one becomes the class, unless it is only for a network.

    Any `features` are the variables that Naive Bayes is to find the classes in.
    With a number this fits nothing. With "auto" it fits each number in turn, which can take a while.
    """
    if isinstance(classes, str):
        trial = with_hidden(study, name, 1, as_class, features)
        classes = hidden_classes.best_of(hidden_classes.class_fits(trial.models, name)).classes
    table = gaps.with_hidden(study.data.counts(), name, classes)
    resized = study.with_table(table)
    if len(table.variables) > len(study.schema.variables) and as_class:
        resized = resized.with_class(table.names[-1]).asking(Query(asked=table.names[-1:]))
        # The bins stay, but there is no class to cut by any more.
        resized = replace(resized, settings=replace(resized.settings, cut_by_class=())).with_model(DEFAULT)
    return resized if features is None else _with_features(resized, features)


def _with_features(study: Study, features: Collection[str]) -> Study:
    if not features:
        raise InputError("Hidden classes need some variables to be found in.")
    known = [study.schema.names[column] for column in study.schema.observable]
    chosen = tuple(name for name in known if name in features)
    return replace(study, settings=replace(study.settings, features=chosen if len(chosen) < len(known) else None))


def without_hidden(study: Study, name: str) -> Study:
    """Without the variable, its arcs, or its part in the query."""
    table = study.table
    if (column := table.find(name)) not in table.hidden:
        raise InputError(f"“{table.names[column]}” is not hidden.")
    others = [other for other in range(len(table.variables)) if other != column]
    return replace(study.with_table(table.select(others)), em_start=())
