"""Count tables, beside pyAgrum and scikit-learn."""

import itertools
import math
from dataclasses import replace
from functools import partial

import numpy as np

from nbexplorer.core.analysis.dependence import dependence
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import marginals
from nbexplorer.core.query.syntax import Condition
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.io.export import to_frame
from nbexplorer.io.tables import read
from nbexplorer.present.validation.counts import TableSheets
from tests.benchmarks.measure import WORDS, in_turn, line, records_file


def run(folder):
    path = records_file(folder)
    yield beliefs(path)
    yield from views(path)


def views(path):
    """Each starts from a copy of the table, which has kept no tallies."""
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.naive_bayes import CategoricalNB

    table = read(path).table
    cases = np.repeat(np.column_stack(table.columns), table.units, axis=0)

    def fit_view():
        fresh = replace(table)
        return goodness(fit(fresh, Settings())), dependence(fresh, len(table.variables) - 1)

    def ours():
        return to_frame(TableSheets(cross_validate(fit(replace(table), Settings()))).scores())["accuracy"].iloc[-1]

    def theirs():
        folds = StratifiedKFold(10, shuffle=True, random_state=0)
        return cross_val_score(CategoricalNB(alpha=1e-10), cases[:, :-1], cases[:, -1], cv=folds).mean()

    seconds, results = in_turn({"open": partial(read, path), "fit": fit_view, "ours": ours, "theirs": theirs}, rounds=2)
    joint = results["fit"][0][0]
    assert math.isclose(joint.log_likelihood, table.weights @ np.log(table.weights / len(cases)))
    assert math.isclose(results["ours"], results["theirs"], abs_tol=0.001)
    yield line("Fit on the large table", seconds["fit"], "opening it", seconds["open"])
    yield line("Validate on it, three models", seconds["ours"], "scikit-learn, one", seconds["theirs"])


def beliefs(path):
    import pyagrum as gum

    table = read(path).table
    model, columns = fit(table, Settings())["naive_bayes"], range(len(table.variables))
    learner, dag = gum.BNLearner(str(path)), gum.DAG()
    dag.addNodes(len(columns))
    for column in columns[:-1]:
        dag.addArc(columns[-1], column)
    network = learner.learnParameters(dag)
    engine = gum.LazyPropagation(network)
    observed = [dict(zip(("v1", "v4", "v6"), values, strict=True)) for values in itertools.product(WORDS[:3], repeat=3)]
    turns = itertools.cycle(observed), itertools.cycle(observed)

    def ours():
        return marginals(
            model, columns, tuple(Condition(name, "in", (value,)) for name, value in next(turns[0]).items())
        )

    def theirs():
        engine.setEvidence(next(turns[1]))
        engine.makeInference()
        return [engine.posterior(name) for name in table.names]

    seconds, results = in_turn({"ours": ours, "theirs": theirs}, rounds=200)
    for variable, own, other in zip(table.variables, *results.values(), strict=True):
        assert np.allclose(own.floats(), [other[{variable.name: value}] for value in variable.values])
    return line("Naive Bayes beliefs for 20 variables", seconds["ours"], "pyAgrum", seconds["theirs"], "ms")
