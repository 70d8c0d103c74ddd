"""Message boxes, file choosers and the frame of a small form."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QSettings, Qt
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QProgressBar,
    QWidget,
)

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.state.worker import Cancelled, Worker
from nbexplorer.io.tables import reason
from nbexplorer.present import bidi

T = TypeVar("T")
_PATIENCE = 0.5  # seconds
Button = QMessageBox.StandardButton


def ask(parent: QWidget | None, title: str, text: str, buttons: Button = Button.Ok, details: str = "") -> Button:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, bidi.for_display(text), buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.setDefaultButton(Button.Save if buttons & Button.Save else buttons & Button.Open)
    for button, name in ((Button.Save, "&Save"), (Button.Discard, "&Discard"), (Button.Open, "&Open")):
        if buttons & button:
            box.button(button).setText(name)
    return Button(run(box))


def choose(parent: QWidget, title: str, text: str, *answers: str) -> str | None:
    """Return the answer that was clicked, or None for Cancel. Enter gives the first."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, bidi.for_display(text), Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {answer: box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers}
    box.setDefaultButton(buttons[answers[0]])
    run(box)
    return next((answer for answer, button in buttons.items() if button is box.clickedButton()), None)


def report(parent: QWidget, title: str, error: InputError) -> None:
    """Show an error in a message box, unless it is only that the user cancelled."""
    if not isinstance(error, Cancelled):
        ask(parent, title, reason(error))


def run(dialog: QDialog) -> int:
    try:
        return dialog.exec()
    finally:
        dialog.deleteLater()


def wait_for(parent: QWidget, worker: Worker, title: str, work: Callable[[], T]) -> T:
    """Return the result of work that the next step needs. The window keeps painting, and long work can be cancelled."""
    results: list[T] = []
    errors: list[InputError] = []
    if not worker.start(work, title, work, results.append, errors.append, urgent=True):
        job = worker.job_of(work)
        assert job
        job.is_awaited = True
        patience = time.monotonic() + _PATIENCE
        while not (results or errors) and time.monotonic() < patience:  # a dialog would only flash
            time.sleep(0.004)
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        while not (results or errors):
            run(_Waiting(parent, worker, work, title))
    if errors:
        raise errors[0]
    return results[0]


class _Waiting(QDialog):
    def __init__(self, parent: QWidget, worker: Worker, owner: object, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("nbexplorer")
        self._worker, self._owner = worker, owner
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._bar.setMinimumWidth(300)
        cancel = widgets.row(None, widgets.button("Cancel", self.reject))
        self.setLayout(
            widgets.column(widgets.label(title, wrap=True), self._bar, cancel, spacing=12, margins=(18, 16, 18, 14))
        )
        worker.progressed.connect(self._follow)

    def reject(self) -> None:
        if job := self._worker.job_of(self._owner):
            job.stopped = True

    def _follow(self) -> None:
        if (job := self._worker.job_of(self._owner)) is None:
            self.accept()
        elif job.share is not None:
            self._bar.setMaximum(100)
            self._bar.setValue(round(100 * job.share))


def choose_to_open(parent: QWidget, title: str, endings: list[str]) -> Path | None:
    kinds = ["All files (*)"]
    if endings:
        patterns = " ".join(f"*{ending}" for ending in endings)
        kinds.insert(0, f"Tables ({patterns})")
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), ";;".join(kinds))
    return _remembered(name)


def choose_to_save(parent: QWidget, title: str, stem: str, formats: Mapping[str, str]) -> Path | None:
    """Ask where to save. `formats` maps endings to names, and the result has one of those endings."""
    kinds = {f"{name} (*{ending})": ending for ending, name in formats.items()}
    plain = "".join(letter if letter.isalnum() or letter in "-_ " else " " for letter in stem)
    suggested = _folder() / (" ".join(plain.split())[:80] or "table")
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(kinds))
    path = _remembered(name)
    if path is None or path.suffix.lower() in formats:
        return path
    path = path.with_name(path.name + kinds.get(kind, next(iter(formats))))
    # The dialog checked the name without its ending.
    if path.exists() and ask(parent, title, f"Replace {path.name}?", Button.Yes | Button.No) != Button.Yes:
        return None
    return path


def start_beside(path: Path) -> None:
    """Have the next file dialog open in this file's folder."""
    QSettings().setValue("folder", str(path.parent))


def _folder() -> Path:
    return Path(str(QSettings().value("folder", Path.home())))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    start_beside(Path(name))
    return Path(name)


class Form(QDialog):
    """A small dialog whose button calls `submit`. If that raises InputError, the form stays open and says why."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, submit: Callable[[], object], *items: widgets.Item
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self._submit = submit
        self.problem = widgets.label(role="error", wrap=True)
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.cancel_button = buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.submit_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.submit_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(widgets.column(*items, self.problem, buttons, spacing=10, margins=(18, 16, 18, 14)))

    def put_beside_buttons(self, *items: widgets.Item) -> None:
        layout, buttons = self.layout(), self.submit_button.parentWidget()
        assert isinstance(layout, QBoxLayout)
        assert buttons
        layout.removeWidget(buttons)
        layout.addLayout(widgets.row(*items, None, buttons, spacing=12))

    def accept(self) -> None:
        try:
            self._submit()
        except InputError as error:
            widgets.show_text(self.problem, str(error))
        else:
            super().accept()
