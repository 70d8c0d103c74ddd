import re
import warnings
from fractions import Fraction
from importlib import import_module
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.io.networks import read_network, write_network
from nbexplorer.io.networks.names import OWN_NAMES
from tests.io.network_samples import ENDINGS, entries, random_network

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)  # raised inside its extension module, where it would crash
    import pyagrum

AWKWARD = [
    Variable("age group", ("18 to <65", "18 to ≥65", "18_to_lt_65", "-1.5", "1e5", "007", "7")),
    Variable("age_group", ("<=50K", ">50K", "R&D", 'a "b" \\', "5%")),
    Variable("table", ("default", "是", "否", "?", "*")),
    Variable("Größe", ("é", "e", "a;b", "// c")),
    Variable("1", ("node", "(x)")),
    Variable("data", ("yes", "Yes")),
    Variable("node", ("a|b", "{c}")),
]
# Each of these has stopped pgmpy, pyAgrum or bnlearn, or comes near to one that has.
MISREAD = [
    Variable("marital-status", ("(blank)", "Never married", "a,b")),
    Variable("hours.per.week", ("<=40", "50%", "a//b")),
    Variable("defaulted", ("data=1", "/*x*/")),
    Variable("Age", ("1-2", "NA")),
    Variable("age", ("$5", "a+b", "a:b")),
    Variable("lymph node", ("node a", "{c}")),
    Variable("table1", ("0", "-1")),
    Variable("experience", ("table1", "😀")),
]


def peer_entries(path):
    """What pyAgrum reads in the file, in the form of `entries`."""
    if path.suffix == ".xdsl":  # pyAgrum takes the parents in the opposite order to GeNIe
        turned = re.sub("(?<=<parents>)[^<]*", lambda names: " ".join(names[0].split()[::-1]), path.read_text("utf-8"))
        path = path.with_stem("turned")
        path.write_text(turned, "utf-8")
    peer, found = pyagrum.loadBN(str(path)), {}
    for name in peer.names():
        table = peer.cpt(name)
        for cell in table.loopIn():
            values = cell.todict(withLabels=True)
            value = values.pop(name)
            found[name, value, frozenset(values.items())] = table.get(cell)
    return found


def pgmpy_entries(path):
    readers = {".bif": "BIFReader", ".bifxml": "XMLBIFReader", ".xdsl": "XDSLReader", ".net": "NETReader"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = getattr(import_module("pgmpy.readwrite"), readers[path.suffix])(str(path)).get_model()
    found = {}
    for table in model.get_cpds():
        for cell in product(*map(range, table.cardinality)):
            own, *given = [(name, table.state_names[name][at]) for name, at in zip(table.variables, cell, strict=True)]
            found[*own, frozenset(given)] = table.values[cell]
    return found


def as_others_see(path):
    """The network under the names that the file declares."""
    plain = path.with_stem("plain")
    plain.write_text(path.read_text("utf-8").replace(OWN_NAMES, "other"), "utf-8")
    return read_network(plain).network


def approximately(network):
    return pytest.approx({key: float(entry) for key, entry in entries(network).items()}, abs=1e-6)


def about_names(notices):
    return [notice for notice in notices if notice.startswith("Changed the names")]


@pytest.mark.parametrize("ending", [*ENDINGS, ".bif.gz"])
@pytest.mark.parametrize("seed", range(10))
def test_a_round_trip_keeps_the_network_and_its_positions(tmp_path, seed, ending):
    network, path = random_network(seed), tmp_path / f"my network{ending}"
    positions = {name: (50 + 7 * at, 300 - 9 * at * at) for at, name in enumerate(network.names[1:])}
    assert not about_names(write_network(network, path, positions))
    back = read_network(path)
    assert entries(back.network) == entries(network)
    if ending != ".xdsl":  # which has to declare parents first
        assert back.network.names == network.names
    assert (back.positions, back.notices) == (positions, ())


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("seed", range(10))
def test_pyagrum_reads_the_same_network(tmp_path, seed, ending):
    network, path = random_network(seed), tmp_path / f"2 networks{ending}"
    write_network(network, path, dict.fromkeys(network.names, (-5.5, 9)) if seed % 2 else None)
    assert peer_entries(path) == approximately(network)


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_pyagrum_writes_is_read(tmp_path, ending):
    network, ours, theirs = random_network(5), tmp_path / "ours.bif", tmp_path / f"theirs{ending}"
    write_network(network, ours)
    pyagrum.saveBN(pyagrum.loadBN(str(ours)), str(theirs))
    assert entries(read_network(theirs).network) == approximately(network)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("variables", [AWKWARD, MISREAD], ids=["awkward", "misread"])
@pytest.mark.parametrize("peer", [peer_entries, pgmpy_entries], ids=["pyAgrum", "pgmpy"])
def test_awkward_names_are_changed_so_that_other_programs_read_them(tmp_path, ending, variables, peer):
    network, path = random_network(3, variables), tmp_path / f"probability{ending}"
    write_network(network, path, dict.fromkeys(network.names, (50, 60)))
    seen = as_others_see(path)
    assert sorted(seen.tables) == sorted(network.tables)
    assert peer(path) == approximately(seen)


@pytest.mark.parametrize("ending", [".bif", ".net"])
def test_names_follow_bnlearns_rules(tmp_path, ending):
    """It finds a table's variable with \\w+, and takes comments and brackets for such wherever they stand."""
    network, path = random_network(3, MISREAD), tmp_path / f"a{ending}"
    write_network(network, path)
    seen, text = as_others_see(path), path.read_text("utf-8")
    assert re.findall(r"^(?:variable|node) (\w+)(?: \{)?$", text, re.MULTILINE | re.ASCII) == list(seen.names)
    assert not re.search(r"//|%", text)
    assert not re.search(r"[(){},]", "".join(value for variable in seen.variables for value in variable.values))


@pytest.mark.parametrize("ending", ENDINGS)
def test_changed_names_are_reported_and_come_back(tmp_path, ending):
    network, path = random_network(3, AWKWARD + MISREAD), tmp_path / f"table{ending}"
    positions = {name: (50 + at, 60) for at, name in enumerate(network.names)}
    notices = write_network(network, path, positions)
    back = read_network(path)
    assert (entries(back.network), back.positions) == (entries(network), positions)
    if ending == ".bifxml":
        assert notices == []
    else:
        assert "“age group” to age_group_1" in notices[0]
        assert len(as_others_see(path).variable("age_group")) == 5  # the name that was allowed stays with its owner


def test_names_that_another_program_has_changed_since_are_left_alone(tmp_path):
    path = tmp_path / "a.net"
    write_network(random_network(0, [Variable("my age", ("under 18", "18 or over", "(blank)"))]), path)
    text = re.sub(r"(?<=[ (])my_age", "Years", path.read_text())
    path.write_text(text.replace('"under_18" "18_or_over" "blank"', '"blank" "adult" "under_18"'))
    assert read_network(path).network.variables == (Variable("Years", ("(blank)", "adult", "under 18")),)


@pytest.mark.parametrize("ending", [".bif", ".net"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xmlbif_is_read_under_any_ending(tmp_path, ending, encoding):
    network, path = random_network(3, AWKWARD), tmp_path / f"weka{ending}"
    write_network(network, tmp_path / "a.xml")
    path.write_text((tmp_path / "a.xml").read_text("utf-8").replace(' encoding="UTF-8"', ""), encoding)
    assert entries(read_network(path).network) == entries(network)


def test_changed_names_stay_readable(tmp_path):
    write_network(random_network(3, AWKWARD), tmp_path / "a.bif")
    back = as_others_see(tmp_path / "a.bif")
    assert back.names == ("age_group_1", "age_group", "table_", "Grosse", "x1", "data", "node")
    assert back.variables[0].values[:4] == ("18_to_lt_65_1", "18_to_ge_65", "18_to_lt_65", "minus_1_5")
    assert back.variables[1].values[:3] == ("le_50K", "gt_50K", "R_and_D")
    assert back.variables[2].values[1:3] == ("value_2", "value_3")


NAMES = st.lists(st.text(max_size=5).map(labels.clean).filter(bool), min_size=1, max_size=4, unique=True)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=60)
@given(names=NAMES, values=NAMES)
def test_any_names_come_back(tmp_path, ending, names, values):
    network, path = random_network(0, [Variable(name, tuple(values)) for name in names]), tmp_path / f"a{ending}"
    notices = write_network(network, path)
    assert entries(read_network(path).network) == entries(network)
    assert bool(about_names(notices)) == (set(as_others_see(path).variables) != set(network.variables))


def test_bif_has_labelled_rows_and_parents_first(tmp_path):
    tiny = Fraction(1, 10**30)
    wet = ((Fraction(1, 3), Fraction(2, 3)), (tiny, 1 - tiny))
    variables = (Variable("Wet", ("yes", "no")), Variable("Rain", ("some", "none")))
    write_network(GivenNetwork(variables, ((1,), ()), (wet, ((Fraction(1), Fraction(0)),))), tmp_path / "a.bif")
    assert re.findall(r"probability.*|  [(t][^y].*", (tmp_path / "a.bif").read_text()) == [
        "probability ( Rain ) {",
        "  table 1.0, 0.0;",
        "probability ( Wet | Rain ) {",
        "  (some) 0.33333333333333333, 0.66666666666666667;",
        "  (none) 1e-30, 1;",
    ]


def test_xdsl_is_in_genies_order_with_a_warning_about_pyagrum(tmp_path):
    variables = tuple(Variable(name, ("yes", "no")) for name in "CAB")
    table = tuple((Fraction(tenths, 10), Fraction(10 - tenths, 10)) for tenths in (1, 2, 3, 4))
    network = GivenNetwork(variables, ((1, 2), (), ()), (table, table[:1], table[:1]))
    (notice,) = write_network(network, tmp_path / "a.xdsl")
    assert "“C” are in GeNIe's order, which pyAgrum" in notice
    text = " ".join((tmp_path / "a.xdsl").read_text().split())
    assert "<parents>A B</parents> <probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6<" in text
    assert re.findall('<cpt id="(.)"', text)[-1] == "C"
    assert write_network(GivenNetwork(variables[:1], ((),), (table[:1],)), tmp_path / "a.xdsl") == []


def test_positions_are_moved_onto_the_page(tmp_path):
    network = random_network(3, AWKWARD[4:])
    write_network(network, tmp_path / "a.xml", {"1": (-100, 50), "data": (0, 70), "gone": (-900, -900)})
    assert read_network(tmp_path / "a.xml").positions == {"1": (40, 50), "data": (140, 70)}


def test_a_file_too_large_to_open_again_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NETWORK_FILE_BYTES", 10)
    (notice,) = write_network(random_network(0), tmp_path / "a.net")
    assert "too large to be opened" in notice


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.bif"):
        write_network(random_network(0), tmp_path / "a.csv")
    with pytest.raises(InputError, match="Can't write"):
        write_network(random_network(0), tmp_path / "absent" / "a.bif")
    assert not list(tmp_path.iterdir())
