"""A worked solution on screen. Its fractions can be pointed at, or reached with the arrow keys."""

from itertools import takewhile, zip_longest
from operator import eq

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from nbexplorer.core.explain.solution import Gap, Solution, Step, WorkedFraction
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.workspace.solution import typeset
from nbexplorer.gui.workspace.solution.typeset import POINTABLE, Piece, TypesetRow
from nbexplorer.io.export import solutions

_MARGIN = 12


class SolutionView(QAbstractScrollArea):
    pointed = Signal(object)  # a WorkedFraction, or None
    unfold_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Worked solution")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(90)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(20)
        self.solution = Solution("", "", ())
        self._rows: list[TypesetRow] = []
        self._width = 0  # that the rows were laid out for
        self.targets: list[Piece] = []  # what can be pointed at
        self._lit: Piece | None = None

    def show_solution(self, solution: Solution) -> None:
        self._light(None)
        self.solution = solution
        self.setAccessibleDescription(solutions.as_text(solution.folded()))
        self._lay_out()

    def show_message(self, message: str) -> None:
        self.show_solution(Solution("", "", (Step("", (), message),)))

    def centre_of(self, piece: Piece) -> QPointF:
        return piece.rect.center() + self._origin

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting.smooth(self.viewport()) as painter:
            painter.translate(self._origin)
            for row in self._rows_in_sight(self._rows):
                wanted = event.region().intersected(self._band_of(row)).boundingRect()
                if not wanted.isEmpty():
                    typeset.paint(painter, row, self._lit.token if self._lit else None, wanted.left() - 2 * _MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() == self._width:  # as when the scroll bar comes or goes
            self._fit_scroll_bar()
        else:
            self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position() - self._origin
        self._light(next((piece for piece in self.targets if piece.rect.contains(at)), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._activate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.targets:
            at = self.targets.index(self._lit) + step if self._lit in self.targets else 0
            self._reach(self.targets[at % len(self.targets)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # After a click the rows stay lit, so that the table can be scrolled to see them all.
        if event.type() is QEvent.Type.FocusOut or (event.type() is QEvent.Type.Leave and not self.hasFocus()):
            self._light(None)
        elif event.type() is QEvent.Type.FocusIn and self.targets and not self.underMouse():
            self._reach(self.targets[0])
        return super().event(event)

    @property
    def _origin(self) -> QPointF:
        return QPointF(_MARGIN, -self.verticalScrollBar().value())

    def _lay_out(self) -> None:
        self._width = self.width()
        before, self._rows = self._rows, typeset.lay_out(self.solution, self._width - 2 * _MARGIN)
        self.targets = [piece for row in self._rows for piece in row.pieces if isinstance(piece.token, POINTABLE)]
        self._fit_scroll_bar()
        nothing = TypesetRow(0, 0, ())
        for old, new in zip_longest(self._rows_in_sight(before), self._rows_in_sight(self._rows), fillvalue=nothing):
            # An edit changes the numbers, and leaves the words before them.
            alike = sum(takewhile(bool, map(eq, old.pieces, new.pieces))) if old.rules == new.rules else 0
            for row in (old, new):
                self.viewport().update(self._band_of(row, alike))

    def _rows_in_sight(self, rows: list[TypesetRow]) -> list[TypesetRow]:
        top, height = self.verticalScrollBar().value(), self.height()
        return [row for row in rows if top - row.height <= row.top <= top + height]

    def _band_of(self, row: TypesetRow, skipped: int = 0) -> QRect:
        """The row on screen or, without its first few pieces, from just left of the rest."""
        left = min((piece.rect.left() for piece in row.pieces[skipped:]), default=self.width()) if skipped else 0
        return QRectF(left, row.top + self._origin.y(), self.width(), row.height).toAlignedRect()

    def _fit_scroll_bar(self) -> None:
        height = self._rows[-1].top + self._rows[-1].height if self._rows else 0
        self.verticalScrollBar().setRange(0, max(0, round(height) - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())

    def _reach(self, piece: Piece) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(round(min(max(bar.value(), piece.rect.bottom() - self.viewport().height()), piece.rect.top())))
        self._light(piece)

    def _light(self, piece: Piece | None) -> None:
        if piece is not self._lit:
            self._lit = piece
            self.pointed.emit(piece.token if piece and isinstance(piece.token, WorkedFraction) else None)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if piece else Qt.CursorShape.ArrowCursor)
            self.viewport().update()

    def _activate(self) -> None:
        if self._lit and isinstance(self._lit.token, Gap):
            self.unfold_asked.emit()
