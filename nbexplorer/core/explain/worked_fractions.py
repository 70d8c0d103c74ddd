"""A model's entries as a worked solution writes them: a formula, and a fraction of counts."""

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import number_text, size_text
from nbexplorer.core.data.counting import where_known
from nbexplorer.core.data.given import Provenance
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.data.spans import Span
from nbexplorer.core.explain.solution import Equation, StatedNumber, Symbol, WorkedFraction, chain, short_count_text
from nbexplorer.core.models.entries import Basis, Entry, Normal
from nbexplorer.core.query.syntax import Condition, Events, Query

UNTYPED = {
    Provenance.COMPUTED: "computed by an edit, not typed",
    Provenance.PLACEHOLDER: "a placeholder, not yet typed",
}
_SOURCES = {
    Basis.GIVEN: "as given",
    Basis.COMPUTED: UNTYPED[Provenance.COMPUTED],
    Basis.PLACEHOLDER: UNTYPED[Provenance.PLACEHOLDER],
    Basis.PROJECTED: "worked out from the given probabilities",
    Basis.EXPECTED: "learned by EM",
    Basis.NORMAL: "from the normal curve",
    Basis.UNIFORM: "from a row that has no cases, so every value is taken as equally likely",
}


def box_events(schema: Schema, box: Box) -> Events:
    """A box as conditions, each in the shorter of its two forms."""
    conditions = []
    for column, codes in box.items():
        variable = schema.variables[column]
        if isinstance(codes, Span):
            conditions += [Condition(variable.name, relation, (number,)) for relation, number in codes.bounds()]
            continue
        relation, named = "in", codes
        if 0 < len(variable) - len(codes) < len(codes):
            relation, named = "not in", frozenset(range(len(variable))) - codes
        conditions.append(Condition(variable.name, relation, tuple(variable.values[code] for code in sorted(named))))
    return tuple(conditions)


def formula(schema: Schema, entry: Entry) -> Symbol:
    """Such as P(Free=Y | Spam=Y)."""
    text = str(Query(event=box_events(schema, entry.event), given=box_events(schema, entry.given)))
    return Symbol(f"f{text.removeprefix('P')}" if _is_a_density(entry) else text)


def from_the_curve(schema: Schema, entry: Entry, normal: Normal) -> Equation:
    """Such as f(Height=6 | Sex=male) = the density of N(mean 5.855, variance 0.03503) ≈ 1.579."""
    floor = ", its floor, since it was 0" if normal.is_floored else ""
    curve = f"N(mean {normal.mean:.6g}, variance {number_text(normal.variance)}{floor})"
    how = Symbol(f"the {'density of' if _is_a_density(entry) else 'area under'} {curve}")
    return chain([[formula(schema, entry)], [how], [fraction(schema, entry)]])


def _is_a_density(entry: Entry) -> bool:
    return entry.normal is not None and any(
        isinstance(codes, Span) and codes.is_point for codes in entry.event.values()
    )


def fraction(schema: Schema, entry: Entry) -> WorkedFraction:
    """Such as 25/47, which knows the rows that it counts; or 0.94, which knows its cell."""
    if not entry.is_counted:
        return StatedNumber(entry, f"{formula(schema, entry).text}, {_SOURCES[entry.origin]}")
    if entry.origin is Basis.WEIGHED and entry.total == 1 and not entry.alpha:
        return StatedNumber(entry, _sentence(schema, entry))
    return WorkedFraction(entry, _sentence(schema, entry))


def _sentence(schema: Schema, entry: Entry) -> str:
    cases = "1 case" if entry.count == 1 else f"{short_count_text(entry.count)} cases"
    if entry.origin is Basis.WEIGHED:
        cases = f"{short_count_text(entry.count)} in the rows"
    among = f"with {schema.box_text(entry.given)}" if entry.given else "in all"
    if known := sorted(entry.known - entry.given.keys()):
        among = f"{among if entry.given else ''} {where_known([schema.names[column] for column in known])}".strip()
    sentence = f"{cases} with {schema.box_text(entry.event)}, out of {short_count_text(entry.total)} {among}"
    if not entry.alpha:
        return sentence
    variable = schema.variables[next(iter(entry.event))]
    if len(entry.event) == 1 and len(variable) == entry.all_cells:
        reason = f"{variable.name} has {labels.counted(len(variable), 'value')}"
    else:
        reason = f"there are {size_text(entry.all_cells)} configurations"
    added = (
        f"{short_count_text(entry.pseudo_count)} to the count, and {short_count_text(entry.pseudo_total)} to the total"
    )
    return f"{sentence}. Smoothing adds {added} because {reason}"
