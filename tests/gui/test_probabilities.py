"""Typing probabilities, with real clicks and keys."""

import shutil
from dataclasses import replace
from fractions import Fraction as F

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

import nbexplorer
from nbexplorer.core.data.given import ClassSummary
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.explain.solve import solve
from nbexplorer.gui.counts.frequency_picture import FrequencyPicture
from nbexplorer.io import project
from nbexplorer.present.probability_lines import ProbabilityLines
from tests.gui.user import SHIFT, User, named, shown
from tests.networks import BURGLARY

FRUIT = ClassSummary(
    (Variable("Fruit", ("banana", "orange")), Variable("Long", ("yes", "no"))),
    ((), (0,)),
    (((F(5, 8), F(3, 8)),), ((F(4, 5), F(1, 5)), (F(0), F(1)))),
    F(800),
)


class Typist(User):
    """Its grid is whichever one is in sight."""

    grid = property(lambda self: self.counts.grid, lambda self, _: None)

    @property
    def rows(self):
        return [" ".join(cells).strip() for cells in shown(self.grid)]

    @property
    def study(self):
        return self.window.document.study

    @property
    def labels(self):
        return [label.text() for label in self.counts.data.current.findChildren(QLabel) if label.isVisible()]

    def select(self, name):
        self.window.document.select_node(self.study.schema.index[name])

    def table(self, name):
        self.select(name)
        return self.rows

    def fill(self, command, text):
        self.in_dialog(lambda _: self.type(text))
        self.menu("Data", command)


@pytest.fixture
def user(open_window):
    return open_window(Typist)


@pytest.fixture
def screening(user):
    user.menu("Samples", "Screening test")
    return user


def test_the_medical_test_from_nothing(user):
    user.in_dialog(lambda _: user.type("Disease\t\t\tTest\tpos, neg\tdisease\n"))
    user.menu("File", "New from Probabilities")
    user.type("1%\n8/10\n.096\n")
    assert (user.labels[0], user.rows) == ("P(Test | Disease)", ["Disease pos neg", "yes 0.8 0.2", "no 0.096 0.904"])
    user.press("Shift+Return", "Shift+Return")
    assert user.labels[0] == "P(Test | Disease)"
    assert user.table("Disease") == ["yes no", "0.01 0.99"]
    user.ask("P(Disease=yes | Test=pos)")
    assert user.answers == ["0.07764"]
    assert user.window.isWindowModified()
    assert "Validate" not in user.counts.views.titles


def test_placeholders_are_marked_until_they_are_typed(user):
    user.in_dialog(lambda _: user.type("Coin\n"))
    user.menu("File", "New from Probabilities")
    assert {"not all given", "? placeholder"} <= set(user.labels)
    assert "a placeholder, not yet typed" in user.grid.lines.about(1, 1)
    user.tab("Tables")
    assert "typed over in the tables of Coin and B" in user.counts.views.current.caption.text()
    user.cell(1, 1)
    user.press("F2", "Return")
    assert user.study.data.marks == ("pp", "pp")
    user.press("Shift+Return")
    user.type("0.5\n0.5\n")  # the numbers that are there already
    assert "as given" in user.labels
    assert "? placeholder" not in user.labels
    user.press("Ctrl+Z")
    assert "? placeholder" in user.labels


def test_a_narrow_window_unfolds_for_the_first_number(user):
    user.resize(960, 560)
    user.in_dialog("Create")
    user.menu("File", "New from Probabilities")
    user.type("1%\n")
    assert user.grid.isVisible()
    assert user.table("A")[1] == "0.01 0.99"


def test_the_new_form_refuses_a_cycle_and_switches_to_counts(user):
    def work(dialog):
        user.type("\t\tB\t\t\tA\n")
        assert "cycle" in dialog.problem.text()
        user.click(named(dialog, "From counts"))
        user.type("\n")

    user.in_dialog(work)
    user.menu("File", "New from Probabilities")
    assert user.rows[0] == "yes yes 0"


@pytest.mark.slow
def test_refusals_stay_beside_the_cell_and_edits_undo(user):
    user.menu("Samples", "Monty Hall")
    before = user.table(user.study.schema.names[2])
    user.cell(1, 1)
    for text, reason in (("0.6", "add up to 1.1"), ("60", "type 60%"), ("x", "not a number")):
        user.type(f"{text}\n")
        assert user.grid.refusal.isVisible()
        assert reason in user.grid.refusal.text()
        assert (user.rows, user.grid.currentIndex().row()) == (before, 1)
    user.type("0.1\t0.2\n25%\n")
    assert user.rows[1:3] == ["A, A 0.1 0.2 0.7", "A, B 0.25 0 0.75"]
    user.press("Shift+Return", "Del")
    assert user.rows[2] == "A, B 1/3 1/3 1/3"
    user.press(*["Ctrl+Z"] * 4)
    assert user.rows == before
    assert not user.window.isWindowModified()


def test_copy_and_paste(screening):
    user, clipboard = screening, QApplication.clipboard()
    user.select("Test")
    user.cell(1, 1)
    user.cell(2, 2, SHIFT)
    user.press("Ctrl+C")
    assert clipboard.text() == "0.8\t0.2\n0.096\t0.904"
    user.press("Ctrl+A", "Ctrl+C")
    everything, before = clipboard.text(), user.rows

    user.cell(1, 1)
    clipboard.setText("positive\tnegative\r\n90%\t10%\r\n1/20\t0.95\r\n")
    user.press("Ctrl+V")
    assert user.rows[1:] == ["yes 0.9 0.1", "no 0.05 0.95"]
    for text, reason in (("0.5\n0.5\n0.5", "don't fit"), ("0.5\t0.5\n0.7\t0.7", "1.4")):
        clipboard.setText(text)
        user.press("Ctrl+V")
        assert reason in user.grid.refusal.text()
        assert user.rows[1:] == ["yes 0.9 0.1", "no 0.05 0.95"]
    assert user.grid.currentIndex().row() == 2

    user.cell(0, 0)
    clipboard.setText(everything)
    user.press("Ctrl+V")
    assert user.rows == before


def test_headings_rename_in_place(user):
    user.show(FRUIT)
    user.ask("P(Fruit | Long=yes)")
    user.cell(0, 0)
    user.type("Kind\n")
    user.cell(2, 1)
    user.type("y\n")
    assert (user.rows[2], user.line) == ("Long | Kind y no", "P(Kind | Long=y)")
    user.cell(0, 0)
    user.type("Long\n")
    assert "already" in user.grid.refusal.text()


@pytest.mark.slow
def test_variables_come_and_go(screening):
    user = screening
    user.in_dialog(lambda _: user.type("Retest\t\tDisease\n"))
    user.click(named(user.window, "+ Variable"))
    user._activate(user.window)
    user.type("0.7\n")
    assert user.rows == ["Disease yes no", "yes 0.7 0.3", "no 0.5 0.5"]
    user.fill("Rename Variable", "Again\n")
    user.menu("Data", "Move Variable Up")
    assert user.study.schema.names == ("Disease", "Again", "Test")
    user.menu("Data", "Move Variable Down")
    user.menu("Data", "Use as Class")
    assert user.study.class_name == user.study.schema.names[2] == "Again"

    def tick_the_test(dialog):
        named(dialog, "Depends on").setFocus()
        user.press("End", "Space")
        user.click(named(dialog, "Choose"))

    user.in_dialog(tick_the_test)
    user.menu("Data", "Choose Parents")
    assert user.rows[:3] == ["Disease, Test yes no", "yes, positive 0.7 0.3", "yes, negative 0.7 0.3"]
    user.select("Disease")
    user.fill("Remove Variable", "\n")
    assert user.rows == ["positive negative", "0.10304 0.89696"]


@pytest.mark.slow
def test_values_come_and_go(screening):
    user = screening
    user.select("Test")
    user.cell(1, 2)
    user.in_dialog(lambda _: user.type("unclear\n"))
    user.click(named(user.window, "+ Value"))
    user._activate(user.window)
    user.type("0.1\n")
    assert user.rows[1] == "yes 0.8 0.1 0.1"
    user.fill("Rename Value", "clear\n")

    def sort(dialog):
        user.click(named(dialog, "Sort"))
        user.click(named(dialog, "Reorder"))

    user.in_dialog(sort)
    user.menu("Data", "Reorder Values")
    assert user.rows[:2] == ["Disease clear positive unclear", "yes 0.1 0.8 0.1"]
    user.cell(1, 3)
    user.fill("Remove Value", "\n")
    assert user.rows[1] == "yes 1/9 8/9"
    user.press("Ctrl+Z")

    def merge_the_outer_two(dialog):
        values = named(dialog, "Values")
        for row in (0, 2):
            user.click(values.viewport(), at=values.visualItemRect(values.item(row)).center())
        user.click(named(dialog, "Merge"))

    user.ask("P(Disease=yes | Test=clear)")
    user.in_dialog(merge_the_outer_two)
    user.menu("Data", "Merge Values")
    assert user.rows[:2] == ["Disease clear/unclear positive", "yes 0.2 0.8"]
    assert [condition.values for condition in user.study.query.given] == [("clear/unclear",)]


def test_a_number_of_the_solution_lights_its_cell(screening):
    study, model = screening.study, screening.grid.model()
    steps = solve(study.chosen_model, study.query).steps
    tokens = [token for step in steps for each in step.equations for token in each if isinstance(token, WorkedFraction)]
    screening.counts.solution.view.pointed.emit(next(token for token in tokens if token.value == F("0.096")))
    assert (model.lit_cells, screening.labels[0]) == ([(1, 1, 0)], "P(Test | Disease)")
    screening.counts.solution.view.pointed.emit(None)
    assert not model.lit_cells


@pytest.mark.slow
def test_typed_tables_are_offered_back_when_their_window_has_died(screening, open_window, qtbot):
    screening.grid.setFocus()
    screening.grid.go_to_table(0)
    screening.type("1/3\n")
    copy = screening.window.files.recovery.path
    qtbot.waitUntil(copy.exists)
    shutil.copy(copy, copy.with_stem("dead"))  # a copy that no window holds a lock on
    after = open_window(Typist)
    after.in_dialog("Open")
    after.window.files.offer_recovery()
    assert after.study.data.tables[0] == ((F(1, 3), F(2, 3)),)
    assert (after.rows, after.window.isWindowModified()) == (screening.table("Disease"), True)


@pytest.mark.slow
def test_making_counts_keeps_the_arcs_and_can_be_undone(screening):
    user = screening
    user.menu("Data", "Make Counts")
    user.click(named(user.window, "1,000,000"))
    user.click(named(user.window, "Use as counts"))
    assert (user.study.data.total, user.study.settings.arcs) == (1_000_000, (("Disease", "Test"),))
    assert float(user.answers[-1]) == pytest.approx(0.0776, abs=0.004)
    assert "Validate" in user.counts.views.titles
    user.click(named(user.window, "+ Row"))
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.table("Test")[1] == "yes 0.8 0.2"


def test_typed_tables_are_saved_only_as_a_project(screening, tmp_path, monkeypatch):
    user, offered = screening, []
    user.cell(1, 1)
    user.type("2%\n")
    assert user.window.isWindowModified()
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *args: offered.append(args[3]) or (str(tmp_path / "a"), "")
    )
    user.press("Ctrl+S")
    assert "csv" not in offered[0]
    assert project.load(tmp_path / "a.nbx").study.data.tables[0] == ((F("0.02"), F("0.98")),)
    assert not user.window.isWindowModified()


def test_arcs_and_positions_are_work_that_a_csv_file_cannot_hold(user, tmp_path):
    document = user.window.document
    document.apply("add a network", user.study.with_arcs([("Free", "Caps")]))
    user.will_choose(tmp_path / "a.csv")
    user.menu("File", "Save")
    assert user.window.isWindowModified()
    user.will_choose(tmp_path / "a.nbx")
    user.menu("File", "Save")
    assert not user.window.isWindowModified()
    document.apply("move", replace(user.study, positions=(("Free", (1.0, 2.0)),)))
    assert user.window.isWindowModified()


def test_counts_by_class_are_shown_and_typed_as_counts(user):
    user.show(FRUIT)
    assert user.rows == [
        "Fruit banana orange",
        "500/800 300/800",
        "Long | Fruit yes no",
        "banana 400/500 100/500",
        "orange 0/300 300/300",
    ]
    assert "800 cases" in user.labels
    user.cell(4, 1)
    user.type("30/300\n")
    assert user.rows[4] == "orange 30/300 270/300"


def test_a_table_of_probabilities_is_not_one_case(user):
    user.show(CountTable.from_counts([Variable("Coin", ("heads", "tails"))], [[0, 1]], [F("0.4"), F("0.6")]))
    assert "Probabilities" in user.labels
    assert "1 case" not in user.labels
    assert user.grid.model().headerData(1, Qt.Orientation.Horizontal) == "Probability"


@pytest.mark.slow
def test_the_frequency_picture_follows_the_question_and_exports(screening):
    picture, captions = FrequencyPicture(screening.window.document), []
    picture.setParent(screening.window)
    picture.described.connect(captions.append)
    picture.resize(700, 300)
    picture.show()
    screening.wait()
    assert "80/1,030" in captions[-1]
    assert [text for _, text in picture.spots][:3] == ["Disease=yes: 100", "Test=positive: 80", "Test=negative: 20"]
    assert b">8,950<" in picture.to_picture().to_bytes(".svg").replace(b"\n", b"")
    assert QImage.fromData(picture.to_picture().to_bytes(".png")).width() >= 1_440
    screening.ask("P(Disease | Test=positive, Test=negative)")
    assert (captions[-1], "contradicts" in picture.message) == ("", True)


def test_a_network_sample_loads_as_its_joint_distribution():
    frame = nbexplorer.load_sample("screening")
    assert frame.to_numpy().tolist()[:2] == [["yes", "positive", 0.008], ["yes", "negative", 0.002]]
    found = nbexplorer.fit(frame).query("P(Disease=yes | Test=positive)")
    assert found.loc["joint", "fraction"] == F(800, 10_304)


def test_pointing_at_the_working_of_other_data_lights_no_probability():
    lines = ProbabilityLines(BURGLARY)
    assert lines.cells_of({0: frozenset({1})}) == [(0, 0, 1)]
    assert lines.cells_of({7: frozenset({0})}) == lines.cells_of({0: frozenset({2})}) == []
