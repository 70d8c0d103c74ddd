"""What the Network view shows of each variable, and what is said about the network's arcs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbexplorer.core.analysis import network
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.formats import belief_text, number_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable, only
from nbexplorer.core.models import Models
from nbexplorer.core.models.entries import Basis
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import answers
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.clicks import Mark, Role, marks
from nbexplorer.core.study.state import Study
from nbexplorer.present.cards import MOST_VALUES
from nbexplorer.present.diagram import Diagram, Node, roles_in
from nbexplorer.present.sheet import Column, Kind, Sheet, count_kind

_MOST_ESTIMATES = 100_000


@dataclass(frozen=True)
class NodeWithValues(Node):
    variable: Variable
    marks: Sequence[Mark]  # of all its values
    codes: Sequence[int]  # of the values that there is room for

    @property
    def hidden(self) -> int:
        return len(self.variable) - len(self.codes)


def diagram(study: Study) -> Diagram[NodeWithValues]:
    """The network in full detail. Of many values, those in the query are the first to get room."""
    roles, nodes = roles_in(study.query), []
    if study.query.is_star:  # to mark nearly every variable as asked would say nothing
        roles = {name: role for name, role in roles.items() if role is not Role.ASK}
    for column, variable in enumerate(study.schema.variables):
        name = variable.name
        marked = marks(study, column) if name in roles else [Mark.NONE] * len(variable)
        ranked = sorted(range(len(variable)), key=lambda code: marked[code] in (Mark.NONE, Mark.EXCLUDED))
        nodes.append(NodeWithValues(name, roles.get(name, Role.IGNORE), variable, marked, sorted(ranked[:MOST_VALUES])))
    return Diagram(tuple(nodes), arc_edits.parents_in(study))


def belief(beliefs: Array | None, code: int) -> str:
    """One of a variable's beliefs, rounded the way that it is on its card, or a dash while there are none."""
    if beliefs is None:
        return "–"
    p = network.without_rounding_error(beliefs, code)
    return str(p) if p in (0, 1) else belief_text(p)


@dataclass(frozen=True)
class ExplanationMarks:
    codes: Mapping[int, int]  # by column
    caption: str


def explanation(models: Models, query: Query) -> ExplanationMarks | None:
    """The values that the network finds most probable together, if the query asks for them and has an answer."""
    found = answers.answer(network_of(models), query) if query.top and not query.by else None
    if not isinstance(found, answers.Distribution) or not len(found):
        return None
    pairs = zip(found.variables, found.columns, strict=True)
    codes = {models.schema.index[variable.name]: int(column[0]) for variable, column in pairs}
    what = "most probable explanation" if query.is_star else "most probable completion"
    tie = ", though others tie with it" if len(found.best()) > 1 else ""
    return ExplanationMarks(codes, f"The marked values are the {what}{tie}. The bars are of each variable on its own.")


def table_title(study: Study, column: int) -> str:
    """“P(lung | smoke)”."""
    names = study.schema.names
    parents = ", ".join(names[parent] for parent in arc_edits.parents_in(study)[column])
    return f"P({names[column]} | {parents})" if parents else f"P({names[column]})"


def estimates(models: Models, column: int) -> Sheet:
    """A variable's table in a counted network: a row for each configuration of its parents, with its cases."""
    network = network_of(models)
    network.check_has_data()
    schema, table = models.schema, network.tables[column]
    limits.check(table.row_count * table.size, _MOST_ESTIMATES, "entries to show here")
    rows = list(table.rows())
    columns = [
        Column(schema.names[parent], [schema.variables[parent].values[min(row[parent])] for row in rows])
        for parent in table.parents
    ]
    for code, value in enumerate(schema.variables[column].values):
        columns.append(Column(value, [table.entry(only(code), row).value for row in rows], Kind.PROBABILITY))
    firsts = [table.entry(only(0), row) for row in rows]
    cases = [0 if entry.origin is Basis.UNIFORM else entry.total for entry in firsts]
    if any(entry.origin is Basis.EXPECTED for entry in firsts):
        return Sheet("Table", [*columns, Column("Expected", list(map(float, cases)), Kind.AMOUNT)])
    return Sheet("Table", [*columns, Column("Cases", cases, count_kind(models.table.weighting is not None))])


def score(models: Models) -> str:
    """“BIC 3,456”, or "" where there is none."""
    bic = network.bic(models)
    if math.isnan(bic):
        return ""
    name = "Unsmoothed BIC" if network_of(models).is_smoothed else "BIC"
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
