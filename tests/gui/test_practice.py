"""Practice, with real clicks and keys. The tennis numbers are Mitchell's, worked by hand."""

import re
import threading
from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QSplitter, QTableView, QWidget

from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.practice.exercise import Exercise
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.widgets import theme
from nbexplorer.io import project
from nbexplorer.io.samples import samples
from tests.gui.user import LEFT, User, named, shown
from tests.tables import table_of

TENNIS_ANSWER = r"0\.79|79\.5|486/611|0\.0205|18/875|0\.0052|1/189|0\.204|0\.357"
SCORE_FOR_NO = "5/14\n3/5\n1/5\n4/5\n3/5\n0.0206\n"
SCORE_FOR_YES = "9/14\n2/9\n3/9\n3/9\n3/9\n0.0053\n"
CHINA = Corpus(
    ("china", "china", "china", "japan"),
    ("Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"),
)


class Student(User):
    @property
    def page(self):
        return self.window.practice

    @property
    def work(self):
        return self.page.work

    @property
    def verdict(self):
        return self.work.verdict.headline.text() if self.work.verdict.isVisible() else ""

    @property
    def place(self):
        return self.page.place.text()

    def type(self, text):
        """A student reads the reply to one line before typing the next."""
        for line in text.splitlines(keepends=True):
            super().type(line)

    def push(self, name):
        self.click(named(self.window, name))

    def practise(self, study, title="Test"):
        store = self.window.corpus if isinstance(study, TextStudy) else self.window.document
        store.open(study, title)
        self.push("Workspace: Text" if isinstance(study, TextStudy) else "Workspace: Counts")
        self.push("Mode: Practice")

    def ask_own(self, text):
        self.press("Ctrl+L")
        self.type(f"{text}\n")

    def choose_model(self, title):
        self.menu("Practice", "Model", title)

    def rows_in(self, colour):
        """The rows of the data that are painted in this colour, as text."""
        table = self.page.data.table
        picture = table.viewport().grab().toImage()
        return [
            " ".join(cells)
            for row, cells in enumerate(shown(table))
            if picture.pixelColor(2, table.rowViewportPosition(row) + 2) == QColor(colour)
        ]

    def everything_in_sight(self):
        """All that can be read in the window: texts, tooltips, what a screen reader gets, and the menus."""
        texts = [self.window.windowTitle()]
        for widget in self.window.findChildren(QWidget):
            if widget.isVisible():
                texts += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription(), widget.statusTip()]
                texts += [str(widget.property(name)) for name in ("text", "plainText", "placeholderText")]
                if isinstance(widget, QTableView):
                    texts += [cell for row in shown(widget) for cell in row]
        for menu, command in commands(self.window.menuBar()):
            texts.append(command.text())
            if isinstance(menu, QMenu) and menu.toolTipsVisible():
                texts.append(command.toolTip())
        return "\n".join(texts)


def commands(holder):
    for command in holder.actions():
        if command.isVisible():
            yield holder, command
            if menu := QMenu.menuInAction(command):
                menu.aboutToShow.emit()
                yield from commands(menu)


def screening():
    disease, test = Variable("Disease", ("ill", "well")), Variable("Test", ("positive", "negative"))
    rows = [tuple(map(Fraction, row)) for row in (("0.01", "0.99"), ("0.8", "0.2"), ("0.096", "0.904"))]
    network = GivenNetwork((disease, test), ((), (0,)), ((rows[0],), (rows[1], rows[2])))
    return Study.of(network, "Disease").asking(parse("P(Disease | Test=positive)", network))


@pytest.fixture
def student(open_window):
    return open_window(Student)


@pytest.fixture
def tennis(student):
    student.menu("Samples", "Play tennis")
    student.push("Mode: Practice")
    return student


def test_no_answer_is_in_sight_until_it_is_asked_for(student):
    student.menu("Samples", "Play tennis")
    student.window.document.said.emit("The answer is 0.7954")
    assert re.search(TENNIS_ANSWER, student.everything_in_sight())
    student.press("Ctrl+Shift+P")
    assert student.window.mode.current == "Practice"
    assert not student.counts.isVisible()
    for typed in ("", "nonsense\n", "0.9\n", "0.7216\n", "5/14\n", "2/5\n"):
        student.type(typed)
        text = student.everything_in_sight()
        assert not re.search(TENNIS_ANSWER, text)
        assert samples()["tennis"].shows not in text
    student.push("Show the whole solution")
    assert "0.7954" in student.everything_in_sight()
    student.push("Hide the solution")
    assert not re.search(TENNIS_ANSWER, student.everything_in_sight())


@pytest.mark.parametrize("workspace", ["Counts", "Text"])
def test_no_command_of_explore_is_left_or_answers_to_its_key(student, workspace):
    window = student.window
    student.push(f"Workspace: {workspace}")
    before = [command.text() for _, command in commands(window.menuBar())]
    student.push("Mode: Practice")
    left = [command for _, command in commands(window.menuBar())]
    assert not re.search(
        "Export|Score|Import|Lecture|Undo|Keep|Compare|Train", " ".join(c.text().replace("&", "") for c in left)
    )
    own_keys = {key.toString() for command in [*left, *window.actions()] for key in command.shortcuts()}
    triggered, keys = [], set()
    for command in window.findChildren(QAction):
        command.triggered.connect(lambda _=False, command=command: triggered.append(command))
        keys |= {key.toString() for key in command.shortcuts()} - own_keys
    assert {"Ctrl+1", "Ctrl+Z", "F6", "F11"} <= keys
    student.press(*(key for key in keys if QKeySequence(key).count() == 1))
    assert triggered == []
    student.press("Ctrl+Shift+P")
    assert [command.text() for _, command in commands(window.menuBar())] == before


def test_leaving_restores_the_window_and_coming_back_finds_the_work(student):
    def state():
        sizes = [splitter.sizes() for splitter in student.counts.findChildren(QSplitter)]
        document = student.window.document
        return (
            document.study,
            document.history.count(),
            sizes,
            QApplication.focusWidget(),
            student.counts.grab().toImage(),
        )

    student.tab("Tables")
    student.cell(2, 1)
    before = state()
    student.push("Mode: Practice")
    student.ask_own("P(Free=Y)")
    student.choose_model("Laplace Smoothing (α = 1)")
    student.type("0.987\n")
    student.push("Mode: Explore")
    assert state() == before
    assert not student.window.isWindowModified()
    student.push("Mode: Practice")
    assert "0.987" in student.verdict
    assert QApplication.focusWidget() is student.work.steps.box


def test_slips_get_hints_and_earlier_tries_stay_in_sight(tennis):
    assert tennis.place == "Question 1 of 3 · Naive Bayes, no smoothing"
    assert len(shown(tennis.page.data.table)) == 14
    tennis.type("0,0206\n")
    assert "0,0206 is the score for Play=no" in tennis.verdict
    tennis.type("about half\n")
    assert "not a number" in tennis.verdict
    tennis.type("20.46%")
    tennis.push("Check")
    assert "Play=yes" in tennis.verdict
    assert tennis.work.steps is None
    tennis.type("0.0206 / (0.0206 + 0.0053)\n")
    assert tennis.verdict.startswith("Right")
    earlier = tennis.work.verdict.details.text().splitlines()
    assert [line.split()[1] for line in earlier] == ["20.46%", "0,0206"]
    tennis.push("Show the working")
    assert "486/611" in tennis.work.solution.view.accessibleDescription()


@pytest.mark.slow
def test_factor_by_factor_lights_the_rows_until_the_first_wrong_one(tennis):
    tennis.type("0.7216\n5/14\n3/5\n1/5\n4/5\n2/5\n")
    assert tennis.work.steps.remark.text().startswith("2/5 is the share of weak")
    darker = tennis.rows_in(theme.colours().highlight)
    assert sorted(darker) == ["rain cool normal strong no", "rain mild high strong no", "sunny hot high strong no"]
    tinted = tennis.rows_in(theme.wash(theme.colours().highlight, 0.36))
    assert sorted(tinted) == ["sunny hot high weak no", "sunny mild high weak no"]
    assert "Wind=strong" in tennis.page.data.caption.text()
    tennis.type("three\n")
    assert "not a number" in tennis.work.steps.remark.text()
    tennis.type(f"3/5\n0.0206\n{SCORE_FOR_YES}0.0259\n0.6123\n")
    assert "factor by factor" not in tennis.work.steps.remark.text()
    assert not tennis.work.is_solved
    tennis.type("0.795\n")
    assert (tennis.verdict, tennis.work.box.text()) == ("Right.", "0.795")
    assert tennis.rows_in(theme.colours().highlight) == []


def test_showing_each_step_ends_in_the_answer_but_not_in_praise(tennis):
    tennis.push("Go step by step")
    first = tennis.work.steps.box
    assert first.text() == ""
    tennis.push("Show this step")
    assert first.text() == "5/14"
    tennis.press(*["Ctrl+G"] * 13)
    assert tennis.verdict.startswith("The answer is 0.7954")
    assert not tennis.page.step.isEnabled()


def test_a_fraction_of_the_solution_lights_its_rows(tennis):
    tennis.press("Ctrl+Shift+G")
    view = tennis.work.solution.view
    tennis.click(view.viewport(), at=view.centre_of(view.targets[0]).toPoint())
    assert [row.split()[-1] for row in tennis.rows_in(theme.colours().highlight)] == ["no"] * 5


def test_enter_alone_goes_through_the_questions_and_then_makes_another(tennis):
    tennis.type("0.795\n\n")
    assert tennis.place.startswith("Question 2 of 3")
    assert tennis.verdict == tennis.work.box.text() == ""
    tennis.type("0\n\n")
    assert tennis.work.box.placeholderText() == "Values of Outlook, Humidity"
    tennis.type("rain, normal\n")
    assert tennis.verdict.startswith("Not yet")
    tennis.click(tennis.work.box)
    tennis.press("Ctrl+A")
    tennis.type("Sunny, high\n")
    assert (tennis.verdict, tennis.work.check.text()) == ("Right.", "Another")
    tennis.type("\n")
    assert tennis.place.startswith("Question 4 of 4")


def test_the_buttons_and_keys_move_between_questions(tennis):
    first = tennis.page.heading.text()
    tennis.push("Another like this")
    second = tennis.page.heading.text()
    assert tennis.place.startswith("Question 2 of 4")
    tennis.press("Ctrl+R")
    assert len({first, second, tennis.page.heading.text()}) == 3
    tennis.press("Ctrl+PgUp", "Ctrl+PgUp", "Ctrl+PgUp")
    assert tennis.place.startswith("Question 5 of 5")
    tennis.push("Next question")
    assert tennis.page.heading.text() == first
    tennis.press("Ctrl+PgDown")
    assert tennis.page.heading.text() == second


def test_a_question_is_found_as_it_was_left_until_the_model_changes(tennis):
    tennis.type("0.0206\n0.7216\n5/14\n")
    verdict = tennis.verdict
    tennis.press("Ctrl+PgDown")
    assert (tennis.verdict, tennis.work.steps) == ("", None)
    tennis.type("0\n")
    tennis.press("Ctrl+PgUp")
    assert tennis.verdict == verdict
    assert "0.0206 is the score" in tennis.work.verdict.details.text()
    assert len(tennis.rows_in(theme.colours().highlight)) == 3
    tennis.type("3/5\n")
    assert tennis.work.steps.blank.value == Fraction(1, 5)
    tennis.press("Ctrl+PgDown")
    assert (tennis.verdict, tennis.work.box.text(), tennis.work.check.text()) == ("Right.", "0", "Next")
    tennis.choose_model("Laplace Smoothing (α = 1)")
    assert (tennis.verdict, tennis.work.is_solved) == ("", False)
    tennis.press("Ctrl+PgUp")
    assert (tennis.verdict, tennis.work.steps) == ("", None)


def test_tab_reaches_every_control_and_enter_presses_it(tennis):
    tennis.type("0.7216\n5/14\n")
    reached = set()
    for _ in range(16):
        tennis.press("Tab")
        reached.add(QApplication.focusWidget())
    buttons = {button for button in tennis.page.findChildren(QPushButton) if button.isVisible()}
    assert reached >= {*buttons, tennis.work.box, tennis.work.steps.box, tennis.page.data.table}
    tennis.work.steps.box.setFocus()
    tennis.press("Tab")
    assert QApplication.focusWidget() is tennis.page.step
    tennis.press("Tab", "Tab", "Tab", "Return")
    assert tennis.place.startswith("Question 2")


def test_a_student_types_their_own_question(tennis):
    tennis.push("Your own question")
    tennis.type("P(Play=maybe)\n")
    assert "maybe" in tennis.page.own.problem.text()
    assert tennis.page.own.line.selectedText() == "maybe"
    tennis.press("Esc")
    assert QApplication.focusWidget() is tennis.work.box
    tennis.press("Ctrl+L")
    tennis.push("Cancel")
    assert not tennis.page.own.isVisible()
    tennis.press("Ctrl+L")
    tennis.type("P(Wind | Play=yes)")
    tennis.push("Ask")
    assert tennis.page.heading.text().startswith("P(Wind=weak | ")
    tennis.type("6/9\n")
    assert tennis.verdict == "Right."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "answer"),
    [("Joint", "2/2"), ("Independent", "5/14"), ("Naive Bayes", "(6/5) / (6/5 + 4/9)"), ("Network", "5/14")],
)
def test_every_model_can_be_practised(student, model, answer):
    study = samples()["tennis"].study.with_arcs([("Outlook", "Wind")]).showing(["joint"])
    student.practise(study.asking(parse("P(Play=no | Outlook=sunny, Temperature=hot)", study.table)))
    student.choose_model(model)
    assert model in student.place
    assert ("Outlook → Wind" in student.page.data.facts.text()) == (model == "Network")
    student.type(f"{answer}\n")
    assert student.verdict == "Right."


def test_smoothing_is_chosen_without_leaving(tennis):
    tennis.ask_own("P(Outlook=overcast | Play=no)")
    menu = tennis.page.model_button.menu()
    menu.popup(tennis.page.mapToGlobal(tennis.page.rect().center()))
    laplace = next(command for command in menu.actions() if "Laplace" in command.text())
    tennis.click(menu, at=menu.actionGeometry(laplace).center())
    tennis._activate(tennis.window)
    assert "α = 1" in tennis.place
    tennis.type("1/8\n")
    assert tennis.verdict == "Right."


def test_given_probabilities_are_shown_and_their_entry_is_lit(student):
    student.practise(screening())
    assert ["ill", "0.8", "0.2"] in shown(student.page.data.table)
    student.type("0.4321\n0.01\n")
    light = student.page.data.lit
    (row,), (column,) = light.darker.nonzero()[0], light.columns
    assert shown(student.page.data.table)[row][column] == "0.8"
    student.type("0.8\n0.008\n0.99\n0.096\n0.09504\n0.10304\n0.0776\n")
    assert student.verdict == "Right."


@pytest.mark.slow
def test_multinomial_text(student):
    student.practise(TextStudy(CHINA, message="Chinese Chinese Chinese Tokyo Japan"))
    assert "Multinomial" in student.place
    assert "6 words" in student.page.data.facts.text()
    assert not re.search(r"0\.6[89]|0\.31", student.everything_in_sight())
    student.type("0.000301\n")
    assert "score" in student.verdict
    student.type("0.4321\n3/4\n")
    assert student.work.steps.box.accessibleName().startswith("P(“chinese” | china)")
    assert len(student.rows_in(theme.colours().highlight)) == 3
    student.click(student.work.box)
    student.press("Ctrl+A")
    student.type("0.69\n\nchina\n")
    assert student.place.startswith("Question 2 of 2")
    assert student.verdict == "Right."
    student.ask_own("P(korea | Tokyo)")
    assert "no class “korea”" in student.page.own.problem.text()
    student.ask_own("P(japan | Tokyo)")
    student.type("(1/4 * 2/9) / (1/4 * 2/9 + 3/4 * 1/14)\n")
    assert student.verdict == "Right."
    student.push("Another like this")
    assert student.page.heading.text().startswith("P(japan | ")
    assert student.place.startswith("Question 4 of 4")


def test_what_cannot_be_practised_says_why(tennis):
    tennis.choose_model("Joint")
    assert "undefined" in tennis.verdict
    assert not tennis.work.box.isVisible()
    assert not tennis.page.whole.isEnabled()
    tennis.press("Return")
    assert tennis.place.startswith("Question 2")
    tennis.practise(TextStudy(CHINA, model="linear", message="Tokyo"))
    assert "Step 1 of SGD, hinge loss, η = 0.1" in tennis.place
    assert tennis.page.data.table.sheet.columns[1].heading == "x"
    tennis.type(f"{0.1 * float(max(tennis.page.data.table.sheet.columns[1].cells)):.1f}\n\n")
    assert "Step 2 of SGD" in tennis.place
    tennis.choose_model("Bernoulli")
    assert "Tokyo" in tennis.page.heading.text()
    assert tennis.work.box.isVisible()


def test_with_nothing_asked_or_a_kept_query_that_is_out_of_date(student):
    study = samples()["spam"].study
    student.practise(replace(study, query=Query(), kept=()))
    assert QApplication.focusWidget() is student.page.own.line
    student.type("P(Spam=Y)\n47%\n")
    assert student.verdict == "Right."
    student.practise(replace(study, query=Query(), kept=(Query(asked=("Gone",)),)))
    assert "Gone" in student.verdict


def test_a_question_about_an_empty_corpus_is_refused_with_the_reason(student):
    student.practise(TextStudy(Corpus((), ())))
    student.ask_own("free lunch")
    assert "no labelled documents" in student.page.own.problem.text()


def test_users_text_stays_text(student):
    table = table_of(["<b>A</b>", "C"], [(("<i>x", "R&D"), 2), (("y", "R&D"), 1), (("y", "<5"), 4)])
    student.practise(Study.of(table).asking(parse('P(C | "<b>A</b>"=y)', table)), "<u>Title")
    student.type("0.6543\n")
    labels = [widget for widget in student.page.findChildren(QWidget) if widget.inherits("QLabel")]
    assert any("R&D" in label.text() for label in labels)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_a_slow_check_runs_on_the_worker_and_is_dropped_with_its_question(tennis, monkeypatch):
    has_begun, release, threads, check = threading.Event(), threading.Event(), [], Exercise.check

    def slowly(exercise, text):
        threads.append(threading.current_thread())
        has_begun.set()
        release.wait(10)
        return check(exercise, text)

    monkeypatch.setattr(Exercise, "check", slowly)
    tennis.type("0.795")
    QTest.mouseClick(tennis.work.check, LEFT)
    assert has_begun.wait(10)
    QTest.mouseClick(tennis.page.next, LEFT)
    release.set()
    tennis.wait()
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()
    assert tennis.place.startswith("Question 2")
    assert tennis.verdict == ""


def test_a_late_reply_spares_what_is_being_typed(tennis, monkeypatch):
    release, check = threading.Event(), Exercise.check
    monkeypatch.setattr(Exercise, "check", lambda exercise, text: release.wait(10) and check(exercise, text))
    QTest.keyClicks(tennis.work.box, "0.0206")
    QTest.keyClick(tennis.work.box, Qt.Key.Key_Return)
    QTest.keyClicks(tennis.work.box, "0.7")
    release.set()
    tennis.wait()
    assert "0.0206 is the score" in tennis.verdict
    tennis.type("95\n")
    assert tennis.verdict == "Right."


def test_a_small_window_shows_the_table_the_blank_and_every_button(tennis):
    tennis.resize(960, 560)
    tennis.type(f"0.0206\n0.7216\n{SCORE_FOR_NO}")
    tennis.wait()
    table, box = tennis.page.data.table, tennis.work.steps.box
    assert table.verticalScrollBar().maximum() == table.horizontalScrollBar().maximum() == 0
    assert box.visibleRegion().boundingRect() == box.rect()
    for button in tennis.page.findChildren(QPushButton):
        assert not button.isVisible() or button.width() >= button.sizeHint().width()


@pytest.mark.slow
@pytest.mark.parametrize("workspace", ["Counts", "Text"])
def test_a_project_saved_for_practice_opens_there(student, open_window, tmp_path, workspace):
    path = tmp_path / "homework.nbx"
    student.menu("Samples", "Play tennis")
    student.push(f"Workspace: {workspace}")
    student.will_choose(path)
    student.in_dialog("Cancel")
    student.menu("File", "Save for Practice")
    assert "no secure exam" in student.messages[0]
    assert not path.exists()
    student.in_dialog("Save")
    student.menu("File", "Save for Practice")
    assert student.page is None

    other = open_window(Student)
    other.open(path)
    assert other.window.current.name == workspace
    assert other.place.startswith("Question 1 of")
    assert "0.7954" not in other.answers
    other.menu("File", "Save")
    assert project.load(path).in_practice
    other.menu("File", "Save As")
    assert not project.load(path).in_practice
