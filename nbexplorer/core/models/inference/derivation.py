"""How a network's probability is worked out by hand, by enumeration."""

from collections.abc import Collection, Sequence
from functools import partial

from nbexplorer.core.basics import labels
from nbexplorer.core.data import graph
from nbexplorer.core.data.schema import Box, only
from nbexplorer.core.models.entries import Entry, Enumeration, LongSum, Product, Recipe, Split, Summed
from nbexplorer.core.models.inference.engine import Engine

_MOST_ENTRIES = 60  # in an enumeration that nobody asked for
_MOST_SPLITS = 12


def derive(engine: Engine, box: Box, asked: Collection[int], however_long: bool = False) -> Recipe:
    """P(box). Where one of its causes is asked about, the sum is split by that cause's values, as in Bayes' rule."""
    schema, order = engine.schema, _parents_first(engine, box)
    # An open variable has to be taken a value at a time only if another table depends on it.
    causes = {parent for variable in order for parent in engine.parents[variable]}
    summed = [variable for variable in order if variable in causes and len(box.get(variable, ())) != 1]
    if (entries := _entry_count(engine, box, order, summed)) > _MOST_ENTRIES and not however_long:
        return LongSum(entries, partial(derive, engine, box, asked, however_long=True))
    if len(asked) == 1 and (cause := min(asked)) in summed and schema.sizes[cause] <= _MOST_SPLITS:
        boxes = [{cause: only(code), **_without(box, cause)} for code in sorted(schema.allowed(box, cause))]
        return Split(f"Add over the values of {schema.names[cause]} (total probability)", boxes, cause)
    factors = _enumerate(engine, box, order, summed)
    if not summed:
        rule = "Multiply one entry of each table (chain rule)" if len(order) > 1 else "Read it from the table"
        return Product(rule, [factor for factor in factors if isinstance(factor, Entry)])
    names = labels.listing([schema.names[variable] for variable in summed])
    return Enumeration(f"Multiply one entry of each table, summing out {names} (enumeration)", factors)


def _without(box: Box, variable: int) -> Box:
    return {other: codes for other, codes in box.items() if other != variable}


def _parents_first(engine: Engine, box: Box) -> list[int]:
    """The relevant variables, each after its parents. Known ones come as early as they can, outside the sums."""
    relevant, sums = set(engine.relevant([box])), 0
    depths: dict[int, int] = {}  # how many sums each variable's table stands inside
    for variable in graph.parents_first(engine.parents):
        if variable not in relevant:
            continue
        if len(box.get(variable, ())) == 1:
            depths[variable] = max((depths[parent] for parent in engine.parents[variable]), default=0)
        else:
            depths[variable] = sums = sums + 1
    return sorted(depths, key=depths.__getitem__)


def _entry_count(engine: Engine, box: Box, order: Sequence[int], summed: Collection[int]) -> int:
    if not summed:
        return 0  # a plain product is written out however long it is
    count, branches = 0, 1
    for variable in order:
        if variable in summed:
            branches *= len(engine.schema.allowed(box, variable))
        count += branches
    return count


def _enumerate(engine: Engine, box: Box, order: Sequence[int], summed: Collection[int]) -> list[Entry | Summed]:
    """The factors of the enumeration: entries, and then perhaps a sum that holds all the rest."""
    factors: list[Entry | Summed] = []
    for place, variable in enumerate(order):
        table, codes = engine.tables[variable], engine.schema.allowed(box, variable)
        if variable in summed:
            rest = set(summed) - {variable}
            branches = [_enumerate(engine, {**box, variable: only(c)}, order[place:], rest) for c in sorted(codes)]
            return [*factors, Summed(variable, branches)]
        factors.append(table.entry(codes, {parent: box[parent] for parent in table.parents}))
    return factors
