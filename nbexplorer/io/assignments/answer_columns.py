"""The class's answers as a spreadsheet or a form holds them: which column answers which question."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.practice.attempt import read_attempt
from nbexplorer.core.practice.count_question import posed
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.io.assignments.contents import Paper
from nbexplorer.io.cells.content import is_blank, row_by_row
from nbexplorer.io.cells.options import ReadOptions, Source
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.cells.sources import open_source

_MOST_ROWS, _MOST_COLUMNS = 5 * limits.STUDENTS, 10 * limits.SHEET_QUESTIONS
# The marks and row numbers that Google Forms and Microsoft Forms add, which look like answers.
_ADDED_BY_A_FORM = re.compile(r"^(points|feedback) - |\[(score|feedback)\]$|^(total )?(score|points)$|^id$", re.I)
_NUMBER = r"(\d{1,2})(?![\d%]|[.,/]\d)"
_NUMBERED = re.compile(rf"(?:[^\W\d]+[ .#-]*)?\(?{_NUMBER}|.*?\b(?:q|question)[ .#]*{_NUMBER}", re.I)
_QUERY_START = re.compile(r"(?:argmax\s*)?\bP\s*\(", re.I)
_ADVICE = "Head each column of answers with its question's number, as in Q1, or with its query."
_LEAST_PROOF = 3  # right answers, to show that a column belongs to a question


@dataclass(frozen=True)
class AnswerTable:
    headings: list[str]
    rows: list[list[str]]  # none is shorter than the headings
    lines: list[int]  # each row's number, as a spreadsheet shows it
    notices: list[str]
    unsettled: Collection[int] = ()  # the places of the rows that an earlier marking left as nobody's

    def column(self, at: int) -> list[str]:
        return [row[at] for row in self.rows]

    def named(self, at: int) -> str:
        return f"“{labels.shortened(self.headings[at])}”" if self.headings[at] else f"column {at + 1}"


def read_answers(source: Source) -> AnswerTable:
    """Return the cells as text. A title above the headings is passed over."""
    try:
        with open_source(source, ReadOptions()) as content:
            declared = [(1, content.declared.headings)] if content.declared else []
            width = max((len(cells) for _, cells in content.head), default=0)
            filled = (line for line in row_by_row(content.body(0, width)) if not is_blank(line[1]))
            lines = [*declared, *islice(filled, _MOST_ROWS + 2)]
    except ReadError as error:  # its flag would be for the data, and not for the answers
        if error.flag.startswith("--encoding"):
            raise InputError("The answers are not UTF-8 text. Save them as “CSV UTF-8” or as .xlsx.") from None
        raise InputError(f"Can't read the answers. {error.text}") from None
    limits.check(len(lines) - 1, _MOST_ROWS, "rows of answers")
    limits.check(max((len(cells) for _, cells in lines), default=0), _MOST_COLUMNS, "columns of answers")
    lines = list(dropwhile(lambda line: sum(bool(cell.strip()) for cell in line[1]) < 2, lines))
    if len(lines) < 2:
        raise InputError("There are no answers here. They need a row of headings, and then a row for each student.")
    # An apostrophe is how a student keeps 3/4 from becoming a date.
    headings, *rows = ([labels.clean(cell).removeprefix("'") for cell in cells] for _, cells in lines)
    rows = [row + [""] * (len(headings) - len(row)) for row in rows]
    notices = [notice.text for notice in content.notices if not notice.routine]
    table = AnswerTable(headings, rows, [line for line, _ in lines[1:]], notices)
    return _answers_in_gradebook(table) if {"Sheet", "Total", "Q1 answer", "Q1 key"} <= set(headings) else table


def _answers_in_gradebook(book: AnswerTable) -> AnswerTable:
    """Return the answers as they were settled. A row with no key is one that was still nobody's."""
    headings = [heading for heading in book.headings if re.fullmatch(r"Student|Sheet|Q\d+ answer", heading)]
    rows: list[list[str]] = []
    lines, unsettled = [], set()
    for line, cells in zip(book.lines, book.rows, strict=True):
        row = dict(zip(book.headings, cells, strict=False))
        answers = {name: row[name].removeprefix("“").removesuffix("”") for name in headings if name.startswith("Q")}
        if not row["Q1 key"]:
            unsettled.add(len(rows))
        elif not any(answers.values()) and row["Total"] in ("", "?"):  # and not a sheet that was handed in blank
            continue
        rows.append([answers.get(name, row[name]) for name in headings])
        lines.append(line)
    if not rows:
        raise InputError("This gradebook has no answers in it.")
    return AnswerTable(headings, rows, lines, book.notices, unsettled)


def question_columns(table: AnswerTable, paper: Paper, schema: Schema, taken: Collection[int]) -> tuple[list[int], str]:
    """Return each question's column, and a sentence that says which they are, unless the headings leave no doubt.

    A heading names its question by the query, or else by its number. Where none has a number, order decides.
    """
    queries = [question.task.query for question in paper.questions]
    free = [at for at, text in enumerate(table.headings) if at not in taken and not _ADDED_BY_A_FORM.search(text)]
    with_answers = [at for at in free if _holds_answers(table.column(at), paper)]
    asked = {at: query for at in free if (query := _query_in(table.headings[at], schema))}
    numbers = {at: number for at in free if (number := _number_in(table.headings[at])) is not None}
    columns: dict[int, int] = {}
    for number, query in enumerate(queries, start=1):
        found = [at for at in asked if _is_same(asked[at], query)]
        if queries.count(query) > 1:
            found = [at for at in found if numbers.get(at) == number]
        found = found or [at for at in numbers if numbers[at] == number and at not in asked]
        if len(found) > 1:  # the others may hold working or comments
            found = [at for at in found if at in with_answers] or found
        if len(found) > 1:
            names = labels.listing([table.named(at) for at in found])
            raise InputError(f"{names} could each be question {number}. Rename or delete all but one.")
        if found:
            columns[number] = found[0]
    missing = [number for number in range(1, len(queries) + 1) if number not in columns]
    spare = [at for at in with_answers if at not in columns.values()]
    # A form that numbers its questions may count the student's name as the first, so then order proves nothing.
    is_numbered = any(at in numbers and at not in asked for at in with_answers)
    if missing and (len(spare) != len(missing) or is_numbered or any(at in asked for at in spare)):
        others = f" No question fits {labels.listing([table.named(at) for at in spare])}." if spare else ""
        raise InputError(f"No column is headed as question {missing[0]}, {queries[missing[0] - 1]}.{others} {_ADVICE}")
    columns.update(zip(missing, spare, strict=False))
    in_order = [columns[number] for number in range(1, len(queries) + 1)]
    unused = [] if missing else spare
    if not missing and not unused and all(numbers.get(at, number) == number for number, at in columns.items()):
        return in_order, ""
    pairs = [f"{table.named(at)} as question {number}" for number, at in enumerate(in_order, start=1)]
    read = f"Read {labels.listing(pairs, most=limits.SHEET_QUESTIONS)}{', going by their order' if missing else ''}."
    return in_order, f"{read} Left out {labels.listing([table.named(at) for at in unused])}." if unused else read


def check_columns(table: AnswerTable, columns: Sequence[int], rows: Sequence[tuple[Paper, list[str]]]) -> None:
    """Refuse a column whose numbers are the answers to another question, whatever its heading says."""

    def right(column: int, place: int) -> int:
        return sum(_is_answer(row[column], paper, place) for paper, row in rows)

    for place, column in enumerate(progress.track(columns)):
        own = right(column, place)
        for other in range(len(columns)) if 2 * own < len(rows) else ():
            if right(column, other) >= max(_LEAST_PROOF, 2 * own + 1, len(rows) / 4):
                found = f"{table.named(column)} would be question {place + 1}"
                raise InputError(f"{found}, but it holds the answers to question {other + 1}. {_ADVICE}")


def _is_answer(cell: str, paper: Paper, place: int) -> bool:
    try:
        return read_attempt(cell).matches(paper.questions[place].task.probability)
    except InputError:
        return False


def _holds_answers(cells: Sequence[str], paper: Paper) -> bool:
    """Return whether half of the filled cells are probabilities or options, unlike times, addresses and comments."""
    options = [option for question in paper.questions for option in question.options]
    choices = {text.casefold() for option in options for text in (option.letter, option.text)}
    completions = [question.task.exercise.question for question in paper.questions if question.task.value]

    def is_answer(cell: str) -> bool:
        with suppress(InputError):
            return 0 <= read_attempt(cell).value <= 1
        for question in completions:
            with suppress(InputError):
                return bool(question.read_value(cell))
        return cell.rpartition("=")[2].strip("(). ").casefold() in choices

    filled = list(filter(None, cells))
    return bool(filled) and 2 * sum(map(is_answer, filled)) >= len(filled)


def _number_in(heading: str) -> int | None:
    """Return the 2 of “2”, “Q2”, “Frage 2”, “2. Find…” or “Your answer to question 2”."""
    found = _NUMBERED.match(heading)
    return int(found[1] or found[2]) if found else None


def _query_in(heading: str, schema: Schema) -> Query | None:
    """Return the first query that the heading spells out."""
    if start := _QUERY_START.search(heading):
        for end in islice(re.finditer(r"\)", heading[start.start() :]), limits.QUERY_DEPTH):
            with suppress(InputError):
                return posed(parse(heading[start.start() :][: end.end()], schema), schema)
    return None


def _is_same(one: Query, other: Query) -> bool:
    """Conditions may come in any order."""
    return (one.asked, set(one.event), set(one.given)) == (other.asked, set(other.event), set(other.given))
