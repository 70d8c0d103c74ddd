"""A workspace's one immutable state. Every change to it is an undo command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.gui.state.worker import Worker

S = TypeVar("S")
CHOOSING = "Making the automatic choices again…"
_UNDO_STEPS, _UNDO_BYTES = 500, 500_000_000


@dataclass(frozen=True)
class _Step:
    """One change. Studies share all that they don't change, so keeping both is cheap."""

    action: str
    before: Any
    after: Any
    merge: bool = False
    source_before: object = None  # where the data came from, if the step changes that
    source_after: object = None

    @property
    def is_question(self) -> bool:
        return self.source_after is None and bool(self.before.with_question_of(self.after) == self.after)


@dataclass(frozen=True)
class History(Generic[S]):
    """All that a store holds, for another to take over."""

    study: S
    title: str
    note: str
    steps: list[_Step]
    done: int  # how many of them; the rest are for Redo


class Store(QObject, Generic[S]):
    changed = Signal()
    opened = Signal()  # other data altogether; `changed` follows
    source_changed = Signal(object)  # by a step of `apply_from`, or by undoing one; `changed` follows
    annotated = Signal()
    said = Signal(str)  # for the status bar

    def __init__(self, parent: QObject, worker: Worker, study: S) -> None:
        super().__init__(parent)
        self.study = study
        self.title = "Untitled"
        self.note = ""  # what there is to say about where the data came from
        self.open_files: Callable[[], list[Path]] = list  # of the whole window; no export may replace one
        self.worker = worker
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)
        self._is_rebuilding_history = False

    def open(self, study: S, title: str, note: str = "") -> None:
        self.history.clear()
        self.study, self.title = study, title
        self.annotate(note)
        self.opened.emit()
        self.changed.emit()

    def whole_history(self) -> History[S]:
        steps = [each.step for each in self._commands(0, self.history.count())]
        return History(self.study, self.title, self.note, steps, self.history.index())

    def resume(self, history: History[S]) -> None:
        Store.open(self, history.study, history.title, history.note)  # the very study, which no subclass prepares again
        with self._rebuilding_history():
            for step in history.steps:
                self.history.push(_Command(self, replace(step, merge=False)))
            self.history.setIndex(history.done)

    def annotate(self, note: str) -> None:
        self.note = note
        self.annotated.emit()

    def apply(self, action: str, study: S, merge: bool = False) -> None:
        """Make `study` current. With `merge`, a run of the same action, such as typing, undoes as one step.

        A new edit discards the steps that were undone. A new question keeps the edits among them for Redo.
        """
        if study == self.study:
            return
        step = _Step(action, self.study, study, merge)
        edits_to_keep = self._undone_edits() if step.is_question else []
        self.history.push(_Command(self, step))
        if edits_to_keep:
            self._offer_for_redo(edits_to_keep)
        self._limit_memory()

    def apply_from(self, action: str, study: S, source: object, source_before: object) -> None:
        """Make `study` current, in one step with the change of its source."""
        step = _Step(action, self.study, study, source_before=source_before, source_after=source)
        self.history.push(_Command(self, step))
        self._limit_memory()

    def attempt(self, work: Callable[[], object]) -> None:
        """Call `work`, and show any InputError in the status bar."""
        try:
            work()
        except InputError as error:
            self.said.emit(str(error))

    @property
    def filtered_cases(self) -> CountTable | None:
        """The cases that a filter has chosen, if there is one. Whatever is exported says so."""
        return None

    @property
    def is_choosing(self) -> bool:
        """Whether automatic choices are being made again, so that the study's are about to be replaced."""
        return False

    def finish_choosing(self, parent: QWidget) -> None:
        """Wait for those, before the study is saved, printed or taught from."""

    def has_valid_question(self, study: S) -> bool:
        """Return whether the study's question names only what its data has."""
        return True

    def bytes_to_undo(self, before: S, after: S) -> int:
        """Return the size of the large arrays that `before` has and `after` does not share."""
        return 0

    def _commands(self, first: int, end: int) -> list["_Command"]:
        return [cast(_Command, self.history.command(place)) for place in range(max(0, first), end)]

    def _undone_edits(self) -> list[_Step]:
        undone = self._commands(self.history.index(), self.history.count())
        return [each.step for each in undone if not each.step.is_question]

    def _limit_memory(self) -> None:
        """Forget the oldest steps while the history takes too much memory. The latest step always stays."""
        count = self.history.count()
        if all(latest.size <= _UNDO_BYTES / _UNDO_STEPS for latest in self._commands(count - 1, count)):
            return
        commands = self._commands(0, count)
        steps, totals = [each.step for each in commands], accumulate(each.size for each in reversed(commands))
        fitting = max(1, sum(total <= _UNDO_BYTES for total in totals))
        if fitting < len(steps):
            with self._rebuilding_history():
                self.history.clear()
                for step in steps[-fitting:-1]:
                    self.history.push(_Command(self, replace(step, merge=False)))
                self.history.push(_Command(self, steps[-1]))

    @contextmanager
    def _rebuilding_history(self) -> Iterator[None]:
        """Qt can't insert or remove a command, so commands are pushed and undone while the study stays as it is."""
        self._is_rebuilding_history = True
        try:
            yield
        finally:
            self._is_rebuilding_history = False

    def _offer_for_redo(self, edits: list[_Step]) -> None:
        """Put the edits ahead of the current step. Each keeps the current question, if it leaves that valid."""
        before = self.study
        with self._rebuilding_history():
            for edit in edits:
                after = edit.after.with_question_of(before)
                if not self.has_valid_question(after):
                    after = edit.after
                self.history.push(_Command(self, replace(edit, before=before, after=after, merge=False)))
                before = after
            self.history.setIndex(self.history.count() - len(edits))

    def _show(self, study: S, source: object) -> None:
        if self._is_rebuilding_history:
            return
        if source is not None:
            self.source_changed.emit(source)
        self.study = study
        self.changed.emit()


class _Command(QUndoCommand):
    def __init__(self, store: Store[Any], step: _Step) -> None:
        super().__init__(step.action)
        self._store, self.step = store, step
        self.size = store.bytes_to_undo(step.before, step.after)

    def id(self) -> int:
        return 1 if self.step.merge else -1  # Qt never merges a command whose id is -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Command) or other.text() != self.text():
            return False
        self.step = replace(self.step, after=other.step.after)
        self.size = self._store.bytes_to_undo(self.step.before, self.step.after)
        del other.step  # PySide never frees a command that has been merged, and its studies may be large
        self.setObsolete(self.step.after == self.step.before)
        return True

    def redo(self) -> None:
        self._store._show(self.step.after, self.step.source_after)

    def undo(self) -> None:
        self._store._show(self.step.before, self.step.source_before)
