import random
import re
from fractions import Fraction

import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.given import ClassSummary
from nbexplorer.io.networks import read_by_class
from nbexplorer.io.tables import Pasted, ReadOptions

PETS = "Pet,Furry,Loud,Total\nCat,45,10,50\nDog,24,27,30\nFish,0,1,20\n"
YES = {"Furry": ["9/10", "4/5", "0"], "Loud": ["1/5", "9/10", "1/20"]}


def read(text, **options):
    return read_by_class(Pasted(text), ReadOptions(**options))


def assert_is_pets(network, cases=100):
    assert isinstance(network, ClassSummary)
    assert network.names == ("Furry", "Loud", "Pet")
    assert [variable.values for variable in network.variables] == [("yes", "no")] * 2 + [("Cat", "Dog", "Fish")]
    assert network.parents == ((2,), (2,), ())
    for table, shares in zip(network.tables, YES.values(), strict=False):
        assert table == tuple((Fraction(share), 1 - Fraction(share)) for share in shares)
    assert network.tables[2] == ((Fraction(1, 2), Fraction(3, 10), Fraction(1, 5)),)
    assert network.cases == cases


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        (PETS, []),
        (PETS + "Total,69,38,100\n", ["“Total”, as a total"]),
        (PETS + "Total,69,39,100\n", ["not the sum of the others in “Loud”"]),
        (PETS + ",69,38,100\n", ["as a total"]),
        (PETS.replace("Total", "Yhteensä") + "Yhteensä,69,38,100\n", ["“Yhteensä” for the size", "as a total"]),
        ("Pets at the fair\n\n" + PETS + "\nSource: a guess\n", ["Left out “Source: a guess”"]),
        ("Pet;n;Furry;Loud\nCat;50;45;10\nDog;30;24;27\nFish;20;0;1", []),
        ("|Pet|Furry|Loud|Total|\n|---|--:|--:|--:|\n|Cat|45|10|50|\n|Dog|24|27|30|\n|Fish|0|1|20|", []),
        ("Pet,Furry,Not Furry,not loud,Loud,Total\nCat,45,5,40,10,50\nDog,24,6,3,27,30\nFish,0,20,19,1,20", []),
        ("Pet,Furry=yes,Furry=no,Loud\nCat,45,5,10\nDog,24,6,27\nFish,0,20,1\nSum,69,31,38", ["as a total"]),
        ("Pet,Furry,Loud,Total\nCat,.9,.2,50\nDog,.8,.9,30\nFish,0,.05,20\nMean,.69,.38,100", ["total", "shares"]),
        ("Pet;Furry;Loud;Total\nCat;0,9;0,2;50\nDog;0,8;0,9;30\nFish;0;0,05;20", ["shares"]),
        ("Pet,Furry,Loud,Total\nCat,90%,20%,50\nDog,80%,90 %,30\nFish,0,5%,20", ["shares"]),
        ("Pet,Furry,Loud,Total\nCat,90%,10,50\nDog,80%,27,30\nFish,0%,1,20", []),
    ],
)
def test_ways_to_write_one_table(text, notices):
    file = read(text)
    assert_is_pets(file.network)
    texts = [notice.text for notice in file.notices if "separator" not in notice.flag]
    assert all(part in text for part, text in zip(notices, texts, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Pet,Prior,Furry,Loud\nCat,.5,.9,.2\nDog,.3,.8,.9\nFish,.2,0,.05",
        "Pet,Furry,Loud,Total\nCat,90%,20%,50%\nDog,80%,90%,30%\nFish,0%,5%,20%",
        "Pet,Furry,Loud,Total\nCat,.45,.1,.5\nDog,.24,.27,.3\nFish,0,.01,.2\nTotal,.69,.38,1",
        "Pet,Furry,¬Furry,Loud,Total\nCat,.45,.05,.1,.5\nDog,.24,.06,.27,.3\nFish,0,.2,.01,.2",
    ],
)
def test_shares_of_all_the_cases_give_no_sample_size(text):
    assert_is_pets(read(text).network, cases=1)


def test_other_sources(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    frame = pd.read_csv(tmp_path / "pets.csv")
    frame.to_excel(tmp_path / "pets.xlsx", index=False, startrow=2, startcol=1, engine="xlsxwriter")
    for source in (tmp_path / "pets.csv", tmp_path / "pets.xlsx", frame, frame.set_index("Pet")):
        assert_is_pets(read_by_class(source, ReadOptions()).network)


def test_settings_override_the_guesses():
    middle = "Pet,Furry,Seen,Loud\nCat,45,50,10\nDog,24,30,27\nFish,0,20,1"
    assert_is_pets(read(middle, count="seen").network)
    assert read(PETS + "Bird,69,38,100", keep_totals=True).network.variable("Pet").values[-1] == "Bird"


def test_two_equal_classes_are_not_a_total():
    assert read("Pet,Furry,Total\nCat,4,5\nDog,4,5").network.cases == 10


def test_unnamed_opposites_are_pointed_out():
    file = read("Pet,Loud,Quiet,Total\nCat,10,40,50\nDog,27,3,30")
    assert file.network.names == ("Loud", "Quiet", "Pet")
    assert "“Not Loud”" in file.notices[0].text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PETS.replace("27", "31"), "For the class “Dog”, “Loud” is 31, which is more than the class's size, 30"),
        ("Pet,Loud,Total\nCat,120%,50", "“Loud” is 1.2, which is more than 1"),
        (
            "Pet,Loud,Not Loud,Total\nCat,10,30,50",
            "“Loud” and “Not Loud” add up to 40, and not to the class's size, 50",
        ),
        (PETS.replace("27", "-2"), "In the row “Dog”, column “Loud”: A count can't be negative"),
        (PETS.replace("27", "many"), "In the row “Dog”, column “Loud”: “many” is not a number"),
        (PETS.replace("27", ""), "In the row “Dog”, column “Loud”: The count is blank"),
        (PETS.replace("27", "90%"), "“Loud” mixes percentages"),
        (PETS.replace("Dog", "Cat"), "“Cat” has two rows"),
        (PETS + "Bird,0,0,0", "“Bird” has no cases"),
        ("Pet,Furry,Loud\nCat,45,10\nDog,24,27", "a column with the size of each class"),
        ("Pet,Total\nCat,45\nDog,24", "at least one feature"),
        ("Pet,Loud,Prior\nCat,.2,.5\nDog,.9,.3", "add up to 0.8, not 1"),
        ("Pet,Loud,Total\n", "a row for each class"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


def test_a_long_table_of_records_is_refused():
    with pytest.raises(LimitError, match="rows in a table by class"):
        read(PETS + "Cat,1,1,1\n" * 10_000)


def test_any_cells_give_a_sound_summary_or_an_input_error():
    chance, outcomes = random.Random(1), set()
    noise = ["", "0", "1", "0.5", "1/3", "50%", "100", "Total", "Not Loud", "Loud", "Pet", "No Furry", "-", "1e300"]
    for _ in range(600):
        rows = [line.split(",") for line in PETS.splitlines()[: chance.randint(2, 4)]]
        for _ in range(chance.randint(1, 4)):
            chance.choice(rows)[chance.randrange(4)] = chance.choice(noise)
        try:
            network = read("\n".join(map(",".join, rows))).network
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(sum(row) == 1 and min(row) >= 0 for table in network.tables for row in table)
            assert len(set(network.names)) == len(network.names)
    assert outcomes == {"read", "refused"}


def test_counts_may_have_their_percentages_beside_them():
    text = "Pet,Furry,Loud,Total\nCat,45 (90%),10 (20%),50\nDog,24 (80%),27 (90%),30\nFish,0,1 (5%),20"
    assert_is_pets(read(text).network)


def test_a_column_can_be_left_out():
    text = "No,Pet,Furry,Note,Loud,Total\n1,Cat,45,soft,10,50\n2,Dog,24,,27,30\n3,Fish,0,wet,1,20"
    assert_is_pets(read(text, roles=[("No", "left out"), ("note", "left out")]).network)
    with pytest.raises(InputError, match="See --leave-out Note"):
        read(text, roles=[("No", "left out")])
    with pytest.raises(InputError, match="Did you mean “Loud”"):
        read(PETS, roles=[("Lout", "left out")])


def test_a_setting_for_another_layout_is_refused():
    with pytest.raises(InputError, match="can't be read with --no-header or --names"):
        read(PETS, header=False, names=("a", "b", "c", "d"))
    with pytest.raises(InputError, match="can't be read with --weight"):
        read(PETS, weight="Total")


def test_counts_by_class_say_why_they_have_no_network(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    with pytest.raises(InputError, match="Counts by class have no network"):
        nbexplorer.fit(tmp_path / "pets.csv", by_class=True).save_network(tmp_path / "pets.bif")
