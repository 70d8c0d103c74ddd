"""Worked solutions and tables as HTML, for notebooks. It needs no script or style sheet, and has no colours."""

from collections.abc import Iterable, Sequence
from html import escape

from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Solution,
    Token,
    WorkedTable,
    is_zero,
    parts,
    space_before,
)

# Jupyter would otherwise typeset whatever stands between two dollar signs in users' text.
_BLOCK = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
_FRACTION = (
    '<span style="display:inline-block;vertical-align:middle;text-align:center;line-height:1.3">'
    '<span style="display:block;border-bottom:1px solid;padding:0 .2em">{}</span>'
    '<span style="display:block;padding:0 .2em">{}</span></span>'
)
_LINE = '<div style="margin:.4em 0">{}</div>'
_THE_ZERO = '<span style="display:inline-block;border:1px solid;padding:.15em">{}</span>'


def block(pieces: Iterable[str]) -> str:
    return _BLOCK.format("".join(pieces))


def paragraph(text: str, opening: str = "") -> str:
    """Return the text after an `opening` in bold, or nothing if there is neither."""
    bold = f"<b>{escape(opening)}</b>" if opening else ""
    return _LINE.format(bold + escape(text)) if text or opening else ""


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], to_the_right: Sequence[bool]) -> str:
    def row(cells: Sequence[Cell], tag: str) -> str:
        texts = (escape(cell) if isinstance(cell, str) else _equation(cell) for cell in cells)
        sides = ("right" if is_right else "left" for is_right in to_the_right)
        tagged = (f'<{tag} style="text-align:{side}">{text}</{tag}>' for side, text in zip(sides, texts, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    return f'<table style="margin:.4em 0"><thead>{row(headings, "th")}</thead><tbody>{body}</tbody></table>'


def solution_html(solution: Solution) -> str:
    steps = []
    for step in solution.steps:
        lines = [
            table(line.headings, line.rows, [line.holds_numbers(at) for at in range(len(line.headings))])
            if isinstance(line, WorkedTable)
            else _LINE.format(_equation(line, solution.undefined))
            for line in step.lines
        ]
        steps.append(f"<li>{escape(step.rule)}{''.join(lines)}{paragraph(step.note)}</li>")
    title = paragraph(f", by the {solution.model} model", opening=solution.question)
    return block([title, paragraph(solution.rule), "<ol>", *steps, "</ol>", paragraph("", opening=solution.verdict)])


def _equation(tokens: Equation, mark_zeros: bool = False) -> str:
    words = []
    for at, token in enumerate(tokens):
        word = _THE_ZERO.format(_term(token)) if mark_zeros and is_zero(token) else _term(token)
        words.append(space_before(tokens, at) + word)
    return "".join(words)


def _term(token: Token) -> str:
    texts = list(map(escape, parts(token)))
    return _FRACTION.format(*texts) if len(texts) > 1 else texts[0]
