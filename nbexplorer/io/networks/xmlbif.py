"""XMLBIF 0.3, the XML form of BIF, as JavaBayes, Weka, AIspace, pgmpy and pyAgrum write it."""

import re
from xml.etree.ElementTree import Element, SubElement

from nbexplorer.io.networks.description import (
    DeclaredNode,
    DeclaredTable,
    Description,
    position_among,
    refuse_other_nodes,
    split_numbers,
)
from nbexplorer.io.networks.names import AllowedNames
from nbexplorer.io.networks.outline import Outline, position_property, xml_text

NAMING = AllowedNames(variable=re.compile(".+"), value=re.compile(".+"))


def read(root: Element) -> Description:
    variables = root.findall("network/variable")
    kinds = [(variable.get("type", "nature").lower(), variable.findtext("name", "")) for variable in variables]
    refuse_other_nodes([(kind, name) for kind, name in kinds if kind not in ("nature", "chance", "discrete")])
    return Description([*map(_node, variables)], [*map(_table, root.findall("network/definition"))])


def write(outline: Outline) -> str:
    root = Element("BIF", VERSION="0.3")
    network = SubElement(root, "NETWORK")
    SubElement(network, "NAME").text = outline.title
    for node in outline.nodes:
        variable = SubElement(network, "VARIABLE", TYPE="nature")
        SubElement(variable, "NAME").text = node.name
        for value in node.values:
            SubElement(variable, "OUTCOME").text = value
        if node.position:
            SubElement(variable, "PROPERTY").text = position_property(node.position)
    for table in outline.tables:
        definition = SubElement(network, "DEFINITION")
        SubElement(definition, "FOR").text = table.child
        for parent in table.parents:
            SubElement(definition, "GIVEN").text = parent
        SubElement(definition, "TABLE").text = " ".join(" ".join(numbers) for _, numbers in table.labelled)
    return xml_text(root)


def _node(variable: Element) -> DeclaredNode:
    return DeclaredNode(
        variable.findtext("name", ""), _texts(variable, "outcome"), position_among(_texts(variable, "property"))
    )


def _table(definition: Element) -> DeclaredTable:
    numbers = [split_numbers(text) for text in _texts(definition, "table")]
    return DeclaredTable(definition.findtext("for", ""), _texts(definition, "given"), unlabelled=numbers)


def _texts(parent: Element, tag: str) -> list[str]:
    return [element.text or "" for element in parent.findall(tag)]
