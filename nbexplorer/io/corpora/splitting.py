"""The rules that divide plain text into cells. Each gives rows, or None if it does not apply; the first one wins."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from nbexplorer.core.basics import labels
from nbexplorer.io.cells.dialect import Dialect, check_separator
from nbexplorer.io.cells.sources import Line
from nbexplorer.io.corpora.delimited import dialect_of, first_rows, makes_a_table, split_rows
from nbexplorer.io.corpora.evidence import are_classes, is_label_name, is_text_name, repeats
from nbexplorer.io.corpora.quoting import is_well_quoted
from nbexplorer.io.corpora.rows import CorpusRows
from nbexplorer.io.tables import Notice, ReadError

_SAMPLE = 2_000  # lines
_JSON = re.compile(r'[\s[]*\{\s*"[^"\n]*"\s*:')
_FASTTEXT_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?<!\S){_FASTTEXT_PREFIX}([^\s,;|]++)(?!\S)")
_TREC_LABEL = re.compile(r"[^\W\d]+:[^\W\d]+")  # such as LOC:city
_COLUMN_NAME = re.compile(r"[\w.-]+")


@dataclass(frozen=True)
class PlainText:
    """A file's text, and what is known about it beforehand."""

    name: str
    text: str
    separator: str | None = None  # as the user chose it
    skip: int = 0
    classes: Collection[str] | None = None  # of the classifier, if these are new documents for one

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.text, self.separator or None)

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first few words of lines from all over the text, since a corpus may be sorted by class."""
        lines = [line for _, line in self.lines()]
        return [line.split(maxsplit=20) for line in lines[:: 1 + len(lines) // _SAMPLE]]

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are neither skipped nor blank, with their numbers."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if number > self.skip and line.strip():
                yield number, line.strip()


def split(source: PlainText) -> CorpusRows:
    if source.separator:
        check_separator(source.separator)
    elif _JSON.match(source.text):
        raise ReadError(f"“{source.name}” holds JSON. Save its documents as CSV, TSV or Excel.")
    return fasttext_labels(source) or space_chosen(source) or label_then_space(source) or separated_cells(source)


def fasttext_labels(source: PlainText) -> CorpusRows | None:
    """Lines that start or end with a label such as `__label__spam`."""
    if source.separator not in (None, " ") or _FASTTEXT_PREFIX not in source.text:
        return None
    marked = [_is_marked(line) for _, line in source.lines()]
    if 2 * sum(marked) <= len(marked) or not marked[0]:
        return None
    rows, several = [], []
    for number, line in source.lines():
        names = _FASTTEXT_LABEL.findall(line) or [""]
        rows.append((number, [names[0], _FASTTEXT_LABEL.sub("", line)]))
        if len(set(names)) > 1:
            several.append(number)
    notices = [Notice(f"Read fastText labels, without their prefix {_FASTTEXT_PREFIX}.", "", routine=True)]
    if several:
        where = f"{labels.counted(len(several), 'line')} with several labels, first on line {several[0]}"
        notices.append(Notice(f"A document has one class, so took the first label of {where}.", ""))
    return CorpusRows(rows, " ", header=False, label_columns=(0,), text_columns=(1,), notices=notices)


def _is_marked(line: str) -> bool:
    first, last = line.split(maxsplit=1)[0], line.rsplit(maxsplit=1)[-1]
    return bool(_FASTTEXT_LABEL.fullmatch(first) or _FASTTEXT_LABEL.fullmatch(last))


def space_chosen(source: PlainText) -> CorpusRows | None:
    """With a space for the separator, a line is split once, unless quotes or a header mark out other columns."""
    if source.separator != " " or not source.sample or _has_quoted_cells(source) or _names_other_columns(source):
        return None
    first_words = [words[0] for words in source.sample]
    if source.classes and not are_classes(first_words, source.classes) and not _has_header(source):
        return CorpusRows(((number, [line]) for number, line in source.lines()), " ")  # new documents without labels
    return _split_once(source, [])


def _has_quoted_cells(source: PlainText) -> bool:
    """Whether quotes keep each text together in rows of one length, as R's write.table saves them."""
    return (
        is_well_quoted(source.text, " ")
        and len(set(map(len, first_rows(source.text, source.dialect, source.skip)[1:]))) == 1
    )


def _names_other_columns(source: PlainText) -> bool:
    """Whether the first line is a header of more than a label and then a text."""
    names = source.sample[0]
    is_header = all(map(_COLUMN_NAME.fullmatch, names)) and any(map(is_text_name, names))
    has_label = any(is_label_name(name) and name.casefold() != "spam" for name in names)
    starts_no_row = all(words[0] != names[0] for words in source.sample[1:])
    return is_header and has_label and starts_no_row and not _has_header(source)


def _has_header(source: PlainText) -> bool:
    """Whether the first line is two names such as "label text"."""
    names = source.sample[0]
    return len(names) == 2 and is_text_name(names[1]) and all(words[0] != names[0] for words in source.sample[1:])


def label_then_space(source: PlainText) -> CorpusRows | None:
    """Lines that no separator makes a table of, and whose first words are labels."""
    if source.separator or makes_a_table(source.text, source.dialect, source.skip) or not source.sample:
        return None
    lines = source.sample[1:] if _has_header(source) else source.sample
    if not lines or sum(len(words) > 1 for words in lines) < 0.9 * len(lines):
        return None
    has_labels = _start_like_trec(lines)
    if not source.classes:  # a new document may well start with the name of its class, as in "dogs bark"
        has_labels = has_labels or _start_with_few_words(lines)
    if not has_labels:
        return None
    return _split_once(source, [Notice("Took the first word of each line for its label.", "--separator S")])


def _start_like_trec(lines: list[list[str]]) -> bool:
    return sum(bool(_TREC_LABEL.fullmatch(words[0])) for words in lines) >= 0.8 * len(lines)


def _start_with_few_words(lines: list[list[str]]) -> bool:
    """Whether the first words keep repeating, and don't merely begin sentences."""
    first_words = [words[0] for words in lines]
    sizes = Counter(first_words)
    lone = sum(size == 1 for size in sizes.values())
    sentences = sum(map(_begins_a_sentence, lines))
    are_few = len(sizes) > 1 and repeats(first_words) and lone <= max(1, len(lines) / 10)
    return are_few and 2 * sentences <= len(lines)


def _begins_a_sentence(words: list[str]) -> bool:
    return len(words) > 1 and words[0].istitle() and words[1].islower()


def _split_once(source: PlainText, notices: list[Notice]) -> CorpusRows:
    def rows() -> Iterator[Line]:
        for number, line in source.lines():
            label, *text = line.split(maxsplit=1)
            yield number, [label, "".join(text)]

    return CorpusRows(rows(), " ", header=_has_header(source), label_columns=(0,), text_columns=(1,), notices=notices)


def separated_cells(source: PlainText) -> CorpusRows:
    """Cells between commas, tabs, semicolons, bars, or the separator that the user chose."""
    lines = (line for line in split_rows(source.text, source.dialect) if line[0] > source.skip)
    return CorpusRows(lines, source.dialect.separator)
