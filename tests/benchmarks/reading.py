"""Four kinds of large CSV file, each to one posterior in a new process, beside DuckDB, Polars and pyAgrum."""

import csv
import math
from functools import partial

import numpy as np

from tests.benchmarks.measure import WORDS, in_turn, line, process, records

ANSWERS = [
    "Strongly agree",
    "Somewhat agree",
    "Neither agree nor disagree",
    "Somewhat disagree",
    "Strongly disagree",
    "Prefer not to say",
    "Does not apply to me",
    "Have not thought about it",
]

# Each learns Naive Bayes' tables for the columns v0, v1, …, and prints P(label=value | all of those have that value).
START = """
import math, sys
path, value = sys.argv[1:]
header = open(path).readline().strip().replace('"', "").split(",")
names = [name for name in header if name.startswith("v")]
"""
OURS = """
import contextlib, io, json
from nbexplorer.cli import main
evidence = ", ".join(f'{name}="{value}"' for name in names)
with contextlib.redirect_stdout(io.StringIO()) as out:
    main(["query", path, f'P(label="{value}" | {evidence})', "--json"])
print(json.loads(out.getvalue())[0]["naive_bayes"]["probability"])
"""
FROM_TABLES = """
sizes = {label: sum(n for (own, _), n in tables[0].items() if own == label) for label, _ in tables[0]}
joint = {label: n * math.prod(table[label, value] / n for table in tables) for label, n in sizes.items()}
print(joint[value] / sum(joint.values()))
"""
DUCKDB = """
import duckdb
duckdb.sql("SET enable_progress_bar = false")
sets = ", ".join(f"(label, {name})" for name in names)
query = f"SELECT label, count(*), {', '.join(names)} FROM read_csv('{path}') GROUP BY GROUPING SETS ({sets})"
rows = duckdb.sql(query).fetchall()
tables = [{(label, cells[at]): n for label, n, *cells in rows if cells[at]} for at in range(len(names))]
"""
POLARS = """
import polars as pl
data = pl.read_csv(path, columns=[*names, "label"]).lazy()
groups = pl.collect_all([data.group_by("label", name).len() for name in names])
tables = [{(label, cell): n for label, cell, n in group.rows()} for group in groups]
"""
PYAGRUM = """
import pyagrum as gum
learner, dag = gum.BNLearner(path), gum.DAG()
dag.addNodes(len(names) + 1)
for at in range(len(names)):
    dag.addArc(len(names), at)
network = learner.learnParameters(dag)
print(gum.getPosterior(network, target="label", evs=dict.fromkeys(names, value))[{"label": value}])
"""
SCRIPTS = {"ours": OURS, "DuckDB": DUCKDB + FROM_TABLES, "Polars": POLARS + FROM_TABLES, "pyAgrum": PYAGRUM}


def short_labels(path, rows):
    records(rows).to_csv(path, index=False)


def quoted(path, rows):
    records(rows).to_csv(path, index=False, quoting=csv.QUOTE_ALL)


def long_labels(path, rows):
    spelled_out = dict(zip(WORDS, ANSWERS, strict=True))
    records(rows).apply(lambda column: column.cat.rename_categories(spelled_out)).to_csv(path, index=False)


def measurements(path, rows):
    random, frame = np.random.default_rng(1), records(rows, variables=14)
    for at in range(5):
        frame.insert(at, f"m{at}", random.normal(100, 15, rows).round(at % 3 + 2))
    frame.insert(0, "id", [f"C{row:07}" for row in range(rows)])
    frame.to_csv(path, index=False)


KINDS = {
    "Short labels": short_labels,
    "Every cell quoted": quoted,
    "A survey's long labels": long_labels,
    "An id and five measurements": measurements,
}


def run(folder, rows=1_000_000, rounds=3):
    path = folder / "reading.csv"
    for kind, write in KINDS.items():
        write(path, rows)
        value = ANSWERS[0] if write is long_labels else WORDS[0]
        # pyAgrum can't leave a column out, and would make a variable of the id.
        peers = ["DuckDB", "Polars"] if write is measurements else ["DuckDB", "Polars", "pyAgrum"]
        works = {name: partial(process, START + SCRIPTS[name], path, value) for name in ["ours", *peers]}
        seconds, results = in_turn(works, rounds)
        answer, peak = results["ours"]
        for peer in peers:
            assert math.isclose(float(results[peer][0]), float(answer), rel_tol=1e-6)
            yield line(f"{kind}: CSV to one posterior", seconds["ours"], peer, seconds[peer])
        leanest = min(peers, key=lambda name: results[name][1])
        yield line(f"{kind}: peak memory", peak, leanest, results[leanest][1], "MiB")
