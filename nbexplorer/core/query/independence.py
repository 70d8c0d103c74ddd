"""Whether a model makes some variables independent of others: by its graph or, having none, by its numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.restriction import Restriction
from nbexplorer.core.query import d_separation
from nbexplorer.core.query.syntax import Condition, Events, Query

_PARTS_IN_ROUNDING = 10**9  # two floats that differ by less than one part in so many are equal


@dataclass(frozen=True)
class Independence:
    holds: bool
    reason: str
    is_by_graph: bool
    cases: KnownCases | None = None
    holds_in_numbers_only: bool = False  # the graph has an open path, which its tables happen not to use

    def __str__(self) -> str:
        """An open path only allows a link: the tables' numbers may still give none."""
        if self.holds:
            return "independent"
        if self.holds_in_numbers_only:
            return "independent only in these numbers"
        return "possibly dependent" if self.is_by_graph else "dependent"


def by_graph(model: Model, query: Query) -> Independence:
    """Whether the graph guarantees independence, whatever numbers its tables hold."""
    parents = tuple(tuple(model.parents(variable)) for variable in range(len(model.schema.variables)))
    found = d_separation.asked(model.schema, parents, query)
    return Independence(found.is_independent, found.sentence, is_by_graph=True)


def by_numbers(model: Model, query: Query, evidence: Restriction) -> Independence:
    """Whether P(a, b, c) · P(c) = P(a, c) · P(b, c) for all values: P(a | b, c) = P(a | c), without dividing."""
    sides = (query.by, query.asked, query.independent_of)
    variables = [model.schema.index[name] for side in sides for name in side]
    columns = configurations.every([model.schema.sizes[each] for each in variables], "Name fewer variables.")
    shape = [math.prod(len(model.schema.variable(name)) for name in side) for side in sides]
    abc = evidence.probabilities(variables, columns).numerators.astype(object).reshape(shape)
    ac, bc = abc.sum(axis=2, keepdims=True), abc.sum(axis=1, keepdims=True)
    c = ac.sum(axis=1, keepdims=True)
    gaps = abs(abc * c - ac * bc)
    if not model.is_exact:
        gaps[gaps * _PARTS_IN_ROUNDING <= ac * bc] = 0
    if not gaps.any():
        reason = f"{_text(query.asked, query.independent_of, query)} = {_text(query.asked, (), query)} for all values."
        return Independence(True, reason, is_by_graph=False)

    # The example is the cell that is furthest from what independence predicts.
    row = int(np.argmax(gaps / np.maximum(c, 1) / abc.sum()))
    in_c, in_a, in_b = np.unravel_index(row, shape)
    group, first, second = _values(model, sides, configurations.take(columns, np.array([row])))
    with_b = Query(event=first, given=second + group + query.given), Fraction(abc[in_c, in_a, in_b], bc[in_c, 0, in_b])
    without = Query(event=first, given=group + query.given), Fraction(ac[in_c, in_a, 0], c[in_c, 0, 0])
    digits = next((n for n in (4, 8) if probability_text(with_b[1], n) != probability_text(without[1], n)), 12)
    reason = ", but ".join(f"{each} = {probability_text(p, digits)}" for each, p in (with_b, without))
    return Independence(False, f"{reason}.", is_by_graph=False)


def _text(asked: tuple[str, ...], others: tuple[str, ...], query: Query) -> str:
    return str(Query(asked, given=query.given, by=others + query.by))


def _values(model: Model, sides: Sequence[Sequence[str]], row: Sequence[Array]) -> list[Events]:
    """One configuration, as conditions on the variables of each side."""
    codes = iter(row)
    return [
        tuple(Condition(name, "in", (model.schema.variable(name).values[next(codes)[0]],)) for name in side)
        for side in sides
    ]
