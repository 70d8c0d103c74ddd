"""From a table's held-out predictions back to its rows, and to a query about one of them."""

import math
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.bins import float_text
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.query.syntax import Condition, Query
from nbexplorer.core.validation.results import Validation


def mistakes_by_row(found: Validation[CountTable], key: str) -> tuple[Array, Array]:
    """For each row that a model gets wrong, the surest of its wrong predictions, and how many cases they all are.

    A row's cases may lie in several folds, and so have several predictions.
    """
    wrong = found.mistakes(key)
    surest = wrong[np.sort(np.unique(found.rows[wrong], return_index=True)[1])]
    cases = np.bincount(found.rows[wrong], found.predictions[key].weights[wrong], len(found.cases))
    return surest, cases[found.rows[surest]]


def question_about(settings: Settings, key: str, cases: CountTable, row: int) -> Query:
    """The class of one case, given what is known of it: for Naive Bayes, only the features that it uses."""
    if key != NaiveBayes.key:
        settings = replace(settings, features=None)
    evidence = []
    for column in settings.feature_columns(cases):
        variable, code = cases.variables[column], cases.columns[column][row]
        if variable.name in settings.gaussian and not math.isnan(number := float(cases.numbers[column][row])):
            evidence.append(Condition(variable.name, "in", (float_text(number),)))
        elif code != ABSENT:
            evidence.append(Condition(variable.name, "in", (variable.values[code],)))
    return Query(asked=(cases.names[settings.class_column(cases)],), given=tuple(evidence))


def matching_rows(table: CountTable, rows: CountTable) -> Array:
    """Which of the table's rows are like one of these rows: in their values, and in any numbers that those keep."""
    measured = [np.append(numbers, table.numbers[column]) for column, numbers in rows.numbers.items()]
    ranks = [np.unique(numbers, return_inverse=True)[1] for numbers in measured]
    columns = [*configurations.join(rows.columns, table.columns), *ranks]
    kinds, _ = configurations.group(columns, [*table.sizes, *map(len, ranks)])
    return np.isin(kinds[len(rows) :], kinds[: len(rows)])
