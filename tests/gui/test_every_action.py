"""Every menu action and every export, on every sample. An exception anywhere in the window fails the test."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMenu, QMessageBox
from python_calamine import CalamineWorkbook

import nbexplorer
from nbexplorer.gui.lecture.screen import Lecture
from nbexplorer.gui.widgets import Segments, dialogs
from nbexplorer.io import networks, project
from nbexplorer.io.samples import samples, text_samples

SAMPLES = [
    *(pytest.param("Counts", sample, id=name) for name, sample in samples().items()),
    *(pytest.param("Text", sample, id=name) for name, sample in text_samples().items()),
]
NOTICES = ("nbexplorer ", "This copy will open in Practice", "Exported ")  # messages that are no complaint
STARTERS = ("100", "Step")  # buttons without which Simulate and Train have little to export


class Tour:
    """Fires actions, and answers the dialogs that they open."""

    def __init__(self, user, folder, monkeypatch):
        self.user, self.window, self.folder = user, user.window, folder
        self.complaints, self.saved, self.file_to_open = [], None, ""
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self.choose_to_save)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(self.file_to_open), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
        self.answer_dialog()

    def choose_to_save(self, _parent, _title, _suggestion, kinds):
        ending = re.search(r"\*(\.\w+)", kinds)[1]
        self.saved = self.folder / f"out{ending}"
        self.saved.unlink(missing_ok=True)
        return str(self.saved), ""

    def answer_dialog(self):
        """Discard what is unsaved, submit a form as it stands or else cancel it, and note any other message."""
        QTimer.singleShot(2, self.window, self.answer_dialog)  # booked first, since an answer may open another dialog
        if popup := QApplication.activePopupWidget():
            popup.close()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            discard = dialog.button(QMessageBox.StandardButton.Discard)
            if not discard and not dialog.text().startswith(NOTICES):
                self.complaints.append(dialog.text())
            (discard or dialog.buttons()[0]).click()
        elif isinstance(dialog, dialogs.Form) and not self.window.worker.jobs:
            dialog.submit_button.click()
            if dialog.isVisible():
                dialog.reject()
        elif isinstance(dialog, Lecture):
            for _ in range(30):
                dialog.slide.step_on()
            dialog.close()

    def actions(self, menu=None, path=()):
        """Yield each enabled action under the menu, with the titles that lead to it."""
        for action in (menu or self.window.menuBar()).actions():
            here = (*path, action.text().replace("&", "").rstrip("…"))
            if submenu := QMenu.menuInAction(action):
                submenu.aboutToShow.emit()
                yield from self.actions(submenu, here)
            elif action.isVisible() and action.isEnabled() and not action.isSeparator():
                yield here, action

    def fire(self, path, action, clipboard=""):
        self.saved = None
        QApplication.clipboard().setText(clipboard)
        action.trigger()
        self.user.wait()
        assert not self.complaints, path

    def pages(self):
        """Show each page of each view in turn, and yield its name."""
        views = self.window.current.views
        for title in views.titles:
            self.user.tab(title)
            for button in views.current.findChildren(QAbstractButton):
                if button.text() in STARTERS:
                    self.user.click(button)
            yield title, ""
            for segments in views.current.findChildren(Segments):
                for name, button in segments.buttons.items():
                    if button.isVisible() and button.menu():
                        button.click()  # which is no page itself
                        button.menu().aboutToShow.emit()
                        for path, action in self.actions(button.menu()):
                            self.fire(path, action)
                            yield title, path[-1]
                    elif button.isVisible() and not button.isChecked():
                        self.user.click(button)
                        yield title, name


def check_rows(rows):
    """Return the rows, without any footnote, which follows an empty line."""
    if len(rows) > 2 and not any(rows[-2]):
        rows = rows[:-2]
    # There may be too few cases for a ROC curve, or no mistakes to list.
    may_be_empty = "True positive" in rows[0][-1] or "Predicted" in map(str.strip, rows[0])
    assert len(rows) > 1 or may_be_empty
    assert {len(row) for row in rows} == {len(rows[0])}
    assert all(rows[0])
    assert not {"None", "nan"} & {cell for row in rows for cell in row}
    return rows


def check_image(image):
    assert image.width() >= 720
    small = image.scaled(60, 40)
    assert len({small.pixel(x, y) for x in range(60) for y in range(40)}) > 2


def check_latex(text):
    plain = re.sub(r"\\[{}$&%\\]", "", text)
    assert plain.count("{") == plain.count("}")
    assert plain.count("$") % 2 == 0
    assert plain.count("\\begin") == plain.count("\\end{") > 0
    assert "fontspec" not in text  # so pdfLaTeX knows every character


def check_text(text, format_name):
    """Return the rows of a table that is written as text."""
    if format_name == "LaTeX":
        check_latex(text)
        return None
    if format_name == "Markdown":
        _title, _blank, headings, _rule, *lines = text.splitlines()
        rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in (headings, *lines)]
    else:
        rows = list(csv.reader(io.StringIO(text), delimiter="," if format_name == "CSV" else "\t"))
    return check_rows(rows)


def check_export(path, saved):
    """Check what an action of the Export menu wrote or copied. Return its rows, if it is a table."""
    clipboard, format_name = QApplication.clipboard(), path[-1].split()[-1]
    if path[1] == "Worked Solution":
        assert len(clipboard.text().splitlines()) > 2
        if format_name == "LaTeX":
            check_latex(clipboard.text())
    elif path[1] == "Network File":
        assert any(networks.read_network(saved).network.parents)
    elif format_name == "Image":
        check_image(clipboard.image())
    elif path[-1].startswith("Copy"):
        return check_text(clipboard.text(), format_name)
    elif format_name == "PNG":
        check_image(QImage(str(saved)))
    elif format_name == "SVG":
        assert ElementTree.parse(saved).findall(".//{*}text")
    elif format_name == "PDF":
        assert re.fullmatch(rb"%PDF.*/Type /Page\b.*%%EOF\s*", saved.read_bytes(), re.S)
    elif format_name == "Excel":
        rows = (
            CalamineWorkbook.from_filelike(io.BytesIO(saved.read_bytes()))
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
        return check_rows(rows)
    else:
        return check_text(saved.read_text("utf-8-sig"), format_name)
    return None


def fire_every_export(tour):
    """An export that every view offers is fired in the first."""
    window = tour.window
    everywhere = {export.name for export in window.current.exports()} | {
        "Worked Solution",
        "Network File",
        "Handout as PDF",
        "Report as PDF",
    }
    export_menu = window.current.views.export.menu()
    fired, sizes = set(), {}
    for view, _page in tour.pages():
        export_menu.aboutToShow.emit()
        offered = list(tour.actions(export_menu, ("Export",)))
        if window.current.solution.isVisible():
            copy_menu = window.current.solution.copy_button.menu()
            copy_menu.aboutToShow.emit()
            offered += tour.actions(copy_menu, ("Copy", "Worked Solution"))
        for path, action in offered:
            if path[1] == "Report as PDF" and not window.document.study.table.total:
                continue  # its form says that there are no cases
            subject = (path[1], None if path[1] in everywhere else view)
            if (subject, path) not in fired and path[1] != "Assignment":  # which has tests of its own
                fired.add((subject, path))
                tour.fire(path, action)
                if rows := check_export(path, tour.saved):
                    size = (len(rows), len(rows[0]))
                    assert sizes.setdefault(subject, size) == size, path  # the same in every format
    views_with_exports = {view for (_name, view), _path in fired if view}
    assert len(views_with_exports) >= len(window.current.views.titles) - 1


def fire_every_command(tour, workspace, sample):
    """Each starts from the sample, with one cell selected."""
    window, current = tour.window, tour.window.current
    skipped = {"Samples", "Quit", "Open Recent"}  # the test fires the first two; a recent file is Open
    skipped.add("Zoom Out")  # which ends the application
    if sample.name != "spam":
        skipped |= {"Appearance"}  # restyling the window is slow, and does not depend on the sample
        skipped.add("Find Hidden (Latent) Classes")  # as is trying each number of them
    commands = [(path, action) for path, action in tour.actions() if not skipped.intersection(path)]
    assert len(commands) > 25
    cases = sample.path
    if networks.is_network(cases):
        cases = tour.folder / "cases.csv"
        nbexplorer.fit(sample.path).sample(20).to_csv(cases, index=False)
    current.views.turn_to(current.views.titles[0])
    for path, action in commands:
        if window.practice:
            window.set_mode("Explore")
        if window.current is not current:
            window.switch_to(workspace)
        if current.store.study is not sample.study:
            current.sources.open_sample(sample)
        current.grid.go_to(0, 0)
        tour.file_to_open = cases if path[-1] == "Score a File" else sample.path
        tour.fire(path, action, clipboard="Sky\tCount\nsun\t3\nrain\t1")
        if path[-1] in ("Save", "Save As"):
            assert project.load(tour.saved).study.data.same_as(window.document.study.data)
        if path[-1] == "Score a File":
            check_text(tour.saved.read_text("utf-8-sig"), "CSV")
        history = current.store.history
        if history.canUndo():
            after = current.store.study
            history.undo()
            history.redo()
            assert current.store.study == after, path


@pytest.mark.slow
@pytest.mark.parametrize(("workspace", "sample"), SAMPLES)
def test_every_action_works_and_every_export_is_readable(user, tmp_path, monkeypatch, workspace, sample):
    tour = Tour(user, tmp_path, monkeypatch)
    user.switch_to(workspace)
    user.menu("Samples", sample.title)
    fire_every_export(tour)
    fire_every_command(tour, workspace, sample)
    user.menu("File", "Quit")
    assert not user.window.isVisible()
