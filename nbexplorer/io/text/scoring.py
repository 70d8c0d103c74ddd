"""Scoring a file of new documents."""

from pathlib import Path

from nbexplorer.core.sheet import Sheet
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.verdicts import judge, verdicts_sheet
from nbexplorer.io.text.options import CorpusOptions, CorpusReading
from nbexplorer.io.text.reader import read_alike


def score(
    classifier: Classifier, path: Path, options: CorpusOptions, trained: CorpusReading
) -> tuple[Sheet, list[str]]:
    """The file's columns with the predictions after them, and notices on what was guessed."""
    new = read_alike(path, options, trained)
    sheet = verdicts_sheet(classifier, judge(classifier, new.corpus.texts), new.others)
    return sheet, [notice.text for notice in new.notices]
