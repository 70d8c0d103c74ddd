"""Redraw the images in docs/images from the real window: python docs/screenshots.py"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QWidget

import nbexplorer
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.core.models.declarations import AUTO
from nbexplorer.core.query.parser import parse
from nbexplorer.core.sampling.plan import Sampler
from nbexplorer.core.study.hidden_edits import with_hidden
from nbexplorer.gui.app import application
from nbexplorer.gui.counts.assignment import AssignmentForm
from nbexplorer.gui.counts.marking import MarksForm
from nbexplorer.gui.importing.dialog import ImportDialog
from nbexplorer.gui.lecture.screen import Lecture
from nbexplorer.io.samples import samples

IMAGES = Path(__file__).with_name("images")
SIZE = 1366, 768
# The share of each of three kinds of customer that uses a service.
SERVICES = {
    "Streaming": (0.9, 0.15, 0.2),
    "Gaming": (0.75, 0.05, 0.1),
    "Landline": (0.1, 0.9, 0.3),
    "Paper bill": (0.05, 0.8, 0.15),
    "Roaming": (0.3, 0.1, 0.9),
    "Backup": (0.2, 0.15, 0.85),
}


def made_up_customers(size: int = 2000) -> pd.DataFrame:
    random = np.random.default_rng(1)
    kind = random.choice(3, size, p=[0.5, 0.3, 0.2])
    contract = random.choice(3, size, p=[0.5, 0.3, 0.2])
    age = random.normal(np.take([31, 62, 45], kind), 9).clip(18, 90).round()
    leaves = random.random(size) < np.take([0.5, 0.2, 0.06], contract) * np.take([1.4, 0.4, 0.7], kind)
    return pd.DataFrame(
        {
            "Id": [f"C{1000 + number}" for number in range(size)],
            "Region": random.choice(["north", "south", "east", "west"], size),
            "Age": np.where(random.random(size) < 0.04, np.nan, age),
            "Contract": np.take(["monthly", "one year", "two years"], contract),
            **{name: np.where(random.random(size) < np.take(by, kind), "yes", "no") for name, by in SERVICES.items()},
            "Churn": np.where(leaves, "yes", "no"),
        }
    )


class Camera:
    """A window, and the few things that are done to it between pictures."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.window = application.new_window()
        self.counts, self.document = self.window.counts, self.window.document
        self.window.set_scheme("Light")
        self.window.resize(*SIZE)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    def settle(self) -> None:
        for _ in range(8):
            QTest.qWait(20)
            while self.document.worker.jobs:
                time.sleep(0.01)
                QApplication.processEvents()

    def save(self, name: str, widget: QWidget | None = None) -> None:
        self.settle()
        (widget or self.window).grab().save(str(IMAGES / f"{name}.png"))

    def sample(self, name: str, view: str) -> None:
        self.counts.sources.open_sample(samples()[name])
        self.counts.views.turn_to(view)
        self.settle()

    def ask(self, query: str) -> None:
        study = self.document.study
        self.document.apply("ask", study.asking(parse(query, study.schema)))

    def press(self, text: str) -> None:
        self.settle()
        buttons = self.window.findChildren(QAbstractButton)
        next(each for each in buttons if each.isVisible() and each.text() == text).click()

    def in_next_dialog(self, kind: type[QWidget], step: Callable[[Any], object]) -> None:
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, kind) and not self.document.worker.jobs:
            step(dialog)
            dialog.close()
        else:
            QTimer.singleShot(100, lambda: self.in_next_dialog(kind, step))


def tour(camera: Camera) -> None:
    solution = camera.counts.solution.view
    QTest.mouseMove(solution.viewport(), solution.centre_of(solution.targets[1]).toPoint())
    camera.save("spam")
    camera.window.switch_to("Text")
    camera.save("text")
    camera.window.switch_to("Counts")
    camera.sample("alarm", "Network")
    camera.ask("P(Burglary=yes | John=calls, Mary=calls, Earthquake=yes)")
    camera.save("network")


def elimination(camera: Camera) -> None:
    camera.sample("alarm", "Network")
    camera.document.work_exactly_by(ExactMethod(Inference.ELIMINATION))
    camera.save("elimination")


def simulation(camera: Camera) -> None:
    camera.sample("sprinkler", "Simulate")
    view = camera.counts.views.current
    view.sampler.setCurrentIndex(list(Sampler).index(Sampler.WEIGHTING))
    QTest.keyClicks(view.numbers, "0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.1, 0.9, 0.5, 0.6, 0.7, 0.1\r")
    camera.save("simulate")


def practice(camera: Camera) -> None:
    camera.sample("tennis", "Compare")
    camera.window.set_mode("Practice")
    camera.settle()
    QTest.keyClicks(QApplication.focusWidget(), "0.0206\r")
    camera.save("practice")


def lecture(camera: Camera) -> None:
    camera.sample("tennis", "Compare")
    screen = Lecture(camera.counts)
    screen.begin()
    screen.showNormal()
    screen.resize(*SIZE)
    for _ in range(3):
        camera.settle()
        QTest.keyClicks(screen, " ")
    camera.save("lecture", screen)
    screen.close()


def marking(camera: Camera) -> None:
    """A made-up class, in which about every third answer has a slip."""
    random, answers = np.random.default_rng(2), camera.scratch / "answers.csv"
    queries = [str(query) for query in camera.document.study.queries_to_set]

    def answer(question: dict[str, Any]) -> str:
        right = question["answer"]
        if "value" in right:
            return str(right["value"])
        given = random.choice([right] * 5 + question["distractors"][:3])
        return f"{given['probability']:.4g}"

    sheets = nbexplorer.fit(samples()["spam"].path).exercises(queries, students=30)
    rows = [[number, *map(answer, sheet["questions"])] for number, sheet in enumerate(sheets, start=1)]
    pd.DataFrame(rows, columns=["Sheet", "Q1", "Q2", "Q3"]).to_csv(answers, index=False)

    def mark(form: AssignmentForm) -> None:
        form.story.setPlainText("A mail server noted whether each subject said “free”, and whether it was in capitals.")
        camera.save("assignment", form)
        camera.in_next_dialog(MarksForm, lambda marks: camera.save("marking", marks))
        with patch.object(QFileDialog, "getOpenFileName", return_value=(str(answers), "")):
            form.mark_button.click()

    camera.in_next_dialog(AssignmentForm, mark)
    AssignmentForm(camera.window, camera.document).run()


def records(camera: Camera) -> None:
    def submit(dialog: ImportDialog) -> None:
        camera.save("import", dialog)
        dialog.submit_button.click()

    made_up_customers().to_csv(path := camera.scratch / "customers.csv", index=False)
    camera.in_next_dialog(ImportDialog, submit)
    camera.window.open(path)
    camera.settle()
    everyone = camera.document.study
    camera.document.apply("filter", everyone.with_filter("Age < 50"))
    camera.save("records")

    camera.document.apply("remove filter", everyone)
    camera.counts.views.turn_to("Validate")
    camera.press("Features")
    camera.save("validate")

    study = with_hidden(everyone, "Type", AUTO, as_class=True, features=list(SERVICES))
    for number, name in zip("123", ("Online", "Traditional", "Business"), strict=True):
        study = study.with_value_renamed(study.schema.index["Type"], number, name)
    camera.document.apply("find hidden classes", study)
    camera.counts.views.turn_to("Classes")
    camera.save("classes")


def odds_ratios(camera: Camera) -> None:
    camera.sample("berkeley", "Cross-tab")
    camera.counts.cross_tab.choose("Gender", "Admitted", "Department")
    camera.press("Odds ratios")
    camera.save("odds-ratios", camera.counts.views)


def main(scratch: Path) -> None:
    app = QApplication([])
    application.prepare(app)
    # Leave the user's own settings and recovery copies alone.
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    for scene in (tour, elimination, simulation, practice, lecture, marking, records, odds_ratios):
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch / scene.__name__))
        camera = Camera(scratch)
        scene(camera)
        camera.window.shut_down()
        camera.window.hide()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
