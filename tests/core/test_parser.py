import contextlib
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError, LimitError, QueryError
from nbexplorer.core.data import spans
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.query.completion import suggestions
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Condition, Query
from tests.tables import ask, cases, queries, random_table, sample, table_of

SPAM = sample("spam")


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("p( spam = y|FREE==y and caps≠n )", "P(Spam=Y | Free=Y, Caps != N)"),
        ("ARGMAX P(Caps,Spam|'Free'=“Y”)", "argmax P(Caps, Spam | Free=Y)"),
        ("top 3 P(Caps | not not Free=Y)", "top 3 P(Caps | Free=Y)"),
        ("P(Free=Y or Caps=Y and not Spam=Y)", "P(Free=Y or Caps=Y and not Spam=Y)"),
        ("P(Free=Y or Caps=Y, Spam not in {Y,N})", "P((Free=Y or Caps=Y), Spam not in {Y, N})"),
        ("P(not (Free=Y, Caps=Y))", "P(not (Free=Y and Caps=Y))"),
    ],
)
def test_spellings(typed, canonical):
    assert str(parse(typed, SPAM)) == canonical


@pytest.mark.parametrize(
    ("text", "marked", "says"),
    [
        ("P(Spma=Y)", "Spma", "Did you mean “Spam”?"),
        ("P(Spam=maybe)", "maybe", "Choose from Y or N"),
        ("P(Spam > 3)", "> 3", "needs ordered values"),
        ("P(Spam=Y | Free=)", ")", "a value"),
        ("P(Spam=Y", "", "“)”"),
        ('P(Spam="Y)', '"', "never closed"),
        ("Spam=Y", "Spam", "looks like"),
        ("P(Spam, spam)", "spam", "twice"),
        ("top 0 P(Spam)", "0", "whole number"),
        ("argmax P(Spam=Y)", "", "without a value"),
        ("P(Is Spam=Y)", "Spam", "quotes"),
    ],
)
def test_mistakes_are_located(text, marked, says):
    with pytest.raises(QueryError) as caught:
        parse(text, SPAM)
    assert says in str(caught.value)
    assert text[caught.value.start : caught.value.end] == marked


def test_keywords_can_be_names_and_values():
    table = table_of(["top", "P", "Index"], [(("OR", "in", "not"), 1), (("and", "x", "notable"), 3)])
    assert ask(table, "P(top=or, P=in or Index=notable)")[0].value == Fraction(1, 4)


def test_case_matters_only_where_it_must():
    table = table_of("G", [(("AA",), 1), (("Aa",), 2), (("b",), 1)])
    assert ask(table, "P(g=Aa or g=B)")[0].value == Fraction(3, 4)
    with pytest.raises(QueryError, match="case matters"):
        parse("P(G=aa)", table)


def test_comparisons_are_numeric():
    table = table_of("D", [((value,), 1) for value in ("-1", "2", "9.5", "10")])
    assert ask(table, "P(D > 2)")[0].value == Fraction(1, 2)


@pytest.mark.slow
def test_limits():
    assert parse("P(" + "(" * 50 + "Spam=Y" + ")" * 50 + ")", SPAM) == parse("P(Spam=Y)", SPAM)
    assert parse("P(" + "not " * 20_000 + "Spam=Y)", SPAM) == parse("P(Spam=Y)", SPAM)
    with pytest.raises(LimitError, match="brackets"):
        parse("P(" + "(" * 51 + "Spam=Y" + ")" * 51 + ")", SPAM)
    with pytest.raises(LimitError, match="characters"):
        parse("P(Spam=Y)" + " " * 100_000, SPAM)
    clauses = ", ".join(f"F{i}=v0 or F{i + 1}=v0" for i in range(0, 40, 2))
    with pytest.raises(LimitError, match="parts"):
        ask(random_table(41, 10), f"P({clauses})")


@pytest.mark.slow
@given(st.data())
def test_a_printed_query_parses_to_itself(data):
    case = data.draw(cases())
    table = case.models.table
    query = parse(data.draw(queries(case))[0], table)
    assert parse(str(query), table) == query


LABELS = st.text().map(labels.clean).filter(bool) | st.sampled_from(["not", "in", 'a"b\\', "<38", "it's"])


@given(LABELS, LABELS)
def test_any_label_can_be_spelled(name, value):
    query = Query(event=(Condition(name, "in", (value,)),))
    assert parse(str(query), table_of([name], [((value,), 1)])) == query


PIECES = ["P(", ")", "(", "Spam", "Free", "=", "Y", "|", ",", " or ", "not ", " in ", "{", "}", "<", '"', "top ", "2"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gives_answers_or_our_own_error(text):
    assert 0 <= suggestions(text, SPAM)[0] <= len(text)
    with contextlib.suppress(InputError):
        assert len(ask(SPAM, text)) == 3


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("P(s", (2, ["Sex", "Survived"])),
        ("P(Sex=", (6, ["Male", "Female"])),
        ("P(Sex=Male | class in {1st, c", (28, ["Crew"])),
        ("P(Sex=Male or not a", (18, ["Age", "Adult"])),
        ("P(Survived | c", (13, ["Class", "Crew", "Child"])),
        ("P(Survived | ¬fe", (14, ["Female"])),
        ("P(Survived | ", (13, ["Class", "Sex", "Age", "Survived"])),
        ("P(Sex=Male", (6, [])),
        ("arg", (0, [])),
    ],
)
def test_suggestions(before, expected):
    assert suggestions(before, sample("titanic")) == expected


def test_a_value_that_two_variables_have_is_not_suggested_alone():
    assert suggestions("P(Spam | y", SPAM) == (9, [])


def test_an_answer_typed_after_the_query_is_pointed_out():
    with pytest.raises(QueryError, match="ends at its last bracket"):
        parse("P(Spam=Y) = 0.214", sample("spam"))


DENTIST = table_of(["Cavity", "Toothache", "Floss"], [(("yes", "true", "daily"), 1), (("no", "false", "¬daily"), 1)])


@pytest.mark.parametrize(
    ("short", "meant"),
    [
        ("P(cavity | toothache)", "P(Cavity=yes | Toothache=true)"),
        ("P(Cavity | toothache)", "P(Cavity | Toothache=true)"),
        ("P(cavity | toothache=true)", "P(Cavity | Toothache=true)"),
        ("argmax P(cavity | toothache)", "argmax P(Cavity | Toothache=true)"),
        ("P(cavity, ¬toothache)", "P(Cavity=yes, not Toothache=true)"),
        ("P(¬Cavity=yes or ¬ (daily and cavity))", "P(not Cavity=yes or not (Floss=daily and Cavity=yes))"),
        ("P(No | ¬daily, FALSE)", 'P(Cavity=no | Floss="¬daily", Toothache=false)'),
    ],
)
def test_short_forms(short, meant):
    assert str(parse(short, DENTIST)) == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [("P(Spam | Y)", "could be Free=Y, Caps=Y or Spam=Y"), ("P(Spam | Fere)", "Did you mean “Free”")],
)
def test_a_short_form_that_is_unclear_lists_the_candidates(text, message):
    with pytest.raises(QueryError, match=message):
        parse(text, sample("spam"))


SURVEY = table_of(
    ["smoker", "Sex", "Sick", "Die", "D2", "Port"],
    [
        (("yes", "m", "Y", "1", "a", "Si"), 1),
        (("no", "f", "N", "2", "b", "Q"), 1),
        (("no", "f", "N", "4", "b", "Q"), 1),
    ],
)


@pytest.mark.parametrize(
    ("short", "meant"),
    [
        ("P(Sick | smoker)", "P(Sick | smoker)"),  # a name as the table spells it is the variable, in any case
        ("P(smoker | sick)", "P(smoker | Sick=Y)"),
        ("P(Sick | ¬smoker)", "P(Sick | not smoker=yes)"),
        ("P(Sic=Y | Se=m, Sm)", "P(Sick=Y | smoker, Sex=m)"),
        ("P(Sex | sic)", "P(Sex | Sick=Y)"),
        ("P(Sex | Si)", "P(Sex | Port=Si)"),  # a whole value comes before the start of a name
        ("P(Di even | not Die ODD)", "P(Die in {2, 4} | not Die=1)"),
        ("Sex_|_Port", "Sex ⊥ Port"),
        ("(P ⊥ {Se, Di} | sick, D2=a)", "Port ⊥ Sex, Die | Sick, D2=a"),
        ("argmax P(* | Sex=m, Die > 1)", "argmax P(* | Sex=m, Die > 1)"),
    ],
)
def test_the_lectures_notation_is_echoed_in_full(short, meant):
    assert str(parse(short, SURVEY)) == meant
    assert parse(meant, SURVEY) == parse(short, SURVEY)


def test_a_whole_name_wins_over_a_longer_one():
    assert parse("P(age)", table_of(["Age", "Agency"], [(("a", "b"), 1)])).asked == ("Age",)


def test_a_star_is_every_variable_that_has_no_single_value():
    assert parse("argmax P(* | Sex=m, Die > 1, D2=a)", SURVEY).asked == ("smoker", "Sick", "Die", "Port")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(S=Y)", "could be smoker, Sex or Sick"),
        ("P(Sex | D)", "could be Die or D2"),
        ("P(Sex even)", "needs whole numbers"),
        ("Sex ⊥ Sex", "only one place"),
        ("Sex ⊥ Port | Port=Q", "only one place"),
        ("Sex ⊥", "stops early"),
        ("P(Sex ⊥ Port)", "looks like"),
        ("argmax P(* | smoker=no, Sex=m, Sick=Y, Die=1, D2=a, Port=Q)", "stands for none"),
    ],
)
def test_mistakes_in_the_lectures_notation(text, message):
    with pytest.raises(QueryError, match=message):
        parse(text, SURVEY)


@pytest.mark.parametrize("wrapping", ["{}", "not ({})", "({}), A != 3"])
def test_a_long_list_of_configurations_is_split_in_one_pass(wrapping, monkeypatch):
    rows = [((str(a), str(b), str(c)), 1 + a * b + c) for a in range(12) for b in range(12) for c in range(2)]
    listed = {values for values, _ in random.Random(1).sample(rows, 120)}
    event = " or ".join("(A={} and B={} and C={})".format(*values) for values in sorted(listed, key=lambda v: v[::-1]))
    holds = {"{}": listed.__contains__, "not ({})": lambda values: values not in listed}.get(
        wrapping, lambda values: values in listed and values[0] != "3"
    )
    tried, common = [], spans.common
    monkeypatch.setattr(spans, "common", lambda *arguments: tried.append(1) or common(*arguments))
    found = ask(table_of("ABC", rows), f"P({wrapping.format(event)})")[0].value
    assert found == Fraction(sum(n for values, n in rows if holds(values)), sum(n for _, n in rows))
    assert len(tried) < 20 * len(listed)


def test_even_may_be_a_value():
    assert str(parse("P(Toss even)", Schema((Variable("Toss", ("Even", "Odd")),)))) == "P(Toss=Even)"
