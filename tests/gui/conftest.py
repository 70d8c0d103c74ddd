import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from nbexplorer.gui.app import application
from nbexplorer.gui.files import recovery
from tests.gui.user import User


@pytest.fixture(scope="session")
def app(qapp):
    application.prepare(qapp)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    return qapp


def _is_qts_own(widget):
    """Qt keeps its tooltip and, in version 6.8, a hidden widget that stands for the desktop."""
    return widget.inherits("QTipLabel") or widget.windowType().name == "Desktop"


@pytest.fixture
def open_window(app, qtbot, tmp_path, monkeypatch):
    """Opens windows that share fresh settings, and afterwards checks that they leave no widget behind."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "recovery")
    monkeypatch.setattr("nbexplorer.core.text.descent.AUTO_STEPS", 200)  # the core's tests see to convergence
    before, users = set(QApplication.allWidgets()), []

    def open_one(kind=User):
        window = application.new_window()
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        users.append(kind(window, qtbot, monkeypatch))
        users[-1].wait()
        return users[-1]

    yield open_one
    for user in users:
        user.window.shut_down()
        user.window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    app.setStyleSheet("")  # as at launch, when a window is built in a third of the time
    left = [widget for widget in set(QApplication.allWidgets()) - before if not _is_qts_own(widget)]
    assert not [(widget.metaObject().className(), widget.objectName(), widget.parent()) for widget in left]


@pytest.fixture
def user(open_window):
    return open_window()
