"""The current question in natural frequencies: a tree of whole numbers, beside an icon array of the cases that fit."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from nbexplorer.core.analysis.natural_frequencies import Branch, Frequencies, frequencies
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.evidence import frequencies_caption, icon_counts

_MOST_ICONS = 1_500
_LARGEST_ICON, _SMALLEST_FIGURE = 34, 12  # smaller icons are dots
_NODE_HEIGHT, _TWO_LINES = 42, 32  # at most; and the least at which a label goes under its count
_LINK = 18  # the width left between two levels of the tree
_TEXT_LINE = 18


@dataclass(frozen=True)
class _Node:
    branch: Branch
    rect: QRectF
    parent: QRectF | None = None
    colour: QColor | None = None  # its group's, if it lies on the path of the evidence


class FrequencyPicture(Plot):
    """It follows the document by itself while it is in sight."""

    described = Signal(str)  # the picture in words, or "" when there is no picture

    def __init__(self, document: Document) -> None:
        super().__init__("Natural frequencies")
        self._nodes: list[_Node] = []
        self._array = QRectF()
        Live(self, document, lambda s: partial(frequencies, s.chosen_model, s.query), self._show, self._blank)

    def draw(self) -> None:
        found = self.found
        self.title = f"Out of {found.population:,} cases"
        self.legend = [(group.label, _colour(place)) for place, group in enumerate(found.groups)]
        self.frame((0, 1), (-1, 0), [], [], right=4)
        area = self.area.adjusted(-12, 2, 0, 0)
        root = Branch("cases", found.population, found.groups)
        tree = QRectF(area.left(), area.top(), area.width() * (0.7 if root.depth > 3 else 0.6), area.height())
        self._array = area.adjusted(tree.width() + _LINK, 0, 0, 0)
        self._lay_out_tree(root, tree)
        self.spots = [
            (self._in_units(node.rect), f"{node.branch.label}: {node.branch.count:,}") for node in self._nodes[1:]
        ]

    def paint_behind(self, painter: QPainter) -> None:
        for node in self._nodes:
            _paint_link(painter, node)
        for node in self._nodes:
            _paint_node(painter, node)
        self._paint_array(painter)

    def _show(self, found: Frequencies) -> None:
        self.found = found
        self.redraw()
        self.described.emit(frequencies_caption(found))

    def _blank(self, reason: str) -> None:
        self.show_message(reason)
        self.described.emit("")

    def _lay_out_tree(self, root: Branch, area: QRectF) -> None:
        """Each leaf gets a band of the height, and any other node is centred on the bands of its leaves."""
        band = area.height() / root.leaf_count
        root_width = painting.width(f"{root.count:,}", theme.font(13, bold=True, tabular=True)) + 18
        step = (area.width() - root_width) / (root.depth - 1)
        root_rect = QRectF(area.left(), area.center().y() - _NODE_HEIGHT / 2, root_width, _NODE_HEIGHT)
        self._nodes = [_Node(root, root_rect)]

        def place(branch: Branch, top: float, parent: QRectF, colour: QColor | None) -> None:
            height = min(_NODE_HEIGHT, branch.leaf_count * band - 3)
            middle = top + branch.leaf_count * band / 2
            rect = QRectF(parent.right() + _LINK, middle - height / 2, step - _LINK, height)
            if height < _TWO_LINES and not branch.branches:  # its one line needs all the width there is
                rect.setRight(area.right())
            self._nodes.append(_Node(branch, rect, parent, colour))
            if branch.branches:
                having, lacking = branch.branches
                place(having, top, rect, colour)
                place(lacking, top + having.leaf_count * band, rect, None)

        top = area.top()
        for number, group in enumerate(root.branches):
            place(group, top, root_rect, _colour(number))
            top += group.leaf_count * band

    def _in_units(self, rect: QRectF) -> QRectF:
        """Return a place on screen in the plot's own coordinates, which run from 0 to 1 across and to −1 down."""
        area = self.area
        left, bottom = (rect.left() - area.left()) / area.width(), (area.top() - rect.bottom()) / area.height()
        return QRectF(left, bottom, rect.width() / area.width(), rect.height() / area.height())

    def _paint_array(self, painter: QPainter) -> None:
        found, area, muted = self.found, self._array, theme.colours().muted
        each, icons = icon_counts(found, _MOST_ICONS)
        heading = f"The {sum(found.fitting):,} with {found.evidence}" if found.evidence else "All of them"
        lines = painting.wrapped(heading, theme.font(12), area.width())[:3]
        if each > 1:
            lines.append(f"One dot is {each:,} cases")
        for number, line in enumerate(lines):
            place = QRectF(area.left(), area.top() + number * _TEXT_LINE, area.width(), _TEXT_LINE)
            painting.text(painter, place, line, theme.font(12), muted)
        area = area.adjusted(0, len(lines) * _TEXT_LINE + 4, 0, 0)

        across = max(1, math.ceil(area.width() / _LARGEST_ICON))
        while math.ceil(sum(icons) / across) * area.width() / across > max(1, area.height()):
            across += 1
        size, start = area.width() / across, 0
        for number, count in enumerate(icons):
            shapes = QPainterPath()
            for row, column in (divmod(at, across) for at in range(start, start + count)):
                cell = QRectF(area.left() + column * size, area.top() + row * size, size, size)
                _add_icon(shapes, cell, as_figure=each == 1 and size >= _SMALLEST_FIGURE)
            painter.fillPath(shapes, _colour(number))
            start += count


def _colour(group: int) -> QColor:
    """The first group is the one asked about, and often the smallest, so it gets the stronger of the first colours."""
    mild, strong, *rest = theme.colours().others
    return QColor([strong, mild, *rest][group])


def _add_icon(shapes: QPainterPath, cell: QRectF, as_figure: bool) -> None:
    size, middle = cell.width(), cell.center().x()
    if as_figure:
        shapes.addEllipse(QPointF(middle, cell.top() + 0.24 * size), 0.16 * size, 0.16 * size)
        body = QRectF(middle - 0.27 * size, cell.top() + 0.44 * size, 0.54 * size, 0.44 * size)
        shapes.addRoundedRect(body, 0.18 * size, 0.18 * size)
    else:
        shapes.addEllipse(cell.center(), 0.38 * size, 0.38 * size)


def _paint_link(painter: QPainter, node: _Node) -> None:
    if node.parent is None:
        return
    start, end = (
        QPointF(node.parent.right(), node.parent.center().y()),
        QPointF(node.rect.left(), node.rect.center().y()),
    )
    middle = (start.x() + end.x()) / 2
    link = QPainterPath(start)
    link.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
    painter.strokePath(link, QPen(node.colour or QColor(theme.colours().outline), 1.5))


def _paint_node(painter: QPainter, node: _Node) -> None:
    colours, branch = theme.colours(), node.branch
    if node.colour is None:
        painting.box(painter, node.rect, 6, colours.raised, colours.border)
    elif branch.branches:
        painting.box(painter, node.rect, 6, None, node.colour)
    else:
        painting.box(painter, node.rect, 6, theme.wash(node.colour.name(), 0.18), node.colour, 2)

    count, font = f"{branch.count:,}", theme.font(13, bold=True, tabular=True)
    inner = node.rect.adjusted(8, 0, -6, 0)
    if inner.height() >= _TWO_LINES:
        count_place = QRectF(inner.left(), inner.center().y() - 16, inner.width(), 17)
        label_place = count_place.translated(0, 15)
    else:
        count_place, label_place = inner, inner.adjusted(painting.width(count, font) + 5, 0, 0, 0)
    is_passed_over = node.colour is None and node.parent is not None
    painting.text(painter, count_place, count, font, colours.muted if is_passed_over else colours.text)
    label = branch.label
    if painting.width(label, theme.font(11)) > label_place.width():
        label = branch.value or label
    painting.text(painter, label_place, label, theme.font(11), colours.muted, elide=Qt.TextElideMode.ElideMiddle)
