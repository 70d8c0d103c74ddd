"""The sample tables, networks and corpora that come with the product."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from nbexplorer.core.data.gaps import with_hidden
from nbexplorer.core.data.measurements import as_measurement
from nbexplorer.core.data.table import Data
from nbexplorer.core.models.learning.em_steps import start_from
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.first_look import first_study
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.settings import Features, Training
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.io.networks import read_network
from nbexplorer.io.project.text import TextPart
from nbexplorer.io.tables import ReadOptions, read

_FOLDER = Path(str(resources.files("nbexplorer.sample_datasets")))


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    shows: str
    credit: str

    @property
    def path(self) -> Path:
        return _FOLDER / f"{self.name}.csv"

    @property
    def note(self) -> str:
        return f"{self.shows} ({self.credit}.)"


@dataclass(frozen=True)
class TableSample(Sample):
    class_variable: str
    queries: list[str]
    shown: Sequence[str] = ()  # the keys of the models in sight, if not those that such data starts with
    gaussian: Sequence[str] = ()  # the measurements that get a normal curve
    hidden_classes: int = 0  # if the class is hidden
    em_start: Sequence[Sequence[Sequence[str]]] = ()

    @cached_property
    def study(self) -> Study:
        """The data, with its first query asked and the others kept."""
        data = self._read()
        first, *others = (parse(text, data) for text in self.queries)
        study = replace(first_study(data, self.class_variable).asking(first), kept=tuple(others))
        settings = replace(study.settings, gaussian=tuple(self.gaussian))
        study = replace(study, settings=settings, em_start=start_from(self.em_start))
        return study.showing(self.shown) if self.shown else study

    def _read(self) -> Data:
        table = read(self.path, ReadOptions(keep_numbers=True)).table
        for name in self.gaussian:
            table = as_measurement(table, table.index[name])
        return with_hidden(table, self.class_variable, self.hidden_classes) if self.hidden_classes else table


@dataclass(frozen=True)
class NetworkSample(TableSample):
    @property
    def path(self) -> Path:
        return _FOLDER / f"{self.name}.bif"

    def _read(self) -> Data:
        return read_network(self.path).network


@dataclass(frozen=True)
class TextSample(Sample):
    message: str
    features: dict[str, Any]
    training: dict[str, Any]

    @cached_property
    def study(self) -> TextStudy:
        corpus = read_corpus(self.path, CorpusOptions()).corpus
        features = Features(**{**self.features, "words": tuple(self.features["words"])})
        return TextStudy(corpus, training=Training(**self.training), features=features, message=self.message)

    @property
    def part(self) -> TextPart:
        return TextPart(self.study, self.title, self.note)


S = TypeVar("S", bound=Sample)


@cache
def samples() -> dict[str, TableSample]:
    return {**_listed("samples.toml", TableSample), **_listed("network_samples.toml", NetworkSample)}


@cache
def text_samples() -> dict[str, TextSample]:
    return _listed("text_samples.toml", TextSample)


def first_text() -> TextPart:
    """What the Text workspace holds until something else is opened."""
    return text_samples()["subject_lines"].part


def _listed(index: str, kind: type[S]) -> dict[str, S]:
    return {name: kind(name, **entry) for name, entry in tomllib.loads((_FOLDER / index).read_text("utf-8")).items()}
