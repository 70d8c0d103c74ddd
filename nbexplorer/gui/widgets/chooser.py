"""A button that opens a searchable list of names to tick."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidgetAction

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme

_WIDEST = 170  # for the names on the button


class Chooser(QPushButton):
    changed = Signal(list)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "menu")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._names: Sequence[str] = ()
        self._chosen: Sequence[str] = ()
        self._search = widgets.Field("Search", "Find a variable")
        self.items = QListWidget()
        self.items.setAccessibleName(name)
        self.items.setItemDelegate(widgets.ItemText(self))
        everything = widgets.button("All", lambda: self._choose(list(self._names)), "link")
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(
            widgets.holding(widgets.column(widgets.row(self._search, everything), self.items, margins=(4, 4, 4, 4)))
        )
        menu.addAction(holder)
        self.setMenu(menu)
        menu.aboutToShow.connect(self._open)
        self._search.textChanged.connect(self._fill)
        self.items.itemChanged.connect(self._ticked)

    def offer(self, names: Sequence[str], chosen: Sequence[str]) -> None:
        self._names, self._chosen = names, chosen
        listed = ", ".join(chosen)
        if painting.width(listed, theme.font()) <= _WIDEST:
            self.setText(widgets.menu_text(listed))
        else:
            self.setText(f"{len(chosen):,} of {len(names):,} variables")

    def _open(self) -> None:
        self._search.clear()
        self._fill()
        self.items.setFixedSize(230, 4 + self.items.sizeHintForRow(0) * min(self.items.count(), 12))
        self.items.setFocus()

    def _fill(self) -> None:
        needle = self._search.text().casefold()
        self.items.clear()
        for name in self._names:
            if needle in name.casefold():
                item = QListWidgetItem(name)
                item.setCheckState(Qt.CheckState.Checked if name in self._chosen else Qt.CheckState.Unchecked)
                self.items.addItem(item)

    def _ticked(self, item: QListWidgetItem) -> None:
        chosen = set(self._chosen) ^ {item.text()}
        if chosen:
            self.changed.emit([name for name in self._names if name in chosen])
        else:  # there must be something to plot
            with QSignalBlocker(self.items):
                item.setCheckState(Qt.CheckState.Checked)

    def _choose(self, names: list[str]) -> None:
        self.changed.emit(names)
        self._fill()
