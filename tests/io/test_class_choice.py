"""One rule for the class, in the command line, the API and the window's importer."""

import warnings

import pytest

import nbexplorer
from nbexplorer.core.models import Settings, fit
from nbexplorer.io import loading
from nbexplorer.io.importing import import_table
from nbexplorer.io.project import Origin
from nbexplorer.io.tables import ReadOptions

ROWS = range(60)
YES_NO = [("yes", "no")[row % 2] for row in ROWS]
COLOUR = [("red", "green", "blue")[row % 3] for row in ROWS]
CHARGE = [f"{20 + row * 7 % 60}.5" for row in ROWS]
CABIN = [("Eco", "Business")[row % 5 == 0] for row in ROWS]
DECK = [str(1 + row % 3) for row in ROWS]
WIDE = {"party": COLOUR, **{f"q{n}": COLOUR for n in range(4)}, "voted": YES_NO, **{f"r{n}": COLOUR for n in range(4)}}


def saved(tmp_path, columns):
    path = tmp_path / "records.csv"
    path.write_text("\n".join(map(",".join, [columns, *zip(*columns.values(), strict=True)])))
    return path


@pytest.mark.parametrize(
    ("columns", "expected", "is_said"),
    [
        ({"Plan": COLOUR, "Stays": YES_NO}, "Stays", False),
        ({"Churn": YES_NO, "Plan": COLOUR, "Charge": CHARGE}, "Churn", True),
        ({"is_fraud": YES_NO, "Plan": COLOUR}, "is_fraud", True),
        ({"Class": CABIN, "Happy": YES_NO}, "Happy", False),
        ({"Survived": YES_NO, "Class": DECK, "Port": COLOUR}, "Survived", True),
        ({"default": YES_NO, "job": COLOUR, "y": YES_NO}, "y", False),
        ({"x": YES_NO, "y": COLOUR, "z": YES_NO}, "z", False),
        ({"Stays": YES_NO, "Charge": CHARGE, "Remarks": ["checked"] * 60}, "Stays", True),
        ({"Label": ["a"] * 60, "Stays": YES_NO}, "Stays", False),
        ({"Stays": YES_NO, "Day": ["2024-01-05", "2024-02-05"] * 30, "Count": ["2"] * 60}, "Stays", True),
        (WIDE, "r3", True),
    ],
)
def test_the_api_and_the_window_take_the_same_class(tmp_path, columns, expected, is_said):
    path = saved(tmp_path, columns)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        assert repr(nbexplorer.fit(path)).endswith(f"class {expected}>")
    assert any(f"The class is “{expected}”" in str(notice.message) for notice in notices) == is_said
    assert import_table(Origin(path, ReadOptions())).class_name == expected


def test_only_a_guess_among_many_variables_is_worth_a_question(tmp_path):
    guessed = import_table(Origin(saved(tmp_path, WIDE), ReadOptions()))
    assert guessed.is_doubtful
    assert guessed.class_choice.candidates[:3] == ("r3", "party", "voted")
    assert not import_table(Origin(saved(tmp_path, WIDE), ReadOptions(class_variable="voted"))).is_doubtful
    assert not import_table(Origin(saved(tmp_path, {"Churn": YES_NO, **WIDE}), ReadOptions())).is_doubtful


def test_a_first_variable_of_two_values_is_likelier_than_one_in_the_middle(tmp_path):
    columns = {"Status": YES_NO, **WIDE, "Charge": CHARGE}
    choice = import_table(Origin(saved(tmp_path, columns), ReadOptions())).class_choice
    assert (choice.name, choice.candidates[:2]) == ("r3", ("Status", "voted"))
    assert "“Status” may be likelier" in choice.reason


def test_notices_on_answers_come_first_and_bins_last(tmp_path):
    columns = {"Charge": CHARGE, "Churn": YES_NO, "Plan": ["NA", *COLOUR[1:]]}
    loaded = loading.load(saved(tmp_path, columns), ReadOptions(keep_numbers=True))
    notices = loaded.notices_about(fit(loaded.data, loaded.settings), ["Smoothing is odd."])
    assert [notice.text.split()[0] for notice in notices] == ["The", "Some", "Smoothing", "Counted", "Binned"]
    cut = fit(loaded.data, Settings("Churn", cut_by_class=("Charge",)))
    assert not any(notice.column == "Charge" for notice in loaded.notices_about(cut))
