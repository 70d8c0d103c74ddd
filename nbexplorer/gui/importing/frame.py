"""What the import dialogs share: settings at the left, and at the right a live preview of what they give."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.file_settings import FileSettings
from nbexplorer.gui.importing.form import SettingsForm
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.io.cells.results import Bearing, in_order
from nbexplorer.io.tables import Notice, Pasted, reason, sheet_names
from nbexplorer.present import bidi
from nbexplorer.present.sheet import Sheet

T = TypeVar("T")
_SETTINGS_WIDTH = 290
_LARGEST = 1160, 680
_NOTICES_SHARE = 0.55  # of the height, beyond which they scroll
_MOST_EDGES = 3  # notices on bins that are given in full
_MARGIN = 40  # of the window, left in sight around the dialog


class PreviewDialog(dialogs.Form):
    """A subclass fills `settings`, and says in `read` how to get a preview for them."""

    file: FileSettings

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        source: Path | Pasted,
        settings: SettingsForm,
        preview: SheetView,
        middle: Sequence[QWidget] = (),
    ) -> None:
        self._worker, self._source = worker, source
        self._has_listed_sheets = False
        self._accepts_when_read = False
        self.settings, self.preview = settings, preview
        preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.summary = widgets.Line("strong")
        self.notices = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notices.setObjectName("notices")
        self.notices.setAccessibleName("Notices")
        self.notices.document().documentLayout().documentSizeChanged.connect(
            self._fit_notices, Qt.ConnectionType.QueuedConnection
        )
        self._suggestions = widgets.row(None)

        left = widgets.ScrollsDown(widgets.column(settings, None, margins=(0, 0, 4, 0)))
        left.setFixedWidth(_SETTINGS_WIDTH)
        result = widgets.column(self.summary, preview, self.notices, self._suggestions)
        result.setStretchFactor(preview, 1)
        body = widgets.row(left, *middle, result, spacing=14)
        body.setStretchFactor(result, 1)
        name = source.name if isinstance(source, Path) else "the pasted table"
        super().__init__(parent, f"Import {name}", "Import", lambda: None, body)
        room = parent.window().size()
        self.resize(min(_LARGEST[0], room.width() - _MARGIN), min(_LARGEST[1], room.height() - _MARGIN))
        settings.changed.connect(self.refresh)
        self.finished.connect(lambda: worker.drop(self))

    def read(self) -> None:
        """Start reading with the settings as they are now. It ends in `show_preview` or `show_error`."""
        raise NotImplementedError

    def refresh(self) -> None:
        source = self._source
        if isinstance(source, Path) and not self._has_listed_sheets:
            self.start(partial(sheet_names, source), self._offer_sheets)
        else:
            self.read()

    def start(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        self._worker.start(self, "Previewing…", work, done, self.show_error, urgent=True)

    def accept(self) -> None:
        """Import what the settings give, even if the preview of the last change is not there yet."""
        if self._worker.job_of(self):
            self._accepts_when_read = True
        elif self.submit_button.isEnabled():
            super().accept()

    def suggestion(self, text: str, clicked: Callable[[], object]) -> QPushButton:
        """Add a button under the notices, hidden until it is shown."""
        button = widgets.button(text, clicked, "suggested")
        self._suggestions.insertWidget(self._suggestions.count() - 1, button)
        button.hide()
        return button

    def show_preview(self, sheet: Sheet, summary: str, notices: Sequence[Notice]) -> None:
        self.preview.show_sheet(sheet)
        self.summary.setText(summary)
        listed = "\n".join(f"• {text}" for text in _in_brief(notices))
        self._say(listed or "Nothing was guessed or changed.", is_error=False)
        if self._accepts_when_read:
            self.accept()

    def show_error(self, error: InputError) -> None:
        self._accepts_when_read = False
        self.preview.show_message("Change a setting to see a preview.")
        self.summary.setText("Can't be read with these settings")
        self._say(reason(error), is_error=True)

    def _say(self, text: str, is_error: bool) -> None:
        self.notices.setPlainText(bidi.for_display(text))
        widgets.set_flag(self.notices, "invalid", is_error)
        self.submit_button.setEnabled(not is_error)

    def _fit_notices(self) -> None:
        """Give the notices the height that they need, at the preview's expense."""
        text = self.notices.document()
        blocks = map(text.findBlockByNumber, range(text.blockCount()))
        needed = sum(text.documentLayout().blockBoundingRect(block).height() for block in blocks)
        needed += 2 * text.documentMargin() + self.notices.height() - self.notices.contentsRect().height()
        self.notices.setFixedHeight(math.ceil(min(needed, _NOTICES_SHARE * self.height())))

    def _offer_sheets(self, names: Sequence[str]) -> None:
        self._has_listed_sheets = True
        self.file.offer_sheets(names)
        self.read()


def _in_brief(notices: Sequence[Notice]) -> list[str]:
    """The notices' texts. Many on bins become one, since the preview shows the bins."""
    binned = [f"“{notice.column}”" for notice in notices if notice.bearing is Bearing.BIN_EDGES]
    if len(binned) <= _MOST_EDGES:
        return [notice.text for notice in in_order(notices)]
    others = [notice.text for notice in in_order(notices) if notice.bearing is not Bearing.BIN_EDGES]
    return [*others, f"Binned {labels.listing(binned)}."]
