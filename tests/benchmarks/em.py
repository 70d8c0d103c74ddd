"""EM, beside StepMix and pyAgrum. Each side starts from rows that it has already loaded and coded."""

import numpy as np
import pandas as pd

from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.models.learning import em_fit
from tests.benchmarks.measure import line, once, process
from tests.gaps import (
    frame_of,
    from_network,
    learned_by_pyagrum,
    log_likelihood,
    naive_bayes_parents,
    survey,
    with_gaps,
)

LARGE = """
import time
from nbexplorer.core.models.learning.em_fit import fit_by_em
from tests.gaps import naive_bayes_parents, survey
table = survey(100_000, items=20, classes=5)
start = time.perf_counter()
assert fit_by_em(table, naive_bayes_parents(table)).has_converged
print(time.perf_counter() - start)
"""


def run(_folder):
    yield latent_classes()
    yield network()
    seconds, peak = process(LARGE)
    yield f"| 5 hidden classes in 100,000 rows of 20 variables | {float(seconds):.3g} s, {peak:.0f} MiB | | |"


def afresh(table, parents):
    em_fit._attempts.clear()
    return em_fit.fit_by_em(table, parents)


def latent_classes():
    from stepmix import StepMix

    table = survey(1_785, items=12, classes=3, gaps=0.05)
    answers = pd.DataFrame(np.column_stack(table.columns[:-1])).replace(ABSENT, np.nan)
    theirs = StepMix(3, measurement="categorical_nan", n_init=20, random_state=0, progress_bar=0)
    works = {"ours": lambda: afresh(table, naive_bayes_parents(table)), "theirs": lambda: theirs.fit(answers)}
    seconds, results = once(works)
    assert results["ours"].starts >= 20
    assert results["ours"].log_likelihood >= theirs.score(answers) * len(answers) - 1e-3
    return line("3 hidden classes in 1,785 rows of 12 items with gaps", seconds["ours"], "StepMix", seconds["theirs"])


def network():
    parents = [(), (0,), *((0, child - 1) for child in range(2, 8))]
    table = with_gaps(from_network([3] * 8, parents, 5_000, seed=0), 0.1)
    frame = frame_of(table)
    works = {"ours": lambda: afresh(table, parents), "theirs": lambda: learned_by_pyagrum(table, parents, frame, 1e-6)}
    seconds, results = once(works)
    assert results["ours"].log_likelihood >= log_likelihood(table, parents, results["theirs"]) - 1e-3
    return line("A network from 5,000 rows of 8 variables, 10% gaps", seconds["ours"], "pyAgrum", seconds["theirs"])
