"""What the pictures of a graph show, and where, checked against plain geometry."""

import itertools
import math
import random

import numpy as np
import pytest

from nbexplorer.core.models import learning
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.clicks import Role
from nbexplorer.core.study.state import Study
from nbexplorer.io.samples import samples
from nbexplorer.io.tables import read
from nbexplorer.present import arc_paths, arrangements, diagram, graph_layout, network
from nbexplorer.present.arc_paths import NodeFrame
from tests.networks import random_network


def test_a_summary_keeps_the_class_and_the_evidence_and_counts_the_rest(tmp_path):
    (path := tmp_path / "wide.csv").write_text("A,B,C,D,E,F,G,H\n" + "x,x,x,x,x,x,x,x\ny,y,y,y,y,y,y,y\n" * 2)
    study = Study.of(read(path).table, "C")
    roles = diagram.roles_in(parse("P(C | G=x, H)", study.schema))
    found = diagram.summary(study.chosen_model, roles, "C")
    assert found.names == ["A", "C", "G", "H", "+4"]
    assert (found.arcs, found.given) == ([(1, 0), (1, 2), (1, 3), (1, 4)], {2, 3})


def test_every_level_of_detail_has_the_same_roles_and_arcs():
    study = samples()["alarm"].study
    study = study.asking(parse("P(Burglary | Alarm, Mary=calls)", study.schema))
    model, roles = study.models["network"], diagram.roles_in(study.query)
    for found in (diagram.whole(model, roles), diagram.summary(model, roles, "Alarm"), network.diagram(study)):
        assert [node.role for node in found.nodes] == [Role.ASK, Role.IGNORE, Role.GIVEN, Role.IGNORE, Role.GIVEN]
        assert found.arcs == [(0, 2), (1, 2), (2, 3), (2, 4)]


def distance_from_pill(point, frame):
    """A pill is the points within its radius of a line through its middle."""
    reach = frame.width / 2 - frame.radius
    return math.dist(point, (min(max(point[0], frame.x - reach), frame.x + reach), frame.y)) - frame.radius


@pytest.mark.parametrize("seed", range(5))
def test_an_arc_runs_from_the_outline_of_its_source_to_that_of_its_target(seed):
    chance = random.Random(seed)
    parents = tuple(tuple(each for each in range(child) if chance.random() < 0.5) for child in range(5))
    widths = tuple(chance.uniform(60, 120) for _ in parents)
    for found in (
        arrangements.layered(parents, widths, 300),
        arrangements.miniature(parents, (400, 90)),
        arrangements.fan(parents, 2, widths, (300, 76)),
    ):
        assert sorted(found.paths) == sorted(diagram.edges_of(parents))
        for (source, target), path in found.paths.items():
            assert distance_from_pill(path[0], found.frames[source]) == pytest.approx(0, abs=0.5)
            assert distance_from_pill(path[-1], found.frames[target]) == pytest.approx(0, abs=0.5)
        for a, b in itertools.combinations(found.frames, 2):
            assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= a.height


def passing_behind(frames, paths):
    """The arcs of which some point, of 40 along each curve, is inside a node."""
    x, y, width, height, radius = np.array(frames).T
    t, found = np.linspace(0, 1, 40)[:, None, None], []
    for edge, path in paths.items():
        points = np.array(path)
        curve = (1 - t) ** 2 * points[:-1:2] + 2 * t * (1 - t) * points[1::2] + t**2 * points[2::2]
        across = np.maximum(abs(curve[..., :1] - x) - width / 2 + radius, 0)
        down = np.maximum(abs(curve[..., 1:] - y) - height / 2 + radius, 0)
        if (np.hypot(across, down) < radius - 0.01).any():
            found.append(edge)
    return found


STUDENT = ((), (0,), (), (1, 2), (2,), (3,), (4, 5), (3, 6))  # Koller and Friedman's, with all eight variables
NAIVE_BAYES = ((), *[(0,)] * 16)


def graphs():
    yield from (STUDENT, NAIVE_BAYES, ((),) * 7, ((),), tuple(tuple(range(child)) for child in range(7)))
    for seed in range(6):
        yield random_network(seed, 10 + 5 * seed, most_parents=2 + seed % 3, sizes=(2,)).parents


def assert_no_arc_is_behind_a_node_in_any_drawing(parents):
    chance, edges = random.Random(len(parents)), diagram.edges_of(parents)
    sizes = [(chance.randint(136, 240), chance.choice([64, 81, 132, 234])) for _ in parents]
    scattered = {node: (chance.uniform(0, 1200), chance.uniform(0, 900)) for node in range(len(parents))}
    for placed in ({}, scattered):
        centres = graph_layout.arranged(parents, sizes, placed)
        frames = [NodeFrame(*centre, *size, 7) for centre, size in zip(centres, sizes, strict=True)]
        assert not passing_behind(frames, arc_paths.routed(frames, edges))
    widths = tuple(chance.uniform(40, 130) for _ in parents)
    for found in (arrangements.layered(parents, widths, 500), arrangements.miniature(parents, (276, 76))):
        assert not passing_behind(found.frames, found.paths)


@pytest.mark.parametrize("parents", list(graphs()), ids=len)
def test_no_arc_passes_behind_a_node(parents):
    assert_no_arc_is_behind_a_node_in_any_drawing(parents)


@pytest.mark.parametrize("method", learning.METHODS)
def test_no_learned_arc_passes_behind_a_node(method):
    study = arc_edits.with_learned_arcs(samples()["tennis"].study, method)
    assert_no_arc_is_behind_a_node_in_any_drawing(arc_edits.parents_in(study))


def test_no_arc_of_a_fan_passes_behind_a_node():
    parents = tuple(tuple(range(child)) for child in range(5))
    found = arrangements.fan(parents, 2, (60, 40, 70, 90, 50), (276, 76))
    assert not passing_behind(found.frames, found.paths)


def test_an_arc_turns_only_to_miss_a_node():
    frames = [NodeFrame.pill(0, y, 80, 28) for y in (0, 80, 160)]
    paths = arc_paths.routed(frames, [(0, 1), (0, 2)])
    assert {x for x, _ in paths[0, 1]} == {0}
    assert 40 < max(abs(x) for x, _ in paths[0, 2]) < 70
    assert passing_behind(frames, {(0, 2): arc_paths.direct(frames[0], frames[2])})


@pytest.mark.parametrize(
    ("beliefs", "text"),
    [([1 - 1e-16, 0], "1"), ([0, 1], "0"), ([0.8675 - 1e-15, 0.1325], "0.868"), ([1, 1e-20], ">0.999")],
)
def test_a_belief_reads_as_certain_only_if_it_is(beliefs, text):
    assert network.belief(np.array(beliefs), 0) == text


def test_an_estimated_table_has_the_cases_that_em_expects_where_cells_are_missing(tmp_path):
    (path := tmp_path / "gaps.csv").write_text("A,B\n" + "x,u\n" * 3 + "y,v\n" * 2 + ",u\n" * 2)
    study = Study.of(read(path).table).with_arcs([("A", "B")])
    last = network.estimates(study.models, 1).columns[-1]
    assert (last.heading, sorted(last.cells)) == ("Expected", pytest.approx([2, 5], abs=0.02))
