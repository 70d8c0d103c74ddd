"""One colour for each classifier, everywhere, and two more for the classes that a message is torn between."""

from PySide6.QtGui import QColor

from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.gui import theme

SERIES = {MULTINOMIAL: "naive_bayes", BERNOULLI: "joint", LINEAR: "independent"}  # the theme's names for its colours


def class_colour(label: int, rival: int) -> QColor:
    """By their order, so that two classes keep their colours whichever of them leads."""
    return theme.series_colour(3 if label < rival else 2)
