"""What the pages of the Validate view have in common, and the switch between them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.workspace.exporting import Export
from nbexplorer.present.validation.sheets import ValidationSheets

T = TypeVar("T")
_MORE = "More"


class ValidatePage(QWidget):
    """The view shows the caption and offers the exports of whichever page is in front."""

    offered = Signal()

    title: str
    has_room_for_scores_caption = False  # the other pages have much to say themselves
    is_a_plot = False  # in a short window, it then takes the room of the scores

    def __init__(self) -> None:
        super().__init__()
        self.caption = ""
        self.exports: tuple[Export, ...] = ()

    def offer(self, caption: str, *exports: Export) -> None:
        self.caption, self.exports = caption, exports
        self.offered.emit()

    def remarks(self) -> list[str]:
        """Sentences on how the page relates to the scores above it."""
        return []

    def show_validation(self, sheets: ValidationSheets[Any]) -> None:
        """Called while the page is in front. A page that does its own validating has nothing to do."""

    def show_reason(self, reason: str) -> None:
        """Called in place of `show_validation` while there is none."""


class ResultsPage(ValidatePage):
    """A page that works out what it shows from the view's validation."""

    def __init__(self, validator: Validator[Any]) -> None:
        super().__init__()
        self._validator = validator
        self._key = ""  # of the model that the page is about, if it is about one

    def show_reason(self, reason: str) -> None:
        self._validator.store.worker.drop(self)
        self._show_choices()
        self._blank(reason)

    def _work_out(self, work: Callable[[], T], draw: Callable[[T], object]) -> None:
        if not self._validator.store.worker.start(self, WORKING, work, draw, lambda error: self._blank(str(error))):
            self._blank(WORKING)

    def _follow_the_chosen_model(self) -> None:
        """For a page that is about one model, to be called when the study changes."""
        sheets = self._validator.sheets
        if sheets and self.isVisible() and self._key != self._validator.store.study.model:
            self.show_validation(sheets)

    def _show_choices(self) -> None:
        """Bring the page's controls into line with the study."""

    def _blank(self, reason: str) -> None:
        raise NotImplementedError


class PageSwitch(widgets.Segments):
    """A segment for each of the first pages, and one that opens a menu of the others."""

    def __init__(self, first: Sequence[str], others: Sequence[str]) -> None:
        self._others, self._current = others, first[0]
        super().__init__("Show", [*first, _MORE])
        self.more = self.buttons[_MORE]
        self.more.setStyleSheet("padding-right: 20px")  # for the arrow
        self.more.setMenu(widgets.live_menu(QMenu(self.more), self._fill))
        self.chosen.connect(self.choose)

    @property
    def current(self) -> str:
        return self._current

    def choose(self, option: str) -> None:
        self._current = option
        is_in_menu = option in self._others
        self.buttons[_MORE].setText(option if is_in_menu else _MORE)
        super().choose(_MORE if is_in_menu else option)

    def _clicked(self, option: str) -> None:
        if option == self.more.text():  # which only opens its menu
            self.choose(self._current)
        else:
            super()._clicked(option)

    def _fill(self, menu: QMenu) -> None:
        for page in self._others:
            widgets.action(menu, page, partial(self.chosen.emit, page))
