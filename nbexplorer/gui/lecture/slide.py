"""What a lecture shows, at the window's usual sizes. The screen enlarges it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbexplorer.core.explain.notation import Notation, written_in
from nbexplorer.core.explain.solution import Solution, Step, WorkedFraction
from nbexplorer.gui import widgets
from nbexplorer.gui.lecture.lessons import Lesson
from nbexplorer.gui.state.live import WORKING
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
        self.question = widgets.Paragraph("title", most_lines=3, most_lines_if_short=3)
        self.working = Working()
        self.foot, self.place = widgets.Line("muted"), widgets.label(role="muted")
        self._data = QStackedWidget()
        for page in filter(None, (lesson.table, lesson.graph)):
            self._data.addWidget(page)
        head = widgets.row(self.question, margins=(5, 0, 5, 3))
        body = widgets.row(self._data, self.working, spacing=0)
        foot = widgets.row(self.foot, self.place, margins=(5, 2, 5, 0))
        layout = widgets.column(head, widgets.rule(), body, widgets.rule(), foot, spacing=0, margins=(4, 5, 2, 2))
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

        self.working.pointed.connect(self._point_at)
        self._live = lesson.follow(self, self._show_solution, self._show_message)
        lesson.store.changed.connect(self._show)  # an edit puts the table's highlights out
        self._show()

    def step_on(self) -> None:
        """Reveal the next line or, after the last, turn to the next question."""
        if self._is_waiting:
            return
        if self._revealed < len(self._stages) - 1:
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

    def swap_table_and_graph(self) -> None:
        self._data.setCurrentIndex((self._data.currentIndex() + 1) % self._data.count())
        self._point_at(None)

    def start_editing(self) -> None:
        table = self.lesson.table
        self._data.setCurrentWidget(table)
        table.setFocus()
        self.lesson.go_to_first_entry()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._data.setFixedWidth(self.lesson.table_width(self.width()))

    @property
    def _stage(self) -> Solution:
        return self._stages[min(self._revealed, len(self._stages) - 1)]

    def _turn(self, step: int, revealed: int) -> None:
        if 0 <= self.lesson.number + step < len(self.lesson.questions()):
            self.lesson.number += step
            self._revealed = revealed
            self._live.redraw()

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
        place = f", {min(lesson.number + 1, count)} of {count}" if count > 1 else ""
        self.place.setText(lesson.model_title() + place)
        self.working.show_solution(self._stage)
        self._point_at(None)

    def _point_at(self, fraction: WorkedFraction | None) -> None:
        """Light the rows of one fraction, and say what it counts. With none, light those of the last line."""
        self.lesson.light([fraction] if fraction else lecture.newest_fractions(self._stage))
        self.foot.setText(f"{inline((fraction,))}: {fraction.about}" if fraction else self._keys())

    def _keys(self) -> str:
        keys = ["Space next", "PgUp back", "← → point", "Tab edit"]
        if self.lesson.graph:
            keys.append("G graph" if self._data.currentWidget() is self.lesson.table else "G table")
        return "  ·  ".join([*keys, "Esc leave"])
