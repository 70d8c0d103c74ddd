"""What a worked solution says first, where its answer rests on only some cases, or on numbers that nobody gave."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.given import GivenNetwork, Provenance
from nbexplorer.core.data.schema import Schema, point
from nbexplorer.core.data.table import Data
from nbexplorer.core.explain.relevance import relevant_tables
from nbexplorer.core.explain.solution import Step
from nbexplorer.core.explain.worked_fractions import box_events
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.data import marginal
from nbexplorer.core.models.expected import Em
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.probability_table import CountedTable
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Query, variables_in

_NAMED = 4  # rows or tables in a sentence
_KINDS = {
    Provenance.COMPUTED: "Entries were computed by an edit, not typed, in",
    Provenance.PLACEHOLDER: "Placeholders are still to be typed over in",
}


def cases_used(model: Model) -> Step | None:
    """A step that says which cases the answer comes from, if missing cells leave some out or call for EM."""
    if isinstance(model, ProductOfTables) and model.em:
        return _learned_by(model.em)
    cases = model.known_cases
    return Step("Leave out the cases that can't answer", (), f"Count only {cases}.") if cases and cases.names else None


def _learned_by(em: Em) -> Step:
    names = labels.listing([em.cases.names[variable] for variable in sorted(em.unknown)], "or", most=_NAMED)
    note = f"Where a case lacks {names}, it is shared among the values that it might have."
    if not em.fit().has_converged:
        note += " EM stopped before it had converged, so the entries may be a little off."
    return Step("Learn the tables by EM", (), note)


def rows_without_cases(model: Model, query: Query) -> Step | None:
    """A step that names the rows behind a counted network's answer whose parents' values never occur together."""
    if not isinstance(model, Network) or not model.data.has_whole_cases:
        return None
    counts = model.data.counts()
    parents, named, count = [table.parents for table in model.tables], [], 0
    for variable, is_used in _rows_behind(counts, parents, query):
        if not isinstance(table := model.tables[variable], CountedTable):
            continue
        empty = np.flatnonzero(is_used & ~table.units.any(axis=1))
        named += [_row_text(counts, variable, parents[variable], row) for row in empty[:_NAMED]]
        count += len(empty)
    if not count:
        return None
    if count > _NAMED:
        named[_NAMED - 1 :] = [f"{count - _NAMED + 1:,} more rows"]
    note = f"{labels.listing(named)} {'has' if count == 1 else 'have'} no cases, so"
    if model.is_smoothed:
        note += " the smoothing alone makes every value equally likely there."
    else:
        note += " every value is taken as equally likely there."
        if model.can_be_smoothed:
            note += f" {model.smoothing.remedy} to treat all rows alike, or remove an arc to pool them."
    return Step("Fill in the rows that have no cases", (), note)


def untyped_entries(model: Model, query: Query) -> Step | None:
    """A step that names the tables in which the answer rests on entries that were not given."""
    if not isinstance(network := model.data, GivenNetwork) or not network.untyped:
        return None
    if not isinstance(model, Network) and network.is_network:
        # Its own tables are marginals of the network, and so draw on every row above them.
        above = [network.names[parent] for name in query.variables for parent in model.parents(network.index[name])]
        query = Query(asked=(*query.variables, *above))
    used = {
        variable: _marks_that_count(network, variable, is_used)
        for variable, is_used in _rows_behind(network, network.parents, query)
    }
    note = _note(network, used)
    return Step("This answer uses probabilities that were not given", (), note) if note else None


def _marks_that_count(network: GivenNetwork, variable: int, is_used: Array) -> str:
    """The marks in these rows of a table, less the rows whose parents' values can't occur together."""
    parents = network.parents[variable]
    if parents and set(network.marks[variable]) != {Provenance.GIVEN}:
        with suppress(LimitError):  # in a network too dense to tell, any row may count
            is_used = is_used & (marginal(network, parents).units > 0)
    return "".join(network.marked_row(variable, row).marks for row in np.flatnonzero(is_used).tolist())


def untyped_note(data: Data) -> str:
    """Sentences on the tables that have entries which were not given, if any has."""
    return _note(data, dict(enumerate(data.marks))) if isinstance(data, GivenNetwork) else ""


def _note(schema: Schema, marks: Mapping[int, str]) -> str:
    """A sentence for each kind of entry among these marks, by variable, that was not given."""
    sentences = []
    for kind, start in _KINDS.items():
        if names := [schema.names[variable] for variable, own in marks.items() if kind in own]:
            tables = "table" if len(names) == 1 else "tables"
            sentences.append(f"{start} the {tables} of {labels.listing(names, most=_NAMED)}.")
    return " ".join(sentences)


def _rows_behind(schema: Schema, parents: graph.Parents, query: Query) -> Iterator[tuple[int, Array]]:
    """Each variable whose table can change the answer, with the rows of it that the query allows."""
    evidence = [schema.index[name] for name in (*query.by, *variables_in(query.given))]
    above_evidence = graph.ancestors(parents, evidence)
    given, both = boxes_of(query.given, schema), boxes_of(query.given + query.event, schema)
    for variable in relevant_tables(schema, parents, query):
        if own := parents[variable]:
            codes = dict(zip(own, configurations.every([schema.sizes[parent] for parent in own]), strict=True))
            yield variable, schema.inside(given if variable in above_evidence else both, codes)
        else:
            yield variable, np.ones(1, dtype=bool)


def _row_text(schema: Schema, variable: int, parents: Sequence[int], row: int) -> str:
    """Such as P(C | A=n, B=n)."""
    codes = np.unravel_index(row, [schema.sizes[parent] for parent in parents]) if parents else ()
    return str(Query(asked=(schema.names[variable],), given=box_events(schema, point(parents, list(map(int, codes))))))
