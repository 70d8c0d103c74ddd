"""What the variables' cards show: each value's part in the query, and each model's belief in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from nbexplorer.core.analysis.dependence import by_relevance
from nbexplorer.core.analysis.histogram import Histogram, histograms
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import bins, measurements
from nbexplorer.core.models.data import marginal
from nbexplorer.core.query.answers import Undefined, marginals
from nbexplorer.core.query.syntax import variables_in
from nbexplorer.core.study.clicks import Mark, Role, marks, number_of, role_of
from nbexplorer.core.study.state import Study

FEW_VARIABLES = 6  # with more, cards are folded
_OPEN_AT_FIRST = 2
MOST_CARDS = 24
MOST_VALUES = 12


# Ranking the variables of a large network takes a while, and no click changes it.
_by_relevance = lru_cache(maxsize=1)(by_relevance)


@dataclass(frozen=True)
class CardValue:
    code: int
    label: str
    mark: Mark
    beliefs: Mapping[str, Fraction | None]  # by model key; None where it is undefined


@dataclass(frozen=True)
class Card:
    column: int
    name: str
    role: Role
    values: tuple[CardValue, ...]
    hidden: int  # values not shown
    can_be_measured: bool
    histogram: Histogram | None = None  # of a measurement
    is_open: bool = True  # a folded card has no values


def cards(study: Study, search: str = "", opened: Mapping[str, bool] | None = None) -> list[Card]:
    """The variables whose name or a value contains `search`; where those are many, the most relevant.

    `opened` says of the cards that the user has opened or folded, by name, which it is.
    """
    needle = search.strip().casefold()
    found = _matches(study, needle)
    listed = _with_room(study, list(found))
    usual = set(listed) if needle else _open_unless_folded(study, listed)
    columns = [each for each in listed if (opened or {}).get(study.schema.names[each], each in usual)]
    unfolded = dict(zip(columns, _open_cards(study, columns, found, needle), strict=True))
    return [unfolded.get(column) or _folded_card(study, column) for column in listed]


def _open_unless_folded(study: Study, columns: list[int]) -> set[int]:
    """All of a few variables. Of many, those with a value in the query, and the first that have a short list."""
    schema, query = study.schema, study.query
    if len(schema.variables) <= FEW_VARIABLES:
        return set(columns)
    features = [column for column in columns if schema.names[column] != study.class_name]
    short = [column for column in features if column not in schema.measured and schema.sizes[column] <= MOST_VALUES]
    return {*(short or features)[:_OPEN_AT_FIRST], *(schema.index[n] for n in variables_in(query.event + query.given))}


def _folded_card(study: Study, column: int) -> Card:
    name = study.schema.names[column]
    return Card(column, name, role_of(study.query, name), values=(), hidden=0, can_be_measured=False, is_open=False)


def _open_cards(study: Study, columns: list[int], found: Mapping[int, list[int]], needle: str) -> list[Card]:
    if not columns:
        return []
    beliefs = {key: marginals(model, columns, study.query.given) for key, model in study.models.items()}

    result = []
    for place, column in enumerate(columns):
        variable, marked = study.schema.variables[column], marks(study, column)
        answered = {key: each[place] for key, each in beliefs.items() if not isinstance(each, Undefined)}
        defined = {key: each for key, each in answered.items() if each is not None}
        values = []
        for code in _values_with_room(study, column, found[column], marked, needle, defined):
            own = {key: defined[key][code] if key in defined else None for key in beliefs}
            values.append(CardValue(code, variable.values[code], marked[code], own))
        role = role_of(study.query, variable.name)
        is_numeric = study.data.has_whole_cases and measurements.could_be_measured(variable, study.table.head_count)
        result.append(Card(column, variable.name, role, tuple(values), len(variable) - len(values), is_numeric))

    if measured := tuple(column for column in columns if column in study.schema.measured):
        drawn = histograms(study.cases.table, study.settings, measured)
        result = [_with_histogram(study, card, drawn[card.column]) if card.column in drawn else card for card in result]
    return result


def _with_histogram(study: Study, card: Card, histogram: Histogram) -> Card:
    """The bins are listed too only while the query is about them. Other values, such as a blank, always are."""
    if card.role is not Role.IGNORE and number_of(study, card.column) is None:
        return replace(card, histogram=histogram)
    others = tuple(value for value in card.values if bins.interval(value.label) is None)
    return replace(card, histogram=histogram, values=others, hidden=0)


def _matches(study: Study, needle: str) -> dict[int, list[int]]:
    """The codes that the search finds, by column. A variable's name finds all its values."""
    found = {}
    for column, variable in enumerate(study.schema.variables):
        named = needle in variable.name.casefold()
        if codes := [code for code, value in enumerate(variable.values) if named or needle in value.casefold()]:
            found[column] = codes
    return found


def _with_room(study: Study, columns: list[int]) -> list[int]:
    """The variables that get a card, the class first so that its bars stay in sight."""
    index = study.schema.index
    class_column = index[study.class_name]
    if len(columns) > MOST_CARDS:
        in_query, wanted = [index[name] for name in study.query.variables], set(columns)
        ranked = dict.fromkeys([class_column, *in_query, *_by_relevance(study.cases, class_column)])
        columns = [column for column in ranked if column in wanted][:MOST_CARDS]
    return sorted(columns, key=lambda column: (column != class_column, column))


def _values_with_room(
    study: Study, column: int, codes: list[int], marked: list[Mark], needle: str, beliefs: Mapping[str, Ratios]
) -> list[int]:
    """The values that get a row: those in the query or searched for, each model's most probable, the most frequent.

    A variable that is asked about has the chosen model's most probable values instead of the most frequent, in order.
    """
    if len(codes) <= MOST_VALUES:
        return codes
    variable = study.schema.variables[column]
    is_ranked = role_of(study.query, variable.name) is Role.ASK and study.model in beliefs
    weights = beliefs[study.model].numerators if is_ranked else marginal(study.cases, [column]).tally(0)[0]
    winners = {int(own.numerators.argmax()) for own in beliefs.values()}

    def priority(code: int) -> tuple[bool, bool, int]:
        stands_out = marked[code] not in (Mark.NONE, Mark.EXCLUDED) or variable.values[code].casefold() == needle
        return not stands_out, code not in winners, -weights[code]

    shown = sorted(sorted(codes, key=priority)[:MOST_VALUES])
    return sorted(shown, key=lambda code: -weights[code]) if is_ranked else shown
