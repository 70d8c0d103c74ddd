import re
import stat
import sys
import zipfile
from fractions import Fraction

import pytest
from python_calamine import CalamineWorkbook

from nbexplorer.cli import main
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.io import export, files, project
from nbexplorer.io.tables import read
from nbexplorer.present import listings
from nbexplorer.present.documents import corpus_sheet
from nbexplorer.present.sheet import Column, Sheet
from tests.tables import random_table, rows_of, sample, table_of

AWKWARD = table_of(
    ["<b>", "R&D"], [(("50%_a", "=1+1"), Fraction(1, 10)), (("a|b\\", "-x"), Fraction(1, 3)), (("-1", "[x]"), 10**20)]
)


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_exported_counts_read_back_as_the_same_table(tmp_path, ending):
    export.save(export.counts_sheet(AWKWARD), path := tmp_path / f"counts{ending}")
    table = read(path).table
    assert (table.names, rows_of(table)) == (AWKWARD.names, rows_of(AWKWARD))


def test_no_text_becomes_a_formula(tmp_path):
    sheet = export.counts_sheet(AWKWARD)
    assert export.as_text(sheet, ".csv").splitlines()[1:] == ["50%_a,'=1+1,0.1", "a|b\\,'-x,1/3", f"-1,[x],{10**20}"]
    export.save(sheet, path := tmp_path / "counts.xlsx")
    with zipfile.ZipFile(path) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[1] == [
        "50%_a",
        "=1+1",
        0.1,
    ]


def test_latex_and_markdown_escape_what_they_must():
    sheet = export.counts_sheet(AWKWARD)
    latex, markdown = export.as_text(sheet, ".tex"), export.as_text(sheet, ".md")
    assert r"\textless{}b\textgreater{} & R\&D" in latex
    assert r"50\%\_a & =1+1 & 0.1 \\" in latex
    assert r"a\textbar{}b\textbackslash{} &" in latex
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()[2:]} == {4}
    assert r"| \<b\> | R\&D |" in markdown


def test_a_csv_file_tells_excel_its_encoding_and_guards_its_headings(tmp_path):
    export.save(Sheet("Title", [Column("=A1", ["é"])]), path := tmp_path / "a.csv")
    assert path.read_bytes() == "\ufeff'=A1\né\n".encode()


def sheet_of_texts(*texts):
    return corpus_sheet(Corpus(("ham",) * len(texts), texts))


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\u2028"])
def test_a_line_break_stays_inside_its_markdown_row(line_break):
    lines = export.as_text(sheet_of_texts(f"one{line_break}two"), ".md").splitlines()
    assert lines[2:] == ["| Label | Text |", "|:--|:--|", "| ham | one<br>two |"]


def test_excel_gets_each_cell_whole(tmp_path):
    texts = ("a" * 32_767, "<r>not & XML</r>", " two\r\nlines\t", "bell\x07", "_x0041_", "#1 🎁")
    export.save(sheet_of_texts(*texts), path := tmp_path / "corpus.xlsx")
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1:] == [["ham", text] for text in texts]


@pytest.mark.parametrize("text", ["a" * 32_768, "🎁" * 16_384], ids=["letters", "emoji"])
def test_a_cell_too_long_for_excel_is_refused_and_not_cut(tmp_path, text):
    sheet = sheet_of_texts("short", text)
    with pytest.raises(LimitError, match=r"32,768 characters in row 2.*CSV"):
        export.save(sheet, tmp_path / "corpus.xlsx")
    with pytest.raises(LimitError):
        export.as_text(sheet, ".xlsx")
    assert not list(tmp_path.iterdir())


def test_too_many_columns_for_excel_are_refused(tmp_path):
    sheet = Sheet("Wide", [Column(f"C{number}", ["x"]) for number in range(16_385)])
    with pytest.raises(LimitError, match="columns for Excel"):
        export.save(sheet, tmp_path / "wide.xlsx")


def test_no_command_writes_over_what_it_reads(tmp_path, capsys):
    (table := tmp_path / "table.csv").write_text("A,B,Count\nx,y,1\nz,w,2\n")
    (link := tmp_path / "link.csv").hardlink_to(table)
    project.save(project.Project(Study.of(sample("die"))), work := tmp_path / "work.nbx")
    disguised = tmp_path / "work.csv"
    (disguised.hardlink_to if sys.platform == "win32" else disguised.symlink_to)(work)
    for label in ("ham", "spam"):
        (folder := tmp_path / "corpus" / label).mkdir(parents=True)
        (document := folder / "one.md").write_text(f"some {label}")
    for *command, target in (
        ("export", table, "fit", link),
        ("export", work, "counts", disguised),
        ("score", work, table, table),
        ("classify", folder.parent, "some", document),
    ):
        before = target.read_bytes()
        assert main([*map(str, command), "-o", str(target)]) == 1
        assert "being read" in capsys.readouterr().err
        assert target.read_bytes() == before
    (beside := folder.parent / "predictions.csv").touch()
    files.check_target(beside, folder.parent)  # which is no document, so a second run may replace it


def test_full_precision_even_past_the_range_of_floats():
    rows = export.as_text(listings.distribution(fit(sample("spam"), Settings())), ".csv").splitlines()
    assert rows[4] == f"Y,N,N,0,0,0.077168,{49 / 5300!r}"
    wide = table_of([f"F{i}" for i in range(1200)], [("a" * 1200, 1), ("b" * 1200, 1)])
    models = fit(wide, Settings(joint_alpha=Fraction(1, 7)))
    assert "5.8077137562175032e-362" in export.as_text(listings.observed(models), ".csv")
    assert "e+360" in export.as_text(listings.parameters([models["joint"]]), ".json")


def test_too_long_a_table_is_refused_and_not_cut(monkeypatch):
    monkeypatch.setattr(limits, "CONFIGURATIONS", 20)
    models = fit(random_table(variables=9, rows=100), Settings())
    for table in (lambda each: listings.parameters(each.values()), listings.observed, listings.distribution):
        with pytest.raises(LimitError):
            table(models)


def test_a_write_that_fails_part_way_changes_nothing(tmp_path):
    (path := tmp_path / "old.csv").write_text("old")

    def write():
        with files.replacing(path) as stream:
            stream.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="No space"):
        write()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions, and a link takes an administrator")
def test_saving_keeps_a_link_and_the_files_permissions(tmp_path):
    (real := tmp_path / "real.csv").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link.csv").symlink_to(real)
    export.save(export.counts_sheet(sample("die")), link)
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode), read(real).table.total) == (True, 0o640, 6)


@pytest.mark.parametrize("beta", [0, Fraction(1, 3)])
def test_the_parameters_of_a_large_joint_are_its_entries(beta):
    joint = fit(random_table(variables=11, rows=60), Settings(joint_alpha=Fraction(beta)))["joint"]
    assert not joint.lists_every_cell
    frame, entries = export.to_frame(listings.parameters([joint])), list(joint.entries())
    spelled = [[joint.schema.variables[at].values[code] for at, (code,) in each.event.items()] for each in entries]
    assert frame["value"].tolist() == ["each configuration not listed", *map(", ".join, spelled[1:])]
    assert frame["count"].tolist() == [float(each.count) for each in entries]
    assert frame["probability"].tolist() == [float(each.value) for each in entries]
