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
from nbexplorer.io.assignments.answer_rows import owners_of
from nbexplorer.io.assignments.contents import Assignment, Paper, PrintedQuestion
from nbexplorer.io.cells.options import Source
from nbexplorer.present.sheet import Column, Kind, Sheet

_LETTER = re.compile(r"\(?([A-Za-z])(?:[.):] *(.*))?")  # B, (B) or B) 0.8011
_NOT_POINTS = {Grade.UNMARKED: "?", Grade.ABSENT: ""}
_NEAR = 5  # sheets before and after a student's own
_LEAST_TO_DOUBT = 5  # answers to a question, none of which fits it


@dataclass(frozen=True)
class MarkedPaper:
    paper: Paper  # with the name that the answers give, where there is no roster
    marks: Sequence[MarkedAnswer]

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
    problems: Sequence[str]  # what was not marked, and whatever else the teacher should check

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
        columns.append(Column("Total", [each.total for each in self.papers], Kind.COUNT))
        for number, marks in self._by_question():
            points = [_NOT_POINTS.get(each.grade, int(each.correct)) for each in marks]
            columns.append(Column(f"Q{number}", points, Kind.COUNT))
        return Sheet("Gradebook", columns)

    def gradebook(self) -> Sheet:
        """Return the scores, and then each question's answers and slips."""
        columns = list(self.scores().columns)
        for number, marks in self._by_question():
            # In quotes, or a spreadsheet that opens the CSV would make a date of 3/47.
            answers = [f"“{each.answer}”" if each.answer else "" for each in marks]
            keys = [each.paper.questions[number - 1].answer for each in self.papers]
            slips = ["; ".join(each.slips) or ("" if each.correct else each.comment) for each in marks]
            columns += [
                Column(f"Q{number} {name}", cells)
                for name, cells in (("answer", answers), ("key", keys), ("slip", slips))
            ]
        return Sheet("Gradebook", columns)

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
    given = {place: [table.rows[at][column] for column in columns] for place, at in owners.row_of.items()}
    doubts = owners.doubts | _of_other_sheets(given, papers)
    marked, problems = [], list(owners.problems)
    for place, paper in enumerate(progress.track(papers)):
        if place in doubts:
            marks = [MarkedAnswer("", Grade.UNMARKED, doubts[place])] * len(columns)
        elif place in given:
            marks = list(map(_mark, paper.questions, given[place]))
        else:
            marks = [MarkedAnswer("", Grade.ABSENT, "No answers could be matched to this sheet.")] * len(columns)
        marked.append(MarkedPaper(replace(paper, student=paper.student or owners.names.get(place, "")), marks))
        if place in doubts:
            problems.append(f"{marked[-1].student} is not marked. {doubts[place]}")
        else:
            unread = [(number, each) for number, each in enumerate(marks, start=1) if each.grade is Grade.UNMARKED]
            problems += [f"{marked[-1].student}, question {number}: {each.comment}" for number, each in unread]
    if absent := [each.student for each in marked if each.marks[0].grade is Grade.ABSENT]:
        unless = ", unless they are in the rows above" if owners.problems else ""
        problems.append(f"No answers from {labels.listing(absent)}{unless}.")
    return ClassMarks(assignment, marked, [*_doubt_about(marked), *filter(None, [how_read]), *table.notices, *problems])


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
