"""The "text" section of a project: the corpus and settings of the Text workspace.

It has `title`, `note`, `message`, `model`, `alpha` and `distinct_labels` (documents.py), and the objects `words`,
`training`, `trial` and `features`, whose keys are the settings' names. `costs` and `interval`, as in "study", are
optional. So is `test`, with the `name`, `labels` and `texts` of the test documents.
"""

from dataclasses import asdict, dataclass

from nbexplorer.core.basics import labels
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.settings import Features, Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.project.records import Record, as_json, check, optional, required
from nbexplorer.io.project.settings import costs_from, declared_from_record, declared_to_record


@dataclass(frozen=True)
class TextPart:
    """What the Text workspace holds."""

    study: TextStudy
    title: str = ""
    note: str = ""


def to_record(part: TextPart) -> Record:
    study, test = part.study, part.study.test
    return {
        "title": part.title,
        "note": part.note,
        "labels": study.corpus.labels,
        "texts": study.corpus.texts,
        **declared_to_record(study),
        "words": as_json(study.words),
        "training": as_json(study.training),
        "trial": as_json(study.trial),
        "features": asdict(study.features),
        "message": study.message,
        "costs": study.costs and asdict(study.costs),
        "interval": study.interval,
        "test": test and {"name": test.name, "labels": test.corpus.labels, "texts": test.corpus.texts},
    }


def from_record(record: Record) -> TextPart:
    """The corpus and the settings check their own limits."""
    test = optional(record, "test", dict)
    study = TextStudy(
        _corpus_from(record),
        **declared_from_record(record, TextStudy),
        words=required(record, "words", WordOptions),
        training=required(record, "training", Training),
        trial=required(record, "trial", Trial),
        features=required(record, "features", Features),
        message=required(record, "message", str),
        costs=costs_from(record),
        interval=optional(record, "interval", float),
        test=None if test is None else HeldOutCorpus(required(test, "name", str), _corpus_from(test)),
    )
    return TextPart(study, required(record, "title", str), required(record, "note", str))


def _corpus_from(record: Record) -> Corpus:
    corpus = Corpus(required(record, "labels", tuple[str, ...]), required(record, "texts", tuple[str, ...]))
    check(len(corpus.labels) == len(corpus.texts), "labels")
    check(all(label == labels.clean(label) for label in corpus.classes), "labels")
    return corpus
