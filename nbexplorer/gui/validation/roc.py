"""The page of ROC curves and calibration."""

from functools import partial
from typing import Any

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.models.cost_matrix import with_positive_class
from nbexplorer.core.validation.results import RocCurves
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.validation.pages import ResultsPage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.workspace.exporting import Export, PlotExport, TableExport
from nbexplorer.present.validation.sheets import ValidationSheets

_DIAGONAL = Curve("", "", np.array([0.0, 1.0]), np.array([0.0, 1.0]), dashed=True)


class RocPage(ResultsPage):
    title, has_room_for_scores_caption = "ROC and calibration", True

    def __init__(self, validator: Validator[Any]) -> None:
        super().__init__(validator)
        self._default = ""  # the positive class, until the user picks another on this page
        self.positive = widgets.Choice("The class taken as positive", characters=10)
        self.roc, self.calibration = LinePlot("ROC curves"), LinePlot("Calibration")
        self.roc.colours_are_named_nearby = self.calibration.colours_are_named_nearby = True  # by the scores
        plots = widgets.evenly(self.roc, self.calibration)
        choice = widgets.row(widgets.label("Positive"), self.positive, None)
        self.positive.setMaximumWidth(260)
        choice.setStretchFactor(self.positive, 100)  # spare room goes to the class's name before the gap
        layout = widgets.column(choice, plots)
        layout.setStretchFactor(plots, 1)
        self.setLayout(layout)
        self.positive.activated.connect(self._work)

    def show_validation(self, sheets: ValidationSheets[Any]) -> None:
        self._show_choices()
        self._work()

    def _show_choices(self) -> None:
        validator, classes = self._validator, self._validator.classes
        options = list(map(validator.class_text, classes))
        default = validator.class_text(with_positive_class(validator.costs, classes).positive) if classes else ""
        chosen = self.positive.currentText()
        if default != self._default or chosen not in options:
            self._default = chosen = default
        self.positive.offer(options, chosen)

    def _work(self) -> None:
        if sheets := self._validator.sheets:
            positive = self.positive.currentIndex()
            self._work_out(partial(sheets.found.roc_curves, positive), partial(self._draw, sheets, positive))

    def _blank(self, reason: str) -> None:
        self.roc.show_message(reason)
        self.calibration.show_message(" ")
        self.offer("")

    def _draw(self, sheets: ValidationSheets[Any], positive: int, found: RocCurves) -> None:
        titles, hues = sheets.titles, self._validator.hues
        rocs = [Curve(titles[key], hues[key], x, y) for key, (x, y) in found.rocs.items()]
        points = [Curve(titles[key], hues[key], x, y, dotted=True) for key, (x, y, _) in found.calibrations.items()]
        name = labels.shortened(self.positive.itemText(positive), 24)  # an exported plot has no chooser beside it
        for plot, title, x_label, curves in (
            (self.roc, f"True positive rate of {name}", "False positive rate", rocs),
            (self.calibration, f"How often {name} came true", "Predicted probability", points),
        ):
            plot.show_chart(Chart(title, x_label, [*curves, _DIAGONAL], (0, 1), y_range=(0, 1)))
        exports: list[Export] = []
        if any(len(curve.x) for curve in rocs):
            exports += [PlotExport("ROC Plot", self.roc), TableExport("ROC Table", partial(sheets.roc, positive))]
        if any(len(curve.x) for curve in points):
            exports.append(PlotExport("Calibration Plot", self.calibration))
            exports.append(TableExport("Calibration Table", partial(sheets.calibration, found)))
        self.offer(sheets.roc_caption(found), *exports)
