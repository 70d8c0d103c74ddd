"""Work that would not fit in memory is refused, and work in blocks gives what work at once does."""

import numpy as np
import pytest

from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics import budget, limits
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.query.answers import answer
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.study.state import Study
from nbexplorer.io import export, project
from nbexplorer.io.tables import ReadError, read
from nbexplorer.present import listings
from tests.tables import random_table, rows_of, table_of

TABLE = random_table(variables=6, rows=200)
EVERYTHING = parse(f"top 7 P({', '.join(TABLE.names)})", TABLE)


def test_rows_times_variables_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 1_000)
    assert len(TABLE.take(slice(166))) == 166
    with pytest.raises(LimitError, match="rows times variables"):
        TABLE.take(slice(167))


def test_a_wide_file_is_refused_while_it_is_read(monkeypatch, tmp_path):
    export.save(export.counts_sheet(TABLE), path := tmp_path / "wide.csv")
    monkeypatch.setattr(limits, "CELLS", 1_000)
    monkeypatch.setattr("nbexplorer.io.tables.builder.gathering._MERGE_CELLS", 100)
    with pytest.raises((LimitError, ReadError), match="rows times columns"):
        read(path)


def test_too_wide_a_listing_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "MEMORY", 10_000)
    with pytest.raises(LimitError, match=r"memory.*Leave some variables out"):
        listings.observed(fit(TABLE, Settings()))


def test_a_search_that_holds_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "MEMORY", 10_000)
    with pytest.raises(LimitError, match=r"memory.*\. Ask about fewer variables"):
        answer(fit(TABLE, Settings())["naive_bayes"], EVERYTHING)


def test_results_that_wait_count_towards_the_cells_of_a_sum(monkeypatch):
    """Each step fits, but its result has to wait for the variables that are kept."""
    monkeypatch.setattr(budget, "MEMORY", 1_600_000)
    scopes, sizes = [(0, 1, other) for other in range(2, 30)], [100, 100, *[2] * 28]
    assert ordering.plan(scopes[:5], sizes, keep=[0, 1]).widest == 20_000
    with pytest.raises(LimitError, match=r"memory.*too dense"):
        ordering.plan(scopes, sizes, keep=[0, 1])


def test_a_sum_whose_steps_are_all_kept_needs_more_room(monkeypatch):
    network = fit(TABLE, Settings(learn="tan"))["network"]
    assert network.is_exact
    monkeypatch.setattr(budget, "MEMORY", 1_600)
    with pytest.raises(LimitError, match=r"memory.*too dense"):
        answer(network, EVERYTHING)


def test_the_joint_ranks_in_blocks(monkeypatch):
    monkeypatch.setattr("nbexplorer.core.models.joint._SORTED_CELLS", 60)
    best = answer(fit(TABLE, Settings())["joint"], EVERYTHING)
    expected = sorted(rows_of(TABLE), key=lambda row: (-row[1], row[0]))
    assert [best.values(row) for row in range(len(best))] == [values for values, _ in expected[: len(best)]]


def test_a_network_draws_the_same_sample_in_blocks(monkeypatch):
    network, given = fit(TABLE, Settings(learn="tan"))["network"], parse_events("F3=v1", TABLE)
    at_once = draw_sample(network, 500, 0, given)
    monkeypatch.setattr("nbexplorer.core.basics.blocks._CELLS", 300)
    assert np.array_equal(draw_sample(network, 500, 0, given).columns, at_once.columns)


def test_a_project_keeps_its_counts_across_blocks(monkeypatch, tmp_path):
    monkeypatch.setattr("nbexplorer.io.project.table._BLOCK_ROWS", 2)
    table = table_of(["A"], [((value,), count) for value, count in zip("abcde", [1, 0, 2**63, 7, 3], strict=True)])
    project.save(project.Project(Study.of(table)), path := tmp_path / "blocks.nbx")
    assert rows_of(project.load(path).study.table) == rows_of(table)
