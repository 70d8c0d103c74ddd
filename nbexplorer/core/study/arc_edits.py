"""What the editor does to a study's network, whether its tables are counted or given."""

from collections.abc import Iterable
from dataclasses import replace

from nbexplorer.core.analysis.network import bic
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.study import network_edits
from nbexplorer.core.study.automatic_edits import up_to_date
from nbexplorer.core.study.state import Study

_TIE = 0.01  # of BIC: more than EM leaves unsettled, and far less than any evidence
Graph = tuple[tuple[int, ...], ...]  # each variable's parents


def naive_bayes_arcs(study: Study) -> tuple[Arc, ...]:
    """An arc from the class to each feature that Naive Bayes uses."""
    names = study.schema.names
    return tuple((study.class_name, names[column]) for column in study.settings.feature_columns(study.schema))


def parents_in(study: Study) -> Graph:
    """The network's graph or, while there is no network, the one that it would start from: Naive Bayes's."""
    if isinstance(study.data, GivenNetwork):
        return study.data.parents
    if not study.has_network:
        return graph.parents_from(naive_bayes_arcs(study), study.schema)
    network = network_of(study.models)
    return tuple(tuple(network.parents(variable)) for variable in range(len(network.schema.variables)))


def arcs_in(study: Study) -> tuple[Arc, ...]:
    return graph.arcs_of(parents_in(study), study.schema)


def with_arcs(study: Study, arcs: Iterable[Arc]) -> Study:
    """With these arcs, picked by hand. Refuses a cycle by name."""
    if isinstance(study.data, GivenNetwork):
        return study.with_data(network_edits.with_arcs(study.data, arcs))
    return study.with_arcs(arcs)


def with_learned_arcs(study: Study, method: str) -> Study:
    """With the arcs that a learning method finds in the counts, as a validation fold does. It can take a while."""
    started = study.with_arcs(())
    return up_to_date(replace(started, settings=replace(started.settings, arcs=None, learn=method)))


def add(study: Study, arc: Arc) -> Study:
    arcs = arcs_in(study)
    if arc in arcs:
        raise InputError(f"There is already an arc {written(arc)}.")
    return with_arcs(study, [*arcs, arc])


def remove(study: Study, arc: Arc) -> Study:
    return with_arcs(study, [other for other in arcs_in(study) if other != arc])


def reverse(study: Study, arc: Arc) -> Study:
    """Counted tables are counted again. Given ones are recomputed, with any arcs that it takes to keep the joint."""
    source, target = arc
    if isinstance(data := study.data, GivenNetwork):
        return study.with_data(network_edits.reverse_arc(data, data.index[source], data.index[target]))
    return with_arcs(study, [(target, source) if other == arc else other for other in arcs_in(study)])


def about_reversal(before: Study, after: Study, arc: Arc) -> str:
    """What reversing the arc did to given probabilities, besides turning it round; "" for counts."""
    if not after.data.is_network:
        return ""
    expected = {*arcs_in(before), arc[::-1]}
    added = [written(other) for other in arcs_in(after) if other not in expected]
    adding = f"added {labels.listing(added, most=4)}, and " if added else ""
    return f"To keep the joint distribution, reversing {adding}recomputed the tables of {labels.listing(arc)}."


def are_linked(study: Study, first: str, second: str) -> bool:
    return not {(first, second), (second, first)}.isdisjoint(arcs_in(study))


def better_direction(study: Study, first: str, second: str) -> Arc:
    """The arc between two variables that makes no cycle and gives the lower BIC. In a tie it starts at `first`.

    It may run EM.
    """
    parents, arcs, index = parents_in(study), arcs_in(study), study.schema.index
    possible = [
        (source, target)
        for source, target in ((first, second), (second, first))
        if index[target] not in graph.ancestors(parents, [index[source]])
    ]
    scores = [bic(study.models.with_settings(replace(study.settings, arcs=(*arcs, arc)))) for arc in possible]
    return possible[-1] if scores[-1] < scores[0] - _TIE else possible[0]


def arranged_afresh(study: Study) -> Study:
    """With no variable placed by hand, so that all are laid out in layers."""
    return replace(study, positions=())


def written(arc: Arc) -> str:
    return " → ".join(arc)
