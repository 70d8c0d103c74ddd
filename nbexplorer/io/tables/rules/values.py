"""Rules on which texts of a variable are the same value."""

from collections import defaultdict

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import decimal_mark, plain
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables.draft import Draft, TableLayout, rule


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


@rule("Blank cells", "--ignore-missing")
def blank_cells(draft: Draft) -> None:
    """A blank is a value of its own, unless blanks are to be skipped."""
    gappy = labels.listing([f"“{name}”" for name, cells in draft.variables.items() if "" in cells.texts])
    if not gappy or draft.as_typed:
        return
    if draft.options.ignore_missing:
        draft.note(
            f"Skipped the blank cells of {gappy}. The joint learns only from rows without one.", "", routine=True
        )
    else:
        text = f"The blank cells of {gappy} count as a value, “{words.BLANK}”."
        draft.note(text, routine=draft.layout is TableLayout.RECORDS)


def _undeclared(draft: Draft) -> dict[str, Cells]:
    """The variables whose values the format does not list."""
    listed = {draft.names[at] for at, values in draft.declared.values.items() if values}
    return {name: cells for name, cells in draft.variables.items() if name not in listed}
