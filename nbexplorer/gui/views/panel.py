"""The tabs, with the button that exports what the current one shows."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from nbexplorer.gui import widgets
from nbexplorer.gui.exporting import Exporter
from nbexplorer.gui.views.view import View


class ViewsPanel(widgets.Panel):
    def __init__(self, views: Sequence[View], exporter: Exporter) -> None:
        super().__init__("Views")
        self.views = views
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Views")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        stack = QStackedWidget()
        for view in self.views:
            self.tabs.addTab(view.title)
            stack.addWidget(view)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.export = widgets.menu_button("Export", lambda menu: exporter.fill(menu, self.current.exports))
        head = widgets.row(self.tabs, None, self.export, margins=(4, 0, 8, 0))
        self.setLayout(widgets.column(head, widgets.rule(), stack, spacing=0))
        self.setFocusProxy(self.tabs)

    @property
    def current(self) -> View:
        return self.views[self.tabs.currentIndex()]
