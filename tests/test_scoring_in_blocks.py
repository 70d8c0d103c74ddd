"""The command scores a file block by block, and gives what scoring all of it at once does."""

import io
from dataclasses import replace
from fractions import Fraction

import pytest
from python_calamine import load_workbook

from nbexplorer.cli import main
from nbexplorer.core.models import Settings
from nbexplorer.core.study.state import Study
from nbexplorer.io import export, new_records
from nbexplorer.io.cells import arrow, delimited, splitting
from nbexplorer.io.scoring import Scorer, score
from nbexplorer.io.tables import Pasted, ReadOptions, read

TABLE = "Sky,Size,Play\nsun,1,y\nsun,2,y\nrain,3,n\nrain,2,y\nfog,3,n\n"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(splitting, "SMALL", 100)
    monkeypatch.setattr(splitting, "BLOCK", 700)
    monkeypatch.setattr(delimited, "SAMPLE", 5)
    monkeypatch.setattr(arrow, "_FEW_TEXTS", 10)
    monkeypatch.setattr(new_records, "_BLOCK_CELLS", 300)


@pytest.fixture
def files(tmp_path):
    """A table, and records with ids, gaps, formulas, unseen values and a footnote."""
    skies, sizes = ["sun", "", "rain", "hail", '"=1,2"'], ["1", "2", "7", "NA", "3", "2.9", "x"]
    rows = (f"R{row},{skies[row % 5]},{sizes[row % 7]},{'yn?'[row % 3]}\n" for row in range(500))
    (tmp_path / "old.csv").write_text(TABLE)
    (tmp_path / "new.csv").write_text(f"Id,Sky,Size,Play\n{''.join(rows)}\nSource: the weather office\n")
    return tmp_path / "old.csv", tmp_path / "new.csv"


def contents(path):
    if path.suffix != ".xlsx":
        return path.read_bytes()
    return load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


@pytest.mark.parametrize(
    ("ending", "flags"),
    [
        (".csv", ["--where", "Size < 3"]),
        (".csv", ["--reasons", "2", "--learn", "tan", "--alpha", "1"]),
        (".json", []),
        (".md", []),
        pytest.param(".xlsx", [], marks=pytest.mark.slow),
    ],
)
def test_blocks_give_the_same_file_and_notices(files, ending, flags, monkeypatch, capsys):
    in_blocks, whole = (files[0].with_name(name + ending) for name in ("blocks", "whole"))
    assert main(["score", *map(str, files), "--records", *flags, "-o", str(in_blocks)]) == 0
    notices = capsys.readouterr().err
    assert "Skipped Sky in" in notices
    assert "Left out the note" in notices
    assert "Counted Size as the nearest value in the table in 143 records" in notices
    monkeypatch.setattr(new_records, "_BLOCK_CELLS", 10**9)
    assert main(["score", *map(str, files), "--records", *flags, "-o", str(whole)]) == 0
    assert (contents(in_blocks), notices) == (contents(whole), capsys.readouterr().err)


def test_a_fault_far_into_the_records_leaves_the_old_output(files, capsys):
    files[1].write_text("Sky,Size\n" + "sun,1\n" * 2000 + "sun,1,2\n" + "sun,1\n" * 5)
    (out := files[0].with_name("out.csv")).write_text("old")
    assert main(["score", *map(str, files), "--records", "-o", str(out)]) == 1
    assert "line 2002 has 3 cells" in capsys.readouterr().err
    assert out.read_text() == "old"
    assert set(out.parent.iterdir()) == {*files, out}


def study_of(text, **options):
    return Study(read(Pasted(text), ReadOptions(**options)).table, Settings("Play", Fraction(1)))


def renamed():
    study = study_of("A,Play\np,y\np,y\nq,n\n")
    return study.with_value_renamed(0, "q", "r").with_value_renamed(0, "p", "q")


def measured():
    return study_of("A,Play\n1,y\n2,y\n3000,n\n", bins=(("A", (100.0,)),))


def dated():
    return study_of("A,Play\n1/22/2020,y\n1/23/2020,y\n2/24/2020,n\n", dates=(("A", "month"),))


def by_month():
    return replace(dated(), settings=Settings("A_month", Fraction(1)))


def graded():
    return study_of("A,Play\n1,y\n2,y\n3,n\n", records=True)


@pytest.mark.parametrize(
    ("study", "doubtful", "telling"),
    [
        (renamed, "q", "r"),
        (measured, "1.234", "0,5"),
        (graded, "1,234", "2,5"),
        (dated, "1/2/2021", "25/1/2021"),
        (by_month, "1/2/2021", "25/1/2021"),
    ],
)
@pytest.mark.parametrize("order", [1, -1], ids=["told last", "told first"])
def test_one_row_settles_how_every_block_is_read(study, doubtful, telling, order, tmp_path):
    rows = [f"{doubtful}\ty\n"] * 1000 + [f"{telling}\ty\n"]
    (path := tmp_path / "new.tsv").write_text("A\tPlay\n" + "".join(rows[::order]))
    models, options = study().models, ReadOptions(header=True)
    scorer, text = Scorer(models, reasons=0), io.StringIO()
    first, *more = map(scorer.sheet, new_records.new_records_in_blocks(models, path, options))
    assert max(map(len, [first, *more])) < 500
    export.write(first, ".csv", text, more)
    whole, notices = score(models, path, options)
    assert (scorer.notices, scorer.note) == (notices, whole.note)
    assert text.getvalue() == export.as_text(whole, ".csv")


def test_a_number_that_the_table_lacks_has_the_decimal_mark_of_its_column():
    records = Pasted("A\tPlay\n2,0\ty\n3,0\ty\n1,234\ty\n2.9\ty\n")
    _, notices = score(graded().models, records, ReadOptions(header=True))
    assert notices[-1] == "Counted A as the nearest value in the table in 2 records: 1,234 as 1 and 2.9 as 3."
