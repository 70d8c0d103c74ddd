"""Where there is room for only some values or variables, the right ones are chosen."""

import pytest

from nbexplorer.core.explain.solve import solve
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.state import Study
from nbexplorer.io.export import solutions
from nbexplorer.present import bars
from nbexplorer.present.cards import cards
from nbexplorer.present.default_variables import worth_plotting
from nbexplorer.present.handout import Detail, handout
from tests.tables import sample, table_of


def asking(text, classes):
    """The last class is the rarest, and yet the most probable given Colour=red. The one before it comes second."""
    reds = [1] * (classes - 2) + [5, 9]
    rows = [(("blue", f"c{at}"), 20 if red == 1 else 1) for at, red in enumerate(reds)]
    rows += [(("red", f"c{at}"), red) for at, red in enumerate(reds)]
    table = table_of(["Colour", "Class"], rows)
    return Study.of(table).asking(parse(text, table))


@pytest.mark.parametrize("classes", [8, 150])
@pytest.mark.parametrize("text", ["P(Class | Colour=red)", "P(Class=c0 | Colour=red)", "argmax P(Class | Colour=red)"])
def test_both_scores_of_the_verdict_are_worked_even_when_folded(text, classes):
    study = asking(text, classes)
    solution = solve(study.models["naive_bayes"], study.query)
    working = solutions.as_text(solution.folded())
    assert solution.verdict.endswith(f"predict Class=c{classes - 1}.")
    assert f"P(Colour=red | Class=c{classes - 1})" in working
    assert f"P(Colour=red | Class=c{classes - 2})" in working


@pytest.mark.parametrize("model", ["joint", "naive_bayes"])
def test_the_most_probable_value_is_divided_out(model):
    study = asking("P(Class | Colour=red)", 150)
    last_step = solve(study.models[model], study.query).folded().steps[-1]
    assert last_step.equations[0][0].text == "P(Class=c149 | Colour=red)"


def test_an_asked_card_starts_with_the_most_probable_values():
    card = cards(asking("P(Class | Colour=red)", 150))[0]
    assert [value.label for value in card.values[:3]] == ["c149", "c148", "c0"]


def test_any_other_card_keeps_its_order_and_has_the_most_probable_value():
    card = cards(asking("P(Colour | Colour=red)", 150))[0]
    assert [value.label for value in card.values] == [*(f"c{at}" for at in range(11)), "c149"]


def test_groups_that_are_cut_short_keep_their_most_probable_rows():
    study = asking("P(Class | Colour)", 150)
    plotted = bars.groups(study.models, study.query, None)
    assert ["red", "c149"] in map(plotted.values, range(len(plotted)))
    printed = handout(study, "", "", None, [study.query], Detail.ANSWERS).exercises[0].groups
    assert len(printed) < 300
    assert ("red", "c149") in zip(printed.columns[0].cells, printed.columns[1].cells, strict=True)


def first_plot(**values):
    rows = [(tuple(own[at % len(own)] for own in values.values()), 1) for at in range(20)]
    return worth_plotting(Study.of(table_of(list(values), rows)))


def test_the_first_plot_passes_over_a_variable_whose_labels_would_not_fit():
    births, result = [str(number) for number in range(17)], ["tested_negative", "tested_positive"]
    assert first_plot(Births=births, Age=["<20", "20s", "30s", "≥40"], Class=result) == ["Class", "Age"]


def test_a_small_table_of_long_values_is_not_plotted_whole():
    answers = ["strongly disagree", "neither of these", "strongly agree"]
    assert len(first_plot(First=answers, Second=answers, Class=answers)) == 2


@pytest.mark.parametrize("name", ["spam", "titanic", "berkeley"])
def test_a_small_table_of_short_values_is_plotted_whole_and_in_order(name):
    table = sample(name)
    assert worth_plotting(Study.of(table)) == list(table.names)
