"""What must hold for any registered model. Each is held to its own full distribution, by brute force."""

import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.data import configurations
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import REGISTRY, Settings
from nbexplorer.core.query.answers import Undefined, answer, marginals
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.validation.metrics import log_posteriors
from nbexplorer.gui.widgets import theme
from tests import reference
from tests.core.test_explain import evaluate, sides
from tests.tables import cases, events, queries, rows_of, sample
from tests.throwaway import Chain

COUNTS = st.sampled_from([1, 1, 2, 3, Fraction(1, 2)]).map(Fraction)
SOME_DATA = cases(COUNTS).filter(lambda case: case.rows)
pytestmark = pytest.mark.parametrize("kind", [*REGISTRY.values(), Chain], ids=lambda kind: kind.key)
few = settings(max_examples=40)


def learn(kind, case):
    arcs = [(a, b) for a, b in [("C", "A"), ("C", "B"), ("A", "D"), ("B", "D"), ("B", "A")] if {a, b} <= {*case.names}]
    return kind.learn(case.models.table, replace(case.models.settings, arcs=tuple(arcs)))


def full_distribution(model):
    every = configurations.every(model.schema.sizes)
    p = model.restrict([{}]).probabilities(range(len(every)), every)
    return dict(zip(itertools.product(*(variable.values for variable in model.schema.variables)), p, strict=True))


def test_it_is_named_and_has_a_colour_of_its_own(kind):
    others = [other for other in REGISTRY.values() if other is not kind]
    assert kind.hue in theme.LIGHT.hues.keys() & theme.DARK.hues.keys()
    for name in ("key", "title", "short_title", "assumption", "hue"):
        assert getattr(kind, name) not in ["", *(getattr(other, name) for other in others)]


@pytest.mark.slow
@few
@given(SOME_DATA)
def test_it_is_a_distribution(kind, case):
    model = learn(kind, case)
    p = full_distribution(model).values()
    assert sum(p) == 1
    assert min(p) >= 0
    assert 0 <= model.free_parameters < len(p)


@pytest.mark.slow
@few
@given(st.data())
def test_queries_and_completions_follow_from_it(kind, data):
    case = data.draw(SOME_DATA)
    model, (text, asked, event, evidence) = learn(kind, case), data.draw(queries(case))
    expected = reference.conditional(full_distribution(model), asked, event, evidence)
    found = answer(model, parse(text, model.schema))
    if expected is None:
        assert isinstance(found, Undefined)
    elif asked:
        assert {found.values(row): p for row, p in enumerate(found.probabilities)} == expected
        best = answer(model, parse(f"top 2 {text}", model.schema))
        assert list(best.probabilities)[:2] == sorted(expected.values(), reverse=True)[:2]
    else:
        assert found.value == expected[()]


@pytest.mark.slow
@few
@given(st.data())
def test_beliefs_follow_from_it(kind, data):
    case = data.draw(SOME_DATA)
    model, (text, evidence) = learn(kind, case), data.draw(events(case))
    found = marginals(model, range(len(case.values)), parse_events(text, model.schema))
    for column, values in enumerate(case.values):
        expected = reference.conditional(full_distribution(model), [column], lambda x: True, evidence)
        assert list(found[column]) == [expected[v,] for v in values] if expected else isinstance(found, Undefined)


@pytest.mark.slow
@few
@given(SOME_DATA, st.lists(st.booleans(), min_size=4, max_size=4))
def test_classifying_in_floats_follows_from_it(kind, case, present):
    model, target = learn(kind, case), case.class_index
    known = [column for column in range(len(case.values)) if present[column] and column != target]
    codes = [np.array([0 if column in known else -1]) for column in range(len(case.values))]
    (found,) = np.exp(log_posteriors(model.log_scores(target, codes)))
    expected = reference.conditional(
        full_distribution(model), [target], lambda x: True, lambda x: all(x[i] == case.values[i][0] for i in known)
    )
    assert found == pytest.approx(
        [float(expected[v,]) if expected else np.nan for v in case.values[target]], nan_ok=True
    )


@pytest.mark.slow
@few
@given(SOME_DATA)
def test_each_entry_of_its_tables_is_the_probability_that_it_names(kind, case):
    model = learn(kind, case)
    for entry in model.entries():
        if evidence := model.restrict([entry.given]).total:
            assert entry.value == model.restrict([{**entry.given, **entry.event}]).total / evidence


@pytest.mark.slow
@few
@given(st.data())
def test_each_line_of_its_working_is_true(kind, data):
    case = data.draw(SOME_DATA)
    model = learn(kind, case)
    solution = solve(model, parse(data.draw(queries(case))[0], model.schema))
    assert solution.steps
    for step in solution.steps:
        for equation in step.equations:
            assert len({evaluate(side, model) for side in sides(equation)} - {None}) == 1


def test_its_samples_follow_from_it(kind):
    model = kind.learn(sample("spam"), Settings(arcs=(("Free", "Spam"), ("Caps", "Spam"))))
    drawn = dict(rows_of(draw_sample(model, 20_000, 0, parse_events("Free=Y or Spam=N", model.schema)).merged()))
    expected = reference.conditional(
        full_distribution(model), range(3), lambda x: True, lambda x: x[0] == "Y" or x[2] == "N"
    )
    assert {x: drawn.get(x, 0) / 20_000 for x in expected} == pytest.approx(expected, abs=0.012)
