"""The picture of a network: its nodes and arcs, and which of them stand out."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsScene

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.query.d_separation import Connection
from nbexplorer.core.study.state import Point
from nbexplorer.gui.counts.views.network.arcs import ArcItem
from nbexplorer.gui.counts.views.network.nodes import NodeItem
from nbexplorer.gui.graph.painter import Emphasis
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.present import arc_paths, graph_layout
from nbexplorer.present.diagram import Diagram, Edge, Node
from nbexplorer.present.network import NodeWithValues

Positions = tuple[tuple[str, Point], ...]

_MARGIN = arc_paths.MOST_MARGIN
_LEAST_PICTURE = QSize(360, 120)


class Scene(QGraphicsScene):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.nodes: list[NodeItem] = []
        self.arcs: dict[Edge, ArcItem] = {}
        self.new_arc = ArcItem()  # the one that is being drawn
        self.new_arc.emphasis = Emphasis.CHOSEN
        self.new_arc.setZValue(5)
        self.new_arc.hide()
        self.addItem(self.new_arc)
        self.chosen: NodeItem | None = None
        self.chosen_arc: Edge | None = None
        self.pointed_arc: Edge | None = None
        self.connection: Connection | None = None
        self._zoom = 1.0

    @property
    def positions(self) -> Positions:
        return tuple((node.name, (node.x(), node.y())) for node in self.nodes)

    @property
    def bounds(self) -> QRectF:
        """What it takes at any level of detail, with room for the arcs that go round the outermost nodes."""
        whole = QRectF()
        for node in self.nodes:
            whole = whole.united(node.rect.translated(node.pos()))
        whole.adjust(-_MARGIN, -_MARGIN / 2, _MARGIN, _MARGIN / 2)
        for arc in self.arcs.values():
            whole = whole.united(arc.curve.boundingRect().adjusted(-1, -1, 1, 1))
        return whole

    def names_of(self, edge: Edge) -> Arc:
        return self.nodes[edge[0]].name, self.nodes[edge[1]].name

    def show_nodes(self, nodes: Sequence[NodeWithValues]) -> bool:
        """Return whether the variables are others than before, in which case they must be placed, and get arcs."""
        if [item.node.variable for item in self.nodes] == [node.variable for node in nodes]:
            for item, node in zip(self.nodes, nodes, strict=True):
                item.node = node
            return False
        for item in self.nodes:
            self.removeItem(item)
        self.nodes = [NodeItem(column, node) for column, node in enumerate(nodes)]
        self.chosen = self.chosen_arc = self.connection = None
        for item in self.nodes:
            item.zoom = self._zoom
            self.addItem(item)
        return True

    def place_nodes(self, diagram: Diagram[Node], positions: Positions, room: Point) -> None:
        """The arcs are taken away, until `show_arcs`."""
        given = dict(positions)
        placed = {node.column: given[node.name] for node in self.nodes if node.name in given}
        sizes = [(node.rect.width(), node.rect.height()) for node in self.nodes]
        for node, centre in zip(self.nodes, graph_layout.arranged(diagram.parents, sizes, placed, room), strict=True):
            node.setPos(*centre)
        for arc in self.arcs.values():
            self.removeItem(arc)
        self.arcs = {}

    def show_arcs(self, diagram: Diagram[Node], reversible: Collection[Edge]) -> None:
        self.arcs = {edge: ArcItem(edge in reversible) for edge in diagram.arcs}
        for arc in self.arcs.values():
            arc.zoom = self._zoom
            self.addItem(arc)
        if self.chosen_arc not in self.arcs:
            self.chosen_arc = None
        self._route(diagram.arcs)

    def show_beliefs(self, beliefs: Sequence[Array] | None) -> None:
        for node in self.nodes:
            is_defined = beliefs is not None and not np.isnan(beliefs[node.column]).any()  # unlike an unlearned one's
            node.beliefs, node.is_stale = beliefs[node.column] if beliefs and is_defined else None, False
        self.update()

    def show_explanation(self, codes: Mapping[int, int]) -> None:
        for node in self.nodes:
            node.explained = codes.get(node.column)
        self.update()

    def dim_beliefs(self) -> None:
        for node in self.nodes:
            node.is_stale = True
        self.update()

    def set_zoom(self, zoom: float) -> None:
        """The nodes change shape with the level of detail, and then the arcs are routed again."""
        self._zoom, before = zoom, [node.frame for node in self.nodes]
        items: list[NodeItem | ArcItem] = [*self.nodes, *self.arcs.values(), self.new_arc]
        for item in items:
            item.zoom = zoom
        if before != [node.frame for node in self.nodes]:
            self._route(list(self.arcs))

    def emphasise(self, with_choice: bool = True) -> None:
        """Bring out the path that is explained and, unless this is for a picture, what is chosen."""
        path = self.connection
        chosen = self.chosen if with_choice else None
        for node in self.nodes:
            node.is_chosen = node is chosen and self.chosen_arc is None
            node.is_blocker = path is not None and node.column == path.blocked_at
        for edge, arc in self.arcs.items():
            if with_choice and edge == self.chosen_arc:
                arc.emphasise(Emphasis.CHOSEN)
            elif path and edge in path.arcs:
                arc.emphasise(Emphasis.BLOCKED if path.is_independent else Emphasis.OPEN)
            elif edge == self.pointed_arc or (chosen and chosen.column in edge):
                arc.emphasise(Emphasis.NEAR)
            else:
                arc.emphasise(Emphasis.NONE)
        self.update()

    def node_at(self, point: QPointF, other_than: NodeItem | None = None) -> NodeItem | None:
        return next((node for node in self.nodes if node is not other_than and node.frame.contains(point)), None)

    def arc_at(self, point: QPointF) -> Edge | None:
        near = ((edge, arc) for edge, arc in self.arcs.items() if arc.boundingRect().contains(point))
        return next((edge for edge, arc in near if arc.is_at(point)), None)

    def arcs_at(self, node: NodeItem) -> list[Edge]:
        return [edge for edge in self.arcs if node.column in edge]

    def move(self, node: NodeItem, centre: QPointF) -> None:
        """Move a node, and route again the arcs that are near where it was or where it is now."""
        if centre != node.pos():
            before = node.frame
            node.setPos(centre)
            touched = before.united(node.frame).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
            self._route([edge for edge, arc in self.arcs.items() if arc.curve.intersects(touched)])

    def settle(self, node: NodeItem, steps: Sequence[Point]) -> None:
        """Move a node by one of the steps, as often as it takes to be clear of the others."""
        centres = np.array([(each.x(), each.y()) for each in self.nodes])
        sizes = np.array([(each.rect.width(), each.rect.height()) for each in self.nodes])
        x, y = graph_layout.free_place(centres, sizes, node.column, steps)
        node.setPos(x, y)
        self._route(list(self.arcs))

    def draw_new_arc(self, source: NodeItem, target: NodeItem | QPointF) -> None:
        end = target.outline if isinstance(target, NodeItem) else arc_paths.NodeFrame(target.x(), target.y())
        self.new_arc.follow(arc_paths.direct(source.outline, end))
        self.new_arc.setVisible(not source.outline.contains(*end.centre))

    def to_picture(self) -> Picture:
        return Picture("Bayesian network", self._picture_size(), self._paint)

    def _picture_size(self) -> QSize:
        return self.bounds.size().toSize().expandedTo(_LEAST_PICTURE)

    def _paint(self, painter: QPainter, target: QRectF) -> None:
        """Paint every value, in the light colours and with nothing chosen, as it should look on paper."""
        zoom, source = self._zoom, QRectF(QPointF(), self._picture_size().toSizeF())
        source.moveCenter(self.bounds.center())
        for node in self.nodes:
            node.lit_row, node.is_pointed_at = None, False
        self.set_zoom(1)
        self.emphasise(with_choice=False)
        with theme.on_paper():
            painter.fillRect(target, QColor(theme.colours().surface))
            self.render(painter, target, source)
        self.set_zoom(zoom)
        self.emphasise()

    def _route(self, edges: Sequence[Edge]) -> None:
        for edge, path in arc_paths.routed([node.outline for node in self.nodes], edges).items():
            self.arcs[edge].follow(path)
