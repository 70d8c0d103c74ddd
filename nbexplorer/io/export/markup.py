"""Users' text as Markdown or LaTeX that prints just that text."""

import re
import unicodedata

LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")

_LATEX_TEXT = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # these would be options to a preceding \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
}
# LaTeX's own fonts have these only as mathematics.
_LATEX_SIGNS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "−": "-",
    "∞": r"\infty",
    "∈": r"\in",
    "→": r"\to",
    "←": r"\leftarrow",
    "√": r"\surd",
    "ᵢ": "{}_i",
    "ₜ": "{}_t",
    **{sign: f"{{}}_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_LATEX_GREEK = {
    "α": r"\alpha",
    "β": r"\beta",
    "η": r"\eta",
    "λ": r"\lambda",
    "Θ": r"\Theta",
    "χ": r"\chi",
    "Π": r"\Pi",
    "Σ": r"\Sigma",
}
_LATEX = str.maketrans(_LATEX_TEXT | {sign: f"\\ensuremath{{{name}}}" for sign, name in _LATEX_SIGNS.items()})
_GREEK = "[\u0370-\u03ff\u1f00-\u1fff]"
_GREEK_SYMBOLS = re.compile(f"(?<!{_GREEK})[{''.join(_LATEX_GREEK)}]+(?!{_GREEK})")  # not part of a Greek word
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")  # mostly marks of direction
# Anything past Latin letters and common punctuation, and the few of those that pdfLaTeX refuses.
_NEEDS_FONT = re.compile("[^\x00-\u017f–—‘’“”…€•]|[«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ]")
_HEBREW_OR_ARABIC = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_ARABIC = re.compile("[\u0600-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
_RIGHT_TO_LEFT = re.compile(f"{_HEBREW_OR_ARABIC}+(?: +{_HEBREW_OR_ARABIC}+)*")
_ALLOW_RIGHT_TO_LEFT = "\\ifdefined\\TeXXeTstate\\TeXXeTstate=1\\fi\n"
_FONT_ADVICE = (
    "% This has characters that LaTeX's own fonts lack. Compile it with XeLaTeX, and choose a font that has them:\n"
    "% \\usepackage{fontspec} \\setmainfont{DejaVu Serif}[Scale=0.85]\n"
)
_ARABIC_ADVICE = "% \\newfontfamily\\arabicfont{DejaVu Sans}[Script=Arabic, Scale=0.85]\n"


def latex(text: str) -> str:
    """Return LaTeX that prints the text as one paragraph."""
    text = unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text))).translate(_LATEX)
    text = _GREEK_SYMBOLS.sub(_as_symbols, text)
    text = _RIGHT_TO_LEFT.sub(_right_to_left, text)
    return re.sub(r"([-',])(?=\1)", r"\1{}", text)  # doubled, these would be joined into a dash or a quote


def _as_symbols(letters: re.Match[str]) -> str:
    return "".join(f"\\ensuremath{{{_LATEX_GREEK[letter]}}}" for letter in letters[0])


def _right_to_left(words: re.Match[str]) -> str:
    r"""A Hebrew or Arabic name, running right to left in a formula that runs left to right.

    Commands are named through \csname, so that one that is not defined does nothing.
    """
    font = r"\csname arabicfont\endcsname" if _ARABIC.match(words[0]) else ""
    return rf"{{{font}\csname beginR\endcsname{{}}{words[0]}\csname endR\endcsname}}"


def latex_number(text: str) -> str:
    """Return LaTeX for a number as the screen shows it, such as "−1,024", "2.5e-7" or "12.5%"."""
    formula = text.replace("−", "-").replace("∞", r"\infty").replace("%", r"\%")
    formula = re.sub(r"e\+?(-?\d+)", lambda power: f" \\times 10^{{{int(power[1])}}}", formula)
    if "-" in formula or "^" in formula or "∞" in text:
        return "$" + formula.replace(",", "{,}") + "$"
    return formula


def with_script_support(source: str) -> str:
    """Return the LaTeX under what its scripts need: a comment on fonts, and a switch for writing right to left."""
    if _RIGHT_TO_LEFT.search(source):
        source = _ALLOW_RIGHT_TO_LEFT + source
    if _ARABIC.search(source):
        source = _ARABIC_ADVICE + source
    if _NEEDS_FONT.search(source):
        source = _FONT_ADVICE + source
    return source


def printed_width(text: str) -> float:
    """Return about how many ems wide LaTeX prints the text, erring on the wide side."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in " .,:;'!|()[]fijlt":
        return 0.36
    if character in "MW…—" or unicodedata.east_asian_width(character) in "WF":
        return 1.05
    if character.isupper() or character in "mw%&@#=+<>−≤≥≠≈":
        return 0.8
    return 0.52 if character.isascii() else 0.62


def markdown(text: str) -> str:
    """Return Markdown, all on one line, that prints the text."""
    escaped = re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)
    return LINE_BREAK.sub("<br>", escaped)
