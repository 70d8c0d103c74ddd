"""Journeys through the Text workspace, with real clicks and keys."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QSizePolicy, QStackedWidget, QWidget

from nbexplorer.cli import text as classify_command
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Features, Training
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.widgets import theme
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.io import export
from nbexplorer.io.samples import samples
from tests.gui.test_validate import turn_to
from tests.gui.user import User, named, shown

VIEWS = ("Words", "Train", "Validate", "Compare", "Generate", "To counts")


class Reader(User):
    def __init__(self, window, qtbot, monkeypatch):
        super().__init__(window, qtbot, monkeypatch)
        self.click(named(window, "Workspace: Text"))
        self.text, self.grid = window.text, window.text.grid

    def write(self, message):
        self.text.message.setFocus()
        self.press("Ctrl+A")
        self.type(message)

    def fill(self, name, text):
        named(self.window, name).setFocus()
        self.press("Ctrl+A")
        self.type(f"{text}\n")

    def click_cell(self, table, row, column):
        self.click(table.viewport(), at=table.visualRect(table.model().index(row, column)).center())

    def run(self):
        self.click(self.text.views["Train"].play)
        self._qtbot.waitUntil(lambda: not self.text.views["Train"].running, timeout=60_000)

    @property
    def answers(self):
        return [f"{tile.summary.headline} {tile.summary.detail}".strip() for tile in self.text.message.tiles.values()]

    @property
    def caption(self):
        return self.text.views.current.caption.text()

    @property
    def lit(self):
        model = self.grid.model()
        return [r for r in range(model.rowCount()) if model.index(r, 0).data(Qt.ItemDataRole.BackgroundRole)]


@pytest.fixture
def user(open_window):
    return open_window(Reader)


@pytest.fixture
def notes(user):
    user.menu("Samples", "Five notes, by hand")
    return user


@pytest.mark.slow
def test_the_answers_follow_each_key_and_typing_undoes_as_one_step(notes):
    notes.write("cas")
    assert notes.answers[0] == "ham 0.6"
    assert "the prior" in notes.text.message.note.text()
    notes.type("h zebra lunch")
    assert notes.answers[0] == "ham 0.5243"
    assert " score " in notes.answers[2]
    said = notes.text.message.editor.accessibleDescription()
    assert "“cash” favours spam over ham: log odds 1.253" in said
    assert "“zebra” is not in the vocabulary" in said
    assert len({mark.format.background().color().name() for mark in notes.text.message.editor.extraSelections()}) == 3
    notes.press("Ctrl+Z")
    assert notes.text.message.editor.toPlainText() == "win lunch now"


@pytest.mark.slow
def test_a_fraction_lights_its_documents_and_a_zero_is_pointed_at(notes):
    view = notes.text.solution.view
    notes.click(view.viewport(), at=view.centre_of(view.targets[2]).toPoint())
    assert notes.lit == [2, 3]
    assert notes.window.status.message.text() == "“lunch” is 2 of the 8 words in documents labelled ham"
    notes.fill("Smoothing α, as a number", "0")
    assert notes.answers[0] == "ham 1"
    assert "P(“lunch” | spam) = 0 rules out spam" in view.accessibleDescription()
    notes.write("cash lunch")
    assert notes.answers[0] == "undefined"


@pytest.mark.slow
def test_word_options_change_the_vocabulary_and_the_table_can_be_searched(notes):
    size = notes.text.vocabulary.total.text
    assert size() == "6 words"
    notes.click(named(notes.window, "N-grams up to: 2"))
    assert size() == "14 words"
    notes.fill("Minimum count", "2")
    assert size() == "7 words"
    notes.fill("Search the words", "WIN")
    assert [row[:3] for row in shown(notes.text.views["Words"].table)] == [["win", "3", "1"], ["win cash", "2", "0"]]


@pytest.mark.slow
def test_a_corpus_is_typed_from_nothing(user):
    user.menu("File", "New")
    user.wait()
    assert "no labelled documents" in user.text.message.note.text()
    user.type("<b>\tR&D 50%_a\t")
    assert "only one class, so every answer is “<b>”" in user.text.corpus.problem.text()
    assert "1 document without a label" in user.text.corpus.problem.text()
    user.type("=1+1\tlunch\n")
    assert user.rows == ["<b> R&D 50%_a", "=1+1 lunch"]
    user.write("lunch")
    assert user.answers[0].startswith("=1+1")
    for title in VIEWS:
        user.tab(title)


@pytest.mark.slow
def test_cut_paste_delete_and_undo(notes):
    before = notes.rows
    notes.cell(0, 0)
    notes.press("Shift+Space", "Ctrl+X", "Escape", "Ctrl+V")
    assert notes.rows == [*before[1:], before[0]]
    QApplication.clipboard().setText("a\tb\tc")
    notes.press("Ctrl+V")
    assert "more columns" in notes.grid.refusal.text()
    notes.cell(1, 0)
    notes.press("Delete")
    assert notes.rows[1] == "no label lunch now"
    notes.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert notes.rows == before


@pytest.mark.slow
def test_one_step_can_be_checked_by_hand(notes):
    notes.tab("Train")
    train = notes.text.views["Train"]
    assert notes.caption.startswith("Online SGD on 5 documents")
    notes.click(train.step)
    ((label, text, margin, loss),) = shown(train.batch)
    assert margin == "0"
    moved = {(word, name): (before, after) for word, name, before, after in shown(train.moved)}
    assert loss == "1"
    assert {word for word, _ in moved} == {*text.split(), "(bias)"}
    assert moved[text.split()[-1], label] == ("0", "1")
    assert "max(0, 1 + 0 − 0) = 1" in notes.text.solution.view.accessibleDescription()
    notes.tab("Words")
    assert notes.text.solution.view.solution.question == "P(class | message)"
    notes.tab("Train")
    assert notes.text.solution.view.solution.question == "Step 1 of gradient descent"
    for size in (64, 1) if notes.text.learning.plain.isChecked() else (1, 64):
        notes.click(notes.text.learning.plain, at=QPoint(8, 8))
        assert notes.text.store.study.training.batch_size == size
    notes.run()
    assert notes.caption.startswith("Finished the last epoch. Training loss 0")
    notes.click(train.reset)
    assert (train.step.isEnabled(), shown(train.moved)) == (True, [])


@pytest.mark.slow
def test_a_run_pauses_and_divergence_is_reported(user, qtbot):
    user.tab("Train")
    train = user.text.views["Train"]
    user.click(train.play)
    qtbot.waitUntil(lambda: train.step_title.text().startswith("Step"))
    user.click(named(user.window, "Pause"))
    assert (train.running, train.step.isEnabled()) == (False, True)
    assert [curve.name for curve in train.plot.chart.curves] == ["Training", "Held out"]
    user.fill("Rate", "-3")
    assert "negative" in user.text.learning.problem.text()
    user.fill("Rate", "99999")
    user.run()
    assert "diverged" in user.caption
    assert user.answers[2] == "–"


@pytest.mark.slow
def test_validation_leads_to_the_misclassified_documents(user):
    user.tab("Validate")
    view = user.text.views["Validate"]
    clean = shown(view.scores)
    assert [row[0] for row in clean] == ["Multinomial", "Bernoulli", "Linear"]
    user.click_cell(view.confusion.matrices, 3, 2)
    assert view.confusion.cases_title.text().endswith("labelled spam, predicted ham")
    assert [f"spam {text}" for _, text in shown(view.confusion.cases)] == [user.rows[row] for row in user.lit] != []
    user.fill("Mislabel", "40")
    assert shown(view.scores)[2][1] < clean[2][1]
    turn_to(user, view, "Overfitting")
    assert "almost no penalty" in user.caption


def test_a_generated_document_can_be_classified(user):
    user.tab("Generate")
    table = user.text.views["Generate"].table
    first = shown(table)
    user.click(named(user.window, "Draw again"))
    user.click_cell(table, 1, 0)
    assert [user.text.message.editor.toPlainText()] == shown(table)[1] != first[1]


@pytest.mark.slow
def test_the_subject_lines_are_sent_to_counts(user):
    user.tab("To counts")
    user.click(named(user.window, "Send to Counts"))
    assert user.window.current is user.counts
    assert user.window.document.study.table.same_as(samples()["spam"].study.table)
    user.press("Ctrl+Shift+T")
    user.fill("Words to look for", "now, the team")
    assert "Now, The team and Caps" in user.caption


@pytest.mark.slow
def test_each_workspace_has_its_own_undo_and_one_project_holds_both(open_window, tmp_path):
    first = open_window(Reader)
    first.cell(0, 1)
    first.type("zebra crossing\n")
    first.press("Ctrl+Shift+C", "Ctrl+K", "Ctrl+Z", "Ctrl+Z", "Ctrl+K", "Ctrl+Shift+T")
    assert first.rows[0].endswith("zebra crossing")
    first.in_dialog("Cancel")
    first.menu("Samples", "Five notes, by hand")
    assert len(first.rows) == 100
    first.will_choose(tmp_path / "both")
    first.menu("File", "Save")
    assert not first.window.isWindowModified()

    second = open_window()
    second.open(tmp_path / "both.nbx")
    assert second.window.current is second.window.text
    assert second.window.corpus.study.corpus.texts[0] == "zebra crossing"
    assert len(second.window.document.study.kept) == 3


@pytest.mark.slow
def test_files_open_and_the_dialog_mends_what_it_can(notes, tmp_path):
    (path := tmp_path / "a.tsv").write_text("x\tone two\ny\tthree four\nx\tfive six\n")
    notes.open(path)
    assert notes.rows[0] == "x one two"

    def choose(dialog):
        notes.wait()
        assert "not UTF-8" in dialog.notices.toPlainText()
        assert not dialog.submit_button.isEnabled()
        QTest.keyClick(dialog.file.encoding.choice, Qt.Key.Key_Down)
        notes.wait()
        QTest.keyClick(dialog.label, Qt.Key.Key_Down)
        notes.wait()

    path.write_bytes("label\tlanguage\ttext\nx\tfr\tun café\ny\ten\ta tea\n".encode("cp1252"))
    notes.in_dialog(choose, "Import")
    notes.open(path)
    assert notes.rows == ["fr un café", "en a tea"]
    notes.in_dialog("OK")
    notes.open(tmp_path / "gone.csv")
    assert "Can't read" in notes.messages[-1]
    assert len(notes.rows) == 2


@pytest.mark.slow
def test_a_folder_opens_and_a_file_is_classified(user, tmp_path, monkeypatch):
    for name in ("cats", "dogs"):
        (tmp_path / "pets" / name).mkdir(parents=True)
        (tmp_path / "pets" / name / "1.txt").write_text(f"about\n{name}")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "pets"))
    user.menu("Data", "Open Folder")
    assert user.rows == ["cats about cats", "dogs about dogs"]
    (tmp_path / "new.txt").write_text("dogs bark\ncats purr\n")
    user.will_choose(tmp_path / "out.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.txt"), ""))
    user.in_dialog("Save…")
    user.menu("File", "Score a File")
    assert pd.read_csv(tmp_path / "out.csv")["Prediction"].tolist() == ["dogs", "cats"]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["Light", "Dark"])
def test_every_view_fits_reads_exports_and_names_its_controls(user, scheme):
    theme.apply(scheme)
    for title in VIEWS:
        user.tab(title)
        assert user.caption
        assert user.text.views.current.exports
        for each in user.text.views.current.exports:
            assert (
                export.as_text(each.make(), ".csv")
                if isinstance(each, TableExport)
                else each.plot.to_picture().to_bytes(".svg")
            )
        assert (user.window.width(), user.window.height()) == (1280, 720)
        for widget in user.text.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
    user.menu("Export", "Answer", "Copy as CSV")
    assert QApplication.clipboard().text().startswith("Text,Prediction,P(ham),P(spam)")


def crowded_study():
    """Many classes, with names and words far longer than any panel, and something for every remark."""
    names = [f"{'A very long name ' * 20}{n}" for n in range(12)]
    lone = [f"{'lonely ' * 40}{n}" for n in range(5)]
    labels = [*names * 10, "", *lone]
    texts = [f"{'long' * 60}{n % 12} word{n % 7} and more" for n in range(len(labels) - 1)]
    features = Features(tuple(f"{'long' * 60}{n}" for n in range(12)), caps=True)
    return TextStudy(
        Corpus(tuple(labels), (*texts, "")), training=Training(epochs=5), features=features, message=f"{texts[0]} zebra"
    )


def clipped(top):
    """The visible widgets that stick out of their parents, overlap a neighbour, or have no room for their text."""
    faults = []
    for widget in top.findChildren(QWidget):
        parent = widget.parentWidget()
        if not widget.isVisible() or not parent.layout() or isinstance(parent, QStackedWidget):
            continue
        neighbours = [w for w in parent.children() if isinstance(w, QWidget) and w is not widget and w.isVisible()]
        if not parent.rect().contains(widget.geometry()):
            faults.append(("sticks out", widget))
        if any(widget.geometry().intersects(other.geometry()) for other in neighbours):
            faults.append(("overlaps", widget))
        if isinstance(widget, QLabel) and widget.wordWrap() and widget.heightForWidth(widget.width()) > widget.height():
            faults.append(("is cut off", widget.text()))
    return faults


@pytest.mark.slow
@pytest.mark.parametrize("study", [None, crowded_study()], ids=["sample", "crowded"])
def test_every_view_and_panel_fits_a_window_of_960_by_560(user, study):
    user.counts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # only Text is measured
    user.window.centralWidget().layout().invalidate()
    if study:
        user.text.store.open(study, "Crowded", "Took line 1 for the column names.")
    for title in VIEWS:
        user.text.views.turn_to(title)
        user.wait()
        user.window.resize(960, 560)
        user.wait()
        if title == "Train":
            user.press("F7")
        user.wait()
        assert user.window.size().toTuple() == (960, 560), title
        assert user.caption
        assert clipped(user.text) == [], title


def test_in_a_short_window_the_wheel_scrolls_the_settings_and_changes_none(user):
    user.click(user.text.message.tiles["linear"])
    user.window.resize(1280, 560)
    user.wait()
    before, epochs = user.text.store.study, named(user.text.learning, "Epochs")
    at = QPointF(epochs.rect().center())
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        epochs, QWheelEvent(at, at, QPoint(), QPoint(0, -1200), *buttons, Qt.ScrollPhase.NoScrollPhase, False)
    )
    last = named(user.text.learning, "Scale to length 1")
    assert last.visibleRegion().boundingRect() == last.rect()
    assert user.text.store.study is before


@pytest.mark.slow
def test_with_one_class_every_view_answers_or_says_why(user):
    user.text.store.open(TextStudy(Corpus(("a",) * 12, ("x y", "y z") * 6), message="x"), "One class")
    user.wait()
    assert user.answers == ["a 1", "a 1", "a score 0"]
    assert "only one class" in user.caption
    user.tab("Train")
    assert not user.text.views["Train"].step.isEnabled()
    user.tab("Validate")
    assert [row[1] for row in shown(user.text.views["Validate"].scores)] == ["100.0%"] * 3


@pytest.mark.slow
def test_tab_from_the_last_cell_starts_a_document_even_after_enter(user):
    user.menu("File", "New")
    user.type("yes\tChinese Macao\n\tno\tTokyo Japan\n")
    assert user.rows == ["yes Chinese Macao", "no Tokyo Japan"]


@pytest.mark.slow
def test_a_file_is_scored_by_the_column_that_was_learned_from(user, tmp_path):
    rows = (
        f"{label},{word} story {n},many other words that say nothing {n}\n"
        for n in range(3)
        for label, word in ("ax", "by")
    )
    (tmp_path / "old.csv").write_text("label,title,body\n" + "".join(rows))
    (tmp_path / "new.csv").write_text("title,body\ny story,x x x and many other words\n")

    def learn_from_titles(dialog):
        dialog.text.setFocus()
        user.press("Up")
        dialog.submit_button.click()

    def look(dialog):
        seen.extend(shown(named(dialog, "Scores")))
        dialog.reject()

    user.in_dialog(learn_from_titles)
    user.open(tmp_path / "old.csv")
    seen = []
    user.will_choose(tmp_path / "new.csv")
    user.in_dialog(look)
    user.menu("File", "Score a File")
    assert seen[0][1:3] == ["y story", "b"]


def test_scores_are_not_saved_over_the_documents(user, tmp_path):
    (path := tmp_path / "new.csv").write_text("id,text\n1,free cash\n")
    user.will_choose(path)
    user.in_dialog("Save…", "OK")
    user.menu("File", "Score a File")
    assert "being read" in user.messages[0]
    assert path.read_text() == "id,text\n1,free cash\n"


@pytest.mark.slow
def test_the_window_and_the_command_line_score_a_file_alike(user, tmp_path, capsys, monkeypatch):
    (corpus := tmp_path / "old.csv").write_text("Spam,win cash\nspam,win prizes\nham,team lunch\nham,lunch now\n")
    (new := tmp_path / "new.csv").write_text("text,label\ncash,Spam\nwin,spam\nlunch,HAM\nteam,ham\n")
    classify_command.run([str(corpus), "--keep-case", "--test", str(new), "-o", str(tmp_path / "command.csv")])
    printed = capsys.readouterr().out

    def keep_case(dialog):
        dialog.keep_case.click()
        user.wait()
        dialog.submit_button.click()

    def look(dialog):
        said.extend(label.text() for label in dialog.findChildren(QLabel))
        dialog.submit_button.click()

    user.in_dialog(keep_case)
    user.open(corpus)
    said = []
    user.will_choose(tmp_path / "window.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(new), ""))
    user.in_dialog(look)
    user.menu("File", "Score a File")
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()
    # "win" ties Spam with spam, which counts half; HAM is no class, since the case of labels was kept.
    assert "83.3%" in printed
    assert "Accuracy on 3 labelled documents: 83.3%" in " ".join(said)
    assert "leaves out 1 test document" in " ".join(said)
