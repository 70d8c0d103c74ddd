"""The chosen model's graph, with no numbers that could give an answer away."""

from collections.abc import Collection

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models import Model
from nbexplorer.core.query.syntax import Query
from nbexplorer.gui.graph.painter import GraphPainter, Look, curve_of, rect_of
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import arrangements, diagram

MOST_VARIABLES = 30  # more could not be read from the back of a room
_LOOK = Look(type_size=14, padding=6, outline=1.5, line=1.4, head=8)
_WIDEST, _MARGIN = 130, 8


class LectureGraph(QWidget):
    """Variables of the evidence are shaded, and the one whose given probability is pointed at is highlighted."""

    def __init__(self, model: Model, question: Query) -> None:
        super().__init__()
        self.setAccessibleName("Graph")
        self.show_model(model, question)

    def show_model(self, model: Model, question: Query, lit: Collection[int] = ()) -> None:
        self.diagram, self.lit, self._key = diagram.whole(model, diagram.roles_in(question)), lit, model.key
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        widths = [min(_WIDEST, painting.width(name, theme.font(_LOOK.type_size)) + 24) for name in self.diagram.names]
        arrangement = arrangements.layered(self.diagram.parents, widths, self.width())
        curves, whole = map(curve_of, arrangement.paths.values()), QRectF()
        for rect in [*map(rect_of, arrangement.frames), *(curve.boundingRect() for curve in curves)]:
            whole = whole.united(rect.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))
        scale = min(1.25, self.width() / whole.width(), self.height() / whole.height())
        with painting.smooth(self) as painter:
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-whole.center())
            GraphPainter(painter, self._key, _LOOK).diagram(self.diagram, arrangement, self.lit)
