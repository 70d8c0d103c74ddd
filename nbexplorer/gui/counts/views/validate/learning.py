"""The page of learning curves."""

from functools import partial

import numpy as np

from nbexplorer.core.models import REGISTRY, title_of
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.learning_curve import LearningCurve, learning_curve
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.validation.pages import ValidatePage
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.present.ticks import log_ticks
from nbexplorer.present.validation.counts import learning_caption, learning_sheet, on_the_test_file


class LearningPage(ValidatePage):
    title, has_room_for_scores_caption, is_a_plot = "Learning curves", True, True

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.plot = LinePlot("Learning curves")
        self.setLayout(widgets.column(self.plot))
        Live(self, document, self._request, self._draw, self._blank, slow=True)

    def remarks(self) -> list[str]:
        return [on_the_test_file(self._document.study)]

    def _request(self, study: Study) -> partial[LearningCurve]:
        return partial(learning_curve, study.models)

    def _blank(self, reason: str) -> None:
        self.plot.show_message(reason)
        self.offer("")

    def _draw(self, found: LearningCurve) -> None:
        x = np.log10(found.sizes)
        curves = [Curve(title_of(key), REGISTRY[key].hue, x, y, dotted=True) for key, y in found.accuracies.items()]
        spots = []
        for at, size in enumerate(found.sizes):
            accuracies = [f"{curve.name}: {curve.y[at]:.1%}" for curve in curves]
            spots.append((x[at], "\n".join([f"Learned from {size:,} cases", *accuracies])))
        y_range = None if np.ptp(list(found.accuracies.values())) else (0, 1)
        self.plot.show_chart(
            Chart("Held-out accuracy", "Cases learned from", curves, (x[0], x[-1]), log_ticks, y_range, spots)
        )
        table = TableExport("Learning Table", partial(learning_sheet, found))
        self.offer(learning_caption(found), PlotExport("Learning Curves", self.plot), table)
