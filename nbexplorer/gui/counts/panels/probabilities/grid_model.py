"""The tables of probabilities as Qt's item views want them, and how their cells look."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nbexplorer.core.study.entry_edits import Cell
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import SpreadsheetModel
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.present.probability_lines import HEADING, SIGNS, ProbabilityLines

_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
PADDING = 10
LINE_HEIGHT = 25


class ProbabilitiesModel(SpreadsheetModel):
    def __init__(self, lines: ProbabilityLines) -> None:
        super().__init__()
        self.lines = lines
        self.lit_cells: list[Cell] = []
        self.has_names_above = False  # whether the grid writes each row's name over its numbers, and not beside them

    def show(self, lines: ProbabilityLines) -> None:
        self.lit_cells = []
        if (lines.headings, lines.height, lines.width) == (self.lines.headings, self.lines.height, self.lines.width):
            self.lines = lines
            self.dataChanged.emit(self.index(0, 0), self.index(lines.height - 1, lines.width - 1))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.lines.height

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.lines.width

    def flags(self, index: Index) -> Qt.ItemFlag:
        line, column = index.row(), index.column()
        is_row_name = column == 0 and (self.lines.locate(line)[1] != HEADING or self.lines.only is not None)
        if is_row_name or not self.lines.exists(line, column):
            return _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        return super().flags(index)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        lines, line, column = self.lines, index.row(), index.column()
        if role == _Role.DisplayRole:
            return lines.text(line, column)
        if role == _Role.EditRole:
            variable, row = lines.locate(line)
            return lines.network.names[variable] if (row, column) == (HEADING, 0) else lines.exact_text(line, column)
        if role == _Role.ToolTipRole and lines.exists(line, column):
            return widgets.tooltip(lines.about(line, column))
        if role == _Role.AccessibleDescriptionRole and lines.exists(line, column):
            return lines.about(line, column)
        return None


class ProbabilityCells(QStyledItemDelegate):
    """Paints every cell but the tables' titles, which may be wider than a cell. A heading has a gap above it."""

    def __init__(self, parent: QWidget, model: ProbabilitiesModel) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lines, line, column = self._model.lines, index.row(), index.column()
        variable, row = lines.locate(line)
        colours, rect = theme.colours(), _without_gap(QRectF(option.rect))
        is_lit = (variable, row, column - 1) in self._model.lit_cells
        if any(cell[:2] == (variable, row) for cell in self._model.lit_cells):
            painter.fillRect(rect, colours.highlight)
        elif option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colours.selection)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), theme.wash(colours.border, 0.55))

        text = lines.text(line, column)
        if column == 0 and (row != HEADING or lines.only is not None) and not self._model.has_names_above:
            inner = rect.adjusted(PADDING, 0, 0, 0)
            font = theme.font(12) if row == HEADING else theme.font()
            painting.text(painter, inner, text, font, colours.muted, elide=Qt.TextElideMode.ElideMiddle)
        elif column:
            inner = rect.adjusted(2, 0, -PADDING, 0)
            is_filled_in = column == lines.network.sizes[variable] and not is_lit
            font = theme.font(12) if row == HEADING else theme.font(13, bold=is_lit, tabular=True)
            colour = colours.muted if row == HEADING or is_filled_in else colours.text
            if sign := SIGNS.get(lines.mark(line, column)):
                margin = QRectF(inner.right() + 1, rect.top(), PADDING, rect.height())
                painting.text(painter, margin, sign, theme.font(12, bold=True), colours.accent)
            painting.text(painter, inner, text, font, colour, painting.RIGHT)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painting.box(painter, rect.adjusted(0, 0, -1, -1), 0, None, colours.accent)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAlignment(painting.RIGHT if index.column() else painting.LEFT)
        editor.setAccessibleName("Probability" if self._model.lines.cell(index.row(), index.column()) else "Name")
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Typing the number that is there already is an edit too, since it clears the entry's mark."""
        line, column = index.row(), index.column()
        if isinstance(editor, QLineEdit) and editor.isModified() and self._model.lines.mark(line, column) in SIGNS:
            self._model.typed.emit(line, column, editor.text())
        else:
            super().setModelData(editor, model, index)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(_without_gap(QRectF(option.rect)).toRect())


def _without_gap(cell: QRectF) -> QRectF:
    return QRectF(cell.left(), cell.bottom() - LINE_HEIGHT, cell.width(), LINE_HEIGHT)
