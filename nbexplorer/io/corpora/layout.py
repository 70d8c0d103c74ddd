"""The rules that find the column of texts and the column of labels."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from nbexplorer.core.basics import labels
from nbexplorer.io.corpora.evidence import are_classes, distinct_words, is_label_name, is_text_name, repeats
from nbexplorer.io.corpora.header import Columns
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.corpora.rows import CorpusRows
from nbexplorer.io.tables import Notice, ReadError

_NO_NAME = re.compile(r"(Unnamed: \d+)?")  # as pandas saves a column that had none
_COLUMN_FLAGS = "--label COLUMN, --text COLUMN"
_PROSE = 10  # a column with more different words than this could be the texts


@dataclass(frozen=True)
class CorpusLayout:
    columns: Columns
    label: int | None
    text: int
    spill: int  # the number of unnamed and mostly empty columns that follow the text


class _Claim(IntEnum):
    """How strongly a column's name says that it holds the texts."""

    NAMED_FOR_LABELS = 0
    NONE = 1
    NAMED_TEXT_BUT_REPEATS = 2
    NAMED_FOR_TEXTS = 3


def find_layout(
    columns: Columns, rows: CorpusRows, options: CorpusOptions, classes: Collection[str] | None
) -> CorpusLayout:
    """The role of each column. Given the `classes` of a classifier, the documents are new, and need have no labels."""
    label, text = chosen_column(options.label, columns.names), chosen_column(options.text, columns.names)
    everything = range(len(columns.names))
    if text is None:
        text = text_column(columns, _without(rows.text_columns, label) or _without(everything, label) or [0])
    if label == text:
        raise ReadError("The label and the text can't be the same column.", _COLUMN_FLAGS)
    if label is None:
        candidates = [at for at in _without(everything, text) if columns.cells[at]]
        if classes is None:
            label = label_column(columns, candidates, rows.label_columns)
        else:
            label = column_of_classes(columns, candidates, classes)
    return CorpusLayout(columns, label, text, spill_columns(columns, text, label))


def _without(columns: Sequence[int], taken: int | None) -> list[int]:
    return [at for at in columns if at != taken]


def chosen_column(wanted: str | None, names: list[str]) -> int | None:
    """The column that the user gave by name or by number, if any."""
    if wanted is None:
        return None
    if found := labels.match(wanted, names):
        return names.index(found)
    if wanted in map(str, range(1, len(names) + 1)):
        return int(wanted) - 1
    raise ReadError(f"There is no column “{wanted}”. {labels.suggestion(wanted, names)}")


def text_column(columns: Columns, candidates: list[int]) -> int:
    """Of the candidates with the best claim by name, the one with the most different words."""

    def merit(at: int) -> tuple[_Claim, int, int]:
        cells = columns.cells[at]
        return _claim(columns.names[at], cells), distinct_words(cells), sum(map(len, cells))

    return max(candidates, key=merit)


def _claim(name: str, cells: list[str]) -> _Claim:
    if is_text_name(name) and not repeats(cells, 10):  # a "subject" that keeps repeating is likelier a label
        return _Claim.NAMED_FOR_TEXTS
    if name.casefold() == "text":
        return _Claim.NAMED_TEXT_BUT_REPEATS
    if is_label_name(name) and repeats(cells):
        return _Claim.NAMED_FOR_LABELS
    return _Claim.NONE


def label_column(columns: Columns, candidates: list[int], declared: Sequence[int]) -> int | None:
    """The column named for labels; or the last that the format declares nominal; or the one with the fewest values."""
    named = [at for at in candidates if is_label_name(columns.names[at])]
    repeating = _repeating(columns, candidates)
    preferences = [
        [at for at in repeating if at in named],
        named,
        [at for at in reversed(declared) if at in candidates],
        repeating,
        _by_variety(columns, [at for at in candidates if columns.is_filled(at)]),
        _by_variety(columns, candidates),
    ]
    return next((found[0] for found in preferences if found), None)


def column_of_classes(columns: Columns, candidates: list[int], classes: Collection[str]) -> int | None:
    """In new documents: the column that holds the classifier's classes, or else one that is named for labels."""
    named = [at for at in candidates if is_label_name(columns.names[at])]
    filled = [at for at in candidates if columns.is_filled(at)]
    for at in (*named, *filled):
        if are_classes(columns.cells[at], classes):
            return at
    return named[0] if named else None


def spill_columns(columns: Columns, text: int, label: int | None) -> int:
    """How many columns after the texts have no name and little in them. They hold the ends of texts that were split."""
    for at in range(text + 1, len(columns.names)):
        if at == label or columns.is_filled(at) or not _NO_NAME.fullmatch(columns.headings[at]):
            return at - text - 1
    return len(columns.names) - text - 1


def _repeating(columns: Columns, candidates: list[int]) -> list[int]:
    return _by_variety(columns, [at for at in candidates if columns.is_filled(at) and repeats(columns.cells[at])])


def _by_variety(columns: Columns, candidates: list[int]) -> list[int]:
    """The candidates from the fewest values to the most, except that a single value comes last."""
    values = {at: len(set(columns.cells[at])) for at in candidates}
    return sorted(candidates, key=lambda at: (values[at] < 2, values[at]))


def layout_notices(layout: CorpusLayout, first_line: int, options: CorpusOptions) -> list[Notice]:
    """What was guessed about the header and the columns."""
    names, notices = layout.columns.names, []
    if sorted(map(str.casefold, names)) == ["label", "text"]:  # there was nothing to guess
        return []
    if options.header is None and layout.columns.header:
        notices.append(Notice(f"Took line {first_line} for the column names.", "--no-header", routine=True))
    elif options.header is None:
        notices.append(Notice("Found no header.", "--header", routine=True))
    if options.label is None or options.text is None:
        text = f"{_where_labels_are(layout, options)} and {_where_texts_are(layout, options)}."
        notices.append(Notice(text, _COLUMN_FLAGS, routine=len(names) - layout.spill <= 2))
    return notices


def _where_labels_are(layout: CorpusLayout, options: CorpusOptions) -> str:
    if layout.label is None:
        return "There are no labels"
    rivals = _repeating(layout.columns, _without_role(layout)) if options.label is None else []
    return f"The labels are in {_rather_than(layout.columns, layout.label, rivals)}"


def _where_texts_are(layout: CorpusLayout, options: CorpusOptions) -> str:
    rivals = [at for at in _without_role(layout) if _is_prose(layout.columns, at)] if options.text is None else []
    return f"the texts are in {_rather_than(layout.columns, layout.text, rivals)}"


def _without_role(layout: CorpusLayout) -> list[int]:
    return [at for at in range(len(layout.columns.names)) if at not in (layout.label, layout.text)]


def _is_prose(columns: Columns, at: int) -> bool:
    cells = columns.cells[at]
    return columns.is_filled(at) and not repeats(cells) and distinct_words(cells) > _PROSE and " " in cells[0]


def _rather_than(columns: Columns, chosen: int, rivals: list[int]) -> str:
    quoted = [f"“{columns.names[at]}”" for at in (chosen, *rivals)]
    return f"{quoted[0]} (not {labels.listing(quoted[1:], 'or')})" if rivals else quoted[0]
