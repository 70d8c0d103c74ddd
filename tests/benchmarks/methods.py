"""Every public method, on some input and on ten times as much. It prints the slowest, and those that grow most.

Each call is timed once, on a fit that has worked nothing out yet. `show` is in `window`.
"""

import copy
import inspect
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd

import nbexplorer
from nbexplorer.core.models.learning import em_fit
from nbexplorer.io.export import catalog
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES
from tests.benchmarks.measure import documents, line
from tests.benchmarks.reading import ANSWERS

SHOWN = 5
NOISE = 0.02  # seconds. The growth of anything quicker says little
QUERY = "P(Class=a | Sex=f)"
HOMEWORK = "P(Spam=Y | Free=Y, Caps=N)"


def survey(rows):
    """Long labels, gaps, measurements and weights."""
    random = np.random.default_rng(0)
    label, columns = random.integers(0, 2, rows), {}
    for at in range(8):
        codes = np.where(random.random(rows) < 0.4, label * (1 + at % 4), random.integers(0, 5, rows))
        columns[f"Q{at}"] = pd.Categorical.from_codes(np.where(random.random(rows) < 0.04, -1, codes), ANSWERS[:5])
    for at in range(2):
        columns[f"M{at}"] = np.where(random.random(rows) < 0.04, np.nan, random.normal(50 + 4 * label, 10).round(2))
    weights, sex = random.lognormal(0, 0.4, rows).round(3), random.choice(["f", "m"], rows)
    return pd.DataFrame({**columns, "Sex": sex, "survey_weight": weights, "Class": np.array(["a", "b"])[label]})


def calling(name, *arguments, **keywords):
    """The method's name, how the call is written, and a function that makes it on a fit."""
    written = [repr(each) for each in arguments if isinstance(each, str)]
    written += [f"{key}={value!r}" for key, value in keywords.items() if isinstance(value, str | dict)]
    return name, f"{name}({', '.join(written)})", lambda fit: getattr(fit, name)(*arguments, **keywords)


def on_records(rows, folder):
    frame, path = survey(rows), folder / "survey.csv"
    frame.to_csv(path, index=False)
    yield "read_counts(a file)", partial(nbexplorer.read_counts, path)
    for keywords in ({}, {"gaussian": "all"}, {"learn": "search"}, {"features": "auto"}, {"hidden": {"Type": 2}}):
        yield f"fit({keywords}) and a query", lambda keywords=keywords: nbexplorer.fit(frame, **keywords).query(QUERY)
    tables = sorted(set(catalog.NAMES) - {"arcs", "classes", "profiles", "distribution"})
    yield from afresh(
        nbexplorer.fit(frame),
        calling("query", "argmax P(* | Sex=f)"),
        calling("query", QUERY, interval=0.95),
        calling("explain", QUERY),
        calling("beliefs", "Sex=f", model="joint"),
        calling("sample", rows),
        *(calling("simulate", QUERY, method=method, size=rows // 10) for method in ("weighting", "gibbs")),
        calling("score", frame, reasons=3),
        calling("cross_validate"),
        calling("crosstab", "Q0", "Class", within="Sex"),
        calling("compare_groups", "Class=a", "Sex=f", within="Q0"),
        calling("check", QUERY, "0.2"),
        calling("save_report", folder / "report.pdf"),
        calling("plot", "dependence"),
        *(calling("table", name) for name in tables),
    )
    hidden = nbexplorer.fit(frame.head(rows // 10), hidden={"Type": 2})
    yield from afresh(hidden, calling("table", "classes"), calling("table", "profiles"))


def on_a_network(rows, folder):
    """It has a variable for every 1,000 rows, each with the two before it as parents."""
    names = [f"V{at}" for at in range(rows // 1_000)]
    frame = pd.DataFrame(np.random.default_rng(0).choice(["x", "y"], (200, len(names))), columns=names)
    arcs = [(parent, child) for at, child in enumerate(names) for parent in names[max(0, at - 2) : at]]
    yield from afresh(nbexplorer.fit(frame, arcs=arcs, alpha=1), calling("save_network", path := folder / "chain.bif"))
    yield "fit(a network file)", partial(nbexplorer.fit, path)
    query = f"P(V0=x | {names[-1]}=y)"
    yield from afresh(
        nbexplorer.fit(path),
        calling("query", "argmax P(* | V0=x)"),
        ("explain", "explain(across the network)", lambda fit: fit.explain(query)),
        calling("beliefs", "V0=x"),
        *(calling("table", name) for name in ("arcs", "parameters", "fit")),
        of=" of a network",
    )


def on_a_class(rows, folder):
    students = rows // 5_000
    answers = pd.DataFrame({"Sheet": range(1, students + 1), "Q1": "0.25"})
    yield from afresh(
        nbexplorer.fit(nbexplorer.load_sample("spam")),
        calling("table", "distribution"),
        calling("exercises", HOMEWORK, students=students),
        calling("save_exercises", folder / "week.pdf", HOMEWORK, students=students),
        calling("mark", answers, HOMEWORK, students=students),
    )


def on_a_corpus(rows, _folder):
    corpus = documents(rows // 10)
    yield "read_corpus()", partial(nbexplorer.read_corpus, corpus)
    for model in ("multinomial", "bernoulli", "linear"):
        yield f"fit_text(model={model!r})", partial(nbexplorer.fit_text, corpus, model=model, epochs=50)
    yield from afresh(
        nbexplorer.fit_text(corpus, epochs=5),
        calling("predict", corpus.text),
        calling("score", corpus),
        calling("explain", "w1 w2"),
        calling("check", "w1 w2", "0.3", label="spam"),
        calling("cross_validate"),
        *(calling("table", name) for name in ("corpus", "parameters", *HELD_OUT_TABLES)),
        of=" of a corpus",
    )


called = set()


def afresh(fit, *calls, of=""):
    for name, written, call in calls:
        called.add((type(fit), name))
        yield written + of, partial(call, copy.deepcopy(fit))


def seconds_for(rows, folder):
    seconds = {}
    for works in (on_records, on_a_network, on_a_class, on_a_corpus):
        for name, work in works(rows, folder):
            em_fit._attempts.clear()
            start = time.perf_counter()
            work()
            seconds[name] = time.perf_counter() - start
    return seconds


def run(folder, rows=200_000):
    with warnings.catch_warnings(action="ignore", category=nbexplorer.ReadingNotice):
        _, small, large = (seconds_for(size, folder) for size in (5_000, rows // 10, rows))  # the first loads libraries
    for kind in (nbexplorer.Fit, nbexplorer.TextFit):
        public = {(kind, name) for name, _ in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_"}
        assert public <= called, public - called
    slowest = sorted(large, key=large.get, reverse=True)
    growing = sorted(large, key=lambda name: large[name] / max(small[name], NOISE), reverse=True)
    for kind, names in (("Slowest", slowest), ("Grows most", growing)):
        for name in names[:SHOWN]:
            call = name.replace("|", r"\|")
            yield line(f"{kind} of {len(large)} calls: `{call}`", large[name], "a tenth", small[name])
