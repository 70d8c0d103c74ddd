"""Worked solutions and tables as HTML, for notebooks. It needs no script or style sheet, and has no colours."""

from collections.abc import Container, Iterable, Sequence
from html import escape
from itertools import pairwise

from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Sigma,
    Sign,
    Solution,
    Token,
    WorkedTable,
    is_zero,
    parts,
    space_before,
)
from nbexplorer.present import bidi

# Jupyter would otherwise typeset whatever stands between two dollar signs in users' text.
_BLOCK = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
_FRACTION = (
    '<span style="display:inline-block;vertical-align:middle;text-align:center;line-height:1.3;margin:.15em 0">'
    '<span style="display:block;border-bottom:1px solid;padding:0 .2em">{}</span>'
    '<span style="display:block;padding:0 .2em">{}</span></span>'
)
_LINE = '<div style="margin:.4em 0">{}</div>'
_EQUATION = '<div style="margin:.4em 0;padding-left:2em;text-indent:-2em">{}</div>'
_KEPT_TOGETHER = '<span style="display:inline-block;text-indent:0">{}</span>'  # unless it is longer than a line
_THE_ZERO = '<span style="display:inline-block;border:1px solid;padding:.15em">{}</span>'


def block(pieces: Iterable[str]) -> str:
    return _BLOCK.format("".join(pieces))


def paragraph(text: str, opening: str = "") -> str:
    """Return the text after an `opening` in bold, or nothing if there is neither."""
    bold = f"<b>{_text(opening)}</b>" if opening else ""
    return _LINE.format(bold + _text(text)) if text or opening else ""


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], to_the_right: Sequence[bool]) -> str:
    def row(cells: Sequence[Cell], tag: str) -> str:
        texts = (_text(cell) if isinstance(cell, str) else _equation(cell) for cell in cells)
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
            else _EQUATION.format(_equation(line, solution.undefined))
            for line in step.lines
        ]
        steps.append(f"<li>{_text(step.rule)}{''.join(lines)}{paragraph(step.note)}</li>")
    title = paragraph(f", by the {solution.model} model", opening=solution.question)
    return block([title, paragraph(solution.rule), "<ol>", *steps, "</ol>", paragraph("", opening=solution.verdict)])


def _equation(tokens: Equation, mark_zeros: bool = False) -> str:
    """As in the window, a line breaks before an equals sign if it can, and otherwise before another sign."""

    def term(part: Equation) -> str:
        words = [_THE_ZERO.format(_token(each)) if mark_zeros and is_zero(each) else _token(each) for each in part]
        return _KEPT_TOGETHER.format("".join(space_before(part, at) + word for at, word in enumerate(words)))

    def side(part: Equation) -> str:
        terms = _split(part, before=(Sign.TIMES, Sign.OVER, Sign.PLUS, Sign.MINUS))
        return term(part) if len(terms) == 1 else _KEPT_TOGETHER.format(" ".join(map(term, terms)))

    return " ".join(map(side, _split(tokens, before=(Sign.EQUALS, Sign.ABOUT))))


def _split(tokens: Equation, before: Container[Token]) -> list[Equation]:
    starts = [at for at, token in enumerate(tokens) if at == 0 or (isinstance(token, Sign) and token in before)]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _token(token: Token) -> str:
    if isinstance(token, Sigma):
        return f"Σ<sub>{_text(token.variable)}</sub>"
    texts = list(map(_text, parts(token)))
    return _FRACTION.format(*texts) if len(texts) > 1 else texts[0]


def _text(words: str) -> str:
    return escape(bidi.for_display(words))
