"""One colour for each classifier, everywhere, and others for the classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from nbexplorer.core.ratios import Array
from nbexplorer.core.sheet import Sheet
from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.gui import theme
from nbexplorer.gui.plots.lines import Curve

SERIES = {MULTINOMIAL: "naive_bayes", BERNOULLI: "joint", LINEAR: "independent"}  # the theme's names for its colours


def class_colour(label: int, classes: int, leading: Sequence[int]) -> QColor:
    """Its own, where there are colours enough. Otherwise the two leading classes get one each, by their order."""
    if classes <= len(theme.colours().others):
        return theme.series_colour(label)
    return theme.series_colour(sorted(leading).index(label)) if label in leading else QColor(theme.colours().faint)


def curves(sheet: Sheet, x: Array, dotted: bool = False) -> list[Curve]:
    """The columns after the first: training in grey, and held out in the linear classifier's colour."""
    columns = sheet.columns[1:]
    colours = ["", SERIES[LINEAR]][: len(columns)]
    return [
        Curve(c.heading, colour, x, np.array(c.cells), dotted=dotted)
        for c, colour in zip(columns, colours, strict=True)
    ]
