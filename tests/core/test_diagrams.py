"""What the pictures of a graph show, and where, checked against plain geometry."""

import itertools
import math
import random

import numpy as np
import pytest

from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.clicks import Role
from nbexplorer.core.study.state import Study
from nbexplorer.io.samples import samples
from nbexplorer.io.tables import read
from nbexplorer.present import arc_paths, arrangements, diagram, network
from nbexplorer.present.arc_paths import NodeFrame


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
            assert distance_from_pill(path.start, found.frames[source]) == pytest.approx(0, abs=0.5)
            assert distance_from_pill(path.end, found.frames[target]) == pytest.approx(0, abs=0.5)
        for a, b in itertools.combinations(found.frames, 2):
            assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= a.height


def test_a_routed_arc_passes_beside_the_node_in_its_way():
    frames = [NodeFrame.pill(0, y, 80, 28) for y in (0, 80, 160)]
    start, control, end = np.array(arc_paths.routed(frames, [(0, 2)])[0, 2])
    points = [(1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in np.linspace(0, 1, 50)]
    assert min(distance_from_pill(point, frames[1]) for point in points) > 0


@pytest.mark.parametrize(
    ("beliefs", "text"),
    [([1 - 1e-16, 0], "1"), ([0, 1], "0"), ([0.8675 - 1e-15, 0.1325], "0.868"), ([1, 1e-20], ">0.999")],
)
def test_a_belief_reads_as_certain_only_if_it_is(beliefs, text):
    assert network.belief(np.array(beliefs), 0) == text
