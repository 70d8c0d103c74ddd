"""Rules for the headers that Orange and survey tools write."""

import re
from collections import Counter
from collections.abc import Sequence

from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import is_number
from nbexplorer.io.cells.sources import Declaration
from nbexplorer.io.tables.draft import Draft, rule
from nbexplorer.io.tables.rules.header import padded, recurs

_DISCRETE, _TEXT = {"d", "discrete", "categorical"}, {"s", "string", "text", "basket"}
_TYPES = _DISCRETE | _TEXT | {"c", "continuous", "numeric", "n", "t", "time"}
_CLASS, _WEIGHT, _IGNORED = {"c", "class"}, {"w", "weight"}, {"m", "meta", "i", "ignore"}
_SPACE = re.compile(r"(?<!\\) +")
_PREFIXED = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#(.+)")
_ANSWER_KIND = re.compile(r"(open-ended )?response", re.IGNORECASE)


@rule("Orange's header", "--keep-totals")
def orange_header(draft: Draft) -> None:
    """Under the names, a row of types and a row of roles."""
    if not draft.may_have_header or draft.options.keep_totals or draft.as_typed or len(draft.head) < 2:
        return
    _, types, *below = padded([(0, draft.headings), *draft.head])
    roles = [set(cell.split()) for cell in below[0]]
    rows = 2
    if not _are_roles(roles) and draft.head[1][0] > draft.head[0][0] + 1:  # the row of roles is blank
        roles, rows = [set() for _ in types], 1
    if _are_types(types, roles, below[rows - 1 :]) and _are_roles(roles):
        draft.header_end, draft.head = draft.head[rows - 1][0], draft.head[rows:]
        _declare(draft, types, roles)
        draft.note("Read the rows under the header as Orange's types and roles.", routine=True)


@rule("Orange's prefixes", "--keep-totals")
def orange_prefixes(draft: Draft) -> None:
    """A heading such as cD#iris holds a role, a type and the name."""
    found = [_PREFIXED.fullmatch(heading) for heading in draft.headings]
    typed = [match for match in found if match and match[2]]
    if len(typed) < 2 or draft.options.keep_totals or draft.as_typed:
        return
    parts = [match.groups() if match else ("", "", name) for match, name in zip(found, draft.headings, strict=True)]
    roles, types, names = zip(*parts, strict=True)
    draft.set_headings(names)
    _declare(draft, list(map(str.lower, types)), list(map(set, roles)))
    draft.note("Read the letters before “#” in the header as Orange's types and roles.", routine=True)


def _are_types(types: Sequence[str], roles: Sequence[set[str]], below: Sequence[Sequence[str]]) -> bool:
    """Whether each cell is a type or a list of values. Data may hold the letters c and d too, but more than once."""
    filled = {at: cell for at, cell in enumerate(types) if cell}
    if not all(cell in _TYPES or " " in cell for cell in filled.values()):
        return False
    marked = not _TYPES.isdisjoint(types) or any("class" in role for role in roles)
    return marked and 2 * sum(recurs(cell, at, below) for at, cell in filled.items()) < len(filled)


def _are_roles(roles: Sequence[set[str]]) -> bool:
    known = _CLASS | _WEIGHT | _IGNORED
    return set() in roles and all(word in known or "=" in word for role in roles for word in role)


def _declare(draft: Draft, types: Sequence[str], roles: Sequence[set[str]]) -> None:
    columns = range(len(draft.headings))

    def first_with(role: set[str]) -> int | None:
        return next((at for at in columns if roles[at] & role), None)

    values: dict[int, Sequence[str]] = {at: () for at in columns if types[at] in _DISCRETE}
    for at in columns:
        if " " in types[at]:
            values[at] = [value.replace("\\ ", " ") for value in _SPACE.split(types[at])]
    draft.declared = Declaration(
        draft.headings,
        values,
        not_variables=[at for at in columns if roles[at] & _IGNORED or types[at] in _TEXT],
        class_column=first_with(_CLASS),
        weight_column=first_with(_WEIGHT),
        records=True,
        blanks=frozenset({"?", "~"}),
    )


@rule("Survey header", "--keep-totals")
def survey_header(draft: Draft) -> None:
    """A survey tool writes a second header row: the kind of each answer, or the parts of a question."""
    if not draft.may_have_header or draft.options.keep_totals or draft.options.crosstab or len(draft.head) < 3:
        return
    first, second, *below = padded(draft.head)
    if below[0][0].startswith('{"ImportId"'):
        rows, headings = 3, draft.head[0][1]
    elif _continues_header(first, second, below):
        rows, headings = 2, _joined(first, second)
    else:
        return
    draft.note(f"Took {draft.unit} {draft.head[1][0]} for part of a survey's header, not for a case.")
    draft.take_header(rows, headings)


def _continues_header(first: Sequence[str], second: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if any(map(is_number, second)) or not _could_head_a_survey(first):
        return False
    unseen = Counter(cell for at, cell in enumerate(second) if cell and not recurs(cell, at, below))
    kinds = sum(times for cell, times in unseen.items() if _ANSWER_KIND.fullmatch(cell))
    if second[0] or recurs("", 0, below):
        return kinds > 1
    return kinds > 0 or _is_blank_under_identifiers(first, second, unseen)


def _could_head_a_survey(first: Sequence[str]) -> bool:
    """A title fills only its first cell, and a count table is no survey."""
    return bool(first[0]) and any(first[1:]) and not any(map(words.COUNT.match, first))


def _is_blank_under_identifiers(first: Sequence[str], second: Sequence[str], unseen: Counter[str]) -> bool:
    """Whether a row with no respondent repeats one new word across, or heads columns that have no heading."""
    has_parts = any(part and not heading for heading, part in zip(first, second, strict=True))
    identified = bool(words.IDENTIFIER.match(first[0])) or not second[1]
    return identified and (has_parts or max(unseen.values(), default=0) > 1)


def _joined(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """The headings, with "Question: part" for a question that runs over several columns."""
    headings, question = [], ""
    for at, (heading, part) in enumerate(zip(first, second, strict=True)):
        question = heading or question
        continued = at + 1 < len(first) and not first[at + 1] and second[at + 1]
        if part and (continued or not heading) and not _ANSWER_KIND.fullmatch(part):
            headings.append(f"{question}: {part}")
        else:
            headings.append(heading)
    return headings
