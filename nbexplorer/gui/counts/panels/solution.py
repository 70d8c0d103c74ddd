"""The worked solution of the current query, tied to the rows of the count table."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from nbexplorer.core.explain.notation import Notation
from nbexplorer.core.explain.solution import Solution, WorkedFraction
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.settings import ALPHA
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.solution.panel import SolutionPanel
from nbexplorer.io.export.solutions import inline


class QuerySolution(SolutionPanel):
    def __init__(self, document: Document, exporter: Exporter) -> None:
        super().__init__(exporter, "Counts")
        self._document = document
        self.remedy = widgets.button(f"Set {ALPHA.symbol} to 1", self._smooth, "link")
        self.head.insertWidget(self.head.indexOf(self.unfold), self.remedy)
        self.remedy.hide()
        Live(
            self,
            document,
            lambda s: partial(solve, s.chosen_model, s.query, Notation.BOTH),
            self.show_solution,
            self.show_message,
        )
        self.view.pointed.connect(self._light_rows)

    def show_solution(self, solution: Solution) -> None:
        self.remedy.setVisible(solution.offers_smoothing)
        super().show_solution(solution)

    def show_message(self, message: str) -> None:
        self.remedy.hide()
        super().show_message(message)

    def _smooth(self) -> None:
        study = self._document.study
        settings = ALPHA.set_to(study.settings, Fraction(1))
        self._document.apply(f"change {ALPHA.symbol}", replace(study, settings=settings))

    def _light_rows(self, counted: WorkedFraction | None) -> None:
        if counted is None:
            self._document.point_at(None, "")
        else:
            self._document.point_at_source(counted, f"{inline((counted,))}: {counted.about}")
