"""Sparse matrices of word counts, with documents down and words across."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from nbexplorer.core.basics.blocks import rows_per_block
from nbexplorer.core.basics.ratios import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "csr_array[np.float64, tuple[int, int]]"


def matrix(values: Array, columns: Array, starts: Array, width: int) -> Matrix:
    """A sparse matrix from its entries' values and columns, and the entry at which each row starts."""
    from scipy.sparse import csr_array

    return csr_array((values, columns, starts), shape=(len(starts) - 1, width))


def present(x: Matrix) -> Matrix:
    """The same documents with 1 for each word that they have, whatever its count."""
    return matrix(np.ones(x.nnz), x.indices, x.indptr, x.shape[1])


def unit_length(x: Matrix) -> Matrix:
    """The documents, each divided by its Euclidean length."""
    lengths = np.sqrt(matrix(x.data**2, x.indices, x.indptr, x.shape[1]).sum(axis=1))
    values = np.repeat(lengths, np.diff(x.indptr))
    return matrix(np.divide(x.data, values, out=values), x.indices, x.indptr, x.shape[1])


def in_blocks(x: Matrix, classes: int) -> Iterator[tuple[slice, Matrix]]:
    """Runs of documents that have few enough entries and scores between them, with their matrices."""
    documents = x.shape[0]
    size = rows_per_block(1 + x.nnz + documents * classes, documents)
    if size >= documents:
        yield slice(None), x
        return
    for start in range(0, documents, size):
        yield slice(start, start + size), x[start : start + size]


def class_counts(x: Matrix, y: Array, classes: int) -> Array:
    """Each word's count in each class: words down, classes across."""
    counts = np.zeros(x.shape[1] * classes, dtype=np.int32)
    for rows, some in in_blocks(x, 1):
        cells = some.indices.astype(np.intp) * classes + np.repeat(y[rows], np.diff(some.indptr))
        np.add.at(counts, cells, some.data.astype(np.int32))
    return counts.reshape(-1, classes)


@dataclass(slots=True)
class SmallMatrix:
    """A sparse matrix with so few entries that multiplying by it takes less time than making one of scipy's."""

    values: Array
    rows: Array
    columns: Array
    shape: tuple[int, int]

    def transpose(self) -> "SmallMatrix":
        return SmallMatrix(self.values, self.columns, self.rows, self.shape[::-1])

    def __matmul__(self, dense: Array) -> Array:
        product = np.empty((self.shape[0], dense.shape[1]))
        for at, column in enumerate(dense.T):
            product[:, at] = np.bincount(self.rows, self.values * column.take(self.columns), self.shape[0])
        return product
