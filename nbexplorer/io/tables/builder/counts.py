"""Reading the counts exactly."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import to_units
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import decimal_mark, is_number, plain
from nbexplorer.io.cells.results import ReadError, flag
from nbexplorer.io.tables.draft import Draft, TableLayout

_PLAIN_DECIMAL = re.compile(r"[0-9]{1,30}(\.[0-9]{1,30})?")


def exact_counts(draft: Draft) -> tuple[Array, int]:
    """The counts as integers over one denominator: row by row, and within a row one for each column of counts."""
    rows = draft.rows
    if not draft.counts:
        return rows.repeats, 1
    if draft.new_variables:
        limits.check(len(rows) * len(draft.counts), limits.ROWS, "cells in a cross-tab")
    texts: list[str] = []
    codes = []
    for at in draft.counts:
        codes.append(rows.columns[at].codes.astype(np.intp) + len(texts))
        texts += rows.columns[at].texts
    are_plain = all(map(_PLAIN_DECIMAL.fullmatch, texts))
    mark = _decimal_mark(draft, are_plain)
    if mark == "." and are_plain:
        units, scale = _decimals_as_units(texts)
    else:
        units, scale = to_units([count for at in draft.counts for count in _parse(draft, at, mark)])
    if units.max() * int(rows.repeats.max()) < 2**63:
        units = units.astype(np.int64)
    cells = units[np.column_stack(codes)]
    if draft.layout is TableLayout.TRIALS:
        cells[:, 1] -= cells[:, 0]
        _check_failures(draft, cells[:, 1])
    units = (cells * rows.repeats[:, np.newaxis]).ravel()
    is_percent = len(draft.counts) == 1 and words.SHARE.match(draft.headings[draft.counts[0]]) and not draft.as_typed
    if is_percent and 99 * scale <= sum(units.tolist()) <= 101 * scale:  # probabilities, and not 100 cases
        scale *= 100
    return units, scale


def _decimals_as_units(texts: Sequence[str]) -> tuple[Array, int]:
    """Without a Fraction for each, which is slow where every respondent has a weight of their own."""
    parts = [text.partition(".") for text in texts]
    places = max(len(decimals) for _, _, decimals in parts)
    units = [int(whole + decimals.ljust(places, "0")) for whole, _, decimals in parts]
    common = math.gcd(10**places, *units)
    return np.array(units, dtype=object) // common, 10**places // common


def _check_failures(draft: Draft, failures: Array) -> None:
    if (failures < 0).any():
        row = int(np.argmax(failures < 0))
        successes, trials = (f"“{draft.names[at]}” ({draft.rows.columns[at][row]})" for at in draft.counts)
        raise ReadError(f"On {draft.unit} {draft.rows.lines[row]}, {successes} is more than {trials}.", "--out-of NAME")


def _decimal_mark(draft: Draft, are_plain: bool) -> str:
    """The decimal mark of the counts, with a notice if it matters."""
    if draft.declared.records:
        return "."
    columns = {text: at for at in reversed(draft.counts) for text in draft.rows.columns[at].texts}
    mark, doubt = decimal_mark(list(columns), draft.options)
    suspects = () if are_plain and mark == "." else columns
    example = doubt or next((text for text in suspects if plain(text, mark) not in (None, text)), None)
    if not example or draft.options.decimal or (draft.as_typed and plain(example, mark) == example):
        return mark
    _note_decimal_mark(draft, columns[example], example, mark, doubtful=doubt is not None)
    return mark


def _note_decimal_mark(draft: Draft, at: int, example: str, mark: str, doubtful: bool) -> None:
    text = f"Read counts such as “{example}” ({draft.place(at, example)}) with “{mark}” as the decimal mark."
    routine = not doubtful or (draft.options.separator == "," and "," in example)
    draft.note(text, flag("--decimal", "," if mark == "." else "."), routine=routine)


def _parse(draft: Draft, at: int, mark: str) -> list[Fraction]:
    """The exact count that each of the column's texts stands for."""
    counts, shares = [], words.SHARE.match(draft.headings[at])
    for text in draft.rows.columns[at].texts:
        number = plain(text.rstrip("% ") if shares else text, mark)
        if number is None and is_number(text):
            fault = f"“{text[:60]}” is not a number where the decimal mark is “{mark}”."
            raise ReadError(f"On {draft.place(at, text)}: {fault}", "--decimal MARK")
        try:
            counts.append(parse_count(number or text, "weight" if draft.weight else "count"))
        except InputError as error:
            remedy = "--weight NAME" if draft.weight else "--count NAME, --records"
            raise ReadError(f"On {draft.place(at, text)}: {error}", remedy) from None
    return counts
