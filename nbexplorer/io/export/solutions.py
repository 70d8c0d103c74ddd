"""A worked solution as plain text, Markdown or LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Callable

from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Gap,
    Sigma,
    Sign,
    Solution,
    Symbol,
    Token,
    WorkedTable,
    is_zero,
    parts,
    space_before,
)
from nbexplorer.io.export import latex, markup

_LATEX_SIGNS = {"·": r"\cdot", "×": r"\times", "−": "-", "÷": r"\div", "≈": r"\approx"}
_LINE_WIDTH = 33  # ems that an equation has in the article class, inside a list
_LONG_WORD = re.compile(r"\S{30,}")


def as_text(solution: Solution) -> str:
    lines = [f"{solution.question}, by the {solution.model} model", solution.rule]
    for number, step in enumerate(solution.steps, start=1):
        lines.append(f"{number}. {step.rule}")
        for line in step.lines:
            texts = text_table(line) if isinstance(line, WorkedTable) else [inline(line, solution.undefined)]
            lines += [f"   {text}" for text in texts]
        if step.note:
            lines.append(f"   {step.note}")
    return "\n".join(filter(None, [*lines, solution.verdict])) + "\n"


def as_markdown(solution: Solution) -> str:
    lines = [f"**{markup.markdown(solution.question)}**, by the {solution.model} model", ""]
    if solution.rule:
        lines += [markup.markdown(solution.rule), ""]
    for number, step in enumerate(solution.steps, start=1):
        lines.append(f"{number}. {markup.markdown(step.rule)}")
        for line in step.lines:
            if isinstance(line, WorkedTable):
                lines += ["", *(f"    {row}" for row in _markdown_table(line)), ""]
            else:
                lines.append(f"    - {markup.markdown(inline(line, solution.undefined))}")
        if step.note:
            lines.append(f"    - {markup.markdown(step.note)}")
    if solution.verdict:
        lines += ["", f"**{markup.markdown(solution.verdict)}**"]
    return "\n".join(lines) + "\n"


def as_latex(solution: Solution) -> str:
    """Return LaTeX that needs no package."""
    question = _latex_text(solution.question)
    lines = [
        f"{{\\raggedright\\noindent\\textbf{{{question}}}, by the {solution.model} model\\par}}",
        _latex_paragraph(solution.rule),
        r"\begin{enumerate}\raggedright\setlength{\lineskip}{3pt}",
    ]
    for step in solution.steps:
        lines.append(f"\\item {_latex_text(step.rule)}")
        for line in step.lines:
            if isinstance(line, WorkedTable):
                lines.append(latex.table_in_a_list(line.headings, _cell_texts(line)).rstrip())
            else:
                lines.append(_latex_equation(line, solution.undefined))
        if step.note:
            lines.append(f"\\par\\smallskip {_latex_text(step.note)}")
    lines += [r"\end{enumerate}", _latex_paragraph(solution.verdict)]
    return markup.with_script_support("\n".join(filter(None, lines)) + "\n")


FORMATS: dict[str, Callable[[Solution], str]] = {"Text": as_text, "Markdown": as_markdown, "LaTeX": as_latex}


def inline(tokens: Equation, mark_zeros: bool = False) -> str:
    """Return the equation on one line, with fractions as 25/47 or (25 + 1)/(47 + 1 × 2)."""
    words = []
    for at, token in enumerate(tokens):
        texts = parts(token)
        word = texts[0]
        if len(texts) > 1:
            word = "/".join(f"({text})" if " " in text else text for text in texts)
            if any(neighbour is Sign.OVER for neighbour in tokens[max(0, at - 1) : at + 2]):
                word = f"({word})"
        if mark_zeros and is_zero(token):
            word += " [the zero]"
        words.append(space_before(tokens, at) + word)
    return "".join(words)


def _cell_texts(table: WorkedTable) -> list[list[str]]:
    def text(cell: Cell) -> str:
        return " ".join(cell.splitlines()) if isinstance(cell, str) else inline(cell)

    return [list(map(text, row)) for row in table.rows]


def text_table(table: WorkedTable) -> list[str]:
    """Return the rows in columns, with a rule under the headings."""
    rows = [list(table.headings), *_cell_texts(table)]
    widths = [max(map(_terminal_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    to_the_right = [table.holds_numbers(column) for column in range(len(widths))]

    def padded(text: str, width: int, is_number: bool) -> str:
        padding = " " * (width - _terminal_width(text))
        return padding + text if is_number else text + padding

    return ["  ".join(map(padded, row, widths, to_the_right)).rstrip() for row in rows]


def _terminal_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _markdown_table(table: WorkedTable) -> list[str]:
    headings, *rows = ([markup.markdown(text) for text in row] for row in [table.headings, *_cell_texts(table)])
    alignments = ["--:" if table.holds_numbers(column) else "---" for column in range(len(headings))]
    return [f"| {' | '.join(row)} |" for row in [headings, alignments, *rows]]


def _latex_paragraph(text: str) -> str:
    return f"{{\\raggedright\\noindent {_latex_text(text)}\\par}}" if text else ""


def _latex_equation(tokens: Equation, mark_zeros: bool) -> str:
    """An equation that needs several lines gets one for each side, so that no line reads as a false equation.

    Each token is a formula of its own, so a side that is still too long breaks before a sign, and is indented.
    """
    is_long = sum(max(map(markup.printed_width, parts(token))) + 0.4 for token in tokens) > _LINE_WIDTH
    lines = [""]
    for token in tokens:
        if is_long and (token is Sign.EQUALS or token is Sign.ABOUT):
            lines.append(r"\quad ")
        lines[-1] += _latex_token(token, mark_zeros)
        lines[-1] += "~" if isinstance(token, Sign) else " "
    paragraphs = [f"{{\\leftskip=2.5em\\hspace*{{-2.5em}}{line.rstrip()}\\par}}" for line in lines]
    return "\\par\\smallskip\n" + "\n".join(paragraphs)


def _latex_token(token: Token, mark_zeros: bool) -> str:
    if isinstance(token, Sigma) and markup.printed_width(token.variable) < _LINE_WIDTH / 2:
        return f"$\\sum_{{\\mbox{{\\scriptsize {markup.latex(token.variable)}}}}}$"
    if isinstance(token, Symbol | Gap):
        if markup.printed_width(token.text) < _LINE_WIDTH * 2 / 3:
            return f"\\mbox{{{markup.latex(token.text)}}}"  # short enough to keep on one line
        return _latex_text(token.text)
    formulas = [_latex_formula(text) for text in parts(token)]
    formula = formulas[0]
    if len(formulas) > 1:
        formula = f"\\displaystyle\\frac{{{formulas[0]}}}{{{formulas[1]}}}"
    if mark_zeros and is_zero(token):
        return f"\\fbox{{${formula}$}}"
    return f"${formula}$"


def _latex_formula(text: str) -> str:
    for sign, command in _LATEX_SIGNS.items():
        text = text.replace(sign, f"{command} ")
    return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", text).strip()


def _latex_text(text: str) -> str:
    """Return the text as LaTeX in which a very long word may break across lines."""
    marker = "\ufffe"  # Unicode reserves this, so no text has it
    breakable = _LONG_WORD.sub(lambda word: marker.join(textwrap.wrap(word[0], 10)), text)
    return markup.latex(breakable).replace(marker, r"\allowbreak{}")
