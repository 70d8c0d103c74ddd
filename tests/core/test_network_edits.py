"""Edits to given probabilities, checked against the full joint distribution multiplied out by hand."""

import math
import random
from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product

import pytest

from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import ClassSummary
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.study import arc_edits, entry_edits
from nbexplorer.core.study import network_edits as edits
from nbexplorer.core.study.state import Study
from tests.networks import BURGLARY, distribution_of, network_of, random_network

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
    assert edits.with_arcs(linked, ARCS).tables == clinic.tables


def test_reversed_arcs_follow_bayes_rule(clinic):
    turned = edits.with_arcs(clinic, [("Test", "Disease"), ("Letter", "Test")])
    assert turned.parents == ((1,), (2,), ())
    assert joint(turned) == joint(clinic)


def test_naive_bayes_arcs_keep_the_dependence_that_ran_through_other_variables():
    star = edits.with_arcs(BURGLARY, [("B", name) for name in "EAJM"])
    calls = joint(star, "B", "J", "M")
    assert round(float(calls["y", "y", "y"] / (calls["y", "y", "y"] + calls["n", "y", "y"])), 4) == 0.4958


@pytest.mark.parametrize("seed", range(20))
def test_each_changed_table_is_the_conditional_in_the_old_network(seed):
    old, chance = random_network(seed, 5, weights=range(1, 100)), random.Random(seed)
    order = chance.sample(old.names, 5)
    new = edits.with_arcs(old, [arc for arc in combinations(order, 2) if chance.random() < 0.4])
    for variable, parents in enumerate(new.parents):
        family = [new.variables[each] for each in (*parents, variable)]
        together = joint(old, *(each.name for each in family))
        for given, row in zip(product(*(each.values for each in family[:-1])), new.tables[variable], strict=True):
            weights = [together[*given, value] for value in family[-1].values]
            assert list(row) == [weight / sum(weights) for weight in weights]


def test_a_new_arc_copies_rows_that_are_half_typed_or_cannot_occur(clinic):
    half = entry_edits.set_entries(entry_edits.make_uniform(clinic, [(2, 1)]), {(0, 0, 0): "0"})
    linked = edits.with_arcs(half, [*ARCS, ("Disease", "Letter")])
    assert linked.tables[2] == tuple(row for row in half.tables[2] for _ in "yn")
    assert linked.marks[2] == "ccccppppcccc"


@pytest.mark.parametrize("seed", range(40))
def test_any_chain_of_reversals_keeps_the_joint(seed):
    study, chance = Study.of(random_network(seed, 6)), random.Random(seed)
    expected = distribution_of(study.data)
    for _ in range(6):
        before, arcs = study.data, set(arc_edits.arcs_in(study))
        source, target = arc = chance.choice(sorted(arcs))
        others = graph.parents_from(arcs - {arc}, before)
        if before.index[source] in graph.ancestors(others, [before.index[target]]):
            with pytest.raises(InputError, match="cycle"):
                arc_edits.reverse(study, arc)
            continue
        study = arc_edits.reverse(study, arc)
        assert distribution_of(study.data) == expected
        inherited = {(parent, end) for parent, child in arcs - {arc} if child in arc for end in arc}
        assert set(arc_edits.arcs_in(study)) == (arcs - {arc}) | {(target, source)} | inherited
        assert all(sum(row) == 1 for rows in study.data.tables for row in rows)
        for name, old, new in zip(before.names, before.marks, study.data.marks, strict=True):
            assert "g" not in new if name in arc else new == old


def test_a_reversal_says_which_arcs_it_added():
    before = Study.of(BURGLARY)
    after = arc_edits.reverse(before, ("A", "J"))
    assert "added B → J and E → J, and recomputed the tables of A and J." in arc_edits.about_reversal(
        before, after, ("A", "J")
    )
    back = arc_edits.reverse(after, ("J", "A"))
    assert "reversing recomputed the tables of J and A." in arc_edits.about_reversal(after, back, ("J", "A"))
    assert (back.data.tables[2], back.data.marks[2]) == (BURGLARY.tables[2], "c" * 8)


def test_a_reversed_row_that_cannot_occur_is_a_placeholder():
    network = network_of(A=("yn", "", ["0.3 0.7"]), B=("abc", "A", ["0.5 0.5 0", "0 1 0"]))
    turned = edits.reverse_arc(network, 0, 1)
    assert turned.tables[0] == ((1, 0), (F(3, 17), F(14, 17)), (F(1, 2), F(1, 2)))
    assert turned.marks == ("ccccpp", "ccc")


def test_a_reversal_is_exact_in_a_network_whose_answers_are_floats():
    chain = {f"V{n}": ("yn", [f"V{n - 1}"], ["1e-20 0.99999999999999999999", "0.3 0.7"]) for n in range(1, 40)}
    turned = edits.reverse_arc(network_of(V0=("yn", "", ["0.5 0.5"]), **chain), 0, 1)
    assert turned.tables[1][0][0] * turned.tables[0][0][0] == F("0.5e-20")


def test_a_reversal_that_could_not_be_held_or_saved_is_refused():
    names = [f"V{n}" for n in range(24)]
    arcs = [("V0", "V1"), *((name, f"V{at % 2}") for at, name in enumerate(names[2:]))]
    with pytest.raises(LimitError, match=r"Too many entries.*the other's parents"):
        edits.reverse_arc(edits.new_network([Variable(name, ("a", "b")) for name in names], arcs), 0, 1)
    row = f"{F(1, 10**2500)} {1 - F(1, 10**2500)}"
    with pytest.raises(LimitError, match="digits"):
        edits.reverse_arc(network_of(A=("yn", "", [row]), B=("yn", "A", [row, "0.5 0.5"])), 0, 1)


@pytest.mark.parametrize(
    ("edit", "marks"),
    [
        (lambda n: n, "gg gggggg gggggg"),
        (lambda n: edits.new_network(n.variables, ARCS), "pp pppppp pppppp"),
        (lambda n: edits.reverse_arc(edits.new_network(n.variables, ARCS), 0, 1), "pppppp ppp pppppp"),
        (lambda n: edits.add_variable(n, Variable("Call", ("y", "n")), [0]), "gg gggggg gggggg pppp"),
        (lambda n: edits.with_arcs(n, [*ARCS, ("Disease", "Letter")]), "gg gggggg cccccccccccc"),
        (lambda n: edits.with_arcs(n, ARCS[1:]), "gg ccc gggggg"),
        (lambda n: edits.with_arcs(n, [("Test", "Disease"), ARCS[1]]), "cccccc ccc gggggg"),
        (lambda n: edits.remove_variable(n, 1), "gg cc"),
        (lambda n: edits.add_value(n, 1, "lost"), "gg gggpgggp ggggggpp"),
        (lambda n: edits.remove_value(n, 1, "?"), "gg cccc gggg"),
        (lambda n: edits.merge_values(n, 1, ["+", "?"], "odd"), "gg cgcg ccgg"),
        (lambda n: edits.reorder_values(edits.add_value(n, 0, "x"), 0, ["x", "no", "yes"]), "pgg pppgggggg gggggg"),
        (lambda n: edits.reorder_variables(edits.with_arcs(n, ARCS[1:]), [1, 2, 0]), "ccc gggggg gg"),
        (
            lambda n: Study(entry_edits.make_uniform(n, [(2, 1)])).with_value_renamed(2, "y", "sent").data,
            "gg gggggg ggppgg",
        ),
    ],
)
def test_what_was_not_typed_is_marked(clinic, edit, marks):
    """Each entry is given, computed or a placeholder."""
    assert " ".join(edit(clinic).marks) == marks


def test_typing_clears_marks_and_the_last_entry_follows_the_others(clinic):
    blank = entry_edits.make_uniform(clinic, [(0, 0), (1, 0)])
    half = entry_edits.set_entries(blank, {(0, 0, 1): "0.5", (1, 0, 0): "0.9"})
    assert half.marks[:2] == ("gg", "gppggg")
    assert entry_edits.set_entries(half, {(1, 0, 1): "0"}).marks[1] == "gggggg"
    assert entry_edits.set_entries(edits.with_arcs(clinic, ARCS[1:]), {(1, 0, 0): "0.1"}).marks[1] == "gcc"
    assert not entry_edits.set_entries(blank, {(0, 0, 0): "0.5"}).same_as(blank)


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
    renamed = Study(clinic).with_variable_renamed(0, "Flu").with_value_renamed(0, "no", "well")
    assert renamed.schema.variables[0] == Variable("Flu", ("yes", "well"))
    with pytest.raises(InputError):
        Study(clinic).with_variable_renamed(0, "Test")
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
    with pytest.raises(InputError, match="arcs can't change"):
        edits.reverse_arc(fruit, 1, 0)
    with pytest.raises(InputError, match="has to stay"):
        edits.remove_variable(fruit, 1)
