"""Parquet files, and the tables of other libraries."""

import datetime as dt
import random
import uuid
from contextlib import suppress
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nbexplorer
from nbexplorer.api.arguments import source_of
from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.cells import parquet
from nbexplorer.io.cells.sources import open_source
from nbexplorer.io.tables import ReadOptions, read, read_records

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")

WALKS = {"Sky": ["sun", "sun", "rain", "sun", "rain"], "Walk": ["yes", "no", "no", "yes", "no"]}
MOODS = ["low", "mid", "high"]
TYPED = {
    "text": (pa.array(["007", None]), "007"),
    "whole": (pa.array([2**60 + 1, None]), str(2**60 + 1)),
    "narrow": (pa.array([2.8, None], pa.float32()), "2.8"),
    "nan": (pa.array([2.0, float("nan")]), "2"),
    "money": (pa.array([Decimal("0.00000010"), None]), "0.00000010"),
    "truth": (pa.array([True, None]), "True"),
    "day": (pa.array([dt.date(2024, 2, 1), None]), "2024-02-01"),
    "midnight": (pa.array([dt.datetime(2024, 2, 1), None], pa.timestamp("ns")), "2024-02-01"),
    "moment": (pa.array([dt.datetime(2024, 2, 1, 9, 30), None]), "2024-02-01 09:30:00"),
    "uuid": (pa.array([uuid.UUID(int=1).bytes, None], pa.uuid()), str(uuid.UUID(int=1))),
    "nothing": (pa.nulls(2), ""),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


def texts_of(source):
    return {name: list(cells) for name, cells in read_records(source).columns.items()}


def test_each_type_comes_as_its_text_and_a_null_as_an_empty_cell(path):
    table = pa.table({name: column for name, (column, _) in TYPED.items()})
    pq.write_table(table, path)
    assert texts_of(path) == texts_of(source_of(table)) == {name: [text, ""] for name, (_, text) in TYPED.items()}


@pytest.mark.parametrize("odd", [0.0, -0.0, 1e-4, 9e-5, 9_999_999_999.5, 1e10, 1e17, float("nan"), float("inf")])
def test_a_column_of_many_values_has_the_texts_that_a_dataframe_gives(odd, path):
    numbers = [*(number / 8 + number / 7 * (number % 2) for number in range(1, 1_200)), odd, None]
    table = pa.table({"x": numbers, "n": [*range(-600, 600), None], "id": [*map(str, range(1_200)), None]})
    pq.write_table(table, path)
    assert texts_of(path) == texts_of(source_of(table))


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("saved", [False, True])
def test_an_ordered_column_keeps_its_order_and_is_declared(library, saved, path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_CELLS", 4)
    columns = {"Sky": WALKS["Sky"], "Mood": ["high", "high", "low", "mid", "low"]}
    if library == "pandas":
        frame = pd.DataFrame(columns).astype({"Sky": "category", "Mood": pd.CategoricalDtype(MOODS, ordered=True)})
        frame.to_parquet(path, row_group_size=2)
    else:
        frame = pl.DataFrame(columns, schema={"Sky": pl.Categorical, "Mood": pl.Enum(MOODS)})
        frame.write_parquet(path, row_group_size=2)
    source = source_of(path if saved else frame)
    with open_source(source, ReadOptions()) as content:
        assert list(content.declared.ordered) == [1]
    assert list(read(source).table.variables[1].values) == MOODS
    assert texts_of(source) == columns


def test_row_numbers_and_containers_are_no_variables(path):
    pd.DataFrame({**WALKS, "Tags": [["a"]] * 5}, index=[9, 2, 7, 4, 5]).to_parquet(path)
    reading = read(path)
    assert reading.table.same_as(read(pd.DataFrame(WALKS)).table)
    assert "“Tags”" in reading.notices[0].text


def test_the_command_line_learns_from_parquet_and_scores_it(path, capsys):
    pq.write_table(pa.table(WALKS), path)
    main(["query", str(path), "P(Walk=yes | Sky=sun)"])
    assert "2/3" in capsys.readouterr().out
    main(["score", str(path), str(path)])
    assert capsys.readouterr().out.count("0.666") >= 3


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_is_read_or_refused_by_name(seed, path):
    pq.write_table(pa.table(WALKS), path)
    data, draw = bytearray(path.read_bytes()), random.Random(seed)
    data[draw.randrange(len(data))] = draw.randrange(256)
    path.write_bytes(data)
    with suppress(InputError):
        read(path)
    path.write_bytes(data[: draw.randrange(1, len(data))])
    with pytest.raises(InputError, match=r"“table\.parquet” is damaged"):
        read(path)


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pa.table,
        lambda columns: pa.table(columns).to_reader(max_chunksize=2),
        lambda columns: duckdb.from_arrow(pa.table(columns)).select("Sky::ENUM('sun', 'rain') AS Sky, Walk"),
    ],
)
def test_the_api_takes_arrow_streams(make):
    expected, fitted = nbexplorer.fit(pd.DataFrame(WALKS)), nbexplorer.fit(make(WALKS))
    scored, wanted = fitted.score(make(WALKS)), expected.score(pd.DataFrame(WALKS))
    assert scored.to_dict("list") == wanted.to_dict("list")


def test_a_group_by_arrives_as_counts():
    grouped = duckdb.from_arrow(pa.table(WALKS)).aggregate("Sky, Walk, sum(1) AS count").order("Sky, Walk")
    assert nbexplorer.read_counts(grouped).iloc[:, -1].tolist() == [2, 1, 2]


def test_a_lone_column_is_refused():
    with pytest.raises(InputError, match="named columns"):
        nbexplorer.fit(pl.Series(["a", "b"]))


def test_a_corpus_from_parquet_or_polars(path):
    frame = pl.DataFrame({"label": ["spam", "ham"], "text": ["win a free prize", "see you at lunch"]})
    frame.write_parquet(path)
    for source in (path, frame):
        assert nbexplorer.read_corpus(source).to_dict("list") == frame.to_dict(as_series=False)
