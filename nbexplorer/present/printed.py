"""What a printed exercise must state so that it can be worked by hand: the data, and how the models are learned."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text, stated_text
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models import DEFAULT, Model, Models, declarations
from nbexplorer.core.models.entries import Basis
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.settings import Smoothing
from nbexplorer.core.query.syntax import quoted
from nbexplorer.present import listings
from nbexplorer.present.sheet import Column, Kind, Sheet
from nbexplorer.present.weights import count_title, weighting_text

MOST_CELLS = 1_200
_EXPLAINED = (
    "alpha",
    "joint_alpha",
    "m_estimate",
    "smooth_prior",
    "features",
    "gaussian",
    "sample_variance",
    "arcs",
    "learn",
)
_MOST_ARCS = _MOST_NAMES = 200
_MOST_ENTRIES = 2_000  # that are searched for a row without cases


@dataclass(frozen=True)
class PrintedData:
    heading: str
    tables: Sequence[Sheet]  # a title is printed above its table, unless it is blank
    note: str


def printed_data(data: Data, most_cells: int = MOST_CELLS) -> PrintedData:
    """The counts or the given probabilities as a textbook prints them, cut short at about so many cells."""
    if not isinstance(data, GivenNetwork):
        return _counts(data.counts(), most_cells)
    return _counts_by_class(data, most_cells) if data.has_sample_size else _probabilities(data, most_cells)


def settings_text(models: Models, keys: Sequence[str]) -> str:
    """Sentences on the class, the arcs and the smoothing, as far as they matter to the models of these keys."""
    sentences = []
    if DEFAULT in keys:
        sentences.append(f"The class is {quoted(models.class_name)}.")
        sentences += _features_text(models[DEFAULT])
    if Network.key in keys and models.data.has_whole_cases:  # given tables show their own parents
        sentences.append(_arcs_text(models[Network.key]))
        if any(entry.origin is Basis.UNIFORM for entry in islice(models[Network.key].entries(), _MOST_ENTRIES)):
            sentences.append("Where no case has the parents' values, every value is equally likely.")
    if models.data.has_sample_size:
        sentences.append(_smoothing_text([models[key] for key in keys], models.class_name))
    return " ".join([*sentences, *other_settings(models.settings, _EXPLAINED)])


def other_settings(group: object, explained: Collection[str]) -> list[str]:
    """A sentence on the settings that are not at their defaults, if any has no sentence of its own."""
    phrases = declarations.phrases(group, without=explained)
    return [f"Also set: {'; '.join(phrases)}."] if phrases else []


def _counts(table: CountTable, most_cells: int) -> PrintedData:
    shown = table.take(slice(max(1, most_cells // (len(table.variables) + 1))))
    heading, last_column = table.title, count_title(table)
    columns = listings.listed_counts(shown, last_column).columns
    note = f"Total: {count_text(table.listed_total)}. {weighting_text(table)}".rstrip()
    if table.has_one_case_per_row:
        heading, columns, note = "Cases", columns[:-1], f"Each row is one case. There are {len(table):,}."
    if len(table.complete) < len(table):
        note += " A blank cell is missing, and is not a value."
    if len(shown) < len(table):
        note += f" The first {len(shown):,} of {len(table):,} rows are shown."
    return PrintedData(heading, [Sheet("", columns)], note)


def _counts_by_class(summary: GivenNetwork, most_cells: int) -> PrintedData:
    """A column for each class, with its size and then the count of each feature's values."""
    root = summary.root
    classes = summary.variables[root]
    sizes = [p * summary.total for p in summary.tables[root][0]]
    rows: list[tuple[str, list[Fraction]]] = [("All cases", sizes)]
    for variable, parents, table in zip(summary.variables, summary.parents, summary.tables, strict=True):
        for code, value in enumerate(variable.values if parents else ()):
            counts = [row[code] * size for row, size in zip(table, sizes, strict=True)]
            rows.append((labels.assignment(variable.name, value), counts))
    shown = rows[: max(1, most_cells // (len(classes) + 1))]
    columns = [Column(classes.name, [name for name, _ in shown])]
    for code, value in enumerate(classes.values):
        columns.append(Column(value, [counts[code] for _, counts in shown], Kind.COUNT))
    note = f"Total: {count_text(summary.total)}."
    if len(shown) < len(rows):
        note += f" The first {len(shown):,} of {len(rows):,} rows are shown."
    return PrintedData(summary.title, [Sheet("", columns)], note)


def _probabilities(network: GivenNetwork, most_cells: int) -> PrintedData:
    """A table for each variable, parents first."""
    tables, room = [], most_cells
    for variable in graph.parents_first(network.parents):
        cells = len(network.tables[variable]) * (len(network.parents[variable]) + network.sizes[variable])
        if cells <= room:
            tables.append(_conditional_table(network, variable))
            room -= cells
    note = f"{len(tables):,} of the {len(network.variables):,} tables are shown."
    return PrintedData(network.title, tables, note if len(tables) < len(network.variables) else "")


def _conditional_table(network: GivenNetwork, column: int) -> Sheet:
    variable, rows = network.variables[column], network.tables[column]
    parents = [network.variables[parent] for parent in network.parents[column]]
    given = list(product(*(parent.values for parent in parents)))
    columns = [Column(parent.name, [values[at] for values in given]) for at, parent in enumerate(parents)]
    for code, value in enumerate(variable.values):
        columns.append(Column(value, [stated_text(row[code]) for row in rows], Kind.PROBABILITY))
    if parents:
        return Sheet(f"P({variable.name} | {', '.join(parent.name for parent in parents)})", columns)
    return Sheet(f"P({variable.name})", columns)


def _features_text(naive_bayes: Model) -> list[str]:
    """Sentences on the features that are left out, and on those that follow a normal curve."""
    names, settings, sentences = naive_bayes.schema.names, naive_bayes.settings, []
    used = [names[column] for column in settings.feature_columns(naive_bayes.schema)]
    if len(used) < len(settings.possible_features(naive_bayes.schema)):
        which = f"only {labels.listing(used, most=_MOST_NAMES)}" if used else "no feature"
        sentences.append(f"Naive Bayes uses {which}.")
    if curves := [names[column] for column in naive_bayes.curves]:
        sentences.append(
            f"Within each class, Naive Bayes fits a normal curve to {labels.listing(curves, most=_MOST_NAMES)}."
            f" A variance divides by {'n − 1' if settings.sample_variance else 'n'}."
        )
    return sentences


def _arcs_text(network: Model) -> str:
    parents = [network.parents(variable) for variable in range(len(network.schema.variables))]
    arcs = [f"{source} → {target}" for source, target in graph.arcs_of(parents, network.schema)]
    if not arcs:
        return "The network has no arcs."
    return f"The network's {'arc is' if len(arcs) == 1 else 'arcs are'} {labels.listing(arcs, most=_MOST_ARCS)}."


def _smoothing_text(models: Sequence[Model], class_name: str) -> str:
    users: dict[Smoothing, list[str]] = {}
    for model in models:
        if model.is_smoothed:
            users.setdefault(model.smoothing, []).append(model.title)
    if not users:
        return "There is no smoothing."
    settings, amounts = models[0].settings, []
    for smoothing, titles in users.items():
        amount = f"{smoothing.symbol_in(settings)} = {count_text(smoothing.amount(settings))}"
        if smoothing.m_estimate(settings) is None:
            amount = f"{amount} added to each count"
        else:
            amount = f"the m-estimate with {amount} and p = 1 / the number of values"
        amounts.append(amount if len(models) == 1 else f"{amount} for {labels.listing(titles)}")
    text = f"Smoothing: {'; '.join(amounts)}."
    if any(model.is_smoothed and _has_prior(model) for model in models):
        how = "is smoothed too" if settings.smooth_prior else "is not smoothed"
        text += f" The prior of {quoted(class_name)} {how}."
    return text


def _has_prior(model: Model) -> bool:
    """Whether the class heads the model's graph, as in Naive Bayes."""
    column = model.settings.class_column(model.schema)
    if model.key not in (DEFAULT, Network.key) or model.parents(column):
        return False
    return any(column in model.parents(variable) for variable in range(len(model.schema.variables)))
