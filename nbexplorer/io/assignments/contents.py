"""What each student is asked, in words. Every format only renders this."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from string import ascii_uppercase

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.models import Models, first_model
from nbexplorer.core.models.network import AsGiven, Network
from nbexplorer.core.practice.assignment import SheetQuestion, Worksheet, assignment
from nbexplorer.core.study.assignment_plan import AssignmentPlan, PaperSize
from nbexplorer.io.assignments.tolerance import Tolerance, parse_tolerance
from nbexplorer.present import diagram
from nbexplorer.present.handout import folded_if_long
from nbexplorer.present.printed import PrintedData, printed_data, settings_text

DEFAULT_TITLE = "Assignment"
_MOST_VALUES = 6  # among which a completion is chosen


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    is_right: bool
    hint: str  # for a student who picks it


@dataclass(frozen=True)
class PrintedQuestion:
    task: SheetQuestion
    options: Sequence[Option]  # none if a number is to be typed

    @property
    def text(self) -> str:
        query = self.task.query
        return f"Find the most probable {labels.listing(query.asked)}: {query}" if query.top else f"Find {query}"

    @property
    def answer(self) -> str:
        return _answer(self.task)

    @cached_property
    def solution(self) -> Solution:
        return folded_if_long(self.task.solution())

    @property
    def letter(self) -> str:
        """That of the right option, if there are options."""
        return next((option.letter for option in self.options if option.is_right), "")


@dataclass(frozen=True)
class Paper:
    """One student's part of the assignment."""

    number: int  # from 1
    student: str  # blank if there is no roster
    data: PrintedData
    method: str  # sentences on the model to use
    questions: Sequence[PrintedQuestion]
    graph: diagram.Diagram[diagram.Node] | None  # where the model is a network


@dataclass(frozen=True)
class Assignment:
    title: str
    story: str
    worksheets: Sequence[Worksheet]
    names: Sequence[str]  # one for each worksheet, or none
    seed: int
    multiple_choice: bool
    tolerance: Tolerance
    paper_size: PaperSize = PaperSize.A4
    separate: bool = False  # a file for each student

    @classmethod
    def of(cls, plan: AssignmentPlan, worksheets: Sequence[Worksheet]) -> "Assignment":
        tolerance = parse_tolerance(plan.tolerance)
        choices = plan.multiple_choice, tolerance, plan.paper, plan.separate
        return cls(plan.title, plan.story, worksheets, plan.roster, plan.seed, *choices)

    def __post_init__(self) -> None:
        limits.check(len(self.title), limits.LABEL_LENGTH, "characters in a title")
        limits.check(len(self.story), limits.STORY, "characters in a story")
        object.__setattr__(self, "title", labels.clean(self.title) or DEFAULT_TITLE)

    @property
    def paragraphs(self) -> list[str]:
        """The story's lines, without control characters, which XML can't hold."""
        return [line for line in map(labels.clean, self.story.splitlines()) if line]

    @cached_property
    def papers(self) -> list[Paper]:
        return [self.paper(place) for place in range(len(self.worksheets))]

    def paper(self, place: int) -> Paper:
        worksheet, random = self.worksheets[place], np.random.default_rng([self.seed, place])
        models, key = worksheet.models, worksheet.key
        questions = [PrintedQuestion(task, self._options(task, worksheet, random)) for task in worksheet.tasks]
        method = f"Use the {models[key].title} model. {settings_text(models, [key])}".strip()
        if isinstance(models[key], AsGiven):
            method = "Use the probabilities in the tables."
        student = self.names[place] if self.names else ""
        graph = diagram.whole(models[key], {}) if key == Network.key else None
        return Paper(place + 1, student, printed_data(models.data, sys.maxsize), method, questions, graph)

    def _options(self, task: SheetQuestion, worksheet: Worksheet, random: np.random.Generator) -> list[Option]:
        """The answer and the wrong options, shuffled. A completion always has options."""
        if task.value:
            hints = {value: _not_the_best(value) for value in _rivals(task, worksheet)}
        elif self.multiple_choice and task.distractors:
            hints = {probability_text(each.probability): each.hint for each in task.distractors}
        else:
            return []
        answer = _answer(task)
        texts = [answer, *hints]
        shuffled = [texts[place] for place in random.permutation(len(texts))]
        lettered = zip(ascii_uppercase, shuffled, strict=False)
        return [Option(letter, text, text == answer, hints.get(text, "")) for letter, text in lettered]


def drawn(models: Models, plan: AssignmentPlan) -> Assignment:
    sheets = assignment(models, plan.model or first_model(models.data), plan.questions, plan.sheets, plan.seed)
    return Assignment.of(plan, sheets)


def _answer(task: SheetQuestion) -> str:
    return task.value or probability_text(task.probability)


def _rivals(task: SheetQuestion, worksheet: Worksheet) -> list[str]:
    """The first few wrong answers to a completion."""
    variables = [worksheet.models.schema.variable(name) for name in task.query.asked]
    every = map(", ".join, product(*(variable.values for variable in variables)))
    return list(islice((value for value in every if value != task.value), _MOST_VALUES - 1))


def _not_the_best(value: str) -> str:
    return f"{value} is not the most probable. Work out the probability of each option, and compare them."
