"""Delimited text gives the same rows on the same lines, whether pyarrow splits it or the csv module does."""

import csv
import io
import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.cells import regular, splitting, unread
from nbexplorer.io.cells.arrow import text_cells
from nbexplorer.io.cells.numerals import floats
from nbexplorer.io.cells.separators import guess_separator
from nbexplorer.io.corpora.delimited import dialect_of, split_rows
from nbexplorer.io.tables import Pasted, ReadOptions, read, read_records
from nbexplorer.io.tables.builder import gathering

ODD_CELLS = [
    "",
    '6"',
    '"a,b"',
    '"one\ntwo\n\nthree,x\nfour"',
    '"ends\n"',
    '"""hi"", he said"',
    '"a"b',
    "é€",
    " x",
    "n\0l",
]


@pytest.fixture
def attempts(monkeypatch):
    """Makes a few hundred rows a large file, and lists whether pyarrow could split each stretch that it was given."""
    monkeypatch.setattr(splitting, "SMALL", 100)
    monkeypatch.setattr(splitting, "BLOCK", 700)
    monkeypatch.setattr(unread, "_STEP", 7)
    split, outcomes = regular.split_regular, []

    def recorded(*arguments):
        found = split(*arguments)
        outcomes.append(found is not None)
        return found

    monkeypatch.setattr(regular, "split_regular", recorded)
    return outcomes


def drawn_text(draw, odd_cells):
    weights = [50, 50, *(draw.choice([0, 0, 0.1, 20]) for _ in odd_cells)]
    rows = (",".join(draw.choices(["x", "yes", *odd_cells], weights, k=2)) for _ in range(1_500))
    return "A,B\n" + "".join(row + draw.choices(["\n", "\n\n"], [200, 1])[0] for row in rows)


def by_the_csv_module(text, **dialect):
    reader, rows, line = csv.reader(io.StringIO(text), **dialect), [], 1
    for cells in reader:
        if "".join(cells).strip():
            rows.append((line, cells))
        line = reader.line_num + 1
    return rows


@pytest.mark.usefixtures("attempts")
@pytest.mark.parametrize("seed", range(40))
def test_a_table_has_the_rows_of_the_csv_module(seed, tmp_path):
    draw = random.Random(seed)
    text, encoding = drawn_text(draw, [*ODD_CELLS[:-1], ' "c,d"', ' "e"']), draw.choice([None, None, "utf-16"])
    (tmp_path / "a.csv").write_text(text, encoding or "utf-8", newline=draw.choice(["\n", "\r\n", "\r"]))
    records = read_records(tmp_path / "a.csv", ReadOptions(separator=",", encoding=encoding, keep_totals=True))
    found = [(line, cells) for line, *cells in zip(records.lines.tolist(), *records.columns.values(), strict=True)]
    expected = by_the_csv_module(text, skipinitialspace=True)[1:]
    assert found == [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in expected]


@pytest.mark.usefixtures("attempts")
@pytest.mark.parametrize("seed", range(20))
def test_a_corpus_has_the_rows_of_the_csv_module(seed):
    text = drawn_text(random.Random(seed), [*ODD_CELLS, "Hi, you", ' "e"'])
    rows = [row for row in split_rows(text, dialect_of(text, ",")) if "".join(row[1]).strip()]
    assert rows == by_the_csv_module(text)


@pytest.mark.parametrize("row", ["x,y\r\n", '"x","y"\n', "x, y\n", 'x,"one\n\n""two"", three"\n', "x,y\n\n,\n"])
def test_ordinary_rows_are_all_left_to_pyarrow(row, attempts):
    text = "A,B\n" + row * 3_000
    assert len(read_records(Pasted(text)).lines) == 3_000
    assert set(attempts) == {True}
    attempts.clear()
    assert sum(any(cells) for _, cells in split_rows(text, dialect_of(text, ","))) == 3_001
    assert set(attempts) == {True}


@pytest.mark.usefixtures("attempts")
@pytest.mark.parametrize(("odd", "message"), [(b'x,"y\n', "line 2002, a quotation"), (b"x,\xe9\n", "not UTF-8")])
def test_a_fault_deep_in_a_large_file(odd, message, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"A,B\n" + b"x,y\n" * 2_000 + odd + b"x,y\n" * 2_000)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "odd", [[], ["1e3", "inf", "+2"], ["", "NA", " 7 ", "1,234.5", "1.234,5", "$3", "0x1F", "1_0"]]
)
def test_pyarrow_finds_the_numbers_that_python_does(mark, odd):
    texts = [str(number / 7).replace(".", mark) for number in range(-600, 600)] + odd
    packed = text_cells(pa.array(texts).dictionary_encode()).texts
    assert not isinstance(packed, list)
    np.testing.assert_array_equal(floats(packed, mark), floats(texts, mark))


@pytest.mark.parametrize("rows", [100, 40_000])
def test_a_query_imports_pyarrow_only_for_a_large_file_and_never_pandas(rows, tmp_path):
    lines = (f"{row * 1.37:.2f},sun,{('yes', 'no')[row % 2]}\n" for row in range(rows))
    (tmp_path / "a.csv").write_text("Mass,Sky,Walk\nNA,fog,no\n" + "".join(lines))
    script = "import sys; from nbexplorer.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "query", tmp_path / "a.csv", "P(Walk=yes | Sky=sun)"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split()
    assert "1/2" in printed
    assert {"pandas", "scipy", "PySide6", "pyarrow"} & set(printed) == ({"pyarrow"} if rows > 100 else set())


@pytest.mark.slow
@pytest.mark.parametrize(
    "spelling", ["  {},{:03}.{:02} ", "  {}{:03},{:02} ", "{}\u00a0{:03},{:02}", "{}\u202f{:03}.{:02}"]
)
def test_a_large_file_s_measurements_however_they_are_spelled(spelling):
    def table(spelling):
        lines = (f"{spelling.format(1 + row * 37 % 9, row * 7 % 997, row % 100)}|sun\n" for row in range(40_000))
        return read(Pasted("Mass|Sky\n" + "".join(lines))).table

    assert table(spelling).same_as(table("{}{:03}.{:02}"))


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("ham\tcall now, 1,500 won\n" * 3, "\t"),
        ("ham;1,000 prize\nspam;well, see you\n" * 3, ";"),
        ('ham|"two, or\nthree, or\nfour, or\nfive, lines"\nspam|one\n' * 3, "|"),
    ],
)
def test_tables_and_corpora_see_past_the_commas_of_sentences(text, separator):
    assert dialect_of(text, None).separator == guess_separator(text.splitlines(keepends=True), []) == separator


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("odd", ["NA", "", "nan", "999", "inf", "$3", "(7)", "about 5", " 7", "1e2", "0x1F", '"4"'])
def test_shortcuts_through_ids_and_measurements_change_nothing(mark, odd, attempts, monkeypatch):
    monkeypatch.setattr(splitting, "BLOCK", 3_000)
    monkeypatch.setattr(limits, "VALUES", 60)
    masses = [odd if row % 500 == 499 else f"{row * 37 % 911 / 4}".replace(".", mark) for row in range(3_000)]
    text = "Who;Mass;Sky\n" + "".join(f"p{row * 7};{mass};{'ab'[row % 2]}\n" for row, mass in enumerate(masses))
    options = ReadOptions(missing=("999",), keep_numbers=True)
    kinds, split = set(), regular.split_cells
    monkeypatch.setattr(regular, "split_cells", lambda column: kinds.add(column.type) or split(column))
    quick = read(Pasted(text), options).table
    assert pa.string() in kinds
    assert (pa.float64() in kinds) == (odd not in ("$3", "(7)", "about 5", "0x1F"))
    assert all(attempts)
    monkeypatch.setattr(gathering, "_offer_shortcuts", lambda *_: None)
    assert quick.same_as(read(Pasted(text), options).table)
