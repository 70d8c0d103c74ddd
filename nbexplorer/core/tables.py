"""The counts, the models' parameters, the full distribution and answers, as sheets."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from nbexplorer.core import configurations, limits, progress
from nbexplorer.core.errors import UndefinedError
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.factored import Factored
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.numbers import size_text
from nbexplorer.core.ratios import Array, Ratios
from nbexplorer.core.sheet import UNDEFINED, Cells, Column, Kind, Sheet, from_rows, value_columns
from nbexplorer.core.table import CountTable

_PARAMETERS = [
    ("Model", "model", Kind.TEXT),
    ("Variable", "variable", Kind.TEXT),
    ("Value", "value", Kind.TEXT),
    ("Given", "given", Kind.TEXT),
    ("Count", "count", Kind.COUNT),
    ("Pseudo-count", "pseudo_count", Kind.COUNT),
    ("Total", "total", Kind.COUNT),
    ("Pseudo-total", "pseudo_total", Kind.COUNT),
    ("Probability", "probability", Kind.PROBABILITY),
]


def listed_counts(table: CountTable, heading: str = "Count") -> Sheet:
    column = Column(heading, Ratios(table.units.astype(object), table.scale), Kind.COUNT, "count")
    return Sheet("Counts", [*value_columns(table.variables, table.columns), column])


def distribution(models: Models) -> Sheet:
    """Every configuration under all three models."""
    every = configurations.every(models.table.sizes, "The table of observed configurations is shorter.")
    return _probabilities("Full distribution", models, every, f"All {len(every[0]):,} configurations.")


def observed(models: Models, most: int = limits.CONFIGURATIONS) -> Sheet:
    """The configurations that occur in the data, under all three models; the most frequent, if over `most`."""
    seen = models.table.complete.merged()
    rows = np.flatnonzero(seen.units)
    which = f"The {len(rows):,} that occur in the data"
    if len(rows) > most:
        rows, which = np.argsort(-seen.units, kind="stable")[:most], f"The {most:,} most frequent"
    note = f"{which}, out of {size_text(seen.configuration_count)} configurations."
    return _probabilities("Observed configurations", models, seen.take(rows).columns, note)


def parameters(models: Sequence[Model], most: int = limits.CONFIGURATIONS) -> Sheet:
    """Each model's probability tables, one entry to a row, with counts and pseudo-counts apart."""
    rows: list[tuple[Any, ...]] = []
    note = "Probability = (count + pseudo-count) / (total + pseudo-total)."
    for model in models:
        entries = _factor_entries(model) if isinstance(model, Factored) else _joint_entries(model, most)
        for *names, count, pseudo_count, total, pseudo_total in islice(entries, most):
            progress.report()
            estimate = (count + pseudo_count) / (total + pseudo_total) if total + pseudo_total else UNDEFINED
            rows.append((model.key, *names, count, pseudo_count, total, pseudo_total, estimate))
        if next(entries, None):
            note += f" Only the first {most:,} entries of the {model.title} model are listed."
    if len(models) > 1:
        return from_rows("Parameters", _PARAMETERS, rows, note)
    return from_rows(f"{models[0].title} tables", _PARAMETERS[1:], [row[1:] for row in rows], note)


def _probabilities(title: str, models: Models, codes: Sequence[Array], note: str) -> Sheet:
    table = models.table
    variables = range(len(table.variables))
    columns = value_columns(table.variables, codes)
    columns.append(Column("Count", models.joint.rows([{}]).counts(variables, codes), Kind.COUNT, "count"))
    for model in models:
        cells: Cells
        try:
            cells = model.restrict([{}]).probabilities(variables, codes)
        except UndefinedError:
            cells = [UNDEFINED] * len(codes[0])
        columns.append(Column(model.title, cells, Kind.PROBABILITY, model.key))
    return Sheet(title, columns, note)


def _factor_entries(model: Factored) -> Iterator[tuple[Any, ...]]:
    model.check_size()
    table = model.table
    for factor in sorted(model.factors, key=lambda factor: factor.parent is not None):
        variable = table.variables[factor.variable]
        parent = None if factor.parent is None else table.variables[factor.parent]
        for row, given in enumerate([f"{parent.name}={value}" for value in parent.values] if parent else [""]):
            total = factor.count(row)
            for code, value in enumerate(variable.values):
                count = factor.count(row, frozenset({code}))
                yield variable.name, value, given, count, factor.alpha, total, factor.alpha * len(variable)


def _joint_entries(joint: Model, most: int) -> Iterator[tuple[Any, ...]]:
    assert isinstance(joint, Joint)
    table = joint.table.complete.merged()
    names, totals = ", ".join(table.names), (table.total, joint.pseudo_total)
    codes: Sequence[Array] = table.columns
    if table.configuration_count <= min(most, 10_000):
        codes = configurations.every(table.sizes)
    elif len(table) < table.configuration_count:
        yield names, "each configuration not listed", "", Fraction(0), joint.beta, *totals
    codes = configurations.take(codes, slice(most + 1))
    cells = joint.rows([{}]).counts(range(len(codes)), codes)
    for count, *values in zip(cells, *(column.cells for column in value_columns(table.variables, codes)), strict=True):
        yield names, ", ".join(values), "", count, joint.beta, *totals
