"""XDSL, the XML format of GeNIe and SMILE. Nodes and states are known by their ids."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.networks.description import (
    DeclaredNode,
    DeclaredTable,
    Description,
    coordinates,
    quoted,
    refuse_other_nodes,
    split_numbers,
)
from nbexplorer.io.networks.formats import Position
from nbexplorer.io.networks.names import OWN_NAMES, AllowedNames, records_in
from nbexplorer.io.networks.outline import NODE_HEIGHT, NODE_WIDTH, Outline, xml_text

_KIND_NAMES = {"noisymax": "noisy-MAX", "noisyadder": "noisy-adder", "mau": "utility"}

_ID = re.compile(r"[^\W\d_]\w*")
NAMING = AllowedNames(variable=_ID, value=_ID)


def read(root: Element) -> Description:
    elements = root.findall("nodes/*")
    others = [element for element in elements if element.tag not in ("cpt", "deterministic")]
    only_noisy = all(other.tag.startswith("noisy") for other in others)
    remedy = "In GeNIe, change the type of each to a general chance node." if only_noisy else ""
    refuse_other_nodes([(_KIND_NAMES.get(other.tag, other.tag), other.get("id", "")) for other in others], remedy)
    if root.find("dynamic/*") is not None:
        raise InputError("This is a dynamic network, with arcs across time. Unroll it in GeNIe first.")
    positions = {drawn.get("id"): _centre(drawn) for drawn in root.iterfind("extensions//node")}
    records = records_in(root.findtext("extensions/genie/comment", ""))
    description = Description()
    for element in elements:
        name = element.get("id", "")
        values = [state.get("id", "") for state in element.findall("state")]
        description.nodes.append(DeclaredNode(name, values, positions.get(name), records.get(name, "")))
        description.tables.append(_table(name, element))
    if any(genie.get("app", "").startswith("aGrUM") for genie in root.iterfind("extensions/genie")):
        _use_agrums_order(description)
    return description


def write(outline: Outline) -> str:
    root = Element("smile", version="1.0", id=outline.title, numsamples="10000")
    nodes = SubElement(root, "nodes")
    values = {node.name: node.values for node in outline.nodes}
    for table in outline.tables:
        element = SubElement(nodes, "cpt", id=table.child)
        for value in values[table.child]:
            SubElement(element, "state", id=value)
        if table.parents:
            SubElement(element, "parents").text = " ".join(table.parents)
        SubElement(element, "probabilities").text = " ".join(" ".join(numbers) for _, numbers in table.labelled)
    # pyAgrum needs the extensions even where they are empty.
    genie = SubElement(SubElement(root, "extensions"), "genie", version="1.0", app="nbexplorer", name=outline.title)
    if records := [node.own_names for node in outline.nodes if node.own_names]:
        SubElement(genie, "comment").text = " ".join([OWN_NAMES, *records])
    genie.extend(_drawing(node.name, node.position) for node in outline.nodes if node.position)
    return xml_text(root)


def caution(outline: Outline) -> str | None:
    """A warning about the written file, if pyAgrum would take it for another network."""
    if names := _with_several_parents(outline.tables):
        return f"The rows of {names} are in GeNIe's order, which pyAgrum 3.3 mixes up. For pyAgrum, save as BIF."
    return None


def _use_agrums_order(description: Description) -> None:
    """In aGrUM's XDSL the first parent changes fastest, and not the last as in GeNIe's. Seen in 2.3.0 and 3.3.1."""
    for table in description.tables:
        table.parents = table.parents[::-1]
    if names := _with_several_parents(description.tables):
        description.notices.append(
            f"pyAgrum wrote this file, so the rows of {names} were read in its order: the first parent changes fastest."
        )


def _with_several_parents(tables: Sequence[DeclaredTable]) -> str:
    """The variables whose rows depend on the order of the parents, as a sentence lists them."""
    return labels.listing([quoted(table.child) for table in tables if len(table.parents) > 1], most=4)


def _table(name: str, element: Element) -> DeclaredTable:
    table = DeclaredTable(name, element.findtext("parents", "").split())
    if element.tag == "deterministic":
        table.outcomes = element.findtext("resultingstates", "").split()
    else:
        table.unlabelled = [split_numbers(element.findtext("probabilities", ""))]
    return table


def _centre(drawn: Element) -> Position | None:
    edges = coordinates(drawn.findtext("position", ""), 4)
    if edges is None:
        return None
    left, top, right, bottom = edges
    return (left + right) / 2, (top + bottom) / 2


def _drawing(name: str, centre: Position) -> Element:
    """How GeNIe is to draw a node."""
    x, y = centre
    drawn = Element("node", id=name)
    SubElement(drawn, "name").text = name
    SubElement(drawn, "interior", color="e5f6f7")
    SubElement(drawn, "outline", color="000080")
    SubElement(drawn, "font", color="000000", name="Arial", size="8")
    edges = (x - NODE_WIDTH / 2, y - NODE_HEIGHT / 2, x + NODE_WIDTH / 2, y + NODE_HEIGHT / 2)
    SubElement(drawn, "position").text = " ".join(f"{edge:.0f}" for edge in edges)
    return drawn
