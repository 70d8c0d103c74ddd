"""The workspaces' tables, set close so that a textbook's example fits on a slide."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.text.corpus import TEXT
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid import ProbabilitiesGrid
from nbexplorer.gui.counts.panels.table.grid import CountsGrid
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.panels.corpus.grid import CorpusGrid
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.gui.widgets.tables import CellPainter, Index, Table
from nbexplorer.present.sheet import Sheet

_TEXT_SIZE, _ROW_HEIGHT, _LINE_HEIGHT = 12, 20, 15
_MOST_CHARACTERS = 2_000  # more than a slide holds
_FEW_COLUMNS, _WIDEST_OF_MANY = 4, 80


def _set_close(table: Table) -> None:
    table.text_size = _TEXT_SIZE
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    table.horizontalHeader().setProperty("compact", True)


class LectureCounts(CountsGrid):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        _set_close(self)
        self._refresh()

    def fit_columns(self, samples: Sequence[Sequence[str]]) -> None:
        """Among many columns, cut one long heading short and not all of them."""
        super().fit_columns(samples)
        if len(samples) > _FEW_COLUMNS:
            widths = zip(self._widths, self._least, strict=True)
            self._widths = [max(least, min(width, _WIDEST_OF_MANY)) for width, least in widths]
            self._spread()

    def light_sources(self, fractions: Sequence[WorkedFraction]) -> None:
        rows = (fraction.rows(self._document.study.table) for fraction in fractions)
        self.light(reduce(np.logical_or, rows) if fractions else None)


class LectureProbabilities(ProbabilitiesGrid):
    def light_sources(self, fractions: Sequence[WorkedFraction]) -> None:
        boxes = [fraction.box for fraction in fractions if fraction.box]
        self._light_entry(boxes[0] if boxes else None)  # which brings the first into sight
        self._model.lit_cells = [cell for box in boxes for cell in self.lines.cells_of(box)]


class LectureSheet(SheetView):
    filled = Signal()  # so that it may want another width

    def __init__(self) -> None:
        super().__init__("The model's tables", compact=True, model=InOneInk())
        _set_close(self)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_sheet(self, sheet: Sheet | None) -> None:
        super().show_sheet(sheet)
        self.filled.emit()


class LectureCorpus(CorpusGrid):
    """Documents are wrapped, to be read whole. Only the rows in sight are measured."""

    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__(store)
        _set_close(self)
        self.setItemDelegateForColumn(TEXT, _WrappedText(self))
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        store.changed.connect(self._fit_rows)

    def lines_of(self, index: Index) -> list[str]:
        """Return a document's lines, as many as a slide holds. The last has all that is left."""
        most = max(1, self.viewport().height() // _LINE_HEIGHT - 1)
        text = " ".join(index.data(Qt.ItemDataRole.EditRole)[:_MOST_CHARACTERS].split()) or index.data()
        lines = painting.wrapped(text, theme.font(_TEXT_SIZE), max(20, self.columnWidth(TEXT) - 2 * self.padding))
        return lines if len(lines) <= most else [*lines[: most - 1], " ".join(lines[most - 1 :])]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        model, first = self.model(), max(0, self.rowAt(0))
        for row in range(first, min(model.rowCount(), first + self.height() // _ROW_HEIGHT + 1)):
            self.setRowHeight(row, _ROW_HEIGHT + _LINE_HEIGHT * (len(self.lines_of(model.index(row, TEXT))) - 1))


class _WrappedText(CellPainter):
    _table: LectureCorpus

    def paint_text(self, painter: QPainter, rect: QRectF, index: Index) -> None:
        font, colour = theme.font(_TEXT_SIZE), index.data(Qt.ItemDataRole.ForegroundRole)
        lines = self._table.lines_of(index)
        top = rect.center().y() - len(lines) * _LINE_HEIGHT / 2
        for at, line in enumerate(lines):
            painting.text(
                painter, QRectF(rect.left(), top + at * _LINE_HEIGHT, rect.width(), _LINE_HEIGHT), line, font, colour
            )
