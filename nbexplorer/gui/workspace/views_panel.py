"""The tabs, with the window's one Export button."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import keyboard, keys, theme
from nbexplorer.gui.workspace.view import View

MORE = "More"
_MOST_TABS = 5  # counting More
_NUMBERED = 9  # Ctrl+1 to Ctrl+9
_ARROW = 10


class ViewsPanel(widgets.Panel):
    """Each view is built when it is first wanted, so that the window opens sooner."""

    turned = Signal()  # to another view

    def __init__(
        self, makers: Mapping[str, Callable[[], View]], titles: Sequence[str], fill_export: Callable[[QMenu], None]
    ) -> None:
        super().__init__("Views")
        self._makers, self._built = makers, dict[str, View]()
        self.titles, self.current_title = list(titles), titles[0]
        self.tabs = ViewTabs()
        self._stack = QStackedWidget()
        self.export = widgets.menu_button("E&xport", fill_export)
        head = widgets.row(self.tabs, None, self.export, spacing=0, margins=(5, 0, 8, 0))
        self.setLayout(widgets.column(head, widgets.rule(), self._stack, spacing=0))
        self.first_stop = self.tabs
        for at in range(_NUMBERED):
            widgets.action(self, f"View {at + 1}", partial(self._turn_to_number, at), _key(at))
        self.tabs.chosen.connect(self.turn_to)
        self._show_current()

    def __getitem__(self, title: str) -> View:
        if title not in self._built:
            view = self._built[title] = self._makers[title]()
            view.setAccessibleName(title)
            stops = keyboard.tab_stops(view)
            self._stack.addWidget(view)
            view.fit_height()
            keyboard.set_tab_order([self.export, *stops])  # or Tab would reach the new view last of all
        return self._built[title]

    @property
    def current(self) -> View:
        return self[self.current_title]

    def turn_to(self, title: str) -> None:
        self.offer(self.titles, title)

    def offer(self, titles: Sequence[str], current: str) -> None:
        """Have these views, from left to right. The first is shown if `current` is not among them."""
        before = self.titles, self.current_title
        self.titles, self.current_title = list(titles), current if current in titles else titles[0]
        if (self.titles, self.current_title) != before:
            self._show_current()
        if self.current_title != before[1]:
            self.turned.emit()

    def progress(self) -> dict[str, object]:
        """Return that of each view that has any, by its title."""
        return {title: progress for title, view in self._built.items() if (progress := view.progress())}

    def fit_height(self) -> None:
        for view in self._built.values():
            view.fit_height()

    def _turn_to_number(self, at: int) -> None:
        if at < len(self.titles):
            self.turn_to(self.titles[at])

    def _show_current(self) -> None:
        self.tabs.show_titles(self.titles, self.current_title)
        widgets.show_page(self._stack, self.current)


class ViewTabs(QTabBar):
    """At most five tabs. The last is a menu of the views that have no room, and names one while that is showing."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName("Views")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._titles: Sequence[str] = ()
        self._under_more: Sequence[str] = ()
        self._current = ""
        self._arrow = QIcon(str(theme.ASSETS / "down.svg"))
        self.more = widgets.live_menu(QMenu(self), self._fill_more)
        self._is_being_filled = False
        self.currentChanged.connect(self._follow_tab)

    def show_titles(self, titles: Sequence[str], current: str) -> None:
        self._titles, self._current = titles, current
        self._under_more = titles[_MOST_TABS - 1 :] if len(titles) > _MOST_TABS else ()
        texts = [title for title in titles if title not in self._under_more]
        tips = [keys.name(_key(at)) for at in range(len(texts))]
        if self._under_more:
            texts.append(current if current in self._under_more else MORE)
            tips.append(", ".join(self._under_more))
        self._is_being_filled = True
        while self.count() > len(texts):
            self.removeTab(self.count() - 1)
        for at, (text, tip) in enumerate(zip(texts, tips, strict=True)):
            if at == self.count():
                self.addTab(text)
            self.setTabText(at, text)
            self.setTabToolTip(at, tip)
        self.setCurrentIndex(texts.index(current))
        self._is_being_filled = False

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index) + QSize(2 * _ARROW if self._is_more(index) else 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._under_more:
            tab = self.tabRect(self.count() - 1)
            with QPainter(self) as painter:
                self._arrow.paint(painter, QRect(tab.right() - _ARROW - 5, tab.center().y() - 4, _ARROW, _ARROW))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_more(self.tabAt(event.position().toPoint())):
            self._open_more()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right go through every view, those under More too."""
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            at = self._titles.index(self._current) + (1 if event.key() == Qt.Key.Key_Right else -1)
            if 0 <= at < len(self._titles):
                self.chosen.emit(self._titles[at])
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Space) and self._under_more:
            self._open_more()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # turning past the last tab would open its menu

    def _is_more(self, index: int) -> bool:
        return bool(self._under_more) and index == _MOST_TABS - 1

    def _follow_tab(self, index: int) -> None:
        if self._is_being_filled:
            return
        if self._is_more(index):  # a screen reader has pressed it
            self.show_titles(self._titles, self._current)
            self._open_more()
        else:
            self.chosen.emit(self._titles[index])

    def _open_more(self) -> None:
        self.more.popup(self.mapToGlobal(self.tabRect(self.count() - 1).bottomLeft()))

    def _fill_more(self, menu: QMenu) -> None:
        for title in self._under_more:
            at = self._titles.index(title)
            key = f"\t{keys.name(_key(at))}" if at < _NUMBERED else ""
            widgets.action(menu, title + key, partial(self.chosen.emit, title))


def _key(at: int) -> str:
    return f"Ctrl+{at + 1}"
