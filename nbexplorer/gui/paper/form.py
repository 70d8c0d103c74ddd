"""What the dialogs that print have in common: choices on the left, and a live preview on the right."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.paper.preview import Preview
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.io.files import write_all
from nbexplorer.present import bidi

T = TypeVar("T")
_CHOICES_WIDTH = 372
_FILE_ENDING = re.compile(r"\.[A-Za-z]{2,7}$")
_LARGEST = QSize(1080, 760)


class PaperForm(dialogs.Form, Generic[T]):
    """A subclass gives a `request` for what to print, which the worker makes, and says how to `draw` and `export` it.

    A workspace keeps its form between uses, so that what was typed into it is still there.
    """

    is_slow = False  # whether its request belongs on the worker's slow lane

    def __init__(
        self, parent: QWidget, store: Store[Any], title: str, choices: Sequence[widgets.Item], *above: widgets.Item
    ) -> None:
        """The items `above` go above the preview."""
        self.preview = Preview()
        self.title = widgets.Field("Title")
        left = widgets.ScrollsDown(
            widgets.column(section("Title"), self.title, *choices, spacing=5, margins=(0, 0, 6, 0))
        )
        left.setFixedWidth(_CHOICES_WIDTH)
        body = widgets.row(left, widgets.column(*above, self.preview), spacing=12)
        super().__init__(parent, title, "Export…", lambda: None, body)
        for button in self.findChildren(QPushButton):  # or Enter would cancel while there is nothing to export
            button.setAutoDefault(False)
        self.store, self.exporter = store, Exporter(self, store)
        self._window = parent.window()
        self.ready: T | None = None
        self.live = Live(self, store, self.request, self._draw_ready, self._blank, self.is_slow)
        self._take_title()
        self.title.textChanged.connect(self.live.refresh)
        store.opened.connect(self._take_title)

    @property
    def default_title(self) -> str:
        return _FILE_ENDING.sub("", self.store.title)

    def request(self, study: Any) -> partial[T]:
        raise NotImplementedError

    def draw(self, ready: T) -> None:
        raise NotImplementedError

    def explain(self, reason: str) -> None:
        """Say why there is nothing to draw."""
        self.preview.show_message(reason)

    def export(self, ready: T) -> None:
        """Ask for a file, and `write` it."""
        raise NotImplementedError

    def run(self) -> None:
        self.resize((self._window.size() - QSize(24, 24)).boundedTo(_LARGEST))
        self.title.setFocus()
        self.exec()

    def accept(self) -> None:
        if self.ready is None:
            return
        try:
            self.export(self.ready)
        except InputError as error:  # a format can't hold it; the form stays open, for other choices
            dialogs.report(self, "Export", error)

    def write(self, files: Mapping[Path, bytes]) -> None:
        """Write the files, and close the form. If that fails, it stays open."""

        def done(_result: object) -> None:
            self.store.said.emit(f"Exported {labels.listing([str(path) for path in files])}")
            self.done(self.DialogCode.Accepted)

        self.exporter.prepare(partial(write_all, files), done, "Writing…")

    def _take_title(self) -> None:
        self.title.setText(self.default_title)

    def _draw_ready(self, ready: T) -> None:
        self.ready = ready
        self.submit_button.setEnabled(True)
        self.draw(ready)

    def _blank(self, reason: str) -> None:
        self.ready = None
        self.submit_button.setEnabled(False)
        self.explain(reason)


class Ticks(QListWidget):
    """A list of items to tick, by clicking anywhere on one or with Space."""

    changed = Signal()

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setStyleSheet("QListView { border-radius: 6px; padding: 1px; }")
        self._most_rows = most_rows
        self._texts: Sequence[str] = ()
        self.itemChanged.connect(lambda: self.changed.emit())

    @property
    def ticked(self) -> list[int]:
        return [row for row in range(self.count()) if self.item(row).checkState() is Qt.CheckState.Checked]

    def offer(self, texts: Sequence[str], ticked: Collection[str] | None = None) -> None:
        """List these texts. By default all are ticked, except those that the user has unticked before."""
        if ticked is None:
            unticked = set(self._texts) - {self._texts[row] for row in self.ticked}
            ticked = set(texts) - unticked
        self._texts = texts
        self.clear()
        for text in texts:
            item = QListWidgetItem(bidi.for_display(text))
            item.setToolTip(widgets.tooltip(text))
            item.setCheckState(Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked)
            self.addItem(item)
        self.setFixedHeight(4 + max(20, self.sizeHintForRow(0)) * min(max(1, len(texts)), self._most_rows))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            is_ticked = item.checkState() is Qt.CheckState.Checked
            self.setCurrentItem(item)
            item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt would tick the box a second time."""


def section(text: str, *beside: widgets.Item) -> widgets.Item:
    """Return the heading of a group of choices, with any controls at its right."""
    return widgets.row(widgets.label(text, "section"), None, *beside, margins=(0, 5, 0, 0))


def text_box(name: str, placeholder: str) -> QPlainTextEdit:
    """Return a box for a few lines of text, which takes any height to spare."""
    box = QPlainTextEdit(placeholderText=placeholder, tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setMinimumHeight(54)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return box


def refusal(reason: str) -> partial[Any]:
    """Return a request that fails, so that the preview shows the reason."""
    return partial(_refuse, reason)


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)
