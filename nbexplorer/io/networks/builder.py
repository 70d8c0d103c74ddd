"""From a file's description to a network, with every check that the formats have in common."""

import math
from collections.abc import Sequence
from fractions import Fraction

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.io.networks.description import DeclaredNode, DeclaredTable, Description, quoted
from nbexplorer.io.networks.formats import NetworkFile
from nbexplorer.io.networks.names import restored
from nbexplorer.io.networks.tables import TOLERANCE, TableBuilder
from nbexplorer.io.tables import Notice

_FLOAT_NOISE = Fraction(1, 10**12)  # a sum this near to 1 was right before it was written as decimals


def build(description: Description) -> NetworkFile:
    schema = _schema(description.nodes)
    tables = _table_of_each(schema, description.tables)
    parents = tuple(_parents(schema, table) for table in tables)
    _check_size(schema, parents)
    builders = [
        TableBuilder(child, [schema.variables[parent] for parent in own], table, description.rows_are_weights)
        for child, own, table in zip(schema.variables, parents, tables, strict=True)
    ]
    rows = tuple(builder.rows() for builder in progress.track(builders))
    own = _schema([restored(node) for node in description.nodes])
    positions = {name: node.position for name, node in zip(own.names, description.nodes, strict=True) if node.position}
    notices = tuple(Notice(text, "") for text in [*description.notices, *_rescaling_notices(builders)])
    return NetworkFile(GivenNetwork(own.variables, parents, rows), positions, notices)


def _schema(nodes: Sequence[DeclaredNode]) -> Schema:
    if not nodes:
        raise InputError("There is no network here: the file declares no variable.")
    limits.check(len(nodes), limits.VARIABLES, "variables")
    variables: dict[str, Variable] = {}
    for node in nodes:
        name = labels.checked(node.name, "variable")
        if name in variables:
            raise InputError(f"The variable {quoted(name)} is declared twice.")
        variables[name] = Variable(name, _values(name, node.values))
    return Schema(tuple(variables.values()))


def _values(name: str, texts: Sequence[str]) -> tuple[str, ...]:
    limits.check(len(texts), limits.VALUES, f"values of {quoted(name)}")
    values: dict[str, None] = {}
    for value in map(labels.clean, texts):
        if not value:
            raise InputError(f"A value of {quoted(name)} has no name.")
        if value in values:
            raise InputError(f"{quoted(name)} has the value {quoted(value)} twice.")
        limits.check(len(value), limits.LABEL_LENGTH, f"characters in a value of {quoted(name)}")
        values[value] = None
    return tuple(values)


def _table_of_each(schema: Schema, tables: Sequence[DeclaredTable]) -> list[DeclaredTable]:
    """The tables in the order of the variables."""
    by_child: dict[int, DeclaredTable] = {}
    for table in tables:
        child = _column(schema, table.child, "There is a table for")
        if child in by_child:
            raise InputError(f"{quoted(table.child)} has two tables.")
        by_child[child] = table
    if missing := [quoted(name) for child, name in enumerate(schema.names) if child not in by_child]:
        raise InputError(f"There is no table of probabilities for {labels.listing(missing)}.")
    return [by_child[child] for child in range(len(schema.names))]


def _parents(schema: Schema, table: DeclaredTable) -> tuple[int, ...]:
    parents: dict[int, None] = {}
    for name in table.parents:
        parent = _column(schema, name, f"{quoted(table.child)} has the parent")
        if parent in parents:
            raise InputError(f"{quoted(table.child)} has the parent {quoted(name)} twice.")
        parents[parent] = None
    return tuple(parents)


def _column(schema: Schema, name: str, use: str) -> int:
    """The column of the variable with this name. `use` begins the sentence that says there is none."""
    column = schema.index.get(labels.clean(name))
    if column is None:
        hint = labels.suggestion(name, schema.names)
        raise InputError(f"{use} {quoted(name)}, which is not declared as a variable. {hint}")
    return column


def _check_size(schema: Schema, parents: Sequence[Sequence[int]]) -> None:
    """Refuse enormous tables before any is built: one `default` row can stand for any number of rows."""
    entries = [
        size * math.prod(schema.sizes[parent] for parent in own)
        for size, own in zip(schema.sizes, parents, strict=True)
    ]
    largest = entries.index(max(entries))
    its_parents = labels.counted(len(parents[largest]), "parent")
    remedy = f"The largest table is that of {quoted(schema.names[largest])}, which has {its_parents}."
    limits.check(sum(entries), limits.NETWORK_ENTRIES, "probabilities in a network file", remedy)


def _rescaling_notices(builders: Sequence[TableBuilder]) -> list[str]:
    rounded = [quoted(each.child.name) for each in builders if _FLOAT_NOISE < each.largest_gap <= TOLERANCE]
    weighted = [quoted(each.child.name) for each in builders if each.largest_gap > TOLERANCE]
    notices = []
    if rounded:
        notices.append(f"Rescaled the rows of {labels.listing(rounded)} that add up to nearly 1, but not exactly.")
    if weighted:
        notices.append(f"Took the rows of {labels.listing(weighted)} for weights, and divided each by its sum.")
    return notices
