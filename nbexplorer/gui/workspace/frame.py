"""What the Counts and Text workspaces share: three columns of panels around one store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets import keyboard
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet
from nbexplorer.gui.workspace.exporting import Export, Exporter
from nbexplorer.gui.workspace.side import Side
from nbexplorer.gui.workspace.solution.panel import SolutionPanel
from nbexplorer.gui.workspace.split import Splitter, stored_size
from nbexplorer.gui.workspace.views_panel import ViewsPanel
from nbexplorer.io.samples import Sample

GAP = 8
LEFT, RIGHT = 296, 334  # the side columns' usual widths
MIDDLE = 534  # the width that every view is made to fit
NARROW = LEFT + MIDDLE + RIGHT + 4 * GAP  # a narrower window has room for only one side column
_VIEWS_HEIGHT = 296  # what the views keep, at least, before the worked solution gets its share
_LEAST_SOLUTION = 140  # what the worked solution keeps when a view wants more than that


class Sources(Protocol):
    """Where a workspace's data comes from."""

    @property
    def samples(self) -> Iterable[Sample]: ...
    def open_sample(self, sample: Any) -> None: ...
    def new(self) -> None: ...
    def open(self, path: Path) -> None: ...
    def import_again(self) -> None: ...


@dataclass(frozen=True)
class WorkspaceLayout:
    """What a workspace has in sight, for another window to take over."""

    view: str
    progress: dict[str, object]  # of the views
    typed: dict[str, str]  # such as a search, or half of a query
    typed_in_forms: dict[str, dict[str, str]]
    closed: tuple[bool, bool]  # whether the user has folded the left side, and the right


class Workspace(QWidget):
    """A column of views between two side columns. The window's menus act on the current workspace."""

    name: str
    help_page: str
    store: Store[Any]
    sources: Sources
    exporter: Exporter
    grid: Spreadsheet  # where Cut, Copy and Paste go by default
    menu: QMenu  # Data
    view_commands: Sequence[QAction] = ()  # its own part of the View menu
    panels: Sequence[widgets.Panel]  # in the order that F6 visits them
    views: ViewsPanel
    solution: SolutionPanel

    def lay_out(self, left: QWidget, banner: QWidget, right: QWidget) -> None:
        self.left = Side(left, self._title_of(left), "F8", "»")
        self.right = Side(right, self._title_of(right), "F9", "«")
        self._closed: set[Side] = set()  # the sides that the user has folded
        self._preferred = self.right  # the side that stays open in a narrow window
        self._own_widths: dict[Side, int] = {}  # of the sides that the user has resized
        self._was_short: bool | None = None
        self._forms: dict[str, Any] = {}
        self._middle = Splitter(f"{self.name}/solution height", self.views, self.solution, GAP)
        self._middle.resized.connect(self.share_height)
        self._across = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        for column in (self.left, stacked(banner, self._middle, growing=self._middle), self.right):
            self._across.addWidget(column)
        self._across.setStretchFactor(1, 1)
        self._across.splitterMoved.connect(self._keep_widths)
        for side in (self.left, self.right):
            side.unfold_asked.connect(partial(self.unfold, side))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        self.setLayout(widgets.row(self._across, margins=(GAP, GAP, GAP, 0)))
        # Buttons take no focus from a click. This does, which commits whatever was being typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.views.turned.connect(self.turn_to_view)
        widgets.action(self, "Next Panel", partial(self.focus_panel, 1), "F6")
        widgets.action(self, "Previous Panel", partial(self.focus_panel, -1), "Shift+F6")

    def turn_to_view(self) -> None:
        self.solution.setVisible(self.views.current.has_solution)
        self.share_height()

    def focus_panel(self, step: int) -> None:
        """Move the focus to the next panel, or with a step of -1 to the previous one. A folded side unfolds."""
        panels = [panel for panel in self.panels if panel.isVisible() or self._is_behind_strip(panel)]
        focused = QApplication.focusWidget()
        at = next((at for at, panel in enumerate(panels) if focused and panel.isAncestorOf(focused)), -1)
        panels[(at + step) % len(panels)].setFocus(Qt.FocusReason.TabFocusReason)

    def unfold(self, side: Side) -> None:
        """Show a side column. In a narrow window the other one folds to make room."""
        self._closed.discard(side)
        self._preferred = side
        self.share_width()

    def toggle(self, side: Side) -> None:
        if side.is_folded:
            self.unfold(side)
        else:
            self._closed.add(side)
            self.share_width()

    def do_without_left(self, is_spare: bool) -> None:
        """A spare left column is folded, and leaves no strip. Its key and the View menu still bring it out."""
        if is_spare != self.left.is_spare:
            self.left.is_spare = is_spare
            if is_spare:
                self._closed.add(self.left)
            else:
                self._closed.discard(self.left)
            self.share_width()

    def share_width(self) -> None:
        """Fold the sides that have no room, and give the others the width they want, as far as the views can spare."""
        sides = [side for side in (self.right, self.left) if side not in self._closed]
        if self.width() >= NARROW:  # so that the answers stay in sight when the window narrows
            self._preferred = self.right
        elif len(sides) > 1:
            sides = [self._preferred]
        for side in (self.left, self.right):
            if side not in sides:
                if side.contents.isAncestorOf(QApplication.focusWidget() or self):
                    self.setFocus()
                side.set_folded(True)
        usual = {self.left: LEFT, self.right: RIGHT}
        wanted = {self.left: self.left_width(), self.right: RIGHT} | self._own_widths
        widths = {side: min(usual[side], wanted[side]) if side in sides else side.folded_width for side in usual}
        room = self.width() - (4 if widths[self.left] else 3) * GAP
        for side in sides:
            side.set_folded(False)
            spare = max(0, room - MIDDLE - sum(widths.values()))
            widths[side] = min(wanted[side], widths[side] + spare)
        self._across.refresh()
        self._across.setSizes([widths[self.left], room - sum(widths.values()), widths[self.right]])

    def left_width(self) -> int:
        """Return the width that the left column would like."""
        return LEFT

    def share_height(self) -> None:
        """The worked solution gives way to a view that needs room, because it scrolls and a plot does not."""
        if not self.isVisible() or self.solution.isHidden():
            return
        room, height = self._middle.room, self._middle.own_height
        if height is None:
            spare = max(room - self.view_height(), _LEAST_SOLUTION)
            height = min(self.solution_height(room), spare)
        self._middle.set_lower_height(min(height, room - _VIEWS_HEIGHT))

    def solution_height(self, room: int) -> int:
        """Return the height that the worked solution would like, of the `room` that it shares with the views."""
        raise NotImplementedError

    def view_height(self) -> int:
        """Return the height that the current view would like."""
        return _VIEWS_HEIGHT

    def fit_height(self) -> None:
        """Adapt to a window that has become short, or is no longer short."""
        for paragraph in self.findChildren(widgets.Paragraph):
            paragraph.wrap()
        for panel in self.findChildren(widgets.Panel):
            panel.fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width()
        if widgets.is_short(self) != self._was_short:
            self._was_short = widgets.is_short(self)
            self.fit_height()

    def showEvent(self, event: QShowEvent) -> None:
        self.share_width()
        self.share_height()

    def save_layout(self) -> None:
        settings = QSettings()
        settings.setValue(f"{self.name}/view", self.views.current_title)
        for side, width in self._own_widths.items():
            settings.setValue(self._width_key(side), width)
        for split in self.findChildren(Splitter):
            split.save()

    def restore_layout(self) -> None:
        settings = QSettings()
        for side in (self.left, self.right):
            if width := stored_size(self._width_key(side)):
                self._own_widths[side] = width
        for split in self.findChildren(Splitter):
            split.restore()
        title = str(settings.value(f"{self.name}/view"))
        if title in self.views.titles:
            self.views.turn_to(title)

    def arrangement(self) -> WorkspaceLayout:
        self.save_layout()  # which has the sizes
        return WorkspaceLayout(
            self.views.current_title,
            self.views.progress(),
            keyboard.typed_in(self),
            {title: keyboard.typed_in(form) for title, form in self._forms.items()},
            (self.left in self._closed, self.right in self._closed),
        )

    def resume(self, arrangement: WorkspaceLayout) -> None:
        self.views.turn_to(arrangement.view)
        for title, progress in arrangement.progress.items():
            self.views[title].resume(progress)
        keyboard.type_again(self, arrangement.typed)
        for title, typed in arrangement.typed_in_forms.items():
            keyboard.type_again(self.form(title), typed)
        self._closed = set(compress((self.left, self.right), arrangement.closed))

    def reset_layout(self) -> None:
        QSettings().remove(self.name)
        self._closed = {self.left} if self.left.is_spare else set()
        self._own_widths.clear()
        self._preferred = self.right
        for split in self.findChildren(Splitter):
            split.own_height = None
        self.fit_height()
        self.share_width()
        self.share_height()

    def fill_export_menu(self, menu: QMenu) -> None:
        if shown := self.views.current.exports:
            self.exporter.fill(menu, shown)
            menu.addSeparator()
        listed = {each.name for each in shown}
        self.exporter.fill(menu, [each for each in self.exports() if each.name not in listed])

    def form(self, title: str) -> Any:
        """Return a dialog that prints. It is kept between uses, with what was typed into it."""
        if title not in self._forms:
            self._forms[title] = self.make_form(title)
        return self._forms[title]

    def make_form(self, title: str) -> QWidget:
        raise NotImplementedError

    def take_focus(self) -> None:
        raise NotImplementedError

    def exports(self) -> list[Export]:
        """Return what can be exported whichever view is showing."""
        raise NotImplementedError

    def score_file(self) -> None:
        raise NotImplementedError

    def _title_of(self, column: QWidget) -> str:
        """Return the names of a column's panels, such as “Counts and Model”."""
        return " and ".join(panel.accessibleName() for panel in self.panels if column.isAncestorOf(panel))

    def _side_of(self, widget: QWidget) -> Side | None:
        return next((side for side in (self.left, self.right) if side.contents.isAncestorOf(widget)), None)

    def _is_behind_strip(self, panel: QWidget) -> bool:
        side = self._side_of(panel)
        return side is not None and side.strip.isVisible()

    def _follow_focus(self, _before: QWidget | None, focused: QWidget | None) -> None:
        """A command that puts the cursor in a folded panel unfolds it."""
        for panel in self.panels:
            panel.follow_focus(focused)
        side = self._side_of(focused) if focused else None
        if side and side.is_folded:
            self.unfold(side)

    def _keep_widths(self, _position: int, handle: int) -> None:
        side = self.left if handle == 1 else self.right
        if not side.is_folded:
            self._own_widths[side] = side.width()

    def _width_key(self, side: Side) -> str:
        return f"{self.name}/left width" if side is self.left else f"{self.name}/right width"


def stacked(*parts: QWidget, growing: QWidget) -> QWidget:
    layout = widgets.column(*parts, spacing=GAP)
    layout.setStretchFactor(growing, 1)
    return widgets.holding(layout)


def stored_state(key: str) -> QByteArray:
    value = QSettings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()
