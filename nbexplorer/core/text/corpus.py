"""Labelled documents, and the edits that can be made to them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain, count

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.labels import clean, counted, listing
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.wording import quoted

LABEL, TEXT = 0, 1
UNLABELLED = -1
_CROWDED = 5  # documents to a class, on average: then a class of one stands out


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents and their labels. A document whose label is "" is kept, but nothing learns from it.

    An edit returns a new corpus, or this one if it changes nothing.
    """

    labels: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        limits.check(len(self.texts), limits.DOCUMENTS, "documents")
        limits.check(sum(map(len, self.texts)), limits.CHARACTERS, "characters in a corpus")
        limits.check(len(self.classes), limits.CLASSES, "classes")
        limits.check(max(map(len, self.classes), default=0), limits.LABEL_LENGTH, "characters in a label")

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.labels) - {""}, key=lambda label: (label.casefold(), label)))

    def column(self, column: int) -> tuple[str, ...]:
        """The cells of the column LABEL or TEXT."""
        return self.labels if column == LABEL else self.texts

    def targets(self, classes: Sequence[str]) -> Array:
        """Each document's place among these classes, or UNLABELLED."""
        codes = {label: code for code, label in enumerate(classes)}
        return np.array([codes.get(label, UNLABELLED) for label in self.labels], dtype=np.intp)

    @cached_property
    def originals(self) -> Array:
        """For each document, the first that has the same text, but for letter case and spacing."""
        first: dict[bytes, int] = {}
        texts = (" ".join(text.casefold().split()) for text in self.texts)
        digests = (sha256(text.encode(errors="surrogatepass")).digest() for text in texts)  # texts would fill memory
        return np.array([first.setdefault(digest, row) for row, digest in enumerate(digests)], dtype=np.intp)

    @property
    def has_copies(self) -> bool:
        return bool((self.originals != np.arange(len(self))).any())

    @cached_property
    def _searched(self) -> list[str]:
        return [f"{label}\n{text}".casefold() for label, text in zip(self.labels, self.texts, strict=True)]

    def search(self, wanted: str) -> list[int]:
        """The rows whose label or text has each of the wanted words, or parts of words, in any letter case."""
        rows = list(range(len(self)))
        for part in wanted.casefold().split():
            rows = [row for row in rows if part in self._searched[row]]
        return rows

    def remarks(self) -> list[str]:
        """Sentences on what is odd about the documents. None of it stops a classifier from learning."""
        if not any(self.labels) and not any(self.texts):  # nothing has been typed yet
            return []
        remarks = [
            _remark_on_blanks(self.labels, "without a label: kept, but not learned from"),
            _remark_on_blanks(self.texts, "without text: a labelled one still counts in its class's prior"),
            self._remark_on_classes(),
        ]
        return [remark for remark in remarks if remark]

    def _remark_on_classes(self) -> str:
        if len(self.classes) == 1:
            return f"There is only one class, so every answer is {quoted(self.classes[0])}, with probability 1."
        sizes = Counter(self.labels)
        lone = [quoted(name) for name in self.classes if sizes[name] == 1]
        if lone and len(self) >= _CROWDED * len(self.classes):
            return f"Only one document is labelled {listing(lone, 'or', 3)}. Is that a typing mistake?"
        return ""

    def check_labelled(self) -> None:
        if not self.classes:
            raise InputError("There are no labelled documents yet. Add some, or open a corpus.")

    def check_several_classes(self) -> None:
        """Refuse a corpus in which there is nothing to tell apart."""
        self.check_labelled()
        if len(self.classes) == 1:
            raise InputError(f"There is only one class, {quoted(self.classes[0])}. Add a document with another label.")

    def with_cells(self, cells: Mapping[tuple[int, int], str]) -> "Corpus":
        """The corpus with these cells set, by (row, LABEL or TEXT). Rows past the end are added."""
        rows_needed = max((row + 1 for row, _ in cells), default=0)
        extra = [""] * (rows_needed - len(self))
        columns = [[*self.labels, *extra], [*self.texts, *extra]]
        for (row, column), text in cells.items():
            columns[column][row] = clean(text) if column == LABEL else text.strip()
        return self._with(*columns)

    def pasted(
        self, rows: Sequence[int], column: int, block: Sequence[Sequence[str]], shown: Sequence[int] | None = None
    ) -> "Corpus":
        """The corpus with a block of cells put in from the first of the rows on. A single cell fills all the rows.

        If only some rows are `shown`, the block skips the others. What is left over becomes new documents.
        """
        room = TEXT + 1 - column
        if any(any(cells[room:]) for cells in block):
            raise InputError("The clipboard has more columns than fit here. A document has a label, then a text.")
        if len(block) == 1 and len(block[0]) == 1:
            return self.with_cells({(row, column): block[0][0] for row in rows})
        changes = {}
        onwards = (row for row in (range(len(self)) if shown is None else shown) if row >= rows[0])
        for row, cells in zip(chain(onwards, count(len(self))), block, strict=False):
            for at, text in enumerate(cells[:room], column):
                changes[row, at] = text
        return self.with_cells(changes)

    def without(self, rows: Collection[int]) -> "Corpus":
        return self.taking(sorted(set(range(len(self))).difference(rows)))

    def sorted_by(self, column: int) -> "Corpus":
        cells = self.column(column)
        return self.taking(sorted(range(len(self)), key=lambda row: cells[row].casefold()))

    def taking(self, rows: Sequence[int]) -> "Corpus":
        return self._with([self.labels[row] for row in rows], [self.texts[row] for row in rows])

    def _with(self, labels: Sequence[str], texts: Sequence[str]) -> "Corpus":
        labels, texts = tuple(labels), tuple(texts)
        return self if (labels, texts) == (self.labels, self.texts) else Corpus(labels, texts)


@dataclass(frozen=True)
class HeldOutCorpus:
    """Labelled documents to validate on in place of folds, and the name of their file."""

    name: str
    corpus: Corpus


def _remark_on_blanks(cells: Sequence[str], fault: str) -> str:
    if "" not in cells:
        return ""
    return f"{counted(cells.count(''), 'document')} {fault}. The first is number {cells.index('') + 1:,}."
