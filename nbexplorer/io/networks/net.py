"""Hugin's NET language, which SamIam, bnlearn, pgmpy and pyAgrum write too."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from lark import Token, Tree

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
from nbexplorer.io.networks.names import OWN_NAMES, AllowedNames
from nbexplorer.io.networks.outline import NODE_HEIGHT, NODE_WIDTH, Outline
from nbexplorer.io.networks.parsing import branches, parse_text, text_of, texts_of

_ITEM = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s(),"]+)', re.DOTALL)
_ESCAPED = re.compile(r'\\(["\\])')
_BRACKET = re.compile(r"[()]")

_KEYWORDS = "net|node|potential|discrete|continuous|decision|utility|function|class|instance|data|states|experience"
# pgmpy and bnlearn look for brackets, comments, “node ” and “data=” even within quotes or at the end of a name.
# pgmpy also ends a value at a space or a comma, and pyAgrum drops whatever is not ASCII.
NAMING = AllowedNames(
    variable=re.compile(rf"(?!({_KEYWORDS}|.*node)$)[A-Za-z_]\w*", re.ASCII),
    value=re.compile(r"(?!.*(//|/\*|data=))[\w<>=+*/.:?!&'#@$-]+", re.ASCII),
)
_LABEL = re.compile(r"(?!.*node )[\w <>+.,:?!&'-]+")


def read(text: str) -> Description:
    tree = parse_text(text, "NET")
    blocks = branches(tree, "node", "instance")
    refuse_other_nodes([(kind, _name(block)) for block in blocks if (kind := _other_kind(block))])
    nodes = [_node(block) for block in blocks]
    for node, position in zip(nodes, _upside_down(nodes), strict=True):
        node.position = position
    return Description(nodes, [_table(block) for block in branches(tree, "potential")], rows_are_weights=True)


def write(outline: Outline) -> str:
    lines = ["net", "{", f"  node_size = ({NODE_WIDTH} {NODE_HEIGHT});", "}"]
    for node, position in zip(outline.nodes, _upside_down(outline.nodes), strict=True):
        caption = outline.captions[node.name]
        label = caption if _LABEL.fullmatch(caption) else node.name
        states = " ".join(f'"{value}"' for value in node.values)
        lines += [f"node {node.name}", "{", f"  states = ({states});", f'  label = "{label}";']
        if position:
            lines.append(f"  position = ({position[0]:.0f} {position[1]:.0f});")
        if node.own_names:
            lines.append(f'  {OWN_NAMES} = "{node.own_names}";')
        lines.append("}")
    for table in outline.tables:
        given = f" | {' '.join(table.parents)}" if table.parents else ""
        lines += [f"potential ({table.child}{given})", "{", "  data =", *_data_lines(table), "}"]
    return "\n".join(lines) + "\n"


def _name(block: Tree[Token]) -> str:
    return texts_of(block, "NAME")[0]


def _other_kind(block: Tree[Token]) -> str:
    """What kind of node this is, or "" for a discrete chance node."""
    if block.data == "instance":
        return "instance"
    return " ".join(word for word in texts_of(block, "KIND") if word not in ("discrete", "node"))


def _attributes(block: Tree[Token]) -> dict[str, str]:
    return {_name(attribute): text_of(attribute) for attribute in branches(block, "attribute")}


def _items(text: str) -> list[str]:
    """The strings or bare words in a list."""
    return [word or _ESCAPED.sub(r"\1", string) for string, word in _ITEM.findall(text)]


def _node(block: Tree[Token]) -> DeclaredNode:
    attributes = _attributes(block)
    if "=" in _items(attributes.get("states", "")):
        raise InputError(f"A semicolon is missing after the states of {quoted(_name(block))}.")
    point = coordinates(attributes.get("position", "").strip("()"), 2)
    position = (point[0], point[1]) if point else None
    return DeclaredNode(_name(block), _values(attributes), position, attributes.get(OWN_NAMES, ""))


def _values(attributes: Mapping[str, str]) -> Sequence[str]:
    """The states' labels. Hugin leaves those of numbers, intervals and booleans blank, and so may a user."""
    states = _items(attributes.get("states", ""))
    numbers = _items(attributes.get("state_values", ""))
    if any(states):
        return states
    if attributes.get("subtype") == "boolean":
        return ["false", "true"]
    if attributes.get("subtype") == "interval":
        return [f"{low} to {high}" for low, high in pairwise(numbers)]
    return numbers or [str(code) for code in range(len(states))]


def _table(block: Tree[Token]) -> DeclaredTable:
    before_bar, _, after_bar = " ".join(texts_of(block, "TEXT_IN_BRACKETS")).partition("|")
    child, attributes = before_bar.strip(), _attributes(block)
    if "data" not in attributes and "model_data" in attributes:
        raise InputError(f"The table of {quoted(child)} is given only as a formula. Save it with its numbers.")
    groups = map(split_numbers, _BRACKET.split(attributes.get("data", "")))
    return DeclaredTable(child, _items(after_bar), unlabelled=[group for group in groups if group])


def _upside_down(nodes: Sequence[DeclaredNode]) -> list[Position | None]:
    """The nodes' positions mirrored top to bottom, in the same area. Hugin's y runs upwards."""
    heights = [node.position[1] for node in nodes if node.position]
    both_ends = min(heights, default=0) + max(heights, default=0)
    return [(node.position[0], both_ends - node.position[1]) if node.position else None for node in nodes]


def _data_lines(table: DeclaredTable) -> list[str]:
    """A row to a line, in a level of brackets for each parent. Comments among the rows would stop pgmpy."""
    first_values, last_values = table.labelled[0][0], table.labelled[-1][0]
    lines = []
    for values, numbers in table.labelled:
        opened = 1 + _shared_ending(values, first_values)
        closed = 1 + _shared_ending(values, last_values)
        opening, closing = ("(" * opened).rjust(len(values) + 1), ")" * closed
        if values == last_values:
            closing += ";"
        lines.append(f"    {opening} {' '.join(numbers)} {closing}")
    return lines


def _shared_ending(values: Sequence[str], others: Sequence[str]) -> int:
    """For how many parents, counting from the last, two rows have the same value."""
    shared = 0
    while shared < len(values) and values[-1 - shared] == others[-1 - shared]:
        shared += 1
    return shared
