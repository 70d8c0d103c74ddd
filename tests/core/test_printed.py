"""What a printed exercise states: enough to work it by hand, and nothing that doesn't apply."""

from fractions import Fraction

import pytest

from nbexplorer.core.data.given import ClassSummary
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models import Settings, fit
from nbexplorer.present.printed import printed_data, settings_text
from tests.tables import sample

ONE = Fraction(1)


@pytest.mark.parametrize(
    ("key", "settings", "text"),
    [
        ("joint", Settings(alpha=ONE), "There is no smoothing."),
        (
            "naive_bayes",
            Settings(features=("Wind", "Outlook")),
            "The class is Play. Naive Bayes uses only Outlook and Wind. There is no smoothing.",
        ),
        ("independent", Settings(alpha=ONE), "Smoothing: α = 1 added to each count."),
        (
            "naive_bayes",
            Settings(m_estimate=Fraction(3), smooth_prior=True),
            "The class is Play. Smoothing: the m-estimate with m = 3 and p = 1 / the number of values."
            " The prior of Play is smoothed too.",
        ),
        (
            "network",
            Settings(alpha=ONE, arcs=(("Play", "Wind"),)),
            "The network's arc is Play → Wind. Smoothing: α = 1 added to each count."
            " The prior of Play is not smoothed.",
        ),
        (
            "network",
            Settings(alpha=ONE, arcs=(("Wind", "Play"),)),
            "The network's arc is Wind → Play. Smoothing: α = 1 added to each count.",
        ),
        (
            "network",
            Settings(arcs=(("Outlook", "Play"), ("Temperature", "Play"))),  # no rainy day was hot
            "The network's arcs are Outlook → Play and Temperature → Play."
            " Where no case has the parents' values, every value is equally likely. There is no smoothing.",
        ),
    ],
)
def test_the_settings_in_words(key, settings, text):
    assert settings_text(fit(sample("tennis"), settings), [key]) == text


def test_counts_by_class_are_printed_as_counts():
    variables = (Variable("Long", ("yes", "no")), Variable("Fruit", ("banana", "other")))
    long, fruit = [[(Fraction(p), 1 - Fraction(p)) for p in shares] for shares in (("0.8", "0.2"), ("0.25",))]
    (sheet,) = printed_data(ClassSummary(variables, ((1,), ()), (tuple(long), tuple(fruit)), Fraction(200))).tables
    assert [[column.heading, *map(column.text, range(3))] for column in sheet.columns] == [
        ["Fruit", "All cases", "Long=yes", "Long=no"],
        ["banana", "50", "40", "10"],
        ["other", "150", "30", "120"],
    ]
