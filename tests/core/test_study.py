"""Edits, clicks and the numbers that users type and read."""

import contextlib
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplorer.core.analysis.comparison import Order, compare
from nbexplorer.core.basics import formats, numbers
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import clicks
from nbexplorer.core.study.state import Study, Task
from nbexplorer.present.answers import report
from tests import reference
from tests.networks import BURGLARY
from tests.tables import random_table, rows_of, sample, table_of


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (Fraction(1, 3), "0.3333"),
        (Fraction(77168, 10**6), "0.077168"),
        (Fraction(31, 10**813), "3.1e-812"),
        (1 - Fraction(1, 3 * 10**6), "0.99999967"),
        (1 - Fraction(1, 10**40), "1 − 1e-40"),
    ],
)
def test_only_zero_and_one_look_like_it(p, text):
    assert formats.probability_text(p) == text
    assert formats.belief_text(p) not in ("0.000", "1.000")


@given(st.fractions(min_value=0, max_value=10**30, max_denominator=10**6))
def test_a_count_reads_back_exactly(count):
    assert numbers.parse_count(numbers.exact_text(count)) == count


@pytest.mark.parametrize("text", ["", "nan", "inf", "-1", "1e999999999", "1/0", "1,5", "1e400"])
def test_bad_counts(text):
    with pytest.raises(InputError):
        numbers.parse_count(text)


def test_edits_leave_the_old_table_alone_and_counts_exact():
    before = table_of("AB", [("xp", 1), ("yq", 2**62)])
    after = edits.set_cells(before, [0], {2: ["0.1"]})
    assert (before.total, after.total) == (1 + 2**62, Fraction(1, 10) + 2**62)
    assert after.columns[0] is before.columns[0]
    with pytest.raises(ValueError, match="read-only"):
        before.units[0] = 5


def test_a_pasted_block_keeps_its_own_spellings_apart_and_skips_its_heading():
    table = edits.paste(table_of("G", [(("AA",), 1)]), [0], [0], [["AA", "1"], ["Aa", "2"], ["aa", "3"]])
    assert table.variables[0].values == ("AA", "Aa", "aa")
    assert edits.paste(table, [0], [1], [["Freq"], ["10"], ["20"]]).total == 33


def test_observing_the_only_variable_to_complete_asks_another():
    table = sample("spam")
    study = Study.of(table).asking(parse("argmax P(Spam | Free=Y)", table))
    assert str(clicks.click(study, 2, 0).query) == "argmax P(Caps | Free=Y, Spam=Y)"


def test_ranked_rows_are_given_under_every_model():
    table = sample("spam")
    sheet = report(fit(table, Settings()), parse("argmax P(Caps, Spam | Free=Y)", table), "joint").sheet
    assert list(sheet.columns[2].cells) == [Fraction(20, 26), 0]


CLICKS = st.one_of(
    st.tuples(st.just(clicks.click), st.integers(0, 3), st.integers(0, 1), st.booleans()),
    st.tuples(st.just(clicks.set_role), st.integers(0, 3), st.sampled_from(clicks.Role)),
    st.tuples(st.just(clicks.set_task), st.sampled_from(Task)),
    st.just((clicks.most_probable_explanation,)),
    st.just((lambda study: study.asking(parse("Class ⊥ Sex | Age", study.schema)),)),
)


@given(st.lists(CLICKS, max_size=12))
def test_the_typed_line_can_always_say_what_the_clicks_made(steps):
    study = Study.of(sample("titanic"))
    for click, *arguments in steps:
        study = click(study, *arguments)
        assert (study.task is Task.COMPLETE) == bool(study.query.top)
        assert not (study.task is Task.EVALUATE and study.query.given)
        with contextlib.nullcontext() if not study.query.is_blank else pytest.raises(InputError):
            assert parse(str(study.query), study.table) == study.query


@pytest.mark.parametrize("order", Order)
def test_compare_ranks_as_brute_force_does(order):
    table = random_table(variables=4, rows=200)
    three = reference.distributions([variable.values for variable in table.variables], rows_of(table), 3)

    def score(ps):
        return max(ps) - (min(ps) if order is Order.DISPUTED else 0)

    found = compare(fit(table, Settings()), table.names, (), False, order)
    best = sorted((score([each[x] for each in three]) for x in three[0]), reverse=True)
    assert [score(ps) for ps in zip(*found.defined.values(), strict=True)] == best[:12]


def test_tallies_that_carry_over_an_edit_equal_fresh_ones():
    table = random_table(variables=4, rows=400)
    keys = [(column, *parents) for column in range(2) for parents in ([], [3], [3, 2])]
    for texts in ({4: ["7", "0"]}, {1: ["v3", "new"]}, {4: ["1e19", "0.5"]}, {4: ["2", "3"]}):
        assert [table.tally(*key) for key in keys]
        table = edits.set_cells(table, [5, 6], texts)
        fresh = table.take(slice(None))
        assert [table.tally(*key).tolist() for key in keys] == [fresh.tally(*key).tolist() for key in keys]


def test_a_network_opens_asking_about_its_first_cause():
    assert Study.of(BURGLARY).query.asked == ("B",)
