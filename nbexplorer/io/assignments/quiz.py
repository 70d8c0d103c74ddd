"""An assignment as Moodle and Canvas hold it: for each query, a group of variants from which one is drawn."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.numbers import significant
from nbexplorer.core.explain.solution import Solution
from nbexplorer.io.assignments import hypertext
from nbexplorer.io.assignments.contents import Assignment, Paper, PrintedQuestion
from nbexplorer.io.assignments.hypertext import paragraphs
from nbexplorer.io.assignments.tolerance import Unit, unit_for
from nbexplorer.io.export import solutions

_DIGITS = 12  # of the numbers in a file


@dataclass(frozen=True)
class Variant:
    """One question of one paper. It stands alone, with the story and the data, as the platform draws each alone."""

    assignment: Assignment
    paper: Paper
    number: int  # of the question, from 1
    unit: Unit

    @property
    def question(self) -> PrintedQuestion:
        return self.paper.questions[self.number - 1]

    @property
    def name(self) -> str:
        """One that sorts well. It is not a student's, since the platform decides who gets which."""
        return f"Question {self.number}, variant {self.paper.number:03}"

    @cached_property
    def html(self) -> str:
        data = self.paper.data
        parts = [paragraphs(self.assignment.paragraphs), *map(hypertext.table, data.tables)]
        parts += [paragraphs([data.note, self.paper.method]), hypertext.bold_paragraph(self.question.text)]
        if not self.question.options:
            tolerance = self.assignment.tolerance
            if not tolerance.is_relative:
                tolerance = replace(tolerance, amount=self.unit.of(tolerance.amount))
            parts.append(hypertext.bold_paragraph(self.unit.instruction))
            parts.append(paragraphs([f"Give a decimal that is right to within {tolerance}."]))
        return "".join(parts)

    def working_html(self, solution: Solution) -> str:
        text = solutions.as_text(solution)
        if any(step.has_table for step in solution.steps):  # which is lined up with spaces
            return f"<pre>{hypertext.escaped(text)}</pre>" + paragraphs([self._conversion])
        return hypertext.lines(text.splitlines()) + paragraphs([self._conversion])

    @property
    def answer_html(self) -> str:
        return paragraphs([f"The answer is {self.question.answer}.", self._conversion])

    def typed(self, probability: Fraction) -> Decimal:
        """What a student who gets this probability types."""
        return significant(self.unit.of(probability), _DIGITS)

    def margin(self, probability: Fraction) -> Decimal:
        """How far from that they may be."""
        return self.typed(self.assignment.tolerance.around(probability))

    @property
    def _conversion(self) -> str:
        """Ties what is typed to the plain probability, which the working and the key have."""
        if self.question.options or not self.unit.power:
            return ""
        return (
            f"{self.question.answer} is {significant(self.unit.of(self.question.task.probability), 4):f} {self.unit}."
        )


def groups_of(assignment: Assignment, least_plain: Fraction) -> list[list[Variant]]:
    """Return the variants of each query. `least_plain` is the least probability that the platform marks soundly.

    A query's variants share their unit, so that it tells no student about their own answer.
    """
    groups, papers = [], assignment.papers
    for number, questions in enumerate(zip(*(paper.questions for paper in papers), strict=True), start=1):
        smallest = min((each.task.probability for each in questions if not each.options), default=Fraction(1))
        if assignment.tolerance.around(smallest) >= smallest:
            raise InputError(
                f"With a tolerance of {assignment.tolerance}, 0 would pass for question {number}, whose answer can be "
                f"{probability_text(smallest)}. Give a share of the answer instead, such as 0.5%."
            )
        unit = unit_for(smallest) if smallest < least_plain else Unit()
        groups.append([Variant(assignment, paper, number, unit) for paper in papers])
    return groups


def fingerprint(title: str, groups: Sequence[Sequence[Variant]]) -> str:
    """Return hexadecimal digits that tell this quiz from any other. Both platforms merge what has the same name."""
    digest = hashlib.sha256(title.encode())
    for variant in chain(*groups):
        progress.report()
        digest.update(variant.html.encode())
    return digest.hexdigest()
