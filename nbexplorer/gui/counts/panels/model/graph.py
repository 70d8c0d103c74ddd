"""The chosen model's graph, with the variables of the evidence shaded."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.models.network import Network
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.clicks import Role
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.graph.painter import GraphPainter, Look
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import arrangements, diagram

_FAN = Look(type_size=12, padding=3)
_FULL_FAN = replace(_FAN, type_size=11)
_SMALL_PILLS = Look(type_size=11, padding=4, head=5.5)
_DOTS = Look(outline=1, shade=1, line=0.8, ink=0.5, head=0)


class ModelGraph(QWidget):
    """A network is shown whole, in miniature. A large one, or any other model, is a fan below its class."""

    clicked = Signal()  # only while there is a network to edit

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.setAccessibleName("Model graph")
        self.setMinimumHeight(62)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._shown: object = None
        self.show_study(study)

    def sizeHint(self) -> QSize:
        return QSize(200, 76)

    def show_study(self, study: Study) -> None:
        names, model, roles = study.schema.names, study.chosen_model, diagram.roles_in(study.query)
        network = arc_edits.parents_in(study) if study.has_network else None
        wanted = names, study.class_name, model.key, roles, network, study.settings.features
        if self._shown == wanted:
            return
        self._shown, self._key, self._class_name = wanted, model.key, study.class_name
        self._has_network = network is not None
        self._is_whole = (
            network is not None and model.key == Network.key and len(names) <= arrangements.MOST_IN_MINIATURE
        )
        if self._is_whole:
            self.diagram = diagram.whole(model, roles)
        else:
            self.diagram = diagram.summary(model, roles, study.class_name)
        evidence = labels.listing([name for name in names if roles.get(name) is Role.GIVEN]) or "nothing"
        self.setAccessibleDescription(f"{model.title}: {model.assumption}. Shaded because it is evidence: {evidence}.")
        invitation = " Click to edit the network." if network else ""
        self.setToolTip(widgets.tooltip(self.accessibleDescription() + invitation))
        self.setCursor(Qt.CursorShape.PointingHandCursor if network else Qt.CursorShape.ArrowCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._has_network and event.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        names, parents, room = self.diagram.names, self.diagram.parents, (self.width(), self.height())
        if self._is_whole:
            arrangement = arrangements.miniature(parents, room)
            look = _SMALL_PILLS if arrangement.has_names else _DOTS
        else:
            look = _FAN if len(names) < diagram.MOST_IN_SUMMARY else _FULL_FAN
            widths = tuple(max(40, painting.width(name, theme.font(look.type_size)) + 18) for name in names)
            arrangement = arrangements.fan(parents, names.index(self._class_name), widths, room)
        with painting.smooth(self) as painter:
            GraphPainter(painter, self._key, look).diagram(self.diagram, arrangement)
