"""Keeping a widget in step with the study."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.state.worker import Cancelled

S = TypeVar("S")
T = TypeVar("T")
WORKING = "Working…"


class Live(QObject):
    """`request` names a core function and its arguments. When those change, and the widget is visible, the worker
    calls it and `draw` gets the result. Where there is none to draw, `blank` gets the reason.
    """

    def __init__(
        self,
        widget: QWidget,
        store: Store[S],
        request: Callable[[S], partial[T]],
        draw: Callable[[T], object],
        blank: Callable[[str], object],
        slow: bool = False,
    ) -> None:
        super().__init__(widget)
        self._widget, self._store, self._slow = widget, store, slow
        self._request, self._draw, self._blank = request, draw, blank
        self._asked: tuple[Any, ...] | None = None
        store.changed.connect(self.refresh)
        widget.installEventFilter(self)

    def refresh(self) -> None:
        if not self._widget.isVisible():
            return
        work = self._request(self._store.study)
        asked = (work.func, work.args, work.keywords)
        if asked != self._asked:
            self._asked = asked
            if not self._store.worker.start(self, WORKING, work, self._draw, self._fail, self._slow):
                self._blank(WORKING)  # numbers from an earlier state must not pass for the answer

    def redraw(self) -> None:
        self._asked = None
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            try:
                self.refresh()
            except Exception as error:  # PySide can crash on an exception that leaves an event filter
                sys.excepthook(type(error), error, error.__traceback__)
        elif event.type() is QEvent.Type.Hide and not event.spontaneous() and self._store.worker.drop(self):
            self._asked = None
        return False

    def _fail(self, error: InputError) -> None:
        self._asked = None
        if isinstance(error, Cancelled):
            self._blank("Cancelled. To start again, make any change or come back to this view.")
        else:
            self._blank(str(error))
