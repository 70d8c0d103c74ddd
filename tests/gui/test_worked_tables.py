"""A labelled table in a worked solution, through every renderer."""

from fractions import Fraction
from itertools import combinations

import pytest

from nbexplorer.core.explain.notation import Notation, written_in
from nbexplorer.core.explain.solution import Number, Sign, Solution, Step, WorkedFraction, WorkedTable, equation
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.gui.workspace.solution import typeset
from nbexplorer.io.export import solutions
from nbexplorer.present import lecture

HALF = Fraction(1, 2)
PRODUCT = equation([Number(HALF), Sign.TIMES, Number(HALF)], result=HALF / 2)
TABLE = WorkedTable.of(["R&D | 5%", "f₁"], [["<=50K", HALF], ["*x_1*", PRODUCT]])


def solution(*lines):
    return Solution("Q", "Network", tuple(Step("Sum", (line,)) for line in lines))


def pieces(shown, width):
    return [piece for row in typeset.lay_out(shown, width) for piece in row.pieces]


def test_each_format_keeps_users_text_as_text():
    assert solutions.as_text(solution(TABLE)).splitlines()[2:] == [
        "   R&D | 5%               f₁",
        "   --------  ---------------",
        "   <=50K                 1/2",
        "   *x_1*     1/2 · 1/2 = 1/4",
    ]
    markdown, latex = solutions.as_markdown(solution(TABLE)), solutions.as_latex(solution(TABLE))
    assert "\n\n    | R\\&D \\| 5% | f₁ |\n    | --- | --: |\n    | \\<=50K | 1/2 |\n    | \\*x\\_1\\* |" in markdown
    assert r"R\&D \textbar{} 5\% & f\ensuremath{{}_1} \\" in latex
    assert r"\textless{}=50K & 1/2 \\" in latex
    assert "XeLaTeX" not in latex


def test_a_table_follows_the_notation_folds_and_is_one_line_of_a_lecture():
    assert "0.5 · 0.5 = 0.25" in solutions.as_text(written_in(solution(TABLE), Notation.DECIMALS))
    long = solution(WorkedTable.of(["n", "p"], [[f"row {n}", HALF] for n in range(40)]))
    folded = solutions.as_text(long.folded())
    assert ["row 10" in folded, "row 11" in folded, "28 more rows" in folded, "row 39" in folded] == [1, 0, 1, 1]
    assert [len(stage.steps) for stage in lecture.stages(solution(TABLE, TABLE))] == [0, 1, 2]


@pytest.mark.parametrize(("width", "is_beside"), [(900, True), (260, False)])
def test_tables_stand_side_by_side_where_there_is_room(qapp, width, is_beside):
    first, second = (piece.rect for piece in pieces(solution(TABLE, TABLE), width) if piece.texts == ("<=50K",))
    assert (first.top() == second.top()) == is_beside


def test_a_wide_table_loses_nothing_and_stays_inside(qapp):
    headings = ["a long name for the variable of the rows " * 2, *(f"Value={n}" for n in range(9))]
    table = WorkedTable.of(headings, [["yes", *(Fraction(n + 100) for n in range(9))]])
    shown = pieces(solution(table), 400)
    assert {str(n + 100) for n in range(9)} <= {piece.texts[0] for piece in shown}
    assert max(piece.rect.right() for piece in shown) <= 400
    assert not any(a.rect.intersects(b.rect) for a, b in combinations(shown, 2))


def test_a_fraction_that_nobody_would_write_waits_for_fractions_to_be_chosen():
    long = solution(equation([Number(HALF)], result=Fraction(112471, 1198231570), decimal=True))
    assert "112471" not in solutions.as_text(long)
    assert "= 112471/1198231570" in solutions.as_text(written_in(long, Notation.FRACTIONS))


def test_weighted_counts_are_short_and_marked_as_rounded():
    weighted = WorkedFraction(Estimate(Fraction("123.4567891"), Fraction("246.9135782")))
    assert solutions.inline(equation([weighted], result=weighted.value)) == "123.46/246.91 ≈ 1/2"
