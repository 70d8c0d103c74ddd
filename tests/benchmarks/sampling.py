"""Sampling from the standard networks that pgmpy ships, beside pgmpy and pyAgrum."""

import gzip
import warnings
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import nbexplorer
from tests.benchmarks.measure import in_turn, line

SIZE, SWEEPS = 10_000, 3_000
# An asked variable and evidence, in networks whose zeros don't trap Gibbs.
QUESTIONS = {
    "alarm": ("HYPOVOLEMIA", {"BP": "LOW", "CVP": "HIGH"}),
    "hepar2": ("Steatosis", {"fatigue": "present", "obesity": "present"}),
}


def run(folder):
    examples = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models"
    for name, question in QUESTIONS.items():
        path = folder / f"{name}.bif"
        path.write_bytes(gzip.decompress((examples / f"{name}.bif.gz").read_bytes()))
        with warnings.catch_warnings(action="ignore"):
            yield from samplers(name, path, *question)


def samplers(name, path, asked, evidence):
    """Each side has read the network already, and ours also finds the exact answer."""
    import pyagrum as gum
    from pgmpy.factors.discrete import State
    from pgmpy.readwrite import BIFReader
    from pgmpy.sampling import BayesianModelSampling

    fitted, network, seeds = nbexplorer.fit(path), gum.loadBN(str(path)), count()
    pgmpy, states = BayesianModelSampling(BIFReader(path).get_model()), [State(*each) for each in evidence.items()]
    query = f"P({asked} | {', '.join(map('='.join, evidence.items()))})"

    def pyagrum(kind, iterations):
        engine = kind(network)
        engine.setEvidence(evidence)
        engine.setEpsilon(0)
        engine.setMinEpsilonRate(0)
        engine.setMaxTime(1_000)
        engine.setMaxIter(iterations)
        if kind is gum.GibbsSampling:  # each iteration is then a whole sweep, as ours is
            engine.setBurnIn(0)
            engine.setNbrDrawnVar(network.size() - len(evidence))
        engine.makeInference()
        assert engine.nbrIterations() >= iterations

    def beside(method, size, peer, theirs):
        works = {"ours": lambda: fitted.simulate(query, method=method, size=size, seed=next(seeds)), "theirs": theirs}
        seconds, results = in_turn(works, rounds=1)
        for estimate, exact in zip(results["ours"]["estimate"], results["ours"]["exact"], strict=True):
            assert abs(estimate["probability"] - exact["probability"]) < 0.1
        return line(f"{size:,} samples, {method}, {name}", seconds["ours"], peer, seconds["theirs"])

    quietly = {"size": SIZE, "show_progress": False, "n_jobs": 1}
    yield beside("forward", SIZE, "pgmpy", lambda: pgmpy.forward_sample(**quietly))
    yield beside("weighting", SIZE, "pgmpy", lambda: pgmpy.likelihood_weighted_sample(states, **quietly))
    yield beside("weighting", SIZE, "pyAgrum", lambda: pyagrum(gum.WeightedSampling, SIZE))
    yield beside("gibbs", SWEEPS, "pyAgrum", lambda: pyagrum(gum.GibbsSampling, SWEEPS))
