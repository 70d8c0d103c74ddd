"""The pages of curves: ROC and calibration, and learning curves."""

from functools import partial

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.models.cost_matrix import positive_class
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.cross_validation import RocCurves, Validation
from nbexplorer.core.validation.learning_curve import LearningCurve, learning_curve
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.page import ValidatePage
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.workspace.exporting import Export, PlotExport, TableExport
from nbexplorer.present.ticks import log_ticks

_DIAGONAL = Curve("", "", np.array([0.0, 1.0]), np.array([0.0, 1.0]), dashed=True)


class RocPage(ValidatePage):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._worker = document, document.worker
        self._found: Validation | None = None
        self._default = ""  # the positive class, until the user picks another on this page
        self.positive = widgets.Choice("The class taken as positive", characters=10)
        self.roc, self.calibration = LinePlot("ROC curves"), LinePlot("Calibration")
        self.roc.colours_are_named_nearby = self.calibration.colours_are_named_nearby = True  # by the scores
        plots = widgets.evenly(self.roc, self.calibration)
        layout = widgets.column(widgets.row(widgets.label("Positive"), self.positive, None), plots)
        layout.setStretchFactor(plots, 1)
        self.setLayout(layout)
        self.positive.activated.connect(self._work)

    def show_validation(self, found: Validation) -> None:
        self._found = found
        self._offer_classes()
        self._work()

    def show_reason(self, reason: str) -> None:
        self._found = None
        self._worker.drop(self)
        self._offer_classes()
        self._blank(reason)

    def _offer_classes(self) -> None:
        study = self._document.study
        target = study.schema.variable(study.class_name)
        options = [labels.assignment(target.name, value) for value in target.values]
        default = labels.assignment(target.name, positive_class(target.values, study.settings.costs))
        chosen = self.positive.currentText()
        if default != self._default or chosen not in options:
            self._default = chosen = default
        self.positive.offer(options, chosen)

    def _work(self) -> None:
        if self._found:
            positive = self.positive.currentIndex()
            work = partial(self._found.curves, positive)
            draw = partial(self._draw, TableExport("ROC Table", partial(self._found.roc_sheet, positive)))
            if not self._worker.start(self, WORKING, work, draw, lambda error: self._blank(str(error))):
                self._blank(WORKING)

    def _blank(self, reason: str) -> None:
        self.roc.show_message(reason)
        self.calibration.show_message(" ")
        self.offer("")

    def _draw(self, roc_table: TableExport, found: RocCurves) -> None:
        rocs = [_curve(key, x, y) for key, (x, y) in found.rocs.items()]
        points = [_curve(key, x, y, dotted=True) for key, (x, y, _) in found.calibrations.items()]
        for plot, title, x_label, curves in (
            (self.roc, "True positive rate", "False positive rate", rocs),
            (self.calibration, "How often it came true", "Predicted probability", points),
        ):
            plot.show_chart(Chart(title, x_label, [*curves, _DIAGONAL], (0, 1), y_range=(0, 1)))
        exports: list[Export] = []
        if any(len(curve.x) for curve in rocs):
            exports += [PlotExport("ROC Plot", self.roc), roc_table]
        if any(len(curve.x) for curve in points):
            exports.append(PlotExport("Calibration Plot", self.calibration))
            exports.append(TableExport("Calibration Table", found.calibration_sheet))
        self.offer(found.caption(), *exports)


class LearningPage(ValidatePage):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.plot = LinePlot("Learning curves")
        self.setLayout(widgets.column(self.plot))
        Live(self, document, self._request, self._draw, self._blank, slow=True)

    def _request(self, study: Study) -> partial[LearningCurve]:
        return partial(learning_curve, study.models)

    def _blank(self, reason: str) -> None:
        self.plot.show_message(reason)
        self.offer("")

    def _draw(self, found: LearningCurve) -> None:
        x = np.log10(found.sizes)
        curves = [_curve(key, x, y, dotted=True) for key, y in found.accuracies.items()]
        spots = []
        for at, size in enumerate(found.sizes):
            accuracies = [f"{curve.name}: {curve.y[at]:.1%}" for curve in curves]
            spots.append((x[at], "\n".join([f"Learned from {size:,} cases", *accuracies])))
        y_range = None if np.ptp(list(found.accuracies.values())) else (0, 1)
        self.plot.show_chart(
            Chart("Held-out accuracy", "Cases learned from", curves, (x[0], x[-1]), log_ticks, y_range, spots)
        )
        self.offer(
            found.caption(), PlotExport("Learning Curves", self.plot), TableExport("Learning Table", found.sheet)
        )


def _curve(key: str, x: Array, y: Array, dotted: bool = False) -> Curve:
    return Curve(REGISTRY[key].title, REGISTRY[key].hue, x, y, dotted=dotted)
