"""Adding, resizing and removing a hidden variable. Each returns a new study, or raises InputError with the reason."""

from dataclasses import replace

from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import gaps
from nbexplorer.core.models import DEFAULT
from nbexplorer.core.models.declarations import Auto
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.state import Study


def with_hidden(study: Study, name: str, classes: int | Auto, as_class: bool = True) -> Study:
    """With a hidden variable of so many values. A new one becomes the class, unless it is only for a network.

    With a number this fits nothing. With "auto" it fits each number in turn, which can take a while.
    """
    if isinstance(classes, str):
        trial = with_hidden(study, name, 1, as_class)
        classes = hidden_classes.best_of(hidden_classes.class_fits(trial.models, name)).classes
    table = gaps.with_hidden(study.data.counts(), name, classes)
    resized = study.with_table(table)
    if len(table.variables) == len(study.schema.variables) or not as_class:
        return resized
    resized = resized.with_class(table.names[-1]).asking(Query(asked=table.names[-1:]))
    # The bins stay, but there is no class to cut by any more.
    return replace(resized, settings=replace(resized.settings, cut_by_class=())).with_model(DEFAULT)


def without_hidden(study: Study, name: str) -> Study:
    """Without the variable, its arcs, or its part in the query."""
    table = study.table
    if (column := table.find(name)) not in table.hidden:
        raise InputError(f"“{table.names[column]}” is not hidden.")
    return study.with_table(table.select([other for other in range(len(table.variables)) if other != column]))
