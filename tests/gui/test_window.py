"""The window as a whole: its look, its memory, its reach by keyboard, and its last resort."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from nbexplorer.gui.app.launch import LINUX_PACKAGES
from nbexplorer.io.samples import samples
from tests.gui.user import named


@pytest.mark.slow
@pytest.mark.parametrize("sample", samples().values(), ids=samples())
def test_every_view_of_every_sample_fits_1280_by_720(user, sample):
    user.menu("Samples", sample.title)
    for title in user.counts.views.titles:
        user.tab(title)
        view = user.counts.views.current
        assert not user.window.grab().isNull()
        assert user.window.width() == 1280
        assert user.window.minimumSizeHint().height() <= 680
        assert view.caption.text() or title in ("Network", "Cross-tab", "Classes")  # which have words of their own


@pytest.mark.slow
def test_dark_reaches_the_plot_and_the_layout_is_remembered(open_window):
    first = open_window()
    first.menu("View", "Appearance", "Dark")
    assert first.counts.compare.plot.grab().toImage().pixelColor(2, 2).lightness() < 60
    plot = first.counts.compare.plot
    assert plot.grab().toImage().pixelColor(plot.region(plot.bars["joint"][0]).center().toPoint()).name() == "#3d9fe0"
    first.press("Ctrl+2")
    first.press("Ctrl+Q")
    assert not first.window.isVisible()
    second = open_window()
    assert (second.counts.views.current.accessibleName(), second.window.scheme) == ("Tables", "Dark")


def test_every_control_has_a_name_and_f6_visits_every_panel(user):
    controls = [
        w for w in user.window.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    controls = [w for w in controls if not w.focusProxy()]
    unnamed = [w for w in controls if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))]
    assert len(controls) > 30
    assert not unnamed
    visited = []
    for _ in range(5):
        user.press("F6")
        visited.append(QApplication.focusWidget().accessibleName())
    assert visited == ["Count table", "Naive Bayes", "Views", "Worked solution", "Query"]


@pytest.mark.slow
def test_an_unexpected_exception_shows_a_message_and_keeps_the_data(tmp_path):
    script = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from nbexplorer.gui.app import application

app = QApplication([])
application.prepare(app)
window = application.new_window()
application.guard(window)
window.show()
def look():
    if box := app.activeModalWidget():
        print(box.text(), window.counts.table.total.text())
        box.accept()
        window.close()
timer = QTimer(interval=20, timeout=look)
timer.start()
QTimer.singleShot(0, lambda: 1 / 0)
app.exec()
"""
    env = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env, timeout=120)
    assert done.returncode == 0
    assert "division by zero" in done.stdout
    assert done.stdout.endswith("100\n")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_what_to_do():
    env = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    }
    done = subprocess.run([sys.executable, "-m", "nbexplorer"], capture_output=True, text=True, env=env, timeout=120)
    assert done.returncode == 1
    assert "no display" in done.stderr


def test_the_readme_names_the_same_system_packages():
    assert f"sudo apt install {LINUX_PACKAGES}\n" in (Path(__file__).parents[2] / "README.md").read_text("utf-8")


def test_tab_goes_from_the_tabs_into_a_view_built_later(user):
    user.tab("Simulate")
    user.counts.views.export.setFocus()
    user.press("Tab", "Tab")
    assert user.window.focusWidget() is named(user.window, "Draw 1")


@pytest.mark.slow
def test_a_tall_view_leaves_the_worked_solution_its_room(user):
    height = user.counts.solution.height()
    user.press("Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+6", "Ctrl+1")
    assert user.counts.solution.height() == height


def test_a_job_that_panics_is_reported_to_whoever_waits(user, qtbot):
    class Panic(BaseException):
        pass

    def work():
        raise Panic

    worker, failures = user.window.document.worker, []
    with qtbot.captureExceptions(), suppress(Panic):
        worker.start(work, "Panicking", work, print, failures.append, urgent=True)
        qtbot.waitUntil(lambda: not worker.jobs)
    assert [str(error) for error in failures] == ["This could not be worked out."]


@pytest.mark.slow
def test_the_first_screen_imports_no_other_view_and_no_paper(tmp_path):
    script = """
import sys
from PySide6.QtWidgets import QApplication
from nbexplorer.gui.app import application
application.prepare(QApplication([]))
application.new_window().shut_down()
print(*sys.modules)
"""
    env = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env, timeout=120)
    loaded = done.stdout.split()
    assert [name for name in loaded if ".counts.views." in name] == ["nbexplorer.gui.counts.views.compare"]
    later = ["gui.paper", "gui.text", "gui.practice", "core.practice", "core.insight.validation"]
    assert not {"pandas", "scipy", *(f"nbexplorer.{name}" for name in later)} & set(loaded)
