"""The settings that override the corpus reader's guesses, and what it gives back."""

from dataclasses import dataclass

from nbexplorer.core.text.corpus import Corpus
from nbexplorer.io.cells.dialect import check_skip
from nbexplorer.io.tables import Notice
from nbexplorer.present.sheet import Column


@dataclass(frozen=True)
class CorpusOptions:
    """How to read a corpus. What is None is guessed."""

    label: str | None = None  # a column, by name or number
    text: str | None = None
    header: bool | None = None
    skip: int | None = None  # lines above the table
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    keep_case: bool = False  # of labels

    def __post_init__(self) -> None:
        check_skip(self.skip)


@dataclass(frozen=True)
class CorpusReading:
    """A corpus, and how it was read."""

    corpus: Corpus
    notices: tuple[Notice, ...]
    options: CorpusOptions  # with the guesses filled in
    columns: tuple[str, ...] = ()  # the names to choose from; a folder has none
    others: tuple[Column, ...] = ()  # of new documents, such as their identifiers
    chosen: CorpusOptions = CorpusOptions()  # the settings that the user made, without the guesses

    @property
    def is_doubtful(self) -> bool:
        """Whether a guess that the user can override was more than routine."""
        return any(notice.flag and not notice.routine for notice in self.notices)
