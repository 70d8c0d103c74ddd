"""Adding, resizing and removing a hidden variable. Each returns a new study, or raises InputError with the reason."""

from collections.abc import Collection
from dataclasses import replace

from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.data import gaps
from nbexplorer.core.data.schema import NamedClasses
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
        resized = resized.with_class(table.names[-1]).asking(Query(asked=table.names[-1:])).with_model(DEFAULT)
    return resized if features is None else _with_features(resized, features)


def _with_features(study: Study, features: Collection[str]) -> Study:
    if not features:
        raise InputError("Hidden classes need some variables to be found in.")
    known = [study.schema.names[column] for column in study.schema.observable]
    chosen = tuple(name for name in known if name in features)
    return replace(study, settings=replace(study.settings, features=chosen if len(chosen) < len(known) else None))


def with_class_renamed(study: Study, column: int, old: str, new: str) -> Study:
    """With a value renamed. A hidden class's name is tied to what the class is like now, so this may run EM."""
    renamed = study.with_value_renamed(column, old, new)
    if column not in study.schema.hidden:
        return renamed
    try:
        model = hidden_classes.learner(study.models, column)
    except UndefinedError:  # there are no classes yet to tie it to
        return renamed
    assert model.em
    found = model.em.profiles(model.em.fit(), column)
    variable = renamed.schema.variables[column]
    profiles = tuple((name, value, tuple(shares.round(6).tolist())) for (name, value), shares in found.items())
    others = (each for each in variable.named_classes if len(each.names) != len(variable))
    variable = replace(variable, named_classes=(*others, NamedClasses(variable.values, profiles)))
    return replace(renamed, data=renamed.data.with_variable(column, variable))


def without_hidden(study: Study, name: str) -> Study:
    """Without the variable, its arcs, or its part in the query."""
    table = study.table
    if (column := table.find(name)) not in table.hidden:
        raise InputError(f"“{table.names[column]}” is not hidden.")
    others = [other for other in range(len(table.variables)) if other != column]
    return replace(study.with_table(table.select(others)), em_start=())
