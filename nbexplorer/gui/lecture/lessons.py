"""What a lecture takes from a workspace: its table, its questions, and their working."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nbexplorer.core.explain.notation import Notation, with_short_names
from nbexplorer.core.explain.solution import Solution, StatedNumber, WorkedFraction
from nbexplorer.core.explain.solve import Method, solve
from nbexplorer.core.models import Model
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.solution import CorpusFraction
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.graph.fitted import MOST_VARIABLES
from nbexplorer.gui.lecture.graph import LectureGraph
from nbexplorer.gui.lecture.tables import LectureCorpus, LectureCounts, LectureProbabilities
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.panels.solution import MessageSolution
from nbexplorer.gui.text.sheets import one_line
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet

Draw = Callable[[Solution], object]
Blank = Callable[[str], object]


class Lesson:
    """A lecture goes through the questions without asking them in the workspace, which stays as it was."""

    store: Store[Any]
    table: Spreadsheet
    graph: LectureGraph | None = None
    number = 0  # of the question on show, from 0

    def questions(self) -> Sequence[object]:
        """Return the questions, each of which reads as text."""
        raise NotImplementedError

    @property
    def question(self) -> Any:
        questions = self.questions()
        return questions[min(self.number, len(questions) - 1)]

    def model_title(self) -> str:
        raise NotImplementedError

    def table_width(self, room: int) -> int:
        """Return how much of the room the table would like."""
        raise NotImplementedError

    def go_to_first_entry(self) -> None:
        """Put the table's cursor where an edit is likeliest: in the last column of the top row in sight."""
        self.table.go_to(self.table.rowAt(0), self.table.model().columnCount())

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        """Keep a widget in step with the working of the question on show."""
        raise NotImplementedError

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        """Highlight where these come from."""
        raise NotImplementedError


class CountsLesson(Lesson):
    store: Document
    table: LectureCounts | LectureProbabilities

    def __init__(self, document: Document) -> None:
        self.store = document
        self.table = LectureCounts(document) if document.study.data.has_whole_cases else LectureProbabilities(document)
        if len(document.study.schema.names) <= MOST_VARIABLES:
            self.graph = LectureGraph(document.study.chosen_model, self.question)

    def questions(self) -> list[Query]:
        """Return the current query, and then the kept ones."""
        study = self.store.study
        return study.queries or [Query(asked=(study.class_name,))]

    def model_title(self) -> str:
        return self.store.study.chosen_model.title

    def table_width(self, room: int) -> int:
        return min(max(self.table.natural_width + 12, room * 3 // 8), room * 58 // 100)

    def go_to_first_entry(self) -> None:
        if isinstance(self.table, LectureProbabilities):
            self.table.go_to_table(0)
        else:
            super().go_to_first_entry()

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        def request(study: Study) -> partial[Solution]:
            return partial(_solve, study.chosen_model, self.question, self.store.method)

        return Live(widget, self.store, request, draw, blank)

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        self.table.light_sources(fractions)
        if self.graph:
            used = {fraction.variable for fraction in fractions if isinstance(fraction, StatedNumber)}
            lit = used if len(used) == 1 else ()  # lighting them all would only hide the evidence
            self.graph.show_model(self.store.study.chosen_model, self.question, lit)


class TextLesson(Lesson):
    store: Store[TextStudy]

    def __init__(self, store: Store[TextStudy], panel: MessageSolution) -> None:
        self.store, self.table, self._panel = store, LectureCorpus(store), panel

    def questions(self) -> list[str]:
        return [f"“{one_line(self.store.study.message)}”"]

    def model_title(self) -> str:
        return TITLES[self.store.study.model]

    def table_width(self, room: int) -> int:
        return room * 2 // 5

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        return self._panel.follow(widget, draw, blank)

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        rows = [fraction.documents() for fraction in fractions if isinstance(fraction, CorpusFraction)]
        self.table.light(np.logical_or.reduce(rows) if rows else None)


def _solve(model: Model, query: Query, method: Method) -> Solution:
    check_names(query, model.schema)  # a kept query may name what an edit has removed
    solution = solve(model, query, Notation.BOTH, method)
    if isinstance(model, NaiveBayes):  # in a network's working, P(wet | yes) would leave the reader guessing
        return with_short_names(solution, model.schema)
    return solution
