"""What a picture of a model's graph shows: its nodes, their parts in the query, and its arcs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from nbexplorer.core.data.graph import Parents
from nbexplorer.core.models import Model
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.clicks import Role, role_of

Edge = tuple[int, int]  # the numbers of an arc's source and target
Roles = Mapping[str, Role]  # of the variables that a query names

MOST_IN_SUMMARY = 5


@dataclass(frozen=True)
class Node:
    name: str
    role: Role


N = TypeVar("N", bound=Node, covariant=True)


@dataclass(frozen=True)
class Diagram(Generic[N]):
    """The nodes are numbered in the order of the table's columns."""

    nodes: tuple[N, ...]
    parents: tuple[tuple[int, ...], ...]

    @property
    def arcs(self) -> list[Edge]:
        return edges_of(self.parents)

    @property
    def names(self) -> list[str]:
        return [node.name for node in self.nodes]

    @property
    def given(self) -> set[int]:
        return {number for number, node in enumerate(self.nodes) if node.role is Role.GIVEN}


def edges_of(parents: Parents) -> list[Edge]:
    return [(parent, child) for child, own in enumerate(parents) for parent in own]


def roles_in(query: Query) -> Roles:
    return {name: role_of(query, name) for name in query.variables}


def whole(model: Model, roles: Roles) -> Diagram[Node]:
    nodes = tuple(Node(name, roles.get(name, Role.IGNORE)) for name in model.schema.names)
    return Diagram(nodes, tuple(tuple(model.parents(column)) for column in range(len(nodes))))


def summary(model: Model, roles: Roles, class_name: str) -> Diagram[Node]:
    """The class and a few others, the evidence first. A last node, such as “+19”, stands for the rest."""
    names = model.schema.names

    def priority(column: int) -> tuple[bool, bool, bool]:
        return names[column] != class_name, roles.get(names[column]) is not Role.GIVEN, not model.parents(column)

    ranked = sorted(range(len(names)), key=priority)
    room = len(names) if len(names) <= MOST_IN_SUMMARY else MOST_IN_SUMMARY - 1
    columns, rest = sorted(ranked[:room]), ranked[room:]
    nodes = [Node(names[column], roles.get(names[column], Role.IGNORE)) for column in columns]
    if rest:
        nodes.append(Node(f"+{len(rest):,}", Role.IGNORE))
        columns.append(max([column for column in rest if model.parents(column)] or rest))  # it lends its arcs
    parents = tuple(
        tuple(number for number, parent in enumerate(columns) if parent in model.parents(child)) for child in columns
    )
    return Diagram(tuple(nodes), parents)
