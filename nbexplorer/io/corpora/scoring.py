"""Scoring a file of new documents. The window, the command line and the API all come here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.validation import check_test, evaluate
from nbexplorer.core.text.verdicts import Verdict, judge
from nbexplorer.core.validation.results import Validation
from nbexplorer.io.corpora.evidence import is_text_name
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.present.documents import verdicts_sheet
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.text import remarks_on_test

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Scored:
    """New documents as they were read, and what a classifier makes of them."""

    classifier: Classifier
    reading: CorpusReading

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return judge(self.classifier, self.reading.corpus.texts)

    @cached_property
    def validation(self) -> Validation[Corpus] | None:
        """The predictions set against the documents' own labels, if they have any that the classifier knows."""
        return evaluate(self.classifier, self.reading.corpus)

    def sheet(self, typed: Sequence[Verdict] = ()) -> Sheet:
        """The file's other columns, then the predictions. Verdicts on `typed` texts come first, with those blank."""
        blanks = [""] * len(typed)
        others = [replace(column, cells=[*blanks, *column.cells]) for column in self.reading.others]
        return verdicts_sheet(self.classifier, [*typed, *self.verdicts], others)

    def notices(self) -> list[str]:
        return [notice.text for notice in self.reading.notices]

    def remarks_on_accuracy(self) -> list[str]:
        return remarks_on_test(self.reading.corpus, self.classifier.data.classes)


def score(
    classifier: Classifier, source: Path, trained: CorpusReading, text: str | None = None, encoding: str | None = None
) -> Scored:
    """Read and classify the documents of a file or folder. `trained` is how the classifier's corpus was read."""
    return Scored(classifier, read_new(source, trained, text, encoding))


def read_test(
    source: Path | pd.DataFrame, trained: CorpusReading, text: str | None = None, encoding: str | None = None
) -> tuple[HeldOutCorpus, list[str]]:
    """Labelled documents to validate on, and notices."""
    trained.corpus.check_labelled()
    reading, classes = read_new(source, trained, text, encoding), trained.corpus.classes
    test = HeldOutCorpus(source.name if isinstance(source, Path) else "the test data", reading.corpus)
    check_test(test, classes)
    return test, [*(notice.text for notice in reading.notices), *remarks_on_test(test.corpus, classes)]


def read_new(
    source: Path | pd.DataFrame, trained: CorpusReading, text: str | None = None, encoding: str | None = None
) -> CorpusReading:
    """New documents, read with the settings that were chosen for the corpus and, if they have them, by its columns."""
    chosen, classes = trained.chosen, trained.corpus.classes
    options = CorpusOptions(
        text=text, header=chosen.header, separator=chosen.separator, encoding=encoding, keep_case=chosen.keep_case
    )
    if chosen.header is False and _is_headed(source, options, classes):
        options = replace(options, header=None)
    found = read_corpus(source, options, classes)
    if trained.options.separator == " " and not found.columns:  # plain lines may start with labels, as the corpus's did
        options = replace(options, separator=" ")
        found = read_corpus(source, options, classes)
    if not _shares_columns(found, trained):
        return found
    learned_label = trained.options.label if trained.options.label in found.columns else None
    learned_text = trained.options.text if trained.options.text in found.columns else None
    text = text or learned_text
    if learned_label in (None, found.options.label) and text in (None, found.options.text):
        return found
    return read_corpus(source, replace(options, label=learned_label, text=text), classes)


def _is_headed(source: Path | pd.DataFrame, options: CorpusOptions, classes: Sequence[str]) -> bool:
    """Whether a first row names the column of texts, as "text" or "message" does, so that it can't be a document."""
    found = read_corpus(source, replace(options, header=None), classes).options
    return bool(found.header and found.text and is_text_name(found.text))


def _shares_columns(found: CorpusReading, trained: CorpusReading) -> bool:
    """Whether the corpus's column names mean anything in the new file.

    Without a header they are only positions. Two columns may be either way round, and are easily told apart anyway.
    """
    return bool(trained.options.header) or (found.columns == trained.columns and len(found.columns) > 2)
