"""The Practice page: the data, and one question after another. It never changes the workspace's state."""

import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSplitter, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.practice.data import DataPanel
from nbexplorer.gui.practice.own_question import OwnQuestion
from nbexplorer.gui.practice.verdict import Mood
from nbexplorer.gui.practice.work import Progress, Work
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.workspace.frame import GAP
from nbexplorer.present.practice_data import Listing
from nbexplorer.present.practice_subjects import AnyExercise, Subject

_SMOOTHINGS = {"Smoothing as in Explore": None, "No Smoothing": Fraction(0), "Laplace Smoothing (α = 1)": Fraction(1)}
_LEAST_DATA, _LEAST_QUESTION = 260, 600  # widths
_SHORT_QUESTION = 56  # characters; a longer one is set in smaller type


@dataclass(frozen=True)
class PracticeProgress:
    """How far a student has got with all the questions, for the page of another window to take up."""

    study: object
    subject: Subject[Any]
    alpha: Fraction | None
    prompts: list[Any]
    at: int
    answered: set[Any]
    work: dict[Hashable, Progress]
    own_question: str  # that is being typed


class PracticePage(QWidget):
    def __init__(self, store: Store[Any], subject_of: Callable[[Any], Subject[Any]]) -> None:
        super().__init__()
        self._store, self._subject_of, self._worker = store, subject_of, store.worker
        self._study: object = None  # the one that the questions came from
        self._subject = subject_of(store.study)
        self._alpha: Fraction | None = None  # the smoothing chosen here
        self._prompts: list[Any] = []
        self._at = 0
        self._answered: set[Any] = set()
        self._is_drawn = False
        self._unfinished_question = ""  # from an earlier window

        self.data = DataPanel(self._worker)
        self.place = widgets.Paragraph("place", most_lines=2, most_lines_if_short=2)
        self.model_button = widgets.menu_button("Model", self._fill_model_menu, "link menu")
        self.own = OwnQuestion(self._subject.example)
        self.own_button = widgets.button("Your own question", self.own.open, "link")
        self.heading = widgets.Paragraph("question", most_lines=3, most_lines_if_short=2)
        self.work = Work(store, self.data)
        self.step = widgets.button("", self.work.help_with_step)
        self.whole = widgets.button("", self.work.toggle_solution)
        self.another = widgets.button("Another like this", self._ask_another)
        self.next = widgets.button("Next question", partial(self._move, 1))
        self._lay_out()
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(True)  # so that Enter presses the one with the focus
        self._commands: dict[QPushButton, QAction] = {}
        self.menu = self._menu()

        self.own.entered.connect(self._read_own)
        self.own.dismissed.connect(self.take_focus)
        self.work.changed.connect(self._offer_commands)
        self.work.solved.connect(self._note_answered)
        self.work.next_asked.connect(self._move_on)
        store.changed.connect(self._follow_study)

    def take_focus(self) -> None:
        if self.own.isVisible():
            self.own.setFocus()
        elif self.work.box.isVisible():
            self.work.take_focus()
        else:
            (self.next if self.next.isEnabled() else self.own_button).setFocus()

    def progress(self) -> PracticeProgress:
        self.work.clear()
        questions = self._prompts, self._at, self._answered
        own = "" if self.own.isHidden() else self.own.line.text()
        return PracticeProgress(self._study, self._subject, self._alpha, *questions, self.work.put_aside, own)

    def resume(self, progress: PracticeProgress) -> None:
        self._study, self._subject, self._alpha = progress.study, progress.subject, progress.alpha
        self._prompts, self._at, self._answered = progress.prompts, progress.at, progress.answered
        self.work.put_aside, self._unfinished_question = progress.work, progress.own_question

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_study()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side, top = (22, 14) if widgets.is_short(self) else (38, 28)
        self._upper.setContentsMargins(side, top, side, 0)
        self._foot.setContentsMargins(side, top // 2, side, top // 2)
        self._head(self.heading.text())
        self._share_width()

    def _lay_out(self) -> None:
        head = widgets.row(self.place, self.model_button, self.own_button, spacing=10)
        head.setStretchFactor(self.place, 1)
        self._upper = widgets.column(head, self.own, self.heading, spacing=8)
        self._upper.addSpacing(6)
        self._upper.addWidget(self.work, 1)
        self._foot = widgets.row(self.step, self.whole, None, self.another, self.next)
        question = widgets.Panel("Question")
        question.setLayout(widgets.column(self._upper, widgets.rule(), self._foot, spacing=0))
        question.setMinimumWidth(_LEAST_QUESTION)
        self.data.setMinimumWidth(_LEAST_DATA)
        self._across = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._across.addWidget(self.data)
        self._across.addWidget(question)
        self.setLayout(widgets.row(self._across, margins=(GAP, GAP, GAP, 0)))
        self.setObjectName("practice")

    def _share_width(self) -> None:
        """Give the data a third of the window, or up to half if it needs that."""
        room = self.width() - 3 * GAP
        data = min(max(room // 3, self.data.table.natural_width + 14), room // 2, room - _LEAST_QUESTION)
        self._across.setSizes([data, room - data])

    def _menu(self) -> QMenu:
        menu = QMenu("&Practice", self)
        for button, text, key in (
            (self.step, "Help with This &Step", "Ctrl+G"),
            (self.whole, "Show or Hide the &Whole Solution", "Ctrl+Shift+G"),
            (self.another, "&Another Like This", "Ctrl+R"),
            (self.next, "&Next Question", "Ctrl+PgDown"),
        ):
            self._commands[button] = widgets.action(menu, text, button.click, key, commits=False)
            button.setToolTip(widgets.tooltip(key))
        self._previous = widgets.action(menu, "&Previous Question", partial(self._move, -1), "Ctrl+PgUp", commits=False)
        menu.addSeparator()
        widgets.action(menu, "&Type Your Own Question", self.own.open, "Ctrl+L", commits=False)
        widgets.live_menu(menu.addMenu("&Model"), self._fill_model_menu)
        return menu

    def _fill_model_menu(self, menu: QMenu) -> None:
        def offer(text: str, model: str, alpha: Fraction | None) -> None:
            choice = widgets.action(menu, text, partial(self._use, model, alpha))
            choice.setCheckable(True)
            choice.setChecked((model, alpha) == (self._subject.model, self._alpha))

        for key, title in self._subject.model_titles.items():
            offer(title, key, self._alpha)
        if self._subject.can_be_smoothed:
            menu.addSeparator()
            for text, alpha in _SMOOTHINGS.items():
                offer(text, self._subject.model, alpha)

    def _offer_commands(self) -> None:
        work = self.work
        self.step.setText("Show this step" if work.steps else "Go step by step")
        self.whole.setText("Hide the solution" if work.shows_solution else "Show the whole solution")
        has_exercise, has_others = work.exercise is not None, len(self._prompts) > 1
        for button, is_offered in (
            (self.step, has_exercise and not (work.is_solved or work.shows_solution)),
            (self.whole, has_exercise),
            (self.another, has_exercise),
            (self.next, has_others),
        ):
            button.setEnabled(is_offered)
            self._commands[button].setEnabled(is_offered)
        self._previous.setEnabled(has_others)

    def _follow_study(self) -> None:
        """Start afresh if the workspace has changed. Otherwise a student who comes back finds their work."""
        if not self.isVisible():
            return
        subject = self._subject_of(self._store.study)
        if self._store.study is not self._study or subject.in_sight != self._subject.in_sight:
            self._study, self._subject, self._alpha = self._store.study, subject, None
            self._prompts, self._at, self._answered = subject.prompts(), 0, set()
            self.work.forget()
        elif self._is_drawn:
            return
        self._is_drawn = True
        self.data.title.setText(self._store.title)
        self._list_data()
        self._state_facts()
        self._turn_to(self._at)
        if self._unfinished_question:
            self.own.open()
            self.own.line.setText(self._unfinished_question)
            self._unfinished_question = ""

    def _list_data(self) -> None:
        self.data.show_message(WORKING)
        self._worker.start((self, "data"), WORKING, self._subject.listing, self._show_listing, self._show_no_listing)

    def _show_listing(self, listing: Listing) -> None:
        self.data.show_listing(listing)
        self._share_width()

    def _show_no_listing(self, error: InputError) -> None:
        self._study = None
        self.data.show_message(str(error))

    def _state_facts(self) -> None:
        facts = self.data.facts
        facts.setText("")
        self._worker.start(facts, WORKING, self._subject.facts, facts.setText, lambda _error: None)

    def _use(self, model: str, alpha: Fraction | None) -> None:
        asked_before = self._subject.prompts()
        self._subject, self._alpha = self._subject_of(self._study or self._store.study).using(model, alpha), alpha
        if self._subject.prompts() != asked_before:  # as between messages and steps of training
            self._prompts, self._at = self._subject.prompts(), 0
            self._list_data()
        self._answered.clear()
        self.work.forget()
        self._state_facts()
        self._turn_to(self._at)

    def _turn_to(self, at: int) -> None:
        self._at = at
        self._worker.drop(self)
        self._worker.drop(self.own)
        self.own.hide()
        self.work.clear()
        if not self._prompts:
            self.place.setText("No question yet")
            self._head("")
            self.work.refuse("Nothing is being asked yet. Type a question above.")
            self.own.open()
            return
        self.place.setText(self._count())
        self._head(str(self._prompts[at]))
        self.take_focus()
        self._worker.start(
            self, WORKING, partial(_prepared, self._subject, self._prompts[at]), self._pose, self._refuse
        )

    def _head(self, text: str) -> None:
        widgets.set_flag(self.heading, "long", len(text) > _SHORT_QUESTION or widgets.is_short(self))
        self.heading.setText(text)

    def _count(self) -> str:
        return f"Question {self._at + 1} of {len(self._prompts)}"

    def _pose(self, prepared: tuple[AnyExercise, str, bool, Listing | None]) -> None:
        exercise, method, is_completion, listing = prepared
        if listing:
            self._worker.drop((self, "data"))
            self._show_listing(listing)
            if listing.facts:
                self._worker.drop(self.data.facts)
                self.data.facts.setText(listing.facts)
        self.place.setText(f"{self._count()} · {method}")
        self._head(exercise.question.short_text)
        prompt = self._prompts[self._at]
        self.work.begin(prompt, exercise, self._subject.value_wanted(prompt) if is_completion else "")
        if self.work.is_solved:
            self._note_answered()

    def _refuse(self, error: InputError) -> None:
        self.work.refuse(str(error))
        self.take_focus()

    def _move(self, step: int) -> None:
        self._turn_to((self._at + step) % len(self._prompts))

    def _note_answered(self) -> None:
        self._answered.add(self._prompts[self._at])
        if self._answered.issuperset(self._prompts):
            self.work.check.setText("Another")

    def _move_on(self) -> None:
        """Go to the next question that has not been answered or, when there is none, to a new one."""
        count = len(self._prompts)
        places = ((self._at + step) % count for step in range(1, count))
        at = next((at for at in places if self._prompts[at] not in self._answered), None)
        if at is None:
            self._ask_another()
        else:
            self._turn_to(at)

    def _ask_another(self) -> None:
        if self.work.exercise:
            seen = set(map(str, self._prompts))
            self._worker.start(
                self,
                "Making another question…",
                partial(self._subject.another, self._prompts[self._at], random.getrandbits(32), seen),
                lambda other: self._add([other]),
                lambda error: self.work.say(Mood.CALM, str(error)),
            )

    def _add(self, prompts: list[Any]) -> None:
        """Put the prompts that are new after the current one, and turn to the first."""
        after = min(self._at + 1, len(self._prompts))
        self._prompts[after:after] = [prompt for prompt in prompts if prompt not in self._prompts]
        self._turn_to(self._prompts.index(prompts[0]))

    def _read_own(self, text: str) -> None:
        self._worker.start(self.own, WORKING, partial(self._subject.read, text), self._add, self.own.refuse)


def _prepared(subject: Subject[Any], prompt: Any) -> tuple[AnyExercise, str, bool, Listing | None]:
    """Return the exercise, its method, whether it is a completion and its own data, all of which may take time."""
    exercise = subject.exercise(prompt)
    return exercise, exercise.question.method, bool(exercise.question.best), subject.listing_for(prompt)
