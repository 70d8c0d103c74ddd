"""One colour for each classifier, everywhere, and others for the classes."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.gui import theme

SERIES = {MULTINOMIAL: "naive_bayes", BERNOULLI: "joint", LINEAR: "independent"}  # the theme's names for its colours


def class_colour(label: int, classes: int, leading: Sequence[int]) -> QColor:
    """Its own, where there are colours enough. Otherwise the two leading classes get one each, by their order."""
    if classes <= len(theme.colours().others):
        return theme.series_colour(label)
    return theme.series_colour(sorted(leading).index(label)) if label in leading else QColor(theme.colours().faint)
