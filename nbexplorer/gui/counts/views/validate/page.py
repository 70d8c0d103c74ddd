"""What the pages of the Validate view have in common."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.validation.cross_validation import Validation
from nbexplorer.gui.workspace.exporting import Export


class ValidatePage(QWidget):
    """The view shows the caption and offers the exports of whichever page is in front."""

    offered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.caption = ""
        self.exports: tuple[Export, ...] = ()

    def offer(self, caption: str, *exports: Export) -> None:
        self.caption, self.exports = caption, exports
        self.offered.emit()

    def show_validation(self, found: Validation) -> None:
        """Called while the page is in front. A page that does its own validating has nothing to do."""

    def show_reason(self, reason: str) -> None:
        """Called in place of `show_validation` while there is none."""
