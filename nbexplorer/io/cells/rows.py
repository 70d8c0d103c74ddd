"""Rows of text, stored so that work is done once per distinct text and not once per cell."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbexplorer.core.basics import factorize
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.io.cells import words


class PackedTexts(Sequence[str]):
    """Many texts, such as identifiers or measurements, which are made into Python's strings only if they have to be."""

    @abstractmethod
    def joined(self) -> str:
        """All of them, with nothing between."""

    @abstractmethod
    def plain_numbers(self, mark: str) -> Array:
        """Each text's number, or NaN unless it is written in the plainest way, with this decimal mark."""

    @staticmethod
    @abstractmethod
    def coded(lists: Sequence[Sequence[str]]) -> "Cells":
        """The texts of one list after another, packed or not, as one column."""


@dataclass(frozen=True)
class Cells:
    """One column: row i holds `texts[codes[i]]`."""

    codes: Array
    texts: Sequence[str]
    declared: bool = False  # a categorical, whose texts are all values, used or not
    measures: Array | None = None  # each row's number, where there are too many to keep as text

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        index = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        return cls(np.fromiter(map(index.__getitem__, texts), np.int32, len(texts)), list(index))

    @classmethod
    def of_measures(cls, numbers: Array) -> Self:
        """NaN is an empty cell."""
        is_gap = np.isnan(numbers)
        return cls(is_gap.view(np.int8), [words.UNKEPT, ""][: 1 + bool(is_gap.any())], measures=numbers)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> Self:
        """The texts of one part after another, in the narrowest codes that will do."""
        lists = [part.texts for part in parts]
        packed = next((texts for texts in lists if isinstance(texts, PackedTexts)), None)
        every = packed.coded(lists) if packed else cls.of([text for texts in lists for text in texts])
        lookup = every.codes.astype(np.min_scalar_type(-len(every.texts)))
        lookups = np.split(lookup, np.cumsum([len(part.texts) for part in parts[:-1]]).astype(int))
        return cls(
            np.concatenate([own.take(part.codes) for own, part in zip(lookups, parts, strict=True)]), every.texts
        )

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        """Each row's text, which for a row that has a measure only stands in for it."""
        texts = np.array(self.texts, dtype=object)
        for start in range(0, len(self), 10_000):
            yield from texts[self.codes[start : start + 10_000]]

    def __getitem__(self, row: int, /) -> str:
        if self.measures is not None and not np.isnan(self.measures[row]):
            return str(self.measures[row])
        return self.texts[int(self.codes[row])]

    def all_text(self) -> str:
        """The distinct texts, with nothing between."""
        return self.texts.joined() if isinstance(self.texts, PackedTexts) else "".join(self.texts)

    def texts_with(self, part: str) -> list[str]:
        """The texts that have this in them. It is quick if none has."""
        return [text for text in self.texts if part in text] if part in self.all_text() else []

    def map(self, change: Callable[[str], str]) -> "Cells":
        """Each text changed, and those that become equal merged."""
        new = Cells.of([change(text) for text in self.texts])
        codes = self.codes if len(new.texts) == len(self.texts) else self.recoded(new.codes)
        return replace(self, codes=codes, texts=new.texts)

    def recoded(self, lookup: Array) -> Array:
        """Each row's entry in `lookup`, which has one for each text."""
        same = len(self) > len(lookup) and np.array_equal(lookup, np.arange(len(lookup)))
        return self.codes.astype(lookup.dtype, copy=False) if same else lookup.take(self.codes)

    def where(self, test: Callable[[str], object]) -> Array:
        """Which rows pass the test."""
        passed = np.array([bool(test(text)) for text in self.texts], dtype=bool)
        return passed.take(self.codes) if passed.any() else np.zeros(len(self.codes), dtype=bool)

    def among(self, texts: Collection[str]) -> Array:
        """Which rows hold one of these texts."""
        return self.where(lambda text: text in texts)

    def take(self, rows: Array | slice) -> "Cells":
        """These rows, without the texts that only the others use."""
        if self.declared:
            lost = np.setdiff1d(self.codes, self.codes[rows])
            used = np.setdiff1d(np.arange(len(self.texts)), lost)
            codes = np.searchsorted(used, self.codes[rows])
        else:
            codes, first = factorize.number(self.codes[rows])
            used = self.codes[rows][first]
        measures = None if self.measures is None else self.measures[rows]
        return Cells(codes, [self.texts[code] for code in used], self.declared, measures)


@dataclass(frozen=True)
class Rows:
    """Row i stands for `repeats[i]` equal rows of the source, the first of them on `lines[i]`."""

    columns: Sequence[Cells]
    lines: Array
    repeats: Array

    @classmethod
    def on(cls, lines: Array, columns: Sequence[Cells]) -> Self:
        return cls(columns, lines, np.ones(len(lines), dtype=np.int64))

    def __len__(self) -> int:
        return len(self.lines)

    def one_by_one(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and cells."""
        return zip(self.lines.tolist(), map(list, zip(*self.columns, strict=True)), strict=True)

    def take(self, rows: Array | slice) -> "Rows":
        return Rows([cells.take(rows) for cells in self.columns], self.lines[rows], self.repeats[rows])

    def map(self, change: Callable[[str], str]) -> "Rows":
        """With every cell's text changed."""
        return replace(self, columns=[cells.map(change) for cells in self.columns])

    def with_column(self, at: int, cells: Cells) -> "Rows":
        return replace(self, columns=[*self.columns[:at], cells, *self.columns[at + 1 :]])

    def distinct(self, columns: Sequence[int]) -> int:
        """How many configurations of these columns occur."""
        codes, sizes = [self.columns[at].codes for at in columns], [len(self.columns[at].texts) for at in columns]
        return len(configurations.group(codes, sizes)[1]) if columns else 1
