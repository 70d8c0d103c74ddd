"""Weka's ARFF: declared attributes, then rows that may be sparse or weighted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbexplorer.core.basics import budget, labels, limits
from nbexplorer.io.cells.content import Content, Declaration, Line, in_blocks
from nbexplorer.io.cells.numerals import is_number
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import Notice, ReadError
from nbexplorer.io.cells.streams import read_text

WEIGHT = "(weight)"
_BLOCK = 1_000_000  # cells
_NUMERIC = ("numeric", "real", "integer")
# A quoted text, a brace or comma, a comment, a bare word, or a quotation mark that is never closed.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{},]|%.*|[^\s{},%'"][^\s{},%]*|['"]""")
_NEEDS_TOKENS = re.compile(r"""[\s{}%'"]""")
_ENDS_IN_WEIGHT = re.compile(r"\{[ \t]*[^\s{},]++[ \t]*\}[ \t]*(%.*)?$", re.MULTILINE)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_SECONDS_PER_CELL = 0.13e-6  # even one that a sparse row leaves out


class _LineError(Exception):
    """What is wrong with a line, for a message that adds the line's number."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # nominal, numeric, string or date
    values: tuple[str, ...] = ()
    has_weight: bool = False

    @cached_property
    def _allowed(self) -> frozenset[str]:
        return frozenset(self.values)

    @property
    def omitted(self) -> str:
        """The value that a sparse row stands for by leaving the attribute out."""
        if self.values:
            return self.values[0]
        return "0" if self.kind == "numeric" else ""

    def cell(self, token: str) -> str:
        if token in ("?", ""):
            return ""
        text = _unquoted(token)
        if self.kind == "nominal" and text not in self._allowed:
            raise _LineError(f"“{text[:60]}” is not among the declared values of “{self.name}”")
        if self.kind == "numeric" and not is_number(text):
            raise _LineError(f"“{text[:60]}” is not a number, though “{self.name}” is declared numeric")
        return text


def open_arff(path: Path, options: ReadOptions) -> Content:
    lines = read_text(path, options.encoding).split("\n")
    attributes, start = _read_header(lines)
    cells = (len(lines) - start) * len(attributes)
    budget.check("Save the ARFF file with fewer rows or attributes.", seconds=cells * _SECONDS_PER_CELL)
    weighted = any("{" in line and _ENDS_IN_WEIGHT.search(line) for line in lines[start:])
    headings = [attribute.name for attribute in attributes]
    declared = Declaration(
        headings=[*headings, WEIGHT] if weighted else headings,
        values={at: attribute.values for at, attribute in enumerate(attributes) if attribute.kind == "nominal"},
        numeric=[at for at, attribute in enumerate(attributes) if attribute.kind == "numeric"],
        not_variables=[at for at, attribute in enumerate(attributes) if attribute.kind == "string"],
        weight_column=len(attributes) if weighted else None,
        records=True,
    )
    rows = _read_rows(lines, start, attributes, weighted)
    blocks = in_blocks(rows, _BLOCK // len(attributes), len(lines))
    notices = _note_weights(attributes)
    return Content(options, lambda _start, _width: blocks, declared=declared, unit="line", notices=notices)


def _note_weights(attributes: list[_Attribute]) -> list[Notice]:
    """Weka's classifiers may use an attribute's weight, so their answers can differ from ours."""
    names = [f"“{attribute.name}”" for attribute in attributes if attribute.has_weight]
    if not names:
        return []
    text = f"Ignored the weight given to {labels.listing(names)}: all attributes count alike."
    return [Notice(text, "", routine=True)]


def _read_header(lines: list[str]) -> tuple[list[_Attribute], int]:
    """The attributes, and the number of the line that says @data."""
    attributes: list[_Attribute] = []
    for number, line in enumerate(lines, 1):
        if line.lstrip().lower().startswith("@relation"):
            continue
        try:
            keyword, *rest = _tokens(line) or [""]
            if keyword.lower() == "@attribute":
                attributes.append(_attribute(rest))
                limits.check(len(attributes) - 1, limits.VARIABLES + 1, "columns")
            elif keyword.lower() == "@data" and attributes:
                return attributes, number
            elif keyword:
                raise _LineError(f"an ARFF file needs @attribute here, not “{keyword[:60]}”")
        except _LineError as error:
            raise ReadError(f"On line {number}, {error}.") from None
    raise ReadError("There is no table here: the ARFF file has no @data line.")


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 2:
        raise _LineError("an attribute needs a name and a type")
    has_weight = len(tokens) > 4 and tokens[-3] == "{" and is_number(tokens[-2]) and tokens[-1] == "}"
    if has_weight:
        tokens = tokens[:-3]
    name, kind = _unquoted(tokens[0]), tokens[1].lower()
    if kind == "{":
        if tokens[-1] != "}":
            raise _LineError(f"the values of “{name}” lack their closing brace")
        values = [_unquoted(token) for token in _items(tokens[2:-1], expected=None) if token]
        return _Attribute(name, "nominal", tuple(dict.fromkeys(values)), has_weight)
    if kind.startswith(_NUMERIC):  # a range may follow
        return _Attribute(name, "numeric", has_weight=has_weight)
    if kind in ("string", "date"):
        return _Attribute(name, kind, has_weight=has_weight)
    raise _LineError(f"“{name}” is of type “{kind[:60]}”. Only nominal, numeric, string and date can be read")


def _read_rows(lines: list[str], start: int, attributes: list[_Attribute], weighted: bool) -> Iterator[Line]:
    omitted = [attribute.omitted for attribute in attributes]
    for number, line in enumerate(lines[start:], start + 1):
        try:
            if line and not _NEEDS_TOKENS.search(line):
                cells, weight = _dense(line.split(","), attributes), "1"
            elif tokens := _tokens(line):
                cells, weight = _row(tokens, attributes, omitted)
            else:
                continue
        except _LineError as error:
            raise ReadError(f"On line {number}, {error}.") from None
        yield number, [*cells, weight] if weighted else cells


def _row(tokens: list[str], attributes: list[_Attribute], omitted: list[str]) -> tuple[list[str], str]:
    """A row's cells and its weight."""
    weight = "1"
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        weight, tokens = tokens[-2], tokens[:-3]
        if tokens[-1] == ",":
            tokens.pop()
    if tokens[:1] != ["{"]:
        return _dense(_items(tokens, expected=len(attributes)), attributes), weight
    return _sparse(tokens, attributes, omitted), weight


def _sparse(tokens: list[str], attributes: list[_Attribute], omitted: list[str]) -> list[str]:
    if tokens[-1] != "}":
        raise _LineError("a sparse row lacks its closing brace")
    entries = [token for token in tokens[1:-1] if token != ","]
    if len(entries) % 2:
        raise _LineError("a sparse row needs pairs of an attribute's number and a value")
    cells = list(omitted)
    for index, token in zip(entries[::2], entries[1::2], strict=True):
        if not (index.isdecimal() and len(index) < 9 and int(index) < len(attributes)):
            raise _LineError(f"“{index[:60]}” is not an attribute's number, from 0 to {len(attributes) - 1}")
        cells[int(index)] = attributes[int(index)].cell(token)
    return cells


def _dense(items: list[str], attributes: list[_Attribute]) -> list[str]:
    if len(items) == len(attributes) + 1 and not items[-1]:  # a trailing comma
        items = items[:-1]
    if len(items) != len(attributes):
        found, wanted = labels.counted(len(items), "value"), labels.counted(len(attributes), "attribute")
        raise _LineError(f"the row has {found} for {wanted}")
    return [attribute.cell(item) for attribute, item in zip(attributes, items, strict=True)]


def _items(tokens: list[str], expected: int | None) -> list[str]:
    """The items of a list. Spaces separate them where there is no comma, or where that gives the expected number."""
    words = [token for token in tokens if token != ","]
    if len(words) == expected or (expected != 1 and "," not in tokens):
        return words
    items: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            items.append([])
        else:
            items[-1].append(token)
    return [" ".join(item) for item in items]


def _tokens(line: str) -> list[str]:
    tokens = []
    for found in _TOKEN.finditer(line):
        if found[0] in ("'", '"'):
            raise _LineError("a quotation mark is never closed")
        if not found[0].startswith("%"):
            tokens.append(found[0])
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(_unescaped, token[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _ESCAPED.get(code, code)
