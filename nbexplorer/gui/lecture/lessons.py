"""What a lecture takes from a workspace: its table, its questions, their working, and the model's other pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nbexplorer.core.analysis.em_by_hand import MOST_STEPS
from nbexplorer.core.analysis.simulation import simulate
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.explain.notation import Notation, with_short_names
from nbexplorer.core.explain.solution import Solution, StatedNumber, WorkedFraction
from nbexplorer.core.explain.solve import Method, solve
from nbexplorer.core.models import Model, title_of
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.study.state import Study
from nbexplorer.core.text import solution as text_solution
from nbexplorer.core.text.settings import LINEAR, TITLES
from nbexplorer.core.text.step_solution import solve_step, training_steps
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.counts.document import Document, EmStep
from nbexplorer.gui.counts.views.simulate import convergence_chart
from nbexplorer.gui.graph.fitted import MOST_VARIABLES
from nbexplorer.gui.lecture.graph import LectureGraph
from nbexplorer.gui.lecture.tables import LectureCorpus, LectureCounts, LectureProbabilities, LectureSheet
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.plots.lines import Chart, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.panels.solution import MessageSolution
from nbexplorer.gui.text.sheets import one_line
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet
from nbexplorer.present import em_by_hand, lecture

Draw = Callable[[Solution], object]
Blank = Callable[[str], object]


class Aside(Enum):
    """What a key shows in place of the data. The value is the key."""

    TABLES = "T"
    PLOT = "P"
    GRAPH = "G"


class Lesson:
    """A lecture goes through the questions and the models without choosing them in the workspace."""

    store: Store[Any]
    table: Spreadsheet
    model: str  # the key of the one on show
    number = 0  # of the question on show, from 0

    def __init__(self) -> None:
        self.asides: dict[Aside, QWidget] = {}
        self.lives: list[Live] = []  # that keep the asides up to date

    def questions(self) -> Sequence[object]:
        """Return the questions, each of which reads as text."""
        raise NotImplementedError

    @property
    def question(self) -> Any:
        questions = self.questions()
        return questions[min(self.number, len(questions) - 1)]

    def models(self) -> dict[str, str]:
        """Return the titles of the models that there are, by key."""
        raise NotImplementedError

    def next_model(self) -> None:
        keys = list(self.models())
        self.model = keys[(keys.index(self.model) + 1) % len(keys)]

    def total(self) -> str:
        """Return how many cases or documents there are, in words."""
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
        super().__init__()
        self.store, self.model = document, document.study.model
        self.table = LectureCounts(document) if document.study.data.has_whole_cases else LectureProbabilities(document)
        self.asides[Aside.TABLES] = tables = LectureSheet()
        self.lives = [Live(tables, document, self._request_tables, tables.show_sheet, tables.show_message)]
        if isinstance(document.method, Sampling):
            self.asides[Aside.PLOT] = lines = LinePlot("The estimate as the sample grows")
            request = partial(self._request_convergence, document.method)
            self.lives.append(Live(lines, document, request, lines.show_chart, lines.show_message))
        else:
            self.asides[Aside.PLOT] = bars = ComparisonPlot()
            draw = partial(bars.show_comparison, log=False)
            self.lives.append(Live(bars, document, self._request_plot, draw, bars.show_message))
        self.graph: LectureGraph | None = None
        if len(document.study.schema.names) <= MOST_VARIABLES:
            self.graph = self.asides[Aside.GRAPH] = LectureGraph(document.study.chosen_model, self.question)

    @property
    def _study(self) -> Study:
        return replace(self.store.study, model=self.model)

    def questions(self) -> list[Query]:
        """Return the current query, and then the kept ones."""
        study = self.store.study
        return study.queries or [Query(asked=(study.class_name,))]

    def models(self) -> dict[str, str]:
        return {key: title_of(key) for key in self.store.study.available}

    def total(self) -> str:
        return lecture.total_text(self.store.study)

    def table_width(self, room: int) -> int:
        return min(max(self.table.natural_width + 12, room * 3 // 8), room * 58 // 100)

    def go_to_first_entry(self) -> None:
        if isinstance(self.table, LectureProbabilities):
            self.table.go_to_table(0)
        else:
            super().go_to_first_entry()

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        def request(_: Study) -> partial[Solution]:
            return partial(_solve, self._study.chosen_model, self.question, self.store.method)

        return Live(widget, self.store, request, draw, blank)

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        self.table.light_sources(fractions)
        if self.graph:
            used = {fraction.variable for fraction in fractions if isinstance(fraction, StatedNumber)}
            lit = used if len(used) == 1 else ()  # lighting them all would only hide the evidence
            self.graph.show_model(self._study.chosen_model, self.question, lit)

    def _request_tables(self, _: Study) -> partial[Any]:
        return partial(lecture.model_tables, self._study.chosen_model)

    def _request_plot(self, _: Study) -> partial[Any]:
        return partial(lecture.comparison, self._study, self.question)

    def _request_convergence(self, sampling: Sampling, _: Study) -> partial[Chart]:
        return partial(_convergence, self._study, self.question, sampling)


class EmLesson(Lesson):
    """The questions are the steps of EM by hand, from the one in sight."""

    store: Document

    def __init__(self, document: Document, step: EmStep) -> None:
        super().__init__()
        self.store, self.table, self.model = document, LectureCounts(document), document.study.model
        self.number, self._hidden = max(0, step.number - 1), step.hidden

    def total(self) -> str:
        return lecture.total_text(self.store.study)

    def table_width(self, room: int) -> int:
        """The E step lists the rows, and needs all the room."""
        return 0

    def questions(self) -> list[str]:
        return [em_by_hand.step_title(number) for number in range(1, MOST_STEPS + 1)]

    def models(self) -> dict[str, str]:
        return {self.model: "EM by hand"}

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        def request(study: Study) -> partial[Solution]:
            return partial(em_by_hand.solve_step, study.models, self._hidden, study.em_start, self.number + 1)

        return Live(widget, self.store, request, draw, blank)

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        """Every row has a share in an expected count."""


class _CorpusLesson(Lesson):
    store: Store[TextStudy]

    def __init__(self, store: Store[TextStudy], model: str) -> None:
        super().__init__()
        self.store, self.table, self.model = store, LectureCorpus(store), model

    def total(self) -> str:
        return lecture.corpus_text(self.store.study.corpus)


class TextLesson(_CorpusLesson):
    def __init__(self, store: Store[TextStudy], panel: MessageSolution) -> None:
        super().__init__(store, store.study.model)
        self._classifiers, self._logs = panel.classifiers, panel.logs.isChecked()
        self.asides[Aside.TABLES] = tables = LectureSheet()
        request = partial(self._request, lecture.word_tables)
        self.lives = [self._classifiers.follow(tables, request, tables.show_sheet, tables.show_message)]

    def questions(self) -> list[str]:
        return [f"“{one_line(self.store.study.message)}”"]

    def models(self) -> dict[str, str]:
        return TITLES

    def table_width(self, room: int) -> int:
        return room * 2 // 5

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        return self._classifiers.follow(
            widget, partial(self._request, text_solution.solve, logs=self._logs), draw, blank
        )

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        rows = [each.documents() for each in fractions if isinstance(each, text_solution.CorpusFraction)]
        self.table.light(np.logical_or.reduce(rows) if rows else None)

    def _request(self, work: Callable[..., Any], study: TextStudy, **choices: object) -> partial[Any]:
        return partial(work, self._classifiers[self.model], study.message, **choices)


class TrainingLesson(_CorpusLesson):
    """The questions are the steps of the Train view's run, from the one that it shows."""

    def __init__(self, store: Store[TextStudy], taken: int, planned: int) -> None:
        super().__init__(store, LINEAR)
        self.number, self._planned = max(0, taken - 1), planned
        self._batch: Array | None = None  # a mask of the corpus's rows

    def questions(self) -> range:
        return range(1, self._planned + 1)

    @property
    def question(self) -> str:
        return f"Step {self.number + 1:,} of gradient descent"

    def models(self) -> dict[str, str]:
        return {LINEAR: TITLES[LINEAR]}

    def table_width(self, room: int) -> int:
        """Only plain hinge steps have numbers short enough to leave room for the corpus."""
        training = self.store.study.training
        return room * 3 // 10 if training.is_plain and training.loss == "hinge" else 0

    def follow(self, widget: QWidget, draw: Draw, blank: Blank) -> Live:
        def show(worked: tuple[Solution, Array]) -> None:
            solution, self._batch = worked
            draw(solution)

        return Live(widget, self.store, lambda study: partial(_solve_step, study, self.number + 1), show, blank)

    def light(self, fractions: Sequence[WorkedFraction]) -> None:
        self.table.light(self._batch)


def _solve(model: Model, query: Query, method: Method) -> Solution:
    check_names(query, model.schema)  # a kept query may name what an edit has removed
    solution = solve(model, query, Notation.BOTH, method)
    if isinstance(model, NaiveBayes):  # in a network's working, P(wet | yes) would leave the reader guessing
        return with_short_names(solution, model.schema)
    return solution


def _convergence(study: Study, query: Query, sampling: Sampling) -> Chart:
    study = study.asking(query)
    return convergence_chart(simulate(study.models, study.model, [study.class_name], query, sampling))


def _solve_step(study: TextStudy, number: int) -> tuple[Solution, Array]:
    (step,) = training_steps(study, number, number)
    return solve_step(step), np.isin(np.arange(len(study.corpus)), step.split.rows[step.update.documents])
