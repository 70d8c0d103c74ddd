"""Cells on the clipboard, and typed lists."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplorer.io.cells.escaping import join_list, split_block, split_list

BLOCKS = st.lists(st.lists(st.text('a", \t\n', max_size=5), min_size=1, max_size=3), max_size=3)


@pytest.mark.parametrize(
    ("clipboard", "cells"),
    [
        ('"Hello"\t1\r\n', [['"Hello"', "1"]]),
        ('"Free" money\t12" pizza\r\n', [['"Free" money', '12" pizza']]),
        ('ham\t"two\nlines"\r\nspam\t"Win" now\r\n', [["ham", "two\nlines"], ["spam", '"Win" now']]),
        ('"a ""b""\tc"\t"open\r\nx\ty\r\n', [['a "b"\tc', '"open'], ["x", "y"]]),
        ('""\t"\r\n', [['""', '"']]),
        ("1\r\r3\t\r\r", [["1"], [""], ["3", ""]]),
        ("", []),
    ],
)
def test_pasted_cells_are_the_cells_that_excel_copied(clipboard, cells):
    assert split_block(clipboard) == cells


def test_a_long_cell_with_a_line_break_stays_one_cell():
    text = "word " * 100_000 + "\nend"
    assert split_block(f'ham\t"{text}"') == [["ham", text]]


@pytest.mark.slow
@given(BLOCKS)
def test_what_is_copied_as_tab_separated_text_pastes_unchanged(rows):
    rows = [["first", *cells] for cells in rows]
    clipboard = io.StringIO()
    csv.writer(clipboard, delimiter="\t", lineterminator="\n").writerows(rows)
    assert split_block(clipboard.getvalue()) == rows


@given(st.lists(st.text('a",', min_size=1)))
def test_a_list_reads_back(items):
    assert split_list(join_list(items)) == items
