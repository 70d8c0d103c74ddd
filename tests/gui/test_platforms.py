"""What macOS and Windows do differently, as far as it can be brought about on any system."""

import errno
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QMenu, QMenuBar, QPlainTextEdit, QTextBrowser, QToolBar, QWidget

from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui.widgets import keys
from nbexplorer.io import files

ROLE = QAction.MenuRole
TABLE = "A,B,count\nx,u,3\ny,v,4\n"
# Qt moves a command that has no stated role to the Mac's application menu if it begins like this.
MOVED_BY_MACOS = re.compile("about|config|options|setup|settings|preference|quit|exit", re.IGNORECASE)


def commands(holder):
    for command in holder.actions():
        yield command
        if menu := QMenu.menuInAction(command):
            yield from commands(menu)


def menus(commands):
    return [menu for menu in map(QMenu.menuInAction, commands) if menu]


def title(command):
    return command.text().replace("&", "")


def each_page(user):
    for workspace in ("Counts", "Text"):
        for mode in ("Practice", "Explore"):
            user.click(user.window.switch.buttons[workspace])
            user.click(user.window.mode.buttons[mode])
            yield workspace, mode


def run_python(code, *arguments, **variables):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | variables, timeout=60)


@pytest.mark.slow
def test_no_menu_is_empty_before_it_opens(user):
    for page in each_page(user):
        found = menus(commands(user.window.menuBar()))
        assert "Sa&mples" in [menu.title() for menu in found]
        assert [menu.title() for menu in found if menu.isEmpty()] == [], page


def test_only_about_and_quit_go_to_the_application_menu(user, tmp_path):
    (path := tmp_path / "Exit poll.csv").write_text(TABLE)
    user.open(path)
    for menu in menus(commands(user.window.menuBar())):
        menu.aboutToShow.emit()
    suspects = {title(each): each.menuRole() for each in commands(user.window.menuBar())}
    roles = {text.split("  ")[0]: role for text, role in suspects.items() if MOVED_BY_MACOS.match(text)}
    assert roles == {"About": ROLE.AboutRole, "Quit": ROLE.QuitRole, "Exit poll.csv": ROLE.NoRole}


@pytest.mark.slow
def test_the_switches_are_in_the_window_when_the_menu_bar_is_not(open_window, monkeypatch):
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda _: True)
    user = open_window()
    window = user.window
    window.menuBar().hide()
    toolbar = window.findChild(QToolBar)
    for size in ((1280, 720), (960, 560)):
        user.resize(*size)
        for workspace, mode in each_page(user):
            assert (window.current.name, window.practice is not None) == (workspace, mode == "Practice")
            for switch in (window.switch, window.mode):
                assert toolbar.isAncestorOf(switch)
                assert switch.visibleRegion().boundingRect() == switch.rect()
                assert switch.width() >= switch.sizeHint().width()
    assert window.menuBar().cornerWidget() is None


def test_the_systems_own_fonts_do_not_show(app, open_window, monkeypatch):
    def set_style_sheet(sheet, set_it=app.setStyleSheet):
        set_it(sheet)
        app.setFont(QFont("Tahoma"), "QMenu")  # as Qt does on Windows

    with monkeypatch.context() as patch:
        patch.setattr(type(app), "setStyleSheet", staticmethod(set_style_sheet))
        window = open_window().window
    assert {menu.font().family() for menu in window.findChildren(QMenu)} == {"Inter"}


@pytest.mark.slow
def test_a_pdf_without_a_window_has_the_systems_fonts_for_other_scripts():
    code = """
        from PySide6.QtGui import QFontDatabase
        from nbexplorer.gui.paper.headless import setting_type
        with setting_type():
            assert set(QFontDatabase.families()) > {"Inter"}
    """
    done = run_python(code)
    assert done.returncode == 0, done.stderr


def test_about_names_qts_licence_and_opens_the_texts(user):
    user.in_dialog("Licences")
    user.menu("Help", "About")
    assert "(LGPL), version 3" in user.messages[-1]
    (page,) = (each for each in user.window.findChildren(QPlainTextEdit) if each.accessibleName() == "Licences")
    assert page.isVisible()
    for words in ("GNU LESSER GENERAL PUBLIC LICENSE", "Inter Project Authors", "NumPy Developers"):
        assert words in page.toPlainText()


class OtherKeyNames(QTranslator):
    """Qt takes the native name of a key from the translation, except on a Mac."""

    def translate(self, context, text, *_):
        return {"Ctrl": "Cmd", "Shift": "Up", "F%1": "Fn%1"}.get(text) if context == "QShortcut" else None

    def isEmpty(self):
        return False


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac's signs for keys are not translated")
def test_help_and_tooltips_use_the_systems_key_names(app, open_window):
    app.installTranslator(names := OtherKeyNames())
    try:
        user = open_window()
        assert "(Fn8)" in user.window.counts.left.strip.toolTip()
        for workspace in ("Counts", "Text"):
            user.click(user.window.switch.buttons[workspace])
            user.menu("Help", "nbexplorer Help")
        pages = [page.toPlainText() for page in user.window.findChildren(QTextBrowser)]
        pages = [page for page in pages if "Lecture Mode" in page]
    finally:
        app.removeTranslator(names)
    assert len(pages) == 2
    for page in pages:
        assert all(name in page for name in ("Cmd+L", "Cmd++", "Cmd+-", "Cmd+Up+Backspace", "Fn11"))
        assert not re.search(r"Ctrl|Shift\+|\*\*", page)


def test_lecture_mode_has_a_key_that_macos_does_not_keep(open_window, monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    bar = open_window().window.menuBar()
    (lecture,) = (command for command in commands(bar) if title(command) == "Lecture Mode")
    assert lecture.shortcut().toString() == "Ctrl+Alt+P"
    assert "F11" not in keys.with_names("**F11** is Lecture Mode")


@pytest.mark.slow
def test_no_key_is_bound_twice(user):
    for page in each_page(user):
        shown = menus(each for each in user.window.menuBar().actions() if each.isVisible())
        in_sight = [user.window, *(each for each in user.window.findChildren(QWidget) if each.isVisible())]
        live = {each for menu in shown for each in commands(menu)}
        live |= {each for widget in in_sight for each in widget.actions()}
        everywhere = [each for each in live if each.shortcutContext() is Qt.ShortcutContext.WindowShortcut]
        bound = [key.toString() for each in everywhere for key in each.shortcuts()]
        assert "Ctrl+Q" in bound
        assert {key for key in bound if bound.count(key) > 1} == set(), page


@pytest.mark.slow
def test_a_window_without_a_console_reports_a_missing_file_and_then_opens_the_finders(tmp_path):
    (path := tmp_path / "From Finder.csv").write_text(TABLE)
    code = """
        import sys
        from PySide6.QtCore import QSettings, QTimer
        from PySide6.QtGui import QFileOpenEvent
        from PySide6.QtWidgets import QApplication
        from nbexplorer.cli import window_main
        from nbexplorer.gui.app import application
        from nbexplorer.gui.files import recovery
        from pathlib import Path

        clicked = Path(sys.argv.pop())
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(clicked.parent))
        recovery.folder = lambda: clicked.parent / "recovery"
        out, sys.stdout, sys.stderr = sys.stdout, None, None
        new_window = application.new_window

        def watched_window():
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(clicked)))  # before there is a window
            window = new_window()

            def look():
                if box := QApplication.activeModalWidget():
                    print(box.windowTitle(), "|", window.document.title, file=out, flush=True)
                    box.close()
                elif "Finder" in window.document.title:
                    window.close()

            QTimer(window, interval=700, timeout=look).start()
            return window

        application.new_window = watched_window
        sys.exit(window_main())
    """
    done = run_python(code, tmp_path / "gone.nbx", path)
    assert done.returncode == 0, done.stderr
    (line,) = done.stdout.decode().splitlines()
    assert line.startswith("Can't open gone.nbx | Spam")


def test_errors_are_utf8_whatever_the_code_page(tmp_path):
    code = "import sys; from nbexplorer.cli import main; sys.exit(main())"
    done = run_python(code, "query", tmp_path / "調査é.csv", "P(A)", PYTHONIOENCODING="cp1252")
    assert done.returncode == 1
    assert "調査é.csv" in done.stderr.decode("utf-8")


@pytest.fixture
def held_open(monkeypatch):
    """Makes files named "held" behave as Windows has them while Excel has them open."""
    monkeypatch.setattr(files, "_LOCKS_OPEN_FILES", True)
    open_file, replace = Path.open, Path.replace

    def check(path):
        if path.stem == "held":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))

    def hold():
        monkeypatch.setattr(Path, "open", lambda path, *rest, **named: check(path) or open_file(path, *rest, **named))
        monkeypatch.setattr(Path, "replace", lambda path, target: check(target) or replace(path, target))

    return hold


@pytest.mark.parametrize("name", ["held.csv", "held.xlsx"])
def test_a_file_that_excel_holds_open_is_named_and_left_whole(held_open, name, tmp_path, capsys):
    (source := tmp_path / "table.csv").write_text(TABLE)
    (held := tmp_path / name).write_text(TABLE)
    held_open()
    for arguments in (["query", held, "P(A)"], ["export", source, "counts", "-o", held]):
        assert main(list(map(str, arguments))) == 1
        said = capsys.readouterr().err
        assert name in said
        assert "open in Excel" in said
    assert sorted(tmp_path.iterdir()) == [held, source]
    assert held.stat().st_size == len(TABLE.replace("\n", os.linesep))


def test_a_folder_that_is_forbidden_is_not_blamed_on_excel(held_open, tmp_path):
    held_open()
    with pytest.raises(InputError, match="Permission denied"):
        files.write_all({tmp_path / "held.csv": b""})
