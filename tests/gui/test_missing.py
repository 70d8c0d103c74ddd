"""Missing cells in the window."""

from tests.gui.user import named

SURVEY = "Team,Agrees,Buys\n" + "east,yes,y\neast,no,n\neast,,y\neast,NA,n\nwest,yes,\nwest,no,n\n" * 2


def opened(user, tmp_path):
    (path := tmp_path / "survey.csv").write_text(SURVEY)
    user.open(path)
    user.ask("P(Agrees=yes | Team=east)")
    return user.counts.query.tiles.shown[0]


def test_the_joint_says_how_many_cases_and_a_variable_can_count_its_gaps(user, tmp_path):
    joint = opened(user, tmp_path)
    assert (joint.summary.headline, joint.summary.cases) == ("0.5", "33%\N{NO-BREAK SPACE}blank")
    assert "the 8 of 12 cases in which Agrees is known" in joint.toolTip()

    user.cell(2, 1)
    user.menu("Data", "Count Missing as a Value")
    assert (joint.summary.headline, joint.summary.cases) == ("0.25", "")
    user.cell(2, 1)
    user.menu("Data", "Treat Value as Missing")
    assert (joint.summary.headline, joint.summary.cases) == ("0.5", "33%\N{NO-BREAK SPACE}blank")


def test_the_import_dialog_counts_the_gaps_of_one_variable(user, tmp_path):
    def choose(dialog):
        user.wait()
        menu = named(dialog, "Count missing as a value in").menu()
        menu.popup(dialog.pos())
        assert [action.text() for action in menu.actions()] == ["Agrees", "Buys"]
        user.click(menu, at=menu.actionGeometry(menu.actions()[1]).center())
        user.click(dialog.submit_button)

    opened(user, tmp_path)
    user.in_dialog(choose)
    user.menu("File", "Import Settings")
    _, agrees, buys = user.window.document.study.table.variables
    assert (agrees.values, buys.values) == (("yes", "no"), ("y", "n", "(blank)"))
