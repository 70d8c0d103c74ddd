"""Changes to kinds and to measurements. Each returns a new study, or raises InputError with the reason."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import bins, gaps, kinds, measurements
from nbexplorer.core.data.schema import VariableKind
from nbexplorer.core.models.gaussian import check_size_of_numbers
from nbexplorer.core.query.answers import cutting_conditions
from nbexplorer.core.query.boxes import in_bins, is_a_number
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.syntax import Condition
from nbexplorer.core.study.automatic_edits import chosen_afresh
from nbexplorer.core.study.state import Study


def with_kind(study: Study, column: int, kind: VariableKind) -> Study:
    """With a variable of another kind. A measurement that becomes anything else keeps only its bins."""
    if kind is VariableKind.MEASUREMENT:
        return as_measurement(study, column)
    if column in study.table.numbers:
        study = as_bins(study, column)
    return study.with_table(kinds.with_kind(study.table, column, kind))


def as_measurement(study: Study, column: int) -> Study:
    """With a variable whose values are numbers put into bins. A number that is evidence stays evidence."""
    table = measurements.as_measurement(study.table, column)
    measured = study.with_table(table)
    return replace(measured, query=in_bins(measured.query, table))


def as_bins(study: Study, column: int) -> Study:
    """With a measurement's numbers dropped, so that its bins are ordinary values. A number in the query is its bin."""
    variable = study.table.variables[column]
    _check_is_measured(study, column)

    def binned(condition: Condition) -> Condition:
        if condition.variable == variable.name and is_a_number(condition, study.schema):
            return replace(condition, values=(value_named(condition.values[0], variable),))
        return condition

    table = measurements.without_numbers(study.table, column).merged(keep_numbers=True)
    kept = tuple(query.rewritten(binned) for query in study.kept)
    return replace(study, query=study.query.rewritten(binned), kept=kept).with_table(table)


def with_edges(study: Study, column: int, edges: Sequence[float]) -> Study:
    """With edges chosen by hand. If there are as many as before, a query that names a bin follows it."""
    _check_is_measured(study, column)
    before, name = study.table.variables[column], study.table.names[column]
    table = measurements.with_edges(study.table, column, edges)
    old, new = (bins.labels_for(bins.edges_of(each.values)) for each in (before, table.variables[column]))
    if old == new:
        return study
    if len(old) == len(new):
        study = study.with_bins_replaced(column, dict(zip(old, new, strict=True)))
    return as_cut_by_hand(study, [name]).with_table(table)


def as_cut_by_hand(study: Study, names: Collection[str]) -> Study:
    """With the edges of these measurements no longer left to the class."""
    by_class = tuple(other for other in study.settings.cut_by_class if other not in names)
    by_hand = _in_table_order({*study.settings.cut_by_hand, *names}, study)
    return replace(study, settings=replace(study.settings, cut_by_class=by_class, cut_by_hand=by_hand))


def with_bins_merged(study: Study, column: int, values: Sequence[str]) -> Study:
    """Without the edges between neighbouring bins. The numbers stay, and a query on one of the bins is on them all."""
    variable = study.table.variables[column]
    merged, name = bins.joined(values), variable.name
    if len(values) < 2:
        raise InputError("Choose at least two values to merge.")
    if merged is None:
        raise InputError(
            f"Only bins that are next to each other can be merged while {name} keeps its numbers. "
            "To merge others, first make it ordered with Data › Change Kind."
        )
    edges = [edge for edge in bins.edges_of(variable.values) if not merged.low < edge < merged.high]
    return with_edges(study.with_bins_replaced(column, dict.fromkeys(values, merged.label)), column, edges)


def cut_for_query(study: Study) -> Study:
    """With an edge wherever the query cuts through a bin, so that every model can answer it.

    A bin starts at its edge, so “> 18” becomes “>= 19” if 19 is the next number that any case has.
    """
    at_edges: dict[Condition, Condition] = {}
    edges: dict[int, list[float]] = {}
    for condition in cutting_conditions(study.query, study.schema):
        column, edge = study.schema.index[condition.variable], bins.number_in(condition.values[0]) or 0
        if condition.relation in ("<=", ">"):
            numbers = study.table.numbers[column]
            edge = float(numbers[numbers > edge].min()) if (numbers > edge).any() else edge + 1
            relation = "<" if condition.relation == "<=" else ">="
            at_edges[condition] = Condition(condition.variable, relation, (bins.float_text(edge),))
        edges.setdefault(column, list(bins.edges_of(study.schema.variables[column].values))).append(edge)
    study = replace(study, query=study.query.rewritten(lambda condition: at_edges.get(condition, condition)))
    for column, own in edges.items():
        study = with_edges(study, column, own)
    return study


def with_typed_edges(study: Study, column: int, text: str) -> Study:
    """With the edges in a text such as “18, 40, 65”."""
    edges = []
    for word in text.replace(",", " ").replace(";", " ").split():
        if (edge := bins.number_in(word)) is None:
            raise InputError(f"An edge is a number, not “{word[:60]}”.")
        edges.append(edge)
    return with_edges(study, column, edges)


def cut_by_class(study: Study, columns: Collection[int]) -> Study:
    """With edges where they tell the classes apart, from now until one is moved by hand."""
    names = _features_among(study, columns)
    gaps.check_has_truth(study.schema, study.schema.index[study.class_name])
    study = _as_measurements(study, names)
    by_class = _in_table_order({*study.settings.cut_by_class, *names}, study)
    return chosen_afresh(replace(study, settings=replace(study.settings, cut_by_class=by_class)))


def with_curves(study: Study, columns: Collection[int], wanted: bool) -> Study:
    """With normal curves for these measurements, or without."""
    names, curved = _features_among(study, columns), set(study.settings.gaussian)
    if wanted:
        study = _as_measurements(study, names)
        for name in names:
            check_size_of_numbers(study.table, study.table.index[name])
    gaussian = _in_table_order(curved | names if wanted else curved - names, study)
    return replace(study, settings=replace(study.settings, gaussian=gaussian))


def with_sample_variance(study: Study, wanted: bool) -> Study:
    return replace(study, settings=replace(study.settings, sample_variance=wanted))


def _check_is_measured(study: Study, column: int) -> None:
    if column not in study.table.numbers:
        raise InputError(f"“{study.table.names[column]}” is not a measurement.")


def _as_measurements(study: Study, names: Collection[str]) -> Study:
    for name in names:
        study = as_measurement(study, study.table.index[name])
    return study


def _features_among(study: Study, columns: Collection[int]) -> set[str]:
    names = {study.table.names[column] for column in columns} - {study.class_name}
    if not names:
        raise InputError(f"“{study.class_name}” is the class, which is always counted in its bins.")
    return names


def _in_table_order(names: Collection[str], study: Study) -> tuple[str, ...]:
    return tuple(name for name in study.table.names if name in names)
