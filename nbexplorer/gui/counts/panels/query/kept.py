"""The kept queries, answered afresh as the data changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nbexplorer.core.models import REGISTRY
from nbexplorer.core.query.syntax import Query
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.tables import Index
from nbexplorer.present.answers import summarise_each
from nbexplorer.present.summary import Summary

_ROW_HEIGHT = 38
_CROSS = 24  # the width of the button that removes a row
_ANSWERS = Qt.ItemDataRole.UserRole  # a model's key and its answer, for each; or the reason for having none


class KeptList(QListWidget):
    lengthened = Signal()  # by a query that the user has just kept

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setUniformItemSizes(True)
        self.setObjectName("kept")
        self.setAccessibleName("Kept queries")
        self.setAccessibleDescription("Enter asks a query again; Delete removes it.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_RowPainter(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # it scrolls with the panel
        self.setFixedHeight(1)
        self._document = document
        self._awaits_row = False  # for a query just kept, which is drawn only once the worker has it
        Live(
            self,
            document,
            lambda study: partial(summarise_each, study.models, study.kept, study.model),
            self._draw,
            self._blank,
        )

    def keep(self) -> None:
        study = self._document.study
        if not study.query.is_blank and study.query not in study.kept:
            self._awaits_row = True
            self._document.apply("keep query", replace(study, kept=(*study.kept, study.query)))

    def answers(self, row: int) -> list[str]:
        found = self.item(row).data(_ANSWERS)
        return [found] if isinstance(found, str) else [answer for _, answer in found]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            event.setAccepted(event.matches(QKeySequence.StandardKey.Delete))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.currentRow() >= 0 and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self.currentRow())
        elif self.currentRow() >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._recall(self.currentRow())
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        row = self.indexAt(event.position().toPoint()).row()
        if row >= 0 and event.button() is Qt.MouseButton.LeftButton:
            if event.position().x() > self.viewport().width() - _CROSS:
                self._remove(row)
            else:
                self._recall(row)

    def _remove(self, row: int) -> None:
        study = self._document.study
        self._document.apply("remove kept query", replace(study, kept=study.kept[:row] + study.kept[row + 1 :]))

    def _recall(self, row: int) -> None:
        study = self._document.study
        self._document.attempt(lambda: self._document.apply("ask kept query", study.asking(study.kept[row])))

    def _blank(self, reason: str) -> None:
        self._draw([(query, reason) for query in self._document.study.kept])

    def _draw(self, results: Sequence[tuple[Query, dict[str, Summary] | str]]) -> None:
        while self.count() > len(results):
            self.takeItem(self.count() - 1)
        for row, (query, result) in enumerate(results):
            if row == self.count():
                self.addItem(QListWidgetItem())
            headlines: str | list[list[str]]
            if isinstance(result, str):
                headlines, details = result, [result]
            else:
                headlines = [[key, each.alone] for key, each in result.items()]
                details = [f"{REGISTRY[key].title}: {each.in_full}" for key, each in result.items()]
            item, in_full = self.item(row), "\n".join([str(query)[:500], *details])
            item.setText(str(query))
            with QSignalBlocker(self.model()):  # or the list would lay itself out, and be painted a frame late
                item.setData(_ANSWERS, headlines)
                item.setData(Qt.ItemDataRole.AccessibleTextRole, in_full)
                item.setToolTip(widgets.tooltip(in_full))
        self.viewport().update()
        self.setFixedHeight(max(1, _ROW_HEIGHT * self.count()))
        if self._awaits_row:
            self._awaits_row = False
            self.lengthened.emit()


class _RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect = theme.colours(), QRectF(option.rect)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        first = QRectF(rect.left() + 4, rect.top() + 3, rect.width() - 8, 16)
        second = first.translated(0, 16)
        if focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painting.box(painter, rect, 5, theme.wash(colours.accent, 0.07), colours.accent if focused else None)
            cross = QRectF(rect.right() - _CROSS, rect.top(), _CROSS, rect.height())
            painting.text(painter, cross, "×", theme.font(15), colours.muted, painting.CENTRE)
            first.setRight(cross.left())
        painting.text(painter, first, index.data()[:200], theme.font(12))
        headlines = index.data(_ANSWERS)
        if isinstance(headlines, str):
            painting.text(painter, second, headlines, theme.font(12), colours.muted)
            return
        for (key, headline), cell in zip(headlines, _cells(second, len(headlines)), strict=True):
            font = theme.font(12, bold=True)
            while "; " in headline and painting.width(headline, font) > cell.width():  # whole values, not half a number
                headline = headline.rpartition("; ")[0]
            painting.text(painter, cell, headline, font, theme.model_colour(key, text=True))


class KeptHeadings(QWidget):
    """The models' names, over their answers in the list."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setFixedHeight(15)
        self.titles: list[str] = []
        document.changed.connect(self._refresh)

    def _refresh(self) -> None:
        study = self._document.study
        self.setVisible(bool(study.kept) and len(study.models) > 1)
        if (titles := [model.title for model in study.models.values()]) != self.titles:
            self.titles = titles
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        models, font = self._document.study.models.values(), theme.font(11)
        with painting.smooth(self) as painter:
            for model, cell in zip(models, _cells(QRectF(self.rect()).adjusted(4, 0, -4, 0), len(models)), strict=True):
                title = model.title if painting.width(model.title, font) <= cell.width() else model.short_title
                painting.text(painter, cell, title, font, theme.model_colour(model.key, text=True))


def _cells(line: QRectF, count: int) -> list[QRectF]:
    """Divide a line into a column for each model."""
    step = line.width() / count
    return [QRectF(line.left() + place * step, line.top(), step - 6, line.height()) for place in range(count)]
