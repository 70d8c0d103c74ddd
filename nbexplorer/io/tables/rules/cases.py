"""The rule for a table with no column of counts."""

from collections.abc import Iterator

from nbexplorer.io.cells import words
from nbexplorer.io.cells.results import flag
from nbexplorer.io.tables.draft import Contents, Draft, TableLayout, rule
from nbexplorer.io.tables.rules.contents import contents_of_records
from nbexplorer.io.tables.rules.counts import MANY_COLUMNS, is_next_letter, named_like_counts
from nbexplorer.io.tables.rules.sample import FirstRows


@rule("Records", "--count NAME")
def records(draft: Draft, sample: FirstRows) -> None:
    """Each row is one case. A notice points out what may be counts all the same."""
    draft.layout = TableLayout.RECORDS
    if sample.weights:
        return
    doubted = [at for at in named_like_counts(draft, sample) if at in sample.numbers and _may_count(sample, at)]
    crosstab = False
    if sample.numbering is None or sample.numbering_may_be_values:
        doubted, crosstab = [*_numbers_beside_labels(sample), *doubted], sample.is_crosstab
    if sample.numbering is not None and sample.numbering_may_be_values and (doubted or crosstab):
        draft.contents[sample.numbering] = Contents.VALUES  # as they would be beside counts
    doubted = [at for at in doubted if contents_of_records(draft, at, sample.rows) is not Contents.ROW_NUMBERS]
    if crosstab:
        text = "Counted each row as one case, but this looks like a cross-tab, which can be unfolded."
        draft.note(text, "--crosstab ROWS COLUMNS")
    if doubted and (not crosstab or min(sample.columns) in sample.numbers):
        name = draft.names[doubted[0]]
        draft.note(f"Counted each row as one case, but “{name}” may hold counts.", flag("--count", name))
    elif not crosstab:
        draft.note("Counted each row as one case, since no column holds counts.", routine=True)


def _may_count(sample: FirstRows, at: int) -> bool:
    """In wide records, "Number of loans" is just one more thing that is known of each."""
    others = sample.beside(at)
    if is_next_letter(sample, at) and sample.distinctness(others) < 1:  # an item, as in A to G
        return False
    if words.POSSIBLE_COUNT.match(sample.headings[at]) and len(others) >= MANY_COLUMNS:
        return not sample.are_records(others)
    return not sample.is_share(at)


def _numbers_beside_labels(sample: FirstRows) -> Iterator[int]:
    """Columns of numbers beside labels that hardly ever repeat, whatever their headings."""
    numeric = [
        at for at in sample.numbers if at != sample.numbering and not words.IDENTIFIER.match(sample.headings[at])
    ]
    scattered = list(filter(sample.is_scattered, numeric))
    for at in [*scattered[-1:], *scattered[:1], *numeric[-1:]]:
        others = sample.beside(at)
        if not others or sample.is_binary(at) or sample.distinctness(others) < 0.9:
            continue
        stands_out = [at] in (numeric, scattered) or sample.density(others) >= 0.25
        if stands_out and (len(others) == 1 or not sample.are_records(others)):
            yield at
