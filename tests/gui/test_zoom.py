"""Zooming: chosen with the keys in one run, and taken up by the next."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings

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


def test_a_new_zoom_is_announced_and_leaves_the_work_alone(user):
    user.cell(0, 3)
    user.type("7\n")
    user.in_dialog(lambda box: box.accept())
    user.menu("View", "Zoom Out")
    user.press("Ctrl+-", "Ctrl+-")
    (text,) = user.messages
    assert text.startswith("The zoom will be 90% when nbexplorer next starts.")
    assert user.window.status.message.text() == "The zoom will be 80% when nbexplorer next starts."
    assert QSettings().value("zoom") == 80
    user.press("Ctrl+0")
    assert user.window.status.message.text() == "The zoom is 100%."
    user.press("Ctrl+=")  # the tests' screen is small
    assert "would not fit" in user.window.status.message.text()
    assert QSettings().value("zoom") == 100
    assert (user.rows[0], user.window.isWindowModified()) == ("Y Y Y 7", True)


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
