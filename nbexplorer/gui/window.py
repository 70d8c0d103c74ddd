"""The main window: it lays out the panels, which meet only in the document."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from nbexplorer.gui import menus, theme, widgets
from nbexplorer.gui.counts.panel import CountsPanel
from nbexplorer.gui.document import Document
from nbexplorer.gui.exporting import Exporter
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.model.panel import ModelPanel
from nbexplorer.gui.query.panel import QueryPanel
from nbexplorer.gui.solution.counts import QuerySolution
from nbexplorer.gui.status import Banner, StatusBar
from nbexplorer.gui.views.compare import CompareView
from nbexplorer.gui.views.evidence import EvidenceView
from nbexplorer.gui.views.fit import FitView
from nbexplorer.gui.views.panel import ViewsPanel
from nbexplorer.gui.views.simulate import SimulateView
from nbexplorer.gui.views.tables import TablesView
from nbexplorer.gui.views.validate import ValidateView
from nbexplorer.gui.worker import Worker
from nbexplorer.io.samples import samples

_GAP = 8
_LEFT, _MIDDLE, _RIGHT = 296, 580, 334  # widths
_SOLUTION = 266  # high enough for the spam example


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.scheme = str(QSettings().value("scheme", theme.SCHEMES[0]))
        theme.apply(self.scheme)
        first = samples()["spam"]
        self.document = document = Document(self, Worker(self), first.study())
        self.files = Files(self, document)
        self.exporter = Exporter(self, document)
        self.counts = CountsPanel(document)
        self.model = ModelPanel(document)
        self.banner = Banner(document)
        self.compare = CompareView(document)
        self.tables = TablesView(document)
        self.fit = FitView(document)
        self.evidence = EvidenceView(document)
        self.simulate = SimulateView(document)
        self.validate = ValidateView(document)
        views = [self.compare, self.tables, self.fit, self.evidence, self.simulate, self.validate]
        self.views = ViewsPanel(views, self.exporter)
        self.solution = QuerySolution(document, self.exporter)
        self.query = QueryPanel(document)
        self.status = StatusBar(document)
        self._panels: list[QWidget] = [self.counts, self.model, self.views, self.solution, self.query]

        self._left = _splitter("left", Qt.Orientation.Vertical, {self.counts: 1, self.model: 0})
        self._middle = _splitter("middle", Qt.Orientation.Vertical, {self.views: 3, self.solution: 2})
        middle = widgets.column(self.banner, self._middle, spacing=_GAP)
        middle.setStretchFactor(self._middle, 1)
        parts = {self._left: 0, widgets.holding(middle): 1, self.query: 0}
        self._across = _splitter("across", Qt.Orientation.Horizontal, parts)
        body = widgets.holding(widgets.row(self._across, margins=(_GAP, _GAP, _GAP, 0)))
        self.setCentralWidget(body)
        # Buttons take no focus from a click. This does, which commits whatever was being typed.
        body.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        menus.build(self)

        self.views.tabs.currentChanged.connect(self._turn_to_view)
        document.changed.connect(self._show_title)
        self.files.saved.connect(self._show_title)
        document.opened.connect(self._make_room)
        self._across.splitterMoved.connect(self._keep_widths)
        self.banner.link.clicked.connect(self.files.import_again)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.files.open_sample(first)
        self._restore_layout()
        self._make_room()
        self.query.line.setFocus()

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        theme.apply(scheme)

    def focus_panel(self, step: int) -> None:
        focused = QApplication.focusWidget()
        panels = [panel for panel in self._panels if panel.isVisible()]
        at = next((i for i, panel in enumerate(panels) if focused and panel.isAncestorOf(focused)), -1)
        panels[(at + step) % len(panels)].setFocus(Qt.FocusReason.TabFocusReason)

    def reset_layout(self) -> None:
        QSettings().remove("own widths")
        self._make_room()
        self._reset_heights()

    def _reset_heights(self) -> None:
        self._middle.setSizes([self.height() - 130 - _SOLUTION, _SOLUTION])
        model = self.model.sizeHint().height()
        self._left.setSizes([self.height() - model - 80, model])

    def shut_down(self) -> None:
        self.document.worker.shut_down()
        self.files.recovery.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("view", self.views.tabs.currentIndex())
        for splitter in self.findChildren(QSplitter):
            settings.setValue(f"splitter/{splitter.objectName()}", splitter.saveState())
        self.shut_down()
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            QTimer.singleShot(0, self, lambda: self.files.open(path))  # let the drag end before any question

    def _turn_to_view(self) -> None:
        self.solution.setVisible(self.views.current.has_solution)
        self.document.point_at(None, "")

    def _follow_system(self) -> None:
        theme.apply(self.scheme)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title}[*] – nbexplorer")
        self.setWindowModified(self.files.is_modified)
        self.banner.link.setVisible(self.files.origin is not None)

    def _keep_widths(self) -> None:
        QSettings().setValue("own widths", "yes")

    def _make_room(self) -> None:
        """Fit the left column to a new table, as far as the views can spare, unless the user has set the widths."""
        if not QSettings().value("own widths"):
            both = self.width() - _RIGHT - 4 * _GAP
            most = both - max(_MIDDLE, self.views.minimumSizeHint().width())
            left = max(_LEFT, min(self.counts.grid.natural_width + 14, most, self.width() // 3))
            self._across.setSizes([left, both - left, _RIGHT])

    def _restore_layout(self) -> None:
        settings = QSettings()

        def stored(key: str) -> QByteArray:
            value = settings.value(key)
            return value if isinstance(value, QByteArray) else QByteArray()

        if not self.restoreGeometry(stored("geometry")):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(880, room.height() - 30))
        self._reset_heights()
        for splitter in self.findChildren(QSplitter):
            splitter.restoreState(stored(f"splitter/{splitter.objectName()}"))
        view = str(settings.value("view", 0))
        self.views.tabs.setCurrentIndex(int(view) if view.isdecimal() else 0)


def _splitter(name: str, orientation: Qt.Orientation, stretches: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=_GAP)
    splitter.setObjectName(name)
    for index, (widget, stretch) in enumerate(stretches.items()):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    return splitter


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
