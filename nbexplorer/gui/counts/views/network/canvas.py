"""What the mouse and the keys do to the picture of a network. The canvas only asks for changes, by its signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.clicks import Mark
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.views.network.nodes import DETAILED, NodeItem
from nbexplorer.gui.counts.views.network.zooming import ZOOM_STEP, ZoomingView
from nbexplorer.present.diagram import Edge

T = TypeVar("T")
Key = Qt.Key
EITHER_WAY = "Hollow arrowheads: the data can't tell the direction."

_DIRECTIONS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_STEP = 20  # of a node that is moved by keyboard
_DOT_REACH = 9  # pixels
_MOST_IN_MENU = 100  # values
_VARIABLE_KEYS = (
    "Arrow keys choose a variable, and with Shift move it. "
    "V chooses a value, and Space picks it. Q asks, T types in the table, A adds an arc, and E chooses one."
)


class _Drag(Enum):
    PAN = auto()
    MOVE = auto()
    ARC = auto()


@dataclass
class _Press:
    """The mouse button is down."""

    drag: _Drag  # what moving the mouse does
    at: QPoint
    node: NodeItem | None
    home: QPointF  # where the node was
    has_moved: bool = False


class Canvas(ZoomingView):
    arc_drawn = Signal(int, int)  # source and target
    deletion_asked = Signal()  # of the chosen arc
    reversal_asked = Signal()
    moved = Signal(bool)  # whether by keyboard
    picked = Signal(int, int, bool)  # column, code, and whether to rule it out
    asked = Signal(int, bool)  # column, and whether beside what is asked already
    table_wanted = Signal(int)  # to type in
    choice_changed = Signal()
    said = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Network graph")
        self.setAccessibleDescription(_VARIABLE_KEYS)
        self.setMouseTracking(True)
        self._press: _Press | None = None
        self._source: NodeItem | None = None  # of the arc that is being drawn by keyboard
        self.values_menu = QMenu(self)

    def choose(self, node: NodeItem | None, arc: Edge | None = None) -> None:
        """Choose a variable, an arc or neither, and say what the keys can do with it."""
        picture = self.picture
        picture.chosen, picture.chosen_arc = node, arc
        self._light(None, None)
        picture.emphasise()
        if self._source and node:
            picture.draw_new_arc(self._source, node)
            self._say(f"An arc from {self._source.name}: choose its end with the arrow keys, then Enter. Esc cancels.")
        elif arc:
            self._say(f"{arc_edits.written(picture.names_of(arc))}: R reverses it, Delete removes it.")
        elif node:
            self.setAccessibleDescription(f"{node.describe()}\n{_VARIABLE_KEYS}")
            self.said.emit(_VARIABLE_KEYS)
        self.choice_changed.emit()

    def stop_drawing(self) -> None:
        """Give up any drag, and any arc that is half drawn."""
        press, self._press, self._source = self._press, None, None
        if press and press.node:
            self.picture.move(press.node, press.home)
        self.picture.new_arc.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.stop_drawing()
        at = event.position().toPoint()
        if event.button() is Qt.MouseButton.MiddleButton:
            self._press = _Press(_Drag.PAN, at, None, QPointF())
        elif event.button() is not Qt.MouseButton.LeftButton:
            return
        elif node := self._dot_at(at):
            self._press = _Press(_Drag.ARC, at, node, node.pos())
        elif node := self.picture.node_at(self.mapToScene(at)):
            self._press = _Press(_Drag.MOVE, at, node, node.pos())
        else:
            self._press = _Press(_Drag.PAN, at, None, QPointF())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        node = self.picture.node_at(self.scene_point(event.position()))
        if node and self.zoom < DETAILED:
            self.look_closely_at(node)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, at, picture = self._press, event.position().toPoint(), self.picture
        if press is None:
            self._hover(at)
            return
        press.has_moved = press.has_moved or (at - press.at).manhattanLength() >= QApplication.startDragDistance()
        if not press.has_moved:
            return
        if press.node is None:
            self.pan_by(at - press.at)
            press.at = at
            return
        point = self.mapToScene(at)
        target = picture.node_at(point, other_than=press.node)
        if target or press.drag is _Drag.ARC:  # a variable that is dropped on another makes an arc too
            picture.move(press.node, press.home)
            picture.draw_new_arc(press.node, target or point)
        else:
            picture.new_arc.hide()
            picture.move(press.node, QPointF((press.home + point - self.mapToScene(press.at)).toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press, picture = self._press, None, self.picture
        if press is None:
            return
        picture.new_arc.hide()
        point, node = self.scene_point(event.position()), press.node
        if not press.has_moved:
            self._click(point, node, _has_shift(event))
        elif node and (target := picture.node_at(point, other_than=node)):
            picture.move(node, press.home)
            self.arc_drawn.emit(node.column, target.column)
        elif node and press.drag is _Drag.MOVE:
            picture.settle(node, [(4 * across, 4 * down) for across, down in _DIRECTIONS.values()])
            self.moved.emit(False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_keyboard = event.reason() is QContextMenuEvent.Reason.Keyboard
        if node := self.picture.chosen if is_by_keyboard else self.picture.node_at(self.mapToScene(event.pos())):
            self._offer_values(node)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), widgets.tooltip(self.tip_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def tip_at(self, at: QPoint) -> str:
        picture, point = self.picture, self.mapToScene(at)
        if self._dot_at(at):
            return "Drag onto another variable to add an arc"
        if node := picture.node_at(point):
            if node.has_tag_at(point):
                return f"Ask about {node.name}. With Shift, ask about it together with the others."
            how = "Click a value to give it, and Shift-click to rule it out."
            from_afar = "Click its bar, or right-click, to give a value. Double-click its name to see it closely."
            return f"{node.describe()}\n{how if self.zoom >= DETAILED else from_afar}"
        if edge := picture.arc_at(point):
            written = arc_edits.written(picture.names_of(edge))
            return f"{written}\n{EITHER_WAY}" if picture.arcs[edge].is_hollow else written
        return "Drag one variable onto another to add an arc.\nDrag here to pan, and turn the wheel to zoom."

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        is_by_keyboard = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if is_by_keyboard and self.picture.nodes and not self.picture.chosen_arc:
            self.choose(self.picture.chosen or self._top_node())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, picture = event.key(), self.picture
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:  # those keys are the window's
            event.ignore()
        elif key in (Key.Key_Plus, Key.Key_Equal):
            self.zoom_by(ZOOM_STEP)
        elif key == Key.Key_Minus:
            self.zoom_by(1 / ZOOM_STEP)
        elif key == Key.Key_0:
            self.fit()
        elif key == Key.Key_Escape:
            self.stop_drawing()
            self.choose(None)
        elif key in (Key.Key_Delete, Key.Key_Backspace) and picture.chosen_arc:
            self.deletion_asked.emit()
        elif key == Key.Key_R and picture.chosen_arc:
            self.reversal_asked.emit()
        elif picture.chosen:
            self._press_key_on(picture.chosen, event)
        elif key in _DIRECTIONS:
            self._go_to(self._top_node())
        else:
            event.ignore()

    def _press_key_on(self, node: NodeItem, event: QKeyEvent) -> None:
        key, shift = event.key(), _has_shift(event)
        if key in _DIRECTIONS and shift:
            self._nudge(node, *_DIRECTIONS[Key(key)])
        elif key in _DIRECTIONS:
            self._go_to(self._neighbour(node, *_DIRECTIONS[Key(key)]))
        elif key in (Key.Key_A, Key.Key_Return, Key.Key_Enter):
            self._start_or_end_arc(node)
        elif key == Key.Key_E and (arcs := self.picture.arcs_at(node)):
            self.stop_drawing()
            self.choose(node, _after(self.picture.chosen_arc, arcs, shift))
        elif key == Key.Key_V:
            row = _after(node.lit_row, range(len(node.node.codes)), shift)
            self.look_closely_at(node)
            self._light(node, row)
            value = node.node.variable.values[node.node.codes[row]]
            self._say(f"{node.name} = {value}: Space picks it, Shift+Space rules it out.")
        elif key == Key.Key_Q:
            self.asked.emit(node.column, shift)
        elif key == Key.Key_T:
            self.table_wanted.emit(node.column)
        elif key == Key.Key_Space and node.lit_row is not None:
            self.picked.emit(node.column, node.node.codes[node.lit_row], shift)
        elif key == Key.Key_Space:
            self._offer_values(node)
        else:
            event.ignore()

    def _start_or_end_arc(self, node: NodeItem) -> None:
        source = self._source
        self.stop_drawing()
        if source is None:
            self._source = node
        self.choose(node)
        if source and source is not node:
            self.arc_drawn.emit(source.column, node.column)

    def _nudge(self, node: NodeItem, across: int, down: int) -> None:
        step = (across * _STEP, down * _STEP)
        node.moveBy(*step)
        self.picture.settle(node, [step])
        self.moved.emit(True)
        self.reveal(node)

    def _go_to(self, node: NodeItem) -> None:
        self.choose(node)
        self.reveal(node)

    def _top_node(self) -> NodeItem:
        return min(self.picture.nodes, key=lambda node: (node.frame.top(), node.x()))

    def _neighbour(self, node: NodeItem, across: int, down: int) -> NodeItem:
        """Return the nearest node in a direction. Left and right keep to the row, and up and down go to the next."""
        distances = {}
        for other in self.picture.nodes:
            dx, dy = other.x() - node.x(), other.frame.top() - node.frame.top()
            ahead, aside = dx * across + dy * down, abs(dx * down + dy * across)
            if ahead > 0:
                distances[other.column] = ahead + (4 if across else 0.5) * aside
        return self.picture.nodes[min(distances, key=distances.__getitem__, default=node.column)]

    def _click(self, point: QPointF, node: NodeItem | None, shift: bool) -> None:
        row = node.row_at(point) if node else None
        if node and row is not None:
            self.picked.emit(node.column, node.node.codes[row], shift)
        elif node and node.has_tag_at(point):
            self.choose(node)
            self.asked.emit(node.column, shift)
        elif node and node.has_unlisted_values_at(point):
            self._offer_values(node)
        else:
            self.choose(node, None if node else self.picture.arc_at(point))

    def _offer_values(self, node: NodeItem) -> None:
        """Open a menu of the variable's values, with their beliefs, under its node."""
        menu, values = self.values_menu, node.node.variable.values
        self.choose(node)
        menu.clear()
        for code, value in enumerate(values[:_MOST_IN_MENU]):
            give = partial(self.picked.emit, node.column, code, False)
            tick = widgets.action(menu, f"{widgets.menu_text(value)}\t{node.belief(code)}", give)
            tick.setCheckable(True)
            tick.setChecked(node.node.marks[code] is Mark.OBSERVED)
        if len(values) > _MOST_IN_MENU:
            menu.addAction("Type any other value in the query").setEnabled(False)
        menu.addSeparator()
        widgets.action(menu, f"Ask About {widgets.menu_text(node.name)}", partial(self.asked.emit, node.column, False))
        menu.popup(self.viewport().mapToGlobal(self.mapFromScene(node.frame.bottomLeft())))

    def _dot_at(self, at: QPoint) -> NodeItem | None:
        point = self.mapToScene(at)
        for node in self.picture.nodes:
            reach = min(_DOT_REACH / self.zoom, node.frame.height() / 3)
            if QLineF(node.dot, point).length() <= reach:
                return node
        return None

    def _hover(self, at: QPoint | None) -> None:
        picture, dot, node, row, arc, is_on_link = self.picture, None, None, None, None, False
        if at is not None:
            point, dot = self.mapToScene(at), self._dot_at(at)
            node = dot or picture.node_at(point)
            row = node.row_at(point) if node and not dot else None
            arc = None if node else picture.arc_at(point)
            is_on_link = node is not None and (node.has_tag_at(point) or node.has_unlisted_values_at(point))
        if dot:
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        elif arc or is_on_link or row is not None:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if node else Qt.CursorShape.ArrowCursor)
        if arc != picture.pointed_arc:
            picture.pointed_arc = arc
            picture.emphasise()
        self._light(node, row)

    def _light(self, node: NodeItem | None, row: int | None) -> None:
        """Show the dot of one node, and light up one of its values."""
        for each in self.picture.nodes:
            wanted = (True, row) if each is node else (False, None)
            if (each.is_pointed_at, each.lit_row) != wanted:
                each.is_pointed_at, each.lit_row = wanted
                each.update()

    def _say(self, text: str) -> None:
        self.setAccessibleDescription(text)
        self.said.emit(text)


def _has_shift(event: QKeyEvent | QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def _after(current: T | None, items: Sequence[T], backwards: bool) -> T:
    """Return the next item, going round at the end."""
    items = items[::-1] if backwards else items
    return items[(items.index(current) + 1) % len(items)] if current in items else items[0]
