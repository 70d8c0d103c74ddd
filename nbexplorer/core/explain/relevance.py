"""A query's place in a graph, and the tables that can change its answer."""

from nbexplorer.core.data import graph
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.boxes import sides_of
from nbexplorer.core.query.syntax import Condition, Events, Query, variables_in


def asked_in(schema: Schema, query: Query) -> set[int]:
    """The variables to the left of the bar."""
    return {schema.index[name] for name in (*query.asked, *variables_in(query.event))}


def relevant_tables(schema: Schema, parents: graph.Parents, query: Query) -> list[int]:
    """The variables whose tables don't cancel out of the answer.

    A table is like one more parent of its variable, so it matters if an open path leads to that parent.
    """
    count = len(parents)
    with_tables = [*([*own, count + variable] for variable, own in enumerate(parents)), *[()] * count]
    whole, nodes = with_evidence(schema, with_tables, query.given)
    reached = graph.reached(whole, asked_in(schema, query), {*nodes, *(schema.index[name] for name in query.by)})
    return [variable for variable in range(count) if count + variable in reached]


def with_evidence(schema: Schema, parents: graph.Parents, given: Events) -> tuple[graph.Parents, list[int]]:
    """The graph, and the node that each event observes. One that leaves several values is a child of its variables."""
    whole, nodes = list(parents), []
    for event in given:
        columns = [schema.index[name] for name in variables_in([event])]
        if isinstance(event, Condition) and len(sides_of(event, schema)[0]) == 1:
            nodes.append(columns[0])
        else:
            nodes.append(len(whole))
            whole.append(columns)
    return whole, nodes
