"""Which cases a table rests on, in words: their number, their weights and any filter."""

from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data.counting import cases_noun
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.present.sheet import Sheet

_LONGEST_FILTER = 200  # characters


def cases_text(data: Data) -> str:
    """“100 cases” or, with weights, “300 respondents”."""
    if data.table.weighting:
        return labels.counted(data.table.respondents, "respondent")
    return f"{count_text(data.total)} {'case' if data.total == 1 else 'cases'}"


def filter_text(table: CountTable) -> str:
    """A sentence on which cases a filter has left, or "" for a table that has them all."""
    if not table.filter:
        return ""
    kept, out_of = table.head_count, table.filter.out_of
    event = labels.shortened(table.filter.text, _LONGEST_FILTER)
    text = f"Only the {cases_noun(table)} with {event} are used: {count_text(kept)} of {count_text(out_of)}."
    undecided = table.filter.undecided
    return f"{text} For {count_text(undecided)} of the others, it is not known." if undecided else text


def saying_filter(sheet: Sheet, cases: CountTable) -> Sheet:
    """The sheet with any filter in its title, and in its footnote if it has one. The others must read back as data."""
    if not cases.filter:
        return sheet
    title = f"{sheet.title}, where {labels.shortened(cases.filter.text, _LONGEST_FILTER)}"
    return replace(sheet, title=title, footnote=sheet.footnote and f"{sheet.footnote} {filter_text(cases)}")


def count_title(table: CountTable) -> str:
    """What the numbers beside the rows are."""
    if table.weighting:
        return "Weight"
    return "Probability" if table.holds_probabilities else "Count"


def effective_size_text(table: CountTable) -> str:
    size = float(table.total)
    return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"


def weighting_text(table: CountTable) -> str:
    """Sentences on the respondents and their effective size, or "" for a table without weights."""
    if not table.weighting:
        return ""
    return (
        f"The {cases_text(table)} are weighted by “{labels.shortened(table.weighting.column, 40)}”, and are worth "
        f"{effective_size_text(table)} unweighted cases (Kish's effective size). Numbers of cases are on that scale."
    )
