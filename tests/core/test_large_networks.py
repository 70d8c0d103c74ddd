"""Long chains and wide tables: work is counted, and must grow as the input and the output do."""

import math
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from nbexplorer.core.analysis.dependence import dependence
from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.data import configurations
from nbexplorer.core.data.prefixes import fold_each
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.data import engine_of, marginal
from nbexplorer.core.models.inference import arithmetic, engine
from nbexplorer.core.models.inference.mixture import Mixture
from nbexplorer.core.query.answers import answer, answers, beliefs
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.io.export.catalog import table_named
from tests.networks import BURGLARY, distribution_of, network_of, random_network
from tests.tables import table_of


def chain(length, rows=("0.9 0.1", "0.3 0.7")):
    links = {f"V{at}": ("ab", [f"V{at - 1}"], rows) for at in range(1, length)}
    return network_of(V0=("ab", [], ["0.4 0.6"]), **links)


def wide(variables, rows=12):
    chance = random.Random(0)
    cases = ["a" * variables, "b" * variables, *("".join(chance.choices("ab", k=variables)) for _ in range(rows - 2))]
    return table_of([f"V{at}" for at in range(variables)], [(case, 1) for case in cases])


def any_is_b(variables):
    return " or ".join(f"V{at}=b" for at in range(variables))


@pytest.fixture
def work(monkeypatch):
    """Counts a function's steps: products of factors, tests of codes, table look-ups and progress reports."""
    calls = []

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.append(name) or original(*arguments))

    for kind in (arithmetic.Floats, arithmetic.Logarithms):
        count(kind, "times")
    count(configurations, "among")
    count(progress, "report")
    count(Mixture, "_mass")

    def counted(function):
        calls.clear()
        function()
        return len(calls)

    return counted


@pytest.fixture
def in_floats(monkeypatch):
    monkeypatch.setattr(engine, "_EXACT_VARIABLES", 0)
    engine_of.cache_clear()
    yield
    engine_of.cache_clear()


@pytest.mark.parametrize("table", ["fit", "dependence", "parameters"])
def test_a_chains_tables_take_work_in_proportion_to_its_length(work, table):
    short, long = (work(lambda n=n: table_named(table, fit(chain(n), Settings()))) for n in (32, 96))
    assert long < 4 * short


def test_dependence_in_wide_records_is_not_worked_out_pair_by_pair(work):
    assert work(lambda: table_named("dependence", fit(wide(60), Settings()))) < math.comb(60, 2) / 4


@pytest.mark.parametrize("make", [chain, wide])
@pytest.mark.parametrize("form", ["P({})", "P(V3 | {})"])
def test_a_long_or_takes_work_in_proportion_to_its_length(work, make, form):
    def ask(variables):
        data = make(variables)
        return work(lambda: answers(fit(data, Settings()), parse(form.format(any_is_b(variables)), data)))

    assert ask(120) < 4 * ask(40)


def test_a_long_or_is_one_less_the_chance_that_every_part_fails():
    network = chain(60, ("0.99 0.01", "0.3 0.7"))
    models, none = fit(network, Settings()), Fraction("0.4") * Fraction("0.99") ** 59
    assert answer(models["network"], parse(f"P({any_is_b(60)})", network)).value == pytest.approx(1 - none, rel=1e-12)
    found = answer(models["network"], parse(f"P(V0 | {any_is_b(60)})", network))
    assert found.probabilities[1] == pytest.approx(Fraction("0.6") / (1 - none), rel=1e-12)
    for model in (models["independent"], models["naive_bayes"]):
        some, none = (answer(model, parse(f"P({word}({any_is_b(60)}))", network)).value for word in ("", "not "))
        assert (some + none, none > 1e-9) == (pytest.approx(1, rel=1e-12), True)


def test_what_would_take_too_long_is_refused_before_any_sum(work, monkeypatch):
    def refused(match, function):
        with pytest.raises(LimitError, match=match):
            function()

    network = chain(40)
    model, query = fit(network, Settings())["network"], parse(f"P({any_is_b(40)})", network)
    monkeypatch.setattr(engine, "_LIGHT_CELLS", 0)
    monkeypatch.setattr(budget, "SECONDS", 0.02)
    assert work(lambda: refused("seconds.*Simplify the event", lambda: answer(model, query))) < 200
    refused("seconds.*Remove some arcs", lambda: dependence(network, 0))
    monkeypatch.setattr(budget, "MEMORY", 40_000)
    refused("memory.*Simplify the event", lambda: answer(model, query))


def test_boxes_that_share_their_first_steps_each_get_their_own_result():
    chance = random.Random(0)
    boxes = [{at: frozenset({chance.random() < 0.1}) for at in range(chance.randint(0, 5))} for _ in range(300)]
    found = fold_each(boxes, (), lambda so_far, variable, codes: (*so_far, (variable, codes)))
    assert list(found) == [tuple(box.items()) for box in boxes]


@pytest.mark.parametrize("seed", range(8))
def test_marginals_and_dependence_from_the_tree_equal_brute_force(in_floats, seed, monkeypatch):
    if seed % 2:  # a feature at a time, in ever smaller networks
        monkeypatch.setattr("nbexplorer.core.analysis.dependence._QUICK_STEPS", 0)
    network = random_network(seed, 6)
    joint = np.array(list(distribution_of(network).values()), dtype=float).reshape(network.sizes)

    def entropy(*variables):
        return stats.entropy(np.einsum(joint, range(6), variables).ravel(), base=2)

    families = [[*parents, child] for child, parents in enumerate(network.parents)]
    for variables in [*families, *combinations(range(6), 2), *combinations(range(5, -1, -1), 2)]:
        table, expected = marginal(network, variables), np.einsum(joint, range(6), variables).ravel()
        assert list(table.units / table.scale) == pytest.approx(list(expected), rel=1e-12, abs=0)

    found, (overall, within) = dependence(network, 5), np.full((2, 6, 6), np.nan)
    for a, b in combinations(range(6), 2):
        overall[a, b] = overall[b, a] = entropy(a) + entropy(b) - entropy(a, b)
        if b < 5:
            within[a, b] = within[b, a] = entropy(a, 5) + entropy(b, 5) - entropy(a, b, 5) - entropy(5)
    assert found.overall == pytest.approx(overall, abs=1e-12, nan_ok=True)
    assert found.within_class == pytest.approx(within, abs=1e-12, nan_ok=True)


def test_the_junction_tree_is_guarded_against_underflow():
    # Along a chain the messages are rescaled, so plain floats will do, though the evidence is as rare as 1e-400.
    rare = chain(401, ("0.9 0.1", "0.1 0.9"))
    evidence = parse_events(", ".join(f"V{at}={'ab'[at % 2]}" for at in range(400)), rare)
    assert beliefs(fit(rare, Settings())["network"], evidence)[-2:] == pytest.approx([0.1, 0.9])
    assert list(engine_of(rare)._trees) == [arithmetic.FLOATS]

    # Rescaling can't help where one value falls to 1e-350 times the other, before later evidence lifts it to 1e-50.
    signs = {f"S{at}": ("ab", "C", ["0.9999999999 1e-10", "1e-10 0.9999999999"]) for at in range(65)}
    star = network_of(**signs, C=("pq", "", ["0.5 0.5"]))
    evidence = parse_events(", ".join(f"S{at}={'ab'[at >= 35]}" for at in range(65)), star)
    assert beliefs(fit(star, Settings())["network"], evidence)[-2:] == pytest.approx([1, 1e-50], rel=1e-6, abs=0)


def listed(data):
    sheet = table_named("parameters", fit(data, Settings()))
    return [
        dict(zip((column.key for column in sheet.columns), row, strict=True))
        for row in zip(*(column.cells for column in sheet.columns), strict=True)
    ]


def test_a_networks_parameters_are_listed_without_its_enormous_joint():
    *rows, last = listed(chain(40))
    own = [(row["variable"], row["given"], row["probability"]) for row in rows if row["model"] == "network"]
    assert (len(own), own[2]) == (2 + 39 * 4, ("V1", "V0=a", Fraction("0.9")))
    assert {row["model"] for row in rows} == {"independent", "naive_bayes", "network"}
    assert (last["model"], last["value"], last["probability"]) == ("joint", "too many configurations to list", "")
    assert sum(row["model"] == "joint" for row in listed(BURGLARY)) == 32


@pytest.mark.parametrize(
    ("limit", "size"), [("core.basics.limits.CONFIGURATIONS", 45), ("present.listings._NAMED_CELLS", 900)]
)
def test_wide_records_parameters_are_listed_without_their_joint(monkeypatch, limit, size):
    monkeypatch.setattr(f"nbexplorer.{limit}", size)
    assert [row["model"] for row in listed(wide(20, 50))] == ["independent"] * 40 + ["naive_bayes"] * 78 + ["joint"]
