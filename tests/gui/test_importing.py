"""Opening tables, networks and corpora, and the dialogs that say how they are read."""

import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from nbexplorer.core.data import edits
from nbexplorer.core.study.measurement_edits import as_bins
from nbexplorer.gui.files import recent
from nbexplorer.gui.importing.layouts import LayoutChoice
from nbexplorer.io import networks
from nbexplorer.io.tables import read
from nbexplorer.present.listings import listed_counts
from tests.gui.user import LEFT, named, shown
from tests.io.network_samples import ENDINGS, entries, random_network

RAIN = """
variable Rain { type discrete [2] { yes, no }; }
variable Wet { type discrete [2] { yes, no }; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; (no) 0.25, 0.75; }
"""


def rows_in_bins(user):
    """The table as the preview lists it: with bins in place of numbers."""
    sheet = listed_counts(user.window.document.study.table.merged())
    return [" ".join(column.text(row) for column in sheet.columns) for row in range(len(sheet))]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_network_file_opens_with_its_positions(user, tmp_path, ending):
    network = random_network(5)
    positions = {name: (120.0 * at, 40.0 + 30 * at) for at, name in enumerate(network.names)}
    networks.write_network(network, path := tmp_path / f"net{ending}", positions)
    user.open(path)
    study = user.window.document.study
    assert (entries(study.data), study.model) == (entries(network), "network")
    assert dict(study.positions) == networks.read_network(path).positions
    assert len(study.positions) == len(positions)
    assert (recent.paths(), user.window.isWindowModified()) == ([path], False)


@pytest.mark.slow
def test_a_network_opens_from_the_text_workspace_with_its_notices(user, tmp_path):
    (path := tmp_path / "rain.bif").write_text(RAIN.replace("0.2, 0.8", "0.199, 0.796"))
    user.switch_to("Text")
    user.open(path)
    assert user.window.current is user.counts
    assert (user.line, user.answers[-1]) == ("P(Rain)", user.answers[0])
    assert "Rain" in user.counts.banner.text.text()
    user.ask("P(Wet=yes)")
    assert user.answers[-1] == "0.38"


def test_a_network_in_another_encoding_asks_for_it(user, tmp_path):
    def choose(dialog):
        pick(user, dialog, "Encoding", "Latin-1")
        user.click(dialog.submit_button)

    (path := tmp_path / "rain.bif").write_text(RAIN.replace("Wet", "Mouillé"), "latin-1")
    user.in_dialog(choose)
    user.open(path)
    assert names(user) == ["Rain", "Mouillé"]


def test_a_damaged_network_file_changes_nothing(user, tmp_path):
    (path := tmp_path / "rain.bif").write_text(RAIN.replace("0.9, 0.1", "0.9, 0.5"))
    user.in_dialog("OK")
    user.open(path)
    assert "Wet" in user.messages[0]
    assert user.window.document.title == "Spam"


SURVEY = "Town,Age,Pet,Owner\n" + "".join(
    f"{('Ayr', 'Ely', 'Rye')[age % 3]},{age},{('cat', 'dog')[age % 2]},{'yes' if age > 40 else 'no'}\n"
    for age in range(20, 60)
)
MESSAGES = "".join(
    f"ham\tsee you at {place} after lunch\nspam\twin a free trip to {place} now\n" for place in ("Ayr", "Ely", "Rye")
)


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv", encoding="utf-8"):
        (path := tmp_path / name).write_text(text, encoding)
        return path

    return write


def pick(user, dialog, name, item):
    """Choose from a drop-down list with the arrow keys."""
    choice = named(dialog, name)
    choice.setFocus()
    wanted = choice.findText(item)
    assert wanted >= 0
    user.press("F4")
    for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * wanted, Qt.Key.Key_Return):
        QTest.keyClick(choice.view(), key)
    user.wait()
    dialog.activateWindow()
    user.wait()
    assert choice.currentText() == item


def fill(user, dialog, name, text):
    named(dialog, name).setFocus()
    user.press("Ctrl+A")
    user.type(text)


def select(user, dialog, row):
    grid = dialog.columns.list
    grid.setFocus()
    user.click(grid.viewport(), at=grid.visualRect(grid.model().index(row, 1)).center())


def importing(user, steps, *then):
    """Take these steps in the next dialog and press Import. Returns the rows that its preview last showed."""
    preview = []

    def work(dialog):
        user.wait()
        steps(dialog)
        preview.extend(" ".join(cells) for cells in shown(dialog.preview))
        assert dialog.submit_button.isEnabled(), dialog.notices.toPlainText()
        user.click(dialog.submit_button)

    user.in_dialog(work, *then)
    return preview


def import_again(user, steps, *then):
    preview = importing(user, steps, *then)
    user.menu("File", "Import Settings")
    assert preview
    return preview


def has_control(dialog, name):
    widgets = [widget for widget in dialog.findChildren(QWidget) if widget.isVisible()]
    return any(name in (w.accessibleName(), w.text() if isinstance(w, QAbstractButton) else "") for w in widgets)


def banner(user):
    return user.counts.banner.text.text()


def names(user):
    return list(user.window.document.study.schema.names)


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("a.csv", "class,Place,Count\np,wood,3\ne,field,2\n", "class, going by its name"),
        ("a.csv", "Kind,Place\n" + "p,wood\ne,field\n" * 3, "Place, the last variable"),
        ("a.tab", "Kind\tPlace\nd\td\nclass\t\n" + "p\twood\ne\tfield\n" * 3, "Kind, as the file says"),
    ],
)
def test_the_class_is_chosen_without_a_dialog_and_the_banner_says_why(user, file, name, text, hint):
    user.open(file(text, name))
    assert user.line == f"P({hint.partition(',')[0]})"
    assert f"The class is {hint}" in banner(user)


def test_a_last_row_with_a_question_mark_becomes_the_query(user, file):
    user.open(file("Sky,Wind,Play\nsun,low,y\nsun,high,y\nrain,high,n\nsun,high,n\nsun,high,y\nsun,high,?\n"))
    assert (user.line, user.answers[0]) == ("P(Play | Sky=sun, Wind=high)", "0.667")


def test_a_table_with_one_class_says_so(user, file):
    user.open(file("Sky,Play,Count\nsun,y,3\n"))
    assert "only one class" in banner(user)


def test_the_chosen_class_follows_its_column_through_a_rename(user, file):
    def steps(dialog):
        pick(user, dialog, "Class", "Pet")
        select(user, dialog, 2)
        user.type("Animal\n")

    preview = importing(user, steps)
    user.open(file(SURVEY))
    assert (user.line, rows_in_bins(user)) == ("P(Animal)", preview)
    assert "The class is" not in banner(user)


@pytest.mark.parametrize("pasted", ["class,Sky,Wind", "class\tSky\tWind\n", "class\nSky\nWind\n"])
def test_a_headerless_file_takes_a_pasted_list_of_names(user, file, pasted):
    def steps(dialog):
        user.click(named(dialog, "Read the first row as names"))
        assert dialog.imported.data.names == ("P", "Y", "N")
        user.click(dialog.file.header)
        select(user, dialog, 1)
        QApplication.clipboard().setText("a,b,c,d")
        user.press("Ctrl+V")
        assert "4 names" in dialog.columns.list.refusal.text()
        QApplication.clipboard().setText(pasted)
        user.click(named(dialog, "Paste names"))
        user.press("Delete")

    importing(user, steps)
    user.open(file("P,Y,N\nE,Y,N\nE,N,Y\nG,N,Y\n"))
    assert (names(user), user.line, user.counts.table.total.text()) == (["class", "V2", "Wind"], "P(class)", "4")


def test_a_repeated_name_is_refused_and_can_be_mended(user, file):
    def steps(dialog):
        select(user, dialog, 0)
        user.type("Pet\n")
        assert "both be named" in dialog.notices.toPlainText()
        select(user, dialog, 0)
        user.type("City\nYears\n")

    importing(user, steps)
    user.open(file(SURVEY))
    assert names(user) == ["City", "Years", "Pet", "Owner"]


def open_with(user, path, steps, *then):
    """Open a file through the dialog, whether or not that comes up by itself."""
    dialogs = []
    preview = importing(user, lambda dialog: (dialogs.append(dialog), steps(dialog)), *then)
    user.open(path)
    if not dialogs:
        user.menu("File", "Import Settings")
    return preview


def test_counts_in_several_columns(user, file):
    def steps(dialog):
        pick(user, dialog, "Layout", "Several count columns")
        named(dialog, "Columns of counts").setFocus()
        user.press("End", "Space")
        fill(user, dialog, "Values of", "Arm")
        select(user, dialog, 3)
        user.click(named(dialog, "Role: Left out"))
        select(user, dialog, 1)
        user.type("ill\n")

    preview = open_with(user, file("Smokes,cases,controls,ward\nyes,30,10,7\nno,5,25,9\n"), steps)
    assert user.rows == preview == ["yes ill 30", "yes controls 10", "no ill 5", "no controls 25"]
    assert names(user) == ["Smokes", "Arm"]
    assert import_again(user, lambda dialog: None) == preview


def test_successes_out_of_trials(user, file):
    def steps(dialog):
        pick(user, dialog, "Layout", "Successes out of trials")
        assert "is more than" in dialog.notices.toPlainText()
        pick(user, dialog, "Successes", "dead")
        pick(user, dialog, "Out of", "total")

    preview = open_with(user, file("Dose,total,dead\nlow,10,1\nhigh,12,9\n"), steps)
    assert user.rows == preview == ["low yes 1", "low no 9", "high yes 9", "high no 3"]
    assert import_again(user, lambda dialog: None) == preview


def test_the_column_of_counts_is_chosen_by_layout_or_by_role(user, file):
    def steps(dialog):
        pick(user, dialog, "Layout", "One row per case")
        assert dialog.summary.text() == "3 variables, 2 cases"
        select(user, dialog, 1)
        user.click(named(dialog, "Role: Count"))
        assert dialog.summary.text() == "2 variables, 7 cases"
        pick(user, dialog, "Counts in", "b")

    preview = open_with(user, file("Sky,a,b\nsun,3,10\nrain,4,20\n"), steps)
    assert user.rows == preview == ["sun 3 10", "rain 4 20"]


@pytest.mark.slow
def test_a_cross_tab_with_several_names_keeps_its_edits(user, file):
    def steps(dialog):
        pick(user, dialog, "Layout", "Cross-tab")
        fill(user, dialog, "Rows are", "Cavity")
        fill(user, dialog, "Columns are", "Ache, Catch")

    preview = open_with(
        user, file(",ache,ache,calm,calm\n,catch,miss,catch,miss\nhole,9,1,6,2\nsound,2,8,12,60\n"), steps
    )
    assert (user.rows, user.rows[1], names(user)) == (preview, "hole ache miss 1", ["Cavity", "Ache", "Catch"])
    document = user.window.document
    document.apply("rename", document.study.with_variable_renamed(1, "Pain").with_value_renamed(0, "hole", "bad"))
    document.edit("leave out", lambda table: edits.remove_variable(table, 2))
    preview = import_again(user, lambda dialog: fill(user, dialog, "Rows are", "Tooth"))
    assert (user.rows, user.rows[0], names(user)) == (preview, "bad ache 10", ["Tooth", "Pain"])


@pytest.mark.slow
def test_counts_by_class(user, file):
    def steps(dialog):
        pick(user, dialog, "Layout", "Counts by class")
        pick(user, dialog, "Class size", "All")
        assert dialog.summary.text() == "3 variables, 80 cases"
        assert not dialog.columns.isVisible()

    open_with(user, file("Fruit,All,Long,Sweet\nBanana,50,40,35\nOrange,30,10,15\n"), steps)
    user.ask("P(Fruit=Banana | Long=yes)")
    assert user.answers[-1] == "0.8"
    before = user.window.document.study.data
    import_again(user, lambda dialog: None)
    assert user.window.document.study.data.same_as(before)
    assert import_again(user, lambda dialog: pick(user, dialog, "Layout", "One row per case")) == user.rows
    import_again(user, lambda dialog: pick(user, dialog, "Layout", "Counts by class"))
    user.ask("P(Fruit=Banana | Long=yes)")
    assert user.answers[-1] == "0.8"


@pytest.mark.slow
def test_settings_appear_when_they_apply_and_each_one_acts(user, file):
    def plain(dialog):
        hidden = ["Sheet", "Decimal mark", "Keep Yes and yes apart", "Keep totals and other odd rows", "Rows are"]
        assert not any(has_control(dialog, name) for name in hidden)
        fill(user, dialog, "Bins for all", "2\t")
        assert shown(dialog.columns.list)[1] == ["Age", "2 bins"]

    def odd(dialog):
        pick(user, dialog, "Separator", "Other…")
        fill(user, dialog, "Other separator", ":")
        fill(user, dialog, "Title lines", "1\t")
        assert shown(dialog.preview) == [["Sun", "3,000"], ["not ticked", "4,000"]]
        pick(user, dialog, "Decimal mark", "Comma")
        user.click(named(dialog, "Keep Yes and yes apart"), at=QPoint(8, 8))
        user.click(named(dialog, "Keep totals and other odd rows"), at=QPoint(8, 8))
        user.click(named(dialog, "Only empty cells are missing"), at=QPoint(8, 8))

    open_with(user, file(SURVEY), plain)
    preview = open_with(
        user, file("Weather\nSky:Count\nsun:1,000\nSun:2,000\n:4,000\nTotal:7,000\n", "b.csv"), odd, "Discard"
    )
    assert user.rows == preview == ["sun 1", "Sun 2", " 4", "Total 7"]


@pytest.mark.slow
def test_the_preview_of_a_long_file_has_the_bins_of_the_result(user, file):
    text = "Size,Big\n" + "".join(f"{size},{size > 15_000}\n" for size in range(3, 60_000, 3))
    preview = open_with(user, file(text), lambda dialog: None)
    assert rows_in_bins(user) == preview


@pytest.mark.slow
@pytest.mark.parametrize("through_a_project", [False, True])
def test_changing_bins_keeps_the_edits_made_in_the_table_menu(user, file, tmp_path, through_a_project):
    def change_bins(dialog):
        assert shown(dialog.columns.list)[:3] == [["City", "Variable"], ["Years", "4 bins"], ["Pet", "Left out"]]
        select(user, dialog, 1)
        fill(user, dialog, "Bins", "3\t")
        assert shown(dialog.columns.list)[1] == ["Years", "3 bins"]
        fill(user, dialog, "Edges of the bins", "41")

    open_with(user, file(SURVEY), lambda dialog: None)
    document = user.window.document
    study = document.study.with_variable_renamed(0, "City").with_variable_renamed(1, "Years")
    study = study.with_values_merged(0, ["Ely", "Rye"], "south").with_value_renamed(3, "yes", "owns")
    document.apply("rename", study.with_class("City"))
    document.edit("leave out", lambda table: edits.remove_variable(table, 2))
    document.edit("reorder", lambda table: edits.reorder_values(table, 2, ["owns", "no"]))
    user.ask("P(City=south | Owner=owns)")
    if through_a_project:
        user.will_choose(tmp_path / "work.nbx")
        user.menu("File", "Save")
        user.menu("Samples", "XOR")
        user.open(tmp_path / "work.nbx")
    preview = import_again(user, change_bins)
    assert sorted(rows_in_bins(user)) == ["Ayr <41 no 7", "Ayr ≥41 owns 6", "south <41 no 14", "south ≥41 owns 13"]
    assert rows_in_bins(user) == preview
    assert (names(user), user.line) == (["City", "Years", "Owner"], "P(City=south | Owner=owns)")
    assert (document.study.class_name, document.study.table.variables[2].values) == ("City", ("owns", "no"))

    def drop_the_edits(dialog):
        user.click(named(dialog, "Keep my edits to values"), at=QPoint(8, 8))
        select(user, dialog, 3)
        user.type("Buyer\n")

    user.ask("P(Owner | City=Ayr)")
    import_again(user, drop_the_edits)
    assert (len(rows_in_bins(user)), user.line) == (6, "P(Buyer | City=Ayr)")


@pytest.mark.slow
def test_a_name_for_merged_bins_goes_when_one_of_them_does(user, file):
    def edges(text):
        return lambda dialog: (select(user, dialog, 1), fill(user, dialog, "Edges of the bins", text))

    open_with(user, file(SURVEY), edges("30, 40, 50"))
    document = user.window.document
    study = as_bins(document.study, 1).with_values_merged(1, ["<30", "30 to <40"], "young")
    document.apply("merge", study.with_value_renamed(1, "≥50", "old"))
    import_again(user, edges("30, 35, 50"))
    assert document.study.table.variables[1].values == ("<30", "30 to <35", "35 to <50", "old")


def test_leaving_out_a_column_keeps_the_guessed_counts(user, file):
    rows = [f"{sky},{wind},{play}" for sky in "ab" for wind in "cde" for play in "yn"]
    text = "Sky,Wind,Play,cases\n" + "".join(f"{row},{count}\n" for count, row in enumerate(rows, 5))
    open_with(user, file(text), lambda dialog: None)
    user.window.document.edit("leave out", lambda table: edits.remove_variable(table, 1))
    before = user.rows
    assert import_again(user, lambda dialog: None) == before == ["a y 21", "a n 24", "b y 39", "b n 42"]


def test_import_waits_for_the_preview_of_the_last_change(user, file):
    def steps(dialog):
        user.wait()
        busy = threading.Event()
        user.window.worker.start(busy, "", lambda: busy.wait(10), print, print, urgent=True)
        QTest.mouseClick(named(dialog, "Role: Left out"), LEFT)
        QTest.mouseClick(dialog.submit_button, LEFT)
        assert dialog.isVisible()
        busy.set()

    user.in_dialog(steps)
    user.open(file(SURVEY))
    assert names(user) == ["Age", "Pet", "Owner"]


def test_a_columns_settings_outlast_a_wrong_separator(user, file):
    def steps(dialog):
        select(user, dialog, 0)
        user.type("City\n")
        user.click(named(dialog, "Role: Left out"))
        pick(user, dialog, "Separator", "Tab")
        pick(user, dialog, "Separator", "Comma")

    open_with(user, file(SURVEY), steps)
    assert names(user) == ["City", "Pet", "Owner"]


@pytest.mark.slow
def test_the_note_follows_a_rename_and_its_undoing(user, file):
    open_with(user, file(SURVEY), lambda dialog: None)
    document = user.window.document
    note = document.note
    for name in ("Years", "Counted", "Life"):
        document.apply("rename", document.study.with_variable_renamed(1, name))
    assert document.note == note.replace("“Age”", "“Life”") != note
    assert "“Life”" in banner(user)
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert document.note == note
    user.menu("Samples", "Spam")
    document.apply("rename", document.study.with_variable_renamed(0, "Gratis"))
    assert document.note.startswith("Gratis: the subject says “free”.")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('Size\tCount\n"big"\t1\n"a ""b"""\t2\n"open\t3\n', ['"big" 1', 'a "b" 2', '"open 3']),
        ('Size\n"big"\n"big"\n"open\n', ['"big" 2', '"open 1']),
        ('Size,Count\n"big, tall",1\n"small",2\n', ["big, tall 1", "small 2"]),
    ],
    ids=["cells", "one column", "the text of a CSV file"],
)
def test_paste_as_new_table_treats_quotes_as_the_grid_does(user, text, rows):
    QApplication.clipboard().setText(text)
    user.menu("Edit", "Paste as New Table")
    assert user.rows == rows


def test_the_pasted_text_of_a_csv_file_may_have_a_title(user):
    QApplication.clipboard().setText('Sizes\nSize,Fit,Count\n"big, tall",y,1\n"small",n,2\n')
    importing(user, lambda dialog: None)
    user.menu("Edit", "Paste as New Table")
    assert user.rows == ["big, tall y 1", "small n 2"]


@pytest.mark.slow
def test_labelled_messages_are_offered_to_the_text_workspace(user, file):
    path = file(MESSAGES, "messages")
    user.in_dialog("Cancel")
    user.open(path)
    assert (user.window.current, user.window.document.title) == (user.counts, "Spam")
    user.in_dialog("Open as Counts", "Cancel")
    user.open(path)
    user.in_dialog("Open as Text")
    user.open(path)
    assert (user.window.current.name, len(user.window.corpus.study.corpus)) == ("Text", 6)
    assert user.window.document.title == "Spam"


@pytest.mark.slow
def test_messages_in_another_encoding_are_offered_from_the_dialog(user, file):
    def steps(dialog):
        user.wait()
        assert not has_control(dialog, "Open as text")
        pick(user, dialog, "Encoding", "Other…")
        fill(user, dialog, "Other encoding", "cp850")
        user.click(named(dialog, "Open as text"))

    user.in_dialog(steps)
    user.open(file(MESSAGES.replace("lunch", "café"), "messages", "cp850"))
    assert "café" in user.window.corpus.study.corpus.texts[0]


@pytest.mark.slow
def test_the_text_dialog_has_every_setting_and_reopens_with_them(user, file):
    def steps(dialog):
        fill(user, dialog, "Title lines", "1\t")
        user.click(named(dialog, "The first row has the names"), at=QPoint(8, 8))
        pick(user, dialog, "Text column", dialog.text.itemText(1))
        pick(user, dialog, "Label column", dialog.label.itemText(0))
        user.click(named(dialog, "Keep Spam and spam apart"), at=QPoint(8, 8))

    user.switch_to("Text")
    user.will_choose(file("My notes\nlabel,topic,text\nHam,food,lunch at noon\nham,cash,win a big prize\n"))
    assert import_again(user, steps) == ["label topic", "Ham food", "ham cash"]
    assert user.window.corpus.study.corpus.labels == ("label", "Ham", "ham")
    assert import_again(user, lambda dialog: None) == ["label topic", "Ham food", "ham cash"]


@pytest.mark.slow
def test_a_label_column_with_too_many_classes_can_be_exchanged(user, file):
    def steps(dialog):
        assert "Too many classes" in dialog.notices.toPlainText()
        dialog.label.setFocus()
        user.press("End", "Up")

    rows = "".join(f"m{number},{('ham', 'spam')[number % 2]},this is message {number}\n" for number in range(1100))
    user.switch_to("Text")
    importing(user, steps)
    user.open(file(f"label,remark,text\n{rows}"))
    assert set(user.window.corpus.study.corpus.classes) == {"ham", "spam"}


def test_the_dialog_fits_a_small_window_in_every_layout(user, file):
    def steps(dialog):
        for layout in reversed(LayoutChoice):
            pick(user, dialog, "Layout", layout)
            assert dialog.width() <= 960
            assert dialog.height() <= 560
            assert dialog.preview.width() > 300
            assert dialog.settings.minimumSizeHint().width() <= dialog.settings.width()

    user.resize(960, 560)
    open_with(user, file(SURVEY.replace("Town", "The town in which the respondent was living last year")), steps)


def test_escape_closes_the_dialog_from_the_list_of_columns(user, file):
    def steps(dialog):
        user.wait()
        select(user, dialog, 0)
        user.press("Escape")
        assert not dialog.isVisible()

    user.in_dialog(steps)
    user.open(file(SURVEY))
    assert user.window.document.title == "Spam"


def test_a_total_in_doubt_can_be_left_out(user, file):
    rows = importing(user, lambda dialog: (fill(user, dialog, "Also totals", "T\t"), user.wait()))
    user.open(file("Sex,Count\nF,310\nM,363\nT,673\n"))
    assert rows == ["F 310", "M 363"]


def test_the_notices_never_get_a_negative_height(user, file):
    def steps(dialog):
        dialog.notices.viewport().resize(600, 480)  # as it is until the dialog is first laid out
        dialog._fit_notices()
        assert dialog.notices.minimumHeight() > dialog.notices.fontMetrics().height()

    importing(user, steps)
    user.open(file(SURVEY))


def test_many_notices_are_all_in_sight(user, file):
    def steps(dialog):
        assert dialog.notices.document().blockCount() > 7
        assert dialog.notices.verticalScrollBar().maximum() == 0

    importing(user, steps)
    user.open(file("A,B,C,D,E,F,G,H\n" + "\n".join(",".join([text] * 8) for text in ("yes", "Yes", "no", "no"))))


def test_the_dialog_starts_from_the_reading_that_raised_the_doubt(user, tmp_path, monkeypatch):
    readings = []
    monkeypatch.setattr(
        "nbexplorer.io.importing.read", lambda *what, **how: readings.append(what) or read(*what, **how)
    )
    (path := tmp_path / "doubtful.csv").write_text("1,2,1\n2,2,1\n1,1,2\n2,1,2\n")
    user.in_dialog("Import")
    user.open(path)
    assert (user.window.document.title, len(readings)) == ("doubtful.csv", 1)
