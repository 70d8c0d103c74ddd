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
    """Each column's type and role: in two rows under the names, or before the name, as in cD#iris."""
    if not draft.may_have_header or draft.options.keep_totals or draft.as_typed:
        return
    if found := _take_prefixes(draft) or _take_rows(draft):
        _declare(draft, *found)
        draft.note("Read the header's types and roles as Orange does.", routine=True)


def _take_rows(draft: Draft) -> tuple[list[str], list[set[str]]] | None:
    if len(draft.head) < 2:
        return None
    _, types, *below = padded([(0, draft.headings), *draft.head])
    roles = [set(cell.split()) for cell in below[0]]
    rows = 2
    if not _are_roles(roles) and draft.head[1][0] > draft.head[0][0] + 1:  # the row of roles is blank
        roles, rows = [set() for _ in types], 1
    if not (_are_types(types, roles, below[rows - 1 :]) and _are_roles(roles)):
        return None
    draft.header_end, draft.head = draft.head[rows - 1][0], draft.head[rows:]
    return types, roles


def _take_prefixes(draft: Draft) -> tuple[list[str], list[set[str]]] | None:
    found = [_PREFIXED.fullmatch(heading) for heading in draft.headings]
    if sum(bool(match and match[2]) for match in found) < 2:
        return None
    parts = [match.groups() if match else ("", "", name) for match, name in zip(found, draft.headings, strict=True)]
    roles, types, names = zip(*parts, strict=True)
    draft.set_headings(names)
    return list(map(str.lower, types)), list(map(set, roles))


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
    """Whether the row says "Response", or has no respondent and repeats a new word or heads unnamed columns."""
    is_title = not first[0] or not any(first[1:])
    if is_title or any(map(is_number, second)) or any(map(words.COUNT.match, first)):
        return False
    unseen = Counter(cell for at, cell in enumerate(second) if cell and not recurs(cell, at, below))
    kinds = sum(times for cell, times in unseen.items() if _ANSWER_KIND.fullmatch(cell))
    if second[0] or recurs("", 0, below):
        return kinds > 1
    has_parts = any(part and not heading for heading, part in zip(first, second, strict=True))
    identified = bool(words.IDENTIFIER.match(first[0])) or not second[1]
    return kinds > 0 or (identified and (has_parts or max(unseen.values(), default=0) > 1))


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
