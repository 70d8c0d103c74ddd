"""The one budget of memory and time, and jobs of full size that are refused before anything is spent."""

import tracemalloc
from itertools import combinations

import numpy as np
import pytest

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import LOGARITHMS
from nbexplorer.core.models.inference.elimination import sum_out
from nbexplorer.core.models.inference.factor import Factor
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.parser import parse
from tests.tables import table_of


@pytest.mark.parametrize(
    ("needs", "words"),
    [
        ({"memory": 6_200_000_000}, "about 6 GB of memory, and the limit is 2 GB"),
        ({"memory": 34 * 10**12}, "about 30,000 GB of memory, and the limit is 2 GB"),
        ({"memory": budget.MEMORY + 1}, "more than 2 GB of memory, which is the limit"),
        ({"seconds": 30.01}, "more than 30 seconds, which is the limit"),
        ({"seconds": 72}, "about 70 seconds, and the limit is 30 seconds"),
        ({"seconds": 500}, "about 8 minutes, and the limit is 30 seconds"),
        ({"seconds": 11_000}, "about 3 hours, and the limit is 30 seconds"),
    ],
)
def test_a_refusal_says_what_is_needed_and_what_to_do(needs, words):
    budget.check("Ask for less.", memory=budget.MEMORY, seconds=budget.SECONDS)
    with pytest.raises(LimitError) as refusal:
        budget.check("Ask for less.", **needs)
    assert str(refusal.value) == f"This would need {words}. Ask for less."


def test_the_estimate_for_a_dense_sum_is_within_twice_the_memory_that_it_takes(monkeypatch):
    estimates = []
    monkeypatch.setattr(budget, "check", lambda _remedy, memory: estimates.append(memory))
    factors = [Factor(pair, np.zeros((3, 3))) for pair in combinations(range(12), 2)]
    order = ordering.plan([factor.variables for factor in factors], [3] * 12).order
    tracemalloc.start()
    sum_out(order, factors, LOGARITHMS)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak <= max(estimates) <= 2 * peak


def test_naive_bayes_that_would_not_fit_leaves_the_other_models_to_answer():
    table = table_of(["A", "Class"], [((f"a{at}", f"c{at}"), 1) for at in range(10_000)])
    found = answers(fit(table, Settings()), parse("P(A=a1)", table))
    assert "about 6 GB of memory" in found["naive_bayes"].reason
    assert found["joint"].value * 10_000 == 1
