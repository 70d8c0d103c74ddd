"""The public API for count tables."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeVar

import pandas as pd

from nbexplorer.core import labels, models
from nbexplorer.core.errors import InputError
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.insight.simulation import draw_sample
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.query import answers
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.sheet import Sheet, value_columns
from nbexplorer.core.table import CountTable
from nbexplorer.io import export, project, scoring, solutions
from nbexplorer.io.catalog import TABLES
from nbexplorer.io.reading import ReadOptions, Role, Source, read
from nbexplorer.io.samples import samples

T = TypeVar("T")
Data = pd.DataFrame | str | os.PathLike[str]
ModelName = Literal["joint", "independent", "naive_bayes"]


class ReadingNotice(UserWarning):
    """Something was guessed or changed while a table was read."""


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
        count=count,
        records=records,
        crosstab=crosstab,
        header=header,
        skip=skip,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        missing=_listed(missing),
        ignore_missing=ignore_missing,
        keep_case=keep_case,
        keep_totals=keep_totals,
        roles=tuple(roles),
        bins=tuple((name, tuple(n) if isinstance(n, Iterable) else int(n)) for name, n in (bins or {}).items()),
    )
    return _counts_frame(_read(source, options))


def load_sample(name: str) -> pd.DataFrame:
    """A sample count table: spam, tennis, titanic, berkeley, hair_eye, die, coins or xor."""
    return _counts_frame(_choose(name, samples(), "sample").study().table)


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
    pseudo_counts = (parse_count(str(number), "pseudo-count") for number in (alpha, joint_alpha))
    settings = models.Settings(
        None if class_variable is None else str(class_variable), next(pseudo_counts), next(pseudo_counts), smooth_prior
    )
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
        return solutions.as_text(
            solve(_choose(model, self._models._asdict(), "model"), parse(text, self._models.table))
        )

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables that `nbexplorer export` writes, with its JSON keys as the columns."""
        if name == "counts":  # headed so that it reads back unchanged
            return _counts_frame(self._models.table)
        return export.to_frame(_choose(name, TABLES, "table")(self._models))

    def score(self, records: Data) -> pd.DataFrame:
        """New records with each model's prediction and probabilities. Unseen values are skipped, with a warning."""
        sheet, notices = scoring.score(self._models, _source(records), self._options)
        for notice in notices:
            warnings.warn(notice, ReadingNotice, stacklevel=2)
        return export.to_frame(sheet)

    def sample(self, size: int, *, model: ModelName = "naive_bayes", given: str = "", seed: int = 0) -> pd.DataFrame:
        """Observations drawn from a model, one per row. `given` is evidence, such as "Free=Y, Caps=N"."""
        if size < 0 or seed < 0:
            raise InputError("The size and the seed can't be negative.")
        evidence = parse_events(given, self._models.table) if given else ()
        drawn = draw_sample(_choose(model, self._models._asdict(), "model"), size, seed, evidence)
        return export.to_frame(Sheet("Sample", value_columns(drawn.variables, drawn.columns)))


def _read(source: Data, options: ReadOptions) -> CountTable:
    origin = _source(source)
    if isinstance(origin, Path) and origin.suffix.lower() == project.SUFFIX:
        return project.load(origin).study.table
    reading = read(origin, options)
    for notice in reading.notices:
        warnings.warn(notice.text, ReadingNotice, stacklevel=3)
    return reading.table


def _source(data: Data) -> Source:
    return Path(data) if isinstance(data, str | os.PathLike) else data


def _counts_frame(table: CountTable) -> pd.DataFrame:
    sheet = export.counts_sheet(table)
    return export.to_frame(sheet).set_axis([column.heading for column in sheet.columns], axis="columns")


def _numbers(p: Fraction) -> tuple[float, float, Fraction]:
    return float(p), math.log10(p.numerator) - math.log10(p.denominator) if p else -math.inf, p


def _listed(names: Sequence[str]) -> tuple[str, ...]:
    """A lone string is one name, not a sequence of letters."""
    return (names,) if isinstance(names, str) else tuple(names)


def _choose(name: str, choices: Mapping[str, T], what: str) -> T:
    if name not in choices:
        raise InputError(f"There is no {what} “{name}”. {labels.suggestion(name, list(choices))}")
    return choices[name]
