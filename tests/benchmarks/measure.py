"""Seeded data, taking turns, and printing a ratio."""

import subprocess
import sys
import time
from functools import cache
from statistics import median

import numpy as np
import pandas as pd

WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]
# A child's own high-water mark, in KiB. Its rusage would start from the parent's size.
_PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')][0], flush=True)"


def records(rows, variables=20):
    """Text columns of 2 to 8 values, each leaning a little towards the last, which is the class."""
    random = np.random.default_rng(0)
    label, columns = random.integers(0, 2, rows), {}
    for at in range(variables - 1):
        size = 2 + at % 7
        codes = np.where(random.random(rows) < 0.1, label, random.integers(0, size, rows))
        columns[f"v{at}"] = pd.Categorical.from_codes(codes, WORDS[:size])
    return pd.DataFrame({**columns, "label": pd.Categorical.from_codes(label, WORDS[:2])})


@cache
def records_file(folder, rows=1_000_000, variables=20):
    records(rows, variables).to_csv(path := folder / f"{rows}x{variables}.csv", index=False)
    return path


def documents(count):
    """Short documents with Zipf-distributed words, a few of which depend on the label."""
    random = np.random.default_rng(0)
    labels, lengths = random.integers(0, 2, count), random.integers(5, 26, count)
    ranks = random.zipf(1.3, lengths.sum()) % 50_000 + np.repeat(labels, lengths) * (random.random(lengths.sum()) < 0.2)
    texts = [" ".join(f"w{rank}" for rank in part) for part in np.split(ranks, lengths.cumsum()[:-1])]
    return pd.DataFrame({"label": np.array(["ham", "spam"])[labels], "text": texts})


def in_turn(works, rounds):
    """For each piece of work, its median seconds and its last result. They take turns, after a round to warm up."""
    once(works)
    times = []
    for _ in range(rounds):
        seconds, results = once(works)
        times.append(seconds)
    return {name: median(each[name] for each in times) for name in works}, results


def once(works):
    """The seconds and the result of each. That is enough for work so long that warming up would not show."""
    seconds, results = {}, {}
    for name, work in works.items():
        start = time.perf_counter()
        results[name] = work()
        seconds[name] = time.perf_counter() - start
    return seconds, results


def process(script, *arguments):
    """What a new Python process prints, and its peak MiB."""
    done = subprocess.run(
        [sys.executable, "-c", script + _PEAK, *map(str, arguments)], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    *printed, peak = done.stdout.splitlines()
    return "\n".join(printed), int(peak) / 1024


def line(work, ours, other, theirs, unit="s"):
    """The ratio is ours over theirs, so lower is better."""
    scale = 1000 if unit == "ms" else 1
    cells = [work, f"{ours * scale:.3g} {unit}", f"{other}: {theirs * scale:.3g} {unit}", f"{ours / theirs:.2f}"]
    return f"| {' | '.join(cells)} |"
