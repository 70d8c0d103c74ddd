"""The rule for a layout that needs no guess."""

from dataclasses import replace

from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.tables.draft import Draft, TableLayout, rule
from nbexplorer.io.tables.rules.sample import FirstRows
from nbexplorer.io.tables.rules.weights import means_weight, take_weights


@rule("Given counts", "--count NAME or --records")
def given_counts(draft: Draft, _sample: FirstRows) -> None:
    """A setting, the format or a pivot table's subtotals say where the counts or the weights are."""
    options, last = draft.options, draft.named_width - 1
    named = [at for at, role in draft.chosen.items() if role in (ColumnRole.COUNT, ColumnRole.WEIGHT)]
    if any(draft.chosen[at] is ColumnRole.WEIGHT for at in named):
        _weigh(draft, named)
    elif options.crosstab:
        return
    elif options.unfold:
        _unfold(draft, options.unfold[0], list(map(draft.find, options.unfold[1])))
    elif len(named) > 1:
        raise ReadError("Only one column can hold the counts.", "--count NAME, --unfold NAME=A,B")
    elif options.out_of is not None:
        _trials(draft, named, draft.find(options.out_of))
    elif named:
        draft.take_counts(named[0])
    elif draft.as_typed and means_weight(draft.headings[last]) and last not in draft.chosen:
        take_weights(draft, last)
    elif options.records or draft.declared.records:
        draft.layout, weights = TableLayout.RECORDS, draft.declared.weight_column
        draft.counts = [] if weights is None or weights in draft.chosen else [weights]
    elif draft.as_typed:
        draft.take_counts(last)
    elif draft.counts and draft.counts[0] not in draft.chosen:
        draft.take_counts(draft.counts[0])
    else:
        draft.counts = []


def _weigh(draft: Draft, named: list[int]) -> None:
    if replace(draft.options, records=False).layout_is_given or ColumnRole.COUNT in draft.chosen.values():
        raise ReadError("With weights each row is one respondent, so there can't be counts too.", "--weight NAME")
    if len(named) > 1:
        raise ReadError("Only one column can hold the weights.", "--weight NAME")
    take_weights(draft, named[0])


def _unfold(draft: Draft, name: str, columns: list[int]) -> None:
    if len(columns) < 2 or len(set(columns)) < len(columns):
        raise ReadError("Unfolding takes two or more different columns of counts.", "--unfold NAME=A,B")
    draft.layout, draft.counts, draft.new_variables = TableLayout.UNFOLD, columns, [name]
    draft.column_labels = {at: (draft.names[at],) for at in columns}


def _trials(draft: Draft, named: list[int], trials: int) -> None:
    if named in ([], [trials]):
        raise ReadError("Name the column of successes, as well as that of trials.", "--count NAME --out-of NAME")
    draft.layout, draft.counts, draft.new_variables = TableLayout.TRIALS, [named[0], trials], [draft.names[named[0]]]
    draft.column_labels = {named[0]: ("yes",), trials: ("no",)}
