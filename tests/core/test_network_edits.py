"""Edits to given probabilities, checked against the full joint distribution multiplied out by hand."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

from nbexplorer.core import entry_edits
from nbexplorer.core import network_edits as edits
from nbexplorer.core.errors import InputError, LimitError
from nbexplorer.core.given import ClassSummary
from nbexplorer.core.schema import Variable

ARCS = [("Disease", "Test"), ("Test", "Letter")]


@pytest.fixture
def clinic():
    variables = [Variable("Disease", ("yes", "no")), Variable("Test", ("+", "?", "-")), Variable("Letter", ("y", "n"))]
    texts = {(0, 0, 0): "1%", (1, 0, 0): "0.8", (1, 0, 1): "0.1", (1, 1, 0): "0.096", (1, 1, 1): "1/5"}
    texts |= {(2, 0, 0): "1", (2, 1, 0): "0.5", (2, 2, 0): "0.1"}
    return entry_edits.set_entries(edits.new_network(variables, ARCS), texts)


def joint(network, *names):
    found = Counter()
    for codes in product(*map(range, network.sizes)):
        p = F(1)
        for variable, parents in enumerate(network.parents):
            rows = list(product(*(range(network.sizes[parent]) for parent in parents)))
            p *= network.tables[variable][rows.index(tuple(codes[parent] for parent in parents))][codes[variable]]
        values = {each.name: each.values[code] for each, code in zip(network.variables, codes, strict=True)}
        found[tuple(values[name] for name in names or sorted(values))] += p
    assert sum(found.values()) == 1
    return +found


@pytest.mark.parametrize("text", ["0.9", ".9", "90%", " 90 % ", "9/10", "9 / 10", "9e-1", "0,900", "900/1,000"])
def test_ways_to_write_a_probability(text):
    assert entry_edits.parse_probability(text) == F(9, 10)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("90", "type 90%"), ("-0.1", "negative"), ("", "blank"), ("1/0", "not a number"), ("101%", "1")],
)
def test_a_bad_entry_names_its_cell(clinic, text, reason):
    with pytest.raises(entry_edits.EntryError, match=reason) as refusal:
        entry_edits.set_entries(clinic, {(1, 1, 0): text})
    assert refusal.value.cell == (1, 1, 0)


def test_the_last_entry_fills_itself_in(clinic):
    assert clinic.tables[1] == ((F("0.8"), F("0.1"), F("0.1")), (F("0.096"), F("0.2"), F("0.704")))
    assert entry_edits.set_entries(clinic, {(0, 0, 1): "0.7"}).tables[0] == ((F("0.3"), F("0.7")),)
    thirds = entry_edits.set_entries(clinic, {(1, 0, code): "0.33" for code in range(3)})
    assert thirds.tables[1][0] == (F("0.33"), F("0.33"), F("0.34"))


def test_a_row_that_cannot_add_up_to_1_is_refused(clinic):
    with pytest.raises(InputError, match=r"add up to 1\.05"):
        entry_edits.set_entries(clinic, {(1, 0, 0): "0.95"})
    with pytest.raises(InputError, match=r"add up to 1\.4, not 1"):
        entry_edits.set_entries(clinic, {(1, 0, 2): "0.5"})


def test_entries_that_were_never_typed_give_way(clinic):
    blank = entry_edits.make_uniform(clinic, [(1, 0)])
    assert entry_edits.set_entries(blank, {(1, 0, 0): "0.9"}).tables[1] == (
        (F("0.9"), 0, F("0.1")),
        clinic.tables[1][1],
    )


def test_a_new_arc_changes_nothing_and_can_be_taken_back(clinic):
    linked = edits.with_arcs(clinic, [*ARCS, ("Disease", "Letter")])
    assert linked.parents[2] == (1, 0)
    assert joint(linked) == joint(clinic)
    assert edits.with_arcs(linked, ARCS).same_as(clinic)


def test_reversed_arcs_follow_bayes_rule(clinic):
    turned = edits.with_arcs(clinic, [("Test", "Disease"), ("Letter", "Test")])
    assert turned.parents == ((1,), (2,), ())
    assert joint(turned) == joint(clinic)


def test_a_removed_parent_is_averaged_out(clinic):
    assert joint(edits.with_arcs(clinic, ARCS[1:]), "Test", "Letter") == joint(clinic, "Test", "Letter")
    assert joint(edits.remove_variable(clinic, 0)) == joint(clinic, "Letter", "Test")


def test_cycles_and_huge_tables_are_refused(clinic):
    with pytest.raises(InputError, match="cycle"):
        edits.with_arcs(clinic, [*ARCS, ("Letter", "Disease")])
    names = [f"V{n}" for n in range(40)]
    with pytest.raises(LimitError):
        edits.new_network([Variable(name, ("a", "b")) for name in names], [(name, "V0") for name in names[1:]])


def test_order_and_unused_values_leave_the_distribution_alone(clinic):
    assert joint(edits.reorder_variables(clinic, [2, 0, 1])) == joint(clinic)
    assert joint(edits.reorder_values(clinic, 1, ["-", "+", "?"])) == joint(clinic)
    more = edits.add_value(clinic, 1, "lost")
    assert joint(more) == joint(clinic)
    assert edits.remove_value(more, 1, "lost").same_as(clinic)


def test_removing_and_merging_values(clinic):
    assert edits.remove_value(clinic, 1, "?").tables[1][0] == (F(8, 9), F(1, 9))
    merged, before = (
        joint(edits.merge_values(clinic, 1, ["+", "?"], "odd"), "Test", "Letter"),
        joint(clinic, "Test", "Letter"),
    )
    assert merged["odd", "y"] == before["+", "y"] + before["?", "y"]
    assert merged["-", "y"] == before["-", "y"]


def test_names_are_checked(clinic):
    assert edits.rename_value(edits.rename_variable(clinic, 0, "Flu"), 0, "no", "well").variables[0] == Variable(
        "Flu", ("yes", "well")
    )
    with pytest.raises(InputError):
        edits.rename_variable(clinic, 0, "Test")
    with pytest.raises(InputError):
        edits.add_value(clinic, 0, "yes")


def test_counts_by_class_stay_counts_by_class():
    variables = (Variable("Long", ("yes", "no")), Variable("Fruit", ("banana", "orange", "other")))
    tables = (((F(4, 5), F(1, 5)), (F(0), F(1)), (F(1, 2), F(1, 2))), ((F(1, 2), F(3, 10), F(1, 5)),))
    fruit = ClassSummary(variables, ((1,), ()), tables, F(1000))
    sweet = edits.add_variable(fruit, Variable("Sweet", ("yes", "no")))
    assert (sweet.parents[2], sweet.cases) == ((1,), 1000)
    assert edits.remove_variable(sweet, 2).same_as(fruit)
    fewer = edits.remove_value(fruit, 1, "other")
    assert math.prod([fewer.cases, fewer.tables[1][0][0]]) == 500
    with pytest.raises(InputError, match="has to stay"):
        edits.remove_variable(fruit, 1)
