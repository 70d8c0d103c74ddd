"""Rules on which texts of a variable are no value, and which are the same value."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import BLANK, NOT_TICKED
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.numerals import decimal_mark, plain
from nbexplorer.io.cells.results import Bearing, ReadError
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables.draft import Draft, TableLayout, quoted, rule
from nbexplorer.io.tables.rules.header import padded

_MARKS = {"x", "1", "y", "yes", "true", "checked", "✓", "✔"}


@rule("Tick boxes", "--only-empty-missing")
def tick_boxes(draft: Draft) -> None:
    """In a column that has one text or else nothing, an empty cell is an answer."""
    shaped = [name for name, cells in _open_to_guesses(draft).items() if _has_one_text(draft, cells)]
    found = [name for name in shaped if _is_tick_box(draft, name, shaped)]
    for name in found:
        draft.variables[name] = _replaced(draft.variables[name], {""}, NOT_TICKED)
    if found:
        text = f"Took {quoted(found)} for tick boxes, in which an empty cell is “{NOT_TICKED}”."
        text += " A row with no tick is a case too." if draft.only_ticks else ""
        draft.note(text, routine=draft.layout is TableLayout.RECORDS, bearing=Bearing.ANSWERS)


def has_only_tick_boxes(draft: Draft) -> bool:
    """Whether the first rows show nothing else. A box that they all tick has another's mark, or its own heading."""
    options = draft.options
    if draft.as_typed or options.only_empty_missing or options.missing_as_value is True or not draft.head:
        return False
    columns = [set(column) for column in zip(*padded(draft.head), strict=True)]
    marks = {text for column in columns if "" in column for text in column if text}
    if not marks or missing.usual_marks(list(marks)) or missing.stated_marks(list(marks), options):
        return False
    return all(
        len(set(map(labels.loosely, column - {""}))) <= 1 and column <= {"", heading, *marks}
        for heading, column in zip(draft.headings, columns, strict=False)
    )


def _is_tick_box(draft: Draft, name: str, shaped: Collection[str]) -> bool:
    """A text that most cases have is a constant with gaps, unless it is a mark, the heading, or one of a series."""
    cells, names = draft.variables[name], list(draft.variables)
    text, at = next(filter(None, cells.texts)).casefold(), names.index(name)
    in_a_series = sum(each in shaped for each in names[max(0, at - 1) : at + 2]) > 1
    cases = draft.rows.repeats if draft.new_variables else draft.weights()
    is_usual = 2 * cases[cells.where(bool)].sum() > cases.sum()
    return text in _MARKS or name.casefold().endswith(text) or in_a_series or not is_usual


def _has_one_text(draft: Draft, cells: Cells) -> bool:
    if cells.declared or draft.declared.records:  # whose empty cells are the format's own missing values
        return False
    if "" not in cells.texts or len({labels.loosely(text) for text in cells.texts}) != 2:
        return False
    return not (missing.usual_marks(cells.texts) or missing.stated_marks(cells.texts, draft.options))


@rule("Missing cells", "--missing-as-value")
def missing_cells(draft: Draft) -> None:
    """An empty cell is missing, and so is one that holds NA or the like. Afterwards they are all empty."""
    guessed, as_value = _open_to_guesses(draft), _with_missing_as_value(draft)
    for name, cells in draft.variables.items():
        gaps = missing.stated_marks(cells.texts, draft.options)
        if name in guessed:
            usual = missing.usual_marks(cells.texts)
            if "NA" not in gaps and missing.has_na_as_a_code(cells.texts):
                usual.remove("NA")
                text = f"“NA” is a value of “{name}”, like its other codes."
                draft.note(text, "--missing NA", routine=True, bearing=Bearing.ANSWERS, column=name)
            gaps |= usual
        elif draft.options.only_empty_missing and name not in as_value:
            gaps |= {BLANK}.intersection(cells.texts)
        if name in as_value:
            draft.variables[name] = _replaced(cells, {"", *gaps}, BLANK)
        elif gaps:
            draft.variables[name] = _replaced(cells, gaps, "")
            draft.missing_marks |= gaps
    for token in draft.options.missing if not draft.partial else ():
        is_found = any(missing.matching([token], cells.texts, draft.options) for cells in draft.rows.columns)
        if not is_found and token not in draft.declared.blanks:
            draft.note(f"No cell holds “{token}”, which was to be read as missing.", "")
    if counted := [name for name in as_value if BLANK in draft.variables[name].texts and not draft.as_typed]:
        draft.note(f"The blank cells of {quoted(counted)} count as a value, “{BLANK}”.", "", routine=True)


def _with_missing_as_value(draft: Draft) -> list[str]:
    """The variables in which a missing cell is to be a value."""
    wanted, names = draft.options.missing_as_value, list(draft.variables)
    if isinstance(wanted, bool):
        return names if wanted and not draft.as_typed else []
    # A column may have been renamed or left out since it was chosen.
    now = {old: draft.names[at] for at, old in draft.former_names.items()} | {n: n for n in [*draft.names, *names]}
    found = set()
    for name in wanted:
        if (match := labels.match(name, list(now))) is None:
            raise ReadError(f"There is no variable “{name}”. {labels.suggestion(name, names)}")
        found.add(now[match])
    return [name for name in names if name in found]


def _open_to_guesses(draft: Draft) -> dict[str, Cells]:
    """The variables in which neither the user nor the format has settled what is missing."""
    if draft.as_typed or draft.options.only_empty_missing:
        return {}
    as_value = _with_missing_as_value(draft)
    return {name: cells for name, cells in _undeclared(draft).items() if name not in as_value}


def _replaced(cells: Cells, texts: Collection[str], new: str) -> Cells:
    return cells.map(lambda text: new if text in texts else text)


@rule("Decimal commas", "--decimal .")
def decimal_commas(draft: Draft) -> None:
    """Numeric values written with a decimal comma get a point, as queries write them."""
    options = draft.options
    if draft.as_typed or (options.separator == "," and not options.decimal):
        return
    for name, cells in _undeclared(draft).items():
        example = next((text for text in cells.texts if "," in text), None)
        if example and _has_decimal_commas(draft, cells):
            draft.variables[name] = cells.map(lambda text: plain(text, ",") or text)
            if not options.decimal:
                text = f"Read the value “{example}” of “{name}” as {plain(example, ',')}, and the others likewise."
                draft.note(text, routine=options.separator == ";")


def _has_decimal_commas(draft: Draft, cells: Cells) -> bool:
    numeric = all(plain(text, ",") or words.GAP.match(text) for text in cells.texts)
    return numeric and decimal_mark(cells.texts, draft.options)[0] == ","


@rule("Spellings", "--keep-case")
def spellings(draft: Draft) -> None:
    """Merge "Yes" with "yes" and "Yes.", and "2" with "2.0", under the spelling that most rows use."""
    if draft.as_typed or draft.options.keep_case:
        return
    for name, cells in _undeclared(draft).items():
        if usual := _usual_spellings(cells, draft.rows.repeats):
            draft.variables[name] = _respelled(cells, usual)
            merges = labels.listing([f"“{rare}” with “{best}”" for rare, best in usual.items()], most=4)
            draft.note(f"Merged values of “{name}” that differ only in letter case or the like: {merges}.")


def _usual_spellings(cells: Cells, repeats: Array) -> dict[str, str]:
    """For each rarer spelling of a value, the commonest."""
    alike = defaultdict(list)
    for code, text in enumerate(cells.texts):
        alike[labels.loosely(text)].append(code)
    if len(alike) == len(cells.texts):
        return {}
    uses = np.bincount(cells.codes, repeats, len(cells.texts))
    usual: dict[str, str] = {}
    for codes in alike.values():
        best, *rare = (cells.texts[code] for code in sorted(codes, key=lambda code: (-uses[code], cells.texts[code])))
        usual |= dict.fromkeys(rare, best)
    return usual


def _respelled(cells: Cells, usual: dict[str, str]) -> Cells:
    return cells.map(lambda text: usual.get(text, text))


def _undeclared(draft: Draft) -> dict[str, Cells]:
    """The variables whose values the format does not list."""
    listed = {draft.names[at] for at, values in draft.declared.values.items() if values}
    return {name: cells for name, cells in draft.variables.items() if name not in listed}
