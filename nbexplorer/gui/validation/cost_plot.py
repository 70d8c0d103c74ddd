"""Held-out cost against the threshold."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.costs import CostCurves
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.validation.costs import cost_curve_sheet

# The axis stops at so many times the best model's usual cost. The ends of a curve can be hundreds of times higher.
_HEADROOM = 4


class CostPlot(LinePlot):
    """A dot marks each curve's minimum, and upright lines the textbook's threshold and any other that is in use."""

    picked = Signal(float)  # a threshold

    def __init__(self) -> None:
        super().__init__("Cost against the threshold")
        self.marks: dict[str, float] = {}

    def show_curves(
        self, found: CostCurves, titles: Mapping[str, str], hues: Mapping[str, str], costs: Costs, learned: float | None
    ) -> None:
        thresholds, sheet = found.thresholds, cost_curve_sheet(found, titles)
        lines, minima = [], []
        for key, curve in found.curves.items():
            best = np.array([curve.best])
            lines.append(Curve(titles[key], hues[key], thresholds, curve.at(thresholds)))
            minima.append(Curve("", hues[key], best, curve.at(best)))
        spots = [
            (threshold, "\n".join(f"{column.heading}: {column.text(row)}" for column in sheet.columns))
            for row, threshold in enumerate(thresholds.tolist())
        ]
        self.marks = {"textbook": found.textbook}
        if costs.threshold is not None:
            self.marks["typed"] = costs.threshold
        if learned is not None:
            self.marks["learned"] = learned
        across = f"Predict {costs.positive} above this probability (a dot marks each minimum)"
        title, y_range = "Held-out cost", None
        usual = np.array([0.5, *self.marks.values()])
        top = _HEADROOM * min(float(curve.at(usual).max()) for curve in found.curves.values())
        if 0 < top < max(line.y.max() for line in lines):
            title, y_range = "Held-out cost (cut off at the top)", (0.0, top)
        self.show_chart(Chart(title, across, [*lines, *minima], (0, 1), y_range=y_range, spots=spots))

    def chose(self, spot: int) -> None:
        self.picked.emit(float(f"{self.chart.spots[spot][0]:.6g}"))

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        colours, area = theme.colours(), self.area
        inks = {"textbook": colours.muted, "typed": colours.accent, "learned": colours.accent}
        for name, threshold in self.marks.items():
            x = self.point(threshold, 0).x()
            painter.setPen(QPen(QColor(inks[name]), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for place, (name, threshold) in enumerate(self.marks.items()):  # last, so that no line crosses a label
            x, text, font = self.point(threshold, 0).x(), f"{name} {threshold:.3g}", theme.font(11)
            width = painting.width(text, font) + 6
            beside = QRectF(x + 2 if threshold <= 0.5 else x - 2 - width, area.top() + 15 * place, width, 15)
            painting.box(painter, beside, 2, colours.surface)
            painting.text(painter, beside, text, font, inks[name], painting.CENTRE)
