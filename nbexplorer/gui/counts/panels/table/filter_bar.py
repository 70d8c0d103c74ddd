"""The filter's chip, and the menu that chooses the cases."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.query.syntax import events_text
from nbexplorer.core.study import filtering
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.widgets import dialogs
from nbexplorer.present.weights import filter_text

_MOST_LISTED = 30  # variables in the menu, and values under each. The rest are typed
_CHIP_LETTERS = 26
_HINT = (
    "Any event of the query language, such as Sex=female, Age < 18, or Class in {1, 2} or Crew=yes. The models, the "
    "views and the exports use only the cases in which it is known to hold. No case is deleted."
)


class FilterBar(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.chip = widgets.button("", partial(self._apply, ""), role="chip")
        self.chip.setAccessibleName("Remove the filter")
        self.link = widgets.menu_button("Filter", self.fill, role="link menu")
        self.setLayout(widgets.row(self.chip, self.link, None, margins=(8, 3, 6, 0)))
        document.changed.connect(self._refresh)
        self._refresh()

    def fill(self, menu: QMenu) -> None:
        """A command to type any event, and a submenu of values for each variable."""
        widgets.action(menu, "&Type an Event…", self._type)
        menu.addSeparator()
        table = self._document.study.table
        for variable in (table.variables[column] for column in table.observable[:_MOST_LISTED]):
            widgets.live_menu(menu.addMenu(widgets.menu_text(variable.name)), partial(self._fill_values, variable.name))

    def _fill_values(self, name: str, menu: QMenu) -> None:
        study = self._document.study
        for value in study.schema.variable(name).values[:_MOST_LISTED]:
            toggled = events_text(filtering.toggled(study.where, name, value))
            tick = widgets.action(menu, widgets.menu_text(value), partial(self._choose, toggled))
            tick.setCheckable(True)
            tick.setChecked(value in filtering.chosen_values(study.where, name))

    def _choose(self, text: str) -> None:
        try:
            self._apply(text)
        except InputError as error:
            dialogs.ask(self, "Filter", str(error))

    def _type(self) -> None:
        event = widgets.Field("Event")
        event.setText(events_text(self._document.study.where))
        parts = widgets.label("Use only the cases with", "strong"), event, widgets.label(_HINT, "muted", wrap=True)
        form = dialogs.Form(self, "Filter", "Filter", lambda: self._apply(event.text()), *parts)
        form.exec()
        form.deleteLater()

    def _apply(self, text: str) -> None:
        self._document.apply("filter" if text else "remove filter", self._document.study.with_filter(text))

    def _refresh(self) -> None:
        study = self._document.study
        self.chip.setVisible(bool(study.where))
        if study.where:
            self.chip.setText(f"{widgets.menu_text(events_text(study.where), _CHIP_LETTERS)}  ×")
            self.chip.setToolTip(widgets.tooltip(f"{filter_text(study.cases.table)} Click to use them all."))
