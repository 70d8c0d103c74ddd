"""The two places where the window speaks: the status bar, and the banner over the views."""

from itertools import accumulate
from time import monotonic
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QSizePolicy, QStatusBar

from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store

_BANNER_LENGTH = 200  # characters, after which further notices go into the tooltip
_SHOW_AFTER = 0.25  # seconds: shorter work needs no progress bar


class StatusBar(QStatusBar):
    def __init__(self, *stores: Store[Any]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._worker = stores[0].worker
        self.message = widgets.Line("muted")
        self._task = widgets.label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(160)
        self.cancel = widgets.button("Cancel", self._worker.cancel, "link")
        self.progress = widgets.holding(widgets.row(self._task, self._bar, self.cancel, spacing=10))
        self.progress.hide()
        self.addWidget(widgets.holding(widgets.row(self.message, self.progress, margins=(12, 0, 8, 0))), 1)
        self.setFixedHeight(25)
        self._timer = QTimer(self, singleShot=True, interval=12_000)
        self._timer.timeout.connect(self.message.clear)
        for store in stores:
            store.said.connect(self._say)
            store.changed.connect(lambda: self.message.setText(""))  # `clear` would lay the window out again
        self._worker.progressed.connect(self._show_progress)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self._timer.start()

    def _show_progress(self) -> None:
        """Show the oldest long job. Cancel is offered only while a click could reach it."""
        jobs = self._worker.jobs
        if any(job.is_awaited for job in jobs):  # its dialog has the progress bar and Cancel
            self.progress.hide()
            return
        job = next((job for job in jobs if monotonic() - job.started > _SHOW_AFTER), None)
        self.cancel.setVisible(QApplication.activeModalWidget() is None)
        self.progress.setVisible(job is not None)
        if job:
            self._task.setText(job.title)
            self._bar.setMaximum(0 if job.share is None else 100)
            self._bar.setValue(round(100 * (job.share or 0)))


class Banner(QFrame):
    """What a sample shows, or what was guessed when a file was read."""

    def __init__(self, document: Store[Any]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._document, self._hint = document, ""
        self.text = widgets.Paragraph("muted", most_lines=4, most_lines_if_short=2)
        close = widgets.button("×", self.hide, "link")
        close.setAccessibleName("Dismiss the note")
        self.link = widgets.button("Import settings…", role="link")
        self.link.hide()
        layout = widgets.row(self.text, self.link, close, margins=(12, 6, 6, 6))
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        document.annotated.connect(self._refresh)

    def hint(self, text: str) -> None:
        """Show a sentence before the note. It is not saved or printed with the note."""
        if text != self._hint:
            self._hint = text
            self._refresh()

    def _refresh(self) -> None:
        lines = self._document.note.splitlines()
        if self._hint:
            lines.insert(0, self._hint)
        fitting = max(2, sum(length <= _BANNER_LENGTH for length in accumulate(map(len, lines))))
        shown = lines[:fitting]
        if len(lines) > fitting:
            shown.append(f"(And {len(lines) - fitting} more; point here to read them.)")
        self.text.setText(" ".join(shown), in_full="\n".join(lines) if len(lines) > fitting else "")
        self.setVisible(bool(lines))
