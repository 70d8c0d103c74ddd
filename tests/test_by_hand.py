"""Simulation and the order of elimination, from the command line and from Python."""

import json
from dataclasses import replace

import pytest

import nbexplorer
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.io import project
from nbexplorer.io.samples import samples
from tests.test_cli import SPAM, run  # noqa: F401 (a fixture)

ARCS = "Spam->Free, Free->Caps"


@pytest.fixture
def printed(run):  # noqa: F811
    return lambda *arguments: json.loads(run(*arguments, "--json")[1])


def test_naive_bayes_draws_the_class_first_and_the_joint_a_whole_row(printed):
    assert printed("simulate", SPAM, "--numbers", "0.4,0.6,0.9") == {
        "samples": [{"values": {"Free": "N", "Caps": "N", "Spam": "Y"}, "weight": 1}]
    }
    (sample,) = printed("simulate", SPAM, "--model", "joint", "--numbers", "0.22")["samples"]
    assert sample["values"] == {"Free": "Y", "Caps": "N", "Spam": "Y"}


@pytest.mark.parametrize("method", ["forward", "rejection", "weighting", "gibbs"])
def test_python_and_the_command_draw_the_same_samples_from_the_network(printed, method):
    flags = ["--arcs", ARCS, "--method", method, "--size", 30, "--seed", 4, "--explain"]
    theirs = printed("simulate", SPAM, "P(Spam | Caps=Y)", *flags)
    ours = nbexplorer.fit(SPAM, arcs=ARCS).simulate("P(Spam | Caps=Y)", method=method, size=30, seed=4, explain=True)
    samples = [{**each["values"], "weight": each["weight"]} for each in theirs.pop("samples")]
    assert ours.pop("samples").to_dict("records") == samples
    assert ours == theirs
    assert "by the Network model" in ours["explanation"]


def test_no_estimate_is_made_up_where_every_sample_is_rejected():
    found = nbexplorer.fit(SPAM).simulate("P(Spam=Y | Free=Y)", method="rejection", numbers=[0.4, 0.6, 0.9])
    assert (list(found["samples"]["weight"]), found["estimate"], found["exact"]) == ([0], None, 25 / 26)


def test_a_hidden_variable_is_drawn_only_by_a_model_that_learns_it(printed):
    for model, names in (("independent", 3), ("joint", 3), ("naive_bayes", 4)):
        found = printed("simulate", SPAM, "--hidden", "Kind=2", "--class", "Kind", "--model", model, "--explain")
        assert {len(sample["values"]) for sample in found["samples"]} == {names}
        assert ("Kind=" in found["explanation"]) == (names == 4)


def test_an_order_is_followed_and_needs_a_network(printed, run):  # noqa: F811
    (answer,) = printed("query", SPAM, "P(Caps)", "--arcs", ARCS, "--order", "Free")
    working = nbexplorer.fit(SPAM, arcs=ARCS).explain("P(Caps)", order=["Free"])
    assert working == answer["network"]["explanation"]
    assert working.index("Sum out Free") < working.index("Sum out Spam")
    code, _, error = run("query", SPAM, "P(Caps)", "--order", "Free")
    assert (code, "There is no network" in error) == (1, True)


def test_a_project_keeps_its_order_of_elimination_through_a_rename(printed, tmp_path):
    study = replace(samples()["alarm"].study, method=ExactMethod(Inference.ELIMINATION, ("Alarm", "Earthquake")))
    project.save(project.Project(study.with_variable_renamed(2, "Bell")), path := tmp_path / "work.nbx")
    query = "P(Burglary | John=calls)"
    working = nbexplorer.fit(path).explain(query)
    assert "2. Sum out Bell" in working
    assert json.dumps(working) in json.dumps(printed("query", path, query, "--explain"))
    assert "2. Sum out Earthquake" in nbexplorer.fit(path).explain(query, order="E")


def test_an_order_asks_for_the_networks_working_alone(run):  # noqa: F811
    arguments = "query", samples()["alarm"].path, "P(B | J=calls)", "--order", "A,E", "--explain"
    assert run(*arguments)[1].count("Sum out Alarm") == run(*arguments, "--json")[1].count("Sum out Alarm") == 1


def test_gibbs_starts_from_a_stated_state(printed, run):  # noqa: F811
    arguments = "simulate", SPAM, "P(Free | Caps=Y)", "--method", "gibbs", "--numbers", "0.5,0.99,0.5,0.5"
    by_command = printed(*arguments, "--start", "Spam=N, Free=Y")["samples"]
    start = {"Spam": "N", "Free": "Y"}
    by_api = nbexplorer.fit(SPAM).simulate("P(Free | Caps=Y)", method="gibbs", numbers="0.5,0.99,0.5,0.5", start=start)
    assert [each["values"]["Free"] for each in by_command] == list(by_api["samples"]["Free"]) == ["N", "Y"]
    assert "is for Gibbs" in run("simulate", SPAM, "--start", "Spam=N")[2]
