"""The cases behind a validation's numbers: a model's mistakes, and those in one cell of its confusion matrix."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.bins import float_text
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import title_of
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.query.syntax import Condition, Query
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.cross_validation import Validation
from nbexplorer.present.sheet import Column, Kind, Labels, Sheet, case_columns


def mistakes(found: Validation, key: str, features: Collection[int] | None = None) -> tuple[CountTable, Sheet]:
    """The rows that a model gets wrong, those that it is surest about first.

    Given the `features` that it uses, the other variables come last, and are marked.
    """
    found.check_can_rank()
    each = found.predictions[key]
    wrong = np.flatnonzero(each.defined & (each.right == 0))
    wrong = wrong[np.lexsort([found.rows[wrong], each.logs[wrong, each.actual[wrong]]])]
    # A row's cases may lie in several folds. It is listed once, with the surest of its predictions.
    first = np.sort(np.unique(found.rows[wrong], return_index=True)[1])
    cases, surest = np.bincount(found.rows[wrong], each.weights[wrong], len(found.table)), wrong[first]
    table, said = found.table.take(found.rows[surest]), each.votes[surest].argmax(axis=1)
    values = dict(enumerate(case_columns(table)))
    columns = [
        replace(values.pop(table.index[found.target.name]), heading=f"Actual {found.target.name}", key="actual"),
        Column("Predicted", Labels(found.target, said), key="predicted"),
        Column("Probability", np.exp(each.logs[surest, said]).tolist(), Kind.PROBABILITY, "probability"),
        Column("Cases", cases[found.rows[surest]].tolist(), Kind.AMOUNT, "cases"),
    ]
    for column in list(values):
        if features is not None and column not in features:
            unused = values.pop(column)
            values[column] = replace(unused, heading=f"{unused.heading} (unused)")
    note = "First come the cases whose true class got the least probability."
    if each.undefined:
        note += " Those on which the model was undefined are not listed."
    return table, Sheet(f"Mistakes of {title_of(key)}", [*columns, *values.values()], note)


def in_cell(found: Validation, key: str, actual: int, said: int) -> tuple[CountTable, Sheet]:
    """The rows behind one cell of a confusion matrix, the most frequent first."""
    each = found.predictions[key]
    weights = np.zeros(len(found.table))
    for block in blocks(*each.logs.shape):
        some = each.take(block)
        np.add.at(weights, found.rows[block], np.where(some.actual == actual, some.shares(said) * some.weights, 0))
    rows = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    table = found.table.take(rows)
    counts = Column("Cases", weights[rows].tolist(), Kind.AMOUNT, "cases")
    verdict = f"predicted {found.target.values[said]}" if said < len(found.target) else "was undefined"
    title = f"{labels.assignment(found.target.name, found.target.values[actual])}, where {title_of(key)} {verdict}"
    return table, Sheet(title, [*case_columns(table), counts])


def question_about(study: Study, cases: CountTable, row: int) -> Query:
    """The class of one case, given what is known of it: for Naive Bayes, only the features that it uses."""
    settings = study.settings if study.model == NaiveBayes.key else replace(study.settings, features=None)
    evidence = []
    for column in settings.feature_columns(cases):
        variable, code = cases.variables[column], cases.columns[column][row]
        if variable.name in settings.gaussian and not math.isnan(number := float(cases.numbers[column][row])):
            evidence.append(Condition(variable.name, "in", (float_text(number),)))
        elif code != ABSENT:
            evidence.append(Condition(variable.name, "in", (variable.values[code],)))
    return Query(asked=(study.class_name,), given=tuple(evidence))


def matching_rows(table: CountTable, rows: CountTable) -> Array:
    """Which of the table's rows are like one of these rows: in their values, and in any numbers that those keep."""
    measured = [np.append(numbers, table.numbers[column]) for column, numbers in rows.numbers.items()]
    ranks = [np.unique(numbers, return_inverse=True)[1] for numbers in measured]
    columns = [*configurations.join(rows.columns, table.columns), *ranks]
    kinds, _ = configurations.group(columns, [*table.sizes, *map(len, ranks)])
    return np.isin(kinds[len(rows) :], kinds[: len(rows)])
