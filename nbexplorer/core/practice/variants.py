"""Other data of about the same size and shape, so that each student has numbers of their own."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import significant
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.given import ClassSummary, GivenNetwork, Row
from nbexplorer.core.data.table import CountTable, Data

_SIZE_CHANGE = 0.15  # the share by which the number of cases may grow or shrink; at the boldest, twice that
_BOLD = 0.5  # from this boldness on, zeros may fill and cases may be drawn twice
_HUNDREDTH = Fraction(1, 100)


def check_can_vary(data: Data) -> None:
    remedy = "Each sheet has to print them all. Use fewer variables or values."
    if isinstance(data, GivenNetwork):
        limits.check(sum(map(len, data.tables)), limits.SHEET_ROWS, "rows of probabilities for an assignment", remedy)
    else:
        table = data.counts()
        if table.weighting:
            raise InputError("An assignment needs counts that can be worked by hand, and these are survey weights.")
        limits.check(len(table), limits.SHEET_ROWS, "rows for an assignment", remedy)
        limits.check(int(table.units.sum()), limits.SHEET_CASES, "cases for an assignment", "Use smaller counts.")


def variant(data: Data, class_column: int, random: np.random.Generator, boldness: float) -> Data:
    """Random data like this. As `boldness` goes from 0 to 1 it strays further."""
    if isinstance(data, ClassSummary) and data.has_sample_size:
        return _other_summary(data, random, boldness)
    if isinstance(data, GivenNetwork):
        tables = tuple(tuple(_other_row(row, random, boldness) for row in rows) for rows in data.tables)
        return replace(data, tables=tables, marks=())
    table = data.counts()
    if table.holds_probabilities:
        return _other_joint_probabilities(table, random, boldness)
    if _lists_cases(table):
        return _other_cases(table, class_column, random, boldness)
    total = _other_size(int(table.units.sum()), random, boldness)
    return replace(table, units=_shared_out(total, _disturbed(table.units, random, boldness)))


def _lists_cases(table: CountTable) -> bool:
    """Whether the rows are cases, a few of which may be alike, and not a grid of counts."""
    return table.scale == 1 and table.total <= 1.5 * len(table) and table.units.min() > 0 and len(table.variables) > 1


def _other_size(size: int, random: np.random.Generator, boldness: float) -> int:
    change = _SIZE_CHANGE * (1 + boldness)
    return max(1, round(size * random.uniform(1 - change, 1 + change)))


def _disturbed(weights: Array | Sequence[Fraction], random: np.random.Generator, boldness: float) -> Array:
    """Each weight times a random factor near 1. A zero may be a fact of the story, so it stays while it can."""
    floats = np.array(weights, dtype=float)
    if boldness >= _BOLD:
        floats[floats == 0] = floats.mean() / 8
    return np.asarray(floats * random.lognormal(0, 0.3 + 0.5 * boldness, len(floats)))


def _shared_out(total: int, weights: Array) -> Array:
    """Whole numbers in proportion to the weights that add up to `total`. Any weight but 0 gets at least 1."""
    least = (weights > 0).astype(np.int64)
    extra = np.maximum(weights / weights.sum() * total - 1, 0)
    spare = total - int(least.sum())
    if spare <= 0:
        return np.asarray(least)
    running = np.cumsum(extra)
    return np.asarray(least + np.diff(np.round(running / running[-1] * spare).astype(np.int64), prepend=0))


def _other_joint_probabilities(table: CountTable, random: np.random.Generator, boldness: float) -> CountTable:
    """Decimals that add up to 1, with enough places for the number of rows."""
    scale = 10 ** max(2, math.ceil(math.log10(12 * len(table))), math.ceil(math.log10(min(table.scale, 1_000))))
    return replace(table, units=_shared_out(scale, _disturbed(table.units, random, boldness)), scale=scale)


def _other_cases(table: CountTable, class_column: int, random: np.random.Generator, boldness: float) -> CountTable:
    """About as many cases. Each is one of the table's, with some values from others, mostly of its class."""
    cases = np.repeat(np.arange(len(table)), table.units)
    size = max(_other_size(len(cases), random, boldness), *table.sizes)
    rows = random.choice(cases, size) if boldness >= _BOLD else np.resize(random.permutation(cases), size)
    classes = table.columns[class_column]
    classmates = {code: cases[classes[cases] == code] for code in np.unique(classes)}
    columns = []
    for column in table.columns:
        donors = random.choice(cases, size)
        for code, mates in classmates.items():
            from_class = (classes[rows] == code) & (random.random(size) > 0.3)
            donors[from_class] = random.choice(mates, from_class.sum())
        codes = np.where(random.random(size) < 0.35 + 0.4 * boldness, column[donors], column[rows])
        columns.append(_with_every_value(codes, np.unique(column[column != ABSENT]), random))
    drawn = CountTable(table.variables, tuple(columns), np.ones(size, dtype=np.int64))
    return drawn if table.units.max() == 1 else drawn.merged()


def _with_every_value(codes: Array, values: Array, random: np.random.Generator) -> Array:
    """The codes with any lost value put back. Smoothing counts a variable's values, so a student must see them all."""
    for value in np.setdiff1d(values, codes):
        distinct, counts = np.unique(codes, return_counts=True)
        spare = np.isin(codes, distinct[counts > 1]) | (codes == ABSENT)
        codes[random.choice(np.flatnonzero(spare))] = value
    return codes


def _other_row(row: Row, random: np.random.Generator, boldness: float) -> Row:
    """Round probabilities near these. The largest takes up the rest, and what is impossible stays so."""
    weights = np.where(np.array(row) > 0, _disturbed(row, random, boldness), 0)
    rounded = [_round(Fraction(weight / weights.sum()), len(row)) for weight in weights]
    largest = int(weights.argmax())
    rounded[largest] += 1 - sum(rounded)
    return tuple(rounded) if rounded[largest] > 0 else row


def _round(p: Fraction, values: int) -> Fraction:
    """Hundredths, or one significant digit of a smaller probability; two digits, where a row has many."""
    if values > 10:
        return Fraction(significant(p, 2))
    return round(p, 2) if p >= _HUNDREDTH else Fraction(significant(p, 1))


def _other_summary(summary: ClassSummary, random: np.random.Generator, boldness: float) -> ClassSummary:
    """Other sizes for the classes, and other whole counts within each."""
    class_column = summary.root
    cases = _other_size(round(summary.cases), random, boldness)
    sizes = _shared_out(cases, _disturbed(summary.tables[class_column][0], random, 0)).tolist()

    def shares(row: Row, size: int) -> Row:
        counts = _shared_out(size, _disturbed(row, random, boldness))
        if counts.sum() > size:  # a class too small to have each value
            counts = random.multinomial(size, counts / counts.sum())
        return tuple(Fraction(int(count), size) for count in counts) if size else row

    tables = [tuple(map(shares, rows, sizes)) for rows in summary.tables]
    tables[class_column] = (tuple(Fraction(size, sum(sizes)) for size in sizes),)
    return replace(summary, tables=tuple(tables), marks=(), cases=Fraction(sum(sizes)))
