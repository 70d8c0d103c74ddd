"""Ways for tests to make tables: by hand, at random, and with hypothesis."""

import operator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable, to_units
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.parser import parse
from nbexplorer.io.samples import samples
from tests import reference


def table_of(names, rows, values=None):
    """`rows` pairs a configuration with its count."""
    values = values or [tuple(dict.fromkeys(x[i] for x, _ in rows)) for i in range(len(names))]
    variables = [Variable(name, tuple(own)) for name, own in zip(names, values, strict=True)]
    columns = [[variable.codes[x[i]] for x, _ in rows] for i, variable in enumerate(variables)]
    return CountTable(tuple(variables), tuple(columns), *to_units([Fraction(count) for _, count in rows]))


def rows_of(table):
    columns = range(len(table.variables))
    return [(tuple(table.value(row, column) for column in columns), table.count(row)) for row in range(len(table))]


def sample(name):
    return samples()[name].study.table


def random_table(variables, rows, values=4, seed=0):
    """Records whose features lean towards the class, which comes last."""
    random = np.random.default_rng(seed)
    label = random.integers(0, 2, rows)
    features = [
        np.where(random.random(rows) < 0.3, label, random.integers(0, values, rows)) for _ in range(variables - 1)
    ]
    names = [Variable(f"F{i}", tuple(f"v{code}" for code in range(values))) for i in range(variables - 1)]
    return CountTable((*names, Variable("Class", ("p", "q"))), (*features, label), np.ones(rows, dtype=int)).merged()


def ask(table, text, **settings):
    return list(answers(fit(table, Settings(**settings)), parse(text, table)).values())


@dataclass
class Case:
    values: list
    rows: list
    class_index: int
    alpha: Fraction
    beta: Fraction
    smooth_prior: bool

    @property
    def names(self):
        return "ABCD"[: len(self.values)]

    @property
    def models(self):
        settings = Settings(self.names[self.class_index], self.alpha, self.beta, self.smooth_prior)
        return fit(table_of(self.names, self.rows, self.values), settings)

    @property
    def expected(self):
        return reference.distributions(
            self.values, self.rows, self.class_index, self.alpha, self.beta, self.smooth_prior
        )


COUNTS = st.sampled_from([0, 1, 1, 1, 2, 2, 3, 7, Fraction(1, 10), Fraction(5, 2), 10**20]).map(Fraction)
SMOOTHING = st.sampled_from([0, 0, 1, Fraction(1, 2)]).map(Fraction)


@st.composite
def cases(draw, counts=COUNTS):
    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=4))
    values = [draw(st.permutations("123"[:size])) for size in sizes]
    rows = draw(st.lists(st.tuples(st.tuples(*map(st.sampled_from, values)), counts), max_size=12))
    class_index = draw(st.integers(0, len(sizes) - 1))
    return Case(values, rows, class_index, draw(SMOOTHING), draw(SMOOTHING), draw(st.booleans()))


def events(case):
    """Pairs of an event's text and a function that tests a configuration for it."""

    @st.composite
    def conditions(draw):
        i = draw(st.integers(0, len(case.values) - 1))
        name, values = case.names[i], st.sampled_from(case.values[i])
        relations = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge, "in": None}
        sign = draw(st.sampled_from(list(relations)))
        if sign == "in":
            some = draw(st.lists(values, min_size=1, max_size=2))
            return f"{name} in {{{','.join(some)}}}", lambda x: x[i] in some
        value = draw(values)
        return f"{name}{sign}{value}", lambda x: relations[sign](x[i], value)

    def compounds(parts):
        return st.one_of(
            parts.map(lambda a: (f"not ({a[0]})", lambda x: not a[1](x))),
            st.builds(lambda a, b: (f"({a[0]} or {b[0]})", lambda x: a[1](x) or b[1](x)), parts, parts),
            st.builds(lambda a, b: (f"({a[0]} and {b[0]})", lambda x: a[1](x) and b[1](x)), parts, parts),
        )

    return st.recursive(conditions(), compounds, max_leaves=4)


@st.composite
def queries(draw, case):
    """(the text of P(…), the asked variables' indices, a test for the event, a test for the evidence)."""
    nothing = st.just(("", lambda x: True))
    asked = draw(st.lists(st.integers(0, len(case.values) - 1), unique=True))
    event, in_event = draw(nothing | events(case) if asked else events(case))
    given, in_given = draw(nothing | events(case))
    left = ", ".join(filter(None, [*(case.names[i] for i in asked), event]))
    return f"P({left}{' | ' + given if given else ''})", asked, in_event, in_given
