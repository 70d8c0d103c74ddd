"""A network made ready for writing: allowed names, decimal numbers, and parents before their children."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.numbers import significant
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.io.networks.description import DeclaredNode, DeclaredTable, quoted
from nbexplorer.io.networks.formats import Position, Positions
from nbexplorer.io.networks.names import AllowedNames, fitted, record_of

_DIGITS = 17  # enough for every float
NODE_WIDTH, NODE_HEIGHT = 80, 40  # as other programs are told to draw a node


@dataclass(frozen=True)
class Outline:
    title: str
    nodes: Sequence[DeclaredNode]  # in the network's own order
    tables: Sequence[DeclaredTable]  # parents first, each with all its rows labelled and in order
    captions: dict[str, str]  # the network's name for each node
    changes: Sequence[str]  # of names, as a notice lists them


def outline_of(network: GivenNetwork, positions: Positions, title: str, naming: AllowedNames) -> Outline:
    names = fitted(network.names, naming.variable, "variable", naming.ignores_case)
    changes = [f"{quoted(old)} to {new}" for old, new in zip(network.names, names, strict=True) if old != new]
    positions = _on_the_page({name: positions[name] for name in network.names if name in positions})
    nodes = []
    for name, variable in zip(names, network.variables, strict=True):
        values = fitted(variable.values, naming.value, "value")
        record = record_of([name, *values], [variable.name, *variable.values])
        nodes.append(DeclaredNode(name, values, positions.get(variable.name), record))
        changed = [(old, new) for old, new in zip(variable.values, values, strict=True) if old != new]
        changes += [f"{quoted(old)} to {new}" for old, new in changed]
    tables = [_table(network, nodes, child) for child in progress.track(graph.parents_first(network.parents))]
    title = fitted([labels.clean(title)], naming.variable, "network")[0]
    return Outline(title, nodes, tables, dict(zip(names, network.names, strict=True)), list(dict.fromkeys(changes)))


def position_property(position: Position) -> str:
    """A position as BIF and XMLBIF state it."""
    return f"position = ({position[0]:.0f}, {position[1]:.0f})"


def xml_text(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _table(network: GivenNetwork, nodes: Sequence[DeclaredNode], child: int) -> DeclaredTable:
    parents = [nodes[parent] for parent in network.parents[child]]
    table = DeclaredTable(nodes[child].name, [parent.name for parent in parents])
    for values, row in zip(product(*(parent.values for parent in parents)), network.tables[child], strict=True):
        table.labelled.append((values, [_decimal_text(probability) for probability in row]))
    return table


def _decimal_text(probability: Fraction) -> str:
    if probability.denominator == 1:
        return f"{probability}.0"
    return f"{significant(probability, _DIGITS):g}"


def _on_the_page(positions: Positions) -> Positions:
    """The positions, moved together if a node would cross the left or top edge, where other programs can't scroll."""
    left = min((x for x, _ in positions.values()), default=0)
    top = min((y for _, y in positions.values()), default=0)
    right_by = max(0, NODE_WIDTH / 2 - left)
    down_by = max(0, NODE_HEIGHT / 2 - top)
    return {name: (x + right_by, y + down_by) for name, (x, y) in positions.items()}
