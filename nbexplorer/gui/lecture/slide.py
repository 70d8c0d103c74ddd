"""What a lecture shows, at the window's usual sizes. The screen enlarges it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QStackedWidget, QWidget

from nbexplorer.core.explain.notation import Notation, written_in
from nbexplorer.core.explain.solution import Solution, Step, WorkedFraction
from nbexplorer.gui import widgets
from nbexplorer.gui.lecture.lessons import Aside, Lesson
from nbexplorer.gui.lecture.tables import LectureSheet
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.workspace.solution.view import SolutionView
from nbexplorer.io.export.solutions import inline
from nbexplorer.present import lecture
from nbexplorer.present.handout import folded_if_long
from nbexplorer.present.lecture import newest_fractions


class Working(SolutionView):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(0, 4, 0, 0)

    def walk(self, step: int) -> None:
        """Point at the next fraction, or with a step of -1 at the previous one. The walk starts on the last line."""
        if not self.targets:
            return
        if self._lit in self.targets:
            at = self.targets.index(self._lit) + step
        else:
            newest = len(newest_fractions(self.solution))
            at = len(self.targets) - newest if step > 0 else -1
        self._reach(self.targets[at % len(self.targets)])

    def _lay_out(self) -> None:
        """Keep the last line in sight, with no row cut in half at the top."""
        super()._lay_out()
        bar = self.verticalScrollBar()
        tops = [round(row.top) for row in self._rows if row.top >= bar.maximum()]
        bar.setMaximum(min(tops, default=bar.maximum()))
        bar.setValue(bar.maximum())


_ALL = 10**9  # more lines than any working has


class Slide(QWidget):
    def __init__(self, lesson: Lesson, notation_for: Callable[[Solution], Notation]) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.lesson, self._notation_for = lesson, notation_for
        self._stages = [Solution("", "", ())]
        self._revealed = 0
        self._is_waiting = True
        self._is_editing = False
        self.question = widgets.Paragraph("title", most_lines=3, most_lines_if_short=3)
        self.working = Working()
        self.foot, self.place, self.total = (
            widgets.Line("muted"),
            widgets.label(role="section"),
            widgets.label(role="section"),
        )
        self.foot.setAlignment(painting.CENTRE)
        self._data = QStackedWidget()
        for page in (lesson.table, *lesson.asides.values()):
            self._data.addWidget(page)
            if isinstance(page, LectureSheet):
                page.filled.connect(lambda: self._show_page(self.page))
        head = widgets.row(self.question, margins=(5, 0, 5, 3))
        body = widgets.row(self._data, self.working, spacing=0)
        foot = widgets.row(self.total, self.foot, self.place, spacing=8, margins=(5, 2, 5, 0))
        layout = widgets.column(head, widgets.rule(), body, widgets.rule(), foot, spacing=0, margins=(4, 5, 2, 2))
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

        self.working.pointed.connect(self._point_at)
        self._live = lesson.follow(self, self._show_solution, self._show_message)
        lesson.store.changed.connect(self._show)  # an edit puts the table's highlights out
        self._show()

    def step_on(self) -> None:
        """Reveal the next line or, after the last, turn to the next question."""
        if self.working.isHidden():  # behind the plot
            self.swap(Aside.PLOT)
        elif self._is_waiting:
            return
        elif self._revealed < len(self._stages) - 1:
            self._revealed += 1
            self._show()
        else:
            self._turn(1, revealed=0)

    def step_back(self) -> None:
        if self._is_waiting:
            return
        self._revealed = min(self._revealed, len(self._stages) - 1)
        if self._revealed:
            self._revealed -= 1
            self._show()
        else:
            self._turn(-1, revealed=_ALL)

    def next_model(self) -> None:
        """A working that was finished stays so, for the answers to be compared. Any other starts again."""
        if len(self.lesson.models()) > 1:
            is_finished = self._revealed == _ALL or 0 < len(self._stages) - 1 <= self._revealed
            self._revealed = _ALL if is_finished else 0
            self.lesson.next_model()
            self._redraw()

    def swap(self, aside: Aside) -> None:
        """Show this in place of the data or, if it is shown, the data again."""
        if page := self.lesson.asides.get(aside):
            self._show_page(self.lesson.table if page is self.page else page)
            self._point_at(None)

    def scroll_by(self, lines: int) -> None:
        """Scroll the model's tables while they are shown, and otherwise the working."""
        area = self.page if self.page is self.lesson.asides.get(Aside.TABLES) else self.working
        assert isinstance(area, QAbstractScrollArea)
        bar = area.verticalScrollBar()
        bar.setValue(bar.value() + lines * bar.singleStep())

    def start_editing(self) -> None:
        if not self._has_data:
            return
        table = self.lesson.table
        self._show_page(table)
        table.setFocus()
        self.lesson.go_to_first_entry()

    def show_keys(self, is_editing: bool) -> None:
        """The foot offers only the keys that work, and in the table a letter is typed."""
        if is_editing != self._is_editing:
            self._is_editing = is_editing
            self.foot.setText(self._keys())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_page(self.page)

    @property
    def page(self) -> QWidget:
        """The data, or what stands in its place."""
        return self._data.currentWidget() or self.lesson.table

    @property
    def _has_data(self) -> bool:
        return self.lesson.table_width(self.width()) > 0

    def _show_page(self, page: QWidget) -> None:
        """The plot takes the working's room too."""
        is_plot = page is self.lesson.asides.get(Aside.PLOT)
        self.working.setVisible(not is_plot)
        width = self.lesson.table_width(self.width())
        if isinstance(page, LectureSheet):
            width = min(max(width, page.natural_width + 12), self.width() * 58 // 100)
        self._data.setFixedWidth(self.width() - 10 if is_plot else width)
        self._data.setCurrentWidget(page)

    def _redraw(self) -> None:
        self._live.redraw()
        for live in self.lesson.lives:
            live.refresh()

    @property
    def _stage(self) -> Solution:
        return self._stages[min(self._revealed, len(self._stages) - 1)]

    def _turn(self, step: int, revealed: int) -> None:
        if 0 <= self.lesson.number + step < len(self.lesson.questions()):
            self.lesson.number += step
            self._revealed = revealed
            self._redraw()

    def _show_solution(self, solution: Solution) -> None:
        solution = folded_if_long(solution)
        self._stages, self._is_waiting = lecture.stages(written_in(solution, self._notation_for(solution))), False
        self._show()

    def _show_message(self, message: str) -> None:
        self._stages, self._is_waiting = [Solution("", "", (Step("", (), message),))], message == WORKING
        self._show()

    def _show(self) -> None:
        lesson, count = self.lesson, len(self.lesson.questions())
        self.question.setText(str(lesson.question))
        place = f"{min(lesson.number + 1, count):,} of {count:,} · " if count > 1 else ""
        self.place.setText(place + lesson.models()[lesson.model])
        self.total.setText(lesson.total())
        self.working.show_solution(self._stage)
        self._point_at(None)

    def _point_at(self, fraction: WorkedFraction | None) -> None:
        """Light the rows of one fraction, and say what it counts. With none, light those of the last line."""
        self.lesson.light([fraction] if fraction else lecture.newest_fractions(self._stage))
        self.foot.setText(f"{inline((fraction,))}: {fraction.about}" if fraction else self._keys())

    def _keys(self) -> str:
        if self._is_editing:
            return "Type to change a cell · ↑ ↓ move · Enter finishes"
        keys = ["Space", "← →", "Tab edit"] if self._has_data else ["Space"]
        if len(self.lesson.models()) > 1:
            keys.append("M model")
        for aside, page in self.lesson.asides.items():
            keys.append(f"{aside.value} {'data' if page is self.page else aside.name.lower()}")
        return " · ".join([*keys, "Esc"])
