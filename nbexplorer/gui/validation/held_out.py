"""Choosing a test file in place of folds."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from nbexplorer.gui import widgets
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.workspace.encoding import report_or_retry

Reading = Callable[[Path, str | None], Callable[[], object]]


class HeldOutButton(QPushButton):
    """It asks for a test file and reads it or, while one is in use, leads back to folds."""

    chosen = Signal(object)  # what was read, or None for folds

    def __init__(self, worker: Worker, endings: Sequence[str], reading: Reading) -> None:
        """Given a file and any encoding that the user has named, `reading` returns the work that reads it."""
        super().__init__(autoDefault=False)
        self._worker, self._endings, self._reading = worker, endings, reading
        self.setProperty("role", "link")
        self.clicked.connect(self._switch)
        self.show_file(None)

    def show_file(self, name: str | None) -> None:
        self._name = name
        if name is None:
            self.setText("Test file…")
            self.setToolTip(widgets.tooltip("Learn from all the data, and test on another file whose class is known."))
        else:
            self.setText("Use folds")
            self.setToolTip(widgets.tooltip(f"Stop testing on {name}, and cross-validate."))

    def stop(self) -> None:
        """Forget a file that is still being read."""
        self._worker.drop(self)

    def _switch(self) -> None:
        if self._name is not None:
            self.chosen.emit(None)
        elif path := dialogs.choose_to_open(self, "Choose a test file", list(self._endings)):
            self._read(path, None)

    def _read(self, path: Path, encoding: str | None) -> None:
        failed = partial(report_or_retry, self.window(), f"Can't test on {path.name}", partial(self._read, path))
        work = self._reading(path, encoding)
        self._worker.start(self, f"Reading {path.name}…", work, self.chosen.emit, failed, urgent=True)
