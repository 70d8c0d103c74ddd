"""The LaTeX is checked as text, against what the article class has room for, so that no test needs TeX."""

import re
from fractions import Fraction

import pytest

from nbexplorer.core.explain.solution import Number, Sign, Solution, Step, Symbol, WorkedFraction
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.io import export
from nbexplorer.io.export import latex, markup, solutions
from nbexplorer.present.sheet import Column, Kind, Sheet

DIGITS_ACROSS = 81  # 345 pt, at 4.25 pt for a digit or an average letter of \footnotesize
LINES_DOWN = 43  # 550 pt, at 12.65 pt


def tables(*columns):
    """Return each tabular as its heading lines and its body lines, each a list of cells."""
    source = export.as_text(Sheet("Title", columns), ".tex")
    found = []
    for inside in re.findall(r"\\begin\{tabular\}.*?\n(.*?)\\end\{tabular\}", source, re.S):
        _, headings, body, _ = inside.replace("\\enspace ", "").split("\\hline\n")
        found.append([[line.removesuffix(" \\\\").split(" & ") for line in x.splitlines()] for x in (headings, body)])
    return found


def assert_fits_the_page(found):
    for headings, body in found:
        columns = list(zip(*headings, *body, strict=True))
        assert sum(max(map(len, column)) + 2 for column in columns) <= DIGITS_ACROSS
        assert len(headings) + len(body) < LINES_DOWN


def test_numbers_are_rounded_as_on_screen():
    probabilities = [Fraction(1, 3), Fraction(1, 7 * 10**400), 1 - Fraction(1, 10**12), "undefined"]
    ((_, body),) = tables(
        Column("P", probabilities, Kind.PROBABILITY),
        Column("Log", [-1234.5678, float("-inf"), 2 / 3, 0.0], Kind.NUMBER),
        Column("Share", [12.345] * 4, Kind.PERCENT),
    )
    assert body == [
        ["0.3333", "$-1{,}234.6$", r"12.3\%"],
        [r"$1.43 \times 10^{-401}$", r"$-\infty$", r"12.3\%"],
        [r"$1 - 1 \times 10^{-12}$", "0.6667", r"12.3\%"],
        ["undefined", "0", r"12.3\%"],
    ]


def test_a_wide_and_long_table_is_set_in_pages_that_hold_every_cell_once():
    rows = range(1, 101)
    columns = [Column(f"Col{column}", [f"{row}x{column}" for row in rows]) for column in range(30)]
    found = tables(*columns)
    assert_fits_the_page(found)
    placed = []
    for (headings,), body in found:
        assert headings[0] == "Row"
        for number, *cells in body:
            assert cells == [f"{number}x{heading.removeprefix('Col')}" for heading in headings[1:]]
            placed += cells
    assert sorted(placed) == sorted(cell for column in columns for cell in column.cells)


@pytest.mark.parametrize("text", ["some words " * 600, "x" * 500], ids=["words", "one word"])
def test_long_text_wraps_and_loses_nothing(text):
    found = tables(Column("Label", ["ham"]), Column("Text", [text]))
    assert_fits_the_page(found)
    assert "".join(line[1] for _, body in found for line in body).replace(" ", "") == text.replace(" ", "")


def test_a_row_of_several_lines_is_not_split_between_pages():
    found = tables(Column("Label", ["ham"] * 30), Column("Text", ["a\nb\nc\nd\ne"] * 30))
    assert len(found) > 1
    assert all(body[0] == ["ham", "a"] for _, body in found)


def test_a_line_break_starts_a_line_of_the_table():
    ((_, body),) = tables(Column("Label", ["ham"]), Column("Text", ["one\r\n\r\n[two]\x00"]))
    assert body == [["ham", "one"], ["", ""], ["", "{[}two{]} "]]


def test_a_table_without_rows_keeps_its_headings():
    assert tables(Column("Label", [])) == [[[["Label"]], []]]


@pytest.mark.parametrize(("text", "needs_font"), [("Zürich ≥ α", False), ("дождь", True), ("ząb", True), ("雨", True)])
def test_the_advice_on_fonts_comes_only_when_it_is_needed(text, needs_font):
    source = export.as_text(Sheet("Title", [Column("Name", [text])]), ".tex")
    assert ("fontspec" in source) == needs_font


def test_a_greek_word_stays_a_word_and_a_lone_letter_is_a_symbol():
    assert markup.latex("βέβαια, + αm") == r"βέβαια, + \ensuremath{\alpha}m"


def test_each_hebrew_name_runs_right_to_left_by_itself():
    source = export.as_text(Sheet("Title", [Column("Entry", ["P(חם מאוד | קר)"])]), ".tex")
    assert re.findall(r"beginR\\endcsname\{\}(.*?)\\csname endR", source) == ["חם מאוד", "קר"]
    assert r"\TeXXeTstate=1" in source
    assert "arabicfont" not in source
    assert "arabicfont" in markup.latex("نعم")


@pytest.mark.parametrize(("factors", "lines"), [(2, 1), (40, 3)])
def test_a_long_equation_breaks_before_each_equals_sign(factors, lines):
    half = WorkedFraction(Estimate(Fraction(1), Fraction(2)))
    product = [half, *[Sign.TIMES, half] * (factors - 1)]
    equation = (Symbol("P(A)"), Sign.EQUALS, *product, Sign.EQUALS, Number(Fraction(1, 4)))
    source = solutions.as_latex(Solution("P(A)", "Joint", (Step("Multiply", (equation,)),)))
    printed = [line for line in source.splitlines() if line.endswith(r"\par}") and "textbf" not in line]
    assert len(printed) == lines
    assert all(r"\quad $=$" in line for line in printed[1:])


def test_a_table_of_draws_breaks_between_intervals_and_not_within_one():
    intervals = ["1st [0, 0.08188)", "2nd [0.08188, 0.194)", "3rd [0.194, 0.5483)", "Crew [0.5483, 1)"]
    row = ["P(Class | Survived=No)", ", ".join(intervals), "0.2697", "3rd"]
    source = latex.table_in_a_list(["Draw from", "Intervals", "Number", "Value"], [row])
    assert [text for text in [row[0], *intervals] if markup.latex(text) not in source] == []
