"""Documents as a sparse matrix of word counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, count
from threading import Lock

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.corpus import UNLABELLED, Corpus
from nbexplorer.core.text.matrices import Matrix, class_counts, matrix
from nbexplorer.core.text.settings import WordOptions
from nbexplorer.core.text.tokens import tokenize

_CHUNK = 200  # documents whose words are held as strings at a time
_BYTES_PER_WORD = 160
_BYTES_PER_COUNT = 18  # of a word in a document
_BYTES_PER_CLASS = 40  # of a word or a document: its count, weight or score, and their working copies
_counting = Lock()  # two threads that want the same dataset make it once


@dataclass(frozen=True, eq=False)
class Dataset:
    """The labelled documents of a corpus, as word counts `x` and classes `y`."""

    corpus: Corpus
    options: WordOptions
    rows: Array  # each document's row in the corpus
    x: Matrix
    y: Array
    words: list[str]  # the vocabulary, in the order of the columns

    @property
    def classes(self) -> tuple[str, ...]:
        return self.corpus.classes

    @cached_property
    def columns(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def counts(self) -> Array:
        return class_counts(self.x, self.y, len(self.classes))

    @cached_property
    def in_fixed_order(self) -> "Dataset":
        """The documents sorted by text and class, so that no seeded result depends on the order of the rows."""
        texts = [self.corpus.texts[row] for row in self.rows.tolist()]
        order = np.array(sorted(np.argsort(self.y).tolist(), key=texts.__getitem__), dtype=np.intp)
        return replace(self, rows=self.rows[order], x=self.x[order], y=self.y[order])

    def check(self) -> None:
        """Refuse what no classifier can learn from."""
        self.corpus.check_labelled()
        if not self.words:
            remedy = "Lower the minimum count." if self.options.min_count > 1 else "Give the documents some text."
            raise InputError(f"The vocabulary is empty. {remedy}")
        weights = len(self.words) * len(self.classes) * _BYTES_PER_CLASS
        counts = 2 * self.x.nnz * _BYTES_PER_COUNT  # learning takes a copy
        budget.check("Raise the minimum count of a word.", memory=max(weights, counts))
        self.check_room_to_score(len(self.y))

    def check_room_to_score(self, documents: int) -> None:
        budget.check("Use fewer documents or classes.", memory=documents * len(self.classes) * _BYTES_PER_CLASS)

    def vectorize(self, texts: Sequence[str]) -> Matrix:
        """The word counts of new documents, over this vocabulary. Unknown words are skipped."""
        columns = self.columns
        return _word_counts(texts, self.options, columns, lambda words: [columns[w] for w in words if w in columns])

    def rows_of(self, label: int, word: int | None = None, absent: bool = False) -> Array:
        """A mask of the corpus's rows of one class. Given a word, only those that have it, or lack it if `absent`."""
        chosen = self.y == label
        if word is not None:
            has_word = self.x[:, [word]].toarray().ravel() > 0
            chosen &= ~has_word if absent else has_word
        rows = np.zeros(len(self.corpus), dtype=bool)
        rows[self.rows[chosen]] = True
        return rows


def dataset(corpus: Corpus, options: WordOptions) -> Dataset:
    """The word counts of a corpus. The latest result is kept, because all three classifiers ask for it."""
    with _counting:
        return _dataset(corpus, options)


@lru_cache(maxsize=1)
def _dataset(corpus: Corpus, options: WordOptions) -> Dataset:
    targets = corpus.targets(corpus.classes)
    rows = np.flatnonzero(targets != UNLABELLED)
    numbers: dict[str, int] = defaultdict(count().__next__)  # a new word gets the next column
    texts = [corpus.texts[row] for row in rows.tolist()]
    x = _word_counts(texts, options, numbers, lambda words: list(map(numbers.__getitem__, words)))
    words = list(numbers)
    if options.min_count > 1:
        common = np.flatnonzero(x.sum(axis=0) >= options.min_count)
        x, words = x[:, common], [words[column] for column in common.tolist()]
    return Dataset(corpus, options, rows, x, targets[rows], words)


def _word_counts(
    texts: Sequence[str], options: WordOptions, vocabulary: Sized, number: Callable[[Iterable[str]], list[int]]
) -> Matrix:
    """The counts of the words to which `number` gives a column. It may add them to the vocabulary as it goes."""
    remedy = "Use shorter n-grams." if options.ngrams > 1 else "Use fewer documents."
    columns, counts, lengths, entries = [np.zeros(0, np.int32)], [np.zeros(0, np.uint8)], [np.zeros(1, np.int32)], 0
    for start in progress.track(range(0, len(texts), _CHUNK)):
        numbered = [number(tokenize(text, options)) for text in texts[start : start + _CHUNK]]
        words = np.fromiter(chain.from_iterable(numbered), dtype=np.int32)
        starts = np.cumsum([0, *map(len, numbered)], dtype=np.int32)
        some = matrix(np.ones(len(words), np.int32), words, starts, len(vocabulary))
        some.sum_duplicates()
        columns.append(some.indices.copy())  # or the room of the duplicates would be kept
        counts.append(some.data.astype(np.min_scalar_type(int(some.data.max(initial=0)))))
        lengths.append(np.diff(some.indptr))
        entries += some.nnz
        budget.check(remedy, memory=max(len(vocabulary) * _BYTES_PER_WORD, entries * _BYTES_PER_COUNT))
    columns = [np.concatenate(columns)]  # which frees the parts
    values = np.ones(entries) if options.presence else np.concatenate(counts, dtype=float)
    return matrix(values, columns[0], np.cumsum(np.concatenate(lengths), dtype=np.int32), len(vocabulary))
