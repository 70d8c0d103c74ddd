"""A class's answers, marked: each student's marks, the gradebook, and what the teacher has to look at."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.practice.attempt import read_attempt
from nbexplorer.core.practice.marking import Grade, MarkedAnswer, SlipCount, commonest_slips, mark
from nbexplorer.io.assignments.answer_columns import check_columns, question_columns, read_answers
from nbexplorer.io.assignments.answer_rows import names_on_several_sheets, owners_of
from nbexplorer.io.assignments.contents import Assignment, Paper, PrintedQuestion
from nbexplorer.io.cells.options import Source
from nbexplorer.present.sheet import Column, Kind, Sheet

_LETTER = re.compile(r"\(?([A-Za-z])(?:[.):] *(.*))?")  # B, (B) or B) 0.8011
_NOT_POINTS = {Grade.UNMARKED: "?", Grade.ABSENT: ""}
_NEAR = 5  # sheets before and after a student's own
_LEAST_TO_DOUBT = 5  # answers to a question, none of which fits it


@dataclass(frozen=True)
class AnswerRow:
    """A row of the class's file."""

    line: int  # as a spreadsheet numbers it
    name: str
    answers: tuple[str, ...]
    problem: str  # why the file does not say whose it is
    likely: int | None  # the place of the student whose it is, or seems to be


@dataclass(frozen=True)
class Doubt:
    """Something for the teacher to check, and where it can be settled."""

    text: str
    place: int | None = None  # of a student
    question: int | None = None  # None: it is about which row is theirs


@dataclass(frozen=True)
class MarkedPaper:
    paper: Paper  # with the name that the answers give, where there is no roster
    marks: Sequence[MarkedAnswer]
    row: AnswerRow | None = None  # that the answers came from
    doubt: str = ""  # why none is marked, though the student may have answered

    @property
    def student(self) -> str:
        return self.paper.student or f"Sheet {self.paper.number}"

    @property
    def points(self) -> int:
        return sum(each.correct for each in self.marks)

    @property
    def total(self) -> int | str:
        """For the gradebook. With nothing marked there is no total, so that none passes for a 0."""
        grades = {each.grade for each in self.marks}
        return _NOT_POINTS[grades.pop()] if grades <= _NOT_POINTS.keys() else self.points


@dataclass(frozen=True)
class ClassMarks:
    assignment: Assignment
    papers: Sequence[MarkedPaper]
    rows: Sequence[AnswerRow]
    notices: Sequence[str]  # on how the file was read

    @cached_property
    def doubts(self) -> list[Doubt]:
        """What was not marked, and whatever else the teacher should check."""
        unowned = [
            Doubt(f"Row {row.line} is not marked: {row.problem}", next(iter(self._may_own(row)), row.likely or 0))
            for row in self.spare_rows
            if row.problem
        ]
        doubts = [*map(Doubt, [*_doubt_about(self.papers), *self.notices]), *unowned]
        if not self.assignment.names:
            names = {place: each.paper.student for place, each in enumerate(self.papers)}
            doubts += [Doubt(text, place) for place, text in names_on_several_sheets(names).items()]
        for place, paper in enumerate(self.papers):
            if paper.doubt:
                doubts.append(Doubt(f"{paper.student} is not marked. {paper.doubt}", place))
                continue
            for question, each in enumerate(paper.marks):
                if each.grade is Grade.UNMARKED:
                    doubts.append(Doubt(f"{paper.student}, question {question + 1}: {each.comment}", place, question))
        if self._absent:
            absent = labels.listing([self.papers[place].student for place in self._absent])
            unless = ", unless they are in the rows above" if unowned else ""
            doubts.append(Doubt(f"No answers from {absent}{unless}.", self._absent[0]))
        return doubts

    @property
    def problems(self) -> list[str]:
        return [doubt.text for doubt in self.doubts]

    @cached_property
    def unmatched(self) -> set[int]:
        """The students who may have answered in a row that is nobody's yet."""
        in_doubt = {place for place, paper in enumerate(self.papers) if paper.doubt}
        return in_doubt.union(*(self._may_own(row) for row in self.spare_rows if row.problem))

    @cached_property
    def _absent(self) -> list[int]:
        return [place for place, paper in enumerate(self.papers) if paper.marks[0].grade is Grade.ABSENT]

    def _may_own(self, row: AnswerRow) -> list[int]:
        return [row.likely] if row.likely is not None and row.likely in self._absent else self._absent

    @cached_property
    def spare_rows(self) -> list[AnswerRow]:
        """Those that are marked as nobody's."""
        taken = {paper.row for paper in self.papers}
        return [row for row in self.rows if row not in taken]

    def with_row(self, place: int, row: AnswerRow | None) -> ClassMarks:
        """The teacher says which row is a student's, or that none is."""
        return self._with_paper(place, _marked_row(self.assignment.papers[place], row))

    def with_answer(self, place: int, question: int, answer: str) -> ClassMarks:
        """The teacher retypes one of a student's answers."""
        marked = self.papers[place]
        answers = [each.answer for each in marked.marks]
        answers[question] = labels.clean(answer)
        if marked.row is None and not any(answers):
            return self.with_row(place, None)
        marks = list(map(_mark, marked.paper.questions, answers))
        return self._with_paper(place, MarkedPaper(marked.paper, marks, marked.row))

    def _with_paper(self, place: int, paper: MarkedPaper) -> ClassMarks:
        return replace(self, papers=[*self.papers[:place], paper, *self.papers[place + 1 :]])

    @cached_property
    def slips(self) -> list[SlipCount]:
        return commonest_slips(each for paper in self.papers for each in paper.marks)

    @property
    def summary(self) -> str:
        points = [paper.total for paper in self.papers if isinstance(paper.total, int)]
        marked = f"Marked {len(points):,} of {labels.counted(len(self.papers), 'student')}."
        if not points:
            return marked
        mean = f"{sum(points) / len(points):.1f} out of {len(self.papers[0].marks)}"
        unread = sum(each.grade is Grade.UNMARKED for paper in self.papers for each in paper.marks if each.answer)
        so_far = f", with {labels.counted(unread, 'answer')} still to be marked" if unread else ""
        return f"{marked} The mean is {mean}{so_far}."

    def scores(self) -> Sheet:
        """Return a row for each student, with 1 or 0 for each question, or ? where the teacher has to look."""
        columns = [Column("Sheet", [each.paper.number for each in self.papers], Kind.COUNT)]
        if any(each.paper.student for each in self.papers):
            columns.insert(0, Column("Student", [each.paper.student for each in self.papers]))
        points: dict[str, list[int | str]] = {"Total": [each.total for each in self.papers]}
        for number, marks in self._by_question():
            points[f"Q{number}"] = [_NOT_POINTS.get(each.grade, int(each.correct)) for each in marks]
        for heading, cells in points.items():
            shown = ["?" if place in self.unmatched else cell for place, cell in enumerate(cells)]
            columns.append(Column(heading, shown, Kind.COUNT))
        return Sheet("Gradebook", columns)

    def gradebook(self) -> Sheet:
        """Return the scores, and then each question's answers and slips. `read_answers` reads it back.

        The rows that are still in doubt come last, so that marking can go on from the gradebook alone.
        """
        columns = list(self.scores().columns)
        for number, marks in self._by_question():
            answers = [_quoted(each.answer) for each in marks]
            keys = [each.paper.questions[number - 1].answer for each in self.papers]
            slips = ["; ".join(each.slips) or ("" if each.correct else each.comment) for each in marks]
            columns += [
                Column(f"Q{number} {name}", cells)
                for name, cells in (("answer", answers), ("key", keys), ("slip", slips))
            ]
        last = [_unsettled_cells(row) for row in self.spare_rows if row.problem or row.likely in self.unmatched]
        return Sheet(
            "Gradebook",
            [replace(each, cells=[*each.cells, *(row.get(each.heading, "") for row in last)]) for each in columns],
        )

    def records(self) -> list[dict[str, Any]]:
        """Return a record for each student and question, as the command line and the API give them."""
        return [
            {
                "student": marked.paper.student or str(marked.paper.number),
                "sheet": marked.paper.number,
                "question": number,
                "answer": each.answer,
                "correct": each.correct,
                "grade": str(each.grade),
                "mistakes": [{"kind": mistake.kind, "hint": mistake.hint} for mistake in each.mistakes],
                "together": each.together,
                "message": each.comment,
            }
            for marked in self.papers
            for number, each in enumerate(marked.marks, start=1)
        ]

    def as_text(self) -> str:
        """Return a line for each student who was marked, and then the commonest slips."""
        lines = []
        for paper in (each for each in self.papers if isinstance(each.total, int)):
            lost = [(number, each) for number, each in enumerate(paper.marks, start=1) if not each.correct]
            slips = [f"Q{number}: {'; '.join(each.slips) or 'Not marked'}." for number, each in lost]
            lines.append(" ".join([f"{paper.student}: {paper.points} of {len(paper.marks)}.", *slips]))
        counts = [f"{each.answers:5,}  {each.title}" for each in self.slips]
        return "\n".join([*lines, "", self.summary, *counts]).strip()

    def _by_question(self) -> Iterator[tuple[int, Sequence[MarkedAnswer]]]:
        return enumerate(zip(*(paper.marks for paper in self.papers), strict=True), start=1)


def mark_class(assignment: Assignment, answers: Source) -> ClassMarks:
    """Raises InputError if the students or questions can't be told from the columns."""
    table, papers = read_answers(answers), assignment.papers
    owners = owners_of(table, assignment.names, len(papers))
    columns, how_read = question_columns(table, papers[0], assignment.worksheets[0].models.schema, owners.columns)
    check_columns(table, columns, [(papers[place], table.rows[at]) for place, at in owners.row_of.items()])
    rows = []
    for at, (line, name, cells) in enumerate(zip(table.lines, owners.names, table.rows, strict=True)):
        written = tuple(cells[column] for column in columns)
        rows.append(AnswerRow(line, name, written, owners.unowned.get(at, ""), owners.likely.get(at)))
    given = {place: rows[at] for place, at in owners.row_of.items()}
    doubts = owners.doubts | _of_other_sheets({place: row.answers for place, row in given.items()}, papers)
    marked = [
        _marked_row(paper, given.get(place), doubts.get(place, ""))
        for place, paper in enumerate(progress.track(papers))
    ]
    return ClassMarks(assignment, marked, rows, [*filter(None, [how_read]), *table.notices])


def _quoted(answer: str) -> str:
    """Or a spreadsheet that opens the CSV would make a date of 3/47."""
    return f"“{answer}”" if answer else ""


def _unsettled_cells(row: AnswerRow) -> dict[str, int | str]:
    """By the gradebook's headings."""
    sheet = "" if row.problem or row.likely is None else row.likely + 1
    answers = {f"Q{number} answer": _quoted(answer) for number, answer in enumerate(row.answers, start=1)}
    return {"Student": row.name, "Sheet": sheet, "Total": "?", **answers}


def _marked_row(paper: Paper, row: AnswerRow | None, doubt: str = "") -> MarkedPaper:
    if row:
        paper = replace(paper, student=paper.student or row.name)
    if doubt:
        return MarkedPaper(paper, [MarkedAnswer("", Grade.UNMARKED, doubt)] * len(paper.questions), doubt=doubt)
    if row is None:
        absent = MarkedAnswer("", Grade.ABSENT, "No answers could be matched to this sheet.")
        return MarkedPaper(paper, [absent] * len(paper.questions))
    return MarkedPaper(paper, list(map(_mark, paper.questions, row.answers)), row)


def _of_other_sheets(given: Mapping[int, Sequence[str]], papers: Sequence[Paper]) -> dict[int, str]:
    """Return a sentence for each student whose answers fit a sheet near theirs, as when a name leaves the roster."""

    def right(place: int, sheet: int) -> int:
        pairs = zip(given[place], papers[sheet].questions, strict=True) if 0 <= sheet < len(papers) else ()
        return sum(_is_to_three_digits(cell, question) for cell, question in pairs)

    all_wrong = [place for place in given if not right(place, place)]
    doubts = {}
    for shift in progress.track([shift for shift in range(-_NEAR, _NEAR + 1) if shift]):
        fitting = {place: count for place in all_wrong if (count := right(place, place + shift))}
        is_a_pattern = len(fitting) >= max(2, len(all_wrong) / 5)  # one number alone may fit by chance
        for place in (place for place, count in fitting.items() if count > 1 or is_a_pattern):
            doubts[place] = f"The answers fit sheet {place + shift + 1}, not {place + 1}. Has the roster changed?"
    return doubts


def _is_to_three_digits(cell: str, question: PrintedQuestion) -> bool:
    """Whether the cell is the question's probability, closely enough to tell one sheet from another."""
    try:
        attempt = read_attempt(cell)
    except InputError:
        return False
    return not question.task.value and (attempt.digits or 3) >= 3 and attempt.matches(question.task.probability)


def _mark(question: PrintedQuestion, cell: str) -> MarkedAnswer:
    """An option may be given by its letter."""
    exercise, found = question.task.exercise, _LETTER.fullmatch(cell)
    option = next((each for each in question.options if found and each.letter == found[1].upper()), None)
    if option is None or found is None or found[2] not in (None, "", option.text):
        return mark(exercise, cell)
    by_letter = replace(mark(exercise, option.text), answer=cell)
    by_value = mark(exercise, cell)
    if by_value.grade is not Grade.UNMARKED and by_value.correct != by_letter.correct:
        return MarkedAnswer(cell, Grade.UNMARKED, f"“{cell}” is both a value and the letter of another option.")
    return by_letter


def _doubt_about(papers: Sequence[MarkedPaper]) -> list[str]:
    """Answers to other sheets than these would simply be wrong, so say when hardly any number fits."""
    typed = [
        each
        for marked in papers
        for each, question in zip(marked.marks, marked.paper.questions, strict=True)
        if each.answer and not question.task.value
    ]
    if len(typed) < _LEAST_TO_DOUBT or 3 * sum(each.correct for each in typed) >= len(typed):
        return []
    found = f"Only {sum(each.correct for each in typed):,} of {len(typed):,} probabilities are right."
    return [f"{found} Check that the data, questions, model, roster, seed and kind of answer are those of the sheets."]
