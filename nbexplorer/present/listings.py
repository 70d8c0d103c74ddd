"""The counts, the models' parameters and the full distribution, as sheets."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from nbexplorer.core.basics import budget, labels, limits, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import UNDEFINED, size_text
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import bins, configurations
from nbexplorer.core.data.counting import Cases
from nbexplorer.core.data.graph import arcs_of
from nbexplorer.core.data.schema import Box, Schema, VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.entries import Basis, Entry
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.registry import network_of
from nbexplorer.present.sheet import (
    CodedCells,
    Column,
    Entries,
    Kind,
    Sheet,
    case_columns,
    count_kind,
    from_rows,
    model_column,
    value_columns,
)

_UNLISTED = "each configuration not listed"
_NO_CASES = "no cases"
_TOO_MANY = "too many configurations to list"
_NAMED = 4  # an entry about more variables gives just their values
_LISTED_VALUES = 20
_NAMED_CELLS = 20_000_000  # entries times variables; a larger joint is left out of the parameters
_BYTES_PER_CELL = 10  # in a list of configurations
_NAMES = [
    ("Model", "model", Kind.TEXT),
    ("Variable", "variable", Kind.TEXT),
    ("Value", "value", Kind.TEXT),
    ("Given", "given", Kind.TEXT),
]
_NUMBERS = [
    ("Count", "count", Kind.COUNT),
    ("Pseudo-count", "pseudo_count", Kind.COUNT),
    ("Total", "total", Kind.COUNT),
    ("Pseudo-total", "pseudo_total", Kind.COUNT),
    ("Probability", "probability", Kind.PROBABILITY),
]


def listed_counts(table: CountTable, heading: str = "Count") -> Sheet:
    column = Column(heading, Ratios(table.units.astype(object), table.listed_scale), Kind.COUNT, "count")
    return Sheet("Counts", [*case_columns(table), column])


def distribution(models: Models) -> Sheet:
    """Every configuration under each model."""
    shorter = "observed configurations" if models.data.has_whole_cases else "parameters"
    sizes = [models.schema.sizes[variable] for variable in models.schema.observable]
    every = configurations.every(sizes, f"The table of {shorter} is shorter.")
    return _probabilities("Full distribution", models, every, f"All {len(every[0]):,} configurations.")


def observed(models: Models, most: int | None = None) -> Sheet:
    """The configurations that occur in the data, under each model; the most frequent, if there are over `most`."""
    seen = models.table.complete.select(models.schema.observable).merged()
    rows = np.flatnonzero(seen.units)
    which = f"The {len(rows):,} that occur in the data"
    if most and len(rows) > most:
        rows, which = np.argsort(-seen.units, kind="stable")[:most], f"The {most:,} most frequent"
    limits.check(len(rows), limits.CONFIGURATIONS, "configurations to list at once")
    budget.check("Leave some variables out.", memory=len(rows) * len(seen.variables) * _BYTES_PER_CELL)
    note = f"{which}, out of {size_text(seen.configuration_count)} configurations."
    return _probabilities("Observed configurations", models, seen.take(rows).columns, note)


def parameters(models: Iterable[Model]) -> Sheet:
    """Every entry of the models' probability tables, for programs. A joint that is too large gets one row to say so."""
    rows: list[list[object]] = []  # a joint's configurations that have the same count share one
    places: list[int] = []  # of each entry's row
    values: list[str] = []
    for model in sorted(models, key=_is_too_large_a_joint):
        own_values, own_rows, own_places = _parameter_rows(model)
        values += own_values
        places += (len(rows) + own_places).tolist()
        rows += own_rows
    layout, codes = [each for each in [*_NAMES, *_NUMBERS] if each[1] != "value"], np.array(places, dtype=np.intp)
    columns = [
        Column(heading, CodedCells([row[at] for row in rows], codes), kind, key)
        for at, (heading, key, kind) in enumerate(layout)
    ]
    return Sheet("Parameters", [*columns[:2], Column("Value", values, key="value"), *columns[2:]])


def _parameter_rows(model: Model) -> tuple[list[str], list[list[object]], Array]:
    """Each entry's value, the rows that have all its other cells, and the place of its own among those."""
    schema, values, rows = model.schema, [], list[list[object]]()
    if _is_too_large_a_joint(model):
        return [_TOO_MANY], [[model.key, "", "", *[""] * len(_NUMBERS)]], np.arange(1)
    if isinstance(model, Joint) and model.data.has_whole_cases and not model.lists_every_cell:
        seen = model.table.complete.merged().select(schema.observable)
        by_variable = [variable.labels(codes) for variable, codes in zip(seen.variables, seen.columns, strict=True)]
        values, units = list(map(", ".join, zip(*by_variable, strict=True))), seen.units
        if len(seen) < schema.observable_configurations:
            values, units = [_UNLISTED, *values], np.insert(units, 0, 0)
        distinct, places = np.unique(units, return_inverse=True)
        names = ", ".join(seen.names)
        for count in progress.track(distinct.tolist()):
            rows.append([model.key, names, "", *_numbers(model.entry_counting(Fraction(count, seen.scale)))])
        return values, rows, places
    for entry in _entries(model, None):
        variables, spelled = _spelled(schema, entry.event)
        given = ", ".join(map("{}={}".format, *_spelled(schema, entry.given)))
        values.append(", ".join(spelled))
        rows.append([model.key, ", ".join(variables), given, *_numbers(entry)])
    return values, rows, np.arange(len(rows))


def probability_tables(model: Model, most: int | None = None) -> Sheet:
    """One model's entries as a textbook writes them; the first `most`, if there are more."""
    entries = list(_entries(model, most))
    rows = [[_formula(model.schema, entry), *_numbers(entry)] for entry in entries]
    symbol, cells = model.smoothing.symbol, model.smoothing.cells
    above, below = symbol, f"{symbol} × {cells}"
    if model.smoothing.m_estimate(model.settings) is not None:
        above, below = f"m ÷ {cells}", "m"
    headings = ("Count", f"+ {above}", "Out of", f"+ {below}", "Probability")
    is_expected = any(entry.origin is Basis.EXPECTED for entry in entries)
    counted = count_kind(is_expected or model.data.table.weighting is not None)
    layout = [
        (heading, key, counted if key in ("count", "total") else kind)
        for heading, (_, key, kind) in zip(headings, _NUMBERS, strict=True)
    ]
    note = f"Each probability is (count + {above}) / (out of + {below}), where “{cells}” is how many there are."
    if any(entry.origin is Basis.UNIFORM for entry in entries):
        note += f" Where there are {_NO_CASES}, every value is taken as equally likely."
    elif not is_expected and not any(entry.is_counted for entry in entries):
        rows, layout, note = [[row[0], row[-1]] for row in rows], layout[-1:], "No counts lie behind these."
    if is_expected:
        note += " Where a variable or its parent is missing, the counts are those that EM expects."
    if len(rows) == most:
        note += f" Only the first {most:,} are shown; an export has them all."
    return from_rows(f"{model.title} tables", [("Entry", "entry", Kind.TEXT), *layout], rows, note)


def curves(models: Models) -> Sheet:
    """The normal curve of each measurement in each model that has one: over all the cases, or within a class."""
    rows = []
    for key, model in models.items():
        entries = model.entries() if model.curves else ()
        normals = {
            (min(entry.event), ", ".join(_spelled(model.schema, entry.given)[1])): entry.normal for entry in entries
        }
        for (variable, given), normal in normals.items():
            if normal:
                numbers = [normal.cases, normal.mean, normal.variance, "yes" if normal.is_floored else "no"]
                rows.append([key, model.schema.names[variable], given, *numbers])
    layout = [
        *_NAMES[:2],
        ("Class", "class", Kind.TEXT),
        ("Cases", "cases", Kind.AMOUNT),
        ("Mean", "mean", Kind.NUMBER),
        ("Variance", "variance", Kind.NUMBER),
        ("Floored", "floored", Kind.TEXT),
    ]
    return from_rows("Normal curves", layout, rows)


def variables(models: Models) -> Sheet:
    """Each variable's kind, and its values in their order."""
    rows = []
    for column, variable in enumerate(models.schema.variables):
        is_binned = bool(bins.edges_of(variable.values))  # outside the window, numbers are kept only on request
        kind = VariableKind.MEASUREMENT if is_binned else models.schema.kind_of(column)
        word = "hidden" if column in models.schema.hidden else str(kind)
        rows.append((variable.name, word, labels.first_few(variable.values, _LISTED_VALUES)))
    return from_rows(
        "Variables", [(each.capitalize(), each, Kind.TEXT) for each in ("variable", "kind", "values")], rows
    )


def arcs(models: Models) -> Sheet:
    """The network's arcs."""
    network = network_of(models)
    parents = [network.parents(variable) for variable in range(len(models.schema.variables))]
    return from_rows("Arcs", [("From", "from", Kind.TEXT), ("To", "to", Kind.TEXT)], arcs_of(parents, models.schema))


def _is_too_large_a_joint(model: Model) -> bool:
    most = min(limits.CONFIGURATIONS, _NAMED_CELLS // len(model.schema.variables))
    return model.key == Joint.key and model.entry_count > most


def _entries(model: Model, most: int | None) -> Iterator[Entry]:
    entries = model.entries()
    if most is None:
        limits.check(model.entry_count, limits.CONFIGURATIONS, "entries to list at once")
    for entry in islice(entries, most):
        progress.report()
        yield entry


def _numbers(entry: Entry) -> list[object]:
    probability = entry.value if entry.is_defined else UNDEFINED
    if not entry.is_counted and entry.origin is not Basis.EXPECTED:
        return ["", "", _NO_CASES if entry.origin is Basis.UNIFORM else "", "", probability]
    counts = [entry.count, entry.pseudo_count, entry.total, entry.pseudo_total]
    return [*counts, probability]


def _formula(schema: Schema, entry: Entry) -> str:
    names, values = _spelled(schema, entry.event)
    event = labels.assignments(names, values) if len(names) <= _NAMED else ", ".join(values)
    if entry.given:
        return f"P({event} | {labels.assignments(*_spelled(schema, entry.given))})"
    return f"P({event or _UNLISTED})"


def _spelled(schema: Schema, cell: Box) -> tuple[list[str], list[str]]:
    """The names and the values in a box that gives each of its variables one value."""
    values = [schema.variables[column].values[code] for column, (code,) in cell.items()]
    return [schema.names[column] for column in cell], values


def _probabilities(title: str, models: Models, codes: Sequence[Array], note: str) -> Sheet:
    variables = models.schema.observable
    columns = value_columns([models.schema.variables[variable] for variable in variables], codes)
    if models.data.has_whole_cases:
        counts = Cases(models.table.complete, [{}]).counts(variables, codes)
        columns.append(Column("Count", counts, count_kind(models.table.weighting is not None), "count"))
    for key, model in models.items():
        cells: Entries
        try:
            cells = model.restrict([{}]).probabilities(variables, codes)
        except UndefinedError:
            cells = [UNDEFINED] * len(codes[0])
        columns.append(model_column(key, cells))
    return Sheet(title, columns, note)
