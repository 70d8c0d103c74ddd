"""Variables in words: their list, a first one to click, and the parameters that a model spends on them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nbexplorer.core.analysis.variables import VariableSummary, summaries, summaries_with_hidden
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import size_text, whole_percent_text
from nbexplorer.core.data import bins
from nbexplorer.core.data.schema import Schema, VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.gaussian import GaussianTable
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.study import clicks
from nbexplorer.core.study.state import Study

_LISTED = 8  # values, factors or tables, before “…”


@dataclass(frozen=True)
class VariableLine:
    name: str
    about: str = ""  # “numbers, 4 bins · 20% missing”
    link: float | None = None
    tip: str = ""


def variable_lines(table: CountTable, class_name: str, curves: Collection[str] = ()) -> list[VariableLine]:
    return [_line(table, summary, class_name, curves) for summary in summaries(table, table.index[class_name])]


def lines_with_hidden(models: Models) -> list[VariableLine]:
    try:
        found = summaries_with_hidden(models)
    except InputError:  # nothing learns the hidden class, so it has no links
        found = summaries(models.table, models.class_column)
    return [_line(models.schema, summary, models.class_name, models.settings.gaussian) for summary in found]


def _line(schema: Schema, summary: VariableSummary, class_name: str, curves: Collection[str]) -> VariableLine:
    variable, about = schema.variables[summary.column], _kind_text(schema, summary.column)
    if variable.name in curves and variable.name != class_name:
        about = "numbers, normal curve"
    if variable.is_hidden and (summary.missing == 1 or variable.name == class_name):
        about = f"hidden, {about}"
    elif summary.missing:
        about += f" · {whole_percent_text(summary.missing)} missing"
    tip = f"{variable.name}: {labels.first_few(variable.values, _LISTED)}"
    if summary.link is not None:
        tip += f"\nLink with {class_name}: Cramér's V = {summary.link:.2f}"
    return VariableLine(variable.name, about, summary.link, tip)


def _kind_text(schema: Schema, column: int) -> str:
    values = schema.variables[column].values
    match schema.kind_of(column):
        case VariableKind.MEASUREMENT:
            return f"numbers, {labels.counted(len(bins.edges_of(values)) + 1, 'bin')}"
        case VariableKind.DATE:
            return labels.counted(len(values), "date")
        case VariableKind.ORDERED if len(values) > 2:
            return f"{len(values):,} values, ordered"
    return labels.counted(len(values), "value")


def left_out_text(names: Sequence[str]) -> str:
    return f"Left out: {labels.first_few([labels.shortened(name, 24) for name in names], 4)}."


def first_click(study: Study) -> str:
    """A value for a newcomer to click: new evidence if there is any to give, or else another value of the last."""
    if study.em_start:
        return "Try it: press Step."
    schema = study.schema
    features = [at for at, name in enumerate(schema.names) if name != study.class_name and at not in schema.measured]
    unused = [at for at in features if schema.names[at] not in study.query.variables]
    column = [*unused, *reversed(features), schema.index[study.class_name]][0]
    variable, marks = schema.variables[column], clicks.marks(study, column)
    picked = (clicks.Mark.OBSERVED, clicks.Mark.ASKED)
    values = [value for value, mark in zip(variable.values, marks, strict=True) if mark not in picked]
    return f"Try it: click “{values[0 if unused else -1]}” under {variable.name}."


def parameters_counted(model: Model) -> str:
    """The working behind “5 parameters”."""
    total = size_text(model.free_parameters)
    if isinstance(model, ProductOfTables):
        lines = [_table_counted(table) for table in model.tables[:_LISTED] if table.variable not in model.unlearned]
        if rest := model.tables[_LISTED:]:
            more = size_text(sum(table.free_parameters for table in rest))
            lines.append(f"{labels.counted(len(rest), 'more table')}: {more}")
        return "\n".join(["A row of a table adds up to 1, so its last number is not free.", *lines, f"In all: {total}"])
    if model.free_parameters == model.schema.observable_configurations - 1:
        product = labels.first_few([f"{model.schema.sizes[at]:,}" for at in model.schema.observable], _LISTED, " × ")
        why = "A probability for each combination of values.\nThey add up to 1, so the last is not free."
        return f"{why}\n{product} − 1 = {total}"
    return ""


def _table_counted(table: ProbabilityTable) -> str:
    name, *parents = (labels.shortened(table.schema.names[each], 20) for each in (table.variable, *table.parents))
    given = f" | {labels.first_few(parents, 3)}" if parents else ""
    in_a_row = "(a mean and a variance)" if isinstance(table, GaussianTable) else f"({table.size:,} − 1)"
    return (
        f"P({name}{given}): {labels.counted(table.row_count, 'row')} × {in_a_row} = {size_text(table.free_parameters)}"
    )
