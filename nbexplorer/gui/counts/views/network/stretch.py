"""From afar, the canvas may be stretched sideways, so that names have more room. Lines and type must not be."""

from PySide6.QtGui import QPainter, QTransform

MOST_STRETCH = 2.5


def unstretch(painter: QPainter) -> QTransform:
    """Make the painter's units square, and return what takes a shape of the scene into them."""
    stretch = painter.transform().m11() / painter.transform().m22()
    painter.scale(1 / stretch, 1)
    return QTransform.fromScale(stretch, 1)
