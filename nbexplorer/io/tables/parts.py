"""Variables that are part of a column: the month of a date, or one answer in a cell such as Bus;Bike.

A part is known by its name, “joined_month” or “Transport: Bus”, so that it can be taken from new records too.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from nbexplorer.core.basics import labels
from nbexplorer.core.data import dates
from nbexplorer.core.data.schema import Variable
from nbexplorer.io.cells import words
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.cells.rows import Cells

DAY_FIRST, MONTH_FIRST = "day first", "month first"
ORDER_FLAGS = "--day-first, --month-first"
_SEPARATORS = ";|,"  # the first of these that a column has is what it separates with
_TICKS = ("yes", "no")
_MOST_ANSWERS = 30  # that a question offers


@dataclass(frozen=True)
class Part:
    ending: str  # what its name adds to the column's
    cells: Cells
    written_as: str  # as in `Variable`
    is_ordered: bool


def is_known(text: str, options: ReadOptions) -> bool:
    return text not in options.blanks and (text.casefold() == "none" or not words.GAP.match(text))


def date_part(name: str, cells: Cells, part: str, options: ReadOptions, otherwise: str = "") -> Part:
    """The year, month or weekday. `otherwise` is the order of day and month, if neither texts nor options give it."""
    labels.check_choice("part of a date", part, dates.PARTS)
    texts = [text for text in cells.texts if dates.is_date(text)]
    order = _order(texts, options) or otherwise
    parts = {text: _part_of(name, text, part, order) for text in texts}
    in_order = {"month": dates.MONTHS, "weekday": dates.WEEKDAYS}.get(part) or sorted(set(parts.values()))
    values = [value for value in in_order if value in parts.values()]
    return Part(f"_{part}", _listing(cells.map(lambda text: parts.get(text, "")), values), order, is_ordered=True)


def _order(texts: Sequence[str], options: ReadOptions) -> str:
    shown = dates.orders_shown(texts) if options.day_first is None else {options.day_first}
    if len(shown) != 1:
        return ""
    return DAY_FIRST if shown.pop() else MONTH_FIRST


def _part_of(name: str, text: str, part: str, order: str) -> str:
    readings = [dates.parse(text, day_first) for day_first in ([order == DAY_FIRST] if order else [True, False])]
    found = {dates.part_of(day, part) for day in readings if day}
    if not found:
        raise ReadError(f"“{text}” in “{name}” is no date with the {order}.", ORDER_FLAGS)
    if len(found) > 1:
        raise ReadError(f"Say whether the day or the month comes first in “{name}”, as in {text}.", ORDER_FLAGS)
    return found.pop()


def separator_in(texts: Collection[str]) -> str:
    return next((mark for mark in _SEPARATORS if any(mark in text for text in texts)), _SEPARATORS[0])


def answers_in(text: str, separator: str) -> list[str]:
    return [answer for piece in text.split(separator) if (answer := piece.strip())]


def lists_answers(texts: Sequence[str]) -> bool:
    """Whether the texts combine a few answers, most of which also stand alone. Those of “Paris, TX” don't."""
    separator = separator_in(texts)
    lists = [answers_in(text, separator) for text in texts]
    combined = {answer for answers in lists if len(answers) > 1 for answer in answers}
    if not 1 < len(combined) <= _MOST_ANSWERS or (separator == "," and any(map(str.isdecimal, combined))):
        return False
    alone = {answers[0] for answers in lists if len(answers) == 1}
    both_ends = {answers[0] for answers in lists if answers} & {answers[-1] for answers in lists if answers}
    return 2 * len(combined & (alone | both_ends)) > len(combined) or (separator == ";" and len(combined) <= len(texts))


def answer_parts(name: str, cells: Cells, options: ReadOptions) -> list[Part]:
    """A yes/no variable for each answer that any cell lists."""
    known = [text for text in cells.texts if is_known(text, options)]
    separator = separator_in(known)
    answers = [answer for text in known for answer in answers_in(text, separator)]
    distinct = {labels.loosely(answer): answer for answer in reversed(answers)}
    if not 0 < len(distinct) <= 10 * _MOST_ANSWERS:
        found = labels.counted(len(distinct), "different answer")
        raise ReadError(f"“{name}” can't be split: it has {found}.", flag("--leave-out", name))
    return [_ticks(cells, answer, separator, options) for answer in sorted(distinct.values(), key=str.casefold)]


def _ticks(cells: Cells, answer: str, separator: str, options: ReadOptions) -> Part:
    def tick(text: str) -> str:
        if text and not is_known(text, options):
            return ""
        return "yes" if labels.loosely(answer) in map(labels.loosely, answers_in(text, separator)) else "no"

    return Part(f": {answer}", _listing(cells.map(tick), _TICKS), separator, is_ordered=False)


def _listing(cells: Cells, values: Sequence[str]) -> Cells:
    """The cells with these values, in this order."""
    every = Cells.of([*values, *cells.texts])
    return replace(every, codes=cells.recoded(every.codes[len(values) :]), declared=True)


def may_be_a_part(name: str) -> bool:
    return name.rpartition("_")[2] in dates.PARTS or ": " in name


def from_new_records(variable: Variable, records: Mapping[str, Cells], options: ReadOptions) -> Cells | None:
    """The variable's cells, if it is part of one of the records' columns. What is no date stays as it is."""
    for name in filter(None, (variable.former_name, variable.name)):
        column, _, part = name.rpartition("_")
        if part in dates.PARTS and (heading := labels.match(column, list(records))):
            cells = records[heading].map(dates.from_serial)
            found = date_part(heading, Cells.of(cells.texts), part, options, variable.written_as).cells
            by_text = dict(zip(cells.texts, found, strict=True))
            return cells.map(lambda text: by_text[text] or text)  # noqa: B023
        for heading in records:
            if name.casefold().startswith(f"{heading}: ".casefold()) and (variable.written_as or _is_ticks(variable)):
                cells = records[heading]
                separator = variable.written_as or separator_in(cells.texts)
                return _ticks(cells, name[len(heading) + 2 :], separator, options).cells
    return None


def _is_ticks(variable: Variable) -> bool:
    return variable.values[:2] == _TICKS
