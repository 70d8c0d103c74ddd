"""One colour for each classifier, everywhere, and others for the classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.gui.plots.lines import Curve
from nbexplorer.gui.widgets import theme
from nbexplorer.present.sheet import Sheet

HUES = {MULTINOMIAL: "green", BERNOULLI: "blue", LINEAR: "orange"}


def class_colour(label: int, classes: int, leading: Sequence[int]) -> QColor:
    """The colour of a class. With more classes than colours, only the `leading` ones get a colour."""
    if classes <= len(theme.colours().others):
        return theme.series_colour(label)
    if label in leading:
        return theme.series_colour(sorted(leading).index(label))
    return QColor(theme.colours().faint)


def curves(sheet: Sheet, x: Array, dotted: bool = False) -> list[Curve]:
    """A curve for each column after the first: training in grey, then held out in the linear classifier's colour."""
    pairs = zip(sheet.columns[1:], ["", HUES[LINEAR]], strict=False)
    return [Curve(column.heading, hue, x, np.array(column.cells), dotted=dotted) for column, hue in pairs]


def spots(sheet: Sheet, x: Array) -> list[tuple[float, str]]:
    """For each row of the sheet, its place on the x axis and what to say when it is pointed at."""
    return [
        (place, "\n".join(f"{column.heading}: {column.text(row)}" for column in sheet.columns))
        for row, place in enumerate(x.tolist())
    ]
