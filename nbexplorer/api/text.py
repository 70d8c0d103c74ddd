"""The public API for text."""

import warnings
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Literal

import pandas as pd

from nbexplorer.api.counts import Data, ReadingNotice
from nbexplorer.core import labels
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.text import validation
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.settings import Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge, verdicts_sheet
from nbexplorer.core.text.vocabulary import parameters_sheet
from nbexplorer.core.text.working import solve
from nbexplorer.io import export, solutions
from nbexplorer.io.text import reader
from nbexplorer.io.text.options import CorpusOptions, CorpusReading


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
    options = CorpusOptions(_name(label), _name(text), header, skip, separator, encoding, _name(sheet), keep_case)
    return export.to_frame(_read(source, options).corpus.sheet())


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
    reading = _read(data, CorpusOptions(_name(label), _name(text), keep_case=isinstance(data, pd.DataFrame)))
    return TextFit(TextStudy(reading.corpus, words, model, parse_count(str(alpha), "pseudo-count"), training), reading)


class TextFit:
    """A classifier of documents. Get one from `fit_text`."""

    def __init__(self, study: TextStudy, reading: CorpusReading) -> None:
        self._study, self._reading = study, reading
        self._classifier = fit(study.corpus, study.words, study.learner(study.model))

    def __repr__(self) -> str:
        return f"<TextFit of {labels.listing(self._study.corpus.classes)}; {self._study.model}>"

    def predict(self, texts: str | Iterable[str]) -> pd.DataFrame:
        """A row for each text: `text`, `label`, and `P(class)` for each class, or `score(class)` for hinge loss.

        The label is missing where the answer is undefined, and in a tie is the first of those tied.
        """
        if isinstance(texts, pd.DataFrame) or not isinstance(texts, Iterable):
            raise InputError("predict takes a string, or several. For a file or a DataFrame, use score.")
        cells = pd.Series([texts] if isinstance(texts, str) else list(texts), dtype=object)
        verdicts = judge(self._classifier, list(map(str, cells.where(cells.notna(), ""))))
        frame = export.to_frame(verdicts_sheet(self._classifier, verdicts))
        frame["label"] = [verdict.best[0] if verdict.best else None for verdict in verdicts]
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    def score(self, documents: Data, *, text: str | None = None) -> pd.DataFrame:
        """`predict` for the documents of a file, a folder or a DataFrame. `text` names their column."""
        found = _read(documents, CorpusOptions(text=_name(text)), self._reading)
        if isinstance(documents, pd.DataFrame):  # by its column, so that blank rows and the index are kept
            return self.predict(documents.iloc[:, found.columns.index(found.options.text)])
        return self.predict(found.corpus.texts)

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


def _read(source: Data, options: CorpusOptions, trained: CorpusReading | None = None) -> CorpusReading:
    origin = source if isinstance(source, pd.DataFrame) else Path(source)
    reading = reader.read_alike(origin, options, trained) if trained else reader.read_corpus(origin, options)
    notices = [notice.text for notice in reading.notices if not notice.routine]
    for notice in (*notices, *(() if trained else reading.corpus.remarks())):
        warnings.warn(notice, ReadingNotice, stacklevel=3)
    return reading


def _name(name: object) -> str | None:
    """A column or a sheet may be named by a number."""
    return None if name is None else str(name)
