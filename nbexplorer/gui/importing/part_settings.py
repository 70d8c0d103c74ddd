"""The import dialog's settings for columns of dates, and of several answers in a cell. Most files have none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.data import dates
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.form import AUTOMATIC, SettingsForm
from nbexplorer.io.importing import FileColumn
from nbexplorer.io.tables import ColumnRole, ReadOptions
from nbexplorer.io.tables.parts import ORDER_FLAGS

_SPLIT = "split"
_FOR_DATES = {AUTOMATIC: "", **{part.capitalize(): part for part in dates.PARTS}}
_FOR_ANSWERS = {"Keep together": "", "Split into yes/no": _SPLIT}
_ORDERS = {AUTOMATIC: None, "Day first": True, "Month first": False}
_LABEL_LENGTH = 12


class PartSettings:
    """A row for each such column, by its heading in the file, and one for the order of day and month."""

    def __init__(self, form: SettingsForm, options: ReadOptions) -> None:
        self._form = form
        self._earlier: dict[str, str] = {}
        self._choices: dict[str, widgets.Choice] = {}
        self._offered: list[str] = []
        self._order = widgets.Choice("Date order", list(_ORDERS))
        self._order.setCurrentIndex(list(_ORDERS.values()).index(options.day_first))
        self._is_order_asked = options.day_first is not None
        self._title = form.add_section("Dates and lists")
        form.add(self._order, "Whether 03/04/2024 is in April or in March")
        self.show_what_applies(by_class=False)

    def adopt(self, options: ReadOptions, headings: Mapping[str, str]) -> None:
        """Start from earlier options. `headings` has the heading of each name that they use."""
        parts = dict(options.dates) | dict.fromkeys(options.split, _SPLIT)
        self._earlier = {headings.get(name, name): part for name, part in parts.items()}

    def offer(self, columns: Sequence[FileColumn]) -> None:
        columns = [column for column in columns if column.holds_dates or column.lists_answers]
        self._offered = [column.heading for column in columns]
        for column in columns:
            if column.heading not in self._choices:
                self._add(column.heading, _FOR_DATES if column.holds_dates else _FOR_ANSWERS)

    def note_flags(self, flags: str) -> None:
        self._is_order_asked |= flags == ORDER_FLAGS

    def show_what_applies(self, by_class: bool) -> None:
        shown = [] if by_class else self._offered
        self._form.show_row(self._title, bool(shown))
        self._form.show_row(self._order, bool(shown) and self._is_order_asked)
        for heading, choice in self._choices.items():
            self._form.show_row(choice, heading in shown)

    def applied_to(self, options: ReadOptions, name_of: Callable[[str], str]) -> ReadOptions:
        """The options with these choices, but for the columns that they leave out."""
        parts = {name_of(heading): self._part(heading) for heading in self._offered}
        left_out = {name for name, role in options.roles if role is ColumnRole.LEFT_OUT}
        parts = {name: part for name, part in parts.items() if name not in left_out}
        return replace(
            options,
            dates=tuple((name, part) for name, part in parts.items() if part in dates.PARTS),
            split=tuple(name for name, part in parts.items() if part == _SPLIT),
            day_first=_ORDERS[self._order.currentText()],
        )

    def _part(self, heading: str) -> str:
        return (_FOR_DATES | _FOR_ANSWERS)[self._choices[heading].currentText()]

    def _add(self, heading: str, parts: Mapping[str, str]) -> None:
        self._choices[heading] = choice = widgets.Choice(heading, list(parts))
        if (earlier := self._earlier.get(heading, "")) in parts.values():
            choice.setCurrentIndex(list(parts.values()).index(earlier))
        self._form.add(choice, f"What to take from {heading}", widgets.label(labels.shortened(heading, _LABEL_LENGTH)))
