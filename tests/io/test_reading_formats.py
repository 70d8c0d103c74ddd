"""ARFF, gzip, each kind of workbook, SPSS and Stata: as they are saved, and damaged."""

import gzip
import io
import random
import struct
import zipfile
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import python_calamine
import xlsxwriter
import xlwt

from nbexplorer import ReadingNotice, read_corpus
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.io.cells.sources import read_cells, read_text
from nbexplorer.io.tables import AskedRow, ColumnRole, ReadError, ReadOptions, read, read_records, sheet_names
from tests.io.test_reading_rules import cells

# Workbooks. Each writer takes rows of texts, numbers and ERROR, and the places of the rows to hide.

ERROR = object()


def write_xlsx(path, rows, hidden=()):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Data")
        for r, row in enumerate(rows):
            sheet.set_row(r, options={"hidden": r in hidden})
            for c, cell in enumerate(row):
                if cell is ERROR:
                    sheet.write_formula(r, c, "=1/0", None, "#DIV/0!")
                else:
                    sheet.write(r, c, cell)


def write_xls(path, rows, hidden=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for r, row in enumerate(rows):
        sheet.row(r).hidden = r in hidden
        for c, cell in enumerate(row):
            if cell is ERROR:
                sheet.row(r).set_cell_error(c, "#DIV/0!")
            else:
                sheet.write(r, c, cell)
    book.save(str(path))


def write_archive(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def ods_cell(cell, extra=""):
    if cell is ERROR:
        kind, text = 'office:value-type="string" office:string-value="" calcext:value-type="error"', "#DIV/0!"
    elif isinstance(cell, str):
        kind, text = 'office:value-type="string"', cell
    else:
        kind, text = f'office:value-type="float" office:value="{cell!r}"', cell
    return f"<table:table-cell {kind} {extra}><text:p>{text}</text:p></table:table-cell>"


def write_ods_rows(path, rows):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    sheet = f'<office:spreadsheet><table:table table:name="Data">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    write_archive(path, {"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def write_ods(path, rows, hidden=()):
    body = ""
    for r, row in enumerate(rows):
        visibility = ("filter", "collapse")[r % 2] if r in hidden else "visible"
        body += f'<table:table-row table:visibility="{visibility}">{"".join(map(ods_cell, row))}</table:table-row>'
    write_ods_rows(path, body)


def record(kind, data=b""):
    start = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
    return start + bytes([len(data)]) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def write_xlsb(path, rows, hidden=(), first_row=0, merged=None):
    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for r, row in enumerate(rows, first_row):
        sheet += record(0, struct.pack("<I7xB5x", r, 0x10 if r in hidden else 0))
        for c, cell in enumerate(row):
            place = struct.pack("<II", c, 0)
            if cell is ERROR:
                sheet += record(3, place + b"\7")
            elif isinstance(cell, str):
                sheet += record(6, place + wide(cell))
            else:
                sheet += record(5, place + struct.pack("<d", cell))
    sheet += record(146)
    if merged:
        sheet += record(177, struct.pack("<I", 1)) + record(176, struct.pack("<4I", *merged)) + record(178)
    book = record(131) + record(143) + record(156, bytes(8) + wide("rId1") + wide("Data")) + record(144)
    link = '<Relationships><Relationship Id="{}" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    members = {
        "_rels/.rels": link.format("rId1", f"{kinds}/officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": book + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": link.format("rId1", f"{kinds}/worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": sheet + record(130),
    }
    write_archive(path, members)


WRITERS = {".xlsx": write_xlsx, ".xls": write_xls, ".ods": write_ods, ".xlsb": write_xlsb}
SHEET = [["Sky", "Year", "Count"], ["sun", 2020, 0.29 * 100], ["bruine é", 2021, 0.1 + 0.2]]


@pytest.fixture(params=WRITERS)
def workbook(request, tmp_path):
    def save(rows, hidden=()):
        WRITERS[request.param](path := tmp_path / f"book{request.param}", rows, hidden)
        return path

    return save


def test_a_workbook_gives_numbers_as_excel_shows_them(workbook):
    path = workbook(SHEET)
    assert cells(read(path)) == {"sun 2020": 29, "bruine é 2021": Fraction(3, 10)}
    assert sheet_names(path) == ["Data"]


def test_an_error_cell_is_never_a_zero(workbook):
    path = workbook([["Sky", "low", "high", "Total"], ["sun", 1, 2, 3], ["rain", 3, ERROR, ERROR]])
    with pytest.raises(ReadError, match="row 3, column “high”, the sheet has the error #DIV/0!"):
        read(path, ReadOptions(crosstab=("Sky", "Wind")))


def test_an_error_cell_among_values_can_be_left_out_or_made_a_blank(workbook):
    path = workbook([["Sky", "Wind"], ["sun", "low"], ["rain", ERROR]])
    with pytest.raises(ReadError, match="--missing"):
        read(path)
    assert cells(read(path, ReadOptions(missing=("#DIV/0!",)))) == {"sun low": 1, "rain ": 1}
    assert read(path, ReadOptions(roles=[("Wind", ColumnRole.LEFT_OUT)])).table.total == 2


def test_text_that_looks_like_an_error_is_text(workbook):
    assert cells(read(workbook([["Sky", "Tag"], ["sun", "#1"], ["rain", "#x!"]]))) == {"sun #1": 1, "rain #x!": 1}


def test_an_error_cell_far_down_is_found(workbook):
    with pytest.raises(ReadError, match=r"row 302.*#DIV/0!"):
        read(workbook([["Sky", "Wind"], *[["sun", "low"]] * 300, ["rain", ERROR]]))


def test_hidden_rows_are_counted_with_a_notice(workbook):
    rows = [["Notes", ""], ["Sky", "Count"], ["sun", 1], ["rain", 2], ["", ""], ["fog", 4], ["hail", 8]]
    assert not any("hidden" in notice.text for notice in read(workbook(rows, hidden={0, 4})).notices)
    reading = read(workbook(rows, hidden={0, 3, 4, 6}))
    (notice,) = [notice for notice in reading.notices if "hidden" in notice.text]
    assert notice.text.startswith("Included 2 hidden rows of the sheet (4 and 7).")
    assert (reading.table.total, notice.routine) == (15, False)


def test_hidden_documents_get_the_notice_too(workbook):
    path = workbook([["label", "text"], ["ham", "lunch at noon"], ["spam", "win a prize"]], hidden={2})
    with pytest.warns(ReadingNotice, match="1 hidden row of"):
        assert len(read_corpus(path)) == 2


def test_merged_cells_of_an_xlsb(tmp_path):
    write_xlsb(tmp_path / "a.xlsb", [["A", "B"], ["x", "u"], ["", "v"]], merged=(1, 2, 0, 0))
    assert cells(read(tmp_path / "a.xlsb")) == {"x u": 1, "x v": 1}


def test_repeated_and_merged_cells_of_an_ods(tmp_path):
    rows = [
        ods_cell("A") + ods_cell("B") + '<table:table-cell table:number-columns-repeated="16000"/>',
        ods_cell("x", 'table:number-rows-spanned="2"') + ods_cell("u"),
        "<table:covered-table-cell/>" + ods_cell("v"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    twice = ods_cell("y", 'table:number-columns-repeated="2"')
    body += f'<table:table-row table:number-rows-repeated="3">{twice}</table:table-row>'
    body += '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    write_ods_rows(tmp_path / "a.ods", body)
    assert cells(read(tmp_path / "a.ods")) == {"x u": 1, "x v": 1, "y y": 3}


def test_a_small_file_that_spans_an_enormous_sheet_is_refused(tmp_path):
    wide_row = ods_cell(1, 'table:number-columns-repeated="1000"')
    write_ods_rows(
        tmp_path / "a.ods", f'<table:table-row table:number-rows-repeated="999999">{wide_row}</table:table-row>'
    )
    write_xlsb(tmp_path / "a.xlsb", [[1] * 40], first_row=1_000_000)
    for attempt in (
        lambda: read(tmp_path / "a.ods"),
        lambda: sheet_names(tmp_path / "a.ods"),
        lambda: read(tmp_path / "a.xlsb"),
    ):
        with pytest.raises(LimitError, match="range"):
            attempt()


def test_a_cell_beyond_the_last_column_is_damage(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="20000"/>'
    write_ods_rows(tmp_path / "a.ods", f"<table:table-row>{gap}{ods_cell(1)}</table:table-row>")
    with pytest.raises(ReadError, match="beyond the last column"):
        read(tmp_path / "a.ods")


# ARFF

ARFF = r"""% A comment, with 'one quote
@RELATION "it's weather"

@attribute 'the sky' {clear, 'a few, clouds', "it\'s wet", Clear}   % four values
@ATTRIBUTE count NUMERIC
@attribute note string
@attribute walk{no,yes}
@data
clear,1,hi,yes,{3}
'a few, clouds' , 2 , '50% {sure}' , no % a comment
% another
?	1	''	no
{1 2, 3 yes}, {0.5}
{}
clear,2,what,?
"""


def arff(tmp_path, text, **options):
    (tmp_path / "a.arff").write_text(text, "utf-8")
    return read(tmp_path / "a.arff", ReadOptions(**options))


def test_arff(tmp_path):
    reading = arff(tmp_path, ARFF)
    assert reading.table.names == ("the sky", "count", "walk")
    assert reading.table.variables[0].values == ("clear", "a few, clouds", "it's wet", "Clear")
    expected = {"clear 1 yes": 3, "a few, clouds 2 no": 1, " 1 no": 1, "clear 2 yes": 0.5, "clear 0 no": 1}
    assert cells(reading) == expected
    assert reading.question == AskedRow("walk", (("the sky", "clear"), ("count", "2")))
    records = read_records(tmp_path / "a.arff")
    assert [cells[records.lines.tolist().index(10)] for cells in records.columns.values()] == [
        "a few, clouds",
        "2",
        "50% {sure}",
        "no",
    ]
    source = read_cells(tmp_path / "a.arff")
    assert (source.text_columns, source.nominal_columns) == ((2,), (0, 3))


def test_an_attributes_weight_is_ignored(tmp_path):
    kinds = {"a": "{x,y} {0.5}", "b": "numeric {2}", "c": "{1} {0}", "d": "{7}", "e": "date yyyy {3}"}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    reading = arff(tmp_path, f"{header}@data\nx,1,1,7,2020\ny,2,1,7,2020\n")
    assert cells(reading) == {"x 1 1 7 2020": 1, "y 2 1 7 2020": 1}
    assert reading.notices[0].text.startswith("Ignored the weight given to “a”, “b”, “c” and “e”")


def test_a_quoted_question_mark_is_a_value_in_arff(tmp_path):
    reading = arff(tmp_path, "@attribute mark {'?',k}\n@attribute c {x,y}\n@data\n'?',x\nk,y\n?,y\n")
    assert cells(reading) == {"? x": 1, "k y": 1, " y": 1}


def test_weighted_arff_rows_are_still_records(tmp_path):
    rows = "".join(f"{i * 1.5},{{{9 if i < 10 else 1}}}\n" for i in range(100))
    reading = arff(tmp_path, f"@attribute mass real\n@data\n{rows}", bins=[("mass", 2)])
    assert (reading.columns[0].edges, reading.table.total) == ((20,), 180)
    assert arff(tmp_path, f"@attribute mass real\n@data\n{rows}").columns[0].role is ColumnRole.BINNED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("clear,1,hi,yes", "foggy,1,hi,yes", "line 9, “foggy” is not among the declared values of “the sky”"),
        ("clear,1,hi,yes", "clear,one,hi,yes", "line 9, “one” is not a number"),
        ("clear,1,hi,yes", "clear,1,yes", "line 9, the row has 3 values for 4 attributes"),
        ("clear,1,hi,yes", "clear,1,'hi,yes", "line 9, a quotation mark is never closed"),
        ("{3}", "{-3}", "line 9.*negative"),
        ("{1 2, 3 yes}", "{1 2, 4 yes}", "line 13, “4” is not an attribute's number"),
        ("note string", "note relational", "line 6, “note” is of type “relational”"),
        ("{no,yes}", "{no,yes", "line 7.*closing brace"),
        ("@data", "", "line 9, an ARFF file needs @attribute"),
    ],
)
def test_arff_errors_name_the_line(tmp_path, old, new, message):
    with pytest.raises(ReadError, match=message):
        arff(tmp_path, ARFF.replace(old, new))


def test_too_many_sparse_cells_are_refused(tmp_path):
    header = "".join(f"@attribute a{i} numeric\n" for i in range(5_000))
    with pytest.raises(LimitError, match="fewer rows or attributes"):
        arff(tmp_path, header + "@data\n" + "{}\n" * 50_000)


# gzip


def test_gzip(tmp_path, monkeypatch):
    (table := tmp_path / "a.CSV.GZ").write_bytes(gzip.compress("Ciel;Count\nété;1,5\n".encode("cp1252")))
    assert cells(read(table, ReadOptions(encoding="cp1252"))) == {"été": 1.5}
    (tmp_path / "a.arff.gz").write_bytes(gzip.compress(ARFF.encode()))
    assert read(tmp_path / "a.arff.gz").table.same_as(arff(tmp_path, ARFF).table)
    assert read_text(tmp_path / "a.arff.gz", None) == ARFF
    table.write_bytes(gzip.compress(b"A,B\n" + b"x,y\n" * 100_000))
    monkeypatch.setattr(limits, "GZIP_BYTES", 300_000)
    with pytest.raises(LimitError, match="unpacked"):
        read(table)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv.gz", b"A,B\nx,y\n", "not a gzip file"),
        ("a.csv.gz", gzip.compress(b"A,B\nx,y\n", mtime=0)[:-9], "damaged"),
        ("a.xlsx.gz", gzip.compress(b"PK", mtime=0), "Unpack"),
        ("a.sav", b"A,B\n", "not an SPSS file"),
        ("a.dta", b"A,B\n", "not a Stata file"),
        ("a.ods", b"A,B\n", "not a workbook"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ReadError, match=message):
        read(tmp_path / name)


# SPSS and Stata

SURVEY = pd.DataFrame({"size": [3.0, 1, 9, 7] * 10, "age": [*range(20, 59), 99], "town": ["Ayr", "Été"] * 20})
LABELS = {"size": {1: "small", 2: "medium", 3: "large", 9: "refused"}, "age": {99: "unknown"}}


def write_sav(path):
    pyreadstat.write_sav(
        SURVEY, str(path), variable_value_labels=LABELS, missing_ranges={"size": [9]}, row_compress=True
    )


def write_dta(path):
    SURVEY.astype({"size": "int8"}).to_stata(path, write_index=False, value_labels=LABELS, version=118)


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "write", "last"), [(".sav", write_sav, "(blank)"), (".dta", write_dta, "refused")])
def test_value_labels(tmp_path, monkeypatch, ending, write, last):
    write(path := tmp_path / f"é{ending}")
    table = read(path, ReadOptions(missing_as_value=True)).table
    size, age, town = table.variables
    assert size.values == ("small", "medium", "large", "7", last)
    assert (age.values, town.values) == (("<30", "30 to <40", "40 to <50", "≥50", "unknown"), ("Ayr", "Été"))
    assert table.tally(0).tolist() == [[10, 0, 10, 10, 10]]
    monkeypatch.setattr(limits, "LOADED_CELLS", 100)
    with pytest.raises(LimitError, match="cells"):
        read(path)


@pytest.mark.slow
def test_stata_columns_with_gaps_and_32_bit_numbers(tmp_path):
    frame = pd.DataFrame(
        {
            "month": pd.array([10, 2, None, 1], "Int8"),
            "grade": np.float32([2.8, 2.7, 3.3, np.nan]),
            "dose": np.float32([2.8, 1, 0.1, np.nan]),
        }
    )
    labels = {"month": {1: "Jan", 2: "Feb", 3: "Mar", 10: "Oct"}, "dose": {1: "full"}}
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels)
    table = read(tmp_path / "a.dta", ReadOptions(bins=[("grade", (2.8, 3.3))])).table
    assert table.variables[0].values == ("Jan", "Feb", "Mar", "Oct")
    assert table.tally(1).tolist() == [[1, 1, 1]]
    assert table.variables[2].values == ("0.1", "full", "2.8")


def test_statas_labelled_missing_codes_are_blanks(tmp_path):
    frame = pd.DataFrame({"q": [0, 1, "a"]}, dtype=object)
    labels = {"q": {0: "yes", 1: "no", "a": "refused", "b": "absent"}}
    pyreadstat.write_dta(
        frame, str(tmp_path / "a.dta"), variable_value_labels=labels, missing_user_values={"q": ["a", "b"]}
    )
    assert read(tmp_path / "a.dta").table.variables[0].values == ("yes", "no")


@pytest.mark.slow
def test_spss_columns_with_gaps(tmp_path):
    frame = pd.DataFrame({"month": [10, 2, None, 98], "grade": [2.8, 2.7, 3.3, None], "sex": ["m", "f", "x", ""]})
    labels = {"month": {2: "Feb", 10: "Oct", 98: "refused"}, "sex": {"f": "woman", "m": "man", "x": "refused"}}
    missing = {"month": [{"lo": 90, "hi": 99}], "sex": ["x"]}
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels=labels, missing_ranges=missing)
    table = read(tmp_path / "a.sav", ReadOptions(bins=[("grade", (2.8, 3.3))])).table
    assert table.variables[0].values == ("Feb", "Oct")
    assert table.tally(1).tolist() == [[1, 1, 1]]
    assert table.variables[2].values == ("woman", "man")


# Damage


def damaged(data, chance):
    """The bytes with a few changed, removed or repeated, or cut short."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) or 1)
        end = start + chance.randint(1, 8)
        match chance.randrange(8):
            case 0:
                del data[start:]
            case 1:
                del data[start:end]
            case 2:
                data[start:start] = data[start:end]
            case _:
                data[start : start + 1] = bytes([chance.choice([*b"\0\1\x7f\xff9{},'\"? \n", chance.randrange(256)])])
    return bytes(data)


def with_damaged_member(data, chance):
    """A sound archive, so that the damage reaches what parses its members."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([name for name in members if "sheet" in name or "book" in name or "content" in name])
    write_archive(result := io.BytesIO(), members | {name: damaged(members[name], chance)})
    return result.getvalue()


SAVERS = {
    ending: lambda path, write=write: write(path, [*SHEET, ["fog", 2022, 1]]) for ending, write in WRITERS.items()
}
SAVERS |= {".sav": write_sav, ".dta": write_dta, ".arff": lambda path: path.write_text(ARFF)}
SAVERS[".csv.gz"] = lambda path: path.write_bytes(gzip.compress(b"A,Count\nx,1\ny,2\n" * 20, mtime=0))


@pytest.mark.slow
@pytest.mark.parametrize("ending", SAVERS)
def test_damaged_input_gives_a_table_or_an_input_error(tmp_path, ending):
    SAVERS[ending](path := tmp_path / f"a{ending}")
    # Reading SPSS or Stata starts a process, so they get few seeds. Seed 48 crashes ReadStat.
    seeds = range(45, 50) if ending in (".sav", ".dta") else range(100)
    sound, refused = path.read_bytes(), len(seeds)
    damage = with_damaged_member if zipfile.is_zipfile(path) else damaged
    for seed in seeds:
        path.write_bytes(damage(sound, random.Random(seed)))
        with suppress(InputError):
            sheet_names(path)
        with suppress(InputError):
            read(path)
            refused -= 1
    assert refused > len(seeds) // 10


def raising(error):
    def fail(*_arguments, **_keywords):
        raise error

    return fail


@pytest.mark.parametrize(
    ("place", "error"),
    [
        ("inspection.SheetFacts.reach", KeyError()),
        ("inspection.SheetFacts.reach", ValueError()),
        ("workbook._first_table", python_calamine.MergedCellsNotSupported()),
        ("workbook._first_table", DeprecationWarning()),
        ("workbook._first_table", MemoryError()),
        ("workbook._shown", TypeError()),
    ],
)
def test_a_fault_in_the_program_is_not_blamed_on_a_workbook(workbook, monkeypatch, place, error):
    monkeypatch.setattr(f"nbexplorer.io.cells.{place}", raising(error))
    with pytest.raises(type(error)) as raised:
        read(workbook(SHEET))
    assert raised.value is error


def test_a_crash_of_a_library_is_reported_as_one(tmp_path, monkeypatch):
    write_xlsx(tmp_path / "a.xlsx", SHEET)
    write_dta(tmp_path / "a.dta")
    panic = type("PanicException", (BaseException,), {})
    monkeypatch.setattr("nbexplorer.io.cells.workbook._first_table", raising(panic()))
    (tmp_path / "pyreadstat.py").write_text("import os; os._exit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    for name in ("a.xlsx", "a.dta"):
        with pytest.raises(ReadError, match=f"library that reads “{name}” crashed"):
            read(tmp_path / name)


@pytest.mark.slow
def test_a_date_that_no_calendar_has_is_named(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"day": [1e13]}), str(tmp_path / "a.sav"), variable_format={"day": "DATE11"})
    with pytest.raises(ReadError, match="a date lies outside"):
        read(tmp_path / "a.sav")


def test_a_fault_in_the_program_is_not_blamed_on_a_stata_file(tmp_path, monkeypatch):
    write_dta(tmp_path / "a.dta")
    (tmp_path / "pyreadstat.py").write_text("raise ImportError('badly installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(RuntimeError, match="badly installed"):
        read(tmp_path / "a.dta")


def test_a_fault_in_the_program_is_not_blamed_on_a_text_or_a_frame(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("A,B\nx,y\n")
    monkeypatch.setattr("nbexplorer.io.tables.builder.tally", lambda *_: "é".encode("ascii"))
    with pytest.raises(UnicodeEncodeError):
        read(tmp_path / "a.csv")
    monkeypatch.setattr("nbexplorer.io.cells.frames.cell_text", raising(TypeError()))
    with pytest.raises(TypeError):
        read(SURVEY)
