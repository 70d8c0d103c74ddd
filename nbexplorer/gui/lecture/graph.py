"""The chosen model's graph, with no numbers that could give an answer away."""

from collections.abc import Collection

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models import Model
from nbexplorer.core.query.syntax import Query
from nbexplorer.gui.graph.fitted import FittedGraph
from nbexplorer.gui.widgets import painting
from nbexplorer.present import diagram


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
        with painting.smooth(self) as painter:
            FittedGraph(self.diagram, self._key, self.width()).paint(painter, QRectF(self.rect()), 1.25, self.lit)
