"""The public API for text."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from nbexplorer.api.answers import checked
from nbexplorer.api.arguments import (
    Data,
    beside,
    choose,
    has_header,
    in_pandas,
    name_of,
    optional_string,
    true_or_false,
    warn,
    wrong_type,
)
from nbexplorer.api.display import SolutionText
from nbexplorer.api.settings import CostMatrix, Keywords
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models.declarations import Auto
from nbexplorer.core.practice.exercise import text_exercise
from nbexplorer.core.text.costs import fit_study, validate, with_stated_costs
from nbexplorer.core.text.settings import Algorithm, Training, Trial, WordOptions
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge
from nbexplorer.io import export, project
from nbexplorer.io.cells.dialect import separator_named
from nbexplorer.io.corpora import reader, scoring
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.present.documents import corpus_sheet, verdicts_sheet
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.costs import NO_PROBABILITIES
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES
from nbexplorer.present.validation.text import held_out_table, score_record
from nbexplorer.present.vocabulary import parameters_sheet

Documents: TypeAlias = "Data | pd.Series[Any]"
_KEYWORDS = Keywords(TextStudy, WordOptions, Algorithm, Training)


def read_corpus(
    source: Documents,
    *,
    label: str | None = None,
    text: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_case: bool = False,
) -> pd.DataFrame:
    """A file, a folder with a sub-folder for each class, or a DataFrame, as the columns `label` and `text`.

    The arguments override the reader's guesses, like the command line's flags of the same names. With `header=None`,
    the default, it guesses whether there is one. A Series holds texts, indexed by their labels.
    """
    separator = optional_string("separator", separator)
    options = CorpusOptions(
        label=name_of(label),
        text=name_of(text),
        header=None if header is None else has_header(header),
        skip=skip,
        separator=separator and separator_named(separator),
        encoding=optional_string("encoding", encoding),
        sheet=name_of(sheet),
        keep_case=true_or_false("keep_case", keep_case),
    )
    return export.to_frame(corpus_sheet(_read(_corpus_source(source), options).corpus))


@_KEYWORDS.shown_in
def fit_text(
    data: Documents,
    *,
    label: str | None = None,
    text: str | None = None,
    positive: str | None = None,
    costs: CostMatrix | None = None,
    threshold: float | Auto | None = None,
    **settings: Any,
) -> "TextFit":
    """Learn a classifier from labelled documents: a path, a DataFrame, or a Series of texts indexed by their labels.

    A project brings its own settings, which the keywords override. They work like the command line's flags of the
    same names. The labels of a DataFrame are taken as they are, whatever their letter case.
    """
    source, stated = _corpus_source(data), _KEYWORDS.options(settings, positive, costs, threshold)
    saved = project.load_text(source) if project.is_project(source) else None
    study = (saved or TextStudy()).with_stated(stated.settings)
    reading = _read(source, CorpusOptions(name_of(label), name_of(text), keep_case=isinstance(source, pd.DataFrame)))
    study = with_stated_costs(replace(study, corpus=reading.corpus), stated)
    if study.costs and not study.learner(study.model).gives_probabilities:
        warn([NO_PROBABILITIES], depth=1)
    return TextFit(study, reading, study.trial if saved else Trial(folds=10))


class TextFit:
    """A classifier of documents. Get one from `fit_text`."""

    def __init__(self, study: TextStudy, reading: CorpusReading, trial: Trial) -> None:
        self._study, self._reading, self._trial = study, reading, trial
        self._classifier = fit_study(study, study.model)

    def __repr__(self) -> str:
        return f"<TextFit of {labels.listing(self._study.corpus.classes)}; {self._study.model}>"

    def predict(self, texts: str | Iterable[str]) -> pd.DataFrame:
        """A row for each text: `text`, `prediction`, and for each class `P(class)`, or `score(class)` for hinge.

        A prediction reads "a or b" in a tie, and "undefined" where there is none.
        """
        if isinstance(texts, pd.DataFrame | bytes) or not isinstance(texts, Iterable):
            raise wrong_type("texts", texts, "a string or several (for a file or a DataFrame, use `score`)")
        cells = pd.Series([texts] if isinstance(texts, str) else list(texts), dtype=object)
        verdicts = judge(self._classifier, list(map(str, cells.where(cells.notna(), ""))))
        frame = export.to_frame(verdicts_sheet(self._classifier, verdicts))
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    def explain(self, text: str, *, logs: bool = False) -> str:
        """The worked solution for one document, as plain text. With `logs`, Naive Bayes adds logarithms."""
        if not isinstance(text, str):
            raise wrong_type("text", text, "one string")
        return SolutionText.of(solve(self._classifier, text, logs))

    def check(self, text: str, answer: str | float | Fraction, *, label: str | None = None) -> dict[str, Any]:
        """Like `Fit.check`, for P(label | text). With no label, the answer is the text's class."""
        if not isinstance(text, str):
            raise wrong_type("text", text, "one string")
        return checked(text_exercise(self._classifier, text, name_of(label)), answer)

    def table(
        self,
        name: str,
        *,
        folds: int | None = None,
        seed: int | None = None,
        interval: float | None = None,
        test: "Documents | None" = None,
    ) -> pd.DataFrame:
        """The `corpus`, or the `parameters`: each `word`'s count, and its probability or weight, in each class.

        Or a table of held-out results, in folds or on `test` documents: `validation`, `confusion`, `mistakes`, `roc`,
        `costs`, or the `differences` between the three classifiers.
        """
        study = self._in_folds(folds, seed, interval)
        if test is None and folds is None and self._study.test:
            study = replace(study, test=self._study.test, trial=self._study.trial)
        elif test is not None:
            documents, notices = scoring.read_test(_corpus_source(test), self._reading)
            warn(notices, depth=1)
            study = replace(study, test=documents, trial=self._study.trial)  # so the threshold is that of `predict`
        sheets: dict[str, Callable[[], Sheet]] = {
            "corpus": partial(corpus_sheet, self._study.corpus),
            "parameters": partial(parameters_sheet, self._classifier),
            **{each: partial(held_out_table, each, study) for each in HELD_OUT_TABLES},
        }
        return export.to_frame(choose(name, sheets, "table")())

    def score(self, documents: Documents, *, text: str | None = None) -> pd.DataFrame:
        """The other columns of a path or a DataFrame, then those of `predict`. `text` names the column of texts."""
        if isinstance(documents, str | os.PathLike):
            scored = scoring.score(self._classifier, Path(documents), self._reading, name_of(text))
            warn(scored.notices(), depth=1)
            return export.to_frame(scored.sheet())
        documents = in_pandas(documents)
        if not isinstance(documents, pd.DataFrame | pd.Series):
            raise wrong_type("documents", documents, "a path or a DataFrame (for strings, use `predict`)")
        source = pd.DataFrame(documents)
        names = list(map(str, source.columns))
        column = name_of(text) or self._reading.options.text
        if column not in names:
            found = scoring.read_new(source, self._reading, name_of(text))
            warn((notice.text for notice in found.notices), depth=1)
            names, column = list(found.columns), found.options.text
        # Straight from the column, so that blank rows, the index and the other columns' types are kept.
        at = names.index(str(column))
        return beside(source.iloc[:, np.arange(len(names)) != at], self.predict(source.iloc[:, at]))

    def cross_validate(
        self, folds: int | None = None, *, seed: int | None = None, interval: float | None = None
    ) -> pd.DataFrame:
        """Indexed by model: held-out `accuracy`, the classes' mean `precision`, `recall` and `f1`, the share
        left `undefined`, and `auc`. With a positive class, the three rates are its own, and there is a `cost`. An
        `interval` such as 0.95 adds the accuracy's `low` and `high`. By default there are ten folds with seed 0.
        """
        study = self._in_folds(folds, seed, interval)
        scores = score_record(validate(study, [study.model]), study.interval)
        return pd.DataFrame([scores], pd.Index([study.model], name="model"))

    def _in_folds(self, folds: int | None, seed: int | None, interval: float | None) -> TextStudy:
        stated: dict[str, Any] = {
            name: value for name, value in (("folds", folds), ("seed", seed)) if value is not None
        }
        level = self._study.interval if interval is None else interval
        return replace(self._study, trial=replace(self._trial, **stated), test=None, interval=level)


def _corpus_source(data: Documents) -> Path | pd.DataFrame:
    if isinstance(data, str | os.PathLike):
        return Path(data)
    data = in_pandas(data)
    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, pd.Series):
        raise wrong_type("data", data, "a path, or a DataFrame with a column of labels and one of texts")
    if data.index.nlevels == 1 and pd.api.types.is_integer_dtype(data.index) and data.index.is_unique:
        raise InputError("This Series has only row numbers, and no labels. Index it by label, or pass a DataFrame.")
    if data.name is None and data.index.names == [None]:
        return pd.DataFrame({"label": data.index, "text": data.to_numpy()})
    return data.reset_index(allow_duplicates=True)


def _read(source: Path | pd.DataFrame, options: CorpusOptions) -> CorpusReading:
    reading = reader.read_corpus(source, options)
    warn([*(notice.text for notice in reading.notices), *reading.corpus.remarks()], depth=2)
    return reading
