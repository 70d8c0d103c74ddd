"""BIF, the Bayesian Interchange Format of JavaBayes, bnlearn, pgmpy and pyAgrum."""

import re
from collections.abc import Collection, Sequence

from lark import Token, Tree

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.networks.description import (
    DeclaredNode,
    DeclaredTable,
    Description,
    position_among,
    quoted,
    refuse_other_nodes,
    split_numbers,
)
from nbexplorer.io.networks.names import OWN_NAMES, AllowedNames
from nbexplorer.io.networks.outline import Outline, position_property
from nbexplorer.io.networks.parsing import branches, parse_text, text_of, texts_of

_WORDS = re.compile(r'"[^"]*"|[^\s,"]+')
_BETWEEN_COMMAS = re.compile(r'(?:"[^"]*"|[^,"])++')
_BEFORE_BAR = re.compile(r'((?:"[^"]*"|[^|"])*+)\|')

_NOT_KEYWORD = r"(?!(network|variable|probability|property|type|discrete|default|table)$)"
_START = rf"{_NOT_KEYWORD}([A-Za-z_]|\d+[A-DF-Za-df-z_])"  # 1e5 would be taken for a number
_NO_ROW_INSIDE = r"(?!.*(table|default)[\deE])"  # pgmpy finds a row of numbers in “table1” and in “defaulted”
NAMING = AllowedNames(
    variable=re.compile(rf"{_NO_ROW_INSIDE}{_START}\w*", re.ASCII),  # bnlearn ends a variable's name at - or .
    value=re.compile(rf"{_START}[\w.-]*|0|-?[1-9]\d{{0,8}}", re.ASCII),
    ignores_case=True,
)
_BLOCK_WORDS = re.compile("variable|probability")  # pgmpy starts a block at either, even in the network's name
_OWN_NAMES = re.compile(rf"{OWN_NAMES}[\s=]*([^;]*)")


def read(text: str) -> Description:
    tree = parse_text(text, "BIF")
    nodes = [_node(block) for block in branches(tree, "variable")]
    declared = {node.name for node in nodes}
    return Description(nodes, [_table(block, declared) for block in branches(tree, "probability")])


def write(outline: Outline) -> str:
    title = _BLOCK_WORDS.sub(lambda word: word[0].title(), outline.title)
    lines = [f"network {title} {{", "}"]
    for node in outline.nodes:
        lines.append(f"variable {node.name} {{")
        lines.append(f"  type discrete [ {len(node.values)} ] {{ {', '.join(node.values)} }};")
        if node.position:
            lines.append(f"  property {position_property(node.position)};")
        if node.own_names:
            lines.append(f'  property {OWN_NAMES} = "{node.own_names}";')
        lines.append("}")
    for table in outline.tables:
        given = f" | {', '.join(table.parents)}" if table.parents else ""
        lines.append(f"probability ( {table.child}{given} ) {{")
        for values, numbers in table.labelled:
            label = f"({', '.join(values)})" if values else "table"
            lines.append(f"  {label} {', '.join(numbers)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _node(block: Tree[Token]) -> DeclaredNode:
    name = _unquoted(text_of(block))
    types = branches(block, "type")
    if len(types) != 1:
        raise InputError(f"{quoted(name)} needs one line that lists its values: type discrete [ 2 ] {{ yes, no }};")
    refuse_other_nodes([(kind, name) for kind in texts_of(types[0], "KIND") if kind != "discrete"])
    properties = [text.removeprefix("property") for text in texts_of(block, "PROPERTY")]
    record = _OWN_NAMES.search(" ".join(properties))
    return DeclaredNode(name, _values(name, types[0]), position_among(properties), record[1] if record else "")


def _values(name: str, declaration: Tree[Token]) -> list[str]:
    listed, sizes = text_of(declaration), texts_of(declaration, "SIZE")
    if not sizes:
        return _between_commas(listed) if "," in listed else _words(listed)
    size = int(sizes[0])
    values = _split(listed, size)
    if len(values) != size:
        raise InputError(f"{quoted(name)} is said to have {labels.counted(size, 'value')}, but lists {quoted(listed)}.")
    return values


def _table(block: Tree[Token], declared: Collection[str]) -> DeclaredTable:
    child, *parents = _heading(text_of(block), declared)
    table = DeclaredTable(child, parents, child_slowest=True)
    for row in branches(block, "row"):
        label = text_of(branches(row, "label")[0])
        table.labelled.append((_split(label, len(parents)), split_numbers(text_of(row))))
    flat, defaults = branches(block, "table"), branches(block, "default")
    if len(flat) > 1 or len(defaults) > 1:
        raise InputError(f"The probabilities of {quoted(child)} have a second “table” or “default” line.")
    if flat:
        table.unlabelled = [split_numbers(text_of(flat[0]))]
    if defaults:
        table.default = split_numbers(text_of(defaults[0]))
    return table


def _heading(text: str, declared: Collection[str]) -> Sequence[str]:
    """The child and then its parents, from “A | B, C” or the older “A B C”."""
    if before_bar := _BEFORE_BAR.match(text):
        text = f"{before_bar[1]},{text[before_bar.end() :]}"
    names = _between_commas(text)
    if not all(name in declared for name in names):
        names = _words(text)
    return names or [""]


def _split(text: str, count: int) -> list[str]:
    """A list that should have `count` names. Spaces separate them too, unless that makes too many."""
    words = _words(text)
    return words if len(words) <= count else _between_commas(text)


def _words(text: str) -> list[str]:
    return [word.strip('"') for word in _WORDS.findall(text)]


def _between_commas(text: str) -> list[str]:
    return [_unquoted(part) for part in _BETWEEN_COMMAS.findall(text) if part.strip()]


def _unquoted(text: str) -> str:
    return text.strip().strip('"')
