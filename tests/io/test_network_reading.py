import gzip
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.io.networks import is_network, read_network
from tests.io.network_samples import entries

# One network in each format. Its rows all differ, so that any mistake in their order shows.
WALK = ["0.1 0.9", "0.2 0.8", "0.3 0.7", "0.4 0.6", "0.55 0.45", "0.65 0.35"]
BIF_VARIABLES = """network town { property "made by hand; for a test"; }
variable Sky { type discrete [ 3 ] { clear, cloudy, stormy }; property position = (10, 20); }
variable Day { type discrete [ 2 ] { work, rest }; }
variable Walk { type discrete [ 2 ] { yes, no }; property "position = (30.5, 120)"; }
probability ( Sky ) { table 0.5, 0.3, 0.2; }
probability ( Day ) { table 0.75, 0.25; }
"""
BIF = f"""{BIF_VARIABLES}probability ( Walk | Sky, Day ) {{
  (stormy, rest) 0.65, 0.35;
  (clear, work) 0.1, 0.9;
  (cloudy, work) 0.3, 0.7;
  (clear, rest) 0.2, 0.8;
  (stormy, work) 0.55, 0.45;
  (cloudy, rest) 0.4, 0.6;
}}
"""
NET = """net { node_size = (80 40); remark = "100% made up; {really}"; }
node Sky { states = ("clear" "cloudy" "stormy"); position = (10 120); label = "The \\"sky\\""; }
discrete node Day { states = (work rest); }  % as pyAgrum writes them
node Walk { states = ("yes" "no"); position = (30.5 20); }
potential (Sky) { data = (0.5 0.3 0.2); }
potential (Day |) { data = (0.75 0.25); }
potential (Walk | Sky Day) {
  data = (((0.1 0.9)   % Sky=clear; Day=work (1)
           (0.2 0.8)) ((0.3 0.7) (0.4 0.6)) ((0.55 0.45) (0.65 0.35)));
}
"""
XMLBIF = f"""<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> <!ATTLIST VARIABLE TYPE (nature|decision|utility) "nature"> ]>
<BIF VERSION="0.3"><NETWORK><NAME>town</NAME>
<VARIABLE TYPE="nature"><NAME>Sky</NAME><OUTCOME>clear</OUTCOME><OUTCOME>cloudy</OUTCOME><OUTCOME>stormy</OUTCOME>
  <PROPERTY>position = (10, 20)</PROPERTY></VARIABLE>
<VARIABLE><NAME> Day </NAME><OUTCOME>work</OUTCOME><OUTCOME>rest</OUTCOME></VARIABLE>
<VARIABLE><NAME>Walk</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME>
  <PROPERTY>position = (30.5, 120)</PROPERTY></VARIABLE>
<DEFINITION><FOR>Walk</FOR><GIVEN>Sky</GIVEN><GIVEN>Day</GIVEN><TABLE>{" ".join(WALK)}</TABLE></DEFINITION>
<DEFINITION><FOR>Sky</FOR><TABLE>0.5 <!-- clear --> 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Day</FOR><TABLE>0.75 0.25</TABLE></DEFINITION>
</NETWORK></BIF>
"""
XDSL = f"""<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="town"><nodes>
<cpt id="Sky"><state id="clear"/><state id="cloudy"/><state id="stormy"/>
  <probabilities>0.5 0.3 0.2</probabilities></cpt>
<cpt id="Day"><state id="work"/><state id="rest"/><probabilities>0.75 0.25</probabilities></cpt>
<cpt id="Walk"><state id="yes"/><state id="no"/><parents>Sky Day</parents>
  <probabilities>{" ".join(WALK)}</probabilities></cpt>
</nodes><extensions><genie>
<node id="Sky"><name>The sky</name><position>0 10 20 30</position></node>
<submodel id="people"><node id="Walk"><position>10 100 51 140</position></node></submodel>
</genie></extensions></smile>
"""
TOWN = {".bif": BIF, ".net": NET, ".bifxml": XMLBIF, ".xdsl": XDSL}


def rows(*texts):
    return tuple(tuple(map(Fraction, text.split())) for text in texts)


@pytest.fixture
def read(tmp_path):
    def read(content, ending=".bif", encoding=None):
        path = tmp_path / f"network{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_network(path, encoding)

    return read


def assert_is_town(file):
    assert file.network.names == ("Sky", "Day", "Walk")
    assert file.network.variable("Sky").values == ("clear", "cloudy", "stormy")
    assert file.network.parents == ((), (), (0, 1))
    assert file.network.tables == (rows("0.5 0.3 0.2"), rows("0.75 0.25"), rows(*WALK))
    assert file.positions == {"Sky": (10, 20), "Walk": (30.5, 120)}
    assert file.notices == ()


@pytest.mark.parametrize("ending", TOWN)
def test_each_format_gives_the_numbers_as_written(read, ending):
    assert_is_town(read(TOWN[ending], ending))


@pytest.mark.parametrize("ending", TOWN)
def test_files_as_they_are_really_saved(read, ending):
    text = TOWN[ending]
    assert_is_town(read("\ufeff" + text.replace("\n", "\r\n"), ending.upper()))
    assert_is_town(read("\n" + text.replace("\n", "\r"), ending))
    assert_is_town(read(gzip.compress(text.encode()), f"{ending}.gz"))
    assert_is_town(read(text.encode("utf-16"), ending, "utf-16"))


@pytest.mark.parametrize("text", [XMLBIF, XDSL, XMLBIF.replace("<BIF ", '<BIF xmlns="urn:example" ')])
def test_an_xml_file_is_known_by_its_content(read, text):
    assert_is_town(read(text, ".xml"))


@pytest.mark.parametrize(
    "block",
    [
        "probability ( Walk | Sky, Day ) { table 0.1 0.2 0.3 0.4 0.55 0.65  0.9 0.8 0.7 0.6 0.45 0.35; }",
        'probability ( "Walk" "Sky" "Day" ) { table .1 .2 .3 .4 .55 .65  9e-1 8E-1 +.7 .6 .45 .35; };',
        """probability(Walk|Sky Day){ (clear work) .1 .9; default .3 .7; ("clear", "rest") .2 .8;
           (cloudy,rest) .4 .6; (stormy,work) .55 .45; (stormy,rest) .65 .35; (stormy,rest) 0.650 0.350; }""",
        """/* a block; { */ probability ( Walk /* child */ | Sky, // first; )
           Day ) { property source = http://example.org/a{b}; property size = 5" disk;
           table 0.1 // p(yes | clear, work);
           0.2 0.3 /* 7 */ 0.4 0.55 0.65  0.9 0.8 0.7 0.6 0.45 0.35; } // the end""",
    ],
    ids=["flat", "older heading", "default", "comments and properties"],
)
def test_ways_to_write_a_bif_table(read, block):
    assert_is_town(read(BIF_VARIABLES + block))


def test_bif_names_with_signs_spaces_and_keywords(read):
    network = read("""
        variable table { type discrete [4] { <5, 5-12, Asy/Patch, "a, b; (c)" }; }
        variable blood pressure { type discrete [2] { very high, default }; }
        variable Größe { type discrete { x y }; }
        probability (table) { default .25 .25 .25 .25; }
        probability (blood pressure | table) { default 1 0; ("a, b; (c)") 0 1; }
        probability (Größe | blood pressure) { (default) .5 .5; (very high) .1 .9; }""").network
    assert network.variable("table").values == ("<5", "5-12", "Asy/Patch", "a, b; (c)")
    assert network.tables[1:] == (rows("1 0", "1 0", "1 0", "0 1"), rows(".1 .9", ".5 .5"))
    assert network.names[1:] == ("blood pressure", "Größe")


def test_net_rows_are_weights(read):
    file = read(NET.replace("(0.1 0.9)", "(2 9)"), ".net")
    assert file.network.tables[2] == rows("2/11 9/11", *WALK[1:])
    assert [notice.text for notice in file.notices] == [
        "Took the rows of “Walk” for weights, and divided each by its sum."
    ]


def test_net_in_a_class_or_without_inner_brackets(read):
    assert_is_town(read("class Town { inputs = (); node_size = (80 40);" + NET.partition("\n")[2] + "}", ".net"))
    assert_is_town(read(re.sub(r"(?s)\(\(\(0.1.*\)\)\)", f"({' '.join(WALK)})", NET), ".net"))


@pytest.mark.parametrize(
    ("attributes", "values"),
    [
        ('states = ("<12%" "a \\"b\\"");', ("<12%", 'a "b"')),
        ('states = ("" ""); subtype = boolean;', ("false", "true")),
        ('states = ("" ""); subtype = number; state_values = (1 2.5);', ("1", "2.5")),
        ('states = ("" ""); subtype = interval; state_values = (0 5 infinity);', ("0 to 5", "5 to infinity")),
        ('states = ("" "");', ("0", "1")),
    ],
)
def test_net_states(read, attributes, values):
    file = read(f"node node {{ {attributes} }} potential (node) {{ data = (1 1); }}", ".net")
    assert file.network.variable("node").values == values


def test_pyagrums_xdsl_has_the_first_parent_changing_fastest(read):
    text = XDSL.replace("<genie>", '<genie app="aGrUM 3.3.1">').replace("Sky Day", "Day Sky")
    file = read(text, ".xdsl")
    assert entries(file.network) == entries(read(BIF).network)
    assert "rows of “Walk” were read in its order" in file.notices[0].text


def deterministic(outcomes):
    node = '<deterministic id="Walk"><state id="yes"/><state id="no"/><parents>Sky Day</parents>'
    node += f"<resultingstates>{outcomes}</resultingstates></deterministic>"
    return re.sub(r'(?s)<cpt id="Walk">.*</cpt>', node, XDSL)


def test_a_deterministic_node(read):
    network = read(deterministic("yes yes no yes no no"), ".xdsl").network
    assert network.tables[2] == rows("1 0", "1 0", "0 1", "1 0", "0 1", "0 1")


@pytest.mark.parametrize("ending", TOWN)
def test_a_row_near_one_is_rescaled_with_a_notice(read, ending):
    file = read(re.sub(r"0\.75,? 0\.25", "0.33 0.66", TOWN[ending]), ending)
    assert file.network.tables[1] == rows("1/3 2/3")
    (notice,) = file.notices
    assert re.findall("“(.*?)”", notice.text) == ["Day"]
    assert notice.text.startswith("Rescaled")


def test_the_noise_of_floats_is_rescaled_without_a_notice(read):
    file = read(BIF.replace("0.75, 0.25", "0.7, 0.30000000000000004"))
    assert sum(file.network.tables[1][0]) == 1
    assert file.notices == ()


ROW = "In the table of “Walk”, the row for Sky=cloudy, Day=rest"


@pytest.mark.parametrize("ending", TOWN)
@pytest.mark.parametrize(
    ("numbers", "fault"),
    [
        ("-0.1 1.1", "has a negative number, -0.1"),
        ("0 0", "adds up to 0, not 1"),
        ("nan 0.6", "has “nan”, which is not a decimal number"),
        ("1e999999999 0", "has “1e999999999”, which is not a decimal number"),
    ],
)
def test_a_bad_row_is_named(read, ending, numbers, fault):
    with pytest.raises(InputError, match=re.escape(f"{ROW} {fault}")):
        read(re.sub(r"0\.4,? 0\.6\b", numbers, TOWN[ending]), ending)


@pytest.mark.parametrize(
    ("ending", "old", "new", "message"),
    [
        (".bif", "0.4, 0.6", "0.4, 0.6101", f"{ROW} adds up to 1.0101, not 1"),
        (".bifxml", "0.4 0.6", "0.4 0.5899", f"{ROW} adds up to 0.9899, not 1"),
        (".xdsl", "0.4 0.6", "40 60", f"{ROW} adds up to 100, not 1"),
        (".bif", "(cloudy, rest) 0.4, 0.6;", "", f"{ROW} is missing"),
        (".bif", "(cloudy, rest) 0.4, 0.6;", "default 0.4, 0.8;", "“Walk”, the default row adds up to 1.2"),
        (".bif", "0.4, 0.6", "0.4, 0.6, 0", f"{ROW} has 3 numbers for 2 values"),
        (".bif", "0.4, 0.6;", "0.4, 0.6; (cloudy, rest) 1 0;", f"{ROW} is given twice"),
        (".bif", "(cloudy, rest)", "(cloudy, play)", "a row for “cloudy, play”, but “Day” has no value “play”"),
        (".bif", "(cloudy, rest)", "(cloudy)", "a row for “cloudy”, but the variable has 2 parents"),
        (".bif", "table 0.75, 0.25;", "table 0.75, 0.25; table 1 0;", "“Day” have a second"),
        (".bif", "[ 3 ]", "[ 4 ]", "“Sky” is said to have 4 values"),
        (".bif", "work, rest }", "work, work }", "“Day” has the value “work” twice"),
        (".bif", "variable Day", "variable Sky", "“Sky” is declared twice"),
        (".bif", "probability ( Day )", "probability ( Sky )", "“Sky” has two tables"),
        (".bif", "probability ( Day )", "probability ( Days )", "“Days”, which is not declared"),
        (".bif", "Sky, Day )", "Sky, Sky )", "“Walk” has the parent “Sky” twice"),
        (".bif", "Sky, Day )", "Sky, Night )", "“Walk” has the parent “Night”, which is not declared"),
        (".bif", "probability ( Day ) { table 0.75, 0.25; }", "", "no table of probabilities for “Day”"),
        (".bif", "( Day ) { table", "( Day | Walk ) { default", "cycle"),
        (".bif", "0.1, 0.9;", "0.1, 0.9", "“(cloudy, work) 0.3, 0.7;” on line 10"),
        (".bif", "0.6;\n}", "0.6;", "cut short"),
        (".bif", "type discrete [ 2 ] { work, rest };", "type continuous;", "the continuous node “Day”"),
        (".bif", "type discrete [ 2 ] { work, rest };", "", "“Day” needs one line that lists its values"),
        (".net", "(0.4 0.6)) ((0.55", "(0.4)) ((0.6 0.55", f"{ROW} has 1 number for 2 values"),
        (".net", "data = (0.75 0.25);", "", "In the table of “Day”, the row is missing"),
        (".net", "data = (0.75 0.25);", "model_data = (Binomial (1, 0.5));", "“Day” is given only as a formula"),
        (".net", '"no");', '"no")', "semicolon is missing after the states of “Walk”"),
        (".net", "discrete node Day", "decision Day", "the decision node “Day”"),
        (".net", "discrete node Day", "utility Gain {} continuous node Day", "utility node “Gain” and the continuous"),
        (".net", "discrete node Day", "instance Week : Days (a = b; c = d) {} node Day", "instance node “Week”"),
        (
            ".bifxml",
            " 0.65 0.35",
            "",
            "has 10 numbers, and needs 12. It stops short at the row for Sky=stormy, Day=rest",
        ),
        (".bifxml", " 0.65 0.35", " 0.65 0.35 1", "“Walk” has 13 numbers, and needs 12"),
        (".bifxml", 'TYPE="nature"', 'TYPE="utility"', "the utility node “Sky”"),
        (".bifxml", "<OUTCOME>rest", "<OUTCOME>", "A value of “Day” has no name"),
        (".bifxml", "</NETWORK>", "", "damaged"),
        (".bifxml", "<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY a "b">', "defines entities"),
        (".xdsl", "</nodes>", '<decision id="Go"/><utility id="Joy"/></nodes>', "decision node “Go” and the utility"),
        (".xdsl", "</nodes>", '<noisymax id="Wet"/></nodes>', "noisy-MAX node “Wet”. In GeNIe, change"),
        (".xdsl", "</nodes>", '</nodes><dynamic><cpt id="Sky" order="1"/></dynamic>', "dynamic network"),
        (".xdsl", "UTF-8", "unheard-of", "encoding"),
        (".xdsl", "smile", "Workbook", "not an XMLBIF or XDSL network"),
    ],
)
def test_a_fault_is_named(read, ending, old, new, message):
    assert old in TOWN[ending]
    with pytest.raises(InputError, match=re.escape(message)):
        read(TOWN[ending].replace(old, new), ending)


@pytest.mark.parametrize(
    ("outcomes", "message"), [("yes yes no maybe no no", f"{ROW} results in “maybe”"), ("yes yes no", "Day=rest")]
)
def test_a_fault_in_a_deterministic_node_is_named(read, outcomes, message):
    with pytest.raises(InputError, match=message):
        read(deterministic(outcomes), ".xdsl")


@pytest.mark.parametrize(
    ("content", "ending", "message"),
    [
        (" \n", ".xml", "empty"),
        ("network only { }", ".bif", "declares no variable"),
        ("*Vertices 3\n", ".net", "not valid NET"),
        (gzip.compress(BIF.encode())[:-20], ".bif.gz", "damaged"),
        (BIF, ".txt", "ends in .bif"),
    ],
)
def test_what_is_no_network(read, content, ending, message):
    with pytest.raises(InputError, match=message):
        read(content, ending)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Can't read"):
        read_network(tmp_path / "absent.bif")


def test_encodings(read):
    latin = BIF.replace("stormy", "stürmisch").encode("latin-1")
    with pytest.raises(InputError, match="--encoding"):
        read(latin)
    assert "stürmisch" in read(latin, encoding="latin-1").network.variable("Sky").values
    declared = XDSL.replace("stormy", "stürmisch").replace("UTF-8", "ISO-8859-1").encode("latin-1")
    assert "stürmisch" in read(declared, ".xdsl").network.variable("Sky").values


def test_a_default_row_that_stands_for_an_enormous_table(read):
    names = [f"P{number}" for number in range(60)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in [*names, "Child"])
    text += "".join(f"probability ({name}) {{ table .5 .5; }}" for name in names)
    with pytest.raises(LimitError, match="“Child”, which has 60 parents"):
        read(text + f"probability (Child | {', '.join(names)}) {{ default .5 .5; }}")


def test_enormous_files(read):
    with pytest.raises(LimitError, match="bytes"):
        read(gzip.compress(b" " * (limits.NETWORK_FILE_BYTES + 1), 1), ".net.gz")
    with pytest.raises(LimitError, match="too many rows"):
        read("(a) 1;" * 500_000)
    with pytest.raises(LimitError, match="elements to read"):
        read("<a>" * 500_000, ".xml")


def test_deep_nesting(read):
    depth = 20_000
    assert_is_town(read(NET.replace("(0.75 0.25)", "(" * depth + "0.75 0.25" + ")" * depth), ".net"))
    assert_is_town(read(XDSL.replace("<genie>", "<genie>" + "<a>" * depth + "</a>" * depth), ".xdsl"))


def damaged(text, chance):
    """The text with a few of its pieces dropped, repeated, swapped or replaced."""
    pieces = re.findall(r"<[^>]*>|[\w.]+|\s+|.", text)
    noise = [*'"(){}[];,|%=<>&\\/\0\n', "/*", "//", "-1", "0", "1e400", "9" * 500, "é", "²", "table", "default", "node"]
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        choices = [[], [pieces[at]] * 2, [chance.choice(pieces)], [chance.choice(noise)]]
        pieces[at : at + chance.choice([1, 1, 1, 8])] = chance.choice(choices)
    content = "".join(pieces).encode()
    return content[: chance.randrange(len(content))] if chance.random() < 0.1 else content


@pytest.mark.slow
@pytest.mark.parametrize("ending", TOWN)
def test_a_damaged_file_gives_a_sound_network_or_an_input_error(read, ending):
    chance, outcomes = random.Random(1), set()
    for _ in range(600):
        try:
            network = read(damaged(TOWN[ending], chance), ending).network
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(sum(row) == 1 for table in network.tables for row in table)
            assert min(entries(network).values()) >= 0
    assert outcomes == {"read", "refused"}


def test_networks_are_known_by_their_ending():
    assert all(map(is_network, ["a.bif", Path("a.XDSL"), "a.b.net.gz", "a.xml", "a.bifxml"]))
    assert not any(map(is_network, ["a.csv", "bif", "a.gz", "", None, 3]))


def test_asking_about_an_ending_loads_no_parser():
    program = "import sys, nbexplorer.io.networks as n; n.is_network('a.bif'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "nbexplorer.io.networks" in loaded
    assert not {"defusedxml", "nbexplorer.io.networks.parsing"} & set(loaded)
