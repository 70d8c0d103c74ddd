"""The work on one exercise: the answer's box, the verdict, and under them the steps or the worked solution."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.solution import Solution, WorkedFraction
from nbexplorer.core.practice.feedback import Feedback, Outcome
from nbexplorer.core.practice.steps import PracticeStep
from nbexplorer.gui import widgets
from nbexplorer.gui.practice.answer_box import AnswerBox
from nbexplorer.gui.practice.data import DataPanel
from nbexplorer.gui.practice.steps import StepsView
from nbexplorer.gui.practice.verdict import Mood, VerdictLabel
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.solution.panel import SolutionPanel
from nbexplorer.present.practice_subjects import AnyExercise

T = TypeVar("T")
_A_NUMBER = "0.25, 25%, 1/4 or a sum"
_BOX_WIDTH = 300
_MOST_TRIES, _MOST_TRIES_IF_SHORT = 5, 2  # that stay in sight


@dataclass(frozen=True)
class Progress:
    """How far a student had got with a question when they turned to another."""

    tries: list[str]
    verdict: tuple[Mood, str, list[str]] | None
    answer: str  # that was in the box
    is_solved: bool
    steps: Sequence[PracticeStep] = ()  # if they were open
    filled: Sequence[str | None] = ()
    in_blank: str = ""


class Work(QWidget):
    changed = Signal()  # in what can be done next
    solved = Signal()
    next_asked = Signal()

    def __init__(self, store: Store[Any], data: DataPanel) -> None:
        super().__init__()
        self._worker, self._data = store.worker, data
        self.exercise: AnyExercise | None = None
        self.is_solved = False
        self.steps: StepsView | None = None
        self._tries: list[str] = []  # what was said of each wrong one, the latest first
        self._said: tuple[Mood, str, list[str]] | None = None  # the verdict that is in sight
        self._prompt: Hashable = None  # what the exercise was made from
        self.put_aside: dict[Hashable, Progress] = {}  # by prompt
        self.box = AnswerBox("Your answer", "answer")
        self.box.setFixedWidth(_BOX_WIDTH)
        self.box.entered.connect(self._enter)
        self.check = widgets.button("Check", self.box.enter, "primary")
        self.working = widgets.button("Show the working", self.toggle_solution, "link")
        self._entry = widgets.holding(widgets.row(self.box, self.check, self.working, None, spacing=12))
        self.verdict = VerdictLabel()
        self._steps_layout = widgets.column(None, margins=(0, 0, 0, 12))
        self._scroller = widgets.ScrollsDown(self._steps_layout)
        self._scroller.verticalScrollBar().rangeChanged.connect(self._scroll_to_blank)
        self.solution = SolutionPanel(Exporter(self, store), "Practice")
        self.solution.view.pointed.connect(self._light_fraction)
        layout = widgets.column(
            self._entry, self.verdict, self._scroller, self.solution, spacing=14, margins=(0, 0, 0, 8)
        )
        for growing in (self._scroller, self.solution):
            layout.setStretchFactor(growing, 1)
        self.setLayout(layout)

    @property
    def shows_solution(self) -> bool:
        return not self.solution.isHidden()

    def clear(self) -> None:
        """Put the exercise aside with the work on it. The box stays, so that typing need not wait for the next."""
        self._worker.drop(self)
        if self.exercise:
            steps = (self.steps.steps, self.steps.filled, self.steps.box.text()) if self.steps else ()
            self.put_aside[self._prompt] = Progress(self._tries, self._said, self.box.text(), self.is_solved, *steps)
        if self.steps:
            self.steps.hide()
            self.steps.deleteLater()
        self.exercise, self.is_solved, self.steps = None, False, None
        self._tries, self._said = [], None
        self._hide_solution()
        self.verdict.dismiss()
        self.box.reopen()
        self.box.setAccessibleDescription("")
        self._entry.show()
        self._refresh()

    def forget(self) -> None:
        """Drop the work on every question, whose answer may now be another."""
        self.clear()
        self.put_aside.clear()

    def begin(self, prompt: Hashable, exercise: AnyExercise, value_wanted: str) -> None:
        """Start on an exercise, or take it up where it was left."""
        self._prompt, self.exercise = prompt, exercise
        self.box.setPlaceholderText(value_wanted or _A_NUMBER)
        if progress := self.put_aside.pop(prompt, None):
            self._resume(progress)
        self._refresh()

    def refuse(self, reason: str) -> None:
        """Say why there is no exercise."""
        self._entry.hide()
        self.verdict.say(Mood.CALM, reason)

    def say(self, mood: Mood, headline: str) -> None:
        most_tries = _MOST_TRIES_IF_SHORT if widgets.is_short(self) else _MOST_TRIES
        self._said = mood, headline, self._tries[:most_tries]
        self.verdict.say(*self._said)
        self.box.setAccessibleDescription(headline)

    def take_focus(self) -> None:
        """Put the cursor where the next answer goes."""
        if self.steps and self.steps.blank and not (self.is_solved or self.shows_solution):
            self.steps.box.setFocus()
        else:
            self.box.setFocus()

    def help_with_step(self) -> None:
        """Open the steps or, if they are open, fill in the current blank."""
        if self.steps is None:
            self._open_steps()
        elif self.steps.blank and not self.shows_solution:
            self.steps.reveal()
            self._leave_blank(was_shown=True)

    def toggle_solution(self) -> None:
        if self.shows_solution:
            self._hide_solution()
            self._turn_to_blank()
        elif self.exercise:
            self._run("Working it out…", self.exercise.question.solution, self._show_solution)

    def _resume(self, progress: Progress) -> None:
        self._tries, self._said, self.is_solved = progress.tries, progress.verdict, progress.is_solved
        if progress.verdict:
            self.verdict.say(*progress.verdict)
        if self.is_solved:
            self.box.close_with(progress.answer)
        elif not self.box.text():  # typing need not wait for the exercise
            self.box.setText(progress.answer)
            self.box.selectAll()
        if progress.steps:
            steps = self._add_steps(progress.steps)
            steps.fill_again(progress.filled)
            steps.box.setText(progress.in_blank)
            if self.is_solved:
                steps.close_blank(progress.in_blank)
            self._turn_to_blank()

    def _run(self, title: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        self._worker.start(self, title, work, done, lambda error: self.say(Mood.CALM, str(error)))

    def _enter(self, text: str) -> None:
        if self.is_solved:
            self.next_asked.emit()
        elif self.exercise:
            self._run("Checking…", partial(self.exercise.check, text), partial(self._take_feedback, text))

    def _take_feedback(self, text: str, feedback: Feedback) -> None:
        if feedback.correct:
            self._finish(text, Mood.RIGHT, feedback.message)
            return
        remembered = _as_earlier_try(text, feedback)
        if remembered in self._tries:
            self._tries.remove(remembered)
        self.say(Mood.CALM if feedback.outcome is Outcome.CLOSE else Mood.WRONG, feedback.message)
        self._tries.insert(0, remembered)
        self.box.mark_wrong()
        if feedback.outcome is Outcome.WRONG:
            self._open_steps()

    def _finish(self, answer: str, mood: Mood, headline: str) -> None:
        self.is_solved = True
        self.box.close_with(answer)
        self.say(mood, headline)
        if self.steps and self.steps.blank:
            self.steps.close_blank(self.steps.box.text())
        self._turn_to_blank()
        self.solved.emit()

    def _open_steps(self) -> None:
        exercise = self.exercise
        if self.steps:
            self._turn_to_blank()
        elif exercise:
            self._run("Working it out…", lambda: exercise.steps, self._show_steps)

    def _add_steps(self, steps: Sequence[PracticeStep]) -> StepsView:
        self.steps = StepsView(steps, label_width=self.width() * 2 // 5)
        self.steps.entered.connect(self._check_blank)
        self._steps_layout.insertWidget(0, self.steps)
        self.steps.show()
        return self.steps

    def _show_steps(self, steps: tuple[PracticeStep, ...]) -> None:
        self._add_steps(steps)
        self._hide_solution()
        self._turn_to_blank()

    def _check_blank(self, text: str) -> None:
        steps = self.steps
        if steps and steps.blank and not self.is_solved:
            check = partial(steps.blank.check, text)
            self._worker.start(self, "Checking…", check, partial(self._take_blank_feedback, text), self._refuse_blank)

    def _refuse_blank(self, error: InputError) -> None:
        assert self.steps
        self.steps.refuse(str(error))

    def _take_blank_feedback(self, text: str, feedback: Feedback) -> None:
        assert self.steps
        assert self.steps.blank
        if feedback.correct:
            self.steps.accept(text)
            self._leave_blank(was_shown=False)
        elif feedback.outcome is Outcome.WRONG and self.steps.is_at_last:  # its message would send them to the steps
            self.steps.refuse(self.steps.blank.source.advice)
        else:
            self.steps.refuse(feedback.message)

    def _leave_blank(self, was_shown: bool) -> None:
        assert self.steps
        self._worker.drop(self)
        answer = self.steps.box.text()
        self.steps.advance()
        if self.steps.blank:
            self._turn_to_blank()
        elif was_shown:
            self._finish(answer, Mood.CALM, f"The answer is {answer}. Try another like this.")
        else:
            self._finish(answer, Mood.RIGHT, "Right.")

    def _turn_to_blank(self) -> None:
        """Light the rows behind the current blank, if there is one, and put the cursor there."""
        blank = self.steps.blank if self.steps else None
        if blank and not (self.is_solved or self.shows_solution):
            self._data.light(lambda listing: listing.light_source(blank.source))
        else:
            self._data.unlight()
        if self.steps:
            QWidget.setTabOrder(self.working, self.steps.box)
        self.take_focus()
        self._refresh()
        QTimer.singleShot(0, self, self._scroll_to_blank)  # once the new row has its place

    def _scroll_to_blank(self) -> None:
        if self.steps:
            self._scroller.ensureWidgetVisible(self.steps.box, 0, 60)

    def _show_solution(self, solution: Solution) -> None:
        self.solution.show_solution(solution)
        self._scroller.hide()
        self.solution.show()
        self._turn_to_blank()

    def _hide_solution(self) -> None:
        self.solution.show_message("")
        self.solution.hide()
        self._scroller.show()
        self._data.unlight()

    def _light_fraction(self, fraction: WorkedFraction | None) -> None:
        if fraction is None:
            self._data.unlight()
        else:
            self._data.light(lambda listing: listing.light_fraction(fraction))

    def _refresh(self) -> None:
        self.check.setText("Next" if self.is_solved else "Check")
        self.working.setVisible(self.is_solved and not self.shows_solution)
        self.changed.emit()


def _as_earlier_try(text: str, feedback: Feedback) -> str:
    if feedback.outcome is Outcome.WRONG:
        return f"Earlier: {text.strip()[:40]} was not right."
    return f"Earlier: {feedback.message.removeprefix('Not yet. ')}"
