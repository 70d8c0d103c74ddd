"""Ten times the input. Start-up time and memory are taken off, so that they can't flatter the ratio."""

from functools import cache
from statistics import median

import numpy as np

from tests.benchmarks.measure import documents, line, process, records, records_file

SCRIPT = """
import contextlib, io, sys, time
import pandas, scipy.sparse
import nbexplorer.cli.query, nbexplorer.cli.text
from nbexplorer.core.query.parser import _parser
_parser()
from nbexplorer.cli import main
before = int([line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')][0]) / 1024
start = time.perf_counter()
with contextlib.redirect_stdout(io.StringIO()):
    assert main(sys.argv[1:]) == 0
print(time.perf_counter() - start, before)
"""


def run(folder):
    def query(rows, variables):
        given = ", ".join(f"v{at}=alpha" for at in range(variables - 1))
        return "query", records_file(folder, rows, variables), f"P(label | {given})"

    def classify(count):
        documents(count).to_csv(path := folder / f"{count}.csv", index=False)
        return "classify", path, "w1 w2"

    def classes(count):
        given = ", ".join(f"v{at}=alpha" for at in range(19))
        return "query", many_classes_file(folder, count), f"P(label | {given})", "--alpha", "1"

    def listed(count):
        return "query", many_classes_file(folder, count), f"P(v0=alpha | label in {{{','.join(labels(count))}}})"

    def chained(count):
        chain = " or ".join(f"label={label}" for label in labels(count))
        return "query", many_classes_file(folder, count), f"P(v0=alpha | {chain})"

    for what, pair in {
        "rows, to 1,000,000": (query(100_000, 20), query(1_000_000, 20)),
        "variables, to 200": (query(50_000, 20), query(50_000, 200)),
        "documents, to 100,000": (classify(10_000), classify(100_000)),
        "classes, to 10,000": (classes(1_000), classes(10_000)),
        "values of `in`, to 10,000": (listed(1_000), listed(10_000)),
        "parts of `or`, to 6,000": (chained(600), chained(6_000)),  # about the most that fit in a query
    }.items():
        runs = [[cost(arguments) for arguments in pair] for _ in range(3)]
        for at, (name, unit) in enumerate((("time", "s"), ("memory", "MiB"))):
            small, large = (median(each[size][at] for each in runs) for size in (0, 1))
            yield line(f"Ten times the {what}: {name}", large, "a tenth", small, unit)


def labels(count):
    return [f"c{number}" for number in range(count)]


@cache
def many_classes_file(folder, count):
    """Five rows for each class, with counts that give nearly every class a total of its own."""
    table = records(5 * count)
    table["label"] = labels(count) * 5
    table["count"] = np.random.default_rng(0).integers(1, 10_000, len(table))
    table.to_csv(path := folder / f"{count}-classes.csv", index=False)
    return path


def cost(arguments):
    printed, peak = process(SCRIPT, *arguments)
    seconds, before = map(float, printed.split())
    return seconds, peak - before
