"""The chosen model's graph, with the variables of the evidence shaded."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbexplorer.core.analysis import d_separation
from nbexplorer.core.basics import labels
from nbexplorer.core.models.network import Network
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.panels.model import miniature
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import graph_layout

_MOST_NODES = 5
_HEIGHT = 22
_REST = -1  # the node that stands for the variables with no room


class Graph(QWidget):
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
        table, model = study.schema, study.chosen_model
        given = d_separation.given_variables(study.query)
        network = arc_edits.parents_in(study) if study.has_network else None
        wanted = table.names, study.class_name, model.key, given, network, study.settings.features
        if self._shown == wanted:
            return
        self._shown, self._key, self._network, self._all_names = wanted, model.key, network, table.names
        self._top = table.index[study.class_name]
        self.shaded = {table.index[name] for name in given}
        others = [column for column in range(len(table.variables)) if column != self._top]
        linked = {column for column in others if model.parents(column)}
        shown = others
        if len(others) > _MOST_NODES - 1:
            evidence_first = sorted(others, key=lambda column: (column not in self.shaded, column not in linked))
            shown = sorted(evidence_first[: _MOST_NODES - 2])
        self._names = {column: table.names[column] for column in (self._top, *shown)}
        stand_in = {column: column for column in self._names}
        if hidden := [column for column in others if column not in shown]:
            self._names[_REST] = f"+{len(hidden):,}"
            stand_in[_REST] = max(linked.intersection(hidden) or hidden)
        self.arrows = [(a, b) for a in stand_in for b in stand_in if stand_in[a] in model.parents(stand_in[b])]
        evidence = labels.listing([table.names[column] for column in sorted(self.shaded)]) or "nothing"
        self.setAccessibleDescription(f"{model.title}: {model.assumption}. Shaded because it is evidence: {evidence}.")
        invitation = " Click to edit the network." if network else ""
        self.setToolTip(widgets.tooltip(self.accessibleDescription() + invitation))
        self.setCursor(Qt.CursorShape.PointingHandCursor if network else Qt.CursorShape.ArrowCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._network and event.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._network and self._key == Network.key and graph_layout.can_be_drawn(self._network):
            with painting.smooth(self) as painter:
                room = QRectF(self.rect()).adjusted(6, 1, -6, -1)
                miniature.paint(painter, room, self._network, self._all_names, self.shaded)
            return
        nodes, colours = self._nodes(), theme.colours()
        with painting.smooth(self) as painter:
            for source, target in self.arrows:
                self._arrow(painter, nodes, source, target)
            for column, rect in nodes.items():
                fill = theme.wash(colours.muted, 0.3) if column in self.shaded else colours.surface
                painting.box(painter, rect, _HEIGHT / 2, fill, theme.model_colour(self._key), 1.2)
                painting.text(
                    painter, rect.adjusted(3, 0, -3, 0), self._names[column], self._font(), None, painting.CENTRE
                )

    def _font(self) -> QFont:
        return theme.font(12 if len(self._names) < _MOST_NODES else 11)

    def _nodes(self) -> dict[int, QRectF]:
        natural = {column: max(40, painting.width(name, self._font()) + 18) for column, name in self._names.items()}
        top_width = min(natural.pop(self._top), self.width())
        height = min(self.height() - 2, 96)
        y = (self.height() - (height if natural else _HEIGHT)) / 2
        nodes = {self._top: QRectF((self.width() - top_width) / 2, y, top_width, _HEIGHT)}
        room = self.width() - 4 * (len(natural) + 1)
        while sum(natural.values()) > room > 0:  # trim the widest first
            natural[max(natural, key=natural.__getitem__)] -= 2
        gap = (self.width() - sum(natural.values())) / (len(natural) + 1)
        x, below = gap, y + height - _HEIGHT
        if self._has_arcs():
            below -= 10  # room for the arrows that curve under the bottom row
        for column, width in natural.items():
            nodes[column] = QRectF(x, below, width, _HEIGHT)
            x += width + gap
        return nodes

    def _has_arcs(self) -> bool:
        """Return whether any arrow joins two variables of the bottom row."""
        return any(self._top not in arrow for arrow in self.arrows)

    def _arrow(self, painter: QPainter, nodes: dict[int, QRectF], source: int, target: int) -> None:
        a, b = nodes[source], nodes[target]
        if self._top in (source, target):
            top, low = (a, b) if source == self._top else (b, a)
            lean = max(-1, min(1, (low.center().x() - top.center().x()) / (self.width() / 2)))
            ends = (
                QPointF(top.center().x() + lean * (top.width() / 2 - 6), top.bottom()),
                QPointF(low.center().x(), low.top()),
            )
            start, end = ends if source == self._top else ends[::-1]
            bend = (start + end) / 2
        else:
            start, end = QPointF(a.center().x() + 6, a.bottom()), QPointF(b.center().x() - 6, b.bottom())
            bend = (start + end) / 2 + QPointF(0, min(19, 8 + abs(end.x() - start.x()) / 14))
        path = QPainterPath(start)
        path.quadTo(bend, end)
        colour = QColor(theme.colours().muted)
        painter.strokePath(path, QPen(colour, 1.1))
        angle = math.radians(QLineF(end, bend).angle())
        barbs = (end + QPointF(math.cos(angle + turn), -math.sin(angle + turn)) * 7 for turn in (-0.42, 0.42))
        painter.setPen(QPen(colour, 0.5))
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([end, *barbs]))
