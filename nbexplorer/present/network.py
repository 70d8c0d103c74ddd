"""What the Network view shows of each variable, and what is said about the network's arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models, learning
from nbexplorer.core.models.data import has_sample_size
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import answers
from nbexplorer.core.query.syntax import Events
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.clicks import Mark, Role, marks, role_of
from nbexplorer.core.study.state import Study
from nbexplorer.present.cards import MOST_VALUES


@dataclass(frozen=True)
class Node:
    variable: Variable
    role: Role
    marks: Sequence[Mark]  # of all its values
    codes: Sequence[int]  # of the values that there is room for

    @property
    def hidden(self) -> int:
        return len(self.variable) - len(self.codes)


def nodes(study: Study) -> list[Node]:
    """Each variable with its part in the query. Of many values, those in the query are the first to get room."""
    in_query, result = set(study.query.variables), []
    for column, variable in enumerate(study.schema.variables):
        role, marked = Role.IGNORE, [Mark.NONE] * len(variable)
        if variable.name in in_query:
            role, marked = role_of(study.query, variable.name), marks(study, column)
        ranked = sorted(range(len(variable)), key=lambda code: marked[code] in (Mark.NONE, Mark.EXCLUDED))
        result.append(Node(variable, role, marked, sorted(ranked[:MOST_VALUES])))
    return result


def beliefs(models: Models, given: Events) -> list[Array]:
    """The network's P(value | given), in an array for each variable."""
    every, schema = answers.beliefs(network_of(models), given), models.schema
    return [every[start : start + size] for start, size in zip(schema.starts, schema.sizes, strict=True)]


def score(models: Models) -> str:
    """“BIC 3,456”, or "" where there is none. It is the BIC that learning goes by, of the tables without smoothing."""
    if not isinstance(models.data, CountTable) or not has_sample_size(models.data):
        return ""
    network = network_of(models)
    bic = learning.bic(models.data, [table.parents for table in network.tables])
    if math.isnan(bic):
        return ""
    name = "Unsmoothed\nBIC" if network.is_smoothed else "BIC"  # on one line, it would widen the view
    return f"{name} {number_text(bic)}"


def how_arcs_are_validated(study: Study) -> str:
    """Whether the held-out cases had any part in choosing the arcs; "" where the arcs owe nothing to the data."""
    settings = study.settings
    if Network.key not in study.models:
        return ""
    if settings.learn:
        return "The network's arcs are learned afresh in each fold, without its held-out cases."
    if not settings.arcs or set(settings.arcs) == set(arc_edits.naive_bayes_arcs(study)):
        return ""
    return "The network's arcs were chosen with all the data in view, so its score may flatter it."
