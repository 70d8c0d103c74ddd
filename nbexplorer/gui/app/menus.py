"""The menu bar: File, Edit, Data, View and Help. Its commands go to whichever workspace is current.

A command that has a control in the window is not repeated here, though it may have a key.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.app import help, zoom
from nbexplorer.gui.app.window import EXPLORE, PRACTICE, Window
from nbexplorer.gui.files import recent
from nbexplorer.gui.widgets import action, keys, theme

_Key = QKeySequence.StandardKey
_Role = QAction.MenuRole  # where macOS puts a command

# What Practice leaves in each menu. Anything else could give an answer away.
_FILE_IN_PRACTICE = ("Open", "Open Recent", "Samples", "Save", "Save As", "Save for Practice", "Quit")
_VIEW_IN_PRACTICE = ("Zoom In", "Zoom Out", "Actual Size", "Appearance")


def add_to(window: Window) -> None:
    bar = window.menuBar()
    file, edit, view, help_menu = map(bar.addMenu, ("&File", "&Edit", "&View", "&Help"))
    _fill_file_menu(window, file)
    _fill_edit_menu(window, edit)
    _fill_view_menu(window, view)
    _fill_help_menu(window, help_menu)
    _add_switches(window)
    in_explore = {file: file.actions(), view: view.actions()}
    own: list[QAction] = []  # the Data menu, or Practice's

    def follow_page() -> None:
        for each in own:
            bar.removeAction(each)
        own[:] = [bar.insertMenu(view.menuAction(), (window.practice or window.current).menu)]
        edit.menuAction().setVisible(window.practice is None)
        if window.practice:
            for menu, kept in ((file, _FILE_IN_PRACTICE), (view, _VIEW_IN_PRACTICE)):
                _refill(menu, [each for each in in_explore[menu] if each.isSeparator() or _name(each) in kept])
        else:
            _refill(file, in_explore[file])
            _refill(view, [*window.current.view_commands, *in_explore[view]])

    window.switched.connect(follow_page)
    window.switched.emit()  # so that the menus start out right for the first workspace


def _refill(menu: QMenu, commands: list[QAction]) -> None:
    for each in menu.actions():
        menu.removeAction(each)  # `clear` would delete it
    menu.addActions(commands)


def _name(command: QAction) -> str:
    return command.text().replace("&", "").rstrip("…")


def _add_switches(window: Window) -> None:
    """Put the two switches at the right of the menu bar, or in a toolbar if that is the system's."""

    def give_key(key: str, command: Callable[[], None], *buttons: QWidget) -> None:
        action(window, key, command, key)
        for button in buttons:
            button.setToolTip(keys.name(key))

    modes, workspaces = window.mode.buttons, window.switch.buttons
    give_key("Ctrl+Shift+P", lambda: window.set_mode(EXPLORE if window.practice else PRACTICE), *modes.values())
    give_key("Ctrl+Shift+C", partial(window.switch_to, "Counts"), workspaces["Counts"])
    give_key("Ctrl+Shift+T", partial(window.switch_to, "Text"), workspaces["Text"])
    bar = window.menuBar()
    corner = widgets.holding(widgets.row(window.mode, window.switch, spacing=12, margins=(0, 0, 2, 0)))
    if bar.isNativeMenuBar():  # such a bar is at the top of the screen, and shows no widgets
        window.addToolBar(_toolbar(corner))
    else:
        corner.setParent(bar)
        bar.setCornerWidget(corner)


def _toolbar(contents: QWidget) -> QToolBar:
    toolbar = QToolBar("Toolbar", movable=False)
    toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # which would offer to hide the switches
    toolbar.addWidget(widgets.holding(widgets.row(None, contents)))
    return toolbar


def _fill_samples(window: Window, menu: QMenu) -> None:
    sources = window.current.sources
    for sample in sources.samples:
        action(menu, sample.title, partial(sources.open_sample, sample)).setToolTip(widgets.tooltip(sample.shows))


def _fill_file_menu(window: Window, menu: QMenu) -> None:
    def fill_recent(submenu: QMenu) -> None:
        for path in recent.paths(window.files.in_text):
            action(submenu, widgets.menu_text(f"{path.name}  –  {path.parent}", 80), partial(window.open, path))
        if submenu.isEmpty():
            submenu.addAction("No recent files").setEnabled(False)

    action(menu, "&New…", lambda: window.current.sources.new(), _Key.New)
    given = action(menu, "New from &Probabilities…", window.counts.new_from_probabilities, "Ctrl+Shift+N")
    window.switched.connect(lambda: given.setVisible(window.current is window.counts))
    action(menu, "&Open…", window.choose_and_open, _Key.Open)
    widgets.live_menu(menu.addMenu("Open &Recent"), fill_recent)
    samples = widgets.live_menu(menu.addMenu("Sa&mples"), partial(_fill_samples, window))
    window.switched.connect(lambda: samples.setToolTipsVisible(window.practice is None))  # they tell the outcome
    action(menu, "&Import Settings…", lambda: window.current.sources.import_again())
    menu.addSeparator()
    action(menu, "&Save", window.files.save, _Key.Save)
    action(menu, "Save &As…", window.files.save_as, "Ctrl+Shift+S", _Key.SaveAs)
    action(menu, "Save for Pra&ctice…", window.files.save_for_practice)
    menu.addSeparator()
    action(menu, "Score a &File…", lambda: window.current.score_file())
    menu.addSeparator()
    action(menu, "&Quit", window.close, "Ctrl+Q", _Key.Quit).setMenuRole(_Role.QuitRole)


def _fill_edit_menu(window: Window, menu: QMenu) -> None:
    def edit_focused(method: str) -> None:
        """Call a method, such as "copy", of the focused widget, or of the table if that widget takes no text."""
        focused = QApplication.focusWidget()
        target = focused if hasattr(focused, "copy") else window.current.grid
        if target and target.isVisible() and (command := getattr(target, method, None)):
            command()

    undo, redo = window.history.createUndoAction(menu, "&Undo"), window.history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts(keys.bindings(_Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"))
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

    window.current.store.finish_choosing(window)
    Lecture(window.current).begin()


def _fill_view_menu(window: Window, menu: QMenu) -> None:
    menu.addSeparator()
    _add_sides(window, menu)
    menu.addSeparator()
    action(menu, "&Lecture Mode", partial(_lecture, window), "F11")
    zoom.Zoom(window, menu)
    menu.addSeparator()
    schemes, group = menu.addMenu("&Appearance"), QActionGroup(menu)
    for scheme in theme.SCHEMES:
        choice = group.addAction(action(schemes, scheme, partial(window.set_scheme, scheme)))
        choice.setCheckable(True)
        choice.setChecked(scheme == window.scheme)
    action(menu, "&Reset Layout", lambda: window.current.reset_layout())


def _fill_tasks(window: Window, menu: QMenu) -> None:
    from nbexplorer.gui.counts import show_me  # here, so that the window opens sooner

    show_me.fill(menu, window.document, window.counts.views)


def _fill_help_menu(window: Window, menu: QMenu) -> None:
    action(menu, "nbexplorer &Help", lambda: help.show_help(window, window.current.help_page), _Key.HelpContents, "F1")
    tasks = widgets.live_menu(menu.addMenu("&Show Me"), partial(_fill_tasks, window))
    window.switched.connect(
        lambda: tasks.menuAction().setVisible(window.current is window.counts and not window.practice)
    )
    action(menu, "&About", partial(help.show_about, window)).setMenuRole(_Role.AboutRole)
