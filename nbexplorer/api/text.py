"""The public API for text."""

import os
import warnings
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Literal

import pandas as pd

from nbexplorer.api.counts import Data, ReadingNotice
from nbexplorer.core import labels
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.text import validation
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge, verdicts_sheet
from nbexplorer.core.text.vocabulary import parameters_sheet
from nbexplorer.core.text.working import solve
from nbexplorer.io import export, solutions
from nbexplorer.io.text import reader
from nbexplorer.io.text.options import CorpusOptions


def read_corpus(
    source: Data,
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

    The arguments override the reader's guesses, like the command line's flags of the same names.
    """
    options = CorpusOptions(label, text, header, skip, separator, encoding, sheet, keep_case)
    return export.to_frame(_read(source, options).sheet())


def fit_text(
    data: Data,
    *,
    label: str | None = None,
    text: str | None = None,
    model: Literal["multinomial", "bernoulli", "linear"] = "multinomial",
    alpha: float | Fraction = 1,
    lowercase: bool = True,
    ngrams: int = 1,
    min_count: int = 1,
    presence: bool = False,
    loss: Literal["hinge", "logistic"] = "hinge",
    penalty: Literal["none", "l1", "l2"] = "l2",
    strength: float = Training.strength,
    learning_rate: float = Training.learning_rate,
    batch_size: int = Training.batch_size,
    epochs: int = Training.epochs,
    stop_loss: float = Training.stop_loss,
    unit_length: bool = True,
    seed: int = 0,
) -> "TextFit":
    """Learn a classifier from labelled documents.

    `alpha` smooths Naive Bayes; the arguments from `loss` on train the linear classifier. They work like the command
    line's flags of the same names. The labels of a DataFrame are taken as they are, whatever their letter case.
    """
    words = WordOptions(lowercase, ngrams, min_count, presence)
    training = Training(loss, penalty, strength, learning_rate, batch_size, epochs, stop_loss, unit_length, seed)
    corpus = _read(data, CorpusOptions(label, text, keep_case=isinstance(data, pd.DataFrame)))
    return TextFit(TextStudy(corpus, words, model, parse_count(str(alpha), "pseudo-count"), training))


class TextFit:
    """A classifier of documents. Get one from `fit_text`."""

    def __init__(self, study: TextStudy) -> None:
        self._study = study
        self._classifier = fit(study.corpus, study.words, study.learner(study.model))

    def __repr__(self) -> str:
        return f"<TextFit of {labels.listing(self._study.corpus.classes)}; {self._study.model}>"

    def predict(
        self, documents: str | Iterable[str] | pd.DataFrame | os.PathLike[str], *, text: str | None = None
    ) -> pd.DataFrame:
        """A row for each document: `text`, `label`, and `P(class)` for each class, or `score(class)` for hinge loss.

        A string is one document; name a file or a folder with a Path. `text` is the column to read from a file or a
        DataFrame. The label is missing where the answer is undefined, and in a tie is the first of those tied.
        """
        options, classes = CorpusOptions(text=text), self._study.corpus.classes
        if isinstance(documents, os.PathLike):
            documents = _read(documents, options, classes).texts
        elif isinstance(documents, pd.DataFrame):  # by its column, so that blank rows and the index are kept
            found = reader.read_corpus(documents, options, classes)
            documents = documents.iloc[:, found.columns.index(found.options.text)]
        cells = [documents] if isinstance(documents, str) else documents
        verdicts = judge(self._classifier, ["" if pd.isna(cell) else str(cell) for cell in cells])
        frame = export.to_frame(verdicts_sheet(self._classifier, verdicts))
        frame["label"] = [verdict.best[0] if verdict.best else None for verdict in verdicts]
        return frame.set_axis(documents.index) if isinstance(documents, pd.Series) else frame

    def explain(self, text: str) -> str:
        """The worked solution for one document, as plain text."""
        return solutions.as_text(solve(self._classifier, text))

    def words(self) -> pd.DataFrame:
        """A row for each `word`: `count(class)`, and `P(word | class)` or `weight(class)`, for each class."""
        return export.to_frame(parameters_sheet(self._classifier))

    def cross_validate(self, folds: int = 5, *, seed: int = 0) -> pd.DataFrame:
        """One row, indexed by model: held-out `accuracy`, and the classes' mean `precision`, `recall` and `f1`."""
        study = self._study
        found = validation.cross_validate(study.corpus, study.words, study.learner(study.model), Trial(folds, 0, seed))
        scores = [found.held_out.accuracy, *found.rates(None)]
        return pd.DataFrame([scores], pd.Index([study.model], name="model"), ["accuracy", "precision", "recall", "f1"])


def _read(source: Data, options: CorpusOptions, classes: Collection[str] | None = None) -> Corpus:
    reading = reader.read_corpus(source if isinstance(source, pd.DataFrame) else Path(source), options, classes)
    notices = [notice.text for notice in reading.notices if not notice.routine]
    for notice in (*notices, *(reading.corpus.remarks() if classes is None else ())):
        warnings.warn(notice, ReadingNotice, stacklevel=3)
    return reading.corpus
