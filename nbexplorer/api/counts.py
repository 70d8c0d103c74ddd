"""The public API for count tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from nbexplorer.api.inputs import Data, beside, choose, name_of, source_of, warn, warn_of_project
from nbexplorer.core import labels, limits, models
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.insight import validation
from nbexplorer.core.insight.simulation import draw_sample
from nbexplorer.core.numbers import log10, parse_count
from nbexplorer.core.query import answers
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.sheet import Sheet, value_columns
from nbexplorer.core.table import CountTable
from nbexplorer.io import export, project, scoring, solutions
from nbexplorer.io.catalog import TABLES
from nbexplorer.io.reading import ReadOptions, Role, read
from nbexplorer.io.reading.spelling import separator_named

ModelName = Literal["joint", "independent", "naive_bayes"]


def read_counts(
    source: Data,
    *,
    count: str | None = None,
    records: bool = False,
    crosstab: tuple[str, str] | None = None,
    header: bool = True,
    skip: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    ignore_missing: bool = False,
    keep_case: bool = False,
    keep_totals: bool = False,
    variables: Sequence[str] = (),
    leave_out: Sequence[str] = (),
    bins: Mapping[str, int | Sequence[float]] | None = None,
) -> pd.DataFrame:
    """A file or DataFrame as a count table: a categorical column for each variable, then the counts.

    The arguments override the reader's guesses, like the command line's flags of the same names.
    """
    roles = [(name, Role.VARIABLE) for name in _listed(variables)] + [
        (name, Role.LEFT_OUT) for name in _listed(leave_out)
    ]
    options = ReadOptions(
        count=name_of(count),
        records=records,
        crosstab=crosstab,
        header=header,
        skip=skip,
        separator=separator and separator_named(separator),
        decimal=decimal,
        encoding=encoding,
        sheet=name_of(sheet),
        missing=_listed(missing),
        ignore_missing=ignore_missing,
        keep_case=keep_case,
        keep_totals=keep_totals,
        roles=tuple(roles),
        bins=tuple((str(name), tuple(n) if isinstance(n, Iterable) else int(n)) for name, n in (bins or {}).items()),
    )
    return counts_frame(_read(source, options))


def fit(
    data: Data,
    *,
    class_variable: str | None = None,
    alpha: float | Fraction = 0,
    joint_alpha: float | Fraction = 0,
    smooth_prior: bool = False,
    ignore_missing: bool = False,
) -> "Fit":
    """Learn all three models from a count table, or from one row per observation.

    `alpha` smooths the independent and Naive Bayes models, and `joint_alpha` the joint. The class defaults to the
    last variable. With `ignore_missing`, blank cells are skipped instead of being a value.
    """
    alpha, joint_alpha = (parse_count(str(number), "pseudo-count") for number in (alpha, joint_alpha))
    settings = models.Settings(name_of(class_variable), alpha, joint_alpha, smooth_prior)
    warn_of_project(data)
    options = ReadOptions(ignore_missing=ignore_missing)
    return Fit(models.fit(_read(data, options), settings), options)


class Fit:
    """The three models of one table. Get one from `fit`."""

    def __init__(self, learned: models.Models, options: ReadOptions) -> None:
        self._models, self._options = learned, options

    def __repr__(self) -> str:
        table = self._models.table
        return f"<Fit of {labels.listing(table.names)}; class {table.names[self._models.naive_bayes.class_column]}>"

    def query(self, text: str) -> pd.DataFrame:
        """The answers, indexed by model.

        The columns are any variables asked without a value, then `probability`, its `log10` (which never
        underflows), the exact `fraction`, and `undefined`, which holds the reason where a model has no answer.
        """
        query = parse(text, self._models.table)
        index: list[str] = []
        rows: list[list[Any]] = []
        for model, answer in zip(self._models, answers.answers(self._models, query), strict=True):
            if isinstance(answer, answers.Distribution):
                rows += [[*answer.values(row), *_numbers(p), None] for row, p in enumerate(answer.probabilities)]
            elif isinstance(answer, answers.Probability):
                rows.append([*_numbers(answer.value), None])
            else:
                rows.append([*[None] * len(query.asked), None, None, None, answer.reason])
            index += [model.key] * (len(rows) - len(index))
        headings = labels.distinct(["probability", "log10", "fraction", "undefined", *query.asked])
        frame = pd.DataFrame(rows, pd.Index(index, name="model"), headings[4:] + headings[:4])
        return frame.astype({"probability": "Float64", "log10": "Float64"})

    def explain(self, text: str, *, model: ModelName = "naive_bayes") -> str:
        """The worked solution of a query, as plain text."""
        return solutions.as_text(solve(choose(model, self._models._asdict(), "model"), parse(text, self._models.table)))

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables that `nbexplorer export` writes, with its JSON keys as the columns."""
        if name == "counts":  # headed so that it reads back unchanged
            return counts_frame(self._models.table)
        return export.to_frame(choose(name, TABLES, "table")(self._models))

    def score(self, records: Data) -> pd.DataFrame:
        """New records with each model's prediction and probabilities. Unseen values are skipped, with a warning."""
        source = source_of(records)
        # An index is no column of the records, unless it has a name.
        rows = source if isinstance(source, Path) or any(source.index.names) else source.reset_index(drop=True)
        sheet, notices = scoring.score(self._models, rows, self._options)
        warn(notices, depth=1)
        if isinstance(source, Path):
            return export.to_frame(sheet)
        ours = replace(sheet, columns=[column for column in sheet.columns if column.key])
        return beside(pd.DataFrame(source), export.to_frame(ours))

    def cross_validate(self, folds: int = 10, *, seed: int = 0) -> pd.DataFrame:
        """Indexed by model: held-out `accuracy`, `log_loss`, and the share left `undefined`."""
        limits.check_range("number of folds", folds, 2, limits.FOLDS, whole=True)
        limits.check_range("seed", seed, 0, limits.SETTING, whole=True)
        found = validation.cross_validate(self._models.table, self._models.settings, folds, seed)
        return export.to_frame(found.sheet()).set_index("model")

    def sample(self, size: int, *, model: ModelName = "naive_bayes", given: str = "", seed: int = 0) -> pd.DataFrame:
        """Observations drawn from a model, one per row. `given` is evidence, such as "Free=Y, Caps=N"."""
        limits.check_range("size", size, 0, limits.SAMPLE_CELLS, whole=True)
        limits.check_range("seed", seed, 0, limits.SETTING, whole=True)
        evidence = parse_events(given, self._models.table) if given else ()
        drawn = draw_sample(choose(model, self._models._asdict(), "model"), size, seed, evidence)
        return export.to_frame(Sheet("Sample", value_columns(drawn.variables, drawn.columns)))


def _read(source: Data, options: ReadOptions) -> CountTable:
    origin = source_of(source)
    if project.is_project(origin):
        return project.load(origin).study.table
    reading = read(origin, options)
    warn((notice.text for notice in reading.notices), depth=2)
    return reading.table


def counts_frame(table: CountTable) -> pd.DataFrame:
    sheet = export.counts_sheet(table)
    return export.to_frame(sheet).set_axis([column.heading for column in sheet.columns], axis="columns")


def _numbers(p: Fraction) -> tuple[float, float, Fraction]:
    return float(p), log10(p), p


def _listed(names: Sequence[str]) -> tuple[str, ...]:
    """A lone string is one name, not a sequence of letters."""
    return (str(names),) if isinstance(names, str | int) else tuple(map(str, names))
