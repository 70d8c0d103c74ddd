"""The lecture's three kinds of question, and marginalization, each as an example on the open data."""

from dataclasses import replace

from nbexplorer.core.query.syntax import Condition, Query
from nbexplorer.core.study.state import Study


def evaluation(study: Study) -> Study:
    """The probability of one whole configuration."""
    return study.asking(Query(event=_example(study)))


def marginalization(study: Study) -> Study:
    """The probability of one feature's value, with the other variables summed out."""
    return study.asking(Query(event=_features(study)[:1] or _example(study)))


def conditioning(study: Study) -> Study:
    """The distribution of the class, given one feature."""
    return study.asking(Query(asked=(study.class_name,), given=_features(study)[:1]))


def completion(study: Study) -> Study:
    """The most probable class, given all the features."""
    return study.asking(replace(conditioning(study).query, given=_features(study), top=1))


def _features(study: Study) -> tuple[Condition, ...]:
    return tuple(condition for condition in _example(study) if condition.variable != study.class_name)


def _example(study: Study) -> tuple[Condition, ...]:
    """The commonest row, which can happen. Where there are no rows, each variable's first value."""
    table = study.cases.table
    values = [variable.values[0] for variable in table.variables]
    if len(table):
        row = int(table.units.argmax())
        values = [table.value(row, column) or first for column, first in enumerate(values)]
    return tuple(Condition(name, "in", (value,)) for name, value in zip(table.names, values, strict=True))
