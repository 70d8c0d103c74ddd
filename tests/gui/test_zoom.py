"""Zooming: it acts at once, loses nothing, and is taken up by the next start."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings

from nbexplorer.gui.state.worker import Worker
from nbexplorer.io import project

START = """
import os, sys
from PySide6.QtCore import QSettings, QTimer
from nbexplorer import cli
from nbexplorer.gui.app import application

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())
new_window = application.new_window

def watched_window():
    window = new_window()
    window.files.offer_recovery = lambda: None
    print(round(window.devicePixelRatioF(), 2), QSettings().value("zoom"), os.environ.get("QT_SCALE_FACTOR"))
    QTimer.singleShot(0, window.close)
    return window

application.new_window = watched_window
sys.exit(cli.window_main())
"""


def zoomed(folder, *arguments):
    """Run tests/gui/zooming.py, which needs a process of its own as it goes through several applications."""
    (folder / "screen.json").write_text(json.dumps({"screens": [{"width": 1920, "height": 1080}]}))
    variables = {**os.environ, "QT_QPA_PLATFORM": "offscreen:configfile=screen.json"}
    variables["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-P", "-m", "tests.gui.zooming", *arguments]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
def test_a_new_zoom_acts_at_once_and_the_work_goes_on(tmp_path):
    done = zoomed(tmp_path)
    assert (done.returncode, done.stdout.split()) == (0, ["1.0", "1.25", "1.0"]), done.stderr
    assert not list((tmp_path / "recovery").iterdir())


@pytest.mark.slow
def test_nothing_typed_is_lost_and_no_view_keeps_a_qt_object_for_the_next_application(tmp_path):
    done = zoomed(tmp_path, "typing")
    assert (done.returncode, done.stdout.split(), "Traceback" in done.stderr) == (0, ["1.0", "1.1", "1.0"], False), (
        done.stderr
    )


@pytest.mark.slow
def test_if_the_new_window_never_opens_the_work_is_there_to_recover(tmp_path):
    assert zoomed(tmp_path, "crash").returncode == 9
    (copy,) = (tmp_path / "recovery").glob("*.nbx")
    assert project.load(copy).study.table.total == 87
    assert not QSettings(str(tmp_path / "nbexplorer" / "nbexplorer.ini"), QSettings.Format.IniFormat).value("zoom")


def test_a_timer_that_fires_as_the_window_goes_starts_no_work(qapp):
    worker, results = Worker(qapp), []
    worker.shut_down()
    assert not worker.start(worker, "Training…", int, results.append, results.append)
    assert (worker.jobs, results) == ([], [])


@pytest.mark.slow
def test_there_is_no_zoom_without_room_for_the_window_or_for_a_copy_of_the_work(user, qtbot, tmp_path):
    user.press("Ctrl+=")  # the tests' screen is small
    assert "would not fit" in user.window.status.message.text()
    (tmp_path / "recovery").write_text("a file in the folder's place")
    user.cell(0, 3)
    user.type("7\n")
    user.in_dialog("OK")
    user.menu("View", "Zoom Out")
    qtbot.waitUntil(lambda: bool(user.messages))
    assert user.messages[0].startswith("Save your work before you zoom")
    user._activate(user.window)
    user.type("8\n")
    assert (user.rows[:2], QSettings().value("zoom")) == (["Y Y Y 7", "Y Y N 8"], None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("remembered", "own_factor", "scale"),
    [("125", None, 1.25), ("300", None, 2), ("300", "1.5", 1.875), ("huge", "1.5", 1.5), ("90", "big", 0.9)],
)
def test_the_next_start_has_the_zoom_as_far_as_the_screen_has_room(tmp_path, remembered, own_factor, scale):
    (tmp_path / "nbexplorer").mkdir()
    (tmp_path / "nbexplorer" / "nbexplorer.ini").write_text(f"[General]\nzoom={remembered}\n")
    (tmp_path / "screen.json").write_text(json.dumps({"screens": [{"width": 1920, "height": 1080}]}))
    variables = {name: value for name, value in os.environ.items() if name != "QT_SCALE_FACTOR"}
    variables["QT_QPA_PLATFORM"] = "offscreen:configfile=screen.json"
    if own_factor:
        variables["QT_SCALE_FACTOR"] = own_factor
    command = [sys.executable, "-P", "-c", START, str(tmp_path)]  # the settings' folder is no package
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    ratio, kept, left_for_children = done.stdout.split()
    assert float(ratio) == pytest.approx(scale, abs=0.01)
    assert (kept, left_for_children) == (remembered, str(own_factor))
