"""The sample corpora that come with the product."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from nbexplorer.core.text.settings import Features, Training
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.text.options import CorpusOptions
from nbexplorer.io.text.project import TextPart
from nbexplorer.io.text.reader import read_corpus

_FOLDER = resources.files("nbexplorer.sample_datasets")


@dataclass(frozen=True)
class TextSample:
    name: str
    title: str
    shows: str
    credit: str
    message: str
    features: dict[str, Any]
    training: dict[str, Any]

    def part(self) -> TextPart:
        return TextPart(self.study(), self.title, f"{self.shows} ({self.credit}.)")

    def study(self) -> TextStudy:
        with resources.as_file(_FOLDER / f"{self.name}.csv") as path:
            corpus = read_corpus(path, CorpusOptions()).corpus
        features = Features(**{**self.features, "words": tuple(self.features["words"])})
        return TextStudy(corpus, training=Training(**self.training), features=features, message=self.message)


@cache
def text_samples() -> dict[str, TextSample]:
    index = tomllib.loads((_FOLDER / "text_samples.toml").read_text("utf-8"))
    return {name: TextSample(name, **entry) for name, entry in index.items()}


@cache
def first_text() -> TextPart:
    """What the Text workspace holds until something else is opened."""
    return text_samples()["subject_lines"].part()
