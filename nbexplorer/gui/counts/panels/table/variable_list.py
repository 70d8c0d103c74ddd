"""The list of variables that records show in place of their rows."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.present.variables import VariableLine, lines_with_hidden, variable_lines

_Role = Qt.ItemDataRole
_HEIGHT, _BAR, _DOTS = 42, 56, 26  # of a line; the widths of its bar and of its menu button


class VariableList(QListView):
    picked = Signal(str)  # a variable, to be shown in the cross-tab
    menu_wanted = Signal(QPoint)  # for the current variable, at this place on the screen

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._lines = document, _Lines(self)
        self.current_name = ""  # which may be set before the lines come
        self.setObjectName("variables")
        self.setAccessibleName("Variables")
        self.setModel(self._lines)
        self.setItemDelegate(_LinePainter(self, self._lines))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        Live(self, document, _request, self._show, self._show_names)
        document.opened.connect(self.scrollToTop)

    @property
    def lines(self) -> Sequence[VariableLine]:
        return self._lines.lines

    def go_to(self, name: str) -> None:
        self.current_name = name
        for row, line in enumerate(self.lines):
            if line.name == name:
                self.setCurrentIndex(self._lines.index(row))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.current_name = self.lines[current.row()].name

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at = event.position().toPoint()
        if event.button() is Qt.MouseButton.LeftButton and self.indexAt(at).isValid():
            if at.x() > self.viewport().width() - _DOTS:
                self._ask_for_menu()
            else:
                self.picked.emit(self.current_name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._ask_for_menu()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentIndex().isValid():
            self.picked.emit(self.current_name)
        else:
            super().keyPressEvent(event)

    def _ask_for_menu(self) -> None:
        corner = self.visualRect(self.currentIndex()).bottomRight() - QPoint(_DOTS, 4)
        self.menu_wanted.emit(self.viewport().mapToGlobal(corner))

    def _show(self, lines: Sequence[VariableLine]) -> None:
        current, scrolled = self.current_name, self.verticalScrollBar().value()
        self._lines.show(lines, self._document.study.class_name)
        self.go_to(current)
        self.verticalScrollBar().setValue(scrolled)

    def _show_names(self, _reason: str) -> None:
        """Until the numbers come, the variables that are listed keep their places."""
        places = {line.name: place for place, line in enumerate(self.lines)}
        names = sorted(self._document.study.schema.names, key=lambda name: places.get(name, len(places)))
        self._show([VariableLine(name) for name in names])


def _request(study: Study) -> partial[list[VariableLine]]:
    if study.schema.hidden:
        return partial(lines_with_hidden, study.models)
    return partial(variable_lines, study.cases.table, study.class_name, study.settings.gaussian)


class _Lines(QAbstractListModel):
    lines: Sequence[VariableLine] = ()
    class_name = ""

    def show(self, lines: Sequence[VariableLine], class_name: str) -> None:
        self.beginResetModel()
        self.lines, self.class_name = lines, class_name
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        if role == _Role.DisplayRole:  # by which typing finds a variable
            return line.name
        if role == _Role.AccessibleDescriptionRole:
            return f"{'The class. ' if line.name == self.class_name else ''}{line.about}. {line.tip}"
        return widgets.tooltip(line.tip) if role == _Role.ToolTipRole else None


class _LinePainter(QStyledItemDelegate):
    def __init__(self, parent: QListView, lines: _Lines) -> None:
        super().__init__(parent)
        self._lines = lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, colours, rect = self._lines.lines[index.row()], theme.colours(), QRectF(option.rect)
        is_class, state = line.name == self._lines.class_name, QStyle.StateFlag
        is_selected, is_pointed_at = option.state & state.State_Selected, option.state & state.State_MouseOver
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected or is_pointed_at:
            outline = colours.accent if option.state & state.State_HasFocus else None
            painting.box(painter, rect, 6, colours.selection if is_selected else colours.raised, outline)
            dots = QRectF(rect.right() - _DOTS, rect.top(), _DOTS, _HEIGHT)
            painting.text(painter, dots, "•••", theme.font(10), colours.muted, painting.CENTRE)
        bar = QRectF(rect.right() - _DOTS - _BAR, rect.top() + 10, _BAR, 6)
        name = QRectF(rect.left() + 7, rect.top() + 4, bar.left() - rect.left() - 13, 18)
        text = f"{line.name} ★" if is_class else line.name
        painting.text(painter, name, text, elide=Qt.TextElideMode.ElideMiddle)
        about = QRectF(name.left(), name.bottom(), bar.right() - name.left(), 16)
        painting.text(painter, about, line.about, theme.font(12), colours.muted)
        if is_class:
            painting.text(
                painter, bar.adjusted(0, -6, 0, 6), "the class", theme.font(12), colours.muted, painting.RIGHT
            )
        elif line.link is not None:
            painting.box(painter, bar, 3, colours.sunken)
            painting.box(painter, QRectF(bar.left(), bar.top(), max(2, line.link * _BAR), 6), 3, colours.faint)
