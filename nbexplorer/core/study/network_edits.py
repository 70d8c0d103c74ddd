"""Edits to the variables, values and arcs of given probabilities. Each returns a new network, or raises InputError.

Every row adds up to exactly 1 at all times, so there is always a distribution to answer from. An entry that an edit
works out, or makes up, is marked as such.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data import edits, graph
from nbexplorer.core.data.given import BY_CLASS, ClassSummary, GivenNetwork, MarkedRow, Provenance, Row
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models.data import is_exact, marginal

Codes = tuple[int, ...]
_PLACES = 12  # that are kept of a probability worked out in floats
_MOST_DIGITS = 4_000  # in a row's common denominator; Python won't write a much longer integer to a project


def new_network(variables: Sequence[Variable], arcs: Iterable[Arc] = ()) -> GivenNetwork:
    """Return a network in which all the values of a variable are equally likely."""
    _check_size([len(variable) for variable in variables], [()] * len(variables))
    rows = [MarkedRow.uniform(len(variable)) for variable in variables]
    tables, marks = tuple((row.entries,) for row in rows), tuple(row.marks for row in rows)
    return with_arcs(GivenNetwork(tuple(variables), ((),) * len(variables), tables, marks=marks), arcs)


def with_arcs(network: GivenNetwork, arcs: Iterable[Arc]) -> GivenNetwork:
    """Return the network with exactly these arcs. Each table that changes is P(variable | new parents) in the old one.

    That keeps as much of the joint distribution as the arcs can hold. `reverse_arc` adds arcs so as to keep it all.
    """
    parents = []
    for old, wanted in zip(network.parents, graph.parents_from(arcs, network), strict=True):
        kept = [parent for parent in old if parent in wanted]
        parents.append((*kept, *(parent for parent in wanted if parent not in old)))
    if tuple(parents) == network.parents:
        return network
    _check_arcs_can_change(network)
    _check_size(network.sizes, parents)
    changed = [variable for variable, own in enumerate(parents) if own != network.parents[variable]]
    tables = {variable: _table_given(network, variable, parents[variable]) for variable in changed}
    return network.with_tables(tables, parents=tuple(parents))


def reverse_arc(network: GivenNetwork, source: int, target: int) -> GivenNetwork:
    """Turn an arc round and keep the joint distribution exactly, as Shachter does.

    Each end takes on the other's parents. For each configuration of those, the two tables multiply to
    P(source, target), which Bayes' rule takes apart the other way, as P(target) · P(source | target).
    """
    _check_arcs_can_change(network)
    parents = list(network.parents)
    parents[target] = tuple(parent for parent in parents[target] if parent != source)
    shared = tuple(dict.fromkeys([*parents[source], *parents[target]]))
    parents[source] = (*parents[source], target)
    graph.check_acyclic(parents, network.names)  # before arcs are added, so that it names only those on the screen
    parents[target], parents[source] = shared, (*shared, target)
    _check_size(network.sizes, parents, "Reversing this arc gives each of its ends the other's parents.")

    mark = _mark_from(network.marks[source] + network.marks[target])
    source_rows, target_rows = [], []
    for codes in progress.track(_configurations(network, shared)):
        given = dict(zip(shared, codes, strict=True))
        joint = [  # the source's values down, and the target's across
            [prior * likelihood for likelihood in _row_given(network, target, {**given, source: code})]
            for code, prior in enumerate(_row_given(network, source, given))
        ]
        columns = list(zip(*joint, strict=True))
        target_rows.append(_scaled_to_one([sum(column, Fraction(0)) for column in columns], mark * len(columns)))
        source_rows += [_scaled_to_one(column, mark * len(column)) for column in columns]
    longest = max(math.lcm(*(p.denominator for p in row.entries)) for row in (*source_rows, *target_rows))
    limits.check(math.ceil(math.log10(longest)), _MOST_DIGITS, "digits in the exact probabilities")
    return network.with_tables({source: source_rows, target: target_rows}, parents=tuple(parents))


def add_variable(network: GivenNetwork, variable: Variable, parents: Sequence[int] = ()) -> GivenNetwork:
    """Add a variable after the others, with its values equally likely. In counts by class, it is another feature."""
    if not network.is_network:
        parents = [network.root]
    all_parents = (*network.parents, tuple(parents))
    _check_size((*network.sizes, len(variable)), all_parents)
    rows = [MarkedRow.uniform(len(variable))] * len(_configurations(network, parents))
    variables = (*network.variables, variable)
    return network.with_tables({len(network.variables): rows}, variables=variables, parents=all_parents)


def remove_variable(network: GivenNetwork, column: int) -> GivenNetwork:
    """Remove a variable, and average it out of its children's tables."""
    if len(network.variables) == 1:
        raise InputError("A network needs at least one variable.")
    if not network.is_network and column == network.root:
        raise InputError(f"The counts are known only within each value of {network.names[column]}, so it has to stay.")
    arcs = [arc for arc in graph.arcs_of(network.parents, network) if arc[0] != network.names[column]]
    others = [other for other in range(len(network.variables)) if other != column]
    return reorder_variables(with_arcs(network, arcs), others)


def reorder_variables(network: GivenNetwork, order: Sequence[int]) -> GivenNetwork:
    """Return the network with these variables, in this order. They must include all their own parents."""
    place = {old: new for new, old in enumerate(order)}
    return replace(
        network,
        variables=tuple(network.variables[old] for old in order),
        parents=tuple(tuple(place[parent] for parent in network.parents[old]) for old in order),
        tables=tuple(network.tables[old] for old in order),
        marks=tuple(network.marks[old] for old in order),
    )


def add_value(network: GivenNetwork, column: int, value: str) -> GivenNetwork:
    """Add a value with probability 0. Given that value, all the values of a child are equally likely."""
    variable = network.variables[column]
    values = (*variable.values, labels.checked(value, "value", variable.codes))
    return _recoded(network, column, replace(variable, values=values), [*([code] for code in range(len(variable))), []])


def remove_value(network: GivenNetwork, column: int, value: str) -> GivenNetwork:
    """Remove a value. The other entries of each row are scaled up to add to 1."""
    variable = network.variables[column]
    if len(variable) == 1:
        raise InputError(f"“{value}” is the only value of {variable.name}. Remove the variable instead.")
    fewer = reorder_values(network, column, [other for other in variable.values if other != value])
    if isinstance(fewer, ClassSummary) and column == network.root:  # a class takes its cases with it
        share_left = 1 - network.tables[column][0][variable.codes[value]]
        if not share_left:
            raise InputError(f"Every case has {labels.assignment(variable.name, value)}, so that value has to stay.")
        return replace(fewer, cases=fewer.cases * share_left)
    return fewer


def reorder_values(network: GivenNetwork, column: int, values: Sequence[str]) -> GivenNetwork:
    variable = network.variables[column]
    sources = [[variable.codes[value]] for value in values]
    return _recoded(network, column, replace(variable, values=tuple(values)), sources)


def merge_values(network: GivenNetwork, column: int, values: Sequence[str], name: str) -> GivenNetwork:
    """Make the values one, in the place of the first. Their probabilities add up, and children's rows are averaged."""
    variable = network.variables[column]
    merged = edits.merge_values(network.table, column, values, name).variables[column]
    together = [variable.codes[value] for value in values]
    sources = [together if value == labels.clean(name) else [variable.codes[value]] for value in merged.values]
    return _recoded(network, column, merged, sources)


def _check_arcs_can_change(network: GivenNetwork) -> None:
    if not network.is_network:
        raise InputError(f"{BY_CLASS}, so the arcs can't change.")


def _table_given(network: GivenNetwork, variable: int, parents: Sequence[int]) -> list[MarkedRow]:
    """Return P(variable | parents) under the network. Where that is undefined, it is the mean of the old rows."""
    old, size = network.parents[variable], network.sizes[variable]
    kept, added = [each for each in parents if each in old], [each for each in parents if each not in old]
    below = [each for each in added if variable in graph.ancestors(network.parents, [each])]
    # Given all its old parents, only its descendants tell more about a variable. So a new arc just copies the rows.
    added_tell_more = bool(below or (added and len(kept) < len(old)))
    weights = marginal(network, [*parents, variable]).units.tolist() if added_tell_more else []
    marks = _mark_from("".join(network.marks[each] for each in (variable, *below))) * size
    means = _pooled(network, variable, lambda codes: tuple(codes[old.index(parent)] for parent in kept))
    rows = []
    for row, codes in enumerate(_configurations(network, parents)):
        if any(joint := weights[row * size : (row + 1) * size]):
            rows.append(_tidied(network, _scaled_to_one(list(map(Fraction, joint)), marks)))
        else:
            mean = means[tuple(codes[parents.index(parent)] for parent in kept)]
            # Even a plain copy of a row was not typed for these parents.
            rows.append(MarkedRow(mean.entries, mean.marks.replace(Provenance.GIVEN, Provenance.COMPUTED)))
    return rows


def _pooled(network: GivenNetwork, variable: int, group_of: Callable[[Codes], Codes]) -> dict[Codes, MarkedRow]:
    """Return the mean of each group of a table's rows, in which a row counts by the probability of its parents."""
    parents, table, size = network.parents[variable], network.marked_rows(variable), network.sizes[variable]
    groups: dict[Codes, list[int]] = defaultdict(list)
    for row, codes in enumerate(_configurations(network, parents)):
        groups[group_of(codes)].append(row)
    means = {group: table[rows[0]] for group, rows in groups.items()}
    mixed = {group: rows for group, rows in groups.items() if any(table[row] != means[group] for row in rows)}
    weights = _weights(network, parents) if mixed else []
    for group, rows in mixed.items():
        total = sum(weights[row] for row in rows)
        mean = [Fraction(0)] * size
        for row in rows:
            share = weights[row] / total if total else Fraction(1, len(rows))
            mean = [so_far + share * p for so_far, p in zip(mean, table[row].entries, strict=True)]
        marks = _mark_from("".join(table[row].marks for row in rows)) * size
        means[group] = _tidied(network, MarkedRow(tuple(mean), marks))
    return means


def _weights(network: GivenNetwork, variables: Sequence[int]) -> list[Fraction]:
    """Return numbers in proportion to the probability of each configuration; all 0 if the network is too dense."""
    try:
        return [Fraction(units) for units in marginal(network, variables).units.tolist()]
    except LimitError:  # removing arcs is the remedy for that, so it must not fail
        return [Fraction(0)] * len(_configurations(network, variables))


def _recoded(network: GivenNetwork, column: int, variable: Variable, sources: Sequence[Sequence[int]]) -> GivenNetwork:
    """Return the network with other values for one variable. `sources` lists the old codes that each stands for."""
    variables = (*network.variables[:column], variable, *network.variables[column + 1 :])
    sizes = [len(each) for each in variables]
    _check_size(sizes, network.parents)
    new_codes = {old: new for new, olds in enumerate(sources) for old in olds}
    tables = {column: [_recoded_row(row, sources) for row in network.marked_rows(column)]}

    def child_table(child: int) -> list[MarkedRow]:
        place = network.parents[child].index(column)
        removed = -1

        def translated(codes: Codes) -> Codes:
            return *codes[:place], new_codes.get(codes[place], removed), *codes[place + 1 :]

        rows = _pooled(network, child, translated)
        configurations = product(*(range(sizes[parent]) for parent in network.parents[child]))
        blank = MarkedRow.uniform(sizes[child])
        return [rows.get(codes, blank) for codes in configurations]

    for child in graph.children_of(network.parents)[column]:
        tables[child] = child_table(child)
    return network.with_tables(tables, variables=variables)


def _recoded_row(row: MarkedRow, sources: Sequence[Sequence[int]]) -> MarkedRow:
    """Return the row for other values. An entry keeps its mark unless it is added to another, or scaled up."""
    entries = [sum((row.entries[old] for old in olds), Fraction(0)) for olds in sources]
    is_scaled = sum(entries) != 1
    marks = [
        row.marks[olds[0]] if len(olds) == 1 and not is_scaled else _mark_from("".join(row.marks[old] for old in olds))
        for olds in sources
    ]
    return _scaled_to_one(entries, "".join(marks))


def _configurations(network: GivenNetwork, variables: Sequence[int]) -> list[Codes]:
    return list(product(*(range(network.sizes[variable]) for variable in variables)))


def _row_given(network: GivenNetwork, variable: int, codes: Mapping[int, int]) -> Row:
    """Return the row of the variable's table for these codes, which include its parents'."""
    row = 0
    for parent in network.parents[variable]:
        row = row * network.sizes[parent] + codes[parent]
    return network.tables[variable][row]


def _check_size(sizes: Sequence[int], parents: graph.Parents, reason: str = "") -> None:
    entries = sum(size * math.prod(sizes[parent] for parent in own) for size, own in zip(sizes, parents, strict=True))
    limits.check(entries, limits.NETWORK_ENTRIES, "entries in the network's tables", reason)


def _mark_from(marks: str) -> Provenance:
    """Return the mark of an entry that is worked out from entries with these. Placeholders make only another."""
    return Provenance.PLACEHOLDER if set(marks) <= {Provenance.PLACEHOLDER} else Provenance.COMPUTED


def _scaled_to_one(weights: Sequence[Fraction], marks: str) -> MarkedRow:
    """Return the weights as a row or, if they are all 0, a row of placeholders."""
    total = sum(weights)
    return MarkedRow(tuple(weight / total for weight in weights), marks) if total else MarkedRow.uniform(len(weights))


def _tidied(network: GivenNetwork, row: MarkedRow) -> MarkedRow:
    """Return the row without the meaningless digits that it has if the network's answers are floats."""
    if is_exact(network):
        return row
    rounded = [round(p, _PLACES) for p in row.entries]
    rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
    return MarkedRow(tuple(rounded), row.marks)
