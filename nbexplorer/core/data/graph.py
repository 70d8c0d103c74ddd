"""Directed graphs over variables. A graph is given as each variable's parents."""

import re
from collections.abc import Collection, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Schema

Parents = Sequence[Sequence[int]]
Arc = tuple[str, str]  # from and to. Names, not columns, so that arcs outlive edits to the table


def parents_from(arcs: Iterable[Arc], schema: Schema) -> tuple[tuple[int, ...], ...]:
    """The graph with these arcs, each variable's parents in the schema's order. Refuses a cycle."""
    parents: list[set[int]] = [set() for _ in schema.variables]
    for source, target in arcs:
        parents[schema.find(target)].add(schema.find(source))
    graph = tuple(tuple(sorted(own)) for own in parents)
    check_acyclic(graph, schema.names)
    return graph


def parse_arcs(text: str) -> tuple[Arc, ...]:
    """The arcs in "A->B, B->C", in "A->B->C", or one to a line. A name with a comma or an arrow goes in quotes."""
    arcs: list[Arc] = []
    for chain in re.findall(r'(?:"[^"]*"|[^,;"\n])+', text):
        names = [name.strip().strip('"') for name in re.split(r'(?:->|→)(?=(?:[^"]*"[^"]*")*[^"]*$)', chain)]
        if chain.strip() and (len(names) < 2 or not all(names)):
            raise InputError(f"“{chain.strip()}” is not an arc. Write arcs as in A->B, B->C.")
        arcs += pairwise(names)
    return tuple(arcs)


def arcs_of(parents: Parents, schema: Schema) -> tuple[Arc, ...]:
    return tuple((schema.names[parent], schema.names[child]) for child, own in enumerate(parents) for parent in own)


def check_acyclic(parents: Parents, names: Sequence[str]) -> None:
    try:
        parents_first(parents)
    except CycleError as error:
        cycle = " → ".join(names[variable] for variable in error.args[1])
        raise InputError(f"Arcs can't form a cycle, as these would: {cycle}.") from None


def parents_first(parents: Parents) -> list[int]:
    """The variables in an order that has each after its parents."""
    return list(TopologicalSorter(dict(enumerate(parents))).static_order())


def ancestors(parents: Parents, variables: Iterable[int]) -> set[int]:
    """The variables themselves, their parents, those parents' parents, and so on."""
    found = set(variables)
    waiting = list(found)
    while waiting:
        new = [parent for parent in parents[waiting.pop()] if parent not in found]
        found.update(new)
        waiting += new
    return found


def children_of(parents: Parents) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for child, own in enumerate(parents):
        for parent in own:
            children[parent].append(child)
    return children


def reached(parents: Parents, sources: Collection[int], observed: Collection[int]) -> set[int]:
    """The variables that an open path joins to the sources (Shachter's Bayes ball).

    Given the observed variables, the sources are independent of every variable that is not reached.
    """
    children = children_of(parents)
    seen: set[tuple[int, bool]] = set()
    waiting = [(source, True) for source in sources]
    while waiting:
        visit = variable, from_child = waiting.pop()
        if visit in seen:
            continue
        seen.add(visit)
        is_observed = variable in observed
        # The ball passes up through an unobserved variable, and bounces back up from an observed child.
        if (from_child and not is_observed) or (is_observed and not from_child):
            waiting += [(parent, True) for parent in parents[variable]]
        if not is_observed:
            waiting += [(child, False) for child in children[variable]]
    return {variable for variable, _ in seen}
