"""Redraw the images in docs/images from the real window: python docs/screenshots.py"""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from nbexplorer.core.query.parser import parse
from nbexplorer.gui.app import application
from nbexplorer.gui.app.window import Window
from nbexplorer.gui.importing.dialog import ImportDialog
from nbexplorer.io.project import Origin
from nbexplorer.io.samples import samples
from nbexplorer.io.tables import Pasted, ReadOptions

IMAGES = Path(__file__).with_name("images")
SURVEY = "Bicycle survey\n\nId;Age;Commute;Cycles\n" + "".join(
    f"{n};{18 + n * 7 % 50};{('short', 'Short', 'long', '')[n % 4]};{('yes', 'no')[n * 7 % 50 > 24]}\n"
    for n in range(1, 121)
)


def settle(window: Window) -> None:
    for _ in range(5):
        QTest.qWait(20)
        while window.document.worker.jobs:
            time.sleep(0.01)
            QApplication.processEvents()


def main(scratch: str) -> None:
    app = QApplication([])
    application.prepare(app)
    # Leave the user's own settings and recovery copies alone.
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
    window = application.new_window()
    window.set_scheme("Light")
    window.resize(1440, 860)
    window.show()
    window.activateWindow()
    window.counts.reset_layout()

    def save(name: str, widget: QWidget) -> None:
        settle(window)
        widget.grab().save(str(IMAGES / f"{name}.png"))

    def show(sample: str, view: str) -> None:
        window.counts.sources.open_sample(samples()[sample])
        window.counts.views.turn_to(view)
        settle(window)

    def ask(query: str) -> None:
        study = window.document.study
        window.document.apply("ask", study.asking(parse(query, study.schema)))

    settle(window)
    solution = window.counts.solution.view
    QTest.mouseMove(solution.viewport(), solution.centre_of(solution.targets[1]).toPoint())
    save("spam", window)

    window.switch_to("Text")
    save("text", window)
    window.switch_to("Counts")

    window.set_scheme("Dark")
    show("titanic", "Compare")
    save("titanic-dark", window)
    window.set_scheme("Light")
    show("alarm", "Network")
    ask("P(Burglary=yes | John=calls, Mary=calls, Earthquake=yes)")
    save("network", window)
    show("tennis", "Compare")
    window.resize(1100, 600)
    window.set_mode("Practice")
    settle(window)
    QTest.keyClicks(QApplication.focusWidget(), "0.0206\r")
    save("practice", window)
    window.set_mode("Explore")
    window.resize(1440, 720)

    show("hair_eye", "Fit")
    save("fit", window.counts.views)
    show("tennis", "Evidence")
    ask("P(Play=no | Humidity=high, Outlook=overcast)")
    save("evidence", window.counts.views)
    show("spam", "Simulate")
    next(each for each in window.counts.views.findChildren(QPushButton) if each.text() == "1,000,000").click()
    save("simulate", window.counts.views)
    show("titanic", "Validate")
    window.counts.views.current.pages.chosen.emit("Learning curves")
    save("validate", window.counts.views)

    dialog = ImportDialog(window, window.document.worker, Origin(Pasted(SURVEY), ReadOptions()))
    dialog.resize(1100, 480)
    dialog.show()
    settle(window)
    dialog.columns.list.selectRow(1)
    save("import", dialog)
    window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
