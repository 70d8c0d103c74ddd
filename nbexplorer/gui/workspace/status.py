"""The two places where the window speaks: the status bar, and the banner over the views."""

from itertools import accumulate
from time import monotonic
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QSizePolicy, QStatusBar

from nbexplorer.core.basics import labels
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store

_BANNER_LENGTH = 200  # characters, after which further notices wait behind a link
_ALL_LINES = 10_000
_BANNER_LINES, _BANNER_LINES_IF_SHORT = 12, 3  # past these it scrolls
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
            store.changed.connect(self.message.clear)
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


class Banner(widgets.Panel):
    """What a sample shows, or what was guessed when a file was read. A notice is shown whole, or behind a link."""

    def __init__(self, document: Store[Any]) -> None:
        super().__init__("Note")
        self._document, self._hint, self._shows_all = document, "", False
        self.text = widgets.Paragraph("muted", _ALL_LINES, _ALL_LINES)
        self._area = widgets.ScrollsDown(widgets.column(self.text), least_height=1)
        self.more = widgets.button("", self._switch, "link")
        close = widgets.button("×", self.hide, "link")
        close.setAccessibleName("Dismiss the note")
        layout = widgets.row(self._area, self.more, close, margins=(12, 6, 6, 6))
        layout.setStretchFactor(self._area, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        document.annotated.connect(self._refresh)
        document.opened.connect(self._fold)

    def hint(self, text: str) -> None:
        """Show a sentence after the first notices. It is not saved or printed with the note."""
        if text != self._hint:
            self._hint = text
            self._refresh()

    def fit_height(self) -> None:
        lines = _BANNER_LINES_IF_SHORT if widgets.is_short(self) else _BANNER_LINES
        self._area.setMaximumHeight(lines * self.text.fontMetrics().lineSpacing())

    def _switch(self) -> None:
        self._shows_all = not self._shows_all
        self._refresh()

    def _fold(self) -> None:
        if self._shows_all:
            self._switch()

    def _refresh(self) -> None:
        notices, hints = self._document.note.splitlines(), [self._hint] if self._hint else []
        lengths = accumulate(map(len, notices), initial=len(self._hint))
        fitting = max(1, sum(length <= _BANNER_LENGTH for length in lengths) - 1)
        first, rest = [*notices[:fitting], *hints], notices[fitting:]
        self.text.setText("\n".join([*first, *rest]) if self._shows_all else " ".join(first))
        self.more.setText("Show fewer" if self._shows_all else labels.counted(len(rest), "more note"))
        self.more.setVisible(bool(rest))
        self.setVisible(bool(first))
