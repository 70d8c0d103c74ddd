"""The menu bar. Its commands go to whichever workspace is current."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.app import help, zoom
from nbexplorer.gui.app.window import EXPLORE, PRACTICE, Window
from nbexplorer.gui.files import recent
from nbexplorer.gui.widgets import action, keys, theme
from nbexplorer.gui.workspace.frame import NARROW

_MENUS = ("File", "Practice", "View", "Samples", "Help")
_FILE = ("Open", "Open Recent", "Save", "Save As", "Save for Practice", "Quit")
_VIEW = ("Practice", "Counts Workspace", "Text Workspace", "Zoom In", "Zoom Out", "Actual Size", "Appearance")


def add_switch(window: Window, menu: QMenu) -> None:
    tick = action(menu, "Pr&actice", lambda: window.set_mode(EXPLORE if window.practice else PRACTICE), "Ctrl+Shift+P")
    tick.setCheckable(True)
    window.switched.connect(lambda: tick.setChecked(window.practice is not None))


def follow_mode(window: Window, file: QMenu, view: QMenu) -> None:
    put_away: dict[QMenu, list[QAction]] = {}  # each menu as it is in Explore

    def refresh() -> None:
        for each in window.menuBar().actions():
            each.setVisible(window.practice is None or _name(each) in _MENUS)
        for menu, kept in ((file, _FILE), (view, _VIEW)):
            if window.practice and menu not in put_away:
                put_away[menu] = menu.actions()
                _fill(menu, [each for each in menu.actions() if each.isSeparator() or _name(each) in kept])
            elif window.practice is None and menu in put_away:
                _fill(menu, put_away.pop(menu))

    window.switched.connect(refresh)


def _fill(menu: QMenu, commands: list[QAction]) -> None:
    for each in menu.actions():
        menu.removeAction(each)  # `clear` would delete it
    menu.addActions(commands)


def _name(command: QAction) -> str:
    return command.text().replace("&", "").rstrip("…")


_Key = QKeySequence.StandardKey
_Role = QAction.MenuRole  # where macOS puts a command
_MOST_VIEWS = 9  # Ctrl+1 to Ctrl+9


def add_to(window: Window) -> None:
    bar = window.menuBar()
    file = bar.addMenu("&File")
    file_actions = _fill_file_menu(window, file)
    edit_actions = _fill_edit_menu(window, bar.addMenu("&Edit"))
    view = bar.addMenu("&View")
    _fill_view_menu(window, view)
    samples = widgets.live_menu(bar.addMenu("&Samples"), partial(_fill_samples, window))
    window.switched.connect(lambda: samples.setToolTipsVisible(window.practice is None))  # they tell the outcome
    widgets.live_menu(bar.addMenu("E&xport"), lambda menu: window.current.fill_export_menu(menu))
    menu = bar.addMenu("&Help")
    action(menu, "nbexplorer &Help", lambda: help.show_help(window, window.current.help_page), _Key.HelpContents, "F1")
    action(menu, "&About", partial(help.show_about, window)).setMenuRole(_Role.AboutRole)

    own: list[QMenu] = []

    def swap_own_menus() -> None:
        for each in own:
            bar.removeAction(each.menuAction())
        own[:] = [window.practice.menu] if window.practice else window.current.menus
        for each in own:
            bar.insertMenu(view.menuAction(), each)

    window.switched.connect(swap_own_menus)
    follow_mode(window, file, view)
    _fill_corner(window, file_actions, edit_actions)
    window.switched.emit()  # so that the menus start out right for the first workspace


def _fill_corner(window: Window, file_actions: list[QAction], edit_actions: list[QAction]) -> None:
    """Put buttons and the switches at the right of the menu bar, or in a toolbar if that is the system's.

    A narrow window has no file buttons, and Practice has no buttons at all.
    """
    bar, file_buttons, edit_buttons = window.menuBar(), _buttons(file_actions), _buttons(edit_actions)
    buttons = widgets.row(file_buttons, edit_buttons, spacing=2)
    corner = widgets.holding(widgets.row(buttons, window.mode, window.switch, spacing=12, margins=(0, 0, 2, 0)))
    is_native = bar.isNativeMenuBar()  # such a bar is at the top of the screen, and shows no widgets
    if is_native:
        window.addToolBar(_toolbar(corner))
    else:
        corner.setParent(bar)
        bar.setCornerWidget(corner)

    def show_buttons() -> None:
        is_exploring = window.practice is None
        for group, is_wanted in (
            (file_buttons, is_exploring and window.width() >= NARROW),
            (edit_buttons, is_exploring),
        ):
            if is_wanted == group.isHidden():
                group.setVisible(is_wanted)
                buttons.invalidate()
                if not is_native:
                    corner.adjustSize()
                    bar.setCornerWidget(corner)  # the bar measures its corner only now

    window.resized.connect(show_buttons)
    window.switched.connect(show_buttons)


def _toolbar(contents: QWidget) -> QToolBar:
    toolbar = QToolBar("Toolbar", movable=False)
    toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # which would offer to hide the switches
    toolbar.addWidget(widgets.holding(widgets.row(None, contents)))
    return toolbar


def _buttons(actions: list[QAction]) -> QWidget:
    layout = widgets.row(spacing=2)
    for each in actions:
        button = QToolButton()
        button.setDefaultAction(each)
        layout.addWidget(button)
    return widgets.holding(layout)


def _fill_samples(window: Window, menu: QMenu) -> None:
    sources = window.current.sources
    for sample in sources.samples:
        action(menu, sample.title, partial(sources.open_sample, sample)).setToolTip(widgets.tooltip(sample.shows))


def _fill_file_menu(window: Window, menu: QMenu) -> list[QAction]:
    def fill_recent(submenu: QMenu) -> None:
        for path in recent.paths(window.files.in_text):
            action(submenu, widgets.menu_text(f"{path.name}  –  {path.parent}", 80), partial(window.open, path))
        if submenu.isEmpty():
            submenu.addAction("No recent files").setEnabled(False)

    new = action(menu, "&New…", lambda: window.current.sources.new(), _Key.New)
    given = action(menu, "New from &Probabilities…", window.counts.new_from_probabilities, "Ctrl+Shift+N")
    window.switched.connect(lambda: given.setVisible(window.current is window.counts))
    open_ = action(menu, "&Open…", window.choose_and_open, _Key.Open)
    widgets.live_menu(menu.addMenu("Open &Recent"), fill_recent)
    action(menu, "&Import Settings…", lambda: window.current.sources.import_again())
    menu.addSeparator()
    save = action(menu, "&Save", window.files.save, _Key.Save)
    action(menu, "Save &As…", window.files.save_as, "Ctrl+Shift+S", _Key.SaveAs)
    action(menu, "Save for &Practice…", window.files.save_for_practice)
    menu.addSeparator()
    action(menu, "Score a &File…", lambda: window.current.score_file())
    menu.addSeparator()
    action(menu, "&Quit", window.close, "Ctrl+Q", _Key.Quit).setMenuRole(_Role.QuitRole)
    return [new, open_, save]


def _fill_edit_menu(window: Window, menu: QMenu) -> list[QAction]:
    def edit_focused(method: str) -> None:
        """Call a method, such as "copy", of the focused widget, or of the table if that widget takes no text."""
        focused = QApplication.focusWidget()
        target = focused if hasattr(focused, "copy") else window.current.grid
        if command := getattr(target, method, None):
            command()

    undo, redo = window.history.createUndoAction(menu, "&Undo"), window.history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts(keys.bindings(_Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"))
    undo.setIconText("Undo")
    redo.setIconText("Redo")
    menu.addActions([undo, redo])
    menu.addSeparator()
    for text, method, key in (
        ("Cu&t", "cut", _Key.Cut),
        ("&Copy", "copy", _Key.Copy),
        ("&Paste", "paste", _Key.Paste),
        ("Select &All", "selectAll", _Key.SelectAll),
    ):
        command = action(menu, text, partial(edit_focused, method), key, commits=False)
        command.setMenuRole(_Role.TextHeuristicRole)  # by which it also works in macOS's own file dialogs
    menu.addSeparator()
    as_new = action(menu, "Paste as &New Table", window.counts.sources.paste_as_new, "Ctrl+Shift+V")
    window.switched.connect(lambda: as_new.setVisible(window.current is window.counts))
    return [undo, redo]


def _add_views(window: Window, menu: QMenu) -> None:
    """Add a command for each tab of the current workspace. The commands follow the tabs as those come and go."""

    def turn_to(index: int) -> None:
        window.current.views.tabs.setCurrentIndex(index)

    def name_views() -> None:
        titles = window.current.views.titles
        for at, command in enumerate(commands):
            command.setVisible(at < len(titles))
            command.setText(titles[at] if at < len(titles) else "")

    commands = [action(menu, "", partial(turn_to, at), f"Ctrl+{at + 1}") for at in range(_MOST_VIEWS)]
    window.switched.connect(name_views)
    window.views_changed.connect(name_views)


def _add_sides(window: Window, menu: QMenu) -> None:
    """Add a tick for each side column, which folds and unfolds it."""
    left = action(menu, "", lambda: window.current.toggle(window.current.left), window.counts.left.key)
    right = action(menu, "", lambda: window.current.toggle(window.current.right), window.counts.right.key)

    def refresh() -> None:
        for tick, side in ((left, window.current.left), (right, window.current.right)):
            tick.setText(side.title)
            tick.setCheckable(True)
            tick.setChecked(not side.is_folded)

    window.switched.connect(refresh)
    menu.aboutToShow.connect(refresh)


def _lecture(window: Window) -> None:
    from nbexplorer.gui.lecture.screen import Lecture  # here, so that the window opens sooner

    Lecture(window.current).begin()


def _fill_view_menu(window: Window, menu: QMenu) -> None:
    _add_views(window, menu)
    menu.addSeparator()
    models = widgets.live_menu(menu.addMenu("Show &Models"), window.counts.model.fill_menu)
    window.switched.connect(lambda: models.menuAction().setVisible(window.current is window.counts))
    _add_sides(window, menu)
    menu.addSeparator()
    add_switch(window, menu)
    action(menu, "&Counts Workspace", partial(window.switch_to, "Counts"), "Ctrl+Shift+C")
    action(menu, "&Text Workspace", partial(window.switch_to, "Text"), "Ctrl+Shift+T")
    action(menu, "&Next Panel", lambda: window.current.focus_panel(1), "F6")
    action(menu, "&Previous Panel", lambda: window.current.focus_panel(-1), "Shift+F6")
    menu.addSeparator()
    action(menu, "&Lecture Mode", partial(_lecture, window), "F11")
    zoom.add_commands(window, menu)
    menu.addSeparator()
    schemes, group = menu.addMenu("&Appearance"), QActionGroup(menu)
    for scheme in theme.SCHEMES:
        choice = group.addAction(action(schemes, scheme, partial(window.set_scheme, scheme)))
        choice.setCheckable(True)
        choice.setChecked(scheme == window.scheme)
    action(menu, "&Reset Layout", lambda: window.current.reset_layout())
