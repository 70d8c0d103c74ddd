"""Files, workbooks, DataFrames, large inputs and new records."""

import zipfile
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable
from nbexplorer.io.cells import splitting
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables import Pasted, ReadOptions, encode, read, read_records, sheet_names
from nbexplorer.io.tables.builder import gathering


def test_an_encoding_has_to_be_named(tmp_path):
    path = tmp_path / "table.dat"
    for encoding in ("cp1252", "utf-16"):
        path.write_text("Café,Count\ncrème,2\n", encoding=encoding)
        with pytest.raises(InputError, match="--encoding"):
            read(path)
        assert read(path, ReadOptions(encoding=encoding)).table.names == ("Café",)
    with pytest.raises(InputError, match="no encoding"):
        read(path, ReadOptions(encoding="hex"))


@pytest.mark.parametrize("name", ["gone.csv", "gone.xlsx", ""])
def test_an_unreadable_path(tmp_path, name):
    with pytest.raises(InputError, match="Can't read"):
        read(tmp_path / name)


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.XLSX"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["About", "Collected in May"])
        sheet = book.add_worksheet("Data")
        sheet.merge_range("B2:D2", "Rain by year")
        sheet.write_row("B4", ["Year", "Rain", "Count"])
        sheet.merge_range("B5:B6", "")
        for row, cells in enumerate([[2020, True, 0.1], [None, False, 2], [2021, True, 3], ["Total", None, 5.1]], 4):
            sheet.write_row(row, 1, cells)
        sheet.write("B10", "Figures are provisional")
    return path


def test_a_sheet_with_a_title_merged_cells_and_a_total(report):
    reading = read(report)
    assert reading.table.variables == (Variable("Year", ("2020", "2021")), Variable("Rain", ("TRUE", "FALSE")))
    assert reading.table.total == Fraction("5.1")
    assert (reading.options.sheet, reading.options.skip) == ("Data", 3)
    assert any("row 8" in notice.text for notice in reading.notices)
    assert read(report, reading.options).table.same_as(reading.table)


def test_choosing_a_sheet(report):
    assert sheet_names(report) == ["Notes", "Data"]
    assert sheet_names(report.with_suffix(".csv")) == []
    assert read(report, ReadOptions(sheet="1")).table.names == ("About",)
    with pytest.raises(InputError, match="Did you mean “Data”"):
        read(report, ReadOptions(sheet="Dta"))


def test_an_enormous_workbook_is_refused(report, monkeypatch):
    far = report.with_name("far.xlsx")
    with xlsxwriter.Workbook(far) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("AZ1000000", 1)
    with pytest.raises(LimitError, match="range"):
        read(far)
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 100_000)
    with zipfile.ZipFile(report, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 200_000)
    with pytest.raises(LimitError, match="unpacked"):
        read(report)


FRAME = pd.DataFrame({"Sky": ["sun", "sun", "rain", "sun"], "Doors": [2.0, 4.0, 2.0, 2.0]})


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.set_index("Sky"),
        FRAME.value_counts(),
        FRAME.groupby(["Sky", "Doors"]).size(),
        FRAME.groupby(["Sky", "Doors"]).size().reset_index(),
        FRAME.groupby(["Sky", "Doors"], as_index=False).size(),
        pd.crosstab(FRAME["Sky"], FRAME["Doors"], margins=True),
    ],
)
def test_dataframes(data):
    table = read(data).table
    assert table.names == ("Sky", "Doors")
    assert table.variables[1].values == ("2", "4")
    assert table.tally(1, 0)[table.variables[0].codes["sun"]].tolist() == [2, 1]
    assert table.total == 4


def test_categoricals_keep_their_categories():
    size = pd.Categorical(["L", None, "S"], categories=["S", "M", "L"])
    table = read(pd.DataFrame({"Size": size, "count": np.array([0.1, 1, 2], dtype=np.float32)})).table
    assert table.variables[0].values == ("S", "M", "L")
    assert table.total == Fraction("3.1")


@pytest.fixture
def small_blocks(monkeypatch):
    """A few thousand rows take the paths of a large file."""
    monkeypatch.setattr(splitting, "SMALL", 500)
    monkeypatch.setattr(splitting, "BLOCK", 15_000)
    monkeypatch.setattr(gathering, "MERGE_EVERY", 1_000)


def large(odd_row="", rows=20_000):
    lines = [f'{("007", "7")[i % 2]},{("TRUE", "false")[i % 3 % 2]},"a,{i % 5}"\n' for i in range(rows)]
    lines.insert(12_000, odd_row)
    return Pasted("A,B,C\n" + "".join(lines) + "\nSource: made up\n")


@pytest.mark.slow
@pytest.mark.parametrize("odd_row", ["", "\n", ",,\n", '7,false,"two\nlines"\n', "7,false,nul\0\n", "7,false,x,,\n"])
def test_a_large_file_reads_as_a_small_one_does(odd_row, request):
    expected = read(large(odd_row)).table
    assert expected.variables[0].values == ("007", "7")
    request.getfixturevalue("small_blocks")
    assert read(large(odd_row)).table.same_as(expected)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("odd_row", ["7,false\n", "7,false,x,y\n", "7,false\n7,false,x,y\n"])
def test_a_ragged_row_in_a_large_file(odd_row):
    with pytest.raises(InputError, match="line 12002"):
        read(large(odd_row))


@pytest.mark.usefixtures("small_blocks")
def test_line_numbers_hold_in_a_large_file():
    lines = read_records(large("\n,,\n")).lines
    assert lines.tolist() == [*range(2, 12_002), *range(12_004, 20_004)]


@pytest.mark.usefixtures("small_blocks")
def test_stray_quotation_marks_in_a_large_file():
    assert any("line 12002" in notice.text for notice in read(large('7,"x,y\n7,x",y\n')).notices)


@pytest.mark.slow
def test_identifiers_and_measurements_in_a_large_file(request):
    lines = [f"{i},n{i},{i * 37 % 9_973 / 10 if i % 50 else -999},{i % 2}\n" for i in range(9_000)]
    source, options = Pasted("id,Name,Mass,Kind\n" + "".join(lines) + "Total,,1,4500\n"), ReadOptions(missing=("-999",))
    expected = read(source, options).table
    assert (expected.sizes, expected.total, (expected.columns[0] == ABSENT) @ expected.units) == ((4, 2), 9_000, 180)
    request.getfixturevalue("small_blocks")
    assert read(source, options).table.same_as(expected)


@pytest.mark.usefixtures("small_blocks")
def test_reading_can_be_cancelled(report):
    class CancelledError(Exception):
        pass

    def cancel(_share):
        raise CancelledError

    for source in (large(), report, FRAME):
        with progress.listening(cancel), pytest.raises(CancelledError):
            read(source)


def test_a_preview_stops_early():
    reading = read(large(), preview=100)
    assert (reading.table.total, reading.partial) == (100, True)
    assert not read(FRAME, preview=4).partial


@pytest.mark.usefixtures("small_blocks")
def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="columns"):
        read(Pasted(",".join(f"c{i}" for i in range(6_000)) + "\n"))
    with pytest.raises(InputError, match="values of “A”"):
        read(Pasted("A,Count\n" + "".join(f"v{i},1\n" for i in range(10_001))))
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(LimitError, match="distinct rows"):
        read(large())


def test_records_come_back_as_they_are():
    records = read_records(Pasted('Title\n\nid,Text,Count,\n1, "Hi, you" ,2,\n\n1,,2,\n'))
    assert records.lines.tolist() == [4, 6]
    texts = {name: list(cells) for name, cells in records.columns.items()}
    assert texts == {"id": ["1", "1"], "Text": ["Hi, you", ""], "Count": ["2", "2"]}


@pytest.mark.usefixtures("small_blocks")
def test_records_keep_their_texts_from_block_to_block():
    names = [f"n{row * 7 % 300 + row // 100}" for row in range(20_000)]
    records = read_records(Pasted("Name,B\n" + "".join(f"{name},x\n" for name in names)))
    assert list(records.columns["Name"]) == names


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    "ending", ["Note 1: these are made up\n" * 150, "Source: x\n" + ",,\n" * 40_000], ids=["notes", "blank"]
)
def test_a_long_ending_is_left_out_of_a_large_file(ending):
    reading = read(Pasted("A,B,Count\n" + "yes,no,1\nno,yes,2\n" * 4_000 + "\n" + ending))
    assert reading.table.total == 12_000
    assert "Left out the note from line 8003 on" in " ".join(notice.text for notice in reading.notices)


def test_encoding_records_under_a_variable():
    codes, unseen = encode(
        Cells.of(["YES", "aa", "aA", "2.0", "", "new", "new"]), Variable("V", ("yes", "aa", "AA", "2"))
    )
    assert (codes.tolist(), unseen) == ([0, 1, ABSENT, 3, ABSENT, ABSENT, ABSENT], {"aA": 1, "new": 2})
    ages = Variable("Age", ("<18", "18 to <65", "≥65", "(blank)"))
    codes, unseen = encode(
        Cells.of(["-3", "18", "64.9", "65", "<18", "NA", "99", "old"]), ages, ReadOptions(missing=("99",))
    )
    assert (codes.tolist(), unseen) == ([0, 1, 1, 2, 0, 3, 3, ABSENT], {"old": 1})


@pytest.mark.usefixtures("small_blocks")
def test_a_doubled_space_cannot_hide_a_ragged_row():
    with pytest.raises(InputError, match="line 3002"):
        read(Pasted("A B C\n" + "x y z\n" * 3_000 + "x  z\n" + "x y z\n" * 3_000))


@pytest.mark.usefixtures("small_blocks")
def test_a_first_row_with_a_quoted_comma_and_a_cell_too_many():
    with pytest.raises(InputError, match="line 2 has 3 cells"):
        read(Pasted('A,B\n"a,b",c,d\n' + "x,y\n" * 9_000))
